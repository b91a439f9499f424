#include "tests/ctl/fixture.h"

#include <stdio.h>
#include <stdlib.h>

Daemon fixture_start(void) {
    return fixture_start_with("yard.json");
}

Daemon fixture_start_with(const char *example) {
    shell_folder();
    EXPECT(shell_run("cp '%s/examples/%s' .", SOURCE_DIR, example).status == 0);
    char flags[128];
    snprintf(flags, sizeof flags, "--paused --threads 1 --scene %s", example);
    Daemon daemon = daemon_start(flags);
    setenv("ATOLL_SOCKET", daemon.socket, 1);
    return daemon;
}

double fixture_read(const Daemon *daemon, const char *body, const char *path) {
    return number_at(CALL(daemon->peer, "body.get", "{'body': '%s'}", body), path);
}
