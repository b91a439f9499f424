#include "daemon/service/replica/ledger.h"

#include "daemon/base/memory.h"
#include "schemas/params_replica.h"

#include <time.h>

static LedgerEntry *note(Ledger *ledger, uint32_t slot) {
    LedgerEntry *entry = &ledger->entries.items[slot];
    if (!entry->noted) array_push(&ledger->noted, slot);
    entry->noted = true;
    return entry;
}

// A slot that has no entry yet is new to every replica, and the history will tell of its body.
void ledger_note(Ledger *ledger, const World *world) {
    if (!ledger) return;
    uint32_t count = 0;
    const uint32_t *slots = world_changes(world, &count);
    BodyState state;
    for (uint32_t i = 0; i < count; i++) {
        if (slots[i] >= ledger->entries.count) continue;
        LedgerEntry *entry = note(ledger, slots[i]);
        if (world_body_in_slot(world, slots[i], &state) && state.teleported) entry->teleported = ledger->stamp + 1;
    }
}

void ledger_destroy(Ledger *ledger) {
    if (!ledger) return;
    array_free(&ledger->entries);
    array_free(&ledger->noted);
    array_free(&ledger->marks);
    free(ledger);
}

// The time of day orders the lineages of a daemon that has been restarted too.
static void start_afresh(Realm *realm) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    uint64_t lineage = (uint64_t)now.tv_sec * CLOCK_SECOND + (uint64_t)now.tv_nsec;
    Ledger *old = realm->ledger;
    if (old && lineage <= old->lineage) lineage = old->lineage + 1;
    uint64_t first_own_tick = old ? old->first_own_tick : 0;
    if (old && old->marks.count > 0) first_own_tick = old->marks.items[old->marks.count - 1].tick + 1;
    ledger_destroy(old);
    realm->ledger = memory_allocate(1, sizeof(Ledger));
    *realm->ledger = (Ledger){.lineage = lineage, .epoch = realm->epoch, .first_own_tick = first_own_tick};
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

Ledger *ledger_open(Realm *realm) {
    if (!ledger_is_current(realm)) start_afresh(realm);
    Ledger *ledger = realm->ledger;
    ledger_note(ledger, realm->world);
    uint64_t tick = world_counts(realm->world).tick;
    uint32_t count = 0;
    const uint32_t *awake = world_awake_bodies(realm->world, &count);
    for (uint32_t i = 0; i < count && ledger->tick != tick; i++)
        if (awake[i] < ledger->entries.count) note(ledger, awake[i]);
    ledger->tick = tick;
    return ledger;
}

bool ledger_catch_up(Ledger *ledger, const Realm *realm, Stint *stint) {
    const World *world = realm->world;
    ledger->stamp++;
    for (uint32_t slots = world_body_slots(world); ledger->entries.count < slots; stint->work++) {
        if (stint_is_over(stint)) return false;
        array_push(&ledger->entries, (LedgerEntry){0});
    }
    const History *history = &realm->history;
    for (uint32_t i = history_after(history, ledger->revision); i < history->entries.count; i++, stint->work++) {
        if (stint_is_over(stint)) return false;
        HistoryEntry entry = history->entries.items[i];
        ledger->revision = entry.revision;
        if (entry.kind != OBJECT_BODY || entry.state != ENTRY_CURRENT) continue;
        note_structure(ledger, world, entry.id);
        stint->work += body_collider_count(world, entry.id);
    }
    for (; ledger->noted.count > 0; stint->work++) {
        if (stint_is_over(stint)) return false;
        stamp_slot(ledger, world, array_pop(&ledger->noted));
    }
    return true;
}

void ledger_mark(Ledger *ledger, Bookmark given) {
    if (ledger->tick < ledger->first_own_tick) return;
    if (ledger->marks.count == 0 || ledger->marks.items[ledger->marks.count - 1].tick != ledger->tick) {
        if (ledger->marks.count == 2 * REMEMBERED_DELTA_TICKS) {
            ledger->marks.count = REMEMBERED_DELTA_TICKS;
            memcpy(ledger->marks.items, ledger->marks.items + ledger->marks.count,
                   ledger->marks.count * sizeof(TickMark));
        }
        array_push(&ledger->marks, (TickMark){ledger->tick, given.stamp, given.edition, .region = ALL_CELLS});
    }
    TickMark *mark = &ledger->marks.items[ledger->marks.count - 1];
    mark->region = cells_shared(mark->region, given.region);
    mark->unbounded |= !is_regional(&given);
}

Bookmark ledger_recall(const Ledger *ledger, uint64_t tick, bool regional) {
    uint32_t count = tick <= ledger->tick ? ledger->marks.count : 0;
    while (count > 0 && ledger->marks.items[count - 1].tick > tick) count--;
    if (count == 0) return (Bookmark){0};
    const TickMark *mark = &ledger->marks.items[count - 1];
    return (Bookmark){ledger->lineage, mark->stamp, mark->edition,
                      !regional && mark->unbounded ? ALL_CELLS : mark->region};
}
