// A bundle's tick.
#include "daemon/physics/soft/bearing.h"
#include "daemon/physics/soft/cling.h"
#include "daemon/physics/soft/fem.h"
#include "daemon/physics/soft/hub.h"
#include "daemon/physics/soft/kernels.h"

// A team gives a body with less work than this to one member.
enum { LEAST_DIVIDED_WORK = 2048 };

// m: a body that has spread further than this has overflowed.
#define OVERFLOW_SPAN 1e7F

// A pin that is on its way keeps its body awake, however slowly it goes.
#define RESTLESS INFINITY

// Does `work` on each body. A team's members all do it on a large one if it is `divisible`, and deal out the others.
static void each_body(const SoftRun *run, SoftWork *work, bool divisible) {
    SoftRun alone = *run;
    alone.member = NULL;
    bool dealt = false;
    for (uint32_t i = 0; i < run->bundle->count; i++) {
        SoftSeat *seat = bundle_seat(run, i);
        if (!run->member || (divisible && soft_work(seat->soft) >= LEAST_DIVIDED_WORK)) {
            work(run, seat);
            continue;
        }
        if (i % run->member->size == run->member->rank) work(&alone, seat);
        dealt = true;
    }
    if (dealt) soft_meet(run);
}

static void add_torque(const World *world, const SoftSeat *seat, ParticleLoad *loads) {
    const Soft *soft = seat->soft;
    Vec3 centre = soft_centre(world, soft), spin = soft_spin_from(world, soft, seat->torque);
    for (uint32_t i = 0; i < soft->fabric->particle_count; i++) {
        Vec3 arm = vec_sub(soft->particles.items[i].position, centre);
        loads[i].acceleration = vec_add(loads[i].acceleration, vec_cross(spin, arm));
    }
}

static void begin_tick(const SoftRun *run, SoftSeat *seat) {
    const World *world = run->world;
    Soft *soft = seat->soft;
    const Body *hub = body_at(world, soft->body);
    seat->acceleration = vec_add_scaled(seat->acceleration, world->settings.gravity, hub->load.gravity_scale);
    seat->keep = 1 / (1 + run->substep * hub->velocity.linear_damping);
    for (uint32_t i = 0; i < soft->fabric->particle_count; i++)
        run->stage->places.items[seat->first_place + i] = soft->particles.items[i].position;
    constraints_begin_tick(run, seat);
    seat->led = pins_begin_tick(world, soft);
    if (seat->first_load == NONE) return;
    ParticleLoad *loads = &run->stage->loads.items[seat->first_load];
    if (!seat->pushed) memset(loads, 0, soft->particles.count * sizeof *loads);
    if (!vec_is_zero(seat->torque)) add_torque(world, seat, loads);
    if (!soft_feels_air(world, soft)) return;
    air_begin_tick(world, seat, loads);
    soft_run_particles(run, seat, run->kernels->meet_air);
}

static void accelerate(const SoftRun *run, SoftSeat *seat) {
    if (seat->fem != NONE) fem_begin_substep(run, seat);
    soft_run_particles(run, seat, run->kernels->accelerate);
}

static void solve_elements(const SoftRun *run, SoftSeat *seat) {
    if (seat->fem != NONE) {
        fem_solve(run, seat);
        return;
    }
    constraints_solve(run, seat);
    Contacts *contacts = seat_contacts(run, seat);
    if (seat->soft->fabric->kind != FABRIC_SOLID || !contacts_have_proxy(contacts)) return;
    if (soft_leads(run)) {
        bearings_find(run, contacts);
        bearings_push_particles(run, contacts);
    }
    soft_meet(run);
}

static void move(const SoftRun *run, SoftSeat *seat) {
    soft_run_particles(run, seat, run->kernels->move);
}

// That of its fastest particle, or a NaN if its numbers have overflowed. One that only trembles within the tick, as
// between contacts that disagree, counts by how far it has gone.
static float greatest_speed(const SoftRun *run, const SoftSeat *seat) {
    const Soft *soft = seat->soft;
    const Vec3 *places = &run->stage->places.items[seat->first_place];
    float squared = 0, spread = 0;
    for (uint32_t i = 0; i < soft->fabric->particle_count; i++) {
        const Particle *particle = &soft->particles.items[i];
        Vec3 mean = vec_scale(vec_sub(particle->position, places[i]), run->world->settings.tick_rate);
        squared = float_max(squared, float_min(vec_length_squared(particle->velocity), vec_length_squared(mean)));
        spread += vec_length_squared(particle->position);
    }
    return spread < OVERFLOW_SPAN * OVERFLOW_SPAN * (float)soft->fabric->particle_count ? sqrtf(squared) : NAN;
}

// It takes its shape at rest where it last was, rather than poison what is near.
static void start_afresh(const World *world, Soft *soft) {
    const Body *hub = body_at(world, soft->body);
    soft->origin = hub->position;
    for (uint32_t i = 0; i < soft->fabric->particle_count; i++) {
        Vec3 rest = vec_sub(soft->fabric->positions[i], soft->fabric->centroid);
        soft->particles.items[i].position = quat_rotate(hub->attitude.rotation, rest);
        soft->particles.items[i].velocity = (Vec3){0, 0, 0};
    }
    for (uint32_t i = 0; i < soft->pins.count; i++) soft->pins.items[i].force = (Vec3){0, 0, 0};
    soft_relax(soft);
}

static void end_tick(const SoftRun *run, SoftSeat *seat) {
    World *world = run->world;
    Soft *soft = seat->soft;
    float speed = greatest_speed(run, seat);
    if (isnan(speed)) {
        start_afresh(world, soft);
        worker_note_stray(run->worker, soft->body, EVENT_NOT_FINITE);
    }
    if (seat->fem != NONE && world->settings.sleep) speed = float_max(fem_unrest(run, seat), speed);
    pins_end_tick(world, soft);
    soft_gather(world, soft);
    seat->whirl = soft_damp(world, soft);
    soft_gather_spin(world, soft);
    soft_gather_rotation(world, soft);
    if (!world_bounds_hold(world, body_at(world, soft->body)->position))
        worker_note_stray(run->worker, soft->body, EVENT_OUT_OF_BOUNDS);
    if (world->settings.sleep) body_note_speed(world, soft->body, seat->led ? RESTLESS : speed);
}

void bundle_advance(SoftRun *run) {
    each_body(run, begin_tick, false);
    for (run->step = 0; run->step < run->substeps; run->step++) {
        each_body(run, accelerate, true);
        for (run->iteration = 0; run->iteration < run->iterations; run->iteration++) {
            touch_before_elements(run);
            each_body(run, solve_elements, true);
            cling_solve(run);
            touch_after_elements(run);
            each_body(run, supports_note, true);
        }
        touch_end_substep(run);
        each_body(run, move, true);
    }
    cling_end_bundle(run);
    each_body(run, end_tick, false);
}
