// The bundled car, without the daemon.
#pragma once

#include "daemon/rigs/vehicle/vehicle.h"

typedef struct {
    BodyDef chassis; // without colliders
    Vec3 centre;     // of mass
    VehicleSpec spec;
    WheelSpec wheels[12];
    uint32_t wheel_count;
} CarPlan;

CarPlan car_plan(Position position);
Vehicle car_build(World *world, CarPlan plan);

// These two go around a step. The second returns how many wheels came off.
void cars_before_step(World *world, Vehicle *cars, uint32_t count);
uint32_t cars_after_step(World *world, Vehicle *cars, uint32_t count);
