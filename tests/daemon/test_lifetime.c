// Choosing an event loop, and ending.
#include "tests/daemon/stage.h"
#include "tests/daemon/wire.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static bool runs_on(const Daemon *daemon, const char *io) {
    return text_at_is(CALL(daemon->peer, "daemon.status", "{}"), "io", io);
}

// Returns whether it says that it cannot.
static bool uring_is_refused(const Daemon *neighbour) {
    char socket[128], output[1024];
    snprintf(socket, sizeof socket, "%s/second.sock", neighbour->folder);
    char program[] = BUILD_DIR "/atolld";
    char *arguments[] = {program, "--socket", socket, "--io", "uring", NULL};
    return stage_run(arguments, output, sizeof output) == 1 && strstr(output, "--io epoll") &&
           access(socket, F_OK) != 0;
}

TEST(it_takes_io_uring_unless_it_cannot) {
    Daemon chosen = stage_start(0, "");
    EXPECT(runs_on(&chosen, "epoll"));
    daemon_stop(&chosen);
    Daemon daemon = stage_start(1, "");
    EXPECT(runs_on(&daemon, "uring") || uring_is_refused(&daemon));
    daemon_stop(&daemon);
}

// As a container does. It binds this test's process, and the daemons that it starts.
static void forbid_io_uring(void) {
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_io_uring_setup, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
    EXPECT(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0);
}

TEST(where_io_uring_is_forbidden_it_falls_back_by_itself) {
    forbid_io_uring();
    Daemon daemon = daemon_start("");
    EXPECT(runs_on(&daemon, "epoll") && uring_is_refused(&daemon));
    CALL(daemon.peer, "world.settings", "{'tick_rate': 1000}");
    stage_expect_unharmed(&daemon);
    daemon_stop(&daemon);
}

static void expect_reader_told(AtollReader *reader) {
    AtollStatus status;
    const AtollFrame *frame = NULL;
    while ((status = atoll_wait(reader, 60, NULL)) == ATOLL_OK)
        if ((status = atoll_frame(reader, &frame, NULL)) != ATOLL_OK) break;
    ck_assert_int_eq(status, ATOLL_DISCONNECTED);
}

TEST_ROUNDS(a_signal_ends_it_cleanly_whatever_it_is_doing, 2 * BACK_ENDS) {
    Daemon daemon = stage_start(_i % BACK_ENDS, "--paused --threads 3");
    stage_furnish(daemon.peer);
    stage_build_wall(daemon.peer, 10, 10);
    CALL(daemon.peer, "world.settings", "{'sleep': false}");
    CALL(daemon.peer, "world.create", "{'name': 'debris', 'kind': 'cosmetic'}");
    Peer *watcher = peer_connect(&daemon, "observer");
    AtollReader *reader = stage_attach(watcher, NULL);
    Wire stepper = wire_open(&daemon), halfway = wire_open(&daemon), deaf = wire_open(&daemon);
    wire_request(&stepper, 1, "world.step", "{'ticks': 1000000000}");
    EXPECT(wire_send(&halfway, "\x94\x00", 2));
    for (uint32_t id = 0; id < 50; id++) wire_request(&deaf, id, "api", "{}");
    stage_await_ticks(daemon.peer, "main", 5);

    EXPECT(kill(daemon.pid, _i < BACK_ENDS ? SIGTERM : SIGINT) == 0);
    siginfo_t ended;
    EXPECT(waitid(P_PID, (id_t)daemon.pid, &ended, WEXITED | WNOWAIT) == 0);
    EXPECT(access(daemon.socket, F_OK) != 0);
    expect_reader_told(reader);
    EXPECT(!peer_try(watcher, "hello", "{}") && watcher->error.status == ATOLL_DISCONNECTED);
    daemon_await_exit(&daemon);

    wire_close(&stepper);
    wire_close(&halfway);
    wire_close(&deaf);
    atoll_detach(reader);
    peer_close(watcher);
}
