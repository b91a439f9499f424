// A soft body's motion as a rigid whole.
#include "daemon/physics/soft/stage.h"

Vec3 soft_spin_from(const World *world, const Soft *soft, Vec3 angular_impulse) {
    Vec3 centre = soft_centre(world, soft);
    Moments moments = {0};
    for (uint32_t i = 0; i < soft->fabric->particle_count; i++)
        add_moments(&moments, vec_sub(soft->particles.items[i].position, centre), soft->particles.items[i].mass);
    return spin_of(moments, (Position){angular_impulse.x, angular_impulse.y, angular_impulse.z});
}

void soft_gather_spin(World *world, const Soft *soft) {
    BodyVelocity *whole = &body_at(world, soft->body)->velocity;
    Vec3 centre = soft_centre(world, soft);
    Moments moments = {0};
    Position turning = {0, 0, 0};
    for (uint32_t i = 0; i < soft->fabric->particle_count; i++) {
        const Particle *particle = &soft->particles.items[i];
        Vec3 arm = vec_sub(particle->position, centre), own = vec_sub(particle->velocity, whole->linear);
        add_moments(&moments, arm, particle->mass);
        turning = position_add(turning, vec_cross(arm, vec_scale(own, particle->mass)));
    }
    whole->angular = velocity_add_within((Vec3){0, 0, 0}, spin_of(moments, turning), 1, world->settings.max_spin);
}

void soft_gather_rotation(World *world, const Soft *soft) {
    if (soft->fabric->kind != FABRIC_SOLID || soft->pins.count > 0) return;
    Body *hub = body_at(world, soft->body);
    Quat now = soft_mean_rotation(soft);
    float cosine = quat_multiply(now, quat_inverse(hub->attitude.rotation)).w;
    if (!isfinite(cosine)) return;
    // Of the two quaternions for it, this is the one that goes on from the last.
    body_place(hub, hub->position, cosine < 0 ? (Quat){-now.x, -now.y, -now.z, -now.w} : now);
}

// Of `damping`: what acts on the swing of a body that is tied to the world, as friction in the knot would.
#define SWING_SHARE 0.1F

static bool is_tied(const World *world, const Soft *soft) {
    EACH_HOLD(end, world, soft->body) {
        if (node_at(world, graph_across(&world->bonds.graph, end))->type == BODY_STATIC) return true;
    }
    return soft->pins.count > 0;
}

// Each velocity is drawn towards that of a rigid body with the same momentum and angular momentum, so both are kept.
// That body keeps to the pins, so it may swing about one or two, but a beam that is held by more bends, and is damped.
Whirl soft_damp(const World *world, Soft *soft) {
    const Body *hub = body_at(world, soft->body);
    bool is_damped = soft->material.damping > 0 || hub->velocity.angular_damping > 0;
    if (!is_damped && soft->fabric->kind != FABRIC_SOLID) return (Whirl){0};
    Vec3 centre = soft_centre(world, soft), mean = hub->velocity.linear;
    Particle *first = soft->particles.items, *end = first + soft->fabric->particle_count;
    for (uint32_t i = 0; i < soft->pins.count; i++) {
        const Particle *pinned = &first[soft->pins.items[i].particle];
        float share = PIN_WEIGHT / (1 + PIN_WEIGHT * (float)(i + 1));
        centre = vec_add_scaled(centre, vec_sub(pinned->position, centre), share);
        mean = vec_add_scaled(mean, vec_sub(pinned->velocity, mean), share);
    }
    Moments moments = {0};
    Position turning = {0, 0, 0};
    for (const Particle *particle = first; particle < end; particle++) {
        Vec3 arm = vec_sub(particle->position, centre);
        float weight = particle->inverse_mass > 0 ? particle->mass : particle->mass + PIN_WEIGHT * soft->mass;
        add_moments(&moments, arm, weight);
        turning = position_add(turning, vec_cross(arm, vec_scale(vec_sub(particle->velocity, mean), weight)));
    }
    float tick = 1 / world->settings.tick_rate, keep = 1 / (1 + tick * soft->material.damping);
    float knot = is_tied(world, soft) ? SWING_SHARE * soft->material.damping : 0;
    float spin_keep = 1 / (1 + tick * (hub->velocity.angular_damping + knot));
    Vec3 whole = spin_of(moments, turning), spin = vec_scale(whole, spin_keep - keep);
    for (Particle *particle = first; is_damped && particle < end; particle++) {
        if (particle->inverse_mass == 0) continue;
        Vec3 rigid = vec_add(mean, vec_cross(spin, vec_sub(particle->position, centre)));
        particle->velocity = vec_add_scaled(rigid, vec_sub(particle->velocity, mean), keep);
    }
    return (Whirl){moments, .spin = vec_scale(whole, spin_keep)};
}
