// What server.c, connection.c and bypass.c share. Users of the server include ipc/server.h.
#pragma once

#include "ipc/io.h"
#include "ipc/outbox.h"
#include "ipc/server.h"

#include <sys/queue.h>

typedef struct Bypass Bypass;

// Bytes received: [start, end) are not yet delivered.
typedef struct {
    char *bytes;
    size_t start, end, capacity;
    Framing framing;    // of the message at `start`
    size_t last_values; // in the one before it
    bool ended;         // no more will come
} Inbox;

struct Connection {
    IoChannel channel; // first, so that a completion leads back here
    Server *server;
    void *data;
    Inbox inbox;
    Outbox outbox;
    Bypass *bypass;              // NULL until it is offered a lane
    uint64_t gate;               // the position from which nothing is sent
    uint32_t unread_descriptors; // at most this many are queued or in the socket

    bool held;
    bool stalled; // its messages wait for its replies to be read
    bool closing; // no more messages are delivered
    bool parting; // it is being told why it is closed, which no limit may prevent
    bool deaf;    // no more replies are sent
    bool due;     // it is in the server's queue, or among those that are put off
    bool yields;  // to the curfew
    TAILQ_ENTRY(Connection) in_queue;
    LIST_ENTRY(Connection) in_all;
};

struct Server {
    ServerLimits limits;
    ServerHandlers handlers;
    Io *io;
    IoChannel listener, bell;
    int spare;            // a descriptor to give up, so that a client can be told that there are none left
    int64_t accept_after; // when to try the listener again, if it is not being watched

    LIST_HEAD(, Connection) all;
    TAILQ_HEAD(, Connection) queue;   // those that are due a turn
    TAILQ_HEAD(, Connection) put_off; // those that were, until the curfew is over
    int64_t curfew;
    uint32_t connection_count, due_count;
    size_t memory; // in inboxes, outboxes and lanes

    LIST_HEAD(, Bypass) polled; // the lanes that are waited for, and not parked
    uint32_t lane_count;
    int64_t calm_until; // no lane is spun for
    int64_t next_look;  // until then, a busy loop with lanes does not ask the kernel about its sockets
};

// Whether its buffers may grow by so much.
bool server_affords(const Server *server, size_t bytes);

// Makes it due a turn.
void connection_schedule(Connection *connection);

// Takes over the descriptor. Returns NULL if memory has run out.
Connection *connection_open(Server *server, int descriptor);

// Takes note of a finished operation.
void connection_completed(Connection *connection, IoOperation operation, ssize_t result);

// Gives the first connection in the queue its turn: delivers its messages, starting none but the first after `until`,
// and starts its next send and receive. It frees one that is finished. Returns the number of messages.
size_t connection_take_turn(Server *server, int64_t until);
