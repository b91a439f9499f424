#include "tests/service/fixtures.h"

#include "ipc/json.h"
#include "ipc/socket.h"

#include <unistd.h>

Daemon start_yard(void) {
    Daemon daemon = daemon_start("--paused --threads 1");
    CALL(daemon.peer, "world.load",
         "{'scene': {'bodies': [{'name': 'ground', 'type': 'static', 'position': [0, -1, 0],"
         " 'shape': {'type': 'box', 'half_extents': [50, 1, 50]}},"
         " {'name': 'crate', 'position': [0, 0.5, 0], 'mass': 10, 'shape': " CUBE "}]}}");
    return daemon;
}

double body_number(Peer *peer, const char *world, const char *body, const char *path) {
    return number_at(CALL(peer, "body.get", "{'world': '%s', 'body': '%s'}", world, body), path);
}

unsigned long long state_integer(Peer *peer, const char *world, const char *key) {
    return integer_at(CALL(peer, "world.state", "{'world': '%s'}", world), key);
}

void expect_same_state(Peer *peer, Reply before) {
    Reply now = CALL(peer, "world.state", "{}");
    EXPECT(now->via.map.size == before->via.map.size);
    for (uint32_t i = 0; i < now->via.map.size; i++) {
        const msgpack_object *value = &now->via.map.ptr[i].val;
        EXPECT(value == value_at(now, "rejected") || msgpack_object_equal(*value, before->via.map.ptr[i].val));
    }
}

Reply ray_down(Peer *peer, const char *world, double x) {
    return CALL(peer, "query.ray", "{'world': '%s', 'origin': [%g, 50, 0], 'direction': [0, -3, 0]}", world, x);
}

void await_state(Peer *peer, const char *world, const char *key, double least) {
    while (number_at(CALL(peer, "world.state", "{'world': '%s'}", world), key) < least) usleep(1000);
}

char *repeat_json(const char *item, uint32_t count) {
    char *json = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&json, &size);
    for (uint32_t i = 0; i < count; i++) {
        if (i > 0) fputc(',', file);
        for (const char *letter = item; *letter; letter++) {
            if (*letter == '#')
                fprintf(file, "%u", i);
            else
                fputc(*letter, file);
        }
    }
    fclose(file);
    return json;
}

msgpack_sbuffer pack_json(const char *json) {
    char *text = strdup(json);
    if (!text) abort();
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    msgpack_sbuffer bytes = {0};
    JsonError error;
    ck_assert_msg(json_to_msgpack(text, strlen(text), &bytes, &error), "%s", error.message);
    free(text);
    return bytes;
}

void pipe_open(Pipe *pipe, const Daemon *daemon) {
    SocketError error;
    pipe->socket = socket_connect(daemon->socket, &error);
    EXPECT(pipe->socket >= 0 && msgpack_unpacker_init(&pipe->unpacker, MSGPACK_UNPACKER_INIT_BUFFER_SIZE));
    msgpack_unpacked_init(&pipe->last);
}

void pipe_send(Pipe *pipe, const char *json) {
    msgpack_sbuffer bytes = pack_json(json);
    EXPECT(write(pipe->socket, bytes.data, bytes.size) == (ssize_t)bytes.size);
    msgpack_sbuffer_destroy(&bytes);
}

Reply pipe_receive(Pipe *pipe) {
    enum { BLOCK = 1 << 16 };
    while (msgpack_unpacker_next(&pipe->unpacker, &pipe->last) != MSGPACK_UNPACK_SUCCESS) {
        EXPECT(msgpack_unpacker_reserve_buffer(&pipe->unpacker, BLOCK));
        ssize_t size = read(pipe->socket, msgpack_unpacker_buffer(&pipe->unpacker), BLOCK);
        EXPECT(size > 0);
        msgpack_unpacker_buffer_consumed(&pipe->unpacker, (size_t)size);
    }
    return &pipe->last.data;
}

void pipe_close(Pipe *pipe) {
    msgpack_unpacked_destroy(&pipe->last);
    msgpack_unpacker_destroy(&pipe->unpacker);
    close(pipe->socket);
}
