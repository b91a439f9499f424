// A thread that runs queued jobs one at a time, in order, off the tick's path.
#pragma once

typedef struct Background Background;

// The caller owns a job, and usually embeds it in the work's own record. Once `run` has begun the thread does not
// touch the job again, so `run` may free it or submit it anew.
typedef struct BackgroundJob {
    void (*run)(void *context);
    void *context;
    struct BackgroundJob *next; // the queue's own
} BackgroundJob;

typedef enum {
    PRIORITY_NORMAL, // the caller's own
    PRIORITY_LOW,    // about a tenth of a contended core
} Priority;

// `name` shows in `top -H`, cut to 15 bytes. The thread takes no signals. Returns NULL if it cannot be started.
Background *background_create(const char *name, Priority priority);

// Runs all that is still queued, then ends the thread.
void background_destroy(Background *background);

// Any thread may call it. A job must not be submitted while it is still queued.
void background_submit(Background *background, BackgroundJob *job);

// Lowers the calling thread, and those that it goes on to start. An unprivileged thread cannot undo it.
void priority_lower(Priority priority);
