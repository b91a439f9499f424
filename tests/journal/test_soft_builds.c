#include "tests/journal/keeper.h"

#define LARGE "'form': {'type': 'grid', 'size': [2, 2], 'columns': 45, 'rows': 45}"

TEST(builds_and_their_refusals_are_recovered) {
    Daemon daemon = keeper_start_yard("");
    Peer *peer = daemon.peer;
    CALL(peer, "soft.create", "{'name': 'sheet', 'position': [0, 3, 0], " LARGE ", 'pins': [{'near': [1, 3, 1]}]}");
    CALL(peer, "soft.create", "{'name': 'dud', " LARGE ", 'pins': [{'particles': [9999]}]}");
    CALL(peer, "soft.create", "{'name': 'late', 'position': [9, 3, 0], " LARGE ", 'at_tick': 1}");
    CALL(peer, "world.step", "{'ticks': 3}");
    EXPECT(number_at(CALL(peer, "soft.get", "{'body': 'late'}"), "velocity.1") < -0.3);
    ReplyText hash = hash_of(peer, "main");
    keeper_kill(&daemon);
    daemon = keeper_start_yard("");
    EXPECT_HASH(daemon.peer, "main", hash);
    EXPECT(text_at_is(CALL(daemon.peer, "soft.get", "{'body': 'dud'}"), "status", "refused"));
    EXPECT(!log_has_errors() && keeper_stop(&daemon) == 0);
}
