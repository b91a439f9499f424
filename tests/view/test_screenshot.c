#include "tests/import/shell.h"
#include "tests/view/pixels.h"

#include <stb/stb_image.h>
#include <stdlib.h>
#include <string.h>

#define AHEAD "--quality fast --eye 0,0,10"

static const Pixels *shoot(const char *flags) {
    static Pixels pixels;
    Ran ran = shell_run("atoll-view --screenshot shot.png --size %dx%d %s", WIDTH, HEIGHT, flags);
    ck_assert_msg(ran.status == 0, "%s", ran.err);
    int width, height;
    uint8_t *rgb = stbi_load("shot.png", &width, &height, NULL, 3);
    EXPECT(rgb && width == WIDTH && height == HEIGHT);
    memcpy(&pixels, rgb, sizeof pixels);
    stbi_image_free(rgb);
    return &pixels;
}

// Only what lies in a square of 2.4 m about a place.
static Patch find_near(const Pixels *pixels, double x, double y) {
    static Pixels cut;
    cut = *pixels;
    for (int row = 0; row < HEIGHT; row++)
        for (int column = 0; column < WIDTH; column++)
            if (fmax(fabs((column - WIDTH / 2.0) / PIXELS_PER_METRE - x),
                     fabs((HEIGHT / 2.0 - row) / PIXELS_PER_METRE - y)) > 1.2)
                memset(cut.rgb[row][column], 0, 3);
    return pixels_find(&cut, RED);
}

TEST(every_shape_has_its_outline_even_9000_km_away) {
    // Those with a flat side turn it to the camera. The heightfield has four cells, and one is a hole.
    const struct {
        const char *colliders;
        double area;
    } shapes[] = {
        {"{'shape': " SLAB "}", 4},
        {"{'shape': {'type': 'sphere', 'radius': 0.5}}", M_PI / 4},
        {"{'shape': {'type': 'capsule', 'radius': 0.3, 'half_height': 0.7}}", 0.84 + M_PI * 0.09},
        {"{'shape': {'type': 'cylinder', 'radius': 1, 'half_height': 0.01}, 'rotation': [1, 0, 0, 1]}", M_PI},
        {"{'shape': {'type': 'hull', 'points': [[1, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0], [0, 0, 0.1]]}}", 2},
        {"{'shape': {'type': 'mesh', 'vertices': [[-1, -1, 0], [1, 0, 0], [0, 1, 0]], 'triangles': [[0, 1, 2]]}}", 1.5},
        {"{'shape': {'type': 'heightfield', 'rows': 3, 'columns': 3, 'spacing': [1, 1], 'heights': [0, 0, 0, 0, 0, 0, "
         "0, "
         "0, 0], 'holes': [1, 0, 0, 0, 0, 0, 0, 0, 0]}, 'position': [-1, 1, 0], 'rotation': [1, 0, 0, 1]}",
         3},
        {"{'shape': {'type': 'box', 'half_extents': [1, 0.25, 0.01]}, 'position': [0, 0.5, 0]}, "
         "{'shape': {'type': 'box', 'half_extents': [0.5, 0.25, 0.01]}, 'position': [0, -0.5, 0]}, "
         "{'shape': " SLAB ", 'enabled': false}",
         1.5},
    };
    Daemon daemon = stage_start();
    for (int i = 0; i < 8; i++)
        CALL(daemon.peer, "body.create",
             "{'type': 'static', 'position': [%.3f, %g, -9e6], 'user_data': {'color': '#ff0000'}, 'colliders': [%s]}",
             9e6 + 0.3 + 2.6 * (i % 4 - 1.5), i < 4 ? 1.3 : -1.3, shapes[i].colliders);
    const Pixels *pixels = shoot("--quality fast --eye 9000000.3,0,-8999990 --target 9000000.3,0,-9e6");
    for (int i = 0; i < 8; i++) {
        double x = 2.6 * (i % 4 - 1.5), y = i < 4 ? 1.3 : -1.3;
        Patch patch = find_near(pixels, x, y);
        EXPECT_NEAR(patch_area(patch) / shapes[i].area, 1, 0.07);
        // The hole takes away the upper left quarter, which moves the middle by a sixth.
        EXPECT_NEAR(patch.x, x + (i == 6) / 6.0, 0.03);
        EXPECT_NEAR(patch.y, y - (i == 6) / 6.0 + (i == 7) / 6.0, 0.03);
    }
    daemon_stop(&daemon);
}
END_TEST

TEST(it_frames_the_scene_and_casts_shadows) {
    Daemon daemon = stage_start();
    stage_add(&daemon, "ground", "#00ff00", "{'type': 'box', 'half_extents': [900, 1, 900]}",
              ", 'type': 'static', 'position': [0, -1, 0]");
    stage_add(&daemon, "ball", "#ff0000", BALL, ", 'position': [300, 1, 200]");
    const Pixels *pixels = shoot("--angles 0,0.9");
    Patch ball = pixels_find(pixels, RED);
    EXPECT(ball.count > WIDTH * HEIGHT / 10 && ball.count < WIDTH * HEIGHT / 2 && hypot(ball.x, ball.y) < 0.1);
    // The sun is behind the camera's left shoulder.
    const uint8_t *lit = pixels->rgb[HEIGHT / 2][WIDTH / 2 - 72], *shaded = pixels->rgb[HEIGHT / 2][WIDTH / 2 + 72];
    EXPECT(lit[1] > 200 && shaded[1] > 80 && shaded[1] < 170);
    daemon_stop(&daemon);
}
END_TEST

TEST(it_shows_cosmetic_worlds_and_drawings_to_an_observer) {
    Daemon daemon = stage_start();
    stage_add(&daemon, "slab", "#ff0000", SLAB, ", 'position': [-3, 0, 0]");
    CALL(daemon.peer, "world.create", "{'name': 'f\\u0027x', 'kind': 'cosmetic'}");
    CALL(daemon.peer, "body.create", "{'world': 'f\\u0027x', 'position': [3, 0, 0], 'shape': " SLAB "}");
    CALL(daemon.peer, "debug.draw",
         "{'lines': [{'from': [-1, 2, 0], 'to': [1, 2, 0]}], 'color': [0, 255, 0], 'seconds': 99}");
    const Pixels *pixels = shoot(AHEAD " --role observer --color world");
    EXPECT(pixels_find(pixels, RED).count == 0);
    EXPECT_NEAR(pixels_find(pixels, BLUE).x, -3, 0.05);
    EXPECT_NEAR(pixels_find(pixels, MAGENTA).x, 3, 0.05);
    EXPECT_NEAR(pixels_find(pixels, GREEN).y, 2, 0.05);
    pixels = shoot(AHEAD " --world \"f'x\" --overlays none");
    EXPECT_NEAR(find_near(pixels, -3, 0).x, -3, 0.05);
    EXPECT(pixels_find(pixels, GREEN).count == 0);
    daemon_stop(&daemon);
}
END_TEST

// But for the gloss.
static bool match(const Pixels *pixels, double x, double other_x) {
    const uint8_t *a = pixels->rgb[HEIGHT / 2][(int)(WIDTH / 2.0 + x * PIXELS_PER_METRE)];
    const uint8_t *b = pixels->rgb[HEIGHT / 2][(int)(WIDTH / 2.0 + other_x * PIXELS_PER_METRE)];
    return abs(a[0] - b[0]) + abs(a[1] - b[1]) + abs(a[2] - b[2]) < 15;
}

TEST(islands_and_layers_have_colors_of_their_own) {
    Daemon daemon = stage_start();
    CALL(daemon.peer, "world.settings", "{'gravity': [0, 0, 0]}");
    stage_add(&daemon, "left", "#ff0000", SLAB, ", 'position': [-3, 0, 0], 'layer': 'toys'");
    stage_add(&daemon, "middle", "#00ff00", SLAB, "");
    stage_add(&daemon, "right", "#0000ff", SLAB, ", 'position': [3, 0, 0]");
    CALL(daemon.peer, "joint.create", "{'type': 'ball', 'a': 'left', 'b': 'middle', 'anchor_a': [3, 0, 0]}");
    CALL(daemon.peer, "world.step", "{}");
    const Pixels *pixels = shoot(AHEAD " --color island");
    EXPECT(match(pixels, -3, 0) && !match(pixels, 0, 3));
    pixels = shoot(AHEAD " --color layer");
    EXPECT(!match(pixels, -3, 0) && match(pixels, 0, 3));
    daemon_stop(&daemon);
}
END_TEST

TEST(mistakes_are_explained) {
    Daemon daemon = stage_start();
    EXPECT_SAYS("atoll-view --help", "--screenshot FILE.png");
    EXPECT_SAYS("atoll-view --version", "atoll-view " ATOLL_VERSION);
    EXPECT_FAILS("atoll-view --colour sleep", 2, "--colour is not an option");
    EXPECT_FAILS("atoll-view --figures -xy", 2, "-xy is not an option");
    EXPECT_FAILS("atoll-view --world a\xff", 2, "--world takes a name in UTF-8");
    EXPECT_FAILS("atoll-view --world", 2, "--world needs a value");
    EXPECT_FAILS("atoll-view --size 0x9", 2, "--size takes WxH");
    EXPECT_FAILS("atoll-view --eye 1,nan,3", 2, "--eye takes X,Y,Z");
    EXPECT_FAILS("atoll-view --eye 0,0,0", 2, "from the target");
    EXPECT_FAILS("atoll-view --overlays joints,", 2, "--overlays takes");
    EXPECT_FAILS("atoll-view --socket none.sock", 1, "none.sock");
    EXPECT_FAILS("atoll-view --world mian", 1, "mian");
    EXPECT_FAILS("atoll-view", 1, "--screenshot FILE.png needs no display");
    EXPECT_FAILS("atoll-view --screenshot no/such.png --size 16x16 " AHEAD, 1, "no/such.png: No such file");
    daemon_stop(&daemon);
}
END_TEST

TEST(a_chase_camera_is_behind_its_rig_and_before_any_wall) {
    Daemon daemon = stage_start();
    CALL(daemon.peer, "character.create", "{'name': 'ann', 'position': [0, 0, 0]}");
    CALL(daemon.peer, "body.set", "{'body': 'ann.body', 'user_data': {'color': '#ff0000'}}");
    CALL(daemon.peer, "world.step", "{'ticks': 0}");
    const Pixels *pixels = shoot("--quality fast --steer ann");
    int far = pixels_find(pixels, RED).count;
    EXPECT(far > 500 && pixels_find(pixels, DARK).count == 0);
    // Her visor shows from the front.
    EXPECT(pixels_find(shoot("--quality fast --eye 0,1.5,3 --target 0,1.5,0"), DARK).count > 200);

    stage_add(&daemon, "wall", "#00ff00", "{'type': 'box', 'half_extents': [9, 9, 0.1]}",
              ", 'type': 'static', 'position': [0, 0, -3.5]");
    pixels = shoot("--quality fast --steer ann");
    EXPECT(pixels_find(pixels, RED).count > 2 * far && pixels_find(pixels, GREEN).count == 0);
    // With her back to it, she would fill the picture.
    CALL(daemon.peer, "body.teleport", "{'body': 'wall', 'position': [0, 0, -0.7]}");
    CALL(daemon.peer, "world.step", "{'ticks': 0}");
    EXPECT(pixels_find(shoot("--quality fast --steer ann"), RED).count == 0);
    EXPECT_FAILS("atoll-view --screenshot shot.png --steer bob", 1,
                 "no character, vehicle or skateboard is named \"bob\"");
    daemon_stop(&daemon);
}
END_TEST

// Its rider stands sideways, and the camera goes by the board.
TEST(a_chase_camera_looks_along_a_skateboard) {
    Daemon daemon = stage_start();
    stage_add(&daemon, "ahead", "#ff0000", BALL, ", 'type': 'static', 'position': [8, 0, 0]");
    CALL(daemon.peer, "skateboard.create", "{'name': 'board', 'rotation': [0, 1, 0, 1], 'rider': true}");
    CALL(daemon.peer, "world.step", "{'ticks': 0}");
    Patch ball = pixels_find(shoot("--quality fast --steer board"), RED);
    EXPECT(ball.count > 200 && fabs(ball.x) < 1);
    daemon_stop(&daemon);
}
END_TEST

TEST(rigs_have_overlays) {
    Daemon daemon = stage_start();
    stage_add(&daemon, "ground", "#ffffff", "{'type': 'box', 'half_extents': [50, 1, 50]}",
              ", 'type': 'static', 'position': [0, -1, 0]");
    CALL(daemon.peer, "vehicle.create", "{'name': 'car', 'chassis': {'user_data': {'color': '#ff0000'}}}");
    CALL(daemon.peer, "character.create", "{'name': 'ann', 'position': [2, 0, 0]}");
    CALL(daemon.peer, "body.set", "{'body': 'ann.body', 'user_data': {'color': '#ff0000'}}");
    CALL(daemon.peer, "world.step", "{'ticks': 10}");
    static Pixels plain;
    plain = *shoot("--quality fast --eye 6,2,0");
    EXPECT(pixels_find(&plain, GREEN).count == 0);
    EXPECT(pixels_find(shoot("--quality fast --eye 6,2,0 --overlays characters"), GREEN).count > 20);
    EXPECT(memcmp(shoot("--quality fast --eye 6,2,0 --overlays wheels"), &plain, sizeof plain) != 0);
    daemon_stop(&daemon);
}
END_TEST

TEST(soft_bodies_have_their_outlines_20_km_away_and_in_a_cosmetic_world) {
    const struct {
        const char *fields;
        double area;
    } bodies[] = {
        {"'form': {'type': 'rope', 'points': [[-0.7, 0, 0], [0.7, 0, 0]]}, 'particle_radius': 0.3", 0.84 + M_PI * 0.09},
        {"'form': {'type': 'grid', 'size': [2, 1]}, 'rotation': [1, 0, 0, 1]", 2},
        {"'form': {'type': 'grid', 'size': [1, 2]}, 'rotation': [-1, 0, 0, 1], 'world': 'fx'", 2},
        // Its own surface is drawn, and not its cage's.
        {"'form': {'type': 'mesh', 'cell_size': 0.5, 'shape': {'type': 'hull', "
         "'points': [[1, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0], [0, 0, 0.4]]}}",
         2},
    };
    Daemon daemon = stage_start();
    CALL(daemon.peer, "world.settings", "{'gravity': [0, 0, 0]}");
    CALL(daemon.peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic'}");
    for (int i = 0; i < 4; i++)
        CALL(daemon.peer, "soft.create", "{'position': [%.3f, 0, 0], 'user_data': {'color': '#ff0000'}, %s}",
             20000 + 2.6 * (i - 1.5), bodies[i].fields);
    CALL(daemon.peer, "world.step", "{}");
    const Pixels *pixels = shoot("--quality fast --eye 20000,0,10 --target 20000,0,0");
    for (int i = 0; i < 4; i++) {
        Patch patch = find_near(pixels, 2.6 * (i - 1.5), 0);
        EXPECT_NEAR(patch_area(patch) / bodies[i].area, 1, 0.07);
        EXPECT_NEAR(patch.x, 2.6 * (i - 1.5), 0.03);
    }
    daemon_stop(&daemon);
}
END_TEST
