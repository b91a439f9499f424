// A fem body's substep. See fem.h.
#include "daemon/physics/soft/fem.h"

#include "daemon/geometry/precise.h"
#include "daemon/physics/kernels/soft_cell.h"
#include "daemon/physics/soft/bearing.h"

#include <float.h>

// In mean edges, as a root mean square: how far the particles may stir in a substep, and how far ahead their probes
// may start. The filter supposes that a body's stiffness changes little over such a way.
#define MOST_STIR 0.3F
// A body is tangled while more of its cells than this are inverted.
#define TANGLED_SHARE 0.125F
// In roundings of its furthest coordinate: how far a particle at rest may tremble in a substep.
#define TREMBLE 16

// Cells that each turn their own way can settle in a knot. With one rotation for all, the shape at rest is the only
// one without stress. It is that of the mean deformation.
static void untangle(const Soft *soft, FemBody *body) {
    const Fabric *fabric = soft->fabric;
    uint32_t inverted = 0;
    for (uint32_t i = 0; i < fabric->elastic.group_count; i++) inverted += body->rotations[i].inverted;
    body->tangled = (float)inverted > TANGLED_SHARE * (float)fabric->cell_count;
    if (body->tangled) body->rotation = mat_from_quat(soft_mean_rotation(soft));
}

static void begin_tick(const SoftRun *run, const SoftSeat *seat, FemBody *body) {
    const Soft *soft = seat->soft;
    run->kernels->orient_cells(run, seat, soft_share(run, 0, soft->fabric->elastic.group_count, 1));
    soft_meet(run);
    if (!soft_leads(run)) return;
    untangle(soft, body);
    body->law = fem_law(soft, run->substep);
    fem_design_filter(&body->filter, &body->law, run->substep);
}

void fem_begin_substep(const SoftRun *run, const SoftSeat *seat) {
    FemBody *body = fem_of(run, seat);
    if (run->step == 0) begin_tick(run, seat, body);
    SoftSpan span = soft_share(run, 0, seat->soft->fabric->particle_count, MOST_LANES);
    for (uint32_t i = span.begin; i < span.end; i++) {
        FemParticle *own = &body->particles[i];
        own->velocity = own->fitted = seat->soft->particles.items[i].velocity;
        own->given = (Vec3){0, 0, 0};
        if (run->step == 0) own->first_velocity = own->velocity;
    }
    soft_meet(run);
}

// To the velocities in `fitted`. An attached particle weighs more than its own mass.
static void fit_rigid_motion(const Soft *soft, FemBody *body) {
    const Particle *particles = soft->particles.items;
    Precise moment = {0}, momentum = {0}, turning = {0};
    double whole = 0;
    float lightest_inverse = 1 / (PIN_WEIGHT * soft->mass);
    for (uint32_t i = 0; i < soft->fabric->particle_count; i++) {
        FemParticle *own = &body->particles[i];
        own->weight = 1 / float_max(particles[i].inverse_mass, lightest_inverse);
        whole += own->weight;
        moment = position_add(moment, vec_scale(particles[i].position, own->weight));
        momentum = position_add(momentum, vec_scale(own->fitted, own->weight));
    }
    Vec3 centre = precise_round(precise_scale(moment, 1 / whole)),
         mean = precise_round(precise_scale(momentum, 1 / whole));
    Moments moments = {0};
    for (uint32_t i = 0; i < soft->fabric->particle_count; i++) {
        const FemParticle *own = &body->particles[i];
        Vec3 arm = vec_sub(particles[i].position, centre);
        add_moments(&moments, arm, own->weight);
        turning = position_add(turning, vec_cross(arm, vec_scale(vec_sub(own->fitted, mean), own->weight)));
    }
    body->rigid = (RigidMotion){centre, mean, spin_of(moments, turning), moments};
}

// A particle's *stir* is what is not rigid in its velocity.
static Vec3 stir_of(const RigidMotion *rigid, Vec3 position, Vec3 velocity) {
    return vec_sub(vec_sub(velocity, rigid->velocity), vec_cross(rigid->spin, vec_sub(position, rigid->centre)));
}

// Fits a rigid motion, leaves only the stirs in `fitted`, and returns their root mean square.
static float find_stirs(const Soft *soft, FemBody *body) {
    fit_rigid_motion(soft, body);
    RigidMotion rigid = body->rigid;
    float energy = 0;
    for (uint32_t i = 0; i < soft->fabric->particle_count; i++) {
        const Particle *particle = &soft->particles.items[i];
        Vec3 stir = body->particles[i].fitted = stir_of(&rigid, particle->position, body->particles[i].fitted);
        energy += particle->mass * vec_length_squared(stir);
    }
    return sqrtf(energy / soft->mass);
}

// Viscosity looks ahead along the stirs alone, so it does not slow a body that spins.
static void place_first_probes(const Soft *soft, FemBody *body) {
    float stir = find_stirs(soft, body), most = MOST_STIR * soft->fabric->mean_edge;
    float ahead = stir * body->law.viscosity > most ? most / stir : body->law.viscosity;
    for (uint32_t i = 0; i < soft->fabric->particle_count; i++) {
        FemParticle *own = &body->particles[i];
        own->first_probe = quad_from(vec_add_scaled(soft->particles.items[i].position, own->fitted, ahead));
    }
}

static void clear_sums(const Soft *soft, const FemBody *body, SoftSpan span) {
    for (uint32_t i = span.begin; i < span.end; i++) {
        FemParticle *own = &body->particles[i];
        own->outer = quad_from(vec_sub(soft->particles.items[i].velocity, own->velocity));
        own->impulse = own->change = (Quad){0};
        own->borne = (Vec3){0, 0, 0};
        body->probes[i] = own->first_probe;
    }
}

static void move_probes(const Soft *soft, const FemBody *body, FemPass pass, float substep, SoftSpan span) {
    const Elastic *elastic = &soft->fabric->elastic;
    const Quad *pulls = body->pulls;
    float gain = -2 * body->law.mu * substep * pass.gain;
    for (uint32_t i = span.begin; i < span.end; i++) {
        // Two sums, so that each addition need not wait for the last.
        const uint32_t *corner = elastic->corners + elastic->corner_starts[i];
        const uint32_t *last = elastic->corners + elastic->corner_starts[i + 1] - 1;
        Quad even = {0}, odd = {0};
        for (; corner < last; corner += 2) even += pulls[corner[0]], odd += pulls[corner[1]];
        if (corner == last) even += pulls[*corner];

        FemParticle *own = &body->particles[i];
        own->change = own->change * pass.keep + (even + odd) * gain;
        own->impulse += own->change;
        body->probes[i] = probe_of(body, own, own->outer * pass.outer, soft->particles.items[i].inverse_mass);
    }
}

// The forces have no torque about the probes, but a little about the particles, which is taken out.
static void give_impulses(const Soft *soft, const FemBody *body) {
    RigidMotion rigid = body->rigid;
    Precise torque = {0};
    for (uint32_t i = 0; i < soft->fabric->particle_count; i++) {
        Vec3 arm = vec_sub(soft->particles.items[i].position, rigid.centre);
        torque = position_add(torque, vec_cross(arm, quad_vec(body->particles[i].impulse)));
    }
    Vec3 spin = spin_of(rigid.moments, torque);
    for (uint32_t i = 0; i < soft->fabric->particle_count; i++) {
        Particle *particle = &soft->particles.items[i];
        FemParticle *own = &body->particles[i];
        Vec3 spurious = vec_cross(spin, vec_sub(particle->position, rigid.centre));
        Vec3 impulse = vec_add_scaled(quad_vec(own->impulse), spurious, -own->weight),
             more = vec_sub(impulse, own->given);
        particle_push(soft, i, more);
        own->velocity = vec_add_scaled(own->velocity, more, particle->inverse_mass);
        own->given = impulse;
        particle->velocity = vec_add(particle->velocity, own->borne);
    }
}

// Against the last rigid motion that was fitted.
static float measure_stir(const Soft *soft, const FemBody *body) {
    RigidMotion rigid = body->rigid;
    float energy = 0;
    for (uint32_t i = 0; i < soft->fabric->particle_count; i++) {
        const Particle *particle = &soft->particles.items[i];
        energy += particle->mass * vec_length_squared(stir_of(&rigid, particle->position, particle->velocity));
    }
    return sqrtf(energy / soft->mass);
}

static void hold_back(const Soft *soft, FemBody *body, float most) {
    Particle *particles = soft->particles.items;
    for (uint32_t i = 0; i < soft->fabric->particle_count; i++) body->particles[i].fitted = particles[i].velocity;
    float stir = find_stirs(soft, body);
    for (uint32_t i = 0; stir > most && i < soft->fabric->particle_count; i++) {
        if (particles[i].inverse_mass == 0) continue;
        particles[i].velocity = vec_add_scaled(particles[i].velocity, body->particles[i].fitted, most / stir - 1);
    }
}

static void make_passes(const SoftRun *run, const SoftSeat *seat, const FemBody *body) {
    const Soft *soft = seat->soft;
    SoftSpan particles = soft_share(run, 0, soft->fabric->particle_count, MOST_LANES);
    SoftSpan groups = soft_share(run, 0, soft->fabric->elastic.group_count, 1);
    bool is_borne = seat_contacts(run, seat)->bearings.count > 0;
    clear_sums(soft, body, particles);
    soft_meet(run);
    for (uint32_t pass = 0; pass < body->law.borne.passes; pass++) {
        run->kernels->strain_cells(run, seat, groups);
        soft_meet(run);
        move_probes(soft, body, body->filter.passes[pass], run->substep, particles);
        soft_meet(run);
        if (!is_borne) continue;
        if (soft_leads(run)) fem_bear(run, seat, body->filter.passes[pass]);
        soft_meet(run);
    }
}

// A further iteration does it all again, with what the contacts have done since among the outer forces.
void fem_solve(const SoftRun *run, const SoftSeat *seat) {
    const Soft *soft = seat->soft;
    FemBody *body = fem_of(run, seat);
    if (run->iteration == 0) supports_lend(run, soft);
    if (run->iteration == 0 && soft_leads(run)) place_first_probes(soft, body);
    if (soft_leads(run)) {
        bearings_find(run, seat_contacts(run, seat));
        fem_stick(seat_contacts(run, seat));
    }
    soft_meet(run);
    uint32_t tries = 0;
    do {
        make_passes(run, seat, body);
        if (soft_leads(run)) body->again = fem_let_go(run, seat, ++tries);
        soft_meet(run);
    } while (body->again);
    if (soft_leads(run)) {
        give_impulses(soft, body);
        bearings_push_particles(run, seat_contacts(run, seat));
        float most = MOST_STIR * soft->fabric->mean_edge * run->inverse_substep;
        if (measure_stir(soft, body) > most) hold_back(soft, body, most);
    }
    soft_meet(run);
    supports_take_back(run, soft);
}

float fem_unrest(const SoftRun *run, const SoftSeat *seat) {
    const Soft *soft = seat->soft;
    const FemParticle *own = fem_of(run, seat)->particles;
    Vec3 gain = {0, 0, 0};
    float span = 0;
    for (uint32_t i = 0; i < soft->fabric->particle_count; i++) {
        const Particle *particle = &soft->particles.items[i];
        gain = vec_add_scaled(gain, vec_sub(particle->velocity, own[i].first_velocity), soft->fabric->shares[i]);
        span = float_max(span, vec_length_squared(particle->position));
    }
    float tremble = TREMBLE * FLT_EPSILON * sqrtf(span) * run->inverse_substep;
    return (vec_length(gain) - tremble) * run->world->settings.tick_rate * run->world->settings.sleep_delay;
}
