// A batch's calls apply between the same two ticks. Authority's hold up the clock for that. Any other's run in slices,
// and start again if a tick overtakes them; after the last try, those that it has overtaken are refused.
#include "daemon/base/memory.h"
#include "daemon/service/authority/terms.h"

// More than one, in case the machine has taken the time from a batch that would have fitted.
enum { TRIES = 3 };
// What each try is given even if a tick is due, so that a short batch works at any tick rate.
#define SHORTEST_TRY (500 * CLOCK_MICROSECOND)

// A call cannot be interrupted, so in slices it holds at most so many values, with so many bytes counting as one.
enum { MAX_SLICED_VALUES = 2048, BYTES_PER_VALUE = 256 };

typedef struct {
    uint64_t world, epoch, tick;
} Sighting;

typedef struct {
    bool sliced;
    uint64_t effects; // the caller's, before the batch
    uint32_t tries;
    size_t results_start;
    BatchTerms terms;

    // Of this try.
    uint32_t next, heavy_calls;
    Array(Sighting) worlds; // as its calls first found them
    bool overtaken;

    // Of the call in hand.
    size_t result_start;
    Invocation invocation;
    Task task;
} Batch;

static void free_batch(void *state) {
    Batch *batch = state;
    task_end(&batch->task);
    array_free(&batch->worlds);
    free(batch);
}

// Returns false once `left` is spent.
static bool spend_values(const msgpack_object *value, int64_t *left) {
    bool is_text = value->type == MSGPACK_OBJECT_STR || value->type == MSGPACK_OBJECT_BIN;
    *left -= 1 + (is_text ? object_text(value).size / BYTES_PER_VALUE : 0);
    for (uint32_t i = 0; i < object_count(value) && *left >= 0; i++)
        spend_values(value->type == MSGPACK_OBJECT_MAP ? &value->via.map.ptr[i].val : &value->via.array.ptr[i], left);
    return *left >= 0;
}

static bool read_entry(Call *call, Batch *batch, const msgpack_object *entry) {
    Text name;
    const msgpack_object *params = NULL;
    if (!batch_entry(entry, &name, &params))
        return refuse(call->refusal, REFUSED_BAD_REQUEST, NULL, "a call in a batch is [method, params]");
    if (call_output_size(call) - batch->results_start > MAX_BATCH_REPLY_SIZE)
        return refuse(call->refusal, REFUSED_LIMIT, NULL, "the batch's results have passed %d bytes",
                      MAX_BATCH_REPLY_SIZE);
    if (batch->sliced && !spend_values(entry, &(int64_t){MAX_SLICED_VALUES}))
        return refuse(call->refusal, REFUSED_LIMIT, NULL, "without authority, a call this long must be sent by itself");
    if (!command_decode(name, params, &batch->invocation, call->refusal)) return false;
    const SchemaMethod *method = batch->invocation.method;
    if (method->alone)
        return refuse(call->refusal, REFUSED_INVALID, NULL, "%s cannot be in a batch", method->name.data);
    return !method->heavy || ++batch->heavy_calls <= MAX_BATCH_HEAVY_CALLS ||
           refuse(call->refusal, REFUSED_LIMIT, NULL, "a batch holds at most %d calls as costly as %s",
                  MAX_BATCH_HEAVY_CALLS, method->name.data);
}

// A cosmetic world that the caller may change waits for the batch. Any other must not have ticked, or been restored.
static bool keep_to_one_tick(Call *call, Batch *batch) {
    const Invocation *invocation = &batch->invocation;
    Host *host = host_find(call->service, invocation->world.given ? invocation->world.text : call->world);
    if (!host || invocation->method->worldless) return true;
    if (host->maker == call->caller ||
        (command_access(invocation) != ACCESS_READ && caller_may_change(call->caller, host)))
        host->holder = call->caller;
    uint32_t index = 0;
    while (index < batch->worlds.count && batch->worlds.items[index].world != host->id) index++;
    if (index == batch->worlds.count) array_push(&batch->worlds, (Sighting){host->id, host->epoch, host_tick(host)});
    Sighting first = batch->worlds.items[index];
    batch->overtaken = first.tick != host_tick(host) || first.epoch != host->epoch;
    return !batch->overtaken ||
           refuse(call->refusal, REFUSED_LIMIT, NULL,
                  "the batch did not fit between two ticks, and only authority can hold one up; send shorter batches");
}

static bool starts_again(const Call *call, const Batch *batch) {
    return batch->overtaken && batch->tries < TRIES && call->caller->effects == batch->effects;
}

// A call that a tick overtakes may yet be tried again.
static void count_refusal(const Call *call, const Batch *batch, const msgpack_object *entry) {
    if (starts_again(call, batch)) return;
    const msgpack_object *params = NULL;
    batch_entry(entry, &(Text){0}, &params);
    command_count_refusal(call->service, call->lent ? call->host : NULL, call->world, params);
}

// Does the next call, or a slice of it.
static void run_entry(const Call *call, Batch *batch, const msgpack_object *entry) {
    Call inner = *call;
    inner.task = batch->task;
    inner.in_batch = true;
    inner.batch_terms = batch->terms.at_tick.given || batch->terms.guarded_epoch ? &batch->terms : NULL;
    if (!inner.task.unfinished) {
        msgpack_pack_map(call->out, 1);
        batch->result_start = call_output_size(call);
        pack_string(call->out, "result");
    }
    bool sound = (inner.task.unfinished || read_entry(&inner, batch, entry)) &&
                 (!batch->sliced || keep_to_one_tick(&inner, batch)) && command_run(&inner, &batch->invocation);
    batch->task = inner.task;
    if (sound && batch->task.unfinished) return;
    task_end(&batch->task);
    batch->next++;
    if (sound) return;
    count_refusal(call, batch, entry);
    call_cut_output(&inner, batch->result_start);
    pack_string(call->out, "error");
    pack_refusal(call->out, call->refusal);
}

static void begin_try(Call *call, Batch *batch) {
    call_cut_output(call, batch->results_start);
    batch->tries++;
    batch->next = batch->heavy_calls = batch->worlds.count = 0;
    batch->overtaken = false;
    int64_t soonest = clock_now() + SHORTEST_TRY;
    if (call->deadline < soonest) call->deadline = soonest;
}

// Returns NULL if it is outdated.
static Batch *begin_batch(Call *call, const BatchParams *params) {
    BatchTerms terms = {.at_tick = params->at_tick};
    if (params->if_revision.given) {
        const Host *host = call->lent ? call->host : host_require(call->service, call->world, "world", call->refusal);
        if (!host || !terms_check_revision(host->realm, &params->if_revision, call->refusal)) return NULL;
        terms.guarded_epoch = host->realm->epoch;
    }
    msgpack_pack_array(call->out, object_count(params->calls.object));
    Batch *batch = memory_allocate(1, sizeof *batch);
    batch->terms = terms;
    batch->sliced = !call->lent && call->caller->role != ROLE_AUTHORITY;
    batch->effects = call->caller->effects;
    batch->results_start = call_output_size(call);
    call->task = (Task){.state = batch, .release = free_batch};
    if (!batch->sliced) call->deadline = CLOCK_NEVER;
    begin_try(call, batch);
    return batch;
}

bool batch_command(Call *call, const void *given) {
    const msgpack_object *calls = ((const BatchParams *)given)->calls.object;
    uint32_t count = object_count(calls);
    Batch *batch = call->task.state ? call->task.state : begin_batch(call, given);
    if (!batch) return false;
    while (batch->next < count) {
        run_entry(call, batch, &calls->via.array.ptr[batch->next]);
        if (starts_again(call, batch)) begin_try(call, batch);
        if (batch->sliced && batch->next < count && clock_now() >= call->deadline) return call_again(call);
    }
    return true;
}
