// A large soft body is shared between threads.
#include "daemon/physics/soft/stage.h"
#include "tests/physics/softs.h"

static uint64_t hash_after_sharing(uint32_t threads, bool is_balloon) {
    Lab lab = lab_open_with(threads, simd_best());
    team_wait_for_all(lab.stepper->team);
    LAB_SET_SETTING(&lab, soft_substeps, 2);
    LAB_SET_SETTING(&lab, wind, (Vec3){3, 5, 0});
    SoftMaterial material = soft_default_material(FABRIC_SHEET);
    material.tethers = true, material.pressure = is_balloon ? 50 : 0;
    Fabric *fabric = is_balloon ? ball_fabric(1, 0.07F, false) : grid_fabric(2, 56);
    BodyId body = add_soft(lab.world, fabric, material, (Position){0, 0, 0});
    soft_pin(lab.world, body, (uint32_t[]){0, 56}, 2, NULL, 0);
    lab_run(&lab, 3);
    EXPECT(lab.stepper->soft->shared.count == (threads > 1));
    uint64_t hash = world_hash(lab.world);
    lab_close(&lab);
    return hash;
}

TEST_ROUNDS(a_team_cannot_change_a_bit, 2) {
    EXPECT(hash_after_sharing(3, _i) == hash_after_sharing(1, _i));
}
