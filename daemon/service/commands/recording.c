// Recording a world for a connection.
#include "daemon/base/memory.h"
#include "daemon/service/command.h"
#include "daemon/service/journal/collector.h"
#include "daemon/service/journal/portrait.h"
#include "daemon/service/journal/reel.h"
#include "schemas/params_recording.h"

// What a recording begins with.
typedef struct {
    Portrait portrait;
    Spool records;
    Reel *reel; // until it is the connection's
    uint64_t tick;
    Budget *budget;
    bool written;
    Refusal refusal;
} Opening;

static void free_opening(void *state) {
    Opening *opening = state;
    reel_release(opening->reel);
    portrait_free(&opening->portrait);
    spool_free(&opening->records);
    free(opening);
}

static void write_opening(void *state) {
    Opening *opening = state;
    Refusal *refusal = &opening->refusal;
    uint64_t hash = realm_hash(opening->portrait.state);
    record_file_begin(&opening->records, "recording", 0);
    opening->written = true;
    while (opening->written && !portrait_is_written(&opening->portrait))
        opening->written =
            budget_check(opening->budget, 0, refusal) &&
            portrait_write_next(&opening->portrait, &opening->records, refusal) &&
            (spool_size(&opening->records) <= MAX_RECORDING_SIZE ||
             refuse(refusal, REFUSED_LIMIT, NULL, "a recording has at most %d bytes", MAX_RECORDING_SIZE));
    record_integer(&opening->records, RECORD_HASH, hash);
    portrait_free(&opening->portrait);
}

static bool check_start(const Call *call) {
    if (call->caller->role != ROLE_AUTHORITY)
        return refuse(call->refusal, REFUSED_DENIED, NULL, "only authority can record a world");
    if (call->realm->cosmetic || call->realm->replica || call->host->shows_clone)
        return refuse(call->refusal, REFUSED_INVALID, "world", "only an authoritative world can be recorded");
    if (call->caller->reel)
        return refuse(call->refusal, REFUSED_EXISTS, NULL,
                      "this connection has a recording already; stop it, and read it to its end");
    return portrait_affordable(call->realm, call->refusal);
}

static bool begin(Call *call, const Value *hash_every) {
    if (!check_start(call)) return false;
    // The records so far are no part of it. Those of a world that is lent were collected as it left.
    if (!call->lent) collector_empty_tape(call->host);
    WorldCounts counts = world_counts(call->realm->world);
    uint64_t every = hash_every->given ? hash_every->integer : 1 + counts.bodies / BODIES_HASHED_PER_TICK;
    Opening *opening = memory_allocate(1, sizeof *opening);
    opening->reel = reel_attach(&call->realm->tape, every, counts.tick);
    opening->tick = counts.tick;
    opening->budget = call->realm->budget;
    portrait_take(&opening->portrait, call->host, NULL);
    call->task = (Task){opening, free_opening, .aside = write_opening};
    return call_again(call);
}

static bool start(Call *call, const void *given) {
    Opening *opening = call->task.state;
    if (!opening) return begin(call, &((const RecordingParams *)given)->hash_every);
    if (!opening->written) {
        *call->refusal = opening->refusal;
        return false;
    }
    reel_prepend(opening->reel, &opening->records);
    call->caller->reel = opening->reel;
    opening->reel = NULL;
    msgpack_pack_map(call->out, 2);
    put_integer(call->out, "tick", opening->tick);
    put_integer(call->out, "hash_every", call->caller->reel->hash_every);
    return true;
}

static bool check_recording(const Call *call) {
    return call->caller->reel || refuse(call->refusal, REFUSED_NOT_FOUND, NULL,
                                        "this connection has no recording; call `record.start` first");
}

static bool read_more(Call *call, const void *given) {
    (void)given;
    if (!check_recording(call)) return false;
    collector_empty_tapes(call->service);
    Reel *reel = call->caller->reel;
    msgpack_pack_map(call->out, 4);
    pack_string(call->out, "data");
    reel_read(reel, call->out);
    bool more = spool_size(&reel->records) > 0;
    put_flag(call->out, "more", more);
    put_string(call->out, "state", schema_recording_state.choices[reel->state]);
    put_integer(call->out, "tick", reel->tick);
    if (more || reel->state == REEL_RUNNING) return true;
    reel_release(reel);
    call->caller->reel = NULL;
    return true;
}

static bool stop(Call *call, const void *given) {
    (void)given;
    if (!check_recording(call)) return false;
    Tape *tape = &call->realm->tape;
    for (uint32_t i = 0; i < tape->reels.count; i++) {
        if (tape->reels.items[i] != call->caller->reel) continue;
        record_integer(&tape->records, RECORD_HASH, realm_hash(call->realm));
        call->caller->reel->stopping = true;
        if (!call->lent) collector_empty_tape(call->host);
        return true;
    }
    return refuse(call->refusal, REFUSED_NOT_FOUND, "world", "this connection is not recording \"%s\"",
                  call->host->name);
}

const Command recording_commands[] = {
    {"record.start", start, LENGTHY},
    {"record.read", read_more, ON_LOOP},
    {"record.stop", stop, LENGTHY},
    {0},
};
