// What surfaces do beyond plain friction.
#include "daemon/geometry/mesh.h"
#include "tests/physics/lab.h"

static void tilt_gravity(Lab *lab, float degrees) {
    WorldSettings settings = *world_settings(lab->world);
    settings.gravity = quat_rotate(quat_from_turn((Vec3){0, 0, degrees * PI / 180}), (Vec3){0, -(float)GRAVITY, 0});
    world_configure(lab->world, &settings);
}

TEST_ROUNDS(a_rolling_body_stops_after_v_squared_over_2_c_g, 6) {
    Lab lab = lab_open();
    BodyId floor = _i % 2 ? lab_static(&lab, lab_grid(40, 1), (Position){0, 0, 0}) : lab_floor(&lab);
    LAB_SET_COLLIDER(&lab, floor, surface, lab_surface(&lab, (Surface){.friction = 0.6F, .rolling_resistance = 0.05F}));
    float radius = _i % 2 ? 0.05F : 0.4F;
    BodyDef def = lab_def(BODY_DYNAMIC, (Position){0, radius, 0.3});
    def.rotation = quat_from_turn((Vec3){PI / 2, 0, 0});
    def.velocity.x = 3;
    def.angular_velocity.z = -3 / radius;
    def.mass = _i % 2 ? 0.1F : 500;
    // A hollow ball.
    float shell = 2 * def.mass * radius * radius / 3;
    MassOverrides hollow = {.has_inertia = true, .inertia = {{shell, 0, 0}, {0, shell, 0}, {0, 0, shell}}};
    if (_i / 2 == 2) def.overrides = &hollow;
    BodyId body = lab_add(&lab, def, _i / 2 == 1 ? shape_capsule(radius, 2 * radius) : shape_sphere(radius));
    lab_run(&lab, 450);
    EXPECT(lab_state(&lab, body).asleep);
    EXPECT_VEC_NEAR(lab_place(&lab, body), ((Vec3){9 / (2 * 0.05F * (float)GRAVITY), radius, 0.3F}), 0.05);
    lab_close(&lab);
}

// Rolling at g sin θ / 1.4 down the slope is resisted by c g cos θ.
TEST_ROUNDS(rolling_resistance_holds_a_ball_on_a_gentle_slope_only, 2) {
    Lab lab = lab_open_sleepless();
    surface_set(lab.world, 0, (Surface){.friction = 0.6F, .rolling_resistance = 0.05F});
    lab_floor(&lab);
    BodyId ball = lab_dynamic(&lab, shape_sphere(0.2F), (Position){0, 0.2, 0});
    double angle = _i ? 15 : 6, radians = angle * PI / 180;
    tilt_gravity(&lab, (float)angle);
    lab_run(&lab, 120);
    EXPECT_NEAR(lab_state(&lab, ball).velocity.x, fmax(0, 2 * GRAVITY * (sin(radians) / 1.4 - 0.1 * cos(radians))),
                0.005);
    lab_close(&lab);
}

TEST_ROUNDS(a_spin_dies_at_c_g_over_r_on_the_ground_and_never_in_flight, 2) {
    Lab lab = lab_open_sleepless();
    surface_set(lab.world, 0, (Surface){.friction = 0.6F, .rolling_resistance = 0.2F, .spinning_resistance = 0.05F});
    lab_floor(&lab);
    BodyDef def = lab_def(BODY_DYNAMIC, (Position){0, _i ? 10 : 0.25, 0});
    def.angular_velocity = (Vec3){_i ? 10 : 0, 10, 0};
    BodyId ball = lab_add(&lab, def, shape_sphere(0.25F));
    lab_run(&lab, 60);
    Vec3 right = _i ? def.angular_velocity : (Vec3){0, 10 - 0.1F * (float)GRAVITY / 0.25F, 0};
    EXPECT_VEC_NEAR(lab_state(&lab, ball).angular_velocity, right, 0.02);
    lab_close(&lab);
}

TEST_ROUNDS(static_friction_holds_what_sliding_friction_cannot_stop, 3) {
    Lab lab = lab_open_sleepless();
    surface_set(lab.world, 0, (Surface){.friction = 0.3F, .static_friction = 0.7F});
    lab_floor(&lab);
    BodyDef def = lab_def(BODY_DYNAMIC, (Position){0, 0.1, 0});
    def.velocity.x = _i == 1 ? 0.5F : 0;
    BodyId box = lab_add(&lab, def, shape_box((Vec3){0.5F, 0.1F, 0.5F}));
    double angle = _i == 2 ? 40 : 30, radians = angle * PI / 180;
    tilt_gravity(&lab, (float)angle);
    lab_run(&lab, 120);
    double sliding = def.velocity.x + 2 * GRAVITY * (sin(radians) - 0.3 * cos(radians));
    EXPECT_NEAR(lab_state(&lab, box).velocity.x, _i ? sliding : 0, _i ? 0.02 * sliding : 1e-4);
    lab_close(&lab);
}

TEST(a_belt_drags_by_friction_and_can_be_changed_under_a_sleeper) {
    Lab lab = lab_open();
    BodyDef def = lab_def(BODY_STATIC, (Position){0, -1, 0});
    def.rotation = quat_from_turn((Vec3){0, PI / 2, 0});
    BodyId belt = lab_add(&lab, def, shape_box((Vec3){50, 1, 50}));
    BodyId box = lab_dynamic(&lab, shape_box((Vec3){0.5F, 0.1F, 0.5F}), (Position){0, 0.1, 0});
    lab_run(&lab, 60);
    EXPECT(lab_state(&lab, box).asleep);
    LAB_SET_COLLIDER(&lab, belt, surface_velocity, (Vec3){0, 0, 3});
    lab_run(&lab, 15);
    EXPECT_VEC_NEAR(lab_state(&lab, box).velocity, ((Vec3){0.6F * (float)GRAVITY / 4, 0, 0}), 0.02);
    lab_run(&lab, 45);
    EXPECT_VEC_NEAR(lab_state(&lab, box).velocity, ((Vec3){3, 0, 0}), 1e-3);
    LAB_SET_COLLIDER(&lab, belt, surface_velocity, (Vec3){0, 0, -0.01F});
    lab_run(&lab, 300);
    EXPECT_VEC_NEAR(lab_state(&lab, box).velocity, ((Vec3){-0.01F, 0, 0}), 1e-4);
    LAB_SET_COLLIDER(&lab, belt, surface_velocity, (Vec3){0, 0, 0});
    lab_run(&lab, 60);
    EXPECT(lab_state(&lab, box).asleep);
    lab_close(&lab);
}

TEST(a_belt_on_a_free_body_drives_it_like_a_track) {
    Lab lab = lab_open();
    lab_floor(&lab);
    BodyId tank = lab_dynamic(&lab, shape_box((Vec3){1, 0.2F, 1}), (Position){0, 0.2, 0});
    LAB_SET_COLLIDER(&lab, tank, surface_velocity, (Vec3){-1, 0, 0});
    lab_run(&lab, 60);
    EXPECT_VEC_NEAR(lab_state(&lab, tank).velocity, ((Vec3){1, 0, 0}), 1e-3);
    lab_close(&lab);
}

// Two level squares of 20 m, which meet at x = 0. The one on the side of +X has material 1.
static BodyId two_surfaces(Lab *lab, BodyType type, uint32_t near, uint32_t far) {
    Vec3 vertices[] = {{-20, 0, -10}, {-20, 0, 10}, {0, 0, -10}, {0, 0, 10}, {20, 0, -10}, {20, 0, 10}};
    uint32_t corners[] = {0, 1, 2, 2, 1, 3, 2, 3, 4, 4, 3, 5}, surfaces[] = {near, far};
    ShapeError error;
    ColliderDef ground = collider_default_def(
        shape_mesh_with_materials((ShapeSurface){vertices, corners, 6, 4}, (const uint8_t[]){0, 0, 1, 1}, &error));
    ground.material_surfaces = surfaces;
    ground.material_count = 2;
    return lab_add_with(lab, lab_def(type, (Position){0, 0, 0}), ground);
}

TEST(each_triangle_has_its_own_surface) {
    Lab lab = lab_open();
    surface_set(lab.world, 0, (Surface){0});
    uint32_t sand = lab_surface(&lab, (Surface){.friction = 0.8F});
    two_surfaces(&lab, BODY_STATIC, 0, sand);
    BodyDef def = lab_def(BODY_DYNAMIC, (Position){-3, 0.02, 0});
    def.velocity.x = 6;
    BodyId puck = lab_add(&lab, def, shape_box((Vec3){0.05F, 0.02F, 0.05F}));
    lab_run(&lab, 200);
    EXPECT_NEAR(lab_place(&lab, puck).x, 36 / (2 * 0.4 * GRAVITY), 0.1);
    Touch touch;
    EXPECT(body_support(lab.world, puck, &touch) && touch.surface_b == sand && surface_users(lab.world, sand) == 1);
    surface_replace(lab.world, sand, 0);
    lab_run(&lab, 1);
    EXPECT(body_support(lab.world, puck, &touch) && touch.surface_b == 0 && surface_users(lab.world, sand) == 0);
    lab_close(&lab);
}

TEST_ROUNDS(a_surface_that_turns_liquid_lets_a_sleeper_sink, 2) {
    Lab lab = lab_open();
    uint32_t ice = lab_surface(&lab, SURFACE_DEFAULT);
    BodyId ground = _i ? two_surfaces(&lab, BODY_STATIC, 0, ice) : lab_floor(&lab);
    if (_i == 0) LAB_SET_COLLIDER(&lab, ground, surface, ice);
    BodyId cube = lab_dynamic(&lab, lab_cube(), (Position){5, 0.5, 0});
    lab_run(&lab, 60);
    surface_set(lab.world, ice, (Surface){.liquid = true});
    lab_run(&lab, 60);
    EXPECT_NEAR(lab_state(&lab, cube).velocity.y, -GRAVITY, 1e-3);
    EXPECT(lab_count(&lab, EVENT_SENSOR_ENTER) == (_i == 0));
    lab_close(&lab);
}

TEST_ROUNDS(a_kinematic_mesh_carries_a_body_and_catches_a_fast_one, 2) {
    Lab lab = lab_open();
    BodyId deck = two_surfaces(&lab, BODY_KINEMATIC, 0, 0);
    body_set_velocity(lab.world, deck, (Vec3){1, _i ? 20 : 0.5F, 0}, (Vec3){0, 0, 0});
    BodyDef def = lab_def(BODY_DYNAMIC, (Position){0, 3, 0});
    def.velocity.y = _i ? -80 : 0;
    BodyId box = lab_add(&lab, def, shape_box((Vec3){0.1F, 0.05F, 0.1F}));
    lab_run(&lab, 180);
    EXPECT_NEAR(lab_place(&lab, box).y - lab_place(&lab, deck).y, 0.05, 0.002);
    EXPECT_VEC_NEAR(lab_state(&lab, box).velocity, lab_state(&lab, deck).velocity, 0.01);
    lab_close(&lab);
}

static BodyId one_way_platform(Lab *lab, Position position) {
    ColliderDef platform = collider_default_def(shape_box((Vec3){2, 0.1F, 2}));
    platform.one_way.y = 1;
    return lab_add_with(lab, lab_def(BODY_STATIC, position), platform);
}

TEST_ROUNDS(a_body_jumps_up_through_a_one_way_platform_lands_on_it_and_drops_through, 8) {
    Lab lab = lab_open();
    lab_floor(&lab);
    one_way_platform(&lab, (Position){0, 1.4, 0});
    float size = _i % 2 ? 0.04F : 0.4F, speed = _i / 2 % 2 ? 40 : 6;
    BodyDef def = lab_def(BODY_DYNAMIC, (Position){0, size, 0});
    def.velocity.y = speed;
    BodyId body = lab_add(&lab, def, _i / 4 ? shape_sphere(size) : shape_box((Vec3){size, size, size}));
    lab_run(&lab, 30);
    EXPECT_NEAR(lab_state(&lab, body).velocity.y, speed - GRAVITY / 2, 1e-3);
    lab_run(&lab, 600);
    EXPECT_NEAR(lab_place(&lab, body).y, 1.5 + size, 0.002);
    EXPECT(lab_state(&lab, body).asleep && body_drop_through(lab.world, body) == 1);
    lab_run(&lab, 120);
    EXPECT_NEAR(lab_place(&lab, body).y, size, 0.002);
    EXPECT(body_drop_through(lab.world, body) == 0);
    lab_close(&lab);
}

TEST(a_jump_that_does_not_clear_a_one_way_platform_falls_back) {
    Lab lab = lab_open();
    lab_floor(&lab);
    one_way_platform(&lab, (Position){0, 1.4, 0});
    BodyDef def = lab_def(BODY_DYNAMIC, (Position){0, 0.5, 0});
    def.velocity.y = sqrtf(2 * (float)GRAVITY * 1.47F);
    BodyId cube = lab_add(&lab, def, lab_cube());
    lab_run(&lab, 120);
    EXPECT_NEAR(lab_place(&lab, cube).y, 0.5, 0.002);
    lab_close(&lab);
}

TEST_ROUNDS(a_one_way_platform_has_no_sides_and_no_seams, 3) {
    Lab lab = lab_open();
    surface_set(lab.world, 0, (Surface){0});
    one_way_platform(&lab, (Position){0, -0.1, 0});
    one_way_platform(&lab, (Position){4, -0.1, 0});
    one_way_platform(&lab, (Position){4, 0.3, 0});
    BodyDef def = lab_def(BODY_DYNAMIC, (Position){0, 0.25, 0});
    def.velocity.x = _i == 2 ? 20 : 4;
    BodyId body = lab_add(&lab, def, _i ? shape_box((Vec3){0.25F, 0.25F, 0.25F}) : shape_sphere(0.25F));
    lab_run(&lab, _i == 2 ? 12 : 60);
    EXPECT_VEC_NEAR(lab_place(&lab, body), ((Vec3){4, 0.25F, 0}), 0.005);
    lab_close(&lab);
}
