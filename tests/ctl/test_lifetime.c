// `start`, `stop` and `status`, and the demo.
#include "tests/ctl/fixture.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

// One shell runs all of it, so that a failure still stops the daemon.
#define WITH_CLEAN_UP(commands) "trap 'atollctl stop >/dev/null 2>&1 || true' EXIT; set -e; " commands

TEST(start_returns_when_ready_and_stop_when_gone) {
    EXPECT(prctl(PR_SET_CHILD_SUBREAPER, 1) == 0); // so that the daemon's exit status comes here
    shell_write("scene.json", "{\"bodies\": [{\"name\": \"rock\"}]}");
    // The pipe would stay open if the daemon had kept it.
    const json_t *status = shell_json(WITH_CLEAN_UP("atollctl start --paused --threads 3 --scene scene.json 3>&1 | "
                                                    "grep -q Started; atollctl status --json; atollctl stop >stopped"));
    int fate;
    pid_t pid = (pid_t)json_number_at(status, "pid");
    EXPECT(shell_run("grep -q zombie /proc/%d/status", pid).status == 0);
    EXPECT(waitpid(pid, &fate, 0) == pid && fate == 0);
    EXPECT(json_number_at(status, "threads") == 3);
    EXPECT(json_number_at(status, "worlds.0.bodies") == 1 && json_number_at(status, "worlds.0.tick") == 0);
    EXPECT_SAYS("test ! -e atoll.sock && test -e atoll.sock.log && cat stopped", "Stopped atolld");
}

TEST(a_daemon_can_be_started_again_at_once_but_not_twice) {
    EXPECT_FAILS(WITH_CLEAN_UP("for round in 1 2 3; do atollctl start; atollctl stop; done >log; atollctl start >log; "
                               "atollctl start"),
                 1, "already running");
}

TEST(start_makes_the_folder_of_the_socket) {
    EXPECT_SAYS("export ATOLL_SOCKET=new/a.sock; " WITH_CLEAN_UP("atollctl start --log my.log; test -e my.log"),
                "my.log");
}

TEST(start_shows_why_the_daemon_failed) {
    shell_write("scene.json", "{\"bodies\":\n[oops]}");
    EXPECT_FAILS("atollctl start --scene scene.json", 1, "line 2");
    EXPECT_FAILS("echo v >map.obj; atollctl start --scene map.obj", 1, "then run `atollctl load map.obj`");
    EXPECT_FAILS("atollctl start --frobnicate", 2, "--frobnicate");
    EXPECT(!strstr(shell_run("atollctl start --frobnicate").err, "line 2"));
}

TEST(the_daemon_is_found_beside_atollctl_or_on_the_path) {
    EXPECT_SAYS(WITH_CLEAN_UP("PATH=/nowhere '" BUILD_DIR "/atollctl' start"), "Started");
    EXPECT_SAYS(WITH_CLEAN_UP("cp '" BUILD_DIR "/atollctl' .; ./atollctl start"), "Started");
    EXPECT_FAILS("PATH=/nowhere ./atollctl start", 1, "atolld is neither beside atollctl nor on PATH");
}

TEST(a_stuck_daemon_times_out) {
    Daemon daemon = fixture_start();
    int fate;
    EXPECT(kill(daemon.pid, SIGSTOP) == 0 && waitpid(daemon.pid, &fate, WUNTRACED) == daemon.pid);
    EXPECT_FAILS("atollctl status --timeout 0.05", 1, "--timeout SECONDS");
    kill(daemon.pid, SIGCONT);
    EXPECT_SAYS("atollctl status", "main   authoritative  paused");
    daemon_stop(&daemon);
}

TEST(the_demo_runs_and_leaves_nothing) {
    EXPECT_SAYS("mkdir tmp && TMPDIR=$PWD/tmp '" SOURCE_DIR "/examples/demo.sh' '" BUILD_DIR "' && rmdir tmp",
                "The hashes are equal");
}

TEST(the_demo_cleans_up_when_it_is_ended) {
    Ran ran = shell_run("mkdir tmp; TMPDIR=$PWD/tmp '%s/examples/demo.sh' '%s' >out & "
                        "until grep -qs impulse out || ! kill -0 $!; do sleep 0.02; done; kill $!; wait $!; echo $?; "
                        "rmdir tmp; pid=$(sed -n 's/.*Started.*pid \\([0-9]*\\),.*/\\1/p' out); "
                        "grep -s State /proc/${pid:?}/status | grep -v zombie",
                        SOURCE_DIR, BUILD_DIR);
    ck_assert_str_eq(ran.out, "143\n");
    ck_assert_str_eq(ran.err, "");
}
