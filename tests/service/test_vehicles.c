#include "tests/service/expect.h"
#include "tests/service/saved.h"

#define WEIGHT (1200 * 9.81)

// With the bundled "car" beside the crate.
static Daemon start_with_car(void) {
    Daemon daemon = start_yard();
    CALL(daemon.peer, "vehicle.create", "{'name': 'car', 'position': [9, 0, 0], 'user_id': 42}");
    return daemon;
}

static Reply car_after(Peer *peer, int ticks) {
    CALL(peer, "world.step", "{'ticks': %d}", ticks);
    return CALL(peer, "vehicle.get", "{'vehicle': 'car'}");
}

static ReplyText hash_after(Peer *peer, int ticks) {
    CALL(peer, "world.step", "{'ticks': %d}", ticks);
    return text_at(CALL(peer, "world.hash", "{}"), "hash");
}

TEST(the_bundled_car_stands_sleeps_drives_and_leaves_nothing_behind) {
    Daemon daemon = start_with_car();
    Peer *peer = daemon.peer;
    Reply car = car_after(peer, 90);
    expect_within(car, "{'type': 'vehicle', 'asleep': true, 'gear': 0, 'user_id': 42, 'speed': 0}");
    expect_within(value_at(car, "wheels.3"), "{'name': 'rear_right', 'contact': true, 'surface': 'default'}");
    EXPECT_NEAR(number_at(car, "position.1"), 0, 2e-3);
    EXPECT_NEAR(number_at(car, "wheels.0.load"), WEIGHT / 4, 10);
    expect_within(ray_down(peer, "main", 9), "{'name': 'car.chassis', 'rig_user_id': 42, 'user_id': 42}");
    expect_within(CALL(peer, "query.ray", "{'origin': [12, 0.2, 1.3], 'direction': [-1, 0, 0]}"),
                  "{'name': 'car.front_left'}");
    EXPECT(text_at_is(CALL(peer, "body.why_still", "{'body': 'car'}"), "reason", "asleep"));
    EXPECT(integer_at(CALL(peer, "debug.lines", "{'kinds': ['wheels']}"), "count") >= 12);

    CALL(peer, "vehicle.drive", "{'vehicle': 'car', 'throttle': 1, 'steering': 0.2}");
    car = car_after(peer, 60);
    EXPECT(number_at(car, "speed") > 4 && number_at(car, "position.0") > 9 && number_at(car, "gear") == 1);
    CALL(peer, "input.stop", "{'rigs': ['car']}");
    expect_within(car_after(peer, 1), "{'throttle': 0, 'steering': 0}");
    EXPECT(count_at(CALL(peer, "vehicle.list", "{}"), "vehicles.0.wheel_bodies") == 4);
    CALL(peer, "vehicle.destroy", "{'vehicle': 'car'}");
    expect_within(CALL(peer, "world.state", "{}"), "{'bodies': 2, 'shapes': 2, 'rigs': 0, 'followers': 0}");
    daemon_stop(&daemon);
}

TEST(a_scene_makes_chassis_of_bodies_and_fields_and_joins_them) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    Reply counts =
        CALL(peer, "world.load",
             "{'scene': {'bodies': [{'name': 'van', 'position': [9, 1, 0], 'mass': 900, 'shape': {'type': 'box', "
             "'half_extents': [2, 0.4, 0.8]}}],"
             " 'vehicles': [{'name': 'tug', 'body': 'van', 'frame': [0, 1, 0, 1], 'throttle': 0.3},"
             " {'name': 'cart', 'position': [5.5, 0.8, 0], 'frame': [0, 1, 0, 1], 'chassis': {'mass': 100, 'shape': "
             "{'type': 'sphere', 'radius': 0.4}},"
             " 'every_wheel': {'drive': 0}, 'wheels': [{'position': [0, -0.5, 0.6]}, {'position': [0, -0.5, -0.6]}]}],"
             " 'joints': [{'type': 'ball', 'a': 'van', 'b': 'cart.chassis', 'anchor_a': [-2.5, -0.2, 0], 'anchor_b': "
             "[1, 0, 0]}],"
             " 'pair_rules': [{'a': 'cart.wheel_1', 'b': 'crate', 'collide': false}]}}");
    expect_within(counts, "{'vehicles': 2, 'bodies': 8, 'colliders': 8}");
    CALL(peer, "world.step", "{'ticks': 150}");
    Reply cart = CALL(peer, "vehicle.get", "{'vehicle': 'cart'}");
    EXPECT(number_at(cart, "speed") > 2 && number_at(cart, "velocity.0") > 2);
    double spin = (number_at(cart, "wheels.0.spin") + number_at(cart, "wheels.1.spin")) / 2;
    EXPECT_NEAR(spin * 0.33, number_at(cart, "velocity.0"), 0.05);
    EXPECT(body_number(peer, "main", "van", "rig") == 1);
    REFUSED(peer, "invalid", "body", "vehicle.create", "{'name': 'again', 'body': 'van'}");
    CALL(peer, "vehicle.create", "{'name': 'trolley', 'body': 'crate'}");
    CALL(peer, "world.step", "{'ticks': 120}");
    EXPECT_NEAR(number_at(CALL(peer, "vehicle.get", "{'vehicle': 'trolley'}"), "wheels.2.load"), 10 * 9.81 / 4, 0.5);
    daemon_stop(&daemon);
}

TEST(tuning_is_given_back_as_it_was_set) {
    Daemon daemon = start_with_car();
    Peer *peer = daemon.peer;
    CALL(peer, "vehicle.set",
         "{'vehicle': 'car', 'every_wheel': {'stiffness': 50000}, 'wheels': {'rear_left': {'solid': true, 'cast': "
         "'shape'}},"
         " 'gearbox': {'automatic': false, 'gears': [2, 1]}, 'engine': {'torque_curve': [1]}, 'differential': 'locked',"
         " 'anti_roll_bars': [{'a': 0, 'b': 'rear_right', 'stiffness': 5}]}");
    Reply definition = CALL(peer, "vehicle.definition", "{'vehicle': 'car'}");
    expect_within(
        definition,
        "{'gearbox': {'gears': [2, 1], 'reverse': 3.4}, 'engine': {'torque_curve': [1]}, 'differential': 'locked',"
        " 'anti_roll_bars': [{'a': 'front_left', 'b': 'rear_right', 'stiffness': 5}]}");
    expect_within(value_at(definition, "wheels.2"), "{'stiffness': 50000, 'solid': true, 'cast': 'shape', 'mass': 18}");
    EXPECT(!flag_at(CALL(peer, "body.get", "{'body': 'car.rear_left'}"), "ghost"));
    EXPECT_NEAR(number_at(car_after(peer, 120), "wheels.1.travel"), WEIGHT / 4 / 50000, 1e-3);
    CALL(peer, "vehicle.drive", "{'vehicle': 'car', 'gear': -1, 'throttle': 1}");
    EXPECT(number_at(car_after(peer, 30), "speed") < -1);
    REFUSED(peer, "invalid", "gear", "vehicle.drive", "{'vehicle': 'car', 'gear': 3}");
    REFUSED(peer, "invalid", "gear", "vehicle.drive", "{'vehicle': 'car', 'gear': 1.5}");
    daemon_stop(&daemon);
}

TEST(bad_input_is_refused_by_its_field) {
    static const BadInput creations[] = {
        {"'body': 'ground'", "invalid", "body"},
        {"'body': 'car.front_left'", "invalid", "body"},
        {"'body': 'crate', 'position': [0, 0, 0]", "invalid", "position"},
        {"'chassis': {'type': 'static'}", "invalid", "chassis.type"},
        {"'chassis': {'name': 'crate'}", "exists", "chassis.name"},
        {"'chassis': {'shape': " TRIANGLE "}", "invalid", "chassis.shape"},
        {"'wheels': []", "invalid", "wheels"},
        {"'wheels': [{}]", "invalid", "wheels[0].position"},
        {"'wheels': [{'position': [0, 0, 0], 'name': 'chassis'}]", "exists", "name"},
        {"'wheels': [{'position': [0, 0, 0], 'name': 'a name of more than thirty-one bytes'}]", "invalid",
         "wheels[0].name"},
        {"'wheels': [{'position': [0, 0, 0]}, {'position': [1, 0, 0], 'name': 'wheel_0'}]", "exists", "wheels[1].name"},
        {"'gear': 1", "invalid", "gear"},
        {"'torques': [1, 2]", "invalid", "torques"},
    };
    static const BadInput changes[] = {
        {"'drag': 1, 'engine': {'idle_speed': 700}", "invalid", "engine.idle_speed"},
        {"'engine': {'torque_curve': []}", "invalid", "engine.torque_curve"},
        {"'gearbox': {'gears': [1, 2]}", "invalid", "gearbox.gears"},
        {"'anti_roll_bars': [{'a': 0, 'b': 0, 'stiffness': 1}]", "invalid", "anti_roll_bars[0].b"},
        {"'anti_roll_bars': [{'a': 0, 'b': 4, 'stiffness': 1}]", "not_found", "anti_roll_bars[0].b"},
        {"'anti_roll_bars': [{'a': 0, 'b': 1, 'stiffness': 1}, {'a': 1, 'b': 2, 'stiffness': 1}]", "invalid",
         "anti_roll_bars[1].a"},
        {"'every_wheel': {'friction': 0}, 'wheels': {'spare': {}}", "not_found", "wheels"},
        {"'every_wheel': {'position': [0, 0, 0]}", "invalid", "every_wheel.position"},
    };
    static const BadInput inputs[] = {
        {"'vehicles': ['car', 'cat'], 'throttles': [1]", "not_found", "vehicles[1]"},
        {"'vehicles': ['car', 'car'], 'throttles': [1, 2]", "invalid", "throttles[1]"},
        {"'vehicles': ['car'], 'brakes': [1, 1]", "invalid", "brakes"},
        {"'vehicles': ['car'], 'gears': [1]", "invalid", "gears[0]"},
        {"'vehicles': ['car'], 'torques': [1, 2, 3]", "invalid", "torques"},
        {"'vehicles': ['car'], 'torques': [1, 2, 3, 4, 5]", "invalid", "torques"},
    };
    Daemon daemon = start_with_car();
    expect_refusals(daemon.peer, "vehicle.create", "{'name': 'new', ", "}", "", creations,
                    sizeof creations / sizeof *creations);
    expect_refusals(daemon.peer, "vehicle.set", "{'vehicle': 'car', ", "}", "", changes,
                    sizeof changes / sizeof *changes);
    expect_refusals(daemon.peer, "vehicle.set_inputs", "{", "}", "", inputs, sizeof inputs / sizeof *inputs);
    REFUSED(daemon.peer, "invalid", "wheel", "vehicle.attach_wheel", "{'vehicle': 'car', 'wheel': 0}");
    daemon_stop(&daemon);
}

TEST(many_are_driven_and_read_at_once) {
    Daemon daemon = start_with_car();
    Peer *peer = daemon.peer;
    CALL(peer, "vehicle.create", "{'name': 'tank', 'position': [-9, 0, 0]}");
    CALL(peer, "vehicle.set_inputs",
         "{'vehicles': ['car', 2], 'throttles': [-1, 0], 'torques': [0, 0, 0, 0, 100, 100, 100, 100]}");
    Reply car = car_after(peer, 60), states = CALL(peer, "vehicle.states", "{'vehicles': [1, 9, 'tank']}");
    expect_within(states, "{'count': 3, 'vehicle': [1, 9, 2], 'exists': [true, false, true], 'gear': [-1, 0, 0], "
                          "'contact': [true, false, true]}");
    EXPECT(number_at(states, "speed.0") == number_at(car, "speed") && number_at(states, "speed.2") > 0.5);
    EXPECT(number_at(states, "rotation.0.3") == number_at(car, "rotation.3"));
    Reply wheels = CALL(peer, "vehicle.wheels", "{}");
    expect_within(wheels, "{'count': 8, 'vehicle': [1, 1, 1, 1, 2, 2, 2, 2]}");
    EXPECT(number_at(wheels, "load.3") == number_at(car, "wheels.3.load") &&
           number_at(wheels, "position.1.2") == number_at(car, "wheels.1.position.2"));
    wheels = CALL(peer, "vehicle.wheels", "{'packed': true, 'columns': ['spin']}");
    EXPECT(value_at(wheels, "spin")->via.bin.size == 8 * sizeof(float) && !value_at(wheels, "load"));
    daemon_stop(&daemon);
}

TEST(a_wheel_that_breaks_off_is_told_of_and_put_back) {
    Daemon daemon = start_with_car();
    Peer *peer = daemon.peer;
    CALL(peer, "vehicle.set", "{'vehicle': 'car', 'wheels': {'front_left': {'break_load': 20000}}}");
    CALL(peer, "vehicle.teleport",
         "{'vehicle': 'car', 'position': [9, 3, 0], 'rotation': [0, 0, 1, 0], 'upright': true}");
    EXPECT(!flag_at(car_after(peer, 90), "wheels.0.attached"));
    Reply events = CALL(peer, "events.read", "{'types': ['wheel_off']}");
    EXPECT(count_at(events, "events") == 1 && number_at(events, "events.0.force.1") > 19000);
    expect_within(value_at(events, "events.0"), "{'name': 'car.front_left', 'rig': 1, 'rig_user_id': 42}");
    expect_within(CALL(peer, "body.get", "{'body': 'car.front_left'}"),
                  "{'type': 'dynamic', 'mass': 18, 'ghost': false}");
    EXPECT(body_number(peer, "main", "car.chassis", "mass") == 1182);
    REFUSED(peer, "invalid", "wheel", "vehicle.detach_wheel", "{'vehicle': 'car', 'wheel': 0}");
    CALL(peer, "vehicle.attach_wheel", "{'vehicle': 'car', 'wheel': 'front_left'}");
    EXPECT_NEAR(number_at(car_after(peer, 240), "wheels.0.load"), WEIGHT / 4, 30);
    daemon_stop(&daemon);
}

// Each is followed by ticks, and by a file that must go on exactly as the world does.
TEST_ROUNDS(it_survives_what_is_done_to_its_bodies_and_is_saved_exactly, 12) {
    static const char *const edits[][2] = {
        {"vehicle.detach_wheel", "{'vehicle': 'car', 'wheel': 2}"},
        {"body.destroy", "{'body': 'car.chassis'}"},
        {"body.destroy", "{'body': 'car.front_left'}"},
        {"body.destroy", "{'body': 'ground'}"},
        {"body.set", "{'body': 'car.chassis', 'type': 'static'}"},
        {"body.set", "{'body': 'car.chassis', 'enabled': false}"},
        {"body.set", "{'body': 'car.chassis', 'mass': 1, 'colliders': []}"},
        {"body.set", "{'body': 'car.rear_left', 'enabled': false}"},
        {"body.set", "{'body': 'car.rear_left', 'type': 'dynamic'}"},
        {"body.set", "{'body': 'car.rear_left', 'shape': " TRIANGLE "}"},
        {"body.follow", "{'body': 'car.rear_left', 'leader': 'crate'}"},
        {"body.teleport", "{'body': 'car.chassis', 'position': [0, 2, 0]}"},
    };
    Daemon daemon = start_with_car();
    Peer *peer = daemon.peer;
    CALL(peer, "vehicle.create", "{'name': 'parked', 'position': [-9, 0, 0], 'handbrake': 1}");
    CALL(peer, "vehicle.set", "{'vehicle': 'car', 'every_wheel': {'solid': true, 'cast': 'shape'}}");
    CALL(peer, "body.create",
         "{'position': [10.1, 0.3, 1.3], 'mass': 5, 'shape': {'type': 'box', 'half_extents': [0.2, 0.3, 3]}}");
    CALL(peer, "vehicle.drive", "{'vehicle': 'car', 'throttle': 0.3, 'steering': 0.3}");
    CALL(peer, "world.step", "{'ticks': 45}");
    CALL(peer, edits[_i][0], "%s", edits[_i][1]);
    for (int round = 0; round < 2; round++) {
        msgpack_sbuffer file = save_world(peer);
        CALL(peer, "snapshot.take", "{'name': 'here'}");
        ReplyText later = hash_after(peer, 20);
        CALL(peer, "snapshot.restore", "{'name': 'here'}");
        EXPECT(strcmp(hash_after(peer, 20).string, later.string) == 0);
        restore_world(peer, &file);
        EXPECT(strcmp(hash_after(peer, 20).string, later.string) == 0);
        msgpack_sbuffer_destroy(&file);
    }
    EXPECT(count_at(car_after(peer, 1), "wheels") == 4);
    EXPECT(count_at(CALL(peer, "events.read", "{'types': ['not_finite']}"), "events") == 0);
    CALL(peer, "vehicle.destroy", "{'vehicle': 'car'}");
    EXPECT(state_integer(peer, "main", "rigs") == 1);
    daemon_stop(&daemon);
}

TEST(tuning_at_the_ends_of_its_ranges_is_saved) {
    Daemon daemon = start_with_car();
    CALL(daemon.peer, "vehicle.set",
         "{'vehicle': 'car', 'every_wheel': {'inertia': 1e-13, 'stiffness': 1e12}, 'engine': {'inertia': 1e-13}}");
    msgpack_sbuffer file = save_world(daemon.peer);
    ReplyText later = hash_after(daemon.peer, 5);
    restore_world(daemon.peer, &file);
    EXPECT(strcmp(hash_after(daemon.peer, 5).string, later.string) == 0);
    msgpack_sbuffer_destroy(&file);
    daemon_stop(&daemon);
}

TEST(steering_that_cannot_move_lets_it_sleep) {
    Daemon daemon = start_with_car();
    CALL(daemon.peer, "vehicle.set", "{'vehicle': 'car', 'steer_rate': 0}");
    CALL(daemon.peer, "vehicle.drive", "{'vehicle': 'car', 'steering': 1}");
    EXPECT(flag_at(car_after(daemon.peer, 90), "asleep"));
    daemon_stop(&daemon);
}

TEST(a_grantee_drives_it_until_the_grant_ends) {
    Daemon daemon = start_with_car();
    Peer *peer = daemon.peer, *driver = peer_connect(&daemon, NULL);
    unsigned long long id = integer_at(CALL(driver, "hello", "{}"), "connection");
    CALL(peer, "authority.claim", "{}");
    REFUSED(driver, "denied", NULL, "vehicle.drive", "{'vehicle': 'car', 'throttle': 1}");
    CALL(peer, "authority.grant", "{'to': %llu, 'rigs': ['car']}", id);
    CALL(driver, "vehicle.drive", "{'vehicle': 'car', 'throttle': 1}");
    CALL(driver, "vehicle.set_inputs", "{'vehicles': ['car'], 'steerings': [1]}");
    expect_within(car_after(peer, 1), "{'throttle': 1, 'steering': 1}");
    CALL(peer, "authority.revoke", "{'from': %llu}", id);
    expect_within(car_after(peer, 1), "{'throttle': 0, 'steering': 0}");
    peer_close(driver);
    daemon_stop(&daemon);
}

TEST(clones_drive_exactly_as_their_world_does) {
    Daemon daemon = start_with_car();
    Peer *peer = daemon.peer;
    CALL(peer, "clones.create",
         "{'name': 'c', 'count': 3, 'actions': [{'type': 'throttle', 'vehicle': 'car'}, {'type': 'steering', "
         "'vehicle': 'car'},"
         " {'type': 'brake', 'vehicle': 'car'}, {'type': 'handbrake', 'vehicle': 'car'}, {'type': 'wheel_torque', "
         "'vehicle': 'car', 'wheel': 1}],"
         " 'observations': [{'type': 'ground_speed', 'vehicle': 'car'}, {'type': 'wheel_spin', 'vehicle': 'car', "
         "'wheel': 'rear_left'},"
         " {'type': 'wheel_load', 'vehicle': 'car', 'wheel': 0}]}");
    Reply seen = CALL(peer, "clones.step",
                      "{'name': 'c', 'ticks': 60, 'actions': [1, 0, 1, 1, 0, 0.5, 0.25, 0, 0, 20, -1, 0, 0, 0, 0]}");
    CALL(peer, "vehicle.drive", "{'vehicle': 'car', 'throttle': 0.5, 'steering': 0.25, 'torques': [0, 20, 0, 0]}");
    Reply car = car_after(peer, 60);
    float numbers[9];
    EXPECT(value_at(seen, "observations")->via.bin.size == sizeof numbers);
    memcpy(numbers, value_at(seen, "observations")->via.bin.ptr, sizeof numbers);
    EXPECT(fabsf(numbers[0]) < 0.01 && numbers[6] < -2);
    EXPECT(numbers[3] == number_at(car, "speed") && numbers[4] == number_at(car, "wheels.2.spin") &&
           numbers[5] == number_at(car, "wheels.0.load"));
    daemon_stop(&daemon);
}

TEST(in_a_cosmetic_world_it_stands_on_the_parents_ground) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic', 'parent': 'main', 'paused': true}");
    CALL(peer, "vehicle.create", "{'world': 'fx', 'name': 'toy', 'position': [9, 0, 0]}");
    CALL(peer, "world.step", "{'world': 'fx', 'ticks': 30}");
    Reply wheel = value_at(CALL(peer, "vehicle.get", "{'world': 'fx', 'vehicle': 'toy'}"), "wheels.0");
    EXPECT(flag_at(wheel, "ground_in_parent") &&
           number_at(wheel, "ground") == body_number(peer, "main", "ground", "id"));
    EXPECT_NEAR(number_at(wheel, "load"), WEIGHT / 4, 30);
    daemon_stop(&daemon);
}
