// When each of a world's bodies last changed, which is all that a delta needs to be made for any replica.
//
// A world starts one with its first delta. Time is counted in stamps, one for each delta: no replica can know a state
// between two. It is no part of the simulated state, and a new epoch has a new one.
#pragma once

#include "daemon/service/realm/realm.h"
#include "daemon/service/replica/cells.h"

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

typedef struct Ledger {
    uint64_t lineage; // tells it from every other, in any daemon; a later one has a higher
    uint64_t stamp;
    uint64_t epoch, tick, revision; // of the world, at that stamp
    Array(LedgerEntry) entries;
    IndexArray noted; // since then
} Ledger;

// Before the world forgets its changes. NULL is allowed, as it is in the next.
void ledger_note(Ledger *ledger, const World *world);
void ledger_destroy(Ledger *ledger);

// Brings the realm's ledger up to date, under a new stamp.
const Ledger *ledger_update(Realm *realm);
// How many bodies that would look at.
uint32_t ledger_backlog(const Realm *realm);
