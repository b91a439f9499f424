// A disk that is slow, full or failing.
#include "tests/journal/keeper.h"

#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

static unsigned long long writes(Peer *peer) {
    return integer_at(CALL(peer, "daemon.status", "{}"), "state_dir.journal_writes");
}

static bool has_answer(const Pipe *pipe) {
    return poll(&(struct pollfd){.fd = pipe->socket, .events = POLLIN}, 1, 20) != 0;
}

static void send_creation(Pipe *pipe) {
    pipe_send(pipe, "[0, 1, 'body.create', [{'type': 'static', 'shape': " BALL "}]]");
}

TEST_ROUNDS(replies_wait_for_the_disk_in_groups_and_nothing_else_does, 2) {
    const char *fault = _i ? "syncs-wait" : "writes-wait";
    Daemon daemon = keeper_start(_i ? "'sync_interval': 0" : "", "");
    Peer *peer = daemon.peer;
    Pipe pipe, teller;
    pipe_open(&pipe, &daemon);
    pipe_open(&teller, &daemon);
    fault_set(fault, true);
    for (int i = 0; i < 50; i++) send_creation(&pipe);
    pipe_send(&teller, "[2, 'body.create', [{'type': 'static', 'shape': " BALL "}]]");
    pipe_send(&teller, "[0, 1, 'world.list']");
    await_state(peer, "main", "bodies", 51);
    await_state(peer, "main", "tick", (double)state_integer(peer, "main", "tick") + 3);
    CALL(peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic'}");
    CALL(peer, "body.create", "{'world': 'fx', 'shape': " BALL "}");
    EXPECT(!has_answer(&pipe) && !has_answer(&teller));

    unsigned long long before = writes(peer);
    fault_set(fault, false);
    for (int i = 0; i < 50; i++) EXPECT(value_at(pipe_receive(&pipe), "3.id"));
    EXPECT(value_at(pipe_receive(&teller), "3.worlds"));
    EXPECT(writes(peer) - before < 25);
    pipe_close(&pipe);
    pipe_close(&teller);
    EXPECT(keeper_stop(&daemon) == 0);
}

TEST(replies_do_not_wait_for_a_sync_unless_told_to) {
    Daemon daemon = keeper_start_yard("'sync_interval': 0.001");
    fault_set("syncs-wait", true);
    for (int i = 0; i < 5; i++) CALL(daemon.peer, "world.step", "{}");
    fault_set("syncs-fail", true);
    fault_set("syncs-wait", false);
    while (!log_says("cannot sync the journal in state: Input/output error")) CALL(daemon.peer, "world.step", "{}");
    fault_set("syncs-fail", false);
    EXPECT(keeper_stop(&daemon) == 0);
}

TEST(a_connection_that_goes_while_it_waits_still_counts) {
    Daemon daemon = keeper_start_yard("");
    Pipe pipe;
    pipe_open(&pipe, &daemon);
    fault_set("writes-wait", true);
    pipe_send(&pipe, "[2, 'body.destroy', [{'body': 'crate'}]]");
    pipe_close(&pipe);
    while (state_integer(daemon.peer, "main", "bodies") > 1 ||
           integer_at(CALL(daemon.peer, "daemon.status", "{}"), "connections") > 1)
        usleep(500);
    fault_set("writes-wait", false);
    CALL(daemon.peer, "world.step", "{}");
    keeper_kill(&daemon);
    daemon = keeper_start("", "");
    EXPECT(state_integer(daemon.peer, "main", "bodies") == 1);
    EXPECT(keeper_stop(&daemon) == 0);
}

static void limit_files(pid_t process, rlim_t size) {
    struct rlimit limit;
    EXPECT(prlimit(process, RLIMIT_FSIZE, NULL, &limit) == 0);
    limit.rlim_cur = size < limit.rlim_max ? size : limit.rlim_max;
    EXPECT(prlimit(process, RLIMIT_FSIZE, &limit, NULL) == 0);
}

static Daemon start_with_small_files(const char *config, rlim_t size) {
    Daemon daemon = keeper_start_yard(config);
    limit_files(daemon.pid, size);
    return daemon;
}

static Reply add_bulky_body(Peer *peer) {
    return peer_try(peer, "body.create", "{'type': 'static', 'shape': " BALL ", 'user_data': '%08000d'}", 0);
}

TEST_ROUNDS(a_full_disk_refuses_changes_before_they_are_made, 2) {
    Daemon daemon = start_with_small_files(_i ? "'io': 'epoll'" : "", 200000);
    Peer *peer = daemon.peer;
    unsigned long long bodies = 2;
    while (add_bulky_body(peer)) bodies++;
    EXPECT(bodies > 12 && strcmp(peer->error.code, "io") == 0);
    ck_assert_str_eq(peer->error.message,
                     "nothing was changed, since the journal in state cannot be written: File too large");
    EXPECT(state_integer(peer, "main", "bodies") == bodies);
    EXPECT_LOGGED("there is no room for the journal in state: File too large");
    EXPECT_SAYS("atollctl status", "cannot keep its state in state: File too large");

    limit_files(daemon.pid, RLIM_INFINITY);
    while (!add_bulky_body(peer)) usleep(10000);
    EXPECT(flag_at(CALL(peer, "daemon.status", "{}"), "state_dir.writable"));
    keeper_kill(&daemon);
    daemon = keeper_start("", "");
    EXPECT(state_integer(daemon.peer, "main", "bodies") == bodies + 1 && !log_says("atolld"));
    EXPECT(keeper_stop(&daemon) == 0);
}

TEST(only_an_import_needs_room_for_the_file_that_a_connection_holds) {
    Daemon daemon = start_with_small_files("", 200000);
    Peer *peer = daemon.peer;
    for (int i = 0; i < 12; i++) EXPECT(add_bulky_body(peer));
    CALL(peer, "snapshot.export", "{}");
    CALL(peer, "body.destroy", "{'body': 'crate'}");
    REFUSED(peer, "io", "", "snapshot.import", "{'name': 'copy'}");
    EXPECT(keeper_stop(&daemon) == 0);
}

TEST(a_checkpoint_that_does_not_fit_leaves_the_journal) {
    Daemon daemon = start_with_small_files("", 200000);
    EXPECT(add_bulky_body(daemon.peer));
    for (int i = 0; i < 30; i++) CALL(daemon.peer, "snapshot.take", "{'name': 's%d'}", i);
    EXPECT(keeper_stop(&daemon) == 1);
    EXPECT_LOGGED("no checkpoint was written: cannot write state/checkpoint-00000002: File too large");
    EXPECT_SAYS("ls state | xargs", "journal-00000001 journal-00000002\n");
    daemon = keeper_start("", "");
    EXPECT(count_at(CALL(daemon.peer, "snapshot.list", "{}"), "snapshots") == 30);
    EXPECT(keeper_stop(&daemon) == 0);
}

TEST_ROUNDS(a_checkpoint_that_does_not_read_back_replaces_nothing, 2) {
    const char *fault = _i ? "states-are-garbled" : "checkpoints-are-holed";
    Daemon daemon = keeper_start_yard("");
    fault_set(fault, true);
    // Two that passed for good would have pruned the first journal.
    for (int life = 0; life < 2; life++) {
        CALL(daemon.peer, "world.step", "{}");
        ReplyText hash = hash_of(daemon.peer, "main");
        EXPECT(keeper_stop(&daemon) == 1);
        EXPECT_LOGGED(_i ? "does not read back: the world \"main\": the snapshot file is damaged"
                         : "does not read back: it is damaged");
        daemon = keeper_start("", "");
        EXPECT_HASH(daemon.peer, "main", hash);
    }
    fault_set(fault, false);
    EXPECT(keeper_stop(&daemon) == 0);
}

TEST_ROUNDS(a_write_that_fails_is_tried_again_and_is_not_answered_until_it_works, 2) {
    Daemon daemon = keeper_start_yard("");
    Pipe pipe;
    pipe_open(&pipe, &daemon);
    fault_set("writes-fail", true);
    send_creation(&pipe);
    while (flag_at(CALL(daemon.peer, "daemon.status", "{}"), "state_dir.writable")) usleep(500);
    EXPECT_LOGGED("cannot write the journal in state: Input/output error");
    REFUSED(daemon.peer, "io", "", "body.destroy", "{'body': 'crate'}");
    REFUSED(daemon.peer, "io", "", "world.create", "{'name': 'other'}");
    EXPECT(!has_answer(&pipe));
    if (_i) {
        EXPECT(keeper_stop(&daemon) == 1);
        EXPECT(read(pipe.socket, &(char){0}, 1) <= 0);
    }
    fault_set("writes-fail", false);
    if (!_i) {
        EXPECT(value_at(pipe_receive(&pipe), "3.id"));
        keeper_kill(&daemon);
    }
    pipe_close(&pipe);
    daemon = keeper_start("", "");
    EXPECT(state_integer(daemon.peer, "main", "bodies") == (_i ? 2 : 3) && !log_has_errors());
    EXPECT(keeper_stop(&daemon) == 0);
}

TEST(a_connection_does_not_wait_for_ever) {
    Daemon daemon = keeper_start_yard("");
    Peer *writer = peer_connect(&daemon, NULL);
    fault_set("writes-fail", true);
    EXPECT(!peer_try(writer, "body.destroy", "{'body': 'crate'}"));
    ck_assert_str_eq(writer->error.code, "disconnected");
    EXPECT_LOGGED("closed a connection");
    peer_close(writer);
    fault_set("writes-fail", false);
    EXPECT(keeper_stop(&daemon) == 0);
}

TEST(a_reply_by_a_lane_waits_for_the_disk_too) {
    Daemon daemon = keeper_start_yard("");
    Peer *peer = peer_connect(&daemon, NULL);
    EXPECT(atoll_open_lane(peer->client, NULL) == ATOLL_OK);
    fault_set("writes-wait", true);
    EXPECT(atoll_send_json(peer->client, "body.destroy", "{\"body\": \"crate\"}", NULL) == ATOLL_OK);
    while (state_integer(daemon.peer, "main", "bodies") > 1) usleep(500);
    atoll_set_timeout(peer->client, 0.02);
    EXPECT(atoll_receive(peer->client, NULL, NULL) == ATOLL_TIMEOUT);
    fault_set("writes-wait", false);
    atoll_set_timeout(peer->client, ATOLL_FOREVER);
    EXPECT(atoll_receive(peer->client, NULL, NULL) == ATOLL_OK);
    peer_close(peer);
    EXPECT(keeper_stop(&daemon) == 0);
}
