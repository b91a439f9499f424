#include "daemon/geometry/cast.h"
#include "tests/geometry/solids.h"

#define HALF_CUBE ((Vec3){0.5F, 0.5F, 0.5F})

static Sweep straight(const Shape *shape, Quat rotation, Vec3 translation) {
    return (Sweep){shape, POSE_IDENTITY, translation, rotation, rotation};
}

static Placed sweep_at(const Sweep *sweep, float t) {
    Quat a = sweep->start, b = sweep->end;
    Quat blend = {a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t, a.z + (b.z - a.z) * t, a.w + (b.w - a.w) * t};
    return (Placed){sweep->shape,
                    pose_compose((Pose){vec_scale(sweep->translation, t), quat_normalize(blend)}, sweep->local)};
}

static double gap_at(const Sweep *sweep, float t, const Placed *target) {
    Placed moved = sweep_at(sweep, t);
    return solid_separation(&moved, target, NULL);
}

static float expect_stop(const Sweep *sweep, const Placed *target) {
    float share = sweep_convex(sweep, target, 1);
    EXPECT(share < 1);
    EXPECT_NEAR(gap_at(sweep, share, target), SWEEP_GAP / 2, SWEEP_GAP / 2);
    return share;
}

TEST(a_bullet_stops_before_a_thin_wall) {
    Shape *ball = shape_sphere(0.01F), *wall = shape_box((Vec3){0.01F, 5, 5});
    Sweep sweep = straight(ball, QUAT_IDENTITY, (Vec3){5, 0, 0});
    for (int i = 1; i < 100; i++) {
        Placed target = {wall, {{0.05F * (float)i, 1, 2}, QUAT_IDENTITY}};
        float share = expect_stop(&sweep, &target);
        EXPECT(5 * share < target.pose.position.x);
        EXPECT(sweep_convex(&sweep, &target, share / 2) == share / 2);
    }
    EXPECT(sweep_convex(&sweep, &(Placed){wall, {{2, 5.013F, 0}, QUAT_IDENTITY}}, 1) == 1);
    shape_release(ball);
    shape_release(wall);
}
END_TEST

TEST_ROUNDS(a_tilted_slab_stops_on_its_lowest_edge, 2) {
    Vec3 half = {1, 0.015F, 1};
    Shape *slab = _i ? solid_box_hull(half) : shape_box(half), *ground = shape_box((Vec3){5000, 1, 5000});
    for (int degrees = 0; degrees <= 45; degrees += 5) {
        Sweep sweep = straight(slab, solid_turn((Vec3){0, 0, 1}, (float)degrees * PI / 180), (Vec3){0, -0.33F, 0});
        float lowest = shape_bounds(slab, sweep_at(&sweep, 0).pose).low.y;
        Placed target = {ground, {{3000, lowest - 1.1F, -4000}, QUAT_IDENTITY}};
        expect_stop(&sweep, &target);
        sweep.end = quat_multiply(solid_turn((Vec3){1, 0, 1}, 0.7F), sweep.start);
        expect_stop(&sweep, &target);
    }
    shape_release(slab);
    shape_release(ground);
}
END_TEST

TEST(a_spinning_rod_hits_a_post_between_ticks) {
    Shape *rod = shape_capsule(0.01F, 1), *post = shape_sphere(0.01F);
    Sweep sweep = {rod, POSE_IDENTITY, {0, 0, 0}, QUAT_IDENTITY, solid_turn((Vec3){0, 0, 1}, 2)};
    EXPECT(expect_stop(&sweep, &(Placed){post, {{-0.9F * sinf(1), 0.9F * cosf(1), 0}, QUAT_IDENTITY}}) < 0.5F);
    shape_release(rod);
    shape_release(post);
}
END_TEST

TEST_ROUNDS(sliding_over_a_floor_and_its_seams_is_not_stopped, SOLID_TYPES) {
    Shape *shapes[] = {shape_sphere(0.5F), shape_capsule(0.2F, 0.3F), shape_box(HALF_CUBE), solid_box_hull(HALF_CUBE),
                       shape_cylinder(0.5F, 0.5F)};
    Shape *tile = shape_box((Vec3){1, 1, 1});
    Sweep sweep = straight(shapes[_i], solid_turn((Vec3){0, 1, 0}, 0.4F), (Vec3){3, -0.0005F, 0.3F});
    sweep.end = solid_turn((Vec3){0, 1, 0}, 0.9F);
    for (int i = 0; i < 9; i++) {
        int along = i % 3, across = i / 3 - 1;
        Placed target = {tile, {{2 * (float)along, -1.499F, 2 * (float)across + 0.8F}, QUAT_IDENTITY}};
        EXPECT(sweep_convex(&sweep, &target, 1) == 1);
    }
    expect_stop(&sweep, &(Placed){tile, {{2, -1.49F, 0}, QUAT_IDENTITY}});
    for (int i = 0; i < SOLID_TYPES; i++) shape_release(shapes[i]);
    shape_release(tile);
}
END_TEST

TEST(a_spinning_wheel_passes_close_over_a_floor_and_stops_at_a_kerb) {
    Shape *wheel = shape_cylinder(0.5F, 0.1F), *tile = shape_box((Vec3){1, 1, 1});
    Sweep sweep = straight(wheel, solid_turn((Vec3){1, 0, 0}, PI / 2), (Vec3){3, 0, 0});
    sweep.end = quat_multiply(solid_turn((Vec3){0, 0, 1}, -3), sweep.start);
    for (int millimetres = -1; millimetres < 10; millimetres++)
        EXPECT(sweep_convex(&sweep, &(Placed){tile, {{2, -1.5F - 0.001F * (float)millimetres, 0}, QUAT_IDENTITY}}, 1) ==
               1);
    // A kerb 0.2 high meets the rim 0.4 ahead of the axle.
    EXPECT_NEAR(3 * expect_stop(&sweep, &(Placed){tile, {{2, -1.3F, 0}, QUAT_IDENTITY}}), 0.6, SWEEP_GAP);
    shape_release(wheel);
    shape_release(tile);
}
END_TEST

TEST(a_shape_in_touch_may_leave_but_not_pass_through) {
    Shape *cube = shape_box(HALF_CUBE), *wall = shape_box((Vec3){0.01F, 5, 5});
    Sweep into = straight(cube, QUAT_IDENTITY, (Vec3){5, 0, 0}), away = straight(cube, QUAT_IDENTITY, (Vec3){-5, 0, 0});
    for (int i = 1; i <= 10; i++) {
        float clear = 0.05F * (float)i;
        Placed target = {wall, {{clear + 0.01F, 0, 0}, QUAT_IDENTITY}};
        EXPECT(sweep_convex(&away, &target, 1) == 1);
        EXPECT(clear - 5 * sweep_convex(&into, &target, 1) > 0.8F * float_min(clear, 0.25F));
    }
    shape_release(cube);
    shape_release(wall);
}
END_TEST

static Sweep random_sweep(Random *random, const Shape *shape) {
    Sweep sweep = straight(shape, solid_rotation(random), (Vec3){0, 0, 0});
    sweep.local.position = vec_scale(solid_direction(random), 0.2F);
    sweep.local.rotation = solid_rotation(random);
    sweep.translation = solid_direction(random);
    sweep.translation = vec_scale(sweep.translation, random_between(random, 0.5F, 5));
    Vec3 axis = solid_direction(random);
    sweep.end = quat_multiply(solid_turn(axis, random_between(random, 0, 3)), sweep.start);
    return sweep;
}

// Walks the sweep in steps that are too short to hide an overlap deeper than `depth` + 1 cm.
static void expect_no_deeper(const Sweep *sweep, float share, const Placed *target, double depth) {
    float fastest = vec_length(sweep->translation) + 4 * (sweep->shape->outer_radius + 0.5F);
    for (float t = 0; t < share;) {
        double gap = gap_at(sweep, t, target);
        EXPECT(gap > -depth);
        t += (float)(gap + depth + 0.01) / fastest;
    }
}

TEST_ROUNDS(random_sweeps_never_tunnel, SOLID_TYPES *SOLID_TYPES) {
    Random random = {(uint64_t)_i};
    int stops = 0;
    for (int trial = 0; trial < 40; trial++) {
        Shape *moving = solid_random(&random, solid_type(_i / SOLID_TYPES)),
              *still = solid_random(&random, solid_type(_i % SOLID_TYPES));
        Sweep sweep = random_sweep(&random, moving);
        Placed target = {
            still, {vec_add_scaled(vec_scale(sweep.translation, 0.7F), solid_direction(&random), 0.5F), QUAT_IDENTITY}};
        target.pose.rotation = solid_rotation(&random);
        if (gap_at(&sweep, 0, &target) > SWEEP_GAP + 1e-5) {
            float share = sweep_convex(&sweep, &target, 1);
            if (share < 1) EXPECT_NEAR(gap_at(&sweep, share, &target), SWEEP_GAP / 2, SWEEP_GAP / 2);
            expect_no_deeper(&sweep, share, &target, share < 1 ? 0 : 0.01);
            stops += share < 1;
        }
        shape_release(moving);
        shape_release(still);
    }
    EXPECT(stops > 5);
}
END_TEST
