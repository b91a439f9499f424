// Gives one realm the simulated state of another.
#pragma once

#include "daemon/service/realm/realm.h"

// The parts that may differ between the two. One that does not is left as it is.
typedef struct {
    bool catalog;   // all that goes with its edition
    bool structure; // all that goes with the revision: names, user data and history
} RealmDifference;

#define REALM_ALL_DIFFERENT ((RealmDifference){.catalog = true, .structure = true})

// For a realm that nobody reads or follows. It reuses its memory.
void realm_copy(Realm *to, const Realm *from, RealmDifference difference);
// The same, into a new one.
Realm *realm_clone(const Realm *realm);
// For a live one, which begins a new epoch. Its readers, watchers and cosmetic worlds are brought along.
void realm_restore(Realm *realm, const Realm *from, RealmDifference difference, uint64_t epoch);

// About what a copy takes, without the shapes, which it shares.
size_t realm_bytes(const Realm *realm);
