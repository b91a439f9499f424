// A replica is a world that only deltas change. Each body is static or kinematic, and has the id of its original.
#pragma once

#include "daemon/service/host.h"
#include "daemon/service/replica/delta.h"

typedef struct Replica {
    Bookmark bookmark;
    uint64_t source_tick;
    uint32_t budget;           // the highest slot that it takes, since even the empty ones below that cost memory
    Array(Cells) cells;        // by slot, as the source last gave them; only within a region
    Array(BodyState) coasting; // the moving bodies, as the last delta gave them
    double coasting_end;       // the world's time at which they stop for lack of news; infinite once they have
} Replica;

// Makes a new, empty world a replica. A `budget` of 0 is the default.
void replica_begin(Host *host, uint32_t budget);
// NULL is allowed.
void replica_destroy(Replica *replica);

// In the order of schema_delta_outcome.
typedef enum { DELTA_FITS, DELTA_OLD, DELTA_AHEAD } DeltaFit;

DeltaFit replica_fit(const Replica *replica, const Delta *delta);
// For a delta that fits. Refuses one that contradicts what the replica has, or that is too large for it.
bool replica_check(const Realm *realm, const Delta *delta, Refusal *refusal);
// For one that has passed that check. One of another lineage than the last starts a new epoch.
void replica_apply(Realm *realm, const Delta *delta, Service *service);
// The part of that for layers, contact tags and surfaces.
void replica_apply_catalog(Realm *realm, const Delta *delta);
// The replica's index for one of the delta's names. One for which there is no room counts as "default".
uint32_t replica_layer(Realm *realm, const Delta *delta, uint32_t name);
uint32_t replica_contact_tag(Realm *realm, const Delta *delta, uint32_t name);
uint32_t replica_surface(const Realm *realm, const Delta *delta, uint32_t name);

// Before each step.
void replica_coast(Realm *realm);

// Of a body that the delta does not list: whether it goes.
static inline bool replica_drops(const Replica *replica, const Delta *delta, uint32_t slot) {
    return !delta->from || (is_regional(&delta->to) && !cells_overlap(replica->cells.items[slot], delta->to.region));
}

static inline bool replica_may_drop(const Replica *replica, const Delta *delta) {
    return !delta->from || !cells_contain(delta->to.region, replica->bookmark.region);
}
