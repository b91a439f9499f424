#include "daemon/service/commands/reports.h"
#include "daemon/service/draft.h"

#include <stdio.h>

typedef struct {
    char string[2 * MAX_NAME_SIZE];
} PartName;

static PartName part_name(Text ragdoll, ObjectKind kind, uint32_t part) {
    PartName name;
    snprintf(name.string, sizeof name.string, "%.*s.%s", (int)ragdoll.size, ragdoll.data,
             kind == OBJECT_BODY ? ragdoll_bone_name(part) : ragdoll_joint_name(part));
    return name;
}

static bool check_part_names(const Realm *realm, Text ragdoll, ObjectKind kind, uint32_t count, Refusal *refusal) {
    for (uint32_t i = 0; i < count; i++) {
        PartName name = part_name(ragdoll, kind, i);
        if (strlen(name.string) > MAX_NAME_SIZE)
            return refuse(refusal, REFUSED_INVALID, "name", "with \"%s\" after it, it must fit in %d bytes",
                          name.string + ragdoll.size, MAX_NAME_SIZE);
        if (!realm_check_name(realm, kind, text_of(name.string), refusal)) return false;
    }
    return true;
}

static void add_ragdoll(Call *call, const RagdollParams *params, const RagdollDef *def) {
    Realm *realm = call->realm;
    Text name = params->name.text;
    Ragdoll ragdoll = ragdoll_create(realm->world, def);
    uint64_t id = realm_add_rig(realm, &ragdoll, name, params->user_id.integer);
    msgpack_pack_map(call->out, 2);
    put_integer(call->out, "id", id);
    put_list(call->out, "bodies", RAGDOLL_BONES);
    for (uint32_t i = 0; i < RAGDOLL_BONES; i++) {
        PartName bone = part_name(name, OBJECT_BODY, i);
        body_set_user_id(realm->world, ragdoll.bodies[i], params->user_id.integer);
        realm_adopt_body(realm, ragdoll.bodies[i], text_of(bone.string), id);
        msgpack_pack_uint64(call->out, ragdoll.bodies[i]);
    }
    for (uint32_t i = 0; i < RAGDOLL_JOINTS; i++) {
        PartName joint = part_name(name, OBJECT_JOINT, i);
        realm_adopt_joint(realm, ragdoll.joints[i], text_of(joint.string));
    }
}

static bool create(Call *call, const void *given) {
    const RagdollParams *params = given;
    Realm *realm = call->realm;
    RagdollDef def = ragdoll_default_def();
    def.position = value_position(&params->position);
    def.rotation = value_quat(&params->rotation);
    def.enabled = params->enabled.flag;
    Draft draft = draft_begin(realm, call->builds, call->refusal);
    bool sound = realm_check_name(realm, OBJECT_RIG, params->name.text, call->refusal) &&
                 check_part_names(realm, params->name.text, OBJECT_BODY, RAGDOLL_BONES, call->refusal) &&
                 check_part_names(realm, params->name.text, OBJECT_JOINT, RAGDOLL_JOINTS, call->refusal) &&
                 realm_check_room(realm, RAGDOLL_BONES, RAGDOLL_BONES, RAGDOLL_JOINTS, call->refusal) &&
                 draft_layer(&draft, params->layer.text, "layer", &def.layer);
    if (sound) {
        draft_commit(&draft);
        add_ragdoll(call, params, &def);
    }
    draft_free(&draft);
    return sound;
}

static Rig *find_ragdoll(Call *call, const Value *ragdoll) {
    uint64_t id = 0;
    bool found = realm_find(call->realm, OBJECT_RIG, ragdoll->reference, "ragdoll", &id, call->refusal);
    return found ? realm_rig(call->realm, id) : NULL;
}

static bool get(Call *call, const void *given) {
    const Rig *rig = find_ragdoll(call, &((const TargetParams *)given)->target);
    if (rig) report_rig(call->out, call->realm, rig->id, 0);
    return rig != NULL;
}

// A bone is an ordinary body, and `body.set` may have given it colliders that its new type cannot carry.
static bool check_bone(const World *world, BodyId bone, BodyType type, Refusal *refusal) {
    BodyProperties properties = body_properties(world, bone);
    Array(ColliderDef) colliders = {0};
    for (uint32_t i = 0; i < properties.collider_count; i++) array_push(&colliders, body_collider(world, bone, i));
    uint32_t culprit = NONE;
    bool sound = check_colliders(type, colliders.items, colliders.count, properties.mass_given, &culprit, refusal);
    array_free(&colliders);
    return sound || refusal_within(refusal, "ragdoll");
}

static bool toggle(Call *call, const void *given) {
    const ToggleParams *params = given;
    Realm *realm = call->realm;
    Rig *rig = find_ragdoll(call, &params->ragdoll);
    if (!rig) return false;
    const BodyId *bones = rig->ragdoll.bodies;
    BodyType type = params->enabled.flag ? BODY_DYNAMIC : BODY_KINEMATIC;
    for (uint32_t i = 0; i < RAGDOLL_BONES; i++)
        if (body_exists(realm->world, bones[i]) && !check_bone(realm->world, bones[i], type, call->refusal))
            return false;
    ragdoll_toggle(realm->world, &rig->ragdoll, params->enabled.flag);
    rig->revision = history_change(&realm->history, rig->revision);
    for (uint32_t i = 0; i < RAGDOLL_BONES; i++)
        if (body_exists(realm->world, bones[i])) realm_body_changed(realm, bones[i], true);
    return true;
}

static bool destroy(Call *call, const void *given) {
    const Rig *rig = find_ragdoll(call, &((const TargetParams *)given)->target);
    if (!rig) return false;
    Ragdoll ragdoll = rig->ragdoll;
    for (uint32_t i = 0; i < RAGDOLL_BONES; i++)
        if (body_exists(call->realm->world, ragdoll.bodies[i])) realm_remove_body(call->realm, ragdoll.bodies[i]);
    return true;
}

const Command ragdoll_commands[] = {
    {"ragdoll.create", create, CONFINED},
    {"ragdoll.get", get, CONFINED},
    {"ragdoll.toggle", toggle, CONFINED},
    {"ragdoll.destroy", destroy, CONFINED},
    {0},
};
