#include "ipc/connection.h"

#include "ipc/buffer.h"
#include "ipc/bypass.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/sockios.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    FIRST_INBOX = 1 << 12,
    // What any connection may keep in each direction, however short memory is. No more is received at once, which
    // bounds the scanning in a turn.
    ALLOWANCE = 1 << 16,
};

void connection_schedule(Connection *connection) {
    if (connection->due) return;
    connection->due = true;
    connection->server->due_count++;
    TAILQ_INSERT_TAIL(&connection->server->queue, connection, in_queue);
}

static void connection_unschedule(Connection *connection) {
    if (!connection->due) return;
    connection->due = false;
    connection->server->due_count--;
    TAILQ_REMOVE(&connection->server->queue, connection, in_queue);
}

Connection *connection_open(Server *server, int descriptor) {
    Connection *connection = calloc(1, sizeof *connection);
    char *bytes = malloc(FIRST_INBOX);
    if (!connection || !bytes) {
        free(connection);
        free(bytes);
        close(descriptor);
        return NULL;
    }
    connection->channel.descriptor = descriptor;
    connection->server = server;
    connection->gate = UINT64_MAX;
    connection->inbox = (Inbox){.bytes = bytes, .capacity = FIRST_INBOX};
    connection->outbox = (Outbox){.release = server->handlers.garbage, .context = server->handlers.context};
    LIST_INSERT_HEAD(&server->all, connection, in_all);
    server->connection_count++;
    server->memory += FIRST_INBOX;
    connection_schedule(connection);
    server->handlers.opened(server->handlers.context, connection);
    return connection;
}

static void inbox_free_bytes(const Inbox *inbox, const Server *server) {
    if (inbox->capacity > ALLOWANCE && server->handlers.garbage)
        server->handlers.garbage(server->handlers.context, inbox->bytes);
    else
        free(inbox->bytes);
}

static void connection_free(Connection *connection) {
    Server *server = connection->server;
    connection->deaf = true;
    server->handlers.closed(server->handlers.context, connection);
    connection_unschedule(connection);
    LIST_REMOVE(connection, in_all);
    server->connection_count--;
    server->memory -= connection->inbox.capacity;
    server->io->close(server->io, &connection->channel);
    inbox_free_bytes(&connection->inbox, server);
    bypass_free(connection->bypass);
    free(connection);
}

bool server_affords(const Server *server, size_t bytes) {
    return server->memory + bytes <= server->limits.memory &&
           (!server->handlers.affords || server->handlers.affords(server->handlers.context, bytes));
}

// Sending

static bool connection_is_backed_up(const Connection *connection) {
    const Server *server = connection->server;
    return connection->outbox.size >= server->limits.reply_backlog ||
           (connection->outbox.size >= ALLOWANCE && !server_affords(server, 0));
}

// With `owned`, which is then the same as `bytes`, they are not copied.
static bool connection_queue(Connection *connection, const char *bytes, char *owned, size_t size, int descriptor) {
    if (connection->deaf || size == 0) return false;
    Outbox *outbox = &connection->outbox;
    size_t memory = outbox->memory;
    if ((outbox->size >= connection->server->limits.reply_limit && !connection->parting) ||
        !(owned ? outbox_take(outbox, owned, size) : outbox_add(outbox, bytes, size, descriptor))) {
        connection_abandon(connection);
        return false;
    }
    connection->server->memory += outbox->memory - memory;
    if (!connection->channel.busy[IO_SEND]) connection_schedule(connection);
    return true;
}

void connection_hand_over(Connection *connection, char *bytes, size_t size) {
    if (!connection_queue(connection, bytes, bytes, size, -1)) free(bytes);
}

void connection_send(Connection *connection, const char *bytes, size_t size) {
    connection_queue(connection, bytes, NULL, size, -1);
}

// The kernel caps the descriptors in flight for a whole user, so one client that never reads could use up everyone's.
bool connection_send_descriptor(Connection *connection, const char *bytes, size_t size, int descriptor) {
    int unread;
    if (connection->outbox.descriptors == 0 && ioctl(connection->channel.descriptor, SIOCOUTQ, &unread) == 0 &&
        unread == 0)
        connection->unread_descriptors = 0;
    if (connection->unread_descriptors == SERVER_MAX_UNREAD_DESCRIPTORS) return false;
    int duplicate = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    if (duplicate < 0) return false;
    if (connection_queue(connection, bytes, NULL, size, duplicate))
        connection->unread_descriptors++;
    else
        close(duplicate);
    return true;
}

size_t connection_backlog(const Connection *connection) {
    return connection->outbox.size;
}

uint64_t connection_position(const Connection *connection) {
    return connection->outbox.sent + connection->outbox.size;
}

void connection_lower_gate(Connection *connection, uint64_t position) {
    if (position < connection->gate) connection->gate = position;
}

void connection_open_gate(Connection *connection) {
    connection->gate = UINT64_MAX;
    if (!connection->channel.busy[IO_SEND]) connection_schedule(connection);
}

static void connection_sent(Connection *connection, ssize_t result) {
    Outbox *outbox = &connection->outbox;
    size_t memory = outbox->memory;
    if (result >= 0)
        outbox_consume(outbox, (size_t)result);
    else if (result == -ETOOMANYREFS) // the reply goes again without its descriptor
        outbox_consume(outbox, 0);
    else if (result == -EPIPE || result == -ECONNRESET) // its commands still count
        connection->deaf = true;
    else if (result != -EINTR && result != -EAGAIN)
        connection_abandon(connection);
    connection->server->memory -= memory - outbox->memory;
    if (outbox->size > 0 || connection->stalled || connection->closing) connection_schedule(connection);
}

static void connection_start_send(Connection *connection) {
    Server *server = connection->server;
    if (connection->channel.busy[IO_SEND] || connection->outbox.size == 0) return;
    if (connection->deaf) {
        server->memory -= connection->outbox.memory;
        outbox_clear(&connection->outbox);
        if (connection->stalled) connection_schedule(connection);
        return;
    }
    uint64_t sent = connection->outbox.sent, end = connection->gate;
    if (sent >= end) return;
    uint64_t lane_from = connection->bypass ? connection->bypass->from : UINT64_MAX;
    if (sent < lane_from && lane_from < end) end = lane_from;
    connection->channel.message = outbox_message(&connection->outbox, end - sent);
    if (sent < lane_from) {
        server->io->start(server->io, &connection->channel, IO_SEND);
        return;
    }
    ssize_t result = bypass_send(connection->bypass, &connection->channel.message);
    if (result != -EAGAIN) connection_sent(connection, result);
}

// Receiving

static bool inbox_resize(Inbox *inbox, Server *server, size_t capacity) {
    size_t growth = capacity - inbox->capacity;
    if (capacity > ALLOWANCE && !server_affords(server, growth)) return false;
    char *bytes = buffer_resize(inbox->bytes, capacity);
    if (!bytes) return false;
    server->memory += growth;
    inbox->bytes = bytes;
    inbox->capacity = capacity;
    return true;
}

static void inbox_shrink(Inbox *inbox, Server *server) {
    char *bytes = malloc(ALLOWANCE);
    if (!bytes) return;
    memcpy(bytes, inbox->bytes, inbox->end);
    inbox_free_bytes(inbox, server);
    server->memory -= inbox->capacity - ALLOWANCE;
    inbox->bytes = bytes;
    inbox->capacity = ALLOWANCE;
}

// Moves the unfinished message to the front, and returns whether there is room after it.
static bool inbox_make_room(Inbox *inbox, Server *server) {
    bool was_full = inbox->end == inbox->capacity;
    if (inbox->start > 0) memmove(inbox->bytes, inbox->bytes + inbox->start, inbox->end - inbox->start);
    inbox->end -= inbox->start;
    inbox->start = 0;
    if (inbox->end == inbox->capacity || (was_full && inbox->capacity < ALLOWANCE))
        inbox_resize(inbox, server, 2 * inbox->capacity);
    else if (inbox->capacity > ALLOWANCE && inbox->end < ALLOWANCE)
        inbox_shrink(inbox, server);
    return inbox->end < inbox->capacity;
}

void connection_refuse(Connection *connection, const char *code, const char *reason) {
    const ServerHandlers *handlers = &connection->server->handlers;
    const Inbox *inbox = &connection->inbox;
    connection->parting = true;
    handlers->refused(handlers->context, connection, code, reason, inbox->bytes + inbox->start,
                      inbox->end - inbox->start);
    connection->parting = false;
    connection_close(connection);
}

static void connection_refuse_message(Connection *connection, FramingStatus fault) {
    char reason[128];
    framing_explain(fault, &connection->server->limits.message, reason, sizeof reason);
    connection_refuse(connection, framing_code(fault), reason);
}

static void connection_refuse_unread(Connection *connection) {
    char reason[128];
    snprintf(reason, sizeof reason, "the unread replies are over the limit of %zu bytes",
             connection->server->limits.reply_limit);
    connection_refuse(connection, "limit", reason);
}

static void connection_received(Connection *connection, ssize_t result) {
    if (result > 0)
        connection->inbox.end += (size_t)result;
    else if (result != -EINTR && result != -EAGAIN)
        connection->inbox.ended = true;
    connection_schedule(connection);
}

static void connection_receive(Connection *connection, struct iovec room) {
    if (!bypass_is_entered(connection->bypass)) {
        connection->channel.room = room;
        connection->server->io->start(connection->server->io, &connection->channel, IO_RECEIVE);
        return;
    }
    ssize_t result = bypass_receive(connection->bypass, room);
    if (result == -EPROTO)
        connection_refuse(connection, "bad_request", connection->bypass->fault);
    else if (result != -EAGAIN)
        connection_received(connection, result);
}

// For when the inbox holds no whole message.
static void connection_start_receive(Connection *connection) {
    Inbox *inbox = &connection->inbox;
    Server *server = connection->server;
    if (inbox->ended && inbox->start == inbox->end) {
        connection_close(connection);
    } else if (inbox->ended) {
        connection_refuse_message(connection, FRAMING_TRUNCATED);
    } else if (!inbox_make_room(inbox, server)) {
        connection_refuse_message(connection, FRAMING_NO_MEMORY);
    } else {
        size_t room = inbox->capacity - inbox->end;
        connection_receive(connection, (struct iovec){inbox->bytes + inbox->end, room < ALLOWANCE ? room : ALLOWANCE});
    }
}

void connection_completed(Connection *connection, IoOperation operation, ssize_t result) {
    if (operation == IO_SEND)
        connection_sent(connection, result);
    else if (bypass_is_entered(connection->bypass))
        bypass_heard(connection->bypass, result);
    else
        connection_received(connection, result);
}

// Taking turns

typedef enum { PAUSE_FOR_INPUT, PAUSE_FOR_TIME, PAUSE_FOR_OTHER } Pause;

// A receive on the socket of one that has entered its lane is for bells, and leaves the inbox alone.
static bool connection_is_receiving(const Connection *connection) {
    return connection->channel.busy[IO_RECEIVE] && !bypass_is_entered(connection->bypass);
}

// Returns whether the inbox began with the bell that enters a lane on offer.
static bool connection_take_first_bell(Connection *connection) {
    Inbox *inbox = &connection->inbox;
    Bypass *bypass = connection->bypass;
    if (!bypass || bypass_is_entered(bypass) || inbox->bytes[inbox->start] != LANE_BELL) return false;
    bypass_enter(bypass, inbox->bytes + inbox->start, inbox->end - inbox->start);
    inbox->start = inbox->end;
    framing_reset(&inbox->framing);
    return true;
}

static Pause connection_deliver(Connection *connection, int64_t until, size_t *delivered) {
    Inbox *inbox = &connection->inbox;
    const Server *server = connection->server;
    while (!connection->held && !connection->closing && !connection_is_receiving(connection)) {
        connection->stalled = connection_is_backed_up(connection);
        if (connection->stalled) break;
        if (*delivered > 0 && inbox->start != inbox->end && clock_now() >= until) return PAUSE_FOR_TIME;
        const char *bytes = inbox->bytes + inbox->start;
        FramingStatus status = framing_scan(&inbox->framing, &server->limits.message, bytes, inbox->end - inbox->start);
        if (status == FRAMING_INCOMPLETE) return PAUSE_FOR_INPUT;
        if (status != FRAMING_COMPLETE) {
            if (connection_take_first_bell(connection)) continue;
            connection_refuse_message(connection, status);
            break;
        }
        if (connection->outbox.size >= server->limits.reply_limit) {
            connection_refuse_unread(connection);
            break;
        }
        size_t size = inbox->framing.size;
        inbox->last_values = inbox->framing.elements;
        inbox->start += size;
        framing_reset(&inbox->framing);
        ++*delivered;
        server->handlers.message(server->handlers.context, connection, bytes, size);
    }
    return PAUSE_FOR_OTHER;
}

size_t connection_take_turn(Server *server, int64_t until) {
    Connection *connection = TAILQ_FIRST(&server->queue);
    // It stays in the queue meanwhile, so that its replies do not earn it a needless second turn.
    size_t delivered = 0;
    if (bypass_is_entered(connection->bypass)) bypass_begin_turn(connection->bypass);
    Pause pause = connection_deliver(connection, until, &delivered);
    connection_unschedule(connection);
    if (pause == PAUSE_FOR_TIME) connection_schedule(connection);
    connection_start_send(connection);
    if (pause == PAUSE_FOR_INPUT) connection_start_receive(connection);
    if (bypass_is_entered(connection->bypass)) bypass_end_turn(connection->bypass);
    server->io->flush(server->io);

    if (!connection->closing || connection->held || connection->outbox.size > 0) return delivered;
    if (!connection->channel.busy[IO_RECEIVE]) connection_free(connection);
    return delivered;
}

// Shutting the socket's input down also completes a receive that is under way. A bypass does that later.
void connection_close(Connection *connection) {
    if (!connection->closing && !bypass_is_entered(connection->bypass))
        shutdown(connection->channel.descriptor, SHUT_RD);
    connection->closing = true;
    connection_schedule(connection);
}

void connection_abandon(Connection *connection) {
    shutdown(connection->channel.descriptor, SHUT_RDWR);
    connection->closing = connection->deaf = true;
    connection_schedule(connection);
}

void connection_yield(Connection *connection) {
    connection->yields = true;
}

void connection_hold(Connection *connection) {
    connection->held = true;
}

void connection_release(Connection *connection) {
    connection->held = false;
    connection_schedule(connection);
}

bool connection_gone(const Connection *connection) {
    struct pollfd hangup = {.fd = connection->channel.descriptor};
    return connection->deaf || poll(&hangup, 1, 0) == 1;
}

size_t connection_message_values(const Connection *connection) {
    return connection->inbox.last_values;
}

void connection_set_data(Connection *connection, void *data) {
    connection->data = data;
}

void *connection_data(const Connection *connection) {
    return connection->data;
}
