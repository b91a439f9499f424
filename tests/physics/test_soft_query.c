// Soft bodies in a world's queries. The geometry itself is checked in geometry/test_figure.c.
#include "tests/physics/softs.h"

static const Position FAR = {20000, 100, -20000};

static QueryFilter seeing_softs(void) {
    QueryFilter filter = query_default_filter();
    filter.softs = true;
    return filter;
}

static Query down_from(Position start) {
    return (Query){QUERY_RAY, {start, {0, -1, 0}, 100}, .rotation = QUAT_IDENTITY};
}

// A miss has no body.
static QueryHit first_hit(const World *world, Query query, QueryFilter filter) {
    QueryHit hit = {0};
    query_run(world, &query, &filter, &(QueryAnswer){.hits = {&hit, 1, 0}});
    return hit;
}

TEST(a_ray_meets_each_kind_of_body_in_its_order) {
    Lab lab = lab_open();
    SoftMaterial silk = airless(FABRIC_SHEET);
    silk.surface = lab_surface(&lab, (Surface){.friction = 0.1F});
    BodyId cube = add_soft(lab.world, box_fabric((Vec3){1, 1, 1}, 2, 2, 2), airless(FABRIC_SOLID),
                           position_add(FAR, (Vec3){0, -8, 0}));
    BodyId crate = lab_static(&lab, lab_cube(), position_add(FAR, (Vec3){0, -5, 0}));
    BodyId rope = add_soft(lab.world, rope_fabric(1, 4), airless(FABRIC_ROPE), position_add(FAR, (Vec3){0.1F, -2, 0}));
    BodyId cloth = add_soft(lab.world, grid_fabric(1, 4), silk, position_add(FAR, (Vec3){0, -1, 0}));
    body_set_user_id(lab.world, cloth, 77);

    // It goes through a particle of the cloth and of the cube, which many triangles share.
    QueryHit hits[8];
    Query query = down_from(FAR);
    QueryFilter filter = seeing_softs();
    QueryAnswer answer = {.hits = {hits, COUNT_OF(hits), 0}};
    EXPECT(query_run(lab.world, &query, &filter, &answer) && answer.hits.count == 4);
    const BodyId order[] = {cloth, rope, crate, cube};
    const float distances[] = {1, 2 - airless(FABRIC_ROPE).radius, 4.5F, 7.5F};
    for (int i = 0; i < 4; i++) {
        EXPECT(hits[i].body == order[i] && hits[i].collider == 0);
        EXPECT_NEAR(hits[i].distance, distances[i], 1e-5);
        EXPECT_VEC_NEAR(hits[i].normal, ((Vec3){0, 1, 0}), 1e-4);
    }
    EXPECT(hits[0].user_id == 77 && hits[0].surface == silk.surface && hits[1].triangle == 1);

    query.ray = (Ray){position_add(FAR, (Vec3){0, -1.5F, 0}), {0, 1, 0}, 1};
    EXPECT_VEC_NEAR(first_hit(lab.world, query, filter).normal, ((Vec3){0, -1, 0}), 1e-6);
    QueryHit inside = first_hit(lab.world, down_from(position_add(FAR, (Vec3){0.4F, -8, 0})), filter);
    EXPECT(inside.body == cube && inside.started_inside);
    EXPECT_VEC_NEAR(inside.normal, ((Vec3){1, 0, 0}), 1e-6);
    EXPECT(first_hit(lab.world, down_from(FAR), query_default_filter()).body == crate);
    lab_close(&lab);
}

TEST(shapes_meet_a_cloth_from_either_side) {
    Lab lab = lab_open();
    BodyId cloth = add_soft(lab.world, grid_fabric(2, 4), airless(FABRIC_SHEET), FAR);
    Shape *box = lab_cube();
    for (int side = -1; side <= 1; side += 2) {
        Vec3 up = {0, (float)side, 0};
        Query query = {QUERY_SWEEP,
                       {position_add(FAR, vec_scale(up, 2)), vec_negate(up), 9},
                       box,
                       .rotation = QUAT_IDENTITY,
                       true};
        EXPECT_NEAR(first_hit(lab.world, query, seeing_softs()).distance, 1.5, 1e-4);
        query.kind = QUERY_OVERLAP;
        EXPECT(first_hit(lab.world, query, seeing_softs()).body == 0);
        query.ray.origin = position_add(FAR, vec_scale(up, 0.4F));
        QueryHit hit = first_hit(lab.world, query, seeing_softs());
        EXPECT(hit.body == cloth);
        EXPECT_VEC_NEAR(vec_scale(hit.normal, hit.depth), vec_scale(up, 0.1F), 1e-5);
        query.kind = QUERY_CLOSEST, query.shape = NULL;
        EXPECT_VEC_NEAR(position_sub(first_hit(lab.world, query, seeing_softs()).point, FAR), ((Vec3){0, 0, 0}), 1e-5);
    }
    shape_release(box);
    lab_close(&lab);
}

TEST(queries_follow_filters_edits_steps_and_copies) {
    Lab lab = lab_open();
    BodyId cloth = add_soft(lab.world, grid_fabric(1, 4), airless(FABRIC_SHEET), (Position){0, 0, 0});
    Query query = down_from((Position){0.1, 1, 0.2});
    QueryFilter filters[] = {seeing_softs(), seeing_softs(), seeing_softs()};
    filters[0].layers = 2, filters[1].types = 1U << BODY_STATIC;
    filters[2].exclude = &cloth, filters[2].exclude_count = 1;
    for (size_t i = 0; i < COUNT_OF(filters); i++) EXPECT(first_hit(lab.world, query, filters[i]).body == 0);
    body_set_layer(lab.world, cloth, 1);
    EXPECT(first_hit(lab.world, query, filters[0]).body == cloth);

    lab_run(&lab, 30);
    double fallen = 1 - lab_place(&lab, cloth).y;
    EXPECT_NEAR(first_hit(lab.world, query, seeing_softs()).distance, fallen, 1e-4);
    World *copy = world_create(&(WorldSettings){0});
    world_copy(copy, lab.world);
    body_teleport(lab.world, cloth, (Position){0, -20, 0}, QUAT_IDENTITY, false);
    EXPECT_NEAR(first_hit(lab.world, query, seeing_softs()).distance, 21, 1e-4);
    soft_set_particles(lab.world, cloth, (uint32_t[]){0}, 1, &(Position){-9, -20, -9}, NULL);
    EXPECT(first_hit(lab.world, down_from((Position){-5, 0, -4.97}), seeing_softs()).body == cloth);
    body_set_enabled(lab.world, cloth, false);
    EXPECT(first_hit(lab.world, query, seeing_softs()).body == 0);
    body_set_enabled(lab.world, cloth, true);
    body_destroy(lab.world, cloth);
    EXPECT(first_hit(lab.world, query, seeing_softs()).body == 0);
    EXPECT_NEAR(first_hit(copy, query, seeing_softs()).distance, fallen, 1e-4);
    world_destroy(copy);
    lab_close(&lab);
}
