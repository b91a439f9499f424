#include "tests/rigs/yard.h"

#define ROOM ((StandingRoom){.radius = 0.3F, .height = 1.8F, .max_slope = 0.87F, .reach = 2})

// On its front, with its head toward +Z and its pelvis over (x, z).
static Ragdoll *lay(Yard *yard, double x, double y, double z, RagdollMode mode) {
    return yard_human(yard, (Position){x, y, z - 0.98}, turn_about(PI / 2, 0, 0), mode);
}

// The capsule touches nothing but the ragdoll, and would if it were a little lower.
static Position expect_standing_room(const Yard *yard, const Ragdoll *ragdoll) {
    GetUp plan = ragdoll_plan_get_up(yard->world, ragdoll, ROOM);
    EXPECT_NEAR(plan.verdict, GET_UP_ALLOWED, 0);
    Shape *capsule = shape_capsule(0.3F, 0.6F);
    QueryFilter filter = query_default_filter();
    filter.types = 1 << BODY_STATIC;
    for (uint32_t lower = 0; lower < 2; lower++) {
        Position centre = position_add(plan.place.position, (Vec3){0, lower ? 0.89F : 0.9F, 0});
        Query overlap = {QUERY_OVERLAP, {.origin = centre}, capsule, .rotation = QUAT_IDENTITY};
        EXPECT(query_run(yard->world, &overlap, &filter, &(QueryAnswer){0}) == lower);
    }
    shape_release(capsule);
    return plan.place.position;
}

TEST(it_is_refused_while_it_is_too_soon_or_too_fast) {
    Yard yard = yard_with_floor();
    Ragdoll *ragdoll = lay(&yard, 0, 0.2, 0, RAGDOLL_LIMP);
    yard_step(&yard, 2 * SECOND - 1);
    GetUp plan = ragdoll_plan_get_up(yard.world, ragdoll, ROOM);
    EXPECT(plan.verdict == GET_UP_TOO_SOON);
    EXPECT_NEAR(plan.wait, 1.0 / SECOND, 1e-6);
    yard_step(&yard, 1);
    Position place = expect_standing_room(&yard, ragdoll);
    EXPECT(place.y >= 0 && hypot(place.x, place.z) < 0.1);

    ragdoll_apply_impulse(yard.world, ragdoll, (Vec3){1.1F * 73.9F, 0, 0}, NULL, STILL);
    plan = ragdoll_plan_get_up(yard.world, ragdoll, ROOM);
    EXPECT(plan.verdict == GET_UP_TOO_FAST);
    EXPECT_NEAR(plan.speed, 1.1, 0.01);
    ragdoll->settings.get_up_speed = 1.2F;
    EXPECT(ragdoll_plan_get_up(yard.world, ragdoll, ROOM).verdict == GET_UP_ALLOWED);
    yard_destroy(&yard);
}
END_TEST

TEST_ROUNDS(it_rises_toward_its_head_from_its_front_and_its_feet_from_its_back, 2) {
    Yard yard = yard_with_floor();
    Quat yaw = turn_about(0, 2, 0), lying = quat_multiply(yaw, turn_about(_i ? -PI / 2 : PI / 2, 0, 0));
    GetUp plan =
        ragdoll_plan_get_up(yard.world, yard_human(&yard, (Position){0, 0.2, 0}, lying, RAGDOLL_ANIMATED), ROOM);
    EXPECT(plan.verdict == GET_UP_ALLOWED && plan.face_up == (_i == 1));
    EXPECT_NEAR(vec_length(turn_toward(plan.place.rotation, yaw)), 0, 1e-5);
    yard_destroy(&yard);
}
END_TEST

static float slope(float x, float z) {
    (void)z;
    return 0.5F * x;
}

static float hills(float x, float z) {
    return 0.4F * sinf(1.5F * x) * cosf(1.1F * z);
}

TEST_ROUNDS(it_stands_on_slopes_and_hills_and_never_under_them, 4) {
    float (*height)(float, float) = _i / 2 ? hills : slope;
    Yard yard = yard_create(9.81F, true);
    yard_terrain(&yard, _i % 2 ? SHAPE_MESH : SHAPE_HEIGHTFIELD, 60, height);
    Random random = {(uint64_t)_i};
    // Half are dropped. The others have been put just under the ground, as a careless animation might.
    for (int i = 0; i < 6; i++) {
        float x = random_between(&random, -3, 3), z = 4 * (float)i - 10;
        lay(&yard, x, height(x, z) + (i % 2 ? 0.7 : -0.3), z, i % 2 ? RAGDOLL_LIMP : RAGDOLL_ANIMATED);
    }
    yard_step(&yard, 2 * SECOND);
    for (uint32_t i = 0; i < yard.ragdolls.count; i++) {
        // One that lies across the slope may roll on down it.
        yard.ragdolls.items[i]->settings.get_up_speed = 100;
        Position place = expect_standing_room(&yard, yard.ragdolls.items[i]);
        // On the slope a capsule's foot is 3.5 cm up, and the hills' triangles are within 4 cm of their curve.
        EXPECT_NEAR(place.y - height((float)place.x, (float)place.z), _i / 2 ? 0.02 : 0.037, _i / 2 ? 0.07 : 0.003);
    }
    yard_destroy(&yard);
}
END_TEST

TEST(it_comes_out_from_under_a_table_and_not_onto_it) {
    Yard yard = yard_with_floor();
    yard_box(&yard, (Vec3){0.6F, 0.02F, 1.5F}, (Position){0, 0.5, 0});
    Position place = expect_standing_room(&yard, lay(&yard, 0.1, 0.15, 0, RAGDOLL_ANIMATED));
    EXPECT_NEAR(place.y, 0, 0.005);
    EXPECT_NEAR(hypot(place.x - 0.1, place.z), 0.88, 0.08);
    yard_destroy(&yard);
}
END_TEST

// The second wall is a mesh that faces away from it.
TEST_ROUNDS(it_stays_on_its_own_side_of_a_wall, 2) {
    Yard yard = yard_with_floor();
    static const Vec3 corners[] = {{0, -1, -50}, {0, 50, 0}, {0, -1, 50}};
    ShapeError error;
    Shape *wall = _i ? shape_mesh(corners, 3, (uint32_t[]){0, 1, 2}, 1, &error) : shape_box((Vec3){0.01F, 9, 9});
    yard_add(&yard, BODY_STATIC, wall, (Position){0.15, 0, 0}, QUAT_IDENTITY);
    const Ragdoll *ragdoll = lay(&yard, 0, 0.15, 0, RAGDOLL_ANIMATED);
    EXPECT_NEAR(expect_standing_room(&yard, ragdoll).x, -0.23, 0.081);

    yard_box(&yard, (Vec3){3, 0.1F, 9}, (Position){-2.85, 1, 0});
    EXPECT(ragdoll_plan_get_up(yard.world, ragdoll, ROOM).verdict == GET_UP_NO_ROOM);
    yard_destroy(&yard);
}
END_TEST

TEST(it_needs_ground_that_it_collides_with_and_that_is_not_too_steep) {
    Yard yard = yard_create(0, true);
    const Ragdoll *ragdoll = lay(&yard, 0, 0.3, 0, RAGDOLL_ANIMATED);
    EXPECT(ragdoll_plan_get_up(yard.world, ragdoll, ROOM).verdict == GET_UP_NO_GROUND);
    yard_terrain(&yard, SHAPE_MESH, 20, slope);
    StandingRoom room = ROOM;
    room.max_slope = 25 * DEGREE;
    EXPECT(ragdoll_plan_get_up(yard.world, ragdoll, room).verdict == GET_UP_NO_ROOM);
    room.max_slope = 28 * DEGREE;
    EXPECT(ragdoll_plan_get_up(yard.world, ragdoll, room).verdict == GET_UP_ALLOWED);
    layer_set_collide(yard.world, 0, 0, false);
    EXPECT(ragdoll_plan_get_up(yard.world, ragdoll, room).verdict == GET_UP_NO_GROUND);
    yard_destroy(&yard);
}
END_TEST
