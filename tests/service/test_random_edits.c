// Any sequence of edits keeps the daemon's promises.
#include "daemon/base/array.h"
#include "tests/service/expect.h"

// Each # stands for a digit from 0 to 2.
static const char *const edits[][2] = {
    {"body.create", "{'name': 'b#', 'position': [#, 2, 0], 'shape': " CUBE ", 'surface': 's#'}"},
    {"body.create",
     "{'name': 'b#', 'type': 'kinematic', 'colliders': [{'shape': " TRIANGLE ", 'surfaces': ['s#', 's#']}]}"},
    {"body.create", "{'name': 'b#', 'position': [0, #, 0], 'shape': " BALL ", 'lifetime': 0.#}"},
    {"body.destroy", "{'body': 'b#'}"},
    {"body.set", "{'body': 'b#', 'type': 'dynamic', 'layer': 'l#', 'unset': ['mass', 'inertia']}"},
    {"body.set", "{'body': 'b#', 'type': 'static', 'surface': 's#'}"},
    {"body.set", "{'body': 'b#', 'type': 'kinematic', 'shape': " TRIANGLE ", 'velocity': [0, #, 0]}"},
    {"body.set", "{'body': 'b#', 'enabled': false, 'ghost': true, 'mass': #}"},
    {"body.set", "{'body': 'b#', 'enabled': true, 'ghost': false, 'inertia': [[#, 0, 0], [0, 1, 0], [0, 0, 1]]}"},
    {"body.set", "{'body': 'b#', 'asleep': true, 'lifetime': 0.#5, 'expiry': 'freeze'}"},
    {"body.follow", "{'body': 'b#', 'leader': 'b#', 'offset': [#, 0, 0]}"},
    {"body.follow", "{'body': 'b#', 'look_at': 'b#'}"},
    {"body.force", "{'body': 'b#', 'force': [#, 0, 0], 'seconds': 1}"},
    {"body.drop_through", "{'body': 'b#'}"},
    {"collider.create", "{'body': 'b#', 'shape': {'type': 'sphere', 'radius': 0.#}, 'contact_tag': 't#'}"},
    {"collider.create", "{'body': 'b#', 'shape': " TRIANGLE ", 'surfaces': ['s#'], 'one_way': [0, #, 0]}"},
    {"collider.set", "{'body': 'b#', 'collider': #, 'shape': " TETRAHEDRON ", 'sensor': true}"},
    {"collider.set", "{'body': 'b#', 'collider': #, 'surface_velocity': [#, 0, 0]}"},
    {"collider.set", "{'body': 'b#', 'collider': #, 'surface': 's#', 'sensor': false, 'filter': #}"},
    {"collider.destroy", "{'body': 'b#', 'collider': #}"},
    {"surface.create", "{'name': 's#', 'friction': #, 'tags': ['x#']}"},
    {"surface.set", "{'surface': 's#', 'liquid': true, 'properties': {'p#': 1}}"},
    {"surface.destroy", "{'surface': 's#'}"},
    {"surface.destroy", "{'surface': 's#', 'replacement': 's#'}"},
    {"contact_tag.set", "{'a': 't#', 'b': 'default', 'rule': 'sensor'}"},
    {"pair.set", "{'a': 'b#', 'b': 'b#', 'collide': false}"},
    {"world.step", "{'ticks': #}"},
};

static Reply snapshot(Peer *peer) {
    return CALL(peer, "batch", "{'calls': [['world.hash'], ['world.describe'], ['surface.list'], ['layer.list']]}");
}

// Every surface that a collider names exists.
static void check_surfaces(Peer *peer, Reply bodies) {
    for (uint32_t b = 0; b < count_at(bodies, ""); b++) {
        Reply colliders = value_at(&bodies->via.array.ptr[b], "colliders");
        for (uint32_t c = 0; c < count_at(colliders, ""); c++) {
            Reply collider = &colliders->via.array.ptr[c];
            CALL(peer, "surface.get", "{'surface': '%s'}", text_at(collider, "surface").string);
            for (uint32_t m = 0; m < count_at(collider, "surfaces"); m++)
                CALL(peer, "surface.get", "{'surface': '%s'}",
                     text_at(&value_at(collider, "surfaces")->via.array.ptr[m], "").string);
        }
    }
}

TEST_ROUNDS(a_refused_edit_changes_nothing_and_no_name_or_shape_is_left_dangling, 3) {
    Random random = {(uint64_t)_i};
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic'}");
    CALL(peer, "body.create", "{'world': 'fx', 'position': [0, 3, 0], 'shape': " BALL "}");
    Reply before = snapshot(peer);
    for (int round = 0; round < 300; round++) {
        const char *const *edit = edits[random_below(&random, COUNT_OF(edits))];
        char params[512];
        snprintf(params, sizeof params, "%s", edit[1]);
        for (char *digit = params; (digit = strchr(digit, '#'));) *digit = (char)('0' + random_below(&random, 3));
        bool refused = !peer_try(peer, edit[0], "%s", params);
        Reply after = snapshot(peer);
        ck_assert_msg(!refused || msgpack_object_equal(*before, *after), "%s %s", edit[0], params);
        if (!refused && strcmp(edit[0], "surface.destroy") == 0)
            check_surfaces(peer, value_at(after, "1.result.bodies"));
        before = after;
    }
    for (int i = 0; i < 3; i++) peer_try(peer, "body.destroy", "{'body': 'b%d'}", i);
    expect_within(CALL(peer, "world.state", "{}"), "{'bodies': 2, 'colliders': 2, 'shapes': 2}");
    daemon_stop(&daemon);
}
