// The sample worlds, turned into images and back.
#include "daemon/physics/api/image.h"
#include "daemon/physics/api/touch.h"
#include "tests/physics/softs.h"
#include "tests/worlds/samples.h"

enum { MOST_SAMPLES = 16, TICKS_BETWEEN_COPIES = 23 };

static void swap_for_copy(Lab *lab) {
    World *copy = copy_by_image(lab->world, true);
    world_destroy(lab->world);
    lab->world = copy;
    world_set_event_sink(copy, lab_note_event, lab->log);
    audit_world(copy);
}

static void expect_same(const Lab *a, const Lab *b, const Sample *sample, uint32_t tick) {
    if (world_hash(a->world) != world_hash(b->world)) ck_abort_msg("%s differs at tick %u", sample->name, tick);
    EXPECT(a->log->count == b->log->count);
    for (uint32_t i = 0; i < a->log->count; i++) {
        const Event *first = &a->log->items[i], *second = &b->log->items[i];
        EXPECT(first->type == second->type && first->touch.a == second->touch.a && first->touch.b == second->touch.b);
        EXPECT(first->touch.impulse == second->touch.impulse && first->touch.point.y == second->touch.point.y);
    }
    a->log->count = b->log->count = 0;
}

// NULL past the last.
static const Sample *sample_at(int index) {
    for (int i = 0; i <= index; i++)
        if (!SAMPLES[i].name) return NULL;
    return &SAMPLES[index];
}

// The copies are made between the edits and the step, when the most is pending.
TEST_ROUNDS(a_copy_with_caches_goes_on_exactly, MOST_SAMPLES) {
    const Sample *sample = sample_at(_i);
    EXPECT(!sample_at(MOST_SAMPLES));
    if (!sample) return;
    Trial kept = trial_open(sample, 1, simd_best()), copied = trial_open(sample, 2, simd_best());
    for (uint32_t tick = 0; tick < sample->ticks; tick++) {
        trial_stir(&kept);
        trial_stir(&copied);
        if (tick % (sample->edited ? 3 : TICKS_BETWEEN_COPIES) == 0) swap_for_copy(&copied.lab);
        expect_same(&kept.lab, &copied.lab, sample, tick);
        trial_step(&kept);
        trial_step(&copied);
    }
    trial_close(&kept);
    trial_close(&copied);
}

TEST_ROUNDS(a_copy_without_caches_is_whole_and_sound, MOST_SAMPLES) {
    const Sample *sample = sample_at(_i);
    if (!sample) return;
    Trial trial = trial_open(sample, 1, simd_best());
    for (uint32_t tick = 0; tick < 2 * TICKS_BETWEEN_COPIES; tick++) {
        trial_stir(&trial);
        trial_step(&trial);
    }
    World *copy = copy_by_image(trial.lab.world, false);
    WorldCounts before = world_counts(trial.lab.world), after = world_counts(copy);
    EXPECT(after.tick == before.tick && after.bodies == before.bodies && after.colliders == before.colliders);
    EXPECT(after.joints == before.joints && after.held_forces == before.held_forces && after.contacts == 0);
    for (uint32_t slot = 0; slot < world_body_slots(copy); slot++) {
        BodyState old, new;
        if (!world_body_in_slot(trial.lab.world, slot, &old)) continue;
        EXPECT(world_body_in_slot(copy, slot, &new) && new.id == old.id &&new.position.y == old.position.y);
        EXPECT(new.velocity.x == old.velocity.x &&new.disabled == old.disabled);
    }
    for (int tick = 0; tick < 5; tick++) world_step(copy, trial.lab.stepper);
    audit_world(copy);
    world_destroy(copy);
    trial_close(&trial);
}

// A cloth that hangs from a beam, holds a weight, bears a crate and lies in a sensor.
static Lab open_sling(void) {
    Lab lab = lab_open();
    BodyId beam = lab_static(&lab, shape_sphere(0.3F), (Position){0, 0, 0});
    LAB_SET_COLLIDER(&lab, beam, sensor, true);
    BodyId cloth = add_soft(lab.world, grid_fabric(1, 4), airless(FABRIC_SHEET), (Position){0, 0, 0});
    LAB_SET_OPTION(&lab, cloth, contact_events, true);
    soft_attach(lab.world, cloth, (uint32_t[]){0, 4, 20}, 3, beam, NULL, &(AttachmentOptions){0});
    BodyId weight = lab_dynamic(&lab, shape_sphere(0.03F), (Position){0.5, -0.1, 0.5});
    soft_attach(lab.world, cloth, (uint32_t[]){24}, 1, weight, NULL, &(AttachmentOptions){.stiffness = 500});
    lab_dynamic(&lab, shape_box((Vec3){0.1F, 0.05F, 0.1F}), (Position){-0.1, 0.08, -0.1});
    return lab;
}

TEST(attachments_and_bonds_are_in_an_image) {
    Lab kept = open_sling(), copied = open_sling();
    for (uint32_t tick = 0; tick < 40; tick++) {
        if (tick % 4 == 0) swap_for_copy(&copied);
        expect_same(&kept, &copied, &(Sample){.name = "sling"}, tick);
        lab_run(&kept, 1);
        lab_run(&copied, 1);
    }
    World *plain = copy_by_image(kept.world, false);
    BodyId cloth = 0;
    world_soft_bodies(plain, &cloth, 1);
    world_step(plain, kept.stepper);
    EXPECT(soft_read_attachments(plain, cloth, NULL, 0) == 4);
    audit_world(plain);
    world_destroy(plain);
    lab_close(&kept);
    lab_close(&copied);
}
END_TEST
