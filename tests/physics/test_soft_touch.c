// Soft bodies against rigid ones that do not yield.
#include "daemon/geometry/mesh.h"
#include "daemon/physics/api/touch.h"
#include "tests/physics/softs.h"

TEST(cloth_drapes_on_a_sphere_with_no_particle_inside_it) {
    Lab lab = lab_open();
    lab_static(&lab, shape_sphere(0.4F), (Position){0, 0, 0});
    BodyId cloth =
        add_soft(lab.world, grid_fabric(1.4F, 14), soft_default_material(FABRIC_SHEET), (Position){0, 0.9, 0});
    for (int tick = 0; tick < 900 && !lab_state(&lab, cloth).asleep; tick++) {
        lab_run(&lab, 1);
        for (uint32_t i = 0; i < 15 * 15; i++) EXPECT(vec_length(particle_at(&lab, cloth, i)) > 0.404);
    }
    EXPECT(lab_state(&lab, cloth).asleep);
    EXPECT_NEAR(particle_at(&lab, cloth, 7 * 15 + 7).y, 0.41, 0.01);
    EXPECT(particle_at(&lab, cloth, 0).y < 0);
    EXPECT_NEAR(contact_force(&lab, cloth).y, weight_of(&lab, cloth), 0.02 * weight_of(&lab, cloth));
    lab_close(&lab);
}
END_TEST

// Its triangles are large enough to rock on the curve.
TEST_ROUNDS(coarse_cloth_comes_to_rest_on_a_curve, 4) {
    Lab lab = lab_open();
    lab_static(&lab, _i % 2 ? shape_cylinder(0.45F, 0.5F) : shape_sphere(0.5F), (Position){0, 0, 0});
    BodyId cloth = add_soft(lab.world, grid_fabric(2, 9 + 2 * (uint32_t)_i), soft_default_material(FABRIC_SHEET),
                            (Position){0.02, 0.6, 0.01});
    EXPECT(all_sleep_within(&lab, 600));
    EXPECT(lab_place(&lab, cloth).y > -0.5);
    lab_close(&lab);
}
END_TEST

// Its edges are so stiff that only the solver's error shortens it.
TEST(a_stiff_volume_keeps_its_height_on_the_ground) {
    Lab lab = lab_open();
    lab_floor(&lab);
    SoftMaterial material = solid_under(SOFT_CONSTRAINTS);
    material.stretch = 5e7F;
    BodyId cube = add_soft(lab.world, box_fabric((Vec3){0.5F, 0.5F, 0.5F}, 6, 6, 6), material, (Position){0, 0.26, 0});
    EXPECT(all_sleep_within(&lab, 120));
    SoftReading reading = soft_read(lab.world, cube);
    EXPECT_NEAR(reading.high.y - reading.low.y - 2 * material.radius, 0.5, 0.003 * 0.5);
    lab_close(&lab);
}
END_TEST

static Shape *level_field(void) {
    static const float heights[9 * 9] = {0};
    return shape_heightfield(&(HeightSamples){9, 9, 0.25F, 0.25F, heights, NULL, NULL}, &(ShapeError){0});
}

// Each has its top at y = 0, about the origin.
static BodyId add_stand(Lab *lab, int kind, BodyType type) {
    static const Vec3 frustum[] = {{-0.2F, 0, -0.2F},   {0.2F, 0, -0.2F},      {0.2F, 0, 0.2F},
                                   {-0.2F, 0, 0.2F},    {-0.4F, -0.5F, -0.4F}, {0.4F, -0.5F, -0.4F},
                                   {0.4F, -0.5F, 0.4F}, {-0.4F, -0.5F, 0.4F}};
    BodyDef def = lab_def(type, (Position){0, kind < 4 ? -0.25 : 0, 0});
    switch (kind) {
    case 0: return lab_add(lab, def, shape_box((Vec3){0.23F, 0.25F, 0.23F}));
    case 1: return lab_add(lab, def, shape_cylinder(0.26F, 0.25F));
    case 2: return lab_add(lab, def, shape_sphere(0.25F));
    case 3: def.rotation = quat_from_turn((Vec3){PI / 2, 0, 0}); return lab_add(lab, def, shape_capsule(0.25F, 0.5F));
    case 4: return lab_add(lab, def, shape_hull(frustum, 8, &(ShapeError){0}));
    case 5: return lab_add(lab, def, lab_grid(3, 0.15F));
    default: def.position = (Position){-1, 0, -1}; return lab_add(lab, def, level_field());
    }
}

TEST_ROUNDS(each_shape_bears_a_cloth_s_weight_at_its_radius, 7) {
    Lab lab = lab_open();
    add_stand(&lab, _i, BODY_STATIC);
    BodyId cloth =
        add_soft(lab.world, grid_fabric(0.8F, 8), soft_default_material(FABRIC_SHEET), (Position){0, 0.1, 0});
    EXPECT(all_sleep_within(&lab, 900));
    // A cloth cannot lie flat on a ball, and its middle may be on a fold, so there the nearest particle counts.
    float height = particle_at(&lab, cloth, 40).y;
    for (uint32_t i = 0; _i == 2 && i < 81; i++)
        height = float_min(height, vec_length(vec_add(particle_at(&lab, cloth, i), (Vec3){0, 0.25F, 0})) - 0.25F);
    EXPECT_NEAR(height, 0.012, 0.0025);
    EXPECT_NEAR(contact_force(&lab, cloth).y, weight_of(&lab, cloth), 0.03 * weight_of(&lab, cloth));
    lab_close(&lab);
}
END_TEST

TEST_ROUNDS(a_kinematic_shape_lifts_a_sleeping_cloth, 7) {
    Lab lab = lab_open();
    BodyId stand = add_stand(&lab, _i, BODY_KINEMATIC);
    BodyId cloth = add_soft(lab.world, grid_fabric(0.4F, 4), airless(FABRIC_SHEET), (Position){0, 0.3, 0});
    LAB_SET_OPTION(&lab, cloth, gravity_scale, 0);
    EXPECT(all_sleep_within(&lab, 60));
    body_set_velocity(lab.world, stand, (Vec3){0, 4, 0}, (Vec3){0, 0, 0});
    for (int tick = 1; tick <= 15; tick++) {
        lab_run(&lab, 1);
        EXPECT(particle_at(&lab, cloth, 12).y > 4.0 * tick / 60 + 0.009);
    }
    lab_close(&lab);
}
END_TEST

// Static friction of 0.7 holds to 35.0 degrees, and it then slides against 0.4.
TEST_ROUNDS(cloth_holds_under_its_friction_angle_and_slides_over_it, 4) {
    Lab lab = lab_open_sleepless();
    double angle = (_i % 2 ? 36.0 : 34.0) * PI / 180;
    WorldSettings settings = *world_settings(lab.world);
    settings.gravity = (Vec3){(float)(GRAVITY * sin(angle)), (float)(-GRAVITY * cos(angle)), 0};
    world_configure(lab.world, &settings);
    BodyId floor = _i < 2 ? lab_floor(&lab) : lab_static(&lab, lab_grid(20, 0.4F), (Position){0, 0, 0});
    LAB_SET_COLLIDER(&lab, floor, surface, lab_surface(&lab, (Surface){.friction = 0.2F, .static_friction = 0.8F}));
    BodyId cloth = add_soft(lab.world, grid_fabric(0.5F, 4), airless(FABRIC_SHEET), (Position){0, 0.01, 0});
    lab_run(&lab, 60);
    EXPECT_NEAR(lab_state(&lab, cloth).velocity.x, _i % 2 ? GRAVITY * (sin(angle) - 0.4 * cos(angle)) : 0, 0.02);
    EXPECT(_i % 2 || fabsf(lab_place(&lab, cloth).x) < 1e-4);
    lab_close(&lab);
}
END_TEST

TEST(a_belt_carries_cloth) {
    Lab lab = lab_open();
    BodyId floor = lab_floor(&lab);
    BodyId cloth = add_soft(lab.world, grid_fabric(0.5F, 4), airless(FABRIC_SHEET), (Position){0, 0.01, 0});
    EXPECT(all_sleep_within(&lab, 60));
    LAB_SET_COLLIDER(&lab, floor, surface_velocity, (Vec3){0.02F, 0, 0});
    lab_run(&lab, 120);
    EXPECT_NEAR(lab_place(&lab, cloth).x, 0.04, 0.001);
    lab_close(&lab);
}
END_TEST

TEST_ROUNDS(a_fast_cloth_does_not_pass_through_what_is_thin, 3) {
    Lab lab = lab_open();
    Shape *shapes[] = {lab_grid(40, 0.25F), shape_box((Vec3){5, 0.001F, 5}), lab_grid(1, 10)};
    for (int i = 0; i < 3; i++)
        if (i != _i) shape_release(shapes[i]);
    lab_static(&lab, shapes[_i], (Position){0, 0, 0});
    BodyId cloth = add_soft(lab.world, grid_fabric(0.5F, 5), airless(FABRIC_SHEET), (Position){0.03, 2.3, 0.07});
    body_set_velocity(lab.world, cloth, (Vec3){10, -80, 5}, (Vec3){0, 0, 8});
    for (int tick = 0; tick < 12; tick++) {
        lab_run(&lab, 1);
        EXPECT(soft_read(lab.world, cloth).low.y > -0.002);
    }
    lab_close(&lab);
}
END_TEST

// The bar and the ridge are far thinner than the rope's segments are long, and meet one in its middle.
TEST_ROUNDS(a_rope_hangs_over_a_thin_bar_by_a_segment, 2) {
    Lab lab = lab_open();
    static const Vec3 ridge[] = {{0, 0, -1}, {0, 0, 1}, {0.02F, -0.1F, 0}, {-0.02F, -0.1F, 0}};
    Shape *shape = _i ? shape_mesh(ridge, 4, (uint32_t[]){0, 1, 2, 1, 0, 3}, 2, &(ShapeError){0})
                      : shape_box((Vec3){0.004F, 0.004F, 1});
    lab_static(&lab, shape, (Position){0, 0, 0});
    BodyId rope = add_soft(lab.world, rope_fabric(2.1F, 7), soft_default_material(FABRIC_ROPE), (Position){0, 0.3, 0});
    lab_run(&lab, 120);
    EXPECT_NEAR((particle_at(&lab, rope, 3).y + particle_at(&lab, rope, 4).y) / 2, 0.007, 0.005);
    lab_close(&lab);
}
END_TEST

TEST(what_starts_inside_is_eased_out) {
    Lab lab = lab_open();
    lab_floor(&lab);
    BodyId cloth = add_soft(lab.world, grid_fabric(0.5F, 4), airless(FABRIC_SHEET), (Position){0, -0.2, 0});
    for (int tick = 0; tick < 60; tick++) {
        lab_run(&lab, 1);
        EXPECT(lab_state(&lab, cloth).velocity.y < 0.51);
    }
    EXPECT_NEAR(lab_place(&lab, cloth).y, 0.01, 1e-4);
    lab_close(&lab);
}
END_TEST

// Each edit lets a sleeping cloth fall.
TEST_ROUNDS(the_rules_of_collision_hold_and_their_changes_wake, 8) {
    Lab lab = lab_open();
    BodyId floor = lab_floor(&lab);
    body_set_layer(lab.world, floor, 1);
    BodyId cloth = add_soft(lab.world, grid_fabric(0.5F, 2), airless(FABRIC_SHEET), (Position){0, 0.01, 0});
    EXPECT(all_sleep_within(&lab, 60));
    if (_i == 0) layer_set_collide(lab.world, 0, 1, false);
    if (_i == 1) pair_set_collide(lab.world, floor, cloth, false);
    if (_i == 2) LAB_SET_OPTION(&lab, floor, ghost, true);
    if (_i == 3) LAB_SET_OPTION(&lab, cloth, ghost, true);
    if (_i == 4) LAB_SET_COLLIDER(&lab, floor, filter, 0);
    if (_i == 5) LAB_SET_COLLIDER(&lab, floor, one_way, (Vec3){0, -1, 0});
    if (_i == 6) body_destroy(lab.world, floor);
    if (_i == 7) body_teleport(lab.world, floor, (Position){0, -9, 0}, QUAT_IDENTITY, false);
    lab_run(&lab, 30);
    EXPECT_NEAR(lab_state(&lab, cloth).velocity.y, -GRAVITY / 2, 0.01);
    lab_close(&lab);
}
END_TEST

TEST(a_new_static_body_wakes_cloth_and_moves_it_aside) {
    Lab lab = lab_open();
    lab_floor(&lab);
    BodyId cloth = add_soft(lab.world, grid_fabric(0.5F, 2), airless(FABRIC_SHEET), (Position){0, 0.01, 0});
    EXPECT(all_sleep_within(&lab, 60));
    lab_static(&lab, shape_box((Vec3){1, 0.5F, 1}), (Position){0, -0.4, 0});
    lab_run(&lab, 60);
    EXPECT_NEAR(lab_place(&lab, cloth).y, 0.11, 1e-3);
    lab_close(&lab);
}
END_TEST

TEST(contacts_and_sensors_tell_of_a_soft_body) {
    Lab lab = lab_open();
    BodyId floor = lab_floor(&lab),
           gate = lab_add(&lab, lab_def(BODY_KINEMATIC, (Position){0, 1, 0}), shape_sphere(0.2F));
    LAB_SET_COLLIDER(&lab, gate, sensor, true);
    BodyId cloth = add_soft(lab.world, grid_fabric(0.5F, 4), airless(FABRIC_SHEET), (Position){0, 2.01, 0});
    LAB_SET_OPTION(&lab, cloth, contact_events, true);
    EXPECT(all_sleep_within(&lab, 120));
    EXPECT(lab_count(&lab, EVENT_SENSOR_ENTER) == 1 && lab_count(&lab, EVENT_SENSOR_LEAVE) == 1);
    EXPECT(lab_last(&lab, EVENT_SENSOR_ENTER).touch.a == gate && lab_last(&lab, EVENT_SENSOR_ENTER).touch.b == cloth);
    Event begin = lab_last(&lab, EVENT_CONTACT_BEGIN);
    EXPECT(lab_count(&lab, EVENT_CONTACT_BEGIN) == 1 && begin.touch.a == cloth && begin.touch.b == floor);
    EXPECT_VEC_NEAR(begin.touch.normal, ((Vec3){0, -1, 0}), 1e-6);
    EXPECT_NEAR(begin.velocity_before.y, sqrt(2 * GRAVITY * 2), 0.2);
    Touch touch;
    EXPECT(bodies_touch(lab.world, floor, cloth, &touch) && body_touches(lab.world, cloth, NULL, 0) == 1);
    EXPECT_NEAR(touch.impulse * 60, weight_of(&lab, cloth), 0.01 * weight_of(&lab, cloth));

    // A sensor finds a sleeper, and lets it sleep.
    body_move_to(lab.world, gate, (Position){0, 0.21, 0}, QUAT_IDENTITY, 0.1);
    lab_run(&lab, 10);
    EXPECT(lab_count(&lab, EVENT_SENSOR_ENTER) == 2 && lab_state(&lab, cloth).asleep);
    body_remove_collider(lab.world, gate, 0);
    EXPECT(lab_count(&lab, EVENT_SENSOR_LEAVE) == 2 && lab_count(&lab, EVENT_CONTACT_END) == 0);
    body_set_velocity(lab.world, cloth, (Vec3){0, 3, 0}, (Vec3){0, 0, 0});
    lab_run(&lab, 2);
    EXPECT(lab_count(&lab, EVENT_CONTACT_END) == 1);
    lab_close(&lab);
}
END_TEST
