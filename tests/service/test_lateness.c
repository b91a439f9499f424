// How late a world's ticks began.
#include "daemon/service/lateness.h"
#include "tests/service/fixtures.h"

TEST(percentiles_cover_the_latest_ticks_alone) {
    Lateness *lateness = calloc(1, sizeof *lateness);
    EXPECT(lateness_percentile(lateness, 50) == 0 && lateness_count_over(lateness, 0) == 0);
    lateness_note(lateness, 7000);
    EXPECT(lateness_percentile(lateness, 1) == 7000 && lateness_percentile(lateness, 100) == 7000);
    for (int i = 0; i < 1500; i++) lateness_note(lateness, 5000 + i % 3);
    EXPECT(lateness_percentile(lateness, 50) == 5001 && lateness_percentile(lateness, 100) == 5002);
    // 1 to 1,000, out of order.
    for (int i = 0; i < LATENESS_TICKS; i++) lateness_note(lateness, 1 + i * 377 % LATENESS_TICKS);
    for (int64_t percent = 1; percent <= 100; percent++)
        EXPECT(lateness_percentile(lateness, (uint32_t)percent) == 10 * percent);
    EXPECT(lateness->count == LATENESS_TICKS && lateness_count_over(lateness, 900) == 100);
    free(lateness);
}

TEST(only_the_ticks_of_the_clock_count_and_a_resume_starts_afresh) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "world.step", "{'ticks': 3}");
    Reply state = CALL(peer, "world.state", "{}");
    EXPECT(integer_at(state, "lateness.ticks") == 0 && number_at(state, "lateness.worst") == 0);
    CALL(peer, "world.settings", "{'tick_rate': 1000}");
    for (int run = 0; run < 2; run++) {
        unsigned long long before = state_integer(peer, "main", "tick");
        CALL(peer, "world.resume", "{}");
        await_state(peer, "main", "tick", (double)before + 10);
        CALL(peer, "world.pause", "{}");
        state = CALL(peer, "world.state", "{}");
        unsigned long long ticks = integer_at(state, "tick") - before;
        EXPECT(integer_at(state, "lateness.ticks") == (ticks < LATENESS_TICKS ? ticks : LATENESS_TICKS));
        EXPECT(number_at(state, "lateness.median") <= number_at(state, "lateness.p99"));
        EXPECT(number_at(state, "lateness.p99") <= number_at(state, "lateness.worst"));
    }
    daemon_stop(&daemon);
}

// It drops time only once it is 0.1 s behind.
TEST(an_overloaded_world_says_how_late_it_is) {
    Daemon daemon = start_yard();
    char *bodies = repeat_json("{'position': [#, 100, 0], 'shape': " BALL "}", 2000);
    CALL(daemon.peer, "world.load", "{'scene': {'settings': {'tick_rate': 10000, 'substeps': 64}, 'bodies': [%s]}}",
         bodies);
    free(bodies);
    CALL(daemon.peer, "world.resume", "{}");
    await_state(daemon.peer, "main", "dropped_time", 1e-9);
    Reply state = CALL(daemon.peer, "world.state", "{}");
    EXPECT(number_at(state, "lateness.worst") > 0.1 && integer_at(state, "lateness.late_ticks") > 0);
    daemon_stop(&daemon);
}
