// Ragdolls, as `get`, `list` and `world.describe` give them.
#include "daemon/service/commands/reports.h"
#include "daemon/service/rigs/ragdoll/commands.h"

static uint64_t part_of(const World *world, const Bone *bone, bool joint) {
    if (joint) return joint_exists(world, bone->joint) ? bone->joint : 0;
    return body_exists(world, bone->body) ? bone->body : 0;
}

static uint32_t count_survivors(const World *world, const Ragdoll *ragdoll, bool joints) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < ragdoll->bones.count; i++) count += part_of(world, &ragdoll->bones.items[i], joints) != 0;
    return count;
}

static void put_survivors(msgpack_packer *out, const World *world, const Ragdoll *ragdoll, bool joints) {
    put_list(out, joints ? "joints" : "bodies", count_survivors(world, ragdoll, joints));
    for (uint32_t i = 0; i < ragdoll->bones.count; i++) {
        uint64_t id = part_of(world, &ragdoll->bones.items[i], joints);
        if (id) msgpack_pack_uint64(out, id);
    }
}

void report_ragdoll(msgpack_packer *out, const Realm *realm, const Rig *rig) {
    const Ragdoll *ragdoll = ragdoll_of(rig);
    put_string(out, "definition", blueprint_of(rig)->name[0] ? blueprint_of(rig)->name : NULL);
    put_string(out, "mode", schema_ragdoll_mode.choices[ragdoll->mode]);
    put_flag(out, "enabled", ragdoll->mode != RAGDOLL_ANIMATED);
    put_survivors(out, realm->world, ragdoll, false);
    put_survivors(out, realm->world, ragdoll, true);
    put_id(out, "drive", joint_exists(realm->world, ragdoll->drive) ? ragdoll->drive : 0);
    put_id(out, "simple_body", body_exists(realm->world, ragdoll->simple_body) ? ragdoll->simple_body : 0);
    put_float(out, "blend_time", ragdoll->settings.blend_time);
    put_float(out, "get_up_delay", ragdoll->settings.get_up_delay);
    put_float(out, "get_up_speed", ragdoll->settings.get_up_speed);
}

static void pack_bone(msgpack_packer *out, const World *world, const Rig *rig, uint32_t index, const BoneState *state) {
    const Bone *bone = &ragdoll_of(rig)->bones.items[index];
    msgpack_pack_map(out, 9);
    put_integer(out, "index", index);
    put_text(out, "name", directory_name(&blueprint_of(rig)->bone_names, index));
    put_integer(out, "body", bone->body);
    put_id(out, "joint", part_of(world, bone, true));
    put_float(out, "strength", bone->strength);
    put_position(out, "position", state->place.position);
    put_quat(out, "rotation", state->place.rotation);
    put_vec(out, "velocity", state->velocity);
    put_vec(out, "angular_velocity", state->angular_velocity);
}

static bool is_asleep(const Realm *realm, const Rig *rig) {
    BodyId bodies[RIG_MAX_BODIES];
    bool any = false;
    for (uint32_t i = realm_rig_bodies(realm, rig, bodies); i-- > 0;) {
        BodyState state = body_state(realm->world, bodies[i]);
        if (!state.asleep && !state.disabled) return false;
        any |= state.asleep;
    }
    return any;
}

void report_ragdoll_reading(msgpack_packer *out, const Realm *realm, const Rig *rig) {
    const Ragdoll *ragdoll = ragdoll_of(rig);
    Placement place = ragdoll_place(realm->world, ragdoll);
    report_rig(out, realm, rig->id, 5);
    put_position(out, "position", place.position);
    put_quat(out, "rotation", place.rotation);
    put_float(out, "speed", ragdoll_speed(realm->world, ragdoll));
    put_flag(out, "asleep", is_asleep(realm, rig));
    put_list(out, "bones", count_survivors(realm->world, ragdoll, false));
    for (uint32_t i = 0; i < ragdoll->bones.count; i++) {
        BoneState state;
        if (ragdoll_bone_state(realm->world, ragdoll, i, &state)) pack_bone(out, realm->world, rig, i, &state);
    }
}
