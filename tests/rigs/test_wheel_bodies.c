// Wheels as bodies: their places, blows on them, and losing them.
#include "tests/rigs/circuit.h"

static BodyId body_of(const Circuit *circuit, uint32_t wheel) {
    return circuit->car.wheels.items[wheel].body;
}

static Vec3 momentum_of(const Circuit *circuit, BodyId body) {
    return vec_scale(body_state(circuit->world, body).velocity, body_properties(circuit->world, body).mass);
}

TEST(a_wheels_body_is_on_the_ground_steered_and_rolled) {
    CarPlan plan = plain_car();
    plan.chassis.velocity.z = 5;
    Circuit circuit = circuit_with(plan, 60, false);
    circuit_run(&circuit, 0.1);
    BodyState wheel = body_state(circuit.world, body_of(&circuit, REAR_LEFT));
    EXPECT_NEAR(quat_to_turn(wheel.rotation).x, 0.5 / RADIUS, 1e-3);
    EXPECT_NEAR(wheel.angular_velocity.x, 5 / RADIUS, 1e-2);
    circuit_drive(&circuit, (VehicleInput){.steering = 0.5F});
    circuit_run(&circuit, 1);
    wheel = body_state(circuit.world, body_of(&circuit, FRONT_LEFT));
    Vec3 axle = quat_unrotate(circuit_chassis(&circuit).rotation, quat_rotate(wheel.rotation, (Vec3){1, 0, 0}));
    EXPECT_NEAR(atan2f(-axle.z, axle.x), circuit_wheel(&circuit, FRONT_LEFT).steer, 1e-4);
    EXPECT_NEAR(wheel.position.y, RADIUS, 1e-3);
    QueryHit hit;
    QueryFilter filter = query_default_filter();
    Query ray = {.kind = QUERY_RAY, .ray = {{wheel.position.x, 0.001, wheel.position.z}, {0, 1, 0}, 1}};
    EXPECT(query_run(circuit.world, &ray, &filter, &(QueryAnswer){.hits = {&hit, 1, 0}}) && hit.body == wheel.id);
    circuit_close(&circuit);
}

TEST(a_wheel_comes_off_with_its_spin_and_its_momentum_and_is_put_back) {
    CarPlan plan = plain_car();
    plan.centre.z = 0.5F; // or it would tip onto the bare corner
    plan.chassis.velocity.z = 10;
    Circuit circuit = circuit_with(plan, 60, true);
    circuit_drive(&circuit, (VehicleInput){.steering = 0.2F});
    circuit_run(&circuit, 1);
    BodyId chassis = circuit.car.chassis, wheel = body_of(&circuit, REAR_LEFT);
    Vec3 momentum = momentum_of(&circuit, chassis);
    float spin = circuit_wheel(&circuit, REAR_LEFT).spin;
    vehicle_detach_wheel(circuit.world, &circuit.car, REAR_LEFT);
    BodyState loose = body_state(circuit.world, wheel);
    EXPECT(body_type(circuit.world, wheel) == BODY_DYNAMIC && spin > 25);
    EXPECT_NEAR(quat_unrotate(loose.rotation, loose.angular_velocity).x, spin, 0.05);
    EXPECT_NEAR(body_properties(circuit.world, chassis).mass + body_properties(circuit.world, wheel).mass, MASS, 1e-3);
    EXPECT_NEAR(vec_length(vec_sub(vec_add(momentum_of(&circuit, chassis), momentum_of(&circuit, wheel)), momentum)), 0,
                0.01);

    // It rolls on, and the rest still drive.
    circuit_drive(&circuit, (VehicleInput){.throttle = 1, .steering = -0.1F});
    circuit_run(&circuit, 2);
    EXPECT_NEAR(vec_length(body_state(circuit.world, wheel).velocity), vec_length(loose.velocity), 1);
    EXPECT(circuit.car.wheels.items[REAR_LEFT].fit == WHEEL_OFF);
    EXPECT(circuit_velocity(&circuit).z > 12);
    EXPECT(body_blocks(circuit.world, wheel, NULL, 0) == 0);

    vehicle_attach_wheel(circuit.world, &circuit.car, REAR_LEFT);
    circuit_drive(&circuit, (VehicleInput){.brake = 1});
    circuit_run(&circuit, 6);
    EXPECT(circuit_chassis(&circuit).asleep);
    EXPECT_NEAR(body_properties(circuit.world, chassis).mass, MASS, 1e-3);
    for (uint32_t i = 0; i < 4; i++)
        EXPECT_NEAR(circuit_wheel(&circuit, i).reading.load, MASS * GRAVITY / 4 * (1 + (i < 2 ? 1 : -1) / WHEELBASE),
                    100);
    circuit_close(&circuit);
}

// From 0.1 m the springs take it at under 3 times its load at rest; from 3 m the bump stops do, at far more.
TEST_ROUNDS(a_wheel_breaks_off_past_its_load, 6) {
    CarPlan plan = plain_car();
    plan.chassis.position.y = _i % 2 ? 3 : 0.1;
    plan.wheels[FRONT_RIGHT].break_load = (float)(5 * MASS * GRAVITY / 4);
    Circuit circuit = circuit_with(plan, TICK_RATES[_i / 2], true);
    EXPECT(circuit_run(&circuit, 2) == (uint32_t)_i % 2);
    EXPECT((body_type(circuit.world, body_of(&circuit, FRONT_RIGHT)) == BODY_DYNAMIC) == _i % 2);
    circuit_close(&circuit);
}

// Without gravity, a ball meets the front wheel's face, at a place where it would miss the chassis.
TEST_ROUNDS(a_blow_on_a_solid_wheel_reaches_the_chassis, 3) {
    Circuit circuit = circuit_open(60, true);
    WorldSettings settings = *world_settings(circuit.world);
    settings.gravity.y = 0;
    world_configure(circuit.world, &settings);
    CarPlan plan = plain_car();
    plan.wheels[FRONT_LEFT].solid = _i > 0;
    plan.wheels[FRONT_LEFT].break_load = _i == 2 ? 5000 : 0;
    circuit.car = car_build(circuit.world, plan);
    circuit_run(&circuit, 1);
    EXPECT(circuit_chassis(&circuit).asleep);
    BodyDef def = lab_def(BODY_DYNAMIC, (Position){1.5, 0.05, WHEELBASE / 2});
    def.mass = 100;
    def.velocity.x = -5;
    BodyId ball = lab_add(&circuit.lab, def, shape_sphere(0.1F));
    EXPECT(circuit_run(&circuit, 0.15) == (_i == 2));
    Vec3 taken = momentum_of(&circuit, circuit.car.chassis);
    if (_i == 2) taken = vec_add(taken, momentum_of(&circuit, body_of(&circuit, FRONT_LEFT)));
    EXPECT_NEAR(taken.x + momentum_of(&circuit, ball).x, -500, 0.1);
    EXPECT(_i ? taken.x < -300 && circuit_chassis(&circuit).angular_velocity.y < -0.1 : taken.x == 0);
    circuit_close(&circuit);
}

TEST(solid_wheels_still_ride_on_their_springs_over_what_is_loose) {
    CarPlan plan = plain_car();
    plan.chassis.velocity.z = 3;
    plan.chassis.position.y = 0.2;
    EACH_WHEEL(wheel, plan) wheel->solid = true;
    Circuit circuit = circuit_with(plan, 60, false);
    BodyId raft = lab_dynamic(&circuit.lab, shape_box((Vec3){2, 0.1F, 15}), (Position){0, 0.1, 0});
    circuit_run(&circuit, 2);
    EXPECT_NEAR(circuit_velocity(&circuit).z, 3, 0.02);
    EXPECT(circuit_wheel(&circuit, 0).reading.ground == raft);
    EXPECT_NEAR(circuit_wheel(&circuit, 0).reading.load, MASS * GRAVITY / 4, 30);
    circuit_close(&circuit);
}

TEST(the_hash_does_not_depend_on_the_padding_of_a_wheels_def) {
    Circuit circuit = circuit_with(plain_car(), 60, false);
    WheelDef sound = {circuit.car.chassis, {.rotation = QUAT_IDENTITY}, .radius = 1, .inertia = 1, .tyre.peak_grip = 1};
    uint64_t hashes[2];
    for (int fill = 0; fill < 2; fill++) {
        WheelDef def;
        memset(&def, fill, sizeof def);
        memcpy(&def, &sound, offsetof(WheelDef, tyre) + sizeof(Tyre));
        wheel_mount(circuit.world, circuit.car.wheels.items[0].body, &def);
        hashes[fill] = world_hash(circuit.world);
    }
    EXPECT(hashes[0] == hashes[1]);
    circuit_close(&circuit);
}

TEST(an_overturned_cars_wheels_run_down_and_it_sleeps) {
    CarPlan plan = plain_car();
    plan.chassis.position.y = 1.5;
    plan.chassis.rotation = (Quat){0, 0, 1, 0};
    EACH_WHEEL(wheel, plan) wheel->rolling_resistance = 0.05F, wheel->mass = 20;
    Circuit circuit = circuit_with(plan, 60, true);
    BodyId body = circuit.car.wheels.items[0].body;
    wheel_set_motion(circuit.world, body, &(WheelMotion){.spin = 10});
    circuit_run(&circuit, 2);
    EXPECT_NEAR(circuit_wheel(&circuit, 0).spin, 10 - 2 * 0.05 * 20 * GRAVITY * RADIUS / WHEEL_INERTIA, 0.01);
    circuit_run(&circuit, 4);
    EXPECT(circuit_chassis(&circuit).asleep);
    circuit_close(&circuit);
}
