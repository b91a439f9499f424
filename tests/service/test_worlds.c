#include "schemas/schema.h"
#include "tests/service/fixtures.h"

TEST(worlds_are_made_listed_and_destroyed) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "world.create",
         "{'name': 'moon', 'paused': true, 'settings': {'gravity': [0, -1.62, 0], 'tick_rate': 100}}");
    REFUSED(peer, "exists", "name", "world.create", "{'name': 'moon'}");
    REFUSED(peer, "invalid", "parent", "world.create", "{'name': 'w', 'parent': 'main'}");
    REFUSED(peer, "not_found", "parent", "world.create", "{'name': 'w', 'kind': 'cosmetic', 'parent': 'mars'}");
    REFUSED(peer, "invalid", "world", "world.destroy", "{}");
    EXPECT(strstr(REFUSED(peer, "not_found", "world", "world.state", "{'world': 'mon'}"), "\"moon\"?"));

    CALL(peer, "body.create", "{'world': 'moon', 'name': 'crate'}");
    EXPECT(integer_at(CALL(peer, "world.step", "{'world': 'moon', 'ticks': 200}"), "tick") == 200);
    EXPECT_NEAR(body_number(peer, "moon", "crate", "velocity.1"), -1.62 * 2, 1e-3);
    EXPECT_NEAR(number_at(CALL(peer, "world.state", "{'world': 'moon'}"), "time"), 2, 1e-6);
    Reply list = CALL(peer, "world.list", "{}");
    EXPECT(count_at(list, "worlds") == 2 && text_at_is(list, "worlds.1.name", "moon"));
    EXPECT(integer_at(list, "worlds.0.tick") == 0 && integer_at(list, "worlds.1.bodies") == 1);

    unsigned long long epoch = state_integer(peer, "moon", "epoch");
    CALL(peer, "world.destroy", "{'world': 'moon'}");
    REFUSED(peer, "not_found", "world", "world.state", "{'world': 'moon'}");
    CALL(peer, "world.create", "{'name': 'moon'}");
    EXPECT(state_integer(peer, "moon", "epoch") > epoch);
    daemon_stop(&daemon);
}

TEST(cosmetic_worlds_cannot_use_up_the_worlds) {
    Daemon daemon = start_yard();
    for (int i = 1; i < MAX_WORLDS; i++) {
        if (i == MAX_COSMETIC_WORLDS + 1)
            REFUSED(daemon.peer, "limit", "", "world.create", "{'name': 'more', 'kind': 'cosmetic'}");
        CALL(daemon.peer, "world.create", "{'name': 'w%d', 'paused': true, 'kind': '%s'}", i,
             i <= MAX_COSMETIC_WORLDS ? "cosmetic" : "authoritative");
    }
    REFUSED(daemon.peer, "limit", "", "world.create", "{'name': 'more'}");
    daemon_stop(&daemon);
}

TEST(every_setting_can_be_changed_and_read_back) {
    Daemon daemon = start_yard();
    for (uint32_t i = 0; i < schema_find_method(text_of("world.settings"), NULL)->params->field_count; i++) {
        const SchemaField *field = &schema_find_method(text_of("world.settings"), NULL)->params->fields[i];
        if (field->type->kind != KIND_NUMBER && field->type->kind != KIND_INTEGER) continue;
        double value = field->type->high / 2;
        CALL(daemon.peer, "world.settings", "{'%s': %g}", field->name.data, value);
        EXPECT_NEAR(number_at(CALL(daemon.peer, "world.settings", "{}"), field->name.data), value, value * 1e-6);
    }
    REFUSED(daemon.peer, "invalid", "substeps", "world.settings", "{'sleep': false, 'substeps': 0}");
    EXPECT(flag_at(CALL(daemon.peer, "world.settings", "{}"), "sleep"));
    EXPECT(!flag_at(CALL(daemon.peer, "world.settings", "{'sleep': false}"), "sleep"));
    daemon_stop(&daemon);
}

TEST(the_clock_runs_only_while_the_world_is_not_paused) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "world.settings", "{'tick_rate': 500}");
    CALL(peer, "world.resume", "{}");
    REFUSED(peer, "invalid", "", "world.step", "{}");
    await_state(peer, "main", "tick", 20);
    CALL(peer, "world.pause", "{}");
    Reply state = CALL(peer, "world.state", "{}");
    EXPECT(flag_at(state, "paused") && number_at(state, "step_time") > 0 && number_at(state, "mean_step_time") > 0);
    EXPECT(number_at(state, "mean_publish_time") > 0);
    EXPECT(number_at(state, "time") <= number_at(CALL(peer, "daemon.status", "{}"), "uptime"));

    CALL(peer, "world.create", "{'name': 'stopwatch', 'settings': {'tick_rate': 500}}");
    await_state(peer, "stopwatch", "tick", 10);
    EXPECT(integer_at(CALL(peer, "world.step", "{}"), "tick") == integer_at(state, "tick") + 1);
    daemon_stop(&daemon);
}

TEST(an_overloaded_world_drops_time_and_still_answers) {
    Daemon daemon = start_yard();
    char *bodies = repeat_json("{'position': [#, 100, 0], 'shape': " BALL "}", 2000);
    CALL(daemon.peer, "world.load", "{'scene': {'settings': {'tick_rate': 10000, 'substeps': 64}, 'bodies': [%s]}}",
         bodies);
    free(bodies);
    CALL(daemon.peer, "world.create", "{'name': 'light', 'settings': {'tick_rate': 200}}");
    CALL(daemon.peer, "world.resume", "{}");
    await_state(daemon.peer, "main", "dropped_time", 0.01);
    await_state(daemon.peer, "light", "tick", (double)state_integer(daemon.peer, "light", "tick") + 5);
    daemon_stop(&daemon);
}

TEST(a_long_step_holds_up_nobody_and_can_be_ended) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "world.create", "{'name': 'other', 'paused': true}");
    Pipe pipe;
    pipe_open(&pipe, &daemon);
    pipe_send(&pipe, "[0, 1, 'world.step', [{'ticks': 1000000000}]]");
    await_state(peer, "main", "tick", 1);
    EXPECT(integer_at(CALL(peer, "world.step", "{'world': 'other', 'ticks': 30}"), "tick") == 30);
    CALL(peer, "world.pause", "{}");
    unsigned long long reached = integer_at(pipe_receive(&pipe), "3.tick");
    EXPECT(reached < 1000000000 && reached == state_integer(peer, "main", "tick"));

    pipe_send(&pipe, "[0, 2, 'world.step', [{'world': 'other', 'ticks': 1000000000}]]");
    await_state(peer, "other", "tick", 31);
    CALL(peer, "world.destroy", "{'world': 'other'}");
    EXPECT(text_at_is(pipe_receive(&pipe), "2.code", "not_found"));

    pipe_send(&pipe, "[0, 3, 'world.step', [{'ticks': 1000000000}]]");
    await_state(peer, "main", "tick", (double)reached + 1);
    daemon_stop(&daemon);
    pipe_close(&pipe);
}

TEST(reads_leave_the_hash_alone_and_edits_do_not) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    ReplyText before = text_at(CALL(peer, "world.hash", "{}"), "hash");
    EXPECT(strspn(before.string, "0123456789abcdef") == 16 && strlen(before.string) == 16);
    ray_down(peer, "main", 0);
    CALL(peer, "world.describe", "{}");
    CALL(peer, "world.settings", "{}");
    CALL(peer, "world.step", "{'ticks': 0}");
    EXPECT(text_at_is(CALL(peer, "world.hash", "{}"), "hash", before.string));
    CALL(peer, "body.impulse", "{'body': 'crate', 'impulse': [1, 0, 0]}");
    EXPECT(!text_at_is(CALL(peer, "world.hash", "{}"), "hash", before.string));
    daemon_stop(&daemon);
}

TEST(a_higher_tick_rate_applies_at_once) {
    Daemon daemon = start_yard();
    CALL(daemon.peer, "world.create", "{'name': 'slow', 'settings': {'tick_rate': 1}}");
    CALL(daemon.peer, "world.settings", "{'world': 'slow', 'tick_rate': 1000}");
    CALL(daemon.peer, "world.create", "{'name': 'stopwatch', 'settings': {'tick_rate': 20}}");
    await_state(daemon.peer, "stopwatch", "tick", 2);
    EXPECT(state_integer(daemon.peer, "slow", "tick") > 0);
    daemon_stop(&daemon);
}

TEST(commands_that_take_a_world_away_do_not_keep_it_from_ticking) {
    enum { ROUNDS = 20 };
    Daemon daemon = start_yard();
    char *posts = repeat_json("{'type': 'static'}", 6000);
    CALL(daemon.peer, "world.load", "{'scene': {'bodies': [%s]}}", posts);
    free(posts);
    Pipe stepper, readers[2];
    pipe_open(&stepper, &daemon);
    pipe_send(&stepper, "[0, 1, 'world.step', [{'ticks': 1000000000}]]");
    await_state(daemon.peer, "main", "tick", 1);
    for (int i = 0; i < 2; i++) pipe_open(&readers[i], &daemon);
    for (int i = 0; i < 2 * ROUNDS; i++) pipe_send(&readers[i % 2], "[0, 1, 'world.hash']");
    for (int i = 0; i < 2; i++) {
        for (unsigned long long round = 0, before = 0; round < ROUNDS; round++) {
            unsigned long long tick = integer_at(pipe_receive(&readers[i]), "3.tick");
            EXPECT(tick > before);
            before = tick;
        }
        pipe_close(&readers[i]);
    }
    daemon_stop(&daemon);
    pipe_close(&stepper);
}
