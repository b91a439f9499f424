// Between the vehicle's own files.
#pragma once

#include "daemon/rigs/gravity.h"
#include "daemon/rigs/vehicle/vehicle.h"

// In the world.
static inline Quat vehicle_rotation(const World *world, const Vehicle *vehicle) {
    return quat_multiply(body_state(world, vehicle->chassis).rotation, vehicle->spec.frame);
}

// vehicle.c

void vehicle_mount_wheel(World *world, const Vehicle *vehicle, const VehicleWheel *wheel);
// Sets a wheel that is on rolling as fast as the chassis goes.
void vehicle_roll_wheel(World *world, const Vehicle *vehicle, const VehicleWheel *wheel);

// steering.c

// Takes a tick, and gives each wheel's angle.
void steering_advance(const World *world, Vehicle *vehicle, float speed, float *angles);

// drivetrain.c

// The driven wheels, by their shares.
typedef struct {
    float spin, radius;
    float inertia; // that the shaft feels of them
} DrivenWheels;

// Takes a tick, and sets the vehicle's `shaft`. Returns how hard a throttle that is against its motion brakes it.
float drivetrain_advance(Vehicle *vehicle, DrivenWheels wheels, float speed, float seconds);
