// The sample worlds show what they are meant to.
#include "daemon/physics/api/touch.h"
#include "tests/physics/census.h"
#include "tests/physics/lab.h"
#include "tests/worlds/samples.h"

static Trial open_named(const char *name) {
    const Sample *sample = SAMPLES;
    while (strcmp(sample->name, name) != 0) sample++;
    return trial_open(sample, 1, simd_best());
}

TEST(the_trees_of_their_sample_share_lanes) {
    Trial trial = open_named("trees");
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

// A body that touches itself ends elsewhere than its twin, which cannot.
TEST(the_drapes_meet_each_other_and_themselves_and_pull_on_attachments) {
    Trial trial = open_named("drapes"), twin = open_named("drapes");
    const World *world = trial.lab.world;
    BodyId softs[16];
    uint32_t count = world_soft_bodies(world, softs, COUNT_OF(softs));
    EXPECT(count <= COUNT_OF(softs));
    for (uint32_t i = 0; i < count; i++) {
        SoftMaterial material = soft_material(world, softs[i]);
        material.self_collision = false;
        soft_set_material(twin.lab.world, softs[i], &material);
    }
    bool met[FABRIC_SOLID + 1] = {0}, tangled[FABRIC_SOLID + 1] = {0}, pulled[2] = {0};
    for (uint32_t tick = 0; tick < trial.sample->ticks; tick++) {
        trial_stir(&trial), trial_step(&trial);
        trial_stir(&twin), trial_step(&twin);
        for (uint32_t i = 0; i < count; i++) {
            FabricKind kind = soft_fabric(world, softs[i])->kind;
            SoftContact contacts[4] = {0};
            soft_read_contacts(world, softs[i], contacts, COUNT_OF(contacts));
            for (size_t k = 0; k < COUNT_OF(contacts) && contacts[k].body; k++)
                met[kind] |= contacts[k].count > 0 && body_is_soft(world, contacts[k].body);
            tangled[kind] |=
                vec_length(vec_sub(lab_place(&trial.lab, softs[i]), lab_place(&twin.lab, softs[i]))) > 1e-3;
            AttachmentReading attachment;
            if (soft_read_attachments(world, softs[i], &attachment, 1) > 0)
                pulled[attachment.options.one_way] |= !vec_is_zero(attachment.force);
        }
    }
    EXPECT(met[FABRIC_ROPE] && met[FABRIC_SHEET] && met[FABRIC_SOLID]);
    EXPECT(tangled[FABRIC_ROPE] && tangled[FABRIC_SHEET]);
    EXPECT(pulled[false] && pulled[true]);
    trial_close(&trial);
    trial_close(&twin);
}
