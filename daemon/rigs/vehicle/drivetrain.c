// The engine and the gearbox. The clutch is automatic: it slips while the wheels would hold the engine under its idle.
#include "daemon/rigs/vehicle/parts.h"

// m/s: under this speed an automatic gearbox goes between forward, neutral and reverse.
#define STANDSTILL 0.5F

// As shares of the engine's max_speed: where it shifts up with the throttle shut and wide open.
#define EASY_SHIFT 0.5F
#define HARD_SHIFT 0.92F
// It shifts down once the lower gear would be under this share of that.
#define DOWNSHIFT 0.8F

// Of the engine's speed to the wheels'; negative in reverse.
static float ratio_of(const GearboxSpec *gearbox, int32_t gear) {
    if (gear == 0) return 0;
    return gearbox->final_drive * (gear < 0 ? -gearbox->reverse : gearbox->gears[gear - 1]);
}

static float full_torque(const EngineSpec *engine, float speed) {
    float place = float_clamp(speed / engine->max_speed, 0, 1) * (float)(engine->curve_count - 1);
    uint32_t below = (uint32_t)place, above = below + 1 < engine->curve_count ? below + 1 : below;
    const float *curve = engine->torque_curve;
    return engine->max_torque * (curve[below] + (curve[above] - curve[below]) * (place - (float)below));
}

static float engine_torque(const EngineSpec *engine, float speed, float throttle) {
    float over_idle = float_clamp((speed - engine->idle_speed) / (engine->max_speed - engine->idle_speed), 0, 1);
    return throttle * full_torque(engine, speed) - (1 - throttle) * engine->braking * engine->max_torque * over_idle;
}

// It goes by the speed over the ground, so that wheelspin does not shift it.
static int32_t forward_gear(const Vehicle *vehicle, float rolling_spin) {
    const GearboxSpec *gearbox = &vehicle->spec.gearbox;
    float throttle = float_max(vehicle->input.throttle, 0);
    float top = vehicle->spec.engine.max_speed * (EASY_SHIFT + (HARD_SHIFT - EASY_SHIFT) * throttle);
    int32_t gear = vehicle->motion.gear > 1 ? vehicle->motion.gear : 1;
    while (gear > 1 && rolling_spin * ratio_of(gearbox, gear - 1) < DOWNSHIFT * top) gear--;
    while (gear < (int32_t)gearbox->gear_count && rolling_spin * ratio_of(gearbox, gear) > top) gear++;
    return gear;
}

static int32_t automatic_gear(const Vehicle *vehicle, float speed, float radius) {
    float throttle = vehicle->input.throttle;
    int32_t gear = vehicle->motion.gear;
    if (throttle < 0 && speed < STANDSTILL) return -1;
    if (throttle == 0 && fabsf(speed) < STANDSTILL) return 0;
    if (gear > 0 ? vehicle->motion.shift_left > 0 : throttle <= 0 || speed < -STANDSTILL) return gear;
    return forward_gear(vehicle, radius > 0 ? speed / radius : 0);
}

// Only a change between forward gears takes time.
static void change_gear(Vehicle *vehicle, int32_t gear, float seconds) {
    VehicleMotion *motion = &vehicle->motion;
    motion->shift_left = motion->shift_left > 1.5F * seconds ? motion->shift_left - seconds : 0;
    if (gear != motion->gear) motion->shift_left = gear > 0 && motion->gear > 0 ? vehicle->spec.gearbox.shift_time : 0;
    motion->gear = gear;
}

static float locking_of(const Vehicle *vehicle) {
    if (vehicle->spec.differential == DIFFERENTIAL_LOCKED) return NO_LIMIT;
    bool grips = vehicle->spec.differential == DIFFERENTIAL_LIMITED && vehicle->motion.gear != 0;
    return grips ? vehicle->spec.locking_torque : 0;
}

// The torque holds for a tick, so it is kept to what would take unloaded wheels to the engine's limit, or to rest.
static void drive_shaft(Vehicle *vehicle, DrivenWheels wheels, float throttle, float seconds) {
    const EngineSpec *engine = &vehicle->spec.engine;
    float ratio = ratio_of(&vehicle->spec.gearbox, vehicle->motion.gear), speed = wheels.spin * ratio;
    vehicle->shaft.inertia = speed >= engine->idle_speed ? engine->inertia * ratio * ratio : 0;
    vehicle->motion.engine_speed = float_clamp(speed, engine->idle_speed, engine->max_speed);
    float per_speed = (wheels.inertia + vehicle->shaft.inertia) / (ratio * ratio * seconds);
    float torque = engine_torque(engine, vehicle->motion.engine_speed, throttle);
    float most = float_max(engine->max_speed - speed, 0) * per_speed, least = -float_max(speed, 0) * per_speed;
    vehicle->shaft.torque = ratio * float_clamp(torque, least, most);
}

float drivetrain_advance(Vehicle *vehicle, DrivenWheels wheels, float speed, float seconds) {
    const EngineSpec *engine = &vehicle->spec.engine;
    VehicleMotion *motion = &vehicle->motion;
    bool automatic = vehicle->spec.gearbox.automatic;
    change_gear(vehicle, automatic ? automatic_gear(vehicle, speed, wheels.radius) : vehicle->input.gear, seconds);
    float pedal = fabsf(vehicle->input.throttle);
    bool opposes = automatic && vehicle->input.throttle * (float)motion->gear <= 0;
    float throttle = opposes ? 0 : pedal, next = motion->engine_speed;

    vehicle->shaft = (Driveshaft){.locking = locking_of(vehicle)};
    if (motion->shift_left > 0) {
        float matched = wheels.spin * ratio_of(&vehicle->spec.gearbox, motion->gear);
        next += (matched - next) * float_min(seconds / motion->shift_left, 1);
    } else if (motion->gear == 0 || wheels.inertia == 0) {
        next += engine_torque(engine, next, throttle) * seconds / engine->inertia;
    } else {
        drive_shaft(vehicle, wheels, throttle, seconds);
        next = motion->engine_speed;
    }
    motion->engine_speed = float_clamp(next, engine->idle_speed, engine->max_speed);
    return opposes ? pedal : 0;
}
