// A world's objects in the order of their last change, which is what `world.describe` pages through.
//
// Every addition, change and removal takes the next revision, and moves that object's one entry to the end. So a reader
// who has come as far as some revision needs exactly the entries after it, whatever has happened meanwhile.
#pragma once

#include "daemon/base/array.h"

#include <stdbool.h>

typedef enum { OBJECT_BODY, OBJECT_JOINT, OBJECT_DRIVE, OBJECT_RIG, OBJECT_KINDS } ObjectKind;
// "body", and "bodies".
extern const char *const object_nouns[OBJECT_KINDS], *const object_plurals[OBJECT_KINDS];

typedef enum { ENTRY_CURRENT, ENTRY_REMOVAL, ENTRY_SUPERSEDED } EntryState;

typedef struct {
    uint64_t revision, created;
    uint64_t id : 56;
    ObjectKind kind : 4;
    EntryState state : 4;
} HistoryEntry;

typedef struct {
    Array(HistoryEntry) entries;
    uint64_t revision;
    uint64_t forgotten;   // the revision of the newest removal that is no longer listed
    uint64_t epoch_began; // the revision of the last restore, from before which no reader can go on
    uint32_t superseded, removals;
} History;

// An object keeps the revision that these return, and passes it in with its next change.
uint64_t history_add(History *history, ObjectKind kind, uint64_t id);
uint64_t history_change(History *history, uint64_t revision);
void history_remove(History *history, uint64_t revision);

// The index of the first entry after a revision, or else their count.
uint32_t history_after(const History *history, uint64_t revision);

void history_copy(History *to, const History *from);
