// Snapshot files. A connection holds one at a time, and a builder's thread encodes and decodes it.
#include "daemon/service/snapshot/snapshot_file.h"

#include "daemon/base/memory.h"
#include "daemon/service/command.h"
#include "daemon/service/output.h"
#include "daemon/service/realm/realm_copy.h"
#include "ipc/buffer.h"
#include "schemas/packed.h"
#include "schemas/params_snapshot_file.h"

// Of a realm into a file, or back.
typedef struct {
    Snapshot *held; // what is exported, unless it is `realm`
    Realm *realm;
    msgpack_sbuffer file;
    Budget *budget;
    Hold hold; // for an export
    WorldCounts counts;
    SnapshotOrigin origin;
    bool done;
    Refusal refusal;
} Conversion;

static void drop_realm(Conversion *conversion) {
    if (conversion->held) snapshot_release(conversion->held);
    if (conversion->realm) realm_destroy(conversion->realm);
    conversion->held = NULL;
    conversion->realm = NULL;
}

static void release_conversion(void *state) {
    Conversion *conversion = state;
    drop_realm(conversion);
    msgpack_sbuffer_destroy(&conversion->file);
    budget_release(conversion->budget, &conversion->hold);
    free(conversion);
}

static void encode(void *state) {
    Conversion *conversion = state;
    const Realm *realm = conversion->held ? conversion->held->realm : conversion->realm;
    conversion->counts = world_counts(realm->world);
    conversion->done = snapshot_file_encode(realm, &conversion->file, &conversion->refusal);
    drop_realm(conversion);
}

static void decode(void *state) {
    Conversion *conversion = state;
    msgpack_sbuffer *file = &conversion->file;
    conversion->realm =
        snapshot_file_decode(file->data, file->size, conversion->budget, &conversion->origin, &conversion->refusal);
    conversion->done = conversion->realm != NULL;
    if (conversion->done) conversion->counts = world_counts(conversion->realm->world);
    if (!conversion->done) buffer_free(msgpack_sbuffer_release(file));
}

// The task has no epoch, since a restore in the meantime does it no harm.
static Conversion *convert_aside(Call *call, void (*work)(void *)) {
    Conversion *conversion = memory_allocate(1, sizeof *conversion);
    conversion->budget = call->realm->budget;
    call->task = (Task){conversion, release_conversion, .aside = work};
    call_again(call);
    return conversion;
}

// Opens the result with room for `more` entries, or passes on the refusal.
static bool report(Call *call, const Conversion *conversion, uint32_t more) {
    if (!conversion->done) {
        *call->refusal = conversion->refusal;
        return false;
    }
    msgpack_pack_map(call->out, 2 + more);
    put_integer(call->out, "tick", conversion->counts.tick);
    put_integer(call->out, "bodies", conversion->counts.bodies);
    return true;
}

static void forget_file(Call *call) {
    msgpack_sbuffer *file = &call->caller->file;
    if (file->data) service_discard(call->service, buffer_free, msgpack_sbuffer_release(file));
}

// A file may be as large as its world.
static bool check_role(const Call *call) {
    return call->caller->role == ROLE_AUTHORITY ||
           refuse(call->refusal, REFUSED_DENIED, NULL, "only authority can hold a snapshot file");
}

static bool check_world(const Call *call) {
    if (call->realm->replica) return refuse(call->refusal, REFUSED_INVALID, "world", "a replica has no snapshots");
    return !call->realm->cosmetic ||
           refuse(call->refusal, REFUSED_INVALID, "world", "a cosmetic world follows its parent, and has no snapshots");
}

static bool check_file(const Call *call, const char *source) {
    return call->caller->file.size > 0 || refuse(call->refusal, REFUSED_NOT_FOUND, NULL,
                                                 "this connection holds no snapshot file; call `%s` first", source);
}

static bool begin_export(Call *call, const Value *name) {
    if (!check_role(call) || !check_world(call)) return false;
    Snapshot *snapshot = name->given ? snapshot_find(call->realm, name->text, call->refusal) : NULL;
    if (name->given && !snapshot) return false;
    Hold hold = {0};
    if (!budget_hold(call->realm->budget, &hold, snapshot_file_cost(snapshot ? snapshot->realm : call->realm),
                     call->refusal))
        return false;
    Conversion *conversion = convert_aside(call, encode);
    conversion->hold = hold;
    if (snapshot) {
        conversion->held = snapshot_hold(snapshot);
        return true;
    }
    conversion->realm = realm_clone(call->realm);
    return true;
}

static bool export_file(Call *call, const void *given) {
    Conversion *conversion = call->task.state;
    if (!conversion) return begin_export(call, &((const SnapshotFileParams *)given)->name);
    if (!report(call, conversion, 1)) return false;
    put_integer(call->out, "size", conversion->file.size);
    forget_file(call);
    call->caller->file = conversion->file;
    conversion->file = (msgpack_sbuffer){0};
    return true;
}

// A `max_pairs` that is more than this daemon allows is lowered, so long as the world fits.
static bool fit_limits(const Call *call, Conversion *conversion) {
    const Limits *limits = call->realm->limits;
    if (conversion->counts.bodies > limits->bodies)
        return refuse(call->refusal, REFUSED_LIMIT, NULL, "the file has %u bodies, and a world holds at most %u",
                      conversion->counts.bodies, (uint32_t)limits->bodies);
    WorldSettings settings = *world_settings(conversion->realm->world);
    if (settings.max_pairs <= limits->contacts) return true;
    if (conversion->counts.pairs > limits->contacts) return limits_check_settings(limits, &settings, call->refusal);
    settings.max_pairs = (uint32_t)limits->contacts;
    world_configure(conversion->realm->world, &settings);
    conversion->origin.exact = false;
    return true;
}

static bool import_file(Call *call, const void *given) {
    Conversion *conversion = call->task.state;
    if (!conversion) {
        if (!check_world(call) || !check_file(call, "snapshot.upload")) return false;
        convert_aside(call, decode)->file = call->caller->file;
        call->caller->file = (msgpack_sbuffer){0};
        return true;
    }
    if (!report(call, conversion, 2) || !fit_limits(call, conversion)) return false;
    put_string(call->out, "engine", conversion->origin.engine);
    put_flag(call->out, "exact", conversion->origin.exact);
    Text name = ((const SnapshotFileParams *)given)->name.text;
    const Snapshot *snapshot = snapshot_adopt(call->realm, name, conversion->realm, call->refusal);
    conversion->realm = NULL;
    if (!snapshot) return false;
    tape_note_snapshot(&call->realm->tape, name, world_settings(snapshot->realm->world)->max_pairs, &conversion->file);
    service_discard(call->service, buffer_free, msgpack_sbuffer_release(&conversion->file));
    return true;
}

static bool download(Call *call, const void *given) {
    size_t offset = ((const SnapshotFileParams *)given)->offset.integer, size = call->caller->file.size;
    if (!check_file(call, "snapshot.export")) return false;
    if (offset >= size)
        return refuse(call->refusal, REFUSED_INVALID, "offset", "must be below the file's size, which is %zu", size);
    size_t length = size - offset < MAX_SNAPSHOT_CHUNK ? size - offset : MAX_SNAPSHOT_CHUNK;
    msgpack_pack_map(call->out, 2);
    put_id(call->out, "next", offset + length < size ? offset + length : 0);
    pack_string(call->out, "data");
    msgpack_pack_bin(call->out, length);
    msgpack_pack_bin_body(call->out, call->caller->file.data + offset, length);
    if (offset + length == size) forget_file(call);
    return true;
}

static bool upload(Call *call, const void *given) {
    const SnapshotFileParams *params = given;
    const SchemaType chunk = {.kind = KIND_BYTES, .most = MAX_SNAPSHOT_CHUNK};
    msgpack_sbuffer *file = &call->caller->file;
    size_t offset = params->offset.integer, length = packed_count(&chunk, params->data.object);
    if (!check_role(call)) return false;
    if (offset != 0 && offset != file->size)
        return refuse(call->refusal, REFUSED_INVALID, "offset", "must be 0, or the %zu bytes that have come so far",
                      file->size);
    if (offset + length > MAX_SNAPSHOT_FILE_SIZE)
        return refuse(call->refusal, REFUSED_LIMIT, "data", "a snapshot file has at most %d bytes",
                      MAX_SNAPSHOT_FILE_SIZE);
    if (!budget_check(&call->service->budget, length, call->refusal)) return false;
    msgpack_sbuffer fresh = {0}, *target = offset == 0 ? &fresh : file;
    output_reserve(target, length + 1);
    if (!packed_read(&chunk, params->data.object, target->data + offset, call->refusal)) {
        msgpack_sbuffer_destroy(&fresh);
        return refusal_within(call->refusal, "data");
    }
    target->size += length;
    if (offset != 0) return true;
    forget_file(call);
    *file = fresh;
    return true;
}

const Command snapshot_file_commands[] = {
    {"snapshot.export", export_file, LENGTHY},
    {"snapshot.download", download, ON_LOOP},
    {"snapshot.upload", upload, ON_LOOP},
    {"snapshot.import", import_file, ON_LOOP},
    {0},
};
