// Worlds, loading, frames and bare calls.
#include "tests/ctl/fixture.h"

TEST(worlds_are_made_chosen_and_destroyed) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("atollctl world create moon --paused && atollctl worlds", "moon");
    EXPECT_SAYS("atollctl --world moon settings --gravity 0 -1.62 0 --sleep off", "0 -1.62 0 m/s");
    EXPECT_SAYS("atollctl spawn sphere rock --world=moon && atollctl step --world moon 60", "moon to tick 60");
    EXPECT_NEAR(json_number_at(shell_json("atollctl get rock --json --world moon"), "velocity.1"), -1.62, 1e-4);
    EXPECT_FAILS("atollctl --world mon ls", 1, "did you mean \"moon\"?");
    EXPECT_SAYS("atollctl world rm moon", "Destroyed the world moon");
    EXPECT(json_array_size(json_object_get(shell_json("atollctl worlds --json"), "worlds")) == 1);
    daemon_stop(&daemon);
}

TEST(the_clock_is_paused_and_resumed) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("atollctl hash", text_at(CALL(daemon.peer, "world.hash", "{}"), "hash").string);
    EXPECT_SAYS("atollctl resume", "Resumed main at 60 Hz");
    EXPECT_FAILS("atollctl step", 1, "Pause it first, with `atollctl pause`");
    EXPECT_SAYS("atollctl spawn box sign 77 0 0 --type static && atollctl frame sign", "77.000");
    EXPECT_SAYS("atollctl pause", "Paused main at tick");
    EXPECT_SAYS("atollctl worlds", "LATE (P50/P99/MAX)");
    EXPECT(flag_at(CALL(daemon.peer, "world.state", "{}"), "paused"));
    daemon_stop(&daemon);
}

TEST(scenes_load_in_every_form) {
    Daemon daemon = fixture_start();
    shell_write("SAVED.JSON", "\xef\xbb\xbf{\"bodies\":\r\n[{}, {}]}\r\n");
    shell_write("packed.bin", "\x81\xa6"
                              "bodies\x91\x80");
    shell_write("plain.scene", "\n {\"bodies\": [{}]}");
    EXPECT_SAYS("atollctl load SAVED.JSON", "Loaded 2 bodies into main");
    EXPECT_SAYS("atollctl load packed.bin", "Loaded 1 body");
    EXPECT_SAYS("atollctl load plain.scene", "Loaded 1 body");
    EXPECT_SAYS("atollctl world create w && cat yard.json | atollctl --world w load -", "9 bodies and 1 joint into w");
    daemon_stop(&daemon);
}

TEST(a_level_loads_through_the_importer_and_holds_a_body) {
    Daemon daemon = fixture_start();
    shell_write("Roof Top.OBJ", "v 8 5 8\nv 8 5 12\nv 12 5 12\nv 12 5 8\nf 1 2 3 4\n");
    EXPECT_SAYS("atollctl load 'Roof Top.OBJ' && atollctl ls", "Roof Top  static   mesh");
    EXPECT_SAYS("atollctl spawn box tile 10 7 10 && atollctl step 120", "tick 120");
    EXPECT_NEAR(fixture_read(&daemon, "tile", "position.1"), 5.5, 0.02);
    daemon_stop(&daemon);
}

TEST(a_fault_in_a_file_is_placed_and_nothing_is_loaded) {
    Daemon daemon = fixture_start();
    shell_write("syntax.json", "{\"bodies\": [\n{},\n{\"mass\" 3}]}");
    shell_write("value.json", "{\"bodies\": [{}, {\"shape\": {\"type\": \"sphere\", \"radius\": -1}}]}");
    shell_write("cut.obj", "v 0 0 0\nv 1 0");
    shell_write("map.fbx", "Kaydara");
    EXPECT_FAILS("atollctl load syntax.json", 1, "atollctl: syntax.json: line 3");
    EXPECT_FAILS("atollctl load value.json", 1, "atollctl: value.json: bodies[1].shape.radius: ");
    EXPECT_FAILS("atollctl load value.json --json", 1, "\"field\": \"bodies[1].shape.radius\"");
    EXPECT_FAILS("atollctl load cut.obj", 1, "atollctl: cut.obj: line 2");
    EXPECT_FAILS("atollctl load map.fbx", 1, "must end in .obj");
    EXPECT_FAILS("atollctl save world.snap >/dev/null && atollctl load world.snap", 1, "`atollctl restore`");
    EXPECT_FAILS("atollctl load gone.obj", 1, "gone.obj: No such file");
    EXPECT(integer_at(CALL(daemon.peer, "world.state", "{}"), "bodies") == 9);
    daemon_stop(&daemon);
}

TEST(a_frame_shows_the_latest_edit) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS(
        "atollctl step 3 && atollctl spawn sphere far 12345.6789012 2 3 --velocity 4 5 6 --angular-velocity 7 8 9",
        "far");
    const json_t *frame = shell_json("atollctl --json frame");
    EXPECT(json_number_at(frame, "tick") == 3 && json_array_size(json_object_get(frame, "bodies")) == 10);
    EXPECT(json_number_at(frame, "bodies.9.id") == fixture_read(&daemon, "far", "id"));
    EXPECT(json_number_at(frame, "bodies.9.position.0") == 12345.6789012);
    EXPECT(json_number_at(frame, "bodies.9.rotation.3") == 1);
    EXPECT(json_number_at(frame, "bodies.9.velocity.1") == 5);
    EXPECT(json_number_at(frame, "bodies.9.angular_velocity.2") == 9);
    EXPECT_SAYS("atollctl frame far", "12345.679  2.000  3.000");
    daemon_stop(&daemon);
}

TEST(watch_follows_frames_and_knows_when_to_end) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("atollctl watch --seconds 0.01", "TOP SPEED");
    // The world is paused, so only the closing of the pipe can end it.
    EXPECT_SAYS("atollctl watch crate | head -n 2", "crate     0.000     0.500");
    EXPECT_SAYS("atollctl watch ball | { read -r heading; atollctl rm ball; cat; }", "ball   removed");
    CALL(daemon.peer, "world.resume", "{}");
    const json_t *frames = shell_json("echo \"[$(atollctl watch --json --every-frame --count 3 | paste -sd,)]\"");
    EXPECT(json_array_size(frames) == 3 && json_number_at(frames, "2.tick") > json_number_at(frames, "0.tick"));
    CALL(daemon.peer, "world.create", "{'name': 'w'}");
    EXPECT_SAYS("atollctl --world w watch 2>&1 | { read -r heading; atollctl world rm w; cat; }", "atollctl: ");
    daemon_stop(&daemon);
}

TEST(call_reaches_any_method) {
    Daemon daemon = fixture_start();
    EXPECT(json_number_at(shell_json("atollctl call body.get '{\"body\": \"crate\"}'"), "mass") == 10);
    EXPECT(json_number_at(shell_json("echo '{\"ticks\": 4}' | atollctl call world.step -"), "tick") == 4);
    EXPECT_SAYS("atollctl call world.create '{\"name\": \"w\"}' && atollctl call world.pause", "null");
    EXPECT(json_number_at(shell_json("atollctl --world w call world.state"), "bodies") == 0);
    EXPECT(json_number_at(shell_json("atollctl --world w call world.state '{\"world\": \"main\"}'"), "bodies") == 9);
    EXPECT_FAILS("atollctl call body.gte", 1, "did you mean \"body.get\"?");
    EXPECT_FAILS("atollctl call body.get '{\"bdoy\": 1}'", 1, "`atollctl help body.get`");
    EXPECT_FAILS("atollctl call body.get '{\"body\": \"x\"}'", 1, "not_found");
    daemon_stop(&daemon);
}
