// Writes a ragdoll's definition as a scene.
#include "clients/import/chain.h"
#include "clients/import/packing.h"
#include "clients/import/skeleton.h"

static void put_colliders(msgpack_packer *out, const Skeleton *skeleton, const Bone *bone, const Options *options) {
    put_list(out, "colliders", bone->flesh_count);
    for (uint32_t i = 0; i < bone->flesh_count; i++) {
        const Flesh *flesh = &skeleton->flesh.items[bone->first_flesh + i];
        Pose pose = {vec_sub(flesh->pose.position, bone->centre), flesh->pose.rotation};
        msgpack_pack_map(out, 1 + pose_field_count(pose) + (flesh->surface != NONE));
        pack_string(out, "shape");
        pack_convex(out, flesh->shape, options);
        put_pose(out, "position", "rotation", pose);
        if (flesh->surface != NONE) put_string(out, "surface", skeleton->surfaces.list.items[flesh->surface]);
    }
}

static bool is_open(const Bone *bone, int axis) {
    return bone->low[axis] != 0 || bone->high[axis] != 0;
}

static void put_joint(msgpack_packer *out, const Bone *bone, const char *name) {
    uint32_t open = (uint32_t)is_open(bone, 0) + is_open(bone, 1) + is_open(bone, 2);
    bool turns = open > 0 || !bone->limited;
    put_map(out, "joint", 4 + (open > 0) + turns + (bone->stiffness >= 0) + (bone->damping >= 0));
    put_string(out, "name", name);
    put_string(out, "type", !bone->limited ? "ball" : open > 0 ? "generic" : "fixed");
    put_vec(out, "pivot", bone->pivot);
    put_quat(out, "frame", bone->frame);
    if (open > 0) put_map(out, "axes", open);
    for (int i = 0; i < TURN_AXES; i++) {
        if (!is_open(bone, i)) continue;
        put_map(out, AXIS_NAMES[i], 1);
        put_floats(out, "limit", (float[]){(float)bone->low[i], (float)bone->high[i]}, 2);
    }
    if (turns) put_float(out, "friction", (float)fmin(bone->friction, 1e10));
    if (bone->stiffness >= 0) put_number(out, "stiffness", bone->stiffness);
    if (bone->damping >= 0) put_number(out, "damping", bone->damping);
}

static void pack_bone(msgpack_packer *out, const Skeleton *skeleton, uint32_t index, const Options *options) {
    const Bone *bone = &skeleton->bones.items[index];
    char *const *names = skeleton->names.list.items;
    msgpack_pack_map(out, bone->parent == NONE ? 4 : 6);
    put_string(out, "name", names[index]);
    if (bone->parent != NONE) put_string(out, "parent", names[bone->parent]);
    put_vec(out, "position", bone->centre);
    put_number(out, "mass", bone->mass);
    put_colliders(out, skeleton, bone, options);
    if (bone->parent != NONE) put_joint(out, bone, names[index]);
}

void skeleton_pack(msgpack_packer *out, const Skeleton *skeleton, const Options *options) {
    Name name = options_name(options);
    uint32_t surfaces = skeleton->surfaces.list.count;
    bool spawns = options->has_position || options->has_rotation;
    msgpack_pack_map(out, 2 + (surfaces > 0) + spawns);
    put_integer(out, "format", SCENE_FORMAT);
    if (surfaces > 0) put_map(out, "surfaces", surfaces);
    for (uint32_t i = 0; i < surfaces; i++) put_map(out, skeleton->surfaces.list.items[i], 0);
    put_map(out, "ragdoll_definitions", 1);
    put_map(out, name.string, 1);
    put_list(out, "bones", skeleton->bones.count);
    for (uint32_t i = 0; i < skeleton->bones.count; i++) pack_bone(out, skeleton, i, options);
    if (!spawns) return;
    put_list(out, "ragdolls", 1);
    msgpack_pack_map(out, 4);
    put_string(out, "name", name.string);
    put_string(out, "definition", name.string);
    put_numbers(out, "position", options->position, 3);
    put_quat(out, "rotation", options->rotation);
}
