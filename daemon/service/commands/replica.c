// Deltas: from a source, and into a replica.
#include "daemon/service/replica/replica.h"

#include "daemon/base/memory.h"
#include "daemon/service/command.h"
#include "schemas/base64.h"
#include "schemas/packed.h"

// A cursor is a bookmark's bytes, in base64.
enum { LONGEST_CURSOR = 96 };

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
    Vec3 corners[2];
    if (!value_vectors(value, corners, 2, "region", "two corners, [[x, y, z], [x, y, z]]", refusal)) return false;
    if (!vec_is_zero(vec_sub(vec_min(corners[0], corners[1]), corners[0])))
        return refuse(refusal, REFUSED_INVALID, "region", "the first corner must be below the second along each axis");
    *region = cells_around((Position){0}, (Bounds){corners[0], corners[1]});
    return true;
}

static bool report_delta(Call *call, Delta *delta) {
    msgpack_sbuffer bytes = {0};
    delta_write(delta, &bytes);
    bool fits = bytes.size <= MAX_DELTA_SIZE;
    if (fits) {
        msgpack_pack_map(call->out, 5);
        pack_string(call->out, "delta");
        msgpack_pack_bin_with_body(call->out, bytes.data, bytes.size);
        put_cursor(call->out, delta->to);
        put_integer(call->out, "tick", delta->tick);
        put_flag(call->out, "whole", !delta->from);
        put_integer(call->out, "bodies", delta->bodies.count);
    }
    msgpack_sbuffer_destroy(&bytes);
    return fits || delta_refuse_size(call->refusal);
}

static bool get_delta(Call *call, const void *given) {
    const DeltaParams *params = given;
    Refusal *refusal = call->refusal;
    if (call->realm->cosmetic) return refuse(refusal, REFUSED_INVALID, "world", "a cosmetic world has no replicas");
    Bookmark since = {0};
    Cells region = ALL_CELLS;
    if (params->since.given && !read_cursor(params->since.text, &since, refusal)) return false;
    if (params->region.given && !read_region(&params->region, &region, refusal)) return false;
    Delta delta = {0};
    bool done = delta_gather(&delta, call->realm, since, region, call_affords(call, 1, UINT64_MAX), refusal) &&
                report_delta(call, &delta);
    delta_free(&delta);
    return done;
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
    if (!budget_check(call->realm->budget, (uint64_t)size * READING_COST, call->refusal)) return false;
    char *bytes = memory_resize(NULL, size + 1, 1);
    Delta delta = {0};
    bool done = packed_read(&schema_delta, packed, bytes, call->refusal) &&
                delta_read(&delta, bytes, size, call->refusal) && take_delta(call, &delta);
    delta_free(&delta);
    free(bytes);
    return done || refusal_within(call->refusal, "delta");
}

const Command replica_commands[] = {
    {"world.delta", get_delta, CONFINED},
    {"world.apply", apply_delta, PROLIFIC},
    {0},
};
