#include "daemon/rigs/ragdoll/image.h"

#include "daemon/physics/api/image.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and members
#define PLACE(Row, title, member, cell)                                                                                \
    COLUMN(Row, title "_position", member.position, cell, WITHIN(IMAGE_REACH)),                                        \
        COLUMN(Row, title "_rotation", member.rotation, F32, UNIT_LENGTH)
#define BEND(title, posture)                                                                                           \
    COLUMN(Bone, title "_gap", bends[posture].gap, F32, WITHIN(IMAGE_REACH)),                                          \
        COLUMN(Bone, title "_rotation", bends[posture].rotation, F32, WITHIN(2))
// NOLINTEND(bugprone-macro-parentheses)

#define RAGDOLL(member, ...) COLUMN(Ragdoll, #member, member, __VA_ARGS__)
#define SETTING(member, ...) COLUMN(Ragdoll, #member, settings.member, __VA_ARGS__)
static const ColumnForm ragdoll_columns[] = {
    RAGDOLL(mode, U32, RANGE(0, RAGDOLL_SIMPLE)),
    RAGDOLL(phase, U32, RANGE(0, POSE_STOPPING)),
    RAGDOLL(drive, U64, ANY_ID),
    RAGDOLL(simple_body, U64, ANY_ID),
    PLACE(Ragdoll, "model", model, F64),
    PLACE(Ragdoll, "goal", roots[POSTURE_GOAL], F64),
    PLACE(Ragdoll, "aim", roots[POSTURE_AIM], F64),
    PLACE(Ragdoll, "held", roots[POSTURE_HELD], F64),
    PLACE(Ragdoll, "shown", roots[POSTURE_SHOWN], F64),
    PLACE(Ragdoll, "root_in_model", root_in_model, F32),
    RAGDOLL(seconds_to_goal, F64, WITHIN(1e9)),
    RAGDOLL(seconds_blended, F64, RANGE(0, INFINITY)),
    RAGDOLL(fell_at, F64, RANGE(-INFINITY, FLT_MAX)),
    RAGDOLL(moved_at, F64, RANGE(-INFINITY, FLT_MAX)),
    SETTING(blend_time, F32, RANGE(0, 3600)),
    SETTING(get_up_delay, F32, RANGE(0, 1e6)),
    SETTING(get_up_speed, F32, RANGE(0, 1e5)),
    RAGDOLL(lift, F32, RANGE(0, FLT_MAX)),
    RAGDOLL(radius, F32, RANGE(0, IMAGE_REACH)),
    RAGDOLL(height, F32, WITHIN(IMAGE_REACH)),
    RAGDOLL(mounted, U32, ANY_FLAG),
};
const TableForm ragdoll_table = {TABLE(Ragdoll, "ragdolls", ragdoll_columns, WORLD_MAX_BODIES)};

#define BONE(member, ...) COLUMN(Bone, #member, member, __VA_ARGS__)
static const ColumnForm bone_columns[] = {
    BONE(body, U64, ANY_ID),
    BONE(joint, U64, ANY_ID),
    BONE(folded, U32, ANY_FLAG),
    PLACE(Bone, "standing", standing, F32),
    COLUMN(Bone, "folded_position", in_simple_body.position, F32, WITHIN(IMAGE_REACH)),
    COLUMN(Bone, "folded_rotation", in_simple_body.rotation, F32, WITHIN(2)),
    BONE(pivot_in_parent, F32, WITHIN(IMAGE_REACH)),
    BONE(pivot_in_bone, F32, WITHIN(IMAGE_REACH)),
    BONE(muscle, F32, RANGE(0, FLT_MAX)),
    BONE(strength, F32, RANGE(0, 100)),
    BEND("goal", POSTURE_GOAL),
    BEND("aim", POSTURE_AIM),
    BEND("held", POSTURE_HELD),
    BEND("shown", POSTURE_SHOWN),
    BONE(angles, F32, WITHIN(1e9)),
    BONE(velocity, F32, WITHIN(IMAGE_SPEED)),
    BONE(angular_velocity, F32, WITHIN(IMAGE_SPEED)),
    BONE(streamed, U32, ANY_FLAG),
    BONE(streamed_share, F32, RANGE(0, 1)),
};
const TableForm bone_table = {TABLE(Bone, "bones", bone_columns, WORLD_MAX_COLLIDERS)};

static bool is_or_was_joint(const World *world, JointId id, BodyId b) {
    return joint_exists(world, id) ? joint_definition(world, id).b == b : joint_was_destroyed(world, id);
}

// Those that are not in use are zero, so their columns cannot ask for this.
static bool is_rotation(Quat q) {
    return fabsf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) < UNIT_TOLERANCE;
}

const char *ragdoll_fault(const World *world, const Ragdoll *ragdoll) {
    if (ragdoll->simple_body && (ragdoll->mode != RAGDOLL_SIMPLE || !body_is_or_was(world, ragdoll->simple_body)))
        return "it cannot have that simple body";
    if (ragdoll->drive &&
        (ragdoll->mode != RAGDOLL_POWERED || !is_or_was_joint(world, ragdoll->drive, ragdoll->bones.items[0].body)))
        return "it cannot have that drive";
    if (ragdoll->mounted && ragdoll->mode != RAGDOLL_POWERED) return "it is mounted, but not powered";
    for (uint32_t i = 0; i < ragdoll->bones.count; i++) {
        const Bone *bone = &ragdoll->bones.items[i];
        if (!body_is_or_was(world, bone->body)) return "a bone has a body that the world never had";
        if (i == 0 ? bone->joint != 0 : !is_or_was_joint(world, bone->joint, bone->body))
            return "a bone has a joint that is not its own";
        if (bone->folded && (!ragdoll->simple_body || !is_rotation(bone->in_simple_body.rotation)))
            return "a bone has no place in a simple body";
        for (int posture = 0; (i > 0 || ragdoll->mounted) && posture < POSTURES; posture++)
            if (!is_rotation(bone->bends[posture].rotation)) return "a bone's pose has no rotation";
    }
    return NULL;
}
