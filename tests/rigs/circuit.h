// A world with one vehicle in it.
#pragma once

#include "tests/support/test.h"
#include "tests/worlds/cars.h"
#include "tests/worlds/lab.h"

enum { FRONT_LEFT, FRONT_RIGHT, REAR_LEFT, REAR_RIGHT };

// The plain car.
#define MASS 1200.0
#define WHEELBASE 2.6
#define TRACK 1.6
#define CENTRE_HEIGHT 0.5
#define RADIUS 0.33
#define GRIP 0.8
#define SPRING 30000.0
#define SAG (MASS * GRAVITY / 4 / SPRING)
#define WHEEL_INERTIA 1.0

// NOLINTBEGIN(bugprone-macro-parentheses): `wheel` is a name
#define EACH_WHEEL(wheel, plan)                                                                                        \
    for (WheelSpec *wheel = (plan).wheels; wheel < (plan).wheels + (plan).wheel_count; wheel++)
// NOLINTEND(bugprone-macro-parentheses)

typedef struct {
    Lab lab;
    World *world;
    Vehicle car;
} Circuit;

// For tests that take a round at each.
extern const float TICK_RATES[3];

Circuit circuit_open(float tick_rate, bool sleep);
// With a floor at y = 0, and this car on it.
Circuit circuit_with(CarPlan plan, float tick_rate, bool sleep);
void circuit_close(Circuit *circuit);
// Returns how many wheels came off.
uint32_t circuit_run(Circuit *circuit, double seconds);
void circuit_drive(Circuit *circuit, VehicleInput input);

// It stands level at the origin, with an open differential and brakes that lock, and has no drag, resistance or bars.
CarPlan plain_car(void);

BodyState circuit_chassis(const Circuit *circuit);
WheelStatus circuit_wheel(const Circuit *circuit, uint32_t index);
// In the chassis's frame.
Vec3 circuit_velocity(const Circuit *circuit);
