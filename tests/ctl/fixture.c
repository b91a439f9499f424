#include "tests/ctl/fixture.h"

#include <stdio.h>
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

double json_number_at(const json_t *value, const char *path) {
    char keys[128];
    snprintf(keys, sizeof keys, "%s", path);
    for (char *rest = keys, *key; (key = strtok_r(NULL, ".", &rest));)
        value = json_is_array(value) ? json_array_get(value, strtoul(key, NULL, 10)) : json_object_get(value, key);
    ck_assert_msg(json_is_number(value), "no number at %s", path);
    return json_number_value(value);
}
