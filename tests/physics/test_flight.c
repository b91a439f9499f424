// Bodies that touch nothing.
#include "tests/physics/lab.h"

static const Position ORIGIN = {0, 0, 0};
static const Vec3 ZERO = {0, 0, 0};

TEST(a_body_falls_by_half_g_t_squared) {
    Lab lab = lab_open();
    BodyId ball = lab_dynamic(&lab, shape_sphere(0.5F), ORIGIN);
    lab_run(&lab, 120);
    EXPECT_NEAR(lab_state(&lab, ball).velocity.y, -2 * GRAVITY, 1e-3);
    EXPECT_NEAR(lab_place(&lab, ball).y, -2 * GRAVITY, 0.05);
    EXPECT_NEAR(world_counts(lab.world).time, 2, 1e-12);
    lab_close(&lab);
}

TEST(damping_decays_exponentially) {
    Lab lab = lab_open_weightless();
    BodyDef def = {BODY_DYNAMIC, .rotation = QUAT_IDENTITY, .velocity = {4, 0, 0}, .angular_velocity = {0, 3, 0}};
    def.linear_damping = 0.5F;
    def.angular_damping = 2;
    BodyId ball = lab_add(&lab, def, shape_sphere(0.5F));
    lab_run(&lab, 60);
    EXPECT_NEAR(lab_state(&lab, ball).velocity.x, 4 * exp(-0.5), 1e-3);
    EXPECT_NEAR(lab_state(&lab, ball).angular_velocity.y, 3 * exp(-2), 1e-3);
    lab_close(&lab);
}

TEST(a_slow_drift_is_exact_far_from_the_origin) {
    Lab lab = lab_open_weightless();
    BodyId cube = lab_dynamic(&lab, lab_cube(), (Position){586507, 0, 0});
    body_set_velocity(lab.world, cube, (Vec3){0.001F, 0, 0}, ZERO);
    lab_run(&lab, 600);
    EXPECT_NEAR(lab_state(&lab, cube).position.x, 586507.01, 1e-7);
    lab_close(&lab);
}

static BodyId spin_slab(Lab *lab, Vec3 spin) {
    BodyDef def = {BODY_DYNAMIC, .rotation = QUAT_IDENTITY, .angular_velocity = spin, .mass = 1};
    return lab_add(lab, def, shape_box((Vec3){0.5F, 0.25F, 0.05F}));
}

// Any way round, near its major axis, and near its middle one.
static const Vec3 SPINS[] = {{20, 20, 5}, {0.5F, 0, 10}, {0.1F, 5, 0}};

TEST_ROUNDS(a_tumbling_body_keeps_its_momentum_and_its_energy, COUNT_OF(SPINS)) {
    Lab lab = lab_open_weightless();
    BodyId slab = spin_slab(&lab, SPINS[_i]);
    Vec3 momentum = lab_angular_momentum(&lab, slab);
    double energy = lab_kinetic_energy(&lab, slab);
    for (int tick = 0; tick < 3600; tick++) {
        lab_run(&lab, 1);
        EXPECT_VEC_NEAR(lab_angular_momentum(&lab, slab), momentum, 0.01 * vec_length(momentum));
        EXPECT_NEAR(lab_kinetic_energy(&lab, slab), energy, 0.01 * energy);
    }
    lab_close(&lab);
}

TEST(a_spin_about_the_major_axis_is_stable) {
    Lab lab = lab_open_weightless();
    BodyId slab = spin_slab(&lab, SPINS[1]);
    Vec3 axis = vec_normalize(lab_angular_momentum(&lab, slab));
    float widest = 0;
    for (int tick = 0; tick < 3600; tick++) {
        lab_run(&lab, 1);
        Vec3 own = quat_rotate(lab_state(&lab, slab).rotation, (Vec3){0, 0, 1});
        widest = float_max(atan2f(vec_length(vec_cross(own, axis)), vec_dot(own, axis)), widest);
    }
    EXPECT_NEAR(widest * 180 / PI, 2.4, 0.1);
    lab_close(&lab);
}

TEST(a_spin_about_the_middle_axis_flips_on_time) {
    Lab lab = lab_open_weightless();
    BodyId slab = spin_slab(&lab, SPINS[2]);
    int flips = 0;
    double due = 1.42;
    for (int tick = 0; tick < 3600; tick++) {
        lab_run(&lab, 1);
        BodyState state = lab_state(&lab, slab);
        if ((quat_unrotate(state.rotation, state.angular_velocity).y > 0) == (flips % 2 == 0)) continue;
        EXPECT_NEAR(world_counts(lab.world).time, due, flips == 0 ? 0.03 : 0.14);
        due = world_counts(lab.world).time + 2.83;
        flips++;
    }
    EXPECT(flips == 21);
    lab_close(&lab);
}

// It falls freely up to the speed limit, and then at that speed.
TEST(a_body_that_falls_for_a_million_ticks_is_reported_once_at_the_bounds) {
    Lab lab = lab_open();
    BodyId cube = lab_dynamic(&lab, lab_cube(), ORIGIN);
    lab_run(&lab, 1000000);
    const WorldSettings *settings = world_settings(lab.world);
    double depth = -settings->bounds.low.y, speed = settings->max_speed;
    Event event = lab_last(&lab, EVENT_OUT_OF_BOUNDS);
    EXPECT(lab_count(&lab, EVENT_OUT_OF_BOUNDS) == 1 && event.touch.a == cube && lab_state(&lab, cube).disabled);
    EXPECT_NEAR((double)event.tick / 60, depth / speed + speed / (2 * GRAVITY), 0.1);
    lab_close(&lab);
}

TEST(an_impulse_off_centre_gives_both_momenta) {
    Lab lab = lab_open_weightless();
    BodyDef def = {BODY_DYNAMIC, {5, 0, 0}, quat_from_turn((Vec3){0.3F, -0.8F, 0.5F}), .mass = 4};
    BodyId slab = lab_add(&lab, def, shape_box((Vec3){0.2F, 0.7F, 0.4F}));
    body_apply_impulse(lab.world, slab, (Vec3){0, 0, 2}, &(Position){5, 0.5, 0}, (Vec3){0, 0.25F, 0});
    EXPECT_VEC_NEAR(lab_state(&lab, slab).velocity, ((Vec3){0, 0, 0.5F}), 1e-6);
    EXPECT_VEC_NEAR(lab_angular_momentum(&lab, slab), ((Vec3){1, 0.25F, 0}), 1e-5);
    lab_close(&lab);
}

TEST_ROUNDS(a_held_force_gives_force_times_time_at_any_tick_rate, 3) {
    Lab lab = lab_open_weightless();
    WorldSettings settings = *world_settings(lab.world);
    settings.tick_rate = (float[]){30, 60, 144}[_i];
    world_configure(lab.world, &settings);
    BodyId slab = spin_slab(&lab, ZERO);
    body_hold_force(lab.world, slab, (Vec3){8, 0, 0}, NULL, (Vec3){0.1F, 0.2F, 0}, 0.375);
    lab_run(&lab, 100);
    EXPECT_NEAR(lab_state(&lab, slab).velocity.x, 3, 1e-4);
    EXPECT_VEC_NEAR(lab_angular_momentum(&lab, slab), ((Vec3){0.0375F, 0.075F, 0}), 1e-5);
    EXPECT(world_counts(lab.world).held_forces == 0);
    lab_close(&lab);
}

TEST(a_force_without_a_time_lasts_one_tick) {
    Lab lab = lab_open_weightless();
    BodyId slab = spin_slab(&lab, ZERO);
    body_hold_force(lab.world, slab, (Vec3){0, 60, 0}, &(Position){0.5, 0, 0}, ZERO, 0);
    lab_run(&lab, 5);
    EXPECT_NEAR(lab_state(&lab, slab).velocity.y, 1, 1e-5);
    EXPECT_NEAR(lab_angular_momentum(&lab, slab).z, 0.5, 1e-5);
    lab_close(&lab);
}

TEST(the_largest_impulse_on_the_lightest_body_stops_at_the_speed_limit) {
    Lab lab = lab_open_weightless();
    BodyId mote = lab_add(&lab, (BodyDef){BODY_DYNAMIC, .rotation = QUAT_IDENTITY, .mass = 1e-9F}, lab_cube());
    body_apply_impulse(lab.world, mote, (Vec3){1e15F, 0, 0}, NULL, (Vec3){0, 1e9F, 0});
    lab_run(&lab, 2);
    EXPECT_NEAR(lab_state(&lab, mote).velocity.x, world_settings(lab.world)->max_speed, 1e-2);
    EXPECT_NEAR(lab_state(&lab, mote).angular_velocity.y, world_settings(lab.world)->max_spin, 1e-2);
    lab_close(&lab);
}

// Two balls of 1 and 3 kg at the ends of a weightless bar, along a slanted line.
static BodyId add_dumbbell(Lab *lab, Vec3 along) {
    Shape *ball = shape_sphere(0.25F);
    ColliderDef ends[] = {collider_default_def(ball), collider_default_def(ball)};
    ends[0].density = 1 / shape_mass(ball).volume;
    ends[1].density = 3 / shape_mass(ball).volume;
    ends[1].pose.position = vec_scale(along, 2);
    BodyId body = body_create(
        lab->world, &(BodyDef){BODY_DYNAMIC, .rotation = QUAT_IDENTITY, .colliders = ends, .collider_count = 2});
    shape_release(ball);
    return body;
}

TEST(mass_and_inertia_add_up_over_colliders) {
    Lab lab = lab_open_weightless();
    Vec3 along = vec_normalize((Vec3){1, 2, -2}), across = vec_perpendicular(along);
    BodyId dumbbell = add_dumbbell(&lab, along);
    BodyProperties properties = body_properties(lab.world, dumbbell);
    float axial = 0.4F * 4 * 0.25F * 0.25F, transverse = axial + 1 * 1.5F * 1.5F + 3 * 0.5F * 0.5F;
    EXPECT_NEAR(properties.mass, 4, 1e-5);
    EXPECT_VEC_NEAR(properties.centre_of_mass, vec_scale(along, 1.5F), 1e-6);
    EXPECT_VEC_NEAR(mat_apply(properties.inertia, along), vec_scale(along, axial), 1e-5);
    EXPECT_VEC_NEAR(mat_apply(properties.inertia, across), vec_scale(across, transverse), 1e-5);

    body_apply_impulse(lab.world, dumbbell, ZERO, NULL, vec_add(along, across));
    Vec3 spin = vec_add_scaled(vec_scale(along, 1 / axial), across, 1 / transverse);
    EXPECT_VEC_NEAR(lab_state(&lab, dumbbell).angular_velocity, spin, 1e-3);
    lab_close(&lab);
}

TEST(a_body_turns_about_its_centre_of_mass) {
    Lab lab = lab_open_weightless();
    BodyId dumbbell = add_dumbbell(&lab, (Vec3){1, 0, 0});
    body_set_velocity(lab.world, dumbbell, ZERO, (Vec3){0, 0, PI});
    lab_run(&lab, 60);
    EXPECT_VEC_NEAR(lab_place(&lab, dumbbell), ((Vec3){3, 0, 0}), 1e-4);
    lab_close(&lab);
}

TEST(a_kinematic_body_goes_straight_to_its_target_and_stops) {
    Lab lab = lab_open();
    BodyId dumbbell = add_dumbbell(&lab, (Vec3){1, 0, 0});
    body_set_type(lab.world, dumbbell, BODY_KINEMATIC);
    body_move_to(lab.world, dumbbell, (Position){3, 6, 0}, quat_from_turn((Vec3){0, 3, 0}), 1.5);
    lab_run(&lab, 30);
    EXPECT_VEC_NEAR(lab_place(&lab, dumbbell), ((Vec3){1, 2, 0}), 1e-4);
    EXPECT_VEC_NEAR(quat_to_turn(lab_state(&lab, dumbbell).rotation), ((Vec3){0, 1, 0}), 1e-4);
    lab_run(&lab, 60);
    BodyState state = lab_state(&lab, dumbbell);
    EXPECT(state.position.x == 3 && state.position.y == 6 && vec_is_zero(state.velocity));
    EXPECT(world_counts(lab.world).awake == 0);
    lab_close(&lab);
}
