// Decides when worlds step: on a fixed-step clock with bounded catch-up, or as `world.step` has asked. The time between
// ticks is the clients'. While the worlds leave none, the clients get a share all the same.
#pragma once

#include "daemon/service/service.h"

// Nothing is begun for a caller without authority this shortly before a tick. Its work comes in shorter pieces.
#define TICK_MARGIN (500 * CLOCK_MICROSECOND)

// When schedule_run next has something to do, or CLOCK_NEVER.
int64_t schedule_deadline(const Service *service);

// When the next tick of a running, authoritative world is due, or CLOCK_NEVER.
int64_t schedule_next_tick(const Service *service);

// The ticks that are due or owed, and not yet taken. The world may be away.
uint64_t schedule_ticks_behind(const Host *host);

// Whether the running worlds' last turn left a tick overdue.
bool schedule_is_behind(const Service *service);

// Until when the loop goes on serving busy clients, though a world has something to do.
int64_t schedule_share_end(const Service *service);

// When a slice of work that begins now should end.
int64_t schedule_slice_end(const Service *service);

// When that margin begins. It is CLOCK_NEVER if the worlds leave so little time that such callers would get none.
int64_t schedule_curfew(const Service *service);

// Whether to begin work that takes this long now, since it fits or since waiting for a tick would gain little.
bool schedule_has_time(const Service *service, int64_t needed);

// Gives the worlds that are due a turn each, and returns once a step ends after a short slice of time.
void schedule_run(Service *service);
