// Foreign files, from the disk to a body that rests on them.
#include "tests/ctl/fixture.h"
#include "tests/import/figures.h"
#include "tests/import/png.h"

#include <stdlib.h>

static double height_at(const Daemon *daemon, double x, double z) {
    Reply hit = CALL(daemon->peer, "query.ray", "{'origin': [%g, 500, %g], 'direction': [0, -1, 0]}", x, z);
    return value_at(hit, "") ? number_at(hit, "point.1") : -INFINITY;
}

TEST(a_hull_is_a_prop_with_the_mass_of_its_volume) {
    Daemon daemon = fixture_start();
    shell_write("rock.obj", TETRAHEDRON_OBJ);
    EXPECT_SAYS("atollctl load rock.obj --as hulls --scale 0.6 --up z --position 10 3 10",
                "Loaded 1 body into main.\nrock.obj: 1 hull, 0.6 x 0.6 x 0.6 m");
    EXPECT_NEAR(fixture_read(&daemon, "rock", "mass"), 1000 * 0.216 / 6, 1e-3);
    EXPECT_SAYS("atollctl step 120", "tick 120");
    EXPECT_NEAR(fixture_read(&daemon, "rock", "position.1"), 0, 0.01);
    EXPECT_FAILS("atollctl load rock.obj", 1, "--name gives it another name");
    EXPECT_SAYS("atollctl load rock.obj --name pebble --as hull --type kinematic && atollctl get pebble type",
                "kinematic");
    EXPECT_FAILS("atollctl load rock.obj --spacing 2", 2, "atollctl: --spacing is only for a PNG heightmap");
    EXPECT_FAILS("atollctl load yard.json --scale 2", 2, "--scale is for a file to import");
    EXPECT_FAILS("atollctl load gone.obj --scale 2", 1, "gone.obj: No such file");
    daemon_stop(&daemon);
}

TEST(materials_keep_the_surfaces_that_the_user_has_defined) {
    Daemon daemon = fixture_start();
    shell_write("lawn.obj", "v 0 0 0\nv 0 0 2\nv 2 0 2\nv 2 0 0\nusemtl grass\nf 1 2 3\nusemtl path\nf 1 3 4\n");
    EXPECT_SAYS("atollctl surface create grass --friction 0.9 && atollctl load lawn.obj --position 10 1 10",
                "2 surfaces");
    EXPECT_SAYS("atollctl ray 10.5 5 11.5 0 -1 0", "surface grass");
    EXPECT_SAYS("atollctl ray 11.5 5 10.5 0 -1 0", "surface path");
    EXPECT_NEAR(number_at(CALL(daemon.peer, "surface.get", "{'surface': 'grass'}"), "friction"), 0.9, 1e-6);
    daemon_stop(&daemon);
}

TEST(a_heightmap_lies_as_it_is_drawn) {
    Daemon daemon = fixture_start();
    uint16_t samples[3][4][2];
    for (int i = 0; i < 12; i++)
        memcpy(samples[i / 4][i % 4], (uint16_t[]){(uint16_t)(10 * (i % 4) + 50 * (i / 4)), i < 11 ? 255 : 0}, 4);
    png_write("hill.png", (Png){4, 3, 8, 2, samples[0][0]});
    EXPECT_SAYS("atollctl load hill.png --spacing 2 4 --height-range 1 26.5 --position 100 0 0", "1 open cell");
    EXPECT_NEAR(height_at(&daemon, 103, 2), 1 + 1.5 + 2.5, 1e-3);
    EXPECT(height_at(&daemon, 105, 6) == -INFINITY);
    daemon_stop(&daemon);
}

TEST(a_scene_in_base64_loads_as_one_in_lists_does) {
    enum { SIDE = 550 };
    Daemon daemon = fixture_start();
    uint16_t *samples = calloc((size_t)SIDE * SIDE, sizeof *samples);
    EXPECT(samples);
    samples[500 * SIDE + 400] = 300;
    png_write("wide.png", (Png){SIDE, SIDE, 16, 1, samples});
    free(samples);
    EXPECT_SAYS("atoll-import wide.png | tee wide.json | atollctl load - && grep -c '\"heights\": \"' wide.json",
                "\n1\n");
    EXPECT_NEAR(height_at(&daemon, 400, 500), 300, 1e-2);
    daemon_stop(&daemon);
}

TEST(dropped_triangles_are_counted_whoever_drops_them) {
    Daemon daemon = fixture_start();
    shell_write("rock.obj", TETRAHEDRON_OBJ "f 1 1 2\n");
    shell_write("rock.json", "{\"shapes\": {\"a\": {\"type\": \"mesh\", \"vertices\": [0, 0, 0, 1, 0, 0, 0, 1, 0],"
                             "\"triangles\": [0, 1, 2, 0, 0, 1, 2, 2, 2]}}}");
    EXPECT_JSON(shell_json("atollctl load rock.obj --json"), "notes.1",
                "'rock.obj: dropped 1 degenerate triangle, with no area'");
    EXPECT_SAYS("atollctl load rock.json", "Dropped 2 degenerate triangles");
    daemon_stop(&daemon);
}

TEST(a_flat_hull_in_a_scene_is_refused_by_path_and_by_name) {
    Daemon daemon = fixture_start();
    shell_write("flat.json", "{\"bodies\": [{\"name\": \"sound\"}, {\"name\": \"slab\", \"shape\": "
                             "{\"type\": \"hull\", \"points\": [0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 1]}}]}");
    EXPECT_FAILS("atollctl load flat.json", 1, "flat.json: bodies[1].shape.points: the points all lie in one plane");
    EXPECT_FAILS("atollctl load flat.json", 1, "(in the body \"slab\")");
    EXPECT_FAILS("cat flat.json | atollctl load -", 1, "standard input: bodies[1].shape.points");
    daemon_stop(&daemon);
}

TEST(progress_shows_on_a_terminal_and_is_wiped) {
    Daemon daemon = fixture_start();
    const char *shown = shell_on_terminal("mkfifo slow.json && atollctl load slow.json", "\rReading the scene...",
                                          "echo '{\"bodies\": [{}]}' >slow.json");
    EXPECT(strstr(shown, "\r\033[KLoaded 1 body"));
    daemon_stop(&daemon);
}
