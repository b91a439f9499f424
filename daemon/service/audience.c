#include "daemon/service/audience.h"

#include "daemon/service/host.h"
#include "daemon/service/output.h"
#include "schemas/pack.h"

// No notification is begun this long after the first of a round.
#define SLICE (250 * CLOCK_MICROSECOND)

enum {
    // Either takes about 0.1 ms: packing so many events, or passing over so many that are filtered out.
    EVENTS_IN_NOTIFICATION = 64,
    EVENTS_LOOKED_AT = 8192,
    MAX_BACKLOG = 128 << 10, // bytes that the socket has not taken, at which a subscriber is sent no more
};

struct Subscriber {
    Connection *connection;
    uint64_t caller;
    uint64_t cursor;
    EventFilter filter;
};

void audience_unsubscribe(Audience *audience, uint64_t caller) {
    for (uint32_t i = audience->subscribers.count; i-- > 0;)
        if (audience->subscribers.items[i].caller == caller) array_remove(&audience->subscribers, i);
}

uint64_t audience_caller(const Audience *audience, uint32_t subscriber) {
    return audience->subscribers.items[subscriber].caller;
}

void audience_subscribe(Audience *audience, Connection *connection, uint64_t caller, uint64_t since,
                        EventFilter filter) {
    audience_unsubscribe(audience, caller);
    array_push(&audience->subscribers, (Subscriber){connection, caller, since, filter});
    audience->all_sent = 0;
}

// An empty page needs no log.
static void notify(const Host *host, const Subscriber *subscriber, const EventLog *log, EventPage page, bool ended) {
    msgpack_sbuffer bytes = {0};
    msgpack_packer out = output_packer(&bytes);
    output_begin_notification(&out, "events");
    msgpack_pack_map(&out, 5);
    put_string(&out, "world", host->name);
    put_event_page(&out, log, subscriber->filter, page);
    put_flag(&out, "ended", ended);
    connection_send(subscriber->connection, bytes.data, bytes.size);
    msgpack_sbuffer_destroy(&bytes);
}

static bool can_take_more(const Subscriber *subscriber, const EventLog *log) {
    return subscriber->cursor <= log->latest && connection_backlog(subscriber->connection) < MAX_BACKLOG;
}

static void send_page(const Host *host, Subscriber *subscriber, const EventLog *log) {
    EventPage page = event_page(log, subscriber->filter, subscriber->cursor, EVENTS_IN_NOTIFICATION, EVENTS_LOOKED_AT);
    subscriber->cursor = page.next;
    if (page.count > 0 || page.lost > 0) notify(host, subscriber, log, page, false);
}

// Gives the subscribers a page each in turn. Returns false if time ran out first.
static bool send_pages(Host *host, int64_t end) {
    Audience *audience = &host->audience;
    const EventLog *log = &host->realm->publisher.events;
    if (audience->all_sent == log->latest) return true;
    for (uint32_t passed = 0; passed < audience->subscribers.count;) {
        audience->next_turn = (audience->next_turn + 1) % audience->subscribers.count;
        Subscriber *subscriber = &audience->subscribers.items[audience->next_turn];
        passed = can_take_more(subscriber, log) ? 0 : passed + 1;
        if (passed > 0) continue;
        send_page(host, subscriber, log);
        if (clock_now() >= end) return false;
    }
    for (uint32_t i = 0; i < audience->subscribers.count; i++)
        if (audience->subscribers.items[i].cursor <= log->latest) return true;
    audience->all_sent = log->latest;
    return true;
}

static void catch_up(Host *host) {
    Audience *audience = &host->audience;
    while (audience->departed.count > 0) peaks_forget_caller(&host->realm->peaks, array_pop(&audience->departed));
    event_log_publish(&host->realm->publisher.events);
    audience->latest = host->realm->publisher.events.latest;
}

bool audiences_serve(Service *service, int64_t deadline) {
    int64_t end = clock_now() + SLICE;
    if (deadline > 0 && deadline < end) end = deadline;
    bool in_time = true;
    for (uint32_t i = 0; i < service->hosts.count; i++) {
        Host *host = service->hosts.items[(service->round + i) % service->hosts.count];
        if (host->away) continue;
        catch_up(host);
        in_time = in_time && watchers_serve(host, end) && send_pages(host, end);
    }
    return !in_time;
}

void audience_forget(Host *host, uint64_t caller) {
    audience_unsubscribe(&host->audience, caller);
    watchers_remove(host, caller);
    if (host->away)
        array_push(&host->audience.departed, caller);
    else
        peaks_forget_caller(&host->realm->peaks, caller);
}

void audience_dismiss(Host *host) {
    Audience *audience = &host->audience;
    int64_t end = clock_now() + CLOCK_MILLISECOND;
    if (!host->away) {
        catch_up(host);
        send_pages(host, end);
    }
    for (uint32_t i = 0; i < audience->subscribers.count; i++) {
        const Subscriber *subscriber = &audience->subscribers.items[i];
        uint64_t next = subscriber->cursor > audience->latest ? subscriber->cursor : audience->latest + 1;
        notify(host, subscriber, NULL, (EventPage){next, next, .lost = next - subscriber->cursor}, true);
    }
    watchers_dismiss(host);
    array_free(&audience->subscribers);
    array_free(&audience->departed);
}
