// Turns a rider's wishes into a tilt of the deck, and that into the frames of the trucks' drives.
#pragma once

#include "daemon/rigs/skateboard/feedback.h"

// A regular rider has the left foot toward the nose, and so faces the board's -X. A goofy one faces +X.
typedef enum { STANCE_REGULAR, STANCE_GOOFY } BoardStance;

typedef struct {
    float response_time;        // s in which the tilt goes about two thirds of the way to what is asked
    float relax_time;           // the same, for a truck in the air to straighten
    float tight_share;          // of the trucks' whole tilt, that `turn` and `balance` reach when they are tightest
    float cornering_limit;      // m/s²: a full `turn` or `balance` asks for no more than this; or 0 for no limit
    float hard_cornering_limit; // the same for `hard_turn`, and for all three together
} SteeringSpec;

// The tilts that these ask for are added.
typedef struct {
    float turn;      // -1 to 1; positive is to the left of the way that it rolls, nose first or tail first
    float hard_turn; // the same, but it reaches the trucks' limit however tight they are
    float tightness; // 0 to 1
    float balance;   // -1 for the weight on the heels, to 1 on the toes
    BoardStance stance;
} SteeringInput;

typedef struct {
    float tilt;                 // rad, on its way to what is asked; see board_tilt_of_twist
    float twists[BOARD_TRUCKS]; // that the drives are aimed at
    uint32_t backward;          // it last rolled tail first
} Steering;

SteeringSpec steering_default_spec(void);
// Straight on, regular, and half tight.
SteeringInput steering_default_input(void);

// The tilt that an input asks for, at a speed over the ground.
float steering_wanted_tilt(const BoardDef *def, const SteeringSpec *spec, const SteeringInput *input, float speed,
                           bool backward);

// Call these two before each step. The first changes nothing but `steering`, which starts as zeros. Under a steady
// input it comes to rest exactly, so the second then lets the board sleep; and a new input wakes it.
void steering_plan(const World *world, const Board *board, const Feedback *feedback, const SteeringSpec *spec,
                   const SteeringInput *input, Steering *steering);
void steering_act(World *world, const Board *board, const Steering *steering);
