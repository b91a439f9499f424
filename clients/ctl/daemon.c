// Starting the daemon, stopping it, and asking how it is.
#include "clients/ctl/actions.h"
#include "clients/ctl/program.h"
#include "clients/ctl/show.h"
#include "ipc/socket.h"
#include "jobs/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

// Sleeps between two looks. Returns false once the session's timeout has passed since `start`.
static bool nap(const Session *session, int64_t start) {
    struct timespec pause = clock_timespec(2 * CLOCK_MILLISECOND);
    nanosleep(&pause, NULL);
    return session->timeout < 0 || (double)(clock_now() - start) < session->timeout * CLOCK_SECOND;
}

// The process that listens on the socket: -1 for none, and 0 for one in another namespace.
static pid_t listening_process(const Session *session) {
    SocketError error;
    int descriptor = socket_connect(session->socket, &error);
    if (descriptor < 0) return -1;
    struct ucred peer = {0};
    getsockopt(descriptor, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    close(descriptor);
    return peer.pid;
}

// The default log may be in /tmp, where another user could have laid a link or a file of theirs.
static int open_log(Session *session, const char *path, bool chosen) {
    if (!chosen) mkdir(dirname(zone_format(session->zone, "%s", path)), 0700);
    int log = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC | (chosen ? 0 : O_NOFOLLOW), 0600);
    struct stat status;
    if (log >= 0 && (chosen || (fstat(log, &status) == 0 && status.st_uid == geteuid()))) return log;
    session_fail(session, "io", chosen ? NULL : "Choose another place with --socket PATH, or with --log FILE.",
                 "cannot write the log %s: %s", path, log < 0 ? strerror(errno) : "it is another user's");
}

static bool answers(Session *session, pid_t child, Datum *status) {
    if (listening_process(session) < 0) return false;
    session->client = atoll_connect(session->socket, NULL);
    // A wrapper may stand between, so the daemon is ours if it is in the child's session.
    bool ours = session->client && session_try(session, "daemon.status", DATUM_MAP, status) &&
                getsid((pid_t)datum_as_integer(datum_get(*status, "pid"))) == child;
    atoll_disconnect(session->client);
    session->client = NULL;
    return ours;
}

static _Noreturn void refuse_start(Session *session, Datum flags, int fate, const char *said) {
    const char *hint = said;
    for (uint32_t i = 0; i + 1 < datum_count(flags); i++) {
        const char *file = datum_as_text(session->zone, datum_at(flags, i + 1));
        if (strcmp(datum_as_text(session->zone, datum_at(flags, i)), "--scene") != 0 || load_is_scene(file)) continue;
        hint = zone_format(session->zone, "%s\n--scene takes only a scene. Start without it, then run `%s load %s`.",
                           said, session->prefix, session_quote(session, file));
    }
    session_fail(session, WIFEXITED(fate) && WEXITSTATUS(fate) == EXIT_USAGE ? WRONG_USAGE : "io",
                 hint[0] ? hint : NULL, "the daemon did not start: it %s", program_fate(session, fate));
}

Datum start_run(Session *session, Datum arguments) {
    msgpack_zone *zone = session->zone;
    pid_t running = listening_process(session);
    if (running >= 0) {
        session_fail(
            session, "exists",
            zone_format(zone, "`%s status` shows it, and `%s stop` ends it.", session->prefix, session->prefix),
            "a daemon is already running at %s, with pid %d", session->socket, running);
    }
    bool chosen = !datum_is_nil(datum_get(arguments, "log"));
    const char *path =
        chosen ? datum_as_text(zone, datum_get(arguments, "log")) : zone_format(zone, "%s.log", session->socket);
    int log = open_log(session, path, chosen);
    off_t log_start = lseek(log, 0, SEEK_END);

    Datum words = DATUM_LIST, flags = datum_get(arguments, "flags"), status;
    datum_append(zone, &words, datum_text("--socket"));
    datum_append(zone, &words, datum_text(session->socket));
    for (uint32_t i = 0; i < datum_count(flags); i++) datum_append(zone, &words, datum_at(flags, i));
    pid_t child = program_start(session, "atolld", words, (ProgramSetup){log, log, .detached = true});

    for (int64_t start = clock_now(); !answers(session, child, &status);) {
        int fate;
        if (waitpid(child, &fate, WNOHANG) == child)
            refuse_start(session, flags, fate, program_read_errors(session, log, log_start));
        if (nap(session, start)) continue;
        kill(child, SIGKILL);
        waitpid(child, NULL, 0);
        session_fail(session, "timeout", NULL, "the daemon did not answer in %g s, and was ended; its log is %s",
                     session->timeout, path);
    }
    close(log);
    datum_put(zone, &status, "socket", datum_text(session->socket));
    datum_put(zone, &status, "log", datum_text(path));
    return status;
}

// One that has ended, but that its parent has yet to wait for, is gone too.
static bool is_alive(pid_t process) {
    char path[32], line[512];
    snprintf(path, sizeof path, "/proc/%d/stat", process);
    FILE *file = fopen(path, "re");
    if (!file) return false;
    const char *name_end = fgets(line, sizeof line, file) ? strrchr(line, ')') : NULL;
    fclose(file);
    return name_end && strncmp(name_end, ") Z", 3) != 0;
}

Datum stop_run(Session *session, Datum arguments) {
    Datum pid = datum_get(session_call(session, "daemon.status", arguments), "pid");
    pid_t process = listening_process(session);
    session_call(session, "daemon.stop", arguments);
    for (int64_t start = clock_now(); process > 0 ? is_alive(process) : listening_process(session) == 0;) {
        if (!nap(session, start))
            session_fail(session, "timeout", NULL, "the daemon, with pid %d, is still running after %g s", process,
                         session->timeout);
    }
    return datum_pair(session->zone, "pid", pid);
}

Datum status_run(Session *session, Datum arguments) {
    Datum status = session_call(session, "daemon.status", arguments);
    datum_put(session->zone, &status, "socket", datum_text(session->socket));
    datum_put(session->zone, &status, "worlds", datum_get(worlds_run(session, arguments), "worlds"));
    return status;
}

static const char *format_duration(msgpack_zone *zone, double duration) {
    unsigned long seconds = (unsigned long)duration, minutes = seconds / 60, hours = minutes / 60;
    if (minutes == 0) return zone_format(zone, "%lu s", seconds);
    if (hours == 0) return zone_format(zone, "%lu min %lu s", minutes, seconds % 60);
    return zone_format(zone, "%lu h %lu min", hours, minutes % 60);
}

void status_show(Session *session, Datum arguments, Datum result) {
    msgpack_zone *zone = session->zone;
    show_sentence(session, "atolld {version} at {socket}", &result, 1);
    Datum state = datum_get(result, "state_dir");
    if (!datum_is_nil(state))
        show_sentence(session,
                      datum_is_true(datum_get(state, "writable")) ? "keeps its state in {path}"
                                                                  : "cannot keep its state in {path}: {trouble}",
                      &state, 1);
    printf("pid %s, up %s, %s, %s, %s, %s\n\n", show_member(zone, result, "pid"),
           format_duration(zone, datum_as_number(datum_get(result, "uptime"))),
           show_count(zone, datum_as_integer(datum_get(result, "threads")), "thread", "threads"),
           show_member(zone, result, "simd"), show_member(zone, result, "io"),
           show_count(zone, datum_as_integer(datum_get(result, "connections")) - 1, "other client", "other clients"));
    worlds_show(session, arguments, result);
}
