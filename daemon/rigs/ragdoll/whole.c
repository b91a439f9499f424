// A ragdoll taken as one thing: where it is, how it moves, and moving it.
#include "daemon/rigs/ragdoll/parts.h"

Position ragdoll_bone_centre(const World *world, const Bone *bone, Placement place) {
    return position_add(place.position, quat_rotate(place.rotation, body_properties(world, bone->body).centre_of_mass));
}

// Returns false for a bone that is gone.
static bool bulk_of_bone(const World *world, const Ragdoll *ragdoll, uint32_t index, Bulk *bulk) {
    BoneState state;
    if (!ragdoll_bone_state(world, ragdoll, index, &state)) return false;
    *bulk = bulk_of_body(world, ragdoll->bones.items[index].body, state.place, state.velocity, state.angular_velocity);
    return bulk->mass > 0;
}

Bulk ragdoll_bulk(const World *world, const Ragdoll *ragdoll, const bool *chosen) {
    Bulk parts[RAGDOLL_MAX_BONES];
    uint32_t count = 0;
    for (uint32_t i = 0; i < ragdoll->bones.count; i++)
        count += (!chosen || chosen[i]) && bulk_of_bone(world, ragdoll, i, &parts[count]);
    return bulk_join(parts, count);
}

Placement ragdoll_root(const World *world, const Ragdoll *ragdoll) {
    const Bone *bones = ragdoll->bones.items;
    BoneState state;
    for (uint32_t i = 0; i < ragdoll->bones.count; i++) {
        if (!ragdoll_bone_state(world, ragdoll, i, &state)) continue;
        if (i == 0) return state.place;
        return placement_compose(state.place, pose_compose(pose_inverse(bones[i].standing), bones[0].standing));
    }
    return ragdoll->roots[POSTURE_SHOWN];
}

// Lying on its front it would rise toward its head, and on its back toward its feet.
Quat ragdoll_upright(const World *world, const Ragdoll *ragdoll) {
    Quat standing = ragdoll->bones.items[0].standing.rotation;
    Quat model = quat_multiply(ragdoll_root(world, ragdoll).rotation, quat_inverse(standing));
    Vec3 up = world_up(world);
    Vec3 front = quat_rotate(model, (Vec3){0, 0, 1}), top = quat_rotate(model, (Vec3){0, 1, 0});
    Quat level = quat_between((Vec3){0, 1, 0}, up);
    Vec3 heading = quat_unrotate(level, vec_add_scaled(front, top, -vec_dot(front, up)));
    return quat_multiply(level, quat_from_turn((Vec3){0, angle_of(heading.x, heading.z), 0}));
}

// Along +Y of a frame.
static float lowest_point(const World *world, const Ragdoll *ragdoll, Placement frame) {
    float lowest = 0;
    for (uint32_t i = 0; i < ragdoll->bones.count; i++) {
        BoneState state;
        if (!ragdoll_bone_state(world, ragdoll, i, &state)) continue;
        BodyId body = ragdoll->bones.items[i].body;
        Pose pose = placement_within(frame, state.place);
        for (uint32_t k = body_collider_count(world, body); k-- > 0;) {
            ColliderDef collider = body_collider(world, body, k);
            lowest = float_min(lowest, shape_bounds(collider.shape, pose_compose(pose, collider.pose)).low.y);
        }
    }
    return lowest;
}

Placement ragdoll_place(const World *world, const Ragdoll *ragdoll) {
    if (ragdoll->mode == RAGDOLL_ANIMATED) return ragdoll->model;
    Placement root = ragdoll_root(world, ragdoll);
    Pose standing = ragdoll->bones.items[0].standing;
    root.rotation = ragdoll_upright(world, ragdoll);
    Vec3 feet = {-standing.position.x, lowest_point(world, ragdoll, root), -standing.position.z};
    return placement_compose(root, (Pose){feet, QUAT_IDENTITY});
}

Vec3 ragdoll_velocity(const World *world, const Ragdoll *ragdoll) {
    return ragdoll_bulk(world, ragdoll, NULL).velocity;
}

float ragdoll_speed(const World *world, const Ragdoll *ragdoll) {
    BoneState root;
    float speed = vec_length(ragdoll_velocity(world, ragdoll));
    return ragdoll_bone_state(world, ragdoll, 0, &root) ? float_max(speed, vec_length(root.velocity)) : speed;
}

static Placement carried(Placement place, Placement from, Placement to) {
    return placement_compose(to, placement_within(from, place));
}

static void carry_body(World *world, BodyId body, Placement from, Placement to, bool keep_velocity) {
    if (!body_exists(world, body)) return;
    BodyState state = body_state(world, body);
    Placement place = carried((Placement){state.position, state.rotation}, from, to);
    Quat turn = quat_multiply(to.rotation, quat_inverse(from.rotation));
    body_teleport(world, body, place.position, place.rotation, false);
    if (keep_velocity && body_type(world, body) == BODY_DYNAMIC)
        body_set_velocity(world, body, quat_rotate(turn, state.velocity), quat_rotate(turn, state.angular_velocity));
}

void ragdoll_teleport(World *world, Ragdoll *ragdoll, Placement from, Placement to, bool keep_velocity) {
    Quat turn = quat_multiply(to.rotation, quat_inverse(from.rotation));
    for (Bone *bone = ragdoll->bones.items; bone < ragdoll->bones.items + ragdoll->bones.count; bone++) {
        if (!bone->folded || !body_exists(world, ragdoll->simple_body))
            carry_body(world, bone->body, from, to, keep_velocity);
        bone->velocity = keep_velocity ? quat_rotate(turn, bone->velocity) : NO_MOTION;
        bone->angular_velocity = keep_velocity ? quat_rotate(turn, bone->angular_velocity) : NO_MOTION;
    }
    carry_body(world, ragdoll->simple_body, from, to, keep_velocity);
    ragdoll->model = carried(ragdoll->model, from, to);
    for (Posture posture = 0; posture < POSTURES; posture++)
        ragdoll->roots[posture] = carried(ragdoll->roots[posture], from, to);
    if (ragdoll->mode == RAGDOLL_POWERED) ragdoll_power_on(world, ragdoll);
}

static bool is_free(const World *world, BodyId body) {
    return body_exists(world, body) && body_type(world, body) == BODY_DYNAMIC && !body_state(world, body).disabled;
}

void ragdoll_apply_impulse(World *world, const Ragdoll *ragdoll, Vec3 impulse, const Position *point, Vec3 angular) {
    if (is_free(world, ragdoll->simple_body)) body_apply_impulse(world, ragdoll->simple_body, impulse, point, angular);
    bool moved[RAGDOLL_MAX_BONES];
    for (uint32_t i = 0; i < ragdoll->bones.count; i++) moved[i] = is_free(world, ragdoll->bones.items[i].body);
    Bulk whole = ragdoll_bulk(world, ragdoll, moved), part;
    if (whole.mass == 0) return;
    if (point) angular = vec_add(angular, vec_cross(position_sub(*point, whole.centre), impulse));
    Vec3 velocity = vec_scale(impulse, (float)(1 / whole.mass)), spin = bulk_spin_of(whole.inertia, angular);
    for (uint32_t i = 0; i < ragdoll->bones.count; i++) {
        if (!moved[i] || !bulk_of_bone(world, ragdoll, i, &part)) continue;
        Vec3 change = vec_add(velocity, vec_cross(spin, position_sub(part.centre, whole.centre)));
        body_apply_impulse(world, ragdoll->bones.items[i].body, vec_scale(change, (float)part.mass), NULL,
                           mat_apply(part.inertia, spin));
    }
}

static void launch_bone(const World *world, Ragdoll *ragdoll, uint32_t index, Position point, Vec3 velocity,
                        Vec3 spin) {
    Bulk part;
    if (!bulk_of_bone(world, ragdoll, index, &part)) return;
    ragdoll->bones.items[index].velocity = vec_add(velocity, vec_cross(spin, position_sub(part.centre, point)));
    ragdoll->bones.items[index].angular_velocity = spin;
    ragdoll->moved_at = world_counts(world).time;
}

void ragdoll_launch(const World *world, Ragdoll *ragdoll, Position point, Vec3 velocity, Vec3 angular_velocity) {
    for (uint32_t i = 0; i < ragdoll->bones.count; i++)
        launch_bone(world, ragdoll, i, point, velocity, angular_velocity);
}

void ragdoll_imitate(World *world, Ragdoll *ragdoll, const World *original_world, const Ragdoll *original,
                     const uint32_t *sources) {
    BoneTarget targets[RAGDOLL_MAX_BONES];
    Bulk motions[RAGDOLL_MAX_BONES];
    for (uint32_t i = 0; i < ragdoll->bones.count; i++) {
        BoneState state = {.place.rotation = QUAT_IDENTITY};
        bool found = sources[i] != NONE && bulk_of_bone(original_world, original, sources[i], &motions[i]) &&
                     ragdoll_bone_state(original_world, original, sources[i], &state);
        targets[i] = (BoneTarget){state.place, found, found};
        if (!found)
            motions[i] = i ? motions[ragdoll->bones.items[i].parent] : ragdoll_bulk(original_world, original, NULL);
    }
    BoneTarget model = {ragdoll_place(original_world, original), true, true};
    ragdoll_jump_to(world, ragdoll, &(RagdollPose){model, SPACE_WORLD, targets, 0});
    for (uint32_t i = 0; i < ragdoll->bones.count; i++)
        launch_bone(world, ragdoll, i, motions[i].centre, motions[i].velocity, motions[i].angular_velocity);
}
