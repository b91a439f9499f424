// The daemon's messages, a line each on standard error. One thread at a time may use a Log.
#pragma once

#include <stdint.h>

typedef enum { LOG_ERROR, LOG_WARNING, LOG_INFO, LOG_DEBUG, LOG_LEVELS } LogLevel;

// By level. It ends with NULL.
extern const char *const log_level_names[];

typedef struct {
    LogLevel level;     // the most detailed that is written
    int64_t second_end; // by clock_now
    uint32_t lines;     // written in that second
    uint64_t skipped;   // since the last that was written
} Log;

// The whole message is escaped, so it may quote anything. Clients can cause lines, and must neither stall the daemon
// nor fill its disk that way. So any line but an error is skipped, and counted, if standard error would block or if
// there have been too many this second.
__attribute__((format(printf, 3, 4))) void log_write(Log *log, LogLevel level, const char *format, ...);
