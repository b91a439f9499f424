// Changes a realm's joints and drives.
#include "daemon/service/realm/realm.h"

// Of records that are floats alone.
static bool same_bits(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

static bool same_frames(const JointDef *a, const JointDef *b) {
    return same_bits(&a->origin, &b->origin, sizeof a->origin) && same_bits(&a->frame_a, &b->frame_a, sizeof(Pose)) &&
           same_bits(&a->frame_b, &b->frame_b, sizeof(Pose));
}

// All but what is meant to be set every tick: a motor's target and velocity, and a drive's frames.
static bool same_structure(JointDef old, const JointDef *def) {
    for (int i = 0; i < JOINT_AXES; i++) {
        old.axes[i].motor.target = def->axes[i].motor.target;
        old.axes[i].motor.velocity = def->axes[i].motor.velocity;
    }
    return same_bits(old.axes, def->axes, sizeof old.axes) && (def->type == JOINT_DRIVE || same_frames(&old, def)) &&
           same_bits(old.swing_limit, def->swing_limit, sizeof old.swing_limit) &&
           old.break_force == def->break_force && old.break_torque == def->break_torque &&
           old.collide_connected == def->collide_connected && old.solver_order == def->solver_order &&
           old.user_id == def->user_id;
}

void realm_joint_changed(Realm *realm, JointId id) {
    JointInfo *info = &realm->joints.items[joint_slot(id)];
    info->revision = history_change(&realm->history, info->revision);
}

void realm_set_joint(Realm *realm, JointId id, const JointDef *def) {
    if (!same_structure(joint_definition(realm->world, id), def)) realm_joint_changed(realm, id);
    joint_set(realm->world, id, def);
}

Text realm_joint_name(const Realm *realm, JointId id) {
    return directory_name(&realm->names[joint_kind(joint_type(realm->world, id))],
                          realm->joints.items[joint_slot(id)].name);
}

void realm_set_joint_name(Realm *realm, JointId id, Text name) {
    Directory *names = &realm->names[joint_kind(joint_type(realm->world, id))];
    JointInfo *info = &realm->joints.items[joint_slot(id)];
    directory_remove(names, info->name);
    info->name = directory_add(names, name, id);
    realm_joint_changed(realm, id);
}
