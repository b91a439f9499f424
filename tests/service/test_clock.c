// The clock's pace, and what `world.state` says of it.
#include "jobs/clock.h"
#include "tests/service/expect.h"

#include <signal.h>
#include <unistd.h>

static void expect_time_adds_up(Reply state) {
    double behind = number_at(state, "ticks_behind") / number_at(state, "tick_rate");
    EXPECT_NEAR(number_at(state, "received_time"),
                number_at(state, "simulated_time") + number_at(state, "dropped_time") + behind, 1e-6);
}

// The clock runs from within `world.resume` to within `world.state`, so the calls' own times bound it from both sides.
TEST_ROUNDS(a_world_receives_the_walls_time_times_its_scale, 2) {
    double scale = _i ? 8 : 0.25, rate = _i ? 100 : 2000;
    Daemon daemon = start_yard();
    CALL(daemon.peer, "world.settings", "{'tick_rate': %g, 'time_scale': %g}", rate, scale);
    int64_t before = clock_now();
    CALL(daemon.peer, "world.resume", "{}");
    int64_t resumed = clock_now();
    usleep(50000);
    int64_t asked = clock_now();
    Reply state = CALL(daemon.peer, "world.state", "{}");
    double received = number_at(state, "received_time");
    EXPECT(received <= scale * (double)(clock_now() - before) / CLOCK_SECOND);
    EXPECT(received >= scale * (double)(asked - resumed) / CLOCK_SECOND - 1 / rate);
    EXPECT_NEAR(number_at(state, "simulated_time"), number_at(state, "tick") / rate, 1e-9);
    expect_time_adds_up(state);
    daemon_stop(&daemon);
}

TEST_ROUNDS(the_bounds_decide_whether_a_stall_is_caught_up_or_dropped, 3) {
    static const char *const bounds[] = {"'max_catch_up_time': 0, 'max_catch_up_ticks': 10",
                                         "'max_catch_up_time': 0, 'max_catch_up_ticks': 100000",
                                         "'max_catch_up_time': 100, 'max_catch_up_ticks': 1"};
    Daemon daemon = start_yard();
    CALL(daemon.peer, "world.resume", "{}");
    CALL(daemon.peer, "world.settings", "{'tick_rate': 500, 'time_scale': 2, %s}", bounds[_i]);
    await_state(daemon.peer, "main", "tick", 5);
    double dropped = number_at(CALL(daemon.peer, "world.state", "{}"), "dropped_time");
    EXPECT(kill(daemon.pid, SIGSTOP) == 0);
    usleep(_i ? 120000 : 60000);
    EXPECT(kill(daemon.pid, SIGCONT) == 0);
    await_state(daemon.peer, "main", "tick", number_at(CALL(daemon.peer, "world.state", "{}"), "tick") + 20);
    Reply state = CALL(daemon.peer, "world.state", "{}");
    if (_i == 0)
        EXPECT(number_at(state, "dropped_time") > dropped);
    else
        EXPECT(number_at(state, "dropped_time") == dropped);
    expect_time_adds_up(state);
    daemon_stop(&daemon);
}

TEST(a_paused_world_is_behind_by_the_steps_that_it_owes) {
    Daemon daemon = start_yard();
    Pipe stepper;
    pipe_open(&stepper, &daemon);
    pipe_send(&stepper, "[0, 1, 'world.step', [{'ticks': 1000000000}]]");
    await_state(daemon.peer, "main", "tick", 1);
    Reply state = CALL(daemon.peer, "world.state", "{}");
    EXPECT(integer_at(state, "tick") + integer_at(state, "ticks_behind") == 1000000000);
    EXPECT(integer_at(state, "published_steps") == 1);
    CALL(daemon.peer, "world.pause", "{}");
    CALL(daemon.peer, "body.teleport", "{'body': 'crate', 'position': [0, 3, 0]}");
    expect_within(CALL(daemon.peer, "world.state", "{}"), "{'ticks_behind': 0, 'published_steps': 0}");
    pipe_close(&stepper);
    daemon_stop(&daemon);
}

TEST(the_pace_is_a_setting_that_stays_out_of_the_hash) {
    static const BadInput inputs[] = {
        {"'time_scale': 0", "invalid", "time_scale"},
        {"'max_catch_up_time': -1", "invalid", "max_catch_up_time"},
        {"'max_catch_up_ticks': 0", "invalid", "max_catch_up_ticks"},
        {"'time_scale': 3, 'bounds': [[1, 1, 1], [0, 0, 0]]", "invalid", "bounds"},
    };
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "world.step", "{'ticks': 5}");
    ReplyText hash = text_at(CALL(peer, "world.hash", "{}"), "hash");
    expect_refusals(peer, "world.settings", "{", "}", "", inputs, sizeof inputs / sizeof *inputs);
    REFUSED(peer, "not_found", NULL, "world.load",
            "{'scene': {'settings': {'time_scale': 3}, 'bodies': [{'shape': 'none'}]}}");
    expect_within(CALL(peer, "world.settings", "{'max_catch_up_ticks': 9}"),
                  "{'time_scale': 1, 'max_catch_up_time': 0.1, 'max_catch_up_ticks': 9}");
    CALL(peer, "world.load", "{'scene': {'settings': {'time_scale': 0.5}}}");
    EXPECT(text_at_is(CALL(peer, "world.hash", "{}"), "hash", hash.string));

    CALL(peer, "world.create", "{'name': 'fast', 'paused': true, 'settings': {'time_scale': 4}}");
    expect_within(CALL(peer, "world.settings", "{'world': 'fast'}"), "{'time_scale': 4}");
    CALL(peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic', 'settings': {'time_scale': 0.5}}");
    REFUSED(peer, "invalid", "time_scale", "world.settings", "{'world': 'fx', 'time_scale': 2}");
    CALL(peer, "world.settings", "{'time_scale': 2}");
    expect_within(CALL(peer, "world.settings", "{'world': 'fx'}"), "{'time_scale': 2}");
    daemon_stop(&daemon);
}

TEST(refusals_are_counted_against_the_world_that_they_name) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "world.create", "{'name': 'other', 'paused': true}");
    REFUSED(peer, "not_found", "body", "body.get", "{'body': 'none'}");
    REFUSED(peer, "invalid", "sleeep", "world.settings", "{'sleeep': true, 'world': 'other'}");
    REFUSED(peer, "not_found", "world", "world.state", "{'world': 'none'}");
    CALL(peer, "batch",
         "{'world': 'other', 'calls': [['nonsense'], ['world.state'], ['body.get', {'world': 'main'}]]}");
    EXPECT(state_integer(peer, "main", "rejected") == 2 && state_integer(peer, "other", "rejected") == 2);

    // So long a batch runs on another thread.
    char *calls = repeat_json("['body.get', {'body': 'there is no body with this name'}]", 4000);
    CALL(peer, "batch", "{'calls': [%s]}", calls);
    free(calls);
    EXPECT(state_integer(peer, "main", "rejected") == 4002);
    EXPECT(integer_at(CALL(peer, "daemon.status", "{}"), "rejected") == 4005);
    daemon_stop(&daemon);
}
