#include "tests/geometry/meshes.h"

#include "daemon/geometry/gjk.h"

void soup_add_quad(Soup *soup, Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
    Vec3 corners[] = {a, b, c, a, c, d};
    for (int i = 0; i < 6; i++) array_push(soup, corners[i]);
}

void soup_add_box(Soup *soup, Bounds box) {
    static const int faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    Vec3 p[8];
    for (int i = 0; i < 8; i++)
        p[i] = (Vec3){i & 1 ? box.high.x : box.low.x, i & 2 ? box.high.y : box.low.y, i & 4 ? box.high.z : box.low.z};
    for (int i = 0; i < 6; i++) soup_add_quad(soup, p[faces[i][0]], p[faces[i][1]], p[faces[i][2]], p[faces[i][3]]);
}

Shape *soup_build(Soup *soup) {
    IndexArray corners = {0};
    for (uint32_t i = 0; i < soup->count; i++) array_push(&corners, i);
    ShapeError error;
    Shape *shape = shape_mesh(soup->items, soup->count, corners.items, soup->count / 3, &error);
    EXPECT(shape);
    array_free(&corners);
    array_free(soup);
    return shape;
}

Shape *mesh_terrain(Random *random, uint32_t cells, float cell, float roughness) {
    uint32_t side = cells + 1;
    Vec3 *points = calloc((size_t)side * side, sizeof *points);
    Soup soup = {0};
    for (uint32_t row = 0, i = 0; row < side; row++) {
        for (uint32_t column = 0; column < side; column++, i++) {
            points[i] = (Vec3){((float)column - (float)cells / 2) * cell, random_between(random, -roughness, roughness),
                               ((float)row - (float)cells / 2) * cell};
            if (row && column) soup_add_quad(&soup, points[i - side - 1], points[i - 1], points[i], points[i - side]);
        }
    }
    free(points);
    return soup_build(&soup);
}

Shape *mesh_fold(float slope) {
    Soup soup = {0};
    for (int i = -16; i < 16; i++) {
        float z = (float)i / 4, next = z + 0.25F, y = 3 * slope;
        soup_add_quad(&soup, (Vec3){-3, y, z}, (Vec3){-3, y, next}, (Vec3){0, 0, next}, (Vec3){0, 0, z});
        soup_add_quad(&soup, (Vec3){0, 0, z}, (Vec3){0, 0, next}, (Vec3){3, y, next}, (Vec3){3, y, z});
    }
    return soup_build(&soup);
}

void surface_corners(ShapeSurface surface, size_t triangle, Vec3 corners[3]) {
    for (size_t i = 0; i < 3; i++) corners[i] = surface.vertices[surface.corners[3 * triangle + i]];
}

float mesh_distance(const Shape *mesh, const Placed *shape, Vec3 *toward_mesh) {
    ShapeSurface surface = shape_surface(mesh);
    Cloud cloud = cloud_of_shape(shape->shape);
    Vec3 centroid = pose_apply(shape->pose, shape->shape->centroid);
    float least = INFINITY;
    for (uint32_t i = 0; i < surface.triangle_count; i++) {
        Vec3 p[3];
        surface_corners(surface, i, p);
        float size = fmaxf(vec_length(vec_sub(p[1], p[0])), vec_length(vec_sub(p[2], p[0])));
        if (vec_length(vec_sub(p[0], centroid)) - size - shape->shape->outer_radius > least) continue;
        Cloud triangle = cloud_of_points(p, 3, 0);
        Nearest nearest = gjk_nearest(&cloud, shape->pose, &triangle, (Vec3){0, -1, 0});
        if (nearest.cores_overlap) return -INFINITY;
        if (nearest.distance < least) least = nearest.distance, *toward_mesh = nearest.normal;
    }
    return least;
}
