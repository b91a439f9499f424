// What a renderer needs: the ring, and the objects in it.
#include "daemon/service/commands/reports.h"
#include "daemon/service/realm/particle_ring.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

// About how many nanoseconds it takes to report an object.
enum { OBJECT_TIME = 3000 };

static void give_ring(Call *call, RingWriter *ring) {
    static const char *const types[] = {[RING_U32] = "u32", [RING_U64] = "u64", [RING_F32] = "f32", [RING_F64] = "f64"};
    const RingHeader *header = ring_writer_header(ring);
    msgpack_packer *out = call->out;
    msgpack_pack_map(out, 7);
    put_integer(out, "version", header->version);
    put_integer(out, "size", header->file_size);
    put_integer(out, "capacity", header->capacity);
    put_integer(out, "slot_count", header->slot_count);
    put_integer(out, "slots_offset", header->slots_offset);
    put_integer(out, "slot_size", header->slot_size);
    put_list(out, "columns", header->column_count);
    for (uint32_t i = 0; i < header->column_count; i++) {
        const RingColumn *column = &ring_writer_columns(ring)[i];
        msgpack_pack_map(out, 4);
        put_string(out, "name", column->name);
        put_string(out, "type", types[column->type]);
        put_integer(out, "width", column->width);
        put_integer(out, "offset", column->offset);
    }
    call->descriptor = ring_writer_descriptor(ring);
}

static bool attach(Call *call, const void *given) {
    (void)given;
    if (call->realm->unpublished) realm_publish(call->realm);
    give_ring(call, call->realm->publisher.ring);
    return true;
}

static bool attach_particles(Call *call, const void *given) {
    (void)given;
    Realm *realm = call->realm;
    bool is_new = !realm->publisher.particles;
    if (!publisher_open_particles(&realm->publisher, realm->world))
        return refuse(call->refusal, REFUSED_IO, NULL, "cannot make the particle ring: %s", strerror(errno));
    if (is_new || realm->unpublished) realm_publish(realm);
    give_ring(call, particle_ring_writer(realm->publisher.particles));
    return true;
}

static bool subscribe(Call *call, const void *given) {
    (void)given;
    call->caller->effects++;
    watchers_add(call->host, call->caller->connection, call->caller->id);
    return true;
}

static bool unsubscribe(Call *call, const void *given) {
    (void)given;
    call->caller->effects++;
    watchers_remove(call->host, call->caller->id);
    return true;
}

// A reader's place in a listing. All but the first are revisions.
typedef struct {
    uint64_t epoch;
    uint64_t since;
    uint64_t removals_after; // a full listing needs only the removals since it began
    uint64_t reached;
} Cursor;

static bool parse_cursor(Text text, Cursor *cursor) {
    char copy[80] = "", *next = copy;
    if (text.size >= sizeof copy) return false;
    memcpy(copy, text.data, text.size);
    uint64_t *parts[] = {&cursor->epoch, &cursor->since, &cursor->removals_after, &cursor->reached};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        *parts[i] = strtoull(next, &next, 16);
        if (*next++ != (i + 1 < COUNT_OF(parts) ? '.' : '\0')) return false;
    }
    return true;
}

static bool find_place(const Realm *realm, const DescribeParams *params, Cursor *cursor, Refusal *refusal) {
    const History *history = &realm->history;
    const char *field = params->cursor.given ? "cursor" : "since";
    uint64_t since = params->since.integer;
    *cursor = (Cursor){realm->epoch, since, since ? since : history->revision, since};
    if (params->cursor.given && !parse_cursor(params->cursor.text, cursor))
        return refuse(refusal, REFUSED_INVALID, field, "is not one that `world.describe` gave");
    if (cursor->epoch != realm->epoch || cursor->reached > history->revision ||
        cursor->removals_after < history->epoch_began)
        return refuse(refusal, REFUSED_STALE, field, "is from another world or epoch; start again without it");
    if (history->forgotten > cursor->removals_after && history->forgotten > cursor->reached)
        return refuse(refusal, REFUSED_STALE, field,
                      "is too old, as only the last %d removals are remembered; start again without it",
                      MAX_REMEMBERED_REMOVALS);
    return true;
}

// The entries [first, end) of the history, and how many of each kind and state concern the reader.
typedef struct {
    Cursor cursor;
    uint32_t first, end;
    uint32_t counts[OBJECT_KINDS][2];
} Page;

static bool concerns_reader(const Realm *realm, const HistoryEntry *entry, const Cursor *cursor) {
    if (entry->state != ENTRY_REMOVAL) return entry->state == ENTRY_CURRENT;
    // A body can leave a replica and come back, with the same id.
    if (realm->replica) return entry->revision > cursor->removals_after && !realm_has_body(realm, entry->id);
    return entry->revision > cursor->removals_after && entry->created <= cursor->reached;
}

static void fill_page(const Realm *realm, Page *page, uint64_t limit, size_t full) {
    const History *history = &realm->history;
    size_t size = 0;
    page->first = history_after(history, page->cursor.reached);
    for (page->end = page->first; page->end < history->entries.count; page->end++) {
        const HistoryEntry *entry = &history->entries.items[page->end];
        if (!concerns_reader(realm, entry, &page->cursor)) continue;
        if (limit-- == 0 || size >= full) return;
        page->counts[entry->kind][entry->state]++;
        if (entry->state != ENTRY_CURRENT) continue;
        if (entry->kind == OBJECT_BODY) size += report_body_load(realm, entry->id);
        if (entry->kind == OBJECT_JOINT || entry->kind == OBJECT_DRIVE) size += report_joint_load(realm, entry->id);
    }
}

static void put_entries(msgpack_packer *out, const Realm *realm, const Page *page, EntryState state) {
    static void (*const reports[OBJECT_KINDS])(msgpack_packer *, const Realm *, uint64_t,
                                               uint32_t) = {report_body, report_joint, report_drive, report_rig};
    for (ObjectKind kind = 0; kind < OBJECT_KINDS; kind++) {
        put_list(out, object_plurals[kind], page->counts[kind][state]);
        for (uint32_t i = page->first; i < page->end && page->counts[kind][state] > 0; i++) {
            const HistoryEntry *entry = &realm->history.entries.items[i];
            if (entry->kind != kind || entry->state != state || !concerns_reader(realm, entry, &page->cursor)) continue;
            if (state == ENTRY_REMOVAL) {
                msgpack_pack_uint64(out, entry->id);
                continue;
            }
            reports[kind](out, realm, entry->id, 1);
            put_flag(out, "added", entry->created > page->cursor.since);
        }
    }
}

static bool describe(Call *call, const void *given) {
    const DescribeParams *params = given;
    const Realm *realm = call->realm;
    Page page = {0};
    if (!find_place(realm, params, &page.cursor, call->refusal)) return false;
    fill_page(realm, &page, call_affords(call, OBJECT_TIME, params->limit.integer), report_page_size(call));

    char next[80];
    bool more = page.end < realm->history.entries.count;
    if (more)
        snprintf(next, sizeof next, "%" PRIx64 ".%" PRIx64 ".%" PRIx64 ".%" PRIx64, page.cursor.epoch,
                 page.cursor.since, page.cursor.removals_after, realm->history.entries.items[page.end].revision - 1);
    msgpack_packer *out = call->out;
    msgpack_pack_map(out, OBJECT_KINDS + 5);
    put_entries(out, realm, &page, ENTRY_CURRENT);
    put_map(out, "removed", OBJECT_KINDS);
    put_entries(out, realm, &page, ENTRY_REMOVAL);
    put_string(out, "cursor", more ? next : NULL);
    put_integer(out, "revision", realm->history.revision);
    put_integer(out, "epoch", realm->epoch);
    put_integer(out, "tick", world_counts(realm->world).tick);
    return true;
}

const Command describe_commands[] = {
    {"state.attach", attach, ON_LOOP},       {"particles.attach", attach_particles, ON_LOOP},
    {"state.subscribe", subscribe, ON_LOOP}, {"state.unsubscribe", unsubscribe, ON_LOOP},
    {"world.describe", describe, CONFINED},  {0},
};
