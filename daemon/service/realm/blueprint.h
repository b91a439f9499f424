// A blueprint is a ragdoll's definition, checked and kept. Once it has been named or used it never changes, and is
// shared by counted reference between ragdolls, worlds and threads.
#pragma once

#include "daemon/rigs/ragdoll/ragdoll.h"
#include "daemon/service/realm/directory.h"
#include "schemas/schema.h"

typedef struct {
    BoneDef def; // without its colliders, whose surfaces and layers each world knows by indices of its own
    const msgpack_object *colliders;
    uint32_t first_shape;
} BlueprintBone;

typedef struct {
    atomic_uint references;
    char name[MAX_NAME_SIZE + 1]; // empty for one that was given inline
    msgpack_sbuffer packed;       // as it was given
    msgpack_zone *zone;
    Array(BlueprintBone) bones;
    Directory bone_names;  // an entry's index is its bone's
    Directory joint_names; // and here one less
    Array(Shape *) shapes; // for each collider; NULL for a primitive, which is built afresh
} Blueprint;

// Takes a definition that has passed the schema, and checks all but its colliders. Its shapes are for the caller to
// fill. Returns one reference, or NULL.
Blueprint *blueprint_read(Text name, const msgpack_object *definition, Refusal *refusal);
Blueprint *blueprint_retain(Blueprint *blueprint);
void blueprint_release(Blueprint *blueprint);

// Lent, for as long as the process lasts.
Blueprint *blueprint_human(void);

// By name or by index.
bool blueprint_find_bone(const Blueprint *blueprint, Reference bone, const char *field, uint32_t *index,
                         Refusal *refusal);
