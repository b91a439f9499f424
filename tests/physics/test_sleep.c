// Islands, sleep, and the edits that must end it.
#include "tests/physics/lab.h"

static const Vec3 ZERO = {0, 0, 0};

TEST(islands_merge_on_touch_and_split_on_parting) {
    Lab lab = lab_open_sleepless();
    lab_floor(&lab);
    lab_dynamic(&lab, lab_cube(), (Position){0, 0.5, 0});
    BodyId top = lab_dynamic(&lab, lab_cube(), (Position){0, 2, 0});
    lab_run(&lab, 5);
    EXPECT(world_counts(lab.world).islands == 2);
    lab_run(&lab, 55);
    EXPECT(world_counts(lab.world).islands == 1);
    body_set_velocity(lab.world, top, (Vec3){0, 8, 0}, ZERO);
    lab_run(&lab, 20);
    EXPECT(world_counts(lab.world).islands == 2);
    lab_close(&lab);
}

TEST(a_stack_sleeps_after_its_delay_and_wakes_whole) {
    Lab lab = lab_open();
    lab_floor(&lab);
    BodyId cubes[3];
    for (int i = 0; i < 3; i++) cubes[i] = lab_dynamic(&lab, lab_cube(), (Position){0, 0.5 + i, 0});
    BodyId apart = lab_dynamic(&lab, lab_cube(), (Position){5, 0.5, 0});
    lab_run(&lab, 28);
    EXPECT(world_counts(lab.world).awake == 4);
    lab_run(&lab, 12);
    EXPECT(world_counts(lab.world).awake == 0);

    world_forget_changes(lab.world);
    lab_run(&lab, 5);
    uint32_t changes = 0;
    world_changes(lab.world, &changes);
    EXPECT(changes == 0);

    body_apply_impulse(lab.world, cubes[2], (Vec3){1, 0, 0}, NULL, ZERO);
    EXPECT(!lab_state(&lab, cubes[0]).asleep && lab_state(&lab, apart).asleep);
    world_changes(lab.world, &changes);
    EXPECT(changes == 3);
    lab_close(&lab);
}

typedef enum { DESTROY, SHRINK, TELEPORT, LAYER_RULE, CHANGE_LAYER, PAIR_BLOCK, MAKE_DYNAMIC, EDITS } Edit;

static void take_support_away(Lab *lab, Edit edit, BodyId pedestal, BodyId cube) {
    ColliderDef stump = collider_default_def(lab_cube());
    switch (edit) {
    case DESTROY: body_destroy(lab->world, pedestal); break;
    case SHRINK: body_set_colliders(lab->world, pedestal, &stump, 1); break;
    case TELEPORT: body_teleport(lab->world, pedestal, (Position){50, 0, 0}, QUAT_IDENTITY, false); break;
    case LAYER_RULE: layer_set_collide(lab->world, 0, 1, false); break;
    case CHANGE_LAYER: body_set_layer(lab->world, pedestal, 2); break;
    case PAIR_BLOCK: pair_set_collide(lab->world, cube, pedestal, false); break;
    default: body_set_type(lab->world, pedestal, BODY_DYNAMIC); break;
    }
    shape_release(stump.shape);
}

// Both a sleeper that has a contact with its support, and one made asleep that has never had one.
TEST_ROUNDS(a_sleeper_falls_when_its_support_goes, 2 * EDITS) {
    Lab lab = lab_open();
    layer_set_collide(lab.world, 0, 2, false);
    BodyId cube = lab_add(&lab, (BodyDef){BODY_DYNAMIC, {0, 3.5, 0}, QUAT_IDENTITY, .asleep = _i >= EDITS}, lab_cube());
    BodyId pedestal =
        lab_add(&lab, (BodyDef){BODY_STATIC, .rotation = QUAT_IDENTITY, .layer = 1}, shape_box((Vec3){1, 3, 1}));
    lab_run(&lab, 60);
    EXPECT(lab_state(&lab, cube).asleep);
    take_support_away(&lab, (Edit)(_i % EDITS), pedestal, cube);
    EXPECT(!lab_state(&lab, cube).asleep);
    lab_run(&lab, 30);
    EXPECT_NEAR(3.5 - lab_place(&lab, cube).y, GRAVITY / 8, 0.02);
    lab_close(&lab);
}

TEST_ROUNDS(lifting_a_rule_parts_sleepers_that_overlap, 2) {
    Lab lab = lab_open();
    lab_floor(&lab);
    BodyId a = lab_add(&lab, (BodyDef){BODY_DYNAMIC, {0, 0.5, 0}, QUAT_IDENTITY, .layer = 3}, lab_cube());
    BodyId b = lab_add(&lab, (BodyDef){BODY_DYNAMIC, {0.8, 0.5, 0}, QUAT_IDENTITY, .layer = 3}, lab_cube());
    for (int collide = 0; collide < 2; collide++) {
        if (_i) layer_set_collide(lab.world, 3, 3, collide);
        if (!_i) pair_set_collide(lab.world, a, b, collide);
        lab_run(&lab, 120);
        EXPECT(lab_state(&lab, a).asleep && lab_state(&lab, b).asleep);
        EXPECT_NEAR(lab_place(&lab, b).x - lab_place(&lab, a).x, collide ? 1 : 0.8, 0.01);
    }
    lab_close(&lab);
}

TEST(a_stack_made_asleep_wakes_whole_in_the_tick_of_a_touch) {
    Lab lab = lab_open();
    for (int i = 0; i < 6; i++)
        lab_add(&lab, (BodyDef){BODY_DYNAMIC, {0, 0.5 + i, 0}, QUAT_IDENTITY, .asleep = true}, lab_cube());
    lab_floor(&lab);
    lab_run(&lab, 5);
    EXPECT(world_counts(lab.world).awake == 0 && world_counts(lab.world).pairs == 0);
    lab_dynamic(&lab, shape_sphere(0.1F), (Position){0, 6.1, 0});
    lab_run(&lab, 1);
    WorldCounts counts = world_counts(lab.world);
    EXPECT(counts.awake == 7 && counts.contacts == 7 && counts.islands == 1);
    lab_close(&lab);
}

TEST(a_change_of_gravity_or_of_a_surface_reaches_sleepers) {
    Lab lab = lab_open();
    lab_floor(&lab);
    BodyId box = lab_dynamic(&lab, shape_box((Vec3){1, 0.1F, 1}), (Position){0, 0.1, 0});
    lab_run(&lab, 60);
    WorldSettings settings = *world_settings(lab.world);
    settings.gravity.x = 2;
    world_configure(lab.world, &settings);
    EXPECT(!lab_state(&lab, box).asleep);
    lab_run(&lab, 60);
    EXPECT(lab_state(&lab, box).asleep);
    surface_set(lab.world, 0, (Surface){.friction = 0});
    lab_run(&lab, 60);
    EXPECT_NEAR(lab_state(&lab, box).velocity.x, 2, 0.01);
    lab_close(&lab);
}

TEST(a_teleport_shows_in_one_round_of_changes) {
    Lab lab = lab_open();
    BodyId post = lab_static(&lab, lab_cube(), (Position){0, 0, 0});
    body_teleport(lab.world, post, (Position){1, 0, 0}, QUAT_IDENTITY, false);
    for (uint32_t round = 0, count = 0; round < 3; round++) {
        world_changes(lab.world, &count);
        EXPECT(count == (round == 0) && lab_state(&lab, post).teleported == (round == 0));
        world_forget_changes(lab.world);
    }
    lab_close(&lab);
}
