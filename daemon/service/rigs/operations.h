// What a type of rig does for the rest of the service, which knows no type. Only those that say so may be NULL.
#pragma once

#include "daemon/service/image/parts.h"
#include "schemas/params_diagnosis.h"

// How a rig keeps forces from moving its bodies.
typedef struct {
    StillReason reason;
    const char *before_name, *after_name; // the rest of a sentence about one of them, around the rig's name
    const char *remedy;                   // to end the refusal of a push on a kinematic one
} Restraint;

// It takes all of a realm's rigs of one type, at least one, and may not add or remove a rig. The pool is the step's.
typedef void RigStepHook(Realm *realm, Rig *rigs, uint32_t count, Pool *pool);

// A rig of no realm's, with a zeroed state.
Rig rig_blank(RigType type);
void rig_free(Rig *rig);

// For a hook. It shares the rigs out among the pool's threads, so the task may change nothing but the rig's own state.
typedef void RigTask(const Realm *realm, const Rig *rig);
void rigs_share_out(const Realm *realm, const Rig *rigs, uint32_t count, Pool *pool, uint32_t grain, RigTask *task);

typedef struct {
    const char *noun;

    // A state begins as zeros, and these two take one that still is. `free` and `bytes` are NULL if it holds no memory.
    size_t state_size;
    void (*free)(Rig *rig);                 // what the state holds; its bodies are not touched
    void (*copy)(Rig *to, const Rig *from); // the state, into the memory that `to` has
    size_t (*bytes)(const Rig *rig);        // that a copy takes beyond `state_size`
    uint64_t (*hash)(const Rig *rig, uint64_t seed);

    // Any of its bodies and joints can be destroyed singly, so the list may hold ids that are gone, or 0.
    uint32_t (*list_bodies)(const Rig *rig, BodyId bodies[RIG_MAX_BODIES]);
    // It is asked of each joint or drive that is about to go, and whose side b is one of its bodies. It may be NULL.
    bool (*has_joint)(const Rig *rig, JointId id);
    // The one that its name stands for in `body.why_still`. If that is gone or 0, it is the first that it still has.
    BodyId (*main_body)(const Rig *rig);

    // Any of these may be NULL. `steer` is part of the world's pilot: see physics/api/steer.h.
    RigStepHook *before_step, *steer, *after_step;
    // Lets go of its held inputs, for `input.stop` and when a grant ends. Its bodies' own have been stopped.
    void (*stop)(Rig *rig);
    // Why one of its bodies is disabled, or else kinematic. Returns NULL if that is not the rig's doing.
    const Restraint *(*restraint)(const Rig *rig, bool disabled);

    // Its entries in `world.describe` and in lists, beside `id`, `name`, `type` and `user_id`.
    uint32_t report_entries;
    void (*report)(msgpack_packer *out, const Realm *realm, const Rig *rig);

    // Its tables in an image. These are called with no rigs too, since a world may have definitions alone.
    // A type with definitions puts their table, and gives each rig's row in it. This may be NULL.
    void (*export_definitions)(const Realm *realm, Image *image, ShapeList *shapes, uint32_t *definitions);
    void (*export_states)(const Rig *rigs, uint32_t count, Image *image);
    // Fills the zeroed states, and trusts nothing. The engine's world is whole, but the realm has yet to adopt it.
    bool (*import)(RealmImport *import, Rig *rigs, uint32_t count, const uint32_t *definitions);
} RigOperations;

#define DECLARE_OPERATIONS(type, operations) extern const RigOperations operations;
EACH_RIG_TYPE(DECLARE_OPERATIONS)
#undef DECLARE_OPERATIONS

extern const RigOperations *const rig_operations[RIG_TYPES];
