#include "ipc/server.h"

#include "ipc/bypass.h"
#include "jobs/spin.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

// A turn is long enough to spread its system calls over hundreds of small requests.
#define TURN (100 * CLOCK_MICROSECOND)
#define SHORTEST_ROUND (250 * CLOCK_MICROSECOND)
#define ACCEPT_PAUSE (10 * CLOCK_MILLISECOND)
// A look at the sockets is a system call, which a call by a lane should seldom wait for. This is less than waking a
// thread takes.
#define BETWEEN_LOOKS (10 * CLOCK_MICROSECOND)
// The kernel favours a thread that sleeps over one that spins. So if spinning has lost the loop its core until this
// long after a deadline, it goes back to sleeping for a while.
#define OUSTED (500 * CLOCK_MICROSECOND)
#define CALM (500 * CLOCK_MILLISECOND)

enum { ACCEPTS_PER_ROUND = 16 };

// The listener and the bell need no note: that they are no longer busy says it.
static void server_completed(IoChannel *channel, IoOperation operation, ssize_t result) {
    if (operation != IO_WATCH) connection_completed((Connection *)channel, operation, result);
}

static void server_keep_spare(Server *server) {
    if (server->spare < 0) server->spare = fcntl(server->bell.descriptor, F_DUPFD_CLOEXEC, 0);
}

// Returns 0 or an errno.
static int server_accept_one(Server *server) {
    int descriptor = accept4(server->listener.descriptor, NULL, NULL, SOCK_CLOEXEC);
    bool exhausted = descriptor < 0 && (errno == EMFILE || errno == ENFILE) && server->spare >= 0;
    if (exhausted) {
        close(server->spare);
        server->spare = -1;
        descriptor = accept4(server->listener.descriptor, NULL, NULL, SOCK_CLOEXEC);
    }
    if (descriptor < 0) return errno;
    Connection *connection = connection_open(server, descriptor);
    if (!connection) return ENOMEM;
    if (connection->closing) return 0; // the handler has refused it
    if (exhausted) {
        connection_refuse(connection, "limit", "the daemon is out of file descriptors; raise its `ulimit -n`");
    } else if (server->connection_count > server->limits.connections) {
        char reason[64];
        snprintf(reason, sizeof reason, "the daemon is at its limit of %u connections", server->limits.connections);
        connection_refuse(connection, "limit", reason);
    }
    return 0;
}

// After a failure the listener is still readable, so watching it again at once would spin.
static void server_accept(Server *server) {
    int failure = 0;
    server_keep_spare(server);
    for (int count = 0; count < ACCEPTS_PER_ROUND && !failure; count++) failure = server_accept_one(server);
    server_keep_spare(server);
    if (failure && failure != EAGAIN)
        server->accept_after = clock_now() + ACCEPT_PAUSE;
    else
        server->io->start(server->io, &server->listener, IO_WATCH);
}

// An earlier flush may have collected the bell or the listener.
static int64_t server_idle_until(const Server *server, int64_t deadline) {
    if (server->due_count > 0 || !server->bell.busy[IO_WATCH]) return 0;
    return server->listener.busy[IO_WATCH] ? deadline : earlier(deadline, server->accept_after);
}

// Returns false once every lane is parked, if there is still nothing to do.
static bool server_spin(Server *server, int64_t deadline) {
    for (int64_t before = CLOCK_NEVER;; spin_pause()) {
        int64_t now = clock_now();
        if (before < deadline && now - deadline > OUSTED) server->calm_until = now + CALM;
        before = now;
        if (now >= server->next_look) {
            server->io->wait(server->io, 0);
            server->next_look = clock_now() + BETWEEN_LOOKS;
        }
        bypasses_poll(server, now);
        if (now >= server_idle_until(server, deadline)) return true;
        if (LIST_EMPTY(&server->polled)) return false;
    }
}

static void server_wait(Server *server, int64_t deadline) {
    Io *io = server->io;
    if (server->lane_count == 0 || !server_spin(server, deadline)) {
        io->wait(io, server_idle_until(server, deadline));
        if (server->lane_count > 0) server->next_look = clock_now() + BETWEEN_LOOKS;
    }
    if (!server->bell.busy[IO_WATCH]) {
        eventfd_read(server->bell.descriptor, &(eventfd_t){0});
        io->start(io, &server->bell, IO_WATCH);
    }
}

// They have waited longest, so they come first.
static void server_recall(Server *server) {
    Connection *connection;
    TAILQ_FOREACH(connection, &server->put_off, in_queue) server->due_count++;
    TAILQ_CONCAT(&server->put_off, &server->queue, in_queue);
    TAILQ_CONCAT(&server->queue, &server->put_off, in_queue);
}

static size_t server_give_turn(Server *server, int64_t now, int64_t deadline) {
    Connection *connection = TAILQ_FIRST(&server->queue);
    int64_t curfew = connection->yields ? server->curfew : CLOCK_NEVER;
    if (now < curfew) return connection_take_turn(server, earlier(now + TURN, earlier(deadline, curfew)));
    TAILQ_REMOVE(&server->queue, connection, in_queue);
    TAILQ_INSERT_TAIL(&server->put_off, connection, in_queue);
    server->due_count--;
    return 0;
}

void server_set_curfew(Server *server, int64_t time) {
    server->curfew = time;
    if (!TAILQ_EMPTY(&server->put_off) && clock_now() < time) server_recall(server);
}

size_t server_run(Server *server, int64_t deadline) {
    server_wait(server, deadline);
    int64_t now = clock_now();
    if (!server->listener.busy[IO_WATCH] && now >= server->accept_after) server_accept(server);
    if (deadline < now + SHORTEST_ROUND) deadline = now + SHORTEST_ROUND;

    // A turn can make its connection due again, as a new one's first receive does. So the queue is worked on for the
    // shortest round if it lasts, and beyond that only until all who were waiting have had their turn.
    int64_t shortest_end = now + SHORTEST_ROUND;
    size_t delivered = 0;
    for (uint32_t waiting = server->due_count, turn = 0; server->due_count > 0; turn++) {
        if (turn > 0 && now >= (turn < waiting ? deadline : shortest_end)) break;
        delivered += server_give_turn(server, now, deadline);
        now = clock_now();
    }
    return delivered;
}

void server_wake(Server *server) {
    int saved = errno;
    eventfd_write(server->bell.descriptor, 1);
    errno = saved;
}

static bool server_set_up(Server *server, ServerIo io) {
    int flags = fcntl(server->listener.descriptor, F_GETFL);
    if (flags < 0 || fcntl(server->listener.descriptor, F_SETFL, flags | O_NONBLOCK) != 0) return false;
    server->bell.descriptor = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (server->bell.descriptor < 0) return false;
    if (io != SERVER_IO_EPOLL) server->io = io_create_uring(server_completed);
    if (io != SERVER_IO_URING && !server->io) server->io = io_create_epoll(server_completed);
    if (!server->io) return false;
    server_keep_spare(server);
    server->io->start(server->io, &server->listener, IO_WATCH);
    server->io->start(server->io, &server->bell, IO_WATCH);
    return true;
}

Server *server_create(int listener, ServerIo io, const ServerLimits *limits, const ServerHandlers *handlers) {
    Server *server = malloc(sizeof *server);
    if (!server) return NULL;
    *server = (Server){
        .limits = *limits, .handlers = *handlers, .listener.descriptor = listener, .bell.descriptor = -1, .spare = -1};
    server->curfew = CLOCK_NEVER;
    TAILQ_INIT(&server->queue);
    TAILQ_INIT(&server->put_off);
    if (server_set_up(server, io)) return server;
    int cause = errno;
    if (server->bell.descriptor >= 0) close(server->bell.descriptor);
    free(server);
    errno = cause;
    return NULL;
}

static void server_end_each(Server *server, void (*end)(Connection *connection)) {
    Connection *connection;
    LIST_FOREACH(connection, &server->all, in_all) {
        connection_release(connection);
        end(connection);
    }
    while (server->due_count > 0) connection_take_turn(server, 0);
}

// Or else a peer with a lane could earn turns for ever, by its bells.
static void server_hear_no_more(Connection *connection) {
    shutdown(connection->channel.descriptor, SHUT_RD);
    connection_close(connection);
}

void server_destroy(Server *server) {
    if (!server) return;
    server_recall(server);
    server_end_each(server, server_hear_no_more);
    // The kernel must be done with a connection's buffers before they are freed.
    while (server->connection_count > 0) {
        server_end_each(server, connection_abandon);
        if (server->connection_count > 0) server->io->wait(server->io, clock_now() + CLOCK_MILLISECOND);
    }
    server->io->destroy(server->io);
    close(server->bell.descriptor);
    if (server->spare >= 0) close(server->spare);
    free(server);
}

const char *server_io_name(const Server *server) {
    return server->io->name;
}
