// A skateboard and its rider. The realm makes the changes of mode and removes the drives itself, since it has names and
// history to keep, and leaves the rest to the rig's own code.
#include "daemon/rigs/ragdoll/mounted.h"
#include "daemon/service/rigs/ragdoll/commands.h"
#include "daemon/service/rigs/skateboard/type.h"

Rig *rider_of_skateboard(const Realm *realm, const Rig *rig) {
    return skateboard_rig(rig)->rider ? realm_rig(realm, skateboard_rig(rig)->rider) : NULL;
}

Rig *skateboard_of_rider(const Realm *realm, const Rig *doll) {
    return ragdoll_state(doll)->skateboard ? realm_rig(realm, ragdoll_state(doll)->skateboard) : NULL;
}

Ragdoll *ragdoll_of_skateboard(const Realm *realm, const Rig *rig) {
    const Rig *doll = rider_of_skateboard(realm, rig);
    return doll ? ragdoll_of(doll) : NULL;
}

bool skateboard_is_ridden(const Realm *realm, const Rig *rig) {
    const Ragdoll *ragdoll = ragdoll_of_skateboard(realm, rig);
    return ragdoll && ragdoll->mounted && skateboard_of(rig)->rider.mounted;
}

// Checks

static bool find_role(Text name, RiderRole *role, Refusal *refusal) {
    Nearest nearest = nearest_begin(name);
    for (*role = 0; *role < RIDER_ROLES; ++*role) {
        if (text_equal(name, text_of(rider_role_name(*role)))) return true;
        nearest_offer(&nearest, text_of(rider_role_name(*role)));
    }
    return refuse(refusal, REFUSED_INVALID, NULL, "is no bone that a rider poses%s",
                  nearest.best.data ? nearest_suggestion(&nearest).string : "");
}

bool find_rider_bones(const Blueprint *blueprint, const Value *renamed, uint32_t bones[RIDER_ROLES], Refusal *refusal) {
    for (RiderRole role = 0; role < RIDER_ROLES; role++)
        bones[role] = directory_find(&blueprint->bone_names, text_of(rider_role_name(role)));
    for (uint32_t i = 0; i < object_count(renamed->object); i++) {
        const msgpack_object_kv *entry = &renamed->object->via.map.ptr[i];
        RiderRole role = 0;
        if (find_role(object_text(&entry->key), &role, refusal) &&
            blueprint_find_bone(blueprint, object_reference(&entry->val), NULL, &bones[role], refusal))
            continue;
        return refusal_within(refusal, name_escape(object_text(&entry->key)).string) ||
               refusal_within(refusal, "bones");
    }
    return true;
}

bool check_rider_build(const World *world, const Ragdoll *ragdoll, const uint32_t bones[RIDER_ROLES],
                       Refusal *refusal) {
    RiderRole role = 0;
    const char *fault = rider_fault(world, ragdoll, bones, &role);
    return !fault || refuse(refusal, REFUSED_INVALID, "ragdoll", "cannot ride: its `%s` %s%s", rider_role_name(role),
                            fault, bones[role] == NONE ? "; `bones` can give it another name" : "");
}

bool check_rider(const Realm *realm, const Rig *doll, const uint32_t bones[RIDER_ROLES], Refusal *refusal) {
    return check_rider_build(realm->world, ragdoll_of(doll), bones, refusal) &&
           check_ragdoll_mode(realm, doll, RAGDOLL_POWERED, refusal) &&
           realm_check_room(realm, 0, 0, 1 + RIDER_LEGS, refusal);
}

// Getting on

Mounting realm_begin_mounting(Realm *realm, const Rig *rig, Rig *doll) {
    realm_set_ragdoll_mode(realm, doll, RAGDOLL_POWERED);
    const JointId *feet = skateboard_of(rig)->rider.feet;
    return (Mounting){ragdoll_of(doll)->drive, {feet[0], feet[1]}};
}

static void adopt_if_new(Realm *realm, JointId id, JointId before) {
    if (id != before && joint_exists(realm->world, id)) realm_adopt_joint(realm, id, (Text){0});
}

void realm_end_mounting(Realm *realm, Rig *rig, Rig *doll, Mounting before) {
    adopt_if_new(realm, ragdoll_of(doll)->drive, before.drive);
    for (uint32_t side = 0; side < RIDER_LEGS; side++)
        adopt_if_new(realm, skateboard_of(rig)->rider.feet[side], before.feet[side]);
    realm_ragdoll_motors_changed(realm, doll);
    realm_rig_teleported(realm, doll);
    realm_rig_changed(realm, doll);
    realm_rig_changed(realm, rig);
}

void realm_mount_rider(Realm *realm, Rig *rig, Rig *doll, const uint32_t bones[RIDER_ROLES], bool made) {
    Mounting before = realm_begin_mounting(realm, rig, doll);
    if (skateboard_mount(realm->world, skateboard_of(rig), ragdoll_of(doll), bones)) {
        skateboard_rig(rig)->rider = doll->id;
        skateboard_rig(rig)->made_rider = made;
        ragdoll_state(doll)->skateboard = rig->id;
    }
    realm_end_mounting(realm, rig, doll, before);
    log_ride_events(realm, rig);
}

// Getting off

void realm_unseat_ragdoll(Realm *realm, Rig *doll, RagdollMode mode) {
    if (!ragdoll_of(doll)->mounted) return;
    ragdoll_unmount(realm->world, ragdoll_of(doll));
    realm_ragdoll_motors_changed(realm, doll);
    if (check_ragdoll_mode(realm, doll, mode, &(Refusal){0})) realm_set_ragdoll_mode(realm, doll, mode);
}

void realm_free_feet(Realm *realm, const Rig *rig) {
    const JointId *feet = skateboard_of(rig)->rider.feet;
    for (uint32_t side = 0; side < RIDER_LEGS; side++)
        if (joint_exists(realm->world, feet[side])) realm_remove_joint(realm, feet[side]);
}

static void unfasten(Realm *realm, Rig *rig, RagdollMode mode) {
    realm_free_feet(realm, rig);
    Rig *doll = rider_of_skateboard(realm, rig);
    if (doll) realm_unseat_ragdoll(realm, doll, mode);
    realm_rig_changed(realm, rig);
}

void realm_dismount_rider(Realm *realm, Rig *rig, RagdollMode mode) {
    unfasten(realm, rig, mode);
    const Rig *doll = rider_of_skateboard(realm, rig);
    skateboard_dismount(realm->world, skateboard_of(rig), doll ? ragdoll_of(doll) : NULL, mode);
    if (doll) ragdoll_state(doll)->skateboard = 0;
    skateboard_rig(rig)->rider = 0;
    skateboard_rig(rig)->made_rider = false;
}

void realm_throw_rider(Realm *realm, Rig *rig) {
    unfasten(realm, rig, RAGDOLL_LIMP);
    skateboard_throw(realm->world, skateboard_of(rig), ragdoll_of_skateboard(realm, rig));
}
