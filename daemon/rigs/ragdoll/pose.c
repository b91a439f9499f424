// The poses that a ragdoll is given, and how it moves through them.
#include "daemon/rigs/ragdoll/parts.h"

#include <string.h>

// Of a tick: a time this little over one is taken as one.
#define TICK_TOLERANCE 1e-4

static Placement place_on_parent(const Bone *bone, Placement parent, Bend bend) {
    Vec3 origin = vec_sub(vec_add(bone->pivot_in_parent, bend.gap), quat_rotate(bend.rotation, bone->pivot_in_bone));
    return placement_compose(parent, (Pose){origin, bend.rotation});
}

static Bend bend_of(const Bone *bone, Pose in_parent) {
    return (Bend){in_parent.rotation, vec_sub(pose_apply(in_parent, bone->pivot_in_bone), bone->pivot_in_parent)};
}

static Bend bend_mix(Bend from, Bend to, float share) {
    Vec3 way = vec_sub(to.gap, from.gap);
    bool arrives = share >= 1 || vec_length(way) < MIX_ARRIVAL;
    return (Bend){quat_mix(from.rotation, to.rotation, share), arrives ? to.gap : vec_add_scaled(from.gap, way, share)};
}

static void find_places(const Ragdoll *ragdoll, Posture posture, Placement *places) {
    places[0] = ragdoll->roots[posture];
    for (uint32_t i = 1; i < ragdoll->bones.count; i++) {
        const Bone *bone = &ragdoll->bones.items[i];
        places[i] = place_on_parent(bone, places[bone->parent], bone->bends[posture]);
    }
}

static void mix_postures(Ragdoll *ragdoll, Posture into, Posture from, Posture to, float share) {
    ragdoll->roots[into] = placement_mix(ragdoll->roots[from], ragdoll->roots[to], share);
    for (uint32_t i = 1; i < ragdoll->bones.count; i++) {
        Bend *bends = ragdoll->bones.items[i].bends;
        bends[into] = bend_mix(bends[from], bends[to], share);
    }
}

static void settle_on_goal(Ragdoll *ragdoll) {
    for (Posture posture = POSTURE_AIM; posture < POSTURES; posture++)
        mix_postures(ragdoll, posture, posture, POSTURE_GOAL, 1);
    ragdoll->phase = POSE_RESTING;
    ragdoll->seconds_to_goal = 0;
}

void ragdoll_hold(const World *world, Ragdoll *ragdoll) {
    Placement places[RAGDOLL_MAX_BONES];
    places[0] = ragdoll->roots[POSTURE_GOAL] = ragdoll_root(world, ragdoll);
    ragdoll->root_in_model = placement_within(ragdoll->model, places[0]);
    for (uint32_t i = 1; i < ragdoll->bones.count; i++) {
        Bone *bone = &ragdoll->bones.items[i];
        BoneState state;
        bool exists = ragdoll_bone_state(world, ragdoll, i, &state);
        places[i] = exists ? state.place : place_on_parent(bone, places[bone->parent], bone->bends[POSTURE_GOAL]);
        bone->bends[POSTURE_GOAL] = bend_of(bone, placement_within(places[bone->parent], places[i]));
    }
    settle_on_goal(ragdoll);
    ragdoll->seconds_blended = 0;
}

// A pose with all that it leaves out filled in from the goal before it.
typedef struct {
    Placement model;
    Pose root_in_model;
    Placement places[RAGDOLL_MAX_BONES];
    Bend bends[RAGDOLL_MAX_BONES];
} Goal;

// A target in the frame of `parent`. What it leaves out is meaningless.
static Pose target_within(Placement parent, Placement model, PoseSpace space, const BoneTarget *target) {
    if (space == SPACE_WORLD) return placement_within(parent, target->place);
    Pose given = {position_sub(target->place.position, (Position){0, 0, 0}), target->place.rotation};
    return space == SPACE_PARENT ? given : placement_within(parent, placement_compose(model, given));
}

static void find_root_goal(const Ragdoll *ragdoll, const RagdollPose *pose, Goal *goal) {
    goal->model = ragdoll->model;
    goal->root_in_model = ragdoll->root_in_model;
    if (pose->model.has_position) goal->model.position = pose->model.place.position;
    if (pose->model.has_rotation) goal->model.rotation = pose->model.place.rotation;
    const BoneTarget *root = pose->bones;
    // A model's frame that is never given keeps up with the root.
    if (root && root->has_position && pose->space == SPACE_WORLD && !pose->model.has_position) {
        Vec3 offset = quat_rotate(goal->model.rotation, ragdoll->bones.items[0].standing.position);
        goal->model.position = position_add(root->place.position, vec_negate(offset));
    }
    if (root) {
        Pose given = target_within(goal->model, goal->model, pose->space, root);
        if (root->has_position) goal->root_in_model.position = given.position;
        if (root->has_rotation) goal->root_in_model.rotation = given.rotation;
    }
    goal->places[0] = placement_compose(goal->model, goal->root_in_model);
}

static void find_goal(const Ragdoll *ragdoll, const RagdollPose *pose, Goal *goal) {
    find_root_goal(ragdoll, pose, goal);
    for (uint32_t i = 1; i < ragdoll->bones.count; i++) {
        const Bone *bone = &ragdoll->bones.items[i];
        const BoneTarget *target = pose->bones ? &pose->bones[i] : NULL;
        Placement parent = goal->places[bone->parent];
        Bend bend = bone->bends[POSTURE_GOAL];
        if (target && (target->has_position || target->has_rotation)) {
            Pose given = target_within(parent, goal->model, pose->space, target);
            if (!target->has_rotation) given.rotation = bend.rotation;
            bend = target->has_position ? bend_of(bone, given) : (Bend){given.rotation, NO_MOTION};
        }
        goal->bends[i] = bend;
        goal->places[i] = place_on_parent(bone, parent, bend);
    }
}

static void take_goal(Ragdoll *ragdoll, const RagdollPose *pose) {
    Goal goal;
    find_goal(ragdoll, pose, &goal);
    ragdoll->model = goal.model;
    ragdoll->root_in_model = goal.root_in_model;
    ragdoll->roots[POSTURE_GOAL] = goal.places[0];
    for (uint32_t i = 1; i < ragdoll->bones.count; i++) ragdoll->bones.items[i].bends[POSTURE_GOAL] = goal.bends[i];
}

// A mounted ragdoll goes where it is carried, so only rotations are taken.
static void take_streams(Ragdoll *ragdoll, const RagdollPose *pose) {
    Goal goal;
    find_goal(ragdoll, pose, &goal);
    goal.bends[0].rotation = goal.root_in_model.rotation;
    for (uint32_t i = 0; pose->bones && i < ragdoll->bones.count; i++) {
        if (!pose->bones[i].has_rotation) continue;
        ragdoll->bones.items[i].bends[POSTURE_GOAL] = (Bend){goal.bends[i].rotation, NO_MOTION};
        ragdoll->bones.items[i].streamed = true;
    }
}

void ragdoll_pose(Ragdoll *ragdoll, const RagdollPose *pose) {
    if (!ragdoll_follows_poses(ragdoll)) return;
    if (ragdoll->mounted)
        take_streams(ragdoll, pose);
    else
        take_goal(ragdoll, pose);
    ragdoll->seconds_to_goal = pose->seconds;
    ragdoll->phase = POSE_MOVING;
}

void ragdoll_stop(Ragdoll *ragdoll) {
    if (ragdoll->phase != POSE_MOVING || ragdoll->mounted) return;
    mix_postures(ragdoll, POSTURE_GOAL, POSTURE_GOAL, POSTURE_SHOWN, 1);
    settle_on_goal(ragdoll);
    ragdoll->model = placement_compose(ragdoll->roots[POSTURE_GOAL], pose_inverse(ragdoll->root_in_model));
    ragdoll->phase = POSE_STOPPING;
}

PoseReach ragdoll_reach_of(const Ragdoll *ragdoll, const RagdollPose *pose) {
    Goal goal;
    Placement shown[RAGDOLL_MAX_BONES];
    find_goal(ragdoll, pose, &goal);
    find_places(ragdoll, POSTURE_SHOWN, shown);
    PoseReach reach = {0, 0};
    for (uint32_t i = 0; i < ragdoll->bones.count; i++) {
        reach.travel = fmax(reach.travel, vec_length(position_sub(goal.places[i].position, shown[i].position)));
        reach.spread = fmax(reach.spread, vec_length(position_sub(goal.places[i].position, goal.model.position)));
    }
    return reach;
}

void ragdoll_stand(Ragdoll *ragdoll, Placement place, double seconds) {
    BoneTarget targets[RAGDOLL_MAX_BONES];
    memset(targets, 0, sizeof targets);
    for (uint32_t i = 0; i < ragdoll->bones.count; i++) {
        Pose standing = ragdoll->bones.items[i].standing;
        targets[i] = (BoneTarget){{position_add((Position){0, 0, 0}, standing.position), standing.rotation}, 1, 1};
    }
    ragdoll_pose(ragdoll, &(RagdollPose){{place, true, true}, SPACE_MODEL, targets, seconds});
}

void ragdoll_place_bones(World *world, const Ragdoll *ragdoll) {
    Placement places[RAGDOLL_MAX_BONES];
    find_places(ragdoll, POSTURE_SHOWN, places);
    for (uint32_t i = 0; i < ragdoll->bones.count; i++) {
        BodyId body = ragdoll->bones.items[i].body;
        if (body_exists(world, body)) body_teleport(world, body, places[i].position, places[i].rotation, false);
    }
}

void ragdoll_jump_to(World *world, Ragdoll *ragdoll, const RagdollPose *pose) {
    ragdoll_unmount(world, ragdoll);
    if (ragdoll->mode == RAGDOLL_LIMP) {
        ragdoll->model = ragdoll_place(world, ragdoll);
        ragdoll_hold(world, ragdoll);
    }
    take_goal(ragdoll, pose);
    settle_on_goal(ragdoll);
    ragdoll->seconds_blended = INFINITY;
    ragdoll->moved_at = -INFINITY;
    ragdoll_place_bones(world, ragdoll);
    if (ragdoll->mode == RAGDOLL_POWERED) ragdoll_power_on(world, ragdoll);
}

static bool is_at(const BodyState *body, Placement place) {
    return vec_is_zero(position_sub(body->position, place.position)) && quat_equal(body->rotation, place.rotation);
}

// Slower than this, in m/s and rad/s, a bone is only making up for rounding.
static bool barely_moves(const BodyState *body) {
    return vec_length(body->velocity) < 1e-3F && vec_length(body->angular_velocity) < 1e-3F;
}

// body_move_to would leave a bone with no velocity after the tick, and frames should show the one that it had. So a
// bone goes by that velocity alone, and is brought exactly to its place once it stops.
static void carry_bone(World *world, BodyId body, Placement place, bool stops) {
    BodyState state = body_state(world, body);
    if (is_at(&state, place)) {
        body_set_velocity(world, body, NO_MOTION, NO_MOTION);
        return;
    }
    body_move_to(world, body, place.position, place.rotation, 0);
    state = body_state(world, body);
    if (!stops && !barely_moves(&state)) body_set_velocity(world, body, state.velocity, state.angular_velocity);
}

static void carry_bones(World *world, Ragdoll *ragdoll, bool stops) {
    Placement places[RAGDOLL_MAX_BONES];
    find_places(ragdoll, POSTURE_SHOWN, places);
    for (uint32_t i = 0; i < ragdoll->bones.count; i++) {
        Bone *bone = &ragdoll->bones.items[i];
        if (!body_exists(world, bone->body) || body_type(world, bone->body) != BODY_KINEMATIC ||
            body_state(world, bone->body).disabled || body_is_follower(world, bone->body))
            continue;
        carry_bone(world, bone->body, places[i], stops);
        if (stops) continue;
        BodyState state = body_state(world, bone->body);
        bone->velocity = state.velocity;
        bone->angular_velocity = state.angular_velocity;
    }
    if (!stops) ragdoll->moved_at = world_counts(world).time + 1.0 / world_settings(world)->tick_rate;
}

float ragdoll_spend_tick(Ragdoll *ragdoll, double tick) {
    double left = ragdoll->seconds_to_goal;
    bool arrives = left <= tick * (1 + TICK_TOLERANCE);
    ragdoll->seconds_to_goal = arrives ? 0 : left - tick;
    return arrives ? 1 : (float)(tick / left);
}

// Returns whether the shown pose has reached the goal.
static bool approach_goal(Ragdoll *ragdoll, double tick) {
    mix_postures(ragdoll, POSTURE_AIM, POSTURE_AIM, POSTURE_GOAL, ragdoll_spend_tick(ragdoll, tick));

    ragdoll->seconds_blended += tick;
    bool blended = ragdoll->seconds_blended + tick * TICK_TOLERANCE >= ragdoll->settings.blend_time;
    float along = blended ? 1 : (float)(ragdoll->seconds_blended / ragdoll->settings.blend_time);
    if (blended) ragdoll->seconds_blended = INFINITY;
    mix_postures(ragdoll, POSTURE_SHOWN, POSTURE_HELD, POSTURE_AIM, along * along * (3 - 2 * along));
    return ragdoll->seconds_to_goal == 0 && blended;
}

void ragdoll_advance(World *world, Ragdoll *ragdoll) {
    if (ragdoll->phase == POSE_RESTING || ragdoll->mounted) return;
    bool stops = ragdoll->phase == POSE_STOPPING;
    Placement root_before = ragdoll->roots[POSTURE_SHOWN];
    if (stops)
        ragdoll->phase = POSE_RESTING;
    else if (approach_goal(ragdoll, 1.0 / world_settings(world)->tick_rate))
        ragdoll->phase = POSE_STOPPING;
    if (ragdoll->mode == RAGDOLL_ANIMATED)
        carry_bones(world, ragdoll, stops);
    else
        ragdoll_aim_motors(world, ragdoll, root_before);
}
