// A world at one moment, with its clock and its named snapshots: what a checkpoint has of it, and what a recording
// begins with. It is taken quickly by the thread that has the realm, and turned into records at leisure on any.
#pragma once

#include "daemon/service/host.h"

typedef struct {
    char name[MAX_NAME_SIZE + 1];
    bool paused;
    Pace pace;
    Realm *state;
    Array(Snapshot *) snapshots; // held
    uint32_t written;            // records: the state's, and then those
} Portrait;

// Refuses if there is too little memory to take one and write it.
bool portrait_affordable(const Realm *realm, Refusal *refusal);

// `spare` is NULL, or an earlier portrait's state, which it takes over: a copy is five times as fast in used memory.
void portrait_take(Portrait *portrait, const Host *host, Realm *spare);

// Appends its next record, and lets go of any snapshot that that was made from.
bool portrait_write_next(Portrait *portrait, Spool *records, Refusal *refusal);

static inline bool portrait_is_written(const Portrait *portrait) {
    return portrait->written > portrait->snapshots.count;
}

// A zeroed one is allowed.
void portrait_free(Portrait *portrait);

// The one record of a world that has no named snapshots yet, without a copy.
bool portrait_write_at_once(const Host *host, Spool *records, Refusal *refusal);
