// Animated and powered ragdolls.
#include "tests/rigs/yard.h"

#define WALKING_SPEED 1.4

static float distance(Position a, Position b) {
    return vec_length(position_sub(a, b));
}

static float furthest_apart(const Yard *yard, const Ragdoll *a, const Ragdoll *b, Vec3 offset) {
    float furthest = 0;
    for (uint32_t i = 0; i < HUMAN_BONES; i++)
        furthest = fmaxf(
            furthest, distance(position_add(bone_state(yard, a, i).position, offset), bone_state(yard, b, i).position));
    return furthest;
}

// One stride a second, along +Z. The foot that is down goes back about as fast as the body goes on.
static void walk(Ragdoll *ragdoll, double x, int tick) {
    float time = (float)tick / SECOND, effort = fminf(time, 1), swing = effort * sinf(2 * PI * time);
    float lift = effort * cosf(2 * PI * time);
    const float pitches[HUMAN_BONES] = {
        [LEFT_THIGH] = -0.25F * swing,         [RIGHT_THIGH] = 0.25F * swing,   [LEFT_SHIN] = 0.4F * (effort + lift),
        [RIGHT_SHIN] = 0.4F * (effort - lift), [LEFT_ARM] = 0.4F * swing,       [RIGHT_ARM] = -0.4F * swing,
        [LEFT_FOREARM] = -0.5F * effort,       [RIGHT_FOREARM] = -0.5F * effort};
    BoneTarget targets[HUMAN_BONES];
    for (uint32_t i = 0; i < HUMAN_BONES; i++)
        targets[i] = (BoneTarget){.place.rotation = turn_about(pitches[i], 0, 0), .has_rotation = true};
    Position position = {x, 0.01, WALKING_SPEED * (time < 1 ? time * time / 2 : time - 0.5)};
    ragdoll_pose(ragdoll, &(RagdollPose){{{position, QUAT_IDENTITY}, true, true}, SPACE_PARENT, targets, 0});
}

TEST(an_animated_one_reaches_its_pose_in_time_and_then_costs_nothing) {
    Yard yard = yard_with_floor();
    Ragdoll *ragdoll = yard_human(&yard, ORIGIN, QUAT_IDENTITY, RAGDOLL_ANIMATED);
    BoneTarget targets[HUMAN_BONES];
    RagdollPose pose = bend_one(targets, HEAD, turn_about(PI / 2, 0, 0));
    pose.model = (BoneTarget){.place.position = {2, 0, 0}, .has_position = true};
    pose.seconds = 1;
    ragdoll_pose(ragdoll, &pose);
    yard_step(&yard, SECOND / 2);
    EXPECT_NEAR(bone_state(&yard, ragdoll, PELVIS).position.x, 1, 1e-5);
    EXPECT_NEAR(bone_state(&yard, ragdoll, PELVIS).velocity.x, 2, 1e-3);
    EXPECT_NEAR(quat_to_turn(bone_state(&yard, ragdoll, HEAD).rotation).x, PI / 4, 1e-4);
    EXPECT_NEAR(widest_gap(&yard, ragdoll), 0, 1e-5);
    yard_step(&yard, SECOND / 2);
    // The head is 0.132 above the neck, which is at (1.54, 0.01), and 0.02 ahead of it.
    EXPECT_NEAR(distance(bone_state(&yard, ragdoll, HEAD).position, (Position){2, 1.52, 0.142}), 0, 1e-5);
    yard_step(&yard, 1);
    EXPECT(world_counts(yard.world).awake == 0 && fastest_bone(&yard, ragdoll) == 0);
    yard_destroy(&yard);
}
END_TEST

// A pose is read from one ragdoll, in each space in turn, and given to another.
TEST_ROUNDS(every_space_gives_the_same_pose, 3) {
    Yard yard = yard_create(0, true);
    Placement model = {{20000, 3, -7}, turn_about(0.2F, 2, 0)};
    Ragdoll *source = yard_human(&yard, model.position, model.rotation, RAGDOLL_ANIMATED);
    Ragdoll *copy = yard_human(&yard, (Position){19990, 0, 0}, QUAT_IDENTITY, RAGDOLL_ANIMATED);
    Random random = {7};
    BoneTarget targets[HUMAN_BONES];
    for (uint32_t i = 0; i < HUMAN_BONES; i++)
        targets[i] = (BoneTarget){.place.rotation = random_rotation(&random), .has_rotation = true};
    ragdoll_jump_to(yard.world, source, &(RagdollPose){.space = SPACE_PARENT, .bones = targets});
    Placement places[HUMAN_BONES];
    for (uint32_t i = 0; i < HUMAN_BONES; i++) {
        places[i] = (Placement){bone_state(&yard, source, i).position, bone_state(&yard, source, i).rotation};
        Pose pose =
            placement_within(_i == SPACE_PARENT && i ? places[source->bones.items[i].parent] : model, places[i]);
        Placement within = {position_add(ORIGIN, pose.position), pose.rotation};
        targets[i] = (BoneTarget){_i == SPACE_WORLD ? places[i] : within, true, true};
    }
    ragdoll_pose(copy, &(RagdollPose){{model, _i != SPACE_WORLD, _i != SPACE_WORLD}, (PoseSpace)_i, targets, 0});
    yard_step(&yard, 1);
    EXPECT_NEAR(furthest_apart(&yard, source, copy, STILL), 0, 1e-5);
    yard_destroy(&yard);
}
END_TEST

TEST(an_animated_one_pushes_things) {
    Yard yard = yard_with_floor();
    Ragdoll *ragdoll = yard_human(&yard, ORIGIN, QUAT_IDENTITY, RAGDOLL_ANIMATED);
    BodyId crate =
        yard_add(&yard, BODY_DYNAMIC, shape_box((Vec3){1, 0.2F, 0.5F}), (Position){0, 0.2, 1}, QUAT_IDENTITY);
    yard_step(&yard, SECOND);
    move_model(ragdoll, (Position){0, 0, 2}, 2);
    yard_step(&yard, 2 * SECOND);
    EXPECT_NEAR(body_state(yard.world, crate).position.z, 2.6, 0.1);
    yard_destroy(&yard);
}
END_TEST

// It is let go at once, a tick after a pose was missed, and after it has stood for a while.
TEST_ROUNDS(going_limp_keeps_pose_and_velocity, 3) {
    Yard yard = yard_create(0, true);
    Ragdoll *ragdoll = yard_human(&yard, ORIGIN, QUAT_IDENTITY, RAGDOLL_ANIMATED);
    for (int tick = 1; tick <= 5; tick++) {
        move_model(ragdoll, (Position){0.1 * tick, 0, 0}, 0);
        yard_step(&yard, 1);
    }
    yard_step(&yard, _i * _i * _i);
    ragdoll_set_mode(yard.world, ragdoll, RAGDOLL_LIMP);
    yard_step(&yard, SECOND);
    EXPECT_NEAR(distance(bone_state(&yard, ragdoll, HEAD).position, (Position){_i < 2 ? 6.5 : 0.5, 1.672, 0.03}), 0,
                1e-3);
    yard_destroy(&yard);
}
END_TEST

TEST(made_animated_it_holds_its_pose_and_then_blends) {
    Yard yard = yard_with_floor();
    Ragdoll *ragdoll = yard_human(&yard, ORIGIN, QUAT_IDENTITY, RAGDOLL_LIMP);
    yard_step(&yard, 3 * SECOND / 4);
    EXPECT(fastest_bone(&yard, ragdoll) > 0.5);
    Position head = bone_state(&yard, ragdoll, HEAD).position;
    ragdoll_set_mode(yard.world, ragdoll, RAGDOLL_ANIMATED);
    yard_step(&yard, SECOND);
    EXPECT(distance(bone_state(&yard, ragdoll, HEAD).position, head) == 0 && fastest_bone(&yard, ragdoll) == 0);

    ragdoll->settings.blend_time = 1;
    Position standing = {0, 1.672, 0.03};
    for (int tick = 1; tick <= SECOND; tick++) {
        ragdoll_stand(ragdoll, (Placement){ORIGIN, QUAT_IDENTITY}, 0);
        yard_step(&yard, 1);
        Position now = bone_state(&yard, ragdoll, HEAD).position;
        EXPECT_NEAR(distance(now, head), 0, tick == 1 ? 0.005 : 0.08);
        EXPECT_NEAR(widest_gap(&yard, ragdoll), 0, 0.005);
        EXPECT(tick != SECOND / 2 || distance(now, standing) > 0.3);
        head = now;
    }
    EXPECT_NEAR(distance(head, standing), 0, 1e-5);
    yard_destroy(&yard);
}
END_TEST

// An animated twin shows where its bones should be. A ball of 20 kg hits its chest at 10 m/s.
TEST(a_powered_one_walks_is_knocked_off_its_pose_and_recovers) {
    Yard yard = yard_with_floor();
    Ragdoll *powered = yard_human(&yard, ORIGIN, QUAT_IDENTITY, RAGDOLL_POWERED);
    Ragdoll *twin = yard_human(&yard, (Position){30, 0, 0}, QUAT_IDENTITY, RAGDOLL_ANIMATED);
    float worst[6] = {0};
    for (int tick = 0; tick < 6 * SECOND; tick++) {
        if (tick == 3 * SECOND) {
            Position chest = bone_state(&yard, powered, CHEST).position;
            BodyId ball = yard_add(&yard, BODY_DYNAMIC, shape_sphere(0.15F),
                                   position_add(chest, (Vec3){0, 0.05F, 0.5F}), QUAT_IDENTITY);
            body_set_mass(yard.world, ball, 20);
            body_set_velocity(yard.world, ball, (Vec3){0, 0, -10}, STILL);
            body_set_lifetime(yard.world, ball, 0.3, EXPIRY_REMOVE);
        }
        walk(powered, 0, tick + 1);
        walk(twin, 30, tick + 1);
        yard_step(&yard, 1);
        worst[tick / SECOND] = fmaxf(worst[tick / SECOND], furthest_apart(&yard, powered, twin, (Vec3){30, 0, 0}));
    }
    EXPECT_NEAR(worst[2], 0, 0.05);
    EXPECT(worst[3] > 0.2);
    EXPECT_NEAR(worst[5], 0, 0.05);
    yard_destroy(&yard);
}
END_TEST

TEST(a_bone_of_no_strength_hangs_and_a_root_of_none_falls) {
    Yard yard = yard_create(9.81F, true);
    Ragdoll *ragdoll = yard_human(&yard, ORIGIN, QUAT_IDENTITY, RAGDOLL_POWERED);
    BoneTarget targets[HUMAN_BONES];
    RagdollPose pose = bend_one(targets, LEFT_ARM, turn_about(-PI / 2, 0, 0));
    targets[RIGHT_ARM].has_rotation = true;
    ragdoll->bones.items[RIGHT_ARM].strength = 0;
    ragdoll_pose(ragdoll, &pose);
    yard_step(&yard, 3 * SECOND);
    EXPECT(world_counts(yard.world).awake == 0);
    EXPECT_NEAR(quat_to_turn(bone_state(&yard, ragdoll, LEFT_ARM).rotation).x, -PI / 2, 0.06);
    EXPECT_NEAR(quat_to_turn(bone_state(&yard, ragdoll, RIGHT_ARM).rotation).x, 0, 0.2);
    // It hangs from a spring of 30 rad/s.
    EXPECT_NEAR(bone_state(&yard, ragdoll, PELVIS).position.y, 0.98 - 9.81 / (30 * 30), 0.002);

    ragdoll->bones.items[PELVIS].strength = 0;
    ragdoll_apply_strengths(yard.world, ragdoll);
    yard_step(&yard, SECOND);
    EXPECT_NEAR(bone_state(&yard, ragdoll, PELVIS).velocity.y, -9.81, 0.05);
    yard_destroy(&yard);
}
END_TEST

TEST_ROUNDS(a_pose_that_is_streamed_unchanged_keeps_nothing_awake, 6) {
    Yard yard = yard_create(9.81F, true);
    Random random = {(uint64_t)_i};
    Ragdoll *ragdoll = yard_human(&yard, ORIGIN, QUAT_IDENTITY, _i % 2 ? RAGDOLL_POWERED : RAGDOLL_ANIMATED);
    BoneTarget targets[HUMAN_BONES];
    RagdollPose pose = bend_one(targets, HEAD, turn_about(0.3F, 0.4F, 0));
    pose.model = (BoneTarget){{{0.1, 0.2, 0.3}, random_rotation(&random)}, true, true};
    pose.seconds = 0.05;
    for (int tick = 0; tick < 4 * SECOND; tick++) {
        ragdoll_pose(ragdoll, &pose);
        ragdoll_advance(yard.world, ragdoll);
        EXPECT(tick < 3 * SECOND || world_counts(yard.world).awake == 0);
        world_step(yard.world, yard.stepper);
    }
    yard_destroy(&yard);
}
END_TEST

// A ball, a hinge, and a gimbal in each of its three orders; with random frames, and muscles that are left to suit.
TEST_ROUNDS(every_kind_of_joint_is_powered_to_its_pose, 10) {
    static const JointType types[] = {JOINT_BALL, JOINT_HINGE, JOINT_GENERIC, JOINT_GENERIC, JOINT_GENERIC};
    Random random = {(uint64_t)_i};
    Yard yard = yard_create(0, false);
    ColliderDef collider = collider_default_def(shape_capsule(0.1F, 0.2F));
    BoneDef bones[2] = {{.parent = NONE, .pose = POSE_IDENTITY, .colliders = &collider, .collider_count = 1}};
    bones[1] = (BoneDef){0,
                         {{0, 0.6F, 0}, random_rotation(&random)},
                         0,
                         &collider,
                         1,
                         joint_default_def(types[_i % 5], 0, 0),
                         {MUSCLE_TO_SUIT, MUSCLE_TO_SUIT, MUSCLE_TO_SUIT}};
    JointDef *joint = &bones[1].joint;
    Quat frame = random_rotation(&random), turn = QUAT_IDENTITY;
    joint->frame_a = joint->frame_b = (Pose){{0, 0.3F, 0}, frame};
    for (int axis = 0; axis < JOINT_AXES; axis++) {
        if (axis >= SLIDE_X || (_i % 5 == 3 && axis == TURN_X) || (_i % 5 == 4 && axis == TURN_Z))
            joint->axes[axis].low = joint->axes[axis].high = 0;
        float parts[JOINT_AXES] = {0};
        if (joint->axes[axis].high > 0) parts[axis] = random_between(&random, -1, 1) * (axis == TURN_X ? 3 : 1.2F);
        turn = quat_multiply(turn, turn_about(parts[0], parts[1], parts[2]));
    }
    Ragdoll *ragdoll = yard_ragdoll(&yard, bones, 2, (Placement){ORIGIN, QUAT_IDENTITY}, RAGDOLL_POWERED);
    Quat wanted = quat_multiply(quat_multiply(frame, quat_multiply(turn, quat_inverse(frame))), bones[1].pose.rotation);
    BoneTarget targets[2] = {[1] = {.place.rotation = wanted, .has_rotation = true}};
    ragdoll_pose(ragdoll, &(RagdollPose){.bones = targets, .seconds = 0.5});
    yard_step(&yard, 2 * SECOND);
    EXPECT_NEAR(vec_length(turn_toward(bone_state(&yard, ragdoll, 1).rotation, wanted)), 0, 0.01);
    shape_release(collider.shape);
    yard_destroy(&yard);
}
END_TEST
