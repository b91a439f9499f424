#include "daemon/service/authority/hooks.h"

#include "daemon/service/host.h"
#include "daemon/service/output.h"
#include "schemas/pack.h"

// Bytes that its socket has not taken, at which a hook misses its calls without being sent them.
enum { MAX_BACKLOG = 128 << 10 };

Hook *hooks_find(const Hooks *hooks, uint64_t caller) {
    for (uint32_t i = 0; i < hooks->hooks.count; i++)
        if (hooks->hooks.items[i].caller->id == caller) return &hooks->hooks.items[i];
    return NULL;
}

void hooks_answered(Host *host, Hook *hook) {
    hook->awaited = false;
    if (--host->hooks.awaited == 0) host->service->progress |= host->service->waiting.count > 0;
}

void hooks_remove(Host *host, uint64_t caller) {
    Hook *hook = hooks_find(&host->hooks, caller);
    if (!hook) return;
    if (hook->awaited) hooks_answered(host, hook);
    *hook = array_pop(&host->hooks.hooks);
}

static int64_t deadline_of(const Hooks *hooks, const Hook *hook) {
    return hook->awaited && hooks->called_at ? hooks->called_at + hook->patience : CLOCK_NEVER;
}

int64_t hooks_deadline(const Hooks *hooks) {
    int64_t first = CLOCK_NEVER;
    for (uint32_t i = 0; i < hooks->hooks.count; i++) {
        int64_t deadline = deadline_of(hooks, &hooks->hooks.items[i]);
        if (deadline < first) first = deadline;
    }
    return first;
}

static void count_miss(Hooks *hooks, Hook *hook) {
    hook->missed++;
    hooks->missed++;
}

void hooks_expire(Host *host, int64_t now) {
    Hooks *hooks = &host->hooks;
    for (uint32_t i = 0; i < hooks->hooks.count && hooks->awaited > 0; i++) {
        Hook *hook = &hooks->hooks.items[i];
        if (deadline_of(hooks, hook) > now) continue;
        count_miss(hooks, hook);
        hooks_answered(host, hook);
    }
}

static void notify(const Host *host, const Hook *hook, const char *phase) {
    msgpack_sbuffer bytes = {0};
    msgpack_packer out = output_packer(&bytes);
    output_begin_notification(&out, "hook");
    msgpack_pack_map(&out, 4);
    put_string(&out, "world", host->name);
    put_string(&out, "phase", phase);
    put_integer(&out, "tick", host_tick(host));
    put_integer(&out, "call", host->hooks.call);
    connection_send(hook->caller->connection, bytes.data, bytes.size);
    msgpack_sbuffer_destroy(&bytes);
}

// Nobody who is shut out of a claimed world may hold it up.
static void end_shut_out(Host *host) {
    for (uint32_t i = host->hooks.hooks.count; i-- > 0 && host->claim.holder;) {
        const Hook *hook = &host->hooks.hooks.items[i];
        uint64_t caller = hook->caller->id;
        if (caller == host->claim.holder || claim_has_grantee(&host->claim, caller)) continue;
        notify(host, hook, "ended");
        hooks_remove(host, caller);
    }
}

static void call_hooks(Host *host, bool before) {
    Hooks *hooks = &host->hooks;
    end_shut_out(host);
    hooks->call++;
    hooks->called_at = 0;
    for (uint32_t i = 0; i < hooks->hooks.count; i++) {
        Hook *hook = &hooks->hooks.items[i];
        if (!(before ? hook->before : hook->after)) continue;
        hook->awaited = connection_backlog(hook->caller->connection) < MAX_BACKLOG;
        hooks->awaited += hook->awaited;
        if (hook->awaited)
            notify(host, hook, before ? "before" : "after");
        else
            count_miss(hooks, hook);
    }
}

bool hooks_allow_tick(Host *host) {
    Hooks *hooks = &host->hooks;
    if (hooks->hooks.count > 0 && hooks->awaited == 0 && !hooks->called_before) {
        hooks->called_before = true;
        call_hooks(host, true);
    }
    return hooks->awaited == 0;
}

void hooks_after_tick(Host *host) {
    host->hooks.called_before = false;
    if (host->hooks.hooks.count > 0) call_hooks(host, false);
}

void hooks_start_time(Hooks *hooks, int64_t now) {
    if (!hooks->called_at) hooks->called_at = now;
}

void hooks_dismiss(Host *host) {
    for (uint32_t i = 0; i < host->hooks.hooks.count; i++) notify(host, &host->hooks.hooks.items[i], "ended");
    array_free(&host->hooks.hooks);
    host->hooks.awaited = 0;
}
