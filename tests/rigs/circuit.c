#include "tests/rigs/circuit.h"

const float TICK_RATES[3] = {60, 30, 240};

Circuit circuit_open(float tick_rate, bool sleep) {
    Circuit circuit = {.lab = lab_open()};
    circuit.world = circuit.lab.world;
    WorldSettings settings = *world_settings(circuit.world);
    settings.tick_rate = tick_rate;
    settings.sleep = sleep;
    world_configure(circuit.world, &settings);
    return circuit;
}

Circuit circuit_with(CarPlan plan, float tick_rate, bool sleep) {
    Circuit circuit = circuit_open(tick_rate, sleep);
    lab_static(&circuit.lab, shape_box((Vec3){5000, 1, 5000}), (Position){0, -1, 0});
    circuit.car = car_build(circuit.world, plan);
    return circuit;
}

void circuit_close(Circuit *circuit) {
    vehicle_free(&circuit->car);
    lab_free(&circuit->lab);
}

uint32_t circuit_run(Circuit *circuit, double seconds) {
    uint32_t lost = 0;
    for (long ticks = lround(seconds * world_settings(circuit->world)->tick_rate); ticks > 0; ticks--) {
        cars_before_step(circuit->world, &circuit->car, 1);
        lab_run(&circuit->lab, 1);
        lost += cars_after_step(circuit->world, &circuit->car, 1);
    }
    return lost;
}

void circuit_drive(Circuit *circuit, VehicleInput input) {
    vehicle_set_input(circuit->world, &circuit->car, input);
}

CarPlan plain_car(void) {
    CarPlan plan = car_plan((Position){0, 0, 0});
    plan.centre = (Vec3){0, CENTRE_HEIGHT, 0};
    plan.spec = vehicle_default_spec();
    plan.spec.differential = DIFFERENTIAL_OPEN;
    EACH_WHEEL(wheel, plan) {
        wheel->position =
            (Vec3){copysignf(TRACK / 2, wheel->position.x), RADIUS - SAG, copysignf(WHEELBASE / 2, wheel->position.z)};
        wheel->radius = RADIUS;
        wheel->inertia = WHEEL_INERTIA;
        wheel->stiffness = SPRING;
        wheel->friction = GRIP;
        wheel->rolling_resistance = wheel->anti_roll = 0;
        wheel->brake_torque = 20000;
        wheel->drive = 1;
    }
    return plan;
}

BodyState circuit_chassis(const Circuit *circuit) {
    return body_state(circuit->world, circuit->car.chassis);
}

WheelStatus circuit_wheel(const Circuit *circuit, uint32_t index) {
    return vehicle_wheel_status(circuit->world, &circuit->car.wheels.items[index]);
}

Vec3 circuit_velocity(const Circuit *circuit) {
    return quat_unrotate(circuit_chassis(circuit).rotation, circuit_chassis(circuit).velocity);
}
