// The fem solver, against the theory of elasticity.
#include "daemon/base/memory.h"
#include "daemon/physics/api/touch.h"
#include "tests/physics/softs.h"
#include "tests/physics/solids.h"

#define ORIGIN ((Position){0, 0, 0})

static void configure(Lab *lab, Vec3 gravity, float tick_rate, bool sleep) {
    WorldSettings settings = *world_settings(lab->world);
    settings.gravity = gravity;
    settings.tick_rate = tick_rate;
    settings.sleep = sleep;
    world_configure(lab->world, &settings);
}

static void set_damping(Lab *lab, BodyId body, float damping, float loss_factor) {
    SoftMaterial material = soft_material(lab->world, body);
    material.damping = damping;
    material.loss_factor = loss_factor;
    soft_set_material(lab->world, body, &material);
}

static double length_of(const SolidBlock *block) {
    return (double)block->cubes[1] * block->side;
}

static double volume_share(const Lab *lab, BodyId body) {
    SoftReading reading = soft_read(lab->world, body);
    return reading.volume / reading.rest_volume;
}

typedef struct {
    SolidBlock block;
    float tick_rate, linear_damping;
    Position position;
} Hanging;

// The theory is for small strains, so soft bars are short. It is also for a top that is free to narrow, which counts
// for more as Poisson's ratio nears a half, so that bar is slender.
static const Hanging hangings[] = {
    {{1e3F, 0.3F, {1, 8, 1}, 0.00125F}, 60, 0, {0, 0, 0}},
    {{1e4F, 0, {1, 4, 1}, 0.1F}, 60, 0, {0, 0, 0}},
    {{1e5F, 0.3F, {1, 10, 1}, 0.1F}, 60, 0, {0, 0, 0}},
    {{1e5F, 0.3F, {1, 10, 1}, 0.1F}, 20, 0, {0, 0, 0}},
    {{1e6F, 0.3F, {1, 10, 1}, 0.1F}, 240, 0, {0, 0, 0}},
    {{1e6F, 0.3F, {2, 12, 2}, 0.1F}, 60, 0, {0, 0, 0}},
    {{3e6F, 0.49F, {2, 24, 2}, 0.25F}, 60, 20, {0, 0, 0}},
    {{1e7F, 0.3F, {1, 10, 1}, 0.1F}, 60, 0, {20000, -300, -20000}},
    {{1e8F, 0.2F, {1, 8, 1}, 0.1F}, 60, 0, {0, 0, 0}},
};

TEST_ROUNDS(a_hanging_bar_sleeps_at_the_stretch_that_its_weight_gives, COUNT_OF(hangings)) {
    const Hanging *hanging = &hangings[_i];
    const SolidBlock *block = &hanging->block;
    Lab lab = lab_open();
    configure(&lab, (Vec3){0, (float)-GRAVITY, 0}, hanging->tick_rate, true);
    BodyId bar = block_hang(&lab, block, hanging->position);
    body_set_damping(lab.world, bar, hanging->linear_damping, 0);
    EXPECT(run_until_asleep(&lab, bar, 10 * (uint32_t)hanging->tick_rate));

    double length = length_of(block), stretch = SOLID_DENSITY * GRAVITY * length * length / (2 * block->young);
    EXPECT_NEAR(block_stretch(&lab, bar, block) / stretch, 1, 0.05);
    SoftReading reading = soft_read(lab.world, bar);
    EXPECT_NEAR(-reading.pin_force.y / (SOLID_DENSITY * reading.rest_volume * GRAVITY), 1, 0.01);
    lab_close(&lab);
}

TEST(a_nearly_incompressible_bar_whose_top_may_narrow_has_just_that_stretch) {
    SolidBlock block = {1e7F, 0.49F, {1, 6, 1}, 0.2F};
    Lab lab = lab_open();
    BodyId bar = block_hang(&lab, &block, ORIGIN);
    block_free_top(&lab, bar, &block);
    EXPECT(run_until_asleep(&lab, bar, 120));
    double length = length_of(&block);
    EXPECT_NEAR(block_stretch(&lab, bar, &block) / (SOLID_DENSITY * GRAVITY * length * length / (2 * block.young)), 1,
                0.01);
    lab_close(&lab);
}

// A closed mesh of a box, caged. The stretch is that of the mesh's own corners.
TEST(a_caged_bar_hangs_at_the_stretch_that_its_weight_gives) {
    const float half = 0.15F, length = 1.2F;
    Vec3 points[8];
    for (int i = 0; i < 8; i++) points[i] = (Vec3){i & 1 ? half : -half, i & 2 ? 0 : -length, i & 4 ? half : -half};
    static const uint32_t corners[] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                       2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
    FabricForm form = {
        FORM_MESH,           true, .cell_size = 0.15F, .points = points, .corners = corners, .point_count = 8,
        .triangle_count = 12};
    Fabric *fabric = fabric_build(&form, NULL, &(ShapeError){0});
    SoftMaterial material = block_material(&(SolidBlock){.young = 4e5F});
    Lab lab = lab_open();
    BodyId bar = add_soft(lab.world, fabric, material, ORIGIN);
    for (uint32_t i = 0; i < fabric->particle_count; i++)
        if (fabric->positions[i].y > -0.03F) pin_particle(lab.world, bar, i);
    EXPECT(run_until_asleep(&lab, bar, 240));
    double drop = 0, weight = weight_of(&lab, bar);
    for (int i = 0; i < 8; i++) {
        if (i & 2) continue;
        const FabricBinding *binding = &fabric->bindings[i];
        for (int k = 0; k < 4; k++) {
            uint32_t particle = fabric->cells[binding->cell].particles[k];
            drop += binding->weights[k] * (fabric->positions[particle].y - particle_at(&lab, bar, particle).y) / 4;
        }
    }
    EXPECT_NEAR(drop / (SOLID_DENSITY * GRAVITY * length * length / (2 * material.young)), 1, 0.05);
    EXPECT_NEAR(soft_read(lab.world, bar).pin_force.y, -weight, 0.01 * weight);
    lab_close(&lab);
}

static void attach_level(Lab *lab, BodyId bar, const SolidBlock *block, uint32_t level, BodyId to) {
    uint32_t corners[4];
    for (uint32_t i = 0; i < 4; i++) corners[i] = block_particle(block, i % 2, level, i / 2);
    soft_attach(lab->world, bar, corners, 4, to, NULL, &(AttachmentOptions){0});
}

// It hangs from a fixed body, and carries a weight of 1 or 10 times its own.
TEST_ROUNDS(a_bar_between_attachments_stretches_by_the_weight_that_it_carries, 2) {
    SolidBlock block = {1e6F, 0, {1, 4, 1}, 0.1F};
    double length = length_of(&block), share = _i ? 10 : 1;
    Lab lab = lab_open();
    BodyId bar = block_add(&lab, &block, lab_def(BODY_DYNAMIC, ORIGIN));
    BodyDef def = lab_def(BODY_DYNAMIC, (Position){0, -length / 2 - 0.1, 0});
    def.mass = (float)share * body_properties(lab.world, bar).mass;
    attach_level(&lab, bar, &block, 0, lab_add(&lab, def, shape_sphere(0.08F)));
    attach_level(&lab, bar, &block, 4, lab_static(&lab, shape_sphere(0.08F), (Position){0, length / 2 + 0.1, 0}));
    EXPECT(run_until_asleep(&lab, bar, 600));
    double stress = SOLID_DENSITY * GRAVITY * length * (0.5 + share);
    EXPECT_NEAR(block_stretch(&lab, bar, &block) / (length * stress / block.young), 1, 0.05);
    lab_close(&lab);
}

// Halfway down, the stress is that of the weight below.
TEST_ROUNDS(a_hanging_bar_narrows_by_its_poissons_ratio_and_reads_its_stress, 3) {
    SolidBlock block = {1e6F, (float[]){0, 0.25F, 0.45F}[_i], {2, 8, 2}, 0.2F};
    Lab lab = lab_open();
    BodyId bar = block_hang(&lab, &block, ORIGIN);
    EXPECT(run_until_asleep(&lab, bar, 600));

    double stress = SOLID_DENSITY * GRAVITY * length_of(&block) / 2, width = 0;
    for (uint32_t level = 3; level <= 5; level++) {
        Position left = soft_particle_position(lab.world, bar, block_particle(&block, 0, level, 1));
        Position right = soft_particle_position(lab.world, bar, block_particle(&block, 2, level, 1));
        width += (right.x - left.x) / (level == 4 ? 2 : 4);
    }
    EXPECT_NEAR((1 - width / (2 * block.side)) / (stress / block.young), block.poisson, 0.02);

    const Fabric *fabric = soft_fabric(lab.world, bar);
    CellReading *cells = memory_allocate(fabric->cell_count, sizeof *cells);
    CellsReading all = soft_read_cells(lab.world, bar, cells);
    double load = 0, swelling = 0, count = 0, greatest = 0;
    for (uint32_t i = 0; i < fabric->cell_count; i++) {
        float height = 0;
        for (int k = 0; k < 4; k++) height += fabric->positions[fabric->cells[i].particles[k]].y / 4;
        if (fabsf(height) < block.side) load += cells[i].load, swelling += cells[i].volume - 1, count++;
        greatest = fmax(greatest, cells[i].load);
    }
    EXPECT_NEAR(load / count / stress, 1, 0.03);
    EXPECT_NEAR(swelling / count / (stress / block.young), 1 - 2 * block.poisson, 0.02);
    EXPECT(all.greatest_load == greatest && all.inverted == 0);
    free(cells);
    lab_close(&lab);
}

// Let go under its weight, its centre of mass moves almost wholly in the first mode: a quarter of a wave.
TEST_ROUNDS(a_bar_rings_at_its_first_frequency_and_fades_by_its_loss_factor, 2) {
    SolidBlock block = {(float[]){4e5F, 4e6F}[_i], 0, {1, 8, 1}, (float[]){0.25F, 0.8F}[_i]};
    Lab lab = lab_open();
    configure(&lab, (Vec3){0, -1, 0}, 60, false);
    BodyId bar = block_hang(&lab, &block, ORIGIN);
    set_damping(&lab, bar, 0, 0.1F);
    double turns[3], depths[3], last = 0;
    for (uint32_t tick = 0, count = 0; count < 3; tick++) {
        EXPECT(tick < 120);
        lab_run(&lab, 1);
        BodyState state = lab_state(&lab, bar);
        if (last < 0 && state.velocity.y >= 0)
            turns[count] = (tick + last / (last - state.velocity.y)) / 60, depths[count++] = -state.position.y;
        last = state.velocity.y;
    }
    double length = length_of(&block), sag = SOLID_DENSITY * length * length / (3 * block.young);
    EXPECT_NEAR((turns[2] - turns[0]) / 2 * sqrt(block.young / SOLID_DENSITY) / (4 * length), 1, 0.01);
    EXPECT_NEAR(log((depths[0] - sag) / (depths[2] - sag)) / (2 * PI), 0.1, 0.01);
    lab_close(&lab);
}

// Over that of Timoshenko's beam. Damping brings it to rest in a second.
static double cantilever_sag(uint32_t across) {
    SolidBlock block = {1e6F, 0, {across, 3 * across, across}, 0.6F / (float)across};
    Lab lab = lab_open();
    configure(&lab, (Vec3){-0.1F, 0, 0}, 20, false);
    BodyId beam = block_hang(&lab, &block, ORIGIN);
    body_set_damping(lab.world, beam, 9, 0);
    lab_run(&lab, 24);
    double length = length_of(&block), depth = 0.6, weight = SOLID_DENSITY * 0.1 * length * length / block.young;
    double sag = -block_level(&lab, beam, &block, 0).x / (weight * (1.5 * length * length / (depth * depth) + 1.2));
    lab_close(&lab);
    return sag;
}

// Cells of even strain are too stiff in bending, by the square of their size, so two sizes give the limit.
TEST(a_cantilever_sags_as_a_beam_does_once_its_cells_are_fine) {
    double coarse = cantilever_sag(3), fine = cantilever_sag(5);
    EXPECT(coarse < fine && fine < 1);
    EXPECT_NEAR(1 / fine + (1 / fine - 1 / coarse) * 9 / (25 - 9), 1, 0.02);
}

// Its swing is nearly a rigid turn, which only its pins make a bending.
TEST(damping_stills_a_cantilever_and_leaves_a_pendulum_swinging) {
    SolidBlock block = {1e6F, 0.3F, {1, 6, 1}, 0.2F};
    Lab lab = lab_open();
    BodyId beam = block_hang(&lab, &block, ORIGIN),
           pendulum = block_add(&lab, &block, lab_def(BODY_DYNAMIC, (Position){5, 0, 0}));
    soft_pin(lab.world, pendulum, (uint32_t[]){block_particle(&block, 0, 6, 0), block_particle(&block, 0, 6, 1)}, 2,
             NULL, 0);
    body_apply_impulse(lab.world, beam, (Vec3){10, 0, 0}, NULL, (Vec3){0, 0, 0});
    set_damping(&lab, beam, 10, 0);
    set_damping(&lab, pendulum, 10, 0);
    EXPECT(run_until_asleep(&lab, beam, 120));
    // It began with its centre half its width to one side of the hinge. A tenth of the damping acts on its swing.
    double furthest = 0;
    for (int tick = 0; tick < 120; tick++) {
        lab_run(&lab, 1);
        double left = exp(-world_counts(lab.world).time / 2);
        furthest = fmax(furthest, (lab_state(&lab, pendulum).position.x - (5 - block.side / 2)) / left);
    }
    EXPECT_NEAR(furthest / (block.side / 2), 1, 0.05);
    lab_close(&lab);
}

typedef enum { BARE, UNDER_A_CRATE, UNDER_ITS_TWIN, BURDENS } Burden;

// A burden has the cube's own mass. At a Poisson's ratio of 0, friction has no bulging to resist.
TEST_ROUNDS(a_cube_on_the_ground_sleeps_at_the_squeeze_that_its_burden_gives, BURDENS) {
    SolidBlock block = {2e5F, 0, {2, 2, 2}, 0.2F};
    double side = length_of(&block), radius = block_material(&block).radius;
    Lab lab = lab_open();
    lab_floor(&lab);
    BodyId cube = block_add(&lab, &block, lab_def(BODY_DYNAMIC, (Position){0, radius + side / 2, 0}));
    BodyDef crate = lab_def(BODY_DYNAMIC, (Position){0, 2 * radius + side + 0.1, 0});
    crate.mass = body_properties(lab.world, cube).mass;
    if (_i == UNDER_A_CRATE) lab_add(&lab, crate, shape_box((Vec3){0.3F, 0.1F, 0.3F}));
    if (_i == UNDER_ITS_TWIN) block_add(&lab, &block, lab_def(BODY_DYNAMIC, (Position){0, 3 * radius + 1.5 * side, 0}));
    EXPECT(run_until_asleep(&lab, cube, 600));

    double stress = SOLID_DENSITY * GRAVITY * side * (_i == BARE ? 0.5 : 1.5);
    EXPECT_NEAR(-block_stretch(&lab, cube, &block) / (side * stress / block.young), 1, 0.05);
    EXPECT_NEAR(block_level(&lab, cube, &block, 0).y, radius, 1e-4);
    lab_close(&lab);
}

// The crate has 100 times its mass.
TEST_ROUNDS(a_heavy_crate_comes_to_rest_on_a_stiff_cube_which_reads_its_stress, 2) {
    SolidBlock block = {_i ? 1e8F : 2e7F, 0, {2, 2, 2}, 0.2F};
    double side = length_of(&block), radius = block_material(&block).radius;
    Lab lab = lab_open();
    lab_floor(&lab);
    BodyId cube = block_add(&lab, &block, lab_def(BODY_DYNAMIC, (Position){0, radius + side / 2, 0}));
    BodyDef def = lab_def(BODY_DYNAMIC, (Position){0, 2 * radius + side + 0.1, 0});
    def.mass = 100 * body_properties(lab.world, cube).mass;
    BodyId crate = lab_add(&lab, def, shape_box((Vec3){0.3F, 0.1F, 0.3F}));
    EXPECT(all_sleep_within(&lab, 300));
    double stress = SOLID_DENSITY * GRAVITY * side * 100.5, squeeze = side * stress / block.young;
    EXPECT_NEAR(-block_stretch(&lab, cube, &block) / squeeze, 1, 0.05);
    EXPECT_NEAR(soft_read_cells(lab.world, cube, NULL).greatest_load / stress, 1, 0.05);
    EXPECT_VEC_NEAR(lab_place(&lab, crate), ((Vec3){0, (float)(def.position.y - squeeze), 0}), 1e-3);
    lab_close(&lab);
}

static const SolidBlock cushions[] = {
    {1e3F, 0, {2, 2, 2}, 0.05F},
    {1e5F, 0.3F, {3, 3, 3}, 0.1F},
    {1e5F, 0.45F, {1, 6, 1}, 0.1F},
    {1e7F, 0.49F, {2, 2, 2}, 0.25F},
};

TEST_ROUNDS(a_squashed_block_comes_back_to_its_volume, COUNT_OF(cushions) * SQUASHES) {
    Squash squash = (Squash)(_i % SQUASHES);
    Lab lab = lab_open();
    configure(&lab, (Vec3){0, 0, 0}, 60, true);
    BodyId body = block_add(&lab, &cushions[_i / SQUASHES], lab_def(BODY_DYNAMIC, ORIGIN));
    block_squash(&lab, body, squash, (uint64_t)_i);
    uint32_t cells = soft_fabric(lab.world, body)->cell_count,
             inverted = soft_read_cells(lab.world, body, NULL).inverted;
    EXPECT(squash == SCRAMBLED ? inverted > cells / 4 : inverted == cells);
    if (squash != SCRAMBLED) EXPECT_NEAR(volume_share(&lab, body), squash == INSIDE_OUT ? -1 : 0, 1e-5);

    EXPECT(run_until_asleep(&lab, body, 600));
    EXPECT_NEAR(volume_share(&lab, body), 1, 0.02);
    EXPECT(soft_read_cells(lab.world, body, NULL).inverted == 0);
    EXPECT(soft_read(lab.world, body).greatest_load < 0.02F);
    lab_close(&lab);
}

TEST_ROUNDS(a_block_has_no_stress_however_it_is_turned, 4) {
    static const Quat turns[] = {{0, 0, 0, 1}, {1, 0, 0, 0}, {0, 1, 1, 0}, {0.3F, -0.8F, 0.5F, 0.1F}};
    SolidBlock block = {1e6F, _i % 2 ? 0 : 0.45F, {2, 2, 2}, 0.1F};
    Lab lab = lab_open();
    configure(&lab, (Vec3){0, 0, 0}, 60, false);
    BodyId body = block_add(&lab, &block, lab_def(BODY_DYNAMIC, ORIGIN));
    body_teleport(lab.world, body, (Position){5000, 0, 0}, quat_normalize(turns[_i]), false);
    Position corner = soft_particle_position(lab.world, body, 0);
    EXPECT(soft_read_cells(lab.world, body, NULL).greatest_load < 1e-5F * block.young);
    lab_run(&lab, 10);
    EXPECT_NEAR(vec_length(position_sub(soft_particle_position(lab.world, body, 0), corner)), 0, 1e-6);
    lab_close(&lab);
}

// For each unit of mass, about the world's origin.
static Vec3 angular_momentum(const Lab *lab, BodyId body) {
    const Fabric *fabric = soft_fabric(lab->world, body);
    Position sum = ORIGIN;
    for (uint32_t i = 0; i < fabric->particle_count; i++) {
        Vec3 place = position_sub(soft_particle_position(lab->world, body, i), ORIGIN);
        sum = position_add(sum,
                           vec_scale(vec_cross(place, soft_particle_velocity(lab->world, body, i)), fabric->shares[i]));
    }
    return position_sub(sum, ORIGIN);
}

TEST_ROUNDS(a_struck_and_spinning_block_keeps_its_momentum_under_any_damping, 3) {
    SolidBlock block = {(float[]){1e4F, 1e5F, 1e7F}[_i], 0.4F, {2, 3, 1}, 0.2F};
    Lab lab = lab_open();
    configure(&lab, (Vec3){0, 0, 0}, 60, false);
    BodyDef def = lab_def(BODY_DYNAMIC, ORIGIN);
    def.velocity = (Vec3){0.5F, 0, -0.2F};
    def.angular_velocity = (Vec3){1, 0.5F, 6};
    BodyId body = block_add(&lab, &block, def);
    set_damping(&lab, body, 20, 2);
    soft_apply_impulse(lab.world, body, (uint32_t[]){0}, 1, (Vec3){3, 5, 0});
    Vec3 velocity = lab_state(&lab, body).velocity, turning = angular_momentum(&lab, body);
    lab_run(&lab, 60);
    EXPECT_VEC_NEAR(lab_state(&lab, body).velocity, velocity, 1e-4);
    EXPECT_VEC_NEAR(angular_momentum(&lab, body), turning, 1e-3 * vec_length(turning));
    lab_close(&lab);
}

// Each is as stiff as its passes allow, and says so.
TEST_ROUNDS(a_block_that_is_too_stiff_for_its_ticks_is_softer_and_still_stable, 3) {
    SolidBlock block = {1e12F, 0.49F, {1, 4, 1}, 0.1F};
    Lab lab = lab_open();
    configure(&lab, (Vec3){0, (float)-GRAVITY, 0}, (float[]){2, 10, 60}[_i], true);
    BodyId bar = block_hang(&lab, &block, ORIGIN);
    soft_apply_impulse(lab.world, bar, (uint32_t[]){0}, 1, (Vec3){1, 1, 0});
    EXPECT(run_until_asleep(&lab, bar, 120));
    SoftElasticity borne = soft_elasticity(lab.world, bar);
    EXPECT(borne.young < block.young && borne.poisson == 0.3F && borne.passes == 64);
    double length = length_of(&block);
    EXPECT_NEAR(block_stretch(&lab, bar, &block) / (SOLID_DENSITY * GRAVITY * length * length / (2 * borne.young)), 1,
                0.1);
    lab_close(&lab);
}

TEST(a_cell_under_constraints_reads_its_greatest_strain) {
    Lab lab = lab_open();
    BodyId body = add_soft(lab.world, box_fabric((Vec3){1, 1, 1}, 1, 1, 1), solid_under(SOFT_CONSTRAINTS), ORIGIN);
    Position places[8];
    for (uint32_t i = 0; i < 8; i++) {
        places[i] = soft_particle_position(lab.world, body, i);
        places[i].y *= 0.75;
    }
    soft_set_particles(lab.world, body, NULL, 8, places, NULL);
    CellReading cells[6];
    CellsReading all = soft_read_cells(lab.world, body, cells);
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        EXPECT_NEAR(cells[i].volume, 0.75, 1e-6);
        EXPECT_NEAR(cells[i].load, 0.25, 1e-6);
    }
    EXPECT(all.inverted == 0);
    EXPECT_NEAR(all.greatest_load, 0.25, 1e-6);
    lab_close(&lab);
}
