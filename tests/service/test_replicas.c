// A replica in one daemon follows a world in another.
#include "daemon/service/replica/delta.h"
#include "tests/service/replicas.h"

static void expect_same(Reply a, Reply b, const char *key) {
    Reply first = value_at(a, key), second = value_at(b, key);
    ck_assert_msg(first && second ? msgpack_object_equal(*first, *second) : first == second, "%s differs", key);
}

TEST(a_replica_has_its_sources_bodies_shapes_and_surfaces) {
    Daemon server = start_server(), player = start_player();
    CALL(server.peer, "body.destroy", "{'body': 'crate'}");
    unsigned long long id = integer_at(CALL(server.peer, "body.create", "{'name': 'again', 'ghost': true}"), "id");
    EXPECT(flag_at(catch_up(server.peer, player.peer, &(ReplyText){0}, ""), "whole"));
    EXPECT(text_at_is(CALL(player.peer, "body.get", "{'world': 'mirror', 'body': %llu}", id), "name", "again"));
    static const char *const names[] = {"level", "prop", "again"};
    static const char *const keys[] = {"id", "position", "layer", "ghost", "user_id", "user_data", "mass", "velocity"};
    for (size_t i = 0; i < 3; i++) {
        Reply a = CALL(server.peer, "body.get", "{'body': '%s'}", names[i]);
        Reply b = CALL(player.peer, "body.get", "{'world': 'mirror', 'body': '%s'}", names[i]);
        for (size_t k = 0; k < sizeof keys / sizeof *keys; k++) expect_same(a, b, keys[k]);
        EXPECT(count_at(a, "colliders") == count_at(b, "colliders"));
        for (uint32_t c = 0; c < count_at(a, "colliders"); c++) {
            Reply x = &value_at(a, "colliders")->via.array.ptr[c], y = &value_at(b, "colliders")->via.array.ptr[c];
            // The first entry is the shape's id, which is the replica's own.
            for (uint32_t k = 1; k < x->via.map.size; k++)
                EXPECT(msgpack_object_equal(x->via.map.ptr[k].val, y->via.map.ptr[k].val));
            x = CALL(server.peer, "shape.get", "{'shape': %llu}", integer_at(x, "shape"));
            y = CALL(player.peer, "shape.get", "{'world': 'mirror', 'shape': %llu}", integer_at(y, "shape"));
            static const char *const parts[] = {"type", "bounds", "vertices", "heights", "holes", "materials"};
            for (size_t k = 0; k < sizeof parts / sizeof *parts; k++) expect_same(x, y, parts[k]);
        }
    }
    expect_same(CALL(server.peer, "surface.list", "{}"), CALL(player.peer, "surface.list", "{'world': 'mirror'}"), "");
    expect_same(CALL(server.peer, "layer.list", "{}"), CALL(player.peer, "layer.list", "{'world': 'mirror'}"), "");
    expect_same(CALL(server.peer, "contact_tag.list", "{}"),
                CALL(player.peer, "contact_tag.list", "{'world': 'mirror'}"), "");
    expect_same(ray_down(server.peer, "main", 4.2), ray_down(player.peer, "mirror", 4.2), "body");
    daemon_stop(&server);
    daemon_stop(&player);
}

static size_t size_of(Reply delta) {
    return object_text(value_at(delta, "delta")).size;
}

TEST(a_delta_holds_only_what_has_changed_and_changes_nothing) {
    Daemon server = start_server(), player = start_player();
    ReplyText cursor = {0};
    CALL(server.peer, "world.step", "{'ticks': 60}");
    Reply hash = CALL(server.peer, "world.hash", "{}");
    Peer *observer = peer_connect(&server, "observer");
    catch_up(observer, player.peer, &cursor, "");
    expect_same(hash, CALL(server.peer, "world.hash", "{}"), "hash");
    size_t empty = size_of(catch_up(observer, player.peer, &cursor, ""));
    CALL(server.peer, "world.step", "{}");
    Reply delta = catch_up(observer, player.peer, &cursor, "");
    EXPECT(integer_at(delta, "bodies") == 1 && empty < 56 && size_of(delta) - empty < 32);
    // A change that leaves the shapes alone does not send them again.
    CALL(server.peer, "collider.set", "{'body': 'level', 'collider': 0, 'surface_velocity': [2, 0, 0]}");
    EXPECT(size_of(catch_up(observer, player.peer, &cursor, "")) - empty < 128);
    EXPECT(body_number(player.peer, "mirror", "level", "colliders.0.surface_velocity.0") == 2);
    CALL(server.peer, "surface.set", "{'surface': 'ice', 'friction': 0.25}");
    catch_up(observer, player.peer, &cursor, "");
    EXPECT(number_at(CALL(player.peer, "surface.get", "{'world': 'mirror', 'surface': 'ice'}"), "friction") == 0.25);
    peer_close(observer);
    daemon_stop(&server);
    daemon_stop(&player);
}

// That decides whether it is applied off the loop.
TEST(a_glance_tells_whether_a_delta_has_shapes) {
    Daemon server = start_server();
    Reply first = CALL(server.peer, "world.delta", "{}");
    CALL(server.peer, "body.set", "{'body': 'prop', 'name': 'thing'}");
    ReplyText cursor = text_at(first, "cursor");
    Text whole = object_text(value_at(first, "delta"));
    Text next = object_text(value_at(delta_since(server.peer, &cursor, ""), "delta"));
    EXPECT(delta_has_shapes(whole.data, whole.size) && !delta_has_shapes(next.data, next.size));
    for (size_t size = 0; size < 64; size++) EXPECT(!delta_has_shapes(whole.data, size));
    daemon_stop(&server);
}

TEST(a_replica_extrapolates_for_a_quarter_of_a_second_unless_its_source_is_paused) {
    Daemon server = start_server(), player = start_player();
    ReplyText cursor = {0};
    CALL(server.peer, "world.settings", "{'gravity': [0, 0, 0], 'tick_rate': 100}");
    CALL(server.peer, "body.set",
         "{'body': 'crate', 'position': [0, 9, 0], 'centre_of_mass': [0.4, 0, 0], 'velocity': [8, 0, 0],"
         " 'angular_velocity': [0, 0, 2]}");
    catch_up(server.peer, player.peer, &cursor, "");
    CALL(server.peer, "world.step", "{'ticks': 25}");
    CALL(player.peer, "world.step", "{'world': 'mirror', 'ticks': 60}");
    static const char *const paths[] = {"position.0", "position.1", "rotation.2"};
    for (size_t i = 0; i < 3; i++)
        EXPECT_NEAR(body_number(player.peer, "mirror", "crate", paths[i]),
                    body_number(server.peer, "main", "crate", paths[i]), 2e-3);
    for (int i = 0; i < 2; i++) {
        catch_up(server.peer, player.peer, &cursor, "");
        CALL(player.peer, "world.step", "{'world': 'mirror', 'ticks': 10}");
    }
    EXPECT_NEAR(body_number(player.peer, "mirror", "crate", paths[0]),
                body_number(server.peer, "main", "crate", paths[0]), 1e-3);
    daemon_stop(&server);
    daemon_stop(&player);
}

TEST(a_replica_is_a_parent_and_follows_a_restore_with_a_fresh_start) {
    Daemon server = start_server(), player = start_player();
    ReplyText cursor = {0};
    CALL(server.peer, "snapshot.take", "{'name': 'start'}");
    CALL(player.peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic', 'parent': 'mirror'}");
    CALL(server.peer, "body.set", "{'body': 'crate', 'type': 'kinematic', 'velocity': [0, 1, 0]}");
    catch_up(server.peer, player.peer, &cursor, "");
    CALL(player.peer, "body.create", "{'world': 'fx', 'name': 'bit', 'position': [0, 1.5, 0], 'shape': " CUBE "}");
    for (int i = 0; i < 10; i++) {
        CALL(server.peer, "world.step", "{'ticks': 6}");
        CALL(player.peer, "world.step", "{'world': 'mirror', 'ticks': 6}");
        catch_up(server.peer, player.peer, &cursor, "");
    }
    EXPECT_NEAR(body_number(player.peer, "fx", "bit", "position.1"), 2.5, 0.02);

    CALL(server.peer, "body.create", "{'name': 'later'}");
    Reply late = catch_up(server.peer, player.peer, &(ReplyText){0}, "");
    Reply before = CALL(player.peer, "world.state", "{'world': 'mirror'}");
    CALL(server.peer, "snapshot.restore", "{'name': 'start'}");
    EXPECT(flag_at(catch_up(server.peer, player.peer, &cursor, ""), "whole"));
    EXPECT(text_at_is(apply_delta(player.peer, late), "outcome", "old"));
    EXPECT(state_integer(player.peer, "mirror", "epoch") > integer_at(before, "epoch"));
    REFUSED(player.peer, "not_found", "body", "body.get", "{'world': 'mirror', 'body': 'later'}");
    REFUSED(player.peer, "stale", "since", "world.describe", "{'world': 'mirror', 'since': %llu}",
            integer_at(before, "revision"));
    CALL(player.peer, "world.step", "{'world': 'mirror', 'ticks': 90}");
    EXPECT_NEAR(body_number(player.peer, "fx", "bit", "position.1"), 1.5, 0.02);
    daemon_stop(&server);
    daemon_stop(&player);
}

TEST(a_body_that_leaves_and_comes_back_is_not_described_as_removed) {
    Daemon server = start_server(), player = start_player();
    ReplyText cursor = {0};
    const char *near = ", 'region': [[-1, 0, -1], [1, 1, 1]]", *far = ", 'region': [[900, 0, 0], [901, 1, 1]]";
    catch_up(server.peer, player.peer, &cursor, near);
    unsigned long long revision = state_integer(player.peer, "mirror", "revision");
    catch_up(server.peer, player.peer, &cursor, far);
    EXPECT(state_integer(player.peer, "mirror", "bodies") == 0);
    catch_up(server.peer, player.peer, &cursor, near);
    Reply page = CALL(player.peer, "world.describe", "{'world': 'mirror', 'since': %llu}", revision);
    EXPECT(count_at(page, "bodies") == 2 && count_at(page, "removed.bodies") == 0);
    daemon_stop(&server);
    daemon_stop(&player);
}

TEST(misuse_is_refused) {
    Daemon server = start_server(), player = start_player();
    Peer *peer = player.peer;
    REFUSED(peer, "denied", "", "body.create", "{'world': 'mirror'}");
    REFUSED(peer, "denied", "", "world.settings", "{'world': 'mirror', 'tick_rate': 5}");
    REFUSED(peer, "denied", "", "snapshot.take", "{'world': 'mirror', 'name': 'a'}");
    REFUSED(peer, "invalid", "world", "snapshot.export", "{'world': 'mirror'}");
    REFUSED(peer, "invalid", "world", "world.apply", "{'delta': 'AAAA'}");
    EXPECT(strstr(REFUSED(peer, "invalid", "delta", "world.apply", "{'world': 'mirror', 'delta': [2, 0, 0, 0, 0, 0]}"),
                  "format 2"));
    REFUSED(peer, "invalid", "since", "world.delta", "{'since': 'yesterday'}");
    REFUSED(peer, "invalid", "region", "world.delta", "{'region': [[0, 0, 0], [1, -1, 1]]}");
    CALL(peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic'}");
    REFUSED(peer, "invalid", "world", "world.delta", "{'world': 'fx'}");

    Reply first = CALL(server.peer, "world.delta", "{}");
    ReplyText unseen = text_at(first, "cursor");
    EXPECT(text_at_is(apply_delta(peer, delta_since(server.peer, &unseen, "")), "outcome", "ahead"));
    CALL(peer, "world.destroy", "{'world': 'mirror'}");
    CALL(peer, "world.create", "{'name': 'mirror', 'kind': 'replica', 'budget': 3}");
    Text bytes = object_text(value_at(first, "delta"));
    peer_expect_refusal(peer, apply_bytes(peer, bytes.data, bytes.size), "limit", "delta", __FILE__, __LINE__);
    daemon_stop(&server);
    daemon_stop(&player);
}
