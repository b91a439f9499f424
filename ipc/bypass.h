// A connection's way round its socket: the server's use of a lane. It stands in for the socket's receives and sends
// alone, so framing, limits, turns, back-pressure and gates are the connection's, as ever. The socket goes on carrying
// bells, descriptors and the news that the peer has gone.
#pragma once

#include "ipc/connection.h"
#include "ipc/lane.h"

struct Bypass {
    Lane lane;
    Connection *connection;
    int descriptor;    // of the lane's file, until the peer enters
    uint64_t from;     // the position of the first byte that is sent by the lane; UINT64_MAX until the peer enters
    const char *fault; // what the peer has done wrong, or NULL
    bool hung_up;      // the socket's input has ended
    uint32_t left;     // if so, the bytes that the lane held then, and that are still to be read
    uint32_t descriptors;

    uint32_t waits;     // since the last turn
    bool moved;         // bytes have, since it was last polled
    int64_t spin_until; // by clock_now
    bool polled;        // it is in the server's list
    LIST_ENTRY(Bypass) in_polled;
    char bells[256];
};

static inline bool bypass_is_entered(const Bypass *bypass) {
    return bypass && bypass->descriptor < 0;
}

// NULL is allowed.
void bypass_free(Bypass *bypass);

// For the peer's first bell, and whatever came with it.
void bypass_enter(Bypass *bypass, const char *bells, size_t size);

// Takes note of a finished receive on the socket.
void bypass_heard(Bypass *bypass, ssize_t result);

// These return what the socket's would: a count of bytes, or a negated errno. After -EAGAIN the connection gets a turn
// when it can go on. With -EPROTO from a receive, `fault` is set.
ssize_t bypass_receive(Bypass *bypass, struct iovec room);
ssize_t bypass_send(Bypass *bypass, const struct msghdr *message);

// Around each of the connection's turns.
void bypass_begin_turn(Bypass *bypass);
void bypass_end_turn(Bypass *bypass);

// Looks once at each lane that is being polled: it schedules those that can go on, and parks those that have been
// quiet.
void bypasses_poll(Server *server, int64_t now);
