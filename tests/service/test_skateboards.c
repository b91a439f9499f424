#include "daemon/base/array.h"
#include "daemon/rigs/skateboard/skateboard.h"
#include "schemas/params_skateboard.h"
#include "tests/service/expect.h"
#include "tests/service/replicas.h"
#include "tests/service/saved.h"

#define BOARD "{'skateboard': 'board'"

// With "board" beside the crate, and these further params.
static Daemon start_with_board(const char *more) {
    Daemon daemon = start_yard();
    CALL(daemon.peer, "skateboard.create", "{'name': 'board', 'position': [9, 0, 0], 'user_id': 42%s}", more);
    return daemon;
}

static Reply board_after(Peer *peer, int ticks) {
    if (ticks) CALL(peer, "world.step", "{'ticks': %d}", ticks);
    return CALL(peer, "skateboard.get", BOARD "}");
}

static ReplyText hash_after(Peer *peer, int ticks) {
    CALL(peer, "world.step", "{'ticks': %d}", ticks);
    return text_at(CALL(peer, "world.hash", "{}"), "hash");
}

static Reply events_of(Peer *peer, const char *type) {
    return value_at(CALL(peer, "events.read", "{'types': ['%s']}", type), "events");
}

static bool mode_is(Peer *peer, const char *ragdoll, const char *mode) {
    return text_at_is(CALL(peer, "ragdoll.get", "{'ragdoll': '%s'}", ragdoll), "mode", mode);
}

TEST(the_bundled_board_stands_sleeps_rolls_and_leaves_nothing_behind) {
    Daemon daemon = start_with_board("");
    Peer *peer = daemon.peer;
    Reply board = board_after(peer, 90);
    expect_within(board,
                  "{'type': 'skateboard', 'asleep': true, 'user_id': 42, 'controller_mode': 'active', 'riding': "
                  "false, 'controller': {'state': 'ground'}, 'feedback': {'wheels_down': 4, 'surface': 'default'}}");
    EXPECT_NEAR(number_at(board, "position.1"), 0, 1e-3);
    EXPECT_NEAR(number_at(board, "feedback.load"), 11.56 * 9.81, 2);
    expect_within(ray_down(peer, "main", 9), "{'name': 'board.deck', 'rig_user_id': 42, 'surface': 'skateboard_deck'}");
    EXPECT(integer_at(CALL(peer, "debug.lines", "{'kinds': ['skateboards']}"), "count") == 4 + 1);
    CALL(peer, "skateboard.input", BOARD ", 'brake': 1}");
    EXPECT(text_at_is(CALL(peer, "body.why_still", "{'body': 'board'}"), "reason", "controller"));

    CALL(peer, "skateboard.input", BOARD ", 'brake': 0, 'push': 1, 'turn': 0.5}");
    board = board_after(peer, 90);
    EXPECT(number_at(board, "speed") > 1 && number_at(board, "position.0") > 9.01);
    CALL(peer, "input.stop", "{'rigs': ['board']}");
    expect_within(board_after(peer, 0), "{'input': {'push': 0, 'turn': 0, 'tightness': 0.5}}");
    CALL(peer, "skateboard.reset", BOARD ", 'position': [5, 0, 5], 'rotation': [0, 1, 0, 0], 'velocity': [0, 0, -2]}");
    expect_within(board_after(peer, 0), "{'position': [5, 0, 5], 'speed': 2}");
    CALL(peer, "skateboard.teleport", BOARD ", 'position': [5, 3, 5]}");
    expect_within(board_after(peer, 0), "{'position': [5, 3, 5], 'rotation': [0, 1, 0, 0], 'speed': 0}");
    REFUSED(peer, "invalid", "vehicle", "vehicle.state", "{'vehicle': 'board'}");
    CALL(peer, "skateboard.mount", BOARD "}");
    CALL(peer, "skateboard.destroy", BOARD "}");
    expect_within(CALL(peer, "world.state", "{}"), "{'bodies': 2, 'shapes': 2, 'rigs': 0, 'joints': 0, 'drives': 0}");
    daemon_stop(&daemon);
}

TEST_ROUNDS(a_restore_in_mid_air_replays_to_the_same_hash, 2) {
    Daemon daemon = start_with_board(_i ? ", 'velocity': [0, 0, 3], 'rider': true" : ", 'velocity': [0, 0, 3]");
    Peer *peer = daemon.peer;
    CALL(peer, "skateboard.input", BOARD ", 'jump_strength': 0.7, 'jump_sequence': 1, 'spin': 0.05, 'at_tick': 10}");
    CALL(peer, "skateboard.input", BOARD ", 'turn': 0.4, 'spin': 0, 'at_tick': 40}");
    Reply board = board_after(peer, 28);
    expect_within(board, "{'controller': {'state': 'air', 'cause': 'jump'}, 'feedback': {'touching': []}}");
    EXPECT(number_at(board, "position.1") > 0.1 && number_at(board, "controller.forecast.time") > 0);
    msgpack_sbuffer file = save_world(peer);
    CALL(peer, "snapshot.take", "{'name': 'aloft'}");
    ReplyText later = hash_after(peer, 70);
    board = board_after(peer, 0);
    EXPECT(text_at_is(board, "controller.state", "ground") && flag_at(board, "riding") == (_i == 1));

    CALL(peer, "skateboard.input", BOARD ", 'brake': 1, 'jump_sequence': 5}");
    CALL(peer, "snapshot.restore", "{'name': 'aloft'}");
    EXPECT(strcmp(hash_after(peer, 70).string, later.string) == 0);
    daemon_stop(&daemon);

    daemon = daemon_start("--paused --threads 3");
    restore_world(daemon.peer, &file);
    EXPECT(strcmp(hash_after(daemon.peer, 70).string, later.string) == 0);
    msgpack_sbuffer_destroy(&file);
    daemon_stop(&daemon);
}

TEST(a_jump_happens_once_for_each_sequence_and_is_told_of) {
    Daemon daemon = start_with_board(", 'velocity': [0, 0, 2]");
    Peer *peer = daemon.peer;
    CALL(peer, "world.step", "{'ticks': 5}");
    REFUSED(peer, "stale", "at_tick", "skateboard.input", BOARD ", 'jump_sequence': 1, 'at_tick': 4}");
    for (int i = 0; i < 2; i++) {
        CALL(peer, "skateboard.input", BOARD ", 'jump_sequence': 1, 'jump_strength': 0.5}");
        CALL(peer, "world.step", "{'ticks': 10}");
        if (i == 0) EXPECT(integer_at(CALL(peer, "debug.lines", "{'kinds': ['skateboards']}"), "count") > 4 + 16);
        CALL(peer, "world.step", "{'ticks': 70}");
    }
    Reply jumps = events_of(peer, "ride_jump");
    EXPECT(object_count(jumps) == 1);
    expect_within(jumps, "[{'name': 'board.deck', 'rig_user_id': 42, 'strength': 0.5, 'off_wall': false}]");
    double speed = number_at(jumps, "0.speed");
    Reply landings = events_of(peer, "ride_land");
    EXPECT(text_at_is(landings, "0.cause", "landed"));
    EXPECT_NEAR(number_at(landings, "0.air_time"), 2 * speed / 9.81, 0.06);
    expect_within(events_of(peer, "ride_state"), "[{'state_before': 'ground', 'state': 'air', 'cause': 'jump'},"
                                                 " {'state_before': 'air', 'state': 'ground', 'cause': 'landed'}]");
    daemon_stop(&daemon);
}

TEST(a_board_has_one_controller_which_heeds_only_its_owner) {
    Daemon daemon = start_with_board(", 'owner': 'ann', 'controller_mode': 'observe'");
    Peer *peer = daemon.peer;
    REFUSED(peer, "exists", "skateboard", "skateboard.attach_controller", BOARD ", 'owner': 'bob'}");
    REFUSED(peer, "denied", "owner", "skateboard.input", BOARD ", 'push': 1, 'owner': 'bob'}");
    REFUSED(peer, "denied", "owner", "skateboard.input", BOARD ", 'turn': 1}");
    REFUSED(peer, "denied", "owner", "skateboard.set_inputs", "{'skateboards': ['board'], 'turns': [1]}");
    REFUSED(peer, "denied", "owner", "skateboard.detach_controller", BOARD "}");
    CALL(peer, "skateboard.input", BOARD ", 'push': 1, 'owner': 'ann'}");
    EXPECT(fabs(number_at(board_after(peer, 30), "speed")) < 1e-3);
    CALL(peer, "skateboard.set", BOARD ", 'controller_mode': 'active'}");
    EXPECT(number_at(board_after(peer, 60), "speed") > 0.3);

    CALL(peer, "skateboard.detach_controller", BOARD ", 'owner': 'ann'}");
    REFUSED(peer, "invalid", "push", "skateboard.input", BOARD ", 'push': 1}");
    REFUSED(peer, "invalid", "skateboards[0]", "skateboard.set_inputs", "{'skateboards': ['board'], 'pushes': [1]}");
    REFUSED(peer, "invalid", "controller", "skateboard.set", BOARD ", 'controller': {'push_speed': 1}}");
    REFUSED(peer, "invalid", "skateboard", "skateboard.detach_controller", BOARD "}");
    CALL(peer, "skateboard.input", BOARD ", 'push': 0, 'turn': 1}");
    Reply loose = board_after(peer, 20);
    expect_within(loose, "{'controller_mode': 'none', 'owner': null, 'controller': null}");
    EXPECT(number_at(loose, "steering.tilt") > 0.01);
    CALL(peer, "skateboard.attach_controller", BOARD ", 'owner': 'bob', 'controller': {'push_speed': 2}}");
    expect_within(board_after(peer, 0),
                  "{'owner': 'bob', 'input': {'push': 0}, 'settings': {'controller': {'push_speed': 2}}}");
    daemon_stop(&daemon);
}

TEST(a_rider_belongs_to_one_board_is_thrown_and_gets_back_on) {
    Daemon daemon = start_with_board("");
    Peer *peer = daemon.peer;
    CALL(peer, "world.load",
         "{'scene': {'ragdolls': [{'name': 'bob', 'position': [0, 0, 5]}], 'skateboards': [{'name': "
         "'other', 'position': [-5, 0, 0]}], 'characters': [{'name': 'ann', 'position': [0, 0, -5]}]}}");
    REFUSED(peer, "invalid", "bones.pelvs", "skateboard.mount",
            BOARD ", 'ragdoll': 'bob', 'bones': {'pelvs': 'head'}}");
    REFUSED(peer, "invalid", "ragdoll", "skateboard.mount", BOARD ", 'ragdoll': 'bob', 'bones': {'pelvis': 'head'}}");
    CALL(peer, "skateboard.mount", BOARD ", 'ragdoll': 'bob'}");
    REFUSED(peer, "exists", "skateboard", "skateboard.mount", BOARD "}");
    REFUSED(peer, "invalid", "ragdoll", "skateboard.mount", "{'skateboard': 'other', 'ragdoll': 'bob'}");
    REFUSED(peer, "invalid", "ragdoll", "character.set", "{'character': 'ann', 'ragdoll': 'bob'}");
    EXPECT_NEAR(number_at(board_after(peer, 40), "feedback.load"), (11.56 + 73.9) * 9.81, 30);

    CALL(peer, "ragdoll.impulse", "{'ragdoll': 'bob', 'bone': 'chest', 'impulse': [900, 0, 0]}");
    expect_within(board_after(peer, 45), "{'riding': false, 'controller': {'state': 'wipeout'}}");
    EXPECT(object_count(events_of(peer, "rider_thrown")) == 1 && mode_is(peer, "bob", "limp"));
    CALL(peer, "skateboard.reset", BOARD ", 'position': [9, 0, 0]}");
    expect_within(board_after(peer, 20), "{'riding': true, 'controller': {'state': 'ground'}}");

    CALL(peer, "skateboard.dismount", BOARD ", 'mode': 'animated'}");
    EXPECT(mode_is(peer, "bob", "animated") && count_at(board_after(peer, 0), "drives") == 3);
    CALL(peer, "skateboard.mount", "{'skateboard': 'other', 'ragdoll': 'bob'}");
    CALL(peer, "skateboard.destroy", "{'skateboard': 'other'}");
    EXPECT(mode_is(peer, "bob", "limp") && state_integer(peer, "main", "drives") == 3);
    daemon_stop(&daemon);
}

TEST(a_rider_that_is_teleported_alone_leaves_its_board_where_it_is) {
    Daemon daemon = start_with_board(", 'rider': true");
    Peer *peer = daemon.peer;
    expect_within(board_after(peer, 10), "{'riding': true, 'made_rider': true}");
    CALL(peer, "ragdoll.teleport", "{'ragdoll': 'board.rider', 'position': [4, 0, 0]}");
    Reply board = board_after(peer, 20);
    expect_within(board, "{'riding': false, 'controller': {'cause': 'rider_fell'}}");
    EXPECT_NEAR(number_at(board, "position.0"), 9, 0.01);
    EXPECT(mode_is(peer, "board.rider", "limp"));
    CALL(peer, "skateboard.dismount", BOARD "}");
    CALL(peer, "skateboard.mount", BOARD ", 'ragdoll': 'board.rider'}");
    expect_within(board_after(peer, 5), "{'riding': true, 'made_rider': false}");
    daemon_stop(&daemon);
}

TEST(a_board_that_lies_on_its_back_is_not_mounted) {
    Daemon daemon = start_with_board("");
    Peer *peer = daemon.peer;
    CALL(peer, "skateboard.teleport", BOARD ", 'position': [9, 0.2, 0], 'rotation': [0, 0, 1, 0]}");
    CALL(peer, "world.step", "{'ticks': 40}");
    REFUSED(peer, "invalid", "skateboard", "skateboard.mount", BOARD "}");
    CALL(peer, "skateboard.reset", BOARD "}");
    CALL(peer, "skateboard.mount", BOARD "}");
    EXPECT(flag_at(board_after(peer, 10), "riding"));
    daemon_stop(&daemon);
}

TEST(a_rider_falls_when_all_of_its_board_goes_at_once) {
    Daemon daemon = start_with_board(", 'rider': true");
    Peer *peer = daemon.peer;
    for (const char *const *part = schema_board_part.choices; *part; part++)
        CALL(peer, "body.destroy", "{'body': 'board.%s'}", *part);
    CALL(peer, "world.step", "{}");
    EXPECT(mode_is(peer, "board.rider", "limp") && state_integer(peer, "main", "drives") == 0);
    daemon_stop(&daemon);
}

TEST(a_grantee_steers_it_and_poses_its_rider_until_the_grant_ends) {
    Daemon daemon = start_with_board(", 'rider': true");
    Peer *peer = daemon.peer, *player = peer_connect(&daemon, NULL);
    unsigned long long id = integer_at(CALL(player, "hello", "{}"), "connection");
    static const char pose[] = "{'ragdoll': 'board.rider', 'space': 'parent', 'bones': ['head', 'left_forearm'], "
                               "'rotations': [[0, 1, 0, 4], [0, 0, 0, 1]]}";
    CALL(peer, "authority.claim", "{}");
    REFUSED(player, "denied", NULL, "skateboard.input", BOARD ", 'push': 1}");
    REFUSED(player, "denied", NULL, "ragdoll.pose", "%s", pose);
    CALL(peer, "authority.grant", "{'to': %llu, 'rigs': ['board']}", id);
    CALL(player, "ragdoll.pose", "%s", pose);
    EXPECT(count_at(board_after(peer, 1), "posture.streamed") == 2);
    CALL(player, "ragdoll.release", "{'ragdoll': 'board.rider', 'bones': ['left_forearm']}");
    CALL(player, "skateboard.input", BOARD ", 'push': 1}");
    CALL(player, "skateboard.set_inputs", "{'skateboards': ['board'], 'turns': [1]}");
    REFUSED(player, "denied", NULL, "skateboard.dismount", BOARD "}");
    expect_within(board_after(peer, 1), "{'input': {'push': 1, 'turn': 1}, 'posture': {'streamed': ['head']}}");
    CALL(peer, "authority.revoke", "{'from': %llu}", id);
    Reply board = board_after(peer, 1);
    expect_within(board, "{'input': {'push': 0, 'turn': 0}, 'riding': true}");
    EXPECT(count_at(board, "posture.streamed") == 0);
    peer_close(player);
    daemon_stop(&daemon);
}

TEST(a_scene_makes_boards_with_riders_and_joins_them) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    Reply counts =
        CALL(peer, "world.load",
             "{'scene': {'surfaces': {'skateboard_wheel': {'friction': 2}}, 'ragdolls': [{'name': 'bob', 'position': "
             "[0, 0, 0]}],"
             " 'skateboards': [{'name': 'board', 'position': [9, 0, 0], 'ragdoll': 'bob', 'stance': 'goofy'},"
             " {'name': 'towed', 'position': [9, 0, -2], 'controller_mode': 'none', 'definition': {'deck': "
             "{'kick_length': 0}}}],"
             " 'joints': [{'type': 'distance', 'a': 'board.deck', 'b': 'towed.deck'}]}}");
    expect_within(counts, "{'skateboards': 2, 'ragdolls': 1, 'bodies': 25, 'joints': 23, 'surfaces': 3}");
    expect_within(CALL(peer, "world.state", "{}"), "{'bodies': 27, 'joints': 23}");
    expect_within(board_after(peer, 5), "{'riding': true, 'posture': {'goofy': true, 'bones': {'head': 'head'}}}");
    expect_within(CALL(peer, "surface.get", "{'surface': 'skateboard_wheel'}"), "{'friction': 2}");
    EXPECT(count_at(CALL(peer, "skateboard.list", "{}"), "skateboards") == 2);

    static const BadInput scenes[] = {
        {"'ragdolls': [{'name': 'r', 'position': [0, 0, 0]}], 'skateboards': [{'name': 'a', 'ragdoll': 'r'}, {'name': "
         "'b', 'ragdoll': 'r'}]",
         "invalid", "skateboards[1].ragdoll"},
        {"'ragdolls': [{'name': 'r', 'position': [0, 0, 0]}], 'skateboards': [{'name': 'a', 'ragdoll': 'r'}], "
         "'characters': [{'name': 'c', 'position': [0, 0, 0], 'ragdoll': 'r'}]",
         "invalid", "skateboards[0].ragdoll"},
        {"'ragdolls': [{'name': 'r', 'position': [0, 0, 0], 'definition': {'bones': [{'name': 'pelvis', 'mass': "
         "1}]}}], "
         "'skateboards': [{'name': 'a', 'ragdoll': 'r'}]",
         "invalid", "skateboards[0].ragdoll"},
        {"'skateboards': [{'name': 'a'}], 'drives': [{'name': 'a.steady', 'a': 'crate'}]", "exists", "drives[0].name"},
    };
    expect_refusals(peer, "world.load", "{'scene': {", "}}", "scene.", scenes, COUNT_OF(scenes));
    daemon_stop(&daemon);
}

TEST(bad_params_are_refused_by_name) {
    static const BadInput creations[] = {
        {"'name': 'board'", "exists", "name"},
        {"'name': 'b', 'definition': {'truck': {'radius': 0.04}}", "invalid", "definition.truck.radius"},
        {"'name': 'b', 'definition': {'deck': {'mass': 0}}", "invalid", "definition.deck.mass"},
        {"'name': 'b', 'definition': {'wheel': {'surface': 'clay'}}", "not_found", "definition.wheel.surface"},
        {"'name': 'b', 'controller_mode': 'none', 'owner': 'ann'", "invalid", "owner"},
        {"'name': 'b', 'controller_mode': 'none', 'jump_sequence': 1", "invalid", "jump_sequence"},
        {"'name': 'b', 'ragdoll': 'board'", "invalid", "ragdoll"},
        {"'name': 'b', 'rider': true, 'bones': {'head': 'chest'}", "invalid", "bones"},
    };
    static const BadInput batches[] = {
        {"'skateboards': ['board', 'nobody'], 'pushes': [1]", "not_found", "skateboards[1]"},
        {"'skateboards': ['board', 'board'], 'pushes': [1, -1]", "invalid", "pushes[1]"},
        {"'skateboards': ['board'], 'turns': [1, 1]", "invalid", "turns"},
        {"'skateboards': ['board'], 'turns': [1], 'jump_sequences': [0.5]", "invalid", "jump_sequences[0]"},
    };
    Daemon daemon = start_with_board("");
    expect_refusals(daemon.peer, "skateboard.create", "{", "}", "", creations, COUNT_OF(creations));
    expect_refusals(daemon.peer, "skateboard.set_inputs", "{", "}", "", batches, COUNT_OF(batches));
    daemon_stop(&daemon);
}

TEST(its_definition_is_edited_in_place) {
    Daemon daemon = start_with_board("");
    Peer *peer = daemon.peer;
    CALL(peer, "surface.create", "{'name': 'steel'}");
    CALL(peer, "surface.destroy", "{'surface': 'skateboard_truck', 'replacement': 'steel'}");
    uint64_t shapes = state_integer(peer, "main", "shapes");
    CALL(peer, "skateboard.set",
         BOARD ", 'definition': {'deck': {'mass': 2, 'width': 0.02}, 'wheel': {'radius': 0.05}}}");
    Reply board = board_after(peer, 30);
    expect_within(value_at(board, "settings.definition"), "{'deck': {'mass': 2}, 'truck': {'surface': 'steel'}}");
    EXPECT_NEAR(number_at(board, "feedback.load"), 7.56 * 9.81, 2);
    EXPECT_NEAR(body_number(peer, "main", "board.rear_left", "position.1"), 0.05, 1e-3);
    EXPECT(state_integer(peer, "main", "shapes") == shapes);
    daemon_stop(&daemon);
}

// Each is followed by ticks, and by a file that must go on exactly as the world does.
TEST_ROUNDS(it_survives_what_is_done_to_its_parts_and_is_saved_exactly, 14) {
    static const char *const edits[][2] = {
        {"body.destroy", "{'body': 'board.deck'}"},
        {"body.set", "{'body': 'board.rider.head', 'type': 'kinematic', 'shape': " TRIANGLE "}"},
        {"ragdoll.destroy", "{'ragdoll': 'board.rider'}"},
        {"ragdoll.set", "{'ragdoll': 'board.rider', 'mode': 'simple'}"},
        {"body.destroy", "{'body': 'board.front_truck'}"},
        {"body.destroy", "{'body': 'board.rider.left_shin'}"},
        {"body.destroy", "{'body': 'ground'}"},
        {"body.set", "{'body': 'board.deck', 'type': 'static'}"},
        {"body.set", "{'body': 'board.deck', 'enabled': false}"},
        {"body.set", "{'body': 'board.rear_left', 'type': 'kinematic', 'shape': " TRIANGLE "}"},
        {"body.set", "{'body': 'board.rear_left', 'mass': 1, 'colliders': []}"},
        {"body.teleport", "{'body': 'board.deck', 'position': [0, 2, 0]}"},
        {"joint.destroy", "{'joint': 'board.rear_truck'}"},
        {"drive.destroy", "{'drive': 'board.steady'}"},
    };
    Daemon daemon = start_with_board(", 'rider': true, 'owner': 'ann', 'velocity': [0, 0, 2], 'push': 1, 'turn': 0.3");
    Peer *peer = daemon.peer;
    CALL(peer, "world.step", "{'ticks': 5}");
    CALL(peer, edits[_i][0], "%s", edits[_i][1]);
    for (int round = 0; round < 2; round++) {
        msgpack_sbuffer file = save_world(peer);
        ReplyText later = hash_after(peer, 5);
        restore_world(peer, &file);
        EXPECT(strcmp(hash_after(peer, 5).string, later.string) == 0);
        msgpack_sbuffer_destroy(&file);
        CALL(peer, "batch",
             "{'calls': [['skateboard.set', " BOARD ", 'definition': {'truck': {'wheelbase': 0.6}}}], "
             "['skateboard.reset', " BOARD "}], ['skateboard.mount', " BOARD "}]]}");
    }
    EXPECT(count_at(board_after(peer, 1), "feedback.wheels") == 4);
    EXPECT(object_count(events_of(peer, "not_finite")) == 0);
    CALL(peer, "skateboard.destroy", BOARD "}");
    expect_within(CALL(peer, "world.state", "{}"), "{'rigs': 0, 'joints': 0, 'drives': 0}");
    daemon_stop(&daemon);
}

TEST(batches_and_clones_ride_exactly_as_single_calls_do) {
    Daemon daemon = start_with_board(", 'rider': true, 'velocity': [0, 0, 2]");
    Peer *peer = daemon.peer;
    CALL(peer, "world.step", "{'ticks': 5}");
    CALL(peer, "clones.create",
         "{'name': 'c', 'count': 2, 'actions': [{'type': 'skate', 'skateboard': 'board', 'input': 'turn'},"
         " {'type': 'skate', 'skateboard': 'board', 'input': 'jump_strength'}, {'type': 'skate_jump', 'skateboard': "
         "'board'}],"
         " 'observations': [{'type': 'skate', 'skateboard': 'board', 'reading': 'state'},"
         " {'type': 'skate', 'skateboard': 'board', 'reading': 'landing_time'},"
         " {'type': 'skate_landing', 'skateboard': 'board', 'components': ['z']},"
         " {'type': 'skate_normal', 'skateboard': 'board', 'components': ['y']}]}");
    REFUSED(peer, "invalid", "actions[1]", "clones.step", "{'name': 'c', 'actions': [-1, -1, 0, 0, 0, 0]}");
    Reply seen = CALL(peer, "clones.step", "{'name': 'c', 'ticks': 20, 'actions': [0, 0, 0, 0.25, 0.5, 1]}");
    float numbers[8];
    EXPECT(value_at(seen, "observations")->via.bin.size == sizeof numbers);
    memcpy(numbers, value_at(seen, "observations")->via.bin.ptr, sizeof numbers);
    CALL(peer, "snapshot.take", "{'name': 'start'}");
    CALL(peer, "skateboard.input", BOARD ", 'turn': 0.25, 'jump_strength': 0.5, 'jump_sequence': 1}");
    ReplyText single = hash_after(peer, 20);
    CALL(peer, "snapshot.restore", "{'name': 'start'}");
    CALL(peer, "skateboard.set_inputs",
         "{'skateboards': ['board'], 'turns': [0.25], 'jump_strengths': [0.5], 'jump_sequences': [1]}");
    EXPECT(strcmp(hash_after(peer, 20).string, single.string) == 0);

    Reply states = CALL(peer, "skateboard.states", "{'skateboards': ['board', 999]}");
    expect_within(states, "{'count': 2, 'exists': [true, false], 'state': [1, 0], 'riding': [true, false]}");
    EXPECT(numbers[0] == 0 && numbers[2] == 0 && numbers[3] > 0.999F);
    EXPECT(numbers[4] == 1 && numbers[5] == number_at(states, "landing_time.0"));
    EXPECT_NEAR(numbers[6], number_at(states, "landing_point.0.2") - number_at(states, "position.0.2"), 1e-5);
    daemon_stop(&daemon);
}

TEST(it_rides_a_parents_ground_and_stands_in_a_cosmetic_world) {
    Daemon daemon = start_with_board("");
    Peer *peer = daemon.peer;
    CALL(peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic', 'parent': 'main', 'paused': true}");
    CALL(peer, "skateboard.create", "{'world': 'fx', 'name': 'toy', 'position': [-9, 0, 0], 'rider': true}");
    CALL(peer, "world.step", "{'world': 'fx', 'ticks': 20}");
    Reply felt = value_at(CALL(peer, "skateboard.get", "{'world': 'fx', 'skateboard': 'toy'}"), "feedback");
    expect_within(felt, "{'ground_in_parent': true, 'wheels_down': 4, 'surface': 'default'}");
    double ground = number_at(felt, "ground");
    EXPECT(ground == body_number(peer, "main", "ground", "id"));
    CALL(peer, "skateboard.set", BOARD ", 'definition': {'deck': {'thickness': 0.035}}}");
    CALL(peer, "skateboard.teleport", BOARD ", 'position': [7, 0, 0]}");
    CALL(peer, "world.step", "{}");
    CALL(peer, "world.step", "{'world': 'fx'}");
    EXPECT_NEAR(number_at(ray_down(peer, "fx", 7), "point.1"), 0.0875 + 0.0175, 3e-3);
    daemon_stop(&daemon);
}

TEST(a_replica_has_its_parts_and_its_rider_through_a_reset_and_a_new_definition) {
    Daemon server = start_with_board(", 'rider': true"), player = start_player();
    ReplyText cursor = {""};
    catch_up(server.peer, player.peer, &cursor, "");
    CALL(server.peer, "skateboard.set", BOARD ", 'definition': {'wheel': {'radius': 0.05}}}");
    CALL(server.peer, "skateboard.reset", BOARD ", 'position': [5, 0, 0]}");
    CALL(server.peer, "world.step", "{'ticks': 5}");
    catch_up(server.peer, player.peer, &cursor, "");
    EXPECT_NEAR(body_number(player.peer, "mirror", "board.rider.pelvis", "position.0"), 5, 0.2);
    Reply hit =
        CALL(player.peer, "query.ray", "{'world': 'mirror', 'origin': [6, 0.05, 0.243], 'direction': [-1, 0, 0]}");
    EXPECT(text_at_is(hit, "name", "board.front_left"));
    EXPECT_NEAR(number_at(hit, "point.0"), 5 + 0.095 + 0.05, 0.01);
    daemon_stop(&server);
    daemon_stop(&player);
}

TEST(the_schema_names_each_of_the_rigs_enumerators) {
    const struct {
        const SchemaType *type;
        uint32_t count;
    } lists[] = {{&schema_board_part, BOARD_PARTS},
                 {&schema_board_stance, STANCE_GOOFY + 1},
                 {&schema_controller_mode, CONTROLLER_OBSERVE + 1},
                 {&schema_ride_state, RIDE_WIPEOUT + 1},
                 {&schema_ride_cause, RIDE_CAUSES},
                 {&schema_ride_move, MOVE_GRIND + 1},
                 {&schema_rider_blend, RIDER_BLENDS}};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        uint32_t count = 0;
        while (lists[i].type->choices[count]) count++;
        EXPECT(count == lists[i].count);
    }
}
END_TEST
