// Soft bodies as readers, debug lines, cosmetic worlds and replicas have them.
#include "tests/service/expect.h"
#include "tests/service/replicas.h"

#include <math.h>

#define SHEET "'form': {'type': 'grid', 'size': [0.8, 0.8], 'columns': 5, 'rows': 5}"

static const AtollFrame *frame_of(AtollReader *reader) {
    const AtollFrame *frame = NULL;
    EXPECT(atoll_frame(reader, &frame, NULL) == ATOLL_OK);
    return frame;
}

static AtollReader *watch_particles(AtollClient *client, const char *world) {
    AtollReader *reader = atoll_attach(client, world, NULL);
    EXPECT(reader && atoll_want_particles(reader, NULL) == ATOLL_OK);
    return reader;
}

static void step(Peer *peer, const char *world, int ticks) {
    CALL(peer, "world.step", "{'world': '%s', 'ticks': %d}", world, ticks);
}

TEST(particles_and_poses_are_of_one_tick_while_the_world_races_and_its_rings_grow) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "world.settings", "{'gravity': [0, 0, 0], 'time_scale': 50, 'sleep': false}");
    CALL(peer, "soft.create", "{" SHEET ", 'position': [20000, 9, 0], 'velocity': [0, 0, 3], 'drag': 0, 'lift': 0}");
    AtollClient *client = atoll_connect(daemon.socket, NULL);
    AtollReader *reader = watch_particles(client, NULL);
    CALL(peer, "world.resume", "{}");
    for (int seen = 0, built = 0; built < 10; seen++) {
        if (seen == 100)
            CALL(
                peer, "soft.create",
                "{'form': {'type': 'rope', 'points': [[0, 50, 0], [90, 50, 0]], 'segments': 17000}, 'enabled': false}");
        EXPECT(atoll_wait(reader, ATOLL_FOREVER, NULL) == ATOLL_OK);
        const AtollFrame *frame = frame_of(reader);
        const AtollParticles *sheet = &frame->soft[0];
        EXPECT(sheet->count == 25 && frame->id[sheet->row] == sheet->id);
        // A tick takes it 50 mm.
        EXPECT_NEAR(sheet->origin[2] + sheet->offsets[12][2], frame->position[sheet->row][2], 1e-3);
        EXPECT_NEAR(sheet->origin[0] + sheet->offsets[12][0], 20000, 1e-3);
        built += frame->soft_count == 2 && frame->soft[1].count == 17001;
    }
    atoll_detach(reader);
    atoll_disconnect(client);
    daemon_stop(&daemon);
}
END_TEST

TEST(debug_lines_show_each_edge_by_its_strain_and_each_pin) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "soft.create",
         "{'name': 'rope', 'form': {'type': 'rope', 'points': [[0, 5, 0], [100, 5, 0]], 'segments': 100}}");
    CALL(peer, "soft.pin", "{'body': 'rope', 'particles': [100]}");
    CALL(peer, "soft.move_pins", "{'body': 'rope', 'positions': [[100.5, 5, 0]], 'seconds': 0}");
    Reply lines = CALL(peer, "debug.lines", "{'kinds': ['soft']}");
    EXPECT(integer_at(lines, "count") == 100 + 3);
    const uint8_t(*colors)[4] = (const uint8_t(*)[4])value_at(lines, "colors")->via.bin.ptr;
    EXPECT(colors[98][2] > 2 * colors[98][0]);
    int red = 0;
    for (int i = 0; i < 100; i++) red += colors[i][0] > 2 * colors[i][1];
    EXPECT(red == 1);
    CALL(peer, "soft.attach", "{'body': 'rope', 'to': 'ground', 'particles': [50]}");
    EXPECT(integer_at(CALL(peer, "debug.lines", "{'kinds': ['soft']}"), "count") == 100 + 6);
    EXPECT(integer_at(CALL(peer, "debug.lines", "{'kinds': ['soft'], 'region': [[0, 0, -1], [9.5, 9, 1]]}"), "count") ==
           10);
    daemon_stop(&daemon);
}
END_TEST

// A shear leaves the edges that lie along X or across it as long as they were, but loads every cell alike.
TEST(debug_lines_show_an_elastic_solid_by_the_stress_in_its_cells) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "soft.create",
         "{'name': 'cube', 'solver': 'fem', 'poissons_ratio': 0, 'position': [0.5, 5.5, 0.5], "
         "'form': {'type': 'box', 'half_extents': [0.5, 0.5, 0.5], 'divisions': [1, 1, 1]}}");
    // Its von Mises stress is √3 μ γ, so this comes to 3% of its modulus, which is yellow.
    double shear = 0.03 * 2 / sqrt(3);
    CALL(peer, "soft.set_particles",
         "{'body': 'cube', 'particles': [2, 3, 6, 7], 'positions': [%f, 6, 0, %f, 6, 0, %f, 6, 1, %f, 6, 1]}", shear,
         1 + shear, shear, 1 + shear);
    Reply lines = CALL(peer, "debug.lines", "{'kinds': ['soft']}");
    const uint8_t(*colors)[4] = (const uint8_t(*)[4])value_at(lines, "colors")->via.bin.ptr;
    EXPECT(integer_at(lines, "count") >= 18);
    for (uint32_t i = 0; i < integer_at(lines, "count"); i++) {
        EXPECT_NEAR(colors[i][0], 250, 3);
        EXPECT_NEAR(colors[i][1], 210, 3);
    }
    daemon_stop(&daemon);
}
END_TEST

TEST(a_cosmetic_world_follows_its_parents_air_tick_for_tick_until_it_is_given_its_own) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic'}");
    CALL(peer, "world.create", "{'name': 'calm', 'kind': 'cosmetic', 'settings': {'wind': [0, 0, 0]}}");
    const char *const worlds[] = {"main", "fx", "calm"};
    for (int i = 0; i < 3; i++)
        CALL(peer, "soft.create",
             "{'world': '%s', 'name': 'leaf', 'position': [9, 9, 0], 'gravity_scale': 0, " SHEET "}", worlds[i]);
    step(peer, "main", 10);
    CALL(peer, "world.settings", "{'wind': [0, 5, 0]}");
    step(peer, "main", 10);
    CALL(peer, "world.settings", "{'wind': [0, -1, 0], 'air_density': 2}");
    step(peer, "main", 5);
    double height = body_number(peer, "main", "leaf", "position.1");
    EXPECT(height > 9.3 && body_number(peer, "calm", "leaf", "position.1") == 9);
    EXPECT_NEAR(body_number(peer, "fx", "leaf", "position.1"), height, 1e-6);

    CALL(peer, "world.settings", "{'world': 'fx', 'air_density': 2}");
    CALL(peer, "world.load", "{'world': 'calm', 'scene': {'settings': {'wind_gusts': 0}}}");
    CALL(peer, "world.settings", "{'wind': [7, 0, 0], 'wind_gusts': 1, 'air_density': 3}");
    expect_within(CALL(peer, "world.settings", "{'world': 'fx'}"),
                  "{'wind': [7, 0, 0], 'wind_gusts': 1, 'air_density': 2}");
    expect_within(CALL(peer, "world.settings", "{'world': 'calm'}"),
                  "{'wind': [0, 0, 0], 'wind_gusts': 0, 'air_density': 3}");
    daemon_stop(&daemon);
}
END_TEST

TEST(a_cosmetic_sheet_lies_on_a_stand_in_and_debris_falls_through_the_parents) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "soft.create", "{" SHEET ", 'position': [5, 2, 0], 'pins': [{}]}");
    step(peer, "main", 7);
    CALL(peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic', 'budget': 2}");
    CALL(peer, "soft.create", "{'world': 'fx', 'name': 'cloth', " SHEET ", 'position': [0, 1.2, 0]}");
    CALL(peer, "body.create", "{'world': 'fx', 'name': 'bit', 'position': [5, 3, 0], 'shape': " CUBE "}");
    step(peer, "main", 90);
    EXPECT_NEAR(body_number(peer, "fx", "cloth", "position.1"), 1.01, 0.005);
    EXPECT_NEAR(body_number(peer, "fx", "bit", "position.1"), 0.5, 0.01);
    EXPECT(state_integer(peer, "fx", "stand_ins") == 2);

    AtollClient *client = atoll_connect(daemon.socket, NULL);
    AtollReader *reader = watch_particles(client, "fx");
    const AtollFrame *frame = frame_of(reader);
    EXPECT(frame->tick == 90 && frame->parent_tick == 97 && frame->soft_count == 1);
    EXPECT_NEAR(frame->parent_time, 97 / 60.0, 1e-6);
    // The cloth is the oldest.
    CALL(peer, "body.create", "{'world': 'fx', 'position': [9, 3, 0], 'shape': " CUBE "}");
    EXPECT(frame_of(reader)->soft_count == 0);
    CALL(peer, "world.destroy", "{'world': 'fx'}");
    EXPECT(atoll_frame(reader, &frame, NULL) == ATOLL_WORLD_GONE);
    atoll_detach(reader);
    atoll_disconnect(client);
    daemon_stop(&daemon);
}
END_TEST

// Of the corner by which it hangs.
static double corner(Peer *peer, const char *path) {
    return number_at(CALL(peer, "soft.particles", "{'world': 'fx', 'body': 'cape', 'particles': [0]}"), path);
}

static void hang_cape(Peer *peer, const char *wearer) {
    CALL(peer, "soft.create",
         "{'world': 'fx', 'name': 'cape', " SHEET ", 'position': [0.4, 5, 0.4], "
         "'attachments': [{'to': '%s', 'in_parent': true, 'particles': [0]}]}",
         wearer);
}

static Reply attachments(Peer *peer) {
    return CALL(peer, "soft.attachments", "{'world': 'fx', 'body': 'cape'}");
}

TEST(a_cape_stays_on_a_parents_body_through_all_but_its_removal) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    Reply made =
        CALL(peer, "body.create", "{'name': 'peg', 'type': 'kinematic', 'position': [0, 6, 0], 'velocity': [2, 0, 0]}");
    unsigned long long peg = integer_at(made, "id");
    CALL(peer, "snapshot.take", "{'name': 'start'}");
    CALL(peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic'}");
    hang_cape(peer, "peg");
    EXPECT(integer_at(attachments(peer), "to.0") == peg && flag_at(attachments(peer), "in_parent.0"));
    const struct {
        const char *change;
        double x; // a quarter of a second later
    } rounds[] = {
        {"'user_id': 1", 0.5},
        {"'shape': " BALL, 1},
        {"'position': [900, 6, 0], 'velocity': [2, 0, 0]", 900.5},
        {"'enabled': false", 900.5},
        {"'enabled': true, 'type': 'static'", 900.5},
        {"'position': [-30, 6, 0]", -30},
    };
    for (size_t i = 0; i < sizeof rounds / sizeof *rounds; i++) {
        CALL(peer, "body.set", "{'body': 'peg', %s}", rounds[i].change);
        step(peer, "main", 15);
        EXPECT_NEAR(corner(peer, "position.0.0"), rounds[i].x, 1e-3);
        EXPECT_NEAR(body_number(peer, "fx", "cape", "position.0"), rounds[i].x, 0.6);
    }
    CALL(peer, "snapshot.restore", "{'name': 'start'}");
    step(peer, "main", 15);
    EXPECT_NEAR(corner(peer, "position.0.0"), 0.5, 1e-3);
    EXPECT_NEAR(corner(peer, "position.0.1"), 5, 1e-3);

    CALL(peer, "soft.create", "{'name': 'sheet', " SHEET ", 'position': [9, 1, 0]}");
    REFUSED(peer, "invalid", "to", "soft.attach", "{'world': 'fx', 'body': 'cape', 'to': 'sheet', 'in_parent': true}");
    REFUSED(peer, "not_found", "to", "soft.attach", "{'world': 'fx', 'body': 'cape', 'to': 'cape', 'in_parent': true}");
    REFUSED(peer, "not_found", "to", "soft.attach", "{'world': 'fx', 'body': 'cape', 'to': 'peg'}");
    REFUSED(peer, "invalid", "in_parent", "soft.attach", "{'body': 'sheet', 'to': 'peg', 'in_parent': true}");
    CALL(peer, "body.destroy", "{'body': 'peg'}");
    step(peer, "main", 30);
    EXPECT(integer_at(attachments(peer), "count") == 0 && corner(peer, "position.0.1") < 4.7);
    daemon_stop(&daemon);
}
END_TEST

TEST(a_replica_has_only_the_centre_of_a_soft_body_and_can_put_a_cape_on_a_bone) {
    Daemon server = start_yard(), player = start_player();
    CALL(server.peer, "ragdoll.create", "{'name': 'bob', 'position': [1, 3, 0]}");
    CALL(server.peer, "soft.create", "{'name': 'sheet', " SHEET ", 'position': [9, 9, 0]}");
    ReplyText cursor = {0};
    catch_up(server.peer, player.peer, &cursor, "");
    CALL(player.peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic', 'parent': 'mirror'}");
    hang_cape(player.peer, "bob.head");

    CALL(server.peer, "ragdoll.pose", "{'ragdoll': 'bob', 'position': [41, 3, 0], 'teleport': true}");
    step(server.peer, "main", 20);
    catch_up(server.peer, player.peer, &cursor, "");
    double height = body_number(server.peer, "main", "sheet", "position.1");
    EXPECT(height < 8.9 && count_at(CALL(player.peer, "soft.list", "{'world': 'mirror'}"), "soft_bodies") == 0);
    EXPECT_NEAR(body_number(player.peer, "mirror", "sheet", "position.1"), height, 1e-3);
    step(player.peer, "mirror", 5);
    EXPECT_NEAR(corner(player.peer, "position.0.0"), 40, 1e-2);
    daemon_stop(&server);
    daemon_stop(&player);
}
END_TEST
