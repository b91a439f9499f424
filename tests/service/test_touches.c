// Reads of what bodies touch.
#include "schemas/params_event.h"
#include "tests/service/fixtures.h"

#define WEIGHT_IN_A_TICK (10 * 9.81 / 60) // of the yard's crate, in N·s

static double peak_of_crate(Peer *peer) {
    return number_at(CALL(peer, "body.peak_impulse", "{'body': 'crate'}"), "impulse");
}

// It meets the ground at `speed` within a tick, and is at rest again before it could sleep.
static void slam_crate(Peer *peer, double speed) {
    CALL(peer, "body.set", "{'body': 'crate', 'velocity': [0, %g, 0]}", -speed);
    CALL(peer, "world.step", "{'ticks': 20}");
}

TEST(a_stack_touches_and_stands_as_its_weights_say_asleep_too) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "surface.create", "{'name': 'wood'}");
    CALL(peer, "body.set", "{'body': 'crate', 'surface': 'wood', 'user_id': 4}");
    CALL(peer, "body.create", "{'name': 'ball', 'position': [0, 1.5, 0], 'mass': 5, 'shape': " BALL "}");
    CALL(peer, "body.create", "{'name': 'bird', 'position': [0, 99, 0], 'shape': " BALL "}");
    for (int round = 0; round < 2; round++) {
        CALL(peer, "world.step", "{'ticks': %d}", round ? 100 : 25);
        EXPECT(flag_at(CALL(peer, "body.get", "{'body': 'crate'}"), "asleep") == round);
        Reply all = CALL(peer, "body.contacts", "{'body': 'crate'}");
        EXPECT(integer_at(all, "count") == 2 && count_at(all, "contacts") == 2);
        double lift = 0;
        for (uint32_t i = 0; i < 2; i++) {
            Reply contact = &value_at(all, "contacts")->via.array.ptr[i];
            EXPECT(text_at_is(contact, "name_a", "crate"));
            lift -= number_at(contact, "impulse") * number_at(contact, "normal.1");
        }
        EXPECT_NEAR(lift, WEIGHT_IN_A_TICK, 0.02 * WEIGHT_IN_A_TICK);

        Reply pair = CALL(peer, "body.touching", "{'a': 'ground', 'b': 'crate'}");
        EXPECT(flag_at(pair, "touching") && text_at_is(pair, "contact.name_a", "ground"));
        EXPECT_NEAR(number_at(pair, "contact.impulse"), 1.5 * WEIGHT_IN_A_TICK, 0.03 * WEIGHT_IN_A_TICK);
        pair = CALL(peer, "body.touching", "{'a': 'ground', 'b': 'ball'}");
        EXPECT(!flag_at(pair, "touching") && !value_at(pair, "contact"));

        Reply floor = CALL(peer, "body.standing_on", "{'body': 'ball'}");
        EXPECT(text_at_is(floor, "name", "crate") && text_at_is(floor, "surface", "wood"));
        EXPECT(integer_at(floor, "user_id") == 4 && integer_at(floor, "tick") == (round ? 125 : 25));
        EXPECT_NEAR(number_at(floor, "normal.1"), 1, 1e-4);
        EXPECT_NEAR(number_at(floor, "point.1"), 1, 0.005);
        EXPECT(!value_at(CALL(peer, "body.standing_on", "{'body': 'bird'}"), ""));
    }
    REFUSED(peer, "invalid", "b", "body.touching", "{'a': 'ball', 'b': 'ball'}");
    REFUSED(peer, "not_found", "a", "body.touching", "{'a': 'bell', 'b': 'ball'}");
    daemon_stop(&daemon);
}

TEST(long_lists_come_in_pages) {
    enum { BALLS = 45 };
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    char *balls =
        repeat_json("{'user_id': #, 'position': [#, 0.25, 5], 'shape': {'type': 'sphere', 'radius': 0.25}}", BALLS);
    CALL(peer, "world.load", "{'scene': {'bodies': [%s]}}", balls);
    free(balls);
    CALL(peer, "body.destroy", "{'body': 'crate'}");
    CALL(peer, "body.create",
         "{'name': 'zone', 'type': 'static', 'sensor': true, 'shape': {'type': 'sphere', 'radius': 99}}");
    CALL(peer, "world.step", "{}");
    uint64_t touching = 0, sensed = 0;
    for (uint32_t offset = 0; offset < BALLS; offset += 20) {
        Reply contacts = CALL(peer, "body.contacts", "{'body': 'ground', 'offset': %u, 'limit': 20}", offset);
        Reply bodies = CALL(peer, "body.sensed", "{'body': 'zone', 'offset': %u, 'limit': 20}", offset);
        uint32_t count = offset < 40 ? 20 : 5;
        EXPECT(integer_at(contacts, "count") == BALLS && count_at(contacts, "contacts") == count);
        EXPECT(integer_at(bodies, "count") == BALLS && count_at(bodies, "bodies") == count);
        for (uint32_t i = 0; i < count; i++) {
            touching |= UINT64_C(1) << integer_at(&value_at(contacts, "contacts")->via.array.ptr[i], "user_id_b");
            sensed |= UINT64_C(1) << integer_at(&value_at(bodies, "bodies")->via.array.ptr[i], "user_id");
        }
    }
    EXPECT(touching == (UINT64_C(1) << BALLS) - 1 && sensed == touching);
    EXPECT(count_at(CALL(peer, "body.contacts", "{'body': 'ground', 'offset': 999}"), "contacts") == 0);
    daemon_stop(&daemon);
}

TEST(each_connection_has_its_own_peak) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer, *observer = peer_connect(&daemon, "observer");
    CALL(peer, "world.step", "{'ticks': 20}");
    EXPECT_NEAR(peak_of_crate(peer), WEIGHT_IN_A_TICK, 0.02 * WEIGHT_IN_A_TICK);
    EXPECT(integer_at(CALL(observer, "body.peak_impulse", "{'body': 'crate'}"), "since") == 19);

    slam_crate(peer, 6);
    EXPECT_NEAR(peak_of_crate(peer), 10 * 6 + WEIGHT_IN_A_TICK, 1.2);
    Reply nothing = CALL(peer, "body.peak_impulse", "{'body': 'crate'}");
    EXPECT(number_at(nothing, "impulse") == 0 && !value_at(nothing, "contact") && !value_at(nothing, "peak_tick"));
    slam_crate(peer, 2);
    EXPECT_NEAR(peak_of_crate(peer), 10 * 2 + WEIGHT_IN_A_TICK, 0.4);

    CALL(peer, "body.destroy", "{'body': 'ground'}");
    Reply peak = CALL(observer, "body.peak_impulse", "{'body': 'crate', 'forget': true}");
    EXPECT_NEAR(number_at(peak, "impulse"), 10 * 6 + WEIGHT_IN_A_TICK, 1.2);
    EXPECT(integer_at(peak, "since") == 20 && integer_at(peak, "peak_tick") == 21 && integer_at(peak, "tick") == 60);
    EXPECT(text_at_is(peak, "contact.name_b", "ground"));
    CALL(peer, "world.step", "{'ticks': 5}");
    EXPECT(integer_at(CALL(observer, "body.peak_impulse", "{'body': 'crate'}"), "since") == 64);
    peer_close(observer);
    daemon_stop(&daemon);
}

TEST(watches_are_bounded_and_go_with_their_body_or_connection) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer, *greedy = peer_connect(&daemon, "observer"), *late = peer_connect(&daemon, "observer");
    char *bodies = repeat_json("{'name': 'n#', 'type': 'static'}", MAX_WATCHED_BODIES);
    char *reads = repeat_json("['body.peak_impulse', {'body': 'n#'}]", MAX_WATCHED_BODIES);
    CALL(peer, "world.load", "{'scene': {'bodies': [%s]}}", bodies);
    CALL(greedy, "batch", "{'calls': [%s]}", reads);
    free(bodies);
    free(reads);
    REFUSED(late, "limit", "body", "body.peak_impulse", "{'body': 'crate'}");
    CALL(peer, "body.peak_impulse", "{'body': 'crate'}");
    CALL(greedy, "body.peak_impulse", "{'body': 'n5', 'forget': true}");
    CALL(late, "body.peak_impulse", "{'body': 'crate'}");
    REFUSED(late, "limit", "body", "body.peak_impulse", "{'body': 'ground'}");
    CALL(peer, "body.destroy", "{'body': 'n6'}");
    CALL(late, "body.peak_impulse", "{'body': 'ground'}");
    REFUSED(late, "limit", "body", "body.peak_impulse", "{'body': 'n7'}");
    peer_close(greedy);
    while (integer_at(CALL(peer, "daemon.status", "{}"), "connections") > 2) continue;
    CALL(late, "body.peak_impulse", "{'body': 'n7'}");
    peer_close(late);
    daemon_stop(&daemon);
}

static ReplyText hash_after_a_fall(bool with_reads) {
    static const char *const reads[] = {"body.contacts", "body.standing_on", "body.peak_impulse",
                                        "body.sensed",   "events.read",      "events.subscribe"};
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "body.create", "{'position': [0.4, 2, 0], 'contact_events': true, 'shape': " CUBE "}");
    for (int round = 0; round < 20; round++) {
        CALL(peer, "world.step", "{'ticks': 6}");
        for (size_t i = 0; with_reads && i < sizeof reads / sizeof *reads; i++)
            CALL(peer, reads[i], "{'body': 'crate'}");
        if (with_reads) CALL(peer, "body.touching", "{'a': 'crate', 'b': 'ground'}");
    }
    ReplyText hash = text_at(CALL(peer, "world.hash", "{}"), "hash");
    daemon_stop(&daemon);
    return hash;
}

TEST(reads_change_nothing) {
    ReplyText plain = hash_after_a_fall(false), watched = hash_after_a_fall(true);
    ck_assert_str_eq(plain.string, watched.string);
}
