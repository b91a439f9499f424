// Making a ragdoll, and changing its mode.
#include "daemon/base/map.h"
#include "daemon/rigs/ragdoll/parts.h"

// s: an animated bone that has stood still for no longer than this has only been waiting for a late pose.
#define VELOCITY_MEMORY 0.04

static BodyId create_body(World *world, const RagdollDef *def, uint32_t index) {
    const BoneDef *bone = &def->bones[index];
    Placement place = placement_compose(def->place, bone->pose);
    BodyOptions options = body_default_options();
    options.solver_order = index + 1;
    BodyDef body = body_default_def();
    body.type = BODY_KINEMATIC;
    body.position = place.position;
    body.rotation = place.rotation;
    body.mass = bone->mass;
    body.layer = def->layer;
    body.user_id = def->user_id;
    body.colliders = bone->colliders;
    body.collider_count = bone->collider_count;
    body.options = &options;
    return body_create(world, &body);
}

static void join_to_parent(World *world, Ragdoll *ragdoll, const RagdollDef *def, uint32_t index) {
    Bone *bone = &ragdoll->bones.items[index];
    const Bone *parent = &ragdoll->bones.items[bone->parent];
    JointDef joint = def->bones[index].joint;
    joint.a = parent->body;
    joint.b = bone->body;
    joint.frame_a = pose_compose(pose_inverse(parent->standing), joint.frame_a);
    joint.frame_b = pose_compose(pose_inverse(bone->standing), joint.frame_b);
    joint.solver_order = index;
    joint.user_id = def->user_id;
    bone->joint = joint_create(world, &joint);
    bone->pivot_in_parent = joint.frame_a.position;
    bone->pivot_in_bone = joint.frame_b.position;
}

static void measure_standing_pose(Ragdoll *ragdoll, const RagdollDef *def) {
    Bounds whole = BOUNDS_EMPTY;
    for (const BoneDef *bone = def->bones; bone < def->bones + def->bone_count; bone++)
        for (uint32_t i = 0; i < bone->collider_count; i++) {
            const ColliderDef *collider = &bone->colliders[i];
            whole = bounds_union(whole, shape_bounds(collider->shape, pose_compose(bone->pose, collider->pose)));
        }
    Vec3 size = vec_sub(whole.high, whole.low);
    ragdoll->height = float_max(float_max(whole.high.y, size.y), 0.02F);
    ragdoll->radius = float_clamp(float_max(size.x, size.z), 0.02F, ragdoll->height) / 2;
}

Ragdoll ragdoll_create(World *world, const RagdollDef *def) {
    Ragdoll ragdoll = {.model = def->place,
                       .fell_at = -INFINITY,
                       .moved_at = -INFINITY,
                       .settings = {.blend_time = 0.3F, .get_up_delay = 2, .get_up_speed = 1}};
    array_reserve(&ragdoll.bones, def->bone_count);
    for (uint32_t i = 0; i < def->bone_count; i++) {
        const BoneDef *bone = &def->bones[i];
        array_push(&ragdoll.bones, (Bone){.body = create_body(world, def, i),
                                          .parent = bone->parent,
                                          .standing = bone->pose,
                                          .muscle = bone->muscle,
                                          .strength = 1});
        if (i > 0) join_to_parent(world, &ragdoll, def, i);
    }
    measure_standing_pose(&ragdoll, def);
    ragdoll_size_muscles(world, &ragdoll);
    ragdoll_hold(world, &ragdoll);
    ragdoll.seconds_blended = INFINITY;
    return ragdoll;
}

void ragdoll_free(Ragdoll *ragdoll) {
    array_free(&ragdoll->bones);
}

// A run of members that has no padding in it.
#define HASH_MEMBERS(seed, object, first, last)                                                                        \
    hash_bytes(seed, (const char *)(object) + offsetof(__typeof__(*(object)), first),                                  \
               offsetof(__typeof__(*(object)), last) + sizeof(object)->last - offsetof(__typeof__(*(object)), first))

uint64_t ragdoll_hash(const Ragdoll *ragdoll, uint64_t seed) {
    for (uint32_t i = 0; i < ragdoll->bones.count; i++)
        seed = HASH_MEMBERS(seed, &ragdoll->bones.items[i], body, streamed_share);
    return HASH_MEMBERS(seed, ragdoll, drive, mounted);
}

bool ragdoll_bone_state(const World *world, const Ragdoll *ragdoll, uint32_t index, BoneState *state) {
    const Bone *bone = &ragdoll->bones.items[index];
    if (!body_exists(world, bone->body)) return false;
    bool carried = bone->folded && body_exists(world, ragdoll->simple_body);
    BodyState body = body_state(world, carried ? ragdoll->simple_body : bone->body);
    *state = (BoneState){{body.position, body.rotation}, body.velocity, body.angular_velocity};
    if (carried) {
        state->place = placement_compose(state->place, bone->in_simple_body);
        state->velocity = body_velocity_at(world, body.id, ragdoll_bone_centre(world, bone, state->place));
    } else if (ragdoll->mode == RAGDOLL_ANIMATED && vec_is_zero(body.velocity) && vec_is_zero(body.angular_velocity) &&
               world_counts(world).time - ragdoll->moved_at <= VELOCITY_MEMORY) {
        state->velocity = bone->velocity;
        state->angular_velocity = bone->angular_velocity;
    }
    return true;
}

// Kinematic bones stop, and dynamic ones go on as they were going.
static void set_bone_types(World *world, Ragdoll *ragdoll, BodyType type) {
    for (uint32_t i = 0; i < ragdoll->bones.count; i++) {
        Bone *bone = &ragdoll->bones.items[i];
        BoneState state;
        if (!ragdoll_bone_state(world, ragdoll, i, &state)) continue;
        bone->velocity = state.velocity;
        bone->angular_velocity = state.angular_velocity;
        bool goes_on = type == BODY_DYNAMIC;
        body_set_type(world, bone->body, type);
        body_set_velocity(world, bone->body, goes_on ? state.velocity : NO_MOTION,
                          goes_on ? state.angular_velocity : NO_MOTION);
    }
    ragdoll->moved_at = world_counts(world).time;
}

void ragdoll_set_mode(World *world, Ragdoll *ragdoll, RagdollMode mode) {
    RagdollMode was = ragdoll->mode;
    if (mode == was) return;
    ragdoll_unmount(world, ragdoll);
    bool had_fallen = !ragdoll_follows_poses(ragdoll);
    if (was == RAGDOLL_POWERED) ragdoll_power_off(world, ragdoll);
    if (was == RAGDOLL_SIMPLE) ragdoll_unfold(world, ragdoll);
    if (had_fallen || (was == RAGDOLL_POWERED && ragdoll->bones.items[0].strength == 0))
        ragdoll->model = ragdoll_place(world, ragdoll);
    set_bone_types(world, ragdoll, mode == RAGDOLL_ANIMATED ? BODY_KINEMATIC : BODY_DYNAMIC);
    ragdoll->mode = mode;
    if (was != RAGDOLL_ANIMATED || mode != RAGDOLL_POWERED) ragdoll_hold(world, ragdoll);
    if (!had_fallen && !ragdoll_follows_poses(ragdoll)) ragdoll->fell_at = world_counts(world).time;
    if (mode == RAGDOLL_POWERED) ragdoll_power_on(world, ragdoll);
    if (mode == RAGDOLL_SIMPLE) ragdoll_fold(world, ragdoll);
}
