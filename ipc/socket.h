// The daemon's Unix socket: where it is, claiming it, and connecting to it.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    SOCKET_MAX_PATH = 107, // bytes; the kernel's limit
    SOCKET_PATH_SIZE = 4096,
};

// A sentence that names the path and says what to do. The path is as the user gave it: escape it for a terminal.
typedef struct {
    int number; // an errno value: EADDRINUSE for a second daemon; ENOENT or ECONNREFUSED for none
    char message[512];
} SocketError;

// $ATOLL_SOCKET, else $XDG_RUNTIME_DIR/atoll/atoll.sock, else /tmp/atoll-$UID/atoll.sock. Returns `path`.
const char *socket_default_path(char path[SOCKET_PATH_SIZE]);

typedef struct {
    int descriptor;
    int lock; // of PATH.lock, held for as long as the socket is ours
    char path[SOCKET_MAX_PATH + 1];
} Listener;

// Listens at `path` (NULL for the default) with mode 0600. A missing last directory is made, with mode 0700. Atoll's
// own default directories must belong to this user and be closed to others. A live daemon's socket is refused, a dead
// one's is reclaimed, and a file that is no socket is left alone.
bool listener_open(Listener *listener, const char *path, SocketError *error);

// Lets every user connect, for a daemon that judges them by their credentials. It fails if the socket's directory keeps
// them all out.
bool listener_share(const Listener *listener, SocketError *error);

// Removes the socket and its lock.
void listener_close(Listener *listener);

// Connects to `path` (NULL for the default), and returns a blocking descriptor or -1.
int socket_connect(const char *path, SocketError *error);
