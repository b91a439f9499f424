#include "daemon/rigs/ragdoll.h"
#include "tests/support/test.h"

#include <string.h>

enum { SECOND = 60, HEAD = 2 };

// A world with a floor at y = 0.
typedef struct {
    Pool *pool;
    Stepper *stepper;
    World *world;
} Yard;

static Yard yard_create(void) {
    WorldSettings settings = world_default_settings();
    Yard yard = {.pool = pool_create(1), .world = world_create(&settings)};
    yard.stepper = stepper_create(yard.pool, simd_best());
    Shape *slab = shape_box((Vec3){50, 1, 50});
    ColliderDef collider = collider_default_def(slab);
    BodyDef floor = body_default_def();
    floor.type = BODY_STATIC;
    floor.position.y = -1;
    floor.colliders = &collider;
    floor.collider_count = 1;
    body_create(yard.world, &floor);
    shape_release(slab);
    return yard;
}

static void yard_destroy(Yard *yard) {
    world_destroy(yard->world);
    stepper_destroy(yard->stepper);
    pool_destroy(yard->pool);
}

static void yard_step(Yard *yard, int ticks) {
    for (int i = 0; i < ticks; i++) world_step(yard->world, yard->stepper);
}

static Ragdoll stand(Yard *yard, bool enabled) {
    RagdollDef def = ragdoll_default_def();
    def.enabled = enabled;
    return ragdoll_create(yard->world, &def);
}

static Pose pose_on(const World *world, BodyId body, Pose local) {
    BodyState state = body_state(world, body);
    return pose_compose((Pose){position_sub(state.position, (Position){0, 0, 0}), state.rotation}, local);
}

static void expect_joints_hold(const World *world, const Ragdoll *ragdoll, float gap, float angle) {
    for (uint32_t i = 0; i < RAGDOLL_JOINTS; i++) {
        JointDef joint = joint_definition(world, ragdoll->joints[i]);
        Pose a = pose_on(world, joint.a, joint.frame_a), b = pose_on(world, joint.b, joint.frame_b);
        Quat turn = quat_multiply(quat_inverse(a.rotation), b.rotation);
        float swing = 2 * atan2f(hypotf(turn.y, turn.z), hypotf(turn.x, turn.w));
        float twist = remainderf(2 * atan2f(turn.x, turn.w), 2 * PI);
        float apart = vec_length(vec_sub(a.position, b.position));
        const char *name = ragdoll_joint_name(i);
        ck_assert_msg(apart <= gap, "%s is open by %g m", name, apart);
        ck_assert_msg(swing <= (joint.type == JOINT_HINGE ? 0 : joint.swing_limit[0]) + angle, "%s swings %g", name,
                      swing);
        ck_assert_msg(twist >= joint.axes[TURN_X].low - angle && twist <= joint.axes[TURN_X].high + angle,
                      "%s turns %g", name, twist);
    }
}

static void expect_pose_held(Yard *yard, const Ragdoll *ragdoll) {
    BodyState before[RAGDOLL_BONES];
    for (uint32_t i = 0; i < RAGDOLL_BONES; i++) before[i] = body_state(yard->world, ragdoll->bodies[i]);
    yard_step(yard, SECOND);
    for (uint32_t i = 0; i < RAGDOLL_BONES; i++) {
        BodyState after = body_state(yard->world, ragdoll->bodies[i]);
        Quat turn = quat_multiply(quat_inverse(before[i].rotation), after.rotation);
        EXPECT_NEAR(vec_length(position_sub(after.position, before[i].position)), 0, 1e-6);
        EXPECT_NEAR(vec_length((Vec3){turn.x, turn.y, turn.z}), 0, 1e-6);
        EXPECT(vec_is_zero(after.velocity) && vec_is_zero(after.angular_velocity));
    }
}

// A point on a bone's core, `along` from -1 to 1, and the radius about it.
static Vec3 core_point(const World *world, BodyId body, float along, float *radius) {
    ColliderDef collider = body_collider(world, body, 0);
    *radius = collider.shape->radius;
    return pose_apply(pose_on(world, body, collider.pose), (Vec3){0, along * collider.shape->half_height, 0});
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

TEST(it_weighs_what_a_man_does) {
    Yard yard = yard_create();
    Ragdoll ragdoll = stand(&yard, true);
    double mass = 0, moment = 0;
    for (uint32_t i = 0; i < RAGDOLL_BONES; i++) {
        BodyProperties bone = body_properties(yard.world, ragdoll.bodies[i]);
        mass += bone.mass;
        moment += bone.mass * (body_state(yard.world, ragdoll.bodies[i]).position.y + bone.centre_of_mass.y);
    }
    EXPECT_NEAR(mass, 73.9, 1e-4);
    // A standing adult's centre of mass is a little above half their height.
    EXPECT_NEAR(moment / mass / 1.772, 0.55, 0.03);
    yard_destroy(&yard);
}
END_TEST

TEST(its_bones_and_joints_form_a_named_tree) {
    Yard yard = yard_create();
    Ragdoll ragdoll = stand(&yard, false);
    ck_assert_str_eq(ragdoll_bone_name(0), "pelvis");
    ck_assert_str_eq(ragdoll_bone_name(HEAD), "head");
    for (uint32_t i = 0; i < RAGDOLL_JOINTS; i++) {
        JointDef joint = joint_definition(yard.world, ragdoll.joints[i]);
        bool parent_is_earlier = false;
        for (uint32_t j = 0; j <= i; j++) {
            parent_is_earlier |= joint.a == ragdoll.bodies[j];
            EXPECT(strcmp(ragdoll_bone_name(j), ragdoll_bone_name(i + 1)) != 0);
            EXPECT(j == i || strcmp(ragdoll_joint_name(j), ragdoll_joint_name(i)) != 0);
        }
        EXPECT(parent_is_earlier && joint.b == ragdoll.bodies[i + 1]);
        bool bends = strstr(ragdoll_joint_name(i), "elbow") || strstr(ragdoll_joint_name(i), "knee");
        EXPECT(joint.type == (bends ? JOINT_HINGE : JOINT_CONE_TWIST));
    }
    yard_destroy(&yard);
}
END_TEST

TEST(it_stands_on_its_position_with_joints_closed_and_bones_apart) {
    Yard yard = yard_create();
    RagdollDef def = {.position = {3, 2, -7}, .rotation = {0, 0.6F, 0, 0.8F}, .layer = 5};
    Ragdoll ragdoll = ragdoll_create(yard.world, &def);
    expect_joints_hold(yard.world, &ragdoll, 1e-5F, 1e-5F);

    Vec3 between_soles = {0, 0, 0};
    for (uint32_t i = 0; i < RAGDOLL_BONES; i++) {
        BodyId bone = ragdoll.bodies[i];
        EXPECT(body_properties(yard.world, bone).layer == def.layer);
        if (strstr(ragdoll_bone_name(i), "shin")) {
            float radius = 0;
            Vec3 sole = core_point(yard.world, bone, -1, &radius);
            sole.y -= radius;
            between_soles = vec_add_scaled(between_soles, sole, 0.5F);
        }
        for (uint32_t j = 0; j < i; j++)
            if (joint_definition(yard.world, ragdoll.joints[i - 1]).a != ragdoll.bodies[j])
                EXPECT(clearance(yard.world, bone, ragdoll.bodies[j]) > 0.01F);
    }
    EXPECT_NEAR(vec_length(vec_sub(between_soles, (Vec3){3, 2, -7})), 0, 1e-5);
    EXPECT_NEAR(body_state(yard.world, ragdoll.bodies[HEAD]).position.y, 2 + 1.672, 1e-5);
    yard_destroy(&yard);
}
END_TEST

TEST(off_it_holds_its_pose) {
    Yard yard = yard_create();
    Ragdoll ragdoll = stand(&yard, false);
    EXPECT(!ragdoll.enabled);
    expect_pose_held(&yard, &ragdoll);
    yard_destroy(&yard);
}
END_TEST

// The first round lets it go where it stands. The others drop it, turned at random.
TEST_ROUNDS(on_it_falls_and_comes_to_rest_in_one_piece, 12) {
    Yard yard = yard_create();
    Random random = {(uint64_t)_i};
    RagdollDef def = ragdoll_default_def();
    if (_i > 0) {
        def.position.y = random_between(&random, 2, 4);
        def.rotation = quat_normalize((Quat){random_between(&random, -1, 1), random_between(&random, -1, 1),
                                             random_between(&random, -1, 1), random_between(&random, -1, 1)});
    }
    Ragdoll ragdoll = ragdoll_create(yard.world, &def);
    yard_step(&yard, 5);
    ragdoll_toggle(yard.world, &ragdoll, true);
    EXPECT(ragdoll.enabled);
    // A head that hangs clear of the ground is a pendulum, whose swing the damping takes down by only a sixth a second.
    yard_step(&yard, 60 * SECOND);

    for (uint32_t i = 0; i < RAGDOLL_BONES; i++) {
        BodyState bone = body_state(yard.world, ragdoll.bodies[i]);
        ck_assert_msg(bone.asleep, "%s still moves at %g m/s", ragdoll_bone_name(i), vec_length(bone.velocity));
        EXPECT(bone.position.y > 0.03);
    }
    // Sitting or kneeling, its head would be above 0.8 m.
    EXPECT(body_state(yard.world, ragdoll.bodies[HEAD]).position.y < (_i == 0 ? 0.35 : 0.8));
    expect_joints_hold(yard.world, &ragdoll, 0.005F, 0.05F);
    yard_destroy(&yard);
}
END_TEST

TEST(turned_off_as_it_falls_it_stops_and_can_fall_again) {
    Yard yard = yard_create();
    Ragdoll ragdoll = stand(&yard, true);
    yard_step(&yard, SECOND / 2);
    EXPECT(body_state(yard.world, ragdoll.bodies[HEAD]).velocity.y < -0.5F);
    ragdoll_toggle(yard.world, &ragdoll, false);
    expect_pose_held(&yard, &ragdoll);

    double height = body_state(yard.world, ragdoll.bodies[HEAD]).position.y;
    ragdoll_toggle(yard.world, &ragdoll, true);
    yard_step(&yard, 3 * SECOND);
    EXPECT(body_state(yard.world, ragdoll.bodies[HEAD]).position.y < height - 0.3);
    yard_destroy(&yard);
}
END_TEST

TEST(it_outlives_a_lost_bone_and_leaves_nothing_behind) {
    Yard yard = yard_create();
    Ragdoll ragdoll = stand(&yard, false);
    EXPECT(world_counts(yard.world).bodies == 1 + RAGDOLL_BONES && world_counts(yard.world).joints == RAGDOLL_JOINTS);
    body_destroy(yard.world, ragdoll.bodies[HEAD]);
    ragdoll_toggle(yard.world, &ragdoll, true);
    EXPECT(body_properties(yard.world, ragdoll.bodies[RAGDOLL_BONES - 1]).type == BODY_DYNAMIC);
    yard_step(&yard, SECOND);
    ragdoll_destroy(yard.world, &ragdoll);
    EXPECT(world_counts(yard.world).bodies == 1 && world_counts(yard.world).joints == 0);
    yard_destroy(&yard);
}
END_TEST
