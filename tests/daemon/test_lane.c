// libatoll's pipelining and its lane, against a real daemon.
#include "ipc/lane.h"
#include "tests/daemon/configured.h"

#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static Peer *connect_by(const Daemon *daemon, const char *role, bool lane) {
    Peer *peer = peer_connect(daemon, role);
    if (lane) EXPECT(atoll_open_lane(peer->client, NULL) == ATOLL_OK);
    return peer;
}

TEST_ROUNDS(calls_frames_and_notifications_work_as_before, BACK_ENDS) {
    Daemon daemon = stage_start(_i, "--paused --threads 1");
    Peer *peer = daemon.peer;
    stage_furnish(peer);
    CALL(peer, "lane.open", "{}");
    CALL(peer, "events.subscribe", "{}");
    CALL(peer, "body.destroy", "{'body': 'ground'}");
    EXPECT(atoll_open_lane(peer->client, NULL) == ATOLL_OK && atoll_open_lane(peer->client, NULL) == ATOLL_OK);
    REFUSED(peer, "exists", "", "lane.open", "{}");
    CALL(peer, "world.step", "{'ticks': 30}");
    EXPECT_NEAR(number_at(CALL(peer, "body.get", "{'body': 'crate'}"), "velocity.1"), -9.81 / 2, 1e-3);
    // That is more descriptors than may be left unread.
    for (int i = 0; i < 70; i++) CALL(peer, "state.attach", "{}");
    AtollReader *reader = stage_attach(peer, NULL);
    EXPECT(stage_next_frame(reader)->tick == 30);
    atoll_detach(reader);

    CALL(peer, "body.destroy", "{'body': 'crate'}");
    const char *method, *params;
    for (int i = 0; i < 2; i++) {
        EXPECT(atoll_notification_json(peer->client, 10, &method, &params, NULL) == ATOLL_OK);
        EXPECT(strstr(params, i ? "crate" : "ground"));
    }
    EXPECT(atoll_notification_json(peer->client, 0, &method, &params, NULL) == ATOLL_TIMEOUT);
    CALL(peer, "hello", "{'role': 'observer'}");
    REFUSED(peer, "denied", NULL, "world.step", "{}");
    EXPECT(atoll_reconnect(peer->client, 0, NULL) == ATOLL_OK);
    CALL(peer, "lane.open", "{}");
    daemon_stop(&daemon);
}

// What a listing says of the second connection, less what it said before.
static void count_traffic(const Daemon *daemon, double traffic[3]) {
    Reply one = value_at(CALL(daemon->peer, "connection.list", "{}"), "connections.1");
    const char *const keys[] = {"calls", "bytes_in", "bytes_out"};
    for (int i = 0; i < 3; i++) traffic[i] = number_at(one, keys[i]) - traffic[i];
}

TEST(a_lanes_traffic_is_counted_as_a_sockets_is) {
    Daemon daemon = stage_start(1, "--paused --threads 1");
    Peer *peer = peer_connect(&daemon, "observer");
    double traffic[2][3] = {0};
    for (int lane = 0; lane < 2; lane++) {
        if (lane) EXPECT(atoll_open_lane(peer->client, NULL) == ATOLL_OK);
        CALL(peer, "world.hash", "{}");
        count_traffic(&daemon, traffic[lane]);
        for (int call = 0; call < 5; call++) CALL(peer, "world.hash", "{}");
        count_traffic(&daemon, traffic[lane]);
    }
    EXPECT(traffic[0][0] == 5 && traffic[0][1] > 0 && traffic[0][2] > 0);
    for (int i = 0; i < 3; i++) EXPECT(traffic[1][i] == traffic[0][i]);
    peer_close(peer);
    daemon_stop(&daemon);
}

TEST_ROUNDS(messages_may_be_longer_than_the_rings, BACK_ENDS) {
    enum { SIZE = 5 * LANE_CAPACITY };
    Daemon daemon = stage_start(_i, "--paused --threads 1");
    const char *by_socket;
    EXPECT(atoll_call_json(daemon.peer->client, "api", NULL, &by_socket, NULL) == ATOLL_OK);
    Peer *peer = connect_by(&daemon, NULL, true);
    const char *by_lane;
    EXPECT(atoll_call_json(peer->client, "api", NULL, &by_lane, NULL) == ATOLL_OK);
    EXPECT(strlen(by_lane) > LANE_CAPACITY && strcmp(by_lane, by_socket) == 0);

    char *batch = malloc(SIZE + 100);
    int size = sprintf(batch, "{\"calls\": [[\"world.pause\"]"), calls = 1;
    for (; size < SIZE; calls++) size += sprintf(batch + size, ",[\"world.pause\"]");
    sprintf(batch + size, "]}");
    EXPECT(atoll_call_json(peer->client, "batch", batch, &by_lane, NULL) == ATOLL_OK);
    for (const char *at = by_lane; *at; at++) calls -= *at == '{';
    EXPECT(calls == 0 && !strchr(by_lane, 'o'));
    free(batch);
    peer_close(peer);
    daemon_stop(&daemon);
}

// The replies far outgrow what the daemon lets a client leave unread.
TEST_ROUNDS(pipelined_commands_apply_and_are_answered_in_order, 2) {
    enum { ROUNDS = 700 };
    Daemon daemon = configured_start("{'limits': {'reply_backlog': 1024}}", "--paused --threads 1");
    stage_furnish(daemon.peer);
    Peer *peer = connect_by(&daemon, NULL, _i);
    AtollClient *client = peer->client;
    AtollError error;
    EXPECT(atoll_receive(client, NULL, &error) == ATOLL_FAILED && strcmp(error.code, "invalid") == 0);
    EXPECT(atoll_send_json(client, "body.get", "{", NULL) == ATOLL_FAILED);
    EXPECT(atoll_notify_json(client, "no.such_method", NULL, NULL) == ATOLL_OK);
    EXPECT(atoll_send_json(client, "body.get", "{\"body\": \"nobody\"}", NULL) == ATOLL_OK);
    char text[64];
    for (int round = 1; round <= ROUNDS; round++) {
        snprintf(text, sizeof text, "{\"body\": \"crate\", \"mass\": %d}", round);
        EXPECT(atoll_notify_json(client, "body.set", text, NULL) == ATOLL_OK);
        EXPECT(atoll_send_json(client, "body.get", "{\"body\": \"crate\"}", NULL) == ATOLL_OK);
    }
    EXPECT(number_at(CALL(peer, "body.get", "{'body': 'crate'}"), "mass") == ROUNDS);
    EXPECT(atoll_receive(client, NULL, &error) == ATOLL_REFUSED && strcmp(error.code, "not_found") == 0);
    for (int round = 1; round <= ROUNDS; round++) {
        const char *result;
        EXPECT(atoll_receive_json(client, &result, NULL) == ATOLL_OK);
        EXPECT(strtol(strchr(strstr(result, "\"mass\""), ':') + 1, NULL, 10) == round);
    }
    EXPECT(atoll_receive(client, NULL, NULL) == ATOLL_FAILED);
    peer_close(peer);
    daemon_stop(&daemon);
}

TEST_ROUNDS(a_timeout_loses_no_pipelined_reply, 2) {
    Daemon daemon = stage_start(1, "--paused --threads 1");
    Peer *peer = connect_by(&daemon, NULL, _i);
    EXPECT(atoll_send_json(peer->client, "world.step", "{\"ticks\": 1000000000}", NULL) == ATOLL_OK);
    atoll_set_timeout(peer->client, 0.002);
    EXPECT(atoll_receive(peer->client, NULL, NULL) == ATOLL_TIMEOUT);
    EXPECT(atoll_call(peer->client, "hello", NULL, 0, NULL, NULL) == ATOLL_TIMEOUT);
    atoll_set_timeout(peer->client, ATOLL_FOREVER);
    EXPECT(atoll_send(peer->client, "daemon.status", NULL, 0, NULL) == ATOLL_OK);
    stage_await_ticks(daemon.peer, "main", 1);
    CALL(daemon.peer, "world.pause", "{}");
    const char *result;
    EXPECT(atoll_receive_json(peer->client, &result, NULL) == ATOLL_OK && strstr(result, "tick"));
    EXPECT(atoll_receive_json(peer->client, &result, NULL) == ATOLL_OK && strstr(result, "uptime"));
    peer_close(peer);
    daemon_stop(&daemon);
}

TEST(the_daemons_last_reply_comes_and_then_its_end) {
    Daemon daemon = stage_start(1, "--paused --threads 1");
    Peer *peer = connect_by(&daemon, NULL, true);
    EXPECT(atoll_send(peer->client, "daemon.stop", NULL, 0, NULL) == ATOLL_OK);
    daemon_await_exit(&daemon);
    EXPECT(atoll_receive(peer->client, NULL, NULL) == ATOLL_OK);
    EXPECT(atoll_call(peer->client, "hello", NULL, 0, NULL, NULL) == ATOLL_DISCONNECTED);
    EXPECT(atoll_notify(peer->client, "hello", NULL, 0, NULL) == ATOLL_DISCONNECTED);
    peer_close(peer);
}

TEST_ROUNDS(a_client_that_only_sends_learns_that_the_daemon_has_gone, 2) {
    Daemon daemon = stage_start(1, "--paused --threads 1");
    Peer *peer = connect_by(&daemon, NULL, _i);
    EXPECT(atoll_notify(peer->client, "daemon.stop", NULL, 0, NULL) == ATOLL_OK);
    daemon_await_exit(&daemon);
    usleep(1000);
    EXPECT(atoll_notify(peer->client, "hello", NULL, 0, NULL) == ATOLL_DISCONNECTED);
    peer_close(peer);
}

// The nanoseconds that its loop has run for.
static unsigned long long time_run(const Daemon *daemon) {
    char text[64];
    snprintf(text, sizeof text, "/proc/%d/schedstat", daemon->pid);
    FILE *file = fopen(text, "r");
    EXPECT(file && fgets(text, sizeof text, file));
    fclose(file);
    return strtoull(text, NULL, 10);
}

TEST_ROUNDS(an_idle_daemon_sleeps_and_a_call_wakes_it, BACK_ENDS) {
    Daemon daemon = stage_start(_i, "--paused --threads 1");
    EXPECT(atoll_open_lane(daemon.peer->client, NULL) == ATOLL_OK);
    for (unsigned long long before = 0, tries = 0, now; (now = time_run(&daemon)) != before; before = now) {
        EXPECT(++tries < 100);
        usleep(20000);
    }
    CALL(daemon.peer, "world.step", "{}");
    daemon_stop(&daemon);
}

// Pauses of about the time that each side spins for make the parkings race with the calls.
TEST_ROUNDS(no_bell_is_missed_on_one_core_or_on_several, 2) {
    cpu_set_t one = {0};
    CPU_SET(sched_getcpu(), &one);
    if (_i) EXPECT(sched_setaffinity(0, sizeof one, &one) == 0);
    Daemon daemon = stage_start(1, "--paused --threads 1");
    EXPECT(atoll_open_lane(daemon.peer->client, NULL) == ATOLL_OK);
    Random random = {0};
    for (unsigned tick = 1; tick <= 200; tick++) {
        EXPECT(integer_at(CALL(daemon.peer, "world.step", "{}"), "tick") == tick);
        if (tick % 2) usleep(random_below(&random, 80));
    }
    daemon_stop(&daemon);
}

// The one that this process has mapped.
static volatile unsigned char *find_lane(void) {
    FILE *maps = fopen("/proc/self/maps", "r");
    void *start = NULL;
    for (char line[512]; maps && !start && fgets(line, sizeof line, maps);)
        if (strstr(line, "atoll-lane")) sscanf(line, "%p", &start);
    EXPECT(maps && start);
    fclose(maps);
    return start;
}

static _Noreturn void scribble(volatile unsigned char *lane, Random *random, bool on_header) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (;; sched_yield()) {
        uint32_t at = on_header ? random_below(random, sizeof(LaneHeader))
                                : LANE_HEADER_PAGE + random_below(random, LANE_CAPACITY / 4);
        lane[at] = (unsigned char)random_below(random, 256);
    }
}

// A second process writes to the memory while the client uses it.
TEST_ROUNDS(a_client_that_scribbles_harms_only_itself, BACK_ENDS) {
    Daemon daemon = stage_start(_i, "--paused --threads 1");
    stage_furnish(daemon.peer);
    ReplyText hash = stage_hash(daemon.peer);
    Random random = {0};
    for (int round = 0; round < 8; round++) {
        Peer *peer = connect_by(&daemon, "observer", true);
        volatile unsigned char *lane = find_lane();
        pid_t scribbler = fork();
        if (scribbler == 0) scribble(lane, &(Random){(uint64_t)round}, round % 2);
        atoll_set_timeout(peer->client, 0.005);
        for (int call = 0; call < 200; call++) {
            lane[random_below(&random, LANE_FILE_SIZE)] ^= 1;
            if (atoll_call_json(peer->client, "body.get", "{\"body\": \"crate\"}", NULL, NULL) > ATOLL_REFUSED) break;
        }
        ck_assert_str_eq(stage_hash(daemon.peer).string, hash.string);
        EXPECT(kill(scribbler, SIGKILL) == 0 && waitpid(scribbler, NULL, 0) == scribbler);
        peer_close(peer);
    }
    while (integer_at(CALL(daemon.peer, "daemon.status", "{}"), "connections") > 1) usleep(1000);
    CALL(daemon.peer, "world.resume", "{}");
    stage_expect_unharmed(&daemon);
    daemon_stop(&daemon);
}
