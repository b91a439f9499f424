// Bodies taken as one.
#pragma once

#include "daemon/physics/physics.h"
#include "daemon/rigs/placement.h"

typedef struct {
    double mass;
    Position centre;
    Mat3 inertia;                    // about the centre, in the world's axes
    Vec3 velocity, angular_velocity; // of a rigid body with the same momenta
} Bulk;

// Of one body, as if it were at this place and moved so.
Bulk bulk_of_body(const World *world, BodyId id, Placement place, Vec3 velocity, Vec3 angular_velocity);
// Each part has some mass. Of none, it is all zeros.
Bulk bulk_join(const Bulk *parts, uint32_t count);
// The angular velocity that has this momentum; or none, for an inertia that is next to singular.
Vec3 bulk_spin_of(Mat3 inertia, Vec3 momentum);
