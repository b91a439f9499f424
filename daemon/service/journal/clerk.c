#include "daemon/service/journal/clerk.h"

#include <errno.h>

bool clerk_start(Clerk *clerk, const Service *service, const char *name, Priority priority, Refusal *refusal) {
    clerk->disk = disk_create(strcmp(server_io_name(service->server), "uring") == 0);
    if (!clerk->disk)
        return refuse(refusal, REFUSED_IO, NULL, "cannot write through io_uring: %s; try --io epoll", strerror(errno));
    clerk->thread = background_create(name, priority);
    return clerk->thread || refuse(refusal, REFUSED_LIMIT, NULL, "cannot start its threads; try fewer with --threads");
}

void clerk_stop(Clerk *clerk) {
    if (clerk->thread) background_destroy(clerk->thread);
    disk_destroy(clerk->disk);
}
