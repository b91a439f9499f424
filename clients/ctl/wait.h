// Waiting, for the verbs that follow a world. If the output is closed meanwhile, the run ends as a write would end it.
#pragma once

#include <stdint.h>

// A time by clock_now(), or CLOCK_NEVER for 0 seconds.
int64_t wait_end_after(double seconds);

void wait_until(int64_t time);

// The seconds that the caller may now wait for something else, before it asks again; 0 once `end` has come.
double wait_slice(int64_t end);
