// Random driving over rough ground.
#include "tests/rigs/circuit.h"
#include "tests/worlds/terrain.h"

// A bowl, which keeps it in.
static float rough(float x, float z) {
    return 0.004F * (x * x + z * z) + 0.3F * sinf(0.5F * x) * cosf(0.4F * z) + 0.04F * sinf(3.1F * x + 2.3F * z);
}

static double energy_of(const Circuit *circuit) {
    double energy = body_kinetic_energy(circuit->world, circuit->car.chassis) +
                    MASS * GRAVITY * body_centre_of_mass(circuit->world, circuit->car.chassis).y;
    for (uint32_t i = 0; i < 4; i++) {
        WheelStatus wheel = circuit_wheel(circuit, i);
        energy += (WHEEL_INERTIA * wheel.spin * wheel.spin + SPRING * wheel.reading.travel * wheel.reading.travel) / 2;
        double twist = wheel.reading.travel - circuit_wheel(circuit, i ^ 1).reading.travel;
        energy += circuit->car.wheels.items[i].spec.anti_roll * twist * twist / 4;
    }
    return energy;
}

// Returns the work that its torques did.
static double drive_a_tick(Circuit *circuit, double tick) {
    double work = 0;
    for (int half = 0; half < 2; half++) {
        for (uint32_t i = 0; i < 4; i++)
            work += circuit->car.wheels.items[i].torque * circuit_wheel(circuit, i).spin * tick / 2;
        if (half == 0) circuit_run(circuit, tick);
    }
    return work;
}

TEST_ROUNDS(it_gains_no_energy_but_from_its_torques, 12) {
    Random random = {(uint64_t)_i + 1};
    double tick = 1 / TICK_RATES[_i % 3];
    Circuit circuit = circuit_open(TICK_RATES[_i % 3], false);
    lab_static(&circuit.lab, terrain_shape(SHAPE_HEIGHTFIELD, 200, rough), (Position){-50, 0, -50});
    CarPlan plan = plain_car();
    plan.chassis.position.y = 0.6;
    plan.chassis.velocity.z = random_between(&random, 4, 10);
    EACH_WHEEL(wheel, plan) wheel->by_shape = _i / 3 % 2, wheel->anti_roll = _i < 6 ? 0 : 15000;
    circuit.car = car_build(circuit.world, plan);
    double spare = energy_of(&circuit), least = spare, work = 0;
    for (int change = 0; change < 16; change++) {
        float brake = random_below(&random, 8) == 0 ? 0.05F : 0;
        circuit_drive(&circuit, (VehicleInput){.steering = random_between(&random, -1, 1), .brake = brake});
        float most = random_below(&random, 2) ? 400 : 0;
        for (uint32_t i = 0; i < 4; i++) circuit.car.wheels.items[i].torque = random_between(&random, -0.3F, 1) * most;
        for (int i = 0; i * tick < 0.5; i++) {
            work += drive_a_tick(&circuit, tick);
            spare = energy_of(&circuit) - work;
            // What would lift it by a centimetre.
            EXPECT_NEAR(fmax(spare - least, 0), 0, MASS * GRAVITY * 0.01);
            least = fmin(spare, least);
        }
    }
    EXPECT(isfinite(spare) && !circuit_chassis(&circuit).disabled);
    circuit_close(&circuit);
}
