// Solves linear constraints between bodies that form a tree, exactly, in time that grows only with their number.
//
// Going from the leaves inward, each joint is eliminated, which leaves its parent answering impulses as if all of that
// branch were attached to it. Going back out, each joint learns what the later ones have done to its parent.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Six axes, and a cone.
enum { SPATIAL = 6, MOST_TREE_ROWS = 7 };

// A velocity or an impulse: the linear part, and then the angular.
typedef struct {
    double at[SPATIAL];
} Spatial;

typedef struct {
    Spatial child, parent; // its rate is the sum of these, dotted with the bodies' velocities
    double slack;          // its rate falls short by this much for each unit of its impulse
    double wanted;         // the change of its rate
    double impulse;        // the answer
} TreeRow;

// A body, and the joint to its parent.
typedef struct {
    Spatial own_response[SPATIAL]; // its inverse mass
    uint32_t parent, row_count;
    TreeRow rows[MOST_TREE_ROWS];

    Spatial response[SPATIAL];                      // with its branches attached
    Spatial parent_answers[MOST_TREE_ROWS];         // to each row, before this joint was eliminated
    double factors[MOST_TREE_ROWS][MOST_TREE_ROWS]; // L D Lᵀ of the rows' responses, with D inverted
    Spatial moved, pushed;                          // a velocity on the way in, and an impulse on the way out
} TreeNode;

static inline double spatial_dot(const Spatial *a, const Spatial *b) {
    return (a->at[0] * b->at[0] + a->at[2] * b->at[2] + a->at[4] * b->at[4]) +
           (a->at[1] * b->at[1] + a->at[3] * b->at[3] + a->at[5] * b->at[5]);
}

static inline void spatial_add(Spatial *restrict sum, const Spatial *restrict part, double k) {
#pragma GCC unroll 6
    for (int i = 0; i < SPATIAL; i++) sum->at[i] += part->at[i] * k;
}

// For a symmetric matrix.
static inline Spatial spatial_apply(const Spatial matrix[SPATIAL], const Spatial *v) {
    Spatial sum = {{0}};
#pragma GCC unroll 6
    for (int i = 0; i < SPATIAL; i++) spatial_add(&sum, &matrix[i], v->at[i]);
    return sum;
}

// Each node comes before its parent. The root is nodes[joints], and has no rows.
void elimination_factor(TreeNode *nodes, uint32_t joints);
// Finds the rows' impulses, and in each node's `pushed`, all that they give its body.
void elimination_solve(TreeNode *nodes, uint32_t joints);
