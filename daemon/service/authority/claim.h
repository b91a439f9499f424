// A connection's exclusive hold on a world, and the control of bodies and rigs that it has granted to others.
// It belongs to the loop, and is no part of the simulation.
#pragma once

#include "daemon/base/map.h"
#include "daemon/service/realm/history.h"
#include "daemon/service/service.h"

// A body or a rig that is granted; or a joint or a drive that a grantee has steered, by its control of one of those.
typedef struct {
    ObjectKind kind;
    uint64_t id;
    uint64_t grantee;    // a caller's id
    uint64_t through[2]; // the keys of the bodies or rigs that are granted: one for each side of a joint, or 0
    bool steered;
} Control;

// A zeroed Claim is nobody's.
typedef struct {
    uint64_t holder; // a caller's id, or 0
    Array(Control) controls;
    Map control_of_key;
    uint32_t sweep_at; // so many controls, at which those of objects that are gone are dropped
    bool deserted;     // a connection has gone since it was last tended
} Claim;

static inline uint64_t control_key(ObjectKind kind, uint64_t id) {
    return id * OBJECT_KINDS + kind;
}

static inline bool control_is_granted(const Control *control) {
    return control->kind == OBJECT_BODY || control->kind == OBJECT_RIG;
}

// NULL if there is none. It lasts until the controls change.
Control *claim_control(const Claim *claim, ObjectKind kind, uint64_t id);
// In place of any on the same object.
void claim_add(Host *host, Control control);
// Drops the controls of what the snapshot lacked, even if their ids have been given again while the world was away.
void claim_follow_restore(Host *host);
bool claim_has_grantee(const Claim *claim, uint64_t caller);

// Ends controls, stops the inputs that were given through them, and cancels their grantees' queued commands.
// It takes those of one grantee, or with 0 of all; and those through some keys, or with NULL through any.
void claim_take_back(Host *host, uint64_t grantee, const Map *keys);

// Ends the claim or the grants of those who have gone, or have lost authority. The world must not be away.
void claim_tend(Host *host);
void claim_free(Claim *claim);
