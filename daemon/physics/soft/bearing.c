#include "daemon/physics/soft/bearing.h"

// Of the particles' radius: a contact that is further from closing in this substep is left out.
#define NEAR_SHARE 0.01F

// A rigid body that yields couples its bearings, which then take more than one sweep to agree.
enum { COUPLED_SWEEPS = 3 };

bool contacts_have_proxy(const Contacts *contacts) {
    for (const Target *target = contacts->targets.items; target < array_end(&contacts->targets); target++)
        if (target->proxy != NONE) return true;
    return false;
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

    // Soft bodies are solved side by side, so each counts on only its share of the rigid body's mass.
    float along = 0, across = 0, sharers = proxy ? (float)proxy->sharers : 0;
    if (proxy) {
        along = sharers * vec_dot(normal, proxy_yield(proxy, row->arm, normal));
        Vec3 first = vec_perpendicular(normal), second = vec_cross(normal, first);
        across = sharers * (vec_dot(first, proxy_yield(proxy, row->arm, first)) +
                            vec_dot(second, proxy_yield(proxy, row->arm, second)));
    }
    // What is lighter than the particles hardly holds them.
    if (!(along < own)) return;
    Bearing bearing = {
        .reaction = {normal, -gap * run->inverse_substep - vec_dot(normal, row->velocity), 1 / (own + along),
                     1 / (own + across), .friction = row->friction, .static_friction = row->static_friction},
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

void bearings_find(const SoftRun *run, Contacts *contacts) {
    contacts->bearings.count = 0;
    for (uint32_t i = 0; i < contacts->targets.count; i++) contacts->targets.items[i].recoil = (Motion){0};
    for (uint32_t i = 0; i < contacts->rows.count; i++) add_bearing(run, contacts, &contacts->rows.items[i], i);
    for (uint32_t i = 0; i < contacts->blocks.count; i++) {
        EACH_LANE(lane, contacts->blocks.items[i].used) {
            PlaneRow row = row_in_block(&contacts->blocks.items[i], lane);
            add_bearing(run, contacts, &row, contacts->rows.count + i);
        }
    }
}

void bearings_push_particles(const SoftRun *run, Contacts *contacts) {
    const Soft *soft = contacts->soft;
    for (int left = contacts_have_proxy(contacts) ? COUPLED_SWEEPS : 1; left > 0; left--) {
        for (Bearing *bearing = contacts->bearings.items; bearing < array_end(&contacts->bearings); bearing++) {
            Vec3 change = reaction_solve(&bearing->reaction, bearing_slip(contacts, bearing));
            for (uint32_t i = 0; i < bearing->count; i++)
                particle_push(soft, bearing->particles[i], vec_scale(change, bearing->weights[i]));
            bearing_recoil(run, contacts, bearing, change);
        }
    }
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
