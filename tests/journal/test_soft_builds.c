// Soft bodies that are built in the background. With the fault `builds-wait`, a test decides when a build ends.
#include "tests/journal/keeper.h"

#define LARGE "'form': {'type': 'grid', 'size': [2, 2], 'columns': 45, 'rows': 45}"
// However small, a cage is never built at once.
#define CAGE "'form': {'type': 'mesh', 'shape': " TETRAHEDRON ", 'cell_size': 0.7}"
#define GEM "'name': 'gem', 'position': [0, 9, 0], " CAGE

static bool is_pending(Peer *peer, const char *world) {
    return text_at_is(CALL(peer, "soft.get", "{'world': '%s', 'body': 'gem'}", world), "status", "pending");
}

TEST(builds_and_their_refusals_are_recovered) {
    Daemon daemon = keeper_start_yard("");
    Peer *peer = daemon.peer;
    CALL(peer, "soft.create", "{'name': 'sheet', 'position': [0, 3, 0], " LARGE ", 'pins': [{'near': [1, 3, 1]}]}");
    CALL(peer, "soft.create", "{'name': 'dud', " LARGE ", 'pins': [{'particles': [9999]}]}");
    CALL(peer, "soft.create", "{'name': 'late', 'position': [9, 3, 0], " LARGE ", 'at_tick': 1}");
    CALL(peer, "world.step", "{'ticks': 3}");
    EXPECT(number_at(CALL(peer, "soft.get", "{'body': 'late'}"), "velocity.1") < -0.3);
    ReplyText hash = hash_of(peer, "main");
    keeper_kill(&daemon);
    daemon = keeper_start_yard("");
    EXPECT_HASH(daemon.peer, "main", hash);
    EXPECT(text_at_is(CALL(daemon.peer, "soft.get", "{'body': 'dud'}"), "status", "refused"));
    EXPECT(!log_has_errors() && keeper_stop(&daemon) == 0);
}

// Sends a call on a new, paused world while a build is held up or, if `late`, once a poll has found that over. Gives
// the hash two ticks later. An early one needs a `cell_size` that is not in the cache.
static ReplyText hash_after_call(const Daemon *daemon, const char *const call[2], double cell_size, bool late) {
    Peer *peer = daemon->peer;
    CALL(peer, "world.create", "{'name': 'w', 'paused': true}");
    if (!late) fault_set("builds-wait", true);
    CALL(peer, "soft.create",
         "{'world': 'w', 'name': 'gem', 'form': {'type': 'mesh', 'shape': " TETRAHEDRON ", 'cell_size': %g}}",
         cell_size);
    while (late && is_pending(peer, "w")) continue;
    Pipe pipe;
    pipe_open(&pipe, daemon);
    pipe_send(&pipe, "[0, 0, 'hello', []]");
    pipe_receive(&pipe);
    char json[200];
    snprintf(json, sizeof json, "[0, 1, '%s', [{'world': 'w'%s}]]", call[0], call[1]);
    pipe_send(&pipe, json);
    // Meanwhile it can be read, and other worlds go on.
    CALL(peer, "world.step", "{}");
    EXPECT(is_pending(peer, "w") == !late);
    if (!late) fault_set("builds-wait", false);
    Reply answer = pipe_receive(&pipe);
    EXPECT(!value_at(answer, "2"));
    CALL(peer, "world.step", "{'world': 'w', 'ticks': 0}");
    if (strcmp(call[0], "world.hash") == 0) EXPECT_HASH(peer, "w", text_at(answer, "3.hash"));
    pipe_close(&pipe);
    CALL(peer, "world.step", "{'world': 'w', 'ticks': 2}");
    ReplyText hash = hash_of(peer, "w");
    CALL(peer, "world.destroy", "{'world': 'w'}");
    return hash;
}

TEST(a_paused_world_ends_the_same_whether_a_call_is_sent_before_a_build_ends_or_after) {
    static const char *const calls[][2] = {
        {"body.teleport", ", 'body': 'gem', 'position': [0.1, 7, 0]"},
        {"batch", ", 'calls': [['world.state'], ['soft.pin', {'body': 'gem', 'particles': [0]}]]"},
        {"world.hash", ""}};
    Daemon daemon = keeper_start_yard("");
    for (int i = 0; i < 3; i++) {
        ReplyText early = hash_after_call(&daemon, calls[i], 0.7 + 0.01 * i, false);
        ck_assert_str_eq(hash_after_call(&daemon, calls[i], 0.7 + 0.01 * i, true).string, early.string);
    }
    EXPECT(keeper_stop(&daemon) == 0);
}

TEST(a_running_world_ticks_and_is_edited_through_a_build_and_its_recording_replays) {
    Daemon daemon = keeper_start_yard("");
    Peer *peer = daemon.peer;
    fault_set("builds-wait", true);
    CALL(peer, "world.settings", "{'time_scale': 10}");
    CALL(peer, "soft.create", "{" GEM "}");
    CALL(peer, "record.start", "{}");
    CALL(peer, "world.resume", "{}");
    CALL(peer, "soft.create", "{'name': 'dud', " CAGE ", 'pins': [{'particles': [9999]}]}");
    CALL(peer, "body.teleport", "{'body': 'gem', 'position': [3, 9, 0]}");
    await_state(peer, "main", "tick", (double)state_integer(peer, "main", "tick") + 5);
    EXPECT(is_pending(peer, "main"));
    fault_set("builds-wait", false);
    CALL(peer, "world.pause", "{}");
    CALL(peer, "world.step", "{'ticks': 3}");
    ReplyText hash = hash_of(peer, "main");
    finish_recording(peer);
    CALL(peer, "soft.destroy", "{'body': 'gem'}");
    EXPECT_SAYS("atollctl replay run.rec --restore", "all the same");
    EXPECT_HASH(peer, "main", hash);
    EXPECT(text_at_is(CALL(peer, "soft.get", "{'body': 'dud'}"), "status", "refused"));
    EXPECT(keeper_stop(&daemon) == 0);
}

TEST(a_body_that_is_pending_at_a_kill_is_built_after_it) {
    Daemon daemon = keeper_start_yard("");
    fault_set("builds-wait", true);
    CALL(daemon.peer, "soft.create", "{" GEM ", 'attachments': [{'to': 'crate', 'particles': [0]}]}");
    keeper_kill(&daemon);
    daemon = keeper_start_yard("");
    EXPECT(is_pending(daemon.peer, "main"));
    fault_set("builds-wait", false);
    CALL(daemon.peer, "world.step", "{}");
    EXPECT(integer_at(CALL(daemon.peer, "soft.get", "{'body': 'gem'}"), "attachments") == 1);
    EXPECT(!log_has_errors() && keeper_stop(&daemon) == 0);
}

// The body is made ahead of the parent's step, or in the middle of it.
TEST_ROUNDS(a_stepped_cosmetic_world_waits_for_its_builds_and_its_parent_does_not, 2) {
    Daemon daemon = keeper_start_yard("");
    Peer *peer = daemon.peer;
    fault_set("builds-wait", true);
    CALL(peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic'}");
    CALL(peer, "soft.create", "{'world': 'fx', " GEM "%s}", _i ? "" : ", 'at_tick': 4");
    CALL(peer, "world.step", "{'ticks': 10}");
    // This answers once it is out of patience, if it is not in step with the parent.
    Peer *watcher = peer_connect(&daemon, "observer");
    await_state(watcher, "fx", "pending", 1);
    EXPECT(state_integer(watcher, "fx", "tick") == (_i ? 0 : 4));
    peer_close(watcher);
    fault_set("builds-wait", false);
    EXPECT_NEAR(body_number(peer, "fx", "gem", "velocity.1"), -9.81 * (_i ? 10 : 6) / 60, 1e-3);
    EXPECT(keeper_stop(&daemon) == 0);
}
