// A whole skateboard: a board with its feedback and steering, and perhaps a controller and a rider.
//
// A rider's ragdoll is kept elsewhere. Each function that takes one takes NULL if there is none, or it is gone.
#pragma once

#include "daemon/rigs/skateboard/controller.h"
#include "daemon/rigs/skateboard/rider.h"
#include "daemon/rigs/skateboard/steering.h"

// What moves a rider's body, with a controller or without.
typedef struct {
    float crouch; // -1 with its legs stretched, to 1 as low as it goes
    float lean;   // -1 toward its heels, to 1 toward its toes
} PostureInput;

// The settings and the inputs in it may be changed between ticks, and the board feels that in the next.
typedef struct {
    Board board;
    Feedback feedback;
    Controller controller;
    Rider rider;
    FeedbackSettings feedback_settings;
    SteeringSpec steering_spec;
    SteeringInput steering_input;
    Steering steering;
    PostureInput posture;
    uint32_t has_rider; // `rider` has its bones. One that was thrown is no longer mounted, until a reset
    uint32_t throw_due; // see skateboard_throw
    uint32_t unused;

    RideEvents events; // no part of its state: take them, and zero the count, after each tick and each edit
} Skateboard;

// Its life

// It is at rest with its deck here, and has the default settings, no controller and no rider.
Skateboard skateboard_create(World *world, const BoardDef *def, Placement deck, uint32_t layer, uint64_t user_id);
// Of what it keeps outside the world.
uint64_t skateboard_hash(const Skateboard *skateboard, uint64_t seed);

// A new controller has the default settings and no input, and is in the state that the feedback shows. A change between
// active and observe keeps all that.
void skateboard_set_controller(World *world, Skateboard *skateboard, ControllerMode mode);

// The ragdoll has no rider_fault with these bones. As rider_mount, it may make drives, and fails without the deck.
bool skateboard_mount(World *world, Skateboard *skateboard, Ragdoll *ragdoll, const uint32_t bones[RIDER_ROLES]);
// It forgets its rider, whose ragdoll goes into this mode if it was still on.
void skateboard_dismount(World *world, Skateboard *skateboard, Ragdoll *ragdoll, RagdollMode mode);

// These two need the deck.

// Stands it with its deck here and rolling at this velocity, with straight trucks and its rider mounted again, thrown
// or not. The controller starts afresh on the ground, and keeps its settings. Inputs are kept.
void skateboard_reset(World *world, Skateboard *skateboard, Ragdoll *ragdoll, Placement deck, Vec3 velocity);
// Carries it as it is, with a rider that is on it. Velocities that are kept turn with it.
void skateboard_teleport(World *world, Skateboard *skateboard, Ragdoll *ragdoll, Placement deck, bool keep_velocity);
// A place for the deck, to reset it: on the ground under where it is, and on the same heading.
Placement skateboard_upright(const World *world, const Skateboard *skateboard, const Ragdoll *ragdoll);

// It zeroes its inputs, but for the brake, the tightness, the stance and the jump's sequence and strength.
void skateboard_let_go(Skateboard *skateboard);

// A tick. Neither of the first two makes or destroys anything.

// Call it before each step.
void skateboard_act(World *world, Skateboard *skateboard, Ragdoll *ragdoll);
// Call it after each step. It changes nothing but the skateboard, so different ones may sense at once.
void skateboard_sense(const World *world, Skateboard *skateboard, const Ragdoll *ragdoll);
// Call it after that if `throw_due` is set. It dismounts the rider, limp, and keeps it for a reset.
void skateboard_throw(World *world, Skateboard *skateboard, Ragdoll *ragdoll);
