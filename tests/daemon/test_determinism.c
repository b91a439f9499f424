// One game, played on daemons with different threads and instruction sets, must give the same hash throughout.
#include "daemon/base/array.h"
#include "daemon/physics/physics.h"
#include "tests/daemon/stage.h"

#include <stdio.h>

enum { CHECKPOINTS = 6, TICKS_BETWEEN = 20, GRID = 9, SMALL_ISLANDS = 80, TRAY_ITEMS = 49 };

typedef struct {
    ReplyText hashes[CHECKPOINTS];
} Game;

static void add_shapes(Peer *peer) {
    CALL(peer, "world.load",
         "{'scene': {'surfaces': {'rubber': {'friction': 0.9, 'restitution': 0.7}}, 'shapes': {"
         "'0': {'type': 'sphere', 'radius': 0.3},"
         "'1': {'type': 'box', 'half_extents': [0.3, 0.2, 0.25]},"
         "'2': {'type': 'capsule', 'radius': 0.15, 'half_height': 0.2},"
         "'3': {'type': 'hull', 'points': [[0.4, 0, 0], [-0.2, 0.3, 0], [-0.1, -0.2, 0.3], [-0.1, -0.2, -0.3],"
         " [0.1, 0.2, 0.25], [0.1, 0.2, -0.2]]}}}}");
}

static void add_bumpy_mesh(Peer *peer, Random *random) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    fputs("'vertices': [", out);
    for (int i = 0; i < GRID * GRID; i++)
        fprintf(out, "%s[%d, %g, %d]", i ? "," : "", i % GRID, random_between(random, 0, 0.4F), i / GRID);
    fputs("], 'triangles': [", out);
    for (int i = 0; i < GRID * (GRID - 1); i++)
        if (i % GRID < GRID - 1)
            fprintf(out, "%s[%d, %d, %d], [%d, %d, %d]", i ? "," : "", i, i + GRID, i + 1, i + 1, i + GRID,
                    i + GRID + 1);
    fclose(out);
    CALL(peer, "body.create", "{'type': 'static', 'position': [20, 0.1, 0], 'shape': {'type': 'mesh', %s]}}", text);
    free(text);
}

static void drop(Peer *peer, Random *random, int x, double y, int z) {
    float turn[3];
    for (int i = 0; i < 3; i++) turn[i] = random_between(random, -1, 1);
    uint32_t shape = random_below(random, 4);
    CALL(peer, "body.create", "{'shape': '%u', 'surface': '%s', 'position': [%d, %g, %d], 'rotation': [%g, %g, %g, 1]}",
         shape, (x + z) % 5 ? "default" : "rubber", x, y, z, turn[0], turn[1], turn[2]);
}

// More contacts on one body than there are colours to give them.
static void add_laden_tray(Peer *peer) {
    CALL(peer, "body.create", "{'position': [-20, 0.2, 20], 'shape': {'type': 'box', 'half_extents': [3, 0.2, 3]}}");
    for (int i = 0; i < TRAY_ITEMS; i++) {
        int row = i / 7;
        CALL(peer, "body.create", "{'shape': '1', 'position': [%g, 0.62, %g]}", -22.4 + 0.8 * (i % 7),
             17.6 + 0.8 * row);
    }
}

static void add_chain(Peer *peer) {
    CALL(peer, "body.create", "{'name': 'link0', 'type': 'static', 'position': [0, 6, 20]}");
    for (int i = 1; i <= 9; i++) {
        CALL(peer, "body.create", "{'name': 'link%d', 'shape': '0', 'position': [%d, 6, 20]}", i, i);
        CALL(peer, "joint.create",
             "{'type': 'ball', 'a': 'link%d', 'b': 'link%d', 'anchor_a': [0.5, 0, 0], 'anchor_b': [-0.5, 0, 0]}", i - 1,
             i);
    }
}

static void set_up(Peer *peer) {
    Random random = {7};
    stage_furnish(peer);
    add_shapes(peer);
    stage_build_wall(peer, 24, -20);
    for (int i = 0; i < SMALL_ISLANDS; i++) drop(peer, &random, -40 + 2 * (i % 10), 0.5, 2 * (i / 10) - 8);
    add_bumpy_mesh(peer, &random);
    for (int i = 0; i < 25; i++) drop(peer, &random, 22 + i % 5, 1.1, 2 + i / 5);
    for (int i = 0; i < 3; i++)
        CALL(peer, "ragdoll.create", "{'name': 'doll%d', 'position': [%d, 1.6, 4], 'enabled': %s}", i, 22 + 2 * i,
             i ? "true" : "false");
    add_laden_tray(peer);
    add_chain(peer);
    CALL(peer, "body.create", "{'name': 'plough', 'type': 'kinematic', 'shape': 'cube', 'position': [-43, 0.5, 0]}");
}

static bool crate_sleeps(Peer *peer) {
    return flag_at(CALL(peer, "body.get", "{'body': 'crate'}"), "asleep");
}

// Between them these wake, merge and split islands, and sweep a fast body against the mesh.
static void intervene(Peer *peer, int checkpoint) {
    if (checkpoint == 0) {
        CALL(peer, "body.create", "{'shape': '0', 'mass': 3000, 'position': [0, 2, -16], 'velocity': [0, 0, -40]}");
        CALL(peer, "body.create", "{'shape': '3', 'position': [24, 9, 7], 'velocity': [0, -200, 0]}");
    } else if (checkpoint == 1) {
        CALL(peer, "ragdoll.toggle", "{'ragdoll': 'doll0', 'enabled': true}");
        CALL(peer, "body.move_to", "{'body': 'plough', 'position': [-30, 0.5, 0], 'seconds': 1.5}");
    } else if (checkpoint == 3) {
        EXPECT(crate_sleeps(peer));
        CALL(peer, "body.create", "{'shape': '0', 'position': [0, 3.5, 0], 'velocity': [0, -6, 0]}");
        CALL(peer, "body.destroy", "{'body': 'link4'}");
    } else if (checkpoint == 4) {
        EXPECT(!crate_sleeps(peer));
    }
}

static Game play(unsigned threads, Simd simd) {
    char flags[64];
    snprintf(flags, sizeof flags, "--paused --threads %u --simd %s", threads, simd_name(simd));
    Daemon daemon = daemon_start(flags);
    Reply status = CALL(daemon.peer, "daemon.status", "{}");
    EXPECT(integer_at(status, "threads") == threads && text_at_is(status, "simd", simd_name(simd)));
    set_up(daemon.peer);
    Game game;
    for (int i = 0; i < CHECKPOINTS; i++) {
        CALL(daemon.peer, "world.step", "{'ticks': %d}", TICKS_BETWEEN);
        game.hashes[i] = stage_hash(daemon.peer);
        EXPECT(i == 0 || strcmp(game.hashes[i].string, game.hashes[i - 1].string) != 0);
        intervene(daemon.peer, i);
    }
    EXPECT(integer_at(CALL(daemon.peer, "world.state", "{}"), "islands") > SMALL_ISLANDS / 2);
    daemon_stop(&daemon);
    return game;
}

static void expect_same_game(const Game *first, unsigned threads, Simd simd) {
    Game game = play(threads, simd);
    for (int i = 0; i < CHECKPOINTS; i++)
        ck_assert_msg(strcmp(game.hashes[i].string, first->hashes[i].string) == 0, "%u threads of %s differ by tick %d",
                      threads, simd_name(simd), (i + 1) * TICKS_BETWEEN);
}

TEST(hashes_are_equal_over_threads_and_instruction_sets) {
    static const unsigned THREADS[] = {2, 3, 8};
    Game first = play(1, simd_best());
    for (size_t i = 0; i < COUNT_OF(THREADS); i++) expect_same_game(&first, THREADS[i], simd_best());
    for (Simd simd = 0; simd < SIMD_COUNT; simd++)
        if (simd_available(simd) && simd != simd_best()) expect_same_game(&first, 1 + simd % 3, simd);
}

// Without this, equal hashes would prove little.
TEST(the_hash_feels_the_least_nudge) {
    ReplyText hashes[2];
    for (int i = 0; i < 2; i++) {
        Daemon daemon = daemon_start("--paused --threads 1");
        stage_furnish(daemon.peer);
        CALL(daemon.peer, "body.teleport", "{'body': 'crate', 'position': [%g, 3, 0]}", i * 1e-12);
        CALL(daemon.peer, "world.step", "{'ticks': 5}");
        hashes[i] = stage_hash(daemon.peer);
        daemon_stop(&daemon);
    }
    ck_assert_str_ne(hashes[0].string, hashes[1].string);
}
