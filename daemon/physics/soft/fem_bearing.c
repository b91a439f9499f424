// How a fem body's passes feel the rigid bodies that it touches.
//
// A contact that came only after the filter would push on one light particle, and the cells there would be far too
// soft. So after each pass the contacts are solved for the velocities that the passes are heading for, and the probes
// move by the result. The filter then acts on the motions that the contacts leave free. It is no less stable for that,
// and a body rests where the forces truly balance. The contacts' own solve finds little left to do.
//
// The filter must be linear, or with many passes it gains energy. So through the passes a bearing pulls as well as
// pushes, and has no friction. If one ends by pulling, it is let go and the passes are made again.
#include "daemon/physics/soft/fem.h"
#include "daemon/physics/soft/touch.h"

// Of the particles' radius: a contact that is further from closing in this substep is left out.
#define NEAR_SHARE 0.01F
// m/s: how much a bearing may pull its particles before it is let go.
#define MOST_PULL 0.01F

// Once the passes are done. A rigid body couples its contacts, which then take more than one sweep to agree.
enum { LAST_SWEEPS = 3 };

// Soft bodies are solved side by side, so each that may touch a rigid one counts on only its share of that one's mass.
static float sharers_of(const World *world, const Proxy *proxy) {
    uint32_t count = 0;
    EACH_BOND(end, world, proxy->body) count++;
    return count > 1 ? (float)count : 1;
}

// Targets of one body have one recoil.
static uint32_t recoil_of(const Contacts *contacts, uint32_t target) {
    uint32_t first = 0;
    while (contacts->targets.items[first].proxy != contacts->targets.items[target].proxy) first++;
    return first;
}

static void add_bearing(const SoftRun *run, Contacts *contacts, const PlaneRow *row, uint32_t source) {
    const Soft *soft = contacts->soft;
    const Proxy *proxy = stage_proxy(run, contacts->targets.items[row->target].proxy);
    Vec3 normal = row->normal, position = {0, 0, 0}, velocity = {0, 0, 0}, carried = {0, 0, 0};
    float own = 0;
    for (uint32_t i = 0; i < row->count; i++) {
        const Particle *particle = &soft->particles.items[row->particles[i]];
        if (particle->inverse_mass == 0) return;
        position = vec_add_scaled(position, particle->position, row->weights[i]);
        velocity = vec_add_scaled(velocity, particle->velocity, row->weights[i]);
        own += particle->inverse_mass * row->weights[i] * row->weights[i];
    }
    if (proxy) position = vec_sub(position, motion_at(proxy->shift, row->arm));
    if (proxy) carried = motion_at(proxy->velocity, row->arm);
    float gap = vec_dot(normal, position) - (row->level + row->rise * substep_end_share(run));
    if (gap + run->substep * vec_dot(normal, vec_sub(velocity, carried)) > NEAR_SHARE * soft->material.radius) return;

    float along = 0, across = 0, sharers = proxy ? sharers_of(run->world, proxy) : 0;
    if (proxy) {
        along = sharers * vec_dot(normal, proxy_yield(proxy, row->arm, normal));
        across = sharers * greatest_yield(body_at(run->world, proxy->body));
    }
    // What is lighter than the particles hardly holds them.
    if (!(along < own)) return;
    Bearing bearing = {
        .reaction = {normal, -gap * run->inverse_substep - vec_dot(normal, row->velocity), 1 / (own + along),
                     1 / (own + across), row->friction, row->static_friction},
        .count = row->count,
        .arm = row->arm,
        .velocity = vec_add(carried, row->velocity),
        .recoil = recoil_of(contacts, row->target),
        .sharers = sharers,
        .source = source,
    };
    memcpy(bearing.particles, row->particles, sizeof bearing.particles);
    memcpy(bearing.weights, row->weights, sizeof bearing.weights);
    array_push(&contacts->bearings, bearing);
}

static PlaneRow row_in_block(const PlaneBlock *block, uint32_t lane) {
    return (PlaneRow){.particles = {block->first + lane},
                      .count = 1,
                      .target = block->target,
                      .weights = {1},
                      .normal = lane_vec(block->normal, lane),
                      .arm = lane_vec(block->arm, lane),
                      .velocity = lane_vec(block->velocity, lane),
                      .level = block->level[lane],
                      .rise = block->rise[lane],
                      .friction = block->friction[lane],
                      .static_friction = block->static_friction[lane]};
}

static void clear_impulses(Contacts *contacts, FemParticle *own) {
    for (Bearing *bearing = contacts->bearings.items; bearing < array_end(&contacts->bearings); bearing++) {
        bearing->reaction.push = 0;
        contacts->targets.items[bearing->recoil].recoil = (Motion){0};
        for (uint32_t i = 0; i < bearing->count; i++) own[bearing->particles[i]].borne = (Vec3){0, 0, 0};
    }
}

void bearings_find(const SoftRun *run, const SoftSeat *seat) {
    Contacts *contacts = seat_contacts(run, seat);
    contacts->bearings.count = 0;
    for (uint32_t i = 0; i < contacts->rows.count; i++) add_bearing(run, contacts, &contacts->rows.items[i], i);
    for (uint32_t i = 0; i < contacts->blocks.count; i++) {
        EACH_LANE(lane, contacts->blocks.items[i].used) {
            PlaneRow row = row_in_block(&contacts->blocks.items[i], lane);
            add_bearing(run, contacts, &row, contacts->rows.count + i);
        }
    }
    clear_impulses(contacts, fem_of(run, seat)->particles);
}

static inline Vec3 hold_along_normal(Reaction *reaction, Vec3 velocity) {
    float change = (reaction->least - vec_dot(velocity, reaction->normal)) * reaction->mass;
    reaction->push += change;
    return vec_scale(reaction->normal, change);
}

// The particles' `heading` must have been set.
static void sweep(const SoftRun *run, Contacts *contacts, FemParticle *own, bool is_linear) {
    const Particle *particles = contacts->soft->particles.items;
    for (Bearing *bearing = contacts->bearings.items; bearing < array_end(&contacts->bearings); bearing++) {
        Target *target = &contacts->targets.items[bearing->recoil];
        const Proxy *proxy = stage_proxy(run, target->proxy);
        Vec3 velocity = vec_negate(bearing->velocity);
        if (proxy) velocity = vec_sub(velocity, motion_at(target->recoil, bearing->arm));
        for (uint32_t i = 0; i < bearing->count; i++) {
            const FemParticle *particle = &own[bearing->particles[i]];
            velocity = vec_add_scaled(velocity, vec_add(particle->heading, particle->borne), bearing->weights[i]);
        }
        Vec3 change =
            is_linear ? hold_along_normal(&bearing->reaction, velocity) : reaction_solve(&bearing->reaction, velocity);
        for (uint32_t i = 0; i < bearing->count; i++) {
            uint32_t at = bearing->particles[i];
            own[at].borne = vec_add_scaled(own[at].borne, change, bearing->weights[i] * particles[at].inverse_mass);
        }
        if (!proxy) continue;
        Motion response = proxy_response(proxy, change, vec_cross(bearing->arm, change));
        target->recoil = motion_add_scaled(target->recoil, response, -bearing->sharers);
    }
}

// NOLINTBEGIN(bugprone-macro-parentheses): `at` is a name
#define EACH_BORNE_PARTICLE(at, contacts)                                                                              \
    for (const Bearing *each = (contacts)->bearings.items; each < array_end(&(contacts)->bearings); each++)            \
        for (const uint32_t *at = each->particles; at < each->particles + each->count; at++)
// NOLINTEND(bugprone-macro-parentheses)

void bearings_move_probes(const SoftRun *run, const SoftSeat *seat, FemPass pass) {
    Contacts *contacts = seat_contacts(run, seat);
    const FemBody *body = fem_of(run, seat);
    FemParticle *own = body->particles;
    const Particle *particles = seat->soft->particles.items;
    float whole = 1 / pass.outer;
    EACH_BORNE_PARTICLE(at, contacts) {
        Vec3 more = vec_sub(quad_vec(own[*at].impulse * whole), own[*at].given);
        own[*at].heading = vec_add_scaled(particles[*at].velocity, more, particles[*at].inverse_mass);
    }
    sweep(run, contacts, own, true);
    EACH_BORNE_PARTICLE(at, contacts) {
        Quad outer = own[*at].outer + quad_of(own[*at].borne);
        body->probes[*at] = probe_of(body, &own[*at], outer * pass.outer, particles[*at].inverse_mass);
    }
}

bool bearings_let_go(const SoftRun *run, const SoftSeat *seat, bool all) {
    Contacts *contacts = seat_contacts(run, seat);
    uint32_t count = contacts->bearings.count, kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Reaction *reaction = &contacts->bearings.items[i].reaction;
        if (reaction->push > -MOST_PULL * reaction->mass)
            contacts->bearings.items[kept++] = contacts->bearings.items[i];
    }
    if (kept == count) return false;
    contacts->bearings.count = all ? 0 : kept;
    clear_impulses(contacts, fem_of(run, seat)->particles);
    return true;
}

void bearings_push_particles(const SoftRun *run, const SoftSeat *seat) {
    Contacts *contacts = seat_contacts(run, seat);
    FemParticle *own = fem_of(run, seat)->particles;
    Particle *particles = seat->soft->particles.items;
    EACH_BORNE_PARTICLE(at, contacts) own[*at].heading = particles[*at].velocity;
    int sweeps = 1;
    for (uint32_t i = 0; i < contacts->targets.count; i++)
        if (contacts->targets.items[i].proxy != NONE) sweeps = LAST_SWEEPS;
    for (int i = 0; i < sweeps; i++) sweep(run, contacts, own, false);
    EACH_BORNE_PARTICLE(at, contacts) particles[*at].velocity = vec_add(own[*at].heading, own[*at].borne);
}

void bearings_push_bodies(const SoftRun *run, Contacts *contacts) {
    for (const Bearing *bearing = contacts->bearings.items; bearing < array_end(&contacts->bearings); bearing++) {
        if (bearing->reaction.push == 0) continue;
        Vec3 impulse = reaction_impulse(&bearing->reaction);
        Proxy *proxy = stage_proxy(run, contacts->targets.items[bearing->recoil].proxy);
        if (proxy) proxy_push(proxy, bearing->arm, vec_negate(impulse));
        if (bearing->source < contacts->rows.count) {
            PlaneRow *row = &contacts->rows.items[bearing->source];
            row->impulse = vec_add(row->impulse, impulse);
            continue;
        }
        PlaneBlock *block = &contacts->blocks.items[bearing->source - contacts->rows.count];
        uint32_t lane = bearing->particles[0] - block->first;
        block->impulse[0][lane] += impulse.x, block->impulse[1][lane] += impulse.y,
            block->impulse[2][lane] += impulse.z;
        block->pressed |= 1U << lane;
    }
    contacts->bearings.count = 0;
}
