// The list of connections.
#include "daemon/service/authority/roster.h"
#include "daemon/service/profile/tracing.h"

// About 0.1 ms of packing.
enum { CONNECTIONS_IN_A_PAGE = 64 };

typedef struct {
    uint32_t count;
    const Host *first;
} Holding;

// Some of the roster. Worlds know who holds what and callers do not, so one pass over the worlds serves a whole page.
typedef struct {
    Caller *const *callers;
    uint32_t count;
    Holding holdings[CONNECTIONS_IN_A_PAGE][HOLD_KINDS];
} Page;

static void note_hold(Page *page, uint64_t caller, HoldKind kind, const Host *host) {
    if (caller < page->callers[0]->id || caller > page->callers[page->count - 1]->id) return;
    uint32_t place = 0;
    while (page->callers[place]->id < caller) place++;
    Holding *holding = &page->holdings[place][kind];
    if (page->callers[place]->id == caller && holding->count++ == 0) holding->first = host;
}

static void note_holds_on(Page *page, const Host *host) {
    note_hold(page, host->claim.holder, HOLD_CLAIM, host);
    note_hold(page, host->owner ? host->owner : host->parent && host->maker ? host->maker->id : 0, HOLD_WORLD, host);
    for (uint32_t i = 0; i < host->claim.controls.count; i++) {
        const Control *control = &host->claim.controls.items[i];
        if (control_is_granted(control)) note_hold(page, control->grantee, HOLD_GRANT, host);
    }
    for (uint32_t i = 0; i < host->hooks.hooks.count; i++)
        note_hold(page, host->hooks.hooks.items[i].caller->id, HOLD_HOOK, host);
    for (uint32_t i = 0; i < host->audience.subscribers.count; i++)
        note_hold(page, audience_caller(&host->audience, i), HOLD_SUBSCRIPTION, host);
}

static void put_holds(msgpack_packer *out, const Holding holdings[HOLD_KINDS]) {
    uint32_t kinds = 0;
    for (HoldKind kind = 0; kind < HOLD_KINDS; kind++) kinds += holdings[kind].count > 0;
    put_list(out, "holds", kinds);
    for (HoldKind kind = 0; kind < HOLD_KINDS; kind++) {
        if (holdings[kind].count == 0) continue;
        msgpack_pack_map(out, 3);
        put_string(out, "kind", schema_hold_kind.choices[kind]);
        put_integer(out, "count", holdings[kind].count);
        put_string(out, "world", holdings[kind].first ? holdings[kind].first->name : NULL);
    }
}

static void pack_connection(const Call *call, const Caller *caller, Holding holdings[HOLD_KINDS]) {
    const Traffic *traffic = &caller->traffic;
    msgpack_packer *out = call->out;
    caller_pack(out, caller, 9);
    put_string(out, "role", role_name(caller->role));
    put_number(out, "age", (double)(clock_now() - traffic->opened) / CLOCK_SECOND);
    put_integer(out, "calls", traffic->calls);
    put_integer(out, "refused", traffic->refused);
    put_integer(out, "bytes_in", traffic->bytes);
    put_integer(out, "bytes_out", connection_position(caller->connection));
    put_integer(out, "backlog", connection_backlog(caller->connection));
    put_string(out, "method", traffic->method);
    holdings[HOLD_RECORDING].count = traffic->records;
    holdings[HOLD_REPLAY].count = traffic->replays;
    holdings[HOLD_FILE].count = traffic->has_file;
    holdings[HOLD_TRACE].count = call->service->tracing && call->service->tracing->owner == caller;
    put_holds(out, holdings);
}

static bool list(Call *call, const void *given) {
    const Service *service = call->service;
    uint32_t first = (uint32_t)((const ListParams *)given)->offset.integer;
    uint32_t left = first < service->callers.count ? service->callers.count - first : 0;
    Page page = {.count = left < CONNECTIONS_IN_A_PAGE ? left : CONNECTIONS_IN_A_PAGE};
    if (page.count > 0) {
        page.callers = service->callers.items + first;
        for (uint32_t i = 0; i < service->hosts.count; i++) note_holds_on(&page, service->hosts.items[i]);
    }
    msgpack_pack_map(call->out, 2);
    put_list(call->out, "connections", page.count);
    for (uint32_t i = 0; i < page.count; i++) pack_connection(call, page.callers[i], page.holdings[i]);
    put_id(call->out, "next", left > page.count ? first + page.count : 0);
    return true;
}

const Command connection_commands[] = {
    {"connection.list", list, ON_LOOP},
    {0},
};
