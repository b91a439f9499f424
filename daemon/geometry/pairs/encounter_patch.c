// The points where a cylinder and another shape face each other.
#include "daemon/geometry/pairs/encounter.h"

typedef struct {
    Vec3 normal;
    float margin, lowest;
    uint32_t count;
    ManifoldPoint points[2 * HULL_MAX_VERTICES + 4];
} Patch;

static void patch_begin(Patch *patch, Vec3 normal, float margin) {
    patch->normal = normal;
    patch->margin = margin;
    patch->lowest = INFINITY;
    patch->count = 0;
}

// `foot` is on the cylinder.
static void patch_add(Patch *patch, Vec3 foot, float separation) {
    patch->points[patch->count] = (ManifoldPoint){vec_add_scaled(foot, patch->normal, separation / 2), separation};
    patch->count += separation <= patch->margin;
    patch->lowest = float_min(separation, patch->lowest);
}

static void patch_settle(const Patch *patch, const Encounter *encounter) {
    encounter->manifold->normal = patch->normal;
    manifold_reduce(encounter->manifold, patch->points, patch->count);
    manifold_place(encounter->manifold, encounter->placed->pose);
}

// A point of an outline, as it is seen from the plane of a cap.
typedef struct {
    Vec3 foot;
    float height;
    bool over_cap;
} Shadow;

static Shadow shadow_of(Cylinder cylinder, Vec3 point, Vec3 normal, float overhang) {
    float height = (point.y - copysignf(cylinder.half_height, normal.y)) / normal.y, reach = cylinder.radius + overhang;
    Vec3 foot = vec_add_scaled(point, normal, -height);
    return (Shadow){foot, height, foot.x * foot.x + foot.z * foot.z <= reach * reach};
}

static void add_between(Patch *patch, const Shadow *tail, const Shadow *head, float share) {
    patch_add(patch, segment_at((Segment){tail->foot, head->foot}, share),
              tail->height + (head->height - tail->height) * share);
}

// The corners that are over the cap, and the places where the sides cross its rim.
static void add_outline(Patch *patch, Cylinder cylinder, const Outline *outline, float overhang) {
    uint32_t count = outline->count;
    Shadow tail = shadow_of(cylinder, outline->points[count - 1], patch->normal, overhang);
    for (uint32_t i = 0; i < count; i++) {
        Shadow head = shadow_of(cylinder, outline->points[i], patch->normal, overhang);
        // A segment has one side, where a polygon would go there and back.
        if (!(tail.over_cap && head.over_cap) && (count > 2 || i == 1)) {
            Stretch chord = stretch_within_side(cylinder, tail.foot, head.foot);
            if (chord.from < chord.to && !tail.over_cap) add_between(patch, &tail, &head, chord.from);
            if (chord.from < chord.to && !head.over_cap) add_between(patch, &tail, &head, chord.to);
        }
        if (head.over_cap) patch_add(patch, head.foot, head.height);
        tail = head;
    }
}

// The points that stand for the rim, where they are under a polygon.
static void add_rim(Patch *patch, Cylinder cylinder, const Outline *outline, float depth, float overhang) {
    Vec3 normal = patch->normal, facing = outline->normal, tail = outline->points[outline->count - 1], front[4];
    float cosine = -vec_dot(facing, normal);
    if (outline->count < 3 || cylinder_front(cylinder, vec_negate(facing), depth, front) < 4) return;
    Vec3Quad rim;
    quads_pack(front, 4, &rim);
    Quad heights = (quad_dot(rim, facing) - vec_dot(tail, facing)) / cosine;
    Vec3Quad above = {rim.x + heights * normal.x, rim.y + heights * normal.y, rim.z + heights * normal.z};
    uint32_t under = 15;
    for (uint32_t i = 0; i < outline->count && under; i++) {
        Vec3 head = outline->points[i], outward = vec_cross(vec_sub(head, tail), facing);
        under &= quad_bits(quad_dot(above, outward) <= vec_dot(head, outward) + overhang * vec_length(outward));
        tail = head;
    }
    for (uint32_t i = 0; i < 4; i++)
        if (under >> i & 1) patch_add(patch, front[i], heights[i]);
}

bool encounter_settle_cap(const Encounter *encounter, const Outline *outline, Vec3 normal, float separation) {
    PatchTerms terms = patch_terms(encounter->tolerance, separation);
    Patch patch;
    patch_begin(&patch, normal, encounter->margin);
    add_rim(&patch, encounter->cylinder, outline, -separation, terms.overhang);
    add_outline(&patch, encounter->cylinder, outline, terms.overhang);
    if (patch.count == 0 || patch.lowest > terms.height) return false;
    patch_settle(&patch, encounter);
    return true;
}

static void outline_line(Outline *outline, Vec3 from, Vec3 to) {
    outline->points[0] = from;
    outline->points[1] = to;
    outline->count = vec_is_zero(vec_sub(to, from)) ? 1 : 2;
    outline->normal = (Vec3){0, 0, 0};
}

bool encounter_settle_line_on_cap(const Encounter *encounter, Segment line, Vec3 normal, float separation) {
    Outline outline;
    outline_line(&outline, line.from, line.to);
    return encounter_settle_cap(encounter, &outline, normal, separation);
}

static void add_alongside(Patch *patch, const Encounter *encounter, Segment line, float radius) {
    Cylinder cylinder = encounter->cylinder;
    Vec3 run = vec_sub(line.to, line.from);
    if (run.x * run.x + run.z * run.z >= PARALLEL * run.y * run.y) return;
    Stretch shared = stretch_between_caps(cylinder, line.from, line.to);
    if ((shared.to - shared.from) * fabsf(run.y) < 0.01F * float_min(cylinder.radius, cylinder.half_height)) return;
    for (int i = 0; i < 2; i++) {
        Standoff end = cylinder_side_to_point(cylinder, segment_at(line, i ? shared.to : shared.from));
        if (vec_dot(end.normal, patch->normal) < FACE_ALIGNED) continue;
        patch_add(patch, vec_add_scaled(end.point, end.normal, -end.separation),
                  float_max(end.separation - radius, encounter->best.separation));
    }
}

void encounter_settle_best(const Encounter *encounter, const Outline *outline, float radius) {
    Standoff best = encounter->best;
    Patch patch;
    patch_begin(&patch, best.normal, encounter->margin);
    for (uint32_t i = outline->count > 2 ? 0 : 1; i < outline->count; i++)
        add_alongside(&patch, encounter, outline_side(outline, i), radius);
    if (patch.count == 0 || patch.lowest > best.separation + 0.1F * encounter->tolerance.tie)
        patch_add(&patch, vec_add_scaled(best.point, best.normal, -best.separation), best.separation);
    patch_settle(&patch, encounter);
}

void encounter_settle_axis(const Encounter *encounter) {
    Segment axis = encounter_axis(encounter);
    // A cylinder's side is reached square to its own axis, which is not quite along the normal.
    Vec3 normal = encounter->best.normal;
    Vec3 sideways = mat_apply(encounter->turn, away_from_axis(encounter_against(encounter, normal)));
    Vec3 shift = vec_scale(vec_add(sideways, normal), encounter->other.disc);
    Outline line;
    outline_line(&line, vec_add(axis.from, shift), vec_add(axis.to, shift));
    encounter_settle_best(encounter, &line, encounter->other.radius + encounter->other.disc);
}
