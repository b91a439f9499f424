// Snapshots in memory.
#include "daemon/physics/api/soft.h"
#include "daemon/service/command.h"
#include "daemon/service/realm/realm_copy.h"
#include "schemas/params_snapshot.h"

static Text name_in(const void *params) {
    return ((const SnapshotParams *)params)->name.text;
}

static bool take(Call *call, const void *given) {
    if (!snapshot_take(call->realm, name_in(given), call->refusal)) return false;
    msgpack_pack_map(call->out, 1);
    put_integer(call->out, "tick", world_counts(call->realm->world).tick);
    return true;
}

static bool check_growth(const Realm *realm, const Snapshot *snapshot, Refusal *refusal) {
    uint64_t now = realm_bytes(realm) + world_soft_scratch(realm->world);
    uint64_t then = snapshot->bytes + world_soft_scratch(snapshot->realm->world);
    return then <= now || realm_afford(realm, (then - now) * (1 + realm->followers), refusal);
}

static bool restore(Call *call, const void *given) {
    const Snapshot *snapshot = snapshot_find(call->realm, name_in(given), call->refusal);
    if (!snapshot || !check_growth(call->realm, snapshot, call->refusal)) return false;
    snapshot_restore(call->realm, snapshot, service_new_epoch(call->service));
    msgpack_pack_map(call->out, 2);
    put_integer(call->out, "tick", world_counts(call->realm->world).tick);
    put_integer(call->out, "epoch", call->realm->epoch);
    return true;
}

static bool list(Call *call, const void *given) {
    (void)given;
    const Snapshots *snapshots = &call->realm->snapshots;
    msgpack_packer *out = call->out;
    msgpack_pack_map(out, 1);
    put_list(out, "snapshots", snapshots->list.count);
    for (uint32_t i = 0; i < snapshots->list.count; i++) {
        const Snapshot *snapshot = snapshots->list.items[i];
        WorldCounts counts = world_counts(snapshot->realm->world);
        msgpack_pack_map(out, 5);
        put_string(out, "name", snapshot->name);
        put_integer(out, "tick", counts.tick);
        put_number(out, "time", counts.time);
        put_integer(out, "bodies", counts.bodies);
        put_integer(out, "bytes", snapshot->bytes);
    }
    return true;
}

static bool drop(Call *call, const void *given) {
    Snapshot *snapshot = snapshot_find(call->realm, name_in(given), call->refusal);
    if (snapshot) snapshot_drop(call->realm, snapshot);
    return snapshot != NULL;
}

const Command snapshot_commands[] = {
    {"snapshot.take", take, LENGTHY},
    {"snapshot.restore", restore, LENGTHY},
    {"snapshot.list", list, CONFINED},
    {"snapshot.drop", drop, LENGTHY},
    {0},
};
