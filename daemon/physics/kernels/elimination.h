// Solves linear constraints between bodies that form a tree, exactly, in time that grows only with their number. Each
// lane has a tree of its own, and all have one form. The work is in doubles, for half of the lanes at a time.
//
// Going from the leaves inward, each joint is eliminated, which leaves its parent answering impulses as if all of that
// branch were attached to it. Going back out, each joint learns what the later ones have done to its parent.
#pragma once

#include "daemon/base/lanes/doubles.h"
#include "daemon/physics/kernels/rows.h"

// A velocity or an impulse is three linear numbers and then three angular ones. A joint has a row for each, which acts
// at its point, and a fourth angular one for its cone.
enum { ANGULAR = 3, SPATIAL = 6, TREE_ROWS = 7 };

// The numbers in the lower half of a symmetric matrix.
enum { BODY_TRIANGLE = SPATIAL * (SPATIAL + 1) / 2, ROWS_TRIANGLE = TREE_ROWS * (TREE_ROWS + 1) / 2 };

// The slack of a row that holds nothing.
#define UNHELD INFINITY

// An eliminated joint, in half of the lanes.
typedef struct {
    int count;
    uint8_t rows[TREE_ROWS];             // the linear ones, and then the others that any lane holds
    Doubles lower[ROWS_TRIANGLE];        // L D Lᵀ of those rows' responses, with D inverted
    Doubles answers[TREE_ROWS][SPATIAL]; // L⁻¹ U, where U is how the parent answers each
} Factors;

// What a joint keeps from one solve to the next. Its factors hold until a body moves or a slack in its tree changes.
typedef struct {
    uint32_t stale; // in the tree's first joint: a bit for each lane whose factors do not hold
    Wide slacks[TREE_ROWS];
    Factors halves[HALVES];
} KeptFactors;

typedef struct {
    const WideVec *axis; // its rate is this, dotted with b's motion against a
    Wide wanted;         // its rate afterwards, which falls short
    Wide slack;          // by this much for each unit of `change`
    Wide change;         // of its impulse: the answer, where it is held
} TreeRow;

// A body, and the joint to its parent.
typedef struct {
    const Side *side, *parent_side;
    uint32_t parent;
    bool child_is_a;
    bool pinned; // its linear rows are the world's axes, and have no `axis`
    bool moves;  // its body has a mass in some lane
    TreeRow rows[TREE_ROWS];
    WideMotion velocity, solved; // before and after

    Doubles response[BODY_TRIANGLE];         // with its branches attached
    Doubles moved[SPATIAL], pushed[SPATIAL]; // a velocity on the way in, and an impulse on the way out
    Doubles impulses[TREE_ROWS];             // D⁻¹ L⁻¹ of what its rows lacked on the way in
} TreeNode;

// Finds each `change` and `solved`, at least in these lanes. Each node comes before its parent. The root is
// nodes[joints], and has no rows.
void WITH_LANES(elimination_solve)(TreeNode *nodes, KeptFactors *kept, uint32_t joints, Mask lanes);
