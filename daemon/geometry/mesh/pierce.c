// Rays against a mesh, after Woop, Benthin and Wald's watertight test: each vertex is sheared to one place in a plane
// across the ray, whichever triangle asks, and rounding can then zero an edge's sign but never flip it.
#include "daemon/geometry/mesh/layout.h"

typedef struct {
    const Mesh *mesh;
    Position origin;
    Precise across, up; // with `depth`, the rows of the shear
    Precise depth;
    const Facet *facet;
    float distance;
} Piercing;

static void shear_along(Piercing *piercing, Vec3 direction) {
    double d[] = {direction.x, direction.y, direction.z}, rows[3][3] = {{0}};
    int z = fabs(d[1]) > fabs(d[0]);
    if (fabs(d[2]) > fabs(d[z])) z = 2;
    // This order makes a front face counter-clockwise.
    int x = (z + (d[z] < 0 ? 1 : 2)) % 3, y = 3 - x - z;
    rows[2][z] = 1 / d[z];
    rows[0][x] = rows[1][y] = 1;
    rows[0][z] = -d[x] * rows[2][z];
    rows[1][z] = -d[y] * rows[2][z];
    piercing->across = (Precise){rows[0][0], rows[0][1], rows[0][2]};
    piercing->up = (Precise){rows[1][0], rows[1][1], rows[1][2]};
    piercing->depth = (Precise){rows[2][0], rows[2][1], rows[2][2]};
}

// Not a number, or negative, for a miss.
static double distance_to(const Piercing *piercing, const Facet *facet) {
    Vec3 corners[3];
    mesh_corners(piercing->mesh, facet->corners, corners);
    Precise p[3];
    double x[3], y[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        p[i] = precise_sub(precise_from(corners[i]), piercing->origin);
        x[i] = precise_dot(p[i], piercing->across);
        y[i] = precise_dot(p[i], piercing->up);
    }
    double u = x[1] * y[2] - y[1] * x[2], v = x[2] * y[0] - y[2] * x[0], w = x[0] * y[1] - y[0] * x[1];
    if ((u < 0) | (v < 0) | (w < 0)) return -1;
    Precise sum = precise_add_scaled(precise_add_scaled(precise_scale(p[0], u), p[1], v), p[2], w);
    return precise_dot(sum, piercing->depth) / (u + v + w);
}

static float pierce_leaf(void *context, uint32_t label, float max_distance) {
    Piercing *piercing = context;
    const Facet *first = &piercing->mesh->facets[leaf_first(label)];
    for (const Facet *facet = first; facet < first + leaf_count(label); facet++) {
        double distance = distance_to(piercing, facet);
        if (distance >= 0 && (float)distance <= max_distance) {
            piercing->distance = max_distance = (float)distance;
            piercing->facet = facet;
        }
    }
    return max_distance;
}

bool mesh_ray_cast(const Mesh *mesh, const Ray *ray, RayHit *hit) {
    Piercing piercing = {.mesh = mesh, .origin = ray->origin};
    shear_along(&piercing, ray->direction);
    nodes_cast(mesh->nodes, ray, pierce_leaf, &piercing);
    if (!piercing.facet) return false;
    Vec3 corners[3];
    mesh_corners(mesh, piercing.facet->corners, corners);
    Vec3 normal = precise_round(precise_normalize(corners_area(corners)));
    *hit = (RayHit){.distance = piercing.distance, .normal = normal, .triangle = piercing.facet->triangle};
    return true;
}
