// A tree of joints, copied out of its batch's lanes while it is solved.
#pragma once

#include "daemon/physics/kernels/joint_rows.h"
#include "daemon/physics/solver/elimination.h"

// A joint's impulses: one along each of its rows, its cone's, and the three at its anchors.
enum { CONE = JOINT_AXES, ANCHORS, IMPULSES = ANCHORS + 3 };

typedef enum {
    PIECE_NONE,
    PIECE_BACKWARD, // these two have a constant impulse
    PIECE_FORWARD,
    PIECE_SLOPED,
    PIECE_LOCKED, // these have a constant rate
    PIECE_DRIVEN,
    PIECE_STUCK,
    PIECE_LOW,
    PIECE_HIGH,
} Piece;

// A point on an impulse's law, and how that goes on from there.
typedef struct {
    Piece piece;
    float rate, impulse;
    float bearable; // an impulse that it could give without its limits
    float drag;     // of a sloped piece: how the impulse falls as the rate rises
} Law;

// A body with all of its branches, taken as rigid. Its moments are about its own centre of mass.
typedef struct {
    float mass, turning; // the sum of their middle moments of inertia
    Vec3 first_moment;
    WideSymmetric second_moment;
} Bulk;

typedef struct {
    JointBlock block; // a copy of its lane: here a Wide is one float
    Build build;
    uint32_t child_seat, parent_seat;
    bool child_is_a;
    bool yields;      // it is at a threshold, and gives no more
    uint32_t dropped; // a bit for each impulse that is left to the sweep
    Law laws[IMPULSES];
    struct {
        Spatial child, parent;
    } rows[IMPULSES];             // along which they act
    uint8_t held[MOST_TREE_ROWS]; // the impulse that each of its node's rows stands for
    Bulk bulk;
    Spatial velocity; // of its child; the root has one of these too
} TreeJoint;

typedef struct {
    TreeJoint *joints;
    TreeNode *nodes;
    uint32_t count;
    Correction correction;
} Solving;

static inline float *impulse_at(JointBlock *block, int index) {
    float *anchors[] = {&block->pin.impulse.x, &block->pin.impulse.y, &block->pin.impulse.z};
    return index < CONE    ? &row_at(block, index)->impulse
           : index == CONE ? &block->cone.impulse
                           : anchors[index - ANCHORS];
}

static inline Spatial spatial_of(WideVec linear, WideVec angular) {
    return (Spatial){{linear.x, linear.y, linear.z, angular.x, angular.y, angular.z}};
}

static inline bool has_impulse(Build build, int index) {
    return index < CONE ? index < build.rows : index == CONE ? build.rows > 0 : is_pinned(build);
}

// Solves it, and changes its joints' impulses and its bodies' velocities. Returns false if the answer is not worth
// keeping.
bool tree_settle(const Solving *tree);
// Sets the `ease` of its joints' actuators.
void tree_weigh_branches(const Batch *batch, const Solving *tree);
