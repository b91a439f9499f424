// The test plays a client that works its lane by hand, and runs an echoing server in between.
#include "ipc/bypass.h"
#include "ipc/socket.h"
#include "tests/ipc/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    Scratch scratch;
    Listener listener;
    Server *server;
    Connection *connection; // NULL once it has closed
    size_t messages;
    char reason[128];
    int descriptors; // open before it began
    int socket, file;
    Lane lane;
} Bench;

static void on_opened(void *context, Connection *connection) {
    ((Bench *)context)->connection = connection;
}

static void on_message(void *context, Connection *connection, const char *bytes, size_t size) {
    ((Bench *)context)->messages++;
    connection_send(connection, bytes, size);
}

static void on_refused(void *context, Connection *connection, const char *code, const char *reason, const char *start,
                       size_t size) {
    (void)start, (void)size;
    Bench *bench = context;
    snprintf(bench->reason, sizeof bench->reason, "%s", reason);
    connection_send(connection, code, strlen(code));
}

static void on_closed(void *context, Connection *connection) {
    (void)connection;
    ((Bench *)context)->connection = NULL;
}

// Until nothing is due, and every lane is parked.
static void settle(Bench *bench) {
    for (int quiet = 0; quiet < 3;) {
        bench->server->next_look = 0;
        server_run(bench->server, 0);
        quiet = bench->server->due_count == 0 && LIST_EMPTY(&bench->server->polled) ? quiet + 1 : 0;
    }
}

// Round 0 is epoll, and round 1 io_uring where it is allowed.
static void offer(Bench *bench, int round, ServerLimits limits) {
    *bench = (Bench){.scratch = scratch_create(), .descriptors = open_descriptors()};
    EXPECT(listener_open(&bench->listener, bench->scratch.socket, &(SocketError){0}));
    bench->server = server_create(bench->listener.descriptor, round ? SERVER_IO_AUTO : SERVER_IO_EPOLL, &limits,
                                  &(ServerHandlers){bench, on_opened, on_message, on_refused, on_closed, NULL, NULL});
    bench->socket = socket_connect(bench->scratch.socket, &(SocketError){0});
    while (!bench->connection) settle(bench);
    bench->file = dup(connection_offer_lane(bench->connection));
    EXPECT(bench->file >= 0);
}

static void say(Bench *bench, const char *text) {
    EXPECT(send(bench->socket, text, strlen(text), MSG_NOSIGNAL) == (ssize_t)strlen(text));
    settle(bench);
}

static void expect_on_socket(Bench *bench, const char *right) {
    char text[64] = {0};
    recv(bench->socket, text, sizeof text - 1, MSG_DONTWAIT);
    ck_assert_str_eq(text, right);
}

static void enter(Bench *bench, int round, ServerLimits limits) {
    offer(bench, round, limits);
    EXPECT(lane_join(&bench->lane, bench->file));
    say(bench, "\xc1");
    expect_on_socket(bench, "\xc1");
}

static void finish(Bench *bench) {
    server_destroy(bench->server);
    lane_close(&bench->lane);
    close(bench->socket);
    close(bench->file);
    listener_close(&bench->listener);
    scratch_remove(&bench->scratch);
    ck_assert_int_eq(open_descriptors(), bench->descriptors);
}

static void ring_if_owed(Bench *bench) {
    say(bench, lane_owes_bell(&bench->lane) ? "\xc1" : "");
}

static void post(Bench *bench, const char *text) {
    EXPECT(lane_write(&bench->lane, text, strlen(text)) == (ssize_t)strlen(text));
    ring_if_owed(bench);
}

static void expect_in_lane(Bench *bench, const char *right) {
    char text[64] = {0};
    lane_read(&bench->lane, text, sizeof text - 1);
    ck_assert_str_eq(text, right);
}

// With messages of 4 KiB, until the lane takes no more. Returns the bytes.
static size_t flood(Bench *bench) {
    const char message[4096] = {(char)0xda, 0x0f, (char)0xfd};
    for (size_t total = 0;;) {
        size_t at = total % sizeof message;
        ssize_t size = lane_write(&bench->lane, message + at, sizeof message - at);
        if (size <= 0) return total;
        total += (size_t)size;
        ring_if_owed(bench);
    }
}

TEST_ROUNDS(the_first_bell_moves_each_stream_in_its_place, 2) {
    Bench bench;
    offer(&bench, _i, SERVER_DEFAULT_LIMITS);
    EXPECT(lane_join(&bench.lane, bench.file) && lane_write(&bench.lane, "c", 1) == 1);
    say(&bench, "a");
    expect_on_socket(&bench, "a");
    say(&bench, "b\xc1");
    expect_on_socket(&bench, "b\xc1");
    expect_in_lane(&bench, "c");
    ck_assert_int_eq(connection_offer_lane(bench.connection), -EEXIST);
    finish(&bench);
}

TEST_ROUNDS(each_side_rings_only_for_one_that_has_parked, 2) {
    Bench bench;
    enter(&bench, _i, SERVER_DEFAULT_LIMITS);
    EXPECT(bench.lane.other->waits == LANE_FOR_BYTES);
    post(&bench, "a");
    expect_in_lane(&bench, "a");
    EXPECT(!lane_owes_bell(&bench.lane));
    expect_on_socket(&bench, "");
    EXPECT(lane_park(&bench.lane, LANE_FOR_BYTES));
    post(&bench, "b");
    post(&bench, "c");
    expect_on_socket(&bench, "\xc1");
    expect_in_lane(&bench, "bc");
    finish(&bench);
}

TEST(a_message_may_straddle_the_end_of_the_ring_and_of_the_counts) {
    Bench bench;
    enter(&bench, 0, SERVER_DEFAULT_LIMITS);
    Lane *ends[] = {&bench.lane, &bench.connection->bypass->lane};
    for (int end = 0; end < 2; end++)
        ends[end]->own->written = ends[end]->own->read = ends[end]->written = ends[end]->read = UINT32_MAX - 2;
    post(&bench, "\xa5uvxyz");
    expect_in_lane(&bench, "\xa5uvxyz");
    EXPECT(bench.messages == 1 && bench.lane.other->written == 3 && bench.lane.other->read == 3);
    finish(&bench);
}

TEST(the_file_cannot_be_resized_or_have_holes_punched) {
    Bench bench;
    enter(&bench, 0, SERVER_DEFAULT_LIMITS);
    EXPECT(ftruncate(bench.file, 0) != 0 && ftruncate(bench.file, 1 << 30) != 0);
    EXPECT(fallocate(bench.file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, LANE_FILE_SIZE) != 0);
    EXPECT(madvise(bench.lane.header, LANE_FILE_SIZE, MADV_REMOVE) != 0);
    finish(&bench);
}

TEST(a_lane_that_is_not_sealed_cannot_be_entered) {
    Bench bench;
    offer(&bench, 0, SERVER_DEFAULT_LIMITS);
    EXPECT(ftruncate(bench.file, 0) != 0);
    say(&bench, "\xc1");
    expect_on_socket(&bench, "bad_request");
    EXPECT(!bench.connection && strstr(bench.reason, "F_SEAL_FUTURE_WRITE"));
    finish(&bench);
}

TEST(lanes_count_against_the_memory_limit) {
    Bench bench;
    ServerLimits limits = SERVER_DEFAULT_LIMITS;
    limits.memory = 3 * LANE_FILE_SIZE / 2;
    offer(&bench, 0, limits);
    ck_assert_int_eq(connection_offer_lane(bench.connection), -ENOBUFS);
    finish(&bench);
}

TEST_ROUNDS(a_broken_rule_closes_the_connection_and_says_which, 6) {
    Bench bench;
    ServerLimits limits = SERVER_DEFAULT_LIMITS;
    limits.message.bytes = 256;
    enter(&bench, _i % 2, limits);
    int rule = _i / 2;
    if (rule == 0) bench.lane.own->written = LANE_CAPACITY + 1;
    if (rule == 2) post(&bench, "\xda\x01\x01");
    if (rule < 2) say(&bench, rule == 0 ? "\xc1" : "a");
    expect_in_lane(&bench, rule == 2 ? "limit" : "bad_request");
    EXPECT(!bench.connection &&
           strstr(bench.reason, (const char *[]){"impossible", "its messages there", "256"}[rule]));
    finish(&bench);
}

TEST(an_impossible_count_of_read_bytes_closes_the_connection) {
    Bench bench;
    enter(&bench, 0, SERVER_DEFAULT_LIMITS);
    bench.lane.own->read = 1;
    post(&bench, "a");
    EXPECT(!bench.connection);
    finish(&bench);
}

TEST_ROUNDS(unread_replies_hold_up_its_messages_and_none_is_lost, 2) {
    Bench bench;
    ServerLimits limits = SERVER_DEFAULT_LIMITS;
    limits.reply_backlog = 1 << 14;
    enter(&bench, _i, limits);
    size_t sent = flood(&bench), received = 0;
    EXPECT(sent < (size_t)4 * LANE_CAPACITY && bench.lane.other->waits == LANE_FOR_ROOM);
    static char bytes[LANE_CAPACITY];
    for (ssize_t size; (size = lane_read(&bench.lane, bytes, sizeof bytes)) > 0; ring_if_owed(&bench))
        received += (size_t)size;
    ck_assert_uint_eq(received, sent - sent % 4096);
    finish(&bench);
}

TEST_ROUNDS(a_peer_that_goes_with_both_rings_full_is_closed, 2) {
    Bench bench;
    ServerLimits limits = SERVER_DEFAULT_LIMITS;
    limits.reply_backlog = 1 << 14;
    enter(&bench, _i, limits);
    size_t sent = flood(&bench);
    shutdown(bench.socket, SHUT_RDWR);
    settle(&bench);
    EXPECT(!bench.connection && bench.messages == sent / 4096);
    finish(&bench);
}

TEST_ROUNDS(only_what_was_written_before_the_socket_closed_counts, 2) {
    Bench bench;
    enter(&bench, _i, SERVER_DEFAULT_LIMITS);
    connection_hold(bench.connection);
    post(&bench, "ab");
    shutdown(bench.socket, SHUT_WR);
    settle(&bench);
    EXPECT(lane_write(&bench.lane, "c", 1) == 1 && bench.messages == 0);
    connection_release(bench.connection);
    settle(&bench);
    expect_in_lane(&bench, "ab");
    EXPECT(!bench.connection);
    finish(&bench);
}

TEST(a_false_count_as_the_socket_closes_buys_no_more_than_a_ring) {
    Bench bench;
    enter(&bench, 0, SERVER_DEFAULT_LIMITS);
    connection_hold(bench.connection);
    bench.lane.own->written = UINT32_MAX;
    shutdown(bench.socket, SHUT_WR);
    settle(&bench);
    ck_assert_uint_eq(bench.connection->bypass->left, LANE_CAPACITY);
    finish(&bench);
}

TEST_ROUNDS(the_gate_and_the_curfew_hold, 2) {
    Bench bench;
    enter(&bench, _i, SERVER_DEFAULT_LIMITS);
    connection_lower_gate(bench.connection, connection_position(bench.connection) + 1);
    post(&bench, "ab");
    expect_in_lane(&bench, "a");
    connection_open_gate(bench.connection);
    settle(&bench);
    expect_in_lane(&bench, "b");

    connection_yield(bench.connection);
    server_set_curfew(bench.server, 0);
    post(&bench, "c");
    EXPECT(bench.messages == 2);
    server_set_curfew(bench.server, CLOCK_NEVER);
    settle(&bench);
    expect_in_lane(&bench, "c");
    finish(&bench);
}

TEST(one_that_yields_is_not_spun_for_ahead_of_a_curfew) {
    Bench bench;
    enter(&bench, 0, SERVER_DEFAULT_LIMITS);
    connection_yield(bench.connection);
    for (int curfew = 0; curfew < 2; curfew++) {
        server_set_curfew(bench.server, curfew ? CLOCK_NEVER - 1 : CLOCK_NEVER);
        EXPECT(lane_write(&bench.lane, "a", 1) == 1);
        connection_schedule(bench.connection);
        while (bench.server->due_count > 0) connection_take_turn(bench.server, 0);
        bypasses_poll(bench.server, clock_now());
        EXPECT(bench.lane.other->waits == (curfew ? LANE_FOR_BYTES : 0));
    }
    finish(&bench);
}

TEST_ROUNDS(a_lane_that_is_never_idle_leaves_the_sockets_their_turns, 2) {
    Bench bench;
    enter(&bench, _i, SERVER_DEFAULT_LIMITS);
    Connection *in_lane = bench.connection;
    int other = socket_connect(bench.scratch.socket, &(SocketError){0});
    EXPECT(send(other, "s", 1, 0) == 1);
    char answer = 0;
    for (int round = 0; recv(other, &answer, 1, MSG_DONTWAIT) != 1; round++) {
        EXPECT(round < 10000 && lane_write(&bench.lane, "a", 1) == 1);
        connection_schedule(in_lane);
        server_run(bench.server, CLOCK_NEVER);
    }
    EXPECT(answer == 's');
    close(other);
    finish(&bench);
}
