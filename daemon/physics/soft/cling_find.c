// Plans, and the brushes that they call for.
#include "daemon/geometry/mesh/layout.h"
#include "daemon/physics/soft/cling.h"

// What is near at rest is kept only this share of its distance apart, so that a thick body does not push on itself.
#define SELF_SHARE 0.6F
// A solid is touched only from outside: not where the way from it has a cosine below this with its outward normal.
#define BEHIND (-0.3F)

static float seconds_left(const SoftRun *run) {
    return (float)(run->substeps - run->step) * run->substep;
}

static bool has_strayed(const SoftRun *run, const Soft *soft, const Waypoint *waypoints) {
    float after = seconds_left(run) - run->substep, worst = 0;
    for (uint32_t i = 0; i < soft->fabric->particle_count; i++) {
        Vec3 planned = vec_add_scaled(waypoints[i].goal, waypoints[i].velocity, -after);
        worst = float_max(
            worst, vec_length_squared(vec_sub(particle_ahead(&soft->particles.items[i], run->substep), planned)));
    }
    return worst > cling_margin(soft) * cling_margin(soft);
}

static void find_outward(const Soft *soft, Waypoint *waypoints) {
    const Particle *particles = soft->particles.items;
    for (uint32_t face = 0; face < soft->fabric->triangle_count; face++) {
        const uint32_t *corners = soft->fabric->triangles[face].particles;
        Vec3 first = particles[corners[0]].position;
        Vec3 area =
            vec_cross(vec_sub(particles[corners[1]].position, first), vec_sub(particles[corners[2]].position, first));
        for (int i = 0; i < 3; i++) waypoints[corners[i]].outward = vec_add(waypoints[corners[i]].outward, area);
    }
    for (uint32_t i = 0; i < soft->fabric->particle_count; i++)
        waypoints[i].outward = vec_normalize(waypoints[i].outward);
}

typedef struct {
    const Particle *particles;
    const Waypoint *waypoints;
    Quad drifted_now, drifted_at_end;
} Course;

static inline Span course_span(const void *context, uint32_t index) {
    const Course *course = context;
    Quad from = quad_load(&course->particles[index]) - course->drifted_now;
    Quad to = quad_load(&course->waypoints[index]) - course->drifted_at_end;
    return (Span){quad_min(from, to), quad_max(from, to)};
}

void cling_plan(const SoftRun *run, const Soft *soft) {
    Clinger *clinger = clinger_of(run->stage->cling, soft);
    if (clinger->first_waypoint == NONE) return;
    Waypoint *waypoints = waypoints_of(run->stage->cling, soft);
    clinger->replanned = run->step == 0 || has_strayed(run, soft, waypoints);
    if (!clinger->replanned) return;
    const Particle *particles = soft->particles.items;
    for (uint32_t i = 0; i < soft->fabric->particle_count; i++)
        waypoints[i] = (Waypoint){particle_ahead(&particles[i], seconds_left(run)), .velocity = particles[i].velocity};
    if (soft->fabric->kind == FABRIC_SOLID) find_outward(soft, waypoints);
    Quad stride = (Quad){clinger->drift.x, clinger->drift.y, clinger->drift.z, 0} * run->substep;
    Course course = {particles, waypoints, stride * (float)run->step, stride * (float)run->substeps};
    flex_refit(&soft->fabric->shell->tree, soft->nodes.items, soft->material.radius + cling_margin(soft), course_span,
               &course);
}

static uint64_t brush_key(const Pairing *pairing, const Brush *brush) {
    uint64_t seed = (uint64_t)pairing->softs[1]->body << 8 | (uint64_t)brush->kind << 1 | brush->first;
    return hash_bytes(seed, brush->particles, sizeof brush->particles);
}

static bool keys_have(const KeyArray *keys, uint64_t key) {
    uint32_t low = 0;
    for (uint32_t left = keys->count; left > 1; left -= left / 2)
        low += keys->items[low + left / 2] <= key ? left / 2 : 0;
    return keys->items[low] == key;
}

void pairing_find_snags(Pairing *pairing) {
    pairing->snags.count = 0;
    for (uint32_t i = 0; i < pairing->brushes.count; i++) {
        const Brush *brush = &pairing->brushes.items[i];
        if (!brush->faced || brush->kind == BRUSH_BURIED) continue;
        Vec3 places[4];
        brush_places(pairing, brush, places);
        if (brush_clearance(brush, places) > 0) continue;
        Approach approach = brush_approach(brush, places);
        if (approach.interior && vec_dot(approach.way, brush->normal) < 0)
            array_push(&pairing->snags, brush_key(pairing, brush));
    }
    if (pairing->snags.count > 1) sort_keys(&pairing->snags, &pairing->key_scratch);
}

typedef struct {
    Pairing *pairing;
    const Waypoint *waypoints[2];
    const KeyArray *snags;
    Quad shifts[2]; // from each body's origin to the first's, and what the second drifts from here on
    Quad drift;
    float reach, margin;
    uint32_t room;
    bool is_self;
} Finder;

static float reach_at_rest(const Finder *finder, const Brush *brush) {
    const Vec3 *rest = finder->pairing->softs[0]->fabric->positions;
    const uint32_t *at = brush->particles;
    Approach approach = brush_approach(brush, (Vec3[]){rest[at[0]], rest[at[1]], rest[at[2]], rest[at[3]]});
    return float_min(finder->reach, SELF_SHARE * vec_length(approach.way));
}

static bool is_from_behind(const Finder *finder, const Brush *brush, const Approach *approach) {
    float cosines[2] = {0, 0};
    for (uint32_t i = 0; i < 4; i++) {
        Vec3 outward = finder->waypoints[brush_side(brush, i)][brush->particles[i]].outward;
        cosines[i >= brush_split(brush)] -= approach->weights[i] * vec_dot(outward, brush->normal);
    }
    return float_min(cosines[0], cosines[1]) < BEHIND;
}

// Keeps a brush unless a plane parts its two all along their plans.
static void consider(const Finder *finder, Brush brush) {
    Pairing *pairing = finder->pairing;
    Vec3 places[4], goals[4];
    brush_places(pairing, &brush, places);
    Approach approach = brush_approach(&brush, places);
    float distance = vec_length(approach.way);
    brush.normal =
        vec_normalize(distance > 1e-3F * finder->reach || !approach.interior ? approach.way : approach.across);
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t side = brush_side(&brush, i);
        goals[i] = pairing_place(pairing, side, finder->waypoints[side][brush.particles[i]].goal);
    }
    float least = float_min(distance, brush_clearance(&brush, goals)) - finder->margin;
    brush.faced = approach.interior;
    bool is_snagged = brush.faced && finder->snags->count && keys_have(finder->snags, brush_key(pairing, &brush));
    if (least > finder->reach && !is_snagged) return;
    brush.reach = finder->is_self ? reach_at_rest(finder, &brush) : finder->reach;
    if (least > brush.reach && !is_snagged) return;
    if (is_snagged) brush.normal = vec_negate(brush.normal);
    if (!is_from_behind(finder, &brush, &approach)) array_push(&pairing->brushes, brush);
}

// A face, with the box that each corner goes through as seen from the first body.
typedef struct {
    const uint32_t *corners;
    uint32_t claims, side;
    Span spans[3], whole;
} Face;

static inline Face face_of(const Finder *finder, uint32_t side, uint32_t index) {
    const Soft *soft = finder->pairing->softs[side];
    Face face = {shell_face(soft->fabric->shell, index), soft->fabric->shell->claims[index], side, .whole = SPAN_EMPTY};
    float pad = (finder->reach + finder->margin) / 2;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        Quad from = quad_load(&soft->particles.items[face.corners[i]]) + finder->shifts[side];
        Quad to = quad_load(&finder->waypoints[side][face.corners[i]]) + finder->shifts[side] - finder->drift;
        face.spans[i] = (Span){quad_min(from, to) - pad, quad_max(from, to) + pad};
        face.whole = span_union(face.whole, face.spans[i]);
    }
    return face;
}

static inline bool spans_overlap(Span a, Span b) {
    return (quad_bits((a.low <= b.high) & (b.low <= a.high)) & 7) == 7;
}

static inline void consider_corners(const Finder *finder, const Face *of, const Face *face) {
    const uint32_t *corners = face->corners;
    for (uint32_t claims = of->claims % CLAIMS_EDGE; claims;) {
        uint32_t i = bits_take(&claims), particle = of->corners[i];
        if (spans_overlap(of->spans[i], face->whole) && !(finder->is_self && face_has(corners, particle)))
            consider(finder, (Brush){{particle, corners[0], corners[1], corners[2]},
                                     .kind = BRUSH_FACE,
                                     .first = (uint8_t)of->side});
    }
}

static inline void consider_edges(const Finder *finder, const Face *a, const Face *b) {
    for (uint32_t claims_a = a->claims / CLAIMS_EDGE; claims_a;) {
        uint32_t i = bits_take(&claims_a), p = a->corners[i], q = a->corners[(i + 1) % 3];
        Span span = span_union(a->spans[i], a->spans[(i + 1) % 3]);
        for (uint32_t claims_b = b->claims / CLAIMS_EDGE; claims_b;) {
            uint32_t k = bits_take(&claims_b), r = b->corners[k], s = b->corners[(k + 1) % 3];
            if (spans_overlap(span, span_union(b->spans[k], b->spans[(k + 1) % 3])) &&
                !(finder->is_self && ((p == r) | (p == s) | (q == r) | (q == s))))
                consider(finder, (Brush){{p, q, r, s}, .kind = BRUSH_EDGES});
        }
    }
}

static bool consider_faces(void *context, uint32_t first, uint32_t second) {
    const Finder *finder = context;
    Face a = face_of(finder, 0, first), b = face_of(finder, 1, second);
    consider_corners(finder, &a, &b);
    consider_corners(finder, &b, &a);
    consider_edges(finder, &a, &b);
    return finder->pairing->brushes.count < finder->room;
}

static Quad quad_from(Vec3 v) {
    return (Quad){v.x, v.y, v.z, 0};
}

void pairing_find_brushes(const SoftRun *run, Pairing *pairing) {
    const Cling *cling = run->stage->cling;
    const Soft *a = pairing->softs[0], *b = pairing->softs[1];
    if (run->step > 0) pairing_find_snags(pairing);
    if (run->step == 0 && a != b) pairing_find_buried(run, pairing);
    pairing->brushes.count = pairing->buried;
    uint32_t faces = a->fabric->shell->tree.leaf_count + b->fabric->shell->tree.leaf_count;
    Vec3 drift = clinger_of(cling, a)->drift, parting = vec_sub(clinger_of(cling, b)->drift, drift);
    Finder finder = {pairing,
                     {waypoints_of(cling, a), waypoints_of(cling, b)},
                     run->step > 0 ? &pairing->snags : &a->snags,
                     {quad_all(0), quad_from(pairing->offset)},
                     quad_from(drift) * seconds_left(run),
                     a->material.radius + b->material.radius,
                     cling_margin(a) + cling_margin(b),
                     BRUSHES_PER_FACE * faces,
                     a == b};
    FlexPairing search = {consider_faces, &finder, (int64_t)SEARCH_PER_FACE * faces};
    if (a == b) {
        flex_pair_within(a->nodes.items, &search);
        return;
    }
    Vec3 now = vec_add_scaled(pairing->offset, parting, run->substep * (float)run->step);
    Vec3 last = vec_add_scaled(now, parting, seconds_left(run));
    flex_pair(a->nodes.items, b->nodes.items, (Bounds){vec_min(now, last), vec_max(now, last)}, &search);
}
