#include "ipc/socket.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#define LOCK_SUFFIX ".lock"

enum {
    LOCK_PATH_SIZE = SOCKET_MAX_PATH + sizeof LOCK_SUFFIX,
    // The kernel takes a moment to tear down a killed daemon's io_uring, which keeps its socket open meanwhile.
    DYING_MILLISECONDS = 500,
};

__attribute__((format(printf, 3, 4))) static bool fail(SocketError *error, int number, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error->number = number;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

static bool fail_system(SocketError *error, const char *action, const char *path) {
    return fail(error, errno, "cannot %s %s: %s", action, path, strerror(errno));
}

static bool fail_in_use(SocketError *error, const char *path) {
    return fail(error, EADDRINUSE, "a daemon is already running at %s; stop it, or choose another socket", path);
}

static const char *own_path(char path[SOCKET_PATH_SIZE]) {
    const char *runtime = getenv("XDG_RUNTIME_DIR");
    if (runtime && *runtime)
        snprintf(path, SOCKET_PATH_SIZE, "%s/atoll/atoll.sock", runtime);
    else
        snprintf(path, SOCKET_PATH_SIZE, "/tmp/atoll-%u/atoll.sock", geteuid());
    return path;
}

const char *socket_default_path(char path[SOCKET_PATH_SIZE]) {
    const char *chosen = getenv("ATOLL_SOCKET");
    if (!chosen || !*chosen) return own_path(path);
    snprintf(path, SOCKET_PATH_SIZE, "%s", chosen);
    return path;
}

static bool address_make(struct sockaddr_un *address, const char *path, SocketError *error) {
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    size_t length = strlen(path);
    if (length == 0) return fail(error, EINVAL, "the socket's path is empty");
    if (length > SOCKET_MAX_PATH)
        return fail(error, ENAMETOOLONG, "the socket's path is too long: %zu bytes, and Linux allows %d: %.300s",
                    length, SOCKET_MAX_PATH, path);
    memcpy(address->sun_path, path, length + 1);
    return true;
}

// Returns false if the path names no directory, or only the root.
static bool directory_of(const char *path, char directory[SOCKET_MAX_PATH + 1]) {
    const char *slash = strrchr(path, '/');
    if (!slash || slash == path) return false;
    snprintf(directory, SOCKET_MAX_PATH + 1, "%.*s", (int)(slash - path), path);
    return true;
}

// Anyone can make a directory in /tmp first, and so pose as the daemon. A place that the user chose is theirs to judge.
static bool directory_check(const char *path, SocketError *error) {
    char own[SOCKET_PATH_SIZE], directory[SOCKET_MAX_PATH + 1];
    struct stat status;
    if (strcmp(path, own_path(own)) != 0 || !directory_of(path, directory) || lstat(directory, &status) != 0)
        return true;
    if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid())
        return fail(error, EACCES, "%s is not a directory of your own; remove it, or choose another socket", directory);
    if (status.st_mode & (S_IRWXG | S_IRWXO))
        return fail(error, EACCES, "%s is open to other users; close it with chmod 700", directory);
    return true;
}

static bool directory_prepare(const char *path, SocketError *error) {
    char directory[SOCKET_MAX_PATH + 1];
    if (directory_of(path, directory) && mkdir(directory, S_IRWXU) != 0 && errno != EEXIST)
        return fail_system(error, "make the directory", directory);
    return directory_check(path, error);
}

static const char *lock_path(const Listener *listener, char path[LOCK_PATH_SIZE]) {
    snprintf(path, LOCK_PATH_SIZE, "%s" LOCK_SUFFIX, listener->path);
    return path;
}

static bool is_file_at(int descriptor, const char *path) {
    struct stat opened, named;
    return fstat(descriptor, &opened) == 0 && lstat(path, &named) == 0 && opened.st_dev == named.st_dev &&
           opened.st_ino == named.st_ino;
}

// The lock decides between daemons that start together.
static bool lock_take(Listener *listener, SocketError *error) {
    char path[LOCK_PATH_SIZE];
    lock_path(listener, path);
    for (;;) {
        int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, S_IRUSR | S_IWUSR);
        if (lock < 0) return fail_system(error, "open", path);
        if (flock(lock, LOCK_EX | LOCK_NB) != 0) {
            errno == EWOULDBLOCK ? fail_in_use(error, listener->path) : fail_system(error, "lock", path);
            close(lock);
            return false;
        }
        if (is_file_at(lock, path)) {
            listener->lock = lock;
            return true;
        }
        close(lock); // its last holder removed it just now
    }
}

static bool is_abandoned(const struct sockaddr_un *address, int patience) {
    int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (probe < 0) return false;
    bool answered = connect(probe, (const struct sockaddr *)address, sizeof *address) == 0;
    bool abandoned = !answered && errno == ECONNREFUSED;
    if (answered && patience > 0) poll(&(struct pollfd){.fd = probe}, 1, patience);
    close(probe);
    return answered && patience > 0 ? is_abandoned(address, 0) : abandoned;
}

// Holding the lock is not proof enough: the socket may be another program's, or its lock may have been cleaned away.
static bool path_clear(const struct sockaddr_un *address, SocketError *error) {
    const char *path = address->sun_path;
    struct stat status;
    if (lstat(path, &status) != 0) return true;
    if (!S_ISSOCK(status.st_mode))
        return fail(error, EEXIST, "%s exists and is not a socket; choose another path", path);
    if (!is_abandoned(address, DYING_MILLISECONDS)) return fail_in_use(error, path);
    return unlink(path) == 0 || fail_system(error, "remove the abandoned socket", path);
}

static bool listener_bind(Listener *listener, const struct sockaddr_un *address, SocketError *error) {
    int descriptor = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    // On Linux the file takes the socket's mode, so it is never open to others even briefly.
    if (descriptor >= 0 && fchmod(descriptor, S_IRUSR | S_IWUSR) == 0 &&
        bind(descriptor, (const struct sockaddr *)address, sizeof *address) == 0 &&
        listen(descriptor, SOMAXCONN) == 0) {
        listener->descriptor = descriptor;
        return true;
    }
    fail_system(error, "listen at", listener->path);
    if (descriptor >= 0) close(descriptor);
    return false;
}

bool listener_open(Listener *listener, const char *path, SocketError *error) {
    char default_path[SOCKET_PATH_SIZE];
    struct sockaddr_un address;
    *listener = (Listener){.descriptor = -1, .lock = -1};
    if (!address_make(&address, path ? path : socket_default_path(default_path), error)) return false;
    memcpy(listener->path, address.sun_path, sizeof listener->path);
    if (!directory_prepare(listener->path, error) || !lock_take(listener, error)) return false;
    if (path_clear(&address, error) && listener_bind(listener, &address, error)) return true;
    listener_close(listener);
    return false;
}

bool listener_share(const Listener *listener, SocketError *error) {
    char directory[SOCKET_MAX_PATH + 1];
    struct stat status;
    if (directory_of(listener->path, directory) && stat(directory, &status) == 0 &&
        !(status.st_mode & (S_IXGRP | S_IXOTH)))
        return fail(error, EACCES, "other users cannot enter %s; to admit them, choose a socket where they can",
                    directory);
    return chmod(listener->path, DEFFILEMODE) == 0 || fail_system(error, "let others reach", listener->path);
}

void listener_close(Listener *listener) {
    char path[LOCK_PATH_SIZE];
    // If the lock was removed under us, the path may be another daemon's by now.
    if (listener->lock >= 0 && is_file_at(listener->lock, lock_path(listener, path))) {
        if (listener->descriptor >= 0) unlink(listener->path);
        unlink(path);
    }
    if (listener->descriptor >= 0) close(listener->descriptor);
    if (listener->lock >= 0) close(listener->lock);
    listener->descriptor = listener->lock = -1;
}

int socket_connect(const char *path, SocketError *error) {
    char default_path[SOCKET_PATH_SIZE];
    struct sockaddr_un address;
    if (!path) path = socket_default_path(default_path);
    if (!address_make(&address, path, error) || !directory_check(path, error)) return -1;
    int descriptor = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    while (descriptor >= 0) {
        if (connect(descriptor, (const struct sockaddr *)&address, sizeof address) == 0) return descriptor;
        if (errno != EINTR) break;
    }
    if (errno == ENOENT || errno == ECONNREFUSED)
        fail(error, errno, "no daemon is running at %s; start one with `atollctl start`", path);
    else
        fail_system(error, "connect to", path);
    if (descriptor >= 0) close(descriptor);
    return -1;
}
