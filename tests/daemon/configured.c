#include "tests/daemon/configured.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

TemporaryFile temporary_file(const char *text) {
    TemporaryFile file = {"/tmp/atoll-test-XXXXXX"};
    int descriptor = mkstemp(file.path);
    EXPECT(descriptor >= 0);
    for (; *text; text++) EXPECT(write(descriptor, *text == '\'' ? "\"" : text, 1) == 1);
    close(descriptor);
    return file;
}

Daemon configured_start(const char *json, const char *flags) {
    TemporaryFile file = temporary_file(json);
    char all[256];
    snprintf(all, sizeof all, "%s --config %s", flags, file.path);
    Daemon daemon = daemon_start(all);
    unlink(file.path);
    return daemon;
}
