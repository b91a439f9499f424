// Ragdolls and cloth.
#include "daemon/physics/api/touch.h"
#include "tests/rigs/yard.h"

enum { SEGMENTS = 6, SIDE = SEGMENTS + 1 };

static BodyId add_cloth(Yard *yard, float width, float length, Position position, Quat rotation) {
    FabricForm form = {.type = FORM_GRID, .size = {width, 0, length}, .segments = {SEGMENTS, 0, SEGMENTS}};
    Fabric *fabric = fabric_build(&form, NULL, &(ShapeError){0});
    SoftMaterial material = soft_default_material(FABRIC_SHEET);
    BodyDef def = body_default_def();
    def.position = position, def.rotation = rotation;
    BodyId id = soft_create(yard->world, &def, &material, fabric);
    fabric_release(fabric);
    return id;
}

TEST(a_cape_stays_on_a_walker_s_chest_and_trails_behind) {
    Yard yard = yard_with_floor();
    Ragdoll *walker = yard_human(&yard, ORIGIN, QUAT_IDENTITY, RAGDOLL_ANIMATED);
    BodyId cape = add_cloth(&yard, 0.5F, 0.9F, (Position){0, 1, -0.2}, turn_about(PI / 2, 0, 0));
    soft_attach(yard.world, cape, NULL, SIDE, bone_state(&yard, walker, CHEST).id, NULL, &(AttachmentOptions){0});
    Vec3 offset = position_sub(soft_particle_position(yard.world, cape, 3), bone_state(&yard, walker, CHEST).position);
    move_model(walker, (Position){0, 0, 6}, 3);
    for (int tick = 0; tick < 2 * SECOND; tick++) {
        yard_step(&yard, 1);
        Vec3 now = position_sub(soft_particle_position(yard.world, cape, 3), bone_state(&yard, walker, CHEST).position);
        EXPECT_NEAR(vec_length(vec_sub(now, offset)), 0, 1e-4);
    }
    Vec3 fall = position_sub(soft_particle_position(yard.world, cape, SIDE * SEGMENTS + 3),
                             soft_particle_position(yard.world, cape, 3));
    EXPECT(fall.z < -0.1 && fall.y < -0.3 && vec_length(fall) < 0.91);
    yard_destroy(&yard);
}
END_TEST

TEST(a_net_s_pins_carry_a_limp_ragdoll) {
    Yard yard = yard_create(9.81F, false);
    const Ragdoll *ragdoll = yard_human(&yard, (Position){0, 0.25, -0.9}, turn_about(PI / 2, 0, 0), RAGDOLL_LIMP);
    BodyId net = add_cloth(&yard, 2, 2.6F, ORIGIN, QUAT_IDENTITY);
    for (uint32_t i = 0; i < SIDE * SIDE; i++)
        if (i % SIDE % SEGMENTS == 0 || i / SIDE % SEGMENTS == 0) soft_pin(yard.world, net, &i, 1, NULL, 0);
    yard_step(&yard, 5 * SECOND);
    double mass = body_properties(yard.world, net).mass, force = 0;
    for (uint32_t i = 0; i < HUMAN_BONES; i++)
        mass += body_properties(yard.world, bone_state(&yard, ragdoll, i).id).mass;
    for (int tick = 0; tick < 2 * SECOND; tick++) {
        yard_step(&yard, 1);
        force += soft_read(yard.world, net).pin_force.y / (2.0 * SECOND);
    }
    EXPECT_NEAR(force, -9.81 * mass, 0.02 * 9.81 * mass);
    EXPECT_NEAR(widest_gap(&yard, ragdoll), 0, 0.01);
    EXPECT_NEAR(fastest_bone(&yard, ragdoll), 0, 0.3);
    yard_destroy(&yard);
}
END_TEST
