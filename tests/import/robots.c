#include "tests/import/robots.h"

#include <stdlib.h>

Daemon robots_start(void) {
    shell_folder();
    Daemon daemon = daemon_start("--paused --threads 1");
    setenv("ATOLL_SOCKET", daemon.socket, 1);
    return daemon;
}

const char *robots_load(const char *text, const char *flags) {
    shell_write("r.urdf", text);
    Ran ran = shell_run("atollctl load r.urdf %s", flags);
    ck_assert_msg(ran.status == 0, "%s", ran.err);
    return ran.out;
}
