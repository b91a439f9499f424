// A world goes on ticking while a large delta of it is made.
#include "schemas/pack.h"
#include "tests/daemon/wire.h"

#include <stdio.h>

enum { CROWD = 20000, MOVER_SPACING = 500, EDITED_TICKS = 60 };

// Its movers go a metre in each tick, and by tick n there have been n of each kind of edit, at both ends of its slots.
static Daemon start_crowd(void) {
    Daemon daemon = daemon_start("--paused --threads 1");
    char *json = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&json, &size);
    for (int i = 0; i < CROWD; i++)
        fprintf(stream, "%s{'name': 'b%d', 'type': %s}", i ? "," : "", i,
                i % MOVER_SPACING ? "'static'" : "'kinematic', 'velocity': [1000, 0, 0]");
    fclose(stream);
    CALL(daemon.peer, "world.load", "{'scene': {'settings': {'tick_rate': 1000}, 'bodies': [%s]}}", json);
    free(json);
    for (int n = 1; n <= EDITED_TICKS; n++)
        CALL(
            daemon.peer, "batch",
            "{'at_tick': %d, 'calls': [['body.destroy', {'body': 'b%d'}], ['body.set', {'body': 'b%d', 'name': 'b%d'}],"
            "['body.set', {'body': 'b%d', 'user_data': 'edited'}], ['body.create', {'name': 'new%d', 'type': "
            "'static'}],"
            "['surface.set', {'surface': 'default', 'friction': %d}]]}",
            n, n, CROWD - n, n, 100 + n, n, n);
    CALL(daemon.peer, "world.create", "{'name': 'mirror', 'kind': 'replica', 'paused': true}");
    return daemon;
}

static void apply(Peer *peer, Reply delta) {
    msgpack_sbuffer params = {0};
    msgpack_packer out = {&params, msgpack_sbuffer_write};
    msgpack_pack_map(&out, 2);
    put_string(&out, "world", "mirror");
    pack_string(&out, "delta");
    msgpack_pack_object(&out, *value_at(delta, "delta"));
    Reply reply = peer_expect_result(peer, peer_try_packed(peer, "world.apply", &params), __FILE__, __LINE__);
    EXPECT(text_at_is(reply, "outcome", "applied"));
    msgpack_sbuffer_destroy(&params);
}

static Reply copy_of(Peer *peer, const char *prefix, int number) {
    return peer_try(peer, "body.get", "{'world': 'mirror', 'body': '%s%d'}", prefix, number);
}

static void expect_mirror_at(Peer *peer, int tick) {
    EXPECT(integer_at(CALL(peer, "world.state", "{'world': 'mirror'}"), "bodies") == CROWD);
    for (int i = 0; i < CROWD; i += MOVER_SPACING)
        EXPECT_NEAR(number_at(copy_of(peer, "b", i), "position.0"), tick, 0.1);
    for (int n = 1; n <= EDITED_TICKS; n++) {
        EXPECT(!copy_of(peer, "new", n) == (n > tick) && !copy_of(peer, "b", CROWD - n) == (n <= tick));
        EXPECT(text_at_is(copy_of(peer, "b", 100 + n), "user_data", "edited") == (n <= tick));
    }
    EXPECT(number_at(CALL(peer, "surface.get", "{'world': 'mirror', 'surface': 'default'}"), "friction") ==
           (tick < EDITED_TICKS ? tick : EDITED_TICKS));
}

// In round 0 it is asked for with authority. In round 2 the world is also restored meanwhile.
TEST_ROUNDS(a_large_delta_is_all_of_one_tick, 3) {
    Daemon daemon = start_crowd();
    Peer *peer = daemon.peer;
    Wire asker = wire_open(&daemon);
    wire_request(&asker, 1, "hello", _i ? "{'role': 'observer'}" : "{}");
    wire_receive(&asker);
    CALL(peer, "world.step", "{}");
    CALL(peer, "snapshot.take", "{'name': 'start'}");
    CALL(peer, "world.resume", "{}");
    msgpack_sbuffer both = {0};
    wire_pack_request(&both, 2, "world.state", "{}");
    wire_pack_request(&both, 3, "world.delta", "{}");
    wire_send(&asker, both.data, both.size);
    msgpack_sbuffer_destroy(&both);
    unsigned long long asked = integer_at(wire_receive(&asker), "3.tick");
    if (_i == 2) CALL(peer, "snapshot.restore", "{'name': 'start'}");
    Reply delta = value_at(wire_receive(&asker), "3");
    CALL(peer, "world.pause", "{}");
    EXPECT(_i == 2 || integer_at(delta, "tick") > asked);
    apply(peer, delta);
    expect_mirror_at(peer, (int)integer_at(delta, "tick"));

    // Nothing falls between it and the next, which a batch gives in one go.
    CALL(peer, "world.step", "{'ticks': 5}");
    Reply batch = CALL(peer, "batch", "{'calls': [['world.delta', {'since': '%s'}]]}", text_at(delta, "cursor").string);
    apply(peer, value_at(batch, "0.result"));
    expect_mirror_at(peer, (int)integer_at(batch, "0.result.tick"));

    wire_request(&asker, 4, "world.delta", "{}");
    wire_close(&asker);
    daemon_stop(&daemon);
}
