// The fem solver gives the same bits in any lanes, and for any team.
#include "daemon/physics/world/stepper.h"
#include "tests/physics/lab.h"
#include "tests/physics/solids.h"

// One block is large enough to be shared, and touches all kinds of body. Another begins tangled.
static uint64_t hash_with(uint32_t threads, Simd simd) {
    Lab lab = lab_open_with(threads, simd);
    team_wait_for_all(lab.stepper->team);
    WorldSettings settings = *world_settings(lab.world);
    settings.soft_substeps = 4;
    settings.soft_iterations = 2;
    world_configure(lab.world, &settings);
    BodyId large = block_hang(&lab, &(SolidBlock){2e4F, 0.4F, {9, 9, 7}, 0.1F}, (Position){5, 0, 0});
    soft_apply_impulse(lab.world, large, (uint32_t[]){0}, 1, (Vec3){1, 2, 3});
    lab_static(&lab, shape_box((Vec3){1, 0.1F, 1}), (Position){5, -0.56, 0});
    BodyDef crate = lab_def(BODY_DYNAMIC, (Position){5.56, 0, 0});
    crate.velocity.x = -1;
    lab_add(&lab, crate, shape_box((Vec3){0.1F, 0.2F, 0.2F}));
    BodyDef neighbour = lab_def(BODY_DYNAMIC, (Position){4.38, 0, 0});
    neighbour.velocity.x = 1;
    block_add(&lab, &(SolidBlock){1e5F, 0.3F, {1, 1, 1}, 0.1F}, neighbour);
    BodyId small =
        block_add(&lab, &(SolidBlock){1e6F, 0.3F, {3, 1, 3}, 0.1F}, lab_def(BODY_DYNAMIC, (Position){0, 0, 0}));
    block_squash(&lab, small, SCRAMBLED, 1);
    lab_run(&lab, 3);
    uint64_t hash = world_hash(lab.world);
    lab_close(&lab);
    return hash;
}

TEST(elastic_blocks_hash_alike_for_any_threads_and_instruction_set) {
    uint64_t first = hash_with(1, SIMD_SCALAR);
    for (Simd simd = SIMD_SCALAR; simd < SIMD_COUNT; simd++)
        if (simd_available(simd)) EXPECT(hash_with(3, simd) == first);
}
