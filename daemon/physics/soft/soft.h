// The state of soft bodies. Inside the engine each is named by its hub's index, as any body is.
#pragma once

#include "daemon/geometry/quad.h"
#include "daemon/physics/api/soft.h"
#include "daemon/physics/world/world.h"

// The kernels read it as one row of eight floats. All through a substep `position` is where that began, and every
// constraint changes only `velocity`, so the particle is heading for position + substep * velocity. A correction is
// then never lost in the rounding of a position.
typedef struct {
    Vec3 position;      // from the body's origin
    float inverse_mass; // 0 if it is pinned
    Vec3 velocity;
    float mass;
} Particle;

// The particles are followed by 1 to this many spare ones, all zeros, to a multiple of it. They fill idle lanes.
enum { MOST_LANES = 16 };

typedef struct {
    Position position, target;
    double seconds; // that are left of its way
    Vec3 force;     // during a step, the impulse so far
    uint32_t particle;
} SoftPin;

typedef struct {
    uint32_t particle, body;
    Vec3 anchor; // in the body's frame
    float stiffness, damping;
    Vec3 force;       // on the body; during a step, the impulse so far
    uint32_t one_way; // a flag, which leaves no padding
} Attachment;

// The longest that a particle may be from a pinned one.
typedef struct {
    uint32_t anchor;
    float length;
} Tether;

typedef struct Soft {
    uint32_t body;
    bool enabled; // while it is pending, whether it will be
    SoftMaterial material;
    Fabric *fabric; // NULL while it is pending
    Position origin;
    float mass;
    Bounds bounds; // of the particles' centres, from the origin

    // What lasts from tick to tick.
    Array(Particle) particles;     // with the spare ones
    Array(SoftPin) pins;           // by rising particle
    Array(Attachment) attachments; // likewise
    Array(float) tensions; // N, on each edge's first particle: all the x of the strands' numbers, then y, then z
    Array(Quad) supports;  // N, by particle, or empty: the force of its contacts in the last substep, and a 0
    KeyArray snags;        // where it has been pushed through another, or itself; see cling.h

    // What follows from that.
    Array(struct Node) nodes; // of the trees over its faces; see figure.h
    IndexArray pin_of;        // by particle: its index among the pins, or NONE
    IndexArray attachment_of; // the same among the attachments; empty if there are none
    Array(Tether) tethers;    // by particle, or empty
    bool tethers_due;

    // Only for a tick.
    uint32_t seat; // its place among the stage's bodies
    int64_t cost;
} Soft;

// A world has this once it has had a soft body. A hub's BodyDetail has the index of its record.
typedef struct Softs {
    Slots slots;
    Array(Soft) records;
    Tree *tree;       // of those that are enabled, by hub
    uint64_t scratch; // as world_soft_scratch
} Softs;

static inline Soft *soft_at(const World *world, uint32_t index) {
    return &world->softs->records.items[index];
}

// For a hub.
static inline Soft *soft_of(const World *world, uint32_t body) {
    return soft_at(world, detail_at(world, body)->soft);
}

static inline Position particle_place(const Soft *soft, uint32_t particle) {
    return position_add(soft->origin, soft->particles.items[particle].position);
}

// NULL for none.
static inline Attachment *attachment_of(const Soft *soft, uint32_t particle) {
    uint32_t index = particle < soft->attachment_of.count ? soft->attachment_of.items[particle] : NONE;
    return index == NONE ? NULL : &soft->attachments.items[index];
}

static inline bool particle_is_held_fast(const Soft *soft, uint32_t particle) {
    const Attachment *attachment = attachment_of(soft, particle);
    return attachment && attachment->stiffness == 0;
}

static inline Position attachment_anchor(const World *world, const Attachment *attachment) {
    const Body *body = body_at(world, attachment->body);
    return position_add(body->position, quat_rotate(body->attitude.rotation, attachment->anchor));
}

// Where it will be when a substep of this length ends, unless something more pushes it.
static inline Vec3 particle_ahead(const Particle *particle, float substep) {
    return vec_add_scaled(particle->position, particle->velocity, substep);
}

// How a step pushes a particle. A pin takes note of what it bears.
static inline void particle_push(const Soft *soft, uint32_t index, Vec3 impulse) {
    Particle *particle = &soft->particles.items[index];
    if (particle->inverse_mass > 0) {
        particle->velocity = vec_add_scaled(particle->velocity, impulse, particle->inverse_mass);
        return;
    }
    SoftPin *pin = &soft->pins.items[soft->pin_of.items[index]];
    pin->force = vec_add(pin->force, impulse);
}

// soft.c

// Makes a hub's record, which is pending.
Soft *soft_add(World *world, uint32_t body, const SoftMaterial *material);
// Gives it a fabric, and particles that are still, and lie as in that. The hub is left as it is.
void soft_take_fabric(World *world, Soft *soft, Fabric *fabric);
// Call it when its tensions and supports no longer fit it.
void soft_relax(Soft *soft);
// Call it when its mass or its pins have changed.
void soft_weigh(const World *world, Soft *soft);

// hub.c

// Call it whenever the particles have changed: the bounds, the origin, its trees and the hub follow them. It touches no
// other body, so a worker may call it.
void soft_gather(World *world, Soft *soft);
// In its place, once an import has filled in all that lasts. The hub stays just as it is.
void soft_resume(World *world, Soft *soft);
// As soft_gather after an edit, which also wakes it and tells of the change.
void soft_edited(World *world, Soft *soft);
// Its centre of mass when it was last gathered, from its origin.
Vec3 soft_centre(const World *world, const Soft *soft);

// push.c

// How an edit changes a free particle's velocity. It stays within the world's `max_speed`.
void particle_kick(const World *world, Particle *particle, Vec3 change, float scale);

// scratch.c

// What a body takes of the stage.
size_t soft_scratch_estimate(const FabricSize *size);
size_t fabric_scratch(const Fabric *fabric, SoftSolver solver);

// cells.c

// Of a volume, from its form: that of its mean deformation.
Quat soft_mean_rotation(const Soft *soft);

// whole.c

// Gives the hub the spin of a rigid body with the particles' inertia and angular momentum. Call it after soft_gather.
void soft_gather_spin(World *world, const Soft *soft);
// Gives a volume's hub its mean rotation, unless it has pins: a teleport turns those by the change in the hub's.
void soft_gather_rotation(World *world, const Soft *soft);
// The change of angular velocity that an angular impulse would make, if the body were rigid.
Vec3 soft_spin_from(const World *world, const Soft *soft, Vec3 angular_impulse);

// pin.c

// Call it when the list of pins has changed.
void pins_index(const World *world, Soft *soft);
// These go around a tick's substeps. The first gives the pinned particles the velocities that they keep through it,
// and returns whether any pin is on its way.
bool pins_begin_tick(const World *world, Soft *soft);
void pins_end_tick(const World *world, Soft *soft);

// attachment.c

// Call it when the list of attachments has changed.
void attachments_index(World *world, Soft *soft);

// tether.c

void tethers_find(Soft *soft, KeyArray *heap);

// read.c

// Of its cells, or inside a closed sheet.
float soft_volume(const Soft *soft);
// Inside a closed sheet that has this volume.
float soft_pressure_at(const Soft *soft, float volume);
// Pa/m³: how fast that falls as the volume grows.
float soft_gas_stiffness(const Soft *soft, float volume);
