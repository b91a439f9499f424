// Cylinders in the engine, against mechanics.
#include "daemon/geometry/mesh.h"
#include "tests/physics/lab.h"

#include <stdlib.h>

static const Vec3 X = {1, 0, 0}, Y = {0, 1, 0}, Z = {0, 0, 1};

typedef enum { ON_BOX, ON_MESH, ON_FIELD, ON_TILES, GROUNDS } Ground;

static Quat turn_about(Vec3 axis, float radians) {
    Vec3 part = vec_scale(vec_normalize(axis), sinf(radians / 2));
    return (Quat){part.x, part.y, part.z, cosf(radians / 2)};
}

// A square heightfield whose middle is at the origin, and which falls along X by `grade`.
static void lay_field(Lab *lab, uint32_t cells, float spacing, float grade) {
    uint32_t side = cells + 1;
    float half = spacing * (float)cells / 2, *heights = calloc((size_t)side * side, sizeof *heights);
    for (uint32_t i = 0; i < side * side; i++) heights[i] = grade * (half - spacing * (float)(i % side));
    HeightSamples samples = {side, side, spacing, spacing, .heights = heights};
    lab_static(lab, shape_heightfield(&samples, &(ShapeError){0}), (Position){-half, 0, -half});
    free(heights);
}

// Its top is the plane y = 0, at least from x = -1 to 55 and z = -2 to 2.
static void lay_ground(Lab *lab, Ground ground) {
    if (ground == ON_BOX) lab_floor(lab);
    if (ground == ON_MESH) {
        BodyDef def = lab_def(BODY_STATIC, (Position){27, 0, 0});
        def.rotation = turn_about(Y, 0.3F);
        lab_add(lab, def, lab_grid(128, 0.5F));
    }
    if (ground == ON_FIELD) lay_field(lab, 320, 0.35F, 0);
    for (int i = 0; i < 28 && ground == ON_TILES; i++)
        lab_static(lab, shape_box((Vec3){1, 1, 2}), (Position){2 * i, -1, 0});
}

// A slope is level ground under gravity that leans.
static void set_slope(Lab *lab, float slope, Vec3 downhill) {
    WorldSettings settings = *world_settings(lab->world);
    settings.gravity = vec_scale(vec_add_scaled(vec_scale(downhill, sinf(slope)), Y, -cosf(slope)), (float)GRAVITY);
    world_configure(lab->world, &settings);
}

// It lies along Z, and rolls along X.
static BodyId add_roller(Lab *lab, float radius, float half_height, float speed) {
    BodyDef def = lab_def(BODY_DYNAMIC, (Position){0, radius, 0});
    def.rotation = turn_about(X, PI / 2);
    def.velocity = vec_scale(X, speed);
    def.angular_velocity = vec_scale(Z, -speed / radius);
    return lab_add(lab, def, shape_cylinder(radius, half_height));
}

static Vec3 axis_of(const Lab *lab, BodyId body) {
    return quat_rotate(lab_state(lab, body).rotation, Y);
}

// Per kilogram.
static double energy_of(const Lab *lab, BodyId body) {
    return lab_kinetic_energy(lab, body) / body_properties(lab->world, body).mass + GRAVITY * lab_place(lab, body).y;
}

TEST_ROUNDS(it_rolls_on_at_one_speed_height_and_heading, 4 * GROUNDS) {
    const struct {
        float radius, half_height, speed;
    } rollers[] = {{0.3F, 0.45F, 2}, {0.33F, 0.1F, 5}, {0.05F, 1, 1}, {0.3F, 0.45F, 0.3F}};
    float radius = rollers[_i / GROUNDS].radius, speed = rollers[_i / GROUNDS].speed;
    Lab lab = lab_open_sleepless();
    lay_ground(&lab, _i % GROUNDS);
    BodyId roller = add_roller(&lab, radius, rollers[_i / GROUNDS].half_height, speed);
    for (int tick = 0; tick < 600; tick++) {
        lab_run(&lab, 1);
        EXPECT_NEAR(vec_length(lab_state(&lab, roller).velocity), speed, 0.005 * speed);
        EXPECT_NEAR(lab_place(&lab, roller).y, radius, 1e-3);
        EXPECT_VEC_NEAR(axis_of(&lab, roller), Z, 1e-3);
    }
    EXPECT_NEAR(lab_place(&lab, roller).z, 0, 1e-3 * 10 * speed);
    lab_close(&lab);
}
END_TEST

TEST_ROUNDS(it_rolls_downhill_at_two_thirds_of_a_slide, 2 * GROUNDS) {
    float slope = _i < GROUNDS ? 0.05F : 0.4F;
    Lab lab = lab_open_sleepless();
    lay_ground(&lab, _i % GROUNDS);
    set_slope(&lab, slope, X);
    BodyId roller = add_roller(&lab, 0.25F, 0.4F, 0);
    lab_run(&lab, 180);
    double speed = 3 * (2.0 / 3) * GRAVITY * sinf(slope);
    EXPECT_NEAR(lab_state(&lab, roller).velocity.x, speed, 0.005 * speed);
    EXPECT_NEAR(lab_state(&lab, roller).angular_velocity.z, -speed / 0.25, 0.005 * speed / 0.25);
    lab_close(&lab);
}
END_TEST

// Here the ground itself leans, so rounding leaves its triangles a little out of one plane.
TEST_ROUNDS(it_rolls_down_a_leaning_heightfield_without_bobbing, 3) {
    float slope = (float[]){0.05F, 0.3F, 0.7F}[_i], radius = 0.25F;
    Vec3 up = {sinf(slope), cosf(slope), 0}, downhill = {up.y, -up.x, 0};
    Lab lab = lab_open_sleepless();
    lay_field(&lab, 200, 0.2F, tanf(slope));
    BodyId roller = add_roller(&lab, radius, 0.4F, 0);
    body_teleport(lab.world, roller, (Position){up.x * radius, up.y * radius, 0}, turn_about(X, PI / 2), false);
    double gain = (2.0 / 3) * GRAVITY * sinf(slope) / 60;
    for (int tick = 1; tick <= 180; tick++) {
        lab_run(&lab, 1);
        EXPECT_NEAR(vec_dot(lab_place(&lab, roller), up), radius, 1e-3);
        EXPECT_NEAR(vec_dot(lab_state(&lab, roller).velocity, downhill), gain * tick, gain * (1 + 0.005 * tick));
        EXPECT_VEC_NEAR(axis_of(&lab, roller), Z, 1e-3);
    }
    lab_close(&lab);
}
END_TEST

// Its angular momentum about the line of contact is kept: m v r = (3/2) m u r.
TEST_ROUNDS(a_skid_turns_into_a_roll_at_two_thirds_of_the_speed, GROUNDS) {
    Lab lab = lab_open_sleepless();
    lay_ground(&lab, _i);
    BodyDef def = lab_def(BODY_DYNAMIC, (Position){0, 0.25, 0});
    def.rotation = turn_about(X, PI / 2);
    def.velocity = vec_scale(X, 6);
    BodyId roller = lab_add(&lab, def, shape_cylinder(0.25F, 0.4F));
    lab_run(&lab, 120);
    EXPECT_VEC_NEAR(lab_state(&lab, roller).velocity, vec_scale(X, 4), 0.02);
    lab_close(&lab);
}
END_TEST

TEST_ROUNDS(a_stack_stands_and_sleeps, 2 * GROUNDS) {
    enum { HIGH = 8 };
    Random random = {_i};
    Lab lab = lab_open();
    lay_ground(&lab, _i % GROUNDS);
    BodyId stack[HIGH];
    Vec3 places[HIGH];
    for (int i = 0; i < HIGH; i++) {
        float offset = _i < GROUNDS ? 0 : 0.02F;
        places[i] = (Vec3){random_between(&random, -offset, offset), 0.3F + 0.6F * (float)i, 0};
        places[i].z = random_between(&random, -offset, offset);
        BodyDef def = lab_def(BODY_DYNAMIC, position_add((Position){0, 0, 0}, places[i]));
        def.rotation = turn_about(Y, random_between(&random, 0, 6));
        stack[i] = lab_add(&lab, def, shape_cylinder(0.4F, 0.3F));
    }
    lab_run(&lab, 300);
    for (int i = 0; i < HIGH; i++) {
        EXPECT(lab_state(&lab, stack[i]).asleep);
        Vec3 moved = vec_sub(lab_place(&lab, stack[i]), places[i]);
        EXPECT_NEAR(hypotf(moved.x, moved.z), 0, 0.01);
        EXPECT_NEAR(moved.y, 0, 0.003 * (i + 1));
    }
    lab_close(&lab);
}
END_TEST

// Whichever way the slope runs: a cap is round, though four points stand for it.
TEST_ROUNDS(it_tips_once_its_centre_is_beyond_its_rim, 3 * 8) {
    int turns = _i / 3;
    float radius = 0.15F, half_height = 0.5F, heading = (float)turns * PI / 16;
    Vec3 downhill = {cosf(heading), 0, sinf(heading)};
    Lab lab = lab_open_sleepless();
    lay_ground(&lab, _i % 3);
    BodyId post = lab_dynamic(&lab, shape_cylinder(radius, half_height), (Position){0, half_height, 0});
    float critical = atanf(radius / half_height);
    for (int tick = 0; tick < 600; tick++) {
        set_slope(&lab, 0.97F * critical * sinf(fminf((float)tick / 300, 1) * PI / 2), downhill);
        lab_run(&lab, 1);
    }
    EXPECT_VEC_NEAR(lab_place(&lab, post), vec_scale(Y, half_height), 0.005);
    set_slope(&lab, 1.03F * critical, downhill);
    lab_run(&lab, 150);
    EXPECT(axis_of(&lab, post).y < 0.5F);
    lab_close(&lab);
}
END_TEST

TEST_ROUNDS(a_wobbling_coin_never_gains_energy, 2 * 6) {
    float radius = _i / 2 < 3 ? 0.2F : 0.02F, half_height = radius / 15, tilt = (float[]){0.2F, 0.6F, 1.2F}[_i / 2 % 3];
    Lab lab = lab_open_sleepless();
    lay_ground(&lab, _i % 2 ? ON_MESH : ON_BOX);
    BodyDef def = lab_def(BODY_DYNAMIC, (Position){0, radius * sinf(tilt) + half_height * cosf(tilt), 0});
    def.rotation = turn_about(Z, tilt);
    // Euler's disc: the centre is still, and the coin turns about the diameter through the point of contact.
    def.angular_velocity = quat_rotate(def.rotation, vec_scale(X, 2 * sqrtf((float)GRAVITY * sinf(tilt) / radius)));
    BodyId coin = lab_add(&lab, def, shape_cylinder(radius, half_height));
    // A rim that runs round fast sinks a little and is lifted out again, so each half second is compared with the last.
    double ceiling = energy_of(&lab, coin), allowed = 0.01 * ceiling;
    for (int half_second = 0; half_second < 20; half_second++) {
        double most = 0;
        for (int tick = 0; tick < 30; tick++) {
            lab_run(&lab, 1);
            most = fmax(energy_of(&lab, coin), most);
        }
        EXPECT_NEAR(fmax(most - ceiling, 0), 0, allowed);
        ceiling = fmin(most, ceiling);
    }
    lab_close(&lab);
}
END_TEST

// The widest swing about Z over the next seconds.
static float widest_swing(Lab *lab, BodyId body, int seconds) {
    float widest = 0;
    for (int tick = 0; tick < 60 * seconds; tick++) {
        lab_run(lab, 1);
        Vec3 across = quat_rotate(lab_state(lab, body).rotation, X);
        widest = fmaxf(fabsf(atan2f(across.y, across.x)), widest);
    }
    return widest;
}

// A cylinder and a ball, each with its weight below its middle.
TEST_ROUNDS(a_weighted_roller_rocks_no_wider_than_it_began, 2 * 2) {
    float swing = _i < 2 ? 0.03F : 0.5F;
    Lab lab = lab_open_sleepless();
    lab_floor(&lab);
    BodyDef def = lab_def(BODY_DYNAMIC, (Position){0, 0.3, 0});
    def.rotation = quat_multiply(turn_about(Z, swing), turn_about(X, PI / 2));
    BodyId roller = lab_add(&lab, def, _i % 2 ? shape_sphere(0.3F) : shape_cylinder(0.3F, 0.4F));
    body_set_mass_overrides(lab.world, roller, &(MassOverrides){.has_centre = true, .centre = {0, 0, 0.1F}});
    EXPECT_NEAR(widest_swing(&lab, roller, 30), swing, 0.03 * swing);
    lab_close(&lab);
}
END_TEST

// It is stable, being thinner than the log is wide.
TEST_ROUNDS(a_plank_on_a_log_rocks_no_wider_than_it_began, 2 * 2) {
    float swing = _i < 2 ? 0.03F : 0.25F, radius = 0.3F, half_thickness = 0.03F;
    Lab lab = lab_open_sleepless();
    BodyDef def = lab_def(BODY_STATIC, (Position){0, 0, 0});
    def.rotation = turn_about(X, PI / 2);
    lab_add(&lab, def, _i % 2 ? shape_capsule(radius, 0.4F) : shape_cylinder(radius, 0.4F));
    def.type = BODY_DYNAMIC;
    def.rotation = turn_about(Z, swing);
    def.position =
        position_add(def.position, quat_rotate(def.rotation, (Vec3){radius * swing, radius + half_thickness, 0}));
    BodyId plank = lab_add(&lab, def, shape_box((Vec3){0.5F, half_thickness, 0.2F}));
    EXPECT_NEAR(widest_swing(&lab, plank, 30), swing, 0.03 * swing);
    lab_close(&lab);
}
END_TEST

TEST_ROUNDS(a_fast_one_does_not_tunnel, 3 * 3) {
    const Vec3 sizes[] = {{0.1F, 0.005F, 0}, {0.01F, 0.3F, 0}, {0.05F, 0.05F, 0}};
    Random random = {_i};
    for (int trial = 0; trial < 20; trial++) {
        Lab lab = lab_open();
        if (_i % 3 == ON_MESH) lab_static(&lab, lab_grid(8, 50), (Position){0, 0, 0});
        if (_i % 3 == ON_FIELD) lay_field(&lab, 200, 2, 0);
        if (_i % 3 == ON_BOX) lab_static(&lab, shape_box((Vec3){200, 0.005F, 200}), (Position){0, -0.005, 0});
        BodyDef def = lab_def(BODY_DYNAMIC, (Position){0, random_between(&random, 1, 5), 0});
        def.rotation = turn_about(X, random_between(&random, 0, PI));
        def.velocity = (Vec3){random_between(&random, -20, 20), -150, 0};
        def.angular_velocity = vec_scale(Z, random_between(&random, -30, 30));
        BodyId shot = lab_add(&lab, def, shape_cylinder(sizes[_i / 3].x, sizes[_i / 3].y));
        for (int tick = 0; tick < 60; tick++) {
            lab_run(&lab, 1);
            EXPECT(lab_place(&lab, shot).y > 0);
        }
        lab_close(&lab);
    }
}
END_TEST

// Two below, held by kerbs, and one in the groove between them.
TEST(three_logs_rest_as_a_triangle) {
    Lab lab = lab_open();
    lab_floor(&lab);
    for (int side = -1; side <= 1; side += 2)
        lab_static(&lab, shape_box((Vec3){0.1F, 0.5F, 2}), (Position){0.5 * side, 0, 0});
    const Position places[] = {{-0.2, 0.2, 0}, {0.2, 0.2, 0.1}, {0.01, 0.6, -0.1}};
    BodyId top = {0};
    for (int i = 0; i < 3; i++) {
        BodyDef def = lab_def(BODY_DYNAMIC, places[i]);
        def.rotation = turn_about(X, PI / 2);
        top = lab_add(&lab, def, shape_cylinder(0.2F, 1));
    }
    lab_run(&lab, 240);
    EXPECT(lab_state(&lab, top).asleep);
    EXPECT_VEC_NEAR(lab_place(&lab, top), ((Vec3){0, 0.2F + 0.2F * sqrtf(3), -0.1F}), 2e-3);
    lab_close(&lab);
}
END_TEST

static Shape *pile_shape(int kind) {
    switch (kind) {
    case 0: return shape_box((Vec3){0.25F, 0.15F, 0.2F});
    case 1: return shape_capsule(0.12F, 0.2F);
    case 2: return shape_sphere(0.2F);
    case 3: return shape_cylinder(0.3F, 0.04F);
    case 4: return shape_cylinder(0.08F, 0.35F);
    default: return shape_cylinder(0.2F, 0.25F);
    }
}

// Cylinders alone, and then among other shapes. A barrel that is cradled by others rocks without sliding, so the pile
// has a little rolling resistance: mechanics gives it no other reason to stop.
TEST_ROUNDS(a_pile_comes_to_rest, 2 * 3) {
    enum { COUNT = 48 };
    Random random = {_i};
    Lab lab = lab_open();
    Surface surface = SURFACE_DEFAULT;
    surface.rolling_resistance = surface.spinning_resistance = 0.005F;
    surface_set(lab.world, 0, surface);
    lay_ground(&lab, _i % 3);
    for (int side = -1; side <= 1; side += 2) {
        lab_static(&lab, shape_box((Vec3){0.5F, 8, 2}), (Position){1.4 * side, 4, 0});
        lab_static(&lab, shape_box((Vec3){2, 8, 0.5F}), (Position){0, 4, 1.4 * side});
    }
    BodyId pile[COUNT];
    for (int i = 0; i < COUNT; i++) {
        int layer = i / 4;
        BodyDef def = lab_def(BODY_DYNAMIC, (Position){i & 1 ? 0.4 : -0.4, 0.5 + 0.75 * layer, i & 2 ? 0.4 : -0.4});
        Vec3 axis = {random_between(&random, -1, 1), 0, 1};
        def.rotation = turn_about(axis, random_between(&random, 0, PI));
        pile[i] = lab_add(&lab, def, pile_shape(_i < 3 ? 3 + i % 3 : i % 7));
    }
    lab_run(&lab, 1200);
    for (int i = 0; i < COUNT; i++) {
        Vec3 place = lab_place(&lab, pile[i]);
        EXPECT(lab_state(&lab, pile[i]).asleep);
        EXPECT(place.y > 0.035F && place.y < 2.5F && fabsf(place.x) < 0.9F && fabsf(place.z) < 0.9F);
    }
    lab_close(&lab);
}
END_TEST
