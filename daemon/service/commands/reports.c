// Bodies, joints and rigs, as `get` and `world.describe` give them.
#include "daemon/service/command.h"

static void pack_collider(msgpack_packer *out, const Catalog *catalog, ColliderDef collider, uint32_t body_layer) {
    msgpack_pack_map(out, 8);
    put_integer(out, "shape", collider.shape->id);
    put_string(out, "shape_type", schema_shape_type.choices[collider.shape->type]);
    put_vec(out, "position", collider.pose.position);
    put_quat(out, "rotation", collider.pose.rotation);
    put_text(out, "surface", directory_name(&catalog->surfaces, collider.surface));
    put_float(out, "density", collider.density);
    put_text(out, "layer",
             directory_name(&catalog->layers, collider.layer == LAYER_OF_BODY ? body_layer : collider.layer));
    put_integer(out, "user_id", collider.user_id);
}

void report_body(msgpack_packer *out, const Realm *realm, BodyId id, uint32_t extra) {
    const BodyInfo *info = realm_body(realm, id);
    BodyState state = body_state(realm->world, id);
    BodyProperties properties = body_properties(realm->world, id);
    msgpack_pack_map(out, 18 + extra);
    put_integer(out, "id", id);
    put_text(out, "name", directory_name(&realm->names[OBJECT_BODY], info->name));
    put_string(out, "type", schema_body_type.choices[properties.type]);
    put_position(out, "position", state.position);
    put_quat(out, "rotation", state.rotation);
    put_vec(out, "velocity", state.velocity);
    put_vec(out, "angular_velocity", state.angular_velocity);
    put_flag(out, "asleep", state.asleep);
    put_float(out, "mass", properties.mass);
    put_vec(out, "centre_of_mass", properties.centre_of_mass);
    put_list(out, "inertia", 3);
    pack_vec(out, properties.inertia.x);
    pack_vec(out, properties.inertia.y);
    pack_vec(out, properties.inertia.z);
    put_float(out, "linear_damping", properties.linear_damping);
    put_float(out, "angular_damping", properties.angular_damping);
    put_text(out, "layer", directory_name(&realm->catalog.layers, properties.layer));
    put_list(out, "colliders", properties.collider_count);
    for (uint32_t i = 0; i < properties.collider_count; i++)
        pack_collider(out, &realm->catalog, body_collider(realm->world, id, i), properties.layer);
    put_id(out, "rig", info->rig);
    put_integer(out, "user_id", state.user_id);
    pack_string(out, "user_data");
    if (info->user_data)
        out->callback(out->data, info->user_data, info->user_data_size);
    else
        msgpack_pack_nil(out);
}

void report_joint(msgpack_packer *out, const Realm *realm, JointId id, uint32_t extra) {
    JointDef def = joint_definition(realm->world, id);
    msgpack_pack_map(out, 13 + extra);
    put_integer(out, "id", id);
    put_text(out, "name", directory_name(&realm->names[OBJECT_JOINT], realm->joints.items[joint_slot(id)].name));
    put_string(out, "type", schema_joint_type.choices[def.type]);
    put_integer(out, "a", def.a);
    put_integer(out, "b", def.b);
    put_vec(out, "anchor_a", def.frame_a.position);
    put_vec(out, "anchor_b", def.frame_b.position);
    put_quat(out, "frame_a", def.frame_a.rotation);
    put_quat(out, "frame_b", def.frame_b.rotation);
    if (def.has_limit)
        put_floats(out, "limit", (float[]){def.limit_low, def.limit_high}, 2);
    else
        put_nil(out, "limit");
    if (def.has_swing_limit)
        put_float(out, "swing_limit", def.swing_limit);
    else
        put_nil(out, "swing_limit");
    put_flag(out, "collide_connected", def.collide_connected);
    put_integer(out, "user_id", def.user_id);
}

static void put_survivors(msgpack_packer *out, const char *key, const World *world, const uint64_t *ids, uint32_t count,
                          bool (*exists)(const World *, uint64_t)) {
    uint32_t survivors = 0;
    for (uint32_t i = 0; i < count; i++) survivors += exists(world, ids[i]);
    put_list(out, key, survivors);
    for (uint32_t i = 0; i < count; i++)
        if (exists(world, ids[i])) msgpack_pack_uint64(out, ids[i]);
}

void report_rig(msgpack_packer *out, const Realm *realm, uint64_t id, uint32_t extra) {
    const Rig *rig = realm_rig(realm, id);
    msgpack_pack_map(out, 7 + extra);
    put_integer(out, "id", id);
    put_text(out, "name", directory_name(&realm->names[OBJECT_RIG], rig->name));
    put_string(out, "type", "ragdoll");
    put_flag(out, "enabled", rig->ragdoll.enabled);
    put_survivors(out, "bodies", realm->world, rig->ragdoll.bodies, RAGDOLL_BONES, body_exists);
    put_survivors(out, "joints", realm->world, rig->ragdoll.joints, RAGDOLL_JOINTS, joint_exists);
    put_integer(out, "user_id", rig->user_id);
}
