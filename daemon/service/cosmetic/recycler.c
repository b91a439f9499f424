#include "daemon/service/cosmetic/recycler.h"

#include "daemon/service/realm/realm.h"

static int youngest_first(const void *first, const void *second) {
    uint64_t a = ((const HistoryEntry *)first)->created, b = ((const HistoryEntry *)second)->created;
    return (a < b) - (a > b);
}

static void list_elders(Recycler *recycler, const Realm *realm) {
    recycler->elders.count = 0;
    recycler->epoch = realm->epoch;
    for (uint32_t i = 0; i < realm->history.entries.count; i++) {
        HistoryEntry entry = realm->history.entries.items[i];
        if (entry.kind == OBJECT_BODY && entry.state == ENTRY_CURRENT) array_push(&recycler->elders, entry);
    }
    qsort(recycler->elders.items, recycler->elders.count, sizeof(HistoryEntry), youngest_first);
}

static void recycle(Realm *realm, BodyId id) {
    BodyId bodies[RIG_MAX_BODIES] = {id};
    const Rig *rig = realm_rig(realm, realm_extras(realm, id)->rig);
    for (uint32_t i = rig ? realm_rig_bodies(realm, rig, bodies) : 1; i-- > 0;) realm_remove_body(realm, bodies[i]);
}

bool recycler_is_due(const Realm *realm) {
    return realm->recycler.budget && world_counts(realm->world).bodies - realm->stand_ins > realm->recycler.budget;
}

void recycler_run(Realm *realm) {
    Recycler *recycler = &realm->recycler;
    while (recycler_is_due(realm)) {
        if (recycler->elders.count == 0 || recycler->epoch != realm->epoch) list_elders(recycler, realm);
        BodyId oldest = array_pop(&recycler->elders).id;
        if (realm_has_body(realm, oldest)) recycle(realm, oldest);
    }
}
