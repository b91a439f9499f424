// Between the controller's own files: what it sees of a board, and what it asks of that.
#pragma once

#include "daemon/rigs/skateboard/ensemble.h"
#include "daemon/rigs/skateboard/skateboard.h"

// m/s: under this, the way that a board travels is too vague to steer by or to be judged by.
#define WALKING_SPEED 1.0F
// s without ground before it is in the air. A shorter skip is no flight.
#define SKIP_TIME 0.04F
// m/s²: the most that keeps it on a wall, or in the plane of one.
#define MOST_GUIDANCE 10.0F

typedef struct {
    const World *world;
    const Board *board;
    const Feedback *feedback;
    const Steering *steering;
    const SteeringSpec *steering_spec;
    const SteeringInput *steering_input;
    const Ragdoll *rider; // if it is on the board
    Ensemble ensemble;
    Placement deck;
    Vec3 left, top, nose; // the deck's axes
    Vec3 travel;          // of the whole, against the last ground
    float yaw_rate;       // of the deck, about `top`
    Vec3 gravity, up;
    float tick; // s
} Situation;

typedef struct {
    Vec3 acceleration, turning, kick; // of the whole: see ensemble.h
    Vec3 deck_force;
    bool steadies;
    DeckAim aim;
} Effort;

// It returns false if the deck cannot move. The ragdoll may be NULL, or off the board.
bool situation_see(const World *world, const Skateboard *skateboard, const Ragdoll *ragdoll, Situation *now);
// Midway between the wheels' centres.
Position situation_axles(const Situation *now);
// Finds the nearest thing on a ray that the board could meet.
bool situation_cast(const Situation *now, Ray ray, QueryHit *hit);

// The part of a vector that is in the plane across a unit normal.
static inline Vec3 vec_across(Vec3 v, Vec3 normal) {
    return vec_add_scaled(v, normal, -vec_dot(v, normal));
}

static inline Vec3 vec_within(Vec3 v, float most) {
    float length = vec_length(v);
    return length > most ? vec_scale(v, most / length) : v;
}

// 0 to π.
static inline float angle_between(Vec3 a, Vec3 b) {
    return angle_of(vec_length(vec_cross(a, b)), vec_dot(a, b));
}

// The rotation whose +Y is `top`, which is unit, and whose +Z is as near to `nose` as that allows.
Quat rotation_facing(Vec3 nose, Vec3 top);

static inline bool is_wall(const Controller *controller, const Situation *now, Vec3 normal) {
    return angle_between(normal, now->up) > controller->settings.vert_angle;
}

// controller.c: states and clocks

// Puts it on the ground or in the air as if it had always been there. It keeps its mode, settings and input.
void controller_restart(Controller *controller, RideState state, const Feedback *feedback, RideEvents *events);
void controller_enter(Controller *controller, RideState state, RideCause cause, RideEvents *events);
void controller_set_move(Controller *controller, RideMove move);
void controller_run_clocks(Controller *controller, float tick);
// After a step in which the board was awake. It cannot recover from a wipeout while it has `lost_rider`.
void controller_sense(Controller *controller, const Situation *now, bool lost_rider, RideEvents *events);
void ride_events_add(RideEvents *events, RideEvent event);

// ground.c

// Whether it is only to coast, which takes no effort.
bool ground_is_idle(const World *world, const Controller *controller, const BoardDef *def, const Feedback *feedback);
bool ground_is_grind(const Feedback *feedback);
// Chooses its move, and makes that.
void ground_plan(Controller *controller, const Situation *now, Effort *effort);
// 1/m along the board, of the ground under its wheels; positive in a hollow.
float ground_curvature(const Feedback *feedback, Vec3 nose, float wheelbase);

// air.c

void air_plan(const Controller *controller, const Situation *now, Effort *effort);

// forecast.c

// As it leaves the ground without a jump: whether that begins a vert air.
void forecast_take_off(Controller *controller, const Situation *now);
void forecast_update(Controller *controller, const Situation *now);

// jump.c

// Before each step. It returns whether a jump is waiting to be made.
bool jump_is_due(Controller *controller, float tick);
void jump_plan(Controller *controller, const Situation *now, Effort *effort, RideEvents *events);

// posture.c

// What the rider is to do with its body.
RiderInput posture_plan(const World *world, const Skateboard *skateboard);
