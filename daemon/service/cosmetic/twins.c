#include "daemon/service/cosmetic/twins.h"

#include "daemon/service/realm/realm.h"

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

void twins_review(Realm *realm) {
    for (uint32_t i = realm->twins.count; i-- > 0;) {
        Twin twin = realm->twins.items[i];
        bool gone = !body_exists(realm->world, twin.body);
        if (gone) array_remove(&realm->twins, i);
        BodyId stand_in = stand_in_of(realm, twin.original);
        if (stand_in) body_set_enabled(realm->world, stand_in, gone && !twin_of(realm, twin.original));
    }
}
