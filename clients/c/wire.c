#include "clients/c/wire.h"

#include "clients/c/client.h"
#include "jobs/clock.h"
#include "jobs/spin.h"

#include <errno.h>
#include <poll.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { FIRST_CAPACITY = 1 << 14 };

// About what it costs to sleep and be woken.
#define SPIN (50 * CLOCK_MICROSECOND)

// A lane takes bytes even if the daemon has gone. Only the socket tells of that, at the cost of a system call.
#define BETWEEN_LOOKS CLOCK_MILLISECOND

// Wider than the daemon's own, which can be raised.
static const FramingLimits REPLY_LIMITS = {.bytes = 1 << 30, .elements = 1 << 28, .depth = FRAMING_MAX_DEPTH};

Wire wire_open(int socket) {
    return (Wire){.socket = socket, .descriptor = -1};
}

void wire_close(Wire *wire) {
    close(wire->socket);
    if (wire->descriptor >= 0) close(wire->descriptor);
    msgpack_sbuffer_destroy(&wire->out);
    free(wire->in);
    lane_close(&wire->lane);
}

bool wire_is_open(const Wire *wire) {
    struct pollfd hangup = {.fd = wire->socket, .events = POLLRDHUP};
    return !wire->ended && poll(&hangup, 1, 0) != 1;
}

static void wire_note_sent(Wire *wire, size_t size) {
    wire->sent += size;
    if (wire->sent == wire->out.size) wire->sent = wire->out.size = 0;
}

static bool wire_make_room(Wire *wire) {
    if (wire->start > 0) memmove(wire->in, wire->in + wire->start, wire->end - wire->start);
    wire->end -= wire->start;
    wire->start = 0;
    if (wire->end < wire->capacity) return true;
    size_t capacity = wire->capacity > 0 ? 2 * wire->capacity : FIRST_CAPACITY;
    char *larger = realloc(wire->in, capacity);
    if (!larger) return false;
    wire->in = larger;
    wire->capacity = capacity;
    return true;
}

// The socket

// If the daemon has stopped listening, its reason may be waiting to be read. So a failure here only ends our side.
static void socket_send(Wire *wire) {
    size_t left = wire->out.size - wire->sent;
    ssize_t size = send(wire->socket, wire->out.data + wire->sent, left, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (size < 0 && (errno == EAGAIN || errno == EINTR)) return;
    if (size < 0) shutdown(wire->socket, SHUT_WR);
    wire->refused_more |= size < 0;
    wire_note_sent(wire, size < 0 ? left : (size_t)size);
}

// Returns how many bytes came, which may be none; or -1 at the end of the stream.
static ssize_t socket_receive(Wire *wire, struct iovec room, int flags) {
    // Sized without padding, so that a second descriptor is dropped by the kernel.
    alignas(struct cmsghdr) char control[CMSG_LEN(sizeof(int))];
    struct msghdr message = {
        .msg_iov = &room, .msg_iovlen = 1, .msg_control = control, .msg_controllen = sizeof control};
    ssize_t size = recvmsg(wire->socket, &message, flags | MSG_CMSG_CLOEXEC);
    if (size <= 0) return size < 0 && (errno == EAGAIN || errno == EINTR) ? 0 : -1;
    const struct cmsghdr *header = CMSG_FIRSTHDR(&message);
    if (!header || header->cmsg_type != SCM_RIGHTS || header->cmsg_len != sizeof control) return size;
    if (wire->descriptor >= 0) close(wire->descriptor);
    memcpy(&wire->descriptor, CMSG_DATA(header), sizeof wire->descriptor);
    return size;
}

static void socket_fill(Wire *wire, int flags) {
    ssize_t size = socket_receive(wire, (struct iovec){wire->in + wire->end, wire->capacity - wire->end}, flags);
    if (size < 0)
        wire->ended = true;
    else
        wire->end += (size_t)size;
}

// Returns the events that it has, 0 at the deadline, or -1 after a signal.
static int socket_await(const Wire *wire, short events, int64_t deadline) {
    int64_t now = clock_now();
    struct timespec left = clock_timespec(deadline > now ? deadline - now : 0);
    struct pollfd ready = {.fd = wire->socket, .events = events};
    return ppoll(&ready, 1, deadline == CLOCK_NEVER ? NULL : &left, NULL) < 0 ? -1 : ready.revents;
}

// Moves some bytes, or returns false at the deadline.
static bool socket_pump(Wire *wire, int64_t deadline) {
    bool sends = wire->out.size > 0 && !wire->lane.header;
    if (sends) socket_send(wire);
    if (sends && wire->out.size == 0) return true;
    if (!sends && deadline == CLOCK_NEVER) {
        socket_fill(wire, 0);
        return true;
    }
    int events = socket_await(wire, sends ? POLLIN | POLLOUT : POLLIN, deadline);
    if (events > 0 && (events & ~POLLOUT)) socket_fill(wire, MSG_DONTWAIT);
    return events != 0;
}

// The lane

static bool bell_send(const Wire *wire) {
    return send(wire->socket, &(char){LANE_BELL}, 1, MSG_DONTWAIT | MSG_NOSIGNAL) == 1;
}

// Empties the socket, for its descriptors and its end.
static void bells_take(Wire *wire) {
    char bells[256];
    ssize_t size;
    wire->descriptors = atomic_load(&wire->lane.other->descriptors);
    do size = socket_receive(wire, (struct iovec){bells, sizeof bells}, MSG_DONTWAIT);
    while (size > 0);
    wire->hung_up |= size < 0;
}

// Returns whether anything has changed.
static bool lane_move(Wire *wire) {
    Lane *lane = &wire->lane;
    bool sends = wire->out.size > 0 && !wire->hung_up;
    ssize_t sent = sends ? lane_write(lane, wire->out.data + wire->sent, wire->out.size - wire->sent) : 0;
    ssize_t received = lane_read(lane, wire->in + wire->end, wire->capacity - wire->end);
    if (lane_owes_bell(lane)) bell_send(wire);
    if (sent > 0) wire_note_sent(wire, (size_t)sent);
    if (received > 0) wire->end += (size_t)received;
    wire->ended = sent < 0 || received < 0 || (wire->hung_up && received == 0);
    return wire->ended || sent > 0 || received > 0;
}

// Returns whether the lane has become ready.
static bool lane_spin(Lane *lane, uint32_t waits, int64_t deadline) {
    for (int64_t end = earlier(clock_now() + SPIN, deadline); lane_runs_apart(lane) && clock_now() < end;)
        for (int spin = 0; spin < SPINS_PER_CLOCK_READ; spin++) {
            if (lane_is_ready(lane, waits)) return true;
            spin_pause();
        }
    return false;
}

static bool lane_pump(Wire *wire, int64_t deadline) {
    while (!lane_move(wire)) {
        uint32_t waits = LANE_FOR_BYTES | (wire->out.size > 0 ? LANE_FOR_ROOM : 0);
        if (lane_spin(&wire->lane, waits, deadline)) continue;
        bool timed_out = lane_park(&wire->lane, waits) && socket_await(wire, POLLIN, deadline) == 0;
        lane_unpark(&wire->lane);
        if (timed_out) return false;
        bells_take(wire);
    }
    return true;
}

AtollStatus wire_enter_lane(Wire *wire, int descriptor, AtollError *error) {
    if (!lane_join(&wire->lane, descriptor))
        return errno == EPROTO
                   ? error_set(error, ATOLL_FAILED, "protocol", "the lane's layout is not one that is known")
                   : error_set(error, ATOLL_FAILED, "io", "cannot map the lane: %s", strerror(errno));
    if (bell_send(wire)) return ATOLL_OK;
    lane_close(&wire->lane);
    return error_disconnected(error);
}

int wire_take_descriptor(Wire *wire) {
    if (wire->in_lane && wire->descriptors != atomic_load(&wire->lane.other->descriptors)) bells_take(wire);
    int descriptor = wire->descriptor;
    wire->descriptor = -1;
    return descriptor;
}

// Messages

static FramingStatus wire_scan(Wire *wire) {
    if (wire->start == wire->end) return FRAMING_INCOMPLETE;
    if (!wire->lane.header || wire->in_lane || wire->in[wire->start] != LANE_BELL)
        return framing_scan(&wire->framing, &REPLY_LIMITS, wire->in + wire->start, wire->end - wire->start);
    wire->in_lane = true;
    wire->start = wire->end;
    return FRAMING_INCOMPLETE;
}

static AtollStatus wire_run(Wire *wire, bool until_sent, int64_t deadline, AtollBytes *message, AtollError *error) {
    *message = (AtollBytes){0};
    for (;;) {
        FramingStatus status = wire_scan(wire);
        if (status == FRAMING_COMPLETE) break;
        if (status != FRAMING_INCOMPLETE) {
            char reason[128];
            wire->ended = true;
            wire->start = wire->end;
            return error_set(error, ATOLL_FAILED, "protocol", "the daemon's reply cannot be read: %s",
                             framing_explain(status, &REPLY_LIMITS, reason, sizeof reason));
        }
        if (wire->ended) {
            wire->sent = wire->out.size = 0;
            return error_disconnected(error);
        }
        if (until_sent && wire->out.size == 0) return wire->refused_more ? error_disconnected(error) : ATOLL_OK;
        if (!wire_make_room(wire)) return error_no_memory(error);
        if (!(wire->in_lane ? lane_pump : socket_pump)(wire, deadline)) return error_timeout(error);
    }
    *message = (AtollBytes){wire->in + wire->start, wire->framing.size};
    wire->start += wire->framing.size;
    framing_reset(&wire->framing);
    return ATOLL_OK;
}

AtollStatus wire_next(Wire *wire, int64_t deadline, AtollBytes *message, AtollError *error) {
    return wire_run(wire, false, deadline, message, error);
}

AtollStatus wire_flush(Wire *wire, int64_t deadline, AtollBytes *message, AtollError *error) {
    if (wire->in_lane && clock_now() >= wire->next_look) {
        wire->next_look = clock_now() + BETWEEN_LOOKS;
        bells_take(wire);
    }
    return wire_run(wire, true, deadline, message, error);
}
