// A cosmetic world's body can take the place of one of its parent's, whose stand-in is disabled meanwhile.
#pragma once

#include "daemon/physics/physics.h"
#include "schemas/refusal.h"
#include "schemas/schema.h"

struct Realm;

typedef struct {
    BodyId body; // it may have been destroyed since the last parcel
    BodyId original;
} Twin;

// Each of these is 0 if there is none.
BodyId twin_of(const struct Realm *realm, BodyId original);
BodyId original_of(const struct Realm *realm, BodyId twin);
BodyId stand_in_of(const struct Realm *realm, BodyId original);
// Finds the stand-in for a body that a command says is `in_parent`, or refuses in the name of `field`.
bool stand_in_find(const struct Realm *realm, Reference original, const char *field, BodyId *id, Refusal *refusal);

// Disables the stand-ins that have twins, and enables those whose twins have gone. Call it after adding twins.
void twins_review(struct Realm *realm);
