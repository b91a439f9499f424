// What a ragdoll needs in order to ride, and the measure of its legs.
#include "daemon/rigs/skateboard/rider_parts.h"

// m: of a thigh, and of a shin.
#define SHORTEST_BONE 0.01F
// The cosine of the widest angle between a knee's hinge and the model's X.
#define KNEE_ACROSS 0.7F
// rad: the least range of a knee, and of each turn of a hip.
#define LEAST_KNEE_RANGE 1.0F
#define LEAST_HIP_RANGE 0.5F

const char *rider_role_name(RiderRole role) {
    static const char *const names[RIDER_ROLES] = {
        "pelvis", "left_thigh", "right_thigh",    "left_shin",       "right_shin",   "left_foot",    "right_foot",
        "chest",  "head",       "left_upper_arm", "right_upper_arm", "left_forearm", "right_forearm"};
    return names[role];
}

Vec3 bone_pivot(const Bone *bone) {
    return pose_apply(bone->standing, bone->pivot_in_bone);
}

static Bounds standing_bounds(const World *world, const Bone *bone) {
    Bounds whole = {bone->standing.position, bone->standing.position};
    uint32_t count = body_exists(world, bone->body) ? body_collider_count(world, bone->body) : 0;
    for (uint32_t i = 0; i < count; i++) {
        ColliderDef collider = body_collider(world, bone->body, i);
        Bounds bounds = shape_bounds(collider.shape, pose_compose(bone->standing, collider.pose));
        whole = i == 0 ? bounds : bounds_union(whole, bounds);
    }
    return whole;
}

// The +X of its joint's frame.
static Vec3 standing_axis(const JointDef *joint, const Bone *bone) {
    return quat_rotate(quat_multiply(bone->standing.rotation, joint->frame_b.rotation), (Vec3){1, 0, 0});
}

// A shin without a foot is taken to end in a ball as wide as itself, on the line from the knee through its middle.
static void find_ankle(const World *world, const Bone *shin, Leg *leg) {
    Bounds bounds = standing_bounds(world, shin);
    Vec3 size = vec_sub(bounds.high, bounds.low), way = vec_sub(vec_add_scaled(bounds.low, size, 0.5F), leg->knee);
    leg->ankle_height = float_min(float_min(size.x, size.z), size.y) / 2;
    float drop = float_max(leg->knee.y - bounds.low.y - leg->ankle_height, 0);
    leg->ankle = vec_add_scaled(leg->knee, way, drop / float_max(-way.y, SHORTEST_BONE));
}

Leg rider_leg(const World *world, const Ragdoll *ragdoll, const uint32_t bones[RIDER_ROLES], uint32_t side) {
    const Bone *all = ragdoll->bones.items, *shin = &all[bones[ROLE_LEFT_SHIN + side]];
    JointDef knee = joint_definition(world, shin->joint);
    Vec3 axis = standing_axis(&knee, shin);
    Leg leg = {
        .hip = bone_pivot(&all[bones[ROLE_LEFT_THIGH + side]]), .knee = bone_pivot(shin), .knee_axis = {1, 0, 0}};
    if (fabsf(axis.x) > KNEE_ACROSS) leg.knee_axis = axis.x > 0 ? axis : vec_negate(axis);
    uint32_t foot = bones[ROLE_LEFT_FOOT + side];
    if (foot < ragdoll->bones.count) {
        leg.ankle = bone_pivot(&all[foot]);
        leg.ankle_height = float_max(leg.ankle.y - standing_bounds(world, &all[foot]).low.y, 0);
    } else {
        find_ankle(world, shin, &leg);
    }
    return leg;
}

float leg_length(const Leg *leg) {
    return vec_length(vec_sub(leg->knee, leg->hip)) + vec_length(vec_sub(leg->ankle, leg->knee));
}

static bool is_there(const World *world, const Ragdoll *ragdoll, uint32_t index) {
    if (index >= ragdoll->bones.count) return false;
    const Bone *bone = &ragdoll->bones.items[index];
    return body_exists(world, bone->body) && (index == 0 || joint_exists(world, bone->joint));
}

bool rider_is_able(const World *world, const Ragdoll *ragdoll, const Rider *rider) {
    for (RiderRole role = 0; role <= ROLE_RIGHT_SHIN; role++) {
        uint32_t index = rider->bones[role];
        if ((index == 0) != (role == ROLE_PELVIS) || !is_there(world, ragdoll, index)) return false;
        BodyId body = ragdoll->bones.items[index].body;
        if (body_type(world, body) != BODY_DYNAMIC || body_state(world, body).disabled) return false;
    }
    return true;
}

static bool slides(const World *world, JointId id) {
    JointDef joint = joint_definition(world, id);
    for (int axis = SLIDE_X; axis <= SLIDE_Z; axis++)
        if (!axis_is_locked_at_zero(&joint.axes[axis])) return true;
    return false;
}

static const char *role_fault(const World *world, const Ragdoll *ragdoll, const uint32_t *bones, RiderRole role) {
    uint32_t index = bones[role];
    if (index == NONE && role > ROLE_RIGHT_SHIN) return NULL;
    if (index >= ragdoll->bones.count) return "is not among the ragdoll's bones";
    for (RiderRole other = 0; other < role; other++)
        if (bones[other] == index) return "is a bone that has another role";
    if (role > ROLE_RIGHT_SHIN) return NULL;
    if (role == ROLE_PELVIS && index != 0) return "is not the ragdoll's root";
    if (!is_there(world, ragdoll, index)) return "has lost its body or its joint";
    return index != 0 && slides(world, ragdoll->bones.items[index].joint) ? "has a joint that slides" : NULL;
}

static float range_of(const JointDef *joint, JointAxisName axis) {
    float range = joint->axes[axis].high - joint->axes[axis].low;
    return axis == TURN_X ? range : float_min(range, 2 * joint->swing_limit[axis - TURN_Y]);
}

static bool turns_every_way(const JointDef *joint, float range) {
    return range_of(joint, TURN_X) >= range && range_of(joint, TURN_Y) >= range && range_of(joint, TURN_Z) >= range;
}

static const char *leg_fault(const World *world, const Ragdoll *ragdoll, const uint32_t *bones, uint32_t side,
                             RiderRole *role) {
    const Bone *all = ragdoll->bones.items, *shin = &all[bones[ROLE_LEFT_SHIN + side]];
    JointDef hip = joint_definition(world, all[bones[ROLE_LEFT_THIGH + side]].joint);
    JointDef knee = joint_definition(world, shin->joint);
    Leg leg = rider_leg(world, ragdoll, bones, side);
    *role = ROLE_LEFT_THIGH + side;
    if (!turns_every_way(&hip, LEAST_HIP_RANGE)) return "needs a joint that turns every way, through 0.5 rad or more";
    if (leg.hip.y - leg.knee.y < SHORTEST_BONE) return "does not stand with its hip above its knee";
    *role = ROLE_LEFT_SHIN + side;
    if (shin->parent != bones[ROLE_LEFT_THIGH + side]) return "is not a child of the thigh";
    bool is_across = fabsf(standing_axis(&knee, shin).x) > KNEE_ACROSS;
    if (is_across ? range_of(&knee, TURN_X) < LEAST_KNEE_RANGE : !turns_every_way(&knee, LEAST_KNEE_RANGE))
        return "needs a joint that bends about the model's X, through 1 rad or more";
    uint32_t foot = bones[ROLE_LEFT_FOOT + side];
    if (foot != NONE && all[foot].parent != bones[ROLE_LEFT_SHIN + side]) {
        *role = ROLE_LEFT_FOOT + side;
        return "is not a child of the shin";
    }
    return leg.knee.y - leg.ankle.y < SHORTEST_BONE ? "does not stand with its knee above its ankle" : NULL;
}

const char *rider_fault(const World *world, const Ragdoll *ragdoll, const uint32_t bones[RIDER_ROLES],
                        RiderRole *role) {
    for (*role = 0; *role < RIDER_ROLES; ++*role) {
        const char *fault = role_fault(world, ragdoll, bones, *role);
        if (fault) return fault;
    }
    const char *fault = leg_fault(world, ragdoll, bones, 0, role);
    return fault ? fault : leg_fault(world, ragdoll, bones, 1, role);
}
