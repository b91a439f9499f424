// What is drawn of a soft body: a mesh that follows its particles.
#pragma once

#include "clients/view/picture.h"
#include "clients/view/scene/link.h"

// A point of the surface, as a sum of particles.
typedef struct {
    Array(uint32_t) particles; // four for each point, or none if the points are the particles
    Array(float) weights;
} Bindings;

typedef struct {
    bool is_rope, is_volume;
    float radius; // of a particle
    Bindings bindings;
    IndexArray point_of_vertex; // a point on a crease has several vertices
    Array(Vec3) particles;      // that the mesh was last made from
    Array(Vec3) points;
    Mesh mesh;
    Position origin; // of the mesh and its bounds
    Bounds bounds;
    uint64_t sequence; // of the frame that it was last posed by
} Skin;

// NULL if it has gone.
Skin *skin_fetch(Link *link, const char *world, uint64_t body);
// It may be NULL.
void skin_free(Skin *skin);

// It passes over particles that do not fit, as those of another body that has had its id.
void skin_pose(Skin *skin, const AtollParticles *particles, uint64_t sequence);

// The index of the particle that is nearest to a place.
uint32_t skin_nearest_particle(const Skin *skin, Position place);
