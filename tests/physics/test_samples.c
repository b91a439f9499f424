// The sample worlds show what they are meant to.
#include "tests/physics/census.h"
#include "tests/physics/lab.h"
#include "tests/worlds/samples.h"

TEST(the_trees_of_their_sample_share_lanes) {
    const Sample *sample = SAMPLES;
    while (strcmp(sample->name, "trees") != 0) sample++;
    Trial trial = trial_open(sample, 1, simd_best());
    trial_step(&trial);
    EXPECT(census_shared_trees(trial.lab.stepper) >= 9 || simd_best() == SIMD_SCALAR);
    trial_close(&trial);
}

// These are chosen by the world, so a sample could cease to reach them unnoticed.
TEST(the_samples_reach_trees_boosts_and_sleep) {
    bool tree = false, boost = false, sleep = false;
    for (const Sample *sample = SAMPLES; sample->name; sample++) {
        if (sample->edited) continue;
        Trial trial = trial_open(sample, 1, simd_best());
        const World *world = trial.lab.world;
        for (uint32_t tick = 0; tick < sample->ticks; tick++) {
            trial_stir(&trial);
            trial_step(&trial);
            tree |= census_tree_joints(world) > 0;
            boost |= census_boosted_islands(world) > 0;
        }
        sleep |= lab_count(&trial.lab, EVENT_SLEEP) > 0 && lab_count(&trial.lab, EVENT_WAKE) > 0;
        audit_world(world);
        trial_close(&trial);
    }
    EXPECT(tree);
    EXPECT(boost);
    EXPECT(sleep);
}
