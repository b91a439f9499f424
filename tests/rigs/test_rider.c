// A rider on a loose board: its weight, its balance, and getting on and off.
#include "tests/rigs/ride.h"

static Ride on_floor(bool goofy, float speed) {
    Ride ride = ride_open(60);
    ride.posture.goofy = goofy;
    terrain_floor(&ride.lab, ride.site);
    ride_start(&ride, LOAD_RIDER, POSE_IDENTITY, speed);
    return ride;
}

static bool has_fallen(const Ride *ride) {
    return rider_has_fallen(ride->world, &ride->board, &ride->ragdoll, &ride->rider);
}

static void stay_on(Ride *ride, double seconds) {
    for (uint32_t i = ride_ticks(ride, seconds); i > 0; i--) {
        ride_tick(ride);
        EXPECT(!has_fallen(ride));
    }
}

TEST_ROUNDS(the_wheels_carry_its_whole_weight_and_its_legs_bring_it_to_the_deck, 2) {
    Ride ride = on_floor(_i, 0);
    stay_on(&ride, 1);
    double weight = ride_mass(&ride) * GRAVITY;
    EXPECT_NEAR(ride_mass(&ride), 73.9 + board_mass(&ride.def), 1e-3);
    for (uint32_t i = 0; i < BOARD_WHEELS; i++) EXPECT_NEAR(ride.feedback.wheels[i].load, weight / 4, 0.02 * weight);
    EXPECT_NEAR(ride.feedback.load, weight, 0.002 * weight);
    float on_feet =
        joint_load(ride.world, ride.rider.feet[0]).force.y + joint_load(ride.world, ride.rider.feet[1]).force.y;
    EXPECT_NEAR(on_feet, 73.9 * GRAVITY, 0.002 * weight);
    JointLoad root = joint_load(ride.world, ride.ragdoll.drive);
    EXPECT(vec_is_zero(root.force));
    // Its centre of mass is within a centimetre of where it would balance unaided.
    EXPECT_NEAR(vec_length(root.torque), 0, 0.01 * on_feet);
    ride_close(&ride);
}

TEST(one_whose_muscles_give_out_falls_off) {
    Ride ride = on_floor(false, 0);
    stay_on(&ride, 0.5);
    for (uint32_t i = 1; i < ride.ragdoll.bones.count; i++) ride.ragdoll.bones.items[i].strength = 0;
    ragdoll_apply_strengths(ride.world, &ride.ragdoll);
    for (uint32_t i = ride_ticks(&ride, 1.5); i > 0 && !has_fallen(&ride); i--) ride_tick(&ride);
    EXPECT(has_fallen(&ride));
    ride_close(&ride);
}

TEST(it_does_not_creep_without_the_help_of_sleep) {
    Ride ride = on_floor(false, 0);
    WorldSettings settings = *world_settings(ride.world);
    settings.sleep = false;
    world_configure(ride.world, &settings);
    stay_on(&ride, 2);
    Vec3 settled = ride_pose(&ride, PART_DECK).position;
    stay_on(&ride, 3);
    EXPECT_NEAR(vec_length(vec_sub(ride_pose(&ride, PART_DECK).position, settled)), 0, 0.001 * 3 / 60);
    ride_close(&ride);
}

// In a steady turn, the line from the deck to the centre of mass leans by atan(v w / g).
TEST_ROUNDS(it_leans_into_a_turn_along_the_force_that_it_feels, 4) {
    Ride ride = on_floor(_i / 2, 7);
    ride.input.turn = _i % 2 ? 1 : -1;
    stay_on(&ride, 1.8);
    BodyState deck = body_state(ride.world, ride.board.bodies[PART_DECK]);
    Vec3 rise = position_sub(ride_rider_centre(&ride), deck.position);
    Vec3 left = vec_normalize(vec_cross((Vec3){0, 1, 0}, deck.velocity));
    double lean = atan(vec_length(ragdoll_velocity(ride.world, &ride.ragdoll)) * deck.angular_velocity.y / GRAVITY);
    EXPECT(lean * ride.input.turn > 0.25);
    EXPECT_NEAR(atan2f(vec_dot(rise, left), rise.y), lean, 0.03);
    EXPECT(ride.feedback.wheels_down == BOARD_WHEELS);
    ride_close(&ride);
}

TEST(a_slalom_gives_it_no_speed) {
    Ride ride = on_floor(false, 6);
    surface_set(ride.world, ride.def.wheel.surface, (Surface){.friction = WHEEL_SURFACE.friction});
    double head = ride_head(&ride);
    for (int i = 0; i < 4; i++) {
        ride.input.turn = i % 2 ? 1 : -1;
        stay_on(&ride, 1);
    }
    ride.input.turn = 0;
    stay_on(&ride, 1);
    EXPECT(ride_head(&ride) < head && ride_head(&ride) > 0.9 * head);
    ride_close(&ride);
}

TEST_ROUNDS(it_does_not_spin_out_from_one_hard_turn_into_the_other, 2) {
    Ride ride = on_floor(false, 6);
    ride.input.hard_turn = _i ? 1 : -1;
    stay_on(&ride, 1.2);
    ride.input.hard_turn *= -1;
    stay_on(&ride, 1.8);
    EXPECT(ride.feedback.speed > 4.5F);
    EXPECT(body_state(ride.world, ride.board.bodies[PART_DECK]).angular_velocity.y * ride.input.hard_turn > 1);
    ride_close(&ride);
}

// The wheels roll freely, so nothing would hide what the root's drive gave.
TEST_ROUNDS(it_rides_a_half_pipe_on_both_trucks_and_never_gains_height, 2) {
    Ride ride = ride_open(_i ? 30 : 60);
    if (_i) ride.def = light_board(ride.def);
    surface_set(ride.world, ride.def.wheel.surface, (Surface){.friction = WHEEL_SURFACE.friction});
    terrain_half_pipe(&ride.lab, ride.site, 3, 128, 1, 2);
    ride_start(&ride, LOAD_RIDER, POSE_IDENTITY, 5);
    double peaks[4] = {ride_head(&ride)};
    for (int pass = 1; pass < 4; pass++) {
        float way = pass % 2 ? 1 : -1;
        for (uint32_t left = ride_ticks(&ride, 4); way * ride_pose(&ride, PART_DECK).position.z > -0.1F; left--) {
            EXPECT(left > 0);
            stay_on(&ride, 1.0 / world_settings(ride.world)->tick_rate);
            for (uint32_t i = 0; i < BOARD_WHEELS; i++) EXPECT(ride.feedback.wheels[i].gap < 0.005F);
            peaks[pass] = fmax(peaks[pass], ride_rider_centre(&ride).y);
        }

        EXPECT(ride_head(&ride) < peaks[0] && (pass == 1 || peaks[pass] < peaks[pass - 1]));
        EXPECT(ride_head(&ride) + ride.rider.reserve / (ride_mass(&ride) * GRAVITY) > peaks[0] * (1 - 0.05 * pass));
    }
    ride_close(&ride);
}

TEST(it_rolls_onto_a_bank_without_lifting_a_wheel) {
    Ride ride = ride_open(60);
    terrain_bank(&ride.lab, ride.site, 0.3F, 3);
    ride_start(&ride, LOAD_RIDER, (Pose){{0, 0, -1}, QUAT_IDENTITY}, 5);
    for (int i = 0; i < 70; i++) {
        stay_on(&ride, 1.0 / 60);
        for (uint32_t wheel = 0; wheel < BOARD_WHEELS; wheel++) EXPECT(ride.feedback.wheels[wheel].gap < 0.005F);
    }
    // With no force along the slope but gravity's, it balances square to it.
    Vec3 rise = position_sub(ride_rider_centre(&ride), body_state(ride.world, ride.board.bodies[PART_DECK]).position);
    EXPECT_NEAR(atan2f(-rise.z, rise.y), 0.3, 0.03);
    ride_close(&ride);
}

TEST(it_falls_freely_and_crouches_into_its_landing) {
    Ride ride = ride_open(60);
    ride.posture.airborne = true;
    terrain_floor(&ride.lab, ride.site);
    ride_start(&ride, LOAD_RIDER, (Pose){{0, 1, 0}, QUAT_IDENTITY}, 4);
    double standing = ride_rider_centre(&ride).y - 1, lowest = standing;
    stay_on(&ride, 0.4);
    EXPECT_NEAR(ragdoll_velocity(ride.world, &ride.ragdoll).y, -GRAVITY * 0.4, 0.01);
    EXPECT(vec_is_zero(joint_load(ride.world, ride.ragdoll.drive).torque));
    for (int i = 0; i < 90; i++) {
        stay_on(&ride, 1.0 / 60);
        EXPECT(i < 5 || ride_pose(&ride, PART_DECK).position.y < board_height(&ride.def) + 0.01);
        lowest = fmin(lowest, ride_rider_centre(&ride).y);
    }
    EXPECT(lowest < standing - 0.12);
    EXPECT_NEAR(ride_rider_centre(&ride).y, standing, 0.01);
    EXPECT_NEAR(ride.feedback.speed, 4, 0.35);
    ride_close(&ride);
}

TEST(thrown_it_keeps_its_momentum_and_meets_the_deck_and_then_mounts_again) {
    Ride ride = on_floor(false, 5);
    stay_on(&ride, 0.2);
    Vec3 velocity = ragdoll_velocity(ride.world, &ride.ragdoll);
    EXPECT_NEAR(velocity.z, 5, 0.05);
    rider_dismount(ride.world, &ride.board, &ride.ragdoll, RAGDOLL_LIMP, &ride.rider);
    EXPECT(ride.ragdoll.mode == RAGDOLL_LIMP && !ride.ragdoll.mounted && has_fallen(&ride));
    EXPECT(world_counts(ride.world).drives == BOARD_TRUCKS + 1);
    for (uint32_t i = 0; i < ride.load.count; i++) EXPECT(body_blocks(ride.world, ride.load.items[i], NULL, 0) == 0);
    ride_tick(&ride);
    EXPECT_NEAR(ragdoll_velocity(ride.world, &ride.ragdoll).z, velocity.z, 0.02);
    ride_run(&ride, 0.15);
    // In free fall its shins would be through the deck by now.
    EXPECT(ride.feedback.load > 2 * board_mass(&ride.def) * GRAVITY);
    ride_run(&ride, 1.5);
    EXPECT(ride_rider_centre(&ride).y < 0.4);

    board_teleport(ride.world, &ride.board, board_standing(&ride.def, (Placement){{9, 0, 0}, QUAT_IDENTITY}), false);
    board_launch(ride.world, &ride.board, (Vec3){0, 0, 3}, (Vec3){0, 0, 0});
    feedback_restart(ride.world, &ride.board, &ride.feedback);
    EXPECT(rider_mount(ride.world, &ride.board, &ride.ragdoll, &(RiderInput){0}, &ride.rider));
    EXPECT_NEAR(ragdoll_velocity(ride.world, &ride.ragdoll).z, 3, 1e-4);
    stay_on(&ride, 1);
    EXPECT_NEAR(ride.feedback.speed, 3 - WHEEL_SURFACE.rolling_resistance * GRAVITY, 0.03);
    ride_close(&ride);
}

TEST(dismounted_and_powered_it_holds_its_pose_where_it_is) {
    Ride ride = on_floor(false, 0);
    stay_on(&ride, 0.3);
    BodyState before = body_state(ride.world, ride.load.items[0]);
    rider_dismount(ride.world, &ride.board, &ride.ragdoll, RAGDOLL_POWERED, &ride.rider);
    board_teleport(ride.world, &ride.board, board_standing(&ride.def, (Placement){{9, 0, 0}, QUAT_IDENTITY}), false);
    ride_run(&ride, 0.7);
    BodyState after = body_state(ride.world, before.id);
    EXPECT_NEAR(vec_length(position_sub(after.position, before.position)), 0, 0.02);
    EXPECT_NEAR(vec_length(turn_toward(before.rotation, after.rotation)), 0, 0.02);
    ride_close(&ride);
}

TEST_ROUNDS(it_has_fallen_once_a_client_takes_what_it_needs, 8) {
    Ride ride = on_floor(false, 2);
    stay_on(&ride, 0.05);
    World *world = ride.world;
    const Bone *shin = &ride.ragdoll.bones.items[ride.rider.bones[ROLE_LEFT_SHIN]];
    switch (_i) {
    case 0: body_destroy(world, shin->body); break;
    case 1: joint_destroy(world, shin->joint); break;
    case 2: joint_destroy(world, ride.rider.feet[1]); break;
    case 3: body_set_enabled(world, ride.load.items[0], false); break;
    case 4: ragdoll_set_mode(world, &ride.ragdoll, RAGDOLL_ANIMATED); break;
    case 5: ragdoll_teleport(world, &ride.ragdoll, ride.site, (Placement){{1, 0, 0}, QUAT_IDENTITY}, true); break;
    case 6: body_set_type(world, shin->body, BODY_STATIC); break;
    default:
        ride.ragdoll.bones.items[0].strength = 0;
        ride.posture.lean = 1;
        ragdoll_apply_impulse(world, &ride.ragdoll, (Vec3){40, 0, 0}, NULL, (Vec3){0, 0, 0});
        for (int i = 0; i < 120 && !has_fallen(&ride); i++) ride_tick(&ride);
    }
    EXPECT(has_fallen(&ride));
    ride_tick(&ride);
    rider_dismount(world, &ride.board, &ride.ragdoll, RAGDOLL_LIMP, &ride.rider);
    EXPECT(world_counts(world).drives == BOARD_TRUCKS + 1);
    ride_close(&ride);
}
