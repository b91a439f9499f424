#include "daemon/service/command.h"
#include "schemas/params_event.h"

#include <errno.h>
#include <inttypes.h>

// Someone wants its events, so it is to keep all that it can.
static EventLog *wanted_log(const Call *call) {
    event_log_widen(&call->realm->publisher.events);
    return &call->realm->publisher.events;
}

// The id of the last body to be destroyed under this name, or 0 if the log has none.
static BodyId destroyed_body(const EventLog *log, Text name) {
    for (uint64_t number = log->latest; number > log->dropped; number--) {
        EventRecord room;
        const EventRecord *record = event_log_record(log, number, &room);
        if (record->type == LOGGED_DESTROYED &&
            text_equal(account_text(event_log_texts(log, record), record->a.name), name))
            return record->a.body;
    }
    return 0;
}

static bool find_body(const Call *call, Reference reference, uint64_t *id) {
    const Realm *realm = call->realm;
    *id = !reference.name.size && body_was_destroyed(realm->world, reference.id) ? reference.id : 0;
    if (reference.name.size && directory_find(&realm->names[OBJECT_BODY], reference.name) == NONE)
        *id = destroyed_body(&realm->publisher.events, reference.name);
    return *id || realm_find(realm, OBJECT_BODY, reference, "body", id, call->refusal);
}

static bool read_filter(const Call *call, const EventsParams *params, EventFilter *filter) {
    *filter = (EventFilter){.types = params->types.given ? 0 : UINT64_MAX};
    for (uint32_t i = 0; i < object_count(params->types.object); i++) {
        Text name = object_text(&params->types.object->via.array.ptr[i]);
        for (int type = 0; type < LOGGED_TYPES; type++)
            if (text_equal(name, text_of(EVENT_TYPE_NAMES[type]))) filter->types |= UINT64_C(1) << type;
    }
    return !params->body.given || find_body(call, params->body.reference, &filter->body);
}

static bool check_cursor(const Call *call, uint64_t since) {
    uint64_t next = call->realm->publisher.events.latest + 1;
    return since <= next || refuse(call->refusal, REFUSED_INVALID, "since",
                                   "is no cursor of this world's, whose next event is number %" PRIu64, next);
}

static bool read_events(Call *call, const void *given) {
    const EventsParams *params = given;
    EventFilter filter;
    if (!check_cursor(call, params->since.integer) || !read_filter(call, params, &filter)) return false;
    const EventLog *log = wanted_log(call);
    uint32_t limit = (uint32_t)call_affords(call, EVENT_PACKING_TIME, params->limit.integer);
    EventPage page = event_page(log, filter, params->since.integer, limit, EVENTS_KEPT);
    msgpack_pack_map(call->out, 4);
    put_event_page(call->out, log, filter, page);
    put_flag(call->out, "more", page.next <= log->latest);
    return true;
}

static bool subscribe(Call *call, const void *given) {
    const EventsParams *params = given;
    EventFilter filter;
    if (!check_cursor(call, params->since.integer) || !read_filter(call, params, &filter)) return false;
    uint64_t since = wanted_log(call)->latest + 1;
    if (params->since.given) since = params->since.integer > 0 ? params->since.integer : 1;
    call->caller->effects++;
    audience_subscribe(&call->host->audience, call->caller->connection, call->caller->id, since, filter);
    msgpack_pack_map(call->out, 1);
    put_integer(call->out, "next", since);
    return true;
}

static bool unsubscribe(Call *call, const void *given) {
    (void)given;
    call->caller->effects++;
    audience_unsubscribe(&call->host->audience, call->caller->id);
    return true;
}

static bool attach(Call *call, const void *given) {
    (void)given;
    EventLog *log = &call->realm->publisher.events;
    call->descriptor = event_log_share(log, call->service->threads[THREAD_WAKER]);
    if (call->descriptor < 0)
        return refuse(call->refusal, REFUSED_IO, NULL, "cannot make the world's event ring: %s", strerror(errno));
    const RingHeader *header = ring_file_header(log->file);
    msgpack_pack_map(call->out, 4);
    put_integer(call->out, "version", header->version);
    put_integer(call->out, "size", header->file_size);
    put_integer(call->out, "slot_count", header->slot_count);
    put_integer(call->out, "next", log->latest + 1);
    return true;
}

const Command event_commands[] = {
    {"events.read", read_events, CONFINED},
    {"events.subscribe", subscribe, ON_LOOP},
    {"events.unsubscribe", unsubscribe, ON_LOOP},
    {"events.attach", attach, ON_LOOP},
    {0},
};
