#include "tests/service/fixtures.h"

// The yard, and a cosmetic world "fx" with a ball, "bit", above the ground at x = 5.
static Daemon start_with_debris(bool paused) {
    Daemon daemon = start_yard();
    CALL(daemon.peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic', 'paused': %s}", paused ? "true" : "false");
    CALL(daemon.peer, "body.create", "{'world': 'fx', 'name': 'bit', 'position': [5, 2, 0], 'shape': " BALL "}");
    return daemon;
}

static double height_after(Peer *peer, int ticks) {
    CALL(peer, "world.step", "{'ticks': %d}", ticks);
    return body_number(peer, "fx", "bit", "position.1");
}

TEST(a_stepped_parent_carries_its_cosmetic_world_along) {
    Daemon daemon = start_with_debris(false);
    Peer *peer = daemon.peer;
    EXPECT_NEAR(height_after(peer, 500), 0.5, 0.01);
    Reply state = CALL(peer, "world.state", "{'world': 'fx'}");
    EXPECT(integer_at(state, "tick") == 500 && number_at(state, "dropped_time") == 0 &&
           integer_at(state, "awake") == 0);
    EXPECT(text_at_is(state, "parent", "main") && integer_at(state, "stand_ins") == 2);
    REFUSED(peer, "invalid", "", "world.step", "{'world': 'fx'}");
    CALL(peer, "world.pause", "{'world': 'fx'}");
    CALL(peer, "world.step", "{'ticks': 10}");
    EXPECT(state_integer(peer, "fx", "tick") == 500);
    daemon_stop(&daemon);
}

TEST(stand_ins_are_felt_but_neither_listed_nor_reachable) {
    Daemon daemon = start_with_debris(false);
    Peer *peer = daemon.peer;
    Reply hit = ray_down(peer, "fx", 0);
    EXPECT(flag_at(hit, "in_parent") && number_at(hit, "body") == body_number(peer, "main", "crate", "id"));
    EXPECT(!flag_at(ray_down(peer, "fx", 5), "in_parent") && text_at_is(ray_down(peer, "main", 5), "name", "ground"));
    EXPECT(state_integer(peer, "fx", "bodies") == 1 && state_integer(peer, "fx", "colliders") == 1);
    EXPECT(count_at(CALL(peer, "world.describe", "{'world': 'fx'}"), "bodies") == 1);
    int reachable = 0;
    for (int id = 1; id <= 3; id++) reachable += peer_try(peer, "body.get", "{'world': 'fx', 'body': %d}", id) != NULL;
    EXPECT(reachable == 1);
    AtollReader *reader = atoll_attach(peer->client, "fx", NULL);
    const AtollFrame *frame = NULL;
    EXPECT(atoll_frame(reader, &frame, NULL) == ATOLL_OK && frame->count == 1 && frame->position[0][0] == 5);
    atoll_detach(reader);
    daemon_stop(&daemon);
}

TEST(debris_follows_spawns_teleports_changes_and_removals) {
    Daemon daemon = start_with_debris(false);
    Peer *peer = daemon.peer;
    CALL(peer, "body.create", "{'name': 'table', 'type': 'static', 'position': [5, 0.5, 0], 'shape': " CUBE "}");
    EXPECT_NEAR(height_after(peer, 120), 1.5, 0.01);
    CALL(peer, "body.teleport", "{'body': 'table', 'position': [5, 0.25, 0]}");
    EXPECT_NEAR(height_after(peer, 120), 1.25, 0.01);
    CALL(peer, "body.set", "{'body': 'table', 'shape': {'type': 'box', 'half_extents': [1, 0.25, 1]}}");
    EXPECT_NEAR(height_after(peer, 120), 1, 0.01);
    CALL(peer, "body.destroy", "{'body': 'table'}");
    EXPECT_NEAR(height_after(peer, 120), 0.5, 0.01);
    CALL(peer, "body.teleport", "{'body': 'crate', 'position': [-9, 0.5, 0]}");
    EXPECT_NEAR(number_at(ray_down(peer, "fx", -9), "point.1"), 1, 1e-4);
    daemon_stop(&daemon);
}

TEST(layers_follow_the_parent_unless_the_child_has_its_own_rule) {
    Daemon daemon = start_with_debris(false);
    Peer *peer = daemon.peer;
    CALL(peer, "body.set", "{'world': 'fx', 'body': 'bit', 'layer': 'debris'}");
    CALL(peer, "body.set", "{'body': 'ground', 'layer': 'floor'}");
    CALL(peer, "layer.set", "{'world': 'fx', 'a': 'debris', 'b': 'floor', 'collide': true}");
    CALL(peer, "layer.set", "{'a': 'debris', 'b': 'floor', 'collide': false}");
    EXPECT_NEAR(height_after(peer, 120), 0.5, 0.01);
    CALL(peer, "body.set", "{'world': 'fx', 'body': 'bit', 'layer': 'dust'}");
    EXPECT_NEAR(height_after(peer, 120), 0.5, 0.01);
    EXPECT(count_at(CALL(peer, "world.state", "{}"), "layers") == 3);
    CALL(peer, "layer.set", "{'a': 'dust', 'b': 'floor', 'collide': false}");
    EXPECT(height_after(peer, 60) < -3);
    daemon_stop(&daemon);
}

TEST(surfaces_shapes_and_the_tick_rate_follow_the_parent) {
    Daemon daemon = start_with_debris(false);
    Peer *peer = daemon.peer;
    CALL(peer, "world.load", "{'world': 'fx', 'scene': {'surfaces': {'own': {}}}}");
    CALL(peer, "world.load", "{'scene': {'surfaces': {'ice': {'friction': 0}}, 'shapes': {'chip': " CUBE "}}}");
    CALL(peer, "body.set", "{'body': 'ground', 'surface': 'ice'}");
    CALL(peer, "body.set",
         "{'world': 'fx', 'body': 'bit', 'shape': 'chip', 'surface': 'ice', 'position': [5, 0.5, 0], 'velocity': [3, "
         "0, 0]}");
    EXPECT(body_number(peer, "fx", "bit", "colliders.0.shape") ==
           body_number(peer, "main", "crate", "colliders.0.shape"));
    EXPECT(text_at_is(ray_down(peer, "fx", 20), "surface", "ice"));
    CALL(peer, "world.settings", "{'tick_rate': 120}");
    CALL(peer, "world.step", "{'ticks': 120}");
    EXPECT_NEAR(body_number(peer, "fx", "bit", "position.0"), 8, 0.02);
    CALL(peer, "world.load", "{'scene': {'surfaces': {'ice': {'friction': 0.2}}}}");
    CALL(peer, "world.step", "{'ticks': 120}");
    EXPECT_NEAR(body_number(peer, "fx", "bit", "velocity.0"), 3 - 0.2 * 9.81, 0.05);
    REFUSED(peer, "invalid", "tick_rate", "world.settings", "{'world': 'fx', 'tick_rate': 30}");
    daemon_stop(&daemon);
}

// In round 1 the cosmetic world is paused, and stepped by command after each of its parent's ticks.
TEST_ROUNDS(a_parent_pushes_debris_and_does_not_feel_it, 2) {
    ReplyText hashes[2];
    for (int with_debris = 0; with_debris < 2; with_debris++) {
        Daemon daemon = with_debris ? start_with_debris(_i) : start_yard();
        Peer *peer = daemon.peer;
        CALL(peer, "body.create",
             "{'type': 'kinematic', 'position': [2, 0.5, 0], 'velocity': [2, 0, 0], 'shape': " CUBE "}");
        for (int tick = 0; tick < 120; tick++) {
            CALL(peer, "world.step", "{}");
            if (with_debris && _i) CALL(peer, "world.step", "{'world': 'fx'}");
        }
        hashes[with_debris] = text_at(CALL(peer, "world.hash", "{}"), "hash");
        if (with_debris) EXPECT_NEAR(body_number(peer, "fx", "bit", "position.0"), 7, 0.05);
        if (with_debris) EXPECT_NEAR(body_number(peer, "fx", "bit", "velocity.0"), 2, 0.05);
        daemon_stop(&daemon);
    }
    ck_assert_str_eq(hashes[0].string, hashes[1].string);
}

TEST(a_stand_in_that_missed_ticks_does_not_launch_debris) {
    Daemon daemon = start_with_debris(true);
    Peer *peer = daemon.peer;
    CALL(peer, "body.create",
         "{'type': 'kinematic', 'position': [2, 0.5, 0], 'velocity': [1, 0, 0], 'shape': " CUBE "}");
    EXPECT(integer_at(CALL(peer, "world.step", "{'world': 'fx', 'ticks': 200}"), "tick") == 200);
    CALL(peer, "world.step", "{'ticks': 121}");
    CALL(peer, "world.step", "{'world': 'fx'}");
    EXPECT_NEAR(body_number(peer, "fx", "bit", "velocity.0"), 1, 0.3);
    daemon_stop(&daemon);
}

TEST(a_large_parent_reaches_the_child_before_its_first_command) {
    Daemon daemon = start_with_debris(false);
    Peer *peer = daemon.peer;
    char *posts = repeat_json("{'type': 'static', 'position': [#, 0, 90], 'shape': 'post'}", 9000);
    CALL(peer, "world.load", "{'scene': {'shapes': {'post': " BALL "}, 'bodies': [%s]}}", posts);
    CALL(peer, "world.create", "{'name': 'late', 'kind': 'cosmetic'}");
    EXPECT(state_integer(peer, "fx", "stand_ins") == 9002 && state_integer(peer, "late", "stand_ins") == 9002);
    EXPECT(integer_at(CALL(peer, "world.load", "{'world': 'fx', 'scene': {'bodies': [%s]}}", posts), "bodies") == 9000);
    free(posts);
    daemon_stop(&daemon);
}

TEST(an_overloaded_cosmetic_world_drops_its_own_time_and_ends_with_its_parent) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "world.create", "{'name': 'game', 'settings': {'tick_rate': 5000}}");
    CALL(peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic', 'parent': 'game', 'settings': {'substeps': 64}}");
    CALL(peer, "world.create", "{'name': 'mist', 'kind': 'cosmetic', 'parent': 'game'}");
    REFUSED(peer, "invalid", "parent", "world.create", "{'name': 'x', 'kind': 'cosmetic', 'parent': 'fx'}");
    char *bits = repeat_json("{'position': [#, 0, 0], 'shape': " BALL "}", 2000);
    CALL(peer, "world.load", "{'world': 'fx', 'scene': {'bodies': [%s]}}", bits);
    free(bits);
    await_state(peer, "fx", "dropped_time", 0.02);
    Reply both =
        CALL(peer, "batch", "{'calls': [['world.state', {'world': 'fx'}], ['world.state', {'world': 'mist'}]]}");
    EXPECT(integer_at(both, "0.result.bodies") == 2000 && integer_at(both, "1.result.bodies") == 0);

    AtollReader *reader = atoll_attach(peer->client, "fx", NULL);
    CALL(peer, "world.destroy", "{'world': 'game'}");
    EXPECT(count_at(CALL(peer, "world.list", "{}"), "worlds") == 1);
    const AtollFrame *frame = NULL;
    AtollStatus status = ATOLL_OK;
    while (status == ATOLL_OK && (status = atoll_wait(reader, ATOLL_FOREVER, NULL)) == ATOLL_OK)
        status = atoll_frame(reader, &frame, NULL);
    EXPECT(status == ATOLL_WORLD_GONE);
    atoll_detach(reader);
    daemon_stop(&daemon);
}
