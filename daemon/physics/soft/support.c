// Strands are solved before contacts, so they would not feel what holds their particles up, and would give way to it by
// their whole lag. So each particle is lent most of its last *support*, the force of all its contacts, while they are
// solved, and gives it back before the contacts find the new one.
//
// That integrates the error, and would ring if none of a support were forgotten: a substep must forget about the share
// of it that it closes of the error. Fem feels rigid bodies by its bearings, and is lent only what soft ones push.
#include "daemon/physics/soft/cling.h"
#include "daemon/physics/soft/fem.h"
#include "daemon/physics/soft/touch.h"

// So these are about 1 - 1 / lag, for the lags in kernels/soft_strands.c. Many of a volume's edges lag less than they
// may.
static const float lent_shares[] = {[FABRIC_ROPE] = 0.4F, [FABRIC_SHEET] = 0.95F, [FABRIC_SOLID] = 0.85F};

// N: a support beyond this has overflowed.
#define MOST_SUPPORT 1e30F

void supports_review(SoftStage *stage) {
    for (uint32_t seat = 0; seat < stage->seats.count; seat++) {
        Soft *soft = stage->seats.items[seat].soft;
        bool is_near_rigid = stage->touch->contacts.items[seat].targets.count > 0;
        if (clinger_of(stage->cling, soft)->first_waypoint != NONE ||
            (is_near_rigid && soft->material.solver != SOFT_FEM)) {
            table_cover(&soft->supports, soft->fabric->particle_count - 1);
        } else {
            soft->supports.count = 0;
        }
    }
}

static float lent_share(const SoftRun *run, const Soft *soft) {
    const SoftSeat *seat = &run->stage->seats.items[soft->seat];
    return seat->fem == NONE ? lent_shares[soft->fabric->kind] : fem_of(run, seat)->law.lent_share;
}

static SoftSpan own_share(const SoftRun *run, const Soft *soft) {
    return soft_share(run, 0, soft->supports.count, MOST_LANES);
}

// It is followed by the mass, to which a support adds its fourth number, 0.
static Quad velocity_of(const Particle *particle) {
    return quad_load((const char *)particle + offsetof(Particle, velocity));
}

static Quad push(Particle *particle, Quad force, float seconds) {
    Quad velocity = velocity_of(particle) + force * (particle->inverse_mass * seconds);
    memcpy((char *)particle + offsetof(Particle, velocity), &velocity, sizeof velocity);
    return velocity;
}

static Quad per_substep(const SoftRun *run) {
    return (Quad){run->inverse_substep, run->inverse_substep, run->inverse_substep, 0};
}

void supports_lend(const SoftRun *run, const Soft *soft) {
    if (soft->supports.count == 0) return;
    Particle *particles = soft->particles.items;
    const Quad *supports = soft->supports.items;
    float seconds = lent_share(run, soft) * run->substep;
    for (SoftSpan own = own_share(run, soft); own.begin < own.end; own.begin++)
        push(&particles[own.begin], supports[own.begin], seconds);
    soft_meet(run);
}

// Until supports_note, a support is short of its particle's momentum. So that adds just what has come between.
void supports_take_back(const SoftRun *run, const Soft *soft) {
    if (soft->supports.count == 0) return;
    Particle *particles = soft->particles.items;
    Quad *supports = soft->supports.items, rate = per_substep(run);
    float seconds = lent_share(run, soft) * run->substep;
    bool was_lent = run->iteration == 0;
    for (SoftSpan own = own_share(run, soft); own.begin < own.end; own.begin++) {
        Particle *particle = &particles[own.begin];
        Quad *support = &supports[own.begin];
        Quad velocity = was_lent ? push(particle, *support, -seconds) : velocity_of(particle);
        *support = (was_lent ? quad_all(0) : *support) - velocity * (rate * particle->mass);
    }
    soft_meet(run);
}

void supports_note(const SoftRun *run, SoftSeat *seat) {
    const Soft *soft = seat->soft;
    if (soft->supports.count == 0) return;
    const Particle *particles = soft->particles.items;
    Quad *supports = soft->supports.items, rate = per_substep(run);
    SoftSpan own = own_share(run, soft);
    for (uint32_t i = own.begin; i < own.end; i++) {
        Quad support = supports[i] + velocity_of(&particles[i]) * (rate * particles[i].mass);
        supports[i] = quad_select(quad_abs(support) < MOST_SUPPORT, support, quad_all(0));
    }
    // The strands feel an attachment by the mass that it lends.
    for (const Attachment *held = soft->attachments.items; held < array_end(&soft->attachments); held++)
        if (held->particle >= own.begin && held->particle < own.end) supports[held->particle] = quad_all(0);
    soft_meet(run);
}
