#include "daemon/service/journal/portrait.h"

#include "daemon/service/realm/realm_copy.h"
#include "daemon/service/snapshot/snapshot_file.h"

bool portrait_affordable(const Realm *realm, Refusal *refusal) {
    uint64_t cost = snapshot_file_cost(realm);
    for (uint32_t i = 0; i < realm->snapshots.list.count; i++) {
        uint64_t its_own = 3 * realm->snapshots.list.items[i]->bytes;
        if (its_own > cost) cost = its_own;
    }
    return budget_check(realm->budget, cost, refusal);
}

static Portrait outline(const Host *host) {
    Portrait portrait = {.paused = host->paused, .pace = host->realm->pace};
    memcpy(portrait.name, host->name, sizeof portrait.name);
    return portrait;
}

void portrait_take(Portrait *portrait, const Host *host, Realm *spare) {
    const Snapshots *snapshots = &host->realm->snapshots;
    *portrait = outline(host);
    if (spare) realm_copy(spare, host->realm, REALM_ALL_DIFFERENT);
    portrait->state = spare ? spare : realm_clone(host->realm);
    for (uint32_t i = 0; i < snapshots->list.count; i++)
        array_push(&portrait->snapshots, snapshot_hold(snapshots->list.items[i]));
}

static bool write_world(const Portrait *portrait, const Realm *state, Spool *records, Refusal *refusal) {
    msgpack_sbuffer file = {0};
    if (!snapshot_file_encode(state, &file, refusal)) return false;
    msgpack_packer out = record_start(records, RECORD_WORLD);
    pack_string(&out, portrait->name);
    (portrait->paused ? msgpack_pack_true : msgpack_pack_false)(&out);
    msgpack_pack_map(&out, PACE_ENTRIES);
    put_pace(&out, &portrait->pace);
    record_adopt_bytes(records, &file);
    return true;
}

static bool write_snapshot(const Snapshot *snapshot, Spool *records, Refusal *refusal) {
    msgpack_sbuffer file = {0};
    if (!snapshot_file_encode(snapshot->realm, &file, refusal)) return false;
    record_snapshot(records, text_of(snapshot->name), world_settings(snapshot->realm->world)->max_pairs, &file);
    return true;
}

bool portrait_write_next(Portrait *portrait, Spool *records, Refusal *refusal) {
    uint32_t index = portrait->written++;
    if (index == 0) return write_world(portrait, portrait->state, records, refusal);
    Snapshot *snapshot = portrait->snapshots.items[index - 1];
    bool written = write_snapshot(snapshot, records, refusal);
    snapshot_release(snapshot);
    return written;
}

void portrait_free(Portrait *portrait) {
    if (portrait->state) realm_destroy(portrait->state);
    for (uint32_t i = portrait->written ? portrait->written - 1 : 0; i < portrait->snapshots.count; i++)
        snapshot_release(portrait->snapshots.items[i]);
    array_free(&portrait->snapshots);
    *portrait = (Portrait){0};
}

bool portrait_write_at_once(const Host *host, Spool *records, Refusal *refusal) {
    Portrait portrait = outline(host);
    return write_world(&portrait, host->realm, records, refusal);
}
