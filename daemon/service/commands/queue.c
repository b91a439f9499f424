// The commands on a world's queue.
#include "daemon/service/command.h"

#include <inttypes.h>

static void put_packed(msgpack_packer *out, const char *key, const char *bytes, size_t size) {
    pack_string(out, key);
    out->callback(out->data, bytes, size);
}

static bool get(Call *call, const void *given) {
    uint64_t number = ((const TargetParams *)given)->target.integer;
    const Realm *realm = call->realm;
    msgpack_packer *out = call->out;
    const QueueOutcome *outcome = tally_find(&realm->tally, realm->epoch, number);
    uint32_t index = outcome ? NONE : queue_find(&realm->queue, number);
    if (!outcome && index == NONE)
        return refuse(call->refusal, REFUSED_NOT_FOUND, "queued",
                      "no command %" PRIu64 " is waiting, or is among the last %d that came due", number,
                      MAX_REMEMBERED_OUTCOMES);
    msgpack_pack_map(out, outcome ? 3 : 2);
    put_string(out, "status", !outcome ? "waiting" : outcome->failed ? "failed" : "done");
    put_integer(out, "tick", outcome ? outcome->tick : realm->queue.commands.items[index].tick);
    if (outcome) put_packed(out, outcome->failed ? "error" : "result", outcome->answer, outcome->size);
    return true;
}

// It walks the heap from its top, in order, and so looks at few more commands than it lists.
static bool list(Call *call, const void *given) {
    (void)given;
    const Queue *queue = &call->realm->queue;
    uint32_t listed = queue->commands.count < MAX_LISTED_COMMANDS ? queue->commands.count : MAX_LISTED_COMMANDS;
    uint32_t candidates[MAX_LISTED_COMMANDS + 2] = {0}, count = 1;
    msgpack_pack_map(call->out, 2);
    put_integer(call->out, "count", queue->commands.count);
    put_list(call->out, "commands", listed);
    for (const Queued *heap = queue->commands.items; listed > 0; listed--) {
        uint32_t best = 0;
        for (uint32_t i = 1; i < count; i++)
            if (queued_before(&heap[candidates[i]], &heap[candidates[best]])) best = i;
        uint32_t index = candidates[best];
        candidates[best] = candidates[--count];
        for (uint32_t child = 2 * index + 1; child <= 2 * index + 2 && child < queue->commands.count; child++)
            candidates[count++] = child;
        msgpack_pack_map(call->out, 3);
        put_integer(call->out, "queued", heap[index].number);
        put_integer(call->out, "tick", heap[index].tick);
        put_text(call->out, "method", queued_call_method(heap[index].call));
    }
    return true;
}

static bool cancel(Call *call, const void *given) {
    uint64_t number = ((const TargetParams *)given)->target.integer;
    uint32_t index = queue_find(&call->realm->queue, number);
    if (index == NONE)
        return refuse(call->refusal, REFUSED_NOT_FOUND, "queued", "no command %" PRIu64 " is waiting", number);
    queued_call_release(queue_take(&call->realm->queue, index).call);
    return true;
}

const Command queue_commands[] = {
    {"queue.get", get, CONFINED},
    {"queue.list", list, CONFINED},
    {"queue.cancel", cancel, CONFINED},
    {0},
};
