// What rides a skateboard: its states and clocks, and the moves that its input asks for.
//
// Strengths are accelerations and rates of board and rider together, so they mean the same with a rider and without.
#pragma once

#include "daemon/physics/physics.h"

typedef enum {
    CONTROLLER_NONE, // the board is loose, and the rest of its Controller is not looked at
    CONTROLLER_ACTIVE,
    CONTROLLER_OBSERVE, // it keeps its states and clocks, and acts on nothing
} ControllerMode;

typedef enum { RIDE_GROUND, RIDE_AIR, RIDE_WIPEOUT } RideState;

// Why it is in its state.
typedef enum {
    CAUSE_RESET,       // it was made, reset or attached so
    CAUSE_JUMP,        // to the air
    CAUSE_LEFT_GROUND, // to the air
    CAUSE_LANDED,      // to the ground
    CAUSE_RECOVERED,   // to the ground: a board with no rider has stood on its wheels for a second
    CAUSE_BAD_TILT,    // the rest are to a wipeout; these three from a landing
    CAUSE_BAD_HEADING,
    CAUSE_HARD_LANDING,
    CAUSE_CRASH,
    CAUSE_OVERTURNED,
    CAUSE_RIDER_FELL,
    RIDE_CAUSES,
} RideCause;

// What it is doing on the ground. In any other state it is MOVE_NONE.
typedef enum { MOVE_NONE, MOVE_COAST, MOVE_PUSH, MOVE_BRAKE, MOVE_SLIDE, MOVE_MANUAL, MOVE_PUMP, MOVE_GRIND } RideMove;

// None is negative.
typedef struct {
    float push_speed;         // m/s: a push adds nothing beyond it
    float push_acceleration;  // m/s², during a stroke
    float push_time;          // s that a stroke lasts
    float push_interval;      // s from the start of one stroke to that of the next
    float brake_deceleration; // m/s²
    float slide_angle;        // rad from the way that it travels, in a full powerslide; up to a right angle
    float manual_angle;       // rad from the ground, in a full manual
    float pump_height;        // m that a full pump lifts the centre of mass over a right angle of transition
    float min_jump_height;    // m, at a strength of 0
    float max_jump_height;    // m, at a strength of 1
    float jump_grace;         // s: how long a jump waits for ground, and how long after leaving it one is still allowed
    float wall_jump_speed;    // m/s away from the wall
    float spin_rate;          // rad/s, in the air
    float level_rate;         // rad/s: the fastest that it turns to meet its landing; 0 for no levelling
    float vert_angle;         // rad: ground that is steeper is a wall, and flying off its top is a vert air
    float max_landing_tilt;   // rad between the deck and the ground
    float max_landing_yaw;    // rad between the board's length and its travel
    float max_landing_speed;  // m/s into the ground
    float crash_speed;        // m/s that a blow must take from it, along the ground, to be a crash
} ControllerSettings;

// It holds until it is changed. Each is 0 to 1 unless it says otherwise.
typedef struct {
    float push, brake;
    float slide;  // -1 to 1; positive swings the leading end to the left
    float manual; // -1 to 1; positive is on the tail's wheels, and negative on the nose's
    float pump;
    float spin; // -1 to 1; positive is to the left
    float jump_strength;
    uint32_t jump_sequence; // it jumps once each time that this changes
} ControllerInput;

// The most that a clock counts to, in s. It is also the time since something that has never happened.
#define CLOCK_MOST 3600.0F

// In seconds.
typedef struct {
    float state; // since it was entered
    float air;   // of this flight, or else of the last
    float move;  // since its move began: the length of a manual, a slide or a grind
    float since_push, since_jump, since_landing;
} ControllerClocks;

// Where its flight will end. It is all zeros unless it is in the air.
typedef struct {
    Position point;
    Vec3 normal;
    float time;  // s from now
    BodyId body; // or 0 if none is foreseen
} Forecast;

// How it met the ground.
typedef struct {
    float tilt, yaw; // rad
    float speed;     // m/s into the ground
    float air_time;
    float spin; // rad that it turned in the air; positive is to the left
} Landing;

// What it carries from tick to tick, beside what can be read above.
typedef struct {
    Vec3 velocity;          // of the whole's centre of mass before a step, with what the controller adds in it
    Vec3 drag;              // m/s² that the ground's friction gave the whole, in the last tick
    Vec3 top;               // the deck's +Y before a step
    float spin;             // rad that it has turned in this flight
    float lost_speed;       // m/s that recent blows have taken, which fades
    float jump_wait;        // s that are left for the jump that was asked for to find ground; or 0
    float unsupported;      // s since it was last on the ground
    float trouble;          // s for which it has lain overturned; or in a wipeout, has stood on its wheels
    uint32_t jump_sequence; // the last that it has seen
} ControllerMemory;

typedef struct {
    Forecast forecast;
    ControllerMode mode;
    RideState state;
    RideCause cause;
    RideMove move;
    uint32_t fakie; // it rolls tail first
    uint32_t vert;  // it has flown off the top of a wall, and is kept in that plane to come back down it
    float speed;    // m/s: of the whole along the board's +Z, over the ground
    ControllerSettings settings;
    ControllerInput input;
    ControllerClocks clocks;
    Landing landing; // the last
    ControllerMemory memory;
} Controller;

_Static_assert(sizeof(Controller) == 288, "a controller has no padding to hash");

typedef enum {
    RIDE_EVENT_STATE,  // `from`, `to` and `cause`
    RIDE_EVENT_JUMP,   // `strength`, `speed` and `off_wall`
    RIDE_EVENT_LAND,   // `landing`, and as `cause` CAUSE_LANDED or what was wrong with it
    RIDE_EVENT_THROWN, // `cause`, and the rider's `speed`
} RideEventType;

typedef struct {
    RideEventType type;
    RideState from, to;
    RideCause cause;
    float strength, speed; // a jump's speed is the m/s that it adds
    bool off_wall;
    Landing landing;
} RideEvent;

// In the order in which they happened. No tick or edit gives more than there is room for.
typedef struct {
    RideEvent items[8];
    uint32_t count;
} RideEvents;

ControllerSettings controller_default_settings(void);
