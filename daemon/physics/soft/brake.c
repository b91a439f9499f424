// A volume's resistance to rolling, rocking and bobbing on what it touches. A real one loses that motion to friction
// within it, which acts however slow the motion is. Damping does not: a stack would sway for a minute, and a ball rock
// for ever.
//
// So two that touch are given equal and opposite impulses, against their difference in spin and the speed at which they
// close or part. Those are at most a small share of the push between them. That keeps momentum, leaves sliding alone,
// and changes no equilibrium.
#include "daemon/physics/soft/proxy.h"

// s: times a body's `damping`, it is that share. For the torque, the lever is the body's radius.
#define BRAKING_TIME 0.025F
#define MOST_BRAKING 0.25F

// One of the two, as a rigid whole.
typedef struct {
    Body *body;
    Whirl *whirl; // NULL if it is rigid
    bool yields;
    float radius, share;
} Partner;

static Partner partner_of(const World *world, SoftStage *stage, uint32_t index) {
    Body *body = body_at(world, index);
    if (!body_is_hub(world, index)) {
        bool yields = body_yields(world, index);
        return (Partner){body, NULL, yields, yields ? body->reach : INFINITY, 0};
    }
    const Soft *soft = soft_of(world, index);
    Vec3 size = vec_sub(soft->fabric->bounds.high, soft->fabric->bounds.low);
    return (Partner){body, &stage->seats.items[soft->seat].whirl, soft->pins.count == 0,
                     float_min(size.x, float_min(size.y, size.z)) / 2,
                     float_min(BRAKING_TIME * soft->material.damping, MOST_BRAKING)};
}

static Vec3 spin_now(const Partner *partner) {
    return partner->whirl ? vec_add(partner->whirl->spin, partner->whirl->turned) : partner->body->velocity.angular;
}

// A *way* is an impulse and an angular one, to some scale.
static float speed_along(const Partner *partner, Motion way) {
    return vec_dot(partner->body->velocity.linear, way.linear) + vec_dot(spin_now(partner), way.angular);
}

static Motion response_to(const Partner *partner, Motion way) {
    if (!partner->yields) return (Motion){0};
    const Body *body = partner->body;
    Vec3 l = way.angular, linear = vec_scale(way.linear, body->inertia.inverse_mass);
    if (partner->whirl) return (Motion){linear, spin_of(partner->whirl->moments, (Position){l.x, l.y, l.z})};
    uint32_t locks = (uint32_t)body->load.locks;
    linear = (Vec3){locks & LOCK_X ? 0 : linear.x, locks & LOCK_Y ? 0 : linear.y, locks & LOCK_Z ? 0 : linear.z};
    return (Motion){linear, mass_spin_from(body, l)};
}

static void change_motion(const Partner *partner, Motion response, float impulse) {
    if (!partner->yields) return;
    BodyVelocity *own = &partner->body->velocity;
    own->linear = vec_add_scaled(own->linear, response.linear, impulse);
    own->angular = vec_add_scaled(own->angular, response.angular, impulse);
    if (!partner->whirl) return;
    partner->whirl->sped = vec_add_scaled(partner->whirl->sped, response.linear, impulse);
    partner->whirl->turned = vec_add_scaled(partner->whirl->turned, response.angular, impulse);
}

// Evens out their speeds along a way, which each has in its own terms.
static void resist(const Partner partners[2], const Motion ways[2], float most) {
    Motion responses[2];
    float yield = 0;
    for (int i = 0; i < 2; i++) {
        responses[i] = response_to(&partners[i], ways[i]);
        yield += vec_dot(responses[i].linear, ways[i].linear) + vec_dot(responses[i].angular, ways[i].angular);
    }
    float impulse = (speed_along(&partners[1], ways[1]) - speed_along(&partners[0], ways[0])) / yield;
    if (!(yield > 0 && isfinite(impulse + most))) return;
    impulse = float_clamp(impulse, -most, most);
    change_motion(&partners[0], responses[0], impulse);
    change_motion(&partners[1], responses[1], -impulse);
}

static void brake_bond(const World *world, SoftStage *stage, const Bond *bond) {
    const Partner both[] = {partner_of(world, stage, bond->a), partner_of(world, stage, bond->b)};
    float most = float_max(both[0].share, both[1].share) * bond->touch.push / world->settings.tick_rate;
    if (!(most > 0)) return;
    Motion turning = {.angular = vec_normalize(vec_sub(spin_now(&both[1]), spin_now(&both[0])))};
    resist(both, (Motion[]){turning, turning}, most * float_min(both[0].radius, both[1].radius));

    // The line goes through the centre of each that is soft.
    Vec3 arm = position_sub(both[0].body->position, both[1].whirl ? both[1].body->position : body_centre(both[1].body));
    Vec3 line = both[1].whirl ? vec_normalize(arm) : bond->touch.normal;
    resist(both, (Motion[]){{.linear = line}, {line, vec_cross(arm, line)}}, most);
}

static void pass_to_particles(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Step *step = context;
    for (uint32_t i = begin; i < end; i++) {
        const SoftSeat *seat = &step->stepper->soft->seats.items[i];
        Motion change = {seat->whirl.sped, seat->whirl.turned};
        if (vec_is_zero(change.linear) && vec_is_zero(change.angular)) continue;
        Vec3 centre = soft_centre(step->world, seat->soft);
        Particle *first = seat->soft->particles.items;
        for (Particle *particle = first; particle < first + seat->soft->fabric->particle_count; particle++)
            particle->velocity = vec_add(particle->velocity, motion_at(change, vec_sub(particle->position, centre)));
    }
}

// One that is attached is part of a larger whole, whose inertia is not known here.
static bool can_brake(const Soft *soft) {
    return soft->fabric->kind == FABRIC_SOLID && soft->attachments.count == 0;
}

void softs_brake(World *world, Stepper *stepper) {
    SoftStage *stage = stepper->soft;
    for (const SoftSeat *seat = stage->seats.items; seat < array_end(&stage->seats); seat++) {
        if (!can_brake(seat->soft)) continue;
        EACH_BOND(end, world, seat->soft->body) {
            const Bond *bond = bond_at(world, graph_edge(end));
            if (bond->a != seat->soft->body || bond->touch.count == 0) continue;
            if (!body_is_hub(world, bond->b) || can_brake(soft_of(world, bond->b))) brake_bond(world, stage, bond);
        }
    }
    pool_for(stepper->pool, stage->seats.count, 64, pass_to_particles, &(Step){world, stepper});
}
