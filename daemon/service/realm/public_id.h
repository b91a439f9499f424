// The ids by which clients know bodies. In a cosmetic world, a stand-in goes by its original's.
#pragma once

#include "daemon/service/realm/realm.h"

// Whether its public id is one of the parent world's. `id` may be 0, or of a body that has gone.
static inline bool is_in_parent(const Realm *realm, BodyId id) {
    return realm->cosmetic && body_exists(realm->world, id) && realm_extras(realm, id)->stands_in_for;
}

// It is 0 for a body that has gone.
static inline BodyId public_id(const Realm *realm, BodyId id) {
    if (is_in_parent(realm, id)) return realm_extras(realm, id)->stands_in_for;
    return body_exists(realm->world, id) ? id : 0;
}
