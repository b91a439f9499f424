// The limits that the configuration sets, and running short of memory or descriptors.
#include "schemas/pack.h"
#include "tests/daemon/configured.h"
#include "tests/daemon/wire.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#define PAUSED "--paused --threads 1"
#define BALL "'shape': {'type': 'sphere', 'radius': 0.5}"
#define MIB (1ULL << 20)

TEST(messages_and_connections_are_limited_as_configured) {
    Daemon daemon = configured_start("{'limits': {'message_size': 300, 'message_values': 64, 'nesting': 5}}", PAUSED);
    char many[256] = "[0";
    for (size_t i = 1; i < 70; i++) memcpy(many + 2 * i, ",0]", 4);
    char text[400];
    snprintf(text, sizeof text, "'%0300d'", 0);
    const char *const cases[][2] = {{text, "300 bytes"}, {many, "64 values"}, {"[[[1]]]", "5 levels"}};
    for (size_t i = 0; i < 3; i++) {
        Peer *peer = peer_connect(&daemon, NULL);
        CALL(peer, "body.create", "{" BALL ", 'user_data': [[1]]}");
        EXPECT(strstr(REFUSED(peer, "limit", "", "body.create", "{'user_data': %s}", cases[i][0]), cases[i][1]));
        peer_close(peer);
    }
    daemon_stop(&daemon);

    daemon = configured_start("{'limits': {'connections': 2}}", PAUSED);
    Peer *second = peer_connect(&daemon, "observer"), *third = peer_connect(&daemon, NULL);
    EXPECT(strstr(REFUSED(third, "limit", "", "hello", "{}"), "2 connections"));
    EXPECT(integer_at(CALL(second, "daemon.status", "{}"), "limits.connections") == 2);
    peer_close(second);
    peer_close(third);
    daemon_stop(&daemon);
}

TEST(a_client_that_leaves_too_many_replies_unread_is_told_so) {
    Daemon daemon = configured_start("{'limits': {'queued_replies': 100000}}", PAUSED);
    Wire wire = wire_open(&daemon);
    msgpack_sbuffer requests = {0};
    for (uint32_t id = 0; id < 50; id++) wire_pack_request(&requests, id, "api", "{}");
    EXPECT(wire_send(&wire, requests.data, requests.size));
    msgpack_sbuffer_destroy(&requests);
    for (int turn = 0; turn < 100; turn++) CALL(daemon.peer, "hello", "{}");
    uint32_t answered = 0;
    Reply reply;
    while ((reply = wire_receive(&wire)) && !value_at(reply, "2") && answered < 49) answered++;
    EXPECT(reply && answered > 0 && integer_at(reply, "1") == answered && text_at_is(reply, "2.code", "limit"));
    EXPECT(!wire_receive(&wire));
    wire_close(&wire);
    daemon_stop(&daemon);
}

TEST(worlds_bodies_and_contacts_are_limited_as_configured) {
    Daemon daemon =
        configured_start("{'limits': {'worlds': 3, 'cosmetic_worlds': 1, 'bodies': 4, 'contacts': 2}}", PAUSED);
    Peer *peer = daemon.peer;
    CALL(peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic'}");
    REFUSED(peer, "limit", "", "world.create", "{'name': 'more', 'kind': 'cosmetic'}");
    REFUSED(peer, "limit", "settings.max_pairs", "world.create", "{'name': 'more', 'settings': {'max_pairs': 3}}");
    CALL(peer, "world.create", "{'name': 'more', 'paused': true}");
    REFUSED(peer, "limit", "", "world.create", "{'name': 'most'}");

    // Stand-ins neither count nor are left out.
    for (int i = 0; i < 8; i++) CALL(peer, "body.create", "{'world': '%s', " BALL "}", i % 2 ? "main" : "fx");
    EXPECT(strstr(REFUSED(peer, "limit", NULL, "body.create", "{" BALL "}"), "at most 4 bodies"));
    REFUSED(peer, "limit", NULL, "ragdoll.create", "{'world': 'more', 'name': 'bob', 'position': [0, 0, 0]}");
    EXPECT(integer_at(CALL(peer, "world.state", "{'world': 'fx'}"), "stand_ins") == 4);

    REFUSED(peer, "limit", "max_pairs", "world.settings", "{'max_pairs': 3}");
    REFUSED(peer, "limit", "scene.settings.max_pairs", "world.load", "{'scene': {'settings': {'max_pairs': 3}}}");
    CALL(peer, "world.step", "{}");
    Reply state = CALL(peer, "world.state", "{}");
    EXPECT(integer_at(state, "pairs") == 2 && integer_at(state, "pairs_refused") > 0);
    daemon_stop(&daemon);
}

// Each body is one byte to send, 24 to decode, and about a thousand to keep.
static Reply try_loading(Peer *peer, uint32_t count) {
    msgpack_sbuffer params = {0};
    msgpack_packer out = {&params, msgpack_sbuffer_write};
    msgpack_pack_map(&out, 1);
    put_map(&out, "scene", 1);
    put_list(&out, "bodies", count);
    for (uint32_t i = 0; i < count; i++) msgpack_pack_map(&out, 0);
    Reply reply = peer_try_packed(peer, "world.load", &params);
    msgpack_sbuffer_destroy(&params);
    return reply;
}

static void expect_memory_refusal(const Peer *peer, Reply reply, const char *ceiling) {
    EXPECT(!reply && strcmp(peer->error.code, "limit") == 0);
    if (!strstr(peer->error.message, ceiling)) ck_abort_msg("%s", peer->error.message);
}

// What a daemon starts with depends on the build and on what it runs under.
TEST(what_would_pass_the_memory_limit_is_refused) {
    Daemon daemon = daemon_start(PAUSED);
    unsigned long long limit = integer_at(CALL(daemon.peer, "daemon.status", "{}"), "memory") * 16 / 15 + 128 * MIB;
    daemon_stop(&daemon);
    char json[64];
    snprintf(json, sizeof json, "{'limits': {'memory': %llu}}", limit);
    daemon = configured_start(json, PAUSED);
    Peer *peer = daemon.peer;
    EXPECT(try_loading(peer, 1000));
    expect_memory_refusal(peer, try_loading(peer, 120000), "`memory`");
    EXPECT(strncmp(peer->error.field, "scene.bodies[", strlen("scene.bodies[")) == 0);
    EXPECT(integer_at(CALL(peer, "world.state", "{}"), "bodies") == 1000);
    EXPECT(integer_at(CALL(peer, "daemon.status", "{}"), "memory") < limit);

    // This one gets no further than its decoding; under a sanitizer, not even as far.
    Peer *talker = peer_connect(&daemon, NULL);
    expect_memory_refusal(talker, try_loading(talker, 6000000), "memory");
    EXPECT(talker->error.field[0] == '\0');
    peer_close(talker);
    CALL(peer, "hello", "{}");
    daemon_stop(&daemon);
}

static rlim_t mapped_bytes(pid_t process) {
    char path[32], line[128];
    snprintf(path, sizeof path, "/proc/%d/statm", process);
    FILE *file = fopen(path, "re");
    EXPECT(file && fgets(line, sizeof line, file));
    fclose(file);
    return strtoull(line, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
}

static void set_limit(const Daemon *daemon, int resource, rlim_t soft, struct rlimit *before) {
    EXPECT(prlimit(daemon->pid, resource, NULL, before) == 0);
    EXPECT(prlimit(daemon->pid, resource, &(struct rlimit){soft, before->rlim_max}, NULL) == 0);
}

TEST(with_its_addresses_all_but_gone_it_refuses_writes_and_still_frees) {
    Daemon daemon = daemon_start(PAUSED);
    Peer *peer = daemon.peer;
    stage_furnish(peer);
    struct rlimit before;
    set_limit(&daemon, RLIMIT_AS, mapped_bytes(daemon.pid) + 12 * MIB, &before);
    EXPECT(integer_at(CALL(peer, "daemon.status", "{}"), "spare_memory") == 0);
    expect_memory_refusal(peer, peer_try(peer, "body.set", "{'body': 'crate', 'user_data': 1}"), "RLIMIT_AS");
    CALL(peer, "body.destroy", "{'body': 'crate'}");
    EXPECT(prlimit(daemon.pid, RLIMIT_AS, &before, NULL) == 0);
    EXPECT(integer_at(CALL(peer, "daemon.status", "{}"), "spare_memory") > 0);
    CALL(peer, "body.create", "{" BALL "}");
    daemon_stop(&daemon);
}

TEST(out_of_descriptors_it_refuses_and_lives) {
    Daemon daemon = daemon_start(PAUSED " --io epoll");
    struct rlimit before;
    set_limit(&daemon, RLIMIT_NOFILE, 3, &before);
    REFUSED(daemon.peer, "io", "", "world.create", "{'name': 'more'}");
    REFUSED(daemon.peer, "io", "", "state.attach", "{}");
    EXPECT(prlimit(daemon.pid, RLIMIT_NOFILE, &before, NULL) == 0);
    CALL(daemon.peer, "world.create", "{'name': 'more'}");
    daemon_stop(&daemon);
}
