// Who is at the other end of a connection, as the kernel saw them when they connected.
#include "ipc/connection.h"

#include <errno.h>
#include <stdlib.h>

struct ucred connection_peer(const Connection *connection) {
    struct ucred peer = {.uid = (uid_t)-1, .gid = (gid_t)-1};
    getsockopt(connection->channel.descriptor, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    return peer;
}

bool connection_peer_in_group(const Connection *connection, gid_t group) {
    if (connection_peer(connection).gid == group) return true;
    int socket = connection->channel.descriptor;
    socklen_t size = 0;
    if (getsockopt(socket, SOL_SOCKET, SO_PEERGROUPS, NULL, &size) == 0 || errno != ERANGE) return false;
    gid_t *groups = malloc(size);
    bool found = false;
    if (groups && getsockopt(socket, SOL_SOCKET, SO_PEERGROUPS, groups, &size) == 0)
        for (size_t i = 0; i < size / sizeof *groups; i++) found |= groups[i] == group;
    free(groups);
    return found;
}
