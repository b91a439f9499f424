// Rays against a mesh.
#include "daemon/geometry/heightfield/field.h"
#include "daemon/geometry/tree/walk.h"

void piercing_aim(Piercing *piercing, Vec3 direction) {
    static const Precise AXES[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const double d[] = {direction.x, direction.y, direction.z};
    uint32_t z = fabs(d[1]) > fabs(d[0]);
    if (fabs(d[2]) > fabs(d[z])) z = 2;
    // This order makes a front face counter-clockwise.
    uint32_t x = (z + 2 - (d[z] < 0)) % 3, y = 3 - x - z;
    Precise depth = precise_scale(AXES[z], 1 / d[z]);
    piercing->across = precise_add_scaled(AXES[x], depth, -d[x]);
    piercing->up = precise_add_scaled(AXES[y], depth, -d[y]);
    piercing->depth = depth;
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
    Piercing piercing;
    piercing.origin = ray->origin, piercing.max_distance = ray->max_distance;
    piercing.hidden = hidden, piercing.visit = visit, piercing.context = context;
    piercing_aim(&piercing, ray->direction);
    if (mesh->field)
        field_pierce(mesh->field, ray, &piercing);
    else
        forest_cast(&(Forest){(const Node *[]){mesh->nodes}, .count = 1}, ray, pierce_leaf,
                    &(LeafPiercing){mesh, &piercing});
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
