// The impulse of a contact that is solved again and again, and may take back what it has given.
#pragma once

#include "daemon/base/vec.h"

typedef struct {
    Vec3 normal;
    float least;              // the speed at which its two must part
    float mass, sliding_mass; // against an impulse along the normal, and at most that against one across it
    float friction, static_friction;
    float push; // so far, along the normal
    Vec3 drag;  // and across it
} Reaction;

static inline Vec3 reaction_impulse(const Reaction *reaction) {
    return vec_add_scaled(reaction->drag, reaction->normal, reaction->push);
}

// From the velocity of the pushed one against the other. Returns the change in its impulse.
static inline Vec3 reaction_solve(Reaction *reaction, Vec3 velocity) {
    float parting = vec_dot(velocity, reaction->normal);
    float push = float_max(reaction->push + (reaction->least - parting) * reaction->mass, 0);
    Vec3 slip = vec_add_scaled(velocity, reaction->normal, -parting);
    Vec3 drag = vec_add_scaled(reaction->drag, slip, -reaction->sliding_mass);
    float held = reaction->static_friction * push, squared = vec_length_squared(drag);
    if (squared > held * held) drag = vec_scale(drag, reaction->friction * push / sqrtf(squared));
    Vec3 change = vec_add_scaled(vec_sub(drag, reaction->drag), reaction->normal, push - reaction->push);
    reaction->push = push, reaction->drag = drag;
    return change;
}
