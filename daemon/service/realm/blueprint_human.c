// The rig's human, written out as a user would give it, so that it is read and read back like any other definition.
#include "daemon/rigs/ragdoll/human.h"
#include "daemon/service/realm/blueprint.h"
#include "daemon/service/values.h"
#include "daemon/service/zone.h"
#include "ipc/message.h"

#include <pthread.h>

static void put_collider(msgpack_packer *out, const ColliderDef *collider) {
    const Shape *shape = collider->shape;
    put_list(out, "colliders", 1);
    msgpack_pack_map(out, 2);
    put_map(out, "shape", shape->type == SHAPE_CAPSULE ? 3 : 2);
    put_string(out, "type", schema_shape_type.choices[shape->type]);
    put_float(out, "radius", shape->radius);
    if (shape->type == SHAPE_CAPSULE) put_float(out, "half_height", shape->half_height);
    put_quat(out, "rotation", collider->pose.rotation);
}

static void put_limit(msgpack_packer *out, const JointAxis *axis) {
    put_floats(out, "limit", (float[]){axis->low, axis->high}, 2);
}

static void put_swing(msgpack_packer *out, const JointDef *joint) {
    put_quat(out, "cone", joint->frame_a.rotation);
    if (joint->swing_limit[0] != NO_LIMIT) {
        put_floats(out, "swing_limit", joint->swing_limit, 2);
        return;
    }
    put_map(out, "axes", 2);
    for (int i = TURN_Y; i <= TURN_Z; i++) {
        put_map(out, schema_axis_name.choices[i], 1);
        put_limit(out, &joint->axes[i]);
    }
}

static void put_joint(msgpack_packer *out, const char *name, const BoneDef *bone) {
    const JointDef *joint = &bone->joint;
    put_map(out, "joint", joint->type == JOINT_HINGE ? 9 : 11);
    put_string(out, "name", name);
    put_string(out, "type", schema_joint_type.choices[joint->type]);
    put_vec(out, "pivot", joint->frame_b.position);
    put_quat(out, "frame", joint->frame_b.rotation);
    put_limit(out, &joint->axes[TURN_X]);
    if (joint->type != JOINT_HINGE) put_swing(out, joint);
    put_float(out, "friction", joint->axes[TURN_X].friction);
    put_float(out, "stiffness", bone->muscle.stiffness);
    put_float(out, "damping", bone->muscle.damping);
    put_float(out, "strength", bone->muscle.strength);
}

static void pack_human(msgpack_packer *out) {
    Human human;
    human_init(&human);
    msgpack_pack_map(out, 1);
    put_list(out, "bones", HUMAN_BONES);
    for (uint32_t i = 0; i < HUMAN_BONES; i++) {
        const BoneDef *bone = &human.bones[i];
        msgpack_pack_map(out, i ? 7 : 5);
        put_string(out, "name", human_bone_name(i));
        if (i) put_string(out, "parent", human_bone_name(bone->parent));
        put_vec(out, "position", bone->pose.position);
        put_quat(out, "rotation", bone->pose.rotation);
        put_float(out, "mass", bone->mass);
        put_collider(out, bone->colliders);
        if (i) put_joint(out, human_joint_name(i), bone);
    }
    human_free(&human);
}

static Blueprint *bundled;

static void read_human(void) {
    msgpack_sbuffer packed = {0};
    pack_human(&(msgpack_packer){&packed, msgpack_sbuffer_write});
    msgpack_zone *zone = zone_create();
    msgpack_object definition;
    if (message_decode(packed.data, packed.size, zone, &definition) != FRAMING_COMPLETE) abort();
    bundled = blueprint_read(text_of("human"), &definition, &(Refusal){0});
    msgpack_zone_free(zone);
    msgpack_sbuffer_destroy(&packed);
}

Blueprint *blueprint_human(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_human);
    return bundled;
}
