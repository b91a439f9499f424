// Part of physics.h: questions about space.
#pragma once

#include "daemon/geometry/cast.h"
#include "daemon/physics/api/body.h"

typedef struct {
    uint64_t layers; // a bit for each layer that can be hit
    const BodyId *exclude;
    uint32_t exclude_count;
} QueryFilter;

typedef struct {
    BodyId body;
    uint32_t collider; // its index within the body
    uint32_t surface;
    float distance;
    Position point;
    Vec3 normal;
    bool started_inside;
} QueryHit;

// The closest hit. Of two at one distance, the older collider slot wins.
bool query_ray(const World *world, const Ray *ray, const QueryFilter *filter, QueryHit *hit);
