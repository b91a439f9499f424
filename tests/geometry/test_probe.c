#include "daemon/geometry/mesh.h"
#include "daemon/geometry/probe/landing.h"
#include "tests/geometry/solids.h"

#include <stdlib.h>

enum { PRISM_SIDES = 12 };

static const Vec3 DOWN = {0, -1, 0}, UP = {0, 1, 0}, EAST = {1, 0, 0};
static int64_t work = INT64_MAX;

static Probe probe_at(const Shape *shape, Pose pose) {
    return (Probe){shape, precise_from(pose.position), pose.rotation, NULL, &work};
}

static Probe upright(const Shape *shape, double x, double y, double z) {
    return (Probe){shape, {x, y, z}, QUAT_IDENTITY, NULL, &work};
}

static Shape *any_solid(Random *random, uint32_t type) {
    if (type <= SHAPE_HULL) return solid_random(random, (ShapeType)type);
    return shape_cylinder(random_between(random, 0.2F, 0.8F), random_between(random, 0.1F, 0.8F));
}

// Each reaches 0.5 up and down.
static Shape *unit_solid(uint32_t type) {
    switch (type) {
    case SHAPE_SPHERE: return shape_sphere(0.5F);
    case SHAPE_CAPSULE: return shape_capsule(0.25F, 0.25F);
    case SHAPE_BOX: return shape_box((Vec3){0.5F, 0.5F, 0.5F});
    case SHAPE_HULL: return solid_box_hull((Vec3){0.5F, 0.5F, 0.5F});
    default: return shape_cylinder(0.5F, 0.5F);
    }
}

// For a cylinder, a prism inside it, since brute force needs corners.
static Shape *with_corners(Shape *shape) {
    if (shape->type != SHAPE_CYLINDER) return shape_retain(shape);
    Vec3 points[2 * PRISM_SIDES];
    for (int i = 0; i < 2 * PRISM_SIDES; i++) {
        float angle = (float)(i % PRISM_SIDES) * 2 * PI / PRISM_SIDES, radius = shape->cylinder_radius;
        points[i] = (Vec3){radius * cosf(angle), i < PRISM_SIDES ? shape->half_height : -shape->half_height,
                           radius * sinf(angle)};
    }
    return shape_hull(points, 2 * PRISM_SIDES, &(ShapeError){0});
}

static double reach_along(const Shape *shape, Pose pose, Vec3 direction) {
    Vec3 own = quat_unrotate(pose.rotation, direction);
    double reach = shape->radius + shape->half_height * fabsf(own.y) + shape->cylinder_radius * hypotf(own.x, own.z);
    ShapeSurface surface = shape_surface(shape);
    for (uint32_t i = 0; i < surface.vertex_count; i++)
        reach = fmax(i ? reach : -INFINITY, vec_dot(surface.vertices[i], own));
    return reach + vec_dot(pose.position, direction);
}

// Between the shadows on a line, with the probe on the side that the line points to.
static double gap_along(const Shape *probe, Pose pose, const Shape *target, Vec3 direction) {
    return -reach_along(probe, pose, vec_negate(direction)) - reach_along(target, POSE_IDENTITY, direction);
}

static double distance_from(const Shape *shape, Pose pose, Vec3 point) {
    Probe at = probe_at(NULL, (Pose){pose_unapply(pose, point), QUAT_IDENTITY});
    ProbeHit hit;
    EXPECT(probe_closest(&at, INFINITY, shape, &hit));
    return hit.distance - hit.depth;
}

// A plane that touches both, and a point on both, prove that a hit is the first.
TEST_ROUNDS(a_sweep_stops_where_two_solids_first_touch, SOLID_TYPES) {
    Random random = {1 + (uint64_t)_i};
    uint32_t hits = 0;
    for (uint32_t round = 0; round < 200; round++) {
        Shape *shape = any_solid(&random, (uint32_t)_i), *target = any_solid(&random, round % SOLID_TYPES);
        Pose pose = {vec_scale(solid_direction(&random), 5), solid_rotation(&random)};
        Vec3 direction = vec_normalize(vec_sub(solid_direction(&random), pose.position));
        Probe probe = probe_at(shape, pose);
        ProbeHit hit, again;
        if (probe_sweep(&probe, direction, 100, target, &hit)) {
            hits++;
            Pose there = {vec_add_scaled(pose.position, direction, hit.distance), pose.rotation};
            Vec3 point = vec_add(pose.position, precise_round(hit.point));
            EXPECT(!hit.started_inside && vec_dot(hit.normal, direction) < 0);
            EXPECT_NEAR(gap_along(shape, there, target, hit.normal), 0, 5e-6);
            EXPECT_NEAR(distance_from(target, POSE_IDENTITY, point), 0, 5e-6);
            EXPECT_NEAR(distance_from(shape, there, point), 0, 2e-5 / -vec_dot(hit.normal, direction));
            EXPECT(probe_sweep(&probe, direction, hit.distance, target, &again) && again.distance == hit.distance);
            EXPECT(!probe_sweep(&probe, direction, nextafterf(hit.distance, 0), target, &again));
        } else {
            Shape *inner = with_corners(shape), *inner_target = with_corners(target);
            Pose there = {vec_add_scaled(pose.position, direction, -vec_dot(pose.position, direction)), pose.rotation};
            EXPECT(solid_separation(&(Placed){inner, there}, &(Placed){inner_target, POSE_IDENTITY}, &(Precise){0}) >
                   -2e-5);
            shape_release(inner), shape_release(inner_target);
        }
        shape_release(shape), shape_release(target);
    }
    EXPECT(hits > 50 && hits < 200);
}
END_TEST

static void expect_no_shorter_way(Random *random, const Shape *shape, Pose pose, const Shape *target,
                                  const ProbeHit *hit) {
    for (int i = 0; i < 60; i++) {
        Vec3 other = vec_normalize(
            vec_add_scaled(hit->normal, solid_direction(random), i % 3 ? (i % 3 == 1 ? 0.02F : 0.3F) : 5));
        EXPECT(-gap_along(shape, pose, target, other) > hit->depth - 1e-5);
    }
}

TEST_ROUNDS(an_overlap_gives_the_shortest_way_out, SOLID_TYPES) {
    Random random = {11 + (uint64_t)_i};
    uint32_t overlaps = 0;
    for (uint32_t round = 0; round < 100; round++) {
        Shape *shape = any_solid(&random, (uint32_t)_i), *target = any_solid(&random, round % SOLID_TYPES);
        Shape *inner = with_corners(shape), *inner_target = with_corners(target);
        Pose pose = {vec_scale(solid_direction(&random), random_between(&random, 0, 1.6F)), solid_rotation(&random)};
        pose.position = vec_add(pose.position, vec_sub(target->centroid, quat_rotate(pose.rotation, shape->centroid)));
        double separation =
            solid_separation(&(Placed){inner, pose}, &(Placed){inner_target, POSE_IDENTITY}, &(Precise){0});
        Probe probe = probe_at(shape, pose);
        ProbeHit hit, swept;
        if (probe_overlap(&probe, true, target, &hit)) {
            overlaps++;
            if (inner == shape && inner_target == target) EXPECT_NEAR(hit.depth, -separation, 1e-5);
            EXPECT_NEAR(gap_along(shape, pose, target, hit.normal), -hit.depth, 5e-6);
            expect_no_shorter_way(&random, shape, pose, target, &hit);
            EXPECT_NEAR(distance_from(target, POSE_IDENTITY, vec_add(pose.position, precise_round(hit.point))), 0,
                        5e-6);
            EXPECT(probe_sweep(&probe, UP, 0, target, &swept) && swept.started_inside && swept.distance == 0);
            EXPECT_VEC(swept.normal, hit.normal, 0);
        } else {
            EXPECT(separation > -2e-5);
        }
        shape_release(shape), shape_release(target), shape_release(inner), shape_release(inner_target);
    }
    EXPECT(overlaps > 30 && overlaps < 100);
}
END_TEST

TEST_ROUNDS(the_closest_point_is_as_far_as_the_surface, SOLID_TYPES) {
    Random random = {21 + (uint64_t)_i};
    for (int round = 0; round < 200; round++) {
        Shape *target = any_solid(&random, (uint32_t)_i);
        Vec3 p = vec_scale(solid_direction(&random), random_between(&random, 0, 1.5F));
        double side = hypotf(p.x, p.z) - target->cylinder_radius, cap = fabsf(p.y) - target->half_height;
        double height = target->type != SHAPE_CYLINDER ? solid_height(&(Placed){target, POSE_IDENTITY}, p)
                        : side > 0 && cap > 0          ? hypot(side, cap)
                                                       : fmax(side, cap);
        Probe at = probe_at(NULL, (Pose){p, QUAT_IDENTITY});
        ProbeHit hit;
        EXPECT(probe_closest(&at, 10, target, &hit) && hit.started_inside == (height < 0));
        EXPECT_NEAR(hit.distance - hit.depth, height, 5e-6);
        EXPECT_VEC(precise_round(hit.point), vec_scale(hit.normal, -hit.distance), 1e-6);
        EXPECT_NEAR(vec_dot(p, hit.normal) - reach_along(target, POSE_IDENTITY, hit.normal), height, 1e-5);
        shape_release(target);
    }
}
END_TEST

// Each pair is about one centre, where many ways out tie.
TEST_ROUNDS(concentric_solids_have_a_way_out, SOLID_TYPES) {
    static const float HALF_WIDTHS[SOLID_TYPES] = {0.5F, 0.25F, 0.5F, 0.5F, 0.5F};
    Shape *shape = unit_solid((uint32_t)_i), *pipe = shape_cylinder(0.2F, 3);
    Probe probe = upright(shape, 0, 0, 0);
    ProbeHit hit;
    for (uint32_t type = 0; type <= SOLID_TYPES; type++) {
        Shape *target = type < SOLID_TYPES ? unit_solid(type) : pipe;
        EXPECT(probe_overlap(&probe, true, target, &hit));
        EXPECT_NEAR(vec_length(hit.normal), 1, 1e-6);
        EXPECT_NEAR(hit.depth, HALF_WIDTHS[_i] + (type < SOLID_TYPES ? HALF_WIDTHS[type] : 0.2), 1e-5);
        shape_release(target);
    }
    shape_release(shape);
}
END_TEST

static Shape *field_of(Random *random, uint32_t side, float spacing, float roughness) {
    float *heights = calloc((size_t)side * side, sizeof *heights);
    for (uint32_t i = 0; i < side * side; i++) heights[i] = random_between(random, -roughness, roughness);
    Shape *field =
        shape_heightfield(&(HeightSamples){side, side, spacing, spacing, .heights = heights}, &(ShapeError){0});
    free(heights);
    return field;
}

TEST_ROUNDS(a_shape_slides_over_what_it_touches_and_its_seams, SOLID_TYPES) {
    Shape *shape = unit_solid((uint32_t)_i), *block = shape_box((Vec3){2, 1, 2}),
          *floor = field_of(&(Random){0}, 40, 0.25F, 0);
    Probe on_block = upright(shape, 0, 1.5, 0), beside = upright(shape, -5, 1.5, 0),
          on_floor = upright(shape, 1, 0.5, 1);
    ProbeHit hit;
    EXPECT(!probe_overlap(&on_block, false, block, &hit) && !probe_overlap(&on_floor, false, floor, &hit));
    EXPECT(!probe_sweep(&on_block, EAST, 100, block, &hit) && !probe_sweep(&beside, EAST, 100, block, &hit));
    EXPECT(!probe_sweep(&on_floor, (Vec3){0.6F, 0, 0.8F}, 100, floor, &hit) &&
           !probe_sweep(&on_floor, UP, 100, floor, &hit));
    EXPECT(probe_sweep(&on_block, DOWN, 100, block, &hit) && !hit.started_inside);
    EXPECT_NEAR(hit.distance, 0, 1e-7);
    EXPECT(probe_sweep(&on_floor, DOWN, 100, floor, &hit) && !hit.started_inside);
    EXPECT_VEC(hit.normal, UP, 1e-6);

    on_floor.position.y = 0.4;
    EXPECT(probe_sweep(&on_floor, UP, 100, floor, &hit) && hit.started_inside);
    EXPECT_NEAR(hit.depth, 0.1, 1e-6);
    EXPECT_VEC(hit.normal, UP, 1e-6);
    on_floor.position.y = -2;
    EXPECT(!probe_sweep(&on_floor, (Vec3){0.6F, 0.8F, 0}, 100, floor, &hit));
    shape_release(shape), shape_release(block), shape_release(floor);
}
END_TEST

TEST_ROUNDS(a_vast_target_and_a_long_way_cost_no_precision, SOLID_TYPES) {
    Random random = {31};
    Shape *shape = unit_solid((uint32_t)_i);
    Shape *targets[] = {shape_box((Vec3){1e6F, 1e6F, 1e6F}), shape_cylinder(1e6F, 1e6F), field_of(&random, 2, 1e6F, 0)};
    for (int round = 0; round < 90; round++) {
        double top = round % 3 < 2 ? 1e6 : 0, clearance = round % 2 ? 1.25 : 65536;
        Probe probe =
            upright(shape, random_between(&random, 1e5F, 6e5F), top + clearance, random_between(&random, 1e5F, 6e5F));
        probe.rotation = solid_rotation(&random);
        double drop = clearance - reach_along(shape, (Pose){.rotation = probe.rotation}, DOWN);
        ProbeHit hit;
        EXPECT(probe_sweep(&probe, (Vec3){0.6F, -0.8F, 0}, 1e8F, targets[round % 3], &hit));
        EXPECT_NEAR(hit.distance, drop / 0.8F, 1e-6 + drop * 1e-7);
        EXPECT_VEC(hit.normal, UP, 1e-6);
    }
    for (int i = 0; i < 3; i++) shape_release(targets[i]);
    shape_release(shape);
}
END_TEST

enum { SIDE = 11, TRIANGLES = 2 * (SIDE - 1) * (SIDE - 1) };

// One rough ground as a heightfield, as a mesh, and as a mesh for each triangle.
typedef struct {
    Shape *wholes[2], *parts[TRIANGLES];
} Ground;

static Ground ground_of(Random *random) {
    Ground ground = {.wholes = {field_of(random, SIDE, 0.5F, 0.4F)}};
    Vec3 vertices[SIDE * SIDE];
    uint32_t corners[TRIANGLES][3];
    for (uint32_t row = 0, i = 0, count = 0; row < SIDE; row++) {
        for (uint32_t column = 0; column < SIDE; column++, i++) {
            vertices[i] =
                (Vec3){0.5F * (float)column, mesh_samples(ground.wholes[0]->mesh)->heights[i], 0.5F * (float)row};
            for (uint32_t half = 0; half < 2 && row && column; half++, count++) {
                corners[count][0] = half ? i : i - SIDE - 1;
                corners[count][1] = half ? i - SIDE : i - 1;
                corners[count][2] = half ? i - 1 : i - SIDE;
            }
        }
    }
    ground.wholes[1] = shape_mesh(vertices, SIDE * SIDE, corners[0], TRIANGLES, &(ShapeError){0});
    for (int i = 0; i < TRIANGLES; i++) {
        Vec3 own[] = {vertices[corners[i][0]], vertices[corners[i][1]], vertices[corners[i][2]]};
        ground.parts[i] = shape_mesh(own, 3, (uint32_t[]){0, 1, 2}, 1, &(ShapeError){0});
    }
    return ground;
}

TEST_ROUNDS(a_mesh_answers_as_the_best_of_its_triangles, SOLID_TYPES) {
    Random random = {41 + (uint64_t)_i};
    Ground ground = ground_of(&random);
    for (int round = 0; round < 60; round++) {
        Shape *shape = any_solid(&random, (uint32_t)_i);
        Pose pose = {
            {random_between(&random, 0, 5), random_between(&random, 0.5F, 2.5F), random_between(&random, 0, 5)},
            solid_rotation(&random)};
        pose.position = vec_sub(pose.position, quat_rotate(pose.rotation, shape->centroid));
        Vec3 direction = vec_normalize(vec_add(solid_direction(&random), DOWN));
        Probe probe = probe_at(shape, pose);
        ProbeHit hit;
        float first = 100, deepest = 0, nearest = 100;
        for (int i = 0; i < TRIANGLES; i++) {
            if (probe_sweep(&probe, direction, 100, ground.parts[i], &hit)) first = float_min(first, hit.distance);
            if (probe_overlap(&probe, true, ground.parts[i], &hit)) deepest = float_max(deepest, hit.depth);
            if (probe_closest(&probe, 100, ground.parts[i], &hit)) nearest = float_min(nearest, hit.distance);
        }
        for (int i = 0; i < 2; i++) {
            EXPECT_NEAR(probe_overlap(&probe, true, ground.wholes[i], &hit) ? hit.depth : 0, deepest, 1e-6);
            EXPECT_NEAR(probe_closest(&probe, 100, ground.wholes[i], &hit) ? hit.distance : 100, nearest, 1e-6);
            EXPECT_NEAR(probe_sweep(&probe, direction, 100, ground.wholes[i], &hit) ? hit.distance : 100, first, 1e-6);
            if (first == 0 || first == 100) continue;
            Pose there = {vec_add_scaled(pose.position, direction, hit.distance), pose.rotation};
            EXPECT_NEAR(gap_along(shape, there, ground.parts[hit.triangle], hit.normal), 0, 5e-6);
            // Near the rim, it may have come in under the ground.
            Vec3 middle = pose_apply(there, shape->centroid);
            if (fabsf(middle.x - 2.5F) > 1.5F || fabsf(middle.z - 2.5F) > 1.5F) continue;
            Probe short_of = probe_at(shape, (Pose){vec_add_scaled(there.position, direction, -1e-3F), pose.rotation});
            EXPECT(!probe_overlap(&short_of, false, ground.wholes[i], &hit));
        }
        shape_release(shape);
    }
    for (int i = 0; i < TRIANGLES; i++) shape_release(ground.parts[i]);
    for (int i = 0; i < 2; i++) shape_release(ground.wholes[i]);
}
END_TEST

// The second round is square to the axes and on a grid, where features tie and pass flush with each other.
static Vec3 any_corner(Random *random, bool square) {
    Vec3 p = {random_between(random, -1, 1), random_between(random, -0.4F, 0.4F), random_between(random, -1, 1)};
    return square ? (Vec3){roundf(4 * p.x) / 4, roundf(2 * p.y) / 4, roundf(4 * p.z) / 4} : p;
}

TEST_ROUNDS(a_cylinder_lands_on_a_triangle_where_a_search_finds, 2) {
    static const Quat square_turns[] = {{0, 0, 0, 1}, {0.5F, 0.5F, 0.5F, 0.5F}, {0.5F, 0.5F, 0.5F, -0.5F}};
    Random random = {53};
    Shape *shape = shape_cylinder(0.5F, 0.25F), *field = field_of(&random, 2, 1, 0);
    int outcomes[LANDING_GRAZES + 1] = {0};
    for (int round = 0; round < 3000; round++) {
        Probe probe = probe_at(shape, (Pose){{0, 0, 0}, _i ? square_turns[round % 3] : solid_rotation(&random)});
        Precise way = precise_from(_i ? DOWN : vec_normalize(vec_add_scaled(DOWN, solid_direction(&random), 0.4F)));
        Precise corners[3];
        for (int i = 0; i < 3; i++) corners[i] = precise_from(vec_add_scaled(any_corner(&random, _i), DOWN, 2));
        Precise area = triangle_area(corners);
        if (precise_dot(area, way) >= 0 || precise_dot(precise_normalize(area), corners[0]) > -0.6) continue;
        Couple couple = couple_of(&probe, field);
        couple.corners = corners;
        ProbeHit direct, searched;
        Landing landing = cylinder_land(&couple, way, &direct, &(double){0});
        outcomes[landing]++;
        if (landing == LANDING_GRAZES) continue;
        EXPECT(couple_sweep(&couple, way, 100, &searched, &(double){0}) == (landing == LANDING_HITS));
        if (landing == LANDING_MISSES) continue;
        EXPECT_NEAR(direct.distance, searched.distance, 2e-5);
        EXPECT(_i || vec_length(vec_sub(direct.normal, searched.normal)) < 0.01F);
        EXPECT(_i || vec_length(position_sub(direct.point, searched.point)) < 0.01F);
    }
    EXPECT(outcomes[LANDING_HITS] > 500 && outcomes[LANDING_MISSES] > 50 && outcomes[LANDING_GRAZES] < 100);
    shape_release(shape);
    shape_release(field);
}
END_TEST
