// The ragdoll as a type of rig.
#pragma once

#include "daemon/service/rigs/operations.h"

typedef struct {
    Ragdoll ragdoll;
    Blueprint *blueprint; // it has a reference
    uint64_t skateboard;  // the id of the one that has it as its rider, which may be gone; or 0
} RagdollState;

static inline RagdollState *ragdoll_state(const Rig *rig) {
    return rig->state;
}

static inline Ragdoll *ragdoll_of(const Rig *rig) {
    return &ragdoll_state(rig)->ragdoll;
}

static inline Blueprint *blueprint_of(const Rig *rig) {
    return ragdoll_state(rig)->blueprint;
}

Rig *realm_add_ragdoll(Realm *realm, const RagdollDef *def, Blueprint *blueprint, Text name);
// It must still have a bone.
void realm_set_ragdoll_mode(Realm *realm, Rig *rig, RagdollMode mode);
// Call it after changing its strengths.
void realm_ragdoll_motors_changed(Realm *realm, const Rig *rig);

// The operations that its other files have.

enum { RAGDOLL_REPORT_ENTRIES = 10 };
void report_ragdoll(msgpack_packer *out, const Realm *realm, const Rig *rig);
void export_ragdoll_definitions(const Realm *realm, Image *image, ShapeList *shapes, uint32_t *rows);
void export_ragdolls(const Rig *rigs, uint32_t count, Image *image);
bool import_ragdolls(RealmImport *import, Rig *rigs, uint32_t count, const uint32_t *definitions);
