// A read of what a body touches goes through all of its pairs, and a floor can have a hundred thousand. So without
// authority such a read waits for a gap between ticks, and is refused if no gap is long enough.
#pragma once

#include "daemon/service/command.h"

// The nanoseconds to find for a command, if it is such a read of a crowded body, and otherwise 0. The host is at hand.
int64_t crowd_time_needed(const Host *host, const Invocation *invocation);

// Refuses if the caller has no time for such a read of the body.
bool call_affords_crowd(const Call *call, BodyId id, const char *field);
// The same for bodies_touch.
bool call_affords_touching(const Call *call, BodyId a, BodyId b);
