// Making a vehicle, changing it and reading it.
#include "daemon/base/map.h"
#include "daemon/rigs/gravity.h"
#include "daemon/rigs/vehicle/parts.h"

// m/s: slips are measured against no less than this.
#define LEAST_SLIP_SPEED 0.5F

void vehicle_mount_wheel(World *world, const Vehicle *vehicle, const VehicleWheel *wheel) {
    const WheelSpec *spec = &wheel->spec;
    Bearing peak = bearing_of(spec->peak_slip_angle);
    Tyre tyre = {spec->friction, spec->peak_grip, spec->peak_slip_ratio, peak.sine / peak.cosine,
                 spec->rolling_resistance};
    wheel_mount(world, wheel->body,
                &(WheelDef){vehicle->chassis,
                            {spec->position, vehicle->spec.frame},
                            spec->radius,
                            spec->inertia,
                            spec->max_travel,
                            spec->stiffness,
                            spec->damping,
                            tyre});
    BodyOptions options = body_options(world, wheel->body);
    if (options.ghost == !wheel->spec.solid) return;
    options.ghost = !wheel->spec.solid;
    body_set_options(world, wheel->body, &options);
}

void vehicle_roll_wheel(World *world, const Vehicle *vehicle, const VehicleWheel *wheel) {
    Vec3 velocity = body_velocity_at(world, vehicle->chassis, body_state(world, wheel->body).position);
    float spin = quat_unrotate(vehicle_rotation(world, vehicle), velocity).z / wheel->spec.radius;
    WheelMotion motion = wheel_motion(world, wheel->body);
    motion.spin = float_clamp(spin, -WHEEL_MAX_SPIN, WHEEL_MAX_SPIN);
    wheel_set_motion(world, wheel->body, &motion);
}

static BodyId create_wheel_body(World *world, const Vehicle *vehicle, const WheelSpec *spec, uint32_t layer) {
    BodyState chassis = body_state(world, vehicle->chassis);
    Placement place =
        placement_compose((Placement){chassis.position, chassis.rotation}, (Pose){spec->position, vehicle->spec.frame});
    ColliderDef collider = collider_default_def(shape_cylinder(spec->radius, spec->width / 2));
    collider.pose.rotation = quat_normalize((Quat){0, 0, 1, 1});
    BodyOptions options = body_default_options();
    options.ghost = !spec->solid;
    BodyDef def = body_default_def();
    def.type = BODY_KINEMATIC;
    def.position = place.position;
    def.rotation = place.rotation;
    def.mass = spec->mass;
    def.layer = layer;
    def.user_id = chassis.user_id;
    def.colliders = &collider;
    def.collider_count = 1;
    def.options = &options;
    BodyId body = body_create(world, &def);
    shape_release(collider.shape);
    return body;
}

Vehicle vehicle_create(World *world, BodyId chassis, const VehicleSpec *spec, const WheelSpec *wheels, uint32_t count) {
    Vehicle vehicle = {.chassis = chassis, .spec = *spec, .motion.engine_speed = spec->engine.idle_speed};
    uint32_t layer = body_properties(world, chassis).layer;
    for (uint32_t i = 0; i < count; i++) {
        VehicleWheel wheel = {create_wheel_body(world, &vehicle, &wheels[i], layer), wheels[i], .fit = WHEEL_ON};
        array_push(&vehicle.wheels, wheel);
        vehicle_mount_wheel(world, &vehicle, &wheel);
        vehicle_roll_wheel(world, &vehicle, &wheel);
    }
    return vehicle;
}

void vehicle_free(Vehicle *vehicle) {
    array_free(&vehicle->wheels);
    array_free(&vehicle->controls);
}

_Static_assert(sizeof(VehicleWheel) == sizeof(BodyId) + sizeof(WheelSpec) + 16, "a wheel has no padding to hash");

uint64_t vehicle_hash(const Vehicle *vehicle, uint64_t seed) {
    seed = hash_bytes(seed, vehicle->wheels.items, vehicle->wheels.count * sizeof(VehicleWheel));
    return hash_bytes(seed, &vehicle->chassis,
                      offsetof(Vehicle, motion) + sizeof vehicle->motion - offsetof(Vehicle, chassis));
}

void vehicle_apply_specs(World *world, Vehicle *vehicle) {
    int32_t top = (int32_t)vehicle->spec.gearbox.gear_count;
    if (vehicle->input.gear > top) vehicle->input.gear = top;
    if (vehicle->motion.gear > top) vehicle->motion.gear = top;
    for (uint32_t i = 0; i < vehicle->wheels.count; i++)
        if (vehicle_has_wheel_on(world, &vehicle->wheels.items[i]))
            vehicle_mount_wheel(world, vehicle, &vehicle->wheels.items[i]);
}

Placement vehicle_upright(const World *world, const Vehicle *vehicle, Placement place) {
    Quat level = world_level(world);
    Vec3 forward =
        quat_unrotate(level, quat_rotate(quat_multiply(place.rotation, vehicle->spec.frame), (Vec3){0, 0, 1}));
    Quat heading = quat_from_turn((Vec3){0, angle_of(forward.x, forward.z), 0});
    Quat rotation = quat_normalize(quat_multiply(quat_multiply(level, heading), quat_inverse(vehicle->spec.frame)));
    Vec3 centre = body_properties(world, vehicle->chassis).centre_of_mass;
    return (Placement){
        position_add(place.position, vec_sub(quat_rotate(place.rotation, centre), quat_rotate(rotation, centre))),
        rotation};
}

void vehicle_teleport(World *world, const Vehicle *vehicle, Placement to, bool keep_velocity) {
    BodyState old = body_state(world, vehicle->chassis);
    body_teleport(world, vehicle->chassis, to.position, to.rotation, keep_velocity);
    if (keep_velocity && body_type(world, vehicle->chassis) == BODY_DYNAMIC) {
        Quat turn = quat_multiply(to.rotation, quat_inverse(old.rotation));
        body_set_velocity(world, vehicle->chassis, quat_rotate(turn, old.velocity),
                          quat_rotate(turn, old.angular_velocity));
    }
    for (uint32_t i = 0; i < vehicle->wheels.count && !keep_velocity; i++)
        if (vehicle_has_wheel_on(world, &vehicle->wheels.items[i]))
            vehicle_roll_wheel(world, vehicle, &vehicle->wheels.items[i]);
}

void vehicle_set_input(World *world, Vehicle *vehicle, VehicleInput input) {
    VehicleInput old = vehicle->input;
    vehicle->input = input;
    bool same = input.throttle == old.throttle && input.steering == old.steering && input.brake == old.brake &&
                input.handbrake == old.handbrake && input.gear == old.gear;
    if (!same && body_exists(world, vehicle->chassis)) body_set_asleep(world, vehicle->chassis, false);
}

void vehicle_let_go(Vehicle *vehicle) {
    vehicle->input.throttle = vehicle->input.steering = 0;
    for (uint32_t i = 0; i < vehicle->wheels.count; i++) vehicle->wheels.items[i].torque = 0;
}

float vehicle_speed(const World *world, const Vehicle *vehicle) {
    if (!body_exists(world, vehicle->chassis) || body_state(world, vehicle->chassis).asleep) return 0;
    Vec3 forward = quat_rotate(vehicle_rotation(world, vehicle), (Vec3){0, 0, 1});
    float sum = 0, count = 0;
    for (uint32_t i = 0; i < vehicle->wheels.count; i++) {
        if (!vehicle_has_wheel_on(world, &vehicle->wheels.items[i])) continue;
        WheelReading wheel = wheel_reading(world, vehicle->wheels.items[i].body);
        if (!wheel.ground) continue;
        Vec3 across = vec_cross(wheel.normal, wheel.forward);
        sum += wheel.speed * vec_dot(wheel.forward, forward) + wheel.slip_across * vec_dot(across, forward);
        count++;
    }
    return count > 0 ? sum / count : vec_dot(body_state(world, vehicle->chassis).velocity, forward);
}

WheelStatus vehicle_wheel_status(const World *world, const VehicleWheel *wheel) {
    if (!vehicle_has_wheel_on(world, wheel)) return (WheelStatus){0};
    WheelMotion motion = wheel_motion(world, wheel->body);
    WheelReading reading = wheel_reading(world, wheel->body);
    float speed = float_max(fabsf(reading.speed), LEAST_SLIP_SPEED);
    return (WheelStatus){reading, motion.spin, motion.steer, 0 - reading.slip_along / speed,
                         angle_of(reading.slip_across, speed)};
}
