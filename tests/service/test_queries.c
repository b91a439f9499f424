#include "tests/service/fixtures.h"

#define DOWN_FROM(x) "'origin': [" #x ", 10, 0], 'direction': [0, -2, 0]"

// The yard, with a ball over the crate, whose top is at y = 4, and water over that, whose top is at y = 7.
static Daemon start_stack(void) {
    Daemon daemon = start_yard();
    CALL(daemon.peer, "world.load",
         "{'scene': {'surfaces': {'water': {'liquid': true}}, 'shapes': {'pea': {'type': 'sphere', 'radius': 0.25}}, "
         "'bodies': ["
         "{'name': 'ball', 'type': 'kinematic', 'position': [0, 3.5, 0], 'layer': 'toys', 'user_id': 9, 'shape': " BALL
         "},"
         "{'name': 'cloud', 'type': 'static', 'position': [0, 6.5, 0], 'surface': 'water', 'shape': " CUBE "}]}}");
    return daemon;
}

TEST(rays_give_the_first_hit_any_or_all) {
    Daemon daemon = start_stack();
    Peer *peer = peer_connect(&daemon, "observer");
    Reply hit = CALL(peer, "query.ray", "{" DOWN_FROM(0) "}");
    EXPECT(text_at_is(hit, "name", "ball") && number_at(hit, "distance") == 6 && integer_at(hit, "user_id") == 9);
    EXPECT(text_at_is(hit, "liquids.0.surface", "water") && number_at(hit, "liquids.0.point.1") == 7);
    EXPECT(text_at_is(CALL(peer, "query.ray", "{" DOWN_FROM(0) ", 'hit_liquids': true}"), "name", "cloud"));
    EXPECT(text_at_is(CALL(peer, "query.ray", "{" DOWN_FROM(0) ", 'types': ['static']}"), "name", "ground"));

    Reply any = CALL(peer, "query.ray_any", "{" DOWN_FROM(0) ", 'max_distance': 5}");
    EXPECT(!flag_at(any, "hit") && count_at(any, "liquids") == 1);
    EXPECT(flag_at(CALL(peer, "query.ray_any", "{" DOWN_FROM(0) "}"), "hit"));
    EXPECT(!flag_at(CALL(peer, "query.ray_any", "{'origin': [0, 0.5, 0], 'direction': [0, 0, 0]}"), "hit"));

    Reply all = CALL(peer, "query.ray_all", "{" DOWN_FROM(0) ", 'max_hits': 2}");
    EXPECT(count_at(all, "hits") == 2 && flag_at(all, "more") && number_at(all, "hits.1.distance") == 9);
    all = CALL(peer, "query.ray_all", "{" DOWN_FROM(0) ", 'max_hits': 2, 'exclude': ['ball']}");
    EXPECT(!flag_at(all, "more") && text_at_is(all, "hits.1.name", "ground"));
    hit = CALL(peer, "query.ray", "{'frame': 'ball', 'origin': [0, -1, 0], 'direction': [0, -1, 0]}");
    EXPECT(number_at(hit, "distance") == 1.5 && number_at(hit, "point.1") == 1);
    peer_close(peer);
    daemon_stop(&daemon);
}

TEST(an_observer_sweeps_and_overlaps_any_convex_shape) {
    Daemon daemon = start_stack();
    Peer *peer = peer_connect(&daemon, "observer");
    EXPECT_NEAR(number_at(CALL(peer, "query.sweep", "{" DOWN_FROM(0) ", 'shape': 'pea'}"), "distance"), 5.75, 1e-6);
    EXPECT_NEAR(number_at(CALL(peer, "query.sweep", "{" DOWN_FROM(3) ", 'shape': " TETRAHEDRON "}"), "distance"), 10,
                1e-6);
    // Turned by an eighth, a cube lands on an edge.
    Reply hit = CALL(peer, "query.sweep", "{" DOWN_FROM(3) ", 'shape': " CUBE ", 'rotation': [0, 0, 0.41421356, 1]}");
    EXPECT_NEAR(number_at(hit, "distance"), 10 - sqrt(0.5), 1e-6);
    EXPECT_NEAR(number_at(hit, "point.0"), 3, 1e-4);

    const char *post = "'shape': {'type': 'cylinder', 'radius': 0.5, 'half_height': 4}, 'position': [0.75, 4, 0]";
    Reply overlap = CALL(peer, "query.overlap", "{%s}", post);
    EXPECT(count_at(overlap, "bodies") == 2 && !value_at(overlap, "hits") && count_at(overlap, "liquids") == 1);
    overlap = CALL(peer, "query.overlap", "{%s, 'details': true, 'max_hits': 1}", post);
    EXPECT(flag_at(overlap, "more") && text_at_is(overlap, "hits.0.name", "crate"));
    EXPECT_NEAR(number_at(overlap, "hits.0.depth"), 0.25, 1e-6);
    EXPECT_NEAR(number_at(overlap, "hits.0.normal.0"), 1, 1e-6);
    EXPECT_NEAR(number_at(overlap, "hits.0.point.0"), 0.5, 1e-6);
    EXPECT(count_at(CALL(peer, "query.overlap", "{%s, 'layers': ['toys']}", post), "bodies") == 1);

    EXPECT_NEAR(number_at(CALL(peer, "query.closest", "{'position': [2, 3.5, 0]}"), "distance"), 1.5, 1e-6);
    EXPECT(!value_at(CALL(peer, "query.closest", "{'position': [2, 3.5, 0], 'max_distance': 1}"), ""));
    peer_close(peer);
    daemon_stop(&daemon);
}

TEST(sight_passes_over_its_ends_and_whole_rigs) {
    Daemon daemon = start_stack();
    Peer *peer = daemon.peer;
    Reply sight = CALL(peer, "query.sight", "{'a': 'crate', 'b': 'ball'}");
    EXPECT(flag_at(sight, "visible") && number_at(sight, "distance") == 3 && !value_at(sight, "hit"));
    sight = CALL(peer, "query.sight", "{'from': [0, 10, 0], 'b': 'crate'}");
    EXPECT(!flag_at(sight, "visible") && text_at_is(sight, "hit.name", "ball") && count_at(sight, "liquids") == 1);

    unsigned long long rig = integer_at(CALL(peer, "ragdoll.create", "{'name': 'bob', 'position': [5, 0, 0]}"), "id");
    const char *ends = "'from': [5, 10, 0], 'to': [5, 0, 0]";
    EXPECT(integer_at(CALL(peer, "query.sight", "{%s}", ends), "hit.rig") == rig);
    EXPECT(flag_at(CALL(peer, "query.sight", "{%s, 'exclude': ['bob']}", ends), "visible"));
    EXPECT(flag_at(CALL(peer, "query.sight", "{%s, 'exclude_rigs': [%llu]}", ends, rig), "visible"));
    daemon_stop(&daemon);
}

TEST(a_body_that_has_expired_can_still_be_excluded) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    unsigned long long id = integer_at(CALL(peer, "body.create", "{'lifetime': 0.01}"), "id");
    CALL(peer, "world.step", "{}");
    CALL(peer, "body.create", "{'name': 'heir', 'position': [0, 3, 0], 'shape': " BALL "}");
    EXPECT(text_at_is(CALL(peer, "query.ray", "{" DOWN_FROM(0) ", 'exclude': [%llu]}", id), "name", "heir"));
    daemon_stop(&daemon);
}

TEST(a_query_looks_in_one_channel_and_past_sensors) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "body.create",
         "{'type': 'static', 'colliders': [{'shape': " CUBE ", 'position': [0, 5, 0], 'sensor': true, 'groups': 2},"
         "{'shape': " CUBE ", 'position': [0, 3, 0], 'channels': ['fire']}]}");
    EXPECT(number_at(CALL(peer, "query.ray", "{" DOWN_FROM(0) "}"), "point.1") == 1);
    EXPECT(integer_at(CALL(peer, "query.ray", "{" DOWN_FROM(0) ", 'channel': 'fire'}"), "collider") == 1);
    EXPECT(number_at(CALL(peer, "query.ray", "{" DOWN_FROM(0) ", 'hit_sensors': true}"), "point.1") == 5.5);
    EXPECT(number_at(CALL(peer, "query.ray", "{" DOWN_FROM(0) ", 'hit_sensors': true, 'groups': 1}"), "point.1") == 1);
    daemon_stop(&daemon);
}

TEST(a_bad_query_is_refused_by_its_field) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    REFUSED(peer, "invalid", "shape", "query.sweep", "{" DOWN_FROM(0) ", 'shape': " TRIANGLE "}");
    REFUSED(peer, "not_found", "shape", "query.sweep", "{" DOWN_FROM(0) ", 'shape': 'pea'}");
    REFUSED(peer, "invalid", "shape.points", "query.overlap",
            "{'position': [0, 0, 0], 'shape': {'type': 'hull', 'points': [0, 0, 0]}}");
    REFUSED(peer, "not_found", "frame", "query.ray", "{" DOWN_FROM(0) ", 'frame': 'crat'}");
    REFUSED(peer, "not_found", "exclude_rigs[0]", "query.ray", "{" DOWN_FROM(0) ", 'exclude_rigs': [1]}");
    REFUSED(peer, "invalid", "channel", "query.ray", "{" DOWN_FROM(0) ", 'channel': 'fir'}");
    REFUSED(peer, "invalid", "max_hits", "query.ray_all", "{" DOWN_FROM(0) ", 'max_hits': 1e9}");
    REFUSED(peer, "invalid", "to", "query.sight", "{'a': 'crate'}");
    daemon_stop(&daemon);
}

TEST(a_query_that_would_hold_up_the_daemon_is_refused) {
    Daemon daemon = daemon_start("--paused");
    char *heights = repeat_json("0", 256 * 256);
    CALL(daemon.peer, "body.create",
         "{'type': 'static', 'shape': {'type': 'heightfield', 'rows': 256, 'columns': 256, 'spacing': [1, 1], "
         "'heights': [%s]}}",
         heights);
    free(heights);
    Peer *observer = peer_connect(&daemon, "observer");
    const char *slab = "'shape': {'type': 'box', 'half_extents': [500, 1, 500]}";
    EXPECT(count_at(CALL(observer, "query.overlap", "{%s, 'position': [0, 0.5, 0]}", slab), "bodies") == 1);
    REFUSED(observer, "limit", "", "query.overlap", "{%s, 'position': [0, 0.5, 0], 'details': true}", slab);
    REFUSED(observer, "limit", "positions[1]", "query.overlaps",
            "{%s, 'positions': [0, 9, 0, 0, 0.5, 0], 'details': true}", slab);
    Reply overlap = CALL(daemon.peer, "query.overlap", "{%s, 'position': [0, 0.5, 0], 'details': true}", slab);
    EXPECT(number_at(overlap, "hits.0.depth") == 0.5 && number_at(overlap, "hits.0.normal.1") == 1);
    peer_close(observer);
    daemon_stop(&daemon);
}
