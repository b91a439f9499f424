#include "daemon/service/schedule.h"

#include "daemon/service/cosmetic.h"

// No step begins this long after the first of a round, so that clients are served in between.
#define SLICE (500 * CLOCK_MICROSECOND)

// A world catches up on this much time, or on this many ticks if that is more, and drops the rest.
#define MAX_CATCH_UP_TIME (100 * CLOCK_MILLISECOND)
enum { MAX_CATCH_UP_TICKS = 4 };

static int64_t next_step(const Host *host) {
    if (host->parent || host->away) return CLOCK_NEVER;
    if (host->paused) return host->ticks_owed > 0 ? 0 : CLOCK_NEVER;
    return host->due;
}

int64_t schedule_deadline(const Service *service) {
    int64_t deadline = CLOCK_NEVER;
    for (uint32_t i = 0; i < service->hosts.count; i++) {
        const Host *host = service->hosts.items[i];
        bool at_once = host->parent ? cosmetic_has_work(host) : host->turns_before_lending > 0;
        int64_t due = at_once ? 0 : next_step(host);
        if (due < deadline) deadline = due;
    }
    return deadline;
}

int64_t schedule_next_tick(const Service *service) {
    int64_t next = CLOCK_NEVER;
    for (uint32_t i = 0; i < service->hosts.count; i++) {
        const Host *host = service->hosts.items[i];
        if (!host->paused && next_step(host) < next) next = next_step(host);
    }
    return next;
}

int64_t schedule_slice_end(const Service *service) {
    int64_t end = clock_now() + SLICE, tick = schedule_next_tick(service);
    if (tick < service->share_end) tick = service->share_end;
    return tick < end ? tick : end;
}

static void advance_clock(Host *host, int64_t now) {
    int64_t period = host_period(host);
    int64_t most = MAX_CATCH_UP_TICKS * period > MAX_CATCH_UP_TIME ? MAX_CATCH_UP_TICKS * period : MAX_CATCH_UP_TIME;
    int64_t excess = now - host->due - most;
    if (excess > 0) {
        host->dropped_time += (double)excess / CLOCK_SECOND;
        host->due += excess;
    }
    host->due += period;
}

static void take_tick(Host *host, int64_t now) {
    if (host->paused) {
        host->ticks_owed--;
        host->service->progress = true;
    } else {
        advance_clock(host, now);
    }
    realm_step(host->realm, host->service->stepper);
    cosmetic_pass_tick(host);
    realm_publish(host->realm);
}

// Each world has a slice of its own, so that a light one can catch up beside a heavy one. Returns the time.
static int64_t take_turn(Host *host, int64_t now) {
    for (int64_t end = now + SLICE; next_step(host) <= now && now < end; now = clock_now()) take_tick(host, now);
    if (host->turns_before_lending > 0) {
        host->turns_before_lending = next_step(host) <= now ? host->turns_before_lending - 1 : 0;
        host->service->progress = true;
    }
    return now;
}

void schedule_run(Service *service) {
    int64_t now = clock_now(), end = now + SLICE;
    for (uint32_t turns = 0; turns < service->hosts.count && now < end; turns++) {
        service->next_turn %= service->hosts.count;
        now = take_turn(service->hosts.items[service->next_turn++], now);
    }
    for (uint32_t i = 0; i < service->hosts.count; i++) {
        Host *host = service->hosts.items[i];
        if (host->parent) cosmetic_launch(host);
        if (host->parent || host->away) continue;
        cosmetic_pass_notices(host);
        // A higher tick rate does not wait out the old period.
        if (host->due > now + host_period(host)) host->due = now + host_period(host);
    }
}
