// The methods on characters. How they move is tested in tests/rigs.
#include "daemon/base/array.h"
#include "tests/service/expect.h"
#include "tests/service/saved.h"

#define ANN "{'character': 'ann'"

// The yard, with "ann" standing at x = 5.
static Daemon start_with_ann(const char *more) {
    Daemon daemon = start_yard();
    CALL(daemon.peer, "character.create", "{'name': 'ann', 'position': [5, 0, 0]%s}", more);
    return daemon;
}

static Reply ann_after(Peer *peer, int ticks) {
    if (ticks > 0) CALL(peer, "world.step", "{'ticks': %d}", ticks);
    return CALL(peer, "character.get", ANN "}");
}

static Reply events_of(Peer *peer, const char *type) {
    return value_at(CALL(peer, "events.read", "{'types': ['%s']}", type), "events");
}

// Only a character that something has moved looks at what touches it, so a light ball nudges it from the side.
TEST(a_character_feels_nothing_of_a_soft_body_that_is_thrown_at_it) {
    Daemon daemon = start_with_ann("");
    Peer *peer = daemon.peer;
    CALL(peer, "soft.create",
         "{'name': 'jelly', 'position': [5.7, 1.2, 0], 'velocity': [-12, 0, 0], 'mass': 300, 'form': {'type': 'box', "
         "'half_extents': [0.3, 0.3, 0.3], 'divisions': [2, 2, 2]}}");
    CALL(peer, "body.create",
         "{'position': [5, 1, -0.6], 'velocity': [0, 0, 3], 'mass': 5, 'shape': {'type': 'sphere', 'radius': 0.3}}");
    Reply ann = ann_after(peer, 5);
    EXPECT(number_at(ann, "position.0") == 5 && number_at(ann, "position.2") > 0);
    EXPECT(integer_at(CALL(peer, "soft.get", "{'body': 'jelly'}"), "contacts") == 1);
    EXPECT(events_of(peer, "hit")->via.array.size == 0);
    daemon_stop(&daemon);
}

TEST(a_character_walks_faces_and_is_seen_as_a_body) {
    Daemon daemon = start_with_ann(", 'user_id': 7");
    Peer *peer = daemon.peer;
    expect_within(
        ann_after(peer, 0),
        "{'type': 'character', 'position': [5, 0, 0], 'grounded': true, 'floor': 1, 'floor_name': 'ground', "
        "'floor_surface': 'default', 'floor_normal': [0, 1, 0], 'platform': null, 'radius': 0.3, 'height': 1.8, "
        "'crouch_height': 1.2, 'step_height': 0.35, 'max_slope': 0.87, 'mass': 80, 'acceleration': null, "
        "'push_force': 500, 'braking': 8, 'max_fall_speed': 55, 'hit_mass': 40, 'launch': [40, 60], "
        "'damage': {'health': {'low': 5, 'high': 14, 'power': 1}}}");
    CALL(peer, "world.step", "{'ticks': 60}");
    EXPECT(text_at_is(CALL(peer, "body.why_still", "{'body': 'ann'}"), "reason", "character"));
    EXPECT(text_at_is(CALL(peer, "pair.why_not", "{'a': 'ann.body', 'b': 'ground'}"), "reason", "character"));

    CALL(peer, "character.move", ANN ", 'velocity': [2, 0, 0], 'yaw': %.9f, 'crouch': true}", 2.5 * M_PI);
    expect_within(ann_after(peer, 60),
                  "{'position': [7, 0, 0], 'velocity': [2, 0, 0], 'yaw': 1.5707963, 'crouched': true}");
    EXPECT_NEAR(body_number(peer, "main", "ann.body", "rotation.1"), sqrt(0.5), 1e-6);
    expect_within(ray_down(peer, "main", 7), "{'name': 'ann.body', 'rig': 1, 'user_id': 7, 'distance': 48.8}");
    expect_within(CALL(peer, "world.describe", "{}"), "{'rigs': [{'type': 'character', 'name': 'ann', 'body': 3}]}");
    EXPECT(integer_at(CALL(peer, "debug.lines", "{'kinds': ['characters']}"), "count") == 27);

    CALL(peer, "input.stop", "{'rigs': ['ann']}");
    CALL(peer, "character.teleport", ANN ", 'position': [0, 1, 0]}");
    expect_within(ann_after(peer, 0), "{'floor_name': 'crate', 'platform': 2, 'input_velocity': [0, 0, 0]}");
    CALL(peer, "character.destroy", ANN "}");
    expect_within(CALL(peer, "world.state", "{}"), "{'bodies': 2, 'shapes': 2, 'rigs': 0}");
    daemon_stop(&daemon);
}
END_TEST

TEST(bad_input_about_characters_changes_nothing) {
    static const BadInput settings[] = {
        {"'height': 0.5", "invalid", "height"},
        {"'radius': 1", "invalid", "radius"},
        {"'crouch_height': 1.9", "invalid", "crouch_height"},
        {"'step_height': 2", "invalid", "step_height"},
        {"'max_slope': 1.6", "invalid", "max_slope"},
        {"'mass': 1, 'damage': {'legs': {'low': 2, 'high': 1}}", "invalid", "damage.legs.high"},
        {"'launch_on_hit': true, 'step_height': 2", "invalid", "step_height"},
        {"'ragdoll': 'ann'", "invalid", "ragdoll"},
        {"'ragdoll': 'bob'", "not_found", "ragdoll"},
    };
    Daemon daemon = start_with_ann("");
    Peer *peer = daemon.peer;
    expect_refusals(peer, "character.set", ANN ", ", "}", "", settings, COUNT_OF(settings));
    expect_refusals(peer, "character.create", "{'name': 'sue', 'position': [0, 0, 0], ", "}", "", settings,
                    COUNT_OF(settings));
    REFUSED(peer, "exists", "name", "character.create", "{'name': 'ann', 'position': [0, 0, 0]}");
    REFUSED(peer, "invalid", "name", "character.create", "{'name': '%0252d', 'position': [0, 0, 0]}", 0);
    REFUSED(peer, "invalid", "body", "character.seat", ANN ", 'body': 'ann.body'}");
    REFUSED(peer, "invalid", "character", "character.unseat", ANN "}");
    REFUSED(peer, "invalid", "character", "character.get_up", ANN "}");
    REFUSED(peer, "invalid", "jumps[1]", "character.set_moves", "{'characters': ['ann', 1], 'jumps': [3, -1]}");
    REFUSED(peer, "not_found", "characters[1]", "character.set_moves", "{'characters': ['ann', 'al'], 'jumps': [3]}");
    EXPECT(flag_at(ann_after(peer, 1), "grounded"));
    daemon_stop(&daemon);
}
END_TEST

TEST(a_landing_gives_its_height_and_its_damage) {
    Daemon daemon = start_with_ann(", 'damage_preset': 'dayz_1.30', 'damage': {'shock': {'low': 6, 'high': 10}}");
    Peer *peer = daemon.peer;
    AtollEvents *ring = atoll_events_attach(peer->client, NULL, ATOLL_FROM_NOW, NULL);
    CALL(peer, "character.teleport", ANN ", 'position': [5, 7, 0]}");
    expect_within(ann_after(peer, 30), "{'falling': true, 'grounded': false, 'floor': null}");
    ann_after(peer, 60);
    Reply events = events_of(peer, "landed");
    expect_within(events, "[{'name_a': 'ann.body', 'rig_a': 1, 'name_b': 'ground', 'tick': 72, 'normal': [0, -1, 0]}]");
    EXPECT(count_at(events, "") == 1);
    EXPECT_NEAR(number_at(events, "0.height"), 7, 1e-3);
    EXPECT_NEAR(number_at(events, "0.speed"), sqrt(2 * 9.81 * 7), 1e-3);
    EXPECT_NEAR(number_at(events, "0.health_damage"), 0.25, 1e-3);
    EXPECT_NEAR(number_at(events, "0.shock_damage"), 0.25, 1e-3);
    const AtollEvent *event = NULL;
    while (atoll_events_next(ring, 5, &event, NULL) == ATOLL_OK && event->type != ATOLL_LANDED) continue;
    EXPECT(event != NULL);
    EXPECT_NEAR(event->leg_damage, pow(0.8, 2.5), 1e-3);
    atoll_events_detach(ring);
    daemon_stop(&daemon);
}
END_TEST

TEST(it_swaps_to_its_ragdoll_and_back) {
    Daemon daemon = start_with_ann(", 'velocity': [3, 0, 0]");
    Peer *peer = daemon.peer;
    ann_after(peer, 20);
    CALL(peer, "character.collapse", ANN "}");
    CALL(peer, "character.move", ANN ", 'velocity': [0, 0, 0]}");
    expect_within(ann_after(peer, 0), "{'collapsed': true, 'grounded': false, 'velocity': [3, 0, 0], 'ragdoll': 2}");
    expect_within(CALL(peer, "body.get", "{'body': 'ann.ragdoll.head'}"), "{'velocity': [3, 0, 0], 'type': 'dynamic'}");
    EXPECT(text_at_is(ray_down(peer, "main", 6), "name", "ann.ragdoll.head"));
    EXPECT(text_at_is(CALL(peer, "character.get_up", ANN "}"), "reason", "too_soon"));

    // It lies under a shelf, and so gets up beside that.
    Reply lying = ann_after(peer, 240);
    double x = number_at(lying, "position.0"), z = number_at(lying, "position.2");
    CALL(peer, "body.create", "{'type': 'static', 'position': [%g, 1.7, %g], 'shape': " CUBE "}", x, z);
    EXPECT(flag_at(CALL(peer, "character.get_up", ANN "}"), "allowed"));
    Reply up = ann_after(peer, 1);
    expect_within(up, "{'collapsed': false, 'grounded': true}");
    EXPECT(hypot(number_at(up, "position.0") - x, number_at(up, "position.2") - z) > 0.7);
    EXPECT(flag_at(CALL(peer, "character.test_place", ANN "}"), "free"));
    EXPECT(!flag_at(CALL(peer, "body.get", "{'body': 'ann.ragdoll.head'}"), "enabled"));

    // It stands as it falls again, and a forced rise keeps its ragdoll's velocity.
    CALL(peer, "character.collapse", ANN ", 'impulse': [0, 0, %g]}", 73.9 * 2);
    EXPECT(body_number(peer, "main", "ann.ragdoll.head", "position.1") > 1.6);
    EXPECT(flag_at(CALL(peer, "character.get_up", ANN ", 'force': true}"), "allowed"));
    EXPECT_NEAR(number_at(ann_after(peer, 0), "velocity.2"), 2, 0.01);
    CALL(peer, "character.destroy", ANN "}");
    expect_within(CALL(peer, "world.state", "{}"), "{'bodies': 3, 'rigs': 0}");
    daemon_stop(&daemon);
}
END_TEST

#define STREET                                                                                                         \
    "{'scene': {'bodies': [{'name': 'car', 'position': [-3, 0.8, 9], 'velocity': [10, 0, 0], 'mass': 1200, "           \
    "'gravity_scale': 0, 'shape': " CUBE "}], 'ragdolls': [{'name': 'doll', 'position': [0, 0, 20]}], "                \
    "'characters': [{'name': 'ann', 'position': [0, 0, 9], 'ragdoll': 'doll', 'launch_on_hit': true}]}}"

TEST(a_hit_is_told_once_and_can_launch_its_ragdoll) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    expect_within(CALL(peer, "world.load", STREET), "{'characters': 1, 'bodies': 13}");
    Reply ann = ann_after(peer, 1);
    for (int i = 0; i < 30 && !flag_at(ann, "collapsed"); i++) ann = ann_after(peer, 1);
    EXPECT_NEAR(number_at(ann, "velocity.0"), 40 * 10 / 73.9, 0.05);
    EXPECT_NEAR(number_at(ann, "velocity.1"), 60 / 73.9, 0.01);
    ann_after(peer, 30);
    Reply events = events_of(peer, "hit");
    EXPECT(count_at(events, "") == 1 && text_at_is(events, "0.name_b", "car"));
    EXPECT_NEAR(number_at(events, "0.speed"), 10, 0.05);
    EXPECT_NEAR(number_at(events, "0.impulse"), 750, 10);
    daemon_stop(&daemon);
}
END_TEST

TEST(it_is_given_a_ragdoll_of_its_own_to_launch) {
    Daemon daemon = start_with_ann(", 'launch_on_hit': true");
    Peer *peer = daemon.peer;
    CALL(peer, "body.create", "{'position': [5, 0.8, -2], 'velocity': [0, 0, 9], 'mass': 900, 'shape': " CUBE "}");
    EXPECT(flag_at(ann_after(peer, 15), "collapsed"));

    // The next of its name finds its ragdoll still lying.
    CALL(peer, "character.destroy", ANN "}");
    CALL(peer, "character.create", "{'name': 'ann', 'position': [-5, 0, 0]}");
    CALL(peer, "character.set", ANN ", 'launch_on_hit': true}");
    EXPECT(integer_at(ann_after(peer, 1), "ragdoll") ==
           integer_at(CALL(peer, "ragdoll.get", "{'ragdoll': 'ann.ragdoll2'}"), "id"));

    CALL(peer, "character.set", ANN ", 'ragdoll': 'ann.ragdoll2'}");
    REFUSED(peer, "invalid", "launch_on_hit", "character.set", ANN ", 'ragdoll': null, 'launch_on_hit': true}");
    REFUSED(peer, "invalid", "ragdoll", "character.create",
            "{'name': 'bob', 'position': [0, 0, 9], 'ragdoll': 'ann.ragdoll2'}");
    REFUSED(peer, "invalid", "scene.characters[1].ragdoll", "world.load",
            "{'scene': {'characters': [{'name': 'a', 'position': [0, 0, 9], 'ragdoll': 'ann.ragdoll'}, "
            "{'name': 'b', 'position': [0, 0, 9], 'ragdoll': 'ann.ragdoll'}]}}");
    CALL(peer, "world.load",
         "{'scene': {'characters': [{'name': 'bob', 'position': [0, 0, 9], 'launch_on_hit': true}], "
         "'pair_rules': [{'a': 'bob.body', 'b': 'ground', 'collide': false}]}}");
    REFUSED(peer, "invalid", "ragdoll", "character.set", ANN ", 'ragdoll': 'bob.ragdoll'}");
    ann_after(peer, 10);
    EXPECT(body_number(peer, "main", "bob.body", "position.1") < -0.1);
    daemon_stop(&daemon);
}
END_TEST

#define SLAB "{'type': 'box', 'half_extents': [4, 0.1, 4]}"

TEST(it_falls_under_a_low_roof_and_gets_up_on_a_train) {
    Daemon daemon = start_with_ann("");
    Peer *peer = daemon.peer;
    CALL(peer, "character.move", ANN ", 'crouch': true}");
    ann_after(peer, 1);
    CALL(peer, "body.create", "{'type': 'static', 'position': [5, 1.35, 0], 'shape': " SLAB "}");
    CALL(peer, "character.collapse", ANN "}");
    ann_after(peer, 120);
    EXPECT(body_number(peer, "main", "ann.ragdoll.head", "position.1") < 0.6);

    CALL(peer, "body.create",
         "{'name': 'train', 'type': 'kinematic', 'position': [0, 9, 0], 'velocity': [8, 1, 0], 'shape': " SLAB "}");
    CALL(peer, "character.teleport", ANN ", 'position': [0, 9.1, 0]}");
    ann_after(peer, 1);
    CALL(peer, "character.collapse", ANN "}");
    ann_after(peer, 180);
    CALL(peer, "character.move", ANN ", 'jump': 5}");
    ann_after(peer, 1);
    EXPECT(flag_at(CALL(peer, "character.get_up", ANN "}"), "allowed"));
    expect_within(ann_after(peer, 10), "{'floor_name': 'train', 'velocity': [8, 1, 0]}");
    daemon_stop(&daemon);
}
END_TEST

TEST(it_keeps_the_facing_of_a_seat_that_is_destroyed) {
    Daemon daemon = start_with_ann("");
    Peer *peer = daemon.peer;
    CALL(peer, "body.create",
         "{'name': 'table', 'type': 'kinematic', 'position': [5, 0.5, 5], 'angular_velocity': [0, 1, 0], "
         "'shape': " CUBE "}");
    CALL(peer, "character.seat", ANN ", 'body': 'table', 'position': [0, 0.5, 0]}");
    ann_after(peer, 60);
    CALL(peer, "character.move", ANN ", 'yaw': 3}");
    EXPECT_NEAR(number_at(ann_after(peer, 0), "yaw"), 1, 1e-3);
    CALL(peer, "body.destroy", "{'body': 'table'}");
    EXPECT_NEAR(number_at(ann_after(peer, 5), "yaw"), 1, 1e-3);
    daemon_stop(&daemon);
}
END_TEST

TEST(it_is_seated_and_let_off) {
    Daemon daemon = start_with_ann("");
    Peer *peer = daemon.peer;
    CALL(peer, "body.create",
         "{'name': 'cart', 'type': 'kinematic', 'position': [0, 0.5, 5], 'velocity': [1, 0, 0], 'shape': " CUBE "}");
    CALL(peer, "character.seat", ANN ", 'body': 'cart', 'position': [0, -0.2, 0.1], 'rotation': [0, 1, 0, 1]}");
    expect_within(ann_after(peer, 60),
                  "{'seat': 4, 'position': [1, 0.3, 5.1], 'velocity': [1, 0, 0], 'yaw': 1.5707963, 'grounded': false}");
    EXPECT(text_at_is(ray_down(peer, "main", 5), "name", "ground"));
    Reply off = CALL(peer, "character.unseat", ANN "}");
    EXPECT_NEAR(number_at(off, "position.2"), 5.85, 0.06);
    expect_within(ann_after(peer, 0),
                  "{'seat': null, 'floor_name': 'ground', 'velocity': [1, 0, 0], 'yaw': 1.5707963}");

    CALL(peer, "character.seat", ANN ", 'body': 'cart', 'position': [0, 2, 0]}");
    CALL(peer, "body.destroy", "{'body': 'cart'}");
    expect_within(ann_after(peer, 60), "{'seat': null, 'floor_name': 'ground'}");
    daemon_stop(&daemon);
}
END_TEST

TEST(it_answers_questions_about_room) {
    Daemon daemon = start_with_ann("");
    Peer *observer = peer_connect(&daemon, "observer");
    Reply move = CALL(observer, "character.test_move", ANN ", 'motion': [-9, 0, 0]}");
    expect_within(move, "{'obstacle': 2, 'normal': [1, 0, 0], 'floor': 1, 'distance': 4.2}");
    expect_within(CALL(observer, "character.test_place", ANN ", 'position': [0.7, 0, 0]}"),
                  "{'free': false, 'obstacle': 2, 'normal': [1, 0, 0], 'depth': 0.1}");
    expect_within(CALL(observer, "character.test_place", ANN ", 'position': [0, 1, 0]}"), "{'free': true, 'floor': 2}");
    peer_close(observer);
    daemon_stop(&daemon);
}
END_TEST

TEST(a_grantee_steers_its_own_in_batches_until_its_grant_ends) {
    Daemon daemon = start_with_ann("");
    Peer *server = daemon.peer, *ai = peer_connect(&daemon, NULL);
    CALL(server, "character.create", "{'name': 'bob', 'position': [5, 0, 5]}");
    CALL(ai, "hello", "{'name': 'ai'}");
    CALL(server, "authority.claim", "{}");
    CALL(server, "authority.grant", "{'to': 'ai', 'rigs': ['ann']}");
    REFUSED(ai, "denied", "characters[1]", "character.set_moves", "{'characters': ['ann', 'bob'], 'jumps': [1]}");
    CALL(ai, "character.set_moves", "{'characters': ['ann'], 'velocities': [[1, 0, 0]], 'yaws': [2], 'crouches': [1]}");
    CALL(server, "world.step", "{'ticks': 60}");
    CALL(server, "authority.revoke", "{'from': 'ai'}");
    CALL(server, "world.step", "{'ticks': 60}");
    expect_within(CALL(ai, "character.states", "{'characters': ['ann', 2, 99]}"),
                  "{'count': 3, 'exists': [true, true, false], 'position': [[6, 0, 0], [5, 0, 5], [0, 0, 0]], "
                  "'yaw': [2, 0, 0], 'crouched': [true, false, false], 'floor': [1, 1, 0]}");
    expect_within(CALL(ai, "character.states", "{'offset': 1, 'columns': ['body']}"), "{'body': [4], 'next': null}");
    peer_close(ai);
    daemon_stop(&daemon);
}
END_TEST

TEST(it_walks_in_clones_and_in_a_cosmetic_world) {
    Daemon daemon = start_with_ann("");
    Peer *peer = daemon.peer;
    CALL(peer, "clones.create",
         "{'name': 'c', 'count': 2, 'actions': [{'type': 'walk', 'character': 'ann', 'components': ['x']}, "
         "{'type': 'jump', 'character': 'ann'}, {'type': 'yaw', 'character': 'ann'}, {'type': 'crouch', 'character': "
         "'ann'}], "
         "'observations': [{'type': 'position', 'body': 'ann.body', 'components': ['x']}, "
         "{'type': 'grounded', 'character': 'ann'}, {'type': 'yaw', 'character': 'ann'}, "
         "{'type': 'floor_normal', 'character': 'ann', 'components': ['y']}]}");
    expect_within(CALL(peer, "clones.step",
                       "{'name': 'c', 'packed': false, 'ticks': 15, 'actions': [[4, 0, 1, 1], [-4, 3, 0, 0]]}"),
                  "{'observations': [[6, 1, 1, 1], [4, 0, 0, 0]]}");

    CALL(peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic'}");
    CALL(peer, "character.create", "{'world': 'fx', 'name': 'rat', 'position': [-2, 0, 0], 'velocity': [4, 0, 0]}");
    CALL(peer, "world.step", "{'ticks': 60}");
    Reply rat = CALL(peer, "character.get", "{'world': 'fx', 'character': 'rat'}");
    expect_within(rat, "{'floor': 1, 'floor_in_parent': true}");
    EXPECT_NEAR(number_at(rat, "position.0"), -0.8, 0.01);
    daemon_stop(&daemon);
}
END_TEST

TEST(it_survives_what_is_done_to_its_body) {
    static const char *const edits[][2] = {
        {"body.set", "'enabled': false"},
        {"body.set", "'enabled': true"},
        {"body.set", "'type': 'static'"},
        {"body.set", "'type': 'kinematic', 'shape': " TRIANGLE},
        {"body.set", "'colliders': []"},
        {"body.set", "'type': 'dynamic', 'shape': " BALL ", 'mass': 3"},
        {"body.set", "'rotation_locks': []"},
        {"body.impulse", "'angular': [9, 9, 9]"},
        {"body.teleport", "'position': [8, 2, 0], 'rotation': [0, 1, 0, 1]"},
    };
    Daemon daemon = start_with_ann("");
    Peer *peer = daemon.peer;
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        CALL(peer, edits[i][0], "{'body': 'ann.body', %s}", edits[i][1]);
        CALL(peer, "character.move", ANN ", 'crouch': %s}", i % 2 ? "true" : "false");
        ann_after(peer, 3);
    }
    expect_within(ann_after(peer, 60), "{'grounded': true, 'yaw': 1.5707963, 'mass': 3}");
    EXPECT_NEAR(number_at(ann_after(peer, 0), "position.0"), 8, 1e-4);
    CALL(peer, "body.destroy", "{'body': 'ann.body'}");
    REFUSED(peer, "not_found", "character", "character.get", ANN "}");
    daemon_stop(&daemon);
}
END_TEST

static ReplyText hash_after_more(Peer *peer) {
    CALL(peer, "world.step", "{'ticks': 90}");
    return text_at(CALL(peer, "world.hash", "{}"), "hash");
}

// The crowd is large enough to be shared between threads.
TEST(a_restore_replays_exactly_in_place_and_from_a_file) {
    Daemon daemon = start_yard(), other = daemon_start("--paused --threads 3");
    Peer *peer = daemon.peer;
    CALL(peer, "world.load", STREET);
    CALL(peer, "body.create",
         "{'name': 'table', 'type': 'kinematic', 'position': [3, -0.3, 0], "
         "'angular_velocity': [0, 1, 0], 'shape': " CUBE "}");
    Random random = {3};
    for (int i = 0; i < 70; i++) {
        float x = random_between(&random, -5, 5), z = random_between(&random, -5, 5);
        CALL(peer, "character.create", "{'name': 'c%d', 'position': [%g, %d, %g], 'velocity': [%g, 0, %g]}", i, x,
             i % 3, z, -x, -z);
    }
    CALL(peer, "character.seat", "{'character': 'c0', 'body': 'table'}");
    CALL(peer, "world.step", "{'ticks': 10}");
    CALL(peer, "character.move", "{'character': 'c3', 'jump': 3, 'crouch': true, 'yaw': 1}");
    CALL(peer, "snapshot.take", "{'name': 'then'}");
    msgpack_sbuffer file = save_world(peer);
    ReplyText first = hash_after_more(peer);
    CALL(peer, "snapshot.restore", "{'name': 'then'}");
    EXPECT(strcmp(hash_after_more(peer).string, first.string) == 0);
    restore_world(other.peer, &file);
    EXPECT(strcmp(hash_after_more(other.peer).string, first.string) == 0);
    msgpack_sbuffer_destroy(&file);
    daemon_stop(&other);
    daemon_stop(&daemon);
}
END_TEST
