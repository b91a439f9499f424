// A rider's built-in poses, its streamed bones, and other ragdolls than the human.
#include "daemon/rigs/ragdoll/human.h"
#include "daemon/rigs/skateboard/rider_parts.h"
#include "tests/rigs/ride.h"

#include <string.h>

static Ride on_floor(Load load, RiderInput posture, float speed) {
    Ride ride = ride_open(60);
    ride.posture = posture;
    terrain_floor(&ride.lab, ride.site);
    ride_start(&ride, load, POSE_IDENTITY, speed);
    return ride;
}

static const Bone *bone_in(const Ride *ride, RiderRole role) {
    return &ride->ragdoll.bones.items[ride->rider.bones[role]];
}

// In the deck's frame.
static Pose pose_of(const Ride *ride, RiderRole role) {
    BodyState deck = body_state(ride->world, ride->board.bodies[PART_DECK]);
    BodyState bone = body_state(ride->world, bone_in(ride, role)->body);
    return placement_within((Placement){deck.position, deck.rotation}, (Placement){bone.position, bone.rotation});
}

static Vec3 sole_of(const Ride *ride, uint32_t side) {
    Leg leg = rider_leg(ride->world, &ride->ragdoll, ride->rider.bones, side);
    Vec3 ankle = pose_unapply(bone_in(ride, ROLE_LEFT_SHIN + side)->standing, leg.ankle);
    return vec_sub(pose_apply(pose_of(ride, ROLE_LEFT_SHIN + side), ankle), (Vec3){0, leg.ankle_height, 0});
}

static void expect_feet_on_deck(const Ride *ride) {
    EXPECT(!rider_has_fallen(ride->world, &ride->board, &ride->ragdoll, &ride->rider));
    for (uint32_t side = 0; side < RIDER_LEGS; side++) {
        Vec3 sole = sole_of(ride, side);
        EXPECT_NEAR(sole.y, ride->def.deck.thickness / 2, 0.01);
        EXPECT_NEAR(sole.x, 0, 0.03);
        EXPECT_NEAR(sole.z * (side == ride->rider.goofy ? 1 : -1), 0.18, 0.06);
    }
}

static Vec3 facing(const Ride *ride, RiderRole role) {
    return quat_rotate(pose_of(ride, role).rotation, (Vec3){0, 0, 1});
}

TEST_ROUNDS(it_stands_across_the_board_with_bent_knees_and_looks_the_way_that_it_goes, 4) {
    bool goofy = _i % 2, fakie = _i / 2;
    Ride ride = on_floor(LOAD_RIDER, (RiderInput){.goofy = goofy, .fakie = fakie}, 0);
    ride_run(&ride, 0.3);
    expect_feet_on_deck(&ride);
    EXPECT(facing(&ride, ROLE_PELVIS).x * (goofy ? 1 : -1) > 0.9);
    EXPECT(facing(&ride, ROLE_HEAD).z * (fakie ? -1 : 1) > 0.9);
    for (uint32_t side = 0; side < RIDER_LEGS; side++) {
        EXPECT(joint_bearing(ride.world, bone_in(&ride, ROLE_LEFT_SHIN + side)->joint, TURN_X).position > 0.4);
        Vec3 reach = vec_sub(pose_of(&ride, ROLE_LEFT_FOREARM + side).position, pose_of(&ride, ROLE_CHEST).position);
        EXPECT(hypotf(reach.x, reach.z) > 0.4);
    }
    ride_close(&ride);
}

// A motor that fought a drive or a limit would be held off its target, and the feet would be pressed apart or together.
TEST_ROUNDS(its_legs_reach_the_deck_in_each_pose_without_a_fight, 6) {
    const RiderInput poses[] = {{.crouch = 1},
                                {.crouch = -1},
                                {.tuck = 1},
                                {.twist = 1},
                                {.crouch = 1, .twist = -1},
                                {.fakie = true, .crouch = 0.5F}};
    const double drops[] = {CROUCH_DEPTH, -0.07, 0.33, 0, CROUCH_DEPTH, CROUCH_DEPTH / 2};
    Ride ride = on_floor(LOAD_RIDER, (RiderInput){.goofy = _i % 2}, 0);
    float hips = pose_of(&ride, ROLE_PELVIS).position.y;
    ride.posture = poses[_i];
    for (int i = 0; i < 180; i++) {
        ride_tick(&ride);
        EXPECT(ride.feedback.wheels_down == BOARD_WHEELS);
    }
    expect_feet_on_deck(&ride);
    EXPECT_NEAR(hips - pose_of(&ride, ROLE_PELVIS).position.y, drops[_i] * ride.rider.leg_length, 0.02);
    for (RiderRole role = ROLE_LEFT_THIGH; role <= ROLE_RIGHT_SHIN; role++) {
        JointState joint = joint_state(ride.world, bone_in(&ride, role)->joint);
        EXPECT(!joint.at_swing_limit && !joint.axes[TURN_X].at_limit);
        for (int i = TURN_X; i <= TURN_Z; i++)
            EXPECT_NEAR(joint.axes[i].position, bone_in(&ride, role)->angles[i], 0.03);
    }
    Vec3 grip = joint_load(ride.world, ride.rider.feet[0]).force;
    EXPECT(hypotf(grip.x, grip.z) < 0.2 * ride.rider.mass * GRAVITY);
    EXPECT(board_is_asleep(ride.world, &ride.board));
    ride_close(&ride);
}

// The root's drive would hold the pelvis back if it were not told the pose's rate, and the legs would then swing.
TEST(it_stays_over_its_feet_all_through_a_crouch) {
    Ride ride = on_floor(LOAD_RIDER, (RiderInput){0}, 0);
    ride.posture.crouch = 1;
    for (int i = 0; i < 40; i++) {
        ride_tick(&ride);
        EXPECT_NEAR(ride_rider_centre(&ride).x, 0, 0.01);
    }
    ride_close(&ride);
}

TEST(it_leans_against_a_push_and_toward_its_toes_when_asked) {
    Ride ride = on_floor(LOAD_RIDER, (RiderInput){.acceleration = {0, 0, 3}, .lean = 0.8F}, 0);
    ride_run(&ride, 0.5);
    Vec3 rise = position_sub(ride_rider_centre(&ride), body_state(ride.world, ride.board.bodies[PART_DECK]).position);
    EXPECT(rise.z > 0.05 && rise.x < -0.15);
    ride_close(&ride);
}

TEST_ROUNDS(its_back_foot_sweeps_beside_the_deck_and_the_board_goes_straight_on, 2) {
    Ride ride = on_floor(LOAD_RIDER, (RiderInput){.goofy = _i}, 2);
    Bounds swept = BOUNDS_EMPTY;
    for (int i = 0; i < 96; i++) {
        ride.posture.push = (float)(i % 48) / 48;
        ride_tick(&ride);
        Vec3 sole = sole_of(&ride, !_i);
        if (i >= 48) swept = bounds_union(swept, (Bounds){sole, sole});
    }
    EXPECT(swept.high.z - swept.low.z > 0.2);
    EXPECT((_i ? swept.low.x : -swept.high.x) > ride.def.deck.width / 2 + 0.06);
    EXPECT(swept.low.y < -0.02 && swept.low.y > -board_height(&ride.def));
    ride.posture.push = 0;
    ride_run(&ride, 1.2);
    expect_feet_on_deck(&ride);
    EXPECT_NEAR(quat_rotate(ride_pose(&ride, PART_DECK).rotation, (Vec3){0, 0, 1}).x, 0, 0.03);
    ride_close(&ride);
}

TEST(its_pushing_foot_hurries_back_for_a_transition) {
    Ride ride = ride_open(60);
    terrain_quarter_pipe(&ride.lab, ride.site, 3, 64, 1);
    ride_start(&ride, LOAD_RIDER, (Pose){{0, 0, -4}, QUAT_IDENTITY}, 5);
    for (int i = 0; i < 80; i++) {
        ride.posture.push = (float)(i % 48 + 1) / 49;
        ride_tick(&ride);
        EXPECT(i != 40 || fabsf(sole_of(&ride, 1).x) > 0.15F);
    }
    EXPECT(ride_pose(&ride, PART_DECK).position.y > 0.6F);
    EXPECT_NEAR(sole_of(&ride, 1).x, 0, 0.04);
    EXPECT_NEAR(sole_of(&ride, 1).y, ride.def.deck.thickness / 2, 0.02);
    EXPECT_NEAR(quat_rotate(ride_pose(&ride, PART_DECK).rotation, (Vec3){0, 0, 1}).x, 0, 0.15);
    ride_close(&ride);
}

TEST(leaving_the_ground_in_mid_push_does_not_spin_the_board) {
    Ride ride = ride_open(60);
    terrain_box(&ride.lab, ride.site, (Vec3){-5, -1, -5}, (Vec3){5, 0, 5});
    ride_start(&ride, LOAD_RIDER, POSE_IDENTITY, 6);
    for (int i = 0; i < 90; i++) {
        ride.posture.push = (float)(i % 48 + 1) / 49;
        ride_tick(&ride);
    }
    EXPECT(ride.rider.airborne);
    EXPECT_NEAR(sole_of(&ride, 1).x, 0, 0.04);
    EXPECT_NEAR(quat_rotate(ride_pose(&ride, PART_DECK).rotation, (Vec3){0, 0, 1}).x, 0, 0.3);
    ride_close(&ride);
}

// Streams

static void stream(Ride *ride, RiderRole role, Quat rotation, PoseSpace space) {
    BoneTarget targets[HUMAN_BONES] = {0};
    targets[ride->rider.bones[role]] = (BoneTarget){.place.rotation = rotation, .has_rotation = true};
    ragdoll_pose(&ride->ragdoll, &(RagdollPose){.space = space, .bones = targets});
}

static float angle_from(const Ride *ride, RiderRole role, RiderRole parent, Quat bend) {
    return vec_length(turn_toward(quat_multiply(pose_of(ride, parent).rotation, bend), pose_of(ride, role).rotation));
}

static Quat bend_of(const Ride *ride, RiderRole role, RiderRole parent) {
    return quat_multiply(quat_inverse(pose_of(ride, parent).rotation), pose_of(ride, role).rotation);
}

TEST(a_streamed_bone_wakes_it_and_is_taken_over_alone_until_it_is_given_back) {
    Ride ride = on_floor(LOAD_RIDER, (RiderInput){0}, 0);
    ride_run(&ride, 1.5);
    EXPECT(board_is_asleep(ride.world, &ride.board));
    Quat left = bend_of(&ride, ROLE_LEFT_UPPER_ARM, ROLE_CHEST),
         right = bend_of(&ride, ROLE_RIGHT_UPPER_ARM, ROLE_CHEST);
    Quat raised = quat_from_turn((Vec3){0, 0, 2});
    stream(&ride, ROLE_LEFT_UPPER_ARM, raised, SPACE_PARENT);
    ride_run(&ride, 1);
    EXPECT_NEAR(angle_from(&ride, ROLE_LEFT_UPPER_ARM, ROLE_CHEST, raised), 0, 0.05);
    EXPECT_NEAR(angle_from(&ride, ROLE_RIGHT_UPPER_ARM, ROLE_CHEST, right), 0, 0.02);
    ragdoll_release(&ride.ragdoll, ride.rider.bones[ROLE_LEFT_UPPER_ARM]);
    ride_run(&ride, 0.1);
    EXPECT(angle_from(&ride, ROLE_LEFT_UPPER_ARM, ROLE_CHEST, left) > 0.5);
    ride_run(&ride, 2);
    EXPECT_NEAR(angle_from(&ride, ROLE_LEFT_UPPER_ARM, ROLE_CHEST, left), 0, 0.02);
    EXPECT(board_is_asleep(ride.world, &ride.board));
    ride_close(&ride);
}

TEST(under_a_streamed_pelvis_and_chest_its_legs_still_reach_the_deck_and_it_balances) {
    Ride ride = on_floor(LOAD_RIDER, (RiderInput){0}, 0);
    Quat bowed = quat_from_turn((Vec3){0.6F, -0.2F, 0}), stooped = quat_from_turn((Vec3){0.7F, 0, 0});
    stream(&ride, ROLE_PELVIS, bowed, SPACE_MODEL);
    stream(&ride, ROLE_CHEST, stooped, SPACE_PARENT);
    ride_run(&ride, 1.5);
    expect_feet_on_deck(&ride);
    Quat across = quat_multiply(quat_from_turn((Vec3){0, -PI / 2, 0}), bowed);
    EXPECT_NEAR(vec_length(turn_toward(across, pose_of(&ride, ROLE_PELVIS).rotation)), 0, 0.03);
    EXPECT_NEAR(angle_from(&ride, ROLE_CHEST, ROLE_PELVIS, stooped), 0, 0.06);
    EXPECT_NEAR(ride_rider_centre(&ride).x, ride_pose(&ride, PART_DECK).position.x, 0.025);
    ride_close(&ride);
}

TEST(streamed_legs_carry_it) {
    Ride ride = on_floor(LOAD_RIDER, (RiderInput){.crouch = 1}, 0);
    float crouched = pose_of(&ride, ROLE_PELVIS).position.y;
    ride.ragdoll.settings.blend_time = 1;
    for (RiderRole role = ROLE_PELVIS; role <= ROLE_RIGHT_SHIN; role++)
        stream(&ride, role, QUAT_IDENTITY, SPACE_PARENT);
    ride_run(&ride, 2);
    EXPECT(!rider_has_fallen(ride.world, &ride.board, &ride.ragdoll, &ride.rider));
    EXPECT(crouched < 0.7);
    // The human's pelvis stands 0.98 m high.
    EXPECT_NEAR(pose_of(&ride, ROLE_PELVIS).position.y, 0.98 + ride.def.deck.thickness / 2, 0.02);
    for (uint32_t side = 0; side < RIDER_LEGS; side++)
        EXPECT_NEAR(sole_of(&ride, side).y, ride.def.deck.thickness / 2, 0.02);
    ride_close(&ride);
}

// Other ragdolls

enum { ROBOT_BONES = 8 };

// A trunk on straight legs with feet, and a tail. It has no head and no arms, and its muscles are left to suit.
typedef struct {
    BoneDef bones[ROBOT_BONES];
    ColliderDef colliders[ROBOT_BONES];
    uint32_t roles[RIDER_ROLES];
} Robot;

static void add_block(Robot *robot, uint32_t index, uint32_t parent, Vec3 centre, Vec3 half, JointType type,
                      float scale) {
    robot->colliders[index] = collider_default_def(shape_box(vec_scale(half, scale)));
    JointDef joint = joint_default_def(type, 0, 0);
    for (int axis = SLIDE_X; axis <= SLIDE_Z; axis++) joint.axes[axis].low = joint.axes[axis].high = 0;
    joint.frame_a.position = joint.frame_b.position = vec_scale((Vec3){centre.x, centre.y + half.y, 0}, scale);
    robot->bones[index] =
        (BoneDef){parent, {vec_scale(centre, scale), QUAT_IDENTITY},       0, &robot->colliders[index], 1,
                  joint,  {MUSCLE_TO_SUIT, MUSCLE_TO_SUIT, MUSCLE_TO_SUIT}};
}

static void build_robot(Robot *robot, float scale) {
    memset(robot->roles, 0xFF, sizeof robot->roles);
    robot->roles[ROLE_PELVIS] = 0;
    add_block(robot, 0, NONE, (Vec3){0, 1.15F, 0}, (Vec3){0.17F, 0.25F, 0.1F}, JOINT_FIXED, scale);
    for (uint32_t side = 0; side < RIDER_LEGS; side++) {
        float x = side == 0 ? 0.12F : -0.12F;
        uint32_t thigh = 1 + 3 * side;
        add_block(robot, thigh, 0, (Vec3){x, 0.7F, 0}, (Vec3){0.06F, 0.2F, 0.06F}, JOINT_GENERIC, scale);
        add_block(robot, thigh + 1, thigh, (Vec3){x, 0.3F, 0}, (Vec3){0.05F, 0.2F, 0.05F}, JOINT_HINGE, scale);
        add_block(robot, thigh + 2, thigh + 1, (Vec3){x, 0.05F, 0.03F}, (Vec3){0.05F, 0.05F, 0.11F}, JOINT_BALL, scale);
        robot->roles[ROLE_LEFT_THIGH + side] = thigh;
        robot->roles[ROLE_LEFT_SHIN + side] = thigh + 1;
        robot->roles[ROLE_LEFT_FOOT + side] = thigh + 2;
    }
    add_block(robot, 7, 0, (Vec3){0, 1.1F, -0.15F}, (Vec3){0.03F, 0.1F, 0.03F}, JOINT_BALL, scale);
}

static void free_robot(const Robot *robot) {
    for (uint32_t i = 0; i < ROBOT_BONES; i++) shape_release(robot->colliders[i].shape);
}

// The small one weighs 12 kg, and the large one 120.
TEST_ROUNDS(another_ragdoll_stands_with_its_feet_flat_and_carves, 2) {
    Robot robot;
    build_robot(&robot, _i ? 1.3F : 0.6F);
    Ride ride = on_floor(LOAD_NONE, (RiderInput){0}, 5);
    ride_mount(&ride, robot.bones, ROBOT_BONES, robot.roles);
    ride_run(&ride, 0.5);
    expect_feet_on_deck(&ride);
    EXPECT(quat_rotate(pose_of(&ride, ROLE_LEFT_FOOT).rotation, (Vec3){0, 1, 0}).y > 0.995);
    EXPECT_NEAR(ride.feedback.load / (ride_mass(&ride) * GRAVITY), 1, 0.01);
    ride.input.turn = 1;
    ride.posture.crouch = 0.5F;
    ride_run(&ride, 1.5);
    EXPECT(!rider_has_fallen(ride.world, &ride.board, &ride.ragdoll, &ride.rider));
    EXPECT(ride.feedback.wheels_down == BOARD_WHEELS && ride_pose(&ride, PART_DECK).position.x > 2);
    free_robot(&robot);
    ride_close(&ride);
}

TEST_ROUNDS(a_ragdoll_that_cannot_ride_is_told_why, 8) {
    static const struct {
        RiderRole role;
        const char *words;
    } faults[] = {
        {ROLE_RIGHT_SHIN, "not among"},        {ROLE_HEAD, "another role"},      {ROLE_PELVIS, "root"},
        {ROLE_LEFT_THIGH, "every way"},        {ROLE_RIGHT_SHIN, "bends about"}, {ROLE_LEFT_SHIN, "child of the thigh"},
        {ROLE_LEFT_FOOT, "child of the shin"}, {ROLE_RIGHT_THIGH, "slides"}};
    Robot robot;
    build_robot(&robot, 1);
    switch (_i) {
    case 0: robot.roles[ROLE_RIGHT_SHIN] = NONE; break;
    case 1: robot.roles[ROLE_HEAD] = 0; break;
    case 2: robot.roles[ROLE_PELVIS] = 7; break;
    case 3: robot.bones[1].joint.axes[TURN_Z].low = robot.bones[1].joint.axes[TURN_Z].high = 0; break;
    case 4: robot.bones[5].joint.frame_b.rotation = quat_from_turn((Vec3){0, PI / 2, 0}); break;
    case 5: robot.bones[2].parent = 0; break;
    case 6: robot.roles[ROLE_LEFT_FOOT] = 7; break;
    default: robot.bones[4].joint.axes[SLIDE_Y].high = 0.1F;
    }
    Ride ride = on_floor(LOAD_NONE, (RiderInput){0}, 0);
    ride.ragdoll = ragdoll_create(ride.world, &(RagdollDef){robot.bones, ROBOT_BONES, .place = ride.site});
    RiderRole role;
    const char *fault = rider_fault(ride.world, &ride.ragdoll, robot.roles, &role);
    EXPECT(fault && strstr(fault, faults[_i].words) && role == faults[_i].role);
    uint64_t hash = world_hash(ride.world);
    Rider rider = rider_make(robot.roles);
    EXPECT(!rider_mount(ride.world, &ride.board, &ride.ragdoll, &ride.posture, &rider));
    EXPECT(world_hash(ride.world) == hash);
    free_robot(&robot);
    ride_close(&ride);
}
