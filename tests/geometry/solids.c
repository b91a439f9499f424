#include "tests/geometry/solids.h"

#include "daemon/geometry/gjk.h"

enum { MOST_VERTICES = 48, MOST_EDGES = 3 * MOST_VERTICES };

Vec3 solid_direction(Random *random) {
    float y = random_between(random, -1, 1), angle = random_between(random, 0, 2 * PI), ring = sqrtf(1 - y * y);
    return (Vec3){ring * cosf(angle), y, ring * sinf(angle)};
}

Quat solid_turn(Vec3 axis, float radians) {
    Vec3 part = vec_scale(vec_normalize(axis), sinf(radians / 2));
    return (Quat){part.x, part.y, part.z, cosf(radians / 2)};
}

Quat solid_rotation(Random *random) {
    Vec3 axis = solid_direction(random);
    return solid_turn(axis, random_between(random, 0, 2 * PI));
}

static Vec3 random_size(Random *random) {
    Vec3 size;
    size.x = random_between(random, 0.1F, 0.6F);
    size.y = random_between(random, 0.1F, 0.6F);
    size.z = random_between(random, 0.1F, 0.6F);
    return size;
}

static Shape *random_hull(Random *random) {
    Vec3 points[MOST_VERTICES], size = random_size(random), offset = vec_scale(solid_direction(random), 0.2F);
    uint32_t kind = random_below(random, 5), sides = 3 + random_below(random, 6), count = 0;
    if (kind < 3) {
        for (uint32_t wanted = 6 + random_below(random, 12); count < wanted;) points[count++] = solid_direction(random);
        if (kind == 2) size.y = 0.03F;
    } else {
        for (uint32_t i = 0; i < sides; i++) {
            float angle = 2 * PI * (float)i / (float)sides;
            points[count++] = (Vec3){cosf(angle), -1, sinf(angle)};
            points[count++] = kind == 3 ? (Vec3){cosf(angle), 1, sinf(angle)} : (Vec3){0, 1, 0};
        }
    }
    for (uint32_t i = 0; i < count; i++) points[i] = vec_add(offset, vec_multiply(points[i], size));
    ShapeError error;
    Shape *shape = shape_hull(points, count, &error);
    EXPECT(shape);
    return shape;
}

Shape *solid_random(Random *random, ShapeType type) {
    if (type == SHAPE_HULL) return random_hull(random);
    Vec3 size = random_size(random);
    if (type == SHAPE_BOX) return shape_box(size);
    if (type == SHAPE_CYLINDER)
        return shape_cylinder(size.z < 0.2F ? size.x / 10 : size.x, size.z > 0.5F ? size.y / 20 : size.y);
    return type == SHAPE_SPHERE ? shape_sphere(size.x) : shape_capsule(size.x / 2, size.y);
}

Shape *solid_box_hull(Vec3 half_extents) {
    Vec3 corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = vec_multiply(half_extents, (Vec3){i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1});
    ShapeError error;
    return shape_hull(corners, 8, &error);
}

// A shape without its radius.
typedef struct {
    Precise vertices[MOST_VERTICES], normals[2 * MOST_VERTICES];
    Precise tails[MOST_EDGES], runs[MOST_EDGES];
    uint32_t vertex_count, normal_count, edge_count;
    double radius;
    double disc; // of a cylinder, about each vertex
    Precise axis;
} Core;

static void core_add_edge(Core *core, uint32_t tail, uint32_t head) {
    core->tails[core->edge_count] = core->vertices[tail];
    core->runs[core->edge_count++] = precise_sub(core->vertices[head], core->vertices[tail]);
}

static void core_make(Core *core, const Placed *placed) {
    float half = placed->shape->half_height;
    const Vec3 ends[2] = {{0, -half, 0}, {0, half, 0}};
    ShapeSurface surface = shape_surface(placed->shape);
    if (!surface.vertex_count) surface = (ShapeSurface){.vertices = ends, .vertex_count = half > 0 ? 2 : 1};
    EXPECT(surface.vertex_count <= MOST_VERTICES);
    *core = (Core){.vertex_count = surface.vertex_count, .radius = placed->shape->radius};
    for (uint32_t i = 0; i < surface.vertex_count; i++)
        core->vertices[i] = position_add(position_rotate(placed->pose.rotation, precise_from(surface.vertices[i])),
                                         placed->pose.position);
    if (half > 0) core_add_edge(core, 0, 1);
    if (placed->shape->type == SHAPE_CYLINDER) {
        core->disc = placed->shape->cylinder_radius;
        core->axis = core->normals[core->normal_count++] = precise_normalize(core->runs[0]);
        core->normals[core->normal_count++] = precise_scale(core->axis, -1);
    }
    for (size_t i = 0; i < surface.triangle_count; i++) {
        const uint32_t *c = &surface.corners[3 * i];
        core->normals[core->normal_count++] = precise_cross(precise_sub(core->vertices[c[1]], core->vertices[c[0]]),
                                                            precise_sub(core->vertices[c[2]], core->vertices[c[0]]));
        for (int k = 0; k < 3; k++)
            if (c[k] < c[(k + 1) % 3]) core_add_edge(core, c[k], c[(k + 1) % 3]);
    }
}

static double core_reach(const Core *core, Precise direction) {
    double reach = -INFINITY;
    for (uint32_t i = 0; i < core->vertex_count; i++) {
        double along = precise_dot(core->vertices[i], direction);
        reach = along > reach ? along : reach;
    }
    if (core->disc == 0) return reach + core->radius;
    Precise across = precise_cross(direction, core->axis);
    return reach + core->disc * sqrt(precise_dot(across, across));
}

typedef struct {
    Core a, b;
    double separation;
    Precise direction;
} Search;

static void search_start(Search *search, const Placed *a, const Placed *b) {
    core_make(&search->a, a);
    core_make(&search->b, b);
    search->separation = -INFINITY;
}

static double search_try(Search *search, Precise axis) {
    if (precise_dot(axis, axis) == 0) return -INFINITY;
    Precise unit = precise_normalize(axis), back = precise_scale(unit, -1);
    double separation = -core_reach(&search->b, back) - core_reach(&search->a, unit);
    if (separation <= search->separation) return separation;
    search->separation = separation;
    search->direction = unit;
    return separation;
}

// Golden-section search from `middle` to either side along the first of `spans`, and within that along the rest.
static double search_spans(Search *search, Precise middle, const Precise *spans, int count) {
    if (count == 0) return search_try(search, middle);
    double golden = (3 - sqrt(5)) / 2, near = -1, far = 1, inner = near + golden * (far - near);
    double best = search_spans(search, precise_add_scaled(middle, *spans, inner), spans + 1, count - 1);
    for (int i = 0; i < 28; i++) {
        double probe = inner + golden * (far - inner);
        double found = search_spans(search, precise_add_scaled(middle, *spans, probe), spans + 1, count - 1);
        if (found > best)
            near = inner, inner = probe, best = found;
        else
            far = near, near = probe;
    }
    return best;
}

// A spiral over the whole sphere, and then a close look around the best so far, for as long as that gains.
static void search_directions(Search *search) {
    enum { SAMPLES = 200 };
    for (int i = 0; i < SAMPLES; i++) {
        float y = (2 * (float)i + 1) / SAMPLES - 1, ring = sqrtf(1 - y * y), angle = 2.39996F * (float)i;
        search_try(search, (Precise){ring * cosf(angle), y, ring * sinf(angle)});
    }
    for (double before = -INFINITY; search->separation > before + 1e-3;) {
        before = search->separation;
        Precise middle = search->direction, aside = precise_from(vec_perpendicular(precise_round(middle)));
        aside = precise_scale(aside, 0.5);
        search_spans(search, middle, (Precise[]){aside, precise_cross(middle, aside)}, 2);
    }
}

// Over a sphere, a capsule or a cylinder.
static double round_height(const Placed *solid, Vec3 point) {
    Vec3 own = pose_unapply(solid->pose, point);
    double side = hypotf(own.x, own.z) - solid->shape->cylinder_radius, cap = fabsf(own.y) - solid->shape->half_height;
    return (side > 0 && cap > 0 ? hypot(side, cap) : fmax(side, cap)) - solid->shape->radius;
}

// GJK's answer is taken only on proof: a point in each shape, and a direction that parts the shapes by as much.
static bool search_apart(Search *search, const Placed *a, const Placed *b) {
    Cloud cloud_a = cloud_of_shape(a->shape), cloud_b = cloud_of_shape(b->shape);
    Pose pose = {pose_unapply(b->pose, a->pose.position),
                 quat_multiply(quat_inverse(b->pose.rotation), a->pose.rotation)};
    Nearest nearest = gjk_nearest(&cloud_a, pose, &cloud_b, (Vec3){0, 0, 0});
    if (nearest.cores_overlap) return false;
    double rounding = 1e-5 * (1 + a->shape->outer_radius + b->shape->outer_radius + vec_length(pose.position));
    Vec3 on_a = pose_apply(b->pose, nearest.on_a), on_b = pose_apply(b->pose, nearest.on_b);
    if (!a->shape->hull) EXPECT(round_height(a, on_a) <= rounding - a->shape->radius);
    if (!b->shape->hull) EXPECT(round_height(b, on_b) <= rounding - b->shape->radius);
    EXPECT_NEAR(vec_length(vec_sub(on_b, on_a)) - a->shape->radius - b->shape->radius, nearest.distance, rounding);
    EXPECT_NEAR(search_try(search, position_rotate(b->pose.rotation, precise_from(nearest.normal))), nearest.distance,
                rounding);
    return true;
}

// `sign` is 1 if `own` is the first shape.
static void search_features(Search *search, const Core *own, const Core *other, double sign) {
    for (uint32_t i = 0; i < own->normal_count; i++) search_try(search, precise_scale(own->normals[i], sign));
    for (uint32_t i = 0; i < own->edge_count; i++) {
        for (uint32_t k = 0; k < other->edge_count; k++)
            search_try(
                search,
                precise_scale(precise_cross(search->a.runs[sign > 0 ? i : k], search->b.runs[sign > 0 ? k : i]), sign));
        for (uint32_t k = 0; k < other->vertex_count; k++) {
            Precise across = precise_cross(own->runs[i], precise_sub(other->vertices[k], own->tails[i]));
            search_try(search, precise_scale(precise_cross(across, own->runs[i]), sign));
        }
    }
}

double solid_separation_along(const Placed *a, const Placed *b, Precise direction) {
    Search search;
    search_start(&search, a, b);
    search_try(&search, direction);
    return search.separation;
}

double solid_separation(const Placed *a, const Placed *b, Precise *direction) {
    Search search;
    search_start(&search, a, b);
    // Round shapes on one axis part sideways.
    search_try(&search, position_rotate(a->pose.rotation, (Precise){1, 0, 0}));
    search_features(&search, &search.a, &search.b, 1);
    search_features(&search, &search.b, &search.a, -1);
    for (uint32_t i = 0; i < search.a.vertex_count; i++)
        for (uint32_t k = 0; k < search.b.vertex_count; k++)
            search_try(&search, precise_sub(search.b.vertices[k], search.a.vertices[i]));
    if (search.a.disc + search.b.disc > 0 && !search_apart(&search, a, b)) search_directions(&search);
    if (direction) *direction = search.direction;
    return search.separation;
}

double solid_height(const Placed *solid, Vec3 point) {
    if (solid->shape->type == SHAPE_CYLINDER) return round_height(solid, point);
    Shape dot = {.type = SHAPE_SPHERE};
    return solid_separation(solid, &(Placed){&dot, {point, QUAT_IDENTITY}}, NULL);
}
