#include "daemon/service/event_page.h"

#include "daemon/service/replica/account.h"
#include "schemas/pack.h"

static_assert(LOGGED_TYPES <= 64, "a filter has a bit for each");

static bool is_body(const EventParty *party, uint64_t body) {
    return party->body == body && !party->in_parent;
}

static bool passes(const EventRecord *record, EventFilter filter) {
    return (filter.types >> record->type & 1) &&
           (!filter.body || is_body(&record->a, filter.body) || is_body(&record->b, filter.body));
}

EventPage event_page(const EventLog *log, EventFilter filter, uint64_t since, uint32_t limit, uint32_t reach) {
    uint64_t cursor = since > 0 ? since : 1, first = cursor > log->dropped ? cursor : log->dropped + 1;
    EventPage page = {.first = first, .next = first, .lost = first - cursor};
    bool all_pass = filter.types == UINT64_MAX && !filter.body;
    for (; page.next <= log->latest && page.next - first < reach; page.next++) {
        EventRecord room;
        if (!all_pass && !passes(event_log_record(log, page.next, &room), filter)) continue;
        if (page.count == limit) break;
        page.count++;
    }
    return page;
}

void put_event_page(msgpack_packer *out, const EventLog *log, EventFilter filter, EventPage page) {
    put_list(out, "events", page.count);
    for (uint64_t number = page.first; number < page.next; number++) {
        EventRecord room;
        const EventRecord *record = event_log_record(log, number, &room);
        if (passes(record, filter)) pack_event(out, record, event_log_texts(log, record));
    }
    put_integer(out, "next", page.next);
    put_integer(out, "lost", page.lost);
}
