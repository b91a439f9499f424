// Soft bodies against each other, and against themselves.
#include "daemon/geometry/nearest.h"
#include "daemon/physics/api/crossing.h"
#include "daemon/physics/soft/soft.h"
#include "tests/physics/softs.h"

enum { MOST_PARTICLES = 256 };

static Quat turn_about(Vec3 axis, float angle) {
    Vec3 part = vec_scale(vec_normalize(axis), sinf(angle / 2));
    return (Quat){part.x, part.y, part.z, cosf(angle / 2)};
}

static BodyId add_turned(Lab *lab, Fabric *fabric, SoftMaterial material, Position position, Quat rotation) {
    BodyId id = add_soft(lab->world, fabric, material, position);
    body_teleport(lab->world, id, position, rotation, false);
    return id;
}

static void throw(Lab * lab, BodyId id, Vec3 velocity) {
    body_set_velocity(lab->world, id, velocity, (Vec3){0, 0, 0});
}

static float mass_of(const Lab *lab, BodyId id) {
    return soft_of(lab->world, slot_of_id(id))->mass;
}

static Fabric *small_fabric(FabricKind kind) {
    if (kind == FABRIC_ROPE) return rope_fabric(0.6F, 6);
    return kind == FABRIC_SHEET ? grid_fabric(0.5F, 4) : box_fabric((Vec3){0.3F, 0.3F, 0.3F}, 2, 2, 2);
}

// How many of one's edges go through the other's triangles.
static uint32_t count_cuts(const Lab *lab, BodyId by, BodyId of) {
    const Fabric *edges = soft_fabric(lab->world, by), *faces = soft_fabric(lab->world, of);
    Vec3 a[MOST_PARTICLES], b[MOST_PARTICLES];
    Vec3 offset =
        position_sub(soft_read_particles(lab->world, by, a, NULL), soft_read_particles(lab->world, of, b, NULL));
    uint32_t count = 0;
    for (const FabricEdge *edge = edges->edges; edge < edges->edges + edges->edge_count; edge++) {
        Vec3 from = vec_add(a[edge->particles[0]], offset), to = vec_add(a[edge->particles[1]], offset);
        for (const FabricTriangle *face = faces->triangles; face < faces->triangles + faces->triangle_count; face++)
            count += segment_cuts_triangle(
                from, to, (Vec3[]){b[face->particles[0]], b[face->particles[1]], b[face->particles[2]]});
    }
    return count;
}

static bool are_apart(const Lab *lab, BodyId a, BodyId b) {
    return count_cuts(lab, a, b) + count_cuts(lab, b, a) == 0;
}

// Of equal masses, so they go on together if they do not bounce, and exchange their velocities at the most.
TEST_ROUNDS(any_two_kinds_meet_and_keep_their_momentum, 9) {
    Lab lab = lab_open_weightless();
    FabricKind first = (FabricKind)(_i % 3), second = (FabricKind)(_i / 3);
    BodyId a = add_soft(lab.world, small_fabric(first), airless(first), (Position){9000, 0, 0});
    BodyId b = add_turned(&lab, small_fabric(second), airless(second), (Position){9000.02, 0.4, 0.01},
                          turn_about((Vec3){0, 1, 0}, 1.2F));
    body_set_mass(lab.world, a, 1), body_set_mass(lab.world, b, 1);
    throw(&lab, b, (Vec3){0, -3, 0});
    lab_run(&lab, 20);
    EXPECT_VEC_NEAR(vec_add(lab_state(&lab, a).velocity, lab_state(&lab, b).velocity), ((Vec3){0, -3, 0}), 1e-3);
    EXPECT(lab_state(&lab, a).velocity.y < -0.5F && are_apart(&lab, a, b));
    EXPECT(lab_kinetic_energy(&lab, a) + lab_kinetic_energy(&lab, b) < 4.5);
    lab_close(&lab);
}

TEST_ROUNDS(rules_let_bodies_through_and_wake_them, 3) {
    Lab lab = lab_open();
    BodyId shelf = add_soft(lab.world, grid_fabric(1, 2), airless(FABRIC_SHEET), (Position){0, 0, 0});
    soft_pin(lab.world, shelf, NULL, 9, NULL, 0);
    BodyId cloth = add_soft(lab.world, grid_fabric(0.5F, 3), airless(FABRIC_SHEET), (Position){0, 0.05, 0});
    body_set_layer(lab.world, cloth, 1);
    lab_run(&lab, 60);
    EXPECT(lab_state(&lab, cloth).asleep);
    EXPECT_NEAR(lab_place(&lab, cloth).y, 2 * airless(FABRIC_SHEET).radius, 2e-4);
    EXPECT_NEAR(soft_read(lab.world, shelf).pin_force.y, -GRAVITY * (mass_of(&lab, shelf) + mass_of(&lab, cloth)),
                0.02);
    if (_i == 0) layer_set_collide(lab.world, 0, 1, false);
    if (_i == 1) pair_set_collide(lab.world, shelf, cloth, false);
    if (_i == 2) LAB_SET_OPTION(&lab, shelf, ghost, true);
    lab_run(&lab, 20);
    EXPECT(lab_place(&lab, cloth).y < -0.4F);
    lab_close(&lab);
}

static uint64_t hash_of_a_heap(uint32_t threads, Simd simd) {
    Lab lab = lab_open_with(threads, simd);
    for (uint32_t i = 0; i < 6; i++) {
        FabricKind kind = (FabricKind)(i % 3);
        SoftMaterial material = airless(kind);
        material.self_collision = true;
        BodyId id = add_turned(&lab, small_fabric(kind), material, (Position){0, 0.22 * i, 0},
                               turn_about((Vec3){0.1F, 1, 0}, (float)i));
        throw(&lab, id, (Vec3){0, -(float)i, 0});
    }
    // This makes their bundle large enough for a team.
    BodyId floor = add_soft(lab.world, grid_fabric(9, 91), airless(FABRIC_SHEET), (Position){0, -0.05, 0});
    soft_pin(lab.world, floor, NULL, 92 * 92, NULL, 0);
    lab_run(&lab, 10);
    uint64_t hash = world_hash(lab.world);
    lab_close(&lab);
    return hash;
}

TEST(a_heap_is_the_same_on_any_threads_and_lanes) {
    EXPECT(hash_of_a_heap(1, SIMD_SCALAR) == hash_of_a_heap(3, simd_best()));
}
