#include "tests/physics/lab.h"

#define ANYTHING query_default_filter()

static float height_under(const Lab *lab, double x, QueryFilter filter, QueryHit *hit) {
    Query down = {QUERY_RAY, .ray = {{x, 5, 0}, {0, -1, 0}, 100}};
    return query_run(lab->world, &down, &filter, &(QueryAnswer){.hits = {hit, .room = 1}}) ? 5 - hit->distance : -1000;
}

TEST_ROUNDS(a_ray_sees_every_edit_without_a_step, 3) {
    Lab lab = lab_open();
    QueryHit hit;
    BodyId cube = lab_add(&lab, lab_def((BodyType)_i, (Position){0, 0, 0}), lab_cube());
    EXPECT_NEAR(height_under(&lab, 0, ANYTHING, &hit), 0.5, 1e-4);
    body_teleport(lab.world, cube, (Position){100, 0, 0}, QUAT_IDENTITY, false);
    EXPECT(height_under(&lab, 0, ANYTHING, &hit) < 0);
    EXPECT_NEAR(height_under(&lab, 100, ANYTHING, &hit), 0.5, 1e-4);
    EXPECT(hit.body == cube && hit.normal.y == 1 && hit.point.x == 100);
    body_destroy(lab.world, cube);
    EXPECT(height_under(&lab, 100, ANYTHING, &hit) < 0);
    EXPECT(!body_exists(lab.world, cube) && lab_dynamic(&lab, lab_cube(), (Position){0, 0, 0}) != cube);
    lab_close(&lab);
}

TEST(a_ray_finds_the_nearest_that_its_filter_lets_by) {
    Lab lab = lab_open();
    QueryHit hit;
    lab_floor(&lab);
    BodyId ball = lab_dynamic(&lab, shape_sphere(0.5F), (Position){0, 3, 0});
    lab_add(&lab, (BodyDef){BODY_KINEMATIC, {0, 1, 0}, QUAT_IDENTITY, .layer = 5}, lab_cube());
    EXPECT_NEAR(height_under(&lab, 0, ANYTHING, &hit), 3.5, 1e-5);
    QueryFilter filter = ANYTHING;
    filter.exclude = &ball;
    filter.exclude_count = 1;
    EXPECT_NEAR(height_under(&lab, 0, filter, &hit), 1.5, 1e-5);
    filter.layers = 1;
    EXPECT_NEAR(height_under(&lab, 0, filter, &hit), 0, 1e-5);
    filter = ANYTHING;
    filter.types = 1U << BODY_KINEMATIC | 1U << BODY_STATIC;
    EXPECT_NEAR(height_under(&lab, 0, filter, &hit), 1.5, 1e-5);
    lab_run(&lab, 120);
    EXPECT_NEAR(height_under(&lab, 0, ANYTHING, &hit), 2.5, 1e-3);
    lab_close(&lab);
}

TEST(a_ray_names_the_collider_of_a_turned_body) {
    Lab lab = lab_open();
    ColliderDef parts[] = {collider_default_def(lab_cube()), collider_default_def(shape_capsule(0.25F, 1))};
    parts[1].pose = (Pose){{0, 0, 3}, quat_from_turn((Vec3){PI / 2, 0, 0})};
    BodyDef def = {
        BODY_STATIC, {20000, 0, 0}, quat_from_turn((Vec3){0, PI / 2, 0}), .colliders = parts, .collider_count = 2};
    body_create(lab.world, &def);
    QueryHit hit;
    EXPECT_NEAR(height_under(&lab, 20003.9, ANYTHING, &hit), 0.25, 1e-5);
    EXPECT(hit.collider == 1);
    EXPECT_VEC_NEAR(hit.normal, ((Vec3){0, 1, 0}), 1e-4);
    for (int i = 0; i < 2; i++) shape_release(parts[i].shape);
    lab_close(&lab);
}
