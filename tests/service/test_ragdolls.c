#include "tests/service/fixtures.h"

TEST(a_ragdoll_stands_until_it_is_toggled) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    Reply made = CALL(peer, "ragdoll.create", "{'name': 'bob', 'position': [9, 0, 0], 'user_id': 42}");
    EXPECT(count_at(made, "bodies") == 11);
    EXPECT((double)integer_at(made, "bodies.0") == body_number(peer, "main", "bob.pelvis", "id"));
    Reply hit = ray_down(peer, "main", 9);
    EXPECT(text_at_is(hit, "name", "bob.head") && integer_at(hit, "rig") == integer_at(made, "id"));
    EXPECT(integer_at(hit, "rig_user_id") == 42 && integer_at(hit, "user_id") == 42);
    hit = CALL(peer, "query.ray", "{'origin': [9, 5, 0], 'direction': [0, -1, 0], 'exclude': ['bob']}");
    EXPECT(text_at_is(hit, "name", "ground"));
    EXPECT(strstr(REFUSED(peer, "invalid", "body", "body.impulse", "{'body': 'bob.head'}"), "toggle"));

    double standing = body_number(peer, "main", "bob.head", "position.1");
    CALL(peer, "world.step", "{'ticks': 60}");
    EXPECT(standing > 1.4 && body_number(peer, "main", "bob.head", "position.1") == standing);
    CALL(peer, "ragdoll.toggle", "{'ragdoll': 'bob', 'enabled': true}");
    EXPECT(flag_at(CALL(peer, "ragdoll.get", "{'ragdoll': %llu}", integer_at(made, "id")), "enabled"));
    CALL(peer, "world.step", "{'ticks': 300}");
    EXPECT(body_number(peer, "main", "bob.head", "position.1") < 0.7);
    daemon_stop(&daemon);
}
END_TEST

TEST(ragdolls_share_shapes_and_leave_nothing_behind) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "ragdoll.create", "{'name': 'ann', 'position': [9, 0, 0]}");
    unsigned long long shapes = state_integer(peer, "main", "shapes");
    CALL(peer, "ragdoll.create", "{'name': 'bob', 'position': [5, 0, 0], 'enabled': true, 'layer': 'people'}");
    EXPECT(state_integer(peer, "main", "shapes") == shapes);
    CALL(peer, "ragdoll.destroy", "{'ragdoll': 'ann'}");
    REFUSED(peer, "not_found", "ragdoll", "ragdoll.toggle", "{'ragdoll': 'ann', 'enabled': true}");
    EXPECT(text_at_is(CALL(peer, "body.get", "{'body': 'bob.head'}"), "layer", "people"));
    CALL(peer, "ragdoll.destroy", "{'ragdoll': 'bob'}");
    Reply state = CALL(peer, "world.state", "{}");
    EXPECT(integer_at(state, "bodies") == 2 && integer_at(state, "shapes") == 2);
    EXPECT(integer_at(state, "joints") == 0 && integer_at(state, "rigs") == 0);
    daemon_stop(&daemon);
}
END_TEST

TEST(a_ragdoll_needs_all_of_its_names) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "body.create", "{'name': 'bob.head'}");
    REFUSED(peer, "exists", "name", "ragdoll.create", "{'name': 'bob', 'position': [0, 0, 0]}");
    REFUSED(peer, "invalid", "name", "ragdoll.create", "{'name': '%0250d', 'position': [0, 0, 0]}", 0);
    REFUSED(peer, "not_found", "definition", "ragdoll.create",
            "{'name': 'x', 'position': [0, 0, 0], 'definition': 'cat'}");
    EXPECT(state_integer(peer, "main", "bodies") == 3);
    daemon_stop(&daemon);
}
END_TEST

TEST(a_ragdoll_outlives_all_but_its_last_bone) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "ragdoll.create", "{'name': 'bob', 'position': [9, 0, 0]}");
    CALL(peer, "body.set", "{'body': 'bob.head', 'type': 'static', 'shape': " TRIANGLE "}");
    REFUSED(peer, "invalid", "ragdoll", "ragdoll.toggle", "{'ragdoll': 'bob', 'enabled': true}");
    CALL(peer, "body.destroy", "{'body': 'bob.head'}");
    CALL(peer, "joint.destroy", "{'joint': 'bob.left_elbow'}");
    CALL(peer, "ragdoll.toggle", "{'ragdoll': 'bob', 'enabled': true}");
    Reply bob = CALL(peer, "ragdoll.get", "{'ragdoll': 'bob'}");
    EXPECT(count_at(bob, "bodies") == 10 && count_at(bob, "joints") == 8);
    for (uint32_t i = 0; i < 10; i++) {
        EXPECT(state_integer(peer, "main", "rigs") == 1);
        CALL(peer, "body.destroy", "{'body': %llu}", integer_at(&value_at(bob, "bodies")->via.array.ptr[i], ""));
    }
    REFUSED(peer, "not_found", "ragdoll", "ragdoll.get", "{'ragdoll': 'bob'}");
    CALL(peer, "ragdoll.create", "{'name': 'bob', 'position': [9, 0, 0]}");
    daemon_stop(&daemon);
}
END_TEST
