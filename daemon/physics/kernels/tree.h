// Part of the tree kernel: a block of trees while it is solved.
#pragma once

#include "daemon/physics/kernels/elimination.h"
#include "daemon/physics/kernels/joint_rows.h"

// A node's rows are a joint's anchors or else its slides, then its turns, and then its cone. So the anchors' are never
// the ones that are ignored.
enum { CONE = TREE_ROWS - 1 };

// A body with all of its branches, taken as rigid. Its moments are about its own centre of mass.
typedef struct {
    Wide mass, turning; // the sum of their middle moments of inertia
    WideVec first_moment;
    WideSymmetric second_moment;
} Bulk;

// The impulse along one of a node's rows.
typedef struct {
    Wide *kept;    // in its joint's block
    Wide first;    // what that was before the solve
    Wide constant; // what it is to be, where the row is not held
    Wide piece;    // of its law
    Mask open;     // where that may yet change
} Impulse;

// Joints are solved where they lie, but for a ball, which is unpacked, and those of a lone tree among wider blocks.
enum { COPIED_WIDES = (LANES == 1 ? sizeof(JointBlock) : offsetof(JointBlock, first_frame_a)) / sizeof(Wide) };

typedef struct {
    JointBlock *block;
    Build build;
    int row_count;
    uint32_t open_rows;    // a bit for each that is open in some lane
    const uint32_t *seats; // of its child. The root has a TreeJoint too, for this and its bulk
    Mask yields;           // it is at a threshold, and gives no more
    WideVec cone_axis;
    union {
        Impulse impulses[TREE_ROWS];
        Bulk bulk; // in PASS_PREPARE
    };
    Wide copy[COPIED_WIDES];
} TreeJoint;

typedef struct {
    TreeJoint *joints;
    TreeNode *nodes;
    KeptFactors *factors;
    uint32_t count;
    Correction correction;
} Solving;

// Which of its joint's rows a node's row is.
LANE_FUNCTION int axis_of(int row) {
    return row < ANGULAR ? SLIDE_X + row : row - ANGULAR;
}

typedef struct {
    Mask settled; // elsewhere the impulses are as they were, and the velocities are not worth keeping
    Mask exact;   // a sweep over its joints would change nothing
} Outcome;

// Solves these lanes, and changes their joints' impulses and their nodes' velocities.
void WITH_LANES(tree_settle)(const Solving *tree, Mask lanes, Outcome *outcome);
// Sets the `ease` of its joints' actuators.
void WITH_LANES(tree_weigh_branches)(const Batch *batch, const Solving *tree);
bool WITH_LANES(trees_run)(const Batch *batch, LinkPass pass, const TreeBlock *trees, void *scratch);
