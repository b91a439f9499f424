#include "daemon/service/cosmetic/twins.h"

#include "daemon/service/realm/realm.h"

#include <inttypes.h>

BodyId twin_of(const Realm *realm, BodyId original) {
    for (uint32_t i = 0; i < realm->twins.count; i++) {
        const Twin *twin = &realm->twins.items[i];
        if (twin->original == original && body_exists(realm->world, twin->body)) return twin->body;
    }
    return 0;
}

BodyId original_of(const Realm *realm, BodyId twin) {
    for (uint32_t i = 0; i < realm->twins.count; i++)
        if (realm->twins.items[i].body == twin) return realm->twins.items[i].original;
    return 0;
}

BodyId stand_in_of(const Realm *realm, BodyId original) {
    BodyId id =
        body_slot(original) < realm->stand_in_of_slot.count ? realm->stand_in_of_slot.items[body_slot(original)] : 0;
    return id && realm_extras(realm, id)->stands_in_for == original ? id : 0;
}

bool stand_in_find(const Realm *realm, Reference original, const char *field, BodyId *id, Refusal *refusal) {
    if (!realm->cosmetic) return refuse(refusal, REFUSED_INVALID, "in_parent", "only a cosmetic world has a parent");
    if (!realm->parent && original.name.data)
        return refuse(refusal, REFUSED_INVALID, field,
                      "must be an id, since this command runs apart from the parent world");
    uint64_t parents = original.id;
    if (realm->parent && !(realm_find(realm->parent, OBJECT_BODY, original, field, &parents, refusal) &&
                           realm_check_rigid(realm->parent, parents, field, "cannot hold another", refusal)))
        return false;
    *id = stand_in_of(realm, parents);
    return *id || refuse(refusal, REFUSED_NOT_FOUND, field, "this world has no stand-in for a body %" PRIu64, parents);
}

void twins_review(Realm *realm) {
    for (uint32_t i = realm->twins.count; i-- > 0;) {
        Twin twin = realm->twins.items[i];
        bool gone = !body_exists(realm->world, twin.body);
        if (gone) array_remove(&realm->twins, i);
        BodyId stand_in = stand_in_of(realm, twin.original);
        if (stand_in) body_set_enabled(realm->world, stand_in, gone && !twin_of(realm, twin.original));
    }
}
