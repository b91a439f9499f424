// Any sequence of edits keeps the daemon's promises.
#include "tests/service/edits.h"
#include "tests/service/expect.h"

static Reply observe(Peer *peer) {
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
    Reply before = observe(peer);
    for (int round = 0; round < 300; round++) {
        Edit edit = random_edit(&random);
        bool refused = !peer_try(peer, edit.method, "%s", edit.params);
        Reply after = observe(peer);
        ck_assert_msg(!refused || msgpack_object_equal(*before, *after), "%s %s", edit.method, edit.params);
        if (!refused && strcmp(edit.method, "surface.destroy") == 0)
            check_surfaces(peer, value_at(after, "1.result.bodies"));
        before = after;
    }
    for (int i = 0; i < 3; i++) peer_try(peer, "body.destroy", "{'body': 'b%d'}", i);
    expect_within(CALL(peer, "world.state", "{}"), "{'bodies': 2, 'colliders': 2, 'shapes': 2}");
    daemon_stop(&daemon);
}
