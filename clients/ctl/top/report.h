// What `top` knows: readings of the daemon's counters, and the report of means and rates between two of them.
#pragma once

#include "clients/ctl/profile.h"

// A zeroed Reading is of nothing.
typedef struct {
    int64_t time;
    Datum status, worlds, clones, connections;
    Datum world, cost, islands; // of the one that is looked at; the last two are nil if it has gone
} Reading;

// These build in the session's zone, and return false with its `error` set.
bool reading_take(Session *session, Reading *reading);
// Only the part about the session's world.
bool reading_take_world(Session *session, Reading *reading);

// What --json prints. It borrows from `now`.
Datum report_make(msgpack_zone *zone, const Reading *before, const Reading *now);

// The first of a list of maps that has this value under the key, or nil.
Datum report_find(Datum list, const char *key, Datum value);
