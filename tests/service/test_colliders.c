#include "daemon/base/array.h"
#include "schemas/schema.h"
#include "tests/service/expect.h"

#define FIELDS                                                                                                         \
    "'position': [1, 2, 3], 'rotation': [0, 1, 0, 0], 'surface': 'ice', 'surfaces': ['mud', 'ice'], 'density': 5,"     \
    " 'sensor': true, 'enabled': false, 'layer': 'own', 'groups': 6, 'filter': 9, 'contact_tag': 'net',"               \
    " 'channels': ['view', 'fire'], 'surface_velocity': [0, 0, 2], 'one_way': [0, 0.6, 0.8], 'user_id': 4"

static Reply crate(Peer *peer) {
    return CALL(peer, "body.get", "{'body': 'crate'}");
}

TEST(every_field_of_a_collider_arrives_and_stays) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "world.load",
         "{'scene': {'surfaces': {'mud': {}, 'ice': {}}, 'bodies': [{'name': 'level', 'type': 'kinematic',"
         " 'colliders': [{'shape': " TRIANGLE ", " FIELDS "}, {'shape': " BALL "}]}]}}");
    CALL(peer, "collider.set", "{'body': 'level', 'collider': 1, 'shape': " TRIANGLE ", " FIELDS "}");
    expect_within(CALL(peer, "collider.create", "{'body': 'level', 'shape': " TRIANGLE ", " FIELDS "}"),
                  "{'collider': 2}");
    CALL(peer, "body.set", "{'body': 'level', 'type': 'static', 'density': 5}");
    for (int i = 0; i < 3; i++) {
        CALL(peer, "collider.set", "{'body': 'level', 'collider': %d}", i);
        expect_within(CALL(peer, "collider.get", "{'body': 'level', 'collider': %d}", i),
                      "{'shape_type': 'mesh', 'own_layer': true, " FIELDS "}");
    }
    CALL(peer, "collider.set",
         "{'body': 'level', 'collider': 0, 'shape': " BALL ", 'one_way': [0, 0, 0], 'unset': ['layer']}");
    expect_within(CALL(peer, "collider.get", "{'body': 'level', 'collider': 0}"),
                  "{'surfaces': [], 'one_way': null, 'layer': 'default', 'own_layer': false, 'groups': 6}");
    daemon_stop(&daemon);
}

static const BadInput bad_fields[] = {
    {"'position': [0, 0]", "invalid", "position"},
    {"'rotation': [0, 0, 0, 0]", "invalid", "rotation"},
    {"'surface': 'mud'", "not_found", "surface"},
    {"'surfaces': ['default']", "invalid", "surfaces"},
    {"'surfaces': [3]", "invalid", "surfaces[0]"},
    {"'density': 0", "invalid", "density"},
    {"'sensor': 1", "invalid", "sensor"},
    {"'enabled': 0", "invalid", "enabled"},
    {"'groups': 4294967296", "invalid", "groups"},
    {"'filter': -1", "invalid", "filter"},
    {"'contact_tag': ''", "invalid", "contact_tag"},
    {"'channels': ['view', 'sound']", "invalid", "channels[1]"},
    {"'surface_velocity': [1e38, 0, 0]", "invalid", "surface_velocity"},
    {"'one_way': true", "invalid", "one_way"},
};

TEST(a_bad_collider_is_refused_by_its_path_and_changes_nothing) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    const char *before = "{'body': 'crate', 'layer': 'new', 'shape': " BALL ", ";
    expect_refusals(peer, "collider.create", before, "}", "", bad_fields, COUNT_OF(bad_fields));
    expect_refusals(peer, "collider.set", before, "}", "", bad_fields, COUNT_OF(bad_fields));
    expect_refusals(peer, "world.load",
                    "{'scene': {'bodies': [{'colliders': [{'shape': " BALL "}, {'shape': " BALL ", ", "}]}]}}",
                    "scene.bodies[0].colliders[1].", bad_fields, COUNT_OF(bad_fields));
    static const BadInput unfit[] = {
        {"'body': 'crate', 'shape': " TRIANGLE, "invalid", "shape"},
        {"'body': 'crate', 'shape': {'type': 'sphere', 'radius': 1e6}", "invalid", "shape"},
        {"'body': 'crate', 'shape': 'nothing'", "not_found", "shape"},
        {"'body': 'ground', 'shape': " TRIANGLE ", 'surfaces': ['default', 'mud']", "not_found", "surfaces[1]"},
        {"'body': 'nobody', 'shape': " BALL, "not_found", "body"},
    };
    expect_refusals(peer, "collider.create", "{", "}", "", unfit, COUNT_OF(unfit));
    expect_refusals(peer, "collider.set", "{", "}", "", unfit, COUNT_OF(unfit));
    REFUSED(peer, "invalid", "shape", "collider.create", "{'body': 'crate'}");
    REFUSED(peer, "invalid", "layer", "collider.set", "{'body': 'crate', 'layer': 'a', 'unset': ['layer']}");
    REFUSED(peer, "not_found", "collider", "collider.get", "{'body': 'crate', 'collider': 4294967296}");
    daemon_stop(&daemon);
}

TEST(a_bodys_mass_follows_its_solid_colliders) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "body.set", "{'body': 'crate', 'density': 1}");
    CALL(peer, "collider.create", "{'body': 'crate', 'shape': " CUBE ", 'position': [4, 0, 0], 'density': 3}");
    CALL(peer, "collider.create", "{'body': 'crate', 'shape': " BALL ", 'sensor': true, 'user_id': 7}");
    expect_within(crate(peer), "{'mass': 4, 'centre_of_mass': [3, 0, 0]}");
    EXPECT(integer_at(ray_down(peer, "main", 4), "collider") == 1);
    REFUSED(peer, "invalid", "collider", "collider.destroy", "{'body': 'crate'}");
    CALL(peer, "collider.set", "{'body': 'crate', 'collider': 1, 'enabled': false}");
    expect_within(crate(peer), "{'mass': 1, 'centre_of_mass': [0, 0, 0]}");
    EXPECT(text_at_is(ray_down(peer, "main", 4), "name", "ground"));

    unsigned long long revision = state_integer(peer, "main", "revision");
    CALL(peer, "collider.destroy", "{'body': 'crate', 'collider': 1}");
    expect_within(CALL(peer, "world.describe", "{'since': %llu}", revision),
                  "{'bodies': [{'colliders': [{'user_id': 0}, {'user_id': 7}]}]}");
    CALL(peer, "collider.destroy", "{'body': 'crate', 'collider': 0}");
    CALL(peer, "collider.destroy", "{'body': 'crate'}");
    REFUSED(peer, "not_found", "collider", "collider.destroy", "{'body': 'crate'}");
    EXPECT(state_integer(peer, "main", "shapes") == 1);
    daemon_stop(&daemon);
}

TEST(an_edit_cannot_leave_a_body_too_light_to_simulate) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "body.set", "{'body': 'crate', 'unset': ['mass']}");
    CALL(peer, "collider.create", "{'body': 'crate', 'shape': {'type': 'sphere', 'radius': 0.001}, 'density': 0.001}");
    REFUSED(peer, "invalid", "collider", "collider.destroy", "{'body': 'crate', 'collider': 0}");
    REFUSED(peer, "invalid", "sensor", "collider.set", "{'body': 'crate', 'collider': 0, 'sensor': true}");
    REFUSED(peer, "invalid", "enabled", "collider.set", "{'body': 'crate', 'collider': 0, 'enabled': false}");
    REFUSED(peer, "invalid", "channels", "collider.set", "{'body': 'crate', 'collider': 0, 'channels': []}");
    daemon_stop(&daemon);
}

TEST(a_body_has_only_so_many_colliders_and_materials) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    char *balls = repeat_json("{'shape': " BALL ", 'position': [#, 9, 0]}", MAX_BODY_COLLIDERS);
    CALL(peer, "body.set", "{'body': 'ground', 'colliders': [%s]}", balls);
    REFUSED(peer, "limit", "body", "collider.create", "{'body': 'ground', 'shape': " BALL "}");
    char *names = repeat_json("'default'", 256);
    CALL(peer, "body.create", "{'name': 'level', 'type': 'static'}");
    for (int i = 0; i < MAX_BODY_MATERIALS / 256; i++)
        CALL(peer, "collider.create", "{'body': 'level', 'shape': " TRIANGLE ", 'surfaces': [%s]}", names);
    REFUSED(peer, "limit", NULL, "collider.create",
            "{'body': 'level', 'shape': " TRIANGLE ", 'surfaces': ['default']}");
    free(balls);
    free(names);
    daemon_stop(&daemon);
}

TEST_ROUNDS(a_sleeper_falls_when_its_support_is_edited, 4) {
    static const char *const edits[][2] = {
        {"collider.set", "{'body': 'ground', 'enabled': false}"},
        {"collider.set", "{'body': 'ground', 'position': [0, -9, 0]}"},
        {"collider.set", "{'body': 'ground', 'shape': " BALL ", 'position': [5, 0, 0]}"},
        {"collider.destroy", "{'body': 'ground'}"},
    };
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "world.step", "{'ticks': 120}");
    EXPECT(flag_at(crate(peer), "asleep"));
    CALL(peer, edits[_i][0], "%s", edits[_i][1]);
    CALL(peer, "world.step", "{'ticks': 30}");
    EXPECT_NEAR(number_at(crate(peer), "position.1"), 0.5 - 9.81 / 8, 0.06);
    daemon_stop(&daemon);
}

TEST(a_conveyor_is_started_and_reversed_while_running) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "world.step", "{'ticks': 120}");
    CALL(peer, "collider.set", "{'body': 'ground', 'surface_velocity': [2, 0, 0]}");
    CALL(peer, "world.step", "{'ticks': 15}");
    EXPECT_NEAR(number_at(crate(peer), "velocity.0"), 0.6 * 9.81 / 4, 0.05);
    CALL(peer, "collider.set", "{'body': 'ground', 'surface_velocity': [-1, 0, 0]}");
    CALL(peer, "world.step", "{'ticks': 60}");
    EXPECT_NEAR(number_at(crate(peer), "velocity.0"), -1, 0.01);
    daemon_stop(&daemon);
}

TEST(a_body_jumps_up_through_a_one_way_platform_and_drops_back) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "body.create",
         "{'type': 'static', 'position': [0, 2, 0],"
         " 'colliders': [{'shape': {'type': 'box', 'half_extents': [2, 0.1, 2]}, 'one_way': [0, 5, 0]}]}");
    expect_within(CALL(peer, "body.drop_through", "{'body': 'crate'}"), "{'colliders': 0}");
    CALL(peer, "body.add_velocity", "{'body': 'crate', 'velocity': [0, 7, 0]}");
    CALL(peer, "world.step", "{'ticks': 150}");
    EXPECT_NEAR(number_at(crate(peer), "position.1"), 2.6, 0.01);
    expect_within(CALL(peer, "body.drop_through", "{'body': 'crate'}"), "{'colliders': 1}");
    CALL(peer, "world.step", "{'ticks': 90}");
    EXPECT_NEAR(number_at(crate(peer), "position.1"), 0.5, 0.01);
    REFUSED(peer, "invalid", "body", "body.drop_through", "{'body': 'ground'}");
    daemon_stop(&daemon);
}

TEST_ROUNDS(a_kinematic_mesh_or_heightfield_lifts_what_is_on_it, 2) {
    static const char field[] =
        "{'type': 'heightfield', 'rows': 2, 'columns': 2, 'spacing': [9, 9], 'heights': [0, 0, 0, 0]}";
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "body.set", "{'body': 'ground', 'type': 'kinematic', 'position': [-2, 0, -2], 'shape': %s}",
         _i ? field : TRIANGLE);
    CALL(peer, "body.move_to", "{'body': 'ground', 'position': [-2, 1, -2], 'seconds': 1}");
    CALL(peer, "world.step", "{'ticks': 120}");
    EXPECT_NEAR(number_at(crate(peer), "position.1"), 1.5, 0.01);
    REFUSED(peer, "invalid", "type", "body.set", "{'body': 'ground', 'type': 'dynamic'}");
    daemon_stop(&daemon);
}
