// Cloth, and the air.
#include "tests/physics/softs.h"

TEST(a_hanging_cloth_s_pins_carry_its_weight_and_it_sleeps) {
    Lab lab = lab_open();
    BodyId cloth = add_soft(lab.world, grid_fabric(1, 8), soft_default_material(FABRIC_SHEET), (Position){0, 2, 0});
    pin_particle(lab.world, cloth, 0);
    pin_particle(lab.world, cloth, 8);
    lab_run(&lab, 1200);
    SoftReading reading = soft_read(lab.world, cloth);
    double weight = body_properties(lab.world, cloth).mass * GRAVITY;
    EXPECT_NEAR(reading.pin_force.y, -weight, 0.01 * weight);
    EXPECT_NEAR(lab_state(&lab, cloth).position.y, 1.5, 0.03);
    EXPECT(lab_state(&lab, cloth).asleep);
    lab_close(&lab);
}
