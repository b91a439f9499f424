// Kinematic bodies that follow others.
#include "tests/physics/lab.h"

static const Vec3 STILL = {0, 0, 0};

static BodyId add_kinematic(Lab *lab, Position position) {
    return lab_add(lab, lab_def(BODY_KINEMATIC, position), lab_cube());
}

static void attach(Lab *lab, BodyId body, BodyId leader, Vec3 offset) {
    FollowDef def = follow_default_def();
    def.position_leader = def.rotation_leader = leader;
    def.offset = offset;
    body_follow(lab->world, body, &def);
}

static BodyId add_follower(Lab *lab, BodyId leader, Vec3 offset) {
    BodyId body = add_kinematic(lab, (Position){0, 50, 0});
    attach(lab, body, leader, offset);
    return body;
}

static void look_at(Lab *lab, BodyId body, BodyId target, Vec3 forward) {
    FollowDef def = body_following(lab->world, body);
    def.rotation_leader = target;
    def.looks = true;
    def.forward = forward;
    body_follow(lab->world, body, &def);
}

static Vec3 axis_of(const Lab *lab, BodyId body, Vec3 axis) {
    return quat_rotate(lab_state(lab, body).rotation, axis);
}

static void expect_attached(const Lab *lab, BodyId body, BodyId leader, Vec3 offset) {
    EXPECT_VEC_NEAR(position_sub(lab_state(lab, body).position, lab_state(lab, leader).position),
                    axis_of(lab, leader, offset), 1e-5);
    EXPECT_VEC_NEAR(axis_of(lab, body, offset), axis_of(lab, leader, offset), 1e-5);
}

TEST(a_chain_keeps_up_with_a_tumbling_leader_in_whatever_order_it_was_made) {
    Lab lab = lab_open();
    lab_floor(&lab);
    BodyId last = add_kinematic(&lab, (Position){0, 9, 0}), middle = add_kinematic(&lab, (Position){0, 7, 0});
    BodyId leader = lab_dynamic(&lab, lab_cube(), (Position){0, 2, 0});
    attach(&lab, last, middle, (Vec3){0, 0, 2});
    attach(&lab, middle, leader, (Vec3){3, 0, 0});
    body_set_velocity(lab.world, leader, (Vec3){1, 0, 0}, (Vec3){2, 1, 3});
    for (int tick = 0; tick < 90; tick++) {
        lab_run(&lab, 1);
        expect_attached(&lab, last, leader, (Vec3){3, 0, 2});
        BodyState state = lab_state(&lab, last);
        EXPECT_VEC_NEAR(state.velocity, body_velocity_at(lab.world, leader, state.position), 1e-4);
        EXPECT_VEC_NEAR(state.angular_velocity, lab_state(&lab, leader).angular_velocity, 1e-6);
    }
    world_forget_changes(lab.world);
    body_teleport(lab.world, leader, (Position){20000, 5, 0}, quat_from_turn((Vec3){0, PI / 2, 0}), false);
    expect_attached(&lab, last, leader, (Vec3){3, 0, 2});
    EXPECT(lab_state(&lab, last).teleported && vec_is_zero(lab_state(&lab, last).velocity));
    lab_close(&lab);
}

TEST(each_half_can_be_followed_alone) {
    Lab lab = lab_open_weightless();
    BodyId leader = lab_dynamic(&lab, shape_sphere(0.5F), (Position){0, 0, 0});
    BodyId label = add_kinematic(&lab, (Position){0, 9, 0}), dial = add_kinematic(&lab, (Position){0, 0, 9});
    FollowDef def = follow_default_def();
    def.position_leader = leader, def.offset = (Vec3){0, 2, 0}, def.world_offset = true;
    body_follow(lab.world, label, &def);
    def = follow_default_def();
    def.rotation_leader = leader, def.rotation_offset = quat_from_turn((Vec3){0, -PI / 2, 0});
    body_follow(lab.world, dial, &def);
    body_set_velocity(lab.world, leader, (Vec3){3, 0, 0}, (Vec3){0, 0, PI / 2});
    lab_run(&lab, 60);
    EXPECT_VEC_NEAR(lab_place(&lab, label), ((Vec3){3, 2, 0}), 1e-4);
    EXPECT_VEC_NEAR(lab_state(&lab, label).velocity, ((Vec3){3, 0, 0}), 1e-5);
    EXPECT(lab_state(&lab, label).rotation.w == 1);
    EXPECT_VEC_NEAR(lab_place(&lab, dial), ((Vec3){0, 0, 9}), 0);
    EXPECT_VEC_NEAR(axis_of(&lab, dial, (Vec3){0, 0, 1}), ((Vec3){0, -1, 0}), 1e-4);
    lab_close(&lab);
}

TEST(a_moving_camera_looks_at_its_target_and_stays_level) {
    Lab lab = lab_open();
    BodyId target = add_kinematic(&lab, (Position){0, 0, 10}), camera = add_kinematic(&lab, (Position){0, 0, 0});
    look_at(&lab, camera, target, (Vec3){0, 0, 1});
    body_set_velocity(lab.world, target, (Vec3){5, 0, 0}, STILL);
    lab_run(&lab, 120);
    // The bearing is atan(v t / d), whose rate is v d / (d² + v² t²).
    EXPECT_VEC_NEAR(lab_state(&lab, camera).angular_velocity, ((Vec3){0, 0.25F, 0}), 1e-4);
    body_move_to(lab.world, camera, (Position){0, 6, 30}, QUAT_IDENTITY, 1);
    for (int tick = 1; tick <= 70; tick++) {
        if (tick == 20) body_teleport(lab.world, target, (Position){-4, 1, 12}, QUAT_IDENTITY, true);
        lab_run(&lab, 1);
        EXPECT_NEAR(lab_place(&lab, camera).z, fmin(tick / 2.0, 30), 1e-4);
        Vec3 sight = vec_normalize(vec_sub(lab_place(&lab, target), lab_place(&lab, camera)));
        EXPECT_VEC_NEAR(axis_of(&lab, camera, (Vec3){0, 0, 1}), sight, 1e-5);
        EXPECT_NEAR(axis_of(&lab, camera, (Vec3){1, 0, 0}).y, 0, 1e-5);
        EXPECT(axis_of(&lab, camera, (Vec3){0, 1, 0}).y > 0);
    }
    lab_close(&lab);
}

TEST(any_axis_can_look_any_way) {
    static const Vec3 ways[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}, {0.6F, 0.8F, 0}};
    Lab lab = lab_open();
    BodyId target = add_kinematic(&lab, (Position){0, 0, 0}), eye = add_kinematic(&lab, (Position){0, 0, 0});
    for (const Vec3 *forward = ways; forward < ways + COUNT_OF(ways); forward++) {
        look_at(&lab, eye, target, *forward);
        for (const Vec3 *way = ways; way < ways + COUNT_OF(ways); way++) {
            body_teleport(lab.world, target, (Position){way->x, way->y, way->z}, QUAT_IDENTITY, false);
            EXPECT_VEC_NEAR(axis_of(&lab, eye, *forward), *way, 1e-5);
            // At its own origin there is nothing to turn to.
            body_teleport(lab.world, target, (Position){0, 0, 0}, QUAT_IDENTITY, false);
            EXPECT_VEC_NEAR(axis_of(&lab, eye, *forward), *way, 1e-5);
        }
    }
    lab_close(&lab);
}

TEST_ROUNDS(a_follower_carries_its_rider_and_lets_it_sleep, 2) {
    Lab lab = lab_open();
    float speed = _i ? 1 : 0.002F;
    BodyId leader = add_kinematic(&lab, (Position){0, 0, 9}), deck = add_follower(&lab, leader, (Vec3){0, 0, -9});
    BodyId rider = lab_dynamic(&lab, shape_box((Vec3){0.2F, 0.05F, 0.2F}), (Position){0, 0.55, 0});
    lab_run(&lab, 40);
    EXPECT(world_counts(lab.world).awake == 0);
    body_move_to(lab.world, leader, (Position){2 * speed, 0, 9}, QUAT_IDENTITY, 2);
    lab_run(&lab, 119);
    EXPECT_NEAR(lab_state(&lab, rider).velocity.x, speed, 0.01 * speed);
    lab_run(&lab, 1);
    EXPECT(vec_is_zero(lab_state(&lab, deck).velocity));
    lab_run(&lab, 60);
    // It slips back as the deck starts by as much as it slips on when the deck stops.
    EXPECT_NEAR(lab_place(&lab, rider).x, 2 * speed, 0.03 * speed);
    EXPECT(world_counts(lab.world).awake == 0);
    lab_close(&lab);
}

TEST(a_follower_of_a_dynamic_body_pushes_a_sleeper) {
    Lab lab = lab_open();
    WorldSettings settings = world_default_settings();
    settings.gravity = STILL;
    world_configure(lab.world, &settings);
    BodyId leader = lab_dynamic(&lab, lab_cube(), (Position){0, 0, 9});
    BodyId crate = lab_dynamic(&lab, lab_cube(), (Position){2, 0, 0});
    add_follower(&lab, leader, (Vec3){0, 0, -9});
    lab_run(&lab, 40);
    EXPECT(world_counts(lab.world).awake == 0);
    body_set_velocity(lab.world, leader, (Vec3){2, 0, 0}, STILL);
    lab_run(&lab, 60);
    EXPECT_NEAR(lab_state(&lab, crate).velocity.x, 2, 0.02);
    EXPECT_NEAR(lab_place(&lab, crate).x, 3, 0.02);
    EXPECT_NEAR(lab_state(&lab, leader).velocity.x, 2, 0);
    lab_close(&lab);
}

TEST(a_follower_does_not_shove_the_body_that_carries_it) {
    Lab lab = lab_open_weightless();
    BodyId leader = lab_dynamic(&lab, lab_cube(), (Position){0, 0, 0});
    BodyId arm = add_follower(&lab, leader, (Vec3){0.5F, 0, 0});
    add_follower(&lab, arm, (Vec3){0.1F, 0, 0});
    lab_run(&lab, 60);
    EXPECT_VEC_NEAR(lab_place(&lab, leader), STILL, 0);
    body_destroy(lab.world, arm);
    lab_run(&lab, 30);
    EXPECT(lab_place(&lab, leader).x < -0.39F);
    lab_close(&lab);
}

TEST(a_resting_leader_that_is_awake_keeps_no_rider_awake) {
    Lab lab = lab_open();
    lab_floor(&lab);
    BodyId leader = lab_dynamic(&lab, lab_cube(), (Position){0, 0.6, 0});
    LAB_SET_OPTION(&lab, leader, never_sleep, true);
    add_follower(&lab, leader, (Vec3){3, 1, 0});
    BodyId rider = lab_dynamic(&lab, lab_cube(), (Position){3, 2.6, 0});
    lab_run(&lab, 120);
    EXPECT(lab_state(&lab, rider).asleep);
    EXPECT_NEAR(lab_place(&lab, rider).y, 2.5, 0.005);
    lab_close(&lab);
}

TEST(followers_of_sleepers_are_not_even_published) {
    Lab lab = lab_open();
    lab_floor(&lab);
    BodyId leader = lab_dynamic(&lab, lab_cube(), (Position){0, 0.5, 0});
    for (int i = 0; i < 100; i++) leader = add_follower(&lab, leader, (Vec3){0, 2, 0});
    lab_run(&lab, 60);
    world_forget_changes(lab.world);
    lab_run(&lab, 1);
    uint32_t changes = 0;
    world_changes(lab.world, &changes);
    EXPECT(changes == 0 && world_counts(lab.world).awake == 0);
    lab_close(&lab);
}

TEST(only_the_half_whose_leader_is_destroyed_ends) {
    Lab lab = lab_open();
    BodyId leader = add_kinematic(&lab, (Position){0, 0, 0}), target = add_kinematic(&lab, (Position){0, 0, 9});
    BodyId camera = add_follower(&lab, leader, (Vec3){0, 2, 0}), lamp = add_follower(&lab, camera, STILL);
    look_at(&lab, camera, target, (Vec3){0, 0, 1});
    body_set_velocity(lab.world, leader, (Vec3){1, 0, 0}, STILL);
    lab_run(&lab, 60);
    body_destroy(lab.world, target);
    Vec3 ahead = axis_of(&lab, camera, (Vec3){0, 0, 1});
    lab_run(&lab, 60);
    EXPECT_VEC_NEAR(axis_of(&lab, camera, (Vec3){0, 0, 1}), ahead, 0);
    body_destroy(lab.world, leader);
    lab_run(&lab, 60);
    EXPECT(!body_is_follower(lab.world, camera) && body_is_follower(lab.world, lamp));
    EXPECT_VEC_NEAR(lab_place(&lab, lamp), ((Vec3){2, 2, 0}), 1e-5);
    body_destroy(lab.world, lamp);
    uint32_t followers = 1;
    body_followers(lab.world, camera, &followers);
    EXPECT(followers == 0);
    lab_close(&lab);
}

TEST(either_body_can_be_disabled_or_retyped) {
    Lab lab = lab_open_weightless();
    BodyId leader = add_kinematic(&lab, (Position){0, 0, 0}), body = add_follower(&lab, leader, (Vec3){0, 2, 0});
    body_set_velocity(lab.world, leader, (Vec3){1, 0, 0}, STILL);
    body_set_enabled(lab.world, body, false);
    lab_run(&lab, 60);
    EXPECT_NEAR(lab_place(&lab, body).x, 0, 0);
    body_set_enabled(lab.world, body, true);
    EXPECT_NEAR(lab_place(&lab, body).x, 1, 1e-5);

    body_set_enabled(lab.world, leader, false);
    lab_run(&lab, 60);
    EXPECT(world_counts(lab.world).awake == 0 && vec_is_zero(lab_state(&lab, body).velocity));
    body_set_enabled(lab.world, leader, true);
    body_set_type(lab.world, leader, BODY_DYNAMIC);
    lab_run(&lab, 60);
    EXPECT_NEAR(lab_place(&lab, body).x, 2, 1e-4);

    // Let go, it flies on.
    body_set_type(lab.world, body, BODY_DYNAMIC);
    body_set_type(lab.world, leader, BODY_STATIC);
    lab_run(&lab, 60);
    EXPECT(!body_is_follower(lab.world, body));
    EXPECT_NEAR(lab_place(&lab, body).x, 3, 1e-4);
    lab_close(&lab);
}

TEST(a_followers_own_motion_gives_way_to_its_leaders) {
    Lab lab = lab_open();
    BodyId leader = add_kinematic(&lab, (Position){0, 0, 0}), body = add_follower(&lab, leader, (Vec3){0, 2, 0});
    uint64_t before = world_hash(lab.world);
    look_at(&lab, leader, add_kinematic(&lab, (Position){0, 0, 9}), (Vec3){0, 0, 1});
    EXPECT(world_hash(lab.world) != before);
    body_teleport(lab.world, body, (Position){5, 5, 5}, QUAT_IDENTITY, false);
    expect_attached(&lab, body, leader, (Vec3){0, 2, 0});
    body_move_to(lab.world, body, (Position){5, 5, 5}, QUAT_IDENTITY, 0.1);
    lab_run(&lab, 10);
    body_set_velocity(lab.world, body, (Vec3){1, 0, 0}, (Vec3){1, 0, 0});
    lab_run(&lab, 1);
    expect_attached(&lab, body, leader, (Vec3){0, 2, 0});
    EXPECT(world_counts(lab.world).awake == 0);
    lab_close(&lab);
}
