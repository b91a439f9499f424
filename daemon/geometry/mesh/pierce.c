// Rays against a mesh.
#include "daemon/geometry/heightfield/field.h"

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

void piercing_report(Piercing *piercing, float distance, const Precise corners[3], uint32_t triangle,
                     uint8_t material) {
    Precise area = precise_cross(precise_sub(corners[1], corners[0]), precise_sub(corners[2], corners[0]));
    RayHit hit = {.distance = distance, .normal = precise_round(precise_normalize(area)), .triangle = triangle};
    piercing->max_distance = piercing->visit(piercing->context, &hit, material, piercing->max_distance);
}

typedef struct {
    const Mesh *mesh;
    Piercing *piercing;
} LeafPiercing;

static float pierce_leaf(void *context, uint32_t label, float max_distance) {
    const Mesh *mesh = ((const LeafPiercing *)context)->mesh;
    Piercing *piercing = ((const LeafPiercing *)context)->piercing;
    const Facet *first = &mesh->facets[leaf_first(label)];
    for (const Facet *facet = first; facet < first + leaf_count(label); facet++) {
        Precise corners[3];
        facet_corners(mesh, facet, piercing->origin, corners);
        float distance = piercing_distance(piercing, corners);
        if (distance < 0 || material_set_has(piercing->hidden, facet->material)) continue;
        facet_corners(mesh, facet, (Position){0, 0, 0}, corners);
        piercing_report(piercing, distance, corners, facet->triangle, facet->material);
    }
    return float_min(max_distance, piercing->max_distance);
}

static void pierce(const Mesh *mesh, const Ray *ray, const MaterialSet *hidden, MeshRayVisitor *visit, void *context) {
    Piercing piercing = {
        .origin = ray->origin, .max_distance = ray->max_distance, .hidden = hidden, .visit = visit, .context = context};
    shear_along(&piercing, ray->direction);
    if (mesh->field)
        field_pierce(mesh->field, ray, &piercing);
    else
        nodes_cast(mesh->nodes, ray, pierce_leaf, &(LeafPiercing){mesh, &piercing});
}

void mesh_ray_visit(const Mesh *mesh, const Ray *ray, MeshRayVisitor *visit, void *context) {
    pierce(mesh, ray, NULL, visit, context);
}

// Of triangles that tie, the first in number wins, whatever order they come in.
static float keep_nearest(void *context, const RayHit *hit, uint8_t material, float max_distance) {
    (void)material;
    RayHit *nearest = context;
    if (hit->distance < max_distance || hit->triangle < nearest->triangle) *nearest = *hit;
    return hit->distance;
}

bool mesh_ray_cast_past(const Mesh *mesh, const Ray *ray, const MaterialSet *hidden, RayHit *hit) {
    RayHit nearest = {.triangle = NONE};
    pierce(mesh, ray, hidden, keep_nearest, &nearest);
    if (nearest.triangle == NONE) return false;
    *hit = nearest;
    return true;
}

bool mesh_ray_cast(const Mesh *mesh, const Ray *ray, RayHit *hit) {
    return mesh_ray_cast_past(mesh, ray, NULL, hit);
}
