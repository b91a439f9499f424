// Stands in for the clock and for jobs/background.c, so that an input alone decides all that the daemon does with it.
// Time passes as it is read, and background jobs run on the one thread, when they are told to.
#pragma once

#include <stdbool.h>
#include <stdint.h>

void simulation_reset(void);
void simulation_pass_time(int64_t nanoseconds);
// Runs the jobs that are queued, and those that they queue. Returns whether there were any.
bool simulation_run_jobs(void);
