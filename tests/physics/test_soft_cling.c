// Soft bodies against each other, and against themselves.
#include "daemon/geometry/nearest.h"
#include "daemon/physics/api/crossing.h"
#include "daemon/physics/soft/cling.h"
#include "tests/physics/softs.h"
#include "tests/physics/solids.h"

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
        for (const FabricTriangle *face = faces->triangles; face && face < faces->triangles + faces->triangle_count;
             face++)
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

// The mean height of one level of a cube's particles, each weighted by the area that it stands for.
static double level_height(const Lab *lab, BodyId cube, uint32_t divisions, uint32_t level) {
    double sum = 0;
    for (uint32_t z = 0, side = divisions + 1; z < side; z++)
        for (uint32_t x = 0; x < side; x++)
            sum += (x % divisions ? 1 : 0.5) * (z % divisions ? 1 : 0.5) *
                   soft_particle_position(lab->world, cube, x + side * (level + side * z)).y;
    return sum / (divisions * divisions);
}

// Without a Poisson's ratio, a load P anywhere on top shortens a block by P L / E A on average, and its own weight does
// by half as much as it would on top. The lower one is pinned, so that no other contact plays a part.
TEST_ROUNDS(a_cube_rests_on_another_and_compresses_it_by_its_weight, 6) {
    enum { DIVISIONS = 4 };
    const float side = 0.5F, young = 2e5F, offset = _i / 2 == 1 ? 0.07F : 0, turn = _i / 2 == 2 ? PI / 4 : 0;
    Lab lab = lab_open();
    SoftMaterial material = solid_under(_i % 2 ? SOFT_FEM : SOFT_CONSTRAINTS);
    material.young = material.stretch = young, material.poisson = material.bulk = 0, material.loss_factor = 0.35F;
    Fabric *fabric = box_fabric((Vec3){side, side, side}, DIVISIONS, DIVISIONS, DIVISIONS);
    float pitch = side + 2 * material.radius;
    BodyId lower = add_soft(lab.world, fabric_retain(fabric), material, (Position){0, pitch / 2, 0});
    for (uint32_t i = 0; i < fabric->particle_count; i++)
        if (i / (DIVISIONS + 1) % (DIVISIONS + 1) == 0) pin_particle(lab.world, lower, i);
    BodyId upper = add_turned(&lab, fabric, material, (Position){offset, 1.5 * pitch + 0.01, offset / 2},
                              turn_about((Vec3){0, 1, 0}, turn));
    EXPECT(all_sleep_within(&lab, 900));

    double weight = weight_of(&lab, upper), shortening = 1.5 * weight / (young * side);
    EXPECT_NEAR(contact_force(&lab, upper).y, weight, 0.03 * weight);
    EXPECT_VEC_NEAR(lab_place(&lab, upper), ((Vec3){offset, 1.5F * pitch, offset / 2}), 0.015);
    EXPECT(are_apart(&lab, lower, upper));
    double height = level_height(&lab, lower, DIVISIONS, DIVISIONS) - level_height(&lab, lower, DIVISIONS, 0);
    EXPECT_NEAR(side - height, shortening, 0.05 * shortening);
    lab_close(&lab);
}

TEST_ROUNDS(three_cubes_stack_on_the_ground, 2) {
    Lab lab = lab_open();
    lab_floor(&lab);
    SoftMaterial material = solid_under(_i % 2 ? SOFT_FEM : SOFT_CONSTRAINTS);
    material.young = material.stretch = 2e5F;
    BodyId cubes[3];
    for (int i = 0; i < 3; i++)
        cubes[i] = add_turned(&lab, small_fabric(FABRIC_SOLID), material, (Position){0, 0.17 + 0.33 * i, 0},
                              turn_about((Vec3){0, 1, 0}, 0.4F * (float)i));
    EXPECT(all_sleep_within(&lab, 600));
    for (int i = 0; i < 3; i++)
        EXPECT_VEC_NEAR(lab_place(&lab, cubes[i]), ((Vec3){0, 0.16F + 0.32F * (float)i, 0}), 0.015);
    EXPECT(are_apart(&lab, cubes[0], cubes[1]) && are_apart(&lab, cubes[1], cubes[2]));
    lab_close(&lab);
}

TEST_ROUNDS(an_offset_stack_of_default_cubes_soon_sleeps_where_it_was_put, 2) {
    Lab lab = lab_open();
    lab_floor(&lab);
    SoftMaterial material = solid_under(_i ? SOFT_FEM : SOFT_CONSTRAINTS);
    add_soft(lab.world, small_fabric(FABRIC_SOLID), material, (Position){0, 0.16, 0});
    BodyId upper = add_soft(lab.world, small_fabric(FABRIC_SOLID), material, (Position){0.06, 0.49, 0.02});
    EXPECT(all_sleep_within(&lab, 120));
    EXPECT_VEC_NEAR(lab_place(&lab, upper), ((Vec3){0.06F, 0.48F, 0.02F}), 0.01);
    lab_close(&lab);
}

// Each of these pairings could have 16 brushes for each of its faces, and needs a fraction of that.
TEST(max_pairs_changes_nothing_until_contacts_outgrow_it) {
    const uint32_t limits[] = {WORLD_MAX_PAIRS, 150, 1};
    Vec3 places[COUNT_OF(limits)];
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        Lab lab = lab_open();
        LAB_SET_SETTING(&lab, max_pairs, limits[i]);
        lab_floor(&lab);
        add_soft(lab.world, small_fabric(FABRIC_SOLID), airless(FABRIC_SOLID), (Position){0, 0.16, 0});
        BodyId upper = add_soft(lab.world, small_fabric(FABRIC_SOLID), airless(FABRIC_SOLID), (Position){0, 0.5, 0});
        lab_run(&lab, 30);
        places[i] = lab_place(&lab, upper);
        EXPECT((world_counts(lab.world).pairs_refused > 0) == (limits[i] == 1));
        lab_close(&lab);
    }
    EXPECT_VEC_NEAR(places[1], places[0], 0);
}

// Neither has a particle over the other.
TEST(bars_that_cross_ridge_to_ridge_do_not_go_through_each_other) {
    Lab lab = lab_open_weightless();
    Fabric *bar = box_fabric((Vec3){1, 0.1F, 0.1F}, 1, 1, 1);
    Quat on_edge = turn_about((Vec3){1, 0, 0}, PI / 4);
    BodyId a = add_turned(&lab, fabric_retain(bar), airless(FABRIC_SOLID), (Position){0, 0, 0}, on_edge);
    BodyId b = add_turned(&lab, bar, airless(FABRIC_SOLID), (Position){0, 0.2, 0},
                          quat_multiply(turn_about((Vec3){0, 1, 0}, PI / 2), on_edge));
    throw(&lab, b, (Vec3){0, -1, 0});
    lab_run(&lab, 20);
    EXPECT(are_apart(&lab, a, b) && lab_state(&lab, a).velocity.y < -0.45F);
    lab_close(&lab);
}

static BodyId add_hammock(Lab *lab, SoftMaterial material) {
    BodyId id = add_soft(lab->world, grid_fabric(1, 8), material, (Position){0, 0, 0});
    soft_pin(lab->world, id, (uint32_t[]){0, 8, 72, 80}, 4, NULL, 0);
    return id;
}

// In one tick it goes ten times their thickness.
TEST(a_thin_cloth_that_is_thrown_at_another_stays_on_its_side) {
    Lab lab = lab_open();
    SoftMaterial material = soft_default_material(FABRIC_SHEET);
    material.radius = 0.004F;
    BodyId hammock = add_hammock(&lab, material);
    BodyId cloth = add_turned(&lab, grid_fabric(0.5F, 6), material, (Position){0.02, 0.2, 0},
                              turn_about((Vec3){0.5F, 1, 0}, 0.5F));
    throw(&lab, cloth, (Vec3){0, -5, 0});
    for (int tick = 0; tick < 60; tick += 5) {
        lab_run(&lab, 5);
        EXPECT(are_apart(&lab, hammock, cloth));
    }
    EXPECT(lab_place(&lab, cloth).y > soft_read(lab.world, hammock).low.y);
    lab_close(&lab);
}

// They cross between their particles, so only their edges meet.
TEST(a_rope_hangs_across_a_rope_whose_pins_bear_both) {
    Lab lab = lab_open();
    SoftMaterial material = airless(FABRIC_ROPE);
    BodyId line = add_soft(lab.world, rope_fabric(1, 5), material, (Position){0, 0, 0});
    soft_pin(lab.world, line, (uint32_t[]){0, 5}, 2, NULL, 0);
    BodyId rope =
        add_turned(&lab, rope_fabric(1, 11), material, (Position){0, 0.1, 0}, turn_about((Vec3){0, 1, 0}, PI / 2));
    body_set_damping(lab.world, rope, 5, 0);
    EXPECT(run_until_asleep(&lab, rope, 900));
    double weight = weight_of(&lab, line) + weight_of(&lab, rope);
    EXPECT_NEAR(soft_read(lab.world, line).pin_force.y, -weight, 0.02 * weight);
    double above = soft_particle_position(lab.world, rope, 5).y + soft_particle_position(lab.world, rope, 6).y;
    double below = soft_particle_position(lab.world, line, 2).y + soft_particle_position(lab.world, line, 3).y;
    EXPECT_NEAR((above - below) / 2, 2 * material.radius, 1e-3);
    lab_close(&lab);
}

static BodyId add_fixed_sheet(Lab *lab, Quat rotation) {
    BodyId id = add_turned(lab, grid_fabric(4, 4), airless(FABRIC_SHEET), (Position){0, 0, 0}, rotation);
    soft_pin(lab->world, id, NULL, 25, NULL, 0);
    return id;
}

// Coulomb's law, on slopes on either side of the friction.
TEST_ROUNDS(a_body_slides_on_another_as_friction_allows, 6) {
    Lab lab = lab_open_sleepless();
    FabricKind kind = (FabricKind)(_i / 2);
    float angle = atanf(_i % 2 ? 0.8F : 0.5F), height = 0.02F + (kind == FABRIC_SOLID ? 0.05F : 0);
    Quat slope = turn_about((Vec3){0, 0, 1}, -angle);
    add_fixed_sheet(&lab, slope);
    Fabric *fabric = kind == FABRIC_SOLID ? box_fabric((Vec3){0.4F, 0.1F, 0.4F}, 3, 1, 3) : small_fabric(kind);
    BodyId id = add_turned(&lab, fabric, airless(kind),
                           position_add((Position){0, 0, 0}, quat_rotate(slope, (Vec3){0, height, 0})), slope);
    lab_run(&lab, 30);
    double pull = GRAVITY * (sinf(angle) - SURFACE_DEFAULT.friction * cosf(angle));
    EXPECT_NEAR(vec_length(lab_state(&lab, id).velocity), fmax(pull, 0) / 2, 0.01 + 0.03 * fmax(pull, 0) / 2);
    lab_close(&lab);
}

TEST_ROUNDS(a_cloth_that_falls_on_its_edge_crosses_itself_only_if_it_may, 2) {
    Lab lab = lab_open();
    SoftMaterial material = airless(FABRIC_SHEET);
    material.self_collision = _i;
    add_fixed_sheet(&lab, QUAT_IDENTITY);
    BodyId cloth =
        add_turned(&lab, grid_fabric(1, 10), material, (Position){0, 0.6, 0}, turn_about((Vec3){1, 0.05F, 0.1F}, 1.5F));
    uint32_t crossings = 0;
    for (int tick = 0; tick < 50; tick++) {
        lab_run(&lab, 1);
        crossings += soft_count_crossings(lab.world, cloth);
    }
    EXPECT(lab_place(&lab, cloth).y < 0.2F);
    EXPECT(material.self_collision ? crossings == 0 : soft_count_crossings(lab.world, cloth) > 10);
    lab_close(&lab);
}

TEST(a_thick_body_does_not_push_on_itself_at_rest) {
    Lab lab = lab_open_weightless();
    for (FabricKind kind = FABRIC_ROPE; kind <= FABRIC_SOLID; kind++) {
        SoftMaterial material = airless(kind);
        material.self_collision = true, material.radius = 0.3F;
        BodyId id = add_soft(lab.world, small_fabric(kind), material, (Position){5.0 * kind, 0, 0});
        lab_run(&lab, 5);
        EXPECT_NEAR(lab_kinetic_energy(&lab, id), 0, 1e-8);
    }
    lab_close(&lab);
}

// They are pushed apart at a tenth of max_push_speed, and a body that is pushed at a steady speed can spring off at
// twice it.
static void expect_gentle_parting(const Lab *lab, BodyId a, BodyId b) {
    float speed = vec_length(vec_sub(lab_state(lab, b).velocity, lab_state(lab, a).velocity));
    ck_assert_msg(speed < 2 * world_settings(lab->world)->max_push_speed / 10, "they part at %g m/s", speed);
}

// The last is in the very same place as the solid that it is in.
TEST_ROUNDS(what_starts_inside_a_solid_is_eased_out, 4) {
    Lab lab = lab_open_weightless();
    const Vec3 size = {0.8F, 0.4F, 0.8F};
    BodyId solid = add_soft(lab.world, box_fabric(size, 3, 2, 3), airless(FABRIC_SOLID), (Position){0, 0, 0});
    FabricKind kind = _i == 3 ? FABRIC_SOLID : (FabricKind)_i;
    BodyId id = add_soft(lab.world, _i == 3 ? box_fabric(size, 3, 2, 3) : small_fabric(kind), airless(kind),
                         (Position){0, _i == 3 ? 0 : 0.11, 0});
    lab_run(&lab, 100);
    EXPECT(are_apart(&lab, solid, id) && vec_length(vec_sub(lab_place(&lab, id), lab_place(&lab, solid))) > 0.2F);
    expect_gentle_parting(&lab, solid, id);
    lab_close(&lab);
}

TEST(many_cubes_in_one_place_all_come_apart) {
    Lab lab = lab_open_weightless();
    BodyId cubes[5];
    for (size_t i = 0; i < COUNT_OF(cubes); i++)
        cubes[i] = add_soft(lab.world, box_fabric((Vec3){0.1F, 0.1F, 0.1F}, 1, 1, 1), airless(FABRIC_SOLID),
                            (Position){0, 0, 0});
    lab_run(&lab, 90);
    for (size_t i = 0; i < COUNT_OF(cubes); i++)
        for (size_t k = 0; k < i; k++)
            EXPECT(vec_length(vec_sub(lab_place(&lab, cubes[i]), lab_place(&lab, cubes[k]))) > 0.1F);
    lab_close(&lab);
}

TEST(a_crowd_takes_no_memory_for_each_pair) {
    enum { CROWD = 600 };
    Lab lab = lab_open_weightless();
    for (int i = 0; i < CROWD; i++) add_soft(lab.world, rope_fabric(1, 1), airless(FABRIC_ROPE), (Position){0, 0, 0});
    lab_run(&lab, 1);
    const Cling *cling = lab.stepper->soft->cling;
    EXPECT(cling->pairing_count > 0 && cling->near.capacity < CROWD * (CROWD - 1) / 2);
    lab_close(&lab);
}

// The search that passes the tick's limit is finished, for faces and for edges.
TEST(the_search_of_a_tangle_does_not_grow_with_the_substeps) {
    Lab lab = lab_open_weightless();
    LAB_SET_SETTING(&lab, soft_substeps, 32);
    SoftMaterial material = airless(FABRIC_SHEET);
    material.self_collision = true;
    BodyId cloth = add_soft(lab.world, grid_fabric(1, 10), material, (Position){0, 0, 0});
    soft_set_particles(lab.world, cloth, (uint32_t[]){0}, 1, &(Position){9e4, 9e4, 0}, NULL);
    lab_run(&lab, 1);
    uint32_t faces = 2 * soft_fabric(lab.world, cloth)->triangle_count;
    int64_t each = lab.stepper->soft->cling->pairings.items[0].searched / faces;
    EXPECT(each >= TICK_SEARCH_PER_FACE && each <= TICK_SEARCH_PER_FACE + 2 * SEARCH_PER_FACE);
    lab_close(&lab);
}

// Each is within the other's radius.
TEST(cubes_that_are_put_face_to_face_do_not_jump_apart) {
    Lab lab = lab_open_weightless();
    BodyId a = add_soft(lab.world, small_fabric(FABRIC_SOLID), airless(FABRIC_SOLID), (Position){0, 0, 0});
    BodyId b = add_soft(lab.world, small_fabric(FABRIC_SOLID), airless(FABRIC_SOLID), (Position){0, 0.3, 0});
    lab_run(&lab, 20);
    EXPECT(lab_place(&lab, b).y - lab_place(&lab, a).y > 0.319F);
    expect_gentle_parting(&lab, a, b);
    lab_close(&lab);
}

TEST(sleepers_are_woken_by_what_lands_on_them_and_by_the_loss_of_what_they_lie_on) {
    Lab lab = lab_open();
    BodyId sheet = add_fixed_sheet(&lab, QUAT_IDENTITY);
    BodyId aside = add_soft(lab.world, grid_fabric(1, 2), airless(FABRIC_SHEET), (Position){0, -0.5, 0});
    soft_pin(lab.world, aside, NULL, 9, NULL, 0);
    EXPECT(run_until_asleep(&lab, sheet, 60));
    BodyId cloth = add_soft(lab.world, small_fabric(FABRIC_SHEET), airless(FABRIC_SHEET), (Position){0, 0.5, 0});
    lab_run(&lab, 5);
    EXPECT(lab_state(&lab, sheet).asleep);
    lab_run(&lab, 20);
    EXPECT(!lab_state(&lab, sheet).asleep && lab_state(&lab, aside).asleep);
    EXPECT(run_until_asleep(&lab, cloth, 60) && lab_state(&lab, sheet).asleep);
    body_destroy(lab.world, sheet);
    lab_run(&lab, 30);
    EXPECT_NEAR(lab_place(&lab, cloth).y, -0.48, 1e-3);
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
    EXPECT_NEAR(soft_read(lab.world, shelf).pin_force.y, -weight_of(&lab, shelf) - weight_of(&lab, cloth), 0.02);
    if (_i == 0) layer_set_collide(lab.world, 0, 1, false);
    if (_i == 1) pair_set_collide(lab.world, shelf, cloth, false);
    if (_i == 2) LAB_SET_OPTION(&lab, shelf, ghost, true);
    lab_run(&lab, 20);
    EXPECT(lab_place(&lab, cloth).y < -0.4F);
    lab_close(&lab);
}

static uint64_t hash_of_a_heap(uint32_t threads, Simd simd, bool by_way_of_a_file) {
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
    lab_run(&lab, 7);
    if (by_way_of_a_file) {
        World *copy = copy_by_image(lab.world, true);
        world_destroy(lab.world);
        lab.world = copy;
    }
    lab_run(&lab, 3);
    uint64_t hash = world_hash(lab.world);
    lab_close(&lab);
    return hash;
}

TEST(a_heap_is_the_same_on_any_threads_and_lanes_and_from_a_file) {
    EXPECT(hash_of_a_heap(1, SIMD_SCALAR, false) == hash_of_a_heap(3, simd_best(), true));
}
