// What a restart brings back, from files that are sound.
#include "tests/journal/keeper.h"

static void end(Daemon *daemon, bool cleanly) {
    if (cleanly)
        EXPECT(keeper_stop(daemon) == 0);
    else
        keeper_kill(daemon);
}

TEST_ROUNDS(worlds_come_back_with_their_clocks_queues_and_snapshots, 2) {
    Daemon daemon = keeper_start_yard("");
    Peer *peer = daemon.peer;
    CALL(peer, "body.impulse", "{'body': 'crate', 'impulse': [0, 50, 0]}");
    CALL(peer, "world.step", "{'ticks': 10}");
    CALL(peer, "snapshot.take", "{'name': 'aloft'}");
    ReplyText aloft = hash_of(peer, "main");
    CALL(peer, "body.destroy", "{'body': 'crate', 'at_tick': 90}");
    CALL(peer, "world.step", "{'ticks': 70}");
    CALL(peer, "world.create", "{'name': 'slow', 'settings': {'time_scale': 0.25}}");
    CALL(peer, "snapshot.export", "{}");
    CALL(peer, "snapshot.import", "{'world': 'slow', 'name': 'copy'}");
    ReplyText last = hash_of(peer, "main");
    end(&daemon, _i);

    daemon = keeper_start("", "--scene missing.json");
    peer = daemon.peer;
    EXPECT(flag_at(CALL(peer, "world.state", "{}"), "paused"));
    EXPECT_HASH(peer, "main", last);
    EXPECT_JSON(shell_json("atollctl --json frame"), "tick", "80");
    EXPECT(count_at(CALL(peer, "events.read", "{'since': 0}"), "events") == 0);
    CALL(peer, "world.step", "{'ticks': 10}");
    REFUSED(peer, "not_found", "body", "body.get", "{'body': 'crate'}");
    CALL(peer, "snapshot.restore", "{'name': 'aloft'}");
    EXPECT_HASH(peer, "main", aloft);

    EXPECT(!flag_at(CALL(peer, "world.state", "{'world': 'slow'}"), "paused"));
    EXPECT(number_at(CALL(peer, "world.settings", "{'world': 'slow'}"), "time_scale") == 0.25);
    CALL(peer, "world.pause", "{'world': 'slow'}");
    CALL(peer, "snapshot.restore", "{'world': 'slow', 'name': 'copy'}");
    EXPECT_HASH(peer, "slow", last);
    EXPECT(keeper_stop(&daemon) == 0 && !log_says("atolld"));
}

// Lua and PHP cannot tell an empty map from an empty list.
TEST(params_that_are_an_empty_list_are_played) {
    Daemon daemon = keeper_start_yard("");
    CALL(daemon.peer, "batch", "{'calls': [['world.pause', []], ['body.destroy', {'body': 'crate'}]]}");
    keeper_kill(&daemon);
    daemon = keeper_start("", "");
    EXPECT(state_integer(daemon.peer, "main", "bodies") == 1 && !log_has_errors());
    EXPECT(keeper_stop(&daemon) == 0);
}

TEST(a_start_takes_back_the_room_that_a_crash_left_reserved) {
    Daemon daemon = keeper_start_yard("");
    keeper_kill(&daemon);
    daemon = keeper_start("", "");
    EXPECT(strtol(shell_run("du -k state/journal-00000001").out, NULL, 10) < 1024);
    EXPECT(keeper_stop(&daemon) == 0);
}

TEST(what_depends_on_a_connection_or_another_world_is_not_kept) {
    Daemon daemon = keeper_start_yard("");
    CALL(daemon.peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic'}");
    CALL(daemon.peer, "world.create", "{'name': 'mirror', 'kind': 'replica'}");
    CALL(daemon.peer, "world.create", "{'name': 'mine', 'owned': true}");
    CALL(daemon.peer, "world.create", "{'name': 'gone'}");
    CALL(daemon.peer, "world.destroy", "{'world': 'gone'}");
    CALL(daemon.peer, "authority.claim", "{}");
    keeper_kill(&daemon);
    daemon = keeper_start("", "");
    EXPECT(count_at(CALL(daemon.peer, "world.list", "{}"), "worlds") == 1);
    EXPECT(!value_at(CALL(daemon.peer, "authority.get", "{}"), "holder"));
    EXPECT(keeper_stop(&daemon) == 0);
}

TEST(a_claim_outdates_a_queued_command_in_recovery_too) {
    Daemon daemon = keeper_start_yard("");
    CALL(daemon.peer, "body.destroy", "{'body': 'crate', 'at_tick': 3, 'if_revision': %llu}",
         state_integer(daemon.peer, "main", "edit_revision"));
    CALL(daemon.peer, "authority.claim", "{}");
    keeper_kill(&daemon);
    daemon = keeper_start("", "");
    CALL(daemon.peer, "world.step", "{'ticks': 5}");
    EXPECT(state_integer(daemon.peer, "main", "stale_commands") == 1 &&
           state_integer(daemon.peer, "main", "bodies") == 2);
    EXPECT(keeper_stop(&daemon) == 0);
}

TEST(epochs_and_revisions_never_go_back) {
    static const char *const counts[] = {"epoch", "revision", "edit_revision"};
    unsigned long long before[3] = {0};
    for (int life = 0; life < 4; life++) {
        Daemon daemon = keeper_start_yard("");
        for (int i = 0; i < 3; i++) EXPECT(life == 0 || state_integer(daemon.peer, "main", counts[i]) > before[i]);
        if (life > 0) REFUSED(daemon.peer, "stale", NULL, "world.describe", "{'since': %llu}", before[1]);
        if (life != 1) CALL(daemon.peer, "body.create", "{'shape': " BALL "}");
        for (int i = 0; i < 3; i++) before[i] = state_integer(daemon.peer, "main", counts[i]);
        end(&daemon, life == 2);
    }
}

TEST(paused_holds_every_recovered_world_from_then_on) {
    Daemon daemon = keeper_start("", "");
    CALL(daemon.peer, "world.create", "{'name': 'other'}");
    EXPECT(keeper_stop(&daemon) == 0);
    daemon = keeper_start("", "--paused");
    EXPECT(keeper_stop(&daemon) == 0);
    daemon = keeper_start("", "");
    Reply list = CALL(daemon.peer, "world.list", "{}");
    EXPECT(flag_at(list, "worlds.0.paused") && flag_at(list, "worlds.1.paused"));
    EXPECT(keeper_stop(&daemon) == 0);
}

TEST(sigterm_writes_a_checkpoint_and_two_are_kept) {
    Daemon daemon = keeper_start_yard("'checkpoint_interval': 0.001");
    for (unsigned count = 1; count <= 4; count++) {
        CALL(daemon.peer, "world.step", "{}");
        await_checkpoints(daemon.peer, count);
    }
    EXPECT(keeper_stop(&daemon) == 0);
    daemon = keeper_start_yard("");
    CALL(daemon.peer, "body.create", "{'name': 'last', 'shape': " BALL "}");
    EXPECT(keeper_stop(&daemon) == 0);
    EXPECT_SAYS("ls state | cut -d- -f1 | xargs", "checkpoint checkpoint journal journal journal\n");

    shell_run("rm state/journal-*");
    daemon = keeper_start("", "");
    EXPECT_LOGGED("is missing or cut short");
    CALL(daemon.peer, "body.get", "{'body': 'last'}");
    EXPECT(keeper_stop(&daemon) == 0);
}

// Such a world is loaded, and copied for a checkpoint, on a thread of its own.
TEST_ROUNDS(a_large_world_is_kept, 2) {
    Daemon daemon = keeper_start_yard(_i ? "'checkpoint_interval': 0.001" : "");
    char *bodies =
        repeat_json("{'position': [#, 9, 0], 'asleep': true, 'shape': {'type': 'sphere', 'radius': 0.2}}", 4500);
    CALL(daemon.peer, "world.load", "{'scene': {'bodies': [%s]}}", bodies);
    free(bodies);
    if (_i)
        await_checkpoints(daemon.peer,
                          integer_at(CALL(daemon.peer, "daemon.status", "{}"), "state_dir.checkpoints") + 1);
    CALL(daemon.peer, "snapshot.take", "{'name': 'start'}");
    CALL(daemon.peer, "world.step", "{'ticks': 3}");
    ReplyText hash = hash_of(daemon.peer, "main");
    keeper_kill(&daemon);
    daemon = keeper_start("", "");
    EXPECT_HASH(daemon.peer, "main", hash);
    EXPECT(integer_at(CALL(daemon.peer, "snapshot.list", "{}"), "snapshots.0.bodies") == 4502);
    EXPECT(keeper_stop(&daemon) == 0);
}

TEST(a_scene_that_is_refused_leaves_nothing_to_recover) {
    shell_write("bad.json", "{\"bodies\": [{\"mass\": -1}]}");
    Daemon daemon = keeper_launch("", "--scene bad.json");
    EXPECT(keeper_await(&daemon) == 1);
    daemon = keeper_start_yard("");
    EXPECT(state_integer(daemon.peer, "main", "bodies") == 2);
    EXPECT(keeper_stop(&daemon) == 0);
}

TEST(a_folder_serves_one_daemon_and_must_be_usable) {
    Daemon daemon = keeper_start_yard("");
    EXPECT_FAILS("atolld --socket other.sock --state-dir state", 1, "another daemon keeps its state in state");
    EXPECT_FAILS("atolld --socket other.sock --state-dir log/state", 1, "cannot make log/state: Not a directory");
    EXPECT_SAYS("atollctl status", "keeps its state in state\n");
    EXPECT_SAYS("atollctl metrics", "atoll_journal_writable 1\n");
    EXPECT_SAYS("stat -c %a state state/journal-00000001 | xargs", "700 600");
    CALL(daemon.peer, "world.create", "{'name': 'second'}");
    EXPECT(keeper_stop(&daemon) == 0);
    daemon = keeper_launch("'limits': {'worlds': 1}", "");
    EXPECT(keeper_await(&daemon) == 1);
    EXPECT_LOGGED("cannot bring back the world \"second\": there can be at most 1 worlds");
}

// Never write these files again. A later engine may step them otherwise, but must bring back all that they hold.
TEST(the_files_of_format_1_open) {
    EXPECT_SAYS("cp -r " SOURCE_DIR "/tests/journal/format_1 state", "");
    Daemon daemon = keeper_start("", "");
    Peer *peer = daemon.peer;
    EXPECT(!log_says("left out") && !log_says("going by"));
    EXPECT(state_integer(peer, "main", "tick") == 70 && state_integer(peer, "main", "queued_commands") == 1);
    EXPECT(body_number(peer, "main", "from_the_checkpoint", "mass") == 3);
    EXPECT(body_number(peer, "main", "from_the_journal", "mass") == 5);
    EXPECT(body_number(peer, "main", "from_the_queue", "mass") == 7);
    EXPECT(count_at(CALL(peer, "snapshot.list", "{}"), "snapshots") == 2);
    EXPECT(count_at(CALL(peer, "world.list", "{}"), "worlds") == 2 && state_integer(peer, "second", "bodies") == 1);
    EXPECT_SAYS("atollctl replay state/run.rec --until 30 --restore", "Restored main");
    EXPECT(body_number(peer, "main", "from_the_journal", "mass") == 5);
    EXPECT(keeper_stop(&daemon) == 0);
}
