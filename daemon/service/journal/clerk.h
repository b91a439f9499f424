// A thread that waits for the disk in the loop's place, one errand at a time.
#pragma once

#include "daemon/service/service.h"
#include "ipc/disk.h"

typedef struct {
    Background *thread;
    Disk *disk; // through io_uring, if the event loop is
    Errand errand;
    bool busy; // until the errand's `finish` says otherwise
} Clerk;

bool clerk_start(Clerk *clerk, const Service *service, const char *name, Priority priority, Refusal *refusal);
// It is not busy. A zeroed one is allowed.
void clerk_stop(Clerk *clerk);

static inline void clerk_send(Clerk *clerk, Service *service, void (*work)(void *), void (*finish)(void *),
                              void *context) {
    clerk->busy = true;
    errand_send(&service->errands, &clerk->errand, clerk->thread, work, finish, context);
}
