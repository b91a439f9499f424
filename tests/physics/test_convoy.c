// Worlds that are stepped together go exactly as each would alone.
#include "tests/physics/lab.h"
#include "tests/worlds/samples.h"

typedef struct {
    uint32_t count;
    Trial together[CONVOY_MAX_WORLDS], alone[CONVOY_MAX_WORLDS];
} Convoy;

// It starts so many ticks in, so that no two in a convoy are in the same state.
static void join(Convoy *convoy, const Sample *sample, uint32_t lead, Simd simd) {
    Trial *twins[] = {&convoy->together[convoy->count], &convoy->alone[convoy->count]};
    convoy->count++;
    for (int i = 0; i < 2; i++) {
        *twins[i] = trial_open(sample, 1, simd);
        for (uint32_t tick = 0; tick < lead; tick++) {
            trial_stir(twins[i]);
            trial_step(twins[i]);
        }
    }
}

static void step_together(Convoy *convoy) {
    World *worlds[CONVOY_MAX_WORLDS];
    Stepper *steppers[CONVOY_MAX_WORLDS];
    for (uint32_t i = 0; i < convoy->count; i++) {
        Trial *trial = &convoy->together[i];
        trial_stir(trial);
        worlds[i] = trial->lab.world;
        steppers[i] = trial->lab.stepper;
        trial_before_step(trial);
    }
    world_step_convoy(worlds, steppers, convoy->count);
    for (uint32_t i = 0; i < convoy->count; i++) trial_after_step(&convoy->together[i]);
}

static void run_and_close(Convoy *convoy, uint32_t ticks) {
    for (uint32_t tick = 0; tick < ticks; tick++) {
        step_together(convoy);
        for (uint32_t i = 0; i < convoy->count; i++) {
            Trial *alone = &convoy->alone[i], *together = &convoy->together[i];
            trial_stir(alone);
            trial_step(alone);
            if (world_hash(alone->lab.world) != world_hash(together->lab.world) ||
                alone->lab.log->count != together->lab.log->count)
                ck_abort_msg("world %u, of %s, differs at tick %u", i, alone->sample->name, tick);
        }
    }
    for (uint32_t i = 0; i < convoy->count; i++) {
        trial_close(&convoy->together[i]);
        trial_close(&convoy->alone[i]);
    }
}

// The others fill a batch by themselves.
static bool is_small(const Sample *sample) {
    return strcmp(sample->name, "walls") != 0 && strcmp(sample->name, "crowd") != 0;
}

TEST(copies_of_a_world_share_batches_without_changing_a_bit) {
    for (const Sample *sample = SAMPLES; sample->name; sample++) {
        if (!is_small(sample)) continue;
        Convoy convoy = {0};
        for (uint32_t lead = 0; lead < 3; lead++) join(&convoy, sample, lead, simd_best());
        run_and_close(&convoy, 30);
    }
}

TEST_ROUNDS(so_do_different_worlds, 2) {
    Convoy convoy = {0};
    for (const Sample *sample = SAMPLES; sample->name; sample++)
        if (is_small(sample)) join(&convoy, sample, 0, _i ? SIMD_SCALAR : simd_best());
    run_and_close(&convoy, _i ? 5 : 30);
}

TEST(a_world_keeps_its_own_settings) {
    static const size_t changed[] = {offsetof(WorldSettings, gravity.y), offsetof(WorldSettings, tick_rate),
                                     offsetof(WorldSettings, joint_damping_ratio), offsetof(WorldSettings, max_spin)};
    const Sample *sample = SAMPLES;
    while (strcmp(sample->name, "joints") != 0) sample++;
    Convoy convoy = {0};
    join(&convoy, sample, 0, simd_best());
    for (size_t i = 0; i < COUNT_OF(changed); i++) {
        join(&convoy, sample, 0, simd_best());
        WorldSettings settings = *world_settings(convoy.alone[0].lab.world);
        *(float *)((char *)&settings + changed[i]) /= 16;
        world_configure(convoy.alone[i + 1].lab.world, &settings);
        world_configure(convoy.together[i + 1].lab.world, &settings);
    }
    run_and_close(&convoy, 10);
}
