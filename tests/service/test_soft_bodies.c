#include "daemon/base/array.h"
#include "tests/service/expect.h"
#include "tests/service/saved.h"

#define ROPE "'form': {'type': 'rope', 'points': [[0, 0, 0], [0, -1, 0]], 'segments': 4}"
#define CLOTH "'form': {'type': 'grid', 'size': [1, 1], 'columns': 5, 'rows': 4}"
#define JELLY "'form': {'type': 'box', 'half_extents': [0.2, 0.2, 0.2], 'divisions': [2, 2, 2]}"
#define LARGE "'form': {'type': 'grid', 'size': [2, 2], 'columns': 45, 'rows': 45}"
#define FLAG "{'body': 'flag'"

// With "flag": 2 kg of cloth, level at [10, 5, 0], and pinned along its edge at -Z.
static Daemon start_with_flag(void) {
    Daemon daemon = start_yard();
    CALL(daemon.peer, "soft.create",
         "{'name': 'flag', 'position': [10, 5, 0], 'mass': 2, " CLOTH
         ", 'pins': [{'region': [[9, 4, -1], [11, 6, -0.5]]}]}");
    return daemon;
}

static ReplyText hash_after(Peer *peer, int ticks) {
    CALL(peer, "world.step", "{'ticks': %d}", ticks);
    return text_at(CALL(peer, "world.hash", "{}"), "hash");
}

TEST(each_form_gives_its_kind_its_counts_and_its_mass) {
    static const char *const cases[][2] = {
        {ROPE ", 'density': 3", "{'kind': 'rope', 'particles': 5, 'edges': 4, 'mass': 3}"},
        {"'form': {'type': 'rope', 'points': [[0, 0, 0], [2, 0, 0]], 'cell_size': 0.25}", "{'particles': 9}"},
        {CLOTH ", 'density': 2", "{'kind': 'cloth', 'particles': 20, 'triangles': 24, 'mass': 2, 'volume': 0}"},
        {JELLY ", 'density': 1000", "{'kind': 'volume', 'particles': 27, 'mass': 64, 'rest_volume': 0.064}"},
        {"'form': {'type': 'box', 'half_extents': [1, 1, 1], 'cell_size': 1, 'filled': false}, 'pressure': 9",
         "{'kind': 'cloth', 'particles': 26, 'cells': 0, 'volume': 8, 'pressure': 9}"},
        {JELLY ", 'youngs_modulus': 5e4", "{'material': {'solver': 'fem'}}"},
        {JELLY ", 'stretch': 1e4", "{'material': {'solver': 'constraints'}}"},
        {"'form': {'type': 'sphere', 'radius': 1}", "{'kind': 'volume', 'status': 'built'}"},
        {"'form': {'type': 'mesh', 'shape': " TRIANGLE "}", "{'kind': 'cloth', 'particles': 3, 'vertices': 3}"},
        {"'form': {'type': 'mesh', 'shape': 'gem'}", "{'kind': 'cloth', 'particles': 4, 'triangles': 4}"},
    };
    Daemon daemon = start_yard();
    CALL(daemon.peer, "world.load", "{'scene': {'shapes': {'gem': " TETRAHEDRON "}}}");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        unsigned long long id = integer_at(CALL(daemon.peer, "soft.create", "{%s}", cases[i][0]), "id");
        expect_within(CALL(daemon.peer, "soft.get", "{'body': %llu}", id), cases[i][1]);
    }
    EXPECT(count_at(CALL(daemon.peer, "soft.list", "{}"), "soft_bodies") == COUNT_OF(cases));
    EXPECT(state_integer(daemon.peer, "main", "soft_bodies") == COUNT_OF(cases));
    daemon_stop(&daemon);
}

TEST(bad_soft_bodies_are_refused_by_name) {
    static const BadInput inputs[] = {
        {"'form': {'type': 'rope', 'points': [[0, 0, 0]]}", "invalid", "form.points"},
        {"'form': {'type': 'rope', 'points': [[0, 0, 0], [0, 0, 0]]}", "invalid", "form.points"},
        {"'form': {'type': 'grid', 'size': [1, 1], 'radius': 1}", "invalid", "form.radius"},
        {"'form': {'type': 'grid', 'size': [99, 99], 'columns': 5000, 'rows': 5000}", "limit", "form.columns"},
        {"'form': {'type': 'grid', 'size': [99, 99], 'cell_size': 0.01}", "limit", "form.cell_size"},
        {"'form': {'type': 'mesh', 'shape': " TETRAHEDRON ", 'filled': true}, 'pressure': 1", "invalid", "pressure"},
        {"'form': {'type': 'box', 'half_extents': [1, 1, 1], 'divisions': [1, 1]}", "invalid", "form.divisions"},
        {"'form': {'type': 'mesh', 'shape': " BALL "}", "invalid", "form.shape"},
        {"'form': {'type': 'mesh', 'shape': 'nothing'}", "not_found", "form.shape"},
        {CLOTH ", 'solver': 'fem'", "invalid", "solver"},
        {JELLY ", 'solver': 'constraints', 'youngs_modulus': 5", "invalid", "youngs_modulus"},
        {JELLY ", 'solver': 'fem', 'stretch': 5", "invalid", "stretch"},
        {CLOTH ", 'pressure': 1", "invalid", "pressure"},
        {CLOTH ", 'stretch': 1e38", "invalid", "stretch"},
        {CLOTH ", 'surface': 'silk'", "not_found", "surface"},
        {CLOTH ", 'name': 'crate'", "exists", "name"},
        {CLOTH ", 'pins': [{}, {'particles': [0, 20]}]", "not_found", "pins[1].particles[1]"},
        {CLOTH ", 'pins': [{'particles': [3, 3]}]", "invalid", "pins[0].particles[1]"},
        {CLOTH ", 'pins': [{'region': [[5, 5, 5], [6, 6, 6]]}]", "invalid", "pins[0].region"},
        {CLOTH ", 'pins': [{'particles': [0], 'near': [0, 0, 0]}]", "invalid", "pins[0].near"},
    };
    static const BadInput settings[] = {{"'soft_substeps': 0", "invalid", "soft_substeps"},
                                        {"'soft_iterations': 17", "invalid", "soft_iterations"},
                                        {"'wind': [0, 0, 1e4]", "invalid", "wind"},
                                        {"'air_density': -1", "invalid", "air_density"}};
    Daemon daemon = start_yard();
    expect_refusals(daemon.peer, "soft.create", "{", "}", "", inputs, COUNT_OF(inputs));
    expect_refusals(daemon.peer, "world.load", "{'scene': {'soft_bodies': [{" ROPE "}, {", "}]}}",
                    "scene.soft_bodies[1].", inputs, COUNT_OF(inputs));
    expect_refusals(daemon.peer, "world.settings", "{", "}", "", settings, COUNT_OF(settings));
    daemon_stop(&daemon);
}

TEST(what_only_a_rigid_body_can_do_is_refused_by_name) {
    static const char *const calls[][3] = {
        {"body.set", FLAG ", 'type': 'static'}", "type"},
        {"body.set", FLAG ", 'shape': " BALL "}", "shape"},
        {"body.set", FLAG ", 'colliders': []}", "colliders"},
        {"body.set", FLAG ", 'density': 5}", "density"},
        {"body.set", FLAG ", 'centre_of_mass': [0, 0, 0]}", "centre_of_mass"},
        {"body.set", FLAG ", 'rotation_locks': ['x']}", "rotation_locks"},
        {"body.set", FLAG ", 'ccd': true}", "ccd"},
        {"body.move_to", FLAG ", 'seconds': 1}", "body"},
        {"body.drop_through", FLAG "}", "body"},
        {"body.follow", FLAG ", 'leader': 'crate'}", "body"},
        {"body.follow", "{'body': 'lift', 'leader': 'flag'}", "leader"},
        {"body.follow", "{'body': 'lift', 'look_at': 'flag'}", "look_at"},
        {"collider.create", FLAG ", 'shape': " BALL "}", "body"},
        {"joint.create", "{'type': 'ball', 'a': 'crate', 'b': 'flag'}", "b"},
        {"drive.create", "{'a': 'flag'}", "a"},
        {"vehicle.create", "{'name': 'car', 'body': 'flag'}", "body"},
        {"character.seat", "{'character': 'ann', 'body': 'flag'}", "body"},
        {"ragdoll.spawn", "{'name': 'bob', 'from_body': 'flag'}", "from_body"},
        {"soft.get", "{'body': 'crate'}", "body"},
        {"world.load", "{'scene': {'soft_bodies': [{'name': 'r', " ROPE "}], 'joints': [{'type': 'ball', 'a': 'r'}]}}",
         "scene.joints[0].a"},
    };
    Daemon daemon = start_with_flag();
    CALL(daemon.peer, "body.create", "{'name': 'lift', 'type': 'kinematic'}");
    CALL(daemon.peer, "character.create", "{'name': 'ann', 'position': [-5, 0, 0]}");
    ReplyText before = hash_after(daemon.peer, 0);
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        REFUSED(daemon.peer, "invalid", calls[i][2], calls[i][0], "%s", calls[i][1]);
    ck_assert_str_eq(hash_after(daemon.peer, 0).string, before.string);
    daemon_stop(&daemon);
}

TEST(pins_are_chosen_moved_and_released_and_bear_the_weight) {
    Daemon daemon = start_with_flag();
    Peer *peer = daemon.peer;
    expect_within(CALL(peer, "soft.pins", FLAG "}"), "{'particle': [0, 1, 2, 3, 4]}");
    CALL(peer, "soft.set", FLAG ", 'damping': 20, 'drag': 20}");
    CALL(peer, "body.set", FLAG ", 'linear_damping': 4}");
    CALL(peer, "world.step", "{'ticks': 400}");
    EXPECT_NEAR(number_at(CALL(peer, "soft.get", FLAG "}"), "pin_force.1"), -2 * 9.81, 0.4);
    EXPECT(strstr(text_at(CALL(peer, "body.why_still", FLAG "}"), "also.0.detail").string, "pinned"));

    expect_within(CALL(peer, "soft.unpin", FLAG ", 'near': [0, 0, -0.5], 'radius': 0.3, 'frame': 'form'}"),
                  "{'particles': 3}");
    REFUSED(peer, "invalid", "particles[0]", "soft.move_pins", FLAG ", 'particles': [2], 'positions': [[0, 0, 0]]}");
    REFUSED(peer, "invalid", "positions", "soft.move_pins", FLAG ", 'positions': [[0, 0, 0]]}");
    CALL(peer, "soft.move_pins", FLAG ", 'positions': [[9.5, 7, -0.5], [10.5, 7, -0.5]], 'seconds': 1}");
    CALL(peer, "world.step", "{'ticks': 30}");
    expect_within(CALL(peer, "soft.pins", FLAG "}"),
                  "{'particle': [0, 4], 'position': [[9.5, 6, -0.5], [10.5, 6, -0.5]], 'seconds': [0.5, 0.5]}");
    expect_within(CALL(peer, "soft.pin", FLAG ", 'particles': 'EwAAAA=='}"), "{'particles': 1}");
    expect_within(CALL(peer, "soft.particles", FLAG ", 'particles': [19, 18]}"), "{'pinned': [true, false]}");
    daemon_stop(&daemon);
}

TEST(particles_are_pushed_set_and_read) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "soft.create",
         "{'name': 'flag', 'position': [2e4, 5, 0], 'mass': 2, 'gravity_scale': 0, 'drag': 0, 'lift': 0, " CLOTH "}");
    CALL(peer, "soft.impulse", FLAG ", 'impulse': [0, 1, 0], 'particles': [7]}");
    EXPECT_NEAR(body_number(peer, "main", "flag", "velocity.1"), 0.5, 1e-5);
    CALL(peer, "soft.force", FLAG ", 'force': [4, 0, 0], 'seconds': 0.25}");
    CALL(peer, "world.step", "{'ticks': 20}");
    EXPECT_NEAR(body_number(peer, "main", "flag", "velocity.0"), 0.5, 1e-3);
    CALL(peer, "soft.set_particles",
         FLAG ", 'particles': [3], 'positions': [20000.0001, 6, 0], 'velocities': [1, 2, 3]}");
    Reply read = CALL(peer, "soft.particles", FLAG ", 'near': [2e4, 9, 0]}");
    expect_within(read, "{'particle': [3], 'velocity': [[1, 2, 3]]}");
    EXPECT_NEAR(number_at(read, "position.0.0"), 20000.0001, 1e-6);
    REFUSED(peer, "invalid", "positions[0]", "soft.set_particles",
            FLAG ", 'particles': [3], 'positions': [1e6, 0, 0]}");
    Reply topology = CALL(peer, "soft.topology", FLAG "}");
    EXPECT(count_at(topology, "rest") == 20 && count_at(topology, "triangles") == 24 && !count_at(topology, "cells"));
    EXPECT_NEAR(number_at(topology, "rest.4.0"), 0.5, 1e-6);
    daemon_stop(&daemon);
}

TEST(a_scene_hangs_a_weight_on_a_rope_and_a_cape_on_a_bone) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(
        peer, "world.load",
        "{'scene': {'bodies': [{'name': 'weight', 'position': [5, 2, 0], 'mass': 3, 'linear_damping': 5}], 'ragdolls': "
        "[{'name': 'bob', 'position': [9, 0, 0]}], 'soft_bodies': [{'name': 'cord', 'position': [5, 3, 0], " ROPE
        ", 'pins': [{'particles': [0]}], 'attachments': [{'to': 'weight', 'particles': [4]}]}, {'name': 'cape', "
        "'position': [9, 3, 0], " CLOTH
        ", 'attachments': [{'to': 'bob.head', 'near': [9, 3, 0], 'one_way': true}]}]}}");
    CALL(peer, "world.step", "{'ticks': 60}");
    EXPECT_NEAR(number_at(CALL(peer, "soft.attachments", "{'body': 'cord'}"), "force.0.1"), 3 * 9.81, 0.6);
    CALL(peer, "body.set", "{'body': 'weight', 'asleep': true}");
    Reply why = CALL(peer, "body.why_still", "{'body': 'weight'}");
    EXPECT(text_at_is(why, "also.0.reason", "held") &&
           strstr(text_at(why, "also.0.detail").string, "attached to cord"));
    EXPECT(integer_at(CALL(peer, "soft.attachments", "{'body': 'cape'}"), "to.0") ==
           integer_at(CALL(peer, "body.get", "{'body': 'bob.head'}"), "id"));
    REFUSED(peer, "invalid", "to", "soft.attach", "{'body': 'cord', 'to': 'cape'}");
    REFUSED(peer, "invalid", "anchors", "soft.attach", "{'body': 'cord', 'to': 'crate', 'anchors': [0, 0, 0]}");
    CALL(peer, "soft.detach", "{'body': 'cord'}");
    CALL(peer, "soft.attach", "{'body': 'cord', 'to': 'ground', 'particles': [4], 'anchors': [5.5, 3.5, 0]}");
    CALL(peer, "world.step", "{'ticks': 10}");
    EXPECT(body_number(peer, "main", "weight", "velocity.1") < -0.5);
    EXPECT_NEAR(number_at(CALL(peer, "soft.particles", "{'body': 'cord'}"), "position.4.0"), 5.5, 1e-3);
    daemon_stop(&daemon);
}

TEST(a_pending_body_is_attached_as_it_lay_when_it_was_made) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "batch",
         "{'calls': [['soft.create', {'name': 'flag', 'position': [0, 5, 0], " LARGE
         ", 'attachments': [{'to': 'crate', "
         "'particles': [0]}]}], ['body.teleport', {'body': 'crate', 'position': [0.1, 0.5, 0]}], ['snapshot.take', "
         "{'name': 'early'}]]}");
    ReplyText later = hash_after(peer, 1);
    expect_within(CALL(peer, "soft.attachments", FLAG "}"), "{'anchor': [[-1, 4.5, -1]]}");
    CALL(peer, "snapshot.export", "{'name': 'early'}");
    CALL(peer, "snapshot.import", "{'name': 'file'}");
    CALL(peer, "snapshot.restore", "{'name': 'file'}");
    ck_assert_str_eq(hash_after(peer, 1).string, later.string);
    daemon_stop(&daemon);
}

TEST(a_pending_body_starts_asleep_if_it_was_made_so) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "batch",
         "{'calls': [['soft.create', {'name': 'flag', 'position': [0, 5, 0], 'asleep': true, " LARGE
         ", 'pins': [{'particles': [0]}]}], ['snapshot.take', {'name': 'early'}]]}");
    CALL(peer, "snapshot.export", "{'name': 'early'}");
    CALL(peer, "snapshot.import", "{'name': 'file'}");
    CALL(peer, "snapshot.restore", "{'name': 'file'}");
    CALL(peer, "world.step", "{'ticks': 3}");
    expect_within(CALL(peer, "soft.get", FLAG "}"), "{'asleep': true, 'position': [0, 5, 0]}");
    daemon_stop(&daemon);
}

TEST(why_not_knows_a_soft_body) {
    Daemon daemon = start_with_flag();
    Peer *peer = daemon.peer;
    const char *const question = "{'a': 'flag', 'b': 'crate'}";
    EXPECT(text_at_is(CALL(peer, "pair.why_not", "%s", question), "reason", "apart"));
    expect_within(CALL(peer, "pair.why_not", "{'a': 'flag', 'collider_a': 0, 'b': 'crate'}"), "{'reason': 'apart'}");
    CALL(peer, "body.set", FLAG ", 'layer': 'silk'}");
    CALL(peer, "layer.set", "{'a': 'silk', 'b': 'default', 'collide': false}");
    EXPECT(strstr(text_at(CALL(peer, "pair.why_not", "%s", question), "detail").string, "flag is on the layer silk"));
    daemon_stop(&daemon);
}

TEST(a_large_body_is_read_in_pages) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "soft.create",
         "{'name': 'flag', 'form': {'type': 'rope', 'points': [0, 5, 0, 99, 5, 0], 'segments': 17000}}");
    CALL(peer, "world.step", "{'ticks': 0}");
    expect_within(CALL(peer, "soft.particles", FLAG ", 'packed': true}"), "{'count': 16384, 'next': 16384}");
    Reply last = CALL(peer, "soft.particles", FLAG ", 'offset': 16384}");
    EXPECT(integer_at(last, "particle.616") == 17000 && !value_at(last, "next"));
    EXPECT(count_at(CALL(peer, "soft.topology", FLAG ", 'offset': 16384}"), "edges") == 616);
    daemon_stop(&daemon);
}

TEST(a_snapshot_and_a_file_go_on_exactly) {
    Daemon daemon = start_with_flag();
    Peer *peer = daemon.peer;
    CALL(peer, "world.load",
         "{'scene': {'settings': {'wind': [3, 0, 1], 'soft_substeps': 5}, 'surfaces': {'gum': {'friction': 1}}, "
         "'soft_bodies': [{'position': [0, 1.3, 0], 'surface': 'gum', " JELLY
         "}, {'name': 'cord', 'position': [3, 0.9, 0], " ROPE ", 'pins': [{'particles': [0]}]}, {" ROPE
         ", 'enabled': false}, {" CLOTH ", 'position': [0, 9, 9], 'asleep': true}]}}");
    CALL(peer, "soft.move_pins", "{'body': 'cord', 'positions': [[4, 1, 0]], 'seconds': 1}");
    CALL(peer, "soft.force", FLAG ", 'force': [0, 0, 3], 'particles': [17], 'seconds': 1}");
    CALL(peer, "world.step", "{'ticks': 20}");
    CALL(peer, "snapshot.take", "{'name': 'then'}");
    msgpack_sbuffer file = save_world(peer);
    ReplyText later = hash_after(peer, 20);
    CALL(peer, "soft.destroy", FLAG "}");
    CALL(peer, "snapshot.restore", "{'name': 'then'}");
    ck_assert_str_eq(hash_after(peer, 20).string, later.string);
    EXPECT(flag_at(restore_world(peer, &file), "exact"));
    ck_assert_str_eq(hash_after(peer, 20).string, later.string);
    msgpack_sbuffer_destroy(&file);
    daemon_stop(&daemon);
}

// Nothing enters a world during a batch, so these calls all find the body pending.
TEST(a_large_form_is_pending_until_it_is_built) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    Reply batch = CALL(peer, "batch",
                       "{'calls': [['soft.create', {'name': 'flag', 'position': [0, 5, 0], " LARGE
                       ", 'pins': [{'near': [1, 5, 1]}]}], ['soft.get', " FLAG "}], ['soft.pin', " FLAG "}], "
                       "['body.teleport', " FLAG ", 'position': [7, 5, 0]}], ['snapshot.take', {'name': 'early'}], "
                       "['world.state'], ['body.why_still', " FLAG "}], ['body.force', " FLAG "}]]}");
    expect_within(value_at(batch, "1.result"), "{'status': 'pending', 'waiting_on': 'the fabric of its grid'}");
    EXPECT(text_at_is(batch, "2.error.field", "body") && text_at_is(batch, "7.error.field", "body"));
    expect_within(value_at(batch, "5.result"), "{'soft_bodies': 1, 'pending': 1, 'particles': 0}");
    EXPECT(strstr(text_at(batch, "6.result.detail").string, "pending"));
    ReplyText later = hash_after(peer, 2);
    expect_within(CALL(peer, "soft.pins", FLAG "}"), "{'particle': [2024], 'position': [[8, 5, 1]]}");
    expect_within(CALL(peer, "events.read", "{'types': ['soft_built']}"), "{'events': [{'name': 'flag', 'tick': 0}]}");
    expect_within(CALL(peer, "body.get", FLAG "}"),
                  "{'enabled': true, 'soft': {'status': 'built', 'particles': 2025}}");
    REFUSED(peer, "invalid", "snapshot", "clones.create", "{'name': 'set', 'count': 2, 'snapshot': 'early'}");
    CALL(peer, "snapshot.restore", "{'name': 'early'}");
    ck_assert_str_eq(hash_after(peer, 2).string, later.string);
    daemon_stop(&daemon);
}

TEST(a_build_can_be_refused_or_outlived) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "world.create", "{'name': 'brief'}");
    CALL(peer, "soft.create", "{'world': 'brief', " LARGE "}");
    CALL(peer, "world.destroy", "{'world': 'brief'}");
    CALL(peer, "soft.create", "{'name': 'gone', " LARGE "}");
    CALL(peer, "soft.destroy", "{'body': 'gone'}");
    CALL(peer, "soft.create", "{'name': 'flag', " LARGE ", 'pins': [{'particles': [2025]}]}");
    CALL(peer, "world.step", "{}");
    expect_within(CALL(peer, "events.read", "{'types': ['soft_refused']}"), "{'events': [{'name': 'flag'}]}");
    msgpack_sbuffer file = save_world(peer);
    EXPECT(flag_at(restore_world(peer, &file), "exact"));
    expect_within(
        CALL(peer, "soft.get", FLAG "}"),
        "{'status': 'refused', 'reason': 'pins[0].particles[0]: there are 2025 particles, so there is no 2025'}");
    CALL(peer, "body.set", FLAG ", 'enabled': true}");
    expect_within(CALL(peer, "body.get", FLAG "}"), "{'enabled': false}");
    msgpack_sbuffer_destroy(&file);
    daemon_stop(&daemon);
}

TEST(a_grant_lets_another_push_and_pin_a_soft_body_and_its_end_stops_that) {
    static const char *const granted[][2] = {{"soft.impulse", "'impulse': [0, 0, 0]"},
                                             {"soft.force", "'force': [0, 1, 0], 'seconds': 9"},
                                             {"soft.set_particles", "'velocities': [0, 0, 0]"},
                                             {"soft.unpin", "'particles': [1, 2, 3, 4]"},
                                             {"soft.pin", "'particles': [0]"},
                                             {"soft.move_pins", "'positions': [9.5, 11, -0.5], 'seconds': 1"}};
    static const char *const withheld[][2] = {
        {"soft.set", ", 'bend': 1"}, {"soft.attach", ", 'to': 'crate'"}, {"soft.detach", ""}, {"soft.destroy", ""}};
    Daemon daemon = start_with_flag();
    Peer *server = daemon.peer, *ai = peer_connect(&daemon, NULL);
    CALL(ai, "hello", "{'name': 'ai'}");
    CALL(server, "soft.create", "{'name': 'cord', 'position': [20, 5, 0], " ROPE "}");
    CALL(server, "authority.claim", "{}");
    CALL(server, "authority.grant", "{'to': 'ai', 'bodies': ['flag']}");
    for (size_t i = 0; i < COUNT_OF(granted); i++) {
        REFUSED(ai, "denied", "body", granted[i][0], "{'body': 'cord', %s}", granted[i][1]);
        CALL(ai, granted[i][0], FLAG ", %s}", granted[i][1]);
    }
    for (size_t i = 0; i < COUNT_OF(withheld); i++)
        REFUSED(ai, "denied", "", withheld[i][0], FLAG "%s}", withheld[i][1]);
    REFUSED(ai, "denied", "", "soft.create", "{" ROPE "}");
    CALL(server, "world.step", "{'ticks': 10}");
    CALL(server, "authority.revoke", "{'from': 'ai', 'bodies': ['flag']}");
    CALL(server, "world.step", "{'ticks': 2}");
    EXPECT(state_integer(ai, "main", "held_forces") == 0);
    expect_within(CALL(ai, "soft.pins", FLAG "}"), "{'position': [[9.5, 6, -0.5]], 'seconds': [0]}");
    peer_close(ai);
    daemon_stop(&daemon);
}

// What slides at v stops after v² / 2 μ g, where μ is the mean of its own and that of the triangle beneath it.
TEST(cloth_slides_by_the_friction_of_each_material_of_a_mesh) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "world.load",
         "{'scene': {'settings': {'air_density': 0}, 'surfaces': {'silk': {'friction': 0.2}, 'ice': {'friction': 0.2}, "
         "'mat': {'friction': 1}}, 'bodies': [{'type': 'static', 'position': [0, 5, 0], 'colliders': [{'surfaces': "
         "['ice', 'mat'], 'shape': {'type': 'mesh', 'vertices': [-9, 0, 0, 9, 0, 0, 0, 0, -9, 0, 0, 9], 'triangles': "
         "[0, 1, 2, 0, 3, 1], 'materials': [0, 1]}}]}]}}");
    for (int lane = 0; lane < 2; lane++)
        CALL(peer, "soft.create",
             "{'name': 'on %d', 'position': [0, 5.01, %d], 'particle_radius': 0.01, 'velocity': [1.5, 0, 0], "
             "'surface': 'silk', " CLOTH "}",
             lane, lane ? 2 : -2);
    CALL(peer, "world.step", "{'ticks': 50}");
    EXPECT_NEAR(body_number(peer, "main", "on 0", "position.0"), 1.5 * 1.5 / (2 * 0.2 * 9.81), 0.02);
    EXPECT_NEAR(body_number(peer, "main", "on 1", "position.0"), 1.5 * 1.5 / (2 * 0.6 * 9.81), 0.01);
    daemon_stop(&daemon);
}

TEST(particles_count_against_the_bodies_of_clones) {
    Daemon daemon = start_yard();
    CALL(daemon.peer, "soft.create", "{'form': {'type': 'rope', 'points': [0, 5, 0, 99, 5, 0], 'segments': 999}}");
    EXPECT(strstr(REFUSED(daemon.peer, "limit", "world", "clones.create", "{'name': 'set', 'count': 40000}"),
                  "particles"));
    daemon_stop(&daemon);
}
