// What a state directory keeps of clones.
#include "tests/journal/keeper.h"

TEST(a_copy_of_a_clone_is_kept_and_its_set_is_not) {
    Daemon daemon = keeper_start_yard("");
    Peer *peer = daemon.peer;
    CALL(peer, "clones.create", "{'name': 'c', 'count': 2, 'actions': [{'type': 'impulse', 'body': 'crate'}]}");
    CALL(peer, "clones.show", "{'name': 'c', 'clone': 0, 'to': 'view'}");
    CALL(peer, "clones.step", "{'name': 'c', 'ticks': 5, 'actions': [0, 0, 0, 9, 50, 0]}");
    CALL(peer, "clones.copy", "{'name': 'c', 'clone': 1, 'to': 'best'}");
    CALL(peer, "world.step", "{'world': 'best', 'ticks': 70}");
    ReplyText best = hash_of(peer, "best"), original = hash_of(peer, "main");
    keeper_kill(&daemon);

    daemon = keeper_start("", "");
    EXPECT_HASH(daemon.peer, "best", best);
    EXPECT_HASH(daemon.peer, "main", original);
    EXPECT(count_at(CALL(daemon.peer, "world.list", "{}"), "worlds") == 2);
    EXPECT(count_at(CALL(daemon.peer, "clones.list", "{}"), "sets") == 0);
    EXPECT(keeper_stop(&daemon) == 0 && !log_has_errors());
}
