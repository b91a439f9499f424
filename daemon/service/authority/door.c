#include "daemon/service/authority/door.h"

#include <inttypes.h>
#include <stdio.h>

void door_greet(Service *service, Caller *caller) {
    struct ucred peer = connection_peer(caller->connection);
    if (!guests_admit(service->guests, caller->connection, &caller->role)) {
        char reason[128];
        snprintf(reason, sizeof reason, "the daemon's configuration does not admit the user %u", peer.uid);
        connection_refuse(caller->connection, "denied", reason);
        return;
    }
    if (caller->role != ROLE_AUTHORITY) connection_yield(caller->connection);
    log_write(&service->log, LOG_DEBUG, "connection %" PRIu64 " opened by pid %d of user %u, as %s", caller->id,
              peer.pid, peer.uid, role_name(caller->role));
}

void door_note_closing(Service *service, const Caller *caller, const char *reason) {
    log_write(&service->log, LOG_WARNING, "closing connection %" PRIu64 ", of pid %d: %s", caller->id,
              connection_peer(caller->connection).pid, reason);
}
