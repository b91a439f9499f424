#include "daemon/service/log.h"

#include "ipc/text.h"
#include "jobs/clock.h"

#include <inttypes.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

enum { LINES_PER_SECOND = 20, LINES_PER_SECOND_WITH_DEBUG = 2000 };

const char *const log_level_names[] = {"error", "warning", "info", "debug", NULL};

static bool has_room(Log *log) {
    int64_t now = clock_now();
    if (now >= log->second_end) {
        log->second_end = now + CLOCK_SECOND;
        log->lines = 0;
    }
    if (log->lines == (log->level == LOG_DEBUG ? LINES_PER_SECOND_WITH_DEBUG : LINES_PER_SECOND)) return false;
    log->lines++;
    struct pollfd output = {.fd = STDERR_FILENO, .events = POLLOUT};
    return poll(&output, 1, 0) == 1;
}

void log_write(Log *log, LogLevel level, const char *format, ...) {
    if (level > log->level) return;
    if (level != LOG_ERROR && !has_room(log)) {
        log->skipped++;
        return;
    }
    char message[2048], skipped[64] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (log->skipped) snprintf(skipped, sizeof skipped, "atolld: warning: %" PRIu64 " lines skipped\n", log->skipped);
    log->skipped = 0;
    // One write, and short enough that a pipe with any room takes all of it.
    fprintf(stderr, "%satolld: %s%s%s\n", skipped, level == LOG_ERROR ? "" : log_level_names[level],
            level == LOG_ERROR ? "" : ": ", TEXT_ESCAPED(message));
}
