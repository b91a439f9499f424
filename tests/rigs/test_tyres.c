// Tyres, brakes and steering, against mechanics.
#include "tests/rigs/circuit.h"

#define DEGREE (PI / 180)

// On 0, 5 and 15 degrees, facing downhill and across; with rays at each tick rate, and then with shapes.
TEST_ROUNDS(braked_on_a_slope_it_neither_creeps_nor_shakes, 24) {
    static const float slopes[] = {0, 5 * DEGREE, 15 * DEGREE};
    Quat slope = quat_from_turn((Vec3){slopes[_i % 3], 0, 0});
    Circuit circuit = circuit_open(TICK_RATES[_i / 6 % 3], false);
    BodyDef ground = lab_def(BODY_STATIC, position_add((Position){0, 0, 0}, quat_rotate(slope, (Vec3){0, -1, 0})));
    ground.rotation = slope;
    lab_add(&circuit.lab, ground, shape_box((Vec3){50, 1, 50}));
    CarPlan plan = plain_car();
    plan.chassis.rotation = quat_multiply(slope, quat_from_turn((Vec3){0, _i / 3 % 2 ? PI / 2 : 0, 0}));
    EACH_WHEEL(wheel, plan) wheel->by_shape = _i >= 18;
    circuit.car = car_build(circuit.world, plan);
    circuit_drive(&circuit, (VehicleInput){.brake = 1});
    circuit_run(&circuit, 3);
    Position settled = circuit_chassis(&circuit).position;
    EXPECT(vec_length(position_sub(settled, (Position){0, 0, 0})) < 0.03);
    for (int i = 0; i < 300; i++) {
        circuit_run(&circuit, 0.1);
        EXPECT_NEAR(vec_length(circuit_chassis(&circuit).velocity), 0, 1e-3);
    }
    EXPECT_NEAR(vec_length(position_sub(circuit_chassis(&circuit).position, settled)), 0, 5e-3);
    circuit_close(&circuit);
}

static double locked_stop(float tick_rate, float heading, float friction) {
    CarPlan plan = plain_car();
    plan.chassis.rotation = quat_from_turn((Vec3){0, heading, 0});
    plan.chassis.velocity = quat_rotate(plan.chassis.rotation, (Vec3){0, 0, 20});
    Circuit circuit = circuit_with(plan, tick_rate, true);
    surface_set(circuit.world, 0, (Surface){.friction = friction});
    circuit_drive(&circuit, (VehicleInput){.brake = 1});
    circuit_run(&circuit, 1);
    EXPECT_NEAR(circuit_wheel(&circuit, FRONT_LEFT).slip_ratio, -1, 1e-3);
    circuit_run(&circuit, 7);
    EXPECT(circuit_chassis(&circuit).asleep);
    double distance = vec_length(lab_place(&circuit.lab, circuit.car.chassis));
    circuit_close(&circuit);
    return distance;
}

TEST_ROUNDS(locked_wheels_stop_it_alike_at_any_heading, 3) {
    double along = locked_stop(TICK_RATES[_i], 0, 0.6F);
    EXPECT_NEAR(along, 20 * 20 / (2 * GRIP * GRAVITY), 0.01 * 25.5);
    EXPECT_NEAR(locked_stop(TICK_RATES[_i], 0.01F * DEGREE, 0.6F), along, 0.001 * along);
    EXPECT_NEAR(locked_stop(TICK_RATES[_i], 30 * DEGREE, 0.6F), along, 0.001 * along);
}

TEST(grip_is_in_proportion_to_the_surfaces_friction) {
    EXPECT_NEAR(locked_stop(60, 0, 0.3F), 20 * 20 / (GRIP * GRAVITY), 0.5);
}

TEST_ROUNDS(at_a_crawl_it_turns_about_the_line_of_its_rear_axle, 6) {
    CarPlan plan = plain_car();
    plan.chassis.velocity.z = 1;
    float steering = _i % 2 ? -0.8F : 0.8F;
    Circuit circuit = circuit_with(plan, TICK_RATES[_i / 2], false);
    circuit_drive(&circuit, (VehicleInput){.steering = steering});
    circuit_run(&circuit, 3);
    double radius = WHEELBASE / tan(steering * 0.6),
           found = circuit_velocity(&circuit).z / circuit_chassis(&circuit).angular_velocity.y;
    EXPECT_NEAR(found, radius, 0.01 * fabs(radius));
    EXPECT_NEAR(circuit_wheel(&circuit, FRONT_LEFT).steer, atan(WHEELBASE / (radius - TRACK / 2)), 1e-4);
    EXPECT_NEAR(circuit_wheel(&circuit, FRONT_RIGHT).steer, atan(WHEELBASE / (radius + TRACK / 2)), 1e-4);
    double inner = circuit_wheel(&circuit, REAR_LEFT).spin, outer = circuit_wheel(&circuit, REAR_RIGHT).spin;
    EXPECT_NEAR(inner / outer, (radius - TRACK / 2) / (radius + TRACK / 2), 0.01);
    circuit_close(&circuit);
}

static double slip_curve(double slip, double peak) {
    double past = fmin(fmax(slip - 1, 0) / 3, 1);
    return slip < 1 ? peak * slip * (2 - slip) : peak + (1 - peak) * past * past * (3 - 2 * past);
}

// It is held to a slip angle, as on a testing machine, and braked by more in each round.
TEST_ROUNDS(in_combined_slip_the_force_follows_the_curve_within_one_circle, 4) {
    static const float angles[] = {0.02F, 0.06F, 0.12F, 0.25F, 0.7F}, brakes[] = {0, 250, 500, 20000};
    for (size_t i = 0; i < COUNT_OF(angles); i++) {
        CarPlan plan = plain_car();
        BodyOptions options = body_default_options();
        options.rotation_locks = LOCK_ALL;
        plan.chassis.options = &options;
        Vec3 velocity = plan.chassis.velocity = (Vec3){30 * tanf(angles[i]), 0, 30};
        EACH_WHEEL(wheel, plan) wheel->brake_torque = brakes[_i];
        Circuit circuit = circuit_with(plan, 240, false);
        circuit_drive(&circuit, (VehicleInput){.brake = 1});
        for (int tick = 0; tick < 240; tick++) {
            velocity.y = circuit_chassis(&circuit).velocity.y;
            body_set_velocity(circuit.world, circuit.car.chassis, velocity, (Vec3){0, 0, 0});
            circuit_run(&circuit, 1.0 / 240);
        }
        WheelStatus wheel = circuit_wheel(&circuit, FRONT_LEFT);
        double slip = hypot(wheel.slip_ratio / 0.1, tanf(wheel.slip_angle) / tan(0.12));
        EXPECT_NEAR(wheel.slip_angle, angles[i], 3e-3);
        EXPECT_NEAR(hypotf(wheel.reading.along, wheel.reading.across) / wheel.reading.load,
                    GRIP * slip_curve(slip, 1.15), 0.02);
        if (wheel.spin > 1) EXPECT_NEAR(wheel.reading.along, -brakes[_i] / RADIUS, 15);
        if (_i == 3) EXPECT_NEAR(wheel.reading.across / wheel.reading.along, tanf(angles[i]), 0.02);
        circuit_close(&circuit);
    }
}

TEST(the_handbrake_locks_the_rear_wheels_alone) {
    CarPlan plan = plain_car();
    plan.chassis.velocity.z = 20;
    Circuit circuit = circuit_with(plan, 60, false);
    circuit_drive(&circuit, (VehicleInput){.handbrake = 1});
    circuit_run(&circuit, 0.5);
    EXPECT_NEAR(circuit_wheel(&circuit, REAR_LEFT).spin, 0, 1e-3);
    EXPECT_NEAR(circuit_wheel(&circuit, FRONT_LEFT).spin * RADIUS, circuit_velocity(&circuit).z, 0.1);
    circuit_close(&circuit);
}

TEST(rolling_resistance_slows_it_by_so_many_g) {
    CarPlan plan = plain_car();
    plan.chassis.velocity.z = 5;
    EACH_WHEEL(wheel, plan) wheel->rolling_resistance = 0.02F;
    Circuit circuit = circuit_with(plan, 60, true);
    surface_set(circuit.world, 0, (Surface){.friction = 0.6F, .rolling_resistance = 0.03F});
    circuit_run(&circuit, 4);
    EXPECT_NEAR(circuit_velocity(&circuit).z, 5 - 4 * 0.05 * GRAVITY * MASS / (MASS + 4 / (RADIUS * RADIUS)), 0.02);
    circuit_run(&circuit, 8);
    EXPECT(circuit_chassis(&circuit).asleep);
    circuit_close(&circuit);
}

// Flat out, with the steering thrown from lock to lock, then the brakes, and then the handbrake.
TEST_ROUNDS(the_bundled_car_is_quick_and_stays_on_its_wheels, 3) {
    Circuit circuit = circuit_with(car_plan((Position){0, 0, 0}), TICK_RATES[_i], true);
    circuit_drive(&circuit, (VehicleInput){.throttle = 1});
    circuit_run(&circuit, 8);
    EXPECT(circuit_velocity(&circuit).z > 100 / 3.6 && fabs(circuit_chassis(&circuit).position.x) < 0.1);
    for (int i = 0; i < 160; i++) {
        circuit_drive(&circuit, (VehicleInput){(float)(i < 100), i / 15 % 2 ? 1 : -1, (float)(i >= 100 && i < 110),
                                               (float)(i >= 140), 0});
        circuit_run(&circuit, 0.1);
        Vec3 velocity = circuit_velocity(&circuit);
        EXPECT(quat_rotate(circuit_chassis(&circuit).rotation, (Vec3){0, 1, 0}).y > 0.99);
        if (i < 100) EXPECT_NEAR(velocity.x / velocity.z, 0, 0.3);
    }
    circuit_close(&circuit);
}
