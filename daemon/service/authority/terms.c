#include "daemon/service/authority/terms.h"

#include "daemon/base/memory.h"
#include "daemon/service/authority/permit.h"
#include "daemon/service/output.h"
#include "daemon/service/zone.h"

#include <inttypes.h>

bool terms_check_revision(Realm *realm, const Value *if_revision, Refusal *refusal) {
    CommandCounts *counts = &realm->tally.counts;
    if (!if_revision->given || if_revision->integer == counts->edit_revision) return true;
    counts->stale++;
    return refuse(refusal, REFUSED_STALE, "if_revision",
                  "is %" PRIu64 ", and the world's `edit_revision`, which `world.state` gives, is now %" PRIu64,
                  if_revision->integer, counts->edit_revision);
}

static bool check_delay(const Call *call, const Invocation *invocation) {
    const char *name = invocation->method->name.data;
    Place place = invocation->command->place;
    Delay delay = invocation->manner->delay;
    if (delay == DELAY_IF_AUTHORITATIVE)
        return !call->realm->cosmetic ||
               refuse(call->refusal, REFUSED_INVALID, "at_tick", "%s cannot be queued in a cosmetic world", name);
    bool confined = place != ON_LOOP && place != SLICED;
    return (delay == DELAY_IF_CONFINED && confined && invocation->method->access != ACCESS_READ) ||
           refuse(call->refusal, REFUSED_INVALID, "at_tick", "%s cannot be queued", name);
}

static bool is_own_field(const msgpack_object_kv *entry) {
    Text key = object_text(&entry->key);
    return !text_equal(key, schema_world_field.name) && !text_equal(key, schema_at_tick_field.name) &&
           !text_equal(key, schema_if_revision_field.name);
}

// Without its world and its terms, so that worlds which will do the same have the same hash.
static void pack_call(msgpack_packer *out, const Invocation *invocation) {
    const msgpack_object *params = invocation->source;
    uint32_t count = object_count(params), own = 0;
    for (uint32_t i = 0; i < count; i++) own += is_own_field(&params->via.map.ptr[i]);
    msgpack_pack_array(out, 2);
    pack_text(out, invocation->method->name);
    msgpack_pack_map(out, own);
    for (uint32_t i = 0; i < count; i++) {
        const msgpack_object_kv *entry = &params->via.map.ptr[i];
        if (!is_own_field(entry)) continue;
        msgpack_pack_object(out, entry->key);
        msgpack_pack_object(out, entry->val);
    }
}

bool terms_check_room(const Queue *queue, size_t size, Refusal *refusal) {
    if (size > MAX_QUEUED_COMMAND_SIZE)
        return refuse(refusal, REFUSED_LIMIT, "at_tick", "a queued command has at most %d bytes, and this has %zu",
                      MAX_QUEUED_COMMAND_SIZE, size);
    return (queue->commands.count < MAX_QUEUED_COMMANDS && queue->bytes + size <= MAX_QUEUED_BYTES) ||
           refuse(refusal, REFUSED_LIMIT, "at_tick", "a world queues at most %d commands, of %d bytes in all",
                  MAX_QUEUED_COMMANDS, MAX_QUEUED_BYTES);
}

static uint64_t guard_for(const Call *call, const Invocation *invocation, uint64_t number) {
    BatchTerms *batch = call->batch_terms;
    if (invocation->terms.if_revision.given) return number;
    if (!batch || batch->guarded_epoch != call->realm->epoch) return 0;
    if (!batch->guard) batch->guard = number;
    return batch->guard;
}

static bool enqueue(Call *call, const Invocation *invocation, uint64_t tick) {
    Queue *queue = &call->realm->queue;
    msgpack_sbuffer bytes = {0};
    msgpack_packer out = output_packer(&bytes);
    pack_call(&out, invocation);
    QueuedCall *queued = NULL;
    if (terms_check_room(queue, bytes.size, call->refusal))
        queued = queued_call_create(bytes.data, (uint32_t)bytes.size, invocation->source, call->builds, call->refusal);
    msgpack_sbuffer_destroy(&bytes);
    if (!queued) return false;
    if (call->under_grant) queued->grantee = call->caller->id;
    uint64_t number = ++queue->last_number;
    Queued command = {tick, number, guard_for(call, invocation, number), queued};
    queue_add(queue, command);
    tape_note_queued(&call->realm->tape, &command);
    msgpack_pack_map(call->out, 2);
    put_integer(call->out, "queued", number);
    put_integer(call->out, "tick", tick);
    return true;
}

Verdict terms_weigh(Call *call, const Invocation *invocation) {
    Realm *realm = call->realm;
    const Value *at_tick = &invocation->terms.at_tick;
    if (!at_tick->given && call->batch_terms) at_tick = &call->batch_terms->at_tick;
    if (at_tick->given && !check_delay(call, invocation)) return TERMS_REFUSED;
    if (!terms_check_revision(realm, &invocation->terms.if_revision, call->refusal)) return TERMS_REFUSED;
    if (!at_tick->given) return TERMS_MET;
    uint64_t now = world_counts(realm->world).tick;
    if (at_tick->integer == now) return TERMS_MET;
    if (at_tick->integer > now) return enqueue(call, invocation, at_tick->integer) ? TERMS_QUEUED : TERMS_REFUSED;
    realm->tally.counts.stale++;
    refuse(call->refusal, REFUSED_STALE, "at_tick", "is %" PRIu64 ", and the world is already at tick %" PRIu64,
           at_tick->integer, now);
    return TERMS_REFUSED;
}

static bool is_true(const msgpack_object *map, const char *key) {
    const msgpack_object *value = object_find(map, key);
    return value && value->via.boolean;
}

static bool teleports(const Invocation *invocation) {
    const msgpack_object *poses = object_find(invocation->source, "poses");
    for (uint32_t i = 0; i < object_count(poses); i++)
        if (is_true(&poses->via.array.ptr[i], "teleport")) return true;
    return is_true(invocation->source, "teleport");
}

void terms_note_edit(Realm *realm) {
    realm->tally.counts.edit_revision++;
    realm->queue.edited_after = realm->queue.last_number;
}

bool terms_note_effect(Realm *realm, const Invocation *invocation, uint64_t revision) {
    Effect effect = invocation->manner->effect;
    if (effect == EFFECT_NONE || (effect == EFFECT_STEERING && realm->history.revision == revision)) return false;
    if (effect == EFFECT_POSING && !teleports(invocation)) return false;
    if (effect == EFFECT_GETTING_UP && is_true(invocation->source, "dry_run")) return false;
    if (effect == EFFECT_RESTORE)
        realm->tally.counts.edit_revision++;
    else
        terms_note_edit(realm);
    return true;
}

// A stored queue may hold anything, so its calls are checked again.
static bool run_queued(Call *call, const QueuedCall *queued, msgpack_zone *zone) {
    msgpack_object unpacked;
    const msgpack_object *entry = queued->zone ? &queued->call : &unpacked, *params = NULL;
    if (!queued->zone && msgpack_unpack(queued->bytes, queued->size, NULL, zone, &unpacked) != MSGPACK_UNPACK_SUCCESS)
        memory_run_out(1, queued->size);
    Text name = {0};
    Invocation invocation;
    batch_entry(entry, &name, &params);
    if (!command_decode(name, params, &invocation, call->refusal)) return false;
    invocation.terms = (Terms){0};
    if (queued->grantee && !permit_check_again(call, &invocation, queued->grantee)) return false;
    return check_delay(call, &invocation) && command_run(call, &invocation);
}

static void apply(Host *host, const Queued *command, bool outdated, msgpack_zone *zone) {
    Realm *realm = host->realm;
    Refusal refusal;
    msgpack_sbuffer answer = {0};
    msgpack_packer out = output_packer(&answer);
    Caller daemon = {.role = ROLE_AUTHORITY};
    Call call = command_own_call(host, &daemon, &out, &refusal);
    call.builds = &command->call->builds;
    bool done = outdated ? refuse(&refusal, REFUSED_STALE, "if_revision", "the world was edited while it waited")
                         : run_queued(&call, command->call, zone);
    task_end(&call.task);
    if (!done) {
        answer.size = 0;
        pack_refusal(&out, &refusal);
        command_count_refusal(host->service, host, (Text){0}, NULL);
    }
    realm->tally.counts.stale += outdated;
    char *kept = memcpy(memory_resize(NULL, answer.size, 1), answer.data, answer.size);
    tally_note(&realm->tally, (QueueOutcome){realm->epoch, command->number, command->tick, !done, kept, answer.size});
    msgpack_sbuffer_destroy(&answer);
}

void terms_apply_due(Host *host) {
    Queue *queue = &host->realm->queue;
    if (queue->commands.count == 0) return;
    uint64_t tick = world_counts(host->realm->world).tick;
    if (queue->commands.items[0].tick > tick) return;
    msgpack_zone *zone = zone_create();
    // The calls of one batch share a guard, and do not outdate each other.
    uint64_t passed_guard = 0;
    while (queue->commands.count > 0 && queue->commands.items[0].tick <= tick) {
        Queued command = queue_take(queue, 0);
        tape_note_due(&host->realm->tape, command.number);
        bool outdated = command.guard && command.guard != passed_guard && command.guard <= queue->edited_after;
        if (command.guard && !outdated) passed_guard = command.guard;
        apply(host, &command, outdated, zone);
        queued_call_release(command.call);
        msgpack_zone_clear(zone);
    }
    msgpack_zone_free(zone);
}
