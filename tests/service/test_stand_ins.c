// A cosmetic world feels all that its parent's bodies and colliders are.
#include "tests/service/fixtures.h"

#define SLAB "{'type': 'box', 'half_extents': [20, 0.5, 2]}"

// The yard, with a static "deck" whose top is at y = 3, and a unit cube, "bit", on it at x = 5 in the world "fx".
static Daemon start_with_deck(void) {
    Daemon daemon = start_yard();
    CALL(daemon.peer, "body.create", "{'name': 'deck', 'type': 'static', 'position': [0, 2.5, 0], 'shape': " SLAB "}");
    CALL(daemon.peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic'}");
    CALL(daemon.peer, "body.create", "{'world': 'fx', 'name': 'bit', 'position': [5, 3.5, 0], 'shape': " CUBE "}");
    return daemon;
}

static double bit_after(Peer *peer, int ticks, const char *path) {
    CALL(peer, "world.step", "{'ticks': %d}", ticks);
    return body_number(peer, "fx", "bit", path);
}

static void throw_bit(Peer *peer, double y, double vx, double vy) {
    CALL(peer, "body.set", "{'world': 'fx', 'body': 'bit', 'position': [5, %g, 0], 'velocity': [%g, %g, 0]}", y, vx,
         vy);
}

// Each makes the deck let the bit through, and then undoes that.
static const char *const CHANGES[][3] = {
    {"body.set", "{'body': 'deck', 'ghost': true}", "{'body': 'deck', 'ghost': false}"},
    {"body.set", "{'body': 'deck', 'enabled': false}", "{'body': 'deck', 'enabled': true}"},
    {"collider.set", "{'body': 'deck', 'enabled': false}", "{'body': 'deck', 'enabled': true}"},
    {"collider.set", "{'body': 'deck', 'sensor': true}", "{'body': 'deck', 'sensor': false}"},
    {"collider.set", "{'body': 'deck', 'filter': 0}", "{'body': 'deck', 'filter': 1}"},
    {"collider.set", "{'body': 'deck', 'groups': 0}", "{'body': 'deck', 'groups': 4}"},
    {"collider.set", "{'body': 'deck', 'channels': ['view']}", "{'body': 'deck', 'channels': ['physics']}"},
    {"contact_tag.set", "{'a': 'net', 'b': 'dust', 'rule': 'ignore'}", "{'a': 'net', 'b': 'dust', 'rule': 'solid'}"},
    {"surface.set", "{'surface': 'planks', 'liquid': true}", "{'surface': 'planks', 'liquid': false}"},
};

TEST(debris_falls_through_whatever_stops_being_solid) {
    Daemon daemon = start_with_deck();
    Peer *peer = daemon.peer;
    // The two worlds come to number their tags and their surfaces differently.
    CALL(peer, "collider.set", "{'world': 'fx', 'body': 'bit', 'contact_tag': 'dust'}");
    CALL(peer, "surface.create", "{'world': 'fx', 'name': 'own'}");
    CALL(peer, "surface.create", "{'name': 'planks'}");
    CALL(peer, "collider.set", "{'body': 'deck', 'contact_tag': 'net', 'surface': 'planks'}");
    for (size_t i = 0; i < sizeof CHANGES / sizeof *CHANGES; i++) {
        CALL(peer, CHANGES[i][0], "%s", CHANGES[i][1]);
        ck_assert_msg(fabs(bit_after(peer, 90, "position.1") - 0.5) < 0.01, "it stayed up after %s", CHANGES[i][1]);
        CALL(peer, CHANGES[i][0], "%s", CHANGES[i][2]);
        throw_bit(peer, 3.6, 0, 0);
        ck_assert_msg(fabs(bit_after(peer, 90, "position.1") - 3.5) < 0.01, "it fell after %s", CHANGES[i][2]);
    }
    daemon_stop(&daemon);
}

TEST(a_belt_carries_debris_while_its_speed_is_set_on_every_tick) {
    Daemon daemon = start_with_deck();
    Peer *peer = daemon.peer;
    CALL(peer, "body.set", "{'world': 'fx', 'body': 'bit', 'contact_events': true}");
    for (int tick = 1; tick <= 60; tick++) {
        CALL(peer, "collider.set", "{'body': 'deck', 'surface_velocity': [%g, 0, 0]}", tick / 30.0);
        CALL(peer, "world.step", "{}");
    }
    // The belt gains 2 m/s², which is well within what friction can pass on.
    EXPECT_NEAR(body_number(peer, "fx", "bit", "velocity.0"), 2, 0.01);
    Reply events = CALL(peer, "events.read", "{'world': 'fx', 'types': ['contact_begin', 'contact_end']}");
    EXPECT(count_at(events, "events") == 1 && flag_at(events, "events.0.in_parent_b"));
    daemon_stop(&daemon);
}

TEST(debris_jumps_up_through_a_one_way_deck_and_lands_on_it) {
    Daemon daemon = start_with_deck();
    CALL(daemon.peer, "collider.set", "{'body': 'deck', 'one_way': [0, 1, 0]}");
    throw_bit(daemon.peer, 0.5, 0, 9);
    EXPECT_NEAR(bit_after(daemon.peer, 180, "position.1"), 3.5, 0.01);
    daemon_stop(&daemon);
}

TEST_ROUNDS(debris_falls_when_a_body_expires_unless_that_freezes, 2) {
    Daemon daemon = start_with_deck();
    Peer *peer = daemon.peer;
    CALL(peer, "body.set",
         "{'body': 'deck', 'type': 'kinematic', 'velocity': [0, 1, 0], 'lifetime': 1, 'expiry': '%s'}",
         _i ? "freeze" : "remove");
    EXPECT_NEAR(bit_after(peer, 30, "position.1"), 4, 0.01);
    EXPECT_NEAR(bit_after(peer, 150, "position.1"), _i ? 4.5 : 0.5, 0.02);
    EXPECT(state_integer(peer, "fx", "stand_ins") == (_i ? 3 : 2));
    daemon_stop(&daemon);
}

TEST(a_kinematic_mesh_lifts_debris) {
    Daemon daemon = start_with_deck();
    Peer *peer = daemon.peer;
    CALL(peer, "body.set",
         "{'body': 'deck', 'type': 'kinematic', 'position': [5, 3, 0], 'velocity': [0, 0.5, 0], 'shape': " TRIANGLE
         "}");
    EXPECT_NEAR(bit_after(peer, 120, "position.1"), 4.5, 0.01);
    EXPECT(state_integer(peer, "fx", "awake") == 1);
    daemon_stop(&daemon);
}

TEST(a_heightfields_materials_follow_their_surfaces_changes_and_removal) {
    Daemon daemon = start_with_deck();
    Peer *peer = daemon.peer;
    CALL(peer, "surface.create", "{'world': 'fx', 'name': 'own', 'friction': 2}");
    CALL(peer, "surface.create", "{'name': 'grass'}");
    CALL(peer, "surface.create", "{'name': 'ice', 'friction': 0}");
    CALL(peer, "body.set",
         "{'body': 'deck', 'position': [-20, 3, -10], 'colliders': [{'surfaces': ['grass', 'ice'], 'shape': {"
         "'type': 'heightfield', 'rows': 2, 'columns': 3, 'spacing': [20, 20], 'heights': [0, 0, 0, 0, 0, 0],"
         " 'materials': [0, 1, 1, 0, 1, 1]}}]}");
    EXPECT(text_at_is(ray_down(peer, "fx", -15), "surface", "grass") &&
           text_at_is(ray_down(peer, "fx", 15), "surface", "ice"));
    // The bit's own friction is 0.6, and the two are averaged.
    throw_bit(peer, 3.5, 6, 0);
    EXPECT_NEAR(bit_after(peer, 30, "velocity.0"), 6 - 0.3 * 9.81 * 0.5, 0.05);
    CALL(peer, "surface.set", "{'surface': 'ice', 'friction': 0.2}");
    throw_bit(peer, 3.5, 6, 0);
    EXPECT_NEAR(bit_after(peer, 30, "velocity.0"), 6 - 0.4 * 9.81 * 0.5, 0.05);
    CALL(peer, "surface.destroy", "{'surface': 'ice', 'replacement': 'grass'}");
    throw_bit(peer, 3.5, 6, 0);
    EXPECT_NEAR(bit_after(peer, 30, "velocity.0"), 6 - 0.6 * 9.81 * 0.5, 0.05);
    EXPECT(text_at_is(ray_down(peer, "fx", 15), "surface", "grass"));
    daemon_stop(&daemon);
}

TEST(a_parents_sensor_tells_only_the_cosmetic_world_of_debris) {
    ReplyText hashes[2];
    unsigned long long parents_events[2];
    for (int with_debris = 0; with_debris < 2; with_debris++) {
        Daemon daemon = start_with_deck();
        Peer *peer = daemon.peer;
        if (!with_debris) CALL(peer, "world.destroy", "{'world': 'fx'}");
        CALL(peer, "collider.set", "{'body': 'deck', 'sensor': true}");
        CALL(peer, "body.impulse", "{'body': 'crate', 'impulse': [0, 70, 0]}");
        CALL(peer, "world.step", "{'ticks': 120}");
        hashes[with_debris] = text_at(CALL(peer, "world.hash", "{}"), "hash");
        parents_events[with_debris] = integer_at(CALL(peer, "events.read", "{}"), "next");
        if (with_debris) {
            // The crate has been through the sensor too.
            Reply events = CALL(peer, "events.read", "{'world': 'fx', 'types': ['sensor_enter', 'sensor_leave']}");
            EXPECT(count_at(events, "events") == 2 && text_at_is(events, "events.0.name_b", "bit"));
            EXPECT(flag_at(events, "events.0.in_parent_a") && text_at_is(events, "events.1.type", "sensor_leave"));
        }
        daemon_stop(&daemon);
    }
    EXPECT(strcmp(hashes[0].string, hashes[1].string) == 0 && parents_events[0] == parents_events[1]);
}

TEST(a_stand_in_comes_back_from_beyond_the_cosmetic_worlds_bounds) {
    Daemon daemon = start_with_deck();
    Peer *peer = daemon.peer;
    CALL(peer, "world.settings", "{'world': 'fx', 'bounds': [[-30, -30, -30], [30, 30, 30]]}");
    CALL(peer, "body.create",
         "{'name': 'cart', 'type': 'kinematic', 'position': [40, 9, 0], 'velocity': [-30, 0, 0], 'shape': " CUBE "}");
    CALL(peer, "world.step", "{'ticks': 60}");
    EXPECT_NEAR(number_at(ray_down(peer, "fx", 10), "point.1"), 9.5, 1e-4);
    daemon_stop(&daemon);
}

TEST(naming_a_parents_body_says_whose_it_is) {
    Daemon daemon = start_with_deck();
    Peer *peer = daemon.peer;
    EXPECT(strstr(REFUSED(peer, "not_found", "body", "body.get", "{'world': 'fx', 'body': 'deck'}"), "parent"));
    EXPECT(strstr(REFUSED(peer, "not_found", "body", "body.get", "{'world': 'fx', 'body': 'bat'}"), "\"bit\""));
    EXPECT(strstr(REFUSED(peer, "not_found", "ragdoll", "ragdoll.toggle", "{'ragdoll': 'bob', 'enabled': true}"),
                  "no ragdoll"));
    daemon_stop(&daemon);
}
