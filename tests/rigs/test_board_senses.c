// A board's feedback and its steering.
#include "tests/rigs/ride.h"

#define ALL_WHEELS (15U << FIRST_WHEEL)

static Ride on_floor(Load load, float height, float speed) {
    Ride ride = ride_open(60);
    terrain_floor(&ride.lab, ride.site);
    ride_start(&ride, load, (Pose){{0, height, 0}, QUAT_IDENTITY}, speed);
    return ride;
}

static float drag_of(const Ride *ride) {
    return body_properties(ride->world, ride->board.bodies[FIRST_WHEEL]).angular_damping;
}

TEST_ROUNDS(it_feels_a_slope_with_its_normal_its_surface_and_its_load, LOADS) {
    Ride ride = ride_open(60);
    Quat slope = quat_from_turn((Vec3){0.1F, 0, 0});
    BodyId ground = terrain_floor(&ride.lab, (Placement){.rotation = slope});
    uint32_t surface = lab_surface(&ride.lab, (Surface){.friction = 0.6F, .rolling_resistance = 0.02F});
    LAB_SET_COLLIDER(&ride.lab, ground, surface, surface);
    ride_start(&ride, _i, (Pose){.rotation = slope}, 1);
    ride_run(&ride, 1.5);
    const Feedback *feedback = &ride.feedback;
    EXPECT(feedback->touching == ALL_WHEELS && feedback->grounded == ALL_WHEELS && feedback->wheels_down == 4);
    EXPECT(feedback->ground == ground && feedback->surface == surface && feedback->blow == 0);
    EXPECT(feedback->time_without_contact == 0 && feedback->time_off_wheels == 0 && drag_of(&ride) == 0);
    EXPECT_NEAR(feedback->normal.z, sin(0.1), 1e-4);
    EXPECT_NEAR(feedback->load / (ride_mass(&ride) * GRAVITY * cos(0.1)), 1, 0.01);
    double spinning = 1 + 4 * 0.4 * ride.def.wheel.mass / ride_mass(&ride);
    EXPECT_NEAR(vec_length(feedback->acceleration), GRAVITY * (sin(0.1) / spinning - 0.032 * cos(0.1)), 0.05);
    ride_close(&ride);
}

TEST(in_the_air_it_probes_counts_the_time_and_drags_its_wheels) {
    Ride ride = on_floor(LOAD_NONE, 0.45F, 5);
    ride_run(&ride, 0.2);
    EXPECT(ride.feedback.touching == 0 && ride.feedback.ground == 0 && ride.feedback.wheels[0].ground == 0);
    EXPECT_NEAR(ride.feedback.time_without_contact, 0.2, 1e-5);
    EXPECT_NEAR(ride.feedback.acceleration.y, -GRAVITY, 1e-2);
    ride.sensing.probe_length = 0.3F;
    ride_tick(&ride);
    for (uint32_t i = 0; i < BOARD_WHEELS; i++) {
        EXPECT_NEAR(ride.feedback.wheels[i].gap, 0.45 - GRAVITY * pow(13.0 / 60, 2) / 2, 0.003);
        EXPECT_NEAR(ride.feedback.wheels[i].normal.y, 1, 1e-5);
    }
    float spin = body_state(ride.world, ride.board.bodies[FIRST_WHEEL]).angular_velocity.x;
    EXPECT_NEAR(spin * ride.def.wheel.radius, 5 * exp(-0.36 * 0.2), 0.01);
    feedback_set_drag(ride.world, &ride.board, true, &ride.feedback);
    EXPECT(drag_of(&ride) == 2.4F);
    ride_run(&ride, 0.3);
    EXPECT(ride.feedback.wheels_down == 4 && ride.feedback.time_without_contact == 0 && drag_of(&ride) == 0);
    ride_close(&ride);
}

TEST(what_is_ground_follows_the_up_vector_and_the_angle) {
    Ride ride = on_floor(LOAD_NONE, 0, 1);
    ride.sensing.up = quat_rotate(quat_from_turn((Vec3){1.1F, 0, 0}), (Vec3){0, 1, 0});
    ride_run(&ride, 0.1);
    EXPECT(ride.feedback.touching == ALL_WHEELS && ride.feedback.grounded == 0 && ride.feedback.ground == 0);
    EXPECT(ride.feedback.time_without_contact == 0 && ride.feedback.blow > 0);
    EXPECT_NEAR(ride.feedback.time_off_wheels, 0.1, 1e-5);
    ride.sensing.max_ground_angle = 1.2F;
    ride_tick(&ride);
    EXPECT(ride.feedback.grounded == ALL_WHEELS);
    ride_close(&ride);
}

TEST(a_wall_is_a_blow_of_its_whole_momentum) {
    Ride ride = on_floor(LOAD_NONE, 0, 3);
    terrain_wall(&ride.lab, ride.site, 1);
    for (int tick = 0; tick < 30 && ride.feedback.blow == 0; tick++) ride_tick(&ride);
    EXPECT(ride.feedback.blow_part == PART_DECK && !(ride.feedback.grounded >> PART_DECK & 1));
    EXPECT_NEAR(ride.feedback.blow / (3 * ride_mass(&ride)), 1, 0.1);
    EXPECT_NEAR(ride.feedback.blow_normal.z, -1, 1e-3);
    ride_close(&ride);
}

TEST(its_speed_is_against_ground_that_moves) {
    Ride ride = ride_open(60);
    BodyId barge = terrain_floor(&ride.lab, ride.site);
    body_set_type(ride.world, barge, BODY_KINEMATIC);
    body_set_velocity(ride.world, barge, (Vec3){2, 0, 0}, (Vec3){0, 0, 0});
    ride_start(&ride, LOAD_NONE, (Pose){.rotation = quat_from_turn((Vec3){0, PI / 2, 0})}, 2);
    ride_run(&ride, 0.2);
    EXPECT_NEAR(ride.feedback.ground_velocity.x, 2, 1e-5);
    EXPECT_NEAR(ride.feedback.velocity.x, 2, 0.15);
    EXPECT_NEAR(ride.feedback.speed, 0, 0.15);
    ride_close(&ride);
}

TEST(it_sleeps_under_a_steady_input_and_wakes_for_a_new_one) {
    Ride ride = on_floor(LOAD_NONE, 0, 0);
    ride.input.turn = 1;
    ride_run(&ride, 2);
    EXPECT(ride.feedback.asleep && ride.feedback.wheels_down == 4 && vec_is_zero(ride.feedback.acceleration));
    EXPECT_NEAR(board_twist(ride.world, &ride.board, 0), ride.steering.twists[0], 1e-3);
    ride.input.turn = 0;
    ride_tick(&ride);
    EXPECT(!ride.feedback.asleep);
    ride_close(&ride);
}

TEST(each_input_asks_for_its_tilt) {
    BoardDef def = board_default_def();
    SteeringSpec spec = steering_default_spec();
    float whole = atanf(cosf(31 * PI / 180) * tanf(14 * PI / 180));
    const struct {
        SteeringInput input;
        bool backward;
        float share;
    } cases[] = {
        {{.turn = 1}, false, 1},
        {{.turn = 0.5F}, true, -0.5F},
        {{.turn = -1, .tightness = 1}, false, -0.4F},
        {{.hard_turn = -1, .tightness = 1}, false, -1},
        {{.turn = 1, .hard_turn = 1}, false, 1},
        {{.balance = 1, .stance = STANCE_REGULAR}, true, -1},
        {{.balance = 1, .stance = STANCE_GOOFY, .tightness = 0.5F}, false, 0.7F},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        EXPECT_NEAR(steering_wanted_tilt(&def, &spec, &cases[i].input, 1, cases[i].backward), cases[i].share * whole,
                    1e-5);
}

// Nose first or tail first, and gently or hard.
TEST_ROUNDS(a_fast_turn_goes_to_the_left_at_its_cornering_limit, 4) {
    Ride ride = on_floor(LOAD_NONE, 0, _i % 2 ? -8 : 8);
    *(_i / 2 ? &ride.input.hard_turn : &ride.input.turn) = 1;
    ride_run(&ride, 1);
    float leftward = vec_cross(vec_normalize(ride.feedback.velocity), ride.feedback.acceleration).y;
    EXPECT_NEAR(leftward / (_i / 2 ? 7 : 4), 1, 0.05);
    ride_close(&ride);
}

TEST_ROUNDS(the_tilt_lags_by_its_response_time_at_any_tick_rate, 2) {
    Ride ride = ride_open(_i ? 240 : 30);
    terrain_floor(&ride.lab, ride.site);
    ride_start(&ride, LOAD_NONE, POSE_IDENTITY, 1);
    ride.spec.response_time = 0.2F;
    ride.input.hard_turn = 1;
    ride_run(&ride, 0.2);
    EXPECT_NEAR(ride.steering.tilt / board_tilt_of_twist(&ride.def, ride.def.truck.max_twist), 1 - exp(-1), 0.005);
    ride_close(&ride);
}

TEST(a_truck_in_the_air_relaxes_and_takes_up_the_tilt_again_on_the_ground) {
    Ride ride = on_floor(LOAD_NONE, 0, 0);
    ride.input.hard_turn = 0.5F;
    ride_run(&ride, 0.6);
    float twist = board_twist(ride.world, &ride.board, 0);
    board_launch(ride.world, &ride.board, (Vec3){0, 3, 0}, (Vec3){0, 0, 0});
    ride_run(&ride, 0.5);
    for (uint32_t truck = 0; truck < BOARD_TRUCKS; truck++)
        EXPECT_NEAR(board_twist(ride.world, &ride.board, truck), 0, 0.002);
    ride_run(&ride, 1);
    EXPECT(twist > 0.1F);
    for (uint32_t truck = 0; truck < BOARD_TRUCKS; truck++)
        EXPECT_NEAR(board_twist(ride.world, &ride.board, truck), twist, 0.003);
    ride_close(&ride);
}
