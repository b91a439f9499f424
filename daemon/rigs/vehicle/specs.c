// What a vehicle has where it is told nothing, and the bundled car.
#include "daemon/rigs/vehicle/parts.h"

#include <stdio.h>

// m/s². Brakes and engines suit a vehicle's weight on Earth; springs suit its own world, unless that is all but
// weightless.
#define LEAST_GRAVITY 0.1F

// In radii.
#define WIDTH 0.7F
#define TRAVEL 0.75F

// The share of its travel that a wheel has at rest, and of the vehicle's mass that all its wheels have.
#define SAG 0.45F
#define WHEELS_MASS 0.06F
#define DAMPING_RATIO 0.45F
#define BAR_SHARE 0.4F // of its springs' stiffness

// In weights at the tread: of what a wheel bears, for its brakes; and of the whole, for the drivetrain. The two brakes
// together stop it at 0.95 g, which leaves the rear wheels turning under a low car.
#define FRONT_BRAKE 1.3F
#define REAR_BRAKE 0.6F
#define HANDBRAKE 3.0F
#define ENGINE_TORQUE 0.064F
#define LOCKING_TORQUE 0.05F

// rad/s²: of an engine with no load, at its greatest torque.
#define ENGINE_PICKUP 1250.0F

// What is suited stays within what may be given.
#define LEAST_MASS 1e-6F
#define LEAST_INERTIA 1e-12F
#define MOST_SUITED 1e11F

VehicleSpec vehicle_default_spec(void) {
    return (VehicleSpec){
        .frame = QUAT_IDENTITY,
        .engine = {TO_SUIT, TO_SUIT, .idle_speed = 90, .max_speed = 680, .braking = 0.15F, .curve_count = 6,
                   .torque_curve = {0.6F, 0.85F, 1, 1, 0.95F, 0.8F}},
        .gearbox = {.reverse = 3.4F,
                    .final_drive = 3.7F,
                    .shift_time = 0.2F,
                    .automatic = true,
                    .gear_count = 5,
                    .gears = {3.4F, 2.1F, 1.45F, 1.1F, 0.87F}},
        .differential = DIFFERENTIAL_LIMITED,
        .locking_torque = TO_SUIT,
        .steer_rate = 4,
        .ackermann = 1,
    };
}

WheelSpec wheel_default_spec(void) {
    return (WheelSpec){.radius = 0.33F,
                       .width = TO_SUIT,
                       .mass = TO_SUIT,
                       .inertia = TO_SUIT,
                       .max_travel = TO_SUIT,
                       .stiffness = TO_SUIT,
                       .damping = TO_SUIT,
                       .friction = 1,
                       .peak_grip = 1.15F,
                       .peak_slip_ratio = 0.1F,
                       .peak_slip_angle = 0.12F,
                       .rolling_resistance = 0.015F,
                       .drive = 1,
                       .brake_torque = TO_SUIT,
                       .handbrake_torque = TO_SUIT,
                       .partner = NONE};
}

static void suit(float *field, float value, float least) {
    if (*field == TO_SUIT) *field = float_clamp(value, least, MOST_SUITED);
}

// The shares of the weight that lie on a plane over the wheels' places, and balance about the centre of mass.
static void share_weight(const Vec3 *places, uint32_t count, float *shares) {
    Vec3 mean = {0, 0, 0}, spread = {1e-12F, 0, 1e-12F};
    for (uint32_t i = 0; i < count; i++) mean = vec_add_scaled(mean, places[i], 1 / (float)count);
    for (uint32_t i = 0; i < count; i++) {
        Vec3 off = vec_sub(places[i], mean);
        spread = vec_add(spread, vec_multiply(off, off));
    }
    for (uint32_t i = 0; i < count; i++) {
        Vec3 off = vec_sub(places[i], mean);
        float share = 1 / (float)count - mean.x * off.x / spread.x - mean.z * off.z / spread.z;
        shares[i] = float_clamp(share, 0.25F / (float)count, 1);
    }
}

static void suit_wheel(WheelSpec *wheel, float borne, float gravity, bool in_front) {
    float grip = borne * EARTH_GRAVITY * wheel->radius;
    suit(&wheel->width, WIDTH * wheel->radius, 1e-3F);
    suit(&wheel->inertia, wheel->mass * wheel->radius * wheel->radius / 2, LEAST_INERTIA);
    suit(&wheel->max_travel, TRAVEL * wheel->radius, 0);
    suit(&wheel->stiffness, wheel->max_travel > 0 ? borne * gravity / (SAG * wheel->max_travel) : 0, 0);
    suit(&wheel->damping, 2 * DAMPING_RATIO * sqrtf(wheel->stiffness * borne), 0);
    suit(&wheel->brake_torque, (in_front ? FRONT_BRAKE : REAR_BRAKE) * grip, 0);
    suit(&wheel->handbrake_torque, wheel->max_steer == 0 ? HANDBRAKE * grip : 0, 0);
}

void vehicle_suit(const World *world, BodyId chassis, VehicleSpec *spec, WheelSpec *wheels, uint32_t count) {
    BodyProperties body = body_properties(world, chassis);
    float gravity = vec_length(world_settings(world)->gravity) * fabsf(body_options(world, chassis).gravity_scale);
    Vec3 places[VEHICLE_MAX_WHEELS] = {0};
    float shares[VEHICLE_MAX_WHEELS], radius = 0;
    for (uint32_t i = 0; i < count; i++)
        places[i] = quat_unrotate(spec->frame, vec_sub(wheels[i].position, body.centre_of_mass));
    share_weight(places, count, shares);
    for (uint32_t i = 0; i < count; i++) {
        suit(&wheels[i].mass, WHEELS_MASS * body.mass / (float)count, LEAST_MASS);
        suit_wheel(&wheels[i], shares[i] * body.mass, gravity < LEAST_GRAVITY ? EARTH_GRAVITY : gravity,
                   places[i].z > 0);
        radius += wheels[i].radius / (float)count;
    }
    for (uint32_t i = 0; i < count; i++)
        if (wheels[i].partner != NONE)
            suit(&wheels[i].anti_roll, BAR_SHARE * (wheels[i].stiffness + wheels[wheels[i].partner].stiffness) / 2, 0);
    float grip = body.mass * EARTH_GRAVITY * radius;
    suit(&spec->engine.max_torque, ENGINE_TORQUE * grip, 0);
    suit(&spec->engine.inertia, spec->engine.max_torque / ENGINE_PICKUP, LEAST_INERTIA);
    suit(&spec->locking_torque, LOCKING_TORQUE * grip, 0);
}

// The bundled car

// A solid that is the same on both sides, from the corners of its left one.
static Shape *mirrored_hull(const Vec3 *left, uint32_t count) {
    Vec3 points[16];
    for (uint32_t i = 0; i < count; i++) {
        points[i] = left[i];
        points[count + i] = (Vec3){-left[i].x, left[i].y, left[i].z};
    }
    ShapeError error;
    return shape_hull(points, 2 * count, &error);
}

void car_shapes(Shape *shapes[CAR_COLLIDERS]) {
    static const Vec3 body[] = {{0.8F, 0.24F, -1.6F},   {0.8F, 0.24F, 1.6F}, {0.8F, 0.42F, 2.0625F},
                                {0.8F, 0.68F, 2.0625F}, {0.8F, 0.88F, 0.9F}, {0.8F, 0.88F, -2.0625F},
                                {0.8F, 0.42F, -2.0625F}};
    static const Vec3 cabin[] = {
        {0.76F, 0.88F, 0.85F}, {0.62F, 1.36F, 0.15F}, {0.62F, 1.36F, -0.95F}, {0.76F, 0.88F, -1.6F}};
    shapes[0] = mirrored_hull(body, COUNT_OF(body));
    shapes[1] = mirrored_hull(cabin, COUNT_OF(cabin));
}

// In the vehicle's frame. With nothing solid, they are the bundled car's.
static Bounds bounds_of(const ColliderDef *colliders, uint32_t count, Quat frame) {
    Bounds whole = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < count; i++) {
        const ColliderDef *collider = &colliders[i];
        Pose pose = pose_compose((Pose){{0, 0, 0}, quat_inverse(frame)}, collider->pose);
        if (!collider->sensor) whole = bounds_union(whole, shape_bounds(collider->shape, pose));
    }
    if (!isfinite(whole.low.x)) return (Bounds){{-0.8F, 0.24F, -2.0625F}, {0.8F, 1.36F, 2.0625F}};
    Vec3 most = {1e3F, 1e3F, 1e3F}, least = vec_negate(most);
    return (Bounds){vec_max(vec_min(whole.low, most), least), vec_max(vec_min(whole.high, most), least)};
}

// The rear tyres grip a little more, so that it runs wide at its limit rather than spins.
void car_wheels(const ColliderDef *colliders, uint32_t count, Quat frame, WheelSpec wheels[CAR_WHEELS]) {
    Bounds box = bounds_of(colliders, count, frame);
    float length = box.high.z - box.low.z, radius = float_clamp(0.08F * length, 0.01F, 100);
    for (uint32_t i = 0; i < CAR_WHEELS; i++) {
        bool front = i < 2, left = i % 2 == 0;
        WheelSpec *wheel = &wheels[i];
        *wheel = wheel_default_spec();
        snprintf(wheel->name, sizeof wheel->name, "%s_%s", front ? "front" : "rear", left ? "left" : "right");
        Vec3 place = {left ? box.high.x : box.low.x, box.low.y - 0.065F * radius,
                      (box.low.z + box.high.z) / 2 + (front ? 0.315F : -0.315F) * length};
        wheel->position = quat_rotate(frame, place);
        wheel->radius = radius;
        wheel->friction = front ? 1 : 1.15F;
        wheel->max_steer = front ? 0.6F : 0;
        wheel->drive = front ? 0.4F : 0.6F;
        wheel->anti_roll = TO_SUIT;
        wheel->partner = i ^ 1;
    }
}
