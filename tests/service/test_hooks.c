#include "tests/service/expect.h"

static AtollHookCall await_call(Peer *peer, uint32_t phase) {
    const char *method = NULL;
    AtollBytes params;
    AtollHookCall call = {0};
    EXPECT(atoll_notification(peer->client, 30, &method, &params, NULL) == ATOLL_OK);
    EXPECT(atoll_hook_read(method, params, &call) && call.phase == phase);
    return call;
}

static void answer(Peer *peer, AtollHookCall call) {
    EXPECT(atoll_hook_done(peer->client, &call, NULL) == ATOLL_OK);
}

// It has a 2 kg "puck", and no gravity.
static Daemon start_rink(void) {
    Daemon daemon = daemon_start("--paused");
    CALL(daemon.peer, "world.settings", "{'gravity': [0, 0, 0], 'sleep': false, 'tick_rate': 500}");
    CALL(daemon.peer, "body.create", "{'name': 'puck', 'mass': 2, 'shape': " BALL "}");
    return daemon;
}

TEST_ROUNDS(a_force_before_a_tick_acts_on_it_alone_and_is_seen_after_it, 2) {
    Daemon daemon = start_rink();
    Peer *peer = daemon.peer;
    Pipe stepper;
    pipe_open(&stepper, &daemon);
    CALL(peer, "hook.set", "{'before': true, 'after': true, 'deadline': 60}");
    pipe_send(&stepper, _i ? "[0, 1, 'world.resume', []]" : "[0, 1, 'world.step', [{'ticks': 6}]]");
    double speed = 0;
    for (uint64_t tick = 0; tick < 6; tick++) {
        AtollHookCall call = await_call(peer, ATOLL_HOOK_BEFORE);
        EXPECT(call.tick == tick && strcmp(call.world, "main") == 0);
        if (tick % 2 == 0)
            CALL(peer, "body.force", "{'body': 'puck', 'force': [1000, 0, 0], 'at_tick': %d}", (int)tick);
        if (tick % 2 == 0) speed += 1000.0 / 2 / 500;
        answer(peer, call);
        call = await_call(peer, ATOLL_HOOK_AFTER);
        EXPECT(call.tick == tick + 1 && state_integer(peer, "main", "tick") == tick + 1);
        EXPECT_NEAR(body_number(peer, "main", "puck", "velocity.0"), speed, 1e-5);
        answer(peer, call);
    }
    EXPECT(!value_at(pipe_receive(&stepper), "2"));
    EXPECT(state_integer(peer, "main", "missed_hooks") == 0);
    pipe_close(&stepper);
    daemon_stop(&daemon);
}

TEST(a_restore_during_a_call_does_not_cost_the_next_tick_its_own) {
    Daemon daemon = start_rink();
    Peer *peer = daemon.peer;
    CALL(peer, "snapshot.take", "{'name': 'start'}");
    CALL(peer, "world.step", "{'ticks': 3}");
    CALL(peer, "hook.set", "{'before': true, 'deadline': 60}");
    CALL(peer, "world.resume", "{}");
    AtollHookCall call = await_call(peer, ATOLL_HOOK_BEFORE);
    EXPECT(call.tick == 3);
    CALL(peer, "snapshot.restore", "{'name': 'start'}");
    answer(peer, call);
    EXPECT(await_call(peer, ATOLL_HOOK_BEFORE).tick == 0);
    daemon_stop(&daemon);
}

TEST(a_missed_deadline_is_counted_and_the_world_goes_on) {
    Daemon daemon = start_rink();
    Peer *slow = peer_connect(&daemon, NULL);
    CALL(slow, "hook.set", "{'before': true, 'after': true, 'deadline': 0.001}");
    CALL(daemon.peer, "world.step", "{'ticks': 3}");
    expect_within(CALL(daemon.peer, "authority.get", "{}"), "{'hooks': [{'missed': 6, 'deadline': 0.001}]}");
    AtollHookCall call = await_call(slow, ATOLL_HOOK_BEFORE);
    EXPECT(atoll_hook_done(slow->client, &call, &slow->error) == ATOLL_REFUSED &&
           strcmp(slow->error.code, "stale") == 0);
    expect_within(CALL(daemon.peer, "world.state", "{}"), "{'tick': 3, 'missed_hooks': 6, 'stale_commands': 1}");
    peer_close(slow);
    daemon_stop(&daemon);
}

TEST_ROUNDS(a_waiting_world_holds_up_nothing_else_and_goes_on_when_the_hook_ends, 3) {
    Daemon daemon = start_rink();
    Peer *peer = daemon.peer, *hooked = peer_connect(&daemon, NULL);
    CALL(hooked, "hook.set", "{'before': true, 'deadline': 60}");
    CALL(peer, "world.resume", "{}");
    await_call(hooked, ATOLL_HOOK_BEFORE);
    CALL(peer, "world.create", "{'name': 'other', 'settings': {'tick_rate': 500}}");
    await_state(peer, "other", "tick", 5);
    EXPECT(state_integer(peer, "main", "tick") == 0);

    if (_i == 0) CALL(hooked, "hook.clear", "{}");
    if (_i == 1) CALL(hooked, "hello", "{'role': 'observer'}");
    if (_i == 2) peer_close(hooked);
    await_state(peer, "main", "tick", 5);
    EXPECT(state_integer(peer, "main", "missed_hooks") == 0);
    if (_i != 2) peer_close(hooked);
    daemon_stop(&daemon);
}

TEST(a_hook_needs_a_say_in_its_world) {
    Daemon daemon = start_rink();
    Peer *server = daemon.peer, *ai = peer_connect(&daemon, NULL);
    CALL(ai, "hello", "{'name': 'ai'}");
    REFUSED(ai, "invalid", "", "hook.set", "{}");
    REFUSED(ai, "not_found", "", "hook.done", "{'call': 1}");
    CALL(ai, "hook.set", "{'after': true, 'deadline': 60}");
    CALL(server, "authority.claim", "{}");
    CALL(server, "world.step", "{}");
    await_call(ai, ATOLL_HOOK_ENDED);
    REFUSED(ai, "denied", "", "hook.set", "{'after': true}");
    CALL(server, "authority.grant", "{'to': 'ai', 'bodies': ['puck']}");
    CALL(ai, "hook.set", "{'after': true}");

    CALL(ai, "world.create", "{'name': 'brief', 'paused': true}");
    CALL(ai, "hook.set", "{'world': 'brief', 'after': true}");
    CALL(server, "world.destroy", "{'world': 'brief'}");
    EXPECT(strcmp(await_call(ai, ATOLL_HOOK_ENDED).world, "brief") == 0);
    peer_close(ai);
    daemon_stop(&daemon);
}
