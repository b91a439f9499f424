// Wheels that come off, and are put back.
#include "daemon/rigs/vehicle/parts.h"

// m: a centre of mass stays within this of its body's origin.
#define FURTHEST_CENTRE 1e6F

// Adds a mass, which may be negative, at a place in the chassis's frame. The inertia changes in proportion, which keeps
// it one that a body can have. Each point of the chassis goes on as it was.
static void change_mass(World *world, BodyId chassis, float mass, Vec3 place) {
    BodyProperties old = body_properties(world, chassis);
    MassOverrides overrides = body_mass_overrides(world, chassis);
    BodyState state = body_state(world, chassis);
    float total = old.mass + mass, scale = total / old.mass;
    Vec3 centre = vec_add_scaled(old.centre_of_mass, vec_sub(place, old.centre_of_mass), mass / total);
    overrides.has_centre = true;
    overrides.centre = vec_length(centre) < FURTHEST_CENTRE ? centre : old.centre_of_mass;
    Mat3 inertia = {vec_scale(old.inertia.x, scale), vec_scale(old.inertia.y, scale), vec_scale(old.inertia.z, scale)};
    if (overrides.has_inertia && !inertia_fault(inertia)) overrides.inertia = inertia;
    body_set_mass(world, chassis, total);
    body_set_mass_overrides(world, chassis, &overrides);
    if (body_type(world, chassis) != BODY_DYNAMIC) return;
    Vec3 shift = quat_rotate(state.rotation, vec_sub(overrides.centre, old.centre_of_mass));
    body_set_velocity(world, chassis, vec_add(state.velocity, vec_cross(state.angular_velocity, shift)),
                      state.angular_velocity);
}

// It has the velocity of the place where its mass was counted, so that no momentum is made or lost.
static void set_free(World *world, const Vehicle *vehicle, const VehicleWheel *wheel) {
    BodyState state = body_state(world, wheel->body);
    bool mounted = body_is_wheel(world, wheel->body);
    if (mounted) {
        BodyState chassis = body_state(world, vehicle->chassis);
        Position place = position_add(chassis.position, quat_rotate(chassis.rotation, wheel->spec.position));
        Vec3 spin = quat_rotate(state.rotation, (Vec3){wheel_motion(world, wheel->body).spin, 0, 0});
        state.velocity = body_velocity_at(world, vehicle->chassis, place);
        state.angular_velocity = vec_add(chassis.angular_velocity, spin);
        FollowDef nothing = follow_default_def();
        body_follow(world, wheel->body, &nothing);
    }
    BodyOptions options = body_options(world, wheel->body);
    options.ghost = false;
    body_set_options(world, wheel->body, &options);
    bool is_loose = body_type(world, wheel->body) == BODY_KINEMATIC && !body_is_follower(world, wheel->body);
    if (!is_loose || !body_can_be_dynamic(world, wheel->body)) return;
    body_set_mass(world, wheel->body, wheel->spec.mass);
    body_set_type(world, wheel->body, BODY_DYNAMIC);
    body_set_velocity(world, wheel->body, state.velocity, state.angular_velocity);
}

void vehicle_detach_wheel(World *world, Vehicle *vehicle, uint32_t index) {
    VehicleWheel *wheel = &vehicle->wheels.items[index];
    bool has_body = body_exists(world, wheel->body), has_chassis = body_exists(world, vehicle->chassis);
    wheel->fit = has_body && has_chassis ? WHEEL_LEAVING : WHEEL_OFF;
    if (wheel->fit == WHEEL_LEAVING) pair_set_collide(world, vehicle->chassis, wheel->body, false);
    if (has_body) set_free(world, vehicle, wheel);
    if (!has_chassis || wheel->spec.mass > body_properties(world, vehicle->chassis).mass / 2) return;
    wheel->shed_mass = wheel->spec.mass;
    change_mass(world, vehicle->chassis, -wheel->shed_mass, wheel->spec.position);
}

void vehicle_attach_wheel(World *world, Vehicle *vehicle, uint32_t index) {
    VehicleWheel *wheel = &vehicle->wheels.items[index];
    if (wheel->shed_mass > 0) change_mass(world, vehicle->chassis, wheel->shed_mass, wheel->spec.position);
    if (wheel->fit == WHEEL_LEAVING) pair_set_collide(world, vehicle->chassis, wheel->body, true);
    wheel->shed_mass = 0;
    wheel->fit = WHEEL_ON;
    body_set_type(world, wheel->body, BODY_KINEMATIC);
    body_set_enabled(world, wheel->body, true);
    vehicle_mount_wheel(world, vehicle, wheel);
    vehicle_roll_wheel(world, vehicle, wheel);
}

static bool is_body(const void *wanted, BodyId body, uint64_t collider_user_id) {
    (void)collider_user_id;
    return body == *(const BodyId *)wanted;
}

static bool overlaps_chassis(const World *world, const Vehicle *vehicle, BodyId body) {
    if (body_collider_count(world, body) == 0) return false;
    BodyState state = body_state(world, body);
    ColliderDef collider = body_collider(world, body, 0);
    Placement place = placement_compose((Placement){state.position, state.rotation}, collider.pose);
    Query query = {QUERY_OVERLAP, {.origin = place.position}, collider.shape, .rotation = place.rotation};
    QueryFilter filter = query_default_filter();
    filter.accepts = is_body;
    filter.context = &vehicle->chassis;
    return !collider.shape->mesh && query_run(world, &query, &filter, &(QueryAnswer){0});
}

static void watch_leaving(World *world, const Vehicle *vehicle, VehicleWheel *wheel) {
    if (body_exists(world, wheel->body) && body_exists(world, vehicle->chassis)) {
        if (body_state(world, wheel->body).asleep && body_state(world, vehicle->chassis).asleep) return;
        if (overlaps_chassis(world, vehicle, wheel->body)) return;
        pair_set_collide(world, vehicle->chassis, wheel->body, true);
    }
    wheel->fit = WHEEL_OFF;
}

// On the wheel, in the last tick: the ground's, or the hardest blow if that is more.
static Vec3 force_on(const World *world, const VehicleWheel *wheel) {
    WheelReading tyre = wheel_reading(world, wheel->body);
    Vec3 force = vec_add_scaled(vec_scale(tyre.normal, tyre.load), tyre.forward, tyre.along);
    force = vec_add_scaled(force, vec_cross(tyre.normal, tyre.forward), tyre.across);
    Touch touch;
    if (!wheel->spec.solid || !body_strongest_touch(world, wheel->body, &touch)) return force;
    float blow = touch.impulse * world_settings(world)->tick_rate;
    return blow > vec_length(force) ? vec_scale(touch.normal, -blow) : force;
}

// Whatever unmounts a wheel wakes its chassis.
uint32_t vehicle_find_loss(World *world, Vehicle *vehicle, Vec3 *force) {
    bool asleep = body_exists(world, vehicle->chassis) && body_state(world, vehicle->chassis).asleep;
    *force = (Vec3){0, 0, 0};
    for (uint32_t i = 0; i < vehicle->wheels.count; i++) {
        VehicleWheel *wheel = &vehicle->wheels.items[i];
        if (wheel->fit == WHEEL_LEAVING) watch_leaving(world, vehicle, wheel);
        if (wheel->fit != WHEEL_ON || asleep) continue;
        if (!vehicle_has_wheel_on(world, wheel)) return i;
        if (wheel->spec.break_load == 0) continue;
        Vec3 borne = force_on(world, wheel);
        if (vec_length(borne) <= wheel->spec.break_load) continue;
        *force = borne;
        return i;
    }
    return NONE;
}
