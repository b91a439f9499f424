// Deltas: from a source, and into a replica.
#include "daemon/service/replica/replica.h"

#include "daemon/base/memory.h"
#include "daemon/service/command.h"
#include "daemon/service/replica/gathering.h"
#include "daemon/service/schedule.h"
#include "schemas/base64.h"
#include "schemas/packed.h"

// A cursor is a bookmark's bytes, in base64.
enum { LONGEST_CURSOR = 96 };

// A delta is written on the loop if that takes up to the first of these, or up to the second and no tick is due.
#define BRIEF_WRITING (200 * CLOCK_MICROSECOND)
#define LONGEST_WRITING (2 * CLOCK_MILLISECOND)

// About how many bytes it takes to read one of a delta's, and to build its shapes.
enum { READING_COST = 16 };

static void pass_bookmark(Bytes *bytes, Bookmark *bookmark) {
    bytes_raw(bytes, &bookmark->lineage, sizeof bookmark->lineage);
    bytes_u64(bytes, &bookmark->stamp, UINT64_MAX);
    bytes_u64(bytes, &bookmark->edition, UINT64_MAX);
    delta_pass_region(bytes, &bookmark->region);
}

static void put_cursor(msgpack_packer *out, Bookmark bookmark) {
    msgpack_sbuffer buffer = {0};
    pass_bookmark(&(Bytes){.out = &buffer}, &bookmark);
    char text[LONGEST_CURSOR];
    base64_encode(buffer.data, buffer.size, text);
    put_text(out, "cursor", (Text){text, (uint32_t)base64_length(buffer.size)});
    msgpack_sbuffer_destroy(&buffer);
}

static bool read_cursor(Text text, Bookmark *bookmark, Refusal *refusal) {
    char data[LONGEST_CURSOR];
    Bytes bytes = {.next = data, .end = data};
    if (text.size <= sizeof data && base64_decode(text.data, text.size, (unsigned char *)data, &(size_t){0}))
        bytes.end += base64_size(text.data, text.size);
    pass_bookmark(&bytes, bookmark);
    return (!bytes.fault && bytes.next == bytes.end) ||
           refuse(refusal, REFUSED_INVALID, "since", "is not a cursor that `world.apply` or `world.delta` gave");
}

static bool read_region(const Value *value, Cells *region, Refusal *refusal) {
    Bounds box;
    if (!value_region(value, &box, refusal)) return false;
    *region = cells_around((Position){0}, box);
    return true;
}

// A delta that is being made.
typedef struct {
    Gathering gathering;
    Service *service;
    msgpack_packer *out; // nothing else uses it until the call ends
    bool written, fits;
} Making;

static void free_making(void *state) {
    gathering_free(&((Making *)state)->gathering);
    free(state);
}

// One that is given up half way can be large.
static void release_making(void *state) {
    Making *making = state;
    if (making->written)
        free_making(making);
    else
        service_discard(making->service, free_making, making);
}

static void write_result(void *state) {
    Making *making = state;
    msgpack_packer *out = making->out;
    const Delta *delta = &making->gathering.extract.delta;
    msgpack_sbuffer bytes = {0};
    extract_write(&making->gathering.extract, &bytes);
    making->written = true;
    making->fits = bytes.size <= MAX_DELTA_SIZE;
    if (making->fits) {
        msgpack_pack_map(out, 5);
        pack_string(out, "delta");
        msgpack_pack_bin_with_body(out, bytes.data, bytes.size);
        put_cursor(out, delta->to);
        put_integer(out, "tick", delta->tick);
        put_flag(out, "whole", !delta->from);
        put_integer(out, "bodies", delta->bodies.count);
    }
    msgpack_sbuffer_destroy(&bytes);
    gathering_free(&making->gathering);
}

static bool begin_making(Call *call, const DeltaParams *params) {
    Reference since = params->since.reference;
    Gathering asked = {.by_tick = params->since.given && !since.name.data, .since_tick = since.id, .region = ALL_CELLS};
    if (since.name.data && !read_cursor(since.name, &asked.since, call->refusal)) return false;
    if (params->region.given && !read_region(&params->region, &asked.region, call->refusal)) return false;
    Making *making = memory_allocate(1, sizeof *making);
    *making = (Making){.gathering = asked, .service = call->service, .out = call->out};
    call->task = (Task){making, release_making, .world_goes_on = true};
    return true;
}

// A short one is not worth the wait for a builder's thread.
static bool is_written_aside(const Call *call, int64_t time) {
    if (call->in_batch || call->lent || time <= BRIEF_WRITING) return false;
    return time > LONGEST_WRITING || clock_now() + time > schedule_next_tick(call->service);
}

static bool get_delta(Call *call, const void *given) {
    Refusal *refusal = call->refusal;
    if (!call->task.state && !begin_making(call, given)) return false;
    Making *making = call->task.state;
    if (making->written) return making->fits || gathering_refuse_size(refusal);
    if (call->realm->cosmetic) return refuse(refusal, REFUSED_INVALID, "world", "a cosmetic world has no replicas");
    call->task.epoch = 0; // after a restore it begins again
    int64_t spare = (int64_t)call_affords(call, 1, CLOCK_NEVER);
    GatheringOutcome outcome = gathering_go_on(&making->gathering, call->realm, call->deadline, spare, refusal);
    if (outcome != GATHERING_DONE) return outcome == GATHERING_UNFINISHED && call_again(call);
    int64_t time = (int64_t)extract_writing_time(&making->gathering.extract);
    if (is_written_aside(call, time)) {
        call->task.aside = write_result;
        return call_again(call);
    }
    if (call->in_batch && time > spare) return gathering_refuse_time(refusal);
    write_result(making);
    return making->fits || gathering_refuse_size(refusal);
}

static bool take_delta(Call *call, const Delta *delta) {
    const Replica *replica = call->realm->replica;
    DeltaFit fit = replica_fit(replica, delta);
    if (fit == DELTA_FITS) {
        if (!replica_check(call->realm, delta, call->refusal)) return false;
        replica_apply(call->realm, delta, call->service);
    }
    msgpack_pack_map(call->out, 3);
    put_string(call->out, "outcome", schema_delta_outcome.choices[fit]);
    put_cursor(call->out, replica->bookmark);
    put_integer(call->out, "source_tick", replica->source_tick);
    return true;
}

static bool apply_delta(Call *call, const void *given) {
    const msgpack_object *packed = ((const ApplyParams *)given)->delta.object;
    if (!call->realm->replica)
        return refuse(call->refusal, REFUSED_INVALID, "world", "must be one whose `kind` is `replica`");
    uint32_t size = packed_count(&schema_delta, packed);
    if (!realm_afford(call->realm, (uint64_t)size * READING_COST, call->refusal)) return false;
    char *bytes = memory_resize(NULL, size + 1, 1);
    Delta delta = {0};
    bool done = packed_read(&schema_delta, packed, bytes, call->refusal) &&
                delta_read(&delta, bytes, size, call->refusal) && take_delta(call, &delta);
    delta_free(&delta);
    free(bytes);
    return done || refusal_within(call->refusal, "delta");
}

bool apply_builds_shapes(const msgpack_object *params) {
    const msgpack_object *packed = object_find(params, "delta");
    Refusal unused;
    if (!packed || !packed_check(&schema_delta, packed, &unused)) return false;
    uint32_t size = packed_count(&schema_delta, packed);
    char *bytes = memory_resize(NULL, size + 1, 1);
    bool builds = packed_read(&schema_delta, packed, bytes, &unused) && delta_has_shapes(bytes, size);
    free(bytes);
    return builds;
}

const Command replica_commands[] = {
    {"world.delta", get_delta, SLICED},
    {"world.apply", apply_delta, PROLIFIC},
    {0},
};
