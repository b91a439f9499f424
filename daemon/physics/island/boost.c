// Links are springs between their two bodies' masses, so they give too much under a load that is many times heavier.
// An island that sags gets stiffer springs, and the substeps that those need. It climbs a rung at a time, since a
// spring that stiffened all at once under its load would throw it.
#include "daemon/physics/solver/batch.h"

// m: the root mean square sag that a small island may have. A larger one costs more to boost, and may have more.
#define TOLERATED_SAG 0.002F
enum { SMALL_LINKS = 16 };

// Sags are summed as whole numbers, so that their order cannot matter: this many to a tolerated one, squared.
#define SAG_UNITS 1024.0F
#define MOST_SQUARED_SAG 1e10F

// A joint that has opened shows more than a contact that has sunk.
#define JOINT_WEIGHT 2.0F

#define MOST_FLUTTER 0.2F

// s: an impact is over before the first has passed. The second outlasts a swing: springs that stiffened whenever they
// were stretched, and softened whenever they were slack, would pump it higher.
#define TIME_TO_RISE 0.05F
#define TIME_TO_FALL 3.0F

// Lopsided bodies are boosted as they meet, since the damage could be done in one tick: enough to act as if they were
// only this far apart in mass.
#define EASY_RATIO 4.0F

// The fourth root of 2: how much each rung raises the springs' frequency.
#define RUNG_RATIO 1.18920712F

float boost_stiffening(uint32_t rung) {
    float stiffening = (float)(1U << rung / RUNGS_TO_DOUBLE);
    for (uint32_t i = 0; i < rung % RUNGS_TO_DOUBLE; i++) stiffening *= RUNG_RATIO;
    return stiffening;
}

static uint32_t highest_rung(const World *world, const Island *island) {
    if (island->body_count < 2) return 0;
    uint32_t level = 0;
    while (2U << level <= world->settings.substep_boost && island->link_count << (level + 1) <= MOST_BOOSTED_LINKS)
        level++;
    return level * RUNGS_TO_DOUBLE;
}

// The lowest rung that would bring something this many times too soft within bounds. Rungs between two doublings cost
// as much as the upper one, so they are only passed through.
static uint8_t rung_for(float excess) {
    uint8_t rung = 0;
    for (; excess > 1 && rung < TOP_RUNG; excess /= 4) rung += RUNGS_TO_DOUBLE;
    return rung;
}

static uint16_t greater(uint16_t a, uint16_t b) {
    return a > b ? a : b;
}

static float inverse_mass(const World *world, uint32_t body) {
    return body_at(world, body)->inertia.inverse_mass;
}

void boost_foresee(const World *world, Boost *boost, const Link *link) {
    if (!link->a_is_dynamic || !link->b_is_dynamic) return;
    float a = inverse_mass(world, link->a), b = inverse_mass(world, link->b), ratio = float_max(a, b) / float_min(a, b);
    if (ratio > LOPSIDED_RATIO) boost->foreseen = greater(rung_for(ratio / EASY_RATIO), boost->foreseen);
    // So are those that a held force presses together.
    float squared_force = float_max(vec_length_squared(body_at(world, link->a)->load.force),
                                    vec_length_squared(body_at(world, link->b)->load.force));
    if (squared_force == 0) return;
    Give give = tuning_give(&world->settings);
    float sag = sqrtf(squared_force) * give.substep * give.contact * (a + b);
    boost->foreseen = greater(rung_for(sag / TOLERATED_SAG), boost->foreseen);
}

Boost boost_merge(Boost a, Boost b) {
    return (Boost){a.squared_sags + b.squared_sags, greater(a.rung, b.rung), greater(a.foreseen, b.foreseen),
                   greater(a.pressing, b.pressing), greater(a.easy, b.easy)};
}

// A tree does not sag. But a pull P along an arm r swings a body of inertia I back into line, like a spring that no
// solver sees, and too hard for a substep h to follow once P r h² / I nears 1. This returns that number.
static float flutter_of(const World *world, const Joint *joint, float substep) {
    float most = 0;
    for (int side = 0; side < 2; side++) {
        const Body *body = body_at(world, side == 0 ? joint->a : joint->b);
        Vec3 arm = quat_rotate(body->attitude.rotation, vec_sub(joint->sides[side].frame.position, body->centre));
        most = float_max(fabsf(vec_dot(arm, joint->load.force)) * body->inertia.inverse_moment, most);
    }
    return most * substep * substep;
}

// How far its present load would have it give with no boost. The kept impulses are those of an unboosted substep.
static float sag_of(const World *world, const Link *link, const Give *give) {
    if (link->kind == LINK_WHEEL) return 0; // its spring is meant to give
    float impulse = 0;
    if (link->kind >= LINK_CONTACT_4) {
        const float *points = contact_at(world, link->record)->points.impulse;
        impulse = (points[0] + points[1] + points[2] + points[3]) * (link->b_is_dynamic ? give->contact : give->ground);
    } else {
        const Joint *joint = joint_at(world, link->record);
        // What would be solved exactly if it had no loop stays at the top, where no change of rung can jolt it.
        if (joint->demanding && joint->branch.size == 0) return INFINITY;
        if (joint_is_soft_drive(joint)) return 0;
        if (joint->load.soft == 0) return TOLERATED_SAG * flutter_of(world, joint, give->substep) / MOST_FLUTTER;
        // A torque is taken as the pair of forces that would bear it across the larger body.
        float reach = float_max(link->a_is_dynamic ? body_at(world, link->a)->reach : 0,
                                link->b_is_dynamic ? body_at(world, link->b)->reach : 0);
        Vec3 turns = {joint->state.turns[0], joint->state.turns[1], joint->state.turns[2]};
        impulse = vec_length(joint->state.impulse) + (reach > 0 ? vec_length(turns) / reach : 0);
        impulse *= JOINT_WEIGHT * give->joint;
    }
    return impulse * (inverse_mass(world, link->a) + inverse_mass(world, link->b));
}

// A thin body that is being pressed to its limit would be gone before the rungs were climbed.
static bool is_crushing(const World *world, const Link *link, float sag) {
    return is_contact_kind(link->kind) && link->b_is_dynamic && sag > contact_at(world, link->record)->anchors.deepest;
}

void boost_weigh(World *world, const IndexArray *links, const Give *give) {
    for (uint32_t i = 0; i < links->count; i++) {
        const Link *link = &world->awake_links.items[links->items[i]];
        Island *island = island_at(world, node_at(world, link_dynamic_body(link))->island);
        if (highest_rung(world, island) == 0) {
            if (island->link_count == links->count) return; // they are all its own
            continue;
        }
        float sag = sag_of(world, link, give) / TOLERATED_SAG;
        island->boost.squared_sags += (uint64_t)(float_min(sag * sag, MOST_SQUARED_SAG) * SAG_UNITS);
        if (is_crushing(world, link, sag * TOLERATED_SAG))
            island->boost.foreseen = (uint8_t)greater(rung_for(sag), island->boost.foreseen);
    }
}

static uint16_t count_up(uint16_t ticks, bool again, uint16_t most) {
    return !again ? 0 : ticks < most ? ticks + 1 : most;
}

uint32_t boost_review(const World *world, Island *island) {
    Boost *boost = &island->boost;
    if (boost->rung == 0 && boost->foreseen == 0 && boost->squared_sags == 0) return boost->pressing = 0;
    float links = float_max((float)island->link_count, 1), tolerance = float_max(links / SMALL_LINKS, 1);
    float excess = sqrtf((float)boost->squared_sags / (SAG_UNITS * links * tolerance));
    uint16_t to_rise = (uint16_t)float_max(TIME_TO_RISE * world->settings.tick_rate, 2);
    uint16_t to_fall = (uint16_t)(TIME_TO_FALL * world->settings.tick_rate);
    boost->pressing = count_up(boost->pressing, rung_for(excess) > boost->rung, to_rise);
    boost->easy = count_up(boost->easy, rung_for(2 * excess) < boost->rung, to_fall);
    boost->rung += (boost->pressing == to_rise) - (boost->easy == to_fall);
    if (island->link_count <= 2 * SMALL_LINKS && boost->foreseen >= boost->rung && boost->foreseen > 0)
        *boost = (Boost){.rung = boost->foreseen};
    uint32_t highest = highest_rung(world, island);
    if (boost->rung > highest) boost->rung = (uint8_t)highest;
    boost->squared_sags = boost->foreseen = 0;
    return boost->rung;
}
