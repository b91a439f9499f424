// The methods on one clone: sending it a command, and putting it in a world.
#include "daemon/service/clones/mirror.h"
#include "daemon/service/commands/clones.h"
#include "daemon/service/journal/store.h"

static CloneSet *find_set(const Call *call, const ClonesParams *params) {
    CloneSet *set = clone_set_require(call, params->name.text);
    return set && clone_set_check_claim(set, call) &&
                   clone_set_check_index(set, params->clone.integer, "clone", call->refusal)
               ? set
               : NULL;
}

// A command on its way to a clone, which may take slices of its own.
typedef struct {
    uint64_t set;
    Invocation invocation;
    Task task;
    Host host; // that stands in for the one which a clone lacks
} Relay;

static void release_relay(void *state) {
    Relay *relay = state;
    task_end(&relay->task);
    free(relay);
}

// Whether it needs more than a clone has: a clock, a ring, a log, snapshots, or a connection of its own.
static bool needs_a_world(const Invocation *invocation) {
    static const char *const beginnings[] = {"snapshot.",  "record.",     "queue.",     "events.",
                                             "debug.draw", "world.delta", "world.apply"};
    if (invocation->command->place == ON_LOOP || invocation->method->worldless) return true;
    for (size_t i = 0; i < COUNT_OF(beginnings); i++)
        if (strncmp(invocation->method->name.data, beginnings[i], strlen(beginnings[i])) == 0) return true;
    return false;
}

static bool read_command(Invocation *invocation, const ClonesParams *params, Refusal *refusal) {
    if (!command_decode(params->method.text, params->params.object, invocation, refusal))
        return refusal_within(refusal, invocation->method ? "params" : "method");
    if (needs_a_world(invocation))
        return refuse(refusal, REFUSED_INVALID, "method", "%s needs a whole world; make one with `clones.copy`",
                      invocation->method->name.data);
    return !(invocation->world.given || invocation->terms.at_tick.given || invocation->terms.if_revision.given) ||
           refuse(refusal, REFUSED_INVALID, "params", "a clone takes no `world`, `at_tick` or `if_revision`");
}

static bool relay_slice(Call *call, Relay *relay, CloneSet *set, Clone *clone) {
    relay->host.service = call->service;
    relay->host.realm = clone->realm;
    Call inner = command_own_call(&relay->host, call->caller, call->out, call->refusal);
    inner.builds = call->builds;
    inner.deadline = call->deadline;
    inner.in_batch = true;
    inner.task = relay->task;
    bool sound = command_run(&inner, &relay->invocation);
    relay->task = inner.task;
    set->busy = sound && inner.task.unfinished;
    if (!sound) return refusal_within(call->refusal, "params");
    if (set->busy) return clones_call_again(call);
    if (command_access(&relay->invocation) == ACCESS_READ) return true;
    clone->breaks++;
    mirrors_refresh(set, call->service);
    return true;
}

bool clones_call_command(Call *call, const void *given) {
    const ClonesParams *params = given;
    Relay *relay = call->task.state;
    CloneSet *set = relay ? clone_set_require_again(call, relay->set) : find_set(call, params);
    if (!set) return false;
    if (!relay) {
        if (set->busy) return clones_call_again(call);
        relay = memory_allocate(1, sizeof *relay);
        relay->set = set->id;
        call->task = (Task){.state = relay, .release = release_relay};
        if (!read_command(&relay->invocation, params, call->refusal)) return false;
        msgpack_pack_map(call->out, 1);
        pack_string(call->out, "result");
    }
    return relay_slice(call, relay, set, &set->clones.items[params->clone.integer]);
}

static Host *make_world(const Call *call, Text name, const Clone *clone) {
    if (host_find(call->service, name)) {
        refuse(call->refusal, REFUSED_EXISTS, "to", "there is already a world \"%s\"", name_escape(name).string);
        return NULL;
    }
    if (!budget_check(&call->service->budget, WORLD_COST + clone_cost(clone->realm), call->refusal)) return NULL;
    return host_create(call->service, name, NULL, world_settings(clone->realm->world), call->refusal);
}

static bool report_world(Call *call, const Host *host) {
    msgpack_pack_map(call->out, 2);
    put_string(call->out, "name", host->name);
    put_integer(call->out, "tick", host_tick(host));
    return true;
}

bool clones_copy_command(Call *call, const void *given) {
    const ClonesParams *params = given;
    const CloneSet *set = find_set(call, params);
    if (!set) return false;
    if (set->busy) return clones_call_again(call);
    const Clone *clone = &set->clones.items[params->clone.integer];
    Store *store = call->service->store;
    Host *host = !store || call_enter_journal(call) ? make_world(call, params->to.text, clone) : NULL;
    if (!host) return false;
    host->maker = call->caller;
    mirror_copy(host, clone);
    if (store) store_keep(store, host, call->refusal); // which refuses only what is too large for a file
    return report_world(call, host);
}

bool clones_show_command(Call *call, const void *given) {
    const ClonesParams *params = given;
    CloneSet *set = find_set(call, params);
    if (!set) return false;
    Host *host = host_find(call->service, params->to.text);
    bool is_ours = host && mirror_is_of(set, host);
    if (set->busy || (is_ours && host->away)) return clones_call_again(call);
    if (!is_ours) host = make_world(call, params->to.text, &set->clones.items[params->clone.integer]);
    if (!host) return false;
    mirror_aim(set, host, (uint32_t)params->clone.integer);
    return report_world(call, host);
}
