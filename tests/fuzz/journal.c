// Checkpoints, journals and recordings. An input is a list of records, in which each `begin` starts a file; they are
// framed here, so that changes get past the checksums. Any other input is tried as a file, and as the data of a frame.
#include "daemon/service/journal/frames.h"
#include "daemon/service/journal/recovery.h"
#include "daemon/service/journal/replay.h"
#include "ipc/message.h"
#include "tests/fuzz/support/invent.h"
#include "tests/fuzz/support/sandbox.h"

enum { MOST_RECORDS = 200 };

static void add_records(msgpack_zone *zone, Node *records, const char *bytes, size_t size) {
    FrameReader frames = {.bytes = memcpy(zone_allocate(zone, size, 1), bytes, size), .size = size};
    while (frame_next(&frames) == FRAME_WHOLE) {
        Node record;
        for (size_t at = frames.start; at < frames.end;) {
            if (msgpack_unpack(frames.bytes, frames.end, &at, zone, &record) < MSGPACK_UNPACK_EXTRA_BYTES)
                fuzz_fail("a seed's frame ends within a record");
            list_add(zone, records, record);
        }
    }
}

static void add_file(msgpack_zone *zone, Node *records, const char *path) {
    msgpack_sbuffer file = fuzz_read_file(path);
    add_records(zone, records, file.data, file.size);
    msgpack_sbuffer_destroy(&file);
}

static Node record_the_pen(msgpack_zone *zone) {
    Sandbox sandbox;
    sandbox_open(&sandbox, zone);
    sandbox_load(&sandbox, node_read(zone, "tests/fuzz/seeds/pen.json"));
    sandbox_require(&sandbox, "record.start", "{'hash_every': 1000}");
    sandbox_require(&sandbox, "snapshot.take", "{'name': 'a'}");
    sandbox_ask(&sandbox, "body.impulse", "{'body': 'crate', 'impulse': [1, 2, 3], 'at_tick': 2}");
    sandbox_require(&sandbox, "world.step", "{'ticks': 3}");
    Node records = NODE_LIST;
    const Node *data = object_find(sandbox_require(&sandbox, "record.read", "{}"), "data");
    add_records(zone, &records, data->via.bin.ptr, data->via.bin.size);
    sandbox_close(&sandbox);
    return records;
}

static Node list_of(msgpack_zone *zone, const Node *items, uint32_t count) {
    Node list = NODE_LIST;
    for (uint32_t i = 0; i < count; i++) list_add(zone, &list, items[i]);
    return list;
}

void fuzz_seed(Seeds *seeds, msgpack_zone *zone) {
    seeds_add_files(seeds, "tests/journal/format_1/*");
    Node state = NODE_LIST, recording = NODE_LIST, pen = record_the_pen(zone);
    add_file(zone, &state, "tests/journal/format_1/checkpoint-00000002");
    add_file(zone, &state, "tests/journal/format_1/journal-00000003");
    add_file(zone, &recording, "tests/journal/format_1/run.rec");
    seeds_add_value(seeds, state);
    seeds_add_value(seeds, recording);
    seeds_add_value(seeds, pen);
    pen.via.array.ptr[0].via.array.ptr[1] = node_string("journal");
    list_insert(zone, &pen, 1, list_of(zone, (Node[]){node_string("part"), node_integer(1), node_integer(1)}, 3));
    seeds_add_value(seeds, pen);
}

static bool is_list(const Node *node) {
    return node->type == MSGPACK_OBJECT_ARRAY && object_count(node) > 0;
}

static Node invent_record(Random *random, msgpack_zone *zone, const Node *records) {
    static const char *const names[] = {"tick", "due", "hash", "era"}, *const bare[] = {"edit", "end", "destroy"};
    Inventor inventor = {.random = random, .zone = zone};
    for (uint32_t i = 0; i < object_count(records); i++) {
        const Node *record = &records->via.array.ptr[i];
        if (!is_list(record) || object_count(record) != 3 || !object_is_text(&record->via.array.ptr[1])) continue;
        const SchemaMethod *method = schema_find_method(object_text(&record->via.array.ptr[1]), &(Refusal){0});
        if (method) inventor_learn(&inventor, slot_of_params(method), &record->via.array.ptr[2]);
    }
    Node record = invent_call(&inventor, invent_method(&inventor));
    if (one_in(random, 8)) return list_of(zone, (Node[]){node_string(bare[random_below(random, COUNT_OF(bare))])}, 1);
    if (one_in(random, 4)) {
        Node name = node_string(names[random_below(random, COUNT_OF(names))]);
        return list_of(zone, (Node[]){name, node_integer(random_below(random, 6))}, 2);
    }
    list_insert(zone, &record, 0, node_string("call"));
    return record;
}

static void change_value(Random *random, msgpack_zone *zone, Node *value) {
    if (value->type == MSGPACK_OBJECT_BIN && value->via.bin.size > 0) {
        size_t size = value->via.bin.size;
        char *bytes = memcpy(zone_allocate(zone, size, 1), value->via.bin.ptr, size);
        *value = node_bytes(bytes, LLVMFuzzerMutate((uint8_t *)bytes, size, size));
    } else {
        *value = node_integer(one_in(random, 3) ? UINT64_MAX >> random_below(random, 64) : random_below(random, 12));
    }
}

bool fuzz_mutate(const char *bytes, size_t size, Random *random, msgpack_zone *zone, msgpack_sbuffer *out) {
    Node records = node_decode(zone, bytes, size);
    if (one_in(random, 8) || !is_list(&records)) return false;
    uint32_t count = object_count(&records), index = random_below(random, count),
             place = 1 + random_below(random, count);
    Node *record = &records.via.array.ptr[index];
    uint32_t change = random_below(random, 8);
    if (change == 0 || count > MOST_RECORDS)
        node_remove(&records, index);
    else if (change == 1)
        list_insert(zone, &records, place, *record);
    else if (change == 2 && is_list(record))
        change_value(random, zone, &record->via.array.ptr[random_below(random, object_count(record))]);
    else
        list_insert(zone, &records, place, invent_record(random, zone, &records));
    node_encode(out, records);
    return true;
}

// The copy has its exact size, so that a read beyond it is caught.
static msgpack_sbuffer copy_of(const char *bytes, size_t size) {
    char *copy = malloc(size + !size);
    if (!copy) abort();
    return (msgpack_sbuffer){size, memcpy(copy, bytes, size), size};
}

static void try_replay(const char *bytes, size_t size) {
    Limits limits = limits_default();
    limits.bodies = 2000;
    Budget budget;
    budget_open(&budget, 2000 << 20, "");
    Refusal refusal;
    msgpack_sbuffer file = copy_of(bytes, size), saved = {0};
    Replay *replay = replay_open(&file, simd_best(), &limits, &budget, &refusal);
    if (replay && replay_run(replay, UINT64_MAX, CLOCK_NEVER, &(bool){0}, &refusal))
        snapshot_file_encode(replay->player->host.realm, &saved, &refusal);
    msgpack_sbuffer_destroy(&saved);
    replay_close(replay);
    budget_close(&budget);
}

// As recovery_read_folder goes through files. Returns whether to go on to the next.
static bool try_file(Recovery *recovery, const Node *what, const char *bytes, size_t size) {
    if (message_equals(what, "recording")) {
        try_replay(bytes, size);
        return true;
    }
    msgpack_sbuffer file = copy_of(bytes, size);
    FileView view = {file.data, size};
    Refusal refusal;
    bool goes_on = message_equals(what, "checkpoint") && recovery->worlds.count == 0
                       ? recovery_read_checkpoint(recovery, 1, view, &refusal) != RECOVERY_REFUSED
                       : recovery_read_journal(recovery, 1, view, &refusal) == RECOVERY_GOES_ON;
    msgpack_sbuffer_destroy(&file);
    return goes_on;
}

static bool try_frame(Recovery *recovery, const Node *what, const char *bytes, size_t size) {
    msgpack_sbuffer file = {0};
    msgpack_sbuffer_write(&file, frames_signature().bytes, SIGNATURE_SIZE);
    msgpack_sbuffer_write(&file, frame_head(bytes, size).bytes, FRAME_HEAD_SIZE);
    msgpack_sbuffer_write(&file, bytes, size);
    bool goes_on = try_file(recovery, what, file.data, file.size);
    msgpack_sbuffer_destroy(&file);
    return goes_on;
}

// What the file that it begins is, or NULL.
static const Node *begun_by(const Node *record) {
    bool begins = is_list(record) && object_count(record) > 1 && message_equals(record->via.array.ptr, "begin");
    return begins ? &record->via.array.ptr[1] : NULL;
}

static void try_records(Recovery *recovery, const Node *records, uint32_t count) {
    bool goes_on = true;
    for (uint32_t first = 0, next = 0; goes_on && first < count; first = next) {
        msgpack_sbuffer data = {0};
        do node_encode(&data, records[next++]);
        while (next < count && !begun_by(&records[next]));
        goes_on = try_frame(recovery, begun_by(&records[first]), data.data, data.size);
        msgpack_sbuffer_destroy(&data);
    }
}

void fuzz_try(const char *bytes, size_t size, msgpack_zone *zone) {
    if (size == 0) return;
    Pool *pool = pool_create(1);
    Recovery recovery = {"state", &(Log){.level = LOG_ERROR}, stepper_create(pool, simd_best()), .crashes = {0}};
    Node records = node_decode(zone, bytes, size);
    if (is_list(&records) && object_count(&records) <= 2 * MOST_RECORDS) {
        try_records(&recovery, records.via.array.ptr, object_count(&records));
    } else {
        const Node kinds[] = {node_string("checkpoint"), node_string("journal"), node_string("recording")};
        for (size_t i = 0; i < COUNT_OF(kinds); i++) {
            try_file(&recovery, &kinds[i], bytes, size);
            try_frame(&recovery, &kinds[i], bytes, size);
        }
    }
    for (uint32_t i = 0; i < recovery.worlds.count; i++)
        realm_step(recovery.worlds.items[i].player->host.realm, recovery.stepper);
    recovery_free(&recovery);
    stepper_destroy(recovery.stepper);
    pool_destroy(pool);
}
