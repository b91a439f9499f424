#include "daemon/geometry/box.h"

// Bits 0, 1 and 2 of a vertex's index choose its side along X, Y and Z. The faces are -X, +X, -Y, +Y, -Z, +Z.
static const uint16_t FACE_STARTS[BOX_FACES + 1] = {0, 4, 8, 12, 16, 20, 24};
static const uint8_t FACE_VERTICES[4 * BOX_FACES] = {0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4,
                                                     2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6};

static inline void box_vertices(Vec3 half, Vec3 vertices[BOX_VERTICES]) {
#pragma GCC unroll 8
    for (uint32_t i = 0; i < BOX_VERTICES; i++)
        vertices[i] = (Vec3){i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z};
}

Hull *box_hull_create(Vec3 half_extents) {
    Vec3 vertices[BOX_VERTICES];
    box_vertices(half_extents, vertices);
    return hull_create(vertices, BOX_VERTICES, FACE_STARTS, FACE_VERTICES, BOX_FACES);
}

// Every box has the same faces and edges, so only the vertices and the planes are made anew.
static void resize(const Hull *box, Vec3 half, CroppedBox *storage) {
    box_vertices(half, storage->vertices);
    Quad x = {-half.x, half.x, -half.x, half.x}, y = {-half.y, -half.y, half.y, half.y};
    storage->vertex_quads[0] = (Vec3Quad){x, y, quad_all(-half.z)};
    storage->vertex_quads[1] = (Vec3Quad){x, y, quad_all(half.z)};
    storage->plane_quads[0] = (PlaneQuad){box->plane_quads[0].normal, {half.x, half.x, half.y, half.y}};
    storage->plane_quads[1] = (PlaneQuad){box->plane_quads[1].normal, quad_all(half.z)};
    const float offsets[3] = {half.x, half.y, half.z};
#pragma GCC unroll 6
    for (uint32_t i = 0; i < BOX_FACES; i++) storage->planes[i] = (Plane){box->planes[i].normal, offsets[i / 2]};

    storage->hull = *box;
    storage->hull.vertices = storage->vertices;
    storage->hull.vertex_quads = storage->vertex_quads;
    storage->hull.planes = storage->planes;
    storage->hull.plane_quads = storage->plane_quads;
}

Placed box_crop(const Placed *box, Vec3 centre, float radius, CroppedBox *storage) {
    Bounds slabs = box_slabs(box);
    Vec3 point = quat_unrotate(box->pose.rotation, centre);
    Vec3 outside = vec_max(vec_sub(slabs.low, point), vec_sub(point, slabs.high));
    // The cuts are so far out that the way through one is never the shortest.
    float reach = fabsf(float_max(outside.x, float_max(outside.y, outside.z))) + 3 * radius;
    Bounds near = bounds_grow((Bounds){point, point}, reach);
    Vec3 low = vec_max(slabs.low, near.low), high = vec_min(slabs.high, near.high);
    Vec3 half = vec_scale(vec_sub(high, low), 0.5F);

    resize(box->shape->hull, half, storage);
    Shape *shape = &storage->shape;
    shape->type = SHAPE_BOX;
    shape->radius = shape->cylinder_radius = shape->half_height = 0;
    shape->half_extents = half;
    shape->hull = &storage->hull;
    shape->centroid = (Vec3){0, 0, 0};
    shape->inner_radius = float_min(half.x, float_min(half.y, half.z));
    shape->outer_radius = vec_length(half);
    return (Placed){shape, {quat_rotate(box->pose.rotation, vec_add(low, half)), box->pose.rotation}};
}
