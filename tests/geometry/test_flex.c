#include "daemon/base/memory.h"
#include "daemon/geometry/nearest.h"
#include "daemon/geometry/tree/flex.h"
#include "tests/support/test.h"

enum { LEAVES = 150, POINTS = LEAVES + 2 };

static void scatter(Random *random, Vec3 *points, uint32_t count) {
    for (Vec3 *point = points; point < points + count; point++) {
        point->x = random_between(random, -1, 1);
        point->y = random_between(random, -1, 1);
        point->z = random_between(random, -1, 1);
    }
}

// A strip of triangles along a random walk.
static void wander(Random *random, Vec3 points[POINTS]) {
    scatter(random, points, POINTS);
    for (uint32_t i = 1; i < POINTS; i++) points[i] = vec_add(points[i], points[i - 1]);
}

static Span point_span(const void *points, uint32_t point) {
    return span_from_bounds((Bounds){((const Vec3 *)points)[point], ((const Vec3 *)points)[point]});
}

static Bounds leaf_bounds(const Vec3 *p, uint32_t i, float margin) {
    Bounds bounds = {vec_min(p[i], vec_min(p[i + 1], p[i + 2])), vec_max(p[i], vec_max(p[i + 1], p[i + 2]))};
    return bounds_grow(bounds, margin);
}

static bool tally(void *visits, uint32_t a, uint32_t b) {
    ((uint8_t(*)[LEAVES])visits)[a][b]++;
    return true;
}

TEST_ROUNDS(a_refitted_tree_pairs_just_the_leaves_that_overlap, 4) {
    Random random = {(uint64_t)_i};
    Vec3 rest[POINTS], a[POINTS], b[POINTS];
    wander(&random, rest), wander(&random, a), wander(&random, b);
    FlexTree tree = {memory_allocate(LEAVES + 1, sizeof(uint32_t)), memory_allocate(LEAVES, sizeof(uint32_t[3])),
                     .leaf_count = LEAVES};
    for (uint32_t i = 0; i <= LEAVES; i++) tree.starts[i] = 3 * i;
    for (uint32_t i = 0; i < 3 * LEAVES; i++) tree.points[i] = i / 3 + i % 3;
    flex_lay_out(&tree, rest);
    Node *nodes_a = memory_allocate(tree.node_count, sizeof(Node)),
         *nodes_b = memory_allocate(tree.node_count, sizeof(Node));
    Bounds whole = flex_refit(&tree, nodes_a, 0.25F, point_span, a), shift = {{-1, 0, 0.5F}, {0.5F, 0, 1}};
    flex_refit(&tree, nodes_b, 0, point_span, b);

    uint8_t between[LEAVES][LEAVES] = {0}, within[LEAVES][LEAVES] = {0};
    EXPECT(flex_pair(nodes_a, nodes_b, shift, &(FlexPairing){tally, between, .work = INT64_MAX}));
    EXPECT(flex_pair_within(nodes_a, &(FlexPairing){tally, within, .work = INT64_MAX}));
    for (uint32_t i = 0; i < LEAVES; i++) {
        Bounds own = leaf_bounds(a, i, 0.25F);
        EXPECT(bounds_contain(whole, own));
        for (uint32_t j = 0; j < LEAVES; j++) {
            Bounds other = leaf_bounds(b, j, 0);
            EXPECT(between[i][j] ==
                   bounds_overlap(own, (Bounds){vec_add(other.low, shift.low), vec_add(other.high, shift.high)}));
            EXPECT(within[i][j] + within[j][i] == (i != j && bounds_overlap(own, leaf_bounds(a, j, 0.25F))));
        }
    }
    EXPECT(!flex_pair_within(nodes_a, &(FlexPairing){tally, within, .work = LEAVES / 2}));
    free(nodes_a), free(nodes_b), flex_free(&tree);
}

// Convex sets are nearest where no corner of either lies past the plane that is square to the way between them.
static void expect_nearest(Approach approach, const Vec3 p[4], int first_count) {
    Vec3 ends[2] = {0};
    float sums[2] = {0};
    for (int i = 0; i < 4; i++) {
        float weight = i < first_count ? approach.weights[i] : -approach.weights[i];
        EXPECT(weight >= -1e-6F);
        ends[i >= first_count] = vec_add_scaled(ends[i >= first_count], p[i], weight);
        sums[i >= first_count] += weight;
    }
    EXPECT_NEAR(sums[0], 1, 1e-6), EXPECT_NEAR(sums[1], 1, 1e-6);
    EXPECT_NEAR(vec_length(vec_sub(vec_sub(ends[0], ends[1]), approach.way)), 0, 1e-5);
    for (int i = 0; i < 4; i++) {
        float past = vec_dot(vec_sub(p[i], ends[i >= first_count]), approach.way);
        EXPECT((i < first_count ? -past : past) < 1e-4F);
    }
    if (approach.interior) EXPECT_NEAR(vec_length(vec_cross(vec_normalize(approach.across), approach.way)), 0, 1e-3);
}

TEST(approaches_are_the_nearest) {
    Random random = {1};
    for (int i = 0; i < 3000; i++) {
        Vec3 p[4];
        scatter(&random, p, 4);
        if (i % 10 == 0) p[3] = p[2];
        if (i % 10 == 1) p[3] = vec_add_scaled(p[2], vec_sub(p[1], p[0]), i % 20 == 1 ? 0.5F : -0.5F);
        expect_nearest(approach_point_triangle(p), p, 1);
        expect_nearest(approach_edges(p), p, 2);
    }
}

TEST(a_segment_cuts_a_triangle_only_by_going_through) {
    const Vec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 0, 1}}, above = {0.2F, 1, 0.2F}, below = {0.2F, -1, 0.2F};
    EXPECT(segment_cuts_triangle(above, below, corners) && segment_cuts_triangle(below, above, corners));
    EXPECT(!segment_cuts_triangle(above, (Vec3){0.2F, 0, 0.2F}, corners));
    EXPECT(!segment_cuts_triangle(above, (Vec3){2, -1, 0.2F}, corners));
    EXPECT(!segment_cuts_triangle((Vec3){-1, 0, 0.2F}, (Vec3){2, 0, 0.2F}, corners));
}
