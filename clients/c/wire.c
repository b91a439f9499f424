#include "clients/c/wire.h"

#include "clients/c/client.h"
#include "jobs/clock.h"

#include <errno.h>
#include <poll.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { FIRST_CAPACITY = 1 << 14 };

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
}

int wire_take_descriptor(Wire *wire) {
    int descriptor = wire->descriptor;
    wire->descriptor = -1;
    return descriptor;
}

bool wire_is_open(const Wire *wire) {
    struct pollfd hangup = {.fd = wire->socket, .events = POLLRDHUP};
    return !wire->ended && poll(&hangup, 1, 0) != 1;
}

// If the daemon has stopped listening, its reason may be waiting to be read. So a failure here only ends our side.
static void wire_send(Wire *wire) {
    ssize_t size =
        send(wire->socket, wire->out.data + wire->sent, wire->out.size - wire->sent, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (size < 0 && (errno == EAGAIN || errno == EINTR)) return;
    if (size < 0) shutdown(wire->socket, SHUT_WR);
    wire->sent = size < 0 ? wire->out.size : wire->sent + (size_t)size;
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

static void wire_receive(Wire *wire, int flags) {
    // Sized without padding, so that a second descriptor is dropped by the kernel.
    alignas(struct cmsghdr) char control[CMSG_LEN(sizeof(int))];
    struct iovec room = {wire->in + wire->end, wire->capacity - wire->end};
    struct msghdr message = {
        .msg_iov = &room, .msg_iovlen = 1, .msg_control = control, .msg_controllen = sizeof control};
    ssize_t size = recvmsg(wire->socket, &message, flags | MSG_CMSG_CLOEXEC);
    if (size <= 0) {
        wire->ended = size == 0 || (errno != EAGAIN && errno != EINTR);
        return;
    }
    wire->end += (size_t)size;
    const struct cmsghdr *header = CMSG_FIRSTHDR(&message);
    if (!header || header->cmsg_type != SCM_RIGHTS || header->cmsg_len != sizeof control) return;
    if (wire->descriptor >= 0) close(wire->descriptor);
    memcpy(&wire->descriptor, CMSG_DATA(header), sizeof wire->descriptor);
}

// Moves some bytes, or returns false at the deadline.
static bool wire_pump(Wire *wire, int64_t deadline) {
    if (wire->out.size > 0) wire_send(wire);
    if (wire->out.size == 0 && deadline == CLOCK_NEVER) {
        wire_receive(wire, 0);
        return true;
    }
    int64_t now = clock_now();
    struct timespec left = clock_timespec(deadline > now ? deadline - now : 0);
    struct pollfd ready = {.fd = wire->socket, .events = wire->out.size > 0 ? POLLIN | POLLOUT : POLLIN};
    if (ppoll(&ready, 1, deadline == CLOCK_NEVER ? NULL : &left, NULL) == 0) return false;
    if (ready.revents & ~POLLOUT) wire_receive(wire, MSG_DONTWAIT);
    return true;
}

AtollStatus wire_next(Wire *wire, int64_t deadline, AtollBytes *message, AtollError *error) {
    for (;;) {
        FramingStatus status = FRAMING_INCOMPLETE;
        if (wire->start < wire->end)
            status = framing_scan(&wire->framing, &REPLY_LIMITS, wire->in + wire->start, wire->end - wire->start);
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
        if (!wire_make_room(wire)) return error_no_memory(error);
        if (!wire_pump(wire, deadline))
            return error_set(error, ATOLL_TIMEOUT, "timeout", "the daemon did not answer in time");
    }
    *message = (AtollBytes){wire->in + wire->start, wire->framing.size};
    wire->start += wire->framing.size;
    framing_reset(&wire->framing);
    return ATOLL_OK;
}
