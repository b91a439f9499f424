#include "tests/ctl/fixture.h"

#include <stdlib.h>

Daemon fixture_start(void) {
    shell_folder();
    EXPECT(shell_run("cp '%s/examples/yard.json' .", SOURCE_DIR).status == 0);
    Daemon daemon = daemon_start("--paused --threads 1 --scene yard.json");
    setenv("ATOLL_SOCKET", daemon.socket, 1);
    return daemon;
}

double fixture_read(const Daemon *daemon, const char *body, const char *path) {
    return number_at(CALL(daemon->peer, "body.get", "{'body': '%s'}", body), path);
}
