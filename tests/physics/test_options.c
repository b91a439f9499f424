// What can be set on one body.
#include "tests/physics/lab.h"

TEST_ROUNDS(gravity_scale_scales_the_fall, 3) {
    static const float scales[] = {0.001F, -1, 3};
    Lab lab = lab_open();
    BodyId cube = lab_dynamic(&lab, lab_cube(), (Position){0, 0, 0});
    LAB_SET_OPTION(&lab, cube, gravity_scale, scales[_i]);
    lab_run(&lab, 120);
    EXPECT_NEAR(lab_state(&lab, cube).velocity.y / scales[_i], -2 * GRAVITY, 1e-3);
    lab_close(&lab);
}

TEST(locked_axes_hold_exactly_and_the_others_are_free) {
    Lab lab = lab_open();
    lab_floor(&lab);
    BodyDef def = lab_def(BODY_DYNAMIC, (Position){0, 2, 1});
    def.rotation = quat_from_turn((Vec3){0.3F, 0.2F, 0.5F});
    BodyId plank = lab_add(&lab, def, shape_box((Vec3){1, 0.1F, 0.3F}));
    LAB_SET_OPTION(&lab, plank, translation_locks, LOCK_Z);
    LAB_SET_OPTION(&lab, plank, rotation_locks, LOCK_X | LOCK_Y);
    body_apply_impulse(lab.world, plank, (Vec3){100, 0, 500}, &(Position){1, 2.2, 1}, (Vec3){0, 0, 0});
    lab_run(&lab, 400);
    BodyState state = lab_state(&lab, plank);
    Vec3 turn = quat_to_turn(quat_multiply(state.rotation, quat_inverse(def.rotation)));
    EXPECT(state.position.z == 1 && state.position.x > 0.1 && state.position.y < 0.5 && state.asleep);
    EXPECT(fabsf(turn.x) < 1e-5F && fabsf(turn.y) < 1e-5F && fabsf(turn.z) > 0.1F);
    lab_close(&lab);
}

TEST(a_body_on_one_free_axis_turns_with_its_moment_about_that_axis) {
    Lab lab = lab_open_weightless();
    BodyDef def = lab_def(BODY_DYNAMIC, (Position){0, 0, 0});
    def.rotation = quat_from_turn((Vec3){0.7F, 0, 0.4F});
    BodyId plank = lab_add(&lab, def, shape_box((Vec3){1, 0.1F, 0.3F}));
    LAB_SET_OPTION(&lab, plank, rotation_locks, LOCK_X | LOCK_Z);
    Vec3 axis = quat_unrotate(def.rotation, (Vec3){0, 1, 0});
    float moment = vec_dot(axis, mat_apply(body_properties(lab.world, plank).inertia, axis));
    body_apply_impulse(lab.world, plank, (Vec3){0, 0, 0}, NULL, (Vec3){50, 100, 50});
    body_hold_force(lab.world, plank, (Vec3){0, 0, 0}, NULL, (Vec3){70, 30, 0}, 1);
    lab_run(&lab, 90);
    EXPECT_VEC_NEAR(lab_state(&lab, plank).angular_velocity, ((Vec3){0, 130 / moment, 0}), 1e-4);
    lab_close(&lab);
}

TEST(a_locked_axis_is_a_wall_to_others_and_keeps_friction_whole) {
    Lab lab = lab_open();
    lab_floor(&lab);
    BodyId held = lab_dynamic(&lab, lab_cube(), (Position){0, 0.5, 0});
    BodyId hitter = lab_dynamic(&lab, lab_cube(), (Position){0, 0.5, -1.2});
    LAB_SET_OPTION(&lab, held, translation_locks, LOCK_Z);
    LAB_SET_OPTION(&lab, held, rotation_locks, LOCK_ALL);
    body_set_velocity(lab.world, hitter, (Vec3){0, 0, 3}, (Vec3){0, 0, 0});
    lab_run(&lab, 60);
    EXPECT_NEAR(lab_place(&lab, hitter).z, -1, 0.005);
    body_destroy(lab.world, hitter);
    body_set_velocity(lab.world, held, (Vec3){5, 0, 5}, (Vec3){0, 0, 0});
    lab_run(&lab, 120);
    EXPECT_VEC_NEAR(lab_place(&lab, held), ((Vec3){25 / (2 * 0.6F * (float)GRAVITY), 0.5F, 0}), 0.02);
    lab_close(&lab);
}

TEST(a_body_held_just_inside_the_floor_slides_freely) {
    Lab lab = lab_open();
    lab_floor(&lab);
    BodyId puck = lab_dynamic(&lab, lab_cube(), (Position){0, 0.499, 0});
    LAB_SET_OPTION(&lab, puck, translation_locks, LOCK_Y);
    LAB_SET_OPTION(&lab, puck, rotation_locks, LOCK_X | LOCK_Z);
    body_set_velocity(lab.world, puck, (Vec3){2, 0, 0}, (Vec3){0, 0, 0});
    lab_run(&lab, 60);
    EXPECT_VEC_NEAR(lab_place(&lab, puck), ((Vec3){2, 0.499F, 0}), 1e-4);
    lab_close(&lab);
}

TEST(a_hinge_swings_in_the_plane_of_its_locks) {
    Vec3 ends[2];
    for (int locked = 0; locked < 2; locked++) {
        Lab lab = lab_open_sleepless();
        BodyId post = lab_static(&lab, lab_cube(), (Position){0, 0, 0});
        BodyId rod = lab_dynamic(&lab, shape_box((Vec3){0.5F, 0.05F, 0.1F}), (Position){0.5, 0, 0});
        LAB_SET_OPTION(&lab, rod, translation_locks, locked ? LOCK_Z : 0);
        LAB_SET_OPTION(&lab, rod, rotation_locks, locked ? LOCK_X | LOCK_Y : 0);
        JointDef hinge = joint_default_def(JOINT_HINGE, post, rod);
        hinge.frame_a.rotation = hinge.frame_b.rotation = quat_from_turn((Vec3){0, PI / 2, 0});
        hinge.frame_b.position.x = -0.5F;
        joint_create(lab.world, &hinge);
        lab_run(&lab, 50);
        ends[locked] = lab_place(&lab, rod);
        lab_close(&lab);
    }
    EXPECT(ends[0].x < -0.4F);
    EXPECT_VEC_NEAR(ends[1], ends[0], 1e-3);
}

TEST(overrides_replace_the_centre_and_the_inertia) {
    Lab lab = lab_open_weightless();
    BodyId cube = lab_dynamic(&lab, lab_cube(), (Position){0, 0, 0});
    body_set_mass(lab.world, cube, 4);
    MassOverrides overrides = {true, true, {1, 0, 0}, {{2, 0, 0}, {0, 3, 0}, {0, 0, 5}}};
    body_set_mass_overrides(lab.world, cube, &overrides);
    body_apply_impulse(lab.world, cube, (Vec3){0, 10, 0}, &(Position){0, 0, 0}, (Vec3){0, 0, 0});
    EXPECT_VEC_NEAR(lab_state(&lab, cube).angular_velocity, ((Vec3){0, 0, -10.0F / 5}), 1e-5);
    EXPECT_VEC_NEAR(body_velocity_at(lab.world, cube, (Position){0, 0, 0}), ((Vec3){0, 2.5F + 2, 0}), 1e-5);
    EXPECT_NEAR(body_kinetic_energy(lab.world, cube), 4 * 2.5 * 2.5 / 2 + 5 * 2 * 2 / 2.0, 1e-4);
    body_set_mass_overrides(lab.world, cube, &(MassOverrides){0});
    EXPECT_NEAR(body_properties(lab.world, cube).inertia.z.z, 4.0 / 6, 1e-5);
    EXPECT(!inertia_fault(overrides.inertia) && inertia_fault((Mat3){{1, 2, 0}, {2, 1, 0}, {0, 0, 1}}));
    EXPECT(inertia_fault((Mat3){{1, 0.5F, 0}, {0, 1, 0}, {0, 0, 1}}) && inertia_fault((Mat3){0}));
    lab_close(&lab);
}

TEST(a_body_keeps_its_own_rules_of_sleep) {
    Lab lab = lab_open();
    lab_floor(&lab);
    BodyId cubes[4];
    for (int i = 0; i < 4; i++)
        cubes[i] = lab_dynamic(&lab, lab_cube(), (Position){2.0 * (i % 3), i < 3 ? 0.5 : 1.5, 0});
    LAB_SET_OPTION(&lab, cubes[0], never_sleep, true);
    LAB_SET_OPTION(&lab, cubes[1], sleep_delay, 2);
    LAB_SET_OPTION(&lab, cubes[2], sleep_speed, 10);
    body_set_velocity(lab.world, cubes[2], (Vec3){0, 0, 8}, (Vec3){0, 0, 0});
    lab_run(&lab, 33);
    EXPECT(lab_state(&lab, cubes[2]).asleep);
    lab_run(&lab, 80);
    EXPECT(!lab_state(&lab, cubes[1]).asleep);
    lab_run(&lab, 15);
    EXPECT(lab_state(&lab, cubes[1]).asleep && !lab_state(&lab, cubes[0]).asleep && !lab_state(&lab, cubes[3]).asleep);
    body_set_asleep(lab.world, cubes[3], true);
    EXPECT(!lab_state(&lab, cubes[0]).asleep && !lab_state(&lab, cubes[3]).asleep);
    lab_close(&lab);
}

TEST(a_disabled_body_waits_with_its_velocity_and_holds_nothing_up) {
    Lab lab = lab_open();
    BodyId table = lab_static(&lab, lab_cube(), (Position){0, 0, 0});
    BodyId cube = lab_dynamic(&lab, lab_cube(), (Position){0, 1, 0});
    BodyId ball = lab_dynamic(&lab, shape_sphere(0.5F), (Position){5, 0, 0});
    body_set_velocity(lab.world, ball, (Vec3){3, 0, 0}, (Vec3){0, 0, 0});
    body_set_enabled(lab.world, ball, false);
    lab_run(&lab, 60);
    EXPECT(lab_state(&lab, cube).asleep && lab_state(&lab, ball).disabled && lab_place(&lab, ball).x == 5);
    body_set_enabled(lab.world, table, false);
    body_set_enabled(lab.world, ball, true);
    lab_run(&lab, 60);
    EXPECT_VEC_NEAR(lab_state(&lab, ball).velocity, ((Vec3){3, -GRAVITY, 0}), 1e-3);
    EXPECT_NEAR(lab_state(&lab, cube).velocity.y, -GRAVITY, 1e-3);
    lab_close(&lab);
}

TEST_ROUNDS(a_lifetime_ends_on_time_asleep_or_not_and_can_be_renewed, 2) {
    Lab lab = lab_open();
    lab_floor(&lab);
    BodyDef def = lab_def(BODY_DYNAMIC, (Position){0, 0.5, 0});
    def.lifetime = 1;
    BodyId item = lab_add(&lab, def, lab_cube());
    lab_run(&lab, 45);
    EXPECT_NEAR(body_lifetime(lab.world, item, NULL), 0.25, 1e-9);
    body_set_lifetime(lab.world, item, 1.5, (Expiry)_i);
    lab_run(&lab, 89);
    EXPECT(lab_state(&lab, item).asleep && lab_count(&lab, EVENT_EXPIRED) == 0);
    lab_run(&lab, 1);
    EXPECT(lab_last(&lab, EVENT_EXPIRED).tick == 135);
    EXPECT(_i == EXPIRY_REMOVE ? !body_exists(lab.world, item) : body_type(lab.world, item) == BODY_STATIC);
    lab_close(&lab);
}

TEST(a_body_that_falls_for_ever_is_disabled_at_the_bounds_and_the_rest_go_on) {
    Lab lab = lab_open();
    BodyId faller = lab_dynamic(&lab, lab_cube(), (Position){0, -999000, 0});
    BodyId other = lab_dynamic(&lab, lab_cube(), (Position){0, 0, 0});
    lab_run(&lab, 1200);
    Event event = lab_last(&lab, EVENT_OUT_OF_BOUNDS);
    EXPECT(lab_count(&lab, EVENT_OUT_OF_BOUNDS) == 1 && event.touch.a == faller && lab_state(&lab, faller).disabled);
    EXPECT_NEAR((double)event.tick / 60, sqrt(2 * 1000 / GRAVITY), 1.0 / 60);
    EXPECT_NEAR(lab_state(&lab, other).velocity.y, -20 * GRAVITY, 0.05);
    lab_close(&lab);
}

TEST(narrower_bounds_catch_a_sleeper) {
    Lab lab = lab_open();
    lab_floor(&lab);
    BodyId cube = lab_dynamic(&lab, lab_cube(), (Position){50, 0.5, 0});
    lab_run(&lab, 60);
    WorldSettings settings = *world_settings(lab.world);
    settings.bounds.high.x = 10;
    world_configure(lab.world, &settings);
    lab_run(&lab, 1);
    EXPECT(lab_state(&lab, cube).disabled);
    lab_close(&lab);
}

TEST(a_body_whose_numbers_overflow_is_put_back_and_disabled) {
    Lab lab = lab_open();
    BodyId broken = lab_dynamic(&lab, lab_cube(), (Position){0, 5, 0});
    BodyId other = lab_dynamic(&lab, lab_cube(), (Position){5, 5, 0});
    body_hold_force(lab.world, broken, (Vec3){INFINITY, 0, 0}, NULL, (Vec3){0, 0, 0}, 1);
    lab_run(&lab, 60);
    EXPECT(lab_last(&lab, EVENT_NOT_FINITE).touch.a == broken && lab_state(&lab, broken).disabled);
    EXPECT(lab_place(&lab, broken).y == 5 && vec_is_zero(lab_state(&lab, broken).velocity));
    EXPECT_NEAR(lab_state(&lab, other).velocity.y, -GRAVITY, 1e-3);
    lab_close(&lab);
}

TEST(held_forces_are_read_and_cleared) {
    Lab lab = lab_open_weightless();
    BodyId cube = lab_dynamic(&lab, lab_cube(), (Position){0, 0, 0});
    body_hold_force(lab.world, cube, (Vec3){1000, 0, 0}, NULL, (Vec3){0, 0, 0}, 2);
    lab_run(&lab, 30);
    BodyForce held;
    EXPECT(body_held_forces(lab.world, cube, &held, 1) == 1 && held.force.x == 1000);
    EXPECT_NEAR(held.seconds, 1.5, 1e-9);
    body_clear_forces(lab.world, cube);
    lab_run(&lab, 30);
    EXPECT_NEAR(lab_state(&lab, cube).velocity.x, 0.5, 1e-5);
    lab_close(&lab);
}

TEST(a_teleport_ends_a_move_to_and_its_velocity) {
    Lab lab = lab_open();
    BodyId lift = lab_add(&lab, lab_def(BODY_KINEMATIC, (Position){0, 0, 0}), lab_cube());
    body_move_to(lab.world, lift, (Position){0, 10, 0}, QUAT_IDENTITY, 1);
    lab_run(&lab, 10);
    body_teleport(lab.world, lift, (Position){5, 0, 0}, QUAT_IDENTITY, true);
    lab_run(&lab, 10);
    EXPECT_VEC_NEAR(lab_place(&lab, lift), ((Vec3){5, 0, 0}), 0);
    lab_close(&lab);
}
