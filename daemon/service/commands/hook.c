// Setting a step hook, and answering its calls.
#include "daemon/service/command.h"

#include <inttypes.h>

static bool set(Call *call, const void *given) {
    const HookParams *params = given;
    Hooks *hooks = &call->host->hooks;
    if (call->host->parent)
        return refuse(call->refusal, REFUSED_INVALID, "world", "only an authoritative world has hooks");
    if (!params->before.flag && !params->after.flag)
        return refuse(call->refusal, REFUSED_INVALID, NULL,
                      "`before` or `after` must be true; `hook.clear` ends a hook");
    if (!hooks_find(hooks, call->caller->id)) {
        if (hooks->hooks.count == MAX_HOOKS)
            return refuse(call->refusal, REFUSED_LIMIT, NULL, "a world has at most %d hooks", MAX_HOOKS);
        array_push(&hooks->hooks, (Hook){.caller = call->caller});
    }
    Hook *hook = hooks_find(hooks, call->caller->id);
    hook->before = params->before.flag;
    hook->after = params->after.flag;
    hook->patience = llround(params->deadline.number * CLOCK_SECOND);
    return true;
}

static bool clear(Call *call, const void *given) {
    (void)given;
    hooks_remove(call->host, call->caller->id);
    return true;
}

static bool done(Call *call, const void *given) {
    uint64_t number = ((const TargetParams *)given)->target.integer;
    Hooks *hooks = &call->host->hooks;
    Hook *hook = hooks_find(hooks, call->caller->id);
    if (!hook)
        return refuse(call->refusal, REFUSED_NOT_FOUND, NULL, "this connection has no hook on \"%s\"",
                      call->host->name);
    if (number > hooks->call)
        return refuse(call->refusal, REFUSED_INVALID, "call", "there has been no call %" PRIu64, number);
    if (!hook->awaited || number != hooks->call) {
        call->realm->tally.counts.stale++;
        return refuse(call->refusal, REFUSED_STALE, "call", "the world is no longer waiting for call %" PRIu64, number);
    }
    hooks_answered(call->host, hook);
    return true;
}

const Command hook_commands[] = {
    {"hook.set", set, ON_LOOP},
    {"hook.clear", clear, ON_LOOP},
    {"hook.done", done, ON_LOOP},
    {0},
};
