// Many joints or drives in one call.
#include "schemas/pack.h"
#include "schemas/params_joint.h"
#include "tests/service/expect.h"

// Two 10 kg balls on hooks, a wheel and a slide in no gravity, and a gimbal.
static Daemon start_workshop(void) {
    Daemon daemon = daemon_start("--paused --threads 1");
    CALL(daemon.peer, "world.load",
         "{'scene': {'settings': {'sleep': false}, 'shapes': {'ball': " BALL "}, 'bodies': ["
         " {'name': 'left', 'shape': 'ball', 'mass': 10}, {'name': 'right', 'shape': 'ball', 'mass': 10, 'position': "
         "[3, 0, 0]},"
         " {'name': 'wheel', 'position': [6, 0, 0], 'gravity_scale': 0}, {'name': 'cart', 'position': [9, 0, 0]},"
         " {'name': 'lens', 'position': [12, 0, 0]}], 'joints': ["
         " {'name': 'hook', 'type': 'ball', 'a': 'left', 'anchor_a': [0, 1, 0], 'break_force': 1000},"
         " {'name': 'peg', 'type': 'ball', 'a': 'right', 'anchor_a': [0, 1, 0]},"
         " {'name': 'axle', 'type': 'hinge', 'a': 'wheel'},"
         " {'name': 'rail', 'type': 'slider', 'a': 'cart', 'limit': [-1, 1]},"
         " {'name': 'gimbal', 'type': 'generic', 'a': 'lens', 'axes': {'turn_y': {}, 'slide_z': {}}}]}}");
    CALL(daemon.peer, "world.step", "{'ticks': 30}");
    return daemon;
}

TEST(each_connection_has_its_own_peaks_since_it_last_read) {
    Daemon daemon = start_workshop();
    Peer *peer = daemon.peer, *observer = peer_connect(&daemon, "observer");
    const char *both = "{'joints': ['hook', 'peg', 'hook']}";
    EXPECT_NEAR(number_at(CALL(peer, "joint.loads", "%s", both), "peak_tension.0"), 98.1, 0.5);
    CALL(observer, "joint.loads", "%s", both);
    CALL(peer, "body.force", "{'body': 'left', 'force': [0, -300, 0], 'seconds': 0.25}");
    CALL(peer, "body.force", "{'body': 'right', 'force': [0, 300, 0], 'seconds': 0.25}");
    CALL(peer, "world.step", "{'ticks': 60}");
    for (int i = 0; i < 2; i++) {
        Reply loads = CALL(i ? observer : peer, "joint.loads", "%s", both);
        EXPECT_NEAR(number_at(loads, "axial.0"), 98.1, 0.5);
        EXPECT_NEAR(number_at(loads, "force.1.1"), 98.1, 0.5);
        EXPECT_NEAR(number_at(loads, "peak_tension.0"), 398.1, 0.05 * 398.1);
        EXPECT_NEAR(number_at(loads, "peak_break_share.0"), 0.3981, 0.05 * 0.3981);
        EXPECT_NEAR(number_at(loads, "peak_compression.1"), 201.9, 0.05 * 201.9);
        EXPECT(number_at(loads, "peak_compression.0") == 0);
        EXPECT(number_at(loads, "peak_force.2") == number_at(loads, "peak_force.0"));
    }
    EXPECT_NEAR(number_at(CALL(peer, "joint.loads", "{'joints': ['hook'], 'forget': true}"), "peak_force.0"), 98.1,
                0.5);
    CALL(peer, "body.force", "{'body': 'left', 'force': [0, -300, 0], 'seconds': 0.25}");
    CALL(peer, "world.step", "{'ticks': 60}");
    EXPECT_NEAR(number_at(CALL(peer, "joint.loads", "%s", both), "peak_force.0"), 98.1, 0.5);
    peer_close(observer);
    daemon_stop(&daemon);
}

TEST(a_read_outlasts_a_joint_and_passes_over_drives) {
    Daemon daemon = start_workshop();
    Peer *peer = daemon.peer;
    unsigned long long drive = integer_at(CALL(peer, "drive.create", "{'a': 'cart'}"), "id");
    Reply all = CALL(peer, "joint.loads", "{'columns': ['joint']}");
    EXPECT(count_at(all, "joint") == 5 && !value_at(all, "next") && !value_at(all, "force"));
    CALL(peer, "joint.destroy", "{'joint': 'hook'}");
    CALL(peer, "world.step", "{}");
    Reply two = CALL(peer, "joint.loads", "{'joints': [%llu, 'peg']}", integer_at(all, "joint.0"));
    EXPECT(!flag_at(two, "exists.0") && number_at(two, "peak_force.0") == 0 && flag_at(two, "exists.1"));
    REFUSED(peer, "not_found", "joints[1]", "joint.loads", "{'joints': ['peg', 'hook']}");
    REFUSED(peer, "not_found", "joints[0]", "joint.states", "{'joints': [%llu]}", drive);
    REFUSED(peer, "invalid", "axes", "joint.states", "{'axes': ['turn_x', 'turn_y']}");
    EXPECT(integer_at(CALL(peer, "joint.states", "{'joints': ['peg', 'axle'], 'offset': 1}"), "joint.0") ==
           integer_at(all, "joint.2"));
    daemon_stop(&daemon);
}

static bool read_all_loads(Peer *peer, bool forget) {
    for (unsigned long long offset = 0;;) {
        Reply page = peer_try(peer, "joint.loads", "{'columns': [], 'offset': %llu, 'forget': %s}", offset,
                              forget ? "true" : "false");
        if (!page || !value_at(page, "next")) return page != NULL;
        offset = integer_at(page, "next");
    }
}

TEST(watchers_without_authority_share_an_allowance_until_they_leave) {
    enum { OVER_HALF = MAX_JOINTS_WATCHED_WITHOUT_AUTHORITY / 2 + 1 };
    Daemon daemon = start_yard();
    char *joints = repeat_json("{'type': 'ball', 'a': 'ground'}", OVER_HALF);
    CALL(daemon.peer, "world.load", "{'scene': {'joints': [%s]}}", joints);
    free(joints);
    Peer *first = peer_connect(&daemon, "observer"), *second = peer_connect(&daemon, "observer");
    EXPECT(read_all_loads(first, false) && !read_all_loads(second, false));
    EXPECT(strcmp(second->error.code, "limit") == 0);
    EXPECT(read_all_loads(second, true) && read_all_loads(daemon.peer, false));
    peer_close(first);
    while (!read_all_loads(second, false)) continue; // until the daemon has seen it go
    peer_close(second);
    daemon_stop(&daemon);
}

TEST(motors_are_set_together_and_leave_the_revision_alone) {
    Daemon daemon = start_workshop();
    Peer *peer = daemon.peer;
    const char *four =
        "'joints': ['axle', 'rail', 'gimbal', 'gimbal'], 'axes': ['turn_x', 'slide_x', 'turn_y', 'slide_z']";
    CALL(peer, "joint.set_motors", "{%s, 'targets': [0], 'max_forces': [50]}", four);
    unsigned long long revision = state_integer(peer, "main", "revision");
    CALL(peer, "joint.set_motors", "{%s, 'targets': [0.5, 2, -0.25, 0.75]}", four);
    CALL(peer, "joint.set", "{'joint': 'axle', 'motor': {'target': 4}}");
    EXPECT(state_integer(peer, "main", "revision") == revision);
    CALL(peer, "world.step", "{'ticks': 240}");
    Reply states = CALL(peer, "joint.states", "{%s}", four);
    EXPECT_NEAR(number_at(states, "position.0"), 4, 0.01);
    EXPECT_NEAR(number_at(states, "position.1"), 1, 0.01);
    EXPECT_NEAR(number_at(states, "position.2"), -0.25, 0.01);
    EXPECT_NEAR(number_at(states, "position.3"), 0.75, 0.01);
    EXPECT(number_at(states, "at_limit.0") == 0 && number_at(states, "at_limit.1") == 1);
    EXPECT_NEAR(number_at(states, "motor_force.1"), 50, 0.5);
    EXPECT_NEAR(number_at(states, "limit_force.1"), -50, 0.5);

    CALL(peer, "joint.set_motors", "{'joints': ['axle'], 'mode': 'velocity', 'velocities': [-3]}");
    EXPECT(state_integer(peer, "main", "revision") == revision + 1);
    CALL(peer, "world.step", "{'ticks': 10}");
    EXPECT_NEAR(number_at(CALL(peer, "joint.states", "{'joints': ['axle']}"), "rate.0"), -3, 0.01);
    daemon_stop(&daemon);
}

TEST(packed_arrays_go_both_ways) {
    Daemon daemon = start_workshop();
    Peer *peer = daemon.peer;
    Reply ids = value_at(CALL(peer, "joint.states", "{'joints': ['axle', 'rail'], 'packed': true}"), "joint");
    float velocities[] = {2, -0.5F}, rates[2];
    msgpack_sbuffer params = {0};
    msgpack_packer out = {&params, msgpack_sbuffer_write};
    msgpack_pack_map(&out, 2);
    pack_string(&out, "joints");
    msgpack_pack_object(&out, *ids);
    pack_string(&out, "velocities");
    msgpack_pack_bin_with_body(&out, velocities, sizeof velocities);
    EXPECT(peer_try_packed(peer, "joint.set_motors", &params));
    msgpack_sbuffer_destroy(&params);
    CALL(peer, "world.step", "{'ticks': 10}");
    Reply rate = value_at(CALL(peer, "joint.states", "{'joints': ['axle', 'rail'], 'packed': true}"), "rate");
    EXPECT(rate->type == MSGPACK_OBJECT_BIN && rate->via.bin.size == sizeof rates);
    memcpy(rates, rate->via.bin.ptr, sizeof rates);
    EXPECT_NEAR(rates[0], 2, 0.01);
    EXPECT_NEAR(rates[1], -0.5, 0.01);
    daemon_stop(&daemon);
}

TEST(drives_follow_frames_that_move_every_tick) {
    Daemon daemon = start_workshop();
    Peer *peer = daemon.peer;
    for (int i = 0; i < 2; i++) {
        CALL(peer, "body.create", "{'name': 'hand %d', 'position': [0, 0, %d]}", i, 5000 * (i + 1));
        CALL(peer, "drive.create",
             "{'name': 'd%d', 'a': 'hand %d', 'linear': {'mode': 'hard'}, 'angular': {'mode': 'hard'}}", i, i);
    }
    unsigned long long revision = state_integer(peer, "main", "revision");
    for (int tick = 1; tick <= 20; tick++) {
        CALL(peer, "drive.set_frames",
             "{'drives': ['d0', 'd1'], 'anchors_b': [[%g, 0, 5000], [0, %g, 10000]], 'frames_b': [[0, %g, 0, 1]]}",
             tick / 20.0, tick / 10.0, tick / 20.0);
        CALL(peer, "world.step", "{}");
    }
    CALL(peer, "drive.set", "{'drive': 'd0', 'anchor_a': [0, -1, 0]}");
    CALL(peer, "world.step", "{'ticks': 30}");
    EXPECT(state_integer(peer, "main", "revision") == revision);
    EXPECT_NEAR(body_number(peer, "main", "hand 0", "position.0"), 1, 0.002);
    EXPECT_NEAR(body_number(peer, "main", "hand 0", "position.1"), 1, 0.002);
    EXPECT_NEAR(body_number(peer, "main", "hand 1", "position.1"), 2, 0.002);
    EXPECT_NEAR(body_number(peer, "main", "hand 1", "rotation.1"), 0.70711, 0.002);
    daemon_stop(&daemon);
}

TEST(one_bad_entry_refuses_them_all) {
    static const BadInput motors[] = {
        {"'joints': ['axle', 'axel'], 'targets': [1]", "not_found", "joints[1]"},
        {"'joints': ['axle', null], 'targets': [1]", "not_found", "joints[1]"},
        {"'joints': ['axle', 'gimbal'], 'targets': [1]", "invalid", "joints[1]"},
        {"'joints': ['axle', 'rail'], 'axes': ['turn_x'], 'targets': [1]", "invalid", "joints[1]"},
        {"'joints': ['axle', 'rail'], 'axes': [], 'targets': [1]", "invalid", "axes"},
        {"'joints': ['axle', 'rail'], 'targets': [1, 2, 3]", "invalid", "targets"},
        {"'joints': ['axle', 'rail'], 'velocities': [1, 1e38]", "invalid", "velocities[1]"},
        {"'joints': ['axle', 'rail'], 'max_forces': [1, -1]", "invalid", "max_forces[1]"},
        {"'joints': 'AAAA'", "invalid", "joints"},
    };
    static const BadInput frames[] = {
        {"'drives': ['tow', 'axle'], 'anchors_a': [1, 2, 3]", "not_found", "drives[1]"},
        {"'drives': ['tow', 'tow'], 'frames_b': [[0, 1, 0, 0], [0, 0, 0, 0]]", "invalid", "frames_b[1]"},
        {"'drives': ['tow', 'tow'], 'anchors_b': [[0, 1, 0], [0, 2e6, 0]]", "invalid", "anchors_b[1]"},
    };
    Daemon daemon = start_workshop();
    CALL(daemon.peer, "drive.create", "{'name': 'tow', 'a': 'cart', 'b': 'lens'}");
    expect_refusals(daemon.peer, "joint.set_motors", "{", "}", "", motors, sizeof motors / sizeof *motors);
    expect_refusals(daemon.peer, "drive.set_frames", "{", "}", "", frames, sizeof frames / sizeof *frames);
    char *many = repeat_json("1", MAX_JOINT_BATCH + 1);
    REFUSED(daemon.peer, "limit", "joints", "joint.loads", "{'joints': [%s]}", many);
    free(many);
    daemon_stop(&daemon);
}
