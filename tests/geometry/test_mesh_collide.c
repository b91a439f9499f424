#include "tests/geometry/meshes.h"

#define MARGIN 0.02F

static const Vec3 UP = {0, 1, 0}, DOWN = {0, -1, 0};

typedef struct {
    Manifold manifolds[MESH_MANIFOLDS];
    uint32_t count;
    float gap, deepest;
} Contact;

static Contact collide_at(const Shape *mesh, const Shape *shape, Position origin, Quat rotation) {
    Contact contact = {.deepest = INFINITY};
    Placed placed = {shape, {{0, 0, 0}, rotation}};
    contact.count = collide_mesh(&placed, mesh->mesh, origin, NULL, MARGIN, contact.manifolds, &contact.gap);
    for (const Manifold *m = contact.manifolds; m < contact.manifolds + contact.count; m++) {
        EXPECT(m->count >= 1 && m->count <= MANIFOLD_POINTS && m->triangle < shape_surface(mesh).triangle_count);
        EXPECT_NEAR(vec_length(m->normal), 1, 1e-5);
        for (uint32_t i = 0; i < m->count; i++) contact.deepest = fminf(contact.deepest, m->points[i].separation);
    }
    return contact;
}

static Contact collide(const Shape *mesh, const Shape *shape, Vec3 position, Quat rotation) {
    return collide_at(mesh, shape, precise_from(position), rotation);
}

static void expect_one(Contact contact, Vec3 normal, uint32_t points, float separation, double tolerance) {
    EXPECT(contact.count == 1);
    EXPECT(contact.manifolds[0].count == points);
    EXPECT_VEC(contact.manifolds[0].normal, normal, tolerance);
    for (uint32_t i = 0; i < points; i++) EXPECT_NEAR(contact.manifolds[0].points[i].separation, separation, 1e-5);
}

// A sphere, a capsule, a box, a hull and a cylinder, each of which reaches 0.25 m down when it is turned by `lying`.
static Shape *resting_shape(int type) {
    if (type == SHAPE_SPHERE) return shape_sphere(0.25F);
    if (type == SHAPE_CAPSULE) return shape_capsule(0.25F, 0.4F);
    if (solid_type(type) == SHAPE_CYLINDER) return shape_cylinder(0.25F, 0.5F);
    return (type == SHAPE_BOX ? shape_box : solid_box_hull)((Vec3){0.4F, 0.5F, 0.25F});
}

static Quat lying(float heading) {
    return quat_multiply(solid_turn(UP, heading), solid_turn((Vec3){1, 0, 0}, PI / 2));
}

static const uint32_t RESTING_POINTS[] = {1, 2, 4, 4, 2};

TEST_ROUNDS(a_flat_grid_shows_only_its_exact_normal, SOLID_TYPES) {
    Random random = {_i};
    Shape *mesh = mesh_terrain(&random, 24, 0.25F, 0), *shape = resting_shape(_i);
    for (int round = 0; round < 3000; round++) {
        float lift = random_between(&random, -0.0045F, 0.019F), heading = random_between(&random, 0, 7);
        Vec3 at = {random_between(&random, -2, 2), 0.25F + lift, random_between(&random, -2, 2)};
        if (round % 4 == 0) at.x = roundf(at.x * 4) / 4, at.z = roundf(at.z * 4) / 4, heading = 0;
        expect_one(collide(mesh, shape, at, lying(heading)), DOWN, RESTING_POINTS[_i], lift, 0);
    }
    shape_release(mesh);
    shape_release(shape);
}
END_TEST

// Tiles of different sizes, as solids or as sheets, and a floor that is drawn from both sides.
static Shape *patchwork(int kind) {
    Soup soup = {0};
    for (int column = 0; column < 8; column++) {
        float x = (float)column - 4, length = column % 4 < 2 ? 1 : 0.7F;
        for (int row = -6; row < 6; row++) {
            float z = (float)row * length, next = (float)(row + 1) * length;
            Vec3 a = {x, 0, z}, b = {x, 0, next}, c = {x + 1, 0, next}, d = {x + 1, 0, z};
            if (kind == 0) soup_add_box(&soup, (Bounds){{x, -1, z}, c});
            if (kind != 0) soup_add_quad(&soup, a, b, c, d);
            if (kind == 2) soup_add_quad(&soup, a, d, c, b);
        }
    }
    return soup_build(&soup);
}

TEST_ROUNDS(flush_pieces_that_share_no_edges_do_not_snag, 3 * SOLID_TYPES) {
    Random random = {_i};
    Shape *mesh = patchwork(_i / SOLID_TYPES), *shape = resting_shape(_i % SOLID_TYPES);
    for (int round = 0; round < 2000; round++) {
        float lift = random_between(&random, -0.004F, 0.019F);
        Vec3 at = {random_between(&random, -3, 3), 0.25F + lift, random_between(&random, -3, 3)};
        Contact contact = collide(mesh, shape, at, lying(random_between(&random, 0, 7)));
        EXPECT(contact.count == 1);
        EXPECT_VEC(contact.manifolds[0].normal, DOWN, 1e-6);
        EXPECT_NEAR(contact.deepest, lift, 1e-5);
    }
    shape_release(mesh);
    shape_release(shape);
}
END_TEST

TEST_ROUNDS(a_shape_that_overhangs_a_rim_is_held_up_to_the_rim, SOLID_TYPES - 1) {
    Random random = {_i};
    Shape *mesh = mesh_terrain(&random, 16, 0.25F, 0), *shape = resting_shape(_i + 1);
    for (int round = 0; round < 2000; round++) {
        float lift = random_between(&random, -0.004F, 0.01F);
        Vec3 at = {random_between(&random, 1.9F, 2.1F), 0.25F + lift, random_between(&random, -1, 1)};
        Contact contact = collide(mesh, shape, at, lying(random_between(&random, 0.5F, 2.5F)));
        EXPECT(contact.count == 1);
        const Manifold *manifold = contact.manifolds;
        EXPECT_VEC(manifold->normal, DOWN, 1e-4);
        float farthest = -INFINITY;
        for (uint32_t i = 0; i < manifold->count; i++)
            farthest = fmaxf(farthest, at.x + manifold->points[i].position.x);
        EXPECT(manifold->count >= 2);
        EXPECT_NEAR(farthest, 2, 5e-4);
    }
    shape_release(mesh);
    shape_release(shape);
}
END_TEST

TEST_ROUNDS(a_ridge_holds_what_lies_along_it, SOLID_TYPES) {
    Random random = {_i};
    Shape *mesh = mesh_fold(-0.6F), *shape = resting_shape(_i);
    for (int round = 0; round < 500; round++) {
        float lift = random_between(&random, -0.004F, 0.019F);
        Quat tip = solid_turn((Vec3){0, 0, 1}, random_between(&random, -0.4F, 0.4F));
        Vec3 normal = quat_rotate(tip, UP), at = vec_scale(normal, 0.25F + lift);
        at.z = random_between(&random, -2, 2);
        Contact contact = collide(mesh, shape, at, quat_multiply(tip, lying(0)));
        EXPECT(contact.count == 1);
        const Manifold *manifold = contact.manifolds;
        EXPECT_VEC(manifold->normal, vec_negate(normal), 1e-4);
        EXPECT_NEAR(contact.deepest, lift, 1e-5);
        float low = 0, high = 0;
        for (uint32_t i = 0; i < manifold->count; i++)
            low = fminf(low, manifold->points[i].position.z), high = fmaxf(high, manifold->points[i].position.z);
        // A point must be 2.5% farther to displace another, so the span may fall that much short.
        EXPECT_NEAR(high - low, _i == SHAPE_SPHERE ? 0 : _i == SHAPE_CAPSULE ? 0.8 : 1, 0.03);
    }
    shape_release(mesh);
    shape_release(shape);
}
END_TEST

TEST_ROUNDS(a_valley_holds_with_both_its_sides, SOLID_TYPES) {
    Shape *mesh = mesh_fold(0.75F), *shape = resting_shape(_i);
    float height = shape->hull ? 0.25F + 0.4F * 0.75F : 0.25F / 0.8F;
    Contact contact = collide(mesh, shape, (Vec3){0, height, 0.1F}, lying(0));
    EXPECT(contact.count == 2 && contact.manifolds[0].normal.x * contact.manifolds[1].normal.x < 0);
    for (int i = 0; i < 2; i++) {
        EXPECT_VEC(vec_abs(contact.manifolds[i].normal), ((Vec3){0.6F, 0.8F, 0}), 1e-6);
        EXPECT(contact.manifolds[i].count == (_i == SHAPE_SPHERE ? 1U : 2U));
    }
    EXPECT_NEAR(contact.deepest, 0, 1e-6);
    shape_release(mesh);
    shape_release(shape);
}
END_TEST

TEST_ROUNDS(the_corner_of_a_solid_pokes_what_rests_on_it, SOLID_TYPES) {
    Soup soup = {0};
    soup_add_box(&soup, (Bounds){{-2, -2, -2}, {0, 0, 0}});
    Shape *mesh = soup_build(&soup), *shape = resting_shape(_i);
    Vec3 normal = vec_normalize((Vec3){1, 2, 1.5F});
    Quat tip = solid_turn(vec_normalize(vec_cross(UP, normal)), acosf(normal.y));
    Contact contact = collide(mesh, shape, vec_scale(normal, 0.248F), quat_multiply(tip, lying(1)));
    expect_one(contact, vec_negate(normal), 1, -0.002F, 1e-5);
    shape_release(mesh);
    shape_release(shape);
}
END_TEST

TEST(a_box_against_a_step_is_pushed_back_and_not_up) {
    Soup soup = {0};
    soup_add_quad(&soup, (Vec3){-5, 0, -5}, (Vec3){-5, 0, 5}, (Vec3){0, 0, 5}, (Vec3){0, 0, -5});
    soup_add_quad(&soup, (Vec3){0, 0, -5}, (Vec3){0, 0, 5}, (Vec3){0, 0.2F, 5}, (Vec3){0, 0.2F, -5});
    soup_add_quad(&soup, (Vec3){0, 0.2F, -5}, (Vec3){0, 0.2F, 5}, (Vec3){5, 0.2F, 5}, (Vec3){5, 0.2F, -5});
    Shape *mesh = soup_build(&soup), *cube = shape_box((Vec3){0.5F, 0.5F, 0.5F});
    for (int millimetres = -10; millimetres < 9; millimetres++) {
        float overlap = 0.001F * (float)millimetres;
        Contact contact = collide(mesh, cube, (Vec3){overlap - 0.5F, 0.498F, 1}, QUAT_IDENTITY);
        EXPECT(contact.count == 2);
        const Manifold *wall = &contact.manifolds[contact.manifolds[0].normal.x < 0.5F];
        EXPECT_VEC(wall->normal, ((Vec3){1, 0, 0}), 1e-6);
        EXPECT(wall->count == 4);
        EXPECT_NEAR(contact.deepest, fminf(-overlap, -0.002F), 1e-5);
    }
    shape_release(mesh);
    shape_release(cube);
}
END_TEST

TEST_ROUNDS(a_deep_shape_is_pushed_to_the_front_unless_its_centroid_is_behind, SOLID_TYPES) {
    Random random = {_i};
    Shape *meshes[] = {mesh_terrain(&random, 1, 40, 0), mesh_terrain(&random, 50, 0.1F, 0)};
    for (int round = 0; round < 300; round++) {
        Shape *shape = solid_random(&random, solid_type(_i));
        Quat rotation = solid_rotation(&random);
        Vec3 at = vec_add_scaled(vec_negate(quat_rotate(rotation, shape->centroid)), UP, 0.002F);
        Contact contact = collide(meshes[round % 2], shape, at, rotation);
        EXPECT(contact.count == 1);
        EXPECT_VEC(contact.manifolds[0].normal, DOWN, 0);
        float lowest = shape_bounds(shape, (Pose){at, rotation}).low.y;
        EXPECT(contact.deepest >= lowest - 1e-5F && contact.deepest < 0.002F - 0.9F * shape->inner_radius);
        contact = collide(meshes[round % 2], shape, vec_add_scaled(at, DOWN, 0.004F), rotation);
        EXPECT(contact.count == 0 && contact.gap == 0);
        shape_release(shape);
    }
    shape_release(meshes[0]);
    shape_release(meshes[1]);
}
END_TEST

TEST(a_plate_that_cuts_through_a_rim_is_lifted_while_its_centroid_is_over_the_top) {
    Soup soup = {0};
    soup_add_box(&soup, (Bounds){{-5, -1, -5}, {0, 0, 5}});
    Shape *mesh = soup_build(&soup), *plate = shape_box((Vec3){0.1F, 0.4F, 0.01F});
    Contact contact = collide(mesh, plate, (Vec3){-0.05F, 0.002F, 1}, QUAT_IDENTITY);
    EXPECT(contact.count > 0);
    EXPECT_VEC(contact.manifolds[0].normal, DOWN, 0);
    EXPECT_NEAR(contact.deepest, -0.398, 1e-5);
    shape_release(mesh);
    shape_release(plate);
}
END_TEST

// Lowers a shape until it is `distance` from the mesh.
static Vec3 settle(const Shape *mesh, Placed *placed, float distance) {
    Vec3 toward = DOWN;
    for (int i = 0; i < 200; i++) {
        float excess = mesh_distance(mesh, placed, &toward) - distance;
        if (excess < 1e-5F) break;
        placed->pose.position = vec_add_scaled(placed->pose.position, i < 3 ? DOWN : toward, excess);
    }
    return toward;
}

TEST_ROUNDS(rough_ground_is_met_where_the_nearest_triangle_is, 3 * SOLID_TYPES) {
    Random random = {_i};
    Shape *mesh = mesh_terrain(&random, 14, 0.5F, (float[]){0.005F, 0.06F, 0.4F}[_i / SOLID_TYPES]);
    for (int round = 0; round < 400; round++) {
        Shape *shape = solid_random(&random, solid_type(_i % SOLID_TYPES));
        Quat rotation = round % 2 ? solid_rotation(&random) : lying(random_between(&random, 0, 7));
        Placed placed = {shape, {{random_between(&random, -1, 1), 3, random_between(&random, -1, 1)}, rotation}};
        settle(mesh, &placed, 0.1F);
        Contact contact = collide(mesh, shape, placed.pose.position, rotation);
        EXPECT(contact.count == 0 && contact.gap <= 0.1001F);

        Vec3 toward = settle(mesh, &placed, 0.001F);
        contact = collide(mesh, shape, placed.pose.position, rotation);
        EXPECT_NEAR(contact.deepest, 0.001, 2e-4);
        EXPECT(vec_dot(contact.manifolds[0].normal, toward) > 0.998F || contact.count > 1);

        contact = collide(mesh, shape, vec_add_scaled(placed.pose.position, toward, 0.003F), rotation);
        // A tip that is pressed in beside a sharp ridge is measured against the faces, which lean either way.
        EXPECT(contact.deepest < -0.001F && contact.deepest > -0.004F);
        shape_release(shape);
    }
    shape_release(mesh);
}
END_TEST

// A contact that the ball could not reach by coming straight on would deflect it.
TEST(every_normal_on_a_rolling_ball_points_through_its_centre) {
    Random random = {5};
    Shape *mesh = mesh_terrain(&random, 14, 0.5F, 0.03F), *ball = shape_sphere(0.25F);
    uint32_t manifolds = 0, rounds = 2000;
    for (uint32_t round = 0; round < rounds; round++) {
        Placed placed = {ball, {{random_between(&random, -3, 3), 0.4F, random_between(&random, -3, 3)}, QUAT_IDENTITY}};
        Vec3 toward = settle(mesh, &placed, 0);
        Contact contact = collide(mesh, ball, placed.pose.position, QUAT_IDENTITY);
        EXPECT_VEC(contact.manifolds[0].normal, toward, contact.count > 1 ? 0.4 : 0.053);
        for (uint32_t i = 0; i < contact.count; i++)
            EXPECT_VEC(vec_normalize(contact.manifolds[i].points[0].position), contact.manifolds[i].normal, 1e-3);
        manifolds += contact.count;
    }
    EXPECT(manifolds < rounds + rounds / 4);
    shape_release(mesh);
    shape_release(ball);
}
END_TEST

TEST(a_slab_on_thousands_of_bumps_keeps_the_highest_and_a_wide_stance) {
    Shape *mesh = mesh_terrain(&(Random){6}, 60, 0.05F, 0.004F), *slab = shape_box((Vec3){2, 0.1F, 2});
    Contact contact = collide(mesh, slab, (Vec3){0, 0.102F, 0}, QUAT_IDENTITY);
    EXPECT_NEAR(contact.deepest, 0.002F - mesh->bounds.high.y, 5e-4);
    const Manifold *first = contact.manifolds;
    EXPECT(first->count == 4 && vec_length(vec_sub(first->points[0].position, first->points[1].position)) > 2);
    shape_release(mesh);
    shape_release(slab);
}
END_TEST

TEST_ROUNDS(a_slope_20_km_wide_is_exact_far_from_its_corners, SOLID_TYPES) {
    Soup soup = {0};
    soup_add_quad(&soup, (Vec3){-1e4F, -7500, -1e4F}, (Vec3){-1e4F, -7500, 1e4F}, (Vec3){1e4F, 7500, 1e4F},
                  (Vec3){1e4F, 7500, -1e4F});
    Shape *mesh = soup_build(&soup), *shape = resting_shape(_i);
    Quat rotation = quat_multiply(solid_turn((Vec3){0, 0, 1}, atanf(0.75F)), lying(1));
    Position at = {8765.4321 - 0.6 * 0.251, 0.75 * 8765.4321 + 0.8 * 0.251, -4321.1234};
    expect_one(collide_at(mesh, shape, at, rotation), (Vec3){0.6F, -0.8F, 0}, RESTING_POINTS[_i], 0.001F, 1e-6);
    shape_release(mesh);
    shape_release(shape);
}
END_TEST

TEST(a_floor_in_survey_coordinates_still_holds) {
    Soup soup = {0};
    soup_add_box(&soup, (Bounds){{5e6F, -1, 5e6F}, {5e6F + 1, 0, 5e6F + 1}});
    Shape *mesh = soup_build(&soup), *ball = resting_shape(SHAPE_SPHERE);
    expect_one(collide_at(mesh, ball, (Position){5e6 + 0.3, 0.251, 5e6 + 0.6}, QUAT_IDENTITY), DOWN, 1, 0.001F, 0);
    shape_release(mesh);
    shape_release(ball);
}
END_TEST

TEST_ROUNDS(the_gap_over_a_floor_is_the_height, SOLID_TYPES) {
    Shape *mesh = mesh_terrain(&(Random){0}, 8, 1, 0), *shape = resting_shape(_i);
    EXPECT_NEAR(collide(mesh, shape, (Vec3){0.3F, 0.45F, 0}, lying(1)).gap, 0.2, 1e-5);
    EXPECT(collide(mesh, shape, (Vec3){0, 50, 0}, lying(1)).gap >= 0.25F);
    shape_release(mesh);
    shape_release(shape);
}
END_TEST
