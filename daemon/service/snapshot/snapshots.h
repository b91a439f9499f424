// A world's named snapshots. Each is a realm that is never stepped or published.
//
// They belong to the world's own realm, so all but snapshot_release is for the thread that has that.
#pragma once

#include "daemon/base/array.h"
#include "schemas/schema.h"

#include <stdatomic.h>

struct Realm;

// For the parts of a realm that seldom change. Where two of a world's marks are equal, so are those parts.
typedef struct {
    uint64_t catalog, structure;
} Marks;

typedef struct {
    struct Realm *realm;
    char name[MAX_NAME_SIZE + 1];
    size_t bytes;
    Marks marks;
    atomic_uint holders; // the world is one, for as long as it has the name
} Snapshot;

// A zeroed Snapshots is empty.
typedef struct {
    Array(Snapshot *) list; // in the order in which their names were first given
    Marks marks;            // the world's own, for as long as it has the next two
    uint64_t edition, revision;
    uint64_t last_mark;
} Snapshots;

// Returns NULL, and refuses in the name of the field `name`, if there is none. It is lent until the next change.
Snapshot *snapshot_find(const struct Realm *realm, Text name, Refusal *refusal);

// Both replace any snapshot of that name. They return NULL, with `refusal` filled, at a limit or in a cosmetic world.
Snapshot *snapshot_take(struct Realm *realm, Text name, Refusal *refusal);
// `state` is from realm_create, without a ring. It is taken over, even by a refusal.
Snapshot *snapshot_adopt(struct Realm *realm, Text name, struct Realm *state, Refusal *refusal);

void snapshot_restore(struct Realm *realm, const Snapshot *snapshot, uint64_t epoch);
void snapshot_drop(struct Realm *realm, Snapshot *snapshot);

// Until it is released, it lasts and does not change, whatever becomes of its name or its world. Any thread may read
// its realm meanwhile, and release it.
Snapshot *snapshot_hold(Snapshot *snapshot);
void snapshot_release(Snapshot *snapshot);

// Whether restoring or dropping one of them could take over a millisecond.
bool snapshots_are_large(const Snapshots *snapshots);
// Hands them to another world, which has none.
void snapshots_move(Snapshots *to, Snapshots *from);
void snapshots_free(Snapshots *snapshots);
