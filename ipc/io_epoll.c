// Each operation is tried at once, and if it would block, again whenever epoll reports an edge.
#include "ipc/io.h"

#include "jobs/clock.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum { EVENTS_PER_WAIT = 256 };

typedef struct {
    Io io;
    int epoll;
    int timer; // epoll_wait's own timeout counts whole milliseconds
    int64_t timer_deadline;
} Epoll;

static void epoll_await(Epoll *epoll, IoChannel *channel, IoOperation operation, uint32_t interest) {
    struct epoll_event event = {.events = interest, .data.ptr = channel};
    if (epoll_ctl(epoll->epoll, channel->interest ? EPOLL_CTL_MOD : EPOLL_CTL_ADD, channel->descriptor, &event) == 0)
        channel->interest = interest;
    else if (channel->busy[operation])
        io_complete(&epoll->io, channel, operation, -errno);
}

static void epoll_try(Epoll *epoll, IoChannel *channel, IoOperation operation) {
    ssize_t result = operation == IO_SEND
                         ? sendmsg(channel->descriptor, &channel->message, MSG_DONTWAIT | MSG_NOSIGNAL)
                         : recv(channel->descriptor, channel->room.iov_base, channel->room.iov_len, MSG_DONTWAIT);
    if (result >= 0 || errno != EAGAIN) io_complete(&epoll->io, channel, operation, result >= 0 ? result : -errno);
    // EPOLLOUT only while it is needed, or every reply that the client read would wake us.
    uint32_t interest = EPOLLET | EPOLLIN | (channel->busy[IO_SEND] ? EPOLLOUT : 0);
    if (interest != channel->interest) epoll_await(epoll, channel, operation, interest);
}

static void epoll_start(Io *io, IoChannel *channel, IoOperation operation) {
    channel->busy[operation] = true;
    if (operation == IO_WATCH)
        epoll_await((Epoll *)io, channel, operation, EPOLLIN | EPOLLONESHOT);
    else
        epoll_try((Epoll *)io, channel, operation);
}

static void epoll_flush(Io *io) {
    (void)io;
}

static void epoll_sleep(Io *io, int64_t deadline) {
    Epoll *epoll = (Epoll *)io;
    bool sleeps = deadline > clock_now();
    if (sleeps && deadline != epoll->timer_deadline) {
        struct itimerspec when = {.it_value = clock_timespec(deadline == CLOCK_NEVER ? 0 : deadline)};
        timerfd_settime(epoll->timer, TFD_TIMER_ABSTIME, &when, NULL);
        epoll->timer_deadline = deadline;
    }
    struct epoll_event events[EVENTS_PER_WAIT];
    int count = epoll_wait(epoll->epoll, events, EVENTS_PER_WAIT, sleeps ? -1 : 0);
    for (int index = 0; index < count; index++) {
        IoChannel *channel = events[index].data.ptr;
        if (!channel) continue; // the timer
        if (channel->busy[IO_WATCH]) io_complete(io, channel, IO_WATCH, 0);
        if (channel->busy[IO_SEND]) epoll_try(epoll, channel, IO_SEND);
        if (channel->busy[IO_RECEIVE]) epoll_try(epoll, channel, IO_RECEIVE);
    }
}

// Closing alone would leave it registered, if a child process had a copy of the descriptor.
static void epoll_close(Io *io, IoChannel *channel) {
    if (channel->interest) epoll_ctl(((Epoll *)io)->epoll, EPOLL_CTL_DEL, channel->descriptor, NULL);
    close(channel->descriptor);
}

static void epoll_destroy(Io *io) {
    Epoll *epoll = (Epoll *)io;
    if (epoll->timer >= 0) close(epoll->timer);
    if (epoll->epoll >= 0) close(epoll->epoll);
    free(epoll);
}

Io *io_create_epoll(IoCompletion *completed) {
    Epoll *epoll = malloc(sizeof *epoll);
    if (!epoll) return NULL;
    *epoll = (Epoll){
        .io = {"epoll", epoll_start, epoll_flush, epoll_sleep, epoll_close, epoll_destroy, completed},
        .epoll = epoll_create1(EPOLL_CLOEXEC),
        .timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC),
        .timer_deadline = CLOCK_NEVER,
    };
    if (epoll->epoll >= 0 && epoll->timer >= 0 &&
        epoll_ctl(epoll->epoll, EPOLL_CTL_ADD, epoll->timer, &(struct epoll_event){.events = EPOLLIN | EPOLLET}) == 0)
        return &epoll->io;
    int cause = errno;
    epoll_destroy(&epoll->io);
    errno = cause;
    return NULL;
}
