// The brushes that two plans call for. Trees offer what is near, a kernel sifts that, and the rest is looked at
// closely.
#include "daemon/physics/soft/cling.h"
#include "daemon/physics/soft/kernels.h"

// What is near at rest is kept only this share of its distance apart, so that a thick body does not push on itself.
#define SELF_SHARE 0.6F
// A solid is touched only from outside: not where the way from it has a cosine below this with its outward normal.
#define BEHIND (-0.3F)

static uint64_t brush_key(const Pairing *pairing, const Brush *brush) {
    uint64_t seed = (uint64_t)pairing->softs[1]->body << 8 | (uint64_t)brush->kind << 1 | brush->first;
    return hash_bytes(seed, brush->particles, sizeof brush->particles);
}

static void note_if_snagged(Pairing *pairing, const Brush *brush) {
    if (!brush->faced) return;
    Vec3 places[4];
    brush_places(pairing, brush, places);
    if (brush_clearance(brush, places) > 0) return;
    Approach approach = brush_approach(brush, places);
    if (approach.interior && vec_dot(approach.way, brush->normal) < 0)
        array_push(&pairing->snags, brush_key(pairing, brush));
}

void pairing_find_snags(Pairing *pairing) {
    pairing->snags.count = 0;
    for (uint32_t i = pairing->buried; i < pairing->brushes.count; i++)
        note_if_snagged(pairing, &pairing->brushes.items[i]);
    if (pairing->snags.count > 1) sort_keys(&pairing->snags, &pairing->key_scratch);
}

// Drops those that have a fresh particle, and lists their snags.
static void drop_outdated_brushes(const Cling *cling, Pairing *pairing) {
    const Waypoint *waypoints[] = {waypoints_of(cling, pairing->softs[0]), waypoints_of(cling, pairing->softs[1])};
    uint32_t kept = pairing->buried;
    pairing->snags.count = 0;
    for (uint32_t nth = kept; nth < pairing->brushes.count; nth++) {
        const Brush *brush = &pairing->brushes.items[nth];
        bool is_outdated = false;
#pragma GCC unroll 4
        for (uint32_t i = 0; i < 4; i++) is_outdated |= waypoints[brush_side(brush, i)][brush->particles[i]].fresh;
        if (is_outdated)
            note_if_snagged(pairing, brush);
        else
            pairing->brushes.items[kept++] = *brush;
    }
    pairing->brushes.count = kept;
    if (pairing->snags.count > 1) sort_keys(&pairing->snags, &pairing->key_scratch);
}

typedef struct {
    const SoftRun *run;
    Pairing *pairing;
    const KeyArray *snags;
    const Facing *facings[2];
    uint32_t first; // as a brush's
    bool is_self;
    Sieve sieve;
} Finder;

static float reach_at_rest(const Finder *finder, const Brush *brush) {
    const Vec3 *rest = finder->pairing->softs[0]->fabric->positions;
    const uint32_t *at = brush->particles;
    Approach approach = brush_approach(brush, (Vec3[]){rest[at[0]], rest[at[1]], rest[at[2]], rest[at[3]]});
    return float_min(brush->reach, SELF_SHARE * vec_length(approach.way));
}

static const Waypoint *waypoint_of(const Finder *finder, const Brush *brush, uint32_t nth) {
    return &finder->sieve.waypoints[nth >= brush_split(brush)][brush->particles[nth]];
}

static bool is_from_behind(const Finder *finder, const Brush *brush, const Approach *approach) {
    float cosines[2] = {0, 0};
    for (uint32_t i = 0; i < 4; i++)
        cosines[i >= brush_split(brush)] -=
            approach->weights[i] * vec_dot(waypoint_of(finder, brush, i)->outward, brush->normal);
    return float_min(cosines[0], cosines[1]) < BEHIND;
}

// Keeps a brush unless a plane parts its two all along their plans.
static void consider(const Finder *finder, Brush brush) {
    Pairing *pairing = finder->pairing;
    Vec3 places[4], goals[4];
    for (uint32_t i = 0; i < 4; i++) {
        places[i] = pairing_place(pairing, brush_side(&brush, i), waypoint_of(finder, &brush, i)->position);
        goals[i] = pairing_place(pairing, brush_side(&brush, i), waypoint_of(finder, &brush, i)->goal);
    }
    Approach approach = brush_approach(&brush, places);
    float distance = vec_length(approach.way);
    brush.normal = vec_normalize(distance > 1e-3F * brush.reach || !approach.interior ? approach.way : approach.across);
    brush.faced = approach.interior;
    float least = float_min(distance, brush_clearance(&brush, goals)) - finder->sieve.margin;
    if (least > brush.reach) return;
    if (finder->is_self) brush.reach = reach_at_rest(finder, &brush);
    if (least > brush.reach) return;
    if (brush.faced && finder->snags->count && keys_have(finder->snags, brush_key(pairing, &brush)))
        brush.normal = vec_negate(brush.normal);
    if (!is_from_behind(finder, &brush, &approach)) pairing_add(pairing, brush);
}

static void sift(Finder *finder) {
    Sieve *sieve = &finder->sieve;
    for (int k = 0; k < 4; k++)
        for (uint32_t i = sieve->count; i % MOST_LANES; i++) sieve->particles[k][i] = 0;
    uint16_t kept[SIEVE_ROOM];
    uint32_t count = finder->run->kernels->sift(sieve, kept);
    for (const uint16_t *i = kept; i < kept + count; i++)
        consider(finder, (Brush){{sieve->particles[0][*i], sieve->particles[1][*i], sieve->particles[2][*i],
                                  sieve->particles[3][*i]},
                                 .reach = sieve->reach,
                                 .kind = (uint8_t)sieve->kind,
                                 .first = (uint8_t)finder->first});
    sieve->count = 0;
}

static inline void offer(Finder *finder, uint32_t p, uint32_t q, uint32_t r, uint32_t s, bool is_wanted) {
    Sieve *sieve = &finder->sieve;
    uint32_t place = sieve->count;
    sieve->particles[0][place] = p, sieve->particles[1][place] = q, sieve->particles[2][place] = r,
    sieve->particles[3][place] = s;
    sieve->count += is_wanted;
    if (sieve->count == SIEVE_ROOM) sift(finder);
}

static void begin_sieve(Finder *finder, BrushKind kind, uint32_t first) {
    const Soft *a = finder->pairing->softs[first], *b = finder->pairing->softs[!first];
    Sieve *sieve = &finder->sieve;
    finder->first = first;
    sieve->waypoints[0] = waypoints_of(finder->run->stage->cling, a);
    sieve->waypoints[1] = waypoints_of(finder->run->stage->cling, b);
    sieve->offset = vec_scale(finder->pairing->offset, first ? -1 : 1);
    sieve->reach = kind == BRUSH_EDGES ? edge_radius(a) + edge_radius(b) : a->material.radius + b->material.radius;
    sieve->margin = cling_margin(a) + cling_margin(b);
    sieve->kind = kind;
    sieve->count = 0;
}

// Each of these two returns how much of `work` it has left.
static int64_t find_faces(Finder *finder, uint32_t first, int64_t work) {
    const SoftRun *run = finder->run;
    const Soft *soft = finder->pairing->softs[first], *other = finder->pairing->softs[!first];
    begin_sieve(finder, BRUSH_FACE, first);
    Quad offset = quad_from(finder->sieve.offset),
         stride = quad_from(clinger_of(run->stage->cling, other)->drift) * run->substep;
    Quad origin_now = offset + stride * (float)run->step, origin_at_end = offset + stride * (float)run->substeps;
    float pad = finder->sieve.reach + cling_margin(soft) - edge_radius(other);
    Span whole = node_span(other->nodes.items);
    const FlexMarks *marks = marks_of(run->stage->cling, other);
    IndexArray *found = &run->worker->found;
    for (uint32_t i = 0; i < soft->fabric->particle_count && work > 0 && pairing_has_room(finder->pairing); i++) {
        const Waypoint *waypoint = &finder->sieve.waypoints[0][i];
        if (!waypoint->fresh && !marks->fresh) continue;
        Span span = waypoint_span(waypoint, origin_now, origin_at_end);
        span = (Span){span.low - pad, span.high + pad};
        if (quad_bits((span.low > whole.high) | (span.high < whole.low)) & 7) continue;
        if (soft->fabric->kind == FABRIC_SOLID && !waypoint->faces) continue;
        found->count = 0;
        if (waypoint->fresh)
            nodes_search(other->nodes.items, span_to_bounds(span), found);
        else
            flex_search_fresh(other->nodes.items, marks, span_to_bounds(span), found);
        work -= found->count;
        for (uint32_t k = 0; k < found->count; k++) {
            const uint32_t *corners = shell_face(other->fabric->shell, found->items[k]);
            offer(finder, i, corners[0], corners[1], corners[2], !(finder->is_self & face_has(corners, i)));
        }
    }
    sift(finder);
    return work;
}

static bool offer_edges(void *context, uint32_t first, uint32_t second) {
    static const uint8_t next[] = {1, 2, 0};
    Finder *finder = context;
    const FabricShell *a = finder->pairing->softs[0]->fabric->shell, *b = finder->pairing->softs[1]->fabric->shell;
    const uint32_t *own = shell_face(a, first), *others = shell_face(b, second);
    const Waypoint *const *waypoints = finder->sieve.waypoints;
    for (uint32_t keen_a = finder->facings[0][first].keen; keen_a;) {
        uint32_t i = bits_take(&keen_a), p = own[i], q = own[next[i]];
        bool is_fresh = waypoints[0][p].fresh | waypoints[0][q].fresh;
        for (uint32_t keen_b = finder->facings[1][second].keen; keen_b;) {
            uint32_t k = bits_take(&keen_b), r = others[k], s = others[next[k]];
            bool are_joined = finder->is_self & ((p == r) | (p == s) | (q == r) | (q == s));
            offer(finder, p, q, r, s, (is_fresh | waypoints[1][r].fresh | waypoints[1][s].fresh) & !are_joined);
        }
    }
    return pairing_has_room(finder->pairing);
}

static int64_t find_edges(Finder *finder, int64_t work) {
    const SoftRun *run = finder->run;
    const Soft *a = finder->pairing->softs[0], *b = finder->pairing->softs[1];
    begin_sieve(finder, BRUSH_EDGES, 0);
    Vec3 parting = vec_sub(clinger_of(run->stage->cling, b)->drift, clinger_of(run->stage->cling, a)->drift);
    Vec3 now = vec_add_scaled(finder->pairing->offset, parting, run->substep * (float)run->step);
    Vec3 last = vec_add_scaled(now, parting, seconds_left(run));
    finder->facings[0] = facings_of(run->stage->cling, a), finder->facings[1] = facings_of(run->stage->cling, b);
    FlexPairing search = {offer_edges, finder, work, {marks_of(run->stage->cling, a), marks_of(run->stage->cling, b)}};
    if (finder->is_self)
        flex_pair_within(a->nodes.items, &search);
    else
        flex_pair(a->nodes.items, b->nodes.items, (Bounds){vec_min(now, last), vec_max(now, last)}, &search);
    sift(finder);
    return search.work;
}

void pairing_find_brushes(const SoftRun *run, Pairing *pairing) {
    const Soft *a = pairing->softs[0], *b = pairing->softs[1];
    uint32_t faces = pairing_faces(pairing);
    // A tangle makes do with the brushes that it has for the rest of the tick.
    if (pairing->searched >= (int64_t)TICK_SEARCH_PER_FACE * faces) return;
    if (run->step > 0) drop_outdated_brushes(run->stage->cling, pairing);
    if (run->step == 0 && a != b) {
        pairing_find_buried(run, pairing);
        pairing->easing = pairing->buried || keys_have(&a->snags, easing_key(b));
    }
    int64_t work = (int64_t)SEARCH_PER_FACE * faces;
    Finder finder; // its sieve is too large to clear
    finder.run = run, finder.pairing = pairing, finder.snags = run->step > 0 ? &pairing->snags : &a->snags;
    finder.is_self = a == b;
    pairing->searched += work - find_faces(&finder, 0, work);
    if (a != b) pairing->searched += work - find_faces(&finder, 1, work);
    // The edges of bodies that are in each other would hook them together.
    if (!pairing->buried) pairing->searched += work - find_edges(&finder, work);
}
