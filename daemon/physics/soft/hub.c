// A soft body as a whole: its hub follows its particles, and what is done to the hub is passed on to them.
#include "daemon/physics/soft/hub.h"

#include "daemon/physics/soft/figure.h"

// m: the origin moves in whole steps of this, which leave most positions exact.
#define ORIGIN_STEP 0.25

static Position add_weighted(Position sum, Vec3 v, double weight) {
    return (Position){sum.x + weight * v.x, sum.y + weight * v.y, sum.z + weight * v.z};
}

static Vec3 divided(Position sum, double by) {
    return (Vec3){(float)(sum.x / by), (float)(sum.y / by), (float)(sum.z / by)};
}

static float whole_steps(float length) {
    return (float)(trunc(length / ORIGIN_STEP) * ORIGIN_STEP);
}

static void move_origin(Soft *soft, Vec3 shift) {
    soft->origin = position_add(soft->origin, shift);
    for (uint32_t i = 0; i < soft->fabric->particle_count; i++)
        soft->particles.items[i].position = vec_sub(soft->particles.items[i].position, shift);
    soft->bounds = (Bounds){vec_sub(soft->bounds.low, shift), vec_sub(soft->bounds.high, shift)};
}

void soft_gather(World *world, Soft *soft) {
    Position moment = {0, 0, 0}, momentum = moment;
    double mass = 0;
    Bounds bounds = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < soft->fabric->particle_count; i++) {
        const Particle *particle = &soft->particles.items[i];
        mass += particle->mass;
        moment = add_weighted(moment, particle->position, particle->mass);
        momentum = add_weighted(momentum, particle->velocity, particle->mass);
        bounds = bounds_union(bounds, (Bounds){particle->position, particle->position});
    }
    soft->bounds = bounds;
    Vec3 centre = divided(moment, mass), shift = {whole_steps(centre.x), whole_steps(centre.y), whole_steps(centre.z)};
    Body *hub = body_at(world, soft->body);
    hub->position = position_add(soft->origin, centre);
    hub->velocity.linear = divided(momentum, mass);
    if (!vec_is_zero(shift)) move_origin(soft, shift);
    soft_refit(soft);
}

void soft_resume(World *world, Soft *soft) {
    pins_index(world, soft);
    Body *hub = body_at(world, soft->body);
    BodyVelocity velocity = hub->velocity;
    mass_update(world, soft->body);
    hub->velocity = velocity;
    soft->bounds = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < soft->fabric->particle_count; i++) {
        Vec3 position = soft->particles.items[i].position;
        soft->bounds = bounds_union(soft->bounds, (Bounds){position, position});
    }
    soft_refit(soft);
    hub_enter(world, soft->body);
}

void soft_edited(World *world, Soft *soft) {
    soft_gather(world, soft);
    soft_gather_spin(world, soft);
    soft_place(world, soft);
    body_note_change(world, soft->body);
    body_wake(world, soft->body);
}

Vec3 soft_centre(const World *world, const Soft *soft) {
    return position_sub(body_at(world, soft->body)->position, soft->origin);
}

bool hub_ask_enabled(World *world, uint32_t body, bool enabled) {
    Soft *soft = soft_of(world, body);
    soft->enabled = enabled;
    return enabled && soft->fabric;
}

void hub_weigh(const World *world, uint32_t body) {
    soft_relax(soft_of(world, body));
    if (soft_of(world, body)->fabric) soft_weigh(world, soft_of(world, body));
}

float hub_mass(const World *world, uint32_t body) {
    return soft_of(world, body)->fabric ? soft_of(world, body)->mass : detail_at(world, body)->given_mass;
}

double hub_kinetic_energy(const World *world, uint32_t body) {
    const Soft *soft = soft_of(world, body);
    double twice = 0;
    for (uint32_t i = 0; i < soft->particles.count; i++)
        twice += (double)soft->particles.items[i].mass * vec_length_squared(soft->particles.items[i].velocity);
    return twice / 2;
}

static void turn_tensions(Soft *soft, Quat turn) {
    size_t plane = soft->tensions.count / 3;
    for (size_t i = 0; i < plane; i++) {
        float *x = &soft->tensions.items[i];
        // Adding 0 leaves no -0 in the lanes that only some instruction sets write.
        Vec3 turned = vec_add(quat_rotate(turn, (Vec3){x[0], x[plane], x[2 * plane]}), (Vec3){0, 0, 0});
        x[0] = turned.x, x[plane] = turned.y, x[2 * plane] = turned.z;
    }
}

void hub_teleport(World *world, uint32_t body, Position position, Quat rotation, bool keep_velocity) {
    Soft *soft = soft_of(world, body);
    if (!soft->fabric) return;
    const Body *hub = body_at(world, body);
    Quat turn = quat_normalize(quat_multiply(rotation, quat_inverse(hub->attitude.rotation)));
    Vec3 centre = soft_centre(world, soft), mean = hub->velocity.linear;
    for (uint32_t i = 0; i < soft->fabric->particle_count; i++) {
        Particle *particle = &soft->particles.items[i];
        particle->position = quat_rotate(turn, vec_sub(particle->position, centre));
        particle->velocity = vec_add(mean, quat_rotate(turn, vec_sub(particle->velocity, mean)));
    }
    for (uint32_t i = 0; i < soft->pins.count; i++) {
        SoftPin *pin = &soft->pins.items[i];
        pin->position = position_add(position, soft->particles.items[pin->particle].position);
        pin->target = position_add(position, quat_rotate(turn, position_sub(pin->target, hub->position)));
        if (pin->seconds == 0) pin->target = pin->position;
    }
    turn_tensions(soft, turn);
    soft->origin = position;
    if (!keep_velocity) hub_stop(world, body);
    soft_gather(world, soft);
    soft_gather_spin(world, soft);
}

void hub_set_velocity(World *world, uint32_t body, Vec3 velocity, Vec3 angular_velocity) {
    Soft *soft = soft_of(world, body);
    if (!soft->fabric) return;
    for (Particle *particle = soft->particles.items; particle < array_end(&soft->particles); particle++)
        if (particle->inverse_mass > 0) particle->velocity = (Vec3){0, 0, 0};
    hub_add_velocity(world, body, velocity, angular_velocity);
}

bool hub_add_velocity(World *world, uint32_t body, Vec3 velocity, Vec3 angular_velocity) {
    Soft *soft = soft_of(world, body);
    if (!soft->fabric) return false;
    Vec3 centre = soft_centre(world, soft);
    for (Particle *particle = soft->particles.items; particle < array_end(&soft->particles); particle++) {
        Vec3 change = vec_add(velocity, vec_cross(angular_velocity, vec_sub(particle->position, centre)));
        particle_kick(world, particle, change, 1);
    }
    soft_edited(world, soft);
    return true;
}

bool hub_is_pinned(const World *world, uint32_t body) {
    return soft_of(world, body)->pins.count > 0;
}

void hub_stop(World *world, uint32_t body) {
    Soft *soft = soft_of(world, body);
    for (uint32_t i = 0; i < soft->particles.count; i++) soft->particles.items[i].velocity = (Vec3){0, 0, 0};
}

bool hub_freeze(World *world, uint32_t body) {
    const Fabric *fabric = soft_of(world, body)->fabric;
    if (fabric) soft_pin(world, slots_id(&world->body_slots, body), NULL, fabric->particle_count, NULL, 0);
    return fabric != NULL;
}

void soft_set_particles(World *world, BodyId id, const uint32_t *particles, uint32_t count, const Position *positions,
                        const Vec3 *velocities) {
    Soft *soft = soft_of(world, slot_of_id(id));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = particles ? particles[i] : i, pin = soft->pin_of.items[index];
        Particle *particle = &soft->particles.items[index];
        if (positions) particle->position = position_sub(positions[i], soft->origin);
        if (positions && pin != NONE) soft->pins.items[pin] = (SoftPin){positions[i], positions[i], .particle = index};
        if (velocities && pin == NONE) particle->velocity = velocities[i];
    }
    if (positions && count >= soft->fabric->particle_count) soft_relax(soft);
    if (positions) soft_gather_rotation(world, soft);
    soft_edited(world, soft);
}
