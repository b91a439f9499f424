// When each of a world's bodies last changed, which is all that a delta needs to be made for any replica.
//
// A world starts one with its first delta. Time is counted in stamps, and no two deltas have the same. It is no part of
// the simulated state, and a new epoch has a new one.
#pragma once

#include "daemon/service/realm/realm.h"
#include "daemon/service/replica/bookmark.h"
#include "daemon/service/replica/stint.h"

// For a slot, whatever body has it.
typedef struct {
    uint64_t changed; // in any way, which includes all of these
    uint64_t teleported, restructured;
    uint64_t reshaped;                // it got other shapes, or another body
    uint64_t crossed, crossed_before; // into `cells`, and into `cells_before`
    Cells cells, cells_before;        // empty without a body
    uint64_t shapes;                  // a digest of the body's id and its shapes'
    float reach;                      // from its origin
    uint32_t older, newer;            // its neighbours in the order of `changed`; slot 0 closes the ring
    bool noted;
} LedgerEntry;

// The least that a replica has, if it has applied any of the deltas of one tick.
typedef struct {
    uint64_t tick;
    uint64_t stamp, edition; // of the first
    Cells region;            // that those with a region share; ALL_CELLS if none had one
    bool unbounded;          // one had no region
} TickMark;

typedef struct Ledger {
    uint64_t lineage; // tells it from every other, in any daemon; a later one has a higher
    uint64_t stamp;
    uint64_t epoch, tick, revision; // of the world, as far as its changes have been noted
    Array(LedgerEntry) entries;
    IndexArray noted;        // and not yet stamped
    Array(TickMark) marks;   // oldest first
    uint64_t first_own_tick; // an earlier epoch may have given a delta of any tick before this
} Ledger;

// Before the world forgets its changes. NULL is allowed, as it is in the next.
void ledger_note(Ledger *ledger, const World *world);
void ledger_destroy(Ledger *ledger);

// Makes sure that the realm has a ledger of this epoch, and notes all that has changed up to now.
Ledger *ledger_open(Realm *realm);
// Stamps what has been noted, in a ledger of this epoch. Returns false if the stint ends first.
bool ledger_catch_up(Ledger *ledger, const Realm *realm, Stint *stint);

static inline bool ledger_is_current(const Realm *realm) {
    return realm->ledger && realm->ledger->epoch == realm->epoch;
}

// Remembers a delta of the ledger's tick.
void ledger_mark(Ledger *ledger, Bookmark given);
// No more than a replica has if it is at that tick, with a region or without. It is zeroed if that cannot be known.
Bookmark ledger_recall(const Ledger *ledger, uint64_t tick, bool regional);
