// Events. A pair says whether its two colliders have met. An encounter is what has been told of two bodies, or of a
// sensor and a body; it outlives their pairs, so that an edit which only makes those afresh is no parting.
#pragma once

#include "daemon/physics/contact/contact.h"

struct Prior;

typedef struct {
    Touch touch;     // as it began
    uint32_t sensor; // a's collider, or NONE for a contact
    bool told;       // a contact that began too gently is not
} Encounter;

// encounter.c

void event_of_body(const World *world, EventType type, uint32_t body);
void event_of_break(const World *world, JointId joint);
void pair_set_met(World *world, Pair *pair, bool met);
// Begins and ends the encounters of the bodies whose pairs have changed.
void encounters_settle(World *world, Stepper *stepper);
// Ends at once those of one of a body's sensors or, for NONE, all of the body's.
void encounters_end(World *world, uint32_t body, uint32_t sensor);
// What is in a sensor stays in the collider that replaces it, until a tick finds otherwise.
void encounters_hand_over(World *world, uint32_t body, uint32_t sensor, uint32_t heir);

// bonds.c

struct Bond;

// With `body` as its a.
Touch touch_of_bond(const World *world, const struct Bond *bond, uint32_t body);

// rest.c

// Where a sleeper lies against a collider that it has no pair with, since both have been still from the first.
typedef struct {
    Pair pair; // that they would have
    Manifold manifold;
} Rest;

typedef Array(Rest) Rests;

// The caller frees them. There are none unless the body is asleep.
Rests rests_of_body(const World *world, uint32_t body);
// Its share of body_touch_work.
uint64_t rests_work(const World *world, uint32_t body, uint64_t most);

// touch.c

// With only the bodies, the colliders and their own surfaces.
Touch touch_of_colliders(const World *world, uint32_t a, uint32_t b);
// Whether any of a solid pair's contacts is a touch.
bool pair_touches(const World *world, const Pair *pair);
// How fast two bodies were closing as the tick began, at the fastest of the points where they now touch.
float bodies_impact_speed(const World *world, uint32_t a, uint32_t b, const struct Prior *priors);

// watch.c

// Notes the state that events will need, and keeps awake what belts carry.
void watch_begin_tick(World *world, Stepper *stepper);
void watch_end_tick(World *world, const Stepper *stepper);
// Of b against a, at a point given from a's centre of mass.
Vec3 priors_velocity(const struct Prior *a, const struct Prior *b, Vec3 point);

// sensor.c

void sensors_update(World *world, Stepper *stepper);
