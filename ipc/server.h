// An event loop that turns a listening socket into whole, bounded messages, and queues the replies.
//
// One and the same thread creates, runs and destroys a server, and uses its connections; only server_wake is for
// others. Handlers are called from server_run and server_destroy alone, and may use any connection_ function.
#pragma once

#include "ipc/framing.h"
#include "jobs/clock.h"

#include <stdbool.h>
#include <sys/socket.h>

typedef struct Server Server;
typedef struct Connection Connection;

enum { SERVER_MAX_UNREAD_DESCRIPTORS = 64 };

typedef enum { SERVER_IO_AUTO, SERVER_IO_URING, SERVER_IO_EPOLL } ServerIo;

typedef struct {
    FramingLimits message;
    uint32_t connections; // one more is told so through `refused`, and closed
    size_t reply_backlog; // unread bytes of replies at which a connection's messages wait
    size_t reply_limit;   // unread bytes at which one more message is refused, and one more send drops the connection
    size_t memory;        // for all buffers together; beyond it long messages are refused, and backlogs are kept short
} ServerLimits;

#define SERVER_DEFAULT_LIMITS                                                                                          \
    ((ServerLimits){.message = FRAMING_DEFAULT_LIMITS,                                                                 \
                    .connections = 1024,                                                                               \
                    .reply_backlog = 1 << 24,                                                                          \
                    .reply_limit = 1 << 28,                                                                            \
                    .memory = 1 << 30})

typedef struct {
    void *context;
    // Every connection begins with this and ends with `closed`.
    void (*opened)(void *context, Connection *connection);
    // One MessagePack value within the limits, safe for msgpack_unpack. The bytes last until the handler returns or,
    // if it holds the connection, until the release.
    void (*message)(void *context, Connection *connection, const char *bytes, size_t size);
    // The connection is about to be closed, for a reason that the handler may still send: `code` is one of the
    // protocol's. `start` is what has arrived of the offending message, perhaps nothing; it is not safe for msgpack-c.
    void (*refused)(void *context, Connection *connection, const char *code, const char *reason, const char *start,
                    size_t size);
    // The connection is freed when this returns.
    void (*closed)(void *context, Connection *connection);
    // To free a large buffer, which takes milliseconds. If it is NULL, the server does that itself.
    void (*garbage)(void *context, void *memory);
    // Whether a large buffer may grow by so much; with 0, whether a long backlog of replies may go on growing. If it is
    // NULL, only `memory` decides.
    bool (*affords)(void *context, size_t bytes);
} ServerHandlers;

// `listener` is a listening socket, which stays the caller's. SERVER_IO_AUTO takes epoll where io_uring is forbidden or
// too old. Returns NULL, with errno, on failure.
Server *server_create(int listener, ServerIo io, const ServerLimits *limits, const ServerHandlers *handlers);

// Sends what replies the sockets will take at once, and closes every connection, held ones too.
void server_destroy(Server *server);

// "uring" or "epoll".
const char *server_io_name(const Server *server);

// One round: sleeps until there is work, a wake or `deadline` (by clock_now, or CLOCK_NEVER), gives connections a short
// turn each, sends their replies and returns the number of messages delivered. Call it in a loop: it may return early.
// It starts no message after the deadline, except that every round may work for a quarter of a millisecond, so that
// a caller who is always late still serves its clients.
size_t server_run(Server *server, int64_t deadline);

// From this time on, by clock_now, connections that yield get no turn: nothing of theirs is delivered, and no send or
// receive is started. That lasts until a later time is set, or CLOCK_NEVER, which it is at first.
void server_set_curfew(Server *server, int64_t time);

// Makes the running or the next server_run return without sleeping. Safe from any thread and from a signal handler.
void server_wake(Server *server);

// A pointer of the caller's, at first NULL.
void connection_set_data(Connection *connection, void *data);
void *connection_data(const Connection *connection);

// The values and keys in the message that was last delivered.
size_t connection_message_values(const Connection *connection);

// Queues a copy of the bytes, which goes out in the running or the next round. To a peer that has gone it does nothing.
void connection_send(Connection *connection, const char *bytes, size_t size);

// The same without the copy, for many bytes from malloc, which it takes over.
void connection_hand_over(Connection *connection, char *bytes, size_t size);

// As connection_send, with a duplicate of `descriptor` on the first byte. Returns false, having queued nothing, if the
// process is out of descriptors, or the peer has been sent SERVER_MAX_UNREAD_DESCRIPTORS since it last had nothing left
// to read.
bool connection_send_descriptor(Connection *connection, const char *bytes, size_t size, int descriptor);

// Makes a lane for it, in place of any that it has not entered, and lends the descriptor to send to the peer. If that
// enters, the connection's bytes go by the lane from then on, and nothing else changes. On failure it returns a negated
// errno: EEXIST if it has entered one, and ENOBUFS at the limit of memory.
int connection_offer_lane(Connection *connection);

// Bytes that are queued for it, and that the socket or the lane has yet to take. server_run returns once a send
// completes.
size_t connection_backlog(const Connection *connection);

// The bytes that have been queued for it, in all.
uint64_t connection_position(const Connection *connection);
// No byte from this position on, which none that is being sent has reached, goes out until the gate is opened. Of
// several positions the lowest holds.
void connection_lower_gate(Connection *connection, uint64_t position);
void connection_open_gate(Connection *connection);

// From now on it is subject to the curfew.
void connection_yield(Connection *connection);

// While a connection is held, none of its messages is delivered and it is not closed, even if its peer goes: the
// pointer stays good until the release. Sends still go out. Holds do not nest.
void connection_hold(Connection *connection);
void connection_release(Connection *connection);

// Whether the peer has closed both ways, so that no reply can reach it. What it had sent is still delivered. A peer
// that has only finished writing has not gone. It costs a system call.
bool connection_gone(const Connection *connection);

// The peer's process, user and group when it connected. The pid is 0 for one in another namespace.
struct ucred connection_peer(const Connection *connection);
// Whether that group, or one of its supplementary groups, was this one.
bool connection_peer_in_group(const Connection *connection, gid_t group);

// Tells the `refused` handler why, and closes the connection.
void connection_refuse(Connection *connection, const char *code, const char *reason);

// Delivers no more of its messages, and closes it once its replies are out.
void connection_close(Connection *connection);
// The same without waiting for them.
void connection_abandon(Connection *connection);
