#include "tests/import/figures.h"
#include "tests/import/png.h"
#include "tests/support/test.h"

TEST_ROUNDS(every_depth_and_layout_gives_its_levels_row_by_row, 8) {
    int bits = _i < 4 ? 8 : 16, channels = _i % 4 + 1;
    uint16_t white = (uint16_t)((1 << bits) - 1), samples[6 * 4];
    const uint16_t levels[6] = {0, 1, 2, white / 5, white - 1, white};
    for (int i = 0; i < 6 * channels; i++)
        samples[i] = channels % 2 == 0 && i % channels == channels - 1 ? white : levels[i / channels];
    png_write("Hill.PNG", (Png){3, 2, bits, channels, samples});
    EXPECT_SAYS("atoll-import Hill.PNG -o hill.json", "3 x 2 samples, 2 x ");
    const json_t *shape = json_at(import_scene("Hill.PNG", ""), "bodies.0.shape");
    EXPECT(json_number_at(shape, "rows") == 2 && json_number_at(shape, "columns") == 3 && !json_at(shape, "holes"));
    EXPECT_JSON(shape, "spacing", "[1.0,1.0]");
    for (size_t i = 0; i < 6; i++) EXPECT(json_number_value(json_array_get(json_at(shape, "heights"), i)) == levels[i]);

    shape = json_at(import_scene("Hill.PNG", "--spacing 2,3 --height-range -10 40 --scale 0.5"), "bodies.0.shape");
    EXPECT_JSON(shape, "spacing", "[1.0,1.5]");
    EXPECT(json_number_at(shape, "heights.0") == -5 && json_number_at(shape, "heights.5") == 20);
    EXPECT_NEAR(json_number_at(shape, "heights.3"), 0, 1e-6);
}

TEST(a_transparent_pixel_opens_the_cells_around_it) {
    uint16_t samples[4][4][2];
    for (int i = 0; i < 16; i++) memcpy(samples[i / 4][i % 4], (uint16_t[]){100, 128}, sizeof **samples);
    memcpy(samples[1][2], (uint16_t[]){0, 127}, sizeof **samples);
    png_write("cave.png", (Png){4, 4, 8, 2, samples[0][0]});
    EXPECT_JSON(import_scene("cave.png", ""), "bodies.0.shape.holes", "[0,1,1,0,0,1,1,0,0,0,0,0,0,0,0,0]");
    EXPECT_SAYS("atoll-import cave.png -o cave.json", "4 x 4 samples, 4 open cells, 3 x 0 x 3 m");
}

TEST(colour_is_pointed_out) {
    png_write("map.png", (Png){2, 2, 8, 3, (uint16_t[12]){7, 8, 9}});
    EXPECT(strstr(shell_run("atoll-import map.png").err, "map.png: it is not grey"));
    EXPECT_JSON(import_scene("map.png", ""), "bodies.0.shape.heights", "[7.0,0.0,0.0,0.0]");
}

TEST(faults_are_refused) {
    png_write("a.png", (Png){2, 2, 16, 1, (uint16_t[4]){65535}});
    EXPECT_FAILS("head -c 50 a.png >b.png && atoll-import b.png", 1, "cut short, after 50 bytes");
    EXPECT_FAILS("{ head -c 45 a.png; printf x; tail -c +47 a.png; } >b.png && atoll-import b.png", 1, "checksum");
    EXPECT_FAILS("tr -d '\\r' <a.png >b.png && atoll-import b.png", 1, "copied as text");
    EXPECT_FAILS("echo JFIF >b.png && atoll-import b.png", 1, "it is not a PNG image");
    EXPECT_FAILS("atoll-import a.png --scale 100", 1, "give a --height-range");
    EXPECT_FAILS("atoll-import a.png --scale 1e-5", 1, "under 0.1 mm apart");
    png_write("a.png", (Png){4, 1, 8, 1, (uint16_t[4]){0}});
    EXPECT_FAILS("atoll-import a.png", 1, "it is 4 x 1 pixels");
    png_write("a.png", (Png){2, 2, 8, 2, (uint16_t[8]){0, 255}});
    EXPECT_FAILS("atoll-import a.png", 1, "it is all holes");
}
