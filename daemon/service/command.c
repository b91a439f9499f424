#include "daemon/service/command.h"

#include "daemon/base/memory.h"
#include "daemon/service/authority/permit.h"
#include "daemon/service/authority/terms.h"
#include "daemon/service/cosmetic/cosmetic.h"
#include "daemon/service/output.h"
#include "daemon/service/schedule.h"

#include <pthread.h>

typedef struct {
    const SchemaMethod *method; // NULL in a free entry
    const Command *command;
    const Manner *manner;
    bool nests;
} IndexEntry;

// The methods by name, in a hash table that is filled once.
enum { INDEX_SIZE = 1024 };
static IndexEntry method_index[INDEX_SIZE];

// Its entry, or the free one that it would take. Names that share their length and their ends are few.
static IndexEntry *index_entry(Text name) {
    const unsigned char *letters = (const unsigned char *)name.data;
    uint32_t at = name.size ? (name.size * 31 + letters[0]) * 31 + letters[name.size - 1] : 0;
    while (method_index[at % INDEX_SIZE].method && !text_equal(method_index[at % INDEX_SIZE].method->name, name)) at++;
    return &method_index[at % INDEX_SIZE];
}

static bool nests(const SchemaType *record) {
    for (uint32_t i = 0; i < record->field_count; i++) {
        SchemaKind kind = record->fields[i].type->kind;
        if (kind == KIND_RECORD || kind == KIND_LIST || kind == KIND_TABLE || kind == KIND_ANY) return true;
    }
    return false;
}

static void fill_index(void) {
    static const Command *const tables[] = {body_commands,       query_commands,
                                            world_commands,      daemon_commands,
                                            describe_commands,   relation_commands,
                                            joint_commands,      ragdoll_commands,
                                            vehicle_commands,    character_commands,
                                            prediction_commands, collider_commands,
                                            surface_commands,    shape_commands,
                                            event_commands,      touch_commands,
                                            debug_commands,      why_commands,
                                            follow_commands,     snapshot_commands,
                                            replica_commands,    snapshot_file_commands,
                                            queue_commands,      authority_commands,
                                            hook_commands,       recording_commands,
                                            replay_commands,     cost_commands,
                                            connection_commands, trace_commands,
                                            clones_commands,     skateboard_commands,
                                            soft_commands,       NULL};
    for (uint32_t i = 0, count = schema_method_count(); i < count; i++) {
        const SchemaMethod *method = schema_method(i);
        *index_entry(method->name) = (IndexEntry){method, NULL, manner_of(method->name), nests(method->params)};
    }
    for (const Command *const *table = tables; *table; table++)
        for (const Command *command = *table; command->name; command++)
            index_entry(text_of(command->name))->command = command;
}

static const IndexEntry *look_up(Text name) {
    static pthread_once_t filled = PTHREAD_ONCE_INIT;
    pthread_once(&filled, fill_index);
    return index_entry(name);
}

const Command *command_find(Text name) {
    return look_up(name)->command;
}

bool command_decode(Text name, const msgpack_object *params, Invocation *invocation, Refusal *refusal) {
    const IndexEntry *entry = look_up(name);
    invocation->method = entry->method ? entry->method : schema_find_method(name, refusal);
    invocation->command = entry->command;
    invocation->manner = entry->manner;
    invocation->nests = entry->nests;
    invocation->source = params;
    return invocation->method && schema_decode(invocation->method, params, &invocation->params, &invocation->world,
                                               &invocation->terms, refusal);
}

Access command_access(const Invocation *invocation) {
    const SchemaMethod *method = invocation->method;
    bool only_reads = method->reads_if_empty && !params_given(&invocation->params, method->params->size);
    const msgpack_object *dry_run =
        invocation->manner->effect == EFFECT_REPLAY ? object_find(invocation->source, "dry_run") : NULL;
    return only_reads || (dry_run && dry_run->via.boolean) ? ACCESS_READ : method->access;
}

static bool is_claimed_by_another(const Caller *caller, const Host *host) {
    return host->claim.holder && host->claim.holder != caller->id;
}

bool caller_may_change(const Caller *caller, const Host *host) {
    if (is_claimed_by_another(caller, host)) return false;
    if (caller->role != ROLE_COSMETIC || !host->parent) return caller->role == ROLE_AUTHORITY;
    const Caller *maker = host->maker;
    return !maker || maker == caller || maker->role == ROLE_OBSERVER || connection_gone(maker->connection);
}

static bool check_access(const Call *call, Access access) {
    Role role = call->caller->role;
    const Host *host = call->host;
    if (access == ACCESS_READ || role == ROLE_AUTHORITY) return true;
    if (role == ROLE_OBSERVER) return refuse(call->refusal, REFUSED_DENIED, NULL, "an observer can change nothing");
    if (access == ACCESS_AUTHORITY) return refuse(call->refusal, REFUSED_DENIED, NULL, "only authority can do that");
    if (!host || (call->lent ? call->granted : caller_may_change(call->caller, host))) return true;
    return refuse(call->refusal, REFUSED_DENIED, NULL,
                  host->parent ? "the cosmetic world \"%s\" belongs to another connection until that closes"
                               : "a cosmetic connection can change only cosmetic worlds, and \"%s\" is not one",
                  host->name);
}

// The daemon's own calls have no connection. They end grants, or were let in when they were queued.
static bool check_memory(const Call *call, const SchemaMethod *method) {
    return !call->caller->connection || limits_check_write(&call->service->budget, method, call->refusal);
}

// A world is lent for a change only to one who may change all of it.
static bool check_claim(Call *call, const Invocation *invocation) {
    if (call->lent || !is_claimed_by_another(call->caller, call->host)) return true;
    if (!permit_check(call, invocation)) return false;
    call->under_grant = call->host->claim.holder != 0;
    return true;
}

static bool enter_world(Call *call) {
    Host *host = host_require(call->service, call->world, "world", call->refusal);
    if (call->task.epoch && !host_check_epoch(host, call->task.epoch, "during the call", call->refusal)) return false;
    if (!host) return false;
    call->host = host;
    call->realm = host->away ? NULL : host->realm;
    call->task.epoch = host->epoch;
    call->pool = host->parent ? NULL : call->service->pool;
    if (call->realm && host->parent && !host->parent->away) cosmetic_inherit(host);
    return true;
}

// Only the loop may read a cosmetic world's parent.
static bool run_handler(Call *call, const Invocation *invocation) {
    const Host *parent = !call->lent && call->realm ? call->host->parent : NULL;
    if (parent && !parent->away) call->realm->parent = parent->realm;
    bool done = invocation->command->handler(call, &invocation->params);
    if (call->realm) call->realm->parent = NULL;
    if (call->realm && call->realm->hold) ration_end_command(call->realm, call->host);
    return done;
}

static bool has_terms(const Call *call, const Invocation *invocation) {
    return invocation->terms.at_tick.given || invocation->terms.if_revision.given || call->batch_terms;
}

static bool needs_only_its_world(const SchemaMethod *method, const Command *command, const Manner *manner) {
    return !method->worldless && (command->place != ON_LOOP || manner->delay == DELAY_IF_AUTHORITATIVE);
}

bool command_is_repeatable(const Invocation *invocation) {
    return command_access(invocation) != ACCESS_READ &&
           needs_only_its_world(invocation->method, invocation->command, invocation->manner);
}

bool command_edits(Text name) {
    const IndexEntry *entry = look_up(name);
    if (!entry->method || entry->method->access == ACCESS_READ) return false;
    return entry->manner->effect != EFFECT_NONE && entry->manner->effect != EFFECT_RESTORE &&
           needs_only_its_world(entry->method, entry->command, entry->manner);
}

bool call_enter_journal(Call *call) {
    if (call->lacks_room) {
        *call->refusal = *call->lacks_room;
        return false;
    }
    call->caller->awaits_journal = true;
    return true;
}

static bool check_write(Call *call, const Invocation *invocation) {
    return host_check_editable(call->host, invocation->method, call->refusal) && check_claim(call, invocation) &&
           (!call->realm->tape.kept || call_enter_journal(call));
}

static bool perform(Call *call, const Invocation *invocation, bool writes) {
    uint64_t revision = writes ? call->realm->history.revision : 0;
    if (!run_handler(call, invocation)) return false;
    if (call->task.unfinished) return true;
    if (!invocation->method->result) msgpack_pack_nil(call->out);
    if (!writes || !call->realm) return true;
    bool edited = terms_note_effect(call->realm, invocation, revision);
    Tape *tape = &call->realm->tape;
    if (tape_runs(tape) && command_is_repeatable(invocation))
        tape_note_call(tape, invocation->method->name, invocation->source);
    else if (edited)
        tape_note_edit(tape);
    return true;
}

// Removing a body costs as much as it has neighbours. A cosmetic world's thread sees to what is left undone.
static bool may_recycle(const Call *call, const Invocation *invocation) {
    if (call->lent || call->caller->role == ROLE_AUTHORITY) return true;
    return invocation->command->place != ON_LOOP && !cosmetic_is_crowded(call->host);
}

static void note_change(Call *call, const Invocation *invocation) {
    call->caller->effects++;
    if (!call->realm) return;
    if (may_recycle(call, invocation)) recycler_run(call->realm);
    call->realm->unpublished |= !call->answer_tick;
    if (!call->host) return;
    if (!call->realm->cosmetic) call->caller->wrote_world = call->host->id;
    if (!call->lent) host_follow_epoch(call->host);
    if (!call->lent && call->caller->role == ROLE_COSMETIC) call->host->maker = call->caller;
}

bool command_run(Call *call, const Invocation *invocation) {
    const SchemaMethod *method = invocation->method;
    if (invocation->world.given) call->world = invocation->world.text;
    bool resumed = call->task.unfinished;
    call->task.unfinished = false;
    if (!call->lent && !method->worldless && !enter_world(call)) return false;
    Access access = command_access(invocation);
    if (!check_access(call, access)) return false;
    if (access != ACCESS_READ && !call->task.state && !check_memory(call, method)) return false;
    bool writes = access != ACCESS_READ && call->realm && !method->worldless;
    if (writes && !check_write(call, invocation)) return false;
    Verdict verdict = writes && !resumed && has_terms(call, invocation) ? terms_weigh(call, invocation) : TERMS_MET;
    if (verdict == TERMS_REFUSED || (verdict == TERMS_MET && !perform(call, invocation, writes))) return false;
    if (access != ACCESS_READ && !call->task.unfinished) note_change(call, invocation);
    return true;
}

Call command_own_call(Host *host, Caller *daemon, msgpack_packer *out, Refusal *refusal) {
    static const Builds none;
    return (Call){.service = host->service,
                  .caller = daemon,
                  .host = host,
                  .realm = host->realm,
                  .builds = &none,
                  .out = out,
                  .refusal = refusal,
                  .lent = true,
                  .granted = true,
                  .deadline = CLOCK_NEVER,
                  .descriptor = -1};
}

void command_give(Host *host, const char *method, msgpack_sbuffer *params) {
    msgpack_unpacked unpacked = {0};
    if (params->size > 0 && msgpack_unpack_next(&unpacked, params->data, params->size, NULL) != MSGPACK_UNPACK_SUCCESS)
        memory_run_out(1, params->size);
    msgpack_sbuffer result = {0};
    msgpack_packer out = output_packer(&result);
    Refusal refusal;
    Invocation invocation;
    Caller daemon = {.role = ROLE_AUTHORITY};
    Call call = command_own_call(host, &daemon, &out, &refusal);
    if (!command_decode(text_of(method), &unpacked.data, &invocation, &refusal) || !command_run(&call, &invocation))
        abort();
    msgpack_sbuffer_destroy(&result);
    msgpack_sbuffer_destroy(params);
    msgpack_unpacked_destroy(&unpacked);
}

uint64_t call_affords(const Call *call, uint32_t nanoseconds, uint64_t wanted) {
    if (call->lent || call->caller->role == ROLE_AUTHORITY) return wanted;
    int64_t now = clock_now(), time = schedule_next_tick(call->service) - (call->deadline > now ? call->deadline : now);
    uint64_t most = (uint64_t)(time > TICK_MARGIN ? time : TICK_MARGIN) / nanoseconds;
    return most < wanted ? most : wanted;
}

void task_end(Task *task) {
    if (task->release) task->release(task->state);
    *task = (Task){0};
}

void command_count_refusal(Service *service, Host *lent, Text world, const msgpack_object *params) {
    const msgpack_object *named = object_find(params, "world");
    Host *host = lent ? lent : host_find(service, named && object_is_text(named) ? object_text(named) : world);
    if (host) host->rejected++;
    service->rejected++;
}

bool batch_entry(const msgpack_object *entry, Text *name, const msgpack_object **params) {
    if (entry->type != MSGPACK_OBJECT_ARRAY || entry->via.array.size < 1 || entry->via.array.size > 2) return false;
    const msgpack_object *parts = entry->via.array.ptr;
    if (parts[0].type != MSGPACK_OBJECT_STR && parts[0].type != MSGPACK_OBJECT_BIN) return false;
    *name = object_text(&parts[0]);
    *params = entry->via.array.size == 2 ? &parts[1] : NULL;
    return true;
}
