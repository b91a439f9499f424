#include "daemon/service/realm/blueprint.h"

#include "daemon/base/memory.h"
#include "daemon/service/draft/joint_def.h"
#include "daemon/service/zone.h"
#include "ipc/message.h"

#include <inttypes.h>

_Static_assert((int)MAX_RAGDOLL_BONES == RAGDOLL_MAX_BONES, "the schema states the rig's limit");
_Static_assert((int)BONE_HINGE == JOINT_HINGE && (int)BONE_FIXED == JOINT_FIXED,
               "but for the last, they are JointType");

static bool refuse_motors(const JointDef *joint, const Value *axes, Refusal *refusal) {
    for (uint32_t i = 0; i < JOINT_AXES; i++) {
        if (motor_is_new(&joint->axes[i].motor) &&
            !object_find(object_find(axes->object, schema_axis_name.choices[i]), "motor"))
            continue;
        refuse(refusal, REFUSED_INVALID, "motor",
               "is set by the powered mode; give the joint a `stiffness`, a `damping` and a `strength`");
        refusal_within(refusal, schema_axis_name.choices[i]);
        return refusal_within(refusal, "axes");
    }
    return true;
}

static bool read_axes(JointDef *joint, const BoneJointParams *params, Refusal *refusal) {
    JointParams shared = {.limit = params->limit, .swing_limit = params->swing_limit, .axes = params->axes};
    if (!change_joint_axes(joint, &shared, true, refusal)) return false;
    for (uint32_t i = TURN_X; i <= TURN_Z; i++) {
        bool has_own = object_find(object_find(params->axes.object, schema_axis_name.choices[i]), "friction");
        if (!has_own && joint->axes[i].low < joint->axes[i].high)
            change_float(&joint->axes[i].friction, &params->friction);
    }
    return refuse_motors(joint, &params->axes, refusal);
}

static bool claim(Directory *names, Text name, const char *noun, Refusal *refusal) {
    if (directory_find(names, name) != NONE)
        return refuse(refusal, REFUSED_INVALID, "name", "an earlier %s is already named \"%s\"", noun,
                      name_escape(name).string);
    directory_add(names, name, 0);
    return true;
}

static bool read_joint(Blueprint *blueprint, const BoneParams *bone, BoneDef *def, Refusal *refusal) {
    BoneJointParams params;
    schema_read(&schema_bone_joint, bone->joint.object, &params);
    JointDef *joint = &def->joint;
    *joint =
        joint_default_def(params.type.integer == BONE_GENERIC ? JOINT_GENERIC : (JointType)params.type.integer, 0, 0);
    joint->frame_a = joint->frame_b =
        (Pose){params.pivot.given ? value_vec(&params.pivot) : def->pose.position, value_quat(&params.frame)};
    if (params.cone.given) joint->frame_a.rotation = value_quat(&params.cone);
    change_float(&joint->break_force, &params.break_force);
    change_float(&joint->break_torque, &params.break_torque);
    joint->collide_connected = params.collide_connected.flag;
    def->muscle = (Muscle){MUSCLE_TO_SUIT, MUSCLE_TO_SUIT, MUSCLE_TO_SUIT};
    change_float(&def->muscle.stiffness, &params.stiffness);
    change_float(&def->muscle.damping, &params.damping);
    change_float(&def->muscle.strength, &params.strength);
    return claim(&blueprint->joint_names, params.name.given ? params.name.text : bone->name.text, "joint", refusal) &&
           read_axes(joint, &params, refusal);
}

static bool read_link(Blueprint *blueprint, const BoneParams *params, BoneDef *def, Refusal *refusal) {
    if (blueprint->bones.count == 0)
        return (!params->parent.given && !params->joint.given) ||
               refuse(refusal, REFUSED_INVALID, params->parent.given ? "parent" : "joint",
                      "the first bone is the root, which has none");
    if (!params->parent.given || !params->joint.given)
        return refuse(refusal, REFUSED_INVALID, params->parent.given ? "joint" : "parent",
                      "is required of every bone but the first");
    def->parent = directory_find(&blueprint->bone_names, params->parent.text);
    if (def->parent == NONE)
        return directory_refuse(&blueprint->bone_names, NULL, "earlier bone", params->parent.text, "parent", refusal);
    return read_joint(blueprint, params, def, refusal) || refusal_within(refusal, "joint");
}

static bool read_bone(Blueprint *blueprint, const msgpack_object *object, Refusal *refusal) {
    BoneParams params;
    schema_read(&schema_bone, object, &params);
    BlueprintBone bone = {.def = {.parent = NONE,
                                  .pose = {value_vec(&params.position), value_quat(&params.rotation)},
                                  .mass = (float)params.mass.number,
                                  .collider_count = object_count(params.colliders.object)},
                          .colliders = params.colliders.object,
                          .first_shape = blueprint->shapes.count};
    if (!read_link(blueprint, &params, &bone.def, refusal) ||
        !claim(&blueprint->bone_names, params.name.text, "bone", refusal))
        return false;
    for (uint32_t i = 0; i < bone.def.collider_count; i++) array_push(&blueprint->shapes, NULL);
    array_push(&blueprint->bones, bone);
    return true;
}

static bool read_bones(Blueprint *blueprint, Refusal *refusal) {
    msgpack_object copy;
    if (blueprint->packed.size > MAX_RAGDOLL_DEFINITION_SIZE ||
        message_decode(blueprint->packed.data, blueprint->packed.size, blueprint->zone, &copy) != FRAMING_COMPLETE)
        return refuse(refusal, REFUSED_LIMIT, NULL, "may take at most %d bytes, not %zu; give large shapes by name",
                      MAX_RAGDOLL_DEFINITION_SIZE, blueprint->packed.size);
    const msgpack_object *bones = object_find(&copy, "bones");
    if (object_count(bones) == 0) return refuse(refusal, REFUSED_INVALID, "bones", "needs at least one");
    for (uint32_t i = 0; i < object_count(bones); i++)
        if (!read_bone(blueprint, &bones->via.array.ptr[i], refusal))
            return refusal_at(refusal, i) || refusal_within(refusal, "bones");
    return true;
}

Blueprint *blueprint_read(Text name, const msgpack_object *definition, Refusal *refusal) {
    Blueprint *blueprint = memory_allocate(1, sizeof *blueprint);
    atomic_init(&blueprint->references, 1);
    if (name.size) memcpy(blueprint->name, name.data, name.size);
    blueprint->zone = zone_create();
    msgpack_pack_object(&(msgpack_packer){&blueprint->packed, msgpack_sbuffer_write}, *definition);
    if (read_bones(blueprint, refusal)) return blueprint;
    blueprint_release(blueprint);
    return NULL;
}

Blueprint *blueprint_retain(Blueprint *blueprint) {
    // Relaxed, since the caller's own reference keeps it alive.
    atomic_fetch_add_explicit(&blueprint->references, 1, memory_order_relaxed);
    return blueprint;
}

void blueprint_release(Blueprint *blueprint) {
    // The last thread to let go must see that the others have finished with it.
    if (atomic_fetch_sub_explicit(&blueprint->references, 1, memory_order_acq_rel) != 1) return;
    for (uint32_t i = 0; i < blueprint->shapes.count; i++)
        if (blueprint->shapes.items[i]) shape_release(blueprint->shapes.items[i]);
    array_free(&blueprint->shapes);
    array_free(&blueprint->bones);
    directory_free(&blueprint->bone_names);
    directory_free(&blueprint->joint_names);
    msgpack_zone_free(blueprint->zone);
    msgpack_sbuffer_destroy(&blueprint->packed);
    free(blueprint);
}

bool blueprint_find_bone(const Blueprint *blueprint, Reference bone, const char *field, uint32_t *index,
                         Refusal *refusal) {
    if (bone.name.data) {
        *index = directory_find(&blueprint->bone_names, bone.name);
        return *index != NONE || directory_refuse(&blueprint->bone_names, NULL, "bone", bone.name, field, refusal);
    }
    *index = (uint32_t)bone.id;
    return bone.id < blueprint->bones.count ||
           refuse(refusal, REFUSED_NOT_FOUND, field, "there is no bone %" PRIu64 "; they count from 0 to %u", bone.id,
                  blueprint->bones.count - 1);
}
