#include "daemon/service/realm/realm_copy.h"

#include "daemon/base/copy.h"
#include "daemon/base/memory.h"

static_assert(sizeof(Realm) == 2376 + sizeof(Rigs),
              "copy a new member here if it is simulated state; then correct this size");

static void copy_extras(Realm *to, const Realm *from) {
    while (to->extras.count > from->extras.count) free(array_pop(&to->extras).user_data);
    while (to->extras.count < from->extras.count) array_push(&to->extras, (BodyExtras){0});
    for (uint32_t i = 0; i < from->extras.count; i++) {
        BodyExtras extras = from->extras.items[i];
        char *room = to->extras.items[i].user_data;
        if (extras.user_data)
            extras.user_data =
                memcpy(memory_resize(room, extras.user_data_size, 1), extras.user_data, extras.user_data_size);
        else
            free(room);
        to->extras.items[i] = extras;
    }
    slots_copy(&to->extra_slots, &from->extra_slots);
}

static void copy_structure(Realm *to, const Realm *from) {
    history_copy(&to->history, &from->history);
    for (ObjectKind kind = 0; kind < OBJECT_KINDS; kind++) directory_copy(&to->names[kind], &from->names[kind]);
    array_copy(&to->bodies, &from->bodies);
    array_copy(&to->joints, &from->joints);
    copy_extras(to, from);
}

void realm_copy(Realm *to, const Realm *from, RealmDifference difference) {
    world_copy(to->world, from->world);
    if (difference.catalog) catalog_copy(&to->catalog, &from->catalog);
    library_copy(&to->catalog.shapes, &from->catalog.shapes);
    if (difference.structure) copy_structure(to, from);
    rigs_copy(&to->rigs, &from->rigs);
    backlog_copy(&to->backlog, &from->backlog);
    queue_copy(&to->queue, &from->queue);
    to->history.revision = from->history.revision;
    to->epoch = from->epoch;
}

Realm *realm_clone(const Realm *realm) {
    Realm *clone = realm_create(world_settings(realm->world), false, 0, NULL);
    realm_copy(clone, realm, REALM_ALL_DIFFERENT);
    return clone;
}

// Whatever a slot holds now, its stand-in is made anew, and jumps.
static void notify_of_all(Realm *realm, uint32_t slots) {
    for (uint32_t slot = 1; slot < slots; slot++) {
        array_push(&realm->notices, (Notice){slot, true});
        array_push(&realm->notices, (Notice){slot, false});
    }
}

static uint64_t after_both(uint64_t a, uint64_t b) {
    return (a > b ? a : b) + 1;
}

void realm_restore(Realm *realm, const Realm *from, RealmDifference difference, uint64_t epoch) {
    uint64_t revision = after_both(realm->history.revision, from->history.revision);
    uint64_t edition = after_both(realm->catalog.edition, from->catalog.edition);
    uint32_t slots_before = realm->bodies.count;
    realm_copy(realm, from, difference);

    realm->epoch = epoch;
    realm->history.revision = realm->history.epoch_began = revision;
    if (difference.catalog) realm->catalog.edition = realm->catalog.restored = edition;
    peaks_restart(realm);
    publisher_restart(&realm->publisher, world_counts(realm->world).tick);
    for (uint32_t slot = 0; slot < realm->bodies.count; slot++)
        if (realm->bodies.items[slot].revision) publisher_add_jumped(&realm->publisher, slot);
    realm->unpublished = true;
    if (realm->followers) notify_of_all(realm, slots_before > realm->bodies.count ? slots_before : realm->bodies.count);
}

size_t realm_bytes(const Realm *realm) {
    size_t bytes = sizeof *realm + world_bytes(realm->world) + catalog_bytes(&realm->catalog) +
                   array_bytes(&realm->history.entries) + array_bytes(&realm->bodies) + array_bytes(&realm->joints) +
                   array_bytes(&realm->extras) + rigs_bytes(&realm->rigs) + realm->queue.bytes +
                   backlog_bytes(&realm->backlog);
    for (ObjectKind kind = 0; kind < OBJECT_KINDS; kind++) bytes += directory_bytes(&realm->names[kind]);
    for (uint32_t i = 0; i < realm->extras.count; i++) bytes += realm->extras.items[i].user_data_size;
    return bytes;
}
