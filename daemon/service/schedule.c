#include "daemon/service/schedule.h"

#include "daemon/service/authority/terms.h"
#include "daemon/service/cosmetic/cosmetic.h"
#include "daemon/service/profile/tracing.h"

// No step begins this long after the first of a round, so that clients are served in between.
#define SLICE (500 * CLOCK_MICROSECOND)

// Gaps that are too short for a slice ahead of the curfew lift it, once there have been no others for this long.
#define LONGEST_CROWDING (20 * CLOCK_MILLISECOND)

// While the worlds take all the time there is, busy clients still get one part in this many.
enum { CLIENTS_SHARE = 4 };

static int64_t next_step(const Host *host) {
    if (host->parent || host->away) return CLOCK_NEVER;
    if (host->hooks.awaited > 0) return hooks_deadline(&host->hooks);
    if (host->paused) return host->ticks_owed > 0 && !host_awaits_builds(host) ? 0 : CLOCK_NEVER;
    return host->due;
}

int64_t schedule_deadline(const Service *service) {
    int64_t deadline = service->alarm;
    for (uint32_t i = 0; i < service->hosts.count; i++) {
        const Host *host = service->hosts.items[i];
        bool at_once = host->parent ? cosmetic_has_work(host) : host->turns_before_lending > 0;
        deadline = earlier(deadline, at_once ? 0 : next_step(host));
    }
    return deadline;
}

int64_t schedule_next_tick(const Service *service) {
    int64_t next = CLOCK_NEVER;
    for (uint32_t i = 0; i < service->hosts.count; i++) {
        const Host *host = service->hosts.items[i];
        if (!host->paused) next = earlier(next, next_step(host));
    }
    return next;
}

uint64_t schedule_ticks_behind(const Host *host) {
    if (host->paused) return host->ticks_owed;
    if (host->parent) return cosmetic_ticks_waiting(host);
    int64_t late = clock_now() - host->due;
    return late < 0 ? 0 : 1 + (uint64_t)(late / host->period);
}

bool schedule_is_behind(const Service *service) {
    return schedule_next_tick(service) <= service->tick_ended;
}

int64_t schedule_share_end(const Service *service) {
    return schedule_is_behind(service) ? service->share_end : earlier(service->share_end, schedule_next_tick(service));
}

int64_t schedule_slice_end(const Service *service) {
    return earlier(clock_now() + SLICE, schedule_is_behind(service) ? service->share_end : schedule_next_tick(service));
}

int64_t schedule_curfew(const Service *service) {
    int64_t tick = schedule_next_tick(service);
    return service->crowded || tick == CLOCK_NEVER || tick <= service->tick_ended ? CLOCK_NEVER : tick - TICK_MARGIN;
}

bool schedule_has_time(const Service *service, int64_t needed) {
    if (needed <= TICK_MARGIN) return true;
    int64_t tick = schedule_next_tick(service), gap = tick - service->tick_ended;
    return gap <= 0 || tick - clock_now() >= earlier(needed + TICK_MARGIN, gap - gap / 4);
}

static void note_crowding(Service *service, int64_t now) {
    if (schedule_next_tick(service) - now >= TICK_MARGIN + SLICE)
        service->crowded_since = 0;
    else if (!service->crowded_since)
        service->crowded_since = now;
    service->crowded = service->crowded_since && now - service->crowded_since > LONGEST_CROWDING;
}

// The next tick is a new period after the last, or at once if that is past.
static void follow_period(Host *host, int64_t now) {
    int64_t period = host_period(host);
    if (period == host->period) return;
    int64_t due = host->due - host->period + period, soonest = earlier(host->due, now);
    host->due = due > soonest ? due : soonest;
    host->period = period;
}

static void advance_clock(Host *host, int64_t now) {
    int64_t period = host_period(host);
    const Pace *pace = &host->realm->pace;
    lateness_note(&host->lateness, now - host->due);
    int64_t excess = now - host->due - pace_catch_up(pace, period);
    if (excess > 0) {
        if (host->dropped_time == 0)
            log_write(&host->service->log, LOG_WARNING, "the world \"%s\" has begun to drop time", host->name);
        host->dropped_time += (double)excess / CLOCK_SECOND * pace->time_scale;
        host->due += excess;
    }
    host->due += period;
}

static void take_tick(Host *host, int64_t now) {
    Service *service = host->service;
    int64_t began = track_now(service->track);
    if (host->paused)
        host->ticks_owed--;
    else
        advance_clock(host, now);
    costs_step(&host->costs, host, service->stepper, service->pool, service->track);
    ration_report(host);
    terms_apply_due(host);
    cosmetic_note_tick(host);
    costs_publish(&host->costs, host, service->pool, service->track);
    if (host->realm->followers) cosmetic_pass_tick(host, host->paused ? CLOCK_NEVER : schedule_next_tick(service));
    tape_check(host->realm);
    if (!host->paused) service->tick_ended = clock_now();
    hooks_after_tick(host);
    service->progress |= service->waiting.count > 0;
    if (!service->track.trace) return;
    costs_trace_tick(host, service->track, began);
    tracing_tend(service);
}

// Each world has a slice of its own, so that a light one can catch up beside a heavy one. Returns the time.
static int64_t take_turn(Host *host, int64_t now) {
    for (int64_t end = now + SLICE; next_step(host) <= now && now < end && hooks_allow_tick(host); now = clock_now())
        take_tick(host, now);
    if (host->turns_before_lending > 0) {
        host->turns_before_lending = next_step(host) <= now ? host->turns_before_lending - 1 : 0;
        host->service->progress = true;
    }
    return now;
}

// However many there are, they get only a slice between them, and those that miss it come first in the next.
static void launch_cosmetic_worlds(Service *service) {
    int64_t end = schedule_slice_end(service);
    for (uint32_t turns = 0; turns < service->hosts.count; turns++) {
        service->next_launch %= service->hosts.count;
        Host *host = service->hosts.items[service->next_launch++];
        if (!host->parent || !cosmetic_has_work(host)) continue;
        cosmetic_launch(host);
        if (clock_now() >= end) return;
    }
}

void schedule_run(Service *service) {
    int64_t start = clock_now(), now = start;
    for (uint32_t i = 0; i < service->hosts.count; i++) {
        Host *host = service->hosts.items[i];
        if (host->parent || host->away) continue;
        follow_period(host, now);
        hooks_expire(host, now);
        cosmetic_pass_notices(host);
    }
    for (uint32_t turns = 0; turns < service->hosts.count && now < start + SLICE; turns++) {
        service->next_turn %= service->hosts.count;
        now = take_turn(service->hosts.items[service->next_turn++], now);
    }
    for (uint32_t i = 0; i < service->hosts.count; i++) hooks_start_time(&service->hosts.items[i]->hooks, now);
    service->share_end = now + (now - start) / CLIENTS_SHARE;
    note_crowding(service, now);
    launch_cosmetic_worlds(service);
    if (now < service->alarm) return;
    service->alarm = CLOCK_NEVER;
    service->progress = true;
}
