// Debris feels its parent's world, and the parent never feels the debris.
#include "tests/daemon/stage.h"

#include <unistd.h>

enum { CHECKPOINTS = 6, TICKS_BETWEEN = 30 };

// A kinematic plough and a sliding dynamic block cross the yard in lanes of their own, and a mesh roof stands aside.
static Daemon start_yard(int back_end) {
    Daemon daemon = stage_start(back_end, "--paused --threads 2");
    stage_furnish(daemon.peer);
    CALL(daemon.peer, "world.load",
         "{'scene': {'surfaces': {'ice': {'friction': 0}}, 'bodies': ["
         "{'name': 'plough', 'type': 'kinematic', 'shape': 'cube', 'position': [-3, 0.5, 5], 'velocity': [2, 0, 0]},"
         "{'name': 'block', 'shape': 'cube', 'mass': 1, 'surface': 'ice', 'position': [-3, 0.5, 10],"
         " 'velocity': [6, 0, 0]},"
         "{'name': 'roof', 'type': 'static', 'position': [0, 2, -10], 'shape': {'type': 'mesh',"
         " 'vertices': [[-3, 0, -3], [0, 0, 3], [3, 0, -3]], 'triangles': [[0, 1, 2]]}}]}}");
    return daemon;
}

// Each piece far outweighs the parent's bodies, and would stop them or crush them if it could.
static Peer *scatter_debris(const Daemon *daemon) {
    static const char *const PIECES[][2] = {{"on_ground", "10, 1, 0"},
                                            {"on_crate", "0, 1.5, 0"},
                                            {"on_roof", "0, 3, -10"},
                                            {"before_plough", "0, 0.25, 5"},
                                            {"before_block", "0, 0.25, 10"}};
    Peer *artist = peer_connect(daemon, "cosmetic");
    CALL(artist, "world.create", "{'name': 'debris', 'kind': 'cosmetic', 'parent': 'main'}");
    for (size_t i = 0; i < sizeof PIECES / sizeof *PIECES; i++)
        CALL(artist, "body.create",
             "{'world': 'debris', 'name': '%s', 'position': [%s], 'mass': 10000,"
             " 'shape': {'type': 'box', 'half_extents': [0.25, 0.25, 0.25]}}",
             PIECES[i][0], PIECES[i][1]);
    return artist;
}

// The parent does not wait for its debris, so the test must.
static void step_both(const Daemon *daemon, Peer *artist, int ticks) {
    unsigned long long tick = integer_at(CALL(daemon->peer, "world.step", "{'ticks': %d}", ticks), "tick");
    while (stage_tick(artist, "debris") != tick) usleep(1000);
}

static double place_of(Peer *peer, const char *world, const char *body, const char *axis) {
    return number_at(CALL(peer, "body.get", "{'world': '%s', 'body': '%s'}", world, body), axis);
}

static void expect_debris_settled(Peer *artist) {
    EXPECT_NEAR(place_of(artist, "debris", "on_ground", "position.1"), 0.25, 0.01);
    EXPECT_NEAR(place_of(artist, "debris", "on_crate", "position.1"), 1.25, 0.01);
    EXPECT_NEAR(place_of(artist, "debris", "on_roof", "position.1"), 2.25, 0.01);
}

TEST_ROUNDS(debris_lands_and_is_pushed_and_the_parent_is_the_same_without_it, BACK_ENDS) {
    Daemon bare = start_yard(_i), littered = start_yard(_i);
    Peer *artist = scatter_debris(&littered);
    for (int i = 0; i < CHECKPOINTS; i++) {
        CALL(bare.peer, "world.step", "{'ticks': %d}", TICKS_BETWEEN);
        step_both(&littered, artist, TICKS_BETWEEN);
        EXPECT(strcmp(stage_hash(littered.peer).string, stage_hash(bare.peer).string) == 0);
    }
    expect_debris_settled(artist);
    // After 3 s the plough is at x = 3, with its piece against its face.
    EXPECT_NEAR(place_of(artist, "debris", "before_plough", "position.0"), 3 + 0.5 + 0.25, 0.02);
    // The block slides v² / (2 μ g) with μ = 0.3, and its piece stays ahead of it.
    double block = place_of(artist, "main", "block", "position.0");
    EXPECT_NEAR(block, -3 + 36 / (2 * 0.3 * 9.81), 0.1);
    EXPECT(place_of(artist, "debris", "before_block", "position.0") > block + 0.7);

    // Its ring holds the debris alone, and the parent's holds none.
    CALL(artist, "body.destroy", "{'world': 'debris', 'body': 'on_roof'}");
    step_both(&littered, artist, 1);
    AtollReader *own = stage_attach(artist, "debris"), *parent = stage_attach(artist, "main");
    EXPECT(stage_next_frame(own)->count == 4 && stage_next_frame(parent)->count == 5);
    atoll_detach(own);
    atoll_detach(parent);
    peer_close(artist);
    daemon_stop(&bare);
    daemon_stop(&littered);
}

TEST(debris_falls_when_the_parent_loses_what_held_it) {
    Daemon daemon = start_yard(1);
    Peer *artist = scatter_debris(&daemon);
    step_both(&daemon, artist, 120);
    EXPECT(flag_at(CALL(artist, "body.get", "{'world': 'debris', 'body': 'on_roof'}"), "asleep"));
    CALL(daemon.peer, "body.destroy", "{'body': 'roof'}");
    CALL(daemon.peer, "body.teleport", "{'body': 'crate', 'position': [-20, 0.5, 0]}");
    step_both(&daemon, artist, 120);
    EXPECT_NEAR(place_of(artist, "debris", "on_roof", "position.1"), 0.25, 0.01);
    EXPECT_NEAR(place_of(artist, "debris", "on_crate", "position.1"), 0.25, 0.01);
    EXPECT_NEAR(place_of(artist, "debris", "on_crate", "position.0"), 0, 0.01);
    peer_close(artist);
    daemon_stop(&daemon);
}

// On the clock, the cosmetic thread runs beside the parent's steps and may drop ticks. The parent must not notice.
TEST(a_running_parent_is_the_same_without_it_too) {
    static const char FAST[] = "{'tick_rate': 1000, 'substeps': 1}";
    Daemon bare = start_yard(1), littered = start_yard(1);
    CALL(bare.peer, "world.settings", FAST);
    CALL(littered.peer, "world.settings", FAST);
    Peer *artist = scatter_debris(&littered);
    CALL(littered.peer, "world.resume", "{}");
    stage_await_ticks(artist, "debris", 600);
    CALL(littered.peer, "world.pause", "{}");
    expect_debris_settled(artist);
    CALL(bare.peer, "world.step", "{'ticks': %llu}", stage_tick(littered.peer, "main"));
    EXPECT(strcmp(stage_hash(littered.peer).string, stage_hash(bare.peer).string) == 0);
    peer_close(artist);
    daemon_stop(&bare);
    daemon_stop(&littered);
}

// "fx" is left with steps to take that last a minute or more.
static Daemon start_with_slow_debris(void) {
    Daemon daemon = stage_start(1, "--paused --threads 1");
    CALL(daemon.peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic', 'settings': {'substeps': 64}}");
    for (int i = 0; i < 250; i++)
        CALL(daemon.peer, "body.create",
             "{'world': 'fx', 'position': [%g, 0, 0], 'shape': {'type': 'sphere', 'radius': 100}}", i * 0.01);
    CALL(daemon.peer, "world.step", "{'ticks': 2000}");
    return daemon;
}

// In round 0 it is destroyed, and in round 1 the daemon ends with it.
TEST_ROUNDS(a_slow_cosmetic_world_holds_up_nothing_else, 2) {
    Daemon daemon = start_with_slow_debris();
    Peer *watcher = peer_connect(&daemon, NULL);
    Reply state = CALL(watcher, "world.state", "{'world': 'fx'}");
    EXPECT(integer_at(state, "bodies") == 250 && integer_at(state, "tick") < 2000);
    EXPECT(text_at_is(state, "layers.0", "default"));
    EXPECT(integer_at(CALL(daemon.peer, "world.step", "{}"), "tick") == 2001);
    EXPECT(integer_at(CALL(daemon.peer, "world.list", "{}"), "worlds.1.tick") < 2000);
    if (_i == 0) CALL(daemon.peer, "world.destroy", "{'world': 'fx'}");
    peer_close(watcher);
    daemon_stop(&daemon);
}

TEST(every_connection_finds_it_caught_up_with_a_stepped_parent) {
    Daemon daemon = start_yard(1);
    Peer *artist = scatter_debris(&daemon);
    for (unsigned long long tick = 200; tick <= 1000; tick += 200) {
        CALL(daemon.peer, "world.step", "{'ticks': 200}");
        EXPECT(integer_at(CALL(artist, "world.hash", "{'world': 'debris'}"), "tick") == tick);
    }
    peer_close(artist);
    daemon_stop(&daemon);
}

// In round 0 no tick comes to carry the edits, and in round 1 many do.
TEST_ROUNDS(the_next_query_sees_an_edit_of_a_running_parent, 2) {
    Daemon daemon = start_yard(1);
    Peer *artist = scatter_debris(&daemon);
    CALL(daemon.peer, "world.settings", "{'tick_rate': %d}", _i ? 5000 : 1);
    CALL(daemon.peer, "world.resume", "{}");
    for (int i = 0; i < 30; i++) {
        static const char RAY[] = "{'world': 'debris', 'origin': [%d, 30, 100], 'direction': [0, -1, 0]}";
        CALL(daemon.peer, "body.create",
             "{'name': 'sign', 'type': 'static', 'shape': 'cube', 'position': [0, 9, 100]}");
        EXPECT_NEAR(number_at(CALL(artist, "query.ray", RAY, 0), "distance"), 20.5, 1e-4);
        CALL(daemon.peer, "body.teleport", "{'body': 'sign', 'position': [5, 19, 100]}");
        EXPECT_NEAR(number_at(CALL(artist, "query.ray", RAY, 5), "distance"), 10.5, 1e-4);
        CALL(daemon.peer, "body.destroy", "{'body': 'sign'}");
        EXPECT(!value_at(CALL(artist, "query.ray", RAY, 5), ""));
    }
    peer_close(artist);
    daemon_stop(&daemon);
}

TEST(the_first_to_change_it_adopts_a_world_whose_maker_has_gone) {
    Daemon daemon = start_yard(1);
    Peer *maker = scatter_debris(&daemon);
    Peer *heir = peer_connect(&daemon, "cosmetic"), *rival = peer_connect(&daemon, "cosmetic");
    REFUSED(heir, "denied", "", "body.create", "{'world': 'debris'}");
    peer_close(maker);
    // Neither a read nor a refused change adopts it.
    CALL(rival, "body.get", "{'world': 'debris', 'body': 'on_roof'}");
    REFUSED(rival, "not_found", "body", "body.destroy", "{'world': 'debris', 'body': 'nothing'}");
    // This one is long enough to be applied off the loop.
    CALL(heir, "body.create", "{'world': 'debris', 'user_data': '%02000d'}", 0);
    REFUSED(rival, "denied", "", "world.destroy", "{'world': 'debris'}");
    CALL(heir, "hello", "{'role': 'observer'}");
    CALL(rival, "body.create", "{'world': 'debris'}");
    CALL(rival, "world.destroy", "{'world': 'debris'}");
    peer_close(heir);
    peer_close(rival);
    daemon_stop(&daemon);
}
