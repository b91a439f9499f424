#include "daemon/physics/solver/elimination.h"

#include <string.h>

// A row with less than this share of its response left says nothing that the rows before it do not, and is ignored.
#define LEAST_PIVOT 1e-9

// `factors` holds the lower half of a symmetric matrix.
static void factor_rows(TreeNode *node) {
    double(*m)[MOST_TREE_ROWS] = node->factors;
    for (uint32_t i = 0; i < node->row_count; i++) {
        double unscaled[MOST_TREE_ROWS], pivot = m[i][i];
        for (uint32_t j = 0; j < i; j++) {
            unscaled[j] = m[i][j];
            for (uint32_t k = 0; k < j; k++) unscaled[j] -= unscaled[k] * m[j][k];
            m[i][j] = unscaled[j] * m[j][j];
            pivot -= unscaled[j] * m[i][j];
        }
        m[i][i] = pivot > LEAST_PIVOT * m[i][i] ? 1 / pivot : 0;
    }
}

static void solve_rows(const TreeNode *node, double x[MOST_TREE_ROWS]) {
    for (uint32_t i = 0; i < node->row_count; i++)
        for (uint32_t j = 0; j < i; j++) x[i] -= node->factors[i][j] * x[j];
    for (uint32_t i = node->row_count; i-- > 0;) {
        x[i] *= node->factors[i][i];
        for (uint32_t j = i + 1; j < node->row_count; j++) x[i] -= node->factors[j][i] * x[j];
    }
}

// With U the parent's answers and A the rows' responses, the parent's response loses U A⁻¹ Uᵀ.
static void attach(const TreeNode *node, TreeNode *parent) {
    Spatial reduced[MOST_TREE_ROWS];
    for (uint32_t i = 0; i < node->row_count; i++) {
        Spatial answer = node->parent_answers[i];
        for (uint32_t j = 0; j < i; j++) spatial_add(&answer, &reduced[j], -node->factors[i][j]);
        reduced[i] = answer;
        for (int k = 0; k < SPATIAL; k++)
            spatial_add(&parent->response[k], &answer, -answer.at[k] * node->factors[i][i]);
    }
}

void elimination_factor(TreeNode *nodes, uint32_t joints) {
    for (uint32_t i = 0; i <= joints; i++) memcpy(nodes[i].response, nodes[i].own_response, sizeof nodes[i].response);
    for (TreeNode *node = nodes; node < nodes + joints; node++) {
        TreeNode *parent = &nodes[node->parent];
        for (uint32_t i = 0; i < node->row_count; i++) {
            Spatial answer = spatial_apply(node->response, &node->rows[i].child);
            node->parent_answers[i] = spatial_apply(parent->response, &node->rows[i].parent);
            for (uint32_t j = 0; j <= i; j++) {
                node->factors[i][j] = spatial_dot(&node->rows[j].child, &answer) +
                                      spatial_dot(&node->rows[j].parent, &node->parent_answers[i]);
            }
            node->factors[i][i] += node->rows[i].slack;
        }
        factor_rows(node);
        attach(node, parent);
    }
}

void elimination_solve(TreeNode *nodes, uint32_t joints) {
    double x[MOST_TREE_ROWS] = {0};
    for (uint32_t i = 0; i <= joints; i++) nodes[i].moved = nodes[i].pushed = (Spatial){{0}};
    for (TreeNode *node = nodes; node < nodes + joints; node++) {
        Spatial *parent_moved = &nodes[node->parent].moved;
        for (uint32_t i = 0; i < node->row_count; i++) {
            const TreeRow *row = &node->rows[i];
            x[i] = row->wanted - spatial_dot(&row->child, &node->moved) - spatial_dot(&row->parent, parent_moved);
        }
        solve_rows(node, x);
        for (uint32_t i = 0; i < node->row_count; i++) {
            node->rows[i].impulse = x[i];
            spatial_add(parent_moved, &node->parent_answers[i], x[i]);
        }
    }
    for (uint32_t index = joints; index-- > 0;) {
        TreeNode *node = &nodes[index];
        Spatial *parent_pushed = &nodes[node->parent].pushed;
        for (uint32_t i = 0; i < node->row_count; i++) x[i] = spatial_dot(&node->parent_answers[i], parent_pushed);
        solve_rows(node, x);
        for (uint32_t i = 0; i < node->row_count; i++) {
            TreeRow *row = &node->rows[i];
            row->impulse -= x[i];
            spatial_add(&node->pushed, &row->child, row->impulse);
            spatial_add(parent_pushed, &row->parent, row->impulse);
        }
    }
}
