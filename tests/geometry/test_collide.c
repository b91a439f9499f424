// Every kind of convex pair, in random poses, against brute force.
#include "daemon/geometry/collide.h"
#include "tests/geometry/solids.h"

enum { TRIALS = 300, PAIR_KINDS = SOLID_TYPES * SOLID_TYPES };

#define MARGIN 0.02F
#define ROUNDING 2e-5
// A face is preferred to an axis that is no more than 0.3 mm better, and a patch may miss the deepest point by as much.
#define TIES 7e-4

// The higher end of a tilted capsule is measured from its ball, which is inside the capsule's side.
static void check_on_surface(const Placed *placed, Vec3 point, double tolerance) {
    double height = solid_height(placed, point);
    EXPECT_NEAR(placed->shape->type == SHAPE_CAPSULE ? fmax(height, 0) : height, 0, tolerance);
}

static void check_points(const Placed *a, const Placed *b, const Manifold *manifold) {
    EXPECT(manifold->count <= MANIFOLD_POINTS);
    for (uint32_t i = 0; i < manifold->count; i++) {
        ManifoldPoint point = manifold->points[i];
        EXPECT(point.separation <= MARGIN);
        Vec3 half = vec_scale(manifold->normal, point.separation / 2);
        // Along a capsule, the normal at one end can differ from the manifold's.
        double tolerance = TIES + 0.05 * fabsf(point.separation);
        check_on_surface(a, vec_sub(point.position, half), tolerance);
        check_on_surface(b, vec_add(point.position, half), tolerance);
    }
}

static void check_call(const Placed *a, const Placed *b, CollideCache *cache, double truth, Precise direction,
                       double ties) {
    Manifold manifold;
    float gap = collide_convex(a, b, MARGIN, cache, &manifold);
    if (!manifold.count) {
        bool rims_may_meet = a->shape->type == SHAPE_BOX && b->shape->type == SHAPE_BOX && gap <= MARGIN;
        EXPECT(gap >= 0 && gap <= fmax(truth, 0) + ROUNDING);
        EXPECT(truth > (rims_may_meet ? -0.0015 : MARGIN) - ROUNDING);
        return;
    }
    // The search for a cylinder's way out can miss the shortest, but any direction is a bound.
    truth = fmax(truth, solid_separation_along(a, b, precise_from(manifold.normal)));
    EXPECT(truth <= MARGIN + ROUNDING);
    EXPECT_NEAR(vec_length(manifold.normal), 1, 1e-5);
    float deepest = INFINITY;
    for (uint32_t i = 0; i < manifold.count; i++) deepest = float_min(deepest, manifold.points[i].separation);
    EXPECT_NEAR(deepest, truth, ties + (truth < -0.05 ? -0.05 * truth : 0));

    // Shapes in touch can have several ways out that are as good. Backing off along any of them opens a gap as fast.
    if (truth > TIES) EXPECT(precise_dot(precise_from(manifold.normal), direction) > 0.998);
    double back = 0.05 - fmin(truth, 0);
    Placed backed = {b->shape, {vec_add_scaled(b->pose.position, manifold.normal, (float)back), b->pose.rotation}};
    double opened =
        fmax(solid_separation(a, &backed, NULL), solid_separation_along(a, &backed, precise_from(manifold.normal)));
    EXPECT(opened > truth + 0.998 * back - ties);
    if (truth > -0.01) check_points(a, b, &manifold);
}

// With a cache, the last way out is kept while it is under 3 mm deep, even if a shorter one has opened. Two cylinders
// likewise keep one that a closed form gives, without a search of their rims.
static void check_pair(const Placed *a, const Placed *b, CollideCache *cache) {
    Precise direction;
    double truth = solid_separation(a, b, &direction);
    double trusting = truth < TIES && truth > -0.003 ? TIES + 0.003 + truth : TIES;
    bool cylinders = a->shape->type == SHAPE_CYLINDER && b->shape->type == SHAPE_CYLINDER;
    check_call(a, b, &(CollideCache){0}, truth, direction, cylinders ? trusting : TIES);
    check_call(a, b, cache, truth, direction, trusting);
}

// A third are square to the axes, and a third nearly so, which is where ties and parallel edges are.
static Quat awkward_rotation(Random *random, uint32_t kind) {
    if (kind == 0) return solid_rotation(random);
    const Vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    Vec3 axis = axes[random_below(random, 3)], wobble = solid_direction(random);
    Quat square = solid_turn(axis, (float)random_below(random, 8) * PI / 4);
    return kind == 1 ? square : quat_multiply(square, solid_turn(wobble, powf(10, random_between(random, -6, -1))));
}

static void move_to_gap(const Placed *a, Placed *b, double gap) {
    Precise direction;
    double separation = solid_separation(a, b, &direction);
    b->pose.position = vec_add(b->pose.position, precise_round(precise_scale(direction, gap - separation)));
}

TEST_ROUNDS(every_pair_matches_brute_force, PAIR_KINDS) {
    Random random = {(uint64_t)_i};
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        Shape *first = solid_random(&random, solid_type(_i / SOLID_TYPES)),
              *second = solid_random(&random, solid_type(_i % SOLID_TYPES));
        Placed a = {first, {vec_scale(solid_direction(&random), 0.1F), QUAT_IDENTITY}}, b = {second, POSE_IDENTITY};
        a.pose.rotation = awkward_rotation(&random, trial % 3);
        b.pose.rotation = awkward_rotation(&random, trial % 3);
        b.pose.position = solid_direction(&random);
        b.pose.position = vec_scale(b.pose.position, random_between(&random, 0, 1.5F));
        CollideCache cache = {0};
        check_pair(&a, &b, &cache);
        move_to_gap(&a, &b, random_between(&random, 0, 0.03F));
        check_pair(&a, &b, &cache);
        move_to_gap(&a, &b, -powf(10, random_between(&random, -6, -2)));
        check_pair(&a, &b, &cache);
        a.pose.rotation = quat_multiply(solid_turn(solid_direction(&random), 0.03F), a.pose.rotation);
        check_pair(&a, &b, &cache);
        shape_release(first);
        shape_release(second);
    }
}
END_TEST

TEST_ROUNDS(shapes_in_the_same_place_get_a_way_out, PAIR_KINDS) {
    Random random = {100 + (uint64_t)_i}, twin = random;
    Shape *first = solid_random(&random, solid_type(_i / SOLID_TYPES)),
          *second = solid_random(&twin, solid_type(_i % SOLID_TYPES));
    Placed a = {first, POSE_IDENTITY}, b = {second, POSE_IDENTITY};
    Manifold manifold;
    collide_convex(&a, &b, MARGIN, &(CollideCache){0}, &manifold);
    EXPECT(manifold.count > 0);
    double depth = -solid_separation_along(&a, &b, precise_from(manifold.normal));
    EXPECT_NEAR(depth, -solid_separation(&a, &b, NULL), TIES);
    shape_release(first);
    shape_release(second);
}
END_TEST

TEST_ROUNDS(a_wide_gap_gets_a_useful_bound, PAIR_KINDS) {
    Random random = {200 + (uint64_t)_i};
    for (int trial = 0; trial < 30; trial++) {
        Shape *first = solid_random(&random, solid_type(_i / SOLID_TYPES)),
              *second = solid_random(&random, solid_type(_i % SOLID_TYPES));
        Placed a = {first, POSE_IDENTITY}, b = {second, {vec_scale(solid_direction(&random), 10), QUAT_IDENTITY}};
        b.pose.rotation = solid_rotation(&random);
        Manifold manifold;
        float gap = collide_convex(&a, &b, MARGIN, &(CollideCache){0}, &manifold);
        double truth = solid_separation(&a, &b, NULL);
        EXPECT(manifold.count == 0 && gap <= truth + ROUNDING && gap > 0.5 * truth);
        shape_release(first);
        shape_release(second);
    }
}
END_TEST

TEST_ROUNDS(a_vast_ground_is_as_exact_as_a_small_one, SOLID_TYPES) {
    Random random = {300 + (uint64_t)_i};
    Shape *vast = shape_box((Vec3){10000, 2048, 10000});
    for (int trial = 0; trial < 200; trial++) {
        Shape *shape = solid_random(&random, solid_type(_i));
        Placed a = {shape, {{0, 0, 0}, solid_rotation(&random)}}, ground = {vast, {{0, -2048, 0}, QUAT_IDENTITY}};
        ground.pose.position.x = random_between(&random, -9000, 9000);
        ground.pose.position.z = random_between(&random, -9000, 9000);
        float height = trial % 10 ? random_between(&random, -0.01F, 0.019F) : random_between(&random, -3, 3);
        a.pose.position.y = height - shape_bounds(shape, a.pose).low.y;
        Manifold manifold;
        float found = collide_convex(&a, &ground, MARGIN, &(CollideCache){0}, &manifold);
        EXPECT((manifold.count > 0) == (height < MARGIN));
        if (manifold.count) {
            EXPECT_VEC(manifold.normal, ((Vec3){0, -1, 0}), 1e-6);
            found = INFINITY;
        }
        for (uint32_t i = 0; i < manifold.count; i++) found = float_min(found, manifold.points[i].separation);
        EXPECT_NEAR(found, height, 5e-6);
        shape_release(shape);
    }
    shape_release(vast);
}
END_TEST

TEST_ROUNDS(a_cache_from_other_shapes_does_no_harm, PAIR_KINDS) {
    Random random = {400 + (uint64_t)_i};
    CollideCache cache = {0};
    for (int trial = 0; trial < 50; trial++) {
        Shape *first = solid_random(&random, solid_type(_i / SOLID_TYPES)),
              *second = solid_random(&random, solid_type(_i % SOLID_TYPES));
        Placed a = {first, POSE_IDENTITY}, b = {second, {solid_direction(&random), QUAT_IDENTITY}};
        b.pose.rotation = solid_rotation(&random);
        move_to_gap(&a, &b, random_between(&random, -0.005F, 0.02F));
        check_pair(&a, &b, &cache);
        shape_release(first);
        shape_release(second);
    }
}
END_TEST
