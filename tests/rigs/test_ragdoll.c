// A limp ragdoll.
#include "tests/rigs/yard.h"

// The first round lets it go where it stands. The others drop it, turned at random.
TEST_ROUNDS(it_falls_and_sleeps_in_one_piece, 8) {
    Yard yard = yard_with_floor();
    Random random = {(uint64_t)_i};
    Quat rotation = _i ? random_rotation(&random) : QUAT_IDENTITY;
    const Ragdoll *ragdoll = yard_human(&yard, (Position){0, _i ? 3 : 0, 0}, rotation, RAGDOLL_LIMP);
    yard_step(&yard, 10 * SECOND);
    EXPECT(world_counts(yard.world).awake == 0);
    for (uint32_t i = 0; i < HUMAN_BONES; i++) EXPECT(bone_state(&yard, ragdoll, i).position.y > 0.03);
    // Sitting or kneeling, its head would be above 0.8 m.
    EXPECT(bone_state(&yard, ragdoll, HEAD).position.y < (_i == 0 ? 0.35 : 0.8));
    EXPECT_NEAR(widest_gap(&yard, ragdoll), 0, 0.005);
    yard_destroy(&yard);
}
END_TEST

TEST_ROUNDS(without_sleep_it_neither_jitters_nor_writhes, 6) {
    Yard yard = yard_create(9.81F, false);
    yard_box(&yard, (Vec3){50, 1, 50}, (Position){0, -1, 0});
    Random random = {(uint64_t)_i + 100};
    Ragdoll *ragdoll = yard_human(&yard, ORIGIN, _i ? random_rotation(&random) : QUAT_IDENTITY, RAGDOLL_LIMP);
    Placement from = ragdoll_place(yard.world, ragdoll);
    ragdoll_teleport(yard.world, ragdoll, from, (Placement){{0, 2, 0}, from.rotation}, false);
    yard_step(&yard, 10 * SECOND);
    for (int tick = 0; tick < SECOND / 2; tick++) {
        EXPECT_NEAR(fastest_bone(&yard, ragdoll), 0, 0.02);
        EXPECT_NEAR(furthest_past_a_limit(&yard, ragdoll), 0, 2 * DEGREE);
        yard_step(&yard, 1);
    }
    yard_destroy(&yard);
}
END_TEST

TEST_ROUNDS(an_elbow_that_starts_past_its_limit_comes_back_gently, 2) {
    Yard yard = yard_create(0, false);
    Ragdoll *ragdoll = yard_human(&yard, ORIGIN, QUAT_IDENTITY, RAGDOLL_LIMP);
    JointAxis elbow = joint_definition(yard.world, ragdoll->bones.items[LEFT_FOREARM].joint).axes[TURN_X];
    float angle = _i ? elbow.high + 30 * DEGREE : elbow.low - 30 * DEGREE;
    BoneTarget targets[HUMAN_BONES];
    RagdollPose pose = bend_one(targets, LEFT_FOREARM, turn_about(-angle, 0, 0));
    ragdoll_jump_to(yard.world, ragdoll, &pose);
    EXPECT_NEAR(furthest_past_a_limit(&yard, ragdoll), 30 * DEGREE, 1e-3);
    for (int tick = 0; tick < SECOND; tick++) {
        yard_step(&yard, 1);
        EXPECT_NEAR(fastest_bone(&yard, ragdoll), 0, 3);
    }
    EXPECT_NEAR(furthest_past_a_limit(&yard, ragdoll), 0, 0.1 * DEGREE);
    yard_destroy(&yard);
}
END_TEST

static double energy_of(const Yard *yard, const Ragdoll *ragdoll) {
    double energy = 0;
    for (uint32_t i = 0; i < HUMAN_BONES; i++) {
        BodyId body = ragdoll->bones.items[i].body;
        double height = body_state(yard->world, body).position.y;
        energy += body_kinetic_energy(yard->world, body) + body_properties(yard->world, body).mass * 9.81 * height;
    }
    return energy;
}

// Each round meets the post at another phase of the tick. The post is in the way of the left shin alone.
TEST_ROUNDS(a_shin_caught_at_30_metres_a_second_tears_nothing_open, 10) {
    Yard yard = _i < 5 ? yard_create(9.81F, true) : yard_with_floor();
    yard_box(&yard, (Vec3){0.1F, 1, 0.1F}, (Position){0.13, -0.7, 0});
    Ragdoll *ragdoll = yard_human(&yard, (Position){0, 0.02, -1 - 0.1 * (_i % 5)}, QUAT_IDENTITY, RAGDOLL_LIMP);
    ragdoll_apply_impulse(yard.world, ragdoll, (Vec3){0, 0, 30 * 73.9F}, NULL, STILL);
    double start = energy_of(&yard, ragdoll);
    int hit = 0;
    for (int tick = 1; tick <= (hit ? hit + SECOND / 2 : SECOND); tick++) {
        yard_step(&yard, 1);
        if (!hit && energy_of(&yard, ragdoll) < 0.99 * start) hit = tick;
        EXPECT_NEAR(widest_gap(&yard, ragdoll), 0, 0.05);
        EXPECT(energy_of(&yard, ragdoll) <= 1.02 * start);
    }
    EXPECT(hit > 0);
    EXPECT_NEAR(widest_gap(&yard, ragdoll), 0, 0.005);
    yard_destroy(&yard);
}
END_TEST

static float bumps(float x, float z) {
    return 0.15F * sinf(1.3F * x) * cosf(1.7F * z);
}

// tests/bench/ragdolls.py drops 300.
TEST(heaps_on_a_mesh_all_fall_asleep) {
    Yard yard = yard_create(9.81F, true);
    yard_terrain(&yard, SHAPE_MESH, 40, bumps);
    Random random = {1};
    for (int heap = 0; heap < 4; heap++)
        for (int level = 0; level < 4; level++) {
            Quat lying = quat_multiply(turn_about(0, random_between(&random, 0, 2 * PI), 0), turn_about(PI / 2, 0, 0));
            yard_human(&yard, (Position){4.0 * heap - 6, 1 + 0.6 * level, 0}, lying, RAGDOLL_LIMP);
        }
    yard_step(&yard, 20 * SECOND);
    EXPECT_NEAR(world_counts(yard.world).awake, 0, 0);
    for (uint32_t i = 0; i < yard.ragdolls.count; i++) {
        Position pelvis = bone_state(&yard, yard.ragdolls.items[i], PELVIS).position;
        EXPECT(pelvis.y > bumps((float)pelvis.x, (float)pelvis.z));
        EXPECT_NEAR(widest_gap(&yard, yard.ragdolls.items[i]), 0, 0.005);
    }
    yard_destroy(&yard);
}
END_TEST

// The second takes the slots that another left, in another order.
TEST(two_that_are_made_alike_fall_alike) {
    Yard yards[] = {yard_with_floor(), yard_with_floor()};
    const Ragdoll *gone = yard_human(&yards[1], (Position){9, 0, 0}, QUAT_IDENTITY, RAGDOLL_LIMP), *ragdolls[2];
    for (uint32_t i = 0; i < HUMAN_BONES; i++)
        body_destroy(yards[1].world, gone->bones.items[i * 7 % HUMAN_BONES].body);
    for (int i = 0; i < 2; i++) {
        ragdolls[i] = yard_human(&yards[i], (Position){0, 2, 0}, turn_about(1, 0.3F, 0.5F), RAGDOLL_LIMP);
        yard_step(&yards[i], 3 * SECOND);
    }
    for (uint32_t i = 0; i < HUMAN_BONES; i++) {
        Position a = bone_state(&yards[0], ragdolls[0], i).position, b = bone_state(&yards[1], ragdolls[1], i).position;
        EXPECT_NEAR(vec_length(position_sub(a, b)), 0, 0);
    }
    yard_destroy(&yards[0]);
    yard_destroy(&yards[1]);
}
END_TEST

// Of the bones together, about the origin.
static void momenta_of(const Yard *yard, const Ragdoll *ragdoll, Vec3 *linear, Vec3 *angular) {
    *linear = *angular = STILL;
    for (uint32_t i = 0; i < HUMAN_BONES; i++) {
        BoneState bone;
        EXPECT(ragdoll_bone_state(yard->world, ragdoll, i, &bone));
        BodyProperties body = body_properties(yard->world, ragdoll->bones.items[i].body);
        Vec3 own = mat_apply(body.inertia, quat_unrotate(bone.place.rotation, bone.angular_velocity));
        Vec3 momentum = vec_scale(bone.velocity, body.mass);
        *linear = vec_add(*linear, momentum);
        *angular = vec_add(*angular, vec_add(quat_rotate(bone.place.rotation, own),
                                             vec_cross(position_sub(bone.place.position, ORIGIN), momentum)));
    }
}

TEST(an_impulse_gives_momenta_that_last_through_every_mode) {
    Yard yard = yard_create(0, true);
    Ragdoll *ragdoll = yard_human(&yard, ORIGIN, turn_about(0.3F, 1, 0), RAGDOLL_LIMP);
    Vec3 impulse = {40, 60, -20}, point = {0.1F, 1.4F, 0.2F}, linear, angular;
    ragdoll_apply_impulse(yard.world, ragdoll, impulse, &(Position){point.x, point.y, point.z}, (Vec3){0, 3, 0});
    Vec3 moment = vec_add(vec_cross(point, impulse), (Vec3){0, 3, 0});
    static const RagdollMode modes[] = {RAGDOLL_LIMP, RAGDOLL_SIMPLE, RAGDOLL_LIMP, RAGDOLL_ANIMATED, RAGDOLL_SIMPLE};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        ragdoll_set_mode(yard.world, ragdoll, modes[i]);
        if (modes[i] != RAGDOLL_ANIMATED) yard_step(&yard, 10);
        momenta_of(&yard, ragdoll, &linear, &angular);
        EXPECT_NEAR(vec_length(vec_sub(linear, impulse)), 0, 0.01);
        EXPECT_NEAR(vec_length(vec_sub(angular, moment)), 0, 0.01 * vec_length(moment));
    }
    yard_destroy(&yard);
}
END_TEST

TEST(a_simple_death_is_one_body_that_topples_and_carries_the_bones) {
    Yard yard = yard_with_floor();
    Ragdoll *ragdoll = yard_human(&yard, ORIGIN, QUAT_IDENTITY, RAGDOLL_SIMPLE);
    EXPECT_NEAR(body_properties(yard.world, ragdoll->simple_body).mass, 73.9, 1e-4);
    yard_step(&yard, 10);
    EXPECT(world_counts(yard.world).awake == 1);
    yard_step(&yard, 10 * SECOND);
    EXPECT(world_counts(yard.world).awake == 0);
    BoneState head;
    EXPECT(ragdoll_bone_state(yard.world, ragdoll, HEAD, &head) && head.place.position.y < 0.3);

    ragdoll_set_mode(yard.world, ragdoll, RAGDOLL_LIMP);
    EXPECT(world_counts(yard.world).bodies == 1 + HUMAN_BONES && !bone_state(&yard, ragdoll, HEAD).disabled);
    EXPECT_NEAR(vec_length(position_sub(bone_state(&yard, ragdoll, HEAD).position, head.place.position)), 0, 1e-6);
    EXPECT_NEAR(widest_gap(&yard, ragdoll), 0, 1e-5);
    yard_destroy(&yard);
}
END_TEST

TEST(a_teleport_carries_it_rigidly_and_turns_its_velocity) {
    Yard yard = yard_create(0, true);
    Ragdoll *ragdoll = yard_human(&yard, (Position){1, 2, 3}, QUAT_IDENTITY, RAGDOLL_LIMP);
    ragdoll_apply_impulse(yard.world, ragdoll, (Vec3){0, 0, 73.9F}, NULL, STILL);
    Placement to = {{20000, 5, 0}, turn_about(0, PI / 2, 0)};
    ragdoll_teleport(yard.world, ragdoll, ragdoll_place(yard.world, ragdoll), to, true);
    BodyState head = bone_state(&yard, ragdoll, HEAD);
    EXPECT_NEAR(vec_length(position_sub(head.position, (Position){20000.03, 6.672, 0})), 0, 1e-5);
    EXPECT_NEAR(vec_length(vec_sub(head.velocity, (Vec3){1, 0, 0})), 0, 1e-5);
    EXPECT_NEAR(widest_gap(&yard, ragdoll), 0, 1e-5);
    yard_destroy(&yard);
}
END_TEST

// Each round loses another bone, and the last loses them all.
TEST_ROUNDS(it_outlives_lost_bones_in_every_mode, 3) {
    Yard yard = yard_with_floor();
    Ragdoll *ragdoll = yard_human(&yard, ORIGIN, QUAT_IDENTITY, RAGDOLL_POWERED);
    for (uint32_t i = 0; i < HUMAN_BONES; i++)
        if (_i == 2 || i == (_i ? CHEST : PELVIS)) body_destroy(yard.world, ragdoll->bones.items[i].body);
    for (int turn = 0; turn < 16; turn++) {
        ragdoll_set_mode(yard.world, ragdoll, (RagdollMode)(turn / 4));
        ragdoll_set_mode(yard.world, ragdoll, (RagdollMode)(turn % 4));
        ragdoll_stand(ragdoll, (Placement){ORIGIN, QUAT_IDENTITY}, 0);
        yard_step(&yard, 3);
        EXPECT(fabs(ragdoll_place(yard.world, ragdoll).position.y) < 1 && ragdoll_speed(yard.world, ragdoll) < 10);
    }
    ragdoll_set_mode(yard.world, ragdoll, RAGDOLL_LIMP);
    WorldCounts counts = world_counts(yard.world);
    EXPECT(counts.bodies == (_i == 2 ? 1 : HUMAN_BONES) && counts.drives == 0);
    yard_destroy(&yard);
}
END_TEST
