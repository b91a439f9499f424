// A tick's constants, from the world's settings and an island's boost.
#include "daemon/physics/solver/batch.h"

// m/s. An island is boosted by b for a load about b² times the mass of what bears it. A sweep sees only that share of a
// blow, and the rest comes back as a bounce. So where no more substeps are to be had, these are b² times lower.
#define SHAKING_SPEED 4.0F
#define ECHO_SPEED 0.5F

// A spring of angular frequency w and damping ratio z, integrated implicitly over a substep h, acts like a rigid
// constraint with the bias rate w / (2z + hw) whose impulse is scaled by a / (1 + a), where a = hw (2z + hw).
static Softness soften(float hertz, float damping_ratio, float substep) {
    float omega = 2 * PI * hertz, damping = 2 * damping_ratio + substep * omega, a = substep * omega * damping;
    return (Softness){.rate = omega / damping, .keep = a / (1 + a)};
}

// The sag that a steady load gives is its impulse over the mass, times this.
static float give_of(Softness softness) {
    return (1 - softness.keep) / (softness.keep * softness.rate);
}

Tuning tuning_of(const WorldSettings *settings, uint32_t rung) {
    uint32_t substeps = settings->substeps * boost_substeps(rung);
    float rate = settings->tick_rate * (float)substeps, substep = 1 / rate, stiffening = boost_stiffening(rung);
    float contact_hertz = float_min(settings->contact_hertz * stiffening, rate / 8);
    float boost = (float)boost_substeps(rung), keenness = rung == TOP_RUNG ? boost * boost : 1;
    return (Tuning){
        .gravity = settings->gravity,
        .substeps = substeps,
        .substep = substep,
        .inverse_substep = rate,
        .boost = boost,
        .contact = soften(contact_hertz, settings->contact_damping_ratio, substep),
        // Stiffer, so that nothing is pressed through the level.
        .static_contact = soften(2 * contact_hertz, settings->contact_damping_ratio / 2, substep),
        .joint =
            soften(float_min(settings->joint_hertz * stiffening, rate / 4), settings->joint_damping_ratio, substep),
        .max_push_speed = settings->max_push_speed,
        .bounce_threshold = settings->bounce_threshold,
        .max_speed = settings->max_speed,
        .max_spin = settings->max_spin,
        .shaking_speed = SHAKING_SPEED / keenness,
        .echo_speed = ECHO_SPEED / keenness,
    };
}

Give tuning_give(const WorldSettings *settings) {
    Tuning plain = tuning_of(settings, 0);
    return (Give){give_of(plain.contact), give_of(plain.static_contact), give_of(plain.joint), plain.substep};
}
