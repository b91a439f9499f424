// Scenes that fit in memory as they are loaded, and whose ticks or stand-ins would not.
#include "tests/daemon/configured.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

#define PAUSED "--paused --threads 2"
#define MIB (1ULL << 20)

enum { HEAP = 400, HEAP_PAIRS = HEAP * (HEAP - 1) / 2 };

// What a daemon starts with depends on the build and on what it runs under.
static Daemon start_with_spare(unsigned long long bytes) {
    Daemon daemon = daemon_start(PAUSED);
    unsigned long long resident = integer_at(CALL(daemon.peer, "daemon.status", "{}"), "memory");
    daemon_stop(&daemon);
    char json[64];
    snprintf(json, sizeof json, "{'limits': {'memory': %llu}}", (resident + bytes + 16 * MIB) * 16 / 15);
    return configured_start(json, PAUSED);
}

// Balls in one place. Every other is asleep, and is paired only when a contact has woken it.
static void load_heap(Peer *peer, const char *world) {
    char bodies[HEAP * 64];
    int size = 0;
    for (int i = 0; i < HEAP; i++)
        size +=
            snprintf(bodies + size, sizeof bodies - size, "%s{'shape': 's', 'position': [%de-4, 0, 0], 'asleep': %s}",
                     i ? "," : "", i, i % 8 ? "true" : "false");
    CALL(peer, "world.load",
         "{'world': '%s', 'scene': {'shapes': {'s': {'type': 'sphere', 'radius': 1}}, 'bodies': [%s]}}", world, bodies);
}

static unsigned long long max_pairs(Peer *peer, const char *world) {
    return integer_at(CALL(peer, "world.settings", "{'world': '%s'}", world), "max_pairs");
}

static void expect_one_hash(Peer *a, Peer *b) {
    EXPECT(text_at_is(CALL(a, "world.hash", "{}"), "hash", text_at(CALL(b, "world.hash", "{}"), "hash").string));
}

static void load_floor(Peer *peer) {
    CALL(peer, "body.create",
         "{'type': 'static', 'position': [-1, -1, -1], 'shape': {'type': 'heightfield', 'rows': 2, 'columns': 2,"
         " 'spacing': [2, 2], 'heights': [0, 0, 0, 0]}}");
}

TEST(a_tick_that_wants_too_many_pairs_goes_as_if_max_pairs_had_been_lowered_before_it) {
    Daemon tight = start_with_spare(24 * MIB), roomy = daemon_start(PAUSED);
    load_floor(tight.peer);
    load_heap(tight.peer, "main");
    CALL(tight.peer, "world.step", "{}");
    unsigned long long most = max_pairs(tight.peer, "main");
    EXPECT(most > HEAP && most < HEAP_PAIRS / 4);
    EXPECT(integer_at(CALL(tight.peer, "world.state", "{}"), "pairs") == most);

    load_floor(roomy.peer);
    load_heap(roomy.peer, "main");
    CALL(roomy.peer, "world.settings", "{'max_pairs': %llu}", most);
    CALL(roomy.peer, "world.step", "{}");
    expect_one_hash(roomy.peer, tight.peer);
    daemon_stop(&roomy);
    daemon_stop(&tight);
}

// Cloths in one place. With a sensor, balls that come to the floor are paired after the cloths have had their contacts.
static void load_cloths(Peer *peer) {
    for (int i = 0; i < 16; i++)
        CALL(peer, "soft.create",
             "{'position': [9, %de-3, 0], 'form': {'type': 'grid', 'size': [0.3, 0.3], 'columns': 10, 'rows': 10}}", i);
    load_floor(peer);
    CALL(peer, "body.create",
         "{'type': 'static', 'position': [-9, 0, 0], 'sensor': true, 'shape': {'type': 'sphere', 'radius': 1}}");
    for (int i = 0; i < 36; i++)
        CALL(
            peer, "body.create",
            "{'position': [%de-1, %de-2, %de-1], 'velocity': [0, -30, 0], 'shape': {'type': 'sphere', 'radius': 0.05}}",
            i % 6 * 3 - 8, 5 * i - 70, i / 6 * 3 - 8);
}

TEST(so_does_one_that_wants_too_many_contacts_between_soft_bodies) {
    Daemon tight = start_with_spare(24 * MIB), roomy = daemon_start(PAUSED);
    load_cloths(tight.peer);
    CALL(tight.peer, "world.step", "{}");
    unsigned long long most = max_pairs(tight.peer, "main");
    EXPECT(most < 24 * MIB / 2048 && integer_at(CALL(tight.peer, "world.state", "{}"), "pairs_refused") > 0);

    load_cloths(roomy.peer);
    CALL(roomy.peer, "world.settings", "{'max_pairs': %llu}", most);
    CALL(roomy.peer, "world.step", "{}");
    expect_one_hash(roomy.peer, tight.peer);
    daemon_stop(&roomy);
    daemon_stop(&tight);
}

// ASan keeps what has been freed.
#if !defined(__SANITIZE_THREAD__) && !defined(__SANITIZE_ADDRESS__)
static unsigned long long resident(Peer *peer) {
    return integer_at(CALL(peer, "daemon.status", "{}"), "memory");
}

TEST(soft_bodies_are_refused_before_their_tick_would_not_fit_and_give_its_memory_back) {
    Daemon daemon = start_with_spare(48 * MIB);
    Peer *peer = daemon.peer;
    unsigned long long idle = resident(peer), made = 0;
    CALL(peer, "world.create", "{'name': 'jellies', 'paused': true}");
    while (peer_try(peer, "soft.create",
                    "{'world': 'jellies', 'position': [%llu, 0, 0], 'form': {'type': 'box', 'divisions': [5, 5, 5],"
                    " 'half_extents': [0.2, 0.2, 0.2]}}",
                    made))
        made++;
    unsigned long long before = resident(peer);
    CALL(peer, "world.step", "{'world': 'jellies'}");
    unsigned long long after = resident(peer);
    EXPECT(made > 100 && after > before + 12 * MIB && after < idle + 48 * MIB);
    CALL(peer, "world.destroy", "{'world': 'jellies'}");
    while (resident(peer) > before + 4 * MIB) usleep(1000);
    daemon_stop(&daemon);
}
#endif

// TSan's shadow memory is resident too, and several times what the estimates allow for.
#ifndef __SANITIZE_THREAD__
TEST(a_cosmetic_heap_is_cut_short_and_its_parent_is_not) {
    Daemon daemon = start_with_spare(48 * MIB);
    Peer *peer = daemon.peer;
    unsigned long long most = max_pairs(peer, "main");
    CALL(peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic', 'paused': true}");
    load_heap(peer, "fx");
    CALL(peer, "world.step", "{'world': 'fx'}");
    EXPECT(max_pairs(peer, "fx") < HEAP_PAIRS / 4);
    load_floor(peer);
    CALL(peer, "body.create", "{'shape': {'type': 'sphere', 'radius': 1}}");
    CALL(peer, "world.step", "{}");
    EXPECT(max_pairs(peer, "main") == most && integer_at(CALL(peer, "world.state", "{}"), "contacts") == 1);
    daemon_stop(&daemon);
}

TEST(clones_that_outgrow_memory_can_still_be_read_and_destroyed) {
    Daemon daemon = start_with_spare(16 * MIB);
    Peer *peer = daemon.peer;
    load_heap(peer, "main");
    CALL(peer, "clones.create", "{'name': 'c', 'count': 12, 'observations': [{'type': 'time'}]}");
    CALL(peer, "clones.step", "{'name': 'c'}");
    CALL(peer, "clones.observe", "{'name': 'c'}");
    // They began alike, and each was given the pairs that there was then room for.
    Reply hashes = CALL(peer, "clones.hash", "{'name': 'c'}");
    EXPECT(!text_at_is(hashes, "hashes.11", text_at(hashes, "hashes.0").string));
    CALL(peer, "clones.destroy", "{'name': 'c'}");
    daemon_stop(&daemon);
}
#endif

// 25,000 bodies are taken to need 25 MiB.
TEST(a_load_must_fit_with_its_stand_ins) {
    static char bodies[25000 * 3];
    for (size_t i = 0; i < sizeof bodies; i++) bodies[i] = "{},"[i % 3];
    bodies[sizeof bodies - 1] = '\0';
    Daemon daemon = start_with_spare(80 * MIB);
    Peer *peer = daemon.peer;
    for (int i = 0; i < 3; i++) CALL(peer, "world.create", "{'name': 'fx%d', 'kind': 'cosmetic'}", i);
    EXPECT(strstr(REFUSED(peer, "limit", NULL, "world.load", "{'scene': {'bodies': [%s]}}", bodies), "`memory`"));
    for (int i = 0; i < 3; i++) CALL(peer, "world.destroy", "{'world': 'fx%d'}", i);
    CALL(peer, "world.load", "{'scene': {'bodies': [%s]}}", bodies);
    daemon_stop(&daemon);
}

// A mesh of over 8,192 triangles is not weighed until its turn to be built.
TEST(a_soft_body_that_would_not_fit_is_refused_at_once_or_in_its_build) {
    enum { SIDES = 4100 };
    static char mesh[SIDES * 80];
    int size = snprintf(mesh, sizeof mesh, "'vertices': [0, 1, 0, 0, -1, 0");
    for (int i = 0; i < SIDES; i++)
        size += snprintf(mesh + size, sizeof mesh - size, ", %.5f, 0, %.5f", cos(2 * M_PI * i / SIDES),
                         sin(2 * M_PI * i / SIDES));
    size += snprintf(mesh + size, sizeof mesh - size, "], 'triangles': [");
    for (int i = 0; i < SIDES; i++)
        size += snprintf(mesh + size, sizeof mesh - size, "%s0, %d, %d, 1, %d, %d", i ? ", " : "", 2 + (i + 1) % SIDES,
                         2 + i, 2 + i, 2 + (i + 1) % SIDES);
    Daemon daemon = start_with_spare(64 * MIB);
    Peer *peer = daemon.peer;
    EXPECT(strstr(REFUSED(peer, "limit", NULL, "soft.create",
                          "{'form': {'type': 'grid', 'size': [9, 9], 'columns': 1000, 'rows': 1000}}"),
                  "`memory`"));
    CALL(peer, "soft.create",
         "{'name': 'top', 'form': {'type': 'mesh', 'cell_size': 0.035, 'shape': {'type': 'mesh', %s]}}}", mesh);
    CALL(peer, "world.step", "{}");
    EXPECT(strstr(text_at(CALL(peer, "soft.get", "{'body': 'top'}"), "reason").string, "`memory`"));
    CALL(peer, "soft.create", "{'form': {'type': 'grid', 'size': [1, 1]}}");
    daemon_stop(&daemon);
}
