#include "tests/daemon/wire.h"

#include "ipc/json.h"
#include "ipc/message.h"
#include "ipc/socket.h"

#include <sys/socket.h>
#include <unistd.h>

enum { READ_SIZE = 1 << 16 };

Wire wire_open(const Daemon *daemon) {
    SocketError error;
    Wire wire = {.socket = socket_connect(daemon->socket, &error), .unpacker = msgpack_unpacker_new(READ_SIZE)};
    if (wire.socket < 0) ck_abort_msg("%s", error.message);
    return wire;
}

void wire_close(Wire *wire) {
    close(wire->socket);
    msgpack_unpacked_destroy(&wire->message);
    msgpack_unpacker_free(wire->unpacker);
}

bool wire_send(Wire *wire, const void *bytes, size_t size) {
    for (size_t at = 0; at < size;) {
        ssize_t sent = send(wire->socket, (const char *)bytes + at, size - at, MSG_NOSIGNAL);
        if (sent < 0) return false;
        at += (size_t)sent;
    }
    return true;
}

void wire_request(Wire *wire, uint32_t id, const char *method, const char *params) {
    msgpack_sbuffer request = {0};
    wire_pack_request(&request, id, method, params);
    EXPECT(wire_send(wire, request.data, request.size));
    msgpack_sbuffer_destroy(&request);
}

Reply wire_receive(Wire *wire) {
    for (;;) {
        msgpack_unpack_return status = msgpack_unpacker_next(wire->unpacker, &wire->message);
        if (status == MSGPACK_UNPACK_SUCCESS) return &wire->message.data;
        EXPECT(status == MSGPACK_UNPACK_CONTINUE && msgpack_unpacker_reserve_buffer(wire->unpacker, READ_SIZE));
        ssize_t got = recv(wire->socket, msgpack_unpacker_buffer(wire->unpacker), READ_SIZE, 0);
        if (got <= 0) return NULL;
        msgpack_unpacker_buffer_consumed(wire->unpacker, (size_t)got);
    }
}

uint32_t wire_finish(Wire *wire) {
    shutdown(wire->socket, SHUT_WR);
    uint32_t count = 0;
    while (wire_receive(wire)) count++;
    return count;
}

void wire_pack_params(msgpack_sbuffer *out, const char *params) {
    char *json = strdup(params);
    if (!json) abort();
    for (char *quote = json; (quote = strchr(quote, '\''));) *quote = '"';
    JsonError error;
    if (!json_to_msgpack(json, strlen(json), out, &error)) ck_abort_msg("%s, in %.200s", error.message, params);
    free(json);
}

void wire_pack_head(msgpack_sbuffer *out, uint32_t id, const char *method) {
    msgpack_packer packer = {out, msgpack_sbuffer_write};
    msgpack_pack_array(&packer, 4);
    msgpack_pack_int(&packer, 0);
    msgpack_pack_uint32(&packer, id);
    message_pack_string(&packer, method);
    msgpack_pack_array(&packer, 1);
}

void wire_pack_request(msgpack_sbuffer *out, uint32_t id, const char *method, const char *params) {
    wire_pack_head(out, id, method);
    wire_pack_params(out, params);
}
