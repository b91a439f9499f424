// A loose board on its wheels, held to what mechanics gives.
#include "tests/rigs/ride.h"

#define RESISTANCE ((double)WHEEL_SURFACE.rolling_resistance)

typedef struct {
    Load load;
    float tick_rate;
    BoardDef (*edit)(BoardDef);
    bool far; // from the origin, and on an odd heading
} Trial;

static const Trial TRIALS[] = {
    {LOAD_NONE, 60, NULL, false},         {LOAD_BOX, 60, NULL, false},       {LOAD_RIDER, 60, NULL, false},
    {LOAD_NONE, 30, light_board, true},   {LOAD_BOX, 120, long_board, true}, {LOAD_NONE, 240, NULL, true},
    {LOAD_RIDER, 120, light_board, true}, {LOAD_RIDER, 30, NULL, true},      {LOAD_RIDER, 60, long_board, true},
};

enum { TRIAL_COUNT = sizeof TRIALS / sizeof *TRIALS };

static Ride open_trial(const Trial *trial) {
    Ride ride = ride_open(trial->tick_rate);
    if (trial->edit) ride.def = trial->edit(ride.def);
    if (trial->far) ride.site = (Placement){{19000, 300, -17000}, quat_from_turn((Vec3){0, 2.2F, 0})};
    return ride;
}

static Vec3 deck_place(const Ride *ride) {
    return ride_pose(ride, PART_DECK).position;
}

TEST_ROUNDS(left_alone_it_stays_within_a_millimetre_and_sleeps, TRIAL_COUNT) {
    Ride ride = open_trial(&TRIALS[_i]);
    terrain_tiles(&ride.lab, ride.site, -4, 4, 0.5F);
    ride_start(&ride, TRIALS[_i].load, POSE_IDENTITY, 0);
    Vec3 start = deck_place(&ride);
    for (uint32_t i = ride_ticks(&ride, 60); i > 0; i--) {
        ride_tick(&ride);
        EXPECT_NEAR(vec_length(vec_sub(deck_place(&ride), start)), 0, 0.001);
    }
    EXPECT(board_is_asleep(ride.world, &ride.board));
    ride_close(&ride);
}

TEST(it_stays_without_the_help_of_sleep) {
    Ride ride = ride_open(60);
    WorldSettings settings = *world_settings(ride.world);
    settings.sleep = false;
    world_configure(ride.world, &settings);
    terrain_floor(&ride.lab, ride.site);
    ride_start(&ride, LOAD_BOX, POSE_IDENTITY, 0);
    ride_run(&ride, 1);
    Vec3 settled = deck_place(&ride);
    ride_run(&ride, 5);
    EXPECT_NEAR(vec_length(vec_sub(deck_place(&ride), settled)), 0, 0.001 * 5 / 60);
    ride_close(&ride);
}

// A wheel under a load N resists with the force c N, and with c g I / r² for its own spin. The wheels add I / r² each
// to the mass that must be stopped, so the whole slows by c g. Without either term the way would be 6% longer or
// shorter.
TEST_ROUNDS(a_coast_stops_after_v_squared_over_2_c_g, TRIAL_COUNT) {
    const float speed = 0.5F;
    Ride ride = open_trial(&TRIALS[_i]);
    terrain_floor(&ride.lab, ride.site);
    ride_start(&ride, TRIALS[_i].load, POSE_IDENTITY, speed);
    ride_run(&ride, 1.2 * speed / (RESISTANCE * GRAVITY));
    EXPECT_NEAR(deck_place(&ride).z / (speed * speed / (2 * RESISTANCE * GRAVITY)), 1, 0.03);
    EXPECT_NEAR(deck_place(&ride).x, 0, 0.01);
    EXPECT_NEAR(ride.feedback.speed, 0, 0.005);
    ride_close(&ride);
}

TEST_ROUNDS(it_slows_no_faster_at_30_metres_a_second, 2) {
    Ride ride = open_trial(&TRIALS[_i]);
    terrain_floor(&ride.lab, ride.site);
    ride_start(&ride, TRIALS[_i].load, POSE_IDENTITY, 30);
    ride_run(&ride, 1);
    EXPECT_NEAR((30 - ride.feedback.speed) / (RESISTANCE * GRAVITY), 1, 0.1);
    EXPECT_NEAR(deck_place(&ride).z, 30 - RESISTANCE * GRAVITY / 2, 0.02);
    ride_close(&ride);
}

// tan(steer) = tan(pivot) sin(lean), and the radius is wheelbase / (2 tan(steer)).
TEST_ROUNDS(a_slow_turn_has_the_radius_of_the_trucks_geometry, TRIAL_COUNT) {
    const float turns[] = {1, -0.6F, 0.25F};
    for (int i = 0; i < 3; i++) {
        Ride ride = open_trial(&TRIALS[_i]);
        terrain_floor(&ride.lab, ride.site);
        ride.input.hard_turn = _i % 2 ? -turns[i] : turns[i];
        ride_start(&ride, TRIALS[_i].load, POSE_IDENTITY, 1);
        ride_run(&ride, 0.7);
        Pose from = ride_pose(&ride, PART_DECK);
        ride_run(&ride, 0.3);
        Pose to = ride_pose(&ride, PART_DECK);
        const TruckDef *truck = &ride.def.truck;
        double lean = ride.input.hard_turn * atanf(cosf(truck->pivot_angle) * tanf(truck->max_twist));
        double radius = truck->wheelbase / (2 * tanf(truck->pivot_angle) * sin(lean));
        double chord = vec_length(vec_sub(to.position, from.position));
        EXPECT_NEAR(asinf(-quat_rotate(to.rotation, (Vec3){1, 0, 0}).y) / lean, 1, 0.03);
        EXPECT_NEAR(chord / (2 * sinf(turn_toward(from.rotation, to.rotation).y / 2)) / radius, 1, 0.05);
        ride_close(&ride);
    }
}

// From z = -1 to 21: one mesh, a heightfield, meshes side by side, and boxes side by side, with 5 m of each.
static void lay_seams(Ride *ride) {
    terrain_tiles(&ride->lab, ride->site, -1, 4, 0.25F);
    terrain_field(&ride->lab, ride->site, 4, 9, 0.5F);
    for (int i = 0; i < 8; i++) {
        float z = 9 + 0.75F * (float)i;
        terrain_tiles(&ride->lab, ride->site, z, z + 0.75F, i % 2 ? 0.75F : 0.375F);
        terrain_box(&ride->lab, ride->site, (Vec3){-4, -1, z + 6}, (Vec3){4, 0, z + 6.75F});
    }
}

TEST_ROUNDS(its_wheels_cross_seams_without_a_hop, TRIAL_COUNT) {
    for (int tens = 1; tens <= 2; tens++) {
        float speed = 10 * (float)tens;
        Ride ride = open_trial(&TRIALS[_i]);
        lay_seams(&ride);
        ride_start(&ride, TRIALS[_i].load, (Pose){{-1, 0, 0}, quat_from_turn((Vec3){0, 0.1F, 0})}, speed);
        for (uint32_t tick = ride_ticks(&ride, 20 / speed); tick > 0; tick--) {
            ride_tick(&ride);
            EXPECT(ride.feedback.wheels_down == BOARD_WHEELS);
            for (BoardPart wheel = PART_FRONT_LEFT_WHEEL; wheel < BOARD_PARTS; wheel++)
                EXPECT(ride_pose(&ride, wheel).position.y < ride.def.wheel.radius + 1e-4F);
        }
        EXPECT_NEAR(ride.feedback.speed, speed - RESISTANCE * GRAVITY * 20 / speed, 0.03);
        ride_close(&ride);
    }
}

#define PIPE_RADIUS 3.0F
#define PIPE_FLAT 2.0F

TEST_ROUNDS(a_half_pipe_gives_it_no_height, TRIAL_COUNT) {
    Ride ride = open_trial(&TRIALS[_i]);
    terrain_half_pipe(&ride.lab, ride.site, PIPE_RADIUS, _i % 2 ? 16 : 32, 1, PIPE_FLAT);
    ride_start(&ride, TRIALS[_i].load, POSE_IDENTITY, 5);
    double last = ride_head(&ride);
    uint32_t peaks = 0;
    for (uint32_t tick = ride_ticks(&ride, 6); tick > 0; tick--) {
        float before = ride.feedback.speed;
        ride_tick(&ride);
        if (before * ride.feedback.speed >= 0) continue;
        EXPECT(ride_head(&ride) < last && deck_place(&ride).y > 0.5F);
        last = ride_head(&ride);
        peaks++;
    }
    EXPECT(peaks >= 2);
    ride_close(&ride);
}

// Over the axles' way ds and a turn dθ, rolling takes c (g cos θ ds + v² dθ) of each kilogram's energy, and a share
// more for the wheels' spin. A kink of δ takes the velocity across it, or v² δ² / 2, and there is one for each δ of the
// turn. It takes less from a mass that lies between the axles, which pitches over it.
TEST_ROUNDS(a_transition_takes_only_what_rolling_and_its_facets_explain, 6) {
    const uint32_t counts[] = {32, 12, 96}, facets = counts[_i / 2];
    double kink = PI / 2 / (float)facets, rolling = 0, kinks = 0;
    Ride ride = ride_open(60);
    terrain_quarter_pipe(&ride.lab, ride.site, PIPE_RADIUS, facets, 0);
    ride_start(&ride, _i % 2 ? LOAD_BOX : LOAD_NONE, (Pose){{0, 0, -0.5F}, QUAT_IDENTITY}, 6.5F);
    double start = ride_head(&ride), least = start;
    double spin_share = BOARD_WHEELS * 0.4 * ride.def.wheel.mass / ride_mass(&ride);
    while (ride.feedback.speed > 0) {
        Pose from = ride_pose(&ride, PART_FRONT_TRUCK);
        ride_tick(&ride);
        Pose to = ride_pose(&ride, PART_FRONT_TRUCK);
        double way = vec_length(vec_sub(to.position, from.position)), squared_speed = pow(60 * way, 2);
        double turn = -turn_toward(from.rotation, to.rotation).x, cosine = quat_rotate(to.rotation, (Vec3){0, 1, 0}).y;
        rolling += RESISTANCE * ((cosine + spin_share) * way + squared_speed * turn / GRAVITY);
        kinks += squared_speed * kink * turn / (2 * GRAVITY);
        EXPECT(ride_head(&ride) < least + 0.001);
        least = fmin(ride_head(&ride), least);
    }
    double lost = start - ride_head(&ride);
    EXPECT(lost > rolling + kinks / 4 && lost < 1.1 * (rolling + kinks));
    ride_close(&ride);
}

// No surface has any restitution.
TEST_ROUNDS(a_flat_landing_neither_bounces_nor_rocks, 6) {
    const float speeds[] = {1, 2, 4}, speed = speeds[_i / 2];
    Ride ride = ride_open(60);
    terrain_floor(&ride.lab, ride.site);
    ride_start(&ride, _i % 2 ? LOAD_BOX : LOAD_NONE,
               (Pose){{0, speed * speed / (2 * (float)GRAVITY), 0}, QUAT_IDENTITY}, 3);
    for (uint32_t tick = ride_ticks(&ride, speed / GRAVITY + 0.3); tick > 0; tick--) {
        ride_tick(&ride);
        EXPECT(ride.feedback.velocity.y < (_i % 2 ? 0.15F : 0.03F) * speed);
    }
    EXPECT(ride.feedback.wheels_down == BOARD_WHEELS);
    EXPECT_NEAR(ride.feedback.velocity.x, 0, 0.03);
    EXPECT_NEAR(ride.feedback.speed, 3, 0.15);
    ride_close(&ride);
}

// Both trucks along the rail, or the deck across it. Each slows by its friction times g.
TEST_ROUNDS(its_trucks_grind_and_its_deck_slides_on_a_rail, 4) {
    bool across = _i % 2;
    Ride ride = ride_open(60);
    terrain_rail(&ride.lab, ride.site, -1, 9, 1);
    float underside = across ? ride.def.deck.thickness / 2 : ride.def.truck.drop + ride.def.truck.radius;
    Pose ground = {{0, 1 + underside - board_height(&ride.def), 0}, quat_from_turn((Vec3){0, across ? PI / 2 : 0, 0})};
    ride_start(&ride, _i / 2 ? LOAD_BOX : LOAD_NONE, ground, 0);
    board_launch(ride.world, &ride.board, (Vec3){0, 0, 5}, (Vec3){0, 0, 0});
    if (ride.load.count > 0) body_set_velocity(ride.world, ride.load.items[0], (Vec3){0, 0, 5}, (Vec3){0, 0, 0});
    ride_run(&ride, 0.3);
    float friction = ((across ? DECK_SURFACE : TRUCK_SURFACE).friction + SURFACE_DEFAULT.friction) / 2;
    EXPECT_NEAR((5 - ride.feedback.velocity.z) / (friction * GRAVITY * 0.3), 1, 0.03);
    EXPECT(ride.feedback.grounded == (across ? 1U << PART_DECK : 1U << PART_FRONT_TRUCK | 1U << PART_REAR_TRUCK));
    EXPECT(ride.feedback.wheels_down == 0 && ride.feedback.ground != 0);
    EXPECT_NEAR(ride.feedback.normal.y, 1, 0.01);
    ride_close(&ride);
}
