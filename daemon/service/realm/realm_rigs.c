// Adds, changes and removes a realm's rigs.
#include "daemon/service/realm/realm.h"

#include <stdio.h>

PartName rig_part_name(Text rig, Text part) {
    PartName name;
    snprintf(name.string, sizeof name.string, "%.*s.%.*s", (int)rig.size, rig.data, (int)part.size, part.data);
    return name;
}

Rig *realm_add_rig(Realm *realm, const RagdollDef *def, Blueprint *blueprint, Text name) {
    uint64_t id = ++realm->last_rig_id;
    Rig added = {.id = id,
                 .user_id = def->user_id,
                 .revision = history_add(&realm->history, OBJECT_RIG, id),
                 .name = directory_add(&realm->names[OBJECT_RIG], name, id),
                 .blueprint = blueprint_retain(blueprint),
                 .ragdoll = ragdoll_create(realm->world, def)};
    map_set(&realm->rig_of_id, id, realm->rigs.count);
    array_push(&realm->rigs, added);
    const Bone *bones = added.ragdoll.bones.items;
    for (uint32_t i = 0; i < def->bone_count; i++) {
        PartName bone = rig_part_name(name, directory_name(&blueprint->bone_names, i));
        realm_adopt_body(realm, bones[i].body, text_of(bone.string), id);
    }
    for (uint32_t i = 1; i < def->bone_count; i++) {
        PartName joint = rig_part_name(name, directory_name(&blueprint->joint_names, i - 1));
        realm_adopt_joint(realm, bones[i].joint, text_of(joint.string));
    }
    return realm_rig(realm, id);
}

void rig_free(Rig *rig) {
    ragdoll_free(&rig->ragdoll);
    blueprint_release(rig->blueprint);
}

uint32_t realm_rig_bodies(const Realm *realm, const Rig *rig, BodyId bodies[RIG_MAX_BODIES]) {
    uint32_t count = 0;
    for (uint32_t i = 0; i <= rig->ragdoll.bones.count; i++) {
        bodies[count] = i < rig->ragdoll.bones.count ? rig->ragdoll.bones.items[i].body : rig->ragdoll.simple_body;
        count += realm_has_body(realm, bodies[count]);
    }
    return count;
}

void realm_rig_changed(Realm *realm, Rig *rig) {
    rig->revision = history_change(&realm->history, rig->revision);
}

void realm_rig_lost_body(Realm *realm, Rig *rig) {
    BodyId bodies[RIG_MAX_BODIES];
    if (realm_rig_bodies(realm, rig, bodies) > 0) {
        realm_rig_changed(realm, rig);
        return;
    }
    uint32_t index = map_get(&realm->rig_of_id, rig->id);
    history_remove(&realm->history, rig->revision);
    directory_remove(&realm->names[OBJECT_RIG], rig->name);
    rig_free(rig);
    map_set(&realm->rig_of_id, realm->rigs.items[realm->rigs.count - 1].id, index);
    map_remove(&realm->rig_of_id, rig->id);
    array_remove(&realm->rigs, index);
}

void realm_rig_lost_joint(Realm *realm, Rig *rig, JointId id) {
    bool was_its = rig->ragdoll.drive == id;
    for (uint32_t i = 1; i < rig->ragdoll.bones.count; i++) was_its |= rig->ragdoll.bones.items[i].joint == id;
    if (was_its) realm_rig_changed(realm, rig);
}

void realm_rig_teleported(Realm *realm, const Rig *rig) {
    BodyId bodies[RIG_MAX_BODIES];
    for (uint32_t i = realm_rig_bodies(realm, rig, bodies); i-- > 0;) realm_body_teleported(realm, bodies[i]);
}

void realm_rig_motors_changed(Realm *realm, const Rig *rig) {
    for (uint32_t i = 0; i < rig->ragdoll.bones.count; i++) {
        JointId id = i ? rig->ragdoll.bones.items[i].joint : rig->ragdoll.drive;
        if (!joint_exists(realm->world, id)) continue;
        JointInfo *info = &realm->joints.items[joint_slot(id)];
        info->revision = history_change(&realm->history, info->revision);
    }
}

// It goes without a name if that one is taken, or too long.
static void adopt_simple_body(Realm *realm, const Rig *rig) {
    PartName name = rig_part_name(directory_name(&realm->names[OBJECT_RIG], rig->name), text_of("body"));
    Text text = text_of(name.string);
    bool named = text.size <= MAX_NAME_SIZE && directory_find(&realm->names[OBJECT_BODY], text) == NONE;
    realm_adopt_body(realm, rig->ragdoll.simple_body, named ? text : (Text){0}, rig->id);
}

void realm_set_rig_mode(Realm *realm, Rig *rig, RagdollMode mode) {
    Ragdoll *ragdoll = &rig->ragdoll;
    RagdollMode was = ragdoll->mode;
    if (mode == was) return;
    if (joint_exists(realm->world, ragdoll->drive)) realm_remove_joint(realm, ragdoll->drive);
    ragdoll_set_mode(realm->world, ragdoll, mode);
    if (ragdoll->drive) realm_adopt_joint(realm, ragdoll->drive, (Text){0});
    if (ragdoll->simple_body) adopt_simple_body(realm, rig);
    if (was == RAGDOLL_POWERED || mode == RAGDOLL_POWERED) realm_rig_motors_changed(realm, rig);
    if (was == RAGDOLL_SIMPLE) realm_rig_teleported(realm, rig);
    BodyId bodies[RIG_MAX_BODIES];
    for (uint32_t i = 0, count = realm_rig_bodies(realm, rig, bodies); i < count; i++)
        realm_body_changed(realm, bodies[i], true);
    realm_rig_changed(realm, rig);
}

uint64_t realm_hash(const Realm *realm) {
    uint64_t hash = world_hash(realm->world);
    for (uint32_t i = 0; i < realm->rigs.count; i++) hash = ragdoll_hash(&realm->rigs.items[i].ragdoll, hash);
    return queue_hash(&realm->queue, hash);
}
