// A copy of a world has the same future, whatever was in its memory before and however it is stepped.
#include "tests/physics/lab.h"
#include "tests/worlds/edits.h"
#include "tests/worlds/samples.h"

static void expect_same_tick(Lab *a, Lab *b) {
    EXPECT(world_hash(a->world) == world_hash(b->world) && a->log->count == b->log->count);
    for (uint32_t i = 0; i < a->log->count; i++) {
        const Event *first = &a->log->items[i], *second = &b->log->items[i];
        EXPECT(first->type == second->type && first->tick == second->tick && first->joint == second->joint);
        EXPECT(first->touch.a == second->touch.a && first->touch.b == second->touch.b);
        EXPECT(first->touch.impulse == second->touch.impulse);
    }
    a->log->count = b->log->count = 0;
}

// A pusher at 2 m/s meets a wall of 40 cubes shortly before tick 90.
static void build_shove(Lab *lab) {
    lab_floor(lab);
    for (int row = 0; row < 5; row++)
        for (int i = 0; i < 8; i++) {
            BodyId cube = lab_dynamic(lab, lab_cube(), (Position){0, row + 0.5, i - 3.5});
            LAB_SET_OPTION(lab, cube, contact_events, true);
        }
    BodyDef def = lab_def(BODY_KINEMATIC, (Position){-3.85, 1, 0});
    def.velocity = (Vec3){2, 0, 0};
    lab_add(lab, def, shape_box((Vec3){0.5F, 0.9F, 2.2F}));
}

TEST_ROUNDS(a_copy_made_during_an_impact_gives_the_same_hashes_and_events, 3) {
    static const uint32_t threads[] = {1, 2, 8};
    Lab first = lab_open(), second = lab_open_with(threads[_i], simd_best());
    build_shove(&first);
    lab_run(&first, 90);
    EXPECT(world_counts(first.world).awake > 10);
    world_copy(second.world, first.world);
    first.log->count = 0;
    uint32_t events = 0;
    for (int tick = 90; tick < 360; tick++) {
        lab_run(&first, 1);
        lab_run(&second, 1);
        events += first.log->count;
        expect_same_tick(&first, &second);
    }
    EXPECT(events > 100);
    lab_close(&first);
    lab_close(&second);
}

static void edit_and_step(Lab *lab, Random *random, uint32_t first_loose) {
    for (uint32_t edits = random_below(random, 6); edits > 0; edits--) edit_at_random(lab, random, first_loose);
    lab_run(lab, 1);
}

// The second strays before each copy, so that it has other bodies, shapes and palettes to be rid of.
TEST_ROUNDS(a_copy_over_a_world_that_has_gone_its_own_way_follows_random_edits, 3) {
    Lab first = lab_open(), second = lab_open_with(2, simd_best());
    Random random = {(uint64_t)_i}, stray = {99};
    uint32_t first_loose = build_for_edits(&first, &random, false);
    for (int round = 0; round < 5; round++) {
        world_copy(second.world, first.world);
        second.surfaces = first.surfaces;
        audit_world(second.world);
        first.log->count = second.log->count = 0;
        for (int tick = 0; tick < 20; tick++) {
            Random same = random;
            edit_and_step(&first, &random, first_loose);
            edit_and_step(&second, &same, first_loose);
            expect_same_tick(&first, &second);
        }
        for (int tick = 0; tick < 10; tick++) edit_and_step(&second, &stray, first_loose);
        EXPECT(world_hash(first.world) != world_hash(second.world));
    }
    lab_close(&first);
    lab_close(&second);
}

// One lab takes each sample in turn, so its arrays and maps have been both larger and smaller.
TEST(every_sample_goes_on_alike_in_a_copy) {
    Lab copy = lab_open_with(2, simd_best());
    for (const Sample *sample = SAMPLES; sample->name; sample++) {
        Trial trial = trial_open(sample, 1, simd_best());
        for (uint32_t tick = 0; tick < sample->ticks / 2; tick++) {
            trial_stir(&trial);
            trial_step(&trial);
        }
        world_copy(copy.world, trial.lab.world);
        trial.lab.log->count = 0;
        for (int tick = 0; tick < 4; tick++) {
            lab_run(&trial.lab, 1);
            lab_run(&copy, 1);
            expect_same_tick(&trial.lab, &copy);
        }
        trial_close(&trial);
    }
    lab_close(&copy);
}
