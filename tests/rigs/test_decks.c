// A vehicle and what it stands on.
#include "tests/rigs/circuit.h"

static Vec3 place_on(const Circuit *circuit, BodyId deck) {
    BodyState state = body_state(circuit->world, deck);
    return quat_unrotate(state.rotation, position_sub(circuit_chassis(circuit).position, state.position));
}

// It is braked and asleep, 5 m from the deck's middle.
static Circuit parked_on_deck(float tick_rate, BodyId *deck) {
    Circuit circuit = circuit_open(tick_rate, true);
    *deck = lab_add(&circuit.lab, lab_def(BODY_KINEMATIC, (Position){5, -0.5, 0}), shape_box((Vec3){10, 0.5F, 40}));
    circuit.car = car_build(circuit.world, plain_car());
    circuit_drive(&circuit, (VehicleInput){.brake = 1});
    circuit_run(&circuit, 1.5);
    EXPECT(circuit_chassis(&circuit).asleep);
    return circuit;
}

// Up, down, sideways, forward and round. Each gathers speed over a second, which the tyres can follow.
TEST_ROUNDS(it_rides_a_deck_that_starts_while_it_sleeps, 15) {
    static const Vec3 velocities[] = {{0, 2, 0}, {0, -2, 0}, {3, 0, 0}, {0, 0, 3}, {0, 0, 0}};
    BodyId deck;
    double rate = TICK_RATES[_i / 5];
    Circuit circuit = parked_on_deck((float)rate, &deck);
    Vec3 start = place_on(&circuit, deck), spin = {0, _i % 5 == 4 ? 0.5F : 0, 0};
    for (int tick = 1; tick <= rate; tick++) {
        float share = (float)(tick / rate);
        body_set_velocity(circuit.world, deck, vec_scale(velocities[_i % 5], share), vec_scale(spin, share));
        circuit_run(&circuit, 1 / rate);
        EXPECT(!circuit_chassis(&circuit).asleep);
    }
    circuit_run(&circuit, 2);
    Vec3 settled = place_on(&circuit, deck);
    EXPECT_NEAR(vec_length(vec_sub(settled, start)), 0, 0.02);
    circuit_run(&circuit, 10);
    EXPECT_NEAR(vec_length(vec_sub(place_on(&circuit, deck), settled)), 0, 2e-3);
    EXPECT_NEAR(vehicle_speed(circuit.world, &circuit.car), 0, 0.01);
    circuit_close(&circuit);
}

TEST_ROUNDS(a_conveyor_carries_it_if_it_is_braked_and_else_spins_its_wheels, 2) {
    BodyId belt;
    Circuit circuit = parked_on_deck(60, &belt);
    circuit_drive(&circuit, (VehicleInput){.brake = (float)_i});
    circuit_run(&circuit, 1);
    EXPECT(circuit_chassis(&circuit).asleep);
    LAB_SET_COLLIDER(&circuit.lab, belt, surface_velocity, (Vec3){0, 0, 2});
    circuit_run(&circuit, 4);
    // What spins the wheels up gives the chassis the same impulse.
    double turning = 4 * WHEEL_INERTIA / (RADIUS * RADIUS), speed = _i ? 2 : 2 * turning / (MASS + turning);
    EXPECT_NEAR(circuit_chassis(&circuit).velocity.z, speed, 2e-3);
    EXPECT_NEAR(circuit_wheel(&circuit, 0).spin * RADIUS, speed - 2, 2e-3);
    circuit_close(&circuit);
}

TEST_ROUNDS(it_wakes_and_falls_when_its_ground_goes, 6) {
    BodyId deck;
    Circuit circuit = parked_on_deck(60, &deck);
    if (_i == 0) body_destroy(circuit.world, deck);
    if (_i == 1) body_teleport(circuit.world, deck, (Position){100, 0, 0}, QUAT_IDENTITY, false);
    if (_i == 2) body_set_enabled(circuit.world, deck, false);
    if (_i == 3) body_remove_collider(circuit.world, deck, 0);
    if (_i == 4) LAB_SET_OPTION(&circuit.lab, deck, ghost, true);
    if (_i == 5) pair_set_collide(circuit.world, deck, circuit.car.chassis, false);
    circuit_run(&circuit, 0.5);
    EXPECT_NEAR(circuit_chassis(&circuit).position.y, -GRAVITY * 0.25 / 2, 0.02);
    EXPECT(!circuit_wheel(&circuit, 0).reading.ground);
    circuit_close(&circuit);
}

TEST(it_wakes_for_a_block_that_is_put_under_a_wheel_and_for_a_brake_that_is_let_off) {
    BodyId deck;
    Circuit circuit = parked_on_deck(60, &deck);
    BodyId block =
        lab_static(&circuit.lab, shape_box((Vec3){0.2F, 0.05F, 0.2F}), (Position){TRACK / 2, 0, WHEELBASE / 2});
    circuit_run(&circuit, 3);
    EXPECT(circuit_chassis(&circuit).asleep && circuit_wheel(&circuit, FRONT_LEFT).reading.ground == block);
    circuit_drive(&circuit, (VehicleInput){0});
    EXPECT(!circuit_chassis(&circuit).asleep);
    circuit_close(&circuit);
}

// On a floor without friction: a heavy raft, and a plank that is far lighter than the car.
TEST_ROUNDS(what_it_drives_on_takes_the_opposite_momentum_and_its_weight, 6) {
    Circuit circuit = circuit_open(TICK_RATES[_i / 2], false);
    ColliderDef floor = collider_default_def(shape_box((Vec3){500, 1, 500}));
    floor.surface = lab_surface(&circuit.lab, (Surface){0});
    lab_add_with(&circuit.lab, lab_def(BODY_STATIC, (Position){0, -1.2, 0}), floor);
    BodyDef def = lab_def(BODY_DYNAMIC, (Position){0, -0.1, 0});
    def.mass = _i % 2 ? 60 : 2400;
    ColliderDef hull = collider_default_def(shape_box((Vec3){2, 0.1F, 20}));
    hull.surface = floor.surface;
    hull.channels = CHANNEL_PHYSICS;
    ColliderDef deck = collider_default_def(shape_box((Vec3){2, 0.02F, 20}));
    deck.pose.position.y = 0.085F;
    BodyId raft = lab_add_with(&circuit.lab, def, hull);
    body_add_collider(circuit.world, raft, &deck);
    shape_release(deck.shape);
    circuit.car = car_build(circuit.world, plain_car());
    circuit_run(&circuit, 2);
    for (uint32_t i = 0; i < 4; i++) circuit.car.wheels.items[i].torque = 50;
    circuit_run(&circuit, 1);
    double forward = MASS * circuit_chassis(&circuit).velocity.z,
           back = def.mass * lab_state(&circuit.lab, raft).velocity.z;
    double turning = 4 * WHEEL_INERTIA / (RADIUS * RADIUS);
    EXPECT_NEAR(forward, 4 * 50 / RADIUS / (1 + turning * (1 / MASS + 1 / def.mass)), 6);
    EXPECT_NEAR(forward + back, 0, 0.5);
    Touch touch;
    EXPECT(body_support(circuit.world, raft, &touch));
    EXPECT_NEAR(touch.impulse * TICK_RATES[_i / 2], (MASS + def.mass) * GRAVITY, 0.02 * MASS * GRAVITY);
    circuit_close(&circuit);
}

TEST(it_drives_alike_far_from_the_origin_and_on_a_wall) {
    Vec3 ways[3];
    for (int i = 0; i < 3; i++) {
        Placement place = {{i == 1 ? 586507 : 0, 0, 0}, quat_from_turn((Vec3){0, 0, i == 2 ? PI / 2 : 0})};
        Circuit circuit = circuit_open(60, true);
        WorldSettings settings = *world_settings(circuit.world);
        settings.gravity = quat_rotate(place.rotation, settings.gravity);
        world_configure(circuit.world, &settings);
        BodyDef ground =
            lab_def(BODY_STATIC, position_add(place.position, quat_rotate(place.rotation, (Vec3){0, -1, 0})));
        ground.rotation = place.rotation;
        lab_add(&circuit.lab, ground, shape_box((Vec3){100, 1, 100}));
        CarPlan plan = car_plan(place.position);
        plan.chassis.rotation = place.rotation;
        circuit.car = car_build(circuit.world, plan);
        circuit_drive(&circuit, (VehicleInput){.throttle = 0.5F, .steering = 0.2F});
        circuit_run(&circuit, 3);
        ways[i] = quat_unrotate(place.rotation, position_sub(circuit_chassis(&circuit).position, place.position));
        EXPECT(vec_length(ways[i]) > 5);
        EXPECT_NEAR(vec_length(vec_sub(ways[i], ways[0])), 0, 1e-3);
        circuit_close(&circuit);
    }
}
