// A bare socket to a daemon, for sending what libatoll never would.
#pragma once

#include "tests/support/daemon.h"

typedef struct {
    int socket;
    msgpack_unpacker *unpacker;
    msgpack_unpacked message;
} Wire;

Wire wire_open(const Daemon *daemon);
void wire_close(Wire *wire);

// Returns false if the daemon has closed the connection.
bool wire_send(Wire *wire, const void *bytes, size_t size);
void wire_request(Wire *wire, uint32_t id, const char *method, const char *params);

// The next whole message, which lasts until the one after, or NULL if the daemon has closed the connection.
Reply wire_receive(Wire *wire);

// Says that nothing more will be sent, and returns how many messages came before the daemon closed its side.
uint32_t wire_finish(Wire *wire);

// These append to `out`. The params are JSON in which ' stands for ".
void wire_pack_params(msgpack_sbuffer *out, const char *params);
void wire_pack_request(msgpack_sbuffer *out, uint32_t id, const char *method, const char *params);
// A request up to where its map of params begins.
void wire_pack_head(msgpack_sbuffer *out, uint32_t id, const char *method);
