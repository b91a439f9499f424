// Torque, the engine, the gearbox and the differentials, against mechanics.
#include "tests/rigs/circuit.h"

#define TURNING_MASS (4 * WHEEL_INERTIA / (RADIUS * RADIUS))

static double gain_over(Circuit *circuit, double seconds) {
    double before = circuit_chassis(circuit).velocity.z;
    circuit_run(circuit, seconds);
    return (circuit_chassis(circuit).velocity.z - before) / seconds;
}

TEST_ROUNDS(torque_speeds_up_its_mass_and_its_wheels, 3) {
    CarPlan plan = plain_car();
    EACH_WHEEL(wheel, plan) wheel->inertia = 10;
    Circuit circuit = circuit_with(plan, TICK_RATES[_i], true);
    circuit_run(&circuit, 1);
    EXPECT(circuit_chassis(&circuit).asleep);
    for (uint32_t i = 0; i < 4; i++) circuit.car.wheels.items[i].torque = 200;
    circuit_run(&circuit, 1);
    double right = 4 * 200 / RADIUS / (MASS + 10 * TURNING_MASS);
    EXPECT_NEAR(gain_over(&circuit, 2), right, 0.005 * right);
    circuit_close(&circuit);
}

static CarPlan manual_car(float torque) {
    CarPlan plan = plain_car();
    plan.spec.engine = (EngineSpec){torque, 0.2F, 90, 600, 0.2F, 1, {1}};
    plan.spec.gearbox = (GearboxSpec){3, 4, 0.25F, false, 2, {3, 1.5F}};
    return plan;
}

TEST_ROUNDS(each_gear_multiplies_the_engines_torque_and_inertia_up_to_its_limit, 9) {
    static const int gears[] = {1, 2, -1};
    static const double ratios[] = {12, 6, -12};
    double ratio = ratios[_i % 3];
    CarPlan plan = manual_car(100);
    plan.chassis.velocity.z = (float)(150 * RADIUS / ratio);
    Circuit circuit = circuit_with(plan, TICK_RATES[_i / 3], false);
    circuit_drive(&circuit, (VehicleInput){.throttle = 1, .gear = gears[_i % 3]});
    circuit_run(&circuit, 1);
    double right = 100 * ratio / RADIUS / (MASS + TURNING_MASS + 0.2 * ratio * ratio / (RADIUS * RADIUS));
    EXPECT_NEAR(gain_over(&circuit, 1), right, 0.01 * fabs(right));
    EXPECT_NEAR(circuit.car.motion.engine_speed, circuit_wheel(&circuit, 0).spin * ratio, 8);
    circuit_run(&circuit, 20);
    EXPECT_NEAR(circuit_chassis(&circuit).velocity.z, 600 / ratio * RADIUS, 0.05);
    circuit_close(&circuit);
}

TEST(a_shift_cuts_the_torque_and_a_shut_throttle_brakes) {
    CarPlan plan = manual_car(100);
    plan.chassis.velocity.z = 14;
    Circuit circuit = circuit_with(plan, 60, false);
    circuit_drive(&circuit, (VehicleInput){.gear = 1});
    circuit_run(&circuit, 0.5);
    double torque = -0.2 * 100 * (circuit.car.motion.engine_speed - 90) / (600 - 90);
    EXPECT_NEAR(gain_over(&circuit, 0.1), torque * 12 / RADIUS / (MASS + TURNING_MASS + 0.2 * 144 / (RADIUS * RADIUS)),
                0.01);
    circuit_drive(&circuit, (VehicleInput){.throttle = 1, .gear = 2});
    EXPECT_NEAR(gain_over(&circuit, 0.25), 0, 0.05);
    EXPECT(gain_over(&circuit, 0.25) > 1);
    circuit_close(&circuit);
}

TEST(in_neutral_the_engine_revs_by_its_own_inertia) {
    Circuit circuit = circuit_with(manual_car(100), 60, true);
    circuit_drive(&circuit, (VehicleInput){.throttle = 1});
    circuit_run(&circuit, 0.5);
    EXPECT_NEAR(circuit.car.motion.engine_speed, 90 + 100 / 0.2 * 0.5, 0.1);
    EXPECT_NEAR(circuit_chassis(&circuit).velocity.z, 0, 1e-4);
    circuit_close(&circuit);
}

TEST(an_automatic_goes_up_through_its_gears_and_brakes_into_reverse) {
    Circuit circuit = circuit_with(car_plan((Position){0, 0, 0}), 60, true);
    circuit_drive(&circuit, (VehicleInput){.throttle = 1});
    for (int32_t i = 0, gear = 0; i < 400; i++) {
        circuit_run(&circuit, 0.1);
        EXPECT(circuit.car.motion.gear == gear || circuit.car.motion.gear == gear + 1);
        gear = circuit.car.motion.gear;
    }
    EXPECT(circuit.car.motion.gear == 5);
    circuit_drive(&circuit, (VehicleInput){.throttle = -1});
    EXPECT(gain_over(&circuit, 2) < -8);
    circuit_run(&circuit, 7);
    EXPECT(circuit.car.motion.gear == -1 && circuit_velocity(&circuit).z < -5);
    circuit_drive(&circuit, (VehicleInput){.brake = 1});
    circuit_run(&circuit, 5);
    EXPECT(circuit.car.motion.gear == 0 && circuit_chassis(&circuit).asleep);
    circuit_close(&circuit);
}

// The rear wheels drive, and the left ones are on ice. An open differential gives both what the ice takes, and the rest
// spins the wheel up; friction adds its torque to the other; and a lock lets that one take all.
TEST_ROUNDS(on_split_friction_each_differential_passes_its_own_torque, 9) {
    Differential differential = (Differential)(_i % 3);
    CarPlan plan = manual_car(50);
    plan.spec.differential = differential;
    plan.spec.locking_torque = 150;
    plan.wheels[FRONT_LEFT].drive = plan.wheels[FRONT_RIGHT].drive = 0;
    Circuit circuit = circuit_open(TICK_RATES[_i / 3], false);
    ColliderDef ice = collider_default_def(shape_box((Vec3){50, 1, 500}));
    ice.surface = lab_surface(&circuit.lab, (Surface){.friction = 0.03F});
    lab_add_with(&circuit.lab, lab_def(BODY_STATIC, (Position){50, -1, 0}), ice);
    lab_static(&circuit.lab, shape_box((Vec3){50, 1, 500}), (Position){-50, -1, 0});
    circuit.car = car_build(circuit.world, plan);
    circuit_drive(&circuit, (VehicleInput){.throttle = 1, .gear = 1});
    circuit_run(&circuit, differential == DIFFERENTIAL_LOCKED ? 1 : 4);
    WheelStatus left = circuit_wheel(&circuit, REAR_LEFT), right = circuit_wheel(&circuit, REAR_RIGHT);
    if (differential == DIFFERENTIAL_LOCKED) {
        EXPECT(left.spin == right.spin && right.reading.along > 10 * left.reading.along);
        EXPECT_NEAR(gain_over(&circuit, 0.3), 50 * 12 / RADIUS / (MASS + TURNING_MASS), 0.02);
    } else {
        EXPECT_NEAR(left.reading.along, GRIP * 0.03 / 0.6 * left.reading.load, 1);
        EXPECT_NEAR((left.spin + right.spin) / 2 * 12, 600, 10);
        EXPECT_NEAR((right.reading.along - left.reading.along) * RADIUS, differential == DIFFERENTIAL_OPEN ? 0 : 150,
                    6);
    }
    circuit_close(&circuit);
}

TEST(drag_slows_it_by_the_square_of_its_speed) {
    CarPlan plan = plain_car();
    plan.spec.drag = 2;
    plan.chassis.velocity.z = 40;
    Circuit circuit = circuit_with(plan, 60, false);
    circuit_run(&circuit, 5);
    EXPECT_NEAR(circuit_chassis(&circuit).velocity.z, 1 / (1 / 40.0 + 2 * 5 / (MASS + TURNING_MASS)), 0.05);
    circuit_close(&circuit);
}
