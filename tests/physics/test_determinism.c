// A busy world stays whole under a stream of random edits, and a world's hash is the same however it is run.
#include "daemon/base/map.h"
#include "tests/physics/census.h"
#include "tests/physics/lab.h"
#include "tests/worlds/edits.h"
#include "tests/worlds/samples.h"

// Every end has a beginning, and nothing is heard of a body before it is made or after it is gone.
static void expect_events_agree(const Lab *lab) {
    Map open = {0};
    for (const Event *event = lab->log->items; event < lab->log->items + lab->log->count; event++) {
        if (event->type == EVENT_JOINT_BREAK) continue;
        uint64_t a = event->touch.a, b = event->touch.b;
        EXPECT((map_get(&open, a) == NONE) == (event->type == EVENT_CREATED) && (b == 0 || map_get(&open, b) != NONE));
        if (event->type == EVENT_CREATED) map_set(&open, a, 0);
        if (event->type == EVENT_DESTROYED) {
            EXPECT(map_get(&open, a) == 0);
            map_remove(&open, a);
        }
        if (b == 0) continue;
        bool contact = event->type == EVENT_CONTACT_BEGIN || event->type == EVENT_CONTACT_END;
        uint32_t change = event->type == EVENT_CONTACT_BEGIN || event->type == EVENT_SENSOR_ENTER ? 1 : UINT32_MAX;
        uint64_t key = hash_mix(hash_mix(a) + 2 * b + contact);
        uint32_t count = (map_get(&open, key) == NONE ? 0 : map_get(&open, key)) + change;
        EXPECT(count != UINT32_MAX && (count <= 1 || !contact));
        map_set(&open, key, count);
        map_set(&open, a, map_get(&open, a) + change);
        map_set(&open, b, map_get(&open, b) + change);
    }
    EXPECT(lab_count(lab, EVENT_CONTACT_END) > 0 && lab_count(lab, EVENT_SENSOR_LEAVE) > 0);
    EXPECT(lab_count(lab, EVENT_NOT_FINITE) == 0);
    map_free(&open);
}

TEST_ROUNDS(random_edits_leave_the_world_whole, 6) {
    Lab lab = lab_open();
    Random random = {(uint64_t)_i};
    uint32_t first = build_for_edits(&lab, &random, false);
    for (int tick = 0; tick < 200; tick++) {
        for (uint32_t edits = random_below(&random, 6); edits > 0; edits--) edit_at_random(&lab, &random, first);
        audit_world(lab.world);
        lab_run(&lab, 1);
        audit_world(lab.world);
        audit_sensors(lab.world);
    }
    expect_events_agree(&lab);
    lab_close(&lab);
}

static void expect_hashes(const Sample *sample, uint32_t threads, Simd simd, const Hashes *right) {
    Hashes hashes = sample_hashes(sample, threads, simd);
    for (uint32_t tick = 0; tick < sample->ticks; tick++)
        if (hashes.items[tick] != right->items[tick])
            ck_abort_msg("%s: %s on %u threads differs at tick %u", sample->name, simd_name(simd), threads, tick);
    array_free(&hashes);
}

TEST(threads_and_instruction_sets_cannot_change_a_bit) {
    static const uint32_t threads[] = {2, 3, 8, 1};
    for (const Sample *sample = SAMPLES; sample->name; sample++) {
        Hashes right = sample_hashes(sample, 1, simd_best());
        for (int run = 0; run < 3; run++) expect_hashes(sample, threads[run], simd_best(), &right);
        for (Simd simd = 0; simd < simd_best(); simd++)
            if (simd_available(simd)) expect_hashes(sample, threads[(simd + 3) % 4], simd, &right);
        array_free(&right);
    }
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

// A double wall that is too large to boost, yet shares a batch with the lone cube on one thread, and not on two.
TEST(how_islands_are_batched_cannot_change_their_boosts) {
    uint64_t hashes[2];
    for (uint32_t threads = 1; threads <= 2; threads++) {
        Lab lab = lab_open_with(threads, simd_best());
        lab_floor(&lab);
        for (int row = 0; row < 20; row++)
            for (int i = 0; i < 20 - row; i++) lab_dynamic(&lab, lab_cube(), (Position){i + row / 2.0, row + 0.5, 0});
        for (int row = 0; row < 12; row++)
            for (int i = 0; i < 12 - row; i++) lab_dynamic(&lab, lab_cube(), (Position){i + row / 2.0, row + 0.5, 1});
        lab_dynamic(&lab, lab_cube(), (Position){0, 0.5, 10});
        lab_run(&lab, 10);
        EXPECT(world_counts(lab.world).contacts > 1024 && world_counts(lab.world).islands == 2);
        hashes[threads - 1] = world_hash(lab.world);
        lab_close(&lab);
    }
    EXPECT(hashes[0] == hashes[1]);
}

TEST(the_hash_sees_the_least_change_but_no_label) {
    Lab lab = lab_open();
    BodyId cube = lab_dynamic(&lab, lab_cube(), (Position){0, 0, 0});
    uint64_t before = world_hash(lab.world);
    body_set_user_id(lab.world, cube, 7);
    world_forget_changes(lab.world);
    EXPECT(world_hash(lab.world) == before);
    body_set_velocity(lab.world, cube, (Vec3){1e-15F, 0, 0}, (Vec3){0, 0, 0});
    EXPECT(world_hash(lab.world) != before);
    lab_close(&lab);
}
