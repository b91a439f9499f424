#include "ipc/socket.h"
#include "tests/ipc/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static mode_t mode_of(const char *path) {
    struct stat status = {0};
    ck_assert_int_eq(stat(path, &status), 0);
    return status.st_mode & 0777;
}

TEST(the_default_path_follows_the_environment) {
    char path[SOCKET_PATH_SIZE], fallback[64];
    snprintf(fallback, sizeof fallback, "/tmp/atoll-%u/atoll.sock", geteuid());
    setenv("ATOLL_SOCKET", "/a/b", 1);
    setenv("XDG_RUNTIME_DIR", "/run/me", 1);
    ck_assert_str_eq(socket_default_path(path), "/a/b");
    setenv("ATOLL_SOCKET", "", 1);
    ck_assert_str_eq(socket_default_path(path), "/run/me/atoll/atoll.sock");
    unsetenv("XDG_RUNTIME_DIR");
    ck_assert_str_eq(socket_default_path(path), fallback);
}

TEST(the_default_directory_must_be_private) {
    Scratch scratch = scratch_create();
    unsetenv("ATOLL_SOCKET");
    setenv("XDG_RUNTIME_DIR", scratch.folder, 1);
    umask(0);
    ck_assert_int_eq(chdir(scratch.folder), 0);
    Listener listener;
    SocketError error;
    ck_assert(listener_open(&listener, NULL, &error));
    ck_assert_uint_eq(mode_of("atoll"), 0700);
    ck_assert_uint_eq(mode_of("atoll/atoll.sock"), 0600);
    ck_assert_int_ge(socket_connect(NULL, &error), 0);

    chmod("atoll", 0777);
    ck_assert(socket_connect(NULL, &error) < 0 && strstr(error.message, "chmod 700"));
    listener_close(&listener);
    ck_assert(!listener_open(&listener, NULL, &error) && error.number == EACCES);
    ck_assert_int_eq(rmdir("atoll"), 0); // so nothing was left in it
    ck_assert_int_eq(symlink(".", "atoll"), 0);
    ck_assert(!listener_open(&listener, NULL, &error) && strstr(error.message, "not a directory of your own"));
    scratch_remove(&scratch);
}

TEST(a_second_daemon_is_refused_and_a_dead_one_replaced) {
    Scratch scratch = scratch_create();
    Listener first, second;
    SocketError error;
    ck_assert(listener_open(&first, scratch.socket, &error));
    ck_assert(!listener_open(&second, scratch.socket, &error) && error.number == EADDRINUSE);
    ck_assert_int_ge(socket_connect(scratch.socket, &error), 0);

    close(first.lock); // a socket that answers is respected even without its lock
    ck_assert(!listener_open(&second, scratch.socket, &error) && error.number == EADDRINUSE);
    close(first.descriptor);
    ck_assert(socket_connect(scratch.socket, &error) < 0 && strstr(error.message, "no daemon is running"));
    ck_assert(listener_open(&second, scratch.socket, &error));
    ck_assert_int_ge(socket_connect(scratch.socket, &error), 0);
    listener_close(&second);
    ck_assert_int_eq(rmdir(scratch.folder), 0);
}

TEST(unfit_paths_are_refused) {
    Scratch scratch = scratch_create();
    Listener listener;
    SocketError error;
    close(creat(scratch.socket, 0640));
    ck_assert(!listener_open(&listener, scratch.socket, &error) && strstr(error.message, "not a socket"));
    ck_assert_int_eq(access(scratch.socket, F_OK), 0);

    char path[SOCKET_MAX_PATH + 2];
    snprintf(path, sizeof path, "%s/%0*d", scratch.folder, SOCKET_MAX_PATH - (int)strlen(scratch.folder), 0);
    ck_assert(!listener_open(&listener, path, &error) && strstr(error.message, "108 bytes"));
    ck_assert(socket_connect(path, &error) < 0 && error.number == ENAMETOOLONG);
    path[SOCKET_MAX_PATH] = '\0';
    ck_assert(listener_open(&listener, path, &error));
    listener_close(&listener);
    scratch_remove(&scratch);
}
