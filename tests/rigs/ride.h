// A world with one loose board in it, and what that carries.
#pragma once

#include "daemon/rigs/skateboard/rider.h"
#include "daemon/rigs/skateboard/steering.h"
#include "tests/rigs/terrain.h"
#include "tests/support/test.h"
#include "tests/worlds/boards.h"

typedef enum {
    LOAD_NONE,
    LOAD_BOX,   // 74 kg, fixed low on the deck
    LOAD_RIDER, // the bundled human
    LOADS
} Load;

typedef struct {
    Lab lab;
    World *world;
    Placement site; // the frame of all that these functions take and give
    BoardDef def;   // the default one, with its surfaces; edit it before ride_start
    Board board;
    Array(BodyId) load;
    FeedbackSettings sensing;
    Feedback feedback;
    SteeringSpec spec;
    SteeringInput input;
    Steering steering;
    Ragdoll ragdoll; // these three are of LOAD_RIDER
    Rider rider;
    RiderInput posture;
} Ride;

// A 2.3 kg street board, and a longboard. They keep the surfaces.
BoardDef light_board(BoardDef def);
BoardDef long_board(BoardDef def);

// With no ground and no board.
Ride ride_open(float tick_rate);
// Stands the board on this point of the ground, rolling along its own +Z.
void ride_start(Ride *ride, Load load, Pose ground, float speed);
// Mounts a ragdoll of these bones on a board that has no load. `roles` is as for rider_make.
void ride_mount(Ride *ride, const BoneDef *bones, uint32_t count, const uint32_t roles[RIDER_ROLES]);
void ride_close(Ride *ride);
void ride_tick(Ride *ride);
uint32_t ride_ticks(const Ride *ride, double seconds);
void ride_run(Ride *ride, double seconds);

Pose ride_pose(const Ride *ride, BoardPart part);
// These are of the board and its load together.
double ride_mass(const Ride *ride);
// Its kinetic and potential energy, over its weight: the height at which its centre of mass would come to rest.
double ride_head(const Ride *ride);
// Of mass, of the load alone.
Position ride_rider_centre(const Ride *ride);
