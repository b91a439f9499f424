// A client's socket or lane, as whole messages. A timeout loses nothing in either direction: the next use carries on.
#pragma once

#include "clients/c/atoll.h"
#include "ipc/framing.h"
#include "ipc/lane.h"

#include <msgpack.h>

typedef struct {
    int socket;
    bool ended;
    bool refused_more; // the socket has, so requests are dropped

    msgpack_sbuffer out; // append requests here
    size_t sent;

    char *in;
    size_t start, end, capacity; // [start, end) is not yet given out
    Framing framing;
    int descriptor; // the last that came, until it is taken

    Lane lane;            // once it has one, requests wait for the daemon's first bell
    bool in_lane;         // that has come, and the socket carries no more messages
    bool hung_up;         // the socket has ended since, though the lane may still hold replies
    uint32_t descriptors; // the daemon's count of them, when the socket was last emptied
    int64_t next_look;    // when a flush is next to look for the socket's end
} Wire;

Wire wire_open(int socket);
void wire_close(Wire *wire);

// Sends what is queued, until a whole message has come. That lasts until the next call.
AtollStatus wire_next(Wire *wire, int64_t deadline, AtollBytes *message, AtollError *error);

// The same, but it also returns once nothing is left to send, with an empty message.
AtollStatus wire_flush(Wire *wire, int64_t deadline, AtollBytes *message, AtollError *error);

// Moves to the lane in a file, whose descriptor stays the caller's. Nothing may be queued.
AtollStatus wire_enter_lane(Wire *wire, int descriptor, AtollError *error);

// The last descriptor that came, or -1. It becomes the caller's.
int wire_take_descriptor(Wire *wire);

// False once the daemon has closed its end.
bool wire_is_open(const Wire *wire);
