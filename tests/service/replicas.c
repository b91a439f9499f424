#include "tests/service/replicas.h"

#include "schemas/pack.h"

Daemon start_player(void) {
    Daemon daemon = daemon_start("--paused --threads 1");
    CALL(daemon.peer, "world.create", "{'name': 'mirror', 'kind': 'replica', 'paused': true, 'budget': 5000}");
    return daemon;
}

Daemon start_server(void) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "surface.create", "{'name': 'ice', 'friction': 0.1, 'tags': ['cold'], 'properties': {'hardness': 2}}");
    CALL(peer, "layer.set", "{'a': 'props', 'b': 'debris', 'collide': false}");
    CALL(peer, "contact_tag.set", "{'a': 'net', 'b': 'dust', 'rule': 'ignore'}");
    CALL(peer, "body.create",
         "{'name': 'level', 'type': 'static', 'position': [0.1, 3, 30], 'rotation': [0, 1, 0, 9], 'colliders': ["
         "{'shape': " TRIANGLE ", 'surfaces': ['ice'], 'one_way': [0, 1, 0], 'surface_velocity': [1, 0, 0]},"
         "{'shape': {'type': 'heightfield', 'rows': 2, 'columns': 3, 'spacing': [1, 2], 'heights': [0, 1, 0, 0, 0, 2],"
         " 'holes': [1, 0, 0, 0, 0, 0], 'materials': [0, 1, 1, 0, 1, 1]}, 'contact_tag': 'net', 'groups': 6}]}");
    CALL(peer, "body.create",
         "{'name': 'prop', 'position': [4, 30, 0], 'velocity': [1, 2, 3], 'angular_velocity': [3, 2, 1], 'user_id': 7,"
         " 'layer': 'props', 'user_data': {'model': ['a', 1]}, 'colliders': [{'shape': " TETRAHEDRON ", 'density': 50},"
         "{'shape': {'type': 'capsule', 'radius': 0.1, 'half_height': 0.3}, 'position': [1, 0, 0], 'user_id': 9},"
         "{'shape': {'type': 'cylinder', 'radius': 0.2, 'half_height': 0.4}, 'rotation': [1, 0, 0, 1], 'layer': "
         "'debris'},"
         "{'shape': " BALL ", 'sensor': true, 'surface': 'ice', 'channels': ['view']}]}");
    return daemon;
}

Reply apply_bytes(Peer *player, const char *bytes, size_t size) {
    msgpack_sbuffer params = {0};
    msgpack_packer out = {&params, msgpack_sbuffer_write};
    msgpack_pack_map(&out, 2);
    put_string(&out, "world", "mirror");
    pack_string(&out, "delta");
    msgpack_pack_bin_with_body(&out, bytes, size);
    Reply reply = peer_try_packed(player, "world.apply", &params);
    msgpack_sbuffer_destroy(&params);
    return reply;
}

Reply apply_delta(Peer *player, Reply delta) {
    Text bytes = object_text(value_at(delta, "delta"));
    return peer_expect_result(player, apply_bytes(player, bytes.data, bytes.size), __FILE__, __LINE__);
}

Reply delta_since(Peer *server, const ReplyText *cursor, const char *more) {
    return cursor->string[0] ? CALL(server, "world.delta", "{'since': '%s'%s}", cursor->string, more)
                             : CALL(server, "world.delta", "{'since': null%s}", more);
}

Reply catch_up(Peer *server, Peer *player, ReplyText *cursor, const char *more) {
    Reply delta = delta_since(server, cursor, more), applied = apply_delta(player, delta);
    *cursor = text_at(applied, "cursor");
    EXPECT(text_at_is(applied, "outcome", "applied") && text_at_is(delta, "cursor", cursor->string));
    return delta;
}
