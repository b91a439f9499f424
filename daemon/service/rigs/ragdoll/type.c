#include "daemon/service/rigs/ragdoll/type.h"

#include "daemon/base/copy.h"
#include "daemon/service/rigs/skateboard/type.h"

static_assert(RAGDOLL_MAX_BONES + 1 <= RIG_MAX_BODIES, "its bones, and the simple body");

static void free_state(Rig *rig) {
    ragdoll_free(ragdoll_of(rig));
    if (blueprint_of(rig)) blueprint_release(blueprint_of(rig));
}

static void copy_state(Rig *to, const Rig *from) {
    RagdollState *state = to->state, old = *state;
    *state = *(const RagdollState *)from->state;
    blueprint_retain(state->blueprint);
    if (old.blueprint) blueprint_release(old.blueprint);
    array_copy(&old.ragdoll.bones, &state->ragdoll.bones);
    state->ragdoll.bones = old.ragdoll.bones;
}

static size_t bytes(const Rig *rig) {
    return array_bytes(&ragdoll_of(rig)->bones);
}

static uint64_t hash(const Rig *rig, uint64_t seed) {
    return ragdoll_hash(ragdoll_of(rig), seed);
}

static uint32_t list_bodies(const Rig *rig, BodyId bodies[RIG_MAX_BODIES]) {
    const Ragdoll *ragdoll = ragdoll_of(rig);
    for (uint32_t i = 0; i < ragdoll->bones.count; i++) bodies[i] = ragdoll->bones.items[i].body;
    bodies[ragdoll->bones.count] = ragdoll->simple_body;
    return ragdoll->bones.count + 1;
}

static bool has_joint(const Rig *rig, JointId id) {
    const Ragdoll *ragdoll = ragdoll_of(rig);
    for (uint32_t i = 1; i < ragdoll->bones.count; i++)
        if (ragdoll->bones.items[i].joint == id) return true;
    return ragdoll->drive == id;
}

static BodyId main_body(const Rig *rig) {
    return ragdoll_of(rig)->simple_body;
}

static void follow_poses(Realm *realm, Rig *rigs, uint32_t count, Pool *pool) {
    (void)pool;
    for (Rig *rig = rigs; rig < rigs + count; rig++) {
        // A skateboard whose parts all went at once had no tick in which to throw it.
        if (ragdoll_of(rig)->mounted && !skateboard_of_rider(realm, rig))
            realm_unseat_ragdoll(realm, rig, RAGDOLL_LIMP);
        ragdoll_advance(realm->world, ragdoll_of(rig));
    }
}

static void stop(Rig *rig) {
    Ragdoll *ragdoll = ragdoll_of(rig);
    if (!ragdoll->mounted) ragdoll_stop(ragdoll);
    for (uint32_t i = 0; i < ragdoll->bones.count; i++) ragdoll_release(ragdoll, i);
}

static const Restraint *restraint(const Rig *rig, bool disabled) {
    static const Restraint simple = {.reason = STILL_DISABLED,
                                     .before_name = "is disabled while the ragdoll ",
                                     .after_name = " is simple, and one body stands for its bones."};
    static const Restraint animated = {.reason = STILL_ANIMATED,
                                       .before_name = "is a bone of the ragdoll ",
                                       .after_name = ", which is animated: only poses move it, until it is toggled on.",
                                       .remedy = "; toggle its ragdoll on first"};
    RagdollMode mode = ragdoll_of(rig)->mode;
    if (disabled) return mode == RAGDOLL_SIMPLE ? &simple : NULL;
    return mode == RAGDOLL_ANIMATED ? &animated : NULL;
}

const RigOperations ragdoll_operations = {
    .noun = "ragdoll",
    .state_size = sizeof(RagdollState),
    .free = free_state,
    .copy = copy_state,
    .bytes = bytes,
    .hash = hash,
    .list_bodies = list_bodies,
    .has_joint = has_joint,
    .main_body = main_body,
    .before_step = follow_poses,
    .stop = stop,
    .restraint = restraint,
    .report_entries = RAGDOLL_REPORT_ENTRIES,
    .report = report_ragdoll,
    .export_definitions = export_ragdoll_definitions,
    .export_states = export_ragdolls,
    .import = import_ragdolls,
};
