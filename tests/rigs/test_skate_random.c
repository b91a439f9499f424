// What holds for a skateboard whatever its input.
#include "tests/rigs/skater.h"

#define PIPE_RADIUS 3.0F
#define PIPE_FLAT 4.0F
#define BANK_ANGLE 0.35F
#define BANK_HEIGHT 1.2F

typedef enum { PARK_PIPE, PARK_BANK, PARK_STREET, PARKS } Park;

static void build_park(Skater *skater, Park park) {
    Lab *lab = &skater->lab;
    // The floor under the meshes catches what leaves them.
    terrain_box(lab, skater->site, (Vec3){-200, -3, -200}, (Vec3){200, park == PARK_STREET ? 0 : -1, 200});
    if (park == PARK_PIPE) terrain_half_pipe(lab, skater->site, PIPE_RADIUS, 24, 0.3F, PIPE_FLAT);
    if (park == PARK_BANK) terrain_bank(lab, skater->site, BANK_ANGLE, BANK_HEIGHT);
    if (park != PARK_STREET) return;
    terrain_rail(lab, skater->site, 2, 6, 0.3F);
    terrain_box(lab, skater->site, (Vec3){0.6F, 0, 1}, (Vec3){3, 0.15F, 7});
    terrain_wall(lab, skater->site, 10);
}

// How far a point is under the ground, if it is well inside the park's sides.
static float depth_in(Park park, Vec3 point) {
    if (park == PARK_STREET) return -point.y;
    if (fabsf(point.x) > 9.5F || fabsf(point.z) > 7.5F) return -1 - point.y;
    if (park == PARK_BANK) return float_clamp(point.z * tanf(BANK_ANGLE), 0, BANK_HEIGHT) - point.y;
    float along = fmaxf(fabsf(point.z) - PIPE_FLAT / 2, 0), below = fmaxf(PIPE_RADIUS - point.y, 0);
    return fminf(hypotf(along, below) - PIPE_RADIUS, PIPE_RADIUS + 0.3F - point.y);
}

static float sometimes(Random *random, uint32_t one_in, float low) {
    float value = random_between(random, low, 1);
    return random_below(random, one_in) == 0 ? value : 0;
}

// Without `works`, only the inputs that can add no speed.
static void draw_input(Skater *skater, Random *random, bool works) {
    ControllerInput *input = &skater->skateboard.controller.input;
    skater->skateboard.steering_input.turn = sometimes(random, 2, -1);
    input->brake = sometimes(random, 8, 0);
    input->slide = sometimes(random, 8, -1);
    input->manual = sometimes(random, 6, -1);
    if (!works) return;
    skater->skateboard.steering_input.hard_turn = sometimes(random, 6, -1);
    skater->skateboard.posture.crouch = sometimes(random, 4, -1);
    input->push = sometimes(random, 2, 0);
    input->pump = sometimes(random, 2, 0);
    input->spin = sometimes(random, 4, -1);
    if (random_below(random, 4) == 0) skater_jump(skater, random_between(random, 0, 1));
}

// A blow may stretch a joint by less than a wheel's radius, or in a wipeout's tumble by more, but it must soon close.
// `stretched` is the s for which any has been open by 3 mm.
static void expect_sound(const Skater *skater, Park park, float *stretched) {
    float gap = 0;
    const Board *board = &skater->skateboard.board;
    for (uint32_t i = 0; i < BOARD_JOINTS; i++) {
        JointState joint = joint_state(skater->world, board->joints[i]);
        gap = fmaxf(gap, vec_length(position_sub(joint.anchor_a, joint.anchor_b)));
    }
    *stretched = gap > 0.003F ? *stretched + skater_tick_time(skater) : 0;
    if (skater->skateboard.controller.state != RIDE_WIPEOUT) EXPECT_NEAR(gap, 0, skater->def.wheel.radius);
    EXPECT_NEAR(*stretched, 0, 0.25);
    for (BoardPart part = 0; part < BOARD_PARTS; part++) {
        Position place = body_state(skater->world, board->bodies[part]).position;
        EXPECT(depth_in(park, placement_within(skater->site, (Placement){place, QUAT_IDENTITY}).position) < 0);
    }
    const Controller *controller = &skater->skateboard.controller;
    EXPECT((controller->move != MOVE_NONE) == (controller->state == RIDE_GROUND));
    EXPECT(controller->state == RIDE_AIR || (!controller->vert && !controller->forecast.body));
    EXPECT(skater->skateboard.rider.mounted == (skater->ridden && controller->state != RIDE_WIPEOUT));
}

// Each change of state starts from where the last one ended.
static void expect_chain_of_states(const Skater *skater) {
    RideState state = RIDE_GROUND;
    for (const RideEvent *event = skater->log.items; event < skater->log.items + skater->log.count; event++) {
        if (event->type != RIDE_EVENT_STATE) continue;
        EXPECT(event->from == state && event->to != state);
        state = event->to;
    }
    ck_assert_int_eq(state, skater->skateboard.controller.state);
}

static Skater enter_park(int round, Random *random, Park *park) {
    Skater skater = skater_open(round);
    *park = random_below(random, PARKS);
    build_park(&skater, *park);
    Quat heading = quat_from_turn((Vec3){0, random_between(random, -0.2F, 0.2F), 0});
    skater_start(&skater, (Pose){{0, 0, -1.5F}, heading}, random_between(random, 3, 9));
    return skater;
}

TEST_ROUNDS(no_input_tears_a_joint_or_puts_it_through_the_ground,
            PLAIN_ROUNDS + LONG_RIDE(CHEAPER_ROUNDS - PLAIN_ROUNDS)) {
    Random random = {(uint64_t)_i};
    Park park;
    Skater skater = enter_park(_i, &random, &park);
    const Controller *controller = &skater.skateboard.controller;
    float stretched = 0;
    for (int turn = 0; turn < 12; turn++) {
        draw_input(&skater, &random, true);
        for (uint32_t i = skater_ticks(&skater, random_between(&random, 0.1F, 0.7F)); i > 0; i--) {
            skater_tick(&skater);
            expect_sound(&skater, park, &stretched);
        }
        if (controller->state == RIDE_WIPEOUT && controller->clocks.state > 0.5F)
            skater_reset(&skater, LEVEL_AT(0, board_height(&skater.def), -1.5F), (Vec3){0, 0, 6});
    }
    expect_chain_of_states(&skater);
    skater_close(&skater);
}
END_TEST

// Muscles and drives may lift it a little, as into a manual, or swing it round. Nothing may add to that. They overshoot
// more in a long tick.
TEST_ROUNDS(steering_braking_sliding_and_manuals_give_no_energy, LONG_RIDE(CHEAPER_ROUNDS)) {
    Random random = {1000 + (uint64_t)_i};
    Park park;
    Skater skater = enter_park(_i, &random, &park);
    double lowest = skater_head(&skater), lift = world_settings(skater.world)->tick_rate < 60 ? 0.25 : 0.1;
    for (int turn = 0; turn < 12; turn++) {
        draw_input(&skater, &random, false);
        for (uint32_t i = skater_ticks(&skater, random_between(&random, 0.1F, 0.7F)); i > 0; i--) {
            skater_tick(&skater);
            double head = skater_head(&skater);
            EXPECT_NEAR(fmax(head - lowest, 0), 0, lift);
            lowest = fmin(lowest, head);
        }
    }
    skater_close(&skater);
}
END_TEST
