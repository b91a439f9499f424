// No connection without authority holds up a tick. Nothing here is timed: what a tick overtakes is refused.
#include "schemas/schema.h"
#include "tests/daemon/stage.h"
#include "tests/daemon/wire.h"

#include <stdio.h>

#define RAY "['query.ray', {'origin': [0, 9, 0], 'direction': [0, -1, 0]}]"

// JSON for `count` items with commas between. With `after`, each has its index between its two parts. Free it.
static char *repeat(const char *before, const char *after, uint32_t count) {
    char *json = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&json, &size);
    for (uint32_t i = 0; i < count; i++) {
        fprintf(stream, "%s%s", i ? "," : "", before);
        if (after) fprintf(stream, "%u%s", i, after);
    }
    fclose(stream);
    return json;
}

// With so many named bodies, which make a suggestion slow to find and a hash slow to take.
static Daemon start_town(uint32_t bodies, int tick_rate) {
    Daemon daemon = stage_start(1, "--paused --threads 1");
    stage_furnish(daemon.peer);
    char *houses = repeat("{'type': 'static', 'name': 'house_number_", "'}", bodies);
    CALL(daemon.peer, "world.load", "{'scene': {'settings': {'tick_rate': %d}, 'bodies': [%s]}}", tick_rate, houses);
    free(houses);
    return daemon;
}

// Round 0 is a short message, and round 1 a long one.
TEST_ROUNDS(a_tick_overtakes_an_observers_slow_batch, 2) {
    uint32_t count = _i ? 5000 : 300;
    Daemon daemon = start_town(3000, 200);
    CALL(daemon.peer, "world.resume", "{}");
    Peer *observer = peer_connect(&daemon, "observer");
    char *typos = repeat("['body.get', {'body': 'mouse_lumber_12x'}]", NULL, count);
    Reply results = CALL(observer, "batch", "{'calls': [" RAY ", %s, " RAY "]}", typos);
    EXPECT(count_at(results, "") == count + 2 && text_at_is(results, "0.result.name", "crate"));
    EXPECT(text_at_is(&results->via.array.ptr[count + 1], "error.code", "limit"));
    free(typos);
    peer_close(observer);
    daemon_stop(&daemon);
}

TEST(what_an_observers_batch_does_answer_is_of_one_tick) {
    enum { CALLS = 4000 };
    Daemon daemon = start_town(1, 2000);
    Peer *observer = peer_connect(&daemon, "observer");
    char *rays = repeat(RAY, NULL, CALLS);
    Reply results = CALL(observer, "batch", "{'calls': [%s]}", rays);
    for (uint32_t i = 0; i < CALLS; i++) EXPECT(value_at(&results->via.array.ptr[i], "result"));

    CALL(daemon.peer, "world.resume", "{}");
    results = CALL(observer, "batch", "{'calls': [%s]}", rays);
    unsigned long long tick = integer_at(results, "0.result.tick");
    uint32_t done = 0;
    while (done < CALLS && value_at(&results->via.array.ptr[done], "result"))
        EXPECT(integer_at(&results->via.array.ptr[done++], "result.tick") == tick);
    EXPECT(done < CALLS);
    for (uint32_t i = done; i < CALLS; i++) EXPECT(text_at_is(&results->via.array.ptr[i], "error.code", "limit"));
    free(rays);
    peer_close(observer);
    daemon_stop(&daemon);
}

TEST(a_cosmetic_world_waits_for_its_makers_batch) {
    enum { CALLS = 3000 };
    Daemon daemon = start_town(1, 2000);
    CALL(daemon.peer, "world.resume", "{}");
    Peer *artist = peer_connect(&daemon, "cosmetic");
    CALL(artist, "world.create", "{'name': 'fx', 'kind': 'cosmetic'}");
    char *bits = repeat("['body.create']", NULL, CALLS), *many = repeat("{}", NULL, CALLS);
    Reply results = CALL(artist, "batch", "{'world': 'fx', 'calls': [['world.state'], %s, ['world.state']]}", bits);
    Reply last = &results->via.array.ptr[CALLS + 1];
    EXPECT(integer_at(last, "result.bodies") == CALLS);
    EXPECT(integer_at(last, "result.tick") == integer_at(results, "0.result.tick"));
    stage_await_ticks(artist, "fx", 2);

    // One long call cannot be sliced, so it needs a batch that the world's own thread can take.
    results = CALL(artist, "batch",
                   "{'world': 'fx', 'calls': [['world.state'], ['world.load', {'scene': {'bodies': [%s]}}]]}", many);
    EXPECT(text_at_is(results, "1.error.code", "limit"));
    results = CALL(artist, "batch", "{'world': 'fx', 'calls': [['world.load', {'scene': {'bodies': [%s]}}]]}", many);
    EXPECT(integer_at(results, "0.result.bodies") == CALLS);
    free(bits);
    free(many);
    peer_close(artist);
    daemon_stop(&daemon);
}

// In round 0 the floor is static, and has a pair for each ball. In round 1 all were made asleep, and it has none.
TEST_ROUNDS(only_authority_goes_through_a_crowd_that_there_is_no_time_for, 2) {
    static const char *const reads[] = {"body.contacts", "body.standing_on", "body.sensed", "body.peak_impulse"};
    enum { BALLS = 9000 };
    Daemon daemon = stage_start(1, "--paused --threads 1");
    Peer *peer = daemon.peer, *observer = peer_connect(&daemon, "observer");
    char *balls = repeat(_i ? "{'asleep': true, 'position': [" : "{'position': [",
                         "e-1, 0.04, 0], 'shape': {'type': 'sphere', 'radius': 0.04}}", BALLS);
    CALL(peer, "body.create",
         "{'name': 'floor', %s, 'position': [450, -1, 0], 'shape': {'type': 'box', 'half_extents': [451, 1, 1]}}",
         _i ? "'asleep': true" : "'type': 'static'");
    CALL(peer, "world.load", "{'scene': {'bodies': [%s]}}", balls);
    free(balls);
    CALL(peer, "body.create", "{'name': 'loner', 'type': 'kinematic'}");
    CALL(peer, "world.step", "{}");
    EXPECT(integer_at(CALL(observer, "body.contacts", "{'body': 'floor', 'limit': 1}"), "count") == BALLS);

    CALL(peer, "world.create", "{'name': 'busy', 'settings': {'tick_rate': 1000}}");
    for (size_t i = 0; i < sizeof reads / sizeof *reads; i++) {
        REFUSED(observer, "limit", "body", reads[i], "{'body': 'floor'}");
        CALL(observer, reads[i], "{'body': 'loner'}");
        CALL(peer, reads[i], "{'body': 'floor'}");
    }
    if (_i) {
        REFUSED(observer, "limit", "body", "body.why_still", "{'body': 'floor'}");
        REFUSED(observer, "limit", "a", "body.touching", "{'a': 'floor', 'b': 'loner'}");
        REFUSED(observer, "limit", "b", "body.touching", "{'a': 'loner', 'b': 'floor'}");
    } else {
        EXPECT(text_at_is(CALL(observer, "body.why_still", "{'body': 'floor'}"), "reason", "static"));
        CALL(observer, "body.touching", "{'a': 'floor', 'b': 'loner'}");
        CALL(observer, "body.touching", "{'a': 'loner', 'b': 'floor'}");
    }
    unsigned long long ball = integer_at(CALL(peer, "body.contacts", "{'body': 'floor', 'limit': 1}"), "contacts.0.b");
    EXPECT(flag_at(CALL(observer, "body.touching", "{'a': %llu, 'b': 'floor'}", ball), "touching"));
    EXPECT(flag_at(CALL(peer, "body.touching", "{'a': 'floor', 'b': %llu}", ball), "touching"));
    peer_close(observer);
    daemon_stop(&daemon);
}

TEST(only_authority_hashes_a_world_that_has_no_time_for_it) {
    Daemon daemon = start_town(8000, 1000);
    Peer *observer = peer_connect(&daemon, "observer");
    EXPECT(strcmp(stage_hash(observer).string, stage_hash(daemon.peer).string) == 0);
    CALL(daemon.peer, "world.resume", "{}");
    REFUSED(observer, "limit", "", "world.hash", "{}");
    EXPECT(text_at_is(CALL(observer, "batch", "{'calls': [['world.hash']]}"), "0.error.code", "limit"));
    CALL(daemon.peer, "world.hash", "{}");
    // What can be cut to fit is still answered.
    EXPECT(count_at(CALL(observer, "world.describe", "{'limit': 4096}"), "bodies") > 0);
    EXPECT(value_at(CALL(observer, "api", "{}"), "methods"));
    peer_close(observer);
    daemon_stop(&daemon);
}

// Its batch would take a second or more. In round 0 its world goes, in round 1 its connection, and in round 2 the
// daemon.
TEST_ROUNDS(sliced_work_lets_others_in_and_ends_with_what_it_needs, 3) {
    Daemon daemon = start_town(0, 60);
    CALL(daemon.peer, "world.create", "{'name': 'town', 'paused': true}");
    char *houses = repeat("{'name': 'house_number_", "'}", 3000), *params = NULL;
    char *typos = repeat("['body.get', {'body': 'mouse_lumber_12x'}]", NULL, 3000);
    CALL(daemon.peer, "world.load", "{'world': 'town', 'scene': {'bodies': [%s]}}", houses);
    EXPECT(asprintf(&params, "{'world': 'town', 'calls': [%s]}", typos) > 0);
    Wire observer = wire_open(&daemon);
    wire_request(&observer, 1, "hello", "{'role': 'observer'}");
    wire_receive(&observer);
    wire_request(&observer, 2, "batch", params);
    wire_request(&observer, 3, "hello", "{}");
    for (int i = 0; i < 50; i++) CALL(daemon.peer, "world.step", "{}");
    if (_i == 0) {
        CALL(daemon.peer, "world.destroy", "{'world': 'town'}");
        EXPECT(text_at_is(wire_receive(&observer), "3.2999.error.field", "world"));
        EXPECT(integer_at(wire_receive(&observer), "1") == 3);
    }
    if (_i < 2) wire_close(&observer);
    while (_i < 2 && integer_at(CALL(daemon.peer, "daemon.status", "{}"), "connections") > 1) continue;
    daemon_stop(&daemon);
    if (_i == 2) wire_close(&observer);
    free(houses);
    free(typos);
    free(params);
}

TEST(a_batch_names_no_more_worlds_than_there_can_be) {
    Daemon daemon = stage_start(1, "--paused");
    char *calls = repeat("['world.state', {'world': 'w", "'}]", MAX_WORLDS + 1);
    REFUSED(daemon.peer, "limit", "calls", "batch", "{'calls': [%s]}", calls);
    free(calls);
    daemon_stop(&daemon);
}

// At the highest rate, every moment is within the margin before a tick.
TEST_ROUNDS(an_observer_is_served_however_short_the_gaps_are, 3) {
    Daemon daemon = start_town(1, (const int[]){10000, 1900, 900}[_i]);
    CALL(daemon.peer, "world.resume", "{}");
    Peer *observer = peer_connect(&daemon, "observer");
    char *origins = repeat("[0, 9, 0]", NULL, 3000);
    for (int round = 0; round < 3; round++) {
        EXPECT(text_at_is(CALL(observer, "batch", "{'calls': [" RAY "]}"), "0.result.name", "crate"));
        Reply rays = CALL(observer, "query.rays", "{'origins': [%s], 'directions': [0, -1, 0]}", origins);
        EXPECT(integer_at(rays, "count") == 3000);
    }
    free(origins);
    peer_close(observer);
    daemon_stop(&daemon);
}
