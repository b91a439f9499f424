#include "daemon/service/rigs/ragdoll/commands.h"

#include "daemon/service/draft/draft.h"

static bool get(Call *call, const void *given) {
    const Rig *rig = call_find_rig(call, RIG_RAGDOLL, &((const TargetParams *)given)->target);
    if (rig) report_ragdoll_reading(call->out, call->realm, rig);
    return rig != NULL;
}

static bool list(Call *call, const void *given) {
    return rig_list_command(call, RIG_RAGDOLL, "ragdolls", given);
}

static bool check_bone(const World *world, BodyId bone, BodyType type, Refusal *refusal) {
    BodyProperties properties = body_properties(world, bone);
    Array(ColliderDef) colliders = {0};
    for (uint32_t i = 0; i < properties.collider_count; i++) array_push(&colliders, body_collider(world, bone, i));
    uint32_t culprit = NONE;
    bool sound = check_colliders(type, colliders.items, colliders.count, properties.mass_given, &culprit, refusal);
    array_free(&colliders);
    return sound || refusal_within(refusal, "ragdoll");
}

bool check_ragdoll_mode(const Realm *realm, const Rig *rig, RagdollMode mode, Refusal *refusal) {
    uint32_t bones = 0, colliders = 0;
    for (uint32_t i = 0; i < ragdoll_of(rig)->bones.count; i++) {
        BodyId bone = ragdoll_of(rig)->bones.items[i].body;
        if (!body_exists(realm->world, bone)) continue;
        if (!check_bone(realm->world, bone, mode == RAGDOLL_ANIMATED ? BODY_KINEMATIC : BODY_DYNAMIC, refusal))
            return false;
        bones++;
        colliders += body_collider_count(realm->world, bone);
    }
    if (bones == 0) return refuse(refusal, REFUSED_INVALID, "ragdoll", "has no bones left");
    if (mode != RAGDOLL_SIMPLE) return realm_check_room(realm, 0, 0, mode == RAGDOLL_POWERED, refusal);
    if (colliders > MAX_BODY_COLLIDERS)
        return refuse(refusal, REFUSED_LIMIT, "mode", "one body has at most %d colliders, and its bones have %u",
                      MAX_BODY_COLLIDERS, colliders);
    return realm_check_room(realm, 1, colliders, 0, refusal);
}

static bool toggle(Call *call, const void *given) {
    const RagdollParams *params = given;
    Rig *rig = call_find_rig(call, RIG_RAGDOLL, &params->ragdoll);
    RagdollMode mode = params->enabled.flag ? RAGDOLL_LIMP : RAGDOLL_ANIMATED;
    if (!rig || !check_ragdoll_mode(call->realm, rig, mode, call->refusal)) return false;
    realm_set_ragdoll_mode(call->realm, rig, mode);
    return true;
}

static bool set(Call *call, const void *given) {
    const RagdollParams *params = given;
    Realm *realm = call->realm;
    Rig *rig = call_find_rig(call, RIG_RAGDOLL, &params->ragdoll);
    RagdollMode mode = (RagdollMode)params->mode.integer;
    if (!rig || !check_bone_strengths(blueprint_of(rig), params, call->refusal) ||
        (params->mode.given && !check_ragdoll_mode(realm, rig, mode, call->refusal)))
        return false;
    if (params->mode.given) realm_set_ragdoll_mode(realm, rig, mode);
    change_ragdoll_tuning(rig, params);
    ragdoll_apply_strengths(realm->world, ragdoll_of(rig));
    if (ragdoll_of(rig)->mode == RAGDOLL_POWERED) realm_ragdoll_motors_changed(realm, rig);
    realm_rig_changed(realm, rig);
    return true;
}

static bool release(Call *call, const void *given) {
    const PoseParams *params = given;
    const Rig *rig = call_find_rig(call, RIG_RAGDOLL, &params->ragdoll);
    if (!rig) return false;
    bool listed[RAGDOLL_MAX_BONES] = {0};
    for (uint32_t i = 0, bone = 0; i < object_count(params->bones.object); i++) {
        Reference reference = object_reference(&params->bones.object->via.array.ptr[i]);
        if (!blueprint_find_bone(blueprint_of(rig), reference, NULL, &bone, call->refusal))
            return refusal_at(call->refusal, i) || refusal_within(call->refusal, "bones");
        listed[bone] = true;
    }
    for (uint32_t i = 0; i < ragdoll_of(rig)->bones.count; i++)
        if (listed[i] || !params->bones.given) ragdoll_release(ragdoll_of(rig), i);
    return true;
}

static bool destroy(Call *call, const void *given) {
    return rig_destroy_command(call, RIG_RAGDOLL, given);
}

const Command ragdoll_commands[] = {
    {"ragdoll.create", ragdoll_create_command, PROLIFIC},
    {"ragdoll.spawn", ragdoll_spawn_command, ON_LOOP},
    {"ragdoll.get", get, CONFINED},
    {"ragdoll.list", list, CONFINED},
    {"ragdoll.toggle", toggle, CONFINED},
    {"ragdoll.set", set, CONFINED},
    {"ragdoll.pose", ragdoll_pose_command, CONFINED},
    {"ragdoll.set_poses", ragdoll_poses_command, CONFINED},
    {"ragdoll.release", release, CONFINED},
    {"ragdoll.impulse", ragdoll_impulse_command, CONFINED},
    {"ragdoll.teleport", ragdoll_teleport_command, CONFINED},
    {"ragdoll.get_up", ragdoll_get_up_command, CONFINED},
    {"ragdoll.destroy", destroy, CONFINED},
    {"ragdoll.define", ragdoll_define_command, CONFINED},
    {"ragdoll.undefine", ragdoll_undefine_command, CONFINED},
    {"ragdoll.definition", ragdoll_definition_command, CONFINED},
    {"ragdoll.definitions", ragdoll_definitions_command, CONFINED},
    {0},
};
