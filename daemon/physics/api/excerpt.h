// Part of physics.h: a small world in which one body can be stepped while its own world stays put.
//
// It has a copy of the body and of its wheels, and of what they could meet in a region. Those others are static or
// kinematic, and keep their order, so among things that do not move the copy does what its original would.
#pragma once

#include "daemon/physics/api/memory.h"

typedef struct Excerpt Excerpt;

typedef struct {
    BodyId body; // enabled and dynamic. Its copy is at rest, until it is given a memory.
    Bounds region;
    BodyId carrier; // or 0. It is copied whole, and goes on steadily from `carrier_motion`.
    BodyMotion carrier_motion;
    uint32_t most; // colliders
} ExcerptDef;

// Returns NULL if there are too many colliders. It keeps nothing of the source but references to shapes.
Excerpt *excerpt_create(const World *source, const ExcerptDef *def);
// NULL is allowed.
void excerpt_destroy(Excerpt *excerpt);
World *excerpt_world(const Excerpt *excerpt);

typedef struct {
    BodyId body;
    uint32_t collider; // its index within the body
} BodyPart;

// From the source's to the excerpt's. A body that it lacks is added, without colliders, and a collider that it lacks is
// NONE. A body that the source does not have is 0.
BodyPart excerpt_inward(Excerpt *excerpt, const World *source, BodyPart part);
BodyPart excerpt_outward(const Excerpt *excerpt, BodyPart part);
