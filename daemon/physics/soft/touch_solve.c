// One iteration over a bundle's attachments and contacts with rigid bodies. Each starts from no impulse, and is met
// exactly when its turn comes. The elements feel their load through support.c and touch_loan.c.
#include "daemon/physics/soft/bearing.h"
#include "daemon/physics/soft/kernels.h"

// Of a mean particle's inverse mass.
#define LEAST_YIELD 0.01F

// Of a span: how far the point that bears it may shift to keep it from rocking.
#define MOST_SHIFT 0.1F

static Proxy *proxy_of_target(const SoftRun *run, const Contacts *contacts, uint32_t target) {
    return stage_proxy(run, contacts->targets.items[target].proxy);
}

static float yield_along(const Proxy *proxy, const PlaneRow *row, float own, Vec3 direction) {
    return own + (proxy ? vec_dot(direction, proxy_yield(proxy, row->arm, direction)) : 0);
}

// As a span rocks on a curved solid, the point that bears it should shift. Found only once a tick, that point lags,
// which would keep the rocking up for ever. So a couple acts against the tilt that `push` would leave, as friction does
// against a slip. Returns what it adds to the point's velocity along the normal.
static float resist_rocking(const Soft *soft, const PlaneRow *row, float push) {
    float speeds[3], impulses[3], mass = 0, momentum = 0, needed = 0, added = 0;
    const Particle *particles = soft->particles.items;
    for (uint32_t i = 0; i < row->count; i++) {
        const Particle *particle = &particles[row->particles[i]];
        speeds[i] = vec_dot(row->normal, particle->velocity) + row->weights[i] * push * particle->inverse_mass;
        mass += particle->mass, momentum += particle->mass * speeds[i];
    }
    for (uint32_t i = 0; i < row->count; i++) {
        impulses[i] = particles[row->particles[i]].mass * (momentum / mass - speeds[i]);
        needed += fabsf(impulses[i]) / 2;
    }
    float share = needed > MOST_SHIFT * push ? MOST_SHIFT * push / needed : 1;
    for (uint32_t i = 0; i < row->count; i++) {
        particle_push(soft, row->particles[i], vec_scale(row->normal, share * impulses[i]));
        added += row->weights[i] * share * impulses[i] * particles[row->particles[i]].inverse_mass;
    }
    return added;
}

static void press_row(const SoftRun *run, const Soft *soft, PlaneRow *row, Proxy *proxy) {
    Vec3 position = {0, 0, 0}, velocity = {0, 0, 0}, normal = row->normal;
    float own = 0;
    for (uint32_t i = 0; i < row->count; i++) {
        const Particle *particle = &soft->particles.items[row->particles[i]];
        position = vec_add_scaled(position, particle->position, row->weights[i]);
        velocity = vec_add_scaled(velocity, particle->velocity, row->weights[i]);
        own += particle->inverse_mass * row->weights[i] * row->weights[i];
    }
    if (proxy) {
        position = vec_sub(position, motion_at(proxy->shift, row->arm));
        velocity = vec_sub(velocity, motion_at(proxy->velocity, row->arm));
    }
    float gap = vec_dot(normal, position) - (row->level + row->rise * substep_end_share(run));
    float closing = -(gap * run->inverse_substep + vec_dot(normal, velocity));
    if (closing <= 0) return;
    // A span that is all but pinned where it is touched would have its free end flung.
    float yield = yield_along(proxy, row, own, normal), plain = (float)soft->fabric->particle_count / soft->mass;
    if (!proxy && yield < LEAST_YIELD * plain) return;
    if (yield <= 0) return;
    if (row->count > 1) closing = float_max(closing - resist_rocking(soft, row, closing / yield), 0);
    float push = closing / yield;
    Vec3 impulse = vec_scale(normal, push), slip = vec_sub(velocity, row->velocity);
    if (proxy) slip = vec_add(slip, proxy_yield(proxy, row->arm, impulse));
    slip = vec_add_scaled(slip, normal, -vec_dot(slip, normal));
    Vec3 along = vec_normalize(slip);
    float sideways = yield_along(proxy, row, own, along), grip = sideways > 0 ? vec_dot(slip, along) / sideways : 0;
    impulse = vec_add_scaled(impulse, along, grip > row->static_friction * push ? -row->friction * push : -grip);
    for (uint32_t i = 0; i < row->count; i++)
        particle_push(soft, row->particles[i], vec_scale(impulse, row->weights[i]));
    if (proxy) proxy_push(proxy, row->arm, vec_negate(impulse));
    row->impulse = vec_add(row->impulse, impulse);
}

static void press_block_on_proxy(const SoftRun *run, const Soft *soft, PlaneBlock *block, Proxy *proxy) {
    float impulses[3][MOST_LANES];
    uint32_t pressed = run->kernels->touch->press(run, soft, block, proxy, impulses);
    if (pressed == 0) return;
    Vec3 sum = {0, 0, 0}, moment = {0, 0, 0};
    EACH_LANE(lane, pressed) {
        Vec3 impulse = lane_vec(impulses, lane);
        sum = vec_add(sum, impulse);
        moment = vec_add(moment, vec_cross(lane_vec(block->arm, lane), impulse));
    }
    proxy->velocity = motion_add_scaled(proxy->velocity, proxy_response(proxy, sum, moment), -1);
}

// All that passes through a proxy, or between particles that may be in different workers' shares.
static void solve_in_turn(const SoftRun *run, Contacts *contacts) {
    grips_after_elements(run, contacts);
    for (PlaneRow *row = contacts->rows.items; row < array_end(&contacts->rows); row++)
        press_row(run, contacts->soft, row, proxy_of_target(run, contacts, row->target));
    for (PlaneBlock *block = contacts->blocks.items; block < array_end(&contacts->blocks); block++) {
        Proxy *proxy = proxy_of_target(run, contacts, block->target);
        if (proxy) press_block_on_proxy(run, contacts->soft, block, proxy);
    }
}

static void solve_fixed_planes(const SoftRun *run, Contacts *contacts) {
    SoftSpan share = soft_share(run, 0, contacts->soft->particles.count, MOST_LANES);
    for (PlaneBlock *block = contacts->blocks.items; block < array_end(&contacts->blocks); block++)
        if (block->first >= share.begin && block->first < share.end && !proxy_of_target(run, contacts, block->target))
            run->kernels->touch->press(run, contacts->soft, block, NULL, NULL);
}

// NOLINTBEGIN(bugprone-macro-parentheses): `contacts` is a name
#define EACH_CONTACTS(contacts, run)                                                                                   \
    for (uint32_t nth = 0; nth < (run)->bundle->count; nth++)                                                          \
        for (Contacts *contacts = seat_contacts(run, bundle_seat(run, nth)); contacts; contacts = NULL)
// NOLINTEND(bugprone-macro-parentheses)

void touch_before_elements(const SoftRun *run) {
    if (soft_leads(run)) {
        EACH_CONTACTS(contacts, run) {
            for (uint32_t i = 0; run->iteration == 0 && i < contacts->own_proxies.count; i++)
                proxy_begin_substep(stage_proxy(run, contacts->own_proxies.items[i]), run->substep, run->step == 0);
        }
        EACH_CONTACTS(contacts, run) {
            for (uint32_t i = 0; run->iteration == 0 && i < contacts->own_proxies.count; i++)
                struts_recall(run, stage_proxy(run, contacts->own_proxies.items[i]));
        }
        EACH_CONTACTS(contacts, run) {
            if (run->iteration == 0) loans_begin_substep(contacts);
            grips_before_elements(run, contacts);
        }
    }
    soft_meet(run);
}

void touch_after_elements(const SoftRun *run) {
    if (soft_leads(run)) {
        EACH_CONTACTS(contacts, run) bearings_push_bodies(run, contacts);
        EACH_CONTACTS(contacts, run) solve_in_turn(run, contacts);
        EACH_CONTACTS(contacts, run) {
            for (uint32_t i = 0; i < contacts->own_proxies.count; i++) {
                Proxy *proxy = stage_proxy(run, contacts->own_proxies.items[i]);
                struts_solve(run, proxy);
                proxy_rest_on_props(proxy, run->stage->touch->proxies.props.items, run->substep, run->iteration == 0);
            }
        }
    }
    soft_meet(run);
    EACH_CONTACTS(contacts, run) solve_fixed_planes(run, contacts);
    soft_meet(run);
}

void touch_end_substep(const SoftRun *run) {
    if (soft_leads(run)) {
        EACH_CONTACTS(contacts, run) loans_end_substep(run, contacts);
    }
    soft_meet(run);
}
