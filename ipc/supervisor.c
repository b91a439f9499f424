#include "ipc/supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { FIRST_PASSED = 3 };

static long number_in(const char *variable) {
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

static int socket_option(int name) {
    int value = -1;
    getsockopt(FIRST_PASSED, SOL_SOCKET, name, &value, &(socklen_t){sizeof value});
    return value;
}

bool supervisor_passed_socket(void) {
    return number_in("LISTEN_PID") == getpid();
}

bool supervisor_take_socket(Listener *listener, SocketError *error) {
    *listener = (Listener){.descriptor = -1, .lock = -1};
    struct sockaddr_un address = {0};
    // Listening again makes this the process that clients see at the other end.
    if (number_in("LISTEN_FDS") != 1 || socket_option(SO_DOMAIN) != AF_UNIX || socket_option(SO_TYPE) != SOCK_STREAM ||
        socket_option(SO_ACCEPTCONN) != 1 || listen(FIRST_PASSED, SOMAXCONN) != 0 ||
        fcntl(FIRST_PASSED, F_SETFD, FD_CLOEXEC) != 0 ||
        getsockname(FIRST_PASSED, (struct sockaddr *)&address, &(socklen_t){sizeof address}) != 0) {
        *error = (SocketError){EINVAL, "socket activation must pass one listening Unix stream socket: "
                                       "give the unit a single ListenStream= with a path, and Accept=no"};
        return false;
    }
    listener->descriptor = FIRST_PASSED;
    snprintf(listener->path, sizeof listener->path, "%.*s", SOCKET_MAX_PATH, address.sun_path);
    return true;
}

bool supervisor_notify(const char *state) {
    const char *path = getenv("NOTIFY_SOCKET");
    if (!path || !*path) return true;
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    size_t length = strlen(path);
    if (length > SOCKET_MAX_PATH) {
        errno = ENAMETOOLONG;
        return false;
    }
    memcpy(address.sun_path, path, length + 1);
    if (path[0] == '@') address.sun_path[0] = '\0'; // an abstract name
    int descriptor = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (descriptor < 0) return false;
    bool sent = sendto(descriptor, state, strlen(state), MSG_NOSIGNAL, (const struct sockaddr *)&address,
                       (socklen_t)(offsetof(struct sockaddr_un, sun_path) + length)) >= 0;
    int cause = errno;
    close(descriptor);
    errno = cause;
    return sent;
}
