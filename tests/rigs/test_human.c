#include "tests/rigs/yard.h"

#include <string.h>

// A point on a bone's core, `along` from -1 to 1, and the radius about it.
static Vec3 core_point(const World *world, BodyId body, float along, float *radius) {
    ColliderDef collider = body_collider(world, body, 0);
    BodyState state = body_state(world, body);
    Pose pose = pose_compose((Pose){position_sub(state.position, ORIGIN), state.rotation}, collider.pose);
    *radius = collider.shape->radius;
    return pose_apply(pose, (Vec3){0, along * collider.shape->half_height, 0});
}

static float clearance(const World *world, BodyId a, BodyId b) {
    enum { SAMPLES = 20 };
    float least = INFINITY, radius_a = 0, radius_b = 0;
    for (int i = -SAMPLES; i <= SAMPLES; i++) {
        Vec3 on_a = core_point(world, a, (float)i / SAMPLES, &radius_a);
        for (int j = -SAMPLES; j <= SAMPLES; j++)
            least = fminf(least, vec_length(vec_sub(on_a, core_point(world, b, (float)j / SAMPLES, &radius_b))));
    }
    return least - radius_a - radius_b;
}

TEST(it_weighs_what_a_man_does_and_is_not_damped) {
    Yard yard = yard_with_floor();
    const Ragdoll *ragdoll = yard_human(&yard, ORIGIN, QUAT_IDENTITY, RAGDOLL_LIMP);
    double mass = 0, moment = 0;
    for (uint32_t i = 0; i < HUMAN_BONES; i++) {
        BodyProperties bone = body_properties(yard.world, ragdoll->bones.items[i].body);
        mass += bone.mass;
        moment += bone.mass * (bone_state(&yard, ragdoll, i).position.y + bone.centre_of_mass.y);
        EXPECT(bone.linear_damping == 0 && bone.angular_damping == 0);
    }
    EXPECT_NEAR(mass, 73.9, 1e-4);
    // A standing adult's centre of mass is a little above half their height.
    EXPECT_NEAR(moment / mass / 1.772, 0.55, 0.03);
    EXPECT_NEAR(ragdoll->height, 1.772, 1e-5);
    yard_destroy(&yard);
}
END_TEST

TEST(it_stands_on_its_position_with_joints_closed_and_bones_apart) {
    Yard yard = yard_with_floor();
    const Ragdoll *ragdoll = yard_human(&yard, (Position){3, 2, -7}, (Quat){0, 0.6F, 0, 0.8F}, RAGDOLL_ANIMATED);
    EXPECT(widest_gap(&yard, ragdoll) < 1e-5 && furthest_past_a_limit(&yard, ragdoll) < 1e-5);

    Vec3 between_soles = {0, 0, 0};
    const Bone *bones = ragdoll->bones.items;
    for (uint32_t i = 0; i < HUMAN_BONES; i++) {
        if (strstr(human_bone_name(i), "shin")) {
            float radius = 0;
            Vec3 sole = core_point(yard.world, bones[i].body, -1, &radius);
            sole.y -= radius;
            between_soles = vec_add_scaled(between_soles, sole, 0.5F);
        }
        for (uint32_t j = 0; j < i; j++)
            if (bones[i].parent != j) EXPECT(clearance(yard.world, bones[i].body, bones[j].body) > 0.01F);
        if (i == 0) continue;
        bool bends = strstr(human_joint_name(i), "elbow") || strstr(human_joint_name(i), "knee");
        EXPECT(joint_type(yard.world, bones[i].joint) == (bends ? JOINT_HINGE : JOINT_CONE_TWIST));
    }
    EXPECT_NEAR(vec_length(vec_sub(between_soles, (Vec3){3, 2, -7})), 0, 1e-5);
    EXPECT_NEAR(bone_state(&yard, ragdoll, HEAD).position.y, 2 + 1.672, 1e-5);
    yard_destroy(&yard);
}
END_TEST

// A steady torque turns the head, on a chest that is held, until it stops.
TEST_ROUNDS(its_head_nods_turns_and_tilts_to_its_limits, 4) {
    static const Vec3 axes[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    static const float degrees[] = {45, 40, 70, 35};
    Yard yard = yard_create(0, true);
    const Ragdoll *ragdoll = yard_human(&yard, ORIGIN, QUAT_IDENTITY, RAGDOLL_ANIMATED);
    BodyId head = ragdoll->bones.items[HEAD].body;
    body_set_type(yard.world, head, BODY_DYNAMIC);
    body_hold_force(yard.world, head, STILL, NULL, vec_scale(axes[_i], 2), 10);
    yard_step(&yard, SECOND);
    EXPECT_NEAR(vec_dot(quat_to_turn(body_state(yard.world, head).rotation), axes[_i]) / DEGREE, degrees[_i], 1);
    yard_destroy(&yard);
}
END_TEST
