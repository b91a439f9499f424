// Recording and replaying, by the methods and with atollctl.
#include "tests/journal/keeper.h"
#include "tests/service/edits.h"

TEST_ROUNDS(random_edits_of_a_running_world_replay_in_another_daemon, 8) {
    Random random = {(uint64_t)_i};
    Daemon daemon = keeper_start_yard("'threads': 3");
    Peer *peer = daemon.peer;
    CALL(peer, "world.settings", "{'time_scale': 100}");
    CALL(peer, "world.resume", "{}");
    for (int i = 0; i < 150; i++) {
        if (i == 20) CALL(peer, "snapshot.take", "{'name': 'before'}");
        if (i == 40) CALL(peer, "record.start", "{}");
        if (i == 90) CALL(peer, "snapshot.restore", "{'name': 'before'}");
        if (i > 40 && i % 30 == 0) read_recording(peer);
        Edit edit = random_edit_of_anything(&random);
        if (random_below(&random, 4))
            peer_try(peer, edit.method, "%s", edit.params);
        else
            peer_try(peer, edit.method, "{'at_tick': %llu, %s", state_integer(peer, "main", "tick") + 9,
                     edit.params + 1);
    }
    CALL(peer, "world.pause", "{}");
    ReplyText hash = hash_of(peer, "main");
    finish_recording(peer);
    keeper_kill(&daemon);

    shell_run("rm -r state");
    daemon = keeper_start("", "--paused --simd scalar");
    const json_t *result = shell_json("atollctl --json replay run.rec --restore");
    EXPECT(json_number_at(result, "hashes") == json_number_at(result, "ticks") + 2);
    EXPECT(json_number_at(result, "commands") > 10);
    EXPECT_JSON(result, "whole", "true");
    EXPECT_HASH(daemon.peer, "main", hash);
    EXPECT(keeper_stop(&daemon) == 0);
}

static void record_an_impulse(Peer *peer, const char *params) {
    CALL(peer, "record.start", "%s", params);
    CALL(peer, "world.step", "{'ticks': 12}");
    CALL(peer, "body.impulse", "{'body': 'crate', 'impulse': [0, 50, 0]}");
    CALL(peer, "world.step", "{'ticks': 18}");
    finish_recording(peer);
}

TEST(a_replay_names_the_first_tick_that_differs) {
    Daemon daemon = keeper_start_yard("");
    record_an_impulse(daemon.peer, "{}");
    shell_run("mv run.rec every.rec");
    record_an_impulse(daemon.peer, "{'hash_every': 10}");
    EXPECT_SAYS("atollctl replay every.rec", "from tick 0 to tick 30: 1 command, and 32 hashes, all the same.");
    fault_set("impulse-differs", true);
    EXPECT_FAILS("atollctl replay every.rec", 1, "every.rec: the replay first differs at tick 13: the hash was ");
    EXPECT_FAILS("atollctl replay run.rec", 1, "first differs at tick 50");
    EXPECT_FAILS("atollctl replay run.rec", 1, "The last hash that agreed is of tick 40.");
    EXPECT(state_integer(daemon.peer, "main", "tick") == 60);
    EXPECT(keeper_stop(&daemon) == 0);
}

TEST(a_replay_stops_at_a_tick_after_its_commands) {
    Daemon daemon = keeper_start_yard("");
    record_an_impulse(daemon.peer, "{}");
    EXPECT_SAYS("atollctl replay - --until 12 --save then.atoll <run.rec && atollctl restore then.atoll",
                "at tick 12.");
    EXPECT_NEAR(body_number(daemon.peer, "main", "crate", "velocity.1"), 5, 1e-2);
    EXPECT_FAILS("atollctl replay run.rec --until 31 --restore", 1,
                 "never reaches tick 31: it goes from tick 0 to tick 30");
    EXPECT(state_integer(daemon.peer, "main", "tick") == 12);
    EXPECT(keeper_stop(&daemon) == 0);
}

TEST(a_recording_that_is_cut_off_plays_and_a_damaged_one_does_not) {
    Daemon daemon = keeper_start_yard("");
    CALL(daemon.peer, "record.start", "{}");
    CALL(daemon.peer, "world.step", "{'ticks': 5}");
    read_recording(daemon.peer);
    CALL(daemon.peer, "world.step", "{'ticks': 5}");
    finish_recording(daemon.peer);
    EXPECT_SAYS("head -c -3 run.rec | atollctl replay -",
                "to tick 5: 0 commands, and 6 hashes, all the same.\nThe recording is cut off");
    EXPECT_FAILS("head -c 100 run.rec | atollctl replay -", 1, "it is cut short before its first tick");
    damage("run.rec", -3);
    EXPECT_FAILS("atollctl replay run.rec", 1, "run.rec: it is damaged: the frame at byte");
    EXPECT_FAILS("atollctl replay yard.json", 1, "yard.json: this is not a recording");
    EXPECT_FAILS("atollctl replay state/journal-00000001", 1, "this is not a recording");
    EXPECT(keeper_stop(&daemon) == 0);
}

TEST(atollctl_records_until_it_is_interrupted_or_the_world_ends) {
    Daemon daemon = keeper_start_yard("");
    const char *start = "atollctl --world $w record run.rec 2>&1 & until [ -s run.rec ]; do sleep 0.01; done; "
                        "atollctl --world $w step 7";
    Ran ran = shell_run("w=main; %s; kill -INT $!; wait $! && atollctl replay run.rec && rm run.rec", start);
    EXPECT(ran.status == 0 && strstr(ran.out, "Recorded main to run.rec, from tick 0 to tick 7.\nReplayed"));
    CALL(daemon.peer, "world.create", "{'name': 'brief', 'paused': true}");
    ran = shell_run("w=brief; %s; atollctl call world.destroy '{\"world\": \"brief\"}'; wait $!", start);
    EXPECT(ran.status == 0 && strstr(ran.out, "to tick 7.\nThe world was destroyed there."));
    EXPECT_JSON(shell_json("atollctl --json replay run.rec"), "whole", "true");
    EXPECT_FAILS("atollctl --world none record run.rec", 1, "there is no world");
    EXPECT_JSON(shell_json("atollctl --json replay run.rec"), "ticks", "7");
    EXPECT_JSON(shell_json("atollctl --json record run.rec --seconds 0.01"), "state", "'stopped'");
    EXPECT_FAILS("atollctl --json record /dev/full", 1, "No space left");
    EXPECT(keeper_stop(&daemon) == 0);
}

// The load is a message that is shared with the journal, and that takes many pages to read.
TEST(a_large_world_is_recorded_by_two_at_once) {
    Daemon daemon = keeper_start_yard("");
    Peer *other = peer_connect(&daemon, NULL);
    CALL(daemon.peer, "record.start", "{}");
    char *bodies =
        repeat_json("{'position': [#, 9, 0], 'asleep': true, 'shape': {'type': 'sphere', 'radius': 0.2}}", 5000);
    CALL(daemon.peer, "world.load", "{'scene': {'bodies': [%s]}}", bodies);
    free(bodies);
    EXPECT(integer_at(CALL(other, "record.start", "{}"), "hash_every") == 2);
    CALL(daemon.peer, "world.step", "{'ticks': 3}");
    finish_recording(daemon.peer);
    EXPECT_SAYS("atollctl replay run.rec && rm run.rec", "to tick 3: 1 command,");
    finish_recording(other);
    EXPECT_SAYS("atollctl replay run.rec", "to tick 3: 0 commands,");
    CALL(other, "record.start", "{}");
    peer_close(other);
    CALL(daemon.peer, "world.step", "{'ticks': 3}");
    EXPECT(keeper_stop(&daemon) == 0);
}

static unsigned long long bytes_of_a_step(Peer *peer) {
    unsigned long long before = integer_at(CALL(peer, "daemon.status", "{}"), "state_dir.journal_bytes");
    CALL(peer, "world.step", "{}");
    return integer_at(CALL(peer, "daemon.status", "{}"), "state_dir.journal_bytes") - before;
}

// One that lingered would hold its memory, and have the next tick hashed.
TEST(a_recording_ends_with_its_connection_even_in_a_world_at_rest) {
    Daemon daemon = keeper_start_yard("");
    unsigned long long plain = bytes_of_a_step(daemon.peer);
    Peer *recorder = peer_connect(&daemon, NULL);
    CALL(recorder, "record.start", "{}");
    EXPECT(bytes_of_a_step(daemon.peer) > plain);
    peer_close(recorder);
    while (integer_at(CALL(daemon.peer, "daemon.status", "{}"), "connections") > 1) continue;
    EXPECT(bytes_of_a_step(daemon.peer) == plain);
    EXPECT(keeper_stop(&daemon) == 0);
}

TEST(the_methods_refuse_what_they_cannot_do) {
    Daemon daemon = keeper_start_yard("");
    Peer *peer = daemon.peer, *observer = peer_connect(&daemon, "observer");
    CALL(peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic'}");
    REFUSED(observer, "denied", "", "record.start", "{}");
    REFUSED(peer, "invalid", "world", "record.start", "{'world': 'fx'}");
    static const char *const too_soon[] = {"record.read", "record.stop", "replay.open", "replay.run", "replay.export"};
    for (int i = 0; i < 5; i++) REFUSED(peer, "not_found", "", too_soon[i], "{}");
    CALL(peer, "record.start", "{}");
    REFUSED(peer, "exists", "", "record.start", "{}");
    REFUSED(peer, "not_found", "world", "record.stop", "{'world': 'fx'}");
    peer_close(observer);
    EXPECT(keeper_stop(&daemon) == 0);
}
