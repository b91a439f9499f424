// Which brushes must push in a substep, and where. A brush carries nothing from substep to substep but its side.
#include "daemon/physics/soft/cling.h"

// Bodies that start in each other are parted at this share of the world's max_push_speed, so that they do not fly
// apart, until every gap is this share of its reach. Others need all of it: a load would wear a gap away faster.
#define EASING 0.1F
#define EASED 0.99F
#define ALIKE_COSINE 0.9F
#define LEAST_SLANT 0.25F
#define ABSURD_SPEED 1e7F
// A brush that is clear by less than this share of its reach may yet be closed by the pushes of others.
#define NEARLY 0.02F

// A brush's particles, from the first body's origin.
typedef struct {
    Vec3 from[4], to[4]; // at the substep's start and end
    Vec3 velocities[4];
} Motion;

static inline Vec3 weighted(const float weights[4], const Vec3 v[4]) {
    Vec3 sum = vec_scale(vec_sub(v[1], v[0]), weights[1]);
    return vec_add_scaled(vec_add_scaled(sum, vec_sub(v[2], v[0]), weights[2]), vec_sub(v[3], v[0]), weights[3]);
}

// Six times that of their tetrahedron. It changes sign whenever the first goes through the second.
static inline float volume_of(const Vec3 p[4]) {
    return vec_dot(vec_sub(p[0], p[1]), vec_cross(vec_sub(p[2], p[1]), vec_sub(p[3], p[1])));
}

// For a brush whose volume has changed sign: whether its two met as that happened, and if so where.
static bool find_passage(Brush *brush, const Motion *motion, float share, Approach *approach) {
    Vec3 then[4];
    for (int i = 0; i < 4; i++)
        then[i] = vec_add_scaled(motion->from[i], vec_sub(motion->to[i], motion->from[i]), share);
    *approach = brush_approach(brush, then);
    brush->faced = approach->interior && vec_length(approach->way) <= brush->reach;
    if (!brush->faced) return false;
    Vec3 across = vec_normalize(approach->across);
    brush->normal = vec_dot(across, weighted(approach->weights, motion->from)) < 0 ? vec_negate(across) : across;
    return true;
}

// Finds where a brush will be nearest, and its normal. Returns false if a push there is another brush's business.
static inline bool aim(Brush *brush, const Motion *motion, Approach *approach) {
    *approach = brush_approach(brush, motion->to);
    if (brush->kind == BRUSH_BURIED) {
        brush->normal = vec_normalize(approach->across);
        return true;
    }
    if (!(brush->faced && approach->interior)) {
        float before = volume_of(motion->from), after = volume_of(motion->to);
        if (before * after < 0) return find_passage(brush, motion, before / (before - after), approach);
        brush->normal = vec_normalize(approach->way);
    }
    brush->faced = approach->interior;
    if (!approach->interior) return brush->kind == BRUSH_FACE;
    Vec3 across = vec_normalize(approach->across);
    brush->normal = vec_dot(across, brush->normal) < 0 ? vec_negate(across) : across;
    return true;
}

// A particle that is eased off one face leaves the sides of the next ones aslant, and so more slowly.
static float slant_of(const Brush *brush, const Approach *approach) {
    if (vec_is_zero(approach->across)) return 1;
    return float_max(fabsf(vec_dot(brush->normal, vec_normalize(approach->across))), LEAST_SLANT);
}

// A particle that lies over one face also comes near the sides of the next, which would push it much the same way.
static bool covers(const Press *press, const Press *other) {
    return press->brush->kind == BRUSH_FACE && other->brush->kind == BRUSH_FACE && !other->brush->faced &&
           press->particles[0] == other->particles[0] && press->gap <= other->gap &&
           vec_dot(press->brush->normal, other->brush->normal) > ALIKE_COSINE;
}

// The brushes of one particle come together.
static void keep_press(Pairing *pairing, const Press *press) {
    if (pairing->presses.count > 0) {
        const Press *last = &pairing->presses.items[pairing->presses.count - 1];
        if (covers(last, press)) return;
        if (covers(press, last)) pairing->presses.count--;
    }
    array_push(&pairing->presses, *press);
}

static void add_press(const SoftRun *run, Pairing *pairing, Brush *brush, float most_speed) {
    Motion motion;
    Press press = {.brush = brush};
#pragma GCC unroll 4
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t side = brush_side(brush, i);
        const Particle *particle = press.particles[i] = &pairing->softs[side]->particles.items[brush->particles[i]];
        motion.from[i] = pairing_place(pairing, side, particle->position);
        motion.to[i] = vec_add_scaled(motion.from[i], particle->velocity, run->substep);
        motion.velocities[i] = particle->velocity;
    }
    Approach approach;
    if (!aim(brush, &motion, &approach)) return;

    press.velocity = weighted(approach.weights, motion.velocities);
    press.gap = vec_dot(weighted(approach.weights, motion.from), brush->normal);
    if (pairing->easing) most_speed *= slant_of(brush, &approach);
    float least = float_min((brush->reach - press.gap) * run->inverse_substep, most_speed);
    pairing->overlaps |= press.gap < EASED * brush->reach;
    float lack = least - vec_dot(press.velocity, brush->normal), yield = 0;
    for (int i = 0; i < 4; i++) {
        press.weights[i] = approach.weights[i];
        yield += press.weights[i] * press.weights[i] * press.particles[i]->inverse_mass;
    }
    // A body whose numbers have overflowed must not take another with it.
    if (!(lack > -NEARLY * brush->reach * run->inverse_substep && lack < ABSURD_SPEED) || yield == 0) return;
    float grip = brush->kind == BRUSH_BURIED ? 0.0F : 1.0F, mass = 1 / yield;
    press.reaction = (Reaction){brush->normal,
                                least,
                                mass,
                                mass,
                                .friction = grip * pairing->friction,
                                .static_friction = grip * pairing->static_friction};
    keep_press(pairing, &press);
}

// Most brushes are still parted by their last planes, and this is all that is done for them.
static inline bool stays_clear(const Brush *brush, const Particle *const particles[2], Quad offset, float substep) {
    const Particle *first = particles[brush->first], *second = particles[!brush->first];
    // Not a bool: clang 14 takes the wrong element of a vector for a subscript of that type.
    int is_edges = brush->kind == BRUSH_EDGES;
    const uint32_t *at = brush->particles;
    const Particle *rows[] = {&first[at[0]], &(is_edges ? first : second)[at[1]], &second[at[2]], &second[at[3]]};
    Quad normal = quad_load(&brush->normal), p[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        p[i] = (quad_load(&rows[i]->position) + quad_load(&rows[i]->velocity) * substep) * normal;
    Quad heights = (Quad){p[0][0], p[1][0], p[2][0], p[3][0]} + (Quad){p[0][1], p[1][1], p[2][1], p[3][1]} +
                   (Quad){p[0][2], p[1][2], p[2][2], p[3][2]};
    Quad shift = offset * normal;
    float low = float_min(heights[0], heights[is_edges]),
          high = float_max(float_max(heights[2], heights[3]), heights[1 + is_edges]);
    return low - high + (shift[0] + shift[1] + shift[2]) * (brush->first ? 1.0F : -1.0F) > (1 + NEARLY) * brush->reach;
}

static void solve_pairing(const SoftRun *run, Pairing *pairing) {
    float most_speed = run->world->settings.max_push_speed * (pairing->easing ? EASING : 1);
    pairing->overlaps = pairing->buried > 0;
    pairing->presses.count = 0;
    const Particle *particles[] = {pairing->softs[0]->particles.items, pairing->softs[1]->particles.items};
    for (uint32_t i = 0; i < pairing->brushes.count; i++)
        if (!stays_clear(&pairing->brushes.items[i], particles, quad_from(pairing->offset), run->substep))
            add_press(run, pairing, &pairing->brushes.items[i], most_speed);
    pairing_press(pairing);
}

static Pairing *pairing_at(const Cling *cling, uint32_t place) {
    return &cling->pairings.items[cling->order.items[place].item];
}

static SoftSpan bundle_pairings(const SoftRun *run) {
    const uint32_t *start = &run->stage->cling->starts.items[run->bundle - run->stage->bundles.items];
    return (SoftSpan){start[0], start[1]};
}

static void renew_brushes(const SoftRun *run, SoftSpan all) {
    const Cling *cling = run->stage->cling;
    for (SoftSpan own = soft_share(run, 0, run->bundle->count, 1); own.begin < own.end; own.begin++)
        cling_plan(run, bundle_seat(run, own.begin)->soft);
    soft_meet(run);
    for (SoftSpan own = soft_share(run, all.begin, all.end, 1); own.begin < own.end; own.begin++) {
        Pairing *pairing = pairing_at(cling, own.begin);
        if (clinger_of(cling, pairing->softs[0])->replanned || clinger_of(cling, pairing->softs[1])->replanned)
            pairing_find_brushes(run, pairing);
    }
    soft_meet(run);
}

void cling_solve(const SoftRun *run) {
    const Cling *cling = run->stage->cling;
    SoftSpan all = bundle_pairings(run);
    if (all.begin == all.end) return;
    if (run->iteration == 0) renew_brushes(run, all);
    for (uint32_t begin = all.begin, end = begin; begin < all.end; begin = end) {
        while (end < all.end && pairing_at(cling, end)->colour == pairing_at(cling, begin)->colour) end++;
        for (SoftSpan own = soft_share(run, begin, end, 1); own.begin < own.end; own.begin++)
            solve_pairing(run, pairing_at(cling, own.begin));
        soft_meet(run);
    }
}

void cling_end_bundle(const SoftRun *run) {
    SoftSpan all = bundle_pairings(run);
    if (all.begin == all.end) return;
    for (SoftSpan own = soft_share(run, all.begin, all.end, 1); own.begin < own.end; own.begin++)
        pairing_find_snags(pairing_at(run->stage->cling, own.begin));
    soft_meet(run);
}
