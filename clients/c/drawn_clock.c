#include "clients/c/drawn_clock.h"

#include <math.h>

#define JITTER 0.003     // s by which a tick may be late without breaking the pace
#define MOST_DOUBT 0.05  // s; a caller who looked away for longer was probably waiting for the frame
#define TICKS_AHEAD 2.0  // the furthest that it extrapolates
#define TICKS_BEHIND 2.0 // the furthest that it lags
#define HOLD 0.05        // s for which it stays that far ahead, before it takes the world to have paused
#define SETTLE 0.1       // s in which it then returns to the newest tick
#define CATCH_UP 8.0     // frames over which it makes up an error
#define MOST_TRIM 0.3

enum { ENOUGH_SIGHTINGS = 8 };

static double clamp(double value, double low, double high) {
    return value < low ? low : value > high ? high : value;
}

void drawn_clock_start(DrawnClock *clock, double time, double now) {
    *clock = (DrawnClock){.newest = time, .pace = clock->pace > 0 ? clock->pace : 1, .now = now, .running = time};
}

static const Sighting *sighting(const DrawnClock *clock, uint64_t ago) {
    return &clock->sightings[(clock->sighting_count - 1 - ago) % DRAWN_SIGHTINGS];
}

// Each earlier sighting bounds the pace since then. It looks back for as long as one pace fits them all, which is as
// far as the last pause, stall or change of time_scale.
static void learn_pace(DrawnClock *clock) {
    const Sighting *last = sighting(clock, 0);
    double low = 0, high = INFINITY, pace = 0;
    uint64_t run = 0;
    while (run + 1 < clock->sighting_count && run + 1 < DRAWN_SIGHTINGS) {
        const Sighting *earlier = sighting(clock, run + 1);
        double waited = last->seen - earlier->seen, simulated = last->time - earlier->time;
        double least = fmax(low, (waited - last->doubt) / simulated);
        double most = fmin(high, (waited + earlier->doubt) / simulated);
        if (least > most) break;
        low = least, high = most, pace = waited / simulated;
        run++;
    }
    clock->steady = run >= 2 && pace > 0;
    bool old_pace_will_do = run < ENOUGH_SIGHTINGS && low <= clock->pace && clock->pace <= high;
    if (clock->steady && !old_pace_will_do) clock->pace = pace;
}

static double drawable(const DrawnClock *clock) {
    double ahead = clock->running - clock->newest, most = clock->steady ? TICKS_AHEAD * clock->tick : 0;
    if (ahead <= most) return clock->running;
    return clock->newest + most * clamp(1 - ((ahead - most) * clock->pace - HOLD) / SETTLE, 0, 1);
}

static void see_tick(DrawnClock *clock, double time, uint64_t ticks, double now, double elapsed) {
    double drawn = drawable(clock);
    clock->span = time - clock->newest;
    clock->tick = clock->span / (double)ticks;
    clock->newest = time;
    double doubt = fmin(elapsed, fmax(MOST_DOUBT, clock->tick * clock->pace)) + JITTER;
    clock->sightings[clock->sighting_count++ % DRAWN_SIGHTINGS] = (Sighting){time, now, doubt};
    learn_pace(clock);

    // The tick came at some moment since the last call, and at that moment the one before it was due to be drawn.
    double wanted = time - clock->tick + fmin(clock->tick, elapsed / clock->pace) / 2;
    double advanced = drawn + elapsed / clock->pace * (1 + clock->trim);
    clock->running = clamp(advanced, time - fmin(clock->span, TICKS_BEHIND * clock->tick), time + clock->tick / 2);
    clock->trim = clamp((wanted - clock->running) / (CATCH_UP * clock->span), -MOST_TRIM, MOST_TRIM);
}

double drawn_clock_advance(DrawnClock *clock, double time, uint64_t ticks, double now) {
    double elapsed = fmax(0, now - clock->now);
    clock->now = now;
    if (ticks > 0)
        see_tick(clock, time, ticks, now, elapsed);
    else
        clock->running += elapsed / clock->pace * (1 + clock->trim);
    return drawable(clock);
}
