#include "tests/daemon/stage.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

Daemon stage_start(int back_end, const char *flags) {
    char all[256];
    snprintf(all, sizeof all, "--io %s %s", back_end == 0 ? "epoll" : "auto", flags);
    return daemon_start(all);
}

void stage_furnish(Peer *peer) {
    CALL(peer, "world.load",
         "{'scene': {'shapes': {'cube': {'type': 'box', 'half_extents': [0.5, 0.5, 0.5]}}, 'bodies': ["
         "{'name': 'ground', 'type': 'static', 'position': [0, -1, 0],"
         " 'shape': {'type': 'box', 'half_extents': [50, 1, 50]}},"
         "{'name': 'crate', 'position': [0, 0.5, 0], 'mass': 10, 'shape': 'cube'}]}}");
}

void stage_build_wall(Peer *peer, int rows, double z) {
    for (int row = 0; row < rows; row++)
        for (int i = 0; i < rows - row; i++)
            CALL(peer, "body.create", "{'shape': 'cube', 'position': [%g, %g, %g]}", i - (rows - row - 1) / 2.0,
                 row + 0.5, z);
}

ReplyText stage_hash(Peer *peer) {
    return text_at(CALL(peer, "world.hash", "{}"), "hash");
}

unsigned long long stage_tick(Peer *peer, const char *world) {
    return integer_at(CALL(peer, "world.state", "{'world': '%s'}", world), "tick");
}

void stage_await_ticks(Peer *peer, const char *world, unsigned ticks) {
    unsigned long long goal = stage_tick(peer, world) + ticks;
    while (stage_tick(peer, world) < goal) usleep(1000);
}

AtollReader *stage_attach(Peer *peer, const char *world) {
    AtollReader *reader = atoll_attach(peer->client, world, &peer->error);
    if (!reader) ck_abort_msg("%s", peer->error.message);
    return reader;
}

const AtollFrame *stage_next_frame(AtollReader *reader) {
    AtollError error;
    const AtollFrame *frame = NULL;
    if (atoll_wait(reader, 60, &error) != ATOLL_OK || atoll_frame(reader, &frame, &error) != ATOLL_OK)
        ck_abort_msg("%s", error.message);
    return frame;
}

void stage_expect_unharmed(const Daemon *daemon) {
    Peer *newcomer = peer_connect(daemon, NULL);
    AtollReader *reader = stage_attach(newcomer, NULL);
    // More frames than a ring holds, so that the writer has come round to whichever slot another reader was in.
    unsigned long long slots = integer_at(CALL(newcomer, "state.attach", "{}"), "slot_count");
    unsigned long long goal = stage_next_frame(reader)->sequence + 2 * slots;
    while (stage_next_frame(reader)->sequence < goal) continue;
    EXPECT(stage_tick(newcomer, "main") > 0);
    atoll_detach(reader);
    peer_close(newcomer);
}

int stage_run(char *const arguments[], char *output, size_t size) {
    int ends[2];
    EXPECT(pipe(ends) == 0);
    pid_t child = fork();
    EXPECT(child >= 0);
    if (child == 0) {
        dup2(ends[1], STDOUT_FILENO);
        dup2(ends[1], STDERR_FILENO);
        execv(arguments[0], arguments);
        _exit(127);
    }
    close(ends[1]);
    size_t length = 0;
    for (ssize_t got; (got = read(ends[0], output + length, size - 1 - length)) > 0;) length += (size_t)got;
    output[length] = '\0';
    close(ends[0]);
    int status = 0;
    EXPECT(waitpid(child, &status, 0) == child && WIFEXITED(status));
    return WEXITSTATUS(status);
}
