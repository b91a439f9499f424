// A read waits at most for the running step: never for the next tick, nor for the end of a long `world.step`.
// These count ticks rather than seconds, so that a slow machine cannot fail them.
#include "tests/daemon/stage.h"
#include "tests/daemon/wire.h"

enum { ENDLESS = 1000000000 };

static void begin_endless_step(Wire *wire, Peer *watcher) {
    wire_request(wire, 1, "world.step", "{'ticks': 1000000000}");
    stage_await_ticks(watcher, "main", 1);
}

TEST_ROUNDS(a_long_step_holds_up_only_its_own_connection, BACK_ENDS) {
    Daemon daemon = stage_start(_i, "--paused --threads 2");
    stage_furnish(daemon.peer);
    CALL(daemon.peer, "world.settings", "{'sleep': false}");
    CALL(daemon.peer, "world.create", "{'name': 'other', 'settings': {'tick_rate': 1000}}");
    AtollReader *reader = stage_attach(daemon.peer, NULL);
    Wire stepper = wire_open(&daemon);
    begin_endless_step(&stepper, daemon.peer);
    wire_request(&stepper, 2, "world.state", "{}");

    EXPECT_NEAR(number_at(CALL(daemon.peer, "body.get", "{'body': 'crate'}"), "position.1"), 0.5, 0.01);
    stage_await_ticks(daemon.peer, "other", 10);
    stage_await_ticks(daemon.peer, "main", 10);
    while (stage_next_frame(reader)->tick == 0) continue;

    CALL(daemon.peer, "world.pause", "{}");
    Reply reply = wire_receive(&stepper);
    unsigned long long reached = integer_at(reply, "3.tick");
    EXPECT(integer_at(reply, "1") == 1 && reached > 10 && reached < ENDLESS);
    reply = wire_receive(&stepper);
    EXPECT(integer_at(reply, "1") == 2 && integer_at(reply, "3.tick") == reached);
    wire_close(&stepper);
    atoll_detach(reader);
    daemon_stop(&daemon);
}

TEST_ROUNDS(a_client_may_leave_during_its_long_step, BACK_ENDS) {
    Daemon daemon = stage_start(_i, "--paused --threads 2");
    stage_furnish(daemon.peer);
    Wire stepper = wire_open(&daemon);
    begin_endless_step(&stepper, daemon.peer);
    wire_close(&stepper);
    CALL(daemon.peer, "world.settings", "{'tick_rate': 1000}");
    CALL(daemon.peer, "world.resume", "{}");
    stage_expect_unharmed(&daemon);
    daemon_stop(&daemon);
}

TEST_ROUNDS(edits_and_reads_do_not_wait_for_a_distant_tick, BACK_ENDS) {
    enum { ROUNDS = 40 };
    Daemon daemon = stage_start(_i, "--threads 2");
    stage_furnish(daemon.peer);
    CALL(daemon.peer, "world.settings", "{'tick_rate': 1, 'gravity': [0, 0, 0]}");
    unsigned long long first = stage_tick(daemon.peer, "main");
    for (int i = 1; i <= ROUNDS; i++) {
        CALL(daemon.peer, "body.teleport", "{'body': 'crate', 'position': [%d, 5, 0]}", 2 * i);
        Reply hit = CALL(daemon.peer, "query.ray", "{'origin': [%d, 10, 0], 'direction': [0, -1, 0]}", 2 * i);
        EXPECT_NEAR(number_at(hit, "distance"), 4.5, 1e-4);
    }
    EXPECT(stage_tick(daemon.peer, "main") - first < ROUNDS / 2);
    daemon_stop(&daemon);
}

TEST_ROUNDS(a_world_that_is_always_late_answers_between_its_ticks, BACK_ENDS) {
    Daemon daemon = stage_start(_i, "--paused --threads 1");
    stage_furnish(daemon.peer);
    stage_build_wall(daemon.peer, 20, 10);
    CALL(daemon.peer, "world.settings", "{'tick_rate': 10000, 'substeps': 64, 'sleep': false}");
    CALL(daemon.peer, "world.resume", "{}");
    while (number_at(CALL(daemon.peer, "world.state", "{}"), "dropped_time") == 0) continue;

    // A burst of catching up between two reads would show as a leap. So would a test that was not scheduled.
    unsigned long long tick = stage_tick(daemon.peer, "main");
    for (int single_steps = 0, tries = 0; single_steps < 5; tries++) {
        EXPECT(tries < 1000);
        unsigned long long next = stage_tick(daemon.peer, "main");
        single_steps += next - tick == 1;
        tick = next;
    }
    daemon_stop(&daemon);
}

TEST(a_new_tick_rate_does_not_wait_out_the_old_period) {
    Daemon daemon = stage_start(1, "--paused --threads 1");
    CALL(daemon.peer, "world.create", "{'name': 'clock', 'paused': true, 'settings': {'tick_rate': 1}}");
    CALL(daemon.peer, "world.settings", "{'tick_rate': 1}");
    // At the old rate, the first tick of "main" would come just after that of "clock".
    CALL(daemon.peer, "batch", "{'calls': [['world.resume', {'world': 'clock'}], ['world.resume']]}");
    CALL(daemon.peer, "world.settings", "{'tick_rate': 1000}");
    stage_await_ticks(daemon.peer, "main", 5);
    EXPECT(stage_tick(daemon.peer, "clock") == 0);
    daemon_stop(&daemon);
}
