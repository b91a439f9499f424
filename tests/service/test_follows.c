// body.follow, and a scene's follows.
#include "daemon/base/array.h"
#include "tests/service/expect.h"

// The yard, with the crate turned a quarter about +Y, and kinematic cubes "a" and "b".
static Daemon start_followers(void) {
    Daemon daemon = start_yard();
    CALL(daemon.peer, "body.teleport", "{'body': 'crate', 'rotation': [0, 1, 0, 1]}");
    CALL(daemon.peer, "body.create", "{'name': 'a', 'type': 'kinematic', 'position': [3, 0.5, 0], 'shape': " CUBE "}");
    CALL(daemon.peer, "body.create", "{'name': 'b', 'type': 'kinematic', 'position': [6, 0.5, 0], 'shape': " CUBE "}");
    return daemon;
}

static Reply get(Peer *peer, const char *body) {
    return CALL(peer, "body.get", "{'body': '%s'}", body);
}

static void expect_at(Peer *peer, const char *body, double x, double y, double z) {
    Reply reply = get(peer, body);
    EXPECT_NEAR(number_at(reply, "position.0"), x, 1e-5);
    EXPECT_NEAR(number_at(reply, "position.1"), y, 1e-5);
    EXPECT_NEAR(number_at(reply, "position.2"), z, 1e-5);
}

TEST(offsets_that_are_left_out_keep_the_body_where_it_is) {
    Daemon daemon = start_followers();
    Peer *peer = daemon.peer;
    CALL(peer, "body.follow", "{'body': 'a', 'leader': 'crate'}");
    CALL(peer, "body.follow", "{'body': 'b', 'leader': 'crate', 'copy': 'position'}");
    expect_at(peer, "a", 3, 0.5, 0);
    expect_within(get(peer, "a"), "{'rotation': [0, 0, 0, 1], 'follow': {'leader': 2, 'offset_frame': 'leader'}}");
    expect_within(get(peer, "b"), "{'follow': {'copy': 'position', 'offset': [6, 0, 0], 'offset_frame': 'world'}}");
    CALL(peer, "body.teleport", "{'body': 'crate', 'position': [0, 5, 0], 'rotation': [0, 0, 0, 1]}");
    expect_at(peer, "a", 0, 5, 3);
    EXPECT(text_at_is(ray_down(peer, "main", 6), "name", "b"));
    CALL(peer, "world.step", "{'ticks': 30}");
    expect_at(peer, "b", 6, body_number(peer, "main", "crate", "position.1"), 0);
    EXPECT_NEAR(body_number(peer, "main", "b", "velocity.1"), -9.81 / 2, 1e-3);
    CALL(peer, "body.unfollow", "{'body': 'b'}");
    expect_within(get(peer, "b"), "{'follow': null, 'velocity': [0, 0, 0]}");
    daemon_stop(&daemon);
}

TEST(a_scene_lists_its_follows_in_any_order) {
    Daemon daemon = start_followers();
    Peer *peer = daemon.peer;
    CALL(peer, "body.follow", "{'body': 'b', 'leader': 'a'}");
    // It turns the chain round, which one call at a time would be a cycle.
    expect_within(CALL(peer, "world.load",
                       "{'scene': {'bodies': [{'name': 'c', 'type': 'kinematic'}], 'follows': ["
                       "{'body': 'c', 'leader': 'a', 'offset': [0, 4, 0], 'look_at': 'b', 'forward': [0, -1, 0]},"
                       "{'body': 'a', 'leader': 'b', 'offset': [0, 2, 0]},"
                       "{'body': 'b', 'leader': 'crate', 'offset': [0, 0, 9], 'rotation_offset': [0, -1, 0, 1]}]}}"),
                  "{'follows': 3}");
    expect_at(peer, "c", 9, 6.5, 0);
    expect_within(get(peer, "c"), "{'follow': {'leader': 3, 'copy': 'position', 'look_at': 4, 'up': [0, 1, 0]}}");
    daemon_stop(&daemon);
}

TEST(cycles_and_senseless_fields_are_refused) {
    Daemon daemon = start_followers();
    Peer *peer = daemon.peer;
    CALL(peer, "body.follow", "{'body': 'b', 'look_at': 'a'}");
    static const BadInput bad[] = {
        {"'body': 'crate', 'leader': 'a'", "invalid", "body"},
        {"'body': 'a'", "invalid", "leader"},
        {"'body': 'a', 'leader': 'nobody'", "not_found", "leader"},
        {"'body': 'a', 'look_at': 0", "not_found", "look_at"},
        {"'body': 'a', 'leader': 'a'", "invalid", "leader"},
        {"'body': 'a', 'leader': 'crate', 'look_at': 'b'", "invalid", "look_at"},
        {"'body': 'a', 'leader': 'crate', 'look_at': 'ground', 'copy': 'pose'", "invalid", "copy"},
        {"'body': 'a', 'leader': 'crate', 'copy': 'rotation', 'offset': [0, 1, 0]", "invalid", "offset"},
        {"'body': 'a', 'look_at': 'crate', 'rotation_offset': [0, 0, 0, 1]", "invalid", "rotation_offset"},
        {"'body': 'a', 'leader': 'crate', 'up': [0, 0, 1]", "invalid", "up"},
        {"'body': 'a', 'look_at': 'crate', 'forward': [0, 0, 0]", "invalid", "forward"},
    };
    expect_refusals(peer, "body.follow", "{", "}", "", bad, COUNT_OF(bad));
    expect_refusals(peer, "world.load", "{'scene': {'bodies': [{}], 'follows': [{", "}]}}", "scene.follows[0].", bad,
                    COUNT_OF(bad));
    EXPECT(strstr(REFUSED(peer, "invalid", "leader", "body.follow", "{'body': 'a', 'leader': 'b'}"),
                  "cycle: \"a\" -> \"b\" -> \"a\""));
    REFUSED(peer, "invalid", "scene.follows[1].body", "world.load",
            "{'scene': {'follows': [{'body': 'a', 'leader': 'crate'}, {'body': 'a', 'leader': 'ground'}]}}");
    daemon_stop(&daemon);
}

TEST(only_what_is_not_followed_can_be_moved) {
    Daemon daemon = start_followers();
    Peer *peer = daemon.peer;
    CALL(peer, "body.follow", "{'body': 'a', 'leader': 'crate', 'copy': 'position'}");
    CALL(peer, "body.follow", "{'body': 'b', 'look_at': 'crate'}");
    REFUSED(peer, "invalid", "position", "body.move_to", "{'body': 'a', 'position': [0, 0, 0], 'seconds': 1}");
    REFUSED(peer, "invalid", "rotation", "body.teleport", "{'body': 'b', 'rotation': [0, 0, 0, 1]}");
    REFUSED(peer, "invalid", "position", "body.set", "{'body': 'a', 'position': [0, 0, 0]}");
    REFUSED(peer, "invalid", "velocity", "body.set", "{'body': 'b', 'velocity': [1, 0, 0]}");
    REFUSED(peer, "invalid", "angular_velocity", "body.add_velocity", "{'body': 'a', 'angular_velocity': [1, 0, 0]}");
    CALL(peer, "body.move_to", "{'body': 'a', 'rotation': [0, 1, 0, 1], 'seconds': 1}");
    CALL(peer, "body.move_to", "{'body': 'b', 'position': [6, 0.5, 8], 'seconds': 1}");
    CALL(peer, "world.step", "{'ticks': 30}");
    EXPECT_NEAR(body_number(peer, "main", "a", "angular_velocity.1"), M_PI / 2, 1e-3);
    expect_at(peer, "b", 6, 0.5, 4);
    CALL(peer, "body.set", "{'body': 'a', 'type': 'dynamic', 'velocity': [1, 0, 0]}");
    expect_within(get(peer, "a"), "{'follow': null, 'velocity': [1, 0, 0]}");
    daemon_stop(&daemon);
}

TEST(describe_tells_of_a_follow_that_begins_or_loses_its_leader) {
    Daemon daemon = start_followers();
    Peer *peer = daemon.peer;
    unsigned long long since = integer_at(CALL(peer, "world.describe", "{}"), "revision");
    CALL(peer, "body.follow", "{'body': 'a', 'leader': 'crate', 'look_at': 'ground'}");
    Reply news = CALL(peer, "world.describe", "{'since': %llu}", since);
    expect_within(news, "{'bodies': [{'name': 'a', 'follow': {'leader': 2, 'look_at': 1}}]}");
    CALL(peer, "body.set", "{'body': 'crate', 'lifetime': 0.01}");
    CALL(peer, "world.step", "{}");
    news = CALL(peer, "world.describe", "{'since': %llu}", integer_at(news, "revision"));
    EXPECT(integer_at(news, "bodies.0.follow.look_at") == 1 && !value_at(news, "bodies.0.follow.leader"));
    daemon_stop(&daemon);
}

TEST(a_cosmetic_world_sees_a_follower_jump_with_its_leader) {
    Daemon daemon = start_followers();
    Peer *peer = daemon.peer;
    CALL(peer, "body.follow", "{'body': 'b', 'leader': 'a'}");
    CALL(peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic'}");
    EXPECT_NEAR(number_at(ray_down(peer, "fx", 6), "point.1"), 1, 1e-4);
    CALL(peer, "body.teleport", "{'body': 'a', 'position': [3, 4.5, 0]}");
    EXPECT_NEAR(number_at(ray_down(peer, "fx", 6), "point.1"), 5, 1e-4);
    daemon_stop(&daemon);
}
