#include "tests/journal/keeper.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void write_json(const char *name, const char *entries) {
    char text[1024];
    snprintf(text, sizeof text, "{%s}", entries);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    shell_write(name, text);
}

Daemon keeper_launch(const char *config, const char *flags) {
    Daemon daemon = {0};
    snprintf(daemon.socket, sizeof daemon.socket, "%.40s/atoll.sock", shell_folder());
    write_json("config.json", config);
    char command[256];
    snprintf(command, sizeof command, "exec atolld-faulty --config config.json --state-dir state %s 2>log", flags);
    daemon.pid = fork();
    EXPECT(daemon.pid >= 0);
    if (daemon.pid > 0) return daemon;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    execl("/bin/sh", "sh", "-c", command, NULL);
    _exit(127);
}

// The socket of one that was killed can take connections for a moment longer.
static Peer *greet(const Daemon *daemon) {
    AtollClient *client = atoll_connect(daemon->socket, NULL);
    bool answers = client && atoll_call(client, "hello", NULL, 0, &(AtollBytes){0}, NULL) == ATOLL_OK;
    atoll_disconnect(client);
    return answers ? peer_connect(daemon, NULL) : NULL;
}

Daemon keeper_start(const char *config, const char *flags) {
    Daemon daemon = keeper_launch(config, flags);
    while (!(daemon.peer = greet(&daemon))) {
        if (waitpid(daemon.pid, NULL, WNOHANG) != 0) ck_abort_msg("it ended: %s", shell_run("cat log").out);
        usleep(500);
    }
    return daemon;
}

Daemon keeper_start_yard(const char *config) {
    write_json("yard.json", "'bodies': [{'name': 'ground', 'type': 'static', 'position': [0, -1, 0],"
                            " 'shape': {'type': 'box', 'half_extents': [50, 1, 50]}},"
                            " {'name': 'crate', 'position': [0, 0.5, 0], 'mass': 10, 'shape': " CUBE "}]");
    return keeper_start(config, "--paused --scene yard.json");
}

int keeper_await(Daemon *daemon) {
    int status = 0;
    EXPECT(waitpid(daemon->pid, &status, 0) == daemon->pid);
    peer_close(daemon->peer);
    daemon->peer = NULL;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void keeper_kill(Daemon *daemon) {
    kill(daemon->pid, SIGKILL);
    if (keeper_await(daemon) != 128 + SIGKILL) ck_abort_msg("it had ended: %s", shell_run("cat log").out);
}

int keeper_stop(Daemon *daemon) {
    EXPECT(kill(daemon->pid, SIGTERM) == 0);
    return keeper_await(daemon);
}

void fault_set(const char *fault, bool on) {
    if (on)
        shell_write(fault, "");
    else
        EXPECT(unlink(fault) == 0);
}

bool log_has_errors(void) {
    return shell_run("grep -v '^atolld: warning: ' log").status == 0;
}

bool log_says(const char *text) {
    return strstr(shell_run("cat log").out, text) != NULL;
}

ReplyText hash_of(Peer *peer, const char *world) {
    return text_at(CALL(peer, "world.hash", "{'world': '%s'}", world), "hash");
}

void await_checkpoints(Peer *peer, unsigned count) {
    while (integer_at(CALL(peer, "daemon.status", "{}"), "state_dir.checkpoints") < count) usleep(1000);
}

void damage(const char *path, long offset) {
    int file = open(path, O_RDWR);
    off_t at = lseek(file, offset, offset < 0 ? SEEK_END : SEEK_SET);
    unsigned char byte = 0;
    EXPECT(pread(file, &byte, 1, at) == 1);
    byte = (unsigned char)~byte;
    EXPECT(pwrite(file, &byte, 1, at) == 1);
    close(file);
}

Reply read_recording(Peer *peer) {
    FILE *file = fopen("run.rec", "ab");
    EXPECT(file);
    Reply page = NULL;
    do {
        page = CALL(peer, "record.read", "{}");
        const msgpack_object_bin *data = &value_at(page, "data")->via.bin;
        EXPECT(fwrite(data->ptr, 1, data->size, file) == data->size);
    } while (flag_at(page, "more"));
    fclose(file);
    return page;
}

void finish_recording(Peer *peer) {
    CALL(peer, "record.stop", "{}");
    EXPECT(text_at_is(read_recording(peer), "state", "stopped"));
}
