#include "daemon/service/replica/ledger.h"

#include "daemon/base/memory.h"
#include "jobs/clock.h"

#include <time.h>

static LedgerEntry *note(Ledger *ledger, uint32_t slot) {
    while (ledger->entries.count <= slot) array_push(&ledger->entries, (LedgerEntry){0});
    LedgerEntry *entry = &ledger->entries.items[slot];
    if (!entry->noted) array_push(&ledger->noted, slot);
    entry->noted = true;
    return entry;
}

void ledger_note(Ledger *ledger, const World *world) {
    if (!ledger) return;
    uint32_t count = 0;
    const uint32_t *slots = world_changes(world, &count);
    BodyState state;
    for (uint32_t i = 0; i < count; i++) {
        LedgerEntry *entry = note(ledger, slots[i]);
        if (world_body_in_slot(world, slots[i], &state) && state.teleported) entry->teleported = ledger->stamp + 1;
    }
}

void ledger_destroy(Ledger *ledger) {
    if (!ledger) return;
    array_free(&ledger->entries);
    array_free(&ledger->noted);
    free(ledger);
}

static bool is_current(const Realm *realm) {
    return realm->ledger && realm->ledger->epoch == realm->epoch;
}

// The time of day orders the lineages of a daemon that has been restarted too.
static void start_afresh(Realm *realm) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    uint64_t lineage = (uint64_t)now.tv_sec * CLOCK_SECOND + (uint64_t)now.tv_nsec;
    if (realm->ledger && lineage <= realm->ledger->lineage) lineage = realm->ledger->lineage + 1;
    ledger_destroy(realm->ledger);
    realm->ledger = memory_allocate(1, sizeof(Ledger));
    *realm->ledger = (Ledger){.lineage = lineage, .epoch = realm->epoch};
    array_push(&realm->ledger->entries, (LedgerEntry){0});
}

static void note_structure(Ledger *ledger, const World *world, BodyId id) {
    LedgerEntry *entry = note(ledger, body_slot(id));
    uint64_t shapes = hash_mix(id);
    entry->reach = 0;
    for (uint32_t i = body_collider_count(world, id); i-- > 0;) {
        ColliderDef collider = body_collider(world, id, i);
        const Shape *shape = collider.shape;
        shapes = hash_mix(shapes + shape->digest);
        float reach = vec_length(pose_apply(collider.pose, shape->centroid)) + shape->outer_radius;
        entry->reach = float_max(entry->reach, reach);
    }
    entry->restructured = ledger->stamp;
    if (shapes != entry->shapes) entry->reshaped = ledger->stamp;
    entry->shapes = shapes;
}

static void make_newest(LedgerEntry *entries, uint32_t slot) {
    LedgerEntry *entry = &entries[slot];
    if (entry->changed) {
        entries[entry->older].newer = entry->newer;
        entries[entry->newer].older = entry->older;
    }
    entry->older = entries[0].older;
    entry->newer = 0;
    entries[entry->older].newer = slot;
    entries[0].older = slot;
}

static void stamp_slot(Ledger *ledger, const World *world, uint32_t slot) {
    LedgerEntry *entry = &ledger->entries.items[slot];
    make_newest(ledger->entries.items, slot);
    entry->changed = ledger->stamp;
    entry->noted = false;
    BodyState state;
    Cells cells = {0};
    if (world_body_in_slot(world, slot, &state))
        cells = cells_around(state.position, bounds_grow((Bounds){0}, entry->reach));
    else
        entry->shapes = 0;
    if (cells_equal(cells, entry->cells)) return;
    entry->cells_before = entry->cells;
    entry->crossed_before = entry->crossed;
    entry->cells = cells;
    entry->crossed = ledger->stamp;
}

const Ledger *ledger_update(Realm *realm) {
    if (!is_current(realm)) start_afresh(realm);
    Ledger *ledger = realm->ledger;
    const World *world = realm->world;
    ledger_note(ledger, world);
    ledger->stamp++;
    const History *history = &realm->history;
    for (uint32_t i = history_after(history, ledger->revision); i < history->entries.count; i++) {
        HistoryEntry entry = history->entries.items[i];
        if (entry.kind == OBJECT_BODY && entry.state == ENTRY_CURRENT) note_structure(ledger, world, entry.id);
    }
    ledger->revision = history->revision;

    uint32_t count = 0;
    const uint32_t *awake = world_awake_bodies(world, &count);
    bool ticked = ledger->tick != world_counts(world).tick;
    for (uint32_t i = 0; i < count && ticked; i++) note(ledger, awake[i]);
    ledger->tick = world_counts(world).tick;

    for (uint32_t i = 0; i < ledger->noted.count; i++) stamp_slot(ledger, world, ledger->noted.items[i]);
    ledger->noted.count = 0;
    return ledger;
}

uint32_t ledger_backlog(const Realm *realm) {
    WorldCounts counts = world_counts(realm->world);
    if (!is_current(realm)) return counts.bodies;
    return realm->ledger->noted.count + (realm->ledger->tick != counts.tick ? counts.awake : 0);
}
