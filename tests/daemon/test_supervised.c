// Under a supervisor, for which the test stands in; and coming back after a restart.
#include "tests/daemon/stage.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

static int bound_socket(int type, const char *path) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    if (path[0] == '@') address.sun_path[0] = '\0';
    int descriptor = socket(AF_UNIX, type | SOCK_CLOEXEC, 0);
    socklen_t size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + strlen(path));
    EXPECT(descriptor >= 0 && bind(descriptor, (struct sockaddr *)&address, size) == 0);
    return descriptor;
}

// With `passed` as its activated socket, unless that is -1.
static pid_t launch(const char *socket, int passed, const char *notify) {
    pid_t child = fork();
    EXPECT(child >= 0);
    if (child > 0) return child;
    char pid[16];
    snprintf(pid, sizeof pid, "%d", getpid());
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (passed >= 0 && (dup2(passed, 3) != 3 || fcntl(3, F_SETFD, 0) != 0 || setenv("LISTEN_PID", pid, 1) != 0 ||
                        setenv("LISTEN_FDS", "1", 1) != 0))
        _exit(127);
    setenv("NOTIFY_SOCKET", notify, 1);
    execl(BUILD_DIR "/atolld", "atolld", "--socket", socket, "--paused", NULL);
    _exit(127);
}

static int exit_status(pid_t child) {
    int status = 0;
    EXPECT(waitpid(child, &status, 0) == child && WIFEXITED(status));
    return WEXITSTATUS(status);
}

static void expect_told(int notices, const char *state) {
    char text[64] = "";
    EXPECT(recv(notices, text, sizeof text - 1, 0) > 0);
    ck_assert_str_eq(text, state);
}

TEST_ROUNDS(it_serves_a_passed_socket_and_says_when_it_is_ready, 2) {
    Daemon place = {.folder = "/tmp/atoll-test-XXXXXX"};
    EXPECT(mkdtemp(place.folder));
    char notify[64], unused[64];
    snprintf(place.socket, sizeof place.socket, "%s/passed", place.folder);
    snprintf(unused, sizeof unused, "%s/unused", place.folder);
    snprintf(notify, sizeof notify, "%s%s/notify", _i ? "@" : "", place.folder);
    int notices = bound_socket(SOCK_DGRAM, notify), listener = bound_socket(SOCK_STREAM, place.socket);
    EXPECT(exit_status(launch(unused, listener, notify)) == 1);
    EXPECT(listen(listener, 8) == 0);

    // Each run is caused by a client that is already waiting.
    for (int run = 0; run < 2; run++) {
        Peer *peer = peer_connect(&place, NULL);
        pid_t daemon = launch(unused, listener, notify);
        expect_told(notices, "READY=1");
        EXPECT(integer_at(CALL(peer, "daemon.status", "{}"), "pid") == (unsigned)daemon);
        CALL(peer, "daemon.stop", "{}");
        expect_told(notices, "STOPPING=1");
        EXPECT(exit_status(daemon) == 0 && access(unused, F_OK) != 0);
        peer_close(peer);
    }
    close(notices);
    close(listener);
    EXPECT(unlink(place.socket) == 0 && (_i || unlink(notify) == 0) && rmdir(place.folder) == 0);
}

TEST(a_client_reconnects_to_the_daemon_that_reclaims_a_killed_ones_socket) {
    Daemon daemon = daemon_start("--paused");
    AtollClient *client = daemon.peer->client;
    AtollReader *old = stage_attach(daemon.peer, NULL);
    AtollEvents *old_events = atoll_events_attach(client, NULL, ATOLL_FROM_NOW, NULL);
    stage_next_frame(old);
    EXPECT(exit_status(launch(daemon.socket, -1, "")) == 1);
    EXPECT(kill(daemon.pid, SIGKILL) == 0 && waitpid(daemon.pid, NULL, 0) == daemon.pid);
    EXPECT(atoll_wait(old, ATOLL_FOREVER, NULL) == ATOLL_DISCONNECTED);
    AtollError error;
    EXPECT(atoll_reconnect(client, 0.02, &error) == ATOLL_DISCONNECTED && error.status == ATOLL_DISCONNECTED);
    EXPECT(atoll_call(client, "hello", NULL, 0, NULL, NULL) == ATOLL_DISCONNECTED);

    daemon.pid = launch(daemon.socket, -1, "");
    EXPECT(atoll_reconnect(client, ATOLL_FOREVER, NULL) == ATOLL_OK);
    stage_furnish(daemon.peer);
    const AtollEvent *event = NULL;
    EXPECT(atoll_wait(old, 0, NULL) == ATOLL_DISCONNECTED);
    EXPECT(atoll_events_next(old_events, 0, &event, NULL) == ATOLL_DISCONNECTED);
    AtollReader *reader = stage_attach(daemon.peer, NULL);
    EXPECT(stage_next_frame(reader)->count == 2);
    atoll_detach(old);
    atoll_detach(reader);
    atoll_events_detach(old_events);
    daemon_stop(&daemon);
}
