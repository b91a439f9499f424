// A fleet flies in formation, so every row of a whole frame tells the frame's own time, and a torn one shows.
#include "tests/daemon/stage.h"

#include <unistd.h>

enum { FLEET = 1500, TICK_RATE = 8192, SPEED = 64, FRAMES = 400 };

// Every third ship is at anchor, so that frames mix rows that were just written with rows that were carried over.
static bool is_anchored(uint64_t ship) {
    return ship % 3 == 0;
}

static Daemon launch_fleet(int back_end) {
    Daemon daemon = stage_start(back_end, "--paused --threads 1");
    CALL(daemon.peer, "world.settings", "{'tick_rate': %d, 'substeps': 1}", TICK_RATE);
    for (int ship = 0; ship < FLEET; ship++)
        CALL(daemon.peer, "body.create",
             "{'type': 'kinematic', 'user_id': %d, 'position': [0, %d, 0], 'velocity': [%d, 0, 0]}", ship, ship,
             is_anchored((uint64_t)ship) ? 0 : SPEED);
    CALL(daemon.peer, "world.step", "{}");
    CALL(daemon.peer, "world.resume", "{}");
    return daemon;
}

static bool is_whole(const AtollFrame *frame) {
    // A tick's travel is a power of two, so these sums are exact.
    double travelled = (double)frame->tick * SPEED / TICK_RATE;
    bool whole = frame->count == FLEET && fabs(frame->time * TICK_RATE - (double)frame->tick) < 0.1;
    for (uint32_t row = 0; row < frame->count && whole; row++) {
        uint64_t ship = frame->user_id[row];
        whole = frame->position[row][0] == (is_anchored(ship) ? 0 : travelled) &&
                frame->position[row][1] == (double)ship &&
                frame->velocity[row][0] == (is_anchored(ship) ? 0.0F : (float)SPEED);
    }
    return whole;
}

TEST_ROUNDS(copies_are_whole_and_in_order, BACK_ENDS) {
    Daemon daemon = launch_fleet(_i);
    AtollReader *reader = stage_attach(daemon.peer, NULL);
    Random random = {1};
    uint64_t sequence = 0, tick = 0;
    for (int i = 0; i < FRAMES; i++) {
        const AtollFrame *frame = stage_next_frame(reader);
        EXPECT(frame->sequence > sequence && frame->tick >= tick);
        sequence = frame->sequence;
        tick = frame->tick;
        // Now and then the writer laps the ring meanwhile.
        if (random_below(&random, 20) == 0) usleep(random_below(&random, 3000));
        EXPECT(is_whole(frame) && atoll_view_valid(reader));
    }
    atoll_detach(reader);
    daemon_stop(&daemon);
}

TEST(a_view_is_whole_or_says_that_it_is_not) {
    Daemon daemon = launch_fleet(1);
    AtollReader *reader = stage_attach(daemon.peer, NULL);
    Random random = {2};
    for (int valid = 0, torn = 0; valid < FRAMES || torn < 10;) {
        const AtollFrame *frame = NULL;
        EXPECT(atoll_view(reader, &frame, NULL) == ATOLL_OK);
        // Dawdling for up to two laps catches the writer at every stage of the slot.
        if (random_below(&random, 8) == 0) stage_await_ticks(daemon.peer, "main", random_below(&random, 16));
        bool whole = is_whole(frame), still_valid = atoll_view_valid(reader);
        EXPECT(whole || !still_valid);
        valid += still_valid;
        torn += !whole;
    }
    atoll_detach(reader);
    daemon_stop(&daemon);
}
