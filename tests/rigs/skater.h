// A world with one whole skateboard in it, which has an active controller.
#pragma once

#include "daemon/rigs/bulk.h"
#include "daemon/rigs/skateboard/skateboard.h"
#include "tests/rigs/ride.h"

// Odd rounds have a rider. The first two are at the defaults, and the others at other tick rates, on other boards, and
// far from the origin on other headings. The last two, at 240 Hz, cost as much as the rest.
enum { PLAIN_ROUNDS = 2, CHEAPER_ROUNDS = 6, VARIED_ROUNDS = 8 };

// The rounds of a test that would take too long under a sanitizer, and runs no code that the others do not.
#ifdef __SANITIZE_ADDRESS__
#define LONG_RIDE(rounds) 0
#else
#define LONG_RIDE(rounds) (rounds)
#endif

#define LEVEL_AT(x, y, z) ((Pose){{x, y, z}, QUAT_IDENTITY})

typedef struct {
    Lab lab;
    World *world;
    Placement site; // the frame of all that these functions take and give
    BoardDef def;   // edit it before skater_start
    bool ridden;
    Skateboard skateboard;
    Ragdoll ragdoll;
    Array(RideEvent) log;
} Skater;

// With no ground and no board.
Skater skater_open(int round);
// Stands the board on this point of the ground, rolling along its own +Z.
void skater_start(Skater *skater, Pose ground, float speed);
// On a floor, once it has settled on that.
Skater skater_on_floor(int round, float speed);
void skater_close(Skater *skater);

// It is NULL without a rider.
Ragdoll *skater_rider(Skater *skater);
void skater_reset(Skater *skater, Pose deck, Vec3 velocity);
void skater_jump(Skater *skater, float strength);

float skater_tick_time(const Skater *skater);
uint32_t skater_ticks(const Skater *skater, double seconds);
void skater_tick(Skater *skater);
void skater_run(Skater *skater, double seconds);
// The test fails if it stays in this state for longer than that. It returns how long it did.
double skater_run_through(Skater *skater, RideState state, double most_seconds);

uint32_t skater_count(const Skater *skater, RideEventType type);
// The test fails if there has been none.
RideEvent skater_last(const Skater *skater, RideEventType type);

Pose skater_deck(const Skater *skater);
// One of the deck's own.
Vec3 skater_axis(const Skater *skater, Vec3 axis);
// These are of the board and its rider together, thrown or not.
Vec3 skater_centre(const Skater *skater);
Vec3 skater_velocity(const Skater *skater);
// Its kinetic and potential energy, over its weight: the height at which its centre of mass would come to rest.
// What a rider's balance has taken, and may give back, is part of that.
double skater_head(const Skater *skater);
// Its mass, over that and what the spin of its wheels adds.
double skater_rolling_share(const Skater *skater);
