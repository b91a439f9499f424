#include "daemon/service/command.h"

#include "daemon/service/cosmetic.h"

const Command *command_find(Text name) {
    static const Command *const tables[] = {body_commands,     query_commands,    world_commands,   daemon_commands,
                                            describe_commands, relation_commands, ragdoll_commands, collider_commands,
                                            surface_commands,  shape_commands,    event_commands,   NULL};
    if (name.size == 0) return NULL;
    for (const Command *const *table = tables; *table; table++)
        for (const Command *command = *table; command->name; command++)
            if (command->name[0] == name.data[0] && text_equal(text_of(command->name), name)) return command;
    return NULL;
}

bool command_decode(Text name, const msgpack_object *params, Invocation *invocation, Refusal *refusal) {
    invocation->method = schema_find_method(name, refusal);
    if (!invocation->method) return false;
    invocation->command = command_find(name);
    return schema_decode(invocation->method, params, &invocation->params, &invocation->world, refusal);
}

static Access access_needed(const Invocation *invocation) {
    const SchemaMethod *method = invocation->method;
    bool only_reads = method->reads_if_empty && !params_given(&invocation->params, method->params->size);
    return only_reads ? ACCESS_READ : method->access;
}

bool caller_may_change(const Caller *caller, const Host *host) {
    return caller->role == ROLE_AUTHORITY ||
           (caller->role == ROLE_COSMETIC && host->cosmetic && host->maker == caller->id);
}

// `host` is NULL for a worldless method.
static bool check_access(const Caller *caller, Access access, const Host *host, Refusal *refusal) {
    if (access == ACCESS_READ || caller->role == ROLE_AUTHORITY) return true;
    if (caller->role == ROLE_OBSERVER) return refuse(refusal, REFUSED_DENIED, NULL, "an observer can change nothing");
    if (access == ACCESS_AUTHORITY) return refuse(refusal, REFUSED_DENIED, NULL, "only authority can do that");
    return !host || caller_may_change(caller, host) ||
           refuse(refusal, REFUSED_DENIED, NULL,
                  "a cosmetic connection can change only cosmetic worlds that it made, and \"%s\" is not one",
                  host->name);
}

static bool enter_world(Call *call) {
    Host *host = host_require(call->service, call->world, "world", call->refusal);
    if (call->task.epoch && (!host || host->epoch != call->task.epoch))
        return refuse(call->refusal, REFUSED_NOT_FOUND, "world", "the world was destroyed during the call");
    if (!host) return false;
    call->host = host;
    call->realm = host->realm;
    call->task.epoch = host->epoch;
    call->pool = host->parent ? NULL : call->service->pool;
    if (host->parent) cosmetic_inherit(host);
    return true;
}

// Only the loop may read a cosmetic world's parent.
static bool run_handler(Call *call, const Invocation *invocation) {
    if (!call->lent && call->realm && call->host->parent) call->realm->parent = call->host->parent->realm;
    bool done = invocation->command->handler(call, &invocation->params);
    if (call->realm) call->realm->parent = NULL;
    return done;
}

bool command_run(Call *call, const Invocation *invocation) {
    const SchemaMethod *method = invocation->method;
    if (invocation->world.given) call->world = invocation->world.text;
    call->task.unfinished = false;
    if (!call->lent && !method->worldless && !enter_world(call)) return false;
    Access access = access_needed(invocation);
    if (!check_access(call->caller, access, call->host, call->refusal)) return false;
    if (!run_handler(call, invocation)) return false;
    if (call->task.unfinished) return true;
    if (!method->result) msgpack_pack_nil(call->out);

    if (access == ACCESS_READ || !call->realm) return true;
    call->realm->unpublished |= !call->answer_tick;
    if (!call->realm->cosmetic) {
        call->caller->wrote_epoch = call->realm->epoch;
        call->caller->wrote_tick = call->answer_tick ? call->answer_tick : world_counts(call->realm->world).tick;
    }
    return true;
}

void task_end(Task *task) {
    if (task->release) task->release(task->state);
    *task = (Task){0};
}

bool batch_entry(const msgpack_object *entry, Text *name, const msgpack_object **params) {
    if (entry->type != MSGPACK_OBJECT_ARRAY || entry->via.array.size < 1 || entry->via.array.size > 2) return false;
    const msgpack_object *parts = entry->via.array.ptr;
    if (parts[0].type != MSGPACK_OBJECT_STR && parts[0].type != MSGPACK_OBJECT_BIN) return false;
    *name = object_text(&parts[0]);
    *params = entry->via.array.size == 2 ? &parts[1] : NULL;
    return true;
}
