#include "daemon/service/snapshot/snapshots.h"

#include "daemon/base/memory.h"
#include "daemon/service/realm/realm_copy.h"
#include "schemas/params_snapshot.h"

enum { BYTES_IN_A_MILLISECOND = 6 << 20 }; // of restoring

// The count of them, for a name that none has.
static uint32_t index_of(const Snapshots *snapshots, Text name) {
    uint32_t index = 0;
    while (index < snapshots->list.count && !text_equal(text_of(snapshots->list.items[index]->name), name)) index++;
    return index;
}

Snapshot *snapshot_find(const Realm *realm, Text name, Refusal *refusal) {
    const Snapshots *snapshots = &realm->snapshots;
    uint32_t index = index_of(snapshots, name);
    if (index < snapshots->list.count) return snapshots->list.items[index];
    Nearest nearest = nearest_begin(name);
    for (uint32_t i = 0; i < snapshots->list.count; i++)
        if (!nearest_offer(&nearest, text_of(snapshots->list.items[i]->name))) break;
    refuse(refusal, REFUSED_NOT_FOUND, "name", "this world has no snapshot \"%s\"%s", name_escape(name).string,
           nearest_suggestion(&nearest).string);
    return NULL;
}

// For a snapshot of so many bytes, in place of any at that index.
static bool check_room(const Realm *realm, uint32_t index, size_t bytes, Refusal *refusal) {
    const Snapshots *snapshots = &realm->snapshots;
    if (realm->cosmetic)
        return refuse(refusal, REFUSED_INVALID, "world", "a cosmetic world follows its parent, and has no snapshots");
    if (index == MAX_SNAPSHOTS)
        return refuse(refusal, REFUSED_LIMIT, NULL, "a world has at most %d snapshots; drop one, or reuse its name",
                      MAX_SNAPSHOTS);
    for (uint32_t i = 0; i < snapshots->list.count; i++)
        if (i != index) bytes += snapshots->list.items[i]->bytes;
    return bytes <= (size_t)MAX_SNAPSHOT_MEBIBYTES << 20 ||
           refuse(refusal, REFUSED_LIMIT, NULL, "a world's snapshots take at most %d MiB; drop one, or reuse its name",
                  MAX_SNAPSHOT_MEBIBYTES);
}

static Snapshot *install(Snapshots *snapshots, uint32_t index, Text name, Realm *state) {
    Snapshot *snapshot = memory_allocate(1, sizeof *snapshot);
    snapshot->realm = state;
    memcpy(snapshot->name, name.data, name.size);
    atomic_init(&snapshot->holders, 1);
    if (index == snapshots->list.count)
        array_resize(&snapshots->list, index + 1);
    else
        snapshot_release(snapshots->list.items[index]);
    snapshots->list.items[index] = snapshot;
    return snapshot;
}

static void set_marks(Realm *realm, Marks marks) {
    realm->snapshots.marks = marks;
    realm->snapshots.edition = realm->catalog.edition;
    realm->snapshots.revision = realm->history.revision;
}

// The world's own, of which a part that has changed gets a new one. None is 0.
static Marks current_marks(Realm *realm) {
    Snapshots *snapshots = &realm->snapshots;
    Marks marks = snapshots->marks;
    if (!marks.catalog || snapshots->edition != realm->catalog.edition) marks.catalog = ++snapshots->last_mark;
    if (!marks.structure || snapshots->revision != realm->history.revision) marks.structure = ++snapshots->last_mark;
    set_marks(realm, marks);
    return marks;
}

static RealmDifference difference(Marks a, Marks b) {
    return (RealmDifference){a.catalog != b.catalog, a.structure != b.structure};
}

// The last reads of one who has released it come before the writes that follow.
static bool is_held_by_others(const Snapshot *snapshot) {
    return atomic_load_explicit(&snapshot->holders, memory_order_acquire) > 1;
}

Snapshot *snapshot_take(Realm *realm, Text name, Refusal *refusal) {
    Snapshots *snapshots = &realm->snapshots;
    uint32_t index = index_of(snapshots, name);
    size_t bytes = realm_bytes(realm);
    if (!check_room(realm, index, bytes, refusal)) return NULL;
    Snapshot *snapshot = index < snapshots->list.count ? snapshots->list.items[index] : NULL;
    // One that is far larger would keep memory that the limit no longer counts.
    bool afresh = !snapshot || is_held_by_others(snapshot) || snapshot->bytes / 2 > bytes;
    if ((afresh || bytes > snapshot->bytes) && !realm_afford(realm, bytes, refusal)) return NULL;
    if (afresh) snapshot = install(snapshots, index, name, realm_create(world_settings(realm->world), false, 0, NULL));
    Marks marks = current_marks(realm);
    realm_copy(snapshot->realm, realm, difference(snapshot->marks, marks));
    snapshot->marks = marks;
    if (snapshot->bytes < bytes) snapshot->bytes = bytes;
    return snapshot;
}

Snapshot *snapshot_adopt(Realm *realm, Text name, Realm *state, Refusal *refusal) {
    Snapshots *snapshots = &realm->snapshots;
    uint32_t index = index_of(snapshots, name);
    size_t bytes = realm_bytes(state);
    if (!check_room(realm, index, bytes, refusal)) {
        realm_destroy(state);
        return NULL;
    }
    Snapshot *snapshot = install(snapshots, index, name, state);
    snapshot->bytes = bytes;
    snapshot->marks.catalog = snapshot->marks.structure = ++snapshots->last_mark;
    return snapshot;
}

void snapshot_restore(Realm *realm, const Snapshot *snapshot, uint64_t epoch) {
    realm_restore(realm, snapshot->realm, difference(current_marks(realm), snapshot->marks), epoch);
    set_marks(realm, snapshot->marks);
}

void snapshot_drop(Realm *realm, Snapshot *snapshot) {
    Snapshots *snapshots = &realm->snapshots;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < snapshots->list.count; i++)
        if (snapshots->list.items[i] != snapshot) snapshots->list.items[kept++] = snapshots->list.items[i];
    snapshots->list.count = kept;
    snapshot_release(snapshot);
}

Snapshot *snapshot_hold(Snapshot *snapshot) {
    // The caller already holds it, so there is nothing to order.
    atomic_fetch_add_explicit(&snapshot->holders, 1, memory_order_relaxed);
    return snapshot;
}

void snapshot_release(Snapshot *snapshot) {
    // Each holder's reads come before the last holder's free.
    if (atomic_fetch_sub_explicit(&snapshot->holders, 1, memory_order_acq_rel) != 1) return;
    realm_destroy(snapshot->realm);
    free(snapshot);
}

bool snapshots_are_large(const Snapshots *snapshots) {
    for (uint32_t i = 0; i < snapshots->list.count; i++)
        if (snapshots->list.items[i]->bytes > BYTES_IN_A_MILLISECOND) return true;
    return false;
}

void snapshots_move(Snapshots *to, Snapshots *from) {
    *to = *from;
    to->marks = (Marks){0};
    *from = (Snapshots){0};
}

void snapshots_free(Snapshots *snapshots) {
    while (snapshots->list.count > 0) snapshot_release(array_pop(&snapshots->list));
    array_free(&snapshots->list);
}
