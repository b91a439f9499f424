#include "daemon/service/admission.h"

#include "daemon/service/commands/crowds.h"
#include "daemon/service/commands/query_terms.h"
#include "daemon/service/cosmetic/cosmetic.h"
#include "daemon/service/journal/store.h"
#include "daemon/service/schedule.h"

// A message of this many bytes is applied off the loop if it can be. A byte can make a body, which takes a microsecond,
// so the limit is far lower without authority.
enum { LONG_EDIT = 128 << 10, LONG_EDIT_WITHOUT_AUTHORITY = 1 << 10 };

// Bytes that a call's records may take, beside its own.
enum { RECORD_OVERHEAD = 48 };

// What commands are taken to cost, in finding time for them.
#define HEAVY_TIME (5 * CLOCK_MILLISECOND)
#define CALL_TIME (4 * CLOCK_MICROSECOND)
#define SPAWN_TIME (15 * CLOCK_MICROSECOND * RAGDOLL_MAX_BONES) // its definition is not known yet
#define QUERY_TIME ((int64_t)LESSER_QUERY_WORK * WORK_NANOSECONDS)
enum { BYTE_TIME = 40 };

// How long a call that only asks how a cosmetic world is doing, or pauses it, waits for it to catch up.
#define PATIENCE (100 * CLOCK_MILLISECOND)

static bool is_named(Text name, const char *method) {
    return text_equal(name, text_of(method));
}

static Text text_or(const msgpack_object *value, Text otherwise) {
    return value && object_is_text(value) ? object_text(value) : otherwise;
}

static void add_world(Ticket *ticket, Text name) {
    for (uint32_t i = 0; i < ticket->worlds.count; i++)
        if (text_equal(ticket->worlds.items[i], name)) return;
    array_push(&ticket->worlds, name);
}

// Counts a call that can make much from few bytes as a longer message.
static void add_extra_size(Ticket *ticket, Text name, const Command *command, const msgpack_object *params) {
    if (command->place != PROLIFIC) return;
    ticket->size += LONG_EDIT_WITHOUT_AUTHORITY;
    if (ticket->size < LONG_EDIT && is_named(name, "world.apply") && apply_builds_shapes(params))
        ticket->size = LONG_EDIT;
}

// What a query will cost is not known until it is done, so it needs time for the most that it may.
static bool is_single_query(Text name, const Command *command) {
    Text noun = text_of("query.");
    return command->place == CONFINED && name.size > noun.size && memcmp(name.data, noun.data, noun.size) == 0;
}

// Its params have not been checked yet.
static void add_entry(Ticket *ticket, const msgpack_object *entry, Text world) {
    Text name = {0};
    const msgpack_object *params = NULL;
    const Command *command = batch_entry(entry, &name, &params) ? command_find(name) : NULL;
    if (!command) return;
    add_extra_size(ticket, name, command, params);
    ticket->spawns += is_named(name, "ragdoll.spawn");
    ticket->has_query |= is_single_query(name, command);
    if (command->place == ON_LOOP || (command->place == LENGTHY && ticket->place == CONFINED))
        ticket->place = command->place;
    if (is_named(name, "world.create"))
        add_world(ticket, text_or(object_find(params, "parent"), schema_world_field.fallback->text));
    else
        add_world(ticket, text_or(object_find(params, "world"), world));
}

static bool fill_for_batch(Ticket *ticket, const Invocation *invocation, Refusal *refusal) {
    const msgpack_object *calls = invocation->params.batch.calls.object;
    ticket->calls = object_count(calls);
    ticket->place = CONFINED;
    if (invocation->params.batch.if_revision.given) add_world(ticket, invocation->world.text);
    for (uint32_t i = 0; i < ticket->calls; i++) {
        add_entry(ticket, &calls->via.array.ptr[i], invocation->world.text);
        if (ticket->worlds.count > MAX_WORLDS)
            return refuse(refusal, REFUSED_LIMIT, "calls", "a batch names at most %d worlds", MAX_WORLDS);
    }
    return true;
}

bool ticket_fill(Ticket *ticket, const Invocation *invocation, size_t size, Refusal *refusal) {
    ticket->place = invocation->command->place == PROLIFIC ? CONFINED : invocation->command->place;
    ticket->size = size;
    add_extra_size(ticket, invocation->method->name, invocation->command, invocation->source);
    ticket->worlds.count = ticket->calls = 0;
    ticket->has_query = is_single_query(invocation->method->name, invocation->command);
    ticket->spawns = is_named(invocation->method->name, "ragdoll.spawn");
    ticket->has_terms = invocation->terms.at_tick.given || invocation->terms.if_revision.given;
    ticket->horizon = 0;
    ticket->since = 0;
    const SchemaMethod *method = invocation->method;
    ticket->only_reads = command_access(invocation) == ACCESS_READ && !method->worldless;
    if (method->reads_if_empty && ticket->only_reads) ticket->place = CONFINED;
    if (is_named(method->name, "world.cost")) return true; // which the loop knows, wherever the world is
    if (!method->worldless) {
        add_world(ticket, invocation->world.text);
    } else if (is_named(method->name, "world.create")) {
        const Value *parent = &invocation->params.world_create.parent;
        add_world(ticket, parent->given ? parent->text : schema_world_field.fallback->text);
    } else if (is_named(method->name, "batch")) {
        return fill_for_batch(ticket, invocation, refusal);
    }
    return true;
}

// NULL for a world that will be refused, or made by the batch itself.
static Host *host_at(const Service *service, const Ticket *ticket, uint32_t index) {
    return host_find(service, ticket->worlds.items[index]);
}

static bool is_at_hand(const Host *host) {
    return !host || !(host->away || (host->parent && host->parent->away));
}

static bool want_worlds(const Service *service, const Ticket *ticket) {
    for (uint32_t i = 0; i < ticket->worlds.count; i++) {
        Host *host = host_at(service, ticket, i);
        if (host) host->wanted_until = UINT64_MAX;
    }
    return false;
}

// A connection that has changed a paused parent is in step with it, and waits for exact answers.
static bool is_out_of_patience(const Caller *caller, const Host *child, const Ticket *ticket) {
    if (child->parent->paused && caller->wrote_world == child->parent->id) return false;
    int64_t end = (child->away && child->left < ticket->since ? child->left : ticket->since) + PATIENCE;
    if (end <= clock_now()) return true;
    if (end < child->service->alarm) child->service->alarm = end;
    return false;
}

// A cosmetic world that is too slow can still be looked at, paused and destroyed.
static bool goes_ahead(const Caller *caller, const Host *child, Text method, Ticket *ticket) {
    if (!ticket->since) ticket->since = clock_now();
    if (is_named(method, "world.destroy")) return !ticket->has_terms;
    bool able = is_named(method, "world.state") || (is_named(method, "world.pause") && !child->away);
    return able && is_out_of_patience(caller, child, ticket);
}

static bool are_worlds_ready(Service *service, const Caller *caller, Text method, Ticket *ticket) {
    bool ready = true, parents_at_hand = true;
    for (uint32_t i = 0; i < ticket->worlds.count; i++) {
        Host *host = host_at(service, ticket, i);
        if (!host || !host->parent) {
            ready &= is_at_hand(host);
            continue;
        }
        parents_at_hand &= !host->parent->away;
        if (!ticket->horizon) cosmetic_pass_edits(host);
        bool behind = !is_at_hand(host) || cosmetic_is_behind(host, ticket->horizon ? ticket->horizon : UINT64_MAX);
        if (!behind || goes_ahead(caller, host, method, ticket)) continue;
        if (is_at_hand(host)) cosmetic_hurry(host);
        ready = false;
    }
    if (!ticket->horizon && parents_at_hand) ticket->horizon = ++service->last_news;
    return ready;
}

static int64_t time_needed(const Service *service, const Invocation *invocation, const Ticket *ticket) {
    if (ticket->calls > 0) return ticket->calls * CALL_TIME + (ticket->has_query ? QUERY_TIME : 0);
    if (ticket->has_query) return QUERY_TIME;
    if (ticket->place == SLICED) return 0;
    const Host *host = ticket->worlds.count > 0 ? host_at(service, ticket, 0) : NULL;
    if (host && ticket->place == LENGTHY) return (int64_t)host_bodies(host) * LENGTHY_BODY_TIME;
    int64_t crowd = host && !host->away ? crowd_time_needed(host, invocation) : 0;
    return crowd + (invocation->method->heavy ? HEAVY_TIME : (int64_t)ticket->size * BYTE_TIME);
}

// Any other may find a body pending or built: it only tells of that, or it is a way out of a long wait.
static bool comes_after_builds(Text method) {
    static const char *const methods[] = {"world.step", "world.hash", "snapshot.take", "snapshot.export",
                                          "clones.create"};
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        if (is_named(method, methods[i])) return true;
    return command_edits(method);
}

static bool awaits_builds(const Service *service, const Invocation *invocation, const Ticket *ticket) {
    bool has_pending = false;
    for (uint32_t i = 0; i < ticket->worlds.count && !has_pending; i++) {
        const Host *host = host_at(service, ticket, i);
        has_pending = host && !host->away && host_awaits_builds(host);
    }
    if (!has_pending || (invocation->method->reads_if_empty && ticket->only_reads)) return false;
    for (uint32_t i = 0; i < ticket->calls; i++) {
        Text name = {0};
        const msgpack_object *params = NULL;
        if (batch_entry(&invocation->params.batch.calls.object->via.array.ptr[i], &name, &params) &&
            comes_after_builds(name))
            return true;
    }
    return comes_after_builds(invocation->method->name);
}

bool admission_ready(Service *service, const Caller *caller, const Invocation *invocation, Ticket *ticket) {
    bool ready = are_worlds_ready(service, caller, invocation->method->name, ticket) &&
                 (caller->role == ROLE_AUTHORITY || admission_world_to_lend(service, caller, ticket) ||
                  schedule_has_time(service, time_needed(service, invocation, ticket) + ticket->spawns * SPAWN_TIME));
    return ready ? !awaits_builds(service, invocation, ticket) : want_worlds(service, ticket);
}

bool admission_ready_again(Service *service, const Ticket *ticket) {
    for (uint32_t i = 0; i < ticket->worlds.count; i++)
        if (!is_at_hand(host_at(service, ticket, i))) return want_worlds(service, ticket);
    return ticket->spawns == 0 || schedule_has_time(service, SPAWN_TIME) || want_worlds(service, ticket);
}

Room admission_ask_room(Service *service, const Caller *caller, const Invocation *invocation, const Ticket *ticket) {
    if (!service->store || caller->role != ROLE_AUTHORITY) return ROOM_THERE;
    if (ticket->calls == 0 && command_access(invocation) == ACCESS_READ) return ROOM_THERE;
    uint64_t size = ticket->size + (ticket->calls + 1) * (uint64_t)RECORD_OVERHEAD;
    // Its record holds the connection's file.
    if (is_named(invocation->method->name, "snapshot.import")) size += caller->file.size;
    return journal_ask_room(&service->store->journal, size);
}

Host *admission_world_to_lend(const Service *service, const Caller *caller, const Ticket *ticket) {
    if (ticket->place == ON_LOOP || ticket->place == SLICED || ticket->worlds.count != 1) return NULL;
    bool is_long = ticket->size >= (caller->role == ROLE_AUTHORITY ? LONG_EDIT : LONG_EDIT_WITHOUT_AUTHORITY);
    bool is_lesser_edit = caller->role == ROLE_COSMETIC && !ticket->only_reads;
    if (ticket->place == CONFINED && !is_long && !is_lesser_edit) return NULL;
    Host *host = host_at(service, ticket, 0);
    if (!host) return NULL;
    bool lengthy = ticket->place == LENGTHY && (host_is_large(host) || snapshots_are_large(&host->realm->snapshots));
    if (caller_may_change(caller, host))
        return is_long || lengthy || (is_lesser_edit && cosmetic_is_crowded(host)) ? host : NULL;
    // A world does not tick while it is lent, so no other caller may have one whose ticks are awaited.
    return lengthy && ticket->only_reads && (host->parent || host->paused) ? host : NULL;
}
