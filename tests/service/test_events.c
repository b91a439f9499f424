// What events say, and what the daemon does when the engine changes a body by itself.
#include "tests/service/fixtures.h"

static Reply events_of(Peer *peer, const char *world, const char *types) {
    return value_at(CALL(peer, "events.read", "{'world': '%s', 'types': [%s]}", world, types), "events");
}

static uint32_t flags_of(Peer *peer, uint64_t id) {
    AtollReader *reader = atoll_attach(peer->client, NULL, NULL);
    const AtollFrame *frame = NULL;
    EXPECT(reader && atoll_frame(reader, &frame, NULL) == ATOLL_OK);
    uint32_t flags = UINT32_MAX;
    for (uint32_t row = 0; row < frame->count; row++)
        if (frame->id[row] == id) flags = frame->flags[row];
    atoll_detach(reader);
    return flags;
}

TEST(a_bounce_is_reported_with_its_bodies_and_its_mechanics) {
    Daemon daemon = daemon_start("--paused --threads 1");
    Peer *peer = daemon.peer;
    CALL(peer, "world.load",
         "{'scene': {'settings': {'gravity': [0, 0, 0]},"
         " 'surfaces': {'stone': {'restitution': 0.2}, 'rubber': {'restitution': 0.8}}, 'bodies': ["
         " {'name': 'wall', 'type': 'static', 'user_id': 11, 'colliders': [{'shape': " CUBE ", 'position': [9, 0, 0]},"
         "  {'shape': " CUBE ", 'surface': 'stone', 'user_id': 12}]},"
         " {'name': 'ball', 'position': [0, 2.1, 0], 'velocity': [0, -4, 0], 'mass': 2, 'contact_events': true,"
         "  'user_id': 18446744073709551615, 'colliders': [{'shape': " BALL
         ", 'surface': 'rubber', 'user_id': 22}]}]}}");
    uint64_t bounce = 0;
    while (body_number(peer, "main", "ball", "velocity.1") < 0)
        bounce = integer_at(CALL(peer, "world.step", "{}"), "tick");
    CALL(peer, "world.step", "{'ticks': 10}");
    Reply events = events_of(peer, "main", "'contact_begin', 'contact_end'"), begin = value_at(events, "0");
    EXPECT(count_at(events, "") == 2 && text_at_is(begin, "type", "contact_begin") && integer_at(begin, "number") == 3);
    EXPECT(integer_at(begin, "tick") == bounce);
    EXPECT(integer_at(begin, "epoch") == state_integer(peer, "main", "epoch"));
    EXPECT(number_at(begin, "a") == body_number(peer, "main", "ball", "id") && text_at_is(begin, "name_a", "ball"));
    EXPECT(number_at(begin, "b") == body_number(peer, "main", "wall", "id") && text_at_is(begin, "name_b", "wall"));
    EXPECT(integer_at(begin, "user_id_a") == UINT64_MAX && integer_at(begin, "user_id_b") == 11);
    EXPECT(integer_at(begin, "collider_a") == 0 && integer_at(begin, "collider_user_id_a") == 22);
    EXPECT(integer_at(begin, "collider_b") == 1 && integer_at(begin, "collider_user_id_b") == 12);
    EXPECT(text_at_is(begin, "surface_a", "rubber") && text_at_is(begin, "surface_b", "stone"));
    EXPECT(!value_at(begin, "rig_a") && !flag_at(begin, "in_parent_b"));
    EXPECT_NEAR(number_at(begin, "point.1"), 0.5, 0.02);
    EXPECT_NEAR(number_at(begin, "normal.1"), -1, 1e-5);
    EXPECT_NEAR(number_at(begin, "speed"), 4, 1e-3);
    EXPECT_NEAR(number_at(begin, "velocity_before.1"), 4, 1e-3);
    EXPECT_NEAR(number_at(begin, "velocity_after.1"), -0.5 * 4, 0.04);
    EXPECT_NEAR(number_at(begin, "impulse"), 2 * (1 + 0.5) * 4, 0.12);
    EXPECT(text_at_is(events, "1.type", "contact_end") && text_at_is(events, "1.surface_b", "stone"));
    daemon_stop(&daemon);
}

TEST(reads_follow_cursors_and_filters) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer, *observer = peer_connect(&daemon, "observer");
    CALL(peer, "world.step", "{'ticks': 90}");
    CALL(peer, "body.impulse", "{'body': 'crate', 'impulse': [0, 1, 0]}");
    uint64_t crate = (uint64_t)body_number(peer, "main", "crate", "id");
    CALL(peer, "body.destroy", "{'body': 'crate'}");

    static const char *const types[] = {"created", "created", "sleep", "wake", "destroyed"};
    for (unsigned long long i = 0, since = 0; i < 5; i++) {
        Reply page = CALL(observer, "events.read", "{'since': %llu, 'limit': 1}", since);
        EXPECT(count_at(page, "events") == 1 && text_at_is(page, "events.0.type", types[i]));
        EXPECT(text_at_is(page, "events.0.name", i == 0 ? "ground" : "crate") && flag_at(page, "more") == (i < 4));
        EXPECT(integer_at(page, "events.0.number") == i + 1 && integer_at(page, "lost") == 0);
        if (i >= 3) EXPECT(integer_at(page, "events.0.tick") == 90);
        since = integer_at(page, "next");
    }
    Reply rest = CALL(peer, "events.read", "{'since': 6}");
    EXPECT(count_at(rest, "events") == 0 && integer_at(rest, "next") == 6);
    EXPECT(count_at(CALL(peer, "events.read", "{'body': 'crate'}"), "events") == 4);
    Reply filtered = CALL(peer, "events.read", "{'body': %llu, 'types': ['created']}", (unsigned long long)crate);
    EXPECT(count_at(filtered, "events") == 1 && integer_at(filtered, "next") == 6);
    EXPECT(integer_at(filtered, "events.0.body") == crate && number_at(filtered, "events.0.position.1") == 0.5);

    REFUSED(peer, "invalid", "since", "events.read", "{'since': 7}");
    REFUSED(peer, "invalid", "since", "events.subscribe", "{'since': 7}");
    REFUSED(peer, "invalid", "types[1]", "events.read", "{'types': ['wake', 'slept']}");
    EXPECT(strstr(REFUSED(peer, "not_found", "body", "events.read", "{'body': 'grond'}"), "ground"));
    REFUSED(peer, "not_found", "body", "events.read", "{'body': 99}");
    peer_close(observer);
    daemon_stop(&daemon);
}

TEST(falling_asleep_in_a_sensor_is_not_leaving_it) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "body.teleport", "{'body': 'crate', 'position': [0, 6, 0]}");
    CALL(peer, "body.create",
         "{'name': 'zone', 'type': 'static', 'position': [0, 2, 0], 'sensor': true,"
         " 'shape': {'type': 'box', 'half_extents': [2, 2, 2]}}");
    CALL(peer, "world.step", "{'ticks': 600}");
    EXPECT(flag_at(CALL(peer, "body.get", "{'body': 'crate'}"), "asleep"));
    Reply inside = CALL(peer, "body.sensed", "{'body': 'zone'}");
    EXPECT(integer_at(inside, "count") == 1 && text_at_is(inside, "bodies.0.name", "crate"));
    CALL(peer, "body.set", "{'body': 'crate', 'asleep': false}");
    CALL(peer, "world.step", "{'ticks': 300}");
    CALL(peer, "body.teleport", "{'body': 'crate', 'position': [20, 0.5, 0]}");
    CALL(peer, "world.step", "{'ticks': 60}");

    Reply events = events_of(peer, "main", "'sensor_enter', 'sensor_leave'");
    EXPECT(count_at(events, "") == 2 && text_at_is(events, "0.type", "sensor_enter"));
    EXPECT(text_at_is(events, "0.name_a", "zone") && text_at_is(events, "0.name_b", "crate"));
    EXPECT_NEAR(number_at(events, "0.tick"), 60 * sqrt(2 * 1.5 / 9.81), 1.5);
    EXPECT(text_at_is(events, "1.type", "sensor_leave"));
    EXPECT_NEAR(number_at(events, "1.tick"), 900, 1);

    // Removal is leaving, and the body is still known by name.
    CALL(peer, "body.teleport", "{'body': 'crate', 'position': [0, 0.5, 0]}");
    CALL(peer, "world.step", "{}");
    CALL(peer, "body.destroy", "{'body': 'crate'}");
    events = events_of(peer, "main", "'sensor_leave', 'destroyed'");
    EXPECT(count_at(events, "") == 3 && text_at_is(events, "1.name_b", "crate"));
    EXPECT(text_at_is(events, "2.type", "destroyed"));
    daemon_stop(&daemon);
}

TEST(a_lifetimes_end_removes_a_body_from_all_that_knew_it) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic'}");
    uint64_t shapes = state_integer(peer, "main", "shapes");
    uint64_t id = integer_at(CALL(peer, "body.create",
                                  "{'name': 'flare', 'position': [9, 0.5, 0], 'lifetime': 0.5, 'user_data': [1],"
                                  " 'shape': " BALL "}"),
                             "id");
    CALL(peer, "joint.create", "{'name': 'pin', 'type': 'ball', 'a': 'ground', 'b': 'flare', 'anchor_a': [9, 1.5, 0]}");
    CALL(peer, "body.peak_impulse", "{'body': 'flare'}");
    unsigned long long revision = state_integer(peer, "main", "revision");
    EXPECT(state_integer(peer, "fx", "stand_ins") == 3);
    CALL(peer, "world.step", "{'ticks': 40}");

    Reply events = events_of(peer, "main", "'expired', 'destroyed'");
    EXPECT(count_at(events, "") == 2 && text_at_is(events, "0.type", "expired") && integer_at(events, "0.tick") == 30);
    EXPECT(text_at_is(events, "1.name", "flare") && integer_at(events, "1.tick") == 30);
    Reply changes = CALL(peer, "world.describe", "{'since': %llu}", revision);
    EXPECT(integer_at(changes, "removed.bodies.0") == id && count_at(changes, "removed.joints") == 1);
    EXPECT(state_integer(peer, "main", "shapes") == shapes && state_integer(peer, "main", "joints") == 0);
    EXPECT(flags_of(peer, id) == UINT32_MAX && state_integer(peer, "fx", "stand_ins") == 2);
    CALL(peer, "body.create", "{'name': 'flare'}");
    CALL(peer, "joint.create", "{'name': 'pin', 'type': 'ball', 'a': 'ground', 'b': 'flare'}");
    daemon_stop(&daemon);
}

TEST(a_rig_is_named_in_its_bodies_events_and_ends_with_the_last) {
    Daemon daemon = daemon_start("--paused --threads 1");
    Peer *peer = daemon.peer;
    Reply rig = CALL(peer, "ragdoll.create", "{'name': 'ann', 'position': [0, 0, 0], 'enabled': true, 'user_id': 8}");
    uint32_t bones = count_at(rig, "bodies");
    for (uint32_t i = 0; i < bones; i++)
        CALL(peer, "body.set", "{'body': %llu, 'lifetime': %g}",
             integer_at(&value_at(rig, "bodies")->via.array.ptr[i], ""), i % 2 ? 0.1 : 0.2);
    CALL(peer, "world.step", "{'ticks': 9}");
    EXPECT(state_integer(peer, "main", "rigs") == 1 && state_integer(peer, "main", "bodies") == (bones + 1) / 2);
    CALL(peer, "world.step", "{'ticks': 9}");
    EXPECT(state_integer(peer, "main", "rigs") == 0 && state_integer(peer, "main", "shapes") == 0);
    Reply events = events_of(peer, "main", "'created', 'destroyed'");
    EXPECT(count_at(events, "") == 2 * bones);
    for (uint32_t i = 0; i < 2 * bones; i++) {
        Reply event = &events->via.array.ptr[i];
        EXPECT(integer_at(event, "rig") == integer_at(rig, "id") && integer_at(event, "rig_user_id") == 8);
        EXPECT(strncmp(text_at(event, "name").string, "ann", 3) == 0);
    }
    EXPECT(strstr(REFUSED(peer, "not_found", "ragdoll", "ragdoll.get", "{'ragdoll': 'ann'}"), "no ragdoll"));
    daemon_stop(&daemon);
}

TEST(a_frozen_body_and_one_out_of_bounds_have_changed_for_all_who_follow) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "world.settings", "{'bounds': [[-99, -9, -99], [99, 99, 99]]}");
    CALL(peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic'}");
    CALL(peer, "body.set", "{'body': 'crate', 'lifetime': 0.25, 'expiry': 'freeze'}");
    uint64_t id = integer_at(CALL(peer, "body.create", "{'position': [60, 0, 0], 'shape': " BALL "}"), "id");
    unsigned long long revision = state_integer(peer, "main", "revision");
    EXPECT(flags_of(peer, id) == 0 && value_at(ray_down(peer, "fx", 60), ""));
    CALL(peer, "world.step", "{'ticks': 100}");

    Reply events = events_of(peer, "main", "'expired', 'destroyed', 'out_of_bounds'");
    EXPECT(count_at(events, "") == 2 && text_at_is(events, "0.name", "crate") && integer_at(events, "0.tick") == 15);
    EXPECT(text_at_is(events, "1.type", "out_of_bounds") && integer_at(events, "1.body") == id);
    EXPECT_NEAR(number_at(events, "1.tick"), 60 * sqrt(2 * 9 / 9.81), 1);
    Reply changes = CALL(peer, "world.describe", "{'since': %llu}", revision);
    EXPECT(count_at(changes, "bodies") == 2 && text_at_is(changes, "bodies.0.type", "static"));
    EXPECT(!flag_at(changes, "bodies.1.enabled") && flags_of(peer, id) == ATOLL_DISABLED);
    EXPECT(!value_at(ray_down(peer, "fx", 60), ""));
    daemon_stop(&daemon);
}

TEST(a_cosmetic_world_reports_a_stand_in_as_the_parents_body) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "body.set", "{'body': 'crate', 'user_id': 77}");
    CALL(peer, "body.create", "{'type': 'static', 'position': [0, 0.2, 0], 'sensor': true, 'shape': " BALL "}");
    CALL(peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic'}");
    CALL(peer, "body.create",
         "{'world': 'fx', 'name': 'spark', 'position': [0, 2, 0], 'contact_events': true, 'shape': " BALL "}");
    CALL(peer, "world.step", "{'ticks': 30}");
    Reply floor = CALL(peer, "body.standing_on", "{'world': 'fx', 'body': 'spark'}");
    double crate = body_number(peer, "main", "crate", "id");
    EXPECT(number_at(floor, "body") == crate && flag_at(floor, "in_parent"));
    CALL(peer, "body.destroy", "{'body': 'crate'}");

    Reply events = value_at(CALL(peer, "events.read", "{'world': 'fx'}"), "events");
    EXPECT(count_at(events, "") == 3 && text_at_is(events, "0.name", "spark"));
    EXPECT(text_at_is(events, "1.type", "contact_begin") && text_at_is(events, "2.type", "contact_end"));
    EXPECT(number_at(events, "1.b") == crate && integer_at(events, "1.user_id_b") == 77);
    EXPECT(flag_at(events, "1.in_parent_b") && !flag_at(events, "1.in_parent_a") && number_at(events, "2.b") == crate);
    EXPECT(count_at(events_of(peer, "main", "'contact_begin'"), "") == 0);
    EXPECT(strstr(REFUSED(peer, "not_found", "body", "body.get", "{'world': 'fx', 'body': 'ground'}"),
                  "is the parent world's"));
    daemon_stop(&daemon);
}
