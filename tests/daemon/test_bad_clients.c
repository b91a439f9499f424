// Clients that stall or die must cost the others nothing.
#include "tests/daemon/stage.h"
#include "tests/daemon/wire.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static Daemon start_busy(int back_end) {
    Daemon daemon = stage_start(back_end, "--threads 2");
    stage_furnish(daemon.peer);
    CALL(daemon.peer, "world.settings", "{'tick_rate': 1000, 'sleep': false}");
    return daemon;
}

static void await_connections(Peer *peer, unsigned count) {
    while (integer_at(CALL(peer, "daemon.status", "{}"), "connections") != count) usleep(1000);
}

// A process that follows the ring. It reports a frame's body count on its first frame, and whenever that changes.
typedef struct {
    pid_t pid;
    int reports;
} Follower;

static _Noreturn void follow(const char *socket, int reports) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    AtollClient *client = atoll_connect(socket, NULL);
    AtollReader *reader = client ? atoll_attach(client, NULL, NULL) : NULL;
    const AtollFrame *frame = NULL;
    for (uint32_t count = 0; reader && atoll_wait(reader, ATOLL_FOREVER, NULL) == ATOLL_OK; count = frame->count) {
        if (atoll_frame(reader, &frame, NULL) != ATOLL_OK) break;
        if (frame->count != count && write(reports, &frame->count, sizeof count) != sizeof count) break;
    }
    _exit(1);
}

static void await_report(const Follower *follower, uint32_t bodies) {
    for (uint32_t count = 0; count != bodies;) EXPECT(read(follower->reports, &count, sizeof count) == sizeof count);
}

static Follower follower_start(const Daemon *daemon) {
    int ends[2];
    EXPECT(pipe(ends) == 0);
    Follower follower = {.pid = fork(), .reports = ends[0]};
    EXPECT(follower.pid >= 0);
    if (follower.pid == 0) follow(daemon->socket, ends[1]);
    close(ends[1]);
    await_report(&follower, 2);
    return follower;
}

static void follower_kill(const Follower *follower) {
    int status = 0;
    EXPECT(kill(follower->pid, SIGKILL) == 0 && waitpid(follower->pid, &status, 0) == follower->pid);
    EXPECT(WIFSIGNALED(status));
    close(follower->reports);
}

TEST_ROUNDS(a_stopped_reader_holds_up_nothing_and_later_catches_up, BACK_ENDS) {
    Daemon daemon = start_busy(_i);
    Follower follower = follower_start(&daemon);
    EXPECT(kill(follower.pid, SIGSTOP) == 0 && waitpid(follower.pid, NULL, WUNTRACED) == follower.pid);
    stage_expect_unharmed(&daemon);

    // The ring that it was reading is superseded while it sleeps.
    uint32_t added = (uint32_t)integer_at(CALL(daemon.peer, "state.attach", "{}"), "capacity");
    for (uint32_t i = 0; i < added; i++) CALL(daemon.peer, "body.create", "{'type': 'static'}");
    stage_expect_unharmed(&daemon);

    EXPECT(kill(follower.pid, SIGCONT) == 0);
    await_report(&follower, 2 + added);
    follower_kill(&follower);
    daemon_stop(&daemon);
}

TEST_ROUNDS(killed_readers_are_forgotten, BACK_ENDS) {
    Daemon daemon = start_busy(_i);
    Random random = {3};
    for (int i = 0; i < 10; i++) {
        Follower follower = follower_start(&daemon);
        usleep(random_below(&random, 2000));
        follower_kill(&follower);
    }
    await_connections(daemon.peer, 1);
    stage_expect_unharmed(&daemon);
    daemon_stop(&daemon);
}

// Asks for long replies, and for replies that carry a descriptor, until the daemon takes no more.
static void flood(const Wire *wire) {
    enum { PATIENCE_MS = 100, MOST_BYTES = 64 << 20 };
    msgpack_sbuffer requests = {0};
    for (uint32_t id = 0; id < 1000; id++) wire_pack_request(&requests, id, id % 10 ? "state.attach" : "api", "{}");
    size_t total = 0;
    for (struct pollfd room = {.fd = wire->socket, .events = POLLOUT}; poll(&room, 1, PATIENCE_MS) > 0;) {
        size_t at = total % requests.size;
        ssize_t sent = send(wire->socket, requests.data + at, requests.size - at, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (sent < 0 && errno != EAGAIN) break;
        total += sent > 0 ? (size_t)sent : 0;
        if (total > MOST_BYTES) ck_abort_msg("the daemon goes on reading from a client that does not");
    }
    msgpack_sbuffer_destroy(&requests);
}

TEST_ROUNDS(a_client_that_never_reads_holds_up_nothing, BACK_ENDS) {
    Daemon daemon = start_busy(_i);
    Wire deaf = wire_open(&daemon);
    flood(&deaf);
    stage_expect_unharmed(&daemon);
    // What was kept for it is sound.
    Reply first = wire_receive(&deaf);
    EXPECT(!value_at(first, "2") && value_at(first, "3.version"));
    wire_close(&deaf);
    await_connections(daemon.peer, 1);
    stage_expect_unharmed(&daemon);
    daemon_stop(&daemon);
}

TEST_ROUNDS(a_client_that_stops_within_a_message_holds_up_nothing, BACK_ENDS) {
    Daemon daemon = start_busy(_i);
    Wire slow = wire_open(&daemon);
    msgpack_sbuffer request = {0};
    wire_pack_request(&request, 77, "body.get", "{'body': 'crate'}");
    for (size_t i = 0; i < request.size; i++) {
        if (i == request.size / 2) stage_expect_unharmed(&daemon);
        EXPECT(wire_send(&slow, request.data + i, 1));
        CALL(daemon.peer, "hello", "{}");
    }
    Reply reply = wire_receive(&slow);
    EXPECT(integer_at(reply, "1") == 77 && text_at_is(reply, "3.name", "crate"));
    msgpack_sbuffer_destroy(&request);
    wire_close(&slow);
    daemon_stop(&daemon);
}
