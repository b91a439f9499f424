// A board's definition, its life and its drives.
#include "tests/rigs/ride.h"

#include <string.h>

#define ZERO ((Vec3){0, 0, 0})

static double widest_joint(const Ride *ride) {
    double widest = 0;
    for (uint32_t i = 0; i < BOARD_JOINTS; i++) {
        JointState joint = joint_state(ride->world, ride->board.joints[i]);
        widest = fmax(vec_length(position_sub(joint.anchor_a, joint.anchor_b)), widest);
    }
    return widest;
}

static void board_destroy(World *world, const Board *board) {
    for (BoardPart part = 0; part < BOARD_PARTS; part++)
        if (body_exists(world, board->bodies[part])) body_destroy(world, board->bodies[part]);
}

static bool board_is_whole(const World *world, const Board *board) {
    for (BoardPart part = 0; part < BOARD_PARTS; part++)
        if (!board_has_part(world, board, part) || (part > 0 && !joint_exists(world, board->joints[part - 1])))
            return false;
    return true;
}

TEST(the_default_has_seven_bodies_six_joints_and_three_drives) {
    Ride ride = ride_open(60);
    ride_start(&ride, LOAD_NONE, POSE_IDENTITY, 0);
    WorldCounts counts = world_counts(ride.world);
    EXPECT(counts.bodies == 7 && counts.joints == 6 && counts.drives == 3 && board_is_whole(ride.world, &ride.board));
    EXPECT_NEAR(ride_mass(&ride), 11.56, 1e-5);
    EXPECT_NEAR(board_mass(&ride.def), 11.56, 1e-5);
    EXPECT_NEAR(1 / board_curvature_of_tilt(&ride.def, board_tilt_of_twist(&ride.def, 14 * PI / 180)), 1.94, 0.01);
    EXPECT_NEAR(board_tilt_of_curvature(&ride.def, board_curvature_of_tilt(&ride.def, -0.1F)), -0.1, 1e-5);
    board_destroy(ride.world, &ride.board);
    counts = world_counts(ride.world);
    EXPECT(counts.bodies == 0 && counts.joints == 0 && counts.drives == 0);
    ride_close(&ride);
}

TEST(a_fault_names_its_field) {
    const char *field = NULL;
    BoardDef sound = board_default_def(), light = light_board(sound), longer = long_board(sound);
    EXPECT(!board_fault(&sound, &field) && !board_fault(&light, &field) && !board_fault(&longer, &field));
    const char *const fields[] = {"deck.mass", "wheel.radius", "truck.radius", "wheel.offset", "deck.kick_length"};
    BoardDef defs[] = {sound, sound, sound, sound, sound};
    defs[0].deck.mass = 0;
    defs[1].wheel.radius = NAN;
    defs[2].truck.radius = sound.wheel.radius;
    defs[3].wheel.offset = sound.wheel.radius;
    defs[4].deck.kick_length = 1e-6F;
    for (int i = 0; i < 5; i++) EXPECT(board_fault(&defs[i], &field) && strcmp(field, fields[i]) == 0);
}

TEST(a_new_definition_refits_it_as_it_rolls) {
    Ride ride = ride_open(60);
    terrain_floor(&ride.lab, ride.site);
    ride_start(&ride, LOAD_NONE, POSE_IDENTITY, 2);
    ride_run(&ride, 0.2);
    ride.def = long_board(ride.def);
    board_redefine(ride.world, &ride.board, &ride.def);
    EXPECT_NEAR(widest_joint(&ride), 0, 1e-5);
    ride_run(&ride, 0.3);
    EXPECT_NEAR(ride_mass(&ride), board_mass(&ride.def), 1e-5);
    EXPECT_NEAR(ride_pose(&ride, PART_DECK).position.y, 0.106, 3e-4);
    EXPECT_NEAR(ride.feedback.speed, 2, 0.1);
    EXPECT(ride.feedback.wheels_down == BOARD_WHEELS);
    ride_close(&ride);
}

TEST_ROUNDS(a_teleport_turns_its_velocity_or_stops_it, 2) {
    Ride ride = ride_open(60);
    terrain_floor(&ride.lab, ride.site);
    ride_start(&ride, LOAD_NONE, POSE_IDENTITY, 4);
    Placement ground = {{30, 0, 7}, quat_from_turn((Vec3){0, PI / 2, 0})};
    board_teleport(ride.world, &ride.board, board_standing(&ride.def, ground), _i);
    ride_run(&ride, 0.25);
    EXPECT_NEAR(ride_pose(&ride, PART_DECK).position.x, 30 + _i, 0.005);
    EXPECT_NEAR(ride_pose(&ride, PART_DECK).position.z, 7, 0.001);
    ride_close(&ride);
}

// A weight W that is x off the middle turns each truck by W x / 2 about the deck's length, which is cos(31°) times that
// about its pivot.
TEST_ROUNDS(a_truck_holds_up_to_its_strength, 2) {
    Ride ride = ride_open(60);
    terrain_floor(&ride.lab, ride.site);
    ride.def.truck.strength = (_i ? 0.8F : 1.2F) * 700 * 0.03F / 2 * cosf(ride.def.truck.pivot_angle);
    ride_start(&ride, LOAD_NONE, POSE_IDENTITY, 0);
    body_hold_force(ride.world, ride.board.bodies[PART_DECK], (Vec3){0, -700, 0}, &(Position){0.03, 0.09, 0}, ZERO, 1);
    ride_run(&ride, 0.5);
    for (uint32_t truck = 0; truck < BOARD_TRUCKS; truck++)
        EXPECT_NEAR(board_twist(ride.world, &ride.board, truck), _i ? ride.def.truck.max_twist : 0, 0.005);
    ride_close(&ride);
}

TEST_ROUNDS(the_steadying_drive_levels_it_about_the_axes_that_it_is_given, 2) {
    Ride ride = ride_open(60);
    ride_start(&ride, LOAD_NONE, (Pose){{0, 50, 0}, quat_from_turn((Vec3){0.3F, 0, 0.4F})}, 0);
    DeckAim aim = {QUAT_IDENTITY, .shares = {1, 0, 1}, .stiffness = _i ? 200 : 0, .damping = _i ? 20 : 0};
    board_steady(ride.world, &ride.board, &aim);
    ride_run(&ride, 0.7);
    EXPECT_NEAR(quat_rotate(ride_pose(&ride, PART_DECK).rotation, (Vec3){0, 1, 0}).y, 1, 1e-3);
    board_launch(ride.world, &ride.board, ZERO, (Vec3){0, 1, 0});
    ride_run(&ride, 0.2);
    EXPECT_NEAR(body_state(ride.world, ride.board.bodies[PART_DECK]).angular_velocity.y, 1, 0.05);
    board_steady(ride.world, &ride.board, NULL);
    ride_tick(&ride);
    EXPECT(vec_is_zero(joint_load(ride.world, ride.board.steady_drive).torque));
    ride_close(&ride);
}

TEST_ROUNDS(it_goes_on_without_any_one_part, BOARD_PARTS) {
    Ride ride = ride_open(60);
    terrain_floor(&ride.lab, ride.site);
    ride_start(&ride, LOAD_NONE, POSE_IDENTITY, 1);
    ride.input.turn = 1;
    body_destroy(ride.world, ride.board.bodies[_i]);
    body_set_enabled(ride.world, ride.board.bodies[(_i + 3) % BOARD_PARTS], false);
    EXPECT(!board_is_whole(ride.world, &ride.board) && !board_has_part(ride.world, &ride.board, _i));
    ride.def = light_board(ride.def);
    board_redefine(ride.world, &ride.board, &ride.def);
    board_teleport(ride.world, &ride.board, board_standing(&ride.def, ride.site), true);
    board_launch(ride.world, &ride.board, (Vec3){0, 0, 1}, ZERO);
    board_steady(ride.world, &ride.board, &(DeckAim){QUAT_IDENTITY, .shares = {1, 1, 1}});
    feedback_restart(ride.world, &ride.board, &ride.feedback);
    ride_run(&ride, 0.2);
    EXPECT(ride.feedback.touching != 0 && !(ride.feedback.touching >> _i & 1) &&
           vec_length(ride.feedback.velocity) < 2);
    board_destroy(ride.world, &ride.board);
    EXPECT(world_counts(ride.world).bodies == 1);
    ride_close(&ride);
}

static BoardDef random_def(Random *random, BoardDef def) {
    def.deck.mass = random_between(random, 1, 8);
    def.deck.length = random_between(random, 0.5F, 1);
    def.truck.mass = random_between(random, 0.3F, 2);
    def.truck.wheelbase = def.deck.length * random_between(random, 0.6F, 0.9F);
    def.truck.pivot_angle = random_between(random, 0.3F, 0.9F);
    def.wheel.mass = random_between(random, 0.07F, 0.5F);
    def.wheel.radius = random_between(random, 0.024F, 0.05F);
    def.wheel.offset = random_between(random, 0.08F, 0.13F);
    return def;
}

// Whatever the board, and however it is thrown into a pipe and tumbles there. A sweep can hold back a deck whose end is
// whipped into the ground, which opens its joints for a moment.
TEST_ROUNDS(a_thrown_board_holds_together_stays_above_the_ground_and_gains_nothing, 16) {
    Random random = {(uint64_t)_i};
    Ride ride = ride_open(_i % 4 == 3 ? 120 : 60);
    const float radius = random_between(&random, 2, 4);
    terrain_half_pipe(&ride.lab, ride.site, radius, 8 + random_below(&random, 40), 20, 0);
    ride.def = random_def(&random, ride.def);
    EXPECT(!board_fault(&ride.def, &(const char *){0}));
    Vec3 draws[3];
    for (int i = 0; i < 3; i++) {
        draws[i].x = random_between(&random, -1, 1);
        draws[i].y = random_between(&random, -1, 1);
        draws[i].z = random_between(&random, -1, 1);
    }
    ride_start(&ride, LOAD_NONE, (Pose){{0, 0.8F, 0}, quat_from_turn(vec_scale(draws[0], _i % 2 ? 2 : 0.2F))}, 0);
    board_launch(ride.world, &ride.board, vec_multiply(draws[1], (Vec3){2, 2, 10}),
                 vec_scale(draws[2], _i % 2 ? 8 : 1));
    double least = ride_head(&ride);
    uint32_t ticks_open = 0;
    for (uint32_t tick = ride_ticks(&ride, 1.5); tick > 0; tick--) {
        ride_tick(&ride);
        EXPECT(ride_head(&ride) < least + 0.01);
        least = fmin(ride_head(&ride), least);
        ticks_open = widest_joint(&ride) > 0.01 ? ticks_open + 1 : 0;
        EXPECT(ticks_open <= 2);
        for (BoardPart part = 0; part < BOARD_PARTS; part++) {
            Vec3 place = ride_pose(&ride, part).position;
            EXPECT(hypotf(place.z, fminf(place.y - radius, 0)) < radius);
        }
    }
    ride_close(&ride);
}
