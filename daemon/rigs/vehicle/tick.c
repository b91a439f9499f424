// A vehicle's tick: what its inputs ask of each wheel, and what that wheel is to roll on.
#include "daemon/rigs/vehicle/parts.h"

// m/s: there is no drag under this speed, since a held force would keep the chassis awake.
#define LEAST_DRAG_SPEED 1.0F

// It is being driven, even if it does not move.
static bool is_busy(const Vehicle *vehicle) {
    bool steers = vehicle->input.steering != vehicle->motion.steering && vehicle->spec.steer_rate > 0;
    if (vehicle->input.throttle != 0 || steers) return true;
    for (uint32_t i = 0; i < vehicle->wheels.count; i++)
        if (vehicle->wheels.items[i].torque != 0 && vehicle->wheels.items[i].fit == WHEEL_ON) return true;
    return false;
}

static bool needs_tick(const World *world, const Vehicle *vehicle) {
    if (!body_exists(world, vehicle->chassis) || body_type(world, vehicle->chassis) != BODY_DYNAMIC) return false;
    BodyState chassis = body_state(world, vehicle->chassis);
    return !chassis.disabled && (!chassis.asleep || is_busy(vehicle));
}

// Gives each wheel that bears a control, whose place `places` gets; and the others NONE.
static void list_controls(const World *world, Vehicle *vehicle, uint32_t *places) {
    float drive = 0;
    for (uint32_t i = 0; i < vehicle->wheels.count; i++) {
        const VehicleWheel *wheel = &vehicle->wheels.items[i];
        bool bears = vehicle_has_wheel_on(world, wheel) && !body_state(world, wheel->body).disabled;
        places[i] = bears ? vehicle->controls.count : NONE;
        if (!bears) continue;
        array_push(&vehicle->controls,
                   (WheelControl){wheel->body, .torque = wheel->torque, .share = wheel->spec.drive});
        drive += wheel->spec.drive;
    }
    for (uint32_t i = 0; i < vehicle->controls.count && drive > 0; i++) vehicle->controls.items[i].share /= drive;
}

static DrivenWheels find_driven(const World *world, const Vehicle *vehicle, const uint32_t *places) {
    DrivenWheels driven = {0};
    float response = 0;
    for (uint32_t i = 0; i < vehicle->wheels.count; i++) {
        if (places[i] == NONE) continue;
        const VehicleWheel *wheel = &vehicle->wheels.items[i];
        float share = vehicle->controls.items[places[i]].share;
        driven.spin += share * wheel_motion(world, wheel->body).spin;
        driven.radius += share * wheel->spec.radius;
        response += share * share / wheel->spec.inertia;
    }
    driven.inertia = response > 0 ? 1 / response : 0;
    return driven;
}

// On a wheel that hangs: the rolling resistance of its own weight. With none, an overturned vehicle would never sleep.
static float bearing_drag(const WheelSpec *spec) {
    return spec->rolling_resistance * spec->mass * EARTH_GRAVITY * spec->radius;
}

void vehicle_plan(const World *world, Vehicle *vehicle) {
    vehicle->controls.count = 0;
    if (!needs_tick(world, vehicle)) {
        vehicle->motion.engine_speed = vehicle->spec.engine.idle_speed;
        return;
    }
    uint32_t places[VEHICLE_MAX_WHEELS] = {0};
    float angles[VEHICLE_MAX_WHEELS], speed = vehicle_speed(world, vehicle);
    list_controls(world, vehicle, places);
    steering_advance(world, vehicle, speed, angles);
    float against =
        drivetrain_advance(vehicle, find_driven(world, vehicle, places), speed, 1 / world_settings(world)->tick_rate);
    float brake = float_max(vehicle->input.brake, against);
    for (uint32_t i = 0; i < vehicle->wheels.count; i++) {
        if (places[i] == NONE) continue;
        const WheelSpec *spec = &vehicle->wheels.items[i].spec;
        WheelControl *control = &vehicle->controls.items[places[i]];
        control->steer = angles[i];
        control->brake = brake * spec->brake_torque + vehicle->input.handbrake * spec->handbrake_torque;
        control->partner = spec->partner == NONE ? NONE : places[spec->partner];
        control->anti_roll = control->partner == NONE ? 0 : spec->anti_roll;
        control->ground = wheel_find_ground(world, control->wheel, control->steer, spec->by_shape);
        if (control->ground.travel <= 0) control->brake += bearing_drag(spec);
    }
}

// It takes no more in a tick than would stop the chassis.
static void apply_drag(World *world, const Vehicle *vehicle) {
    Vec3 velocity = body_state(world, vehicle->chassis).velocity;
    float speed = vec_length(velocity);
    if (vehicle->spec.drag == 0 || speed < LEAST_DRAG_SPEED) return;
    float most = world_settings(world)->tick_rate / body_inverse_mass(world, vehicle->chassis);
    Vec3 force = vec_scale(velocity, -float_min(vehicle->spec.drag * speed, most));
    body_hold_force(world, vehicle->chassis, force, NULL, (Vec3){0, 0, 0}, 0);
}

void vehicle_act(World *world, const Vehicle *vehicle) {
    if (vehicle->controls.count == 0) return;
    if (is_busy(vehicle) || body_state(world, vehicle->chassis).asleep) body_set_asleep(world, vehicle->chassis, false);
    wheels_control(world, &vehicle->shaft, vehicle->controls.items, vehicle->controls.count);
    apply_drag(world, vehicle);
}
