// The configuration file, the log, and who may connect.
#include "tests/daemon/configured.h"

#include <fcntl.h>
#include <grp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

TEST(a_file_sets_the_options_and_flags_win) {
    TemporaryFile scene = temporary_file("{'settings': {'tick_rate': 75}}");
    char json[256];
    snprintf(json, sizeof json,
             "\xef\xbb\xbf{\r\n'threads': 5, 'paused': true, 'io': 'epoll',\r\n'simd': 'scalar', 'socket': 'unused',"
             "'scene': '%s'}\r\n",
             strrchr(scene.path, '/') + 1);
    Daemon daemon = configured_start(json, "--threads 3");
    unlink(scene.path);
    Reply status = CALL(daemon.peer, "daemon.status", "{}"), state = CALL(daemon.peer, "world.state", "{}");
    EXPECT(integer_at(status, "threads") == 3 && text_at_is(status, "io", "epoll"));
    EXPECT(text_at_is(status, "simd", "scalar") && flag_at(state, "paused") && number_at(state, "tick_rate") == 75);
    daemon_stop(&daemon);
}

static void expect_complaint(const char *json, const char *socket, const char *expected) {
    TemporaryFile file = temporary_file(json);
    char program[] = BUILD_DIR "/atolld", path[128], output[1024];
    snprintf(path, sizeof path, "%s", socket);
    int status = stage_run((char *[]){program, "--socket", path, "--config", file.path, NULL}, output, sizeof output);
    unlink(file.path);
    if (status != 1 || !strstr(output, expected)) ck_abort_msg("%s gave %d: %s", json, status, output);
}

TEST(a_bad_file_is_refused_by_line_or_field) {
    static const char *const cases[][2] = {
        {"{\r\n'threads': 2,\r\n}", "line 3"},
        {"{'thread': 2}", "thread: "},
        {"{'threads': 0}", "threads: "},
        {"{'simd': 'mmx'}", "simd: must be auto"},
        {"{'scene': ''}", "scene: must be a path"},
        {"{'log_level': 'loud\\u001b'}", "log_level: "},
        {"{'admit': [{'user': 7}]}", "admit[0].role: "},
        {"{'admit': [{'role': 'observer'}]}", "admit[0]: must have either"},
        {"{'admit': [{'user': -1, 'role': 'observer'}]}", "admit[0].user: must be a name"},
        {"{'admit': [{'group': 'no such', 'role': 'observer'}]}", "admit[0].group: there is no group"},
        {"{'admit': [{'user': 'root', 'role': 'observer'}]}", "other users cannot enter"},
    };
    char folder[] = "/tmp/atoll-test-XXXXXX", socket[64];
    EXPECT(mkdtemp(folder));
    snprintf(socket, sizeof socket, "%s/atoll.sock", folder);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) expect_complaint(cases[i][0], socket, cases[i][1]);
    EXPECT(rmdir(folder) == 0);
}

// Its standard error is a pipe, whose other end is given back.
static Daemon start_logged(const char *flags, int *log) {
    int ends[2], own = dup(STDERR_FILENO);
    EXPECT(own >= 0 && pipe2(ends, O_CLOEXEC) == 0 && fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0);
    EXPECT(fcntl(ends[0], F_SETPIPE_SZ, 16384) > 0 && dup2(ends[1], STDERR_FILENO) >= 0);
    Daemon daemon = daemon_start_with_warnings(flags);
    dup2(own, STDERR_FILENO);
    close(own);
    close(ends[1]);
    *log = ends[0];
    return daemon;
}

static const char *read_log(int log, char *text, size_t size) {
    ssize_t length = read(log, text, size - 1);
    text[length > 0 ? length : 0] = '\0';
    return text;
}

TEST_ROUNDS(the_level_decides_what_is_logged_and_text_stays_text, 3) {
    static const char *const flags[] = {"--paused", "--paused --log-level info", "--paused --log-level debug"};
    char text[4096];
    int log;
    Daemon daemon = start_logged(flags[_i], &log);
    CALL(daemon.peer, "world.create", "{'name': '%%s%%n', 'paused': true}");
    REFUSED(daemon.peer, "unknown_method", NULL, "\x1b[2J\nforged", "{}");
    daemon_stop(&daemon);
    read_log(log, text, sizeof text);
    EXPECT((strstr(text, "atolld: info: made the world \"%s%n\"\n") != NULL) == (_i >= 1));
    EXPECT((strstr(text, "forged") != NULL) == (_i == 2));
    EXPECT(!strchr(text, '\x1b') && !strstr(text, "\nforged"));
    close(log);
}

TEST(a_log_that_is_not_read_holds_up_nothing) {
    static char text[1 << 17];
    int log;
    Daemon daemon = start_logged("--paused --log-level debug", &log);
    for (int i = 0; i < 400; i++) REFUSED(daemon.peer, "not_found", "body", "body.get", "{'body': 'none'}");
    CALL(daemon.peer, "hello", "{}");
    EXPECT(strstr(read_log(log, text, sizeof text), "there is no body"));
    daemon_stop(&daemon);
    EXPECT(strstr(read_log(log, text, sizeof text), " lines skipped\n"));
    close(log);
}

// The kernel notes the effective ids at the moment of connecting.
static Peer *connect_as(const Daemon *daemon, uid_t user, gid_t group, gid_t extra_group) {
    EXPECT(setgroups(1, &extra_group) == 0 && setegid(group) == 0 && seteuid(user) == 0);
    Peer *peer = peer_connect(daemon, NULL);
    EXPECT(seteuid(0) == 0 && setegid(0) == 0);
    return peer;
}

// Only root can stand in for other users.
TEST(credentials_bound_the_role) {
    static const struct {
        unsigned user, group, extra_group;
        const char *role;
    } cases[] = {
        {7001, 7000, 7000, "observer"}, {7002, 7100, 7000, "cosmetic"},  {7002, 7000, 7100, "cosmetic"},
        {7001, 7000, 7100, "cosmetic"}, {7003, 7100, 7000, "authority"}, {7100, 7001, 7003, NULL},
    };
    Daemon daemon =
        configured_start("{'admit': [{'user': 7001, 'role': 'observer'}, {'user': 7003, 'role': 'authority'},"
                         "{'group': 7100, 'role': 'cosmetic'}]}",
                         "--paused");
    EXPECT(text_at_is(CALL(daemon.peer, "hello", "{}"), "role", "authority"));
    for (size_t i = 0; i < sizeof cases / sizeof *cases && geteuid() == 0; i++) {
        Peer *peer = connect_as(&daemon, cases[i].user, cases[i].group, cases[i].extra_group);
        if (cases[i].role)
            EXPECT(text_at_is(CALL(peer, "hello", "{}"), "role", cases[i].role));
        else
            EXPECT(strstr(REFUSED(peer, "denied", "", "daemon.stop", "{}"), "does not admit the user 7100"));
        if (cases[i].role && strcmp(cases[i].role, "authority") != 0) {
            REFUSED(peer, "denied", "role", "hello", "{'role': 'authority'}");
            REFUSED(peer, "denied", "", "world.resume", "{}");
        }
        peer_close(peer);
    }
    stage_furnish(daemon.peer);
    daemon_stop(&daemon);
}

TEST(by_default_another_user_is_refused_even_if_the_socket_is_opened_up) {
    Daemon daemon = daemon_start("--paused");
    struct stat status;
    EXPECT(stat(daemon.socket, &status) == 0 && (status.st_mode & ALLPERMS) == 0600);
    if (geteuid() == 0) {
        EXPECT(chmod(daemon.socket, 0666) == 0);
        Peer *stranger = connect_as(&daemon, 7001, 0, 0);
        REFUSED(stranger, "denied", "", "hello", "{}");
        peer_close(stranger);
    }
    daemon_stop(&daemon);
}
