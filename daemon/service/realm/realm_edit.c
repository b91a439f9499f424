// Adds, changes and removes a realm's objects.
#include "daemon/service/realm/realm.h"

#include "daemon/base/memory.h"
#include "daemon/physics/api/soft.h"

static uint32_t add_name(Realm *realm, ObjectKind kind, Text name, uint64_t id) {
    return name.size ? directory_add(&realm->names[kind], name, id) : NONE;
}

static void notify(Realm *realm, BodyId id, bool rebuilt) {
    if (realm->followers) array_push(&realm->notices, (Notice){body_slot(id), rebuilt});
}

// The engine has taken them along with the body.
static void notify_followers(Realm *realm, BodyId id) {
    if (!realm->followers) return;
    uint32_t count = 0;
    const uint32_t *slots = body_followers(realm->world, id, &count);
    BodyState state;
    for (uint32_t i = 0; i < count; i++)
        if (world_body_in_slot(realm->world, slots[i], &state) && state.teleported) notify(realm, state.id, false);
}

void realm_expect_body(Realm *realm, BodyId id) {
    while (realm->bodies.count <= body_slot(id)) array_push(&realm->bodies, (BodyInfo){0});
    *realm_body(realm, id) = (BodyInfo){.name = NONE};
}

static BodyExtras *own_extras(Realm *realm, BodyId id) {
    BodyInfo *info = realm_body(realm, id);
    if (!info->extras) info->extras = slots_take(&realm->extra_slots);
    if (info->extras == realm->extras.count) array_push(&realm->extras, (BodyExtras){0});
    return &realm->extras.items[info->extras];
}

static void drop_extras(Realm *realm, BodyInfo *info) {
    if (!info->extras) return;
    free(realm->extras.items[info->extras].user_data);
    realm->extras.items[info->extras] = (BodyExtras){0};
    slots_give_back(&realm->extra_slots, info->extras);
    info->extras = 0;
}

static void register_body(Realm *realm, BodyId id, Text name, uint64_t rig) {
    BodyInfo *info = realm_body(realm, id);
    info->name = add_name(realm, OBJECT_BODY, name, id);
    info->revision = history_add(&realm->history, OBJECT_BODY, id);
    if (rig) own_extras(realm, id)->rig = rig;
    publisher_add(&realm->publisher, body_slot(id));
    notify(realm, id, true);
    realm_log_creation(realm, id);
}

// Returns whether any shape was swapped.
static bool use_shapes(Realm *realm, ColliderDef *colliders, uint32_t count) {
    bool swapped = false;
    for (uint32_t i = 0; i < count; i++) {
        Shape *shared = library_use(&realm->catalog.shapes, colliders[i].shape);
        swapped |= shared != colliders[i].shape;
        colliders[i].shape = shared;
    }
    return swapped;
}

void realm_release_shapes(Realm *realm, BodyId id) {
    uint32_t count = body_collider_count(realm->world, id);
    for (uint32_t i = 0; i < count; i++)
        library_release(&realm->catalog.shapes, body_collider(realm->world, id, i).shape);
}

BodyId realm_add_body(Realm *realm, BodyDef def, ColliderDef *colliders, Text name) {
    use_shapes(realm, colliders, def.collider_count);
    def.colliders = colliders;
    BodyId id = body_create(realm->world, &def);
    register_body(realm, id, name, 0);
    return id;
}

void realm_adopt_shapes(Realm *realm, BodyId id) {
    uint32_t count = body_collider_count(realm->world, id);
    ColliderDef *colliders = memory_resize(NULL, count, sizeof *colliders);
    for (uint32_t i = 0; i < count; i++) colliders[i] = body_collider(realm->world, id, i);
    if (use_shapes(realm, colliders, count)) body_set_colliders(realm->world, id, colliders, count);
    free(colliders);
}

void realm_adopt_body(Realm *realm, BodyId id, Text name, uint64_t rig) {
    realm_adopt_shapes(realm, id);
    register_body(realm, id, name, rig);
}

void realm_give_body_to_rig(Realm *realm, BodyId id, uint64_t rig) {
    own_extras(realm, id)->rig = rig;
    realm_body_changed(realm, id, false);
}

void realm_set_colliders(Realm *realm, BodyId id, ColliderDef *colliders, uint32_t count) {
    use_shapes(realm, colliders, count);
    realm_release_shapes(realm, id);
    body_set_colliders(realm->world, id, colliders, count);
}

void realm_add_collider(Realm *realm, BodyId id, ColliderDef collider) {
    use_shapes(realm, &collider, 1);
    body_add_collider(realm->world, id, &collider);
    realm_body_changed(realm, id, true);
}

void realm_set_collider(Realm *realm, BodyId id, uint32_t index, ColliderDef collider) {
    use_shapes(realm, &collider, 1);
    library_release(&realm->catalog.shapes, body_collider(realm->world, id, index).shape);
    body_set_collider(realm->world, id, index, &collider);
    realm_body_changed(realm, id, true);
}

void realm_remove_collider(Realm *realm, BodyId id, uint32_t index) {
    library_release(&realm->catalog.shapes, body_collider(realm->world, id, index).shape);
    body_remove_collider(realm->world, id, index);
    realm_body_changed(realm, id, true);
}

void realm_set_body_name(Realm *realm, BodyId id, Text name) {
    BodyInfo *info = realm_body(realm, id);
    directory_remove(&realm->names[OBJECT_BODY], info->name);
    info->name = add_name(realm, OBJECT_BODY, name, id);
}

static int append_user_data(void *context, const char *bytes, size_t size) {
    BodyExtras *extras = context;
    extras->user_data = memory_resize(extras->user_data, extras->user_data_size + size, 1);
    if (size) memcpy(extras->user_data + extras->user_data_size, bytes, size);
    extras->user_data_size += (uint32_t)size;
    return 0;
}

void realm_set_user_data(Realm *realm, BodyId id, const msgpack_object *data) {
    BodyExtras *extras = own_extras(realm, id);
    extras->user_data_size = 0;
    msgpack_pack_object(&(msgpack_packer){extras, append_user_data}, *data);
}

void realm_teleport(Realm *realm, BodyId id, Position position, Quat rotation, bool keep_velocity) {
    body_teleport(realm->world, id, position, rotation, keep_velocity);
    realm_body_teleported(realm, id);
}

void realm_follow(Realm *realm, BodyId id, const FollowDef *def) {
    body_follow(realm->world, id, def);
    realm_body_changed(realm, id, false);
    if (body_state(realm->world, id).teleported) notify(realm, id, false);
    notify_followers(realm, id);
}

void realm_body_teleported(Realm *realm, BodyId id) {
    notify(realm, id, false);
    notify_followers(realm, id);
}

void realm_body_changed(Realm *realm, BodyId id, bool felt) {
    BodyInfo *info = realm_body(realm, id);
    info->revision = history_change(&realm->history, info->revision);
    if (!felt) return;
    notify(realm, id, true);
    notify_followers(realm, id);
}

void realm_forget_joint(Realm *realm, JointId id) {
    const JointInfo *info = &realm->joints.items[joint_slot(id)];
    Rig *rig = realm_rig(realm, realm_extras(realm, joint_definition(realm->world, id).b)->rig);
    history_remove(&realm->history, info->revision);
    directory_remove(&realm->names[joint_kind(joint_type(realm->world, id))], info->name);
    if (rig) realm_rig_lost_joint(realm, rig, id);
}

// Their reports are about to lose a leader.
static void revise_followers(Realm *realm, BodyId leader) {
    uint32_t count = 0;
    const uint32_t *slots = body_followers(realm->world, leader, &count);
    BodyState state;
    for (uint32_t i = 0; i < count; i++) {
        world_body_in_slot(realm->world, slots[i], &state);
        FollowDef def = body_following(realm->world, state.id);
        if (def.position_leader == leader || def.rotation_leader == leader) realm_body_changed(realm, state.id, false);
    }
}

void realm_forget_body(Realm *realm, BodyId id) {
    revise_followers(realm, id);
    for (JointId joint = 0; (joint = body_next_joint(realm->world, id, joint));) realm_forget_joint(realm, joint);
    BodyInfo *info = realm_body(realm, id);
    Rig *rig = realm_rig(realm, realm_extras(realm, id)->rig);
    realm_release_shapes(realm, id);
    publisher_remove(&realm->publisher, body_slot(id));
    peaks_forget_body(&realm->peaks, id);
    if (body_is_soft(realm->world, id)) backlog_remove(&realm->backlog, id);
    history_remove(&realm->history, info->revision);
    directory_remove(&realm->names[OBJECT_BODY], info->name);
    drop_extras(realm, info);
    *info = (BodyInfo){.name = NONE};
    notify(realm, id, true);
    if (rig) realm_rig_lost_body(realm, rig);
}

// The engine's event leads to realm_forget_body, as it does when a lifetime ends.
void realm_remove_body(Realm *realm, BodyId id) {
    body_destroy(realm->world, id);
}

void realm_adopt_joint(Realm *realm, JointId id, Text name) {
    ObjectKind kind = joint_kind(joint_type(realm->world, id));
    while (realm->joints.count <= joint_slot(id)) array_push(&realm->joints, (JointInfo){0});
    realm->joints.items[joint_slot(id)] =
        (JointInfo){history_add(&realm->history, kind, id), add_name(realm, kind, name, id)};
}

JointId realm_add_joint(Realm *realm, const JointDef *def, Text name) {
    JointId id = joint_create(realm->world, def);
    realm_adopt_joint(realm, id, name);
    return id;
}

void realm_remove_joint(Realm *realm, JointId id) {
    realm_forget_joint(realm, id);
    joint_destroy(realm->world, id);
}

void realm_count_stand_in(Realm *realm, BodyId id, int sign) {
    realm->stand_ins += sign;
    realm->static_stand_ins += sign * (body_type(realm->world, id) == BODY_STATIC);
    realm->stand_in_colliders += sign * body_collider_count(realm->world, id);
}

BodyId realm_add_stand_in(Realm *realm, const BodyDef *def, BodyId original) {
    BodyId id = body_create(realm->world, def);
    own_extras(realm, id)->stands_in_for = original;
    realm_count_stand_in(realm, id, 1);
    return id;
}

void realm_remove_stand_in(Realm *realm, BodyId id) {
    realm_count_stand_in(realm, id, -1);
    body_destroy(realm->world, id);
    drop_extras(realm, realm_body(realm, id));
}
