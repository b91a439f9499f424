// A skateboard in a half pipe.
#include "tests/rigs/skater.h"

#define RADIUS 3.0F
#define VERTICAL 0.3F
#define FLAT 4.0F
enum { FACETS = 64 };

// On the flat, with the speed that would lift it so far.
static Skater in_half_pipe(int round, float vertical, double height) {
    Skater skater = skater_open(round);
    terrain_half_pipe(&skater.lab, skater.site, RADIUS, FACETS, vertical, FLAT);
    skater_start(&skater, LEVEL_AT(0, 0, -FLAT / 2 + 0.4F), (float)sqrt(2 * GRAVITY * height));
    skater_run(&skater, 0.1);
    return skater;
}

typedef struct {
    double peak;      // of its centre of mass
    double most_head; // that it had on the way
} Pass;

// Up one wall, and back to the middle.
static Pass ride_wall(Skater *skater) {
    Pass pass = {0};
    float place = skater_centre(skater).z,
          way = copysignf(1, fabsf(place) > FLAT / 2 ? place : skater_velocity(skater).z);
    for (uint32_t left = skater_ticks(skater, 6);
         way * skater_velocity(skater).z > -1 || way * skater_centre(skater).z > 0; left--) {
        EXPECT(left > 0);
        skater_tick(skater);
        ck_assert_msg(skater->skateboard.controller.state != RIDE_WIPEOUT, "wiped out, by cause %d",
                      skater->skateboard.controller.cause);
        pass.peak = fmax(pass.peak, skater_centre(skater).y);
        pass.most_head = fmax(pass.most_head, skater_head(skater));
    }
    return pass;
}

// The head that a pass loses, if it would lift the board so far. Rolling resistance works against the load all the way,
// and each seam takes the speed into the next facet.
static double loss_of_pass(double height) {
    const double step = PI / 2 / FACETS;
    double loss = WHEEL_SURFACE.rolling_resistance * FLAT;
    for (int i = 0; i < FACETS; i++) {
        double angle = (i + 0.5) * step, kinetic = height - RADIUS * (1 - cos(angle));
        if (kinetic <= 0) break;
        double load = cos(angle) + 2 * kinetic / RADIUS;
        loss += 2 * (WHEEL_SURFACE.rolling_resistance * load * RADIUS * step + kinetic * step * step);
    }
    return loss;
}

TEST_ROUNDS(unpumped_it_never_gains_height_and_loses_what_rolling_takes, LONG_RIDE(CHEAPER_ROUNDS)) {
    Skater skater = in_half_pipe(_i, VERTICAL, 2);
    double start = skater_head(&skater), peak = start, head = start, rest = skater_centre(&skater).y, loss = 0;
    for (int i = 0; i < 3; i++) {
        loss += loss_of_pass(head - rest);
        Pass pass = ride_wall(&skater);
        EXPECT(pass.peak < peak);
        EXPECT(pass.most_head < head + 0.01);
        EXPECT(skater_head(&skater) < head);
        peak = pass.peak;
        head = skater_head(&skater);
    }
    // A rider's muscles damp some more.
    EXPECT_NEAR(start - head, loss, (skater.ridden ? 0.5 : 0.25) * loss);
    skater_close(&skater);
}
END_TEST

// The last rounds start low.
TEST_ROUNDS(pumped_it_gains_height, LONG_RIDE(CHEAPER_ROUNDS + PLAIN_ROUNDS)) {
    Skater skater = in_half_pipe(_i % CHEAPER_ROUNDS, VERTICAL, _i < CHEAPER_ROUNDS ? 1.4 : 0.7);
    skater.skateboard.controller.input.pump = 1;
    double first = ride_wall(&skater).peak, peak = first;
    for (int i = 0; i < 3 && peak < RADIUS - VERTICAL; i++) {
        double next = ride_wall(&skater).peak;
        EXPECT(next > peak + 0.03);
        peak = next;
    }
    EXPECT(peak > first + 0.25);
    skater_close(&skater);
}
END_TEST

// Rolls up a quarter pipe until the deck has turned through this angle, and returns its head.
static double head_at_angle(int round, float pump, float angle, float speed) {
    Skater skater = skater_open(round);
    terrain_quarter_pipe(&skater.lab, skater.site, RADIUS, FACETS, VERTICAL);
    skater_start(&skater, LEVEL_AT(0, 0, -3), speed);
    skater.skateboard.controller.input.pump = pump;
    for (uint32_t left = skater_ticks(&skater, 2); skater_axis(&skater, (Vec3){0, 0, 1}).y < sinf(angle); left--) {
        EXPECT(left > 0);
        skater_tick(&skater);
    }
    double head = skater_head(&skater);
    skater_close(&skater);
    return head;
}

// The lift is spread evenly over the swing, and the load is speed² / radius. A rider's legs do work of their own.
TEST(a_pump_gives_the_work_of_its_lift_against_the_centripetal_load) {
    const double speed = 7, angle = 1.1, lift = controller_default_settings().pump_height;
    double work = 0, swing = acos(1 - speed * speed / (2 * GRAVITY * RADIUS));
    for (int i = 0; i < 100; i++) {
        double load = (speed * speed - 2 * GRAVITY * RADIUS * (1 - cos(angle * (i + 0.5) / 100))) / RADIUS;
        work += load * (1 - pow(load / 50, 2)) * lift / swing * angle / 100;
    }
    double gain = head_at_angle(0, 1, (float)angle, (float)speed) - head_at_angle(0, 0, (float)angle, (float)speed);
    EXPECT_NEAR(gain, work / GRAVITY, 0.1 * work / GRAVITY);
}
END_TEST

TEST_ROUNDS(a_vert_air_comes_back_into_the_pipe, LONG_RIDE(2 * PLAIN_ROUNDS)) {
    float vertical = _i < PLAIN_ROUNDS ? VERTICAL : 0;
    Skater skater = in_half_pipe(_i % PLAIN_ROUNDS, vertical, 4.6);
    const Controller *controller = &skater.skateboard.controller;
    double head = skater_head(&skater);
    skater_run_through(&skater, RIDE_GROUND, 2);
    EXPECT(controller->vert);
    EXPECT_NEAR(quat_unrotate(skater.site.rotation, controller->forecast.normal).z, -1, 1e-3);
    EXPECT(skater_run_through(&skater, RIDE_AIR, 2) > 0.5);
    ride_wall(&skater);
    EXPECT(controller->fakie);
    EXPECT(skater_head(&skater) < head);
    // Beside the ramp's losses, its wheels are spun the other way as it lands.
    EXPECT_NEAR(skater_head(&skater), head, 0.3 * head);
    skater_close(&skater);
}
END_TEST

static void climb_to(Skater *skater, float height) {
    for (uint32_t left = skater_ticks(skater, 2); skater_deck(skater).position.y < height; left--) {
        EXPECT(left > 0);
        skater_tick(skater);
    }
}

TEST_ROUNDS(a_jump_at_the_lip_adds_its_height, LONG_RIDE(PLAIN_ROUNDS)) {
    double peaks[2] = {0};
    for (int jumps = 0; jumps < 2; jumps++) {
        Skater skater = in_half_pipe(_i, VERTICAL, 4.6);
        climb_to(&skater, RADIUS + VERTICAL);
        if (jumps) skater_jump(&skater, 1);
        peaks[jumps] = ride_wall(&skater).peak;
        EXPECT(!jumps || !skater_last(&skater, RIDE_EVENT_JUMP).off_wall);
        skater_close(&skater);
    }
    EXPECT_NEAR(peaks[1] - peaks[0], controller_default_settings().max_jump_height, 0.05);
}
END_TEST

TEST_ROUNDS(a_vert_air_that_crosses_the_ramp_turns_to_come_down_straight, PLAIN_ROUNDS) {
    Skater skater = skater_open(_i);
    terrain_half_pipe(&skater.lab, skater.site, RADIUS, FACETS, VERTICAL, FLAT);
    skater_start(&skater, (Pose){{-6, 0, 0}, quat_from_turn((Vec3){0, 0.25F, 0})}, 10);
    skater_run_through(&skater, RIDE_GROUND, 2);
    Vec3 out = skater_velocity(&skater);
    skater_run_through(&skater, RIDE_AIR, 2);
    const Controller *controller = &skater.skateboard.controller;
    ck_assert_int_eq(controller->cause, CAUSE_LANDED);
    EXPECT_NEAR(controller->landing.yaw, 0, 0.15);
    EXPECT_NEAR(fabsf(controller->landing.spin), 2 * atan2f(out.x, out.y), 0.35);
    skater_close(&skater);
}
END_TEST

TEST_ROUNDS(a_jump_on_a_wall_with_no_lip_near_is_off_the_wall, LONG_RIDE(PLAIN_ROUNDS)) {
    Skater skater = in_half_pipe(_i, 4, 5);
    climb_to(&skater, RADIUS);
    skater_jump(&skater, 0);
    skater_run(&skater, 0.2);
    EXPECT(skater_last(&skater, RIDE_EVENT_JUMP).off_wall);
    EXPECT(!skater.skateboard.controller.vert);
    EXPECT(skater_velocity(&skater).z < -0.95F * skater.skateboard.controller.settings.wall_jump_speed);
    skater_close(&skater);
}
END_TEST
