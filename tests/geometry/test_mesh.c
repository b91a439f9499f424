#include "tests/geometry/meshes.h"

#include <string.h>

TEST(a_soup_is_welded_and_measured) {
    Soup soup = {0};
    soup_add_box(&soup, (Bounds){{0, 0, 0}, {2, 4, 4}});
    soup.items[0].x = -0.0F;
    Shape *box = soup_build(&soup);
    ShapeSurface surface = shape_surface(box);
    EXPECT(box->type == SHAPE_MESH && surface.vertex_count == 8 && surface.triangle_count == 12);
    EXPECT_VEC(box->centroid, ((Vec3){1, 2, 2}), 0);
    EXPECT_VEC(box->bounds.high, ((Vec3){2, 4, 4}), 0);
    EXPECT_NEAR(box->outer_radius, 3, 1e-6);
    shape_release(box);
}
END_TEST

TEST(a_mesh_built_from_its_own_surface_is_the_same) {
    Shape *first = mesh_terrain(&(Random){1}, 9, 1, 0.3F), *other = mesh_terrain(&(Random){2}, 9, 1, 0.3F);
    ShapeSurface a = shape_surface(first);
    ShapeError error;
    Shape *second = shape_mesh(a.vertices, a.vertex_count, a.corners, a.triangle_count, &error);
    ShapeSurface b = shape_surface(second);
    EXPECT(first->digest == second->digest && first->digest != other->digest);
    EXPECT(a.triangle_count == b.triangle_count &&
           !memcmp(a.corners, b.corners, a.triangle_count * sizeof(uint32_t[3])));
    shape_release(first);
    shape_release(second);
    shape_release(other);
}
END_TEST

static const Vec3 POINTS[] = {{0, 0, 0}, {0, 0, 1}, {1, 0, 0}, {2, 0, 0}, {1, 0, 0}};

TEST(triangles_without_area_are_dropped_with_their_vertices) {
    ShapeError error;
    Shape *mesh = shape_mesh(POINTS, 5, (uint32_t[]){0, 0, 1, 0, 2, 3, 0, 1, 4, 1, 2, 4}, 4, &error);
    EXPECT(mesh && shape_surface(mesh).triangle_count == 1 && shape_surface(mesh).vertex_count == 3);
    EXPECT(mesh->bounds.high.x == 1);
    shape_release(mesh);
}
END_TEST

static void expect_refusal(ShapeSurface given, bool over_limit, const char *field, const char *words) {
    ShapeError error;
    EXPECT(!shape_mesh(given.vertices, given.vertex_count, given.corners, given.triangle_count, &error));
    EXPECT(error.over_limit == over_limit && strcmp(error.field, field) == 0 && strstr(error.message, words));
}

TEST(bad_meshes_are_refused_by_name) {
    const uint32_t corners[] = {0, 1, 2, 0, 1, 5};
    expect_refusal((ShapeSurface){NULL, NULL, 0, 0}, false, "triangles", "at least one");
    expect_refusal((ShapeSurface){NULL, corners, 0, 1}, false, "triangles", "triangle 0 names vertex 0");
    expect_refusal((ShapeSurface){POINTS, corners, 5, 2}, false, "triangles", "triangle 1 names vertex 5");
    expect_refusal((ShapeSurface){POINTS, (uint32_t[]){0, 2, 3, 1, 2, 4}, 5, 2}, false, "triangles", "area");
    expect_refusal((ShapeSurface){POINTS, corners, 5, MESH_MAX_TRIANGLES + 1}, true, "triangles", "16777216");
    expect_refusal((ShapeSurface){POINTS, corners, MESH_MAX_VERTICES + 1, 1}, true, "vertices", "at most");
    expect_refusal((ShapeSurface){(Vec3[]){{0, 0, 0}, {0, 3e38F, 1}, {1, 0, 0}}, corners, 3, 1}, true, "vertices",
                   "vertex 1");
}
END_TEST

TEST(many_copies_of_one_triangle_act_as_one) {
    Soup soup = {0};
    for (int i = 0; i < 3 * 20000; i++) array_push(&soup, POINTS[i % 3]);
    Shape *mesh = soup_build(&soup), *ball = shape_sphere(0.1F);
    Manifold manifolds[MESH_MANIFOLDS];
    float gap;
    EXPECT(collide_mesh(&(Placed){ball, POSE_IDENTITY}, mesh->mesh, (Position){0.3, 0.1, 0.3}, NULL, 0.02F, manifolds,
                        &gap) == 1);
    EXPECT(manifolds[0].count == 1);
    shape_release(mesh);
    shape_release(ball);
}
END_TEST

// Moller and Trumbore's test, for front faces.
static double distance_to_triangle(const Ray *ray, const Vec3 p[3]) {
    Precise u = precise_sub(precise_from(p[1]), precise_from(p[0])),
            v = precise_sub(precise_from(p[2]), precise_from(p[0]));
    Precise way = precise_from(ray->direction), offset = precise_sub(ray->origin, precise_from(p[0]));
    Precise h = precise_cross(way, v), q = precise_cross(offset, u);
    double whole = precise_dot(u, h), a = precise_dot(offset, h), b = precise_dot(way, q),
           t = precise_dot(v, q) / whole;
    return whole > 0 && a >= 0 && b >= 0 && a + b <= whole && t >= 0 && t <= ray->max_distance ? t : INFINITY;
}

TEST(rays_find_the_nearest_front_face) {
    Random random = {3};
    Soup soup = {0};
    Vec3 centre = {0, 0, 0};
    for (int i = 0; i < 3 * 600; i++) {
        if (i % 3 == 0) centre = vec_scale(solid_direction(&random), random_between(&random, 0, 5));
        array_push(&soup, vec_add(centre, solid_direction(&random)));
    }
    Shape *mesh = soup_build(&soup);
    int hits = 0;
    for (int round = 0; round < 2000; round++) {
        Vec3 from = vec_scale(solid_direction(&random), random_between(&random, 0, 6));
        Ray ray = {precise_from(from), round % 5 ? solid_direction(&random) : (Vec3){0, -1, 0},
                   round % 2 ? 3 : INFINITY};
        double nearest = INFINITY;
        uint32_t triangle = NONE;
        Vec3 p[3];
        for (uint32_t i = 0; i < 600; i++) {
            surface_corners(shape_surface(mesh), i, p);
            double distance = distance_to_triangle(&ray, p);
            if (distance < nearest) nearest = distance, triangle = i;
        }
        RayHit hit;
        EXPECT(ray_cast_shape(mesh, &ray, &hit) == (triangle != NONE));
        if (triangle == NONE) continue;
        hits++;
        surface_corners(shape_surface(mesh), triangle, p);
        EXPECT(hit.triangle == triangle && !hit.started_inside);
        EXPECT_NEAR(hit.distance, nearest, 1e-5);
        EXPECT_VEC(hit.normal, vec_normalize(vec_cross(vec_sub(p[1], p[0]), vec_sub(p[2], p[0]))), 1e-4);
    }
    EXPECT(hits > 500);
    shape_release(mesh);
}
END_TEST

TEST_ROUNDS(no_ray_slips_through_an_edge_or_a_vertex, 2) {
    Random random = {4};
    Shape *mesh = mesh_terrain(&random, 20, 0.37F, _i ? 0.03F : 0);
    ShapeSurface surface = shape_surface(mesh);
    for (int round = 0; round < 50000; round++) {
        Vec3 p[3];
        surface_corners(surface, random_below(&random, surface.triangle_count), p);
        Precise edge = precise_sub(precise_from(p[1]), precise_from(p[0]));
        Precise target = precise_add_scaled(precise_from(p[0]), edge, round % 2 ? random_between(&random, 0, 1) : 0);
        if (fabs(target.x) > 3.6 || fabs(target.z) > 3.6) continue;
        Vec3 way = vec_normalize(vec_add_scaled((Vec3){0, -1, 0}, solid_direction(&random), round % 3 ? 0.7F : 0));
        double distance = round % 7 ? 2 : 5000;
        RayHit hit;
        EXPECT(ray_cast_shape(mesh, &(Ray){precise_add_scaled(target, precise_from(way), -distance), way, INFINITY},
                              &hit));
        EXPECT_NEAR(hit.distance, distance, 1e-6 * distance);
    }
    shape_release(mesh);
}
END_TEST
