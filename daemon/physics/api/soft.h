// Beside physics.h: soft bodies, which are ropes, cloth and solids made of particles.
//
// A soft body is a body: its *hub*, which is dynamic and has no colliders. The hub's position is the particles' centre
// of mass and its velocity that of the centre. Its rotation is the one that it was last given. It has no spin,
// and its inertia means nothing.
// All of body.h works on it, but for what only a rigid body can have: another type, colliders, mass overrides, locks,
// `ccd`, `steered`, joints, drives, wheels, following and being followed, and all of memory.h and excerpt.h.
//   - An impulse at a point goes to the particles around it, and a force at a point holds on to the nearest one.
//   - An angular velocity, an angular impulse or a torque turns the particles as if they were rigid.
//   - A teleport carries the particles and the pins. With EXPIRY_FREEZE, every particle is pinned where it is.
//
// A particle is named by its index in the fabric, which the caller checks.
#pragma once

#include "daemon/geometry/fabric/fabric.h"
#include "daemon/physics/api/body.h"

typedef enum {
    SOFT_CONSTRAINTS, // XPBD, for any fabric
    SOFT_FEM,         // an elastic solid, for a fabric with cells
} SoftSolver;

// No stiffness depends on the fabric's resolution. Three units are for a rope, a sheet and a solid.
typedef struct {
    SoftSolver solver;
    float density; // kg/m, kg/m², kg/m³; above 0. A mass that the body is given replaces it
    float radius;  // m, above 0: how far its surface stands off its particles
    float damping; // 1/s: how fast all motion dies but that of the body as a rigid whole
    uint32_t surface;

    // SOFT_CONSTRAINTS. Each is from 0 to 1e12, and 0 turns it off.
    float stretch;      // N, N/m, Pa: the load for each unit of strain
    float shear;        // N/m: the same for the diagonals of a grid's squares
    float bend;         // N m², N m: the flexural rigidity of a rope or a sheet
    float bulk;         // Pa: what holds a solid's cells, or all that a closed sheet encloses, to their volume
    float pressure;     // Pa: inside a closed sheet at its rest volume, above that outside
    float tether_slack; // 0 to 10: the share by which a tether is longer than the way to its pin at rest
    bool tethers;       // whether each particle is kept within that of the nearest pin

    bool self_collision;
    bool own_wind; // whether `wind` replaces the world's

    // SOFT_FEM
    float young;       // Pa, above 0
    float poisson;     // 0 to below 0.5
    float loss_factor; // 0 to 2: twice the damping ratio of its slowest stretching

    Vec3 wind;        // m/s
    float wind_share; // 0 to 100: multiplies the wind, whichever it is
    float drag, lift; // 0 to 100: coefficients. With both at 0, there is no air
} SoftMaterial;

SoftMaterial soft_default_material(FabricKind kind);
// Why a fabric cannot be of this material, or NULL if it can. `field` is set to the name of the member at fault.
const char *soft_material_fault(const SoftMaterial *material, const Fabric *fabric, const char **field);

// The definition is that of a dynamic body without colliders, and its pose is that of the fabric's frame. The world
// takes a reference to the fabric. With NULL for that, the body is pending: it shows as disabled, and stays at that
// pose.
BodyId soft_create(World *world, const BodyDef *def, const SoftMaterial *material, Fabric *fabric);
// Ends a body's pending, at the pose and the velocities that it has now. It is enabled unless it was told otherwise.
void soft_give_fabric(World *world, BodyId id, Fabric *fabric);

bool body_is_soft(const World *world, BodyId id);
// NULL while it is pending.
Fabric *soft_fabric(const World *world, BodyId id);
// What body_set_enabled last said, whether or not it is pending.
bool soft_is_enabled(const World *world, BodyId id);
SoftMaterial soft_material(const World *world, BodyId id);
void soft_set_material(World *world, BodyId id, const SoftMaterial *material);

typedef struct {
    uint32_t bodies, pending;
    uint64_t particles;
} SoftCounts;

SoftCounts world_soft_counts(const World *world);
// Writes up to `room` of the soft bodies, and returns how many there are.
uint32_t world_soft_bodies(const World *world, BodyId *ids, uint32_t room);
// About what a body of this size takes in a world and in a step, without its fabric.
size_t soft_bytes_estimate(const FabricSize *size);

// A Stepper's memory for soft bodies, in bytes and by estimate: for the bodies themselves, and for their contacts with
// each other. The second is kept within the room that `max_pairs` leaves.
typedef struct {
    uint64_t bodies, contacts;
} SoftScratch;

// The most that a world's bodies can need, under either solver.
uint64_t world_soft_scratch(const World *world);
// In the last step of a world that has had any; and the most since it was freed.
SoftScratch stepper_soft_used(const Stepper *stepper);
SoftScratch stepper_soft_held(const Stepper *stepper);
void stepper_free_soft_scratch(Stepper *stepper);

// All that follows is for a body that has its fabric.

// Particles

// Either may be NULL. The positions are relative to the place that it returns.
Position soft_read_particles(const World *world, BodyId id, Vec3 *positions, Vec3 *velocities);
Position soft_particle_position(const World *world, BodyId id, uint32_t particle);
Vec3 soft_particle_velocity(const World *world, BodyId id, uint32_t particle);
uint32_t soft_nearest_particle(const World *world, BodyId id, Position point);

// `particles` may be NULL for the first `count`, and either of the others for no change. A pin goes with its particle.
// No position is further than SOFT_MAX_SPAN from the body's along an axis, and no more is a pin's.
#define SOFT_MAX_SPAN 1e5
void soft_set_particles(World *world, BodyId id, const uint32_t *particles, uint32_t count, const Position *positions,
                        const Vec3 *velocities);

// These share an impulse or a force between particles by their masses. Those that are pinned lose their share.
void soft_apply_impulse(World *world, BodyId id, const uint32_t *particles, uint32_t count, Vec3 impulse);
// To those within `radius` of the particle nearest to the point, and most to the nearest. With a radius of 0, to as few
// as can take it.
void soft_apply_impulse_near(World *world, BodyId id, Position point, float radius, Vec3 impulse);
// As body_hold_force. Each particle counts as one held force.
void soft_hold_force(World *world, BodyId id, const uint32_t *particles, uint32_t count, Vec3 force, double seconds);

// Pins hold particles at places in the world.

typedef struct {
    uint32_t particle;
    Position position, target;
    double seconds; // that are left of its way to the target
    Vec3 force;     // N: on the pin, over the last tick that the body was awake
} SoftPinReading;

// Pins particles, or moves their pins. Each goes to its target at a steady rate in `seconds`, or is put there at once
// if that is 0. With NULL for `targets`, they stay where they are.
void soft_pin(World *world, BodyId id, const uint32_t *particles, uint32_t count, const Position *targets,
              double seconds);
// Those that are not pinned are passed over. NULL releases all. They keep their pins' velocities.
void soft_unpin(World *world, BodyId id, const uint32_t *particles, uint32_t count);
bool soft_is_pinned(const World *world, BodyId id, uint32_t particle);
// Writes up to `room` of them, by rising particle, and returns how many there are.
uint32_t soft_read_pins(const World *world, BodyId id, SoftPinReading *pins, uint32_t room);

// Readings. Each takes time in proportion to the body.

// An edge's load is its strain: the share by which it is longer than at rest or, below 0, shorter.
typedef struct {
    uint32_t particles, edges, bends, cells, triangles, pins;
    Position low, high;        // its bounds, with its radius
    float volume, rest_volume; // of its cells, or inside a closed sheet; otherwise 0
    float pressure;            // Pa, inside a closed sheet
    float greatest_load;       // the size of the greatest, among its edges
    Vec3 pin_force;            // on all of its pins
} SoftReading;

SoftReading soft_read(const World *world, BodyId id);
// The nanoseconds that it took of the last tick in which it was awake and its step was measured. Those of a bundle are
// shared out by size. This is no part of the state.
int64_t soft_cost(const World *world, BodyId id);
