// Receives go straight into the connection's buffer, one at a time, so not starting the next one is the back-pressure.
#include "ipc/io.h"

#include "jobs/clock.h"

#include <errno.h>
#include <liburing.h>
#include <poll.h>
#include <stdalign.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    SUBMISSIONS = 64,
    COMPLETIONS = 4096, // the kernel keeps any more aside
    OPERATION_MASK = 3, // the low bits of a channel's address carry the operation
    // All are there since Linux 5.11.
    FEATURES = IORING_FEAT_NODROP | IORING_FEAT_FAST_POLL | IORING_FEAT_EXT_ARG,
};

_Static_assert(IO_OPERATION_COUNT <= OPERATION_MASK + 1 && alignof(IoChannel) > OPERATION_MASK, "the tag must fit");

// Since Linux 6.1, completions can wait until we ask for them, and so never interrupt a step.
#ifdef IORING_SETUP_DEFER_TASKRUN
#define SETUP_UNDISTURBED (IORING_SETUP_SINGLE_ISSUER | IORING_SETUP_DEFER_TASKRUN)
#else
#define SETUP_UNDISTURBED 0
#endif

typedef struct {
    Io io;
    struct io_uring ring;
} Uring;

static void uring_reap(Uring *uring) {
    struct io_uring_cqe *completion;
    unsigned head, count = 0;
    io_uring_for_each_cqe(&uring->ring, head, completion) {
        char *tagged = io_uring_cqe_get_data(completion);
        IoOperation operation = (uintptr_t)tagged & OPERATION_MASK;
        io_complete(&uring->io, (IoChannel *)(tagged - operation), operation, completion->res);
        count++;
    }
    io_uring_cq_advance(&uring->ring, count);
}

// What the kernel does not take now stays queued for the next call.
static void uring_flush(Io *io) {
    Uring *uring = (Uring *)io;
    io_uring_submit(&uring->ring);
    uring_reap(uring);
}

static void uring_start(Io *io, IoChannel *channel, IoOperation operation) {
    Uring *uring = (Uring *)io;
    if (io_uring_sq_space_left(&uring->ring) == 0) uring_flush(io);
    struct io_uring_sqe *entry = io_uring_get_sqe(&uring->ring);
    if (!entry) {
        io_complete(io, channel, operation, -ENOMEM);
        return;
    }
    if (operation == IO_RECEIVE)
        io_uring_prep_recv(entry, channel->descriptor, channel->room.iov_base, channel->room.iov_len, 0);
    else if (operation == IO_SEND)
        io_uring_prep_sendmsg(entry, channel->descriptor, &channel->message, MSG_NOSIGNAL);
    else
        io_uring_prep_poll_add(entry, channel->descriptor, POLLIN);
    io_uring_sqe_set_data(entry, (char *)channel + operation);
    channel->busy[operation] = true;
}

// A wait with a timeout of zero would still set a timer, which takes microseconds.
static void uring_look(Uring *uring) {
#ifdef IORING_SETUP_DEFER_TASKRUN
    io_uring_submit_and_get_events(&uring->ring);
#else
    io_uring_submit(&uring->ring);
#endif
    uring_reap(uring);
}

static void uring_wait(Io *io, int64_t deadline) {
    Uring *uring = (Uring *)io;
    int64_t now = clock_now();
    if (deadline <= now) {
        uring_look(uring);
        return;
    }
    struct timespec left = clock_timespec(deadline - now);
    struct __kernel_timespec timeout = {left.tv_sec, left.tv_nsec};
    struct io_uring_cqe *first;
    io_uring_submit_and_wait_timeout(&uring->ring, &first, 1, deadline == CLOCK_NEVER ? NULL : &timeout, NULL);
    uring_reap(uring);
}

static void uring_close(Io *io, IoChannel *channel) {
    (void)io;
    close(channel->descriptor);
}

static void uring_destroy(Io *io) {
    io_uring_queue_exit(&((Uring *)io)->ring);
    free(io);
}

// Returns 0 or a negated errno. A filter may allow setting a ring up and still forbid using it, so that is tried too.
static int uring_check(struct io_uring *ring) {
    if ((ring->features & FEATURES) != FEATURES) return -ENOSYS;
    io_uring_prep_nop(io_uring_get_sqe(ring));
    int result = io_uring_submit_and_wait(ring, 1);
    if (result < 0) return result;
    io_uring_cq_advance(ring, io_uring_cq_ready(ring));
    return 0;
}

static int uring_set_up(struct io_uring *ring, unsigned flags) {
    struct io_uring_params parameters = {.flags = flags | IORING_SETUP_CQSIZE, .cq_entries = COMPLETIONS};
    int result = io_uring_queue_init_params(SUBMISSIONS, ring, &parameters);
    if (result < 0) return result;
    result = uring_check(ring);
    if (result < 0) io_uring_queue_exit(ring);
    return result;
}

Io *io_create_uring(IoCompletion *completed) {
    Uring *uring = malloc(sizeof *uring);
    if (!uring) return NULL;
    uring->io = (Io){"uring", uring_start, uring_flush, uring_wait, uring_close, uring_destroy, completed};
    int result = uring_set_up(&uring->ring, SETUP_UNDISTURBED);
    if (result == -EINVAL) result = uring_set_up(&uring->ring, 0);
    if (result == 0) return &uring->io;
    free(uring);
    errno = -result;
    return NULL;
}
