// Keeps the particles of a world's soft bodies in a ring beside the world's own, frame for frame. A body keeps its rows
// for life, so one that sleeps is never written again.
#pragma once

#include "daemon/physics/physics.h"
#include "ipc/ring_writer.h"

typedef struct ParticleRing ParticleRing;

// Returns NULL, with errno, if memory or descriptors have run out.
ParticleRing *particle_ring_create(const RingWriter *bodies, const World *world);
// It may be NULL.
void particle_ring_destroy(ParticleRing *ring);
RingWriter *particle_ring_writer(const ParticleRing *ring);

// The bodies in these slots, of whatever sort, may have changed, or moved to other rows of the world's ring.
void particle_ring_note(ParticleRing *ring, const World *world, const uint32_t *slots, uint32_t count);
// The body in this slot has gone.
void particle_ring_forget(ParticleRing *ring, uint32_t slot);
void particle_ring_forget_all(ParticleRing *ring);

// Opens a frame, or returns false if the ring cannot grow. The commit may be left out.
bool particle_ring_begin(ParticleRing *ring);
void particle_ring_commit(ParticleRing *ring, const World *world, const uint32_t *row_of_slot, bool ticked,
                          RingMoment moment);
