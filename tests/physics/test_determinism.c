// A world's hash is the same however it is run.
#include "tests/physics/lab.h"
#include "tests/worlds/samples.h"

static void expect_hashes(const Sample *sample, uint32_t threads, Simd simd, const Hashes *right) {
    Hashes hashes = sample_hashes(sample, threads, simd);
    for (uint32_t tick = 0; tick < sample->ticks; tick++)
        if (hashes.items[tick] != right->items[tick])
            ck_abort_msg("%s: %s on %u threads differs at tick %u", sample->name, simd_name(simd), threads, tick);
    array_free(&hashes);
}

TEST(threads_and_instruction_sets_cannot_change_a_bit) {
    static const uint32_t threads[] = {2, 3, 8};
    for (const Sample *sample = SAMPLES; sample->name; sample++) {
        Hashes right = sample_hashes(sample, 1, simd_best());
        // The others are too small for more threads to share them out in more ways.
        for (int run = 0; sample->edited && run < 3; run++) expect_hashes(sample, threads[run], simd_best(), &right);
        for (Simd simd = 0; simd < simd_best(); simd++)
            if (simd_available(simd)) expect_hashes(sample, threads[simd % 3], simd, &right);
        array_free(&right);
    }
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
