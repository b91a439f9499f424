// Hitting a ragdoll, moving it, and standing it up.
#include "daemon/service/rigs/ragdoll/commands.h"
#include "daemon/service/rigs/skateboard/type.h"

#include <stdio.h>

static bool find_bone(Call *call, const Rig *rig, const Value *bone, uint32_t *index, BoneState *state) {
    if (!blueprint_find_bone(blueprint_of(rig), bone->reference, "bone", index, call->refusal)) return false;
    return ragdoll_bone_state(call->realm->world, ragdoll_of(rig), *index, state) ||
           refuse(call->refusal, REFUSED_NOT_FOUND, "bone", "has been destroyed");
}

// In the simple mode a bone is only a place on the one body.
static bool hit_bone(Call *call, const Rig *rig, const RagdollImpulseParams *params) {
    World *world = call->realm->world;
    uint32_t index = 0;
    BoneState state;
    if (!find_bone(call, rig, &params->bone, &index, &state)) return false;
    const Bone *bone = &ragdoll_of(rig)->bones.items[index];
    BodyId body = bone->folded ? ragdoll_of(rig)->simple_body : bone->body;
    if (!body_exists(world, body) || body_type(world, body) != BODY_DYNAMIC)
        return refuse(call->refusal, REFUSED_INVALID, "bone", "is no longer a dynamic body");
    Position point =
        params->point.given ? value_position(&params->point) : ragdoll_bone_centre(world, bone, state.place);
    body_apply_impulse(world, body, value_vec(&params->impulse), params->point.given || bone->folded ? &point : NULL,
                       value_vec(&params->angular));
    return true;
}

bool ragdoll_impulse_command(Call *call, const void *given) {
    const RagdollImpulseParams *params = given;
    const Rig *rig = call_find_rig(call, RIG_RAGDOLL, &params->ragdoll);
    if (!rig) return false;
    if (ragdoll_of(rig)->mode == RAGDOLL_ANIMATED)
        return refuse(call->refusal, REFUSED_INVALID, "ragdoll", "is animated; toggle it on, or set its `mode`, first");
    if (params->bone.given) return hit_bone(call, rig, params);
    Position point = value_position(&params->point);
    ragdoll_apply_impulse(call->realm->world, ragdoll_of(rig), value_vec(&params->impulse),
                          params->point.given ? &point : NULL, value_vec(&params->angular));
    return true;
}

bool ragdoll_teleport_command(Call *call, const void *given) {
    const RagdollTeleportParams *params = given;
    Realm *realm = call->realm;
    Rig *rig = call_find_rig(call, RIG_RAGDOLL, &params->ragdoll);
    if (!rig) return false;
    uint32_t index = 0;
    BoneState from = {.place = ragdoll_place(realm->world, ragdoll_of(rig))};
    if (params->bone.given && !find_bone(call, rig, &params->bone, &index, &from)) return false;
    Placement to = {params->position.given ? value_position(&params->position) : from.place.position,
                    params->rotation.given ? value_quat(&params->rotation) : from.place.rotation};
    const Bone *bone = &ragdoll_of(rig)->bones.items[index];
    if (params->bone.given && !params->carry.flag && !bone->folded) {
        realm_teleport(realm, bone->body, to.position, to.rotation, params->keep_velocity.flag);
    } else {
        // A rider's feet would fling its skateboard after it.
        const Rig *board = skateboard_of_rider(realm, rig);
        if (board) realm_free_feet(realm, board);
        ragdoll_teleport(realm->world, ragdoll_of(rig), from.place, to, params->keep_velocity.flag);
        realm_rig_teleported(realm, rig);
    }
    return true;
}

static void put_detail(msgpack_packer *out, const Ragdoll *ragdoll, const GetUp *plan, StandingRoom room) {
    char detail[160] = "There is no ground below it.";
    if (plan->verdict == GET_UP_TOO_SOON)
        snprintf(detail, sizeof detail, "It fell less than %g s ago, and must wait %.3g s more.",
                 ragdoll->settings.get_up_delay, plan->wait);
    if (plan->verdict == GET_UP_TOO_FAST)
        snprintf(detail, sizeof detail, "It moves at %.3g m/s, and must slow to %g.", plan->speed,
                 ragdoll->settings.get_up_speed);
    if (plan->verdict == GET_UP_NO_ROOM)
        snprintf(detail, sizeof detail, "No ground within %g m is level enough and has %.3g m of free height.",
                 room.reach, room.height);
    put_string(out, "detail", plan->verdict == GET_UP_ALLOWED ? NULL : detail);
}

void report_get_up(msgpack_packer *out, const Ragdoll *ragdoll, const GetUp *plan, StandingRoom room) {
    bool allowed = plan->verdict == GET_UP_ALLOWED;
    msgpack_pack_map(out, 8);
    put_flag(out, "allowed", allowed);
    put_string(out, "reason", allowed ? NULL : schema_get_up_reason.choices[plan->verdict - GET_UP_TOO_SOON]);
    put_detail(out, ragdoll, plan, room);
    put_number(out, "wait", plan->wait);
    put_float(out, "speed", plan->speed);
    put_flag(out, "face_up", plan->face_up);
    if (allowed) {
        put_position(out, "position", plan->place.position);
        put_quat(out, "rotation", plan->place.rotation);
    } else {
        put_nil(out, "position");
        put_nil(out, "rotation");
    }
}

bool ragdoll_get_up_command(Call *call, const void *given) {
    const GetUpParams *params = given;
    Rig *rig = call_find_rig(call, RIG_RAGDOLL, &params->ragdoll);
    RagdollMode mode = params->mode.integer ? RAGDOLL_POWERED : RAGDOLL_ANIMATED;
    if (!rig || !check_ragdoll_mode(call->realm, rig, mode, call->refusal)) return false;
    Ragdoll *ragdoll = ragdoll_of(rig);
    StandingRoom room = {ragdoll->radius, ragdoll->height, (float)params->max_slope.number,
                         (float)params->reach.number};
    change_float(&room.radius, &params->radius);
    change_float(&room.height, &params->height);
    GetUp plan = ragdoll_plan_get_up(call->realm->world, ragdoll, room);
    report_get_up(call->out, ragdoll, &plan, room);
    if (plan.verdict != GET_UP_ALLOWED || params->dry_run.flag) return true;
    realm_set_ragdoll_mode(call->realm, rig, mode);
    ragdoll_stand(ragdoll, plan.place, params->seconds.number);
    return true;
}
