#include "daemon/service/journal/collector.h"

#include "daemon/service/journal/reel.h"
#include "daemon/service/journal/store.h"

static uint64_t highest_count(const Host *host) {
    uint64_t epoch = host->service->last_epoch, revision = host->realm->history.revision;
    uint64_t highest = host->realm->tally.counts.edit_revision;
    if (highest < revision) highest = revision;
    return highest > epoch ? highest : epoch;
}

static void pass_to_journal(Host *host) {
    Store *store = host->service->store;
    if (store && host->key) journal_gather(&store->journal, host->key, &host->realm->tape.records, highest_count(host));
}

void collector_empty_tape(Host *host) {
    Tape *tape = &host->realm->tape;
    for (Reel *reel; (reel = reels_take_abandoned(tape));) service_discard(host->service, reel_release, reel);
    if (spool_size(&tape->records) == 0) return;
    pass_to_journal(host);
    reels_feed(tape, host_tick(host), &host->service->budget);
    spool_clear(&tape->records);
}

void collector_empty_tapes(Service *service) {
    for (uint32_t i = 0; i < service->hosts.count; i++)
        if (!service->hosts.items[i]->away) collector_empty_tape(service->hosts.items[i]);
}

// One that runs is its tape's too, so letting go of it frees nothing, and the next collection finds it.
void collector_abandon_reel(Service *service, Reel *reel) {
    if (reel->state == REEL_RUNNING)
        reel_release(reel);
    else
        service_discard(service, reel_release, reel);
}

void collector_end_tape(Host *host) {
    Tape *tape = &host->realm->tape;
    collector_empty_tape(host);
    reels_end(tape);
    record_start(&tape->records, RECORD_DESTROY);
    pass_to_journal(host);
}
