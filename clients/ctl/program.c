#include "clients/ctl/program.h"

#include "ipc/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *locate(Session *session, const char *name) {
    char self[PATH_MAX] = "";
    if (readlink("/proc/self/exe", self, sizeof self - 1) <= 0) return name;
    const char *beside = zone_format(session->zone, "%.*s%s", (int)(basename(self) - self), self, name);
    return access(beside, X_OK) == 0 ? beside : name;
}

pid_t program_start(Session *session, const char *name, Datum arguments, ProgramSetup setup) {
    const char **words = zone_allocate(session->zone, (datum_count(arguments) + 2) * sizeof(char *));
    words[0] = locate(session, name);
    for (uint32_t i = 0; i < datum_count(arguments); i++)
        words[i + 1] = datum_as_text(session->zone, datum_at(arguments, i));

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, setup.output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, setup.errors, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, setup.detached ? POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF : 0);
    signal(SIGCHLD, SIG_DFL); // if it came ignored, there would be no status to wait for
    pid_t child;
    int error = posix_spawnp(&child, words[0], &actions, &attributes, (char **)words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error == ENOENT)
        session_fail(session, "not_found", "`make` builds it.", "%s is neither beside atollctl nor on PATH", name);
    if (error) session_fail(session, "io", NULL, "cannot run %s: %s", words[0], strerror(error));
    return child;
}

const char *program_read_errors(Session *session, int descriptor, off_t offset) {
    char bytes[4096];
    ssize_t size = pread(descriptor, bytes, sizeof bytes - 1, offset);
    bytes[size > 0 ? size : 0] = '\0';
    const char *text = "";
    for (char *rest = bytes, *line; (line = strtok_r(NULL, "\n", &rest));)
        text = zone_format(session->zone, "%s%s%s", text, text[0] ? "\n" : "", TEXT_ESCAPED(line));
    return text;
}

const char *program_fate(Session *session, int wait_status) {
    if (WIFEXITED(wait_status)) return zone_format(session->zone, "ended with code %d", WEXITSTATUS(wait_status));
    int number = WTERMSIG(wait_status);
    return zone_format(session->zone, "was killed by signal %d (%s)", number, strsignal(number));
}
