#include "daemon/rigs/ragdoll.h"

// A stand-in for the friction of flesh and joints, in 1/s. Without it a fallen limb swings for a long time.
#define LINEAR_DAMPING 0.05F
#define ANGULAR_DAMPING 1.5F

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
} Bone;

typedef struct {
    const char *name;
    BoneIndex parent;
    JointType type;
    Vec3 pivot;
    Vec3 axis;       // a hinge bends about it; a cone twists about it, so it runs along the bone
    float low, high; // of that bend or twist, from the standing pose
    Vec3 cone;       // the middle of a cone's range
    float swing;
} Link;

// It stands at ease, with soft knees and one foot ahead: on straight legs, in perfect symmetry, it could balance.
static const Bone BONES[RAGDOLL_BONES] = {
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

// Link i holds bone i + 1. The cones of the waist, shoulders and hips lean the way that those joints reach furthest.
static const Link LINKS[RAGDOLL_JOINTS] = {
    {"waist", PELVIS, JOINT_CONE_TWIST, {0, 1.09F, 0}, {0, 1, 0}, -0.6F, 0.6F, {0, 1, 0.25F}, 0.65F},
    {"neck", CHEST, JOINT_CONE_TWIST, {0, 1.54F, 0.01F}, {0, 1, 0}, -1.22F, 1.22F, {0, 1, 0}, 0.7F},
    {"left_shoulder", CHEST, JOINT_CONE_TWIST, {0.21F, 1.44F, 0}, {0.12F, -1, 0}, -1.2F, 1.2F, {8, -3, 4}, 1.6F},
    {"left_elbow", LEFT_UPPER_ARM, JOINT_HINGE, {0.243F, 1.14F, 0}, {-1, 0, 0}, -0.15F, 2.3F, {0, 0, 0}, 0},
    {"right_shoulder", CHEST, JOINT_CONE_TWIST, {-0.21F, 1.44F, 0}, {-0.12F, -1, 0}, -1.2F, 1.2F, {-8, -3, 4}, 1.6F},
    {"right_elbow", RIGHT_UPPER_ARM, JOINT_HINGE, {-0.243F, 1.14F, 0}, {-1, 0, 0}, -0.15F, 2.3F, {0, 0, 0}, 0},
    {"left_hip", PELVIS, JOINT_CONE_TWIST, {0.1F, 0.92F, 0}, {0, -1, 0.19F}, -0.6F, 0.6F, {2, -8, 6}, 1},
    {"left_knee", LEFT_THIGH, JOINT_HINGE, {0.105F, 0.5F, 0.08F}, {1, 0, 0}, -0.23F, 2.1F, {0, 0, 0}, 0},
    {"right_hip", PELVIS, JOINT_CONE_TWIST, {-0.1F, 0.92F, 0}, {0, -1, 0.05F}, -0.6F, 0.6F, {-2, -8, 6}, 1},
    {"right_knee", RIGHT_THIGH, JOINT_HINGE, {-0.105F, 0.5F, 0.022F}, {1, 0, 0}, -0.23F, 2.1F, {0, 0, 0}, 0},
};

const char *ragdoll_bone_name(uint32_t bone) {
    return BONES[bone].name;
}

const char *ragdoll_joint_name(uint32_t joint) {
    return LINKS[joint].name;
}

RagdollDef ragdoll_default_def(void) {
    return (RagdollDef){.rotation = QUAT_IDENTITY};
}

// The shortest turn from one direction to another. Neither need be of unit length.
static Quat turn_between(Vec3 from, Vec3 to) {
    from = vec_normalize(from);
    to = vec_normalize(to);
    float cosine = vec_dot(from, to);
    if (cosine < -0.9999F) {
        Vec3 axis = vec_perpendicular(from);
        return (Quat){axis.x, axis.y, axis.z, 0};
    }
    Vec3 axis = vec_cross(from, to);
    return quat_normalize((Quat){axis.x, axis.y, axis.z, 1 + cosine});
}

static Vec3 bone_centre(const Bone *bone) {
    return vec_scale(vec_add(bone->from, bone->to), 0.5F);
}

static BodyId create_bone(World *world, const RagdollDef *def, const Bone *bone) {
    Vec3 span = vec_sub(bone->to, bone->from);
    Shape *shape = vec_is_zero(span) ? shape_sphere(bone->radius) : shape_capsule(bone->radius, vec_length(span) / 2);
    ColliderDef collider = collider_default_def(shape);
    // A capsule is the same either way up, so it is never turned by more than a right angle.
    collider.pose.rotation = turn_between((Vec3){0, 1, 0}, span.y < 0 ? vec_negate(span) : span);

    BodyDef body = body_default_def();
    body.type = def->enabled ? BODY_DYNAMIC : BODY_KINEMATIC;
    body.position = position_add(def->position, quat_rotate(def->rotation, bone_centre(bone)));
    body.rotation = def->rotation;
    body.mass = bone->mass;
    body.linear_damping = LINEAR_DAMPING;
    body.angular_damping = ANGULAR_DAMPING;
    body.layer = def->layer;
    body.colliders = &collider;
    body.collider_count = 1;
    BodyId id = body_create(world, &body);
    shape_release(shape);
    return id;
}

static JointId create_link(World *world, const Ragdoll *ragdoll, uint32_t index) {
    const Link *link = &LINKS[index];
    JointDef joint = joint_default_def(link->type, ragdoll->bodies[link->parent], ragdoll->bodies[index + 1]);
    Quat frame = turn_between((Vec3){1, 0, 0}, link->axis);
    joint.frame_a = (Pose){vec_sub(link->pivot, bone_centre(&BONES[link->parent])), frame};
    joint.frame_b = (Pose){vec_sub(link->pivot, bone_centre(&BONES[index + 1])), frame};
    joint.axes[TURN_X].low = link->low;
    joint.axes[TURN_X].high = link->high;
    if (link->type == JOINT_CONE_TWIST) {
        // The frames differ by a pure swing, so the standing pose has no twist.
        joint.frame_a.rotation = quat_multiply(turn_between(link->axis, link->cone), frame);
        joint.swing_limit[0] = joint.swing_limit[1] = link->swing;
    }
    return joint_create(world, &joint);
}

Ragdoll ragdoll_create(World *world, const RagdollDef *def) {
    Ragdoll ragdoll = {.enabled = def->enabled};
    for (uint32_t i = 0; i < RAGDOLL_BONES; i++) ragdoll.bodies[i] = create_bone(world, def, &BONES[i]);
    for (uint32_t i = 0; i < RAGDOLL_JOINTS; i++) ragdoll.joints[i] = create_link(world, &ragdoll, i);
    return ragdoll;
}

void ragdoll_toggle(World *world, Ragdoll *ragdoll, bool enabled) {
    ragdoll->enabled = enabled;
    for (uint32_t i = 0; i < RAGDOLL_BONES; i++) {
        BodyId body = ragdoll->bodies[i];
        if (!body_exists(world, body)) continue;
        body_set_type(world, body, enabled ? BODY_DYNAMIC : BODY_KINEMATIC);
        if (!enabled) body_set_velocity(world, body, (Vec3){0, 0, 0}, (Vec3){0, 0, 0});
    }
}

void ragdoll_destroy(World *world, const Ragdoll *ragdoll) {
    for (uint32_t i = 0; i < RAGDOLL_BONES; i++)
        if (body_exists(world, ragdoll->bodies[i])) body_destroy(world, ragdoll->bodies[i]);
}
