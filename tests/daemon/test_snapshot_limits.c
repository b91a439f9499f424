// Snapshot files in a daemon whose limits are lower than those of the one that saved them.
#include "tests/daemon/configured.h"

#include <string.h>

#define BALL "{'shape': {'type': 'sphere', 'radius': 0.5}}"

static Reply carry_over(Peer *from, Peer *to) {
    CALL(from, "snapshot.export", "{}");
    msgpack_sbuffer params = {0};
    msgpack_object_kv data = {{MSGPACK_OBJECT_STR, .via.str = {4, "data"}},
                              *value_at(CALL(from, "snapshot.download", "{}"), "data")};
    msgpack_pack_object(&(msgpack_packer){&params, msgpack_sbuffer_write},
                        (msgpack_object){MSGPACK_OBJECT_MAP, .via.map = {1, &data}});
    EXPECT(peer_try_packed(to, "snapshot.upload", &params));
    msgpack_sbuffer_destroy(&params);
    return peer_try(to, "snapshot.import", "{'name': 'file'}");
}

TEST(a_file_opens_only_within_the_limits) {
    Daemon wide = daemon_start("--paused --threads 1");
    Daemon narrow = configured_start("{'limits': {'bodies': 3, 'contacts': 2}}", "--paused --threads 1");
    for (int i = 0; i < 3; i++) CALL(wide.peer, "body.create", BALL);
    EXPECT(!flag_at(carry_over(wide.peer, narrow.peer), "exact"));
    CALL(narrow.peer, "snapshot.restore", "{'name': 'file'}");
    EXPECT(integer_at(CALL(narrow.peer, "world.settings", "{}"), "max_pairs") == 2);

    CALL(wide.peer, "world.step", "{}");
    peer_expect_refusal(narrow.peer, carry_over(wide.peer, narrow.peer), "limit", "max_pairs", __FILE__, __LINE__);
    CALL(wide.peer, "body.create", BALL);
    EXPECT(!carry_over(wide.peer, narrow.peer) && strstr(narrow.peer->error.message, "the file has 4 bodies"));
    daemon_stop(&wide);
    daemon_stop(&narrow);
}
