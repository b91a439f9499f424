#include "daemon/service/diagnosis/fate.h"

#include "daemon/service/replica/account.h"

static bool tells_a_fate(const EventRecord *record) {
    return record->type == LOGGED_EXPIRED || record->type == LOGGED_DESTROYED || record->type == LOGGED_OUT_OF_BOUNDS ||
           record->type == LOGGED_NOT_FINITE;
}

static bool is_about(const EventLog *log, const EventRecord *record, Reference body) {
    if (!body.name.data) return record->a.body == body.id;
    return text_equal(account_text(event_log_texts(log, record), record->a.name), body.name);
}

Fate fate_of(const Realm *realm, Reference body, uint64_t reach) {
    const EventLog *log = &realm->publisher.events;
    Fate fate = {0};
    for (uint64_t number = log->latest; number > log->dropped && log->latest - number < reach; number--) {
        EventRecord room;
        const EventRecord *record = event_log_record(log, number, &room);
        if (record->epoch != realm->epoch || (fate.known && record->tick < fate.tick)) break;
        if (!tells_a_fate(record) || !is_about(log, record, body)) continue;
        // A body that expires is told of twice in that tick, the second time as destroyed.
        if (fate.known && record->type != LOGGED_EXPIRED) break;
        fate = (Fate){true, record->type, record->tick, {record->point[0], record->point[1], record->point[2]}};
        if (record->type != LOGGED_DESTROYED) break;
        body = (Reference){.id = record->a.body};
    }
    return fate;
}
