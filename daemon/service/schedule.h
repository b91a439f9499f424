// Decides when worlds step: on a fixed-step clock with bounded catch-up, or as `world.step` has asked.
#pragma once

#include "daemon/service/service.h"

// When schedule_run next has something to do, or CLOCK_NEVER.
int64_t schedule_deadline(const Service *service);

// When the next tick of a running, authoritative world is due, or CLOCK_NEVER.
int64_t schedule_next_tick(const Service *service);

// When a slice of a command's work that begins now should end.
int64_t schedule_slice_end(const Service *service);

// Gives the worlds that are due a turn each, and returns once a step ends after a short slice of time.
void schedule_run(Service *service);
