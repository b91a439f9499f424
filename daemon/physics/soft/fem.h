// The `fem` solver. A substep is too long for the fastest vibrations of a stiff solid, and one sweep of constraints
// would make it far too soft. So each substep *filters* the sum of all forces, elastic and outer, in a few *passes*:
//
//   change of velocity = h p(h² K / M) (outer + elastic force) / M
//
// The polynomial p is 1 at 0, so rigid motion and slow vibrations are as they would be without it. It is small enough
// for fast ones that they die away. It is never 0, so a body rests exactly where the forces balance. p is Chebyshev's,
// which covers the most: the passes go as h times the fastest frequency. No K is formed. Each pass finds the cells'
// forces with the particles at *probes*, and moves the probes on.
//
// Nothing is kept from one tick to the next.
#pragma once

#include "daemon/physics/api/cells.h"
#include "daemon/physics/soft/kernels.h"
#include "daemon/physics/soft/moments.h"

struct Contacts;

enum { FEM_MOST_PASSES = 64 };

// What a body's material comes to, at one length of substep.
typedef struct {
    SoftElasticity borne;
    float mu, lambda; // Pa: Lamé's parameters for that
    float viscosity;  // s: the forces are those of the shape that it will have this much later
    float lent_share; // of its supports; see support.c
} FemLaw;

// A pass changes its sums by `keep` times the last change, and `gain` times the forces.
typedef struct {
    float keep, gain;
    float outer; // the share of the outer forces that is then in the sums
} FemPass;

typedef struct {
    FemPass passes[FEM_MOST_PASSES];
    float reach; // s: how far a probe is moved for the velocity that its particle has gained
} FemFilter;

typedef struct {
    float parts[4][GROUP_CELLS];
    uint32_t inverted; // how many of the cells were, when the tick began
} CellRotations;

typedef struct {
    Quad first_probe;
    Quad outer;           // what all but the cells has added to its velocity in this substep
    Quad impulse, change; // the filter's sum of the cells' forces, and the last pass's change to it
    Vec3 velocity;        // that it would have if only the cells had pushed it in this substep
    Vec3 first_velocity;  // when the tick began
    Vec3 given;           // the impulse of the cells, so far in this substep
    Vec3 fitted;          // a velocity to which a rigid motion is fitted, and then what that leaves
    Vec3 heading, borne;  // if it has a bearing: the velocity that it would end with, and what bearings add to that
    float weight;         // its mass in that fit
} FemParticle;

// The rigid motion that is most like the particles' own.
typedef struct {
    Vec3 centre, velocity, spin;
    Moments moments;
} RigidMotion;

// An awake body, for one tick.
typedef struct FemBody {
    FemLaw law;
    FemFilter filter;
    RigidMotion rigid;
    bool again;   // its passes are to be made again
    bool tangled; // then every cell is drawn to its shape at rest, turned by `rotation`
    Mat3 rotation;
    FemParticle *particles;
    Quad *probes; // by particle, and one more, since the kernels read eight floats at a time
    Quad *pulls;  // by corner of a cell: the force on it, over -2 μ
    CellRotations *rotations;
} FemBody;

// The memory of the awake bodies. It is scratch.
typedef struct FemStage {
    Array(FemBody) bodies;
    Array(FemParticle) particles;
    Array(Quad) quads;
    Array(CellRotations) rotations;
} FemStage;

static inline FemBody *fem_of(const SoftRun *run, const SoftSeat *seat) {
    return &run->stage->fem->bodies.items[seat->fem];
}

static inline Vec3 quad_vec(Quad q) {
    return (Vec3){q[0], q[1], q[2]};
}

// `outer` is as much of the outer forces' gain as a pass has in its sums.
static inline Quad probe_of(const FemBody *body, const FemParticle *own, Quad outer, float inverse_mass) {
    return own->first_probe + (outer + own->impulse * inverse_mass) * body->filter.reach;
}

// fem_bearing.c, for one member of a team

// Before the passes.
void fem_stick(struct Contacts *contacts);
// After each pass.
void fem_bear(const SoftRun *run, const SoftSeat *seat, FemPass pass);
// After the last: returns whether a bearing has had to be let go, or let slip.
bool fem_let_go(const SoftRun *run, const SoftSeat *seat, uint32_t tries);

// fem_law.c

FemLaw fem_law(const Soft *soft, float substep);
void fem_design_filter(FemFilter *filter, const FemLaw *law, float substep);

// fem_stage.c

// On one thread, once the seats are final.
void fem_seat(SoftStage *stage);
void fem_stage_destroy(SoftStage *stage);
// What a body of this size takes of the stage.
size_t fem_bytes_estimate(const FabricSize *size);

// fem.c

// Each member of a team makes these calls. The first is made before anything has changed the velocities.
void fem_begin_substep(const SoftRun *run, const SoftSeat *seat);
void fem_solve(const SoftRun *run, const SoftSeat *seat);

// When a tick's substeps are done: the speed that its centre of mass would gain in `sleep_delay`, at the tick's rate.
// A small vibration is slower than `sleep_speed` all through, and sleep would otherwise stop it anywhere on its way.
float fem_unrest(const SoftRun *run, const SoftSeat *seat);
