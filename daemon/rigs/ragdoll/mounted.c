// A ragdoll that rides something: which of its bones are streamed, and the pose that it shows.
#include "daemon/rigs/ragdoll/parts.h"

void ragdoll_mount(World *world, Ragdoll *ragdoll) {
    ragdoll_set_mode(world, ragdoll, RAGDOLL_POWERED);
    if (!joint_exists(world, ragdoll->drive)) {
        ragdoll->drive = 0;
        ragdoll_power_on(world, ragdoll);
    }
    if (!ragdoll->mounted) ragdoll->seconds_to_goal = 0;
    ragdoll->mounted = true;
    ragdoll->phase = POSE_MOVING;
}

void ragdoll_unmount(World *world, Ragdoll *ragdoll) {
    if (!ragdoll->mounted) return;
    ragdoll->mounted = false;
    for (Bone *bone = ragdoll->bones.items; bone < ragdoll->bones.items + ragdoll->bones.count; bone++) {
        bone->streamed = false;
        bone->streamed_share = 0;
    }
    ragdoll->model = ragdoll_place(world, ragdoll);
    ragdoll_hold(world, ragdoll);
    ragdoll_apply_strengths(world, ragdoll);
}

void ragdoll_release(Ragdoll *ragdoll, uint32_t bone) {
    if (!ragdoll->bones.items[bone].streamed) return;
    ragdoll->bones.items[bone].streamed = false;
    ragdoll->phase = POSE_MOVING;
}

bool ragdoll_advance_streams(const World *world, Ragdoll *ragdoll) {
    if (ragdoll->phase == POSE_RESTING) return false;
    float tick = 1 / world_settings(world)->tick_rate, step = tick / float_max(ragdoll->settings.blend_time, tick);
    float along = ragdoll_spend_tick(ragdoll, tick);
    bool moved = false;
    for (Bone *bone = ragdoll->bones.items; bone < ragdoll->bones.items + ragdoll->bones.count; bone++) {
        float share = float_clamp(bone->streamed_share + (bone->streamed ? step : -step), 0, 1);
        Quat *aim = &bone->bends[POSTURE_AIM].rotation, goal = bone->bends[POSTURE_GOAL].rotation;
        moved |= share != bone->streamed_share || !quat_equal(*aim, goal);
        bone->streamed_share = share;
        *aim = quat_mix(*aim, goal, along);
    }
    return moved;
}

Quat bone_blend_stream(const Bone *bone, Quat built_in) {
    float share = bone->streamed_share;
    if (share == 0) return built_in;
    return quat_mix(built_in, bone->bends[POSTURE_AIM].rotation, share * share * (3 - 2 * share));
}

void ragdoll_show(Ragdoll *ragdoll, Vec3 root, const Quat *rotations) {
    ragdoll->root_in_model = (Pose){root, rotations[0]};
    for (uint32_t i = 0; i < ragdoll->bones.count; i++) {
        Bone *bone = &ragdoll->bones.items[i];
        bool is_taken = bone->streamed || bone->streamed_share > 0;
        for (Posture posture = is_taken ? POSTURE_HELD : POSTURE_GOAL; posture < POSTURES; posture++)
            bone->bends[posture] = (Bend){rotations[i], NO_MOTION};
    }
}

void ragdoll_carry(Ragdoll *ragdoll, Placement model) {
    ragdoll->model = model;
    Placement root = placement_compose(model, ragdoll->root_in_model);
    for (Posture posture = 0; posture < POSTURES; posture++) ragdoll->roots[posture] = root;
}
