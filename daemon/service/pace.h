// How a world's clock follows the wall's. It decides when ticks are taken and never what they do, so it is no part of
// the simulated state.
#pragma once

#include "daemon/service/values.h"

typedef struct {
    double time_scale; // simulated seconds for each of the wall's
    // A world that falls behind catches up on the longer of these two, and drops the rest.
    double max_catch_up_time; // seconds of the wall's
    uint32_t max_catch_up_ticks;
} Pace;

#define DEFAULT_PACE ((Pace){.time_scale = 1, .max_catch_up_time = 0.1, .max_catch_up_ticks = 4})

// Changes what is given. A cosmetic world's pace is its parent's, so a change to that is refused.
bool pace_change(Pace *pace, const SettingsParams *changes, bool cosmetic, Refusal *refusal);
// The same for a `settings` field, which may have been left out.
bool pace_change_by_field(Pace *pace, const Value *field, bool cosmetic, Refusal *refusal);

// Entries of a map.
enum { PACE_ENTRIES = 3 };
void put_pace(msgpack_packer *out, const Pace *pace);

// The nanoseconds that a world may be behind, if its ticks are `period` apart.
int64_t pace_catch_up(const Pace *pace, int64_t period);
