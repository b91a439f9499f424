// Between the character's own files. Unless they say otherwise, vectors are in axes that have +Y up.
#pragma once

#include "daemon/rigs/character/mover.h"

// s for which a body must leave it alone before that can hit it again.
#define HIT_LULL 0.5F

static inline Vec3 at_most(Vec3 v, float length) {
    return vec_length(v) > length ? vec_scale(vec_normalize(v), length) : v;
}

static inline bool is_grounded(const Character *character) {
    return character->state.floor.body != 0;
}

static inline float tick_seconds(const World *world) {
    return 1 / world_settings(world)->tick_rate;
}

// m/s².
static inline float gravity_on(const World *world, const Character *character) {
    return vec_length(world_settings(world)->gravity) * character->settings.gravity_scale;
}

// Drops the part along gravity, unless it flies.
static inline Vec3 steerable(const Character *character, Vec3 v) {
    return character->settings.gravity ? flat(v) : v;
}

// character.c

// Whether its body is one that it can move.
bool is_on_foot(const World *world, const Character *character, const BodyState *body);
Quat facing_of(Quat level, float yaw);
float yaw_of(Quat level, Quat rotation);
// Starts it afresh where its body is. `velocity` is in the world's axes.
void character_restart(const World *world, Character *character, Vec3 velocity);
// Takes the floor that it is on or just above, if there is one, without moving.
void character_find_floor(const World *world, Character *character);

// motion.c

// Its own velocity over the coming tick, and at the end of that.
typedef struct {
    Vec3 mean, last;
} Gait;

Gait next_gait(const World *world, const Character *character, Quat level);
// As much of `resisted` as still applies, now that it walks at this velocity.
Vec3 resistance_to(const World *world, const Character *character, Vec3 walk);
// In the world's axes: that of its platform at its feet, or zero.
Vec3 platform_velocity(const World *world, const CharacterState *state);
void note_platform(const World *world, CharacterState *state);
void stand_on(const World *world, Character *character, const Footing *footing);
void take_off(const World *world, Character *character, float rise);

// impacts.c

// It also notes a hit by a dynamic body.
Jolt feel_jolt(const World *world, Character *character, const BodyState *body);
// A kinematic body has pushed it aside, and gives it its speed.
void feel_pusher(const World *world, Character *character, Quat level, const CharacterTouch *pusher);
