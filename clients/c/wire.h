// A client's socket, as whole messages. A timeout loses nothing in either direction: the next use carries on.
#pragma once

#include "clients/c/atoll.h"
#include "ipc/framing.h"

#include <msgpack.h>

typedef struct {
    int socket;
    bool ended;

    msgpack_sbuffer out; // append requests here
    size_t sent;

    char *in;
    size_t start, end, capacity; // [start, end) is not yet given out
    Framing framing;
    int descriptor; // the last that came, until it is taken
} Wire;

Wire wire_open(int socket);
void wire_close(Wire *wire);

// Sends what is queued, until a whole message has come. That lasts until the next call.
AtollStatus wire_next(Wire *wire, int64_t deadline, AtollBytes *message, AtollError *error);

// The last descriptor that came, or -1. It becomes the caller's.
int wire_take_descriptor(Wire *wire);

// False once the daemon has closed its end.
bool wire_is_open(const Wire *wire);
