#include "daemon/rigs/ragdoll/human.h"

#define DEGREE (PI / 180)

typedef enum {
    PELVIS,
    CHEST,
    HEAD,
    LEFT_UPPER_ARM,
    LEFT_FOREARM,
    RIGHT_UPPER_ARM,
    RIGHT_FOREARM,
    LEFT_THIGH,
    LEFT_SHIN,
    RIGHT_THIGH,
    RIGHT_SHIN,
} BoneIndex;

// A capsule by its caps' centres, or a sphere if they are one point.
typedef struct {
    const char *name;
    float mass, radius;
    Vec3 from, to;
} Limb;

typedef struct {
    const char *name;
    BoneIndex parent;
    Vec3 pivot;
    Vec3 axis;       // a hinge bends about it; a cone twists about it, so it runs along the bone
    float low, high; // of that bend or twist, from the standing pose
    Vec3 cone;       // the middle of a cone's range; a hinge has none
    float swing;
} Link;

// What a joint does besides holding.
typedef struct {
    float friction; // N·m: far too little to hold a limb up, and enough to stop it swinging
    Muscle muscle;
} Tissue;

// It stands at ease, with soft knees and one foot ahead: on straight legs, in perfect symmetry, it could balance.
static const Limb LIMBS[HUMAN_BONES] = {
    [PELVIS] = {"pelvis", 17, 0.12F, {-0.06F, 0.98F, 0}, {0.06F, 0.98F, 0}},
    [CHEST] = {"chest", 15, 0.15F, {0, 1.23F, 0}, {0, 1.37F, 0.01F}},
    [HEAD] = {"head", 6.1F, 0.1F, {0, 1.672F, 0.03F}, {0, 1.672F, 0.03F}},
    [LEFT_UPPER_ARM] = {"left_upper_arm", 2.1F, 0.05F, {0.21F, 1.43F, 0}, {0.24F, 1.18F, 0}},
    [LEFT_FOREARM] = {"left_forearm", 1.7F, 0.04F, {0.245F, 1.1F, 0.005F}, {0.27F, 0.8F, 0.05F}},
    [RIGHT_UPPER_ARM] = {"right_upper_arm", 2.1F, 0.05F, {-0.21F, 1.43F, 0}, {-0.24F, 1.18F, 0}},
    [RIGHT_FOREARM] = {"right_forearm", 1.7F, 0.04F, {-0.245F, 1.1F, 0.005F}, {-0.27F, 0.8F, 0.05F}},
    [LEFT_THIGH] = {"left_thigh", 7.5F, 0.075F, {0.1F, 0.86F, 0.01F}, {0.105F, 0.56F, 0.07F}},
    [LEFT_SHIN] = {"left_shin", 6.6F, 0.06F, {0.105F, 0.46F, 0.08F}, {0.11F, 0.06F, 0.06F}},
    [RIGHT_THIGH] = {"right_thigh", 7.5F, 0.075F, {-0.1F, 0.86F, 0}, {-0.105F, 0.56F, 0.02F}},
    [RIGHT_SHIN] = {"right_shin", 6.6F, 0.06F, {-0.105F, 0.46F, 0.015F}, {-0.11F, 0.06F, -0.06F}},
};

// The cones of the waist, shoulders and hips lean the way that those joints reach furthest.
static const Link LINKS[HUMAN_BONES] = {
    [CHEST] = {"waist", PELVIS, {0, 1.09F, 0}, {0, 1, 0}, -0.6F, 0.6F, {0, 1, 0.25F}, 0.65F},
    [HEAD] = {"neck", CHEST, {0, 1.54F, 0.01F}, {0, 1, 0}, -70 * DEGREE, 70 * DEGREE, {0, 1, 0}, NO_LIMIT},
    [LEFT_UPPER_ARM] = {"left_shoulder", CHEST, {0.21F, 1.44F, 0}, {0.12F, -1, 0}, -1.2F, 1.2F, {8, -3, 4}, 1.6F},
    [LEFT_FOREARM] = {"left_elbow", LEFT_UPPER_ARM, {0.243F, 1.14F, 0}, {-1, 0, 0}, -0.15F, 2.3F, {0, 0, 0}, 0},
    [RIGHT_UPPER_ARM] = {"right_shoulder", CHEST, {-0.21F, 1.44F, 0}, {-0.12F, -1, 0}, -1.2F, 1.2F, {-8, -3, 4}, 1.6F},
    [RIGHT_FOREARM] = {"right_elbow", RIGHT_UPPER_ARM, {-0.243F, 1.14F, 0}, {-1, 0, 0}, -0.15F, 2.3F, {0, 0, 0}, 0},
    [LEFT_THIGH] = {"left_hip", PELVIS, {0.1F, 0.92F, 0}, {0, -1, 0.19F}, -0.6F, 0.6F, {2, -8, 6}, 1.15F},
    [LEFT_SHIN] = {"left_knee", LEFT_THIGH, {0.105F, 0.5F, 0.08F}, {1, 0, 0}, -0.23F, 2.1F, {0, 0, 0}, 0},
    [RIGHT_THIGH] = {"right_hip", PELVIS, {-0.1F, 0.92F, 0}, {0, -1, 0.05F}, -0.6F, 0.6F, {-2, -8, 6}, 1.15F},
    [RIGHT_SHIN] = {"right_knee", RIGHT_THIGH, {-0.105F, 0.5F, 0.022F}, {1, 0, 0}, -0.23F, 2.1F, {0, 0, 0}, 0},
};

static const Tissue TISSUES[HUMAN_BONES] = {
    [CHEST] = {4, {2000, 150, 300}},        [HEAD] = {1, {150, 10, 40}},
    [LEFT_UPPER_ARM] = {1, {400, 30, 80}},  [LEFT_FOREARM] = {0.4F, {150, 8, 60}},
    [RIGHT_UPPER_ARM] = {1, {400, 30, 80}}, [RIGHT_FOREARM] = {0.4F, {150, 8, 60}},
    [LEFT_THIGH] = {3, {2000, 150, 300}},   [LEFT_SHIN] = {2, {1000, 50, 250}},
    [RIGHT_THIGH] = {3, {2000, 150, 300}},  [RIGHT_SHIN] = {2, {1000, 50, 250}},
};

const char *human_bone_name(uint32_t bone) {
    return LIMBS[bone].name;
}

const char *human_joint_name(uint32_t bone) {
    return LINKS[bone].name;
}

static ColliderDef collider_of(const Limb *limb) {
    Vec3 span = vec_sub(limb->to, limb->from);
    Shape *shape = vec_is_zero(span) ? shape_sphere(limb->radius) : shape_capsule(limb->radius, vec_length(span) / 2);
    ColliderDef collider = collider_default_def(shape);
    // A capsule is the same either way up, so it is never turned by more than a right angle.
    collider.pose.rotation = quat_between((Vec3){0, 1, 0}, span.y < 0 ? vec_negate(span) : span);
    return collider;
}

static void limit(JointAxis *axis, float low, float high) {
    axis->low = low;
    axis->high = high;
}

// The frame's +Y is forward and its +Z to the left, so the head tilts about the one and nods about the other.
static void shape_neck(JointDef *joint) {
    joint->frame_a.rotation = joint->frame_b.rotation = (Quat){0.5F, 0.5F, 0.5F, 0.5F};
    limit(&joint->axes[TURN_Y], -35 * DEGREE, 35 * DEGREE);
    limit(&joint->axes[TURN_Z], -40 * DEGREE, 45 * DEGREE);
}

static JointDef joint_of(BoneIndex bone) {
    const Link *link = &LINKS[bone];
    JointDef joint = joint_default_def(vec_is_zero(link->cone) ? JOINT_HINGE : JOINT_CONE_TWIST, 0, 0);
    joint.frame_a = joint.frame_b = (Pose){link->pivot, quat_between((Vec3){1, 0, 0}, link->axis)};
    limit(&joint.axes[TURN_X], link->low, link->high);
    joint.axes[TURN_X].friction = TISSUES[bone].friction;
    if (joint.type == JOINT_HINGE) return joint;
    // The frames differ by a pure swing, so the standing pose has no twist.
    joint.frame_a.rotation = quat_multiply(quat_between(link->axis, link->cone), joint.frame_b.rotation);
    joint.swing_limit[0] = joint.swing_limit[1] = link->swing;
    joint.axes[TURN_Y].friction = joint.axes[TURN_Z].friction = TISSUES[bone].friction;
    if (bone == HEAD) shape_neck(&joint);
    return joint;
}

void human_init(Human *human) {
    for (BoneIndex i = PELVIS; i <= RIGHT_SHIN; i++) {
        const Limb *limb = &LIMBS[i];
        human->colliders[i] = collider_of(limb);
        human->bones[i] = (BoneDef){.parent = i == PELVIS ? NONE : LINKS[i].parent,
                                    .pose = {vec_scale(vec_add(limb->from, limb->to), 0.5F), QUAT_IDENTITY},
                                    .mass = limb->mass,
                                    .colliders = &human->colliders[i],
                                    .collider_count = 1,
                                    .muscle = TISSUES[i].muscle};
        if (i != PELVIS) human->bones[i].joint = joint_of(i);
    }
}

void human_free(Human *human) {
    for (uint32_t i = 0; i < HUMAN_BONES; i++) shape_release(human->colliders[i].shape);
}
