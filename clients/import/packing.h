// Writes the shapes and poses of a scene.
#pragma once

#include "clients/import/heightmap.h"
#include "clients/import/trimesh.h"
#include "schemas/pack.h"

void put_vec(msgpack_packer *out, const char *key, Vec3 v);
void put_quat(msgpack_packer *out, const char *key, Quat q);

// A zero position and an unturned rotation are left out, so a pose is from none to two entries of a map.
uint32_t pose_field_count(Pose pose);
void put_pose(msgpack_packer *out, const char *position_key, const char *rotation_key, Pose pose);

void pack_convex(msgpack_packer *out, const Shape *shape, const Options *options);
void pack_mesh(msgpack_packer *out, const Trimesh *mesh, const Options *options);
void pack_heightfield(msgpack_packer *out, const Heightmap *map, const Options *options);
