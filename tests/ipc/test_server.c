// The test plays the clients, and runs the server in between. Round 0 is epoll, and round 1 io_uring where it is
// allowed.
#include "ipc/outbox.h"
#include "ipc/server.h"
#include "ipc/socket.h"
#include "tests/ipc/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

// It echoes each message. A few that are one letter long are also commands.
typedef struct {
    Scratch scratch;
    Listener listener;
    Server *server;
    int descriptors; // open before it began
    size_t opened, closed, messages;
    Connection *last; // to send a message
    char reason[128];
} Echo;

enum { HOLD = 'h', DESCRIPTOR = 'd', SLOW = 's', QUIT = 'q', NO_DESCRIPTOR = '!', MEGABYTE = 1 << 20 };

static void on_opened(void *context, Connection *connection) {
    ((Echo *)context)->opened++;
    EXPECT(!connection_data(connection));
    connection_set_data(connection, context);
}

static void on_message(void *context, Connection *connection, const char *bytes, size_t size) {
    Echo *echo = context;
    echo->messages++;
    echo->last = connection;
    if (bytes[0] == HOLD) connection_hold(connection);
    if (bytes[0] == SLOW) usleep(1000);
    if (bytes[0] == QUIT) connection_close(connection);
    if (bytes[0] != DESCRIPTOR)
        connection_send(connection, bytes, size);
    else if (!connection_send_descriptor(connection, bytes, size, echo->listener.lock))
        connection_send(connection, &(char){NO_DESCRIPTOR}, 1);
}

static void on_refused(void *context, Connection *connection, const char *code, const char *reason, const char *start,
                       size_t size) {
    (void)start, (void)size;
    Echo *echo = context;
    snprintf(echo->reason, sizeof echo->reason, "%s", reason);
    connection_send(connection, code, strlen(code));
}

static void on_closed(void *context, Connection *connection) {
    EXPECT(connection_data(connection) == context);
    ((Echo *)context)->closed++;
}

static Server *echo_server(Echo *echo, ServerIo io, ServerLimits limits) {
    return server_create(echo->listener.descriptor, io, &limits,
                         &(ServerHandlers){echo, on_opened, on_message, on_refused, on_closed, NULL, NULL});
}

static void echo_start(Echo *echo, int round, ServerLimits limits) {
    *echo = (Echo){.scratch = scratch_create(), .descriptors = open_descriptors()};
    EXPECT(listener_open(&echo->listener, echo->scratch.socket, &(SocketError){0}));
    echo->server = echo_server(echo, round ? SERVER_IO_AUTO : SERVER_IO_EPOLL, limits);
    EXPECT(echo->server);
}

// `clients` is how many of the test's own descriptors are still open.
static void echo_stop(Echo *echo, int clients) {
    server_destroy(echo->server);
    listener_close(&echo->listener);
    scratch_remove(&echo->scratch);
    ck_assert_uint_eq(echo->closed, echo->opened);
    ck_assert_int_eq(open_descriptors(), echo->descriptors + clients);
}

static size_t echo_run(Echo *echo) {
    return server_run(echo->server, clock_now() + CLOCK_MILLISECOND);
}

static void echo_settle(Echo *echo) {
    for (int quiet = 0; quiet < 10;) quiet = echo_run(echo) ? 0 : quiet + 1;
}

static int client_connect(const Echo *echo) {
    int client = socket_connect(echo->scratch.socket, &(SocketError){0});
    EXPECT(client >= 0 && fcntl(client, F_SETFL, O_NONBLOCK) == 0);
    return client;
}

// Returns how much the socket took.
static size_t client_offer(int client, const char *bytes, size_t size) {
    ssize_t sent = send(client, bytes, size, MSG_NOSIGNAL);
    return sent > 0 ? (size_t)sent : 0;
}

static int client_saying(const Echo *echo, const char *text) {
    int client = client_connect(echo);
    EXPECT(client_offer(client, text, strlen(text)) == strlen(text));
    return client;
}

// Returns less than `size` only at the end of the stream.
static size_t client_read(Echo *echo, int client, char *bytes, size_t size) {
    size_t got = 0;
    while (got < size) {
        ssize_t more = read(client, bytes + got, size - got);
        if (more > 0)
            got += (size_t)more;
        else if (more < 0 && errno == EAGAIN)
            echo_run(echo);
        else
            break;
    }
    return got;
}

static void expect_reply(Echo *echo, int client, const char *right) {
    char text[64] = {0};
    client_read(echo, client, text, strlen(right));
    ck_assert_str_eq(text, right);
}

static void expect_last_reply(Echo *echo, int client, const char *right) {
    expect_reply(echo, client, right);
    ck_assert_uint_eq(client_read(echo, client, &(char){0}, 1), 0);
    close(client);
}

// Strings of the given size, back to back.
static char *strings_make(size_t count, size_t size) {
    char *bytes = malloc(count * size);
    for (size_t at = 0; at < count * size; at++) bytes[at] = (char)(at % 251);
    for (size_t at = 0; at < count * size; at += size) {
        bytes[at] = (char)0xdb;
        for (size_t byte = 0; byte < 4; byte++) bytes[at + 4 - byte] = (char)((size - 5) >> 8 * byte);
    }
    return bytes;
}

// Sends from `sent` on, in uneven pieces, and expects all of it back.
static void expect_echoed(Echo *echo, int client, const char *bytes, size_t size, size_t sent) {
    Random random = {6};
    for (size_t got = 0; got < size; server_run(echo->server, 0)) {
        size_t piece = 1 + random_below(&random, 1U << random_below(&random, 19));
        sent += client_offer(client, bytes + sent, piece < size - sent ? piece : size - sent);
        char back[30000];
        ssize_t more = read(client, back, sizeof back);
        EXPECT(more > 0 ? memcmp(back, bytes + got, (size_t)more) == 0 : more < 0 && errno == EAGAIN);
        if (more > 0) got += (size_t)more;
    }
}

TEST_ROUNDS(messages_arrive_whole_and_in_order, 2) {
    Echo echo;
    echo_start(&echo, _i, SERVER_DEFAULT_LIMITS);
    int client = client_connect(&echo);
    const size_t counts[] = {50000, 2, 300}, sizes[] = {7, 3000000, 4096};
    for (int kind = 0; kind < 3; kind++) {
        char *bytes = strings_make(counts[kind], sizes[kind]);
        echo.messages = 0;
        expect_echoed(&echo, client, bytes, counts[kind] * sizes[kind], 0);
        ck_assert_uint_eq(echo.messages, counts[kind]);
        free(bytes);
    }
    echo_stop(&echo, 1);
}

TEST_ROUNDS(closing_either_end_loses_nothing, 2) {
    Echo echo;
    echo_start(&echo, _i, SERVER_DEFAULT_LIMITS);
    int half_closed = client_saying(&echo, "123");
    shutdown(half_closed, SHUT_WR);
    expect_last_reply(&echo, half_closed, "123");
    expect_last_reply(&echo, client_saying(&echo, "1q2"), "1q");

    echo.messages = 0;
    close(client_saying(&echo, "1s2s3"));
    while (echo.closed < 3) echo_run(&echo);
    ck_assert_uint_eq(echo.messages, 5);

    int waiting = client_saying(&echo, "h");
    expect_reply(&echo, waiting, "h");
    connection_send(echo.last, "bye", 3);
    echo_stop(&echo, 1);
    expect_last_reply(&echo, waiting, "bye");
}

TEST_ROUNDS(a_held_connection_waits_and_outlives_its_peer, 2) {
    Echo echo;
    echo_start(&echo, _i, SERVER_DEFAULT_LIMITS);
    int client = client_saying(&echo, "h1h2");
    shutdown(client, SHUT_WR);
    expect_reply(&echo, client, "h");
    Connection *held = echo.last;
    expect_last_reply(&echo, client_saying(&echo, "q"), "q");
    echo_settle(&echo);
    EXPECT(echo.messages == 2 && !connection_gone(held));
    connection_release(held);
    expect_reply(&echo, client, "1h");

    close(client);
    connection_send(held, "late", 4);
    echo_settle(&echo);
    EXPECT(connection_gone(held) && echo.closed == 1);
    connection_release(held);
    while (echo.closed < 2) echo_run(&echo);
    ck_assert_uint_eq(echo.messages, 5);
    echo_stop(&echo, 0);
}

TEST_ROUNDS(bad_framing_is_answered_and_closed, 2) {
    Echo echo;
    echo_start(&echo, _i, SERVER_DEFAULT_LIMITS);
    expect_last_reply(&echo, client_saying(&echo, "1\xdd\xff\xff\xff\xff"), "1limit");
    ck_assert_ptr_nonnull(strstr(echo.reason, "33554432 values"));
    expect_last_reply(&echo, client_saying(&echo, "1\xc1z"), "1bad_request");
    int truncated = client_saying(&echo, "\x93\x01");
    shutdown(truncated, SHUT_WR);
    expect_last_reply(&echo, truncated, "bad_request");
    ck_assert_uint_eq(echo.messages, 2);
    echo_stop(&echo, 0);
}

TEST_ROUNDS(a_client_that_never_reads_is_made_to_wait, 2) {
    Echo echo;
    ServerLimits limits = SERVER_DEFAULT_LIMITS;
    // Either the backlog's own limit holds it, or that on all memory does.
    for (int by_memory = 0; by_memory < 2; by_memory++, limits = SERVER_DEFAULT_LIMITS) {
        *(by_memory ? &limits.memory : &limits.reply_backlog) = 200000;
        echo_start(&echo, _i, limits);
        int flooder = client_connect(&echo);
        size_t size = 8000000, sent = 0;
        char *bytes = strings_make(size / 1000, 1000);
        for (size_t more = 1; more > 0; sent += more) {
            echo_settle(&echo);
            more = client_offer(flooder, bytes + sent, size - sent);
        }
        ck_assert_uint_lt(sent, size / 2);
        expect_last_reply(&echo, client_saying(&echo, "q"), "q");
        expect_echoed(&echo, flooder, bytes, size, sent);
        free(bytes);
        echo_stop(&echo, 1);
    }
}

TEST_ROUNDS(memory_is_bounded_in_both_directions, 2) {
    Echo echo;
    ServerLimits limits = SERVER_DEFAULT_LIMITS;
    limits.memory = limits.reply_limit = MEGABYTE;
    echo_start(&echo, _i, limits);
    size_t size = 2000000;
    char *bytes = strings_make(1, size);
    int talker = client_connect(&echo);
    for (size_t sent = 0; !echo.reason[0]; echo_run(&echo)) sent += client_offer(talker, bytes + sent, size - sent);
    expect_last_reply(&echo, talker, "limit");

    int sleeper = client_saying(&echo, "1");
    expect_reply(&echo, sleeper, "1");
    connection_send(echo.last, bytes, size);
    echo_settle(&echo);
    EXPECT(!connection_gone(echo.last));
    connection_send(echo.last, "more", 4);
    while (echo.closed < 2) echo_run(&echo);
    free(bytes);
    echo_stop(&echo, 1);
}

TEST_ROUNDS(a_flood_holds_up_neither_others_nor_the_deadline, 2) {
    Echo echo;
    echo_start(&echo, _i, SERVER_DEFAULT_LIMITS);
    char flood[5001] = {0};
    memset(flood, SLOW, sizeof flood - 1);
    for (int count = 0; count < 4; count++) client_saying(&echo, flood);
    while (echo.messages < 8) EXPECT(server_run(echo.server, 0) <= 1);
    expect_last_reply(&echo, client_saying(&echo, "1q"), "1q");
    ck_assert_uint_lt(echo.messages, 50);
    echo_stop(&echo, 4);
}

// Reads one byte, and returns whether a descriptor came with it.
static bool client_read_descriptor(int client, char right) {
    char byte = 0;
    alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {0};
    struct msghdr message = {.msg_iov = &(struct iovec){&byte, 1},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    EXPECT(recvmsg(client, &message, 0) == 1 && byte == right);
    int descriptor;
    memcpy(&descriptor, CMSG_DATA((struct cmsghdr *)control), sizeof descriptor);
    return message.msg_controllen > 0 && close(descriptor) == 0;
}

TEST_ROUNDS(descriptors_go_out_with_their_reply_and_never_come_in, 2) {
    Echo echo;
    echo_start(&echo, _i, SERVER_DEFAULT_LIMITS);
    int client = client_saying(&echo, "1d2dd");
    echo_settle(&echo);
    for (const char *byte = "1d2dd"; *byte; byte++) EXPECT(client_read_descriptor(client, *byte) == (*byte == 'd'));

    for (int count = 0; count <= SERVER_MAX_UNREAD_DESCRIPTORS; count++) client_offer(client, "d", 1);
    for (int round = 0; round < 2 * SERVER_MAX_UNREAD_DESCRIPTORS; round++) echo_run(&echo);
    for (int count = 0; count < SERVER_MAX_UNREAD_DESCRIPTORS; count++) EXPECT(client_read_descriptor(client, 'd'));
    EXPECT(!client_read_descriptor(client, NO_DESCRIPTOR));

    int before = open_descriptors();
    Outbox gift = {0};
    outbox_add(&gift, "3", 1, dup(echo.listener.lock));
    struct msghdr message = outbox_message(&gift, UINT64_MAX);
    EXPECT(sendmsg(client, &message, 0) == 1);
    outbox_clear(&gift);
    expect_reply(&echo, client, "3");
    ck_assert_int_eq(open_descriptors(), before);
    echo_stop(&echo, 1);
}

TEST_ROUNDS(one_connection_too_many_is_told_so, 2) {
    Echo echo;
    ServerLimits limits = SERVER_DEFAULT_LIMITS;
    limits.connections = 200;
    echo_start(&echo, _i, limits);
    int clients[200];
    for (int index = 0; index < 200; index++) expect_reply(&echo, clients[index] = client_saying(&echo, "1"), "1");
    expect_last_reply(&echo, client_connect(&echo), "limit");
    close(clients[0]);
    while (echo.closed < 2) echo_run(&echo);
    expect_last_reply(&echo, client_saying(&echo, "q"), "q");
    echo_stop(&echo, 199);
}

TEST_ROUNDS(running_out_of_descriptors_is_survived, 2) {
    Echo echo;
    echo_start(&echo, _i, SERVER_DEFAULT_LIMITS);
    int served = client_saying(&echo, "1");
    expect_reply(&echo, served, "1");
    int late[] = {client_connect(&echo), client_connect(&echo)}, lowest_free = dup(served);
    close(lowest_free);
    struct rlimit plenty;
    getrlimit(RLIMIT_NOFILE, &plenty);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){(rlim_t)lowest_free, plenty.rlim_max});

    for (int index = 0; index < 2; index++) expect_reply(&echo, late[index], "limit");
    ck_assert_ptr_nonnull(strstr(echo.reason, "descriptors"));
    client_offer(served, "2", 1);
    expect_reply(&echo, served, "2");
    setrlimit(RLIMIT_NOFILE, &plenty);
    expect_last_reply(&echo, client_saying(&echo, "q"), "q");
    echo_stop(&echo, 3);
}

static void *wake_soon(void *server) {
    usleep(5000);
    server_wake(server);
    return NULL;
}

TEST_ROUNDS(an_idle_server_sleeps_until_its_deadline_or_a_wake, 2) {
    Echo echo;
    echo_start(&echo, _i, SERVER_DEFAULT_LIMITS);
    int client = client_saying(&echo, "h");
    shutdown(client, SHUT_WR);
    expect_reply(&echo, client, "h");
    expect_reply(&echo, client_saying(&echo, "1"), "1");
    echo_settle(&echo);
    for (int round = 0; round < 20; round++) {
        int64_t deadline = clock_now() + 300 * CLOCK_MICROSECOND;
        server_run(echo.server, deadline);
        EXPECT(clock_now() >= deadline);
    }
    server_wake(echo.server);
    server_run(echo.server, CLOCK_NEVER);
    pthread_t thread;
    int64_t start = clock_now();
    pthread_create(&thread, NULL, wake_soon, echo.server);
    server_run(echo.server, CLOCK_NEVER);
    EXPECT(clock_now() - start >= 5 * CLOCK_MILLISECOND);
    pthread_join(thread, NULL);
    echo_stop(&echo, 2);
}

TEST_ROUNDS(a_killed_servers_socket_can_be_reclaimed_at_once, 2) {
    Scratch scratch = scratch_create();
    Echo echo = {0};
    pid_t child = fork();
    if (child == 0) {
        EXPECT(listener_open(&echo.listener, scratch.socket, &(SocketError){0}));
        echo.server = echo_server(&echo, _i ? SERVER_IO_AUTO : SERVER_IO_EPOLL, SERVER_DEFAULT_LIMITS);
        echo_run(&echo);
        raise(SIGKILL);
    }
    waitpid(child, NULL, 0);
    ck_assert_int_eq(access(scratch.socket, F_OK), 0);
    EXPECT(listener_open(&echo.listener, scratch.socket, &(SocketError){0}));
    scratch_remove(&scratch);
}

// As containers do. It lasts for this test's process.
static void forbid(uint32_t call, uint32_t error) {
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    EXPECT(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    EXPECT(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, filter}) == 0);
}

TEST_ROUNDS(auto_falls_back_where_io_uring_is_forbidden, 3) {
    forbid(_i == 2 ? SYS_io_uring_enter : SYS_io_uring_setup, _i == 1 ? ENOSYS : EPERM);
    Echo echo;
    echo_start(&echo, 1, SERVER_DEFAULT_LIMITS);
    ck_assert_str_eq(server_io_name(echo.server), "epoll");
    ck_assert_ptr_null(echo_server(&echo, SERVER_IO_URING, SERVER_DEFAULT_LIMITS));
    expect_last_reply(&echo, client_saying(&echo, "1q"), "1q");
    echo_stop(&echo, 0);
}

TEST(auto_takes_io_uring_where_it_is_allowed) {
    Echo echo;
    echo_start(&echo, 1, SERVER_DEFAULT_LIMITS);
    Server *forced = echo_server(&echo, SERVER_IO_URING, SERVER_DEFAULT_LIMITS);
    EXPECT(forced || errno == EPERM || errno == ENOSYS);
    if (!forced) fputs("io_uring is not available here, so only epoll was tested\n", stderr);
    ck_assert_str_eq(server_io_name(echo.server), forced ? "uring" : "epoll");
    server_destroy(forced);
    echo_stop(&echo, 0);
}

TEST_ROUNDS(a_connection_that_yields_waits_out_the_curfew, 2) {
    Echo echo;
    echo_start(&echo, _i, SERVER_DEFAULT_LIMITS);
    int yielding = client_saying(&echo, "a");
    expect_reply(&echo, yielding, "a");
    connection_yield(echo.last);
    server_set_curfew(echo.server, clock_now());
    client_offer(yielding, "bc", 2);
    int other = client_saying(&echo, "x");
    expect_reply(&echo, other, "x");
    echo_settle(&echo);
    ck_assert_uint_eq(echo.messages, 2);
    server_set_curfew(echo.server, CLOCK_NEVER);
    expect_reply(&echo, yielding, "bc");

    // One that is still waiting is closed with the rest.
    server_set_curfew(echo.server, clock_now());
    client_offer(yielding, "e", 1);
    echo_settle(&echo);
    ck_assert_uint_eq(echo.messages, 4);
    echo_stop(&echo, 2);
}

TEST(a_long_reply_goes_out_in_short_sends) {
    Outbox outbox = {0};
    char *bytes = calloc(1, MEGABYTE);
    EXPECT(outbox_add(&outbox, "abc", 3, -1) && outbox_take(&outbox, bytes, MEGABYTE));
    size_t sent = 0;
    while (outbox.size > 0) {
        struct msghdr message = outbox_message(&outbox, UINT64_MAX);
        size_t size = 0;
        for (size_t i = 0; i < message.msg_iovlen; i++) size += message.msg_iov[i].iov_len;
        EXPECT(size > 0 && size <= MEGABYTE / 8);
        EXPECT(sent == 0 || message.msg_iov[0].iov_base == bytes + sent - 3);
        outbox_consume(&outbox, size);
        sent += size;
    }
    ck_assert_uint_eq(sent, MEGABYTE + 3);
}
