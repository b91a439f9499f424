// Each of a body's fields arrives, reads back, and is refused when it is wrong.
#include "daemon/base/array.h"
#include "schemas/pack.h"
#include "tests/service/expect.h"

#define FIELDS                                                                                                         \
    "'mass': 3, 'centre_of_mass': [0.1, 0, 0], 'inertia': [[2, 0.5, 0], [0.5, 3, 0], [0, 0, 4]],"                      \
    " 'gravity_scale': -0.5, 'translation_locks': ['x', 'z'], 'rotation_locks': ['y'], 'sleep_speed': 0,"              \
    " 'sleep_delay': 7, 'never_sleep': true, 'ccd': true, 'ghost': true, 'contact_events': true,"                      \
    " 'impact_threshold': 1.5, 'lifetime': 30, 'expiry': 'freeze'"

TEST(a_body_has_plain_defaults) {
    Daemon daemon = start_yard();
    expect_within(CALL(daemon.peer, "body.get", "{'body': 'crate'}"),
                  "{'overrides': ['mass'], 'gravity_scale': 1, 'translation_locks': [], 'rotation_locks': [],"
                  " 'sleep_speed': null, 'sleep_delay': null, 'never_sleep': false, 'enabled': true, 'ccd': false,"
                  " 'ghost': false, 'contact_events': false, 'impact_threshold': 0, 'lifetime': null, 'expiry': null,"
                  " 'kinetic_energy': 0, 'colliders': [{'sensor': false, 'enabled': true, 'own_layer': false,"
                  " 'groups': 4294967295, 'filter': 4294967295, 'contact_tag': 'default', 'surfaces': [],"
                  " 'channels': ['physics', 'view', 'fire'], 'surface_velocity': [0, 0, 0], 'one_way': null}]}");
    daemon_stop(&daemon);
}

TEST(every_field_arrives_by_create_by_set_and_by_a_scene) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    const char *fields = FIELDS ", 'enabled': false, 'shape': " BALL ", 'sensor': true";
    unsigned long long revision = state_integer(peer, "main", "revision");
    CALL(peer, "body.create", "{%s}", fields);
    CALL(peer, "body.set", "{'body': 'crate', %s}", fields);
    CALL(peer, "world.load", "{'scene': {'bodies': [{%s}]}}", fields);
    CALL(peer, "body.set", "{'body': 'crate', 'linear_damping': 1}");
    Reply bodies = value_at(CALL(peer, "world.describe", "{'since': %llu}", revision), "bodies");
    EXPECT(count_at(bodies, "") == 3);
    for (uint32_t i = 0; i < 3; i++)
        expect_within(&bodies->via.array.ptr[i], "{" FIELDS ", 'enabled': false, 'colliders': [{'sensor': true}],"
                                                 " 'overrides': ['mass', 'centre_of_mass', 'inertia']}");
    daemon_stop(&daemon);
}

TEST(each_field_alone_changes_the_body_and_its_revision) {
    static const char *const fields[] = {
        "'mass': 3",
        "'centre_of_mass': [0.1, 0, 0]",
        "'inertia': [[2, 0, 0], [0, 3, 0], [0, 0, 4]]",
        "'gravity_scale': 2",
        "'translation_locks': ['y']",
        "'rotation_locks': ['x', 'y', 'z']",
        "'sleep_speed': 1",
        "'sleep_delay': 2",
        "'never_sleep': true",
        "'ccd': true",
        "'ghost': true",
        "'contact_events': true",
        "'impact_threshold': 3",
        "'lifetime': 4",
        "'expiry': 'freeze'",
        "'enabled': false",
        "'enabled': true",
    };
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        char json[128];
        snprintf(json, sizeof json, "{'bodies': [{%s}]}", fields[i]);
        unsigned long long revision = state_integer(peer, "main", "revision");
        CALL(peer, "body.set", "{'body': 'crate', %s}", fields[i]);
        expect_within(CALL(peer, "world.describe", "{'since': %llu}", revision), json);
    }
    daemon_stop(&daemon);
}

TEST(what_is_unset_follows_the_colliders_and_the_world_again) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "body.set", "{'body': 'crate', " FIELDS "}");
    CALL(peer, "body.set", "{'body': 'crate', 'unset': ['inertia', 'sleep_speed']}");
    expect_within(CALL(peer, "body.get", "{'body': 'crate'}"),
                  "{'mass': 3, 'centre_of_mass': [0.1, 0, 0], 'inertia': [[0.5, 0, 0], [0, 0.5, 0], [0, 0, 0.5]],"
                  " 'sleep_speed': null, 'sleep_delay': 7, 'lifetime': 30}");
    CALL(peer, "body.set", "{'body': 'crate', 'unset': ['mass', 'centre_of_mass', 'sleep_delay', 'lifetime']}");
    expect_within(
        CALL(peer, "body.get", "{'body': 'crate'}"),
        "{'mass': 1000, 'centre_of_mass': [0, 0, 0], 'overrides': [], 'sleep_delay': null, 'lifetime': null}");

    CALL(peer, "body.set",
         "{'body': 'crate', 'mass': 1, 'density': 0.001, 'shape': {'type': 'sphere', 'radius': 0.001}}");
    REFUSED(peer, "invalid", "unset", "body.set", "{'body': 'crate', 'unset': ['mass']}");
    REFUSED(peer, "invalid", "mass", "body.set", "{'body': 'crate', 'unset': ['mass'], 'mass': 2}");
    REFUSED(peer, "invalid", "unset[0]", "body.set", "{'body': 'crate', 'unset': ['position']}");
    REFUSED(peer, "invalid", "unset", "body.create", "{'unset': ['mass']}");
    daemon_stop(&daemon);
}

static const BadInput bad_fields[] = {
    {"'centre_of_mass': [0, 2e6, 0]", "invalid", "centre_of_mass"},
    {"'inertia': [1, 2, 3]", "invalid", "inertia[0]"},
    {"'inertia': [[1, 0, 0], [0, 1, 0]]", "invalid", "inertia"},
    {"'inertia': [[1, 0.5, 0], [0, 1, 0], [0, 0, 1]]", "invalid", "inertia"},
    {"'inertia': [[1, 0, 0], [0, -1, 0], [0, 0, 1]]", "invalid", "inertia"},
    {"'inertia': [[1, 2, 0], [2, 1, 0], [0, 0, 1]]", "invalid", "inertia"},
    {"'inertia': [[0, 0, 0], [0, 0, 0], [0, 0, 0]]", "invalid", "inertia"},
    {"'inertia': [[1e-30, 0, 0], [0, 1e-30, 0], [0, 0, 1e-30]]", "invalid", "inertia"},
    {"'inertia': [[1e38, 0, 0], [0, 1e38, 0], [0, 0, 1e38]]", "invalid", "inertia[0]"},
    {"'gravity_scale': 1e38", "invalid", "gravity_scale"},
    {"'translation_locks': ['x', 'w']", "invalid", "translation_locks[1]"},
    {"'rotation_locks': true", "invalid", "rotation_locks"},
    {"'sleep_speed': -1", "invalid", "sleep_speed"},
    {"'sleep_delay': -1", "invalid", "sleep_delay"},
    {"'never_sleep': 1", "invalid", "never_sleep"},
    {"'enabled': 'no'", "invalid", "enabled"},
    {"'ccd': 1", "invalid", "ccd"},
    {"'ghost': []", "invalid", "ghost"},
    {"'contact_events': 'all'", "invalid", "contact_events"},
    {"'impact_threshold': -1", "invalid", "impact_threshold"},
    {"'lifetime': 0", "invalid", "lifetime"},
    {"'lifetime': 1, 'expiry': 'melt'", "invalid", "expiry"},
    {"'expiry': 'freeze'", "invalid", "expiry"},
    {"'sensor': true, 'colliders': []", "invalid", "sensor"},
    {"'asleep': true, 'velocity': [1, 0, 0]", "invalid", "asleep"},
    {"'asleep': true, 'angular_velocity': [1, 0, 0]", "invalid", "asleep"},
    {"'asleep': true, 'never_sleep': true", "invalid", "asleep"},
    {"'asleep': true, 'enabled': false", "invalid", "asleep"},
};

TEST(a_bad_field_is_refused_by_its_path_and_changes_nothing) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    expect_refusals(peer, "body.create", "{'layer': 'new', ", "}", "", bad_fields, COUNT_OF(bad_fields));
    expect_refusals(peer, "body.set", "{'body': 'crate', 'layer': 'new', 'mass': 1, ", "}", "", bad_fields,
                    COUNT_OF(bad_fields));
    expect_refusals(peer, "world.load", "{'scene': {'bodies': [{}, {", "}]}}", "scene.bodies[1].", bad_fields,
                    COUNT_OF(bad_fields));
    EXPECT(strstr(REFUSED(peer, "invalid", "asleep", "body.create", "{'asleep': true, 'velocity': [0, 1, 0]}"),
                  "`velocity`"));
    REFUSED(peer, "invalid", "sensor", "body.create", "{'sensor': true}");
    daemon_stop(&daemon);
}

TEST_ROUNDS(a_huge_body_reports_finite_numbers, 2) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "body.create",
         "{'name': 'moon', 'type': '%s', 'colliders': [{'density': 1e9, 'rotation': [1, 2, 3, 4],"
         " 'shape': {'type': 'box', 'half_extents': [1e6, 1e6, 5e5]}}]}",
         _i ? "kinematic" : "static");
    Reply moon = CALL(peer, "body.get", "{'body': 'moon'}");
    EXPECT_NEAR(number_at(moon, "mass") / 4e27, 1, 1e-5);
    EXPECT(number_at(moon, "inertia.1.1") > 1e38 && isfinite(number_at(moon, "inertia.1.1")));
    EXPECT(number_at(moon, "kinetic_energy") == 0);
    if (_i) CALL(peer, "body.set", "{'body': 'moon', 'angular_velocity': [1, 1, 0]}");
    EXPECT(isfinite(body_number(peer, "main", "moon", "kinetic_energy")));
    daemon_stop(&daemon);
}

// Packs the start of a map, and the entries of `report` whose keys are not among the space-bound words of `omitted`.
static void pack_without(msgpack_packer *out, Reply report, const char *omitted, uint32_t extra) {
    msgpack_object_kv kept[64];
    uint32_t count = 0;
    for (uint32_t i = 0; i < report->via.map.size; i++) {
        char word[sizeof(Escaped) + 2];
        snprintf(word, sizeof word, " %s ", name_escape(object_text(&report->via.map.ptr[i].key)).string);
        if (!strstr(omitted, word)) kept[count++] = report->via.map.ptr[i];
    }
    msgpack_pack_map(out, count + extra);
    for (uint32_t i = 0; i < count; i++) {
        msgpack_pack_object(out, kept[i].key);
        msgpack_pack_object(out, kept[i].val);
    }
}

// As docs/bodies.md says to, for a body whose `overrides` are the mass and its centre.
static void rebuild(Peer *peer, Reply body, const char *world) {
    msgpack_sbuffer params = {0};
    msgpack_packer *out = &(msgpack_packer){&params, msgpack_sbuffer_write};
    pack_without(out, body, " id rig follow kinetic_energy overrides inertia colliders ", 2);
    put_string(out, "world", world);
    put_list(out, "colliders", count_at(body, "colliders"));
    for (uint32_t i = 0; i < count_at(body, "colliders"); i++) {
        Reply collider = &value_at(body, "colliders")->via.array.ptr[i];
        pack_without(
            out, collider,
            flag_at(collider, "own_layer") ? " shape shape_type own_layer " : " shape shape_type own_layer layer ", 1);
        pack_string(out, "shape");
        pack_without(out, CALL(peer, "shape.get", "{'shape': %llu}", integer_at(collider, "shape")), " id bounds ", 0);
    }
    peer_expect_result(peer, peer_try_packed(peer, "body.create", &params), __FILE__, __LINE__);
    msgpack_sbuffer_destroy(&params);
}

TEST(a_report_is_enough_to_rebuild_a_body) {
    Daemon daemon = daemon_start("--paused --threads 1");
    Peer *peer = daemon.peer;
    CALL(
        peer, "body.create",
        "{'name': 'it', 'mass': 3, 'centre_of_mass': [0.25, 0, 0], 'velocity': [0, 1, 2], 'angular_velocity': [1, 0, "
        "3],"
        " 'gravity_scale': 0.5, 'translation_locks': ['x'], 'sleep_delay': 2, 'ccd': true, 'lifetime': 8, 'layer': 'a',"
        " 'user_data': [1], 'colliders': [{'shape': " CUBE ", 'groups': 5, 'contact_tag': 't', 'one_way': [0, 1, 0]},"
        " {'shape': " BALL
        ", 'position': [2, 0, 0], 'layer': 'b', 'channels': ['view'], 'surface_velocity': [1, 0, 0]}]}");
    CALL(peer, "world.create", "{'name': 'copy', 'paused': true}");
    rebuild(peer, CALL(peer, "body.get", "{'body': 'it'}"), "copy");
    CALL(peer, "world.step", "{'ticks': 20}");
    CALL(peer, "world.step", "{'world': 'copy', 'ticks': 20}");
    Reply original = CALL(peer, "body.get", "{'body': 'it'}");
    EXPECT(msgpack_object_equal(*original, *CALL(peer, "body.get", "{'world': 'copy', 'body': 'it'}")));
    daemon_stop(&daemon);
}
