// What carries a vehicle: springs, dampers, bump stops and bars, against mechanics.
#include "tests/rigs/circuit.h"

static double load_of(const Circuit *circuit, uint32_t wheel) {
    return circuit_wheel(circuit, wheel).reading.load;
}

TEST_ROUNDS(static_loads_balance_an_off_centre_mass, 3) {
    CarPlan plan = plain_car();
    plan.centre.x = 0.1F, plan.centre.z = 0.3F;
    Circuit circuit = circuit_with(plan, TICK_RATES[_i], false);
    circuit_drive(&circuit, (VehicleInput){.handbrake = 1});
    circuit_run(&circuit, 4);
    // Four equal springs bear a load that is linear in their places.
    for (uint32_t i = 0; i < 4; i++) {
        WheelReading wheel = circuit_wheel(&circuit, i).reading, across = circuit_wheel(&circuit, 3 - i).reading;
        Position centre = body_centre_of_mass(circuit.world, circuit.car.chassis);
        Vec3 off = vec_scale(vec_add(position_sub(centre, wheel.point), position_sub(centre, across.point)), 0.5F);
        Vec3 place = plan.wheels[i].position;
        double right = MASS * GRAVITY / 4 * (1 + off.x / place.x + off.z / place.z);
        EXPECT_NEAR(wheel.load, right, 15);
        EXPECT_NEAR(wheel.travel, right / SPRING, 1e-3);
    }
    circuit_close(&circuit);
}

TEST_ROUNDS(it_sags_by_its_weight_and_bounces_at_its_springs_frequency, 3) {
    CarPlan plan = plain_car();
    EACH_WHEEL(wheel, plan) wheel->damping = 0;
    plan.chassis.position.y = 0.05;
    Circuit circuit = circuit_with(plan, TICK_RATES[_i], false);
    double tick = 1 / TICK_RATES[_i], crossings[7], before = 0.05;
    for (int count = 0, ticks = 1; count < 7; ticks++) {
        circuit_run(&circuit, tick);
        double height = circuit_chassis(&circuit).position.y;
        if ((height < 0) != (before < 0)) crossings[count++] = tick * (ticks - height / (height - before));
        EXPECT(fabs(height) <= 0.05 && ticks * tick < 3);
        before = height;
    }
    double period = 2 * M_PI * sqrt(MASS / (4 * SPRING));
    EXPECT_NEAR((crossings[6] - crossings[0]) / 3, period, 0.01 * period);
    // Both halves of a swing are as long only if it swings about the right sag.
    EXPECT_NEAR(crossings[1] - crossings[0], period / 2, 0.01 * period);
    circuit_close(&circuit);
}

TEST(its_dampers_take_their_share_of_each_swing) {
    CarPlan plan = plain_car();
    double ratio = 0.3;
    EACH_WHEEL(wheel, plan) wheel->damping = (float)(2 * ratio * sqrt(SPRING * MASS / 4));
    plan.chassis.position.y = 0.05;
    Circuit circuit = circuit_with(plan, 240, false);
    double lowest = 0;
    for (int i = 0; i < 120; i++) {
        circuit_run(&circuit, 1.0 / 240);
        lowest = fmin(circuit_chassis(&circuit).position.y, lowest);
    }
    EXPECT_NEAR(-lowest / 0.05, exp(-M_PI * ratio / sqrt(1 - ratio * ratio)), 0.012);
    circuit_close(&circuit);
}

TEST_ROUNDS(braking_moves_load_to_the_front, 3) {
    CarPlan plan = plain_car();
    plan.chassis.velocity.z = 30;
    EACH_WHEEL(wheel, plan) wheel->brake_torque = 400;
    Circuit circuit = circuit_with(plan, TICK_RATES[_i], false);
    circuit_drive(&circuit, (VehicleInput){.brake = 1});
    circuit_run(&circuit, 2);
    double speed = circuit_chassis(&circuit).velocity.z;
    circuit_run(&circuit, 1);
    double slowing = speed - circuit_chassis(&circuit).velocity.z;
    EXPECT_NEAR(slowing, 4 * 400 / RADIUS / (MASS + 4 * WHEEL_INERTIA / (RADIUS * RADIUS)), 0.01);
    double moved = (load_of(&circuit, 0) + load_of(&circuit, 1) - load_of(&circuit, 2) - load_of(&circuit, 3)) / 2;
    // The chassis dives, which carries its centre of mass a little forward of the wheels too.
    double dive = 2 * circuit_chassis(&circuit).rotation.x * CENTRE_HEIGHT;
    EXPECT_NEAR(moved, MASS * (slowing * CENTRE_HEIGHT + GRAVITY * dive) / WHEELBASE, 10);
    circuit_close(&circuit);
}

// In a steady turn. The roll is m a h over the stiffness, less the weight's own m g h.
TEST_ROUNDS(anti_roll_bars_stiffen_it_in_roll_alone, 6) {
    double bar = _i % 2 ? 20000 : 0;
    CarPlan plan = plain_car();
    plan.chassis.velocity.z = 15;
    EACH_WHEEL(wheel, plan) wheel->anti_roll = (float)bar;
    Circuit circuit = circuit_with(plan, TICK_RATES[_i / 2], false);
    circuit_drive(&circuit, (VehicleInput){.steering = 0.08F});
    circuit_run(&circuit, 4);
    BodyState chassis = circuit_chassis(&circuit);
    double sideways = chassis.angular_velocity.y * circuit_velocity(&circuit).z;
    double roll = quat_rotate(chassis.rotation, (Vec3){1, 0, 0}).y, stiffness = (SPRING + 2 * bar) * TRACK * TRACK;
    double right = MASS * sideways * CENTRE_HEIGHT / (stiffness - MASS * GRAVITY * CENTRE_HEIGHT);
    EXPECT(sideways > 3);
    EXPECT_NEAR(roll, right, 0.03 * right);
    EXPECT_NEAR(chassis.position.y, 0, 1e-3);
    circuit_close(&circuit);
}

TEST_ROUNDS(a_hard_landing_ends_on_the_bump_stops, 6) {
    CarPlan plan = plain_car();
    plan.chassis.position.y = 5;
    EACH_WHEEL(wheel, plan) wheel->by_shape = _i % 2, wheel->max_travel = 0.2F;
    Circuit circuit = circuit_with(plan, TICK_RATES[_i / 2], true);
    double lowest = 5, rebound = -1, tick = 1 / TICK_RATES[_i / 2];
    for (int i = 0; i * tick < 4; i++) {
        circuit_run(&circuit, tick);
        lowest = fmin(circuit_chassis(&circuit).position.y, lowest);
        if (lowest < 0) rebound = fmax(circuit_chassis(&circuit).position.y, rebound);
        EXPECT(vec_length(circuit_chassis(&circuit).angular_velocity) < 1);
    }
    // A tick may end after it has begun to rise again.
    EXPECT(lowest > SAG - 0.2 - 0.01 && lowest < SAG - 0.2 + 0.03);
    EXPECT(rebound < 0.05 && circuit_chassis(&circuit).asleep);
    circuit_close(&circuit);
}

static Circuit circuit_with_kerb(bool by_shape, float tick_rate, float speed) {
    CarPlan plan = plain_car();
    plan.chassis.velocity.z = speed;
    EACH_WHEEL(wheel, plan) wheel->by_shape = by_shape;
    Circuit circuit = circuit_with(plan, tick_rate, false);
    lab_static(&circuit.lab, shape_box((Vec3){5, 0.1F, 100}), (Position){0, 0, 103});
    return circuit;
}

TEST_ROUNDS(climbing_a_kerb_costs_its_height, 12) {
    float speed = _i % 4 < 2 ? 5 : 20;
    Circuit circuit = circuit_with_kerb(_i % 2, TICK_RATES[_i / 4], speed);
    circuit_run(&circuit, 3);
    BodyState chassis = circuit_chassis(&circuit);
    double heavy = MASS + 4 * WHEEL_INERTIA / (RADIUS * RADIUS);
    EXPECT_NEAR(chassis.position.y, 0.1, 1e-3);
    EXPECT(chassis.velocity.z < sqrt(speed * speed - 2 * MASS * GRAVITY * 0.1 / heavy));
    EXPECT(chassis.velocity.z > speed - 1.5);
    circuit_close(&circuit);
}

TEST_ROUNDS(a_kerb_that_is_higher_than_the_travel_does_not_throw_it, 18) {
    static const float speeds[] = {10, 14, 20};
    float speed = speeds[_i / 2 % 3], tick_rate = TICK_RATES[_i / 6];
    CarPlan plan = car_plan((Position){0, 0, 0});
    plan.chassis.velocity.z = speed;
    EACH_WHEEL(wheel, plan) wheel->by_shape = _i % 2;
    Circuit circuit = circuit_with(plan, tick_rate, false);
    lab_static(&circuit.lab, shape_box((Vec3){5, 0.15F, 100}), (Position){0, 0, 106});
    for (int tick = 0; tick < 2 * (int)tick_rate; tick++) {
        circuit_run(&circuit, 1 / tick_rate);
        EXPECT(circuit_chassis(&circuit).position.y < 0.15 + 0.1);
    }
    EXPECT_NEAR(circuit_chassis(&circuit).position.y, 0.15, 0.01);
    EXPECT(circuit_chassis(&circuit).velocity.z > speed - 2);
    circuit_close(&circuit);
}

// A disc meets an edge of height h when it is sqrt(2 r h - h²) short of it.
TEST_ROUNDS(a_shape_meets_a_kerb_with_its_rim_and_a_ray_under_its_hub, 2) {
    Circuit circuit = circuit_with_kerb(_i, 240, 3);
    while (circuit_wheel(&circuit, FRONT_LEFT).reading.travel < SAG + 0.004) circuit_run(&circuit, 1.0 / 240);
    double hub = body_state(circuit.world, circuit.car.wheels.items[FRONT_LEFT].body).position.z;
    EXPECT_NEAR(3 - hub, _i ? sqrt(2 * RADIUS * 0.1 - 0.01) : 0, 0.02);
    circuit_close(&circuit);
}

TEST(a_shape_that_is_too_slow_rolls_back_from_a_kerb) {
    Circuit circuit = circuit_with_kerb(true, 60, 0.5F);
    circuit_run(&circuit, 6);
    EXPECT(circuit_chassis(&circuit).velocity.z < 0 && circuit_chassis(&circuit).position.z < 3 - WHEELBASE / 2 - 0.2);
    circuit_close(&circuit);
}

TEST_ROUNDS(any_number_of_wheels_carry_it_and_drive_it, 3) {
    static const uint32_t counts[] = {3, 6, 12};
    CarPlan plan = plain_car();
    uint32_t count = plan.wheel_count = counts[_i], axles = (count + 1) / 2;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t axle = i / 2;
        plan.wheels[i] = wheel_default_spec();
        plan.wheels[i].position = (Vec3){i % 2 ? -0.8F : 0.8F, 0.22F, 2.6F * (float)axle / (float)(axles - 1) - 1.3F};
        plan.wheels[i].max_steer = axle == axles - 1 ? 0.5F : 0;
    }
    if (count == 3) plan.wheels[2].position.x = 0;
    Circuit circuit = circuit_with(plan, 60, true);
    circuit_run(&circuit, 3);
    EXPECT(circuit_chassis(&circuit).asleep);
    for (uint32_t i = 0; i < count; i++) {
        double share = count > 3 ? 1.0 / count : i == 2 ? 0.5 : 0.25;
        EXPECT_NEAR(load_of(&circuit, i), share * MASS * GRAVITY, 0.01 * share * MASS * GRAVITY);
    }
    circuit_drive(&circuit, (VehicleInput){.throttle = 0.4F, .steering = 0.3F});
    circuit_run(&circuit, 3);
    EXPECT(circuit_velocity(&circuit).z > 4 && circuit_chassis(&circuit).angular_velocity.y > 0.1);
    circuit_close(&circuit);
}
