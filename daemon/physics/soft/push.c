// Impulses and held forces on particles.
#include "daemon/physics/soft/hub.h"
#include "daemon/physics/soft/soft.h"

// In mean edges: the least radius that an impulse at a point is spread over.
#define LEAST_PATCH 1.5F

// m/s: that radius is doubled until no particle gains more than this, or it holds the whole body.
#define PATCH_SPEED 20.0F

void particle_kick(const World *world, Particle *particle, Vec3 change, float scale) {
    if (particle->inverse_mass > 0)
        particle->velocity = velocity_add_within(particle->velocity, change, scale, world->settings.max_speed);
}

static float mass_of(const Soft *soft, const uint32_t *particles, uint32_t count) {
    double mass = 0;
    for (uint32_t i = 0; i < count; i++) mass += soft->particles.items[particles ? particles[i] : i].mass;
    return (float)mass;
}

void soft_apply_impulse(World *world, BodyId id, const uint32_t *particles, uint32_t count, Vec3 impulse) {
    Soft *soft = soft_of(world, slot_of_id(id));
    float mass = mass_of(soft, particles, count);
    for (uint32_t i = 0; i < count; i++)
        particle_kick(world, &soft->particles.items[particles ? particles[i] : i], impulse, 1 / mass);
    soft_edited(world, soft);
}

static float falloff(const Particle *particle, Vec3 centre, float radius) {
    return float_max(1 - vec_length_squared(vec_sub(particle->position, centre)) / (radius * radius), 0);
}

static float patch_mass(const Soft *soft, Vec3 centre, float radius) {
    double mass = 0;
    for (uint32_t i = 0; i < soft->fabric->particle_count; i++)
        mass += soft->particles.items[i].mass * falloff(&soft->particles.items[i], centre, radius);
    return (float)mass;
}

static float patch_radius(const Soft *soft, Vec3 centre, Vec3 impulse) {
    float radius = LEAST_PATCH * soft->fabric->mean_edge;
    float most = 2 * vec_length(vec_sub(soft->bounds.high, soft->bounds.low));
    while (radius < most && vec_length(impulse) > PATCH_SPEED * patch_mass(soft, centre, radius)) radius *= 2;
    return radius;
}

void soft_apply_impulse_near(World *world, BodyId id, Position point, float radius, Vec3 impulse) {
    Soft *soft = soft_of(world, slot_of_id(id));
    Vec3 centre = soft->particles.items[soft_nearest_particle(world, id, point)].position;
    radius = radius > 0 ? float_max(radius, FABRIC_MIN_EDGE) : patch_radius(soft, centre, impulse);
    float mass = patch_mass(soft, centre, radius);
    for (uint32_t i = 0; i < soft->fabric->particle_count; i++) {
        float share = falloff(&soft->particles.items[i], centre, radius);
        if (share > 0) particle_kick(world, &soft->particles.items[i], impulse, share / mass);
    }
    soft_edited(world, soft);
}

bool hub_apply_impulse(World *world, uint32_t body, Vec3 impulse, const Position *point, Vec3 angular_impulse) {
    Soft *soft = soft_of(world, body);
    if (!soft->fabric) return false;
    if (!vec_is_zero(angular_impulse)) {
        Vec3 centre = soft_centre(world, soft), spin = soft_spin_from(world, soft, angular_impulse);
        spin = velocity_add_within((Vec3){0, 0, 0}, spin, 1, world->settings.max_spin);
        for (uint32_t i = 0; i < soft->fabric->particle_count; i++) {
            Particle *particle = &soft->particles.items[i];
            particle_kick(world, particle, vec_cross(spin, vec_sub(particle->position, centre)), 1);
        }
    }
    BodyId id = slots_id(&world->body_slots, body);
    if (point) {
        soft_apply_impulse_near(world, id, *point, 0, impulse);
    } else {
        soft_apply_impulse(world, id, NULL, soft->fabric->particle_count, impulse);
    }
    return true;
}

void soft_hold_force(World *world, BodyId id, const uint32_t *particles, uint32_t count, Vec3 force, double seconds) {
    const Soft *soft = soft_of(world, slot_of_id(id));
    float mass = mass_of(soft, particles, count);
    for (uint32_t i = 0; i < count; i++) {
        HeldForce held = {seconds, .body = soft->body, .at_point = true, .particle = particles ? particles[i] : i};
        held.force = vec_scale(force, soft->particles.items[held.particle].mass / mass);
        array_push(&world->held_forces, held);
    }
    detail_at(world, soft->body)->held_count += count;
    body_wake(world, soft->body);
}

uint32_t hub_grip(const World *world, uint32_t body, Position point) {
    return soft_nearest_particle(world, slots_id(&world->body_slots, body), point);
}

Position hub_grip_place(const World *world, uint32_t body, uint32_t particle) {
    return particle_place(soft_of(world, body), particle);
}
