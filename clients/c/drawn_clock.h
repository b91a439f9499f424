// Which simulated moment to draw. It learns the world's pace from when its ticks are seen, and runs evenly one tick
// behind them.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { DRAWN_SIGHTINGS = 64 };

typedef struct {
    double time;  // simulated
    double seen;  // on the caller's clock
    double doubt; // how much earlier it may have come
} Sighting;

typedef struct {
    Sighting sightings[DRAWN_SIGHTINGS]; // a ring
    uint64_t sighting_count;
    double newest, span; // the newest tick's time, and how long before it the one before was seen to be
    double tick;         // simulated seconds
    double pace;         // the caller's seconds for each simulated one
    bool steady;         // the last ticks kept that pace, so another is to be expected
    double trim;         // the share by which it runs fast, to come back into step
    double now, running; // at the last call; `running` goes on past what can be drawn
} DrawnClock;

// Forgets all but the pace.
void drawn_clock_start(DrawnClock *clock, double time, double now);

// The newest frame is at `time`, `ticks` on from the last call's. The result is never before `time - span`.
double drawn_clock_advance(DrawnClock *clock, double time, uint64_t ticks, double now);
