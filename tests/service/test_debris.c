// What keeps a cosmetic world in hand: easing, its budget, and its owner.
#include "tests/service/fixtures.h"

#include <unistd.h>

#define PRESS "'name': 'press', 'shape': {'type': 'box', 'half_extents': [1, 1, 1]}"
#define PEBBLE "{'type': 'sphere', 'radius': 0.2}"
#define BRICK "{'type': 'box', 'half_extents': [0.2, 0.2, 0.2]}"

// Each leaves the press standing on the ground at x = 10. The third is a wedge of 6 degrees.
static const char *const TRAPS[][3] = {
    {"'type': 'static', 'position': [10, 1, 0]", "world.state", "{}"},
    {"'type': 'kinematic', 'position': [20, 1, 0]", "body.teleport", "{'body': 'press', 'position': [10, 1, 0]}"},
    {"'type': 'kinematic', 'position': [10, 3, 0], 'rotation': [0, 0, 0.05, 1]", "body.move_to",
     "{'body': 'press', 'position': [10, 1, 0], 'seconds': 1}"},
    {"'type': 'kinematic', 'position': [10, 3, 0]", "body.move_to",
     "{'body': 'press', 'position': [10, 1, 0], 'seconds': 1}"},
    {"'type': 'kinematic', 'position': [20, 1, 0]", "body.move_to",
     "{'body': 'press', 'position': [10, 1, 0], 'seconds': 0.01}"},
};

TEST_ROUNDS(a_trapped_body_is_eased_out, 10) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic'}");
    CALL(peer, "surface.set", "{'surface': 'default', 'friction': %g}", _i % 2 ? 0.6 : 0);
    CALL(peer, "body.create", "{'world': 'fx', 'name': 'bit', 'position': [10.2, 0.2, 0], 'shape': %s}",
         _i % 2 ? BRICK : PEBBLE);
    CALL(peer, "world.step", "{'ticks': 40}");
    CALL(peer, "body.create", "{" PRESS ", %s}", TRAPS[_i / 2][0]);
    CALL(peer, TRAPS[_i / 2][1], "%s", TRAPS[_i / 2][2]);
    for (int tick = 0; tick < 120; tick++) {
        CALL(peer, "world.step", "{}");
        Reply bit = CALL(peer, "body.get", "{'world': 'fx', 'body': 'bit'}");
        double speed = sqrt(2 * number_at(bit, "kinetic_energy") / number_at(bit, "mass"));
        ck_assert_msg(speed < 3.5 && number_at(bit, "position.1") > 0.1, "%g m/s at tick %d", speed, tick);
    }
    EXPECT(fabs(body_number(peer, "fx", "bit", "position.0") - 10) > 1.15);
    EXPECT_NEAR(body_number(peer, "fx", "bit", "position.1"), 0.2, 0.01);
    // The press is solid to it again.
    CALL(peer, "body.teleport", "{'world': 'fx', 'body': 'bit', 'position': [10, 2.3, 0]}");
    CALL(peer, "world.step", "{'ticks': 30}");
    EXPECT(body_number(peer, "fx", "bit", "position.1") > 2.1);
    daemon_stop(&daemon);
}

TEST(a_body_that_can_give_way_is_still_knocked_aside) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic'}");
    CALL(peer, "body.create", "{'world': 'fx', 'name': 'bit', 'position': [10, 0.2, 0], 'shape': " BRICK "}");
    CALL(peer, "body.create", "{" PRESS ", 'type': 'kinematic', 'position': [7.05, 1, 0], 'velocity': [8, 0, 0]}");
    CALL(peer, "world.step", "{'ticks': 30}");
    EXPECT_NEAR(body_number(peer, "fx", "bit", "velocity.0"), 8, 0.3);
    daemon_stop(&daemon);
}

TEST(a_budget_recycles_the_oldest_bodies_and_whole_ragdolls) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    REFUSED(peer, "invalid", "budget", "world.create", "{'name': 'fx', 'budget': 30}");
    CALL(peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic', 'budget': 30}");
    CALL(peer, "ragdoll.create", "{'world': 'fx', 'name': 'bob', 'position': [5, 0, 0]}");
    unsigned long long bones = state_integer(peer, "fx", "bodies");
    for (unsigned i = 0; i < 100; i++) {
        CALL(peer, "body.create", "{'world': 'fx', 'name': 'bit%u'}", i);
        // A change makes no body younger.
        if (i >= 29) CALL(peer, "body.set", "{'world': 'fx', 'body': 'bit%u', 'user_id': 1}", i - 29);
        if (i >= 30) REFUSED(peer, "not_found", "body", "body.get", "{'world': 'fx', 'body': 'bit%u'}", i - 30);
        EXPECT(state_integer(peer, "fx", "bodies") == (bones + i < 30 ? bones + i + 1 : i < 30 ? i + 1 : 30));
    }
    EXPECT(state_integer(peer, "fx", "rigs") == 0 && state_integer(peer, "fx", "stand_ins") == 2);
    daemon_stop(&daemon);
}

TEST(an_owned_world_ends_with_its_connection) {
    Daemon daemon = start_yard();
    Peer *owner = peer_connect(&daemon, NULL);
    CALL(owner, "world.create", "{'name': 'fx', 'kind': 'cosmetic', 'owned': true}");
    CALL(owner, "world.create", "{'name': 'match', 'owned': true}");
    CALL(owner, "world.create", "{'name': 'kept', 'kind': 'cosmetic'}");
    CALL(daemon.peer, "world.create", "{'name': 'dust', 'kind': 'cosmetic', 'parent': 'match'}");
    CALL(daemon.peer, "world.create", "{'name': 'mine', 'owned': true}");
    peer_close(owner);
    while (peer_try(daemon.peer, "world.state", "{'world': 'fx'}")) usleep(1000);
    Reply list = CALL(daemon.peer, "world.list", "{}");
    EXPECT(count_at(list, "worlds") == 3 && text_at_is(list, "worlds.1.name", "kept"));
    daemon_stop(&daemon);
}

// The world's thread removes them. In round 1 it runs, and in round 2 it is crowded, so its edits are made there too.
TEST_ROUNDS(a_cosmetic_connection_never_sees_its_world_over_budget, 3) {
    enum { BONES = 11 };
    Daemon daemon = start_yard();
    Peer *artist = peer_connect(&daemon, "cosmetic");
    unsigned budget = _i == 2 ? 400 * BONES : 2 * BONES;
    CALL(artist, "world.create", "{'name': 'fx', 'kind': 'cosmetic', 'budget': %u}", budget);
    if (_i == 1) CALL(daemon.peer, "world.resume", "{}");
    for (unsigned i = 0; i < budget / BONES; i++)
        CALL(artist, "ragdoll.create", "{'world': 'fx', 'name': 'old%u', 'position': [%u, 0, 9]}", i, 2 * i);
    CALL(artist, "batch",
         "{'world': 'fx', 'calls': [['ragdoll.spawn', {'name': 'a', 'from_body': 'crate'}],"
         " ['ragdoll.spawn', {'name': 'b', 'from_body': 'crate'}]]}");
    REFUSED(artist, "not_found", "ragdoll", "ragdoll.get", "{'world': 'fx', 'ragdoll': 'old1'}");
    EXPECT(state_integer(artist, "fx", "bodies") == budget);
    CALL(artist, "body.create", "{'world': 'fx'}");
    EXPECT(state_integer(artist, "fx", "bodies") == budget - BONES + 1);
    EXPECT(_i == 1 || state_integer(artist, "fx", "tick") == 0);
    peer_close(artist);
    daemon_stop(&daemon);
}
