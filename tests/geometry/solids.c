#include "tests/geometry/solids.h"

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
    return reach + core->radius;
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

static void search_try(Search *search, Precise axis) {
    if (precise_dot(axis, axis) == 0) return;
    Precise unit = precise_normalize(axis), back = precise_scale(unit, -1);
    double separation = -core_reach(&search->b, back) - core_reach(&search->a, unit);
    if (separation <= search->separation) return;
    search->separation = separation;
    search->direction = unit;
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
    if (direction) *direction = search.direction;
    return search.separation;
}

double solid_height(const Placed *solid, Vec3 point) {
    Shape dot = {.type = SHAPE_SPHERE};
    return solid_separation(solid, &(Placed){&dot, {point, QUAT_IDENTITY}}, NULL);
}
