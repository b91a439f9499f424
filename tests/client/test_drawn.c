#include "clients/c/atoll.h"
#include "tests/support/test.h"

#define TICK (1.0 / 60)
#define SPEED 6.0F
#define SPIN 3.0F

enum { ROWS = 4 };

// Body `id` is at z = id. It moves along x at SPEED from its `start`, and turns about y at SPIN.
typedef struct {
    AtollDrawn *drawn;
    AtollFrame frame;
    uint64_t id[ROWS];
    double start[ROWS], position[ROWS][3];
    float rotation[ROWS][4], velocity[ROWS][3], spin[ROWS][3];
    uint32_t flags[ROWS];
    double now, clock; // the renderer's seconds, and the world's
    const AtollFrame *posed;
} Stage;

static void publish(Stage *stage, uint64_t tick) {
    AtollFrame *frame = &stage->frame;
    frame->sequence++;
    frame->tick = tick;
    frame->time = (double)tick * TICK;
    for (uint32_t row = 0; row < frame->count; row++) {
        stage->position[row][0] = stage->start[row] + SPEED * frame->time;
        stage->position[row][2] = (double)stage->id[row];
        // q and -q are one rotation.
        double sign = tick % 2 ? -1 : 1;
        stage->rotation[row][1] = (float)(sign * sin(SPIN * frame->time / 2));
        stage->rotation[row][3] = (float)(sign * cos(SPIN * frame->time / 2));
        stage->velocity[row][0] = SPEED;
        stage->spin[row][1] = SPIN;
    }
}

// Draws a picture `seconds` later, while the world runs at `scale`. Gives the moment at which row 0 is drawn.
static double picture(Stage *stage, double seconds, double scale) {
    stage->now += seconds;
    stage->clock += seconds * scale;
    uint64_t due = (uint64_t)(stage->clock / TICK);
    if (due > stage->frame.tick) publish(stage, due);
    const AtollFrame *posed;
    EXPECT(atoll_drawn_pose(stage->drawn, &stage->frame, stage->now, &posed, NULL) == ATOLL_OK);
    stage->posed = posed;
    return (stage->posed->position[0][0] - stage->start[0]) / SPEED;
}

static double run(Stage *stage, double seconds, double rate, double scale) {
    double moment = 0;
    for (int left = (int)(seconds * rate); left > 0; left--) moment = picture(stage, 1 / rate, scale);
    return moment;
}

static void begin(Stage *stage) {
    *stage = (Stage){.drawn = atoll_drawn_create(NULL), .id = {1, 2, 3, 4}, .now = 1000};
    stage->frame = (AtollFrame){.count = 3,
                                .epoch = 1,
                                .id = stage->id,
                                .position = (const double(*)[3])stage->position,
                                .rotation = (const float(*)[4])stage->rotation,
                                .velocity = (const float(*)[3])stage->velocity,
                                .angular_velocity = (const float(*)[3])stage->spin,
                                .flags = stage->flags};
    publish(stage, 0);
    EXPECT_NEAR(picture(stage, 0, 1), 0, 0);
    run(stage, 3, 240, 1);
}

// Goes on to the first picture of the next tick, which is drawn well behind that tick.
static void reach_next_tick(Stage *stage) {
    for (uint64_t tick = stage->frame.tick; stage->frame.tick == tick;) picture(stage, 1.0 / 240, 1);
}

static double lag(const Stage *stage, uint32_t row) {
    return stage->position[row][0] - stage->posed->position[row][0];
}

TEST_ROUNDS(motion_is_even_at_any_frame_rate_and_time_scale, 4) {
    const double scales[] = {1, 0.5, 0.05, 3}, rates[] = {24, 50, 61, 75, 144, 1000};
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++) {
        Stage stage;
        begin(&stage);
        double scale = scales[_i], rate = rates[i], last = run(&stage, 3 / fmin(scale, 1), rate, scale);
        for (int count = 0; count < 300; count++) {
            double moment = picture(&stage, 1 / rate, scale);
            // The newest frame alone would be off by 100% and more.
            EXPECT_NEAR((moment - last) * rate / scale, 1, 0.2);
            EXPECT_NEAR(stage.clock - moment, TICK, TICK);
            const float *q = stage.posed->rotation[0];
            EXPECT_NEAR(fabs(q[1] * sin(SPIN * moment / 2) + q[3] * cos(SPIN * moment / 2)), 1, 1e-6);
            last = moment;
        }
        atoll_drawn_destroy(stage.drawn);
    }
}
END_TEST

TEST(a_teleport_and_a_new_body_are_not_smeared) {
    Stage stage;
    begin(&stage);
    stage.start[1] = 0.01;
    stage.flags[1] = ATOLL_TELEPORTED;
    stage.frame.count = 4;
    publish(&stage, stage.frame.tick);
    picture(&stage, 0, 1);
    EXPECT(lag(&stage, 1) == 0 && lag(&stage, 3) == 0);
    reach_next_tick(&stage);
    EXPECT(lag(&stage, 0) > 0.05 && lag(&stage, 1) == 0 && lag(&stage, 3) == lag(&stage, 0));
    atoll_drawn_destroy(stage.drawn);
}
END_TEST

TEST(nor_is_a_teleport_whose_flag_went_unseen) {
    Stage stage;
    begin(&stage);
    reach_next_tick(&stage);
    stage.start[1] = 2;
    picture(&stage, 3 * TICK, 1);
    EXPECT(lag(&stage, 0) > 0.02 && lag(&stage, 1) == 0);
    atoll_drawn_destroy(stage.drawn);
}
END_TEST

TEST(a_restore_is_drawn_at_once) {
    Stage stage;
    begin(&stage);
    stage.frame.epoch++;
    publish(&stage, stage.frame.tick + 1);
    picture(&stage, 0.001, 0);
    EXPECT(lag(&stage, 0) == 0 && lag(&stage, 2) == 0);
    atoll_drawn_destroy(stage.drawn);
}
END_TEST

TEST(bodies_are_followed_when_their_rows_move) {
    Stage stage;
    begin(&stage);
    reach_next_tick(&stage);
    double before = lag(&stage, 2);
    stage.id[0] = 3;
    stage.frame.count = 2;
    publish(&stage, stage.frame.tick);
    picture(&stage, 0, 1);
    EXPECT(before > 0.05 && lag(&stage, 0) == before && stage.posed->position[0][2] == 3);
    atoll_drawn_destroy(stage.drawn);
}
END_TEST

TEST(a_late_frame_is_bridged_and_nothing_goes_back) {
    Stage stage;
    begin(&stage);
    reach_next_tick(&stage);
    stage.flags[1] = ATOLL_DISABLED;
    double last = picture(&stage, 0, 0);
    for (int count = 0; count < 8; count++) {
        double moment = picture(&stage, TICK / 4, 0);
        EXPECT_NEAR(moment - last, TICK / 4, TICK / 40);
        last = moment;
    }
    EXPECT(lag(&stage, 0) < -0.05 && lag(&stage, 1) == 0);
    stage.clock += 2 * TICK;
    for (int count = 0; count < 100; count++) {
        double moment = picture(&stage, TICK / 4, 1);
        EXPECT(moment >= last && moment - last < TICK / 2);
        last = moment;
    }
    atoll_drawn_destroy(stage.drawn);
}
END_TEST

TEST(a_paused_world_is_drawn_where_it_is_and_a_step_does_not_overshoot) {
    Stage stage;
    begin(&stage);
    for (int count = 0; count < 60; count++) EXPECT(picture(&stage, 1.0 / 240, 0) < stage.frame.time + 2.001 * TICK);
    EXPECT(lag(&stage, 0) == 0);
    for (int step = 1; step <= 4; step++) {
        stage.clock += TICK;
        for (int count = 0; count < 30 * step; count++) {
            picture(&stage, 1.0 / 240, 0);
            EXPECT(lag(&stage, 0) >= 0);
        }
        EXPECT(lag(&stage, 0) == 0);
    }
    double resumed = run(&stage, 0.5, 240, 1);
    EXPECT_NEAR(picture(&stage, 1.0 / 240, 1) - resumed, 1.0 / 240, 0.1 / 240);

    AtollError error;
    EXPECT(atoll_drawn_pose(stage.drawn, &stage.frame, NAN, &stage.posed, &error) == ATOLL_FAILED);
    ck_assert_str_eq(error.code, "invalid");
    atoll_drawn_destroy(stage.drawn);
}
END_TEST
