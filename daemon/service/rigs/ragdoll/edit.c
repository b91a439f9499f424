// Adds a ragdoll to a realm and changes its mode, which makes and destroys bodies and joints.
#include "daemon/service/rigs/ragdoll/type.h"

Rig *realm_add_ragdoll(Realm *realm, const RagdollDef *def, Blueprint *blueprint, Text name) {
    Rig *rig = realm_add_rig(realm, RIG_RAGDOLL, name, def->user_id);
    *ragdoll_state(rig) = (RagdollState){ragdoll_create(realm->world, def), .blueprint = blueprint_retain(blueprint)};
    const Bone *bones = ragdoll_of(rig)->bones.items;
    for (uint32_t i = 0; i < def->bone_count; i++) {
        PartName bone = rig_part_name(name, directory_name(&blueprint->bone_names, i));
        realm_adopt_body(realm, bones[i].body, text_of(bone.string), rig->id);
    }
    for (uint32_t i = 1; i < def->bone_count; i++) {
        PartName joint = rig_part_name(name, directory_name(&blueprint->joint_names, i - 1));
        realm_adopt_joint(realm, bones[i].joint, text_of(joint.string));
    }
    return rig;
}

void realm_ragdoll_motors_changed(Realm *realm, const Rig *rig) {
    for (uint32_t i = 0; i < ragdoll_of(rig)->bones.count; i++) {
        JointId id = i ? ragdoll_of(rig)->bones.items[i].joint : ragdoll_of(rig)->drive;
        if (joint_exists(realm->world, id)) realm_joint_changed(realm, id);
    }
}

// It goes without a name if that one is taken, or too long.
static void adopt_simple_body(Realm *realm, const Rig *rig) {
    PartName name = rig_part_name(realm_rig_name(realm, rig), text_of("body"));
    Text text = text_of(name.string);
    bool named = text.size <= MAX_NAME_SIZE && directory_find(&realm->names[OBJECT_BODY], text) == NONE;
    realm_adopt_body(realm, ragdoll_of(rig)->simple_body, named ? text : (Text){0}, rig->id);
}

void realm_set_ragdoll_mode(Realm *realm, Rig *rig, RagdollMode mode) {
    Ragdoll *ragdoll = ragdoll_of(rig);
    RagdollMode was = ragdoll->mode;
    if (mode == was) return;
    if (joint_exists(realm->world, ragdoll->drive)) realm_remove_joint(realm, ragdoll->drive);
    ragdoll_set_mode(realm->world, ragdoll, mode);
    if (ragdoll->drive) realm_adopt_joint(realm, ragdoll->drive, (Text){0});
    if (ragdoll->simple_body) adopt_simple_body(realm, rig);
    if (was == RAGDOLL_POWERED || mode == RAGDOLL_POWERED) realm_ragdoll_motors_changed(realm, rig);
    if (was == RAGDOLL_SIMPLE) realm_rig_teleported(realm, rig);
    BodyId bodies[RIG_MAX_BODIES];
    for (uint32_t i = 0, count = realm_rig_bodies(realm, rig, bodies); i < count; i++)
        realm_body_changed(realm, bodies[i], true);
    realm_rig_changed(realm, rig);
}
