// The meshes beside the one that a collider is meeting.
#pragma once

#include "daemon/geometry/mesh/triangles.h"
#include "daemon/physics/contact/contact.h"

typedef struct {
    const World *world;
    const Pair *pair;
    const Body *body_b; // as it is for this meeting
    Position origin;    // in the world: what the meeting is relative to
    Quat to_world;      // from the mesh's axes
    bool alone;         // the mesh is known to have no neighbour
    bool found;         // a neighbour has hidden some of it
} Seams;

// Its context is a Seams.
RiseTest seams_rise;

// Drops the manifolds on walls that a neighbour's floor covers. `a` and the meeting are in the mesh's axes.
void seams_drop_buried_walls(Seams *seams, const TriangleSource *source, const Placed *a, Meeting *meeting);
