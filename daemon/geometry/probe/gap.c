// The distance between a couple, by the method of Gilbert, Johnson and Keerthi.
#include "daemon/geometry/hull.h"
#include "daemon/geometry/probe/couple.h"

// A rim is closed in on by halving, which takes more steps than finding a vertex does.
enum { MAX_ITERATIONS = 96 };

// The search ends when a new point comes nearer by less than this share of the distance and the probe's size.
#define PROGRESS 1e-11
// Cores nearer than this share of the simplex's size are touching, as far as doubles can tell.
#define TOUCHING 1e-14
// A rough distance is at least this share of the true one.
#define ROUGH 0.1

static int64_t support_cost(const Shape *shape) {
    return 2 + (shape->type == SHAPE_HULL ? shape->hull->vertex_count / 8 : 0);
}

Couple couple_of(const Probe *probe, const Shape *target) {
    const Shape *shape = probe->shape;
    return (Couple){
        .shape = shape,
        .axes = {position_rotate(probe->rotation, (Precise){1, 0, 0}),
                 position_rotate(probe->rotation, (Precise){0, 1, 0}),
                 position_rotate(probe->rotation, (Precise){0, 0, 1})},
        .centroid = position_rotate(probe->rotation, precise_from(shape->centroid)),
        .slack = PROBE_SHRINK * shape->inner_radius,
        .work = probe->work,
        .cost = support_cost(shape) + support_cost(target),
        .target = target->mesh ? NULL : target,
        .target_position = precise_scale(probe->position, -1),
        .target_radius = target->radius,
    };
}

static Precise hull_farthest(const Hull *hull, Precise direction) {
    uint32_t best = 0;
    double greatest = -INFINITY;
    for (uint32_t i = 0; i < hull->vertex_count; i++) {
        double reach = precise_dot(precise_from(hull->vertices[i]), direction);
        best = reach > greatest ? i : best;
        greatest = reach > greatest ? reach : greatest;
    }
    return precise_from(hull->vertices[best]);
}

static inline Precise core_farthest(const Shape *shape, Precise direction) {
    Vec3 half = shape->half_extents;
    if (shape->type == SHAPE_HULL) return hull_farthest(shape->hull, direction);
    if (shape->type == SHAPE_BOX)
        return (Precise){copysign(half.x, direction.x), copysign(half.y, direction.y), copysign(half.z, direction.z)};
    double across = shape->type == SHAPE_CYLINDER ? sqrt(direction.x * direction.x + direction.z * direction.z) : 0;
    double scale = across > 0 ? shape->cylinder_radius / across : 0;
    return (Precise){direction.x * scale, copysign(shape->half_height, direction.y), direction.z * scale};
}

static inline Precise target_farthest(const Couple *couple, Precise direction) {
    if (couple->target) return precise_add(core_farthest(couple->target, direction), couple->target_position);
    const Precise *corners = couple->corners;
    Precise best = corners[precise_dot(corners[1], direction) > precise_dot(corners[0], direction)];
    return precise_dot(corners[2], direction) > precise_dot(best, direction) ? corners[2] : best;
}

Precise couple_probe_support(const Couple *couple, Precise direction, double shrink) {
    const Precise *axes = couple->axes;
    *couple->work -= couple->cost;
    Precise own =
        core_farthest(couple->shape, (Precise){precise_dot(axes[0], direction), precise_dot(axes[1], direction),
                                               precise_dot(axes[2], direction)});
    Precise point =
        precise_add_scaled(precise_add_scaled(precise_scale(axes[0], own.x), axes[1], own.y), axes[2], own.z);
    return precise_add_scaled(point, precise_sub(couple->centroid, point), shrink);
}

Corner couple_support(const Couple *couple, Precise direction, double shrink) {
    Precise on_probe = couple_probe_support(couple, direction, shrink);
    return (Corner){.point = precise_sub(on_probe, target_farthest(couple, precise_scale(direction, -1))),
                    .on_b = precise_round(on_probe)};
}

// Moves the simplex to the part of the difference that is nearest the origin. False if that is at the origin.
static bool descend(Gap *gap, const Couple *couple, double radii, Precise *nearest) {
    Simplex *simplex = &gap->simplex;
    for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
        double squared = precise_dot(*nearest, *nearest), length = sqrt(squared);
        Precise first = simplex->corners[0].point;
        if (squared <= TOUCHING * TOUCHING * precise_dot(first, first)) return false;
        Corner corner = couple_support(couple, precise_scale(*nearest, -1), gap->shrink);
        corner.point = precise_add(corner.point, gap->shift);
        double gain = squared - precise_dot(*nearest, corner.point);
        if (gain <= PROGRESS * length * (length + couple->shape->inner_radius)) break;
        gap->distance = length - gain / length - radii;
        gap->is_rough = gap->distance > gap->enough && gap->distance > ROUGH * (length - radii);
        if (gap->is_rough) break;
        simplex->corners[simplex->count] = corner;
        Feature feature = nearest_feature(simplex->corners, simplex->count + 1);
        // Rounding can put the origin in a flat tetrahedron, though the new corner has shown a plane between them.
        if (!feature.count && gain >= squared) return false;
        if (!feature.count || feature_distance_squared(&feature) >= squared) break;
        simplex_keep(simplex, &feature);
        *nearest = feature.nearest;
    }
    return precise_dot(*nearest, *nearest) > 0;
}

static void measure(Gap *gap, const Couple *couple) {
    Precise nearest = simplex_settle(&gap->simplex, gap->simplex.count);
    double radii = couple->shape->radius * (1 - gap->shrink) + couple->target_radius;
    gap->is_rough = false;
    gap->cores_overlap = !descend(gap, couple, radii, &nearest);
    if (gap->cores_overlap) return;
    double length = sqrt(precise_dot(nearest, nearest));
    gap->normal = precise_scale(nearest, 1 / length);
    if (gap->is_rough) return;
    gap->distance = length - radii;
    gap->on_probe = simplex_on_b(&gap->simplex);
    gap->on_target =
        precise_add_scaled(precise_add(gap->on_probe, gap->shift), gap->normal, couple->target_radius - length);
}

void gap_begin(Gap *gap, const Couple *couple, Precise shift, double shrink, double enough) {
    Precise target = couple->target ? couple->target_position : couple->corners[0];
    Corner first = couple_support(couple, precise_sub(target, shift), shrink);
    first.point = precise_add(first.point, shift);
    gap->simplex.corners[0] = first;
    gap->simplex.count = 1;
    gap->shift = gap->on_target = shift;
    gap->shrink = shrink;
    gap->enough = enough;
    measure(gap, couple);
}

void gap_move(Gap *gap, const Couple *couple, Precise shift) {
    Precise step = precise_sub(shift, gap->shift);
    for (uint32_t i = 0; i < gap->simplex.count; i++)
        gap->simplex.corners[i].point = precise_add(gap->simplex.corners[i].point, step);
    gap->shift = shift;
    measure(gap, couple);
}
