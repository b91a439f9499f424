#include "ipc/bypass.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

// A lane is polled for this long after it has moved. That outlasts the waking of a client that has parked, or else
// two sides that had once slept would go on waking each other.
#define SPIN (100 * CLOCK_MICROSECOND)

int connection_offer_lane(Connection *connection) {
    Server *server = connection->server;
    if (bypass_is_entered(connection->bypass)) return -EEXIST;
    if (!server_affords(server, LANE_FILE_SIZE)) return -ENOBUFS;
    Bypass *bypass = malloc(sizeof *bypass);
    if (!bypass) return -ENOMEM;
    *bypass = (Bypass){.connection = connection, .from = UINT64_MAX};
    bypass->descriptor = lane_create(&bypass->lane);
    if (bypass->descriptor < 0) {
        int cause = errno;
        free(bypass);
        return -cause;
    }
    bypass_free(connection->bypass);
    connection->bypass = bypass;
    server->memory += LANE_FILE_SIZE;
    server->lane_count++;
    return bypass->descriptor;
}

static void bypass_stop_polling(Bypass *bypass) {
    if (bypass->polled) LIST_REMOVE(bypass, in_polled);
    bypass->polled = false;
}

void bypass_free(Bypass *bypass) {
    if (!bypass) return;
    Server *server = bypass->connection->server;
    server->memory -= LANE_FILE_SIZE;
    server->lane_count--;
    bypass_stop_polling(bypass);
    lane_close(&bypass->lane);
    if (bypass->descriptor >= 0) close(bypass->descriptor);
    free(bypass);
}

static void bypass_check_bells(Bypass *bypass, const char *bells, size_t size) {
    for (size_t at = 0; at < size; at++)
        if (bells[at] != LANE_BELL) bypass->fault = "a connection that has entered its lane sends its messages there";
}

void bypass_enter(Bypass *bypass, const char *bells, size_t size) {
    Connection *connection = bypass->connection;
    if (!lane_is_sealed(bypass->descriptor)) {
        connection_refuse(connection, "bad_request", "seal the lane with F_SEAL_FUTURE_WRITE before entering it");
        return;
    }
    close(bypass->descriptor);
    bypass->descriptor = -1;
    bypass_check_bells(bypass, bells, size);
    connection_send(connection, &(char){LANE_BELL}, 1);
    bypass->from = connection_position(connection);
}

// A peer that has closed its socket could go on writing for ever, so only what it had written by then counts.
void bypass_heard(Bypass *bypass, ssize_t result) {
    if (result > 0) {
        bypass_check_bells(bypass, bypass->bells, (size_t)result);
    } else if (result != -EINTR && result != -EAGAIN) {
        bypass->hung_up = true;
        uint32_t unread = lane_unread(&bypass->lane);
        bypass->left = unread < LANE_CAPACITY ? unread : LANE_CAPACITY;
    }
    connection_schedule(bypass->connection);
}

ssize_t bypass_receive(Bypass *bypass, struct iovec room) {
    if (bypass->fault) return -EPROTO;
    size_t most = bypass->hung_up && bypass->left < room.iov_len ? bypass->left : room.iov_len;
    ssize_t size = lane_read(&bypass->lane, room.iov_base, most);
    if (size < 0) {
        bypass->fault = "the lane's count of written bytes is impossible";
        return -EPROTO;
    }
    if (bypass->hung_up) {
        bypass->left -= (uint32_t)size;
    } else if (size == 0) {
        bypass->waits |= LANE_FOR_BYTES;
        return -EAGAIN;
    }
    bypass->moved = true;
    return size;
}

// It never waits: a socket that is full holds bells enough. `with` has the descriptor that goes along, if any.
static bool bypass_ring(const Bypass *bypass, const struct msghdr *with) {
    struct msghdr message = {.msg_iov = &(struct iovec){&(char){LANE_BELL}, 1},
                             .msg_iovlen = 1,
                             .msg_control = with->msg_control,
                             .msg_controllen = with->msg_controllen};
    return sendmsg(bypass->connection->channel.descriptor, &message, MSG_DONTWAIT | MSG_NOSIGNAL) == 1;
}

ssize_t bypass_send(Bypass *bypass, const struct msghdr *message) {
    if (message->msg_control && bypass_ring(bypass, message))
        atomic_store(&bypass->lane.own->descriptors, ++bypass->descriptors);
    ssize_t sent = 0;
    for (size_t index = 0; index < message->msg_iovlen; index++) {
        struct iovec piece = message->msg_iov[index];
        ssize_t size = lane_write(&bypass->lane, piece.iov_base, piece.iov_len);
        if (size < 0) return -EPROTO;
        sent += size;
        if ((size_t)size < piece.iov_len) break;
    }
    bypass->moved |= sent > 0;
    if (sent > 0 || message->msg_control) return sent;
    if (bypass->hung_up) return -EPIPE; // it could not say when there is room
    bypass->waits |= LANE_FOR_ROOM;
    return -EAGAIN;
}

void bypass_begin_turn(Bypass *bypass) {
    lane_unpark(&bypass->lane);
    bypass_stop_polling(bypass);
    bypass->waits = 0;
}

// A connection that is closing still needs the bells that tell of room for its last replies.
static void bypass_listen(Bypass *bypass) {
    Connection *connection = bypass->connection;
    IoChannel *channel = &connection->channel;
    if (bypass->hung_up) return;
    if (connection->closing && connection->outbox.size == 0) {
        shutdown(channel->descriptor, SHUT_RD);
    } else if (!channel->busy[IO_RECEIVE]) {
        channel->room = (struct iovec){bypass->bells, sizeof bypass->bells};
        connection->server->io->start(connection->server->io, channel, IO_RECEIVE);
    }
}

void bypass_end_turn(Bypass *bypass) {
    Connection *connection = bypass->connection;
    // Any sooner, a bell would land among the socket's last messages.
    if (connection->outbox.sent >= bypass->from && lane_owes_bell(&bypass->lane))
        bypass_ring(bypass, &(struct msghdr){0});
    bypass_listen(bypass);
    bypass->polled = bypass->waits != 0;
    if (bypass->polled) LIST_INSERT_HEAD(&connection->server->polled, bypass, in_polled);
}

// While its replies wait at the gate, the thread that will open that needs the core more. One that yields may not put
// a tick at risk.
static bool bypass_is_worth_a_spin(Bypass *bypass, int64_t now) {
    const Connection *connection = bypass->connection;
    if (bypass->moved) bypass->spin_until = now + SPIN;
    bypass->moved = false;
    const Server *server = connection->server;
    bool allowed = now >= server->calm_until && !(connection->yields && server->curfew != CLOCK_NEVER);
    return lane_runs_apart(&bypass->lane) && allowed && now < bypass->spin_until &&
           connection->outbox.sent < connection->gate;
}

void bypasses_poll(Server *server, int64_t now) {
    for (Bypass *bypass = LIST_FIRST(&server->polled), *next; bypass; bypass = next) {
        next = LIST_NEXT(bypass, in_polled);
        bool ready = lane_is_ready(&bypass->lane, bypass->waits);
        if (!ready && bypass_is_worth_a_spin(bypass, now)) continue;
        bypass_stop_polling(bypass);
        if (ready || !lane_park(&bypass->lane, bypass->waits)) connection_schedule(bypass->connection);
    }
}
