// How replies describe a world's objects, and pages of them.
#pragma once

#include "daemon/service/command.h"

// `extra` is how many entries the caller will add to the map.
void report_body(msgpack_packer *out, const Realm *realm, BodyId id, uint32_t extra);
void report_joint(msgpack_packer *out, const Realm *realm, JointId id, uint32_t extra);
void report_drive(msgpack_packer *out, const Realm *realm, JointId id, uint32_t extra);
void report_rig(msgpack_packer *out, const Realm *realm, uint64_t id, uint32_t extra);

// The entry `detail` of a body's report.
void report_body_detail(const Call *call, BodyId id);

// With where it stands, and what it bears.
void report_joint_reading(msgpack_packer *out, const Realm *realm, JointId id);
void report_drive_reading(msgpack_packer *out, const Realm *realm, JointId id);

void report_surface(msgpack_packer *out, const Realm *realm, uint32_t index);
void report_collider(msgpack_packer *out, const Catalog *catalog, ColliderDef collider, uint32_t body_layer);

// About how many bytes a body's colliders and user data add to its report.
size_t report_body_load(const Realm *realm, BodyId id);
// About how many bytes the report of a joint or a drive has.
size_t report_joint_load(const Realm *realm, JointId id);

// Packs the items, if any, at one place of a long list, and returns how many they are.
typedef uint32_t PackItems(msgpack_packer *out, const Realm *realm, uint32_t place);
typedef uint32_t PackItemsWith(msgpack_packer *out, const Realm *realm, uint32_t place, void *context);

// Answers {key: [...], next}, from the place `first` on, until `end` or until the page is full.
void report_page(Call *call, const char *key, uint32_t first, uint32_t end, PackItems *pack);
void report_page_with(Call *call, const char *key, uint32_t first, uint32_t end, PackItemsWith *pack, void *context);
// The bytes after which a page is full.
size_t report_page_size(const Call *call);
