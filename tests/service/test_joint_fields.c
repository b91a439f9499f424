// What a joint keeps, changes, lists and refuses.
#include "tests/service/expect.h"

static Reply changed(Peer *peer, const char *fields) {
    CALL(peer, "joint.set", "{'joint': 'j', %s}", fields);
    return CALL(peer, "joint.get", "{'joint': 'j'}");
}

TEST(a_change_keeps_what_it_is_not_given_and_nil_removes) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "joint.create",
         "{'name': 'j', 'type': 'ball', 'a': 'ground', 'b': 'crate', 'anchor_a': [0, 1.5, 0], 'limit': [-1, 2], "
         "'friction': 3,"
         " 'swing_limit': [0.5, 1], 'spring': {'stiffness': 4, 'rest': 0.5}, 'motor': {'damping': 6, 'max_force': 7},"
         " 'axes': {'turn_z': {'friction': 8}}, 'break_force': 900, 'break_torque': 800, 'solver_order': 5}");
    expect_within(
        changed(peer, "'spring': {'damping': 1}, 'axes': {'turn_x': {'motor': {'target': 1}}}, 'break_force': null"),
        "{'anchor_a': [0, 1.5, 0], 'limit': [-1, 2], 'swing_limit': [0.5, 1], 'solver_order': 5,"
        " 'spring': {'stiffness': 4, 'damping': 1, 'rest': 0.5}, 'break_force': null, 'break_torque': 800,"
        " 'motor': {'mode': 'spring', 'target': 1, 'damping': 6, 'max_force': 7, 'max_speed': null},"
        " 'axes': {'turn_x': {'friction': 3}, 'turn_y': {'friction': 3, 'motor': null}, 'turn_z': {'friction': 8}}}");
    changed(peer, "'motor': {'mode': 'off'}");
    expect_within(changed(peer, "'motor': {'velocity': 2, 'max_force': null}, 'swing_limit': 0.25, 'limit': 'locked'"),
                  "{'motor': {'mode': 'off', 'velocity': 2, 'damping': 6, 'max_force': null}, 'swing_limit': 0.25, "
                  "'limit': [0, 0]}");
    expect_within(
        changed(peer, "'swing_limit': null, 'spring': null, 'unset': ['limit', 'motor', 'break_torque']"),
        "{'swing_limit': null, 'spring': null, 'limit': null, 'motor': null, 'break_torque': null, 'friction': 3}");
    daemon_stop(&daemon);
}

TEST(a_change_of_structure_is_described_and_a_name_moves) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "joint.create", "{'name': 'j', 'type': 'generic', 'a': 'crate', 'axes': {'slide_x': {}}}");
    unsigned long long revision = state_integer(peer, "main", "revision");
    changed(peer, "'axes': {'slide_x': null, 'slide_y': {'limit': 'free'}, 'slide_z': {'friction': 1}}");
    CALL(peer, "joint.set", "{'joint': 'j', 'name': 'k'}");
    expect_within(
        CALL(peer, "world.describe", "{'since': %llu}", revision),
        "{'joints': [{'name': 'k', 'added': false, 'anchor_b': [0, 0.5, 0], 'axes': {'slide_x': {'limit': 'locked'},"
        " 'slide_y': {'limit': 'free'}, 'slide_z': {'limit': 'locked', 'friction': 1}}}]}");
    REFUSED(peer, "not_found", "joint", "joint.get", "{'joint': 'j'}");
    CALL(peer, "body.destroy", "{'body': 'crate'}");
    REFUSED(peer, "not_found", "joint", "joint.get", "{'joint': 'k'}");
    daemon_stop(&daemon);
}

TEST_ROUNDS(a_list_gives_each_joint_once_over_its_pages, 2) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    char *joints = repeat_json("{'type': 'generic', 'a': 'crate', 'user_id': #}", 2000);
    CALL(peer, "world.load",
         "{'scene': {'joints': [%s, {'type': 'ball', 'a': 'ground', 'user_id': 2000}], 'drives': [{'a': 'crate'}]}}",
         joints);
    free(joints);
    unsigned long long offset = 0, count = 0, sum = 0, pages = 0, expected = _i ? 2000 : 2001;
    do {
        Reply page = CALL(peer, "joint.list", "{'offset': %llu, 'body': %s}", offset, _i ? "'crate'" : "null");
        for (uint32_t i = 0; i < count_at(page, "joints"); i++, count++)
            sum += integer_at(&value_at(page, "joints")->via.array.ptr[i], "user_id");
        offset = value_at(page, "next") ? integer_at(page, "next") : 0;
        pages++;
    } while (offset);
    EXPECT(pages > 1 && count == expected && sum == expected * (expected - 1) / 2);
    daemon_stop(&daemon);
}

static msgpack_sbuffer last_joint_without_its_id(Peer *peer) {
    Reply joints = value_at(CALL(peer, "joint.list", "{}"), "joints");
    msgpack_object fields = joints->via.array.ptr[joints->via.array.size - 1];
    EXPECT(fields.via.map.ptr[0].val.via.u64 == integer_at(&fields, "id"));
    fields.via.map.ptr++, fields.via.map.size--;
    msgpack_sbuffer bytes = {0};
    msgpack_pack_object(&(msgpack_packer){&bytes, msgpack_sbuffer_write}, fields);
    return bytes;
}

TEST(a_listed_joint_makes_its_like) {
    static const char *const joints[] = {
        "'type': 'fixed', 'b': 'ground', 'break_force': 50",
        "'type': 'hinge', 'limit': [-0.1, 2], 'friction': 0.3, 'motor': {'target': 1, 'max_force': 5}",
        "'type': 'slider', 'limit': 'locked', 'spring': {'stiffness': 3, 'rest': 0.1}",
        "'type': 'cone_twist', 'swing_limit': [0.5, 1], 'friction': 3, 'axes': {'turn_z': {'friction': 8}}",
        "'type': 'hinge2', 'b': 'ground', 'axes': {'turn_y': {'limit': [-0.6, 0.6]}}",
        "'type': 'generic', 'axes': {'slide_y': {}, 'turn_z': {'limit': [0, 1]}}",
        "'type': 'distance', 'length': 0.7",
        "'type': 'distance', 'length': 0.7, 'mode': 'rope', 'friction': 2",
        "'type': 'distance', 'length': 0.7, 'spring': {'stiffness': 9}, 'limit': [0.1, 2]",
    };
    Daemon daemon = start_yard();
    for (size_t i = 0; i < sizeof joints / sizeof *joints; i++) {
        CALL(daemon.peer, "joint.create", "{'a': 'crate', %s}", joints[i]);
        msgpack_sbuffer first = last_joint_without_its_id(daemon.peer);
        ck_assert_msg(peer_try_packed(daemon.peer, "joint.create", &first), "%s", joints[i]);
        msgpack_sbuffer second = last_joint_without_its_id(daemon.peer);
        EXPECT(first.size == second.size && memcmp(first.data, second.data, first.size) == 0);
        msgpack_sbuffer_destroy(&first);
        msgpack_sbuffer_destroy(&second);
    }
    daemon_stop(&daemon);
}

TEST(what_makes_no_sense_for_a_type_is_refused_by_name) {
    static const BadInput inputs[] = {
        {"'type': 'drive'", "invalid", "type"},
        {"'type': 'fixed', 'limit': [0, 1]", "invalid", "limit"},
        {"'type': 'fixed', 'axes': {'turn_x': {}}", "invalid", "axes.turn_x"},
        {"'type': 'generic', 'motor': {'velocity': 1}", "invalid", "motor"},
        {"'type': 'hinge', 'swing_limit': 1", "invalid", "swing_limit"},
        {"'type': 'hinge', 'length': 1", "invalid", "length"},
        {"'type': 'hinge', 'axes': {'turn_y': {}}", "invalid", "axes.turn_y"},
        {"'type': 'hinge', 'limit': [0, 1], 'axes': {'turn_x': {'limit': [0, 2]}}", "invalid", "axes.turn_x.limit"},
        {"'type': 'hinge', 'friction': 1, 'axes': {'turn_x': {'friction': 2}}", "invalid", "axes.turn_x.friction"},
        {"'type': 'hinge', 'motor': {'target': 1}, 'axes': {'turn_x': {'motor': {}}}", "invalid", "axes.turn_x.motor"},
        {"'type': 'distance', 'mode': 'rod', 'length': 1, 'limit': [0, 1]", "invalid", "limit"},
        {"'type': 'hinge', 'limit': 'loose'", "invalid", "limit"},
        {"'type': 'hinge', 'limit': [-1e12, 1e12]", "invalid", "limit"},
        {"'type': 'hinge', 'motor': {'max_force': 1e12}", "invalid", "motor.max_force"},
        {"'type': 'hinge', 'spring': {'stiffness': -1}", "invalid", "spring.stiffness"},
        {"'type': 'ball', 'break_force': 0", "invalid", "break_force"},
        {"'type': 'ball', 'break_torque': 1e12", "invalid", "break_torque"},
        {"'type': 'ball', 'swing_limit': [1, 4]", "invalid", "swing_limit"},
        {"'type': 'ball', 'b': 'ground', 'anchor_b': [2e6, 0, 0]", "invalid", "anchor_b"},
        {"'type': 'generic', 'axes': {'turn_x': {}, 'turn_y': {'limit': [0, 2]}, 'turn_z': {}}", "invalid",
         "axes.turn_y.limit"},
        {"'type': 'distance', 'mode': 'rod', 'motor': {'velocity': 1}", "invalid", "motor"},
        {"'type': 'distance', 'mode': 'rope', 'axes': {'slide_x': {'limit': [1, 2]}}", "invalid", "axes.slide_x.limit"},
        {"'type': 'distance', 'mode': 'spring'", "invalid", "spring"},
        {"'type': 'distance', 'limit': [-1, 1]", "invalid", "limit"},
        {"'type': 'distance', 'length': 1, 'spring': {'rest': 2}", "invalid", "spring.rest"},
        {"'type': 'distance', 'anchor_b': [9e6, 0, 0]", "invalid", "length"},
    };
    Daemon daemon = start_yard();
    size_t count = sizeof inputs / sizeof *inputs;
    expect_refusals(daemon.peer, "joint.create", "{'a': 'crate', ", "}", "", inputs, count);
    expect_refusals(daemon.peer, "world.load", "{'scene': {'joints': [{'type': 'ball', 'a': 'crate'}, {'a': 'crate', ",
                    "}]}}", "scene.joints[1].", inputs, count);
    daemon_stop(&daemon);
}

TEST(a_refused_change_changes_nothing) {
    static const BadInput inputs[] = {
        {"'joint': 'arm', 'name': 'rod'", "exists", "name"},
        {"'joint': 'arm', 'type': 'ball'", "invalid", "type"},
        {"'joint': 'arm', 'limit': [0, 1]", "invalid", "limit"},
        {"'joint': 'arm', 'name': 'new', 'axes': {'turn_z': {'limit': 'free'}}", "invalid", "axes.turn_y.limit"},
        {"'joint': 'arm', 'break_force': 1, 'unset': ['break_force']", "invalid", "break_force"},
        {"'joint': 'rod', 'friction': 1", "invalid", "friction"},
        {"'joint': 'rod', 'swing_limit': 1", "invalid", "swing_limit"},
    };
    Daemon daemon = start_yard();
    CALL(daemon.peer, "joint.create",
         "{'name': 'arm', 'type': 'generic', 'a': 'crate', 'axes': {'turn_x': {}, 'turn_y': {'limit': [-2, 2]}}}");
    CALL(daemon.peer, "joint.create", "{'name': 'rod', 'type': 'distance', 'a': 'crate'}");
    CALL(daemon.peer, "world.step", "{'ticks': 5}");
    expect_refusals(daemon.peer, "joint.set", "{'user_id': 9, 'anchor_a': [1, 1, 1], ", "}", "", inputs,
                    sizeof inputs / sizeof *inputs);
    daemon_stop(&daemon);
}

// A chain that whips, with its bodies and joints made in either order. Returns where its end has got to.
static double whip(Peer *peer, const char *world, bool backwards, int ordered) {
    enum { LINKS = 7 };
    CALL(peer, "world.create", "{'name': '%s', 'paused': true}", world);
    for (int made = 0; made < LINKS; made++) {
        int i = backwards ? LINKS - 1 - made : made;
        CALL(peer, "body.create",
             "{'world': '%s', 'name': 'l%d', 'type': '%s', 'position': [%d, 0, 0], 'solver_order': %d}", world, i,
             i ? "dynamic" : "static", i, ordered * (i + 1));
    }
    for (int made = 1; made < LINKS; made++) {
        int i = backwards ? LINKS - made : made;
        CALL(peer, "joint.create",
             "{'world': '%s', 'type': 'ball', 'a': 'l%d', 'b': 'l%d', 'anchor_a': [1, 0, 0], 'solver_order': %d}",
             world, i - 1, i, ordered * i);
    }
    CALL(peer, "world.step", "{'world': '%s', 'ticks': 60}", world);
    return body_number(peer, world, "l5", "position.1");
}

TEST(an_assembly_with_solver_orders_behaves_the_same_whatever_its_ids) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    EXPECT(whip(peer, "a", false, 0) != whip(peer, "b", true, 0));
    EXPECT(whip(peer, "c", false, 1) == whip(peer, "d", true, 1));
    CALL(peer, "body.set", "{'body': 'crate', 'solver_order': 4294967295}");
    EXPECT(body_number(peer, "main", "crate", "solver_order") == 4294967295.0);
    daemon_stop(&daemon);
}
