#include "daemon/service/realm/history.h"

#include "daemon/base/copy.h"
#include "schemas/schema.h"

const char *const object_nouns[OBJECT_KINDS] = {"body", "joint", "drive", "rig"};
const char *const object_plurals[OBJECT_KINDS] = {"bodies", "joints", "drives", "rigs"};

uint32_t history_after(const History *history, uint64_t revision) {
    uint32_t low = 0, high = history->entries.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (history->entries.items[middle].revision <= revision)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void compact(History *history) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < history->entries.count; i++) {
        HistoryEntry entry = history->entries.items[i];
        if (entry.state == ENTRY_REMOVAL && history->removals > MAX_REMEMBERED_REMOVALS) {
            history->removals--;
            history->forgotten = entry.revision;
        } else if (entry.state != ENTRY_SUPERSEDED) {
            history->entries.items[kept++] = entry;
        }
    }
    history->entries.count = kept;
    history->superseded = 0;
}

uint64_t history_add(History *history, ObjectKind kind, uint64_t id) {
    uint64_t revision = ++history->revision;
    array_push(&history->entries, (HistoryEntry){revision, revision, id, kind, ENTRY_CURRENT});
    return revision;
}

static uint64_t move_to_end(History *history, uint64_t revision, EntryState state) {
    HistoryEntry *old = &history->entries.items[history_after(history, revision - 1)], entry = *old;
    old->state = ENTRY_SUPERSEDED;
    entry.revision = ++history->revision;
    entry.state = state;
    array_push(&history->entries, entry);
    history->removals += state == ENTRY_REMOVAL;
    // Waiting until a third of the list is waste makes compaction cost a constant for each change.
    if (++history->superseded > history->entries.count / 3) compact(history);
    return entry.revision;
}

uint64_t history_change(History *history, uint64_t revision) {
    return move_to_end(history, revision, ENTRY_CURRENT);
}

void history_remove(History *history, uint64_t revision) {
    move_to_end(history, revision, ENTRY_REMOVAL);
}

void history_copy(History *to, const History *from) {
    History copy = *from;
    array_copy(&to->entries, &from->entries);
    copy.entries = to->entries;
    *to = copy;
}
