#include "tests/import/figures.h"
#include "tests/support/test.h"

#include <stdio.h>

// A unit cube from x on, with a vertex of its own in the middle of its top.
static void add_cube(FILE *file, const char *heading, int x) {
    fprintf(file, "%s\n", heading);
    for (int i = 0; i < 8; i++) fprintf(file, "v %d %d %d\n", x + (i & 1), i >> 1 & 1, i >> 2);
    fprintf(file, "v %d.5 1 0.5\nf -9 -8 -4 -5\nf -9 -5 -3 -7\nf -8 -6 -2 -4\nf -9 -7 -6 -8\nf -5 -4 -2 -3\n", x);
    fputs("f -1 -7 -3\nf -1 -3 -2\nf -1 -2 -6\nf -1 -6 -7\n", file);
}

static FILE *open_model(void) {
    shell_folder();
    FILE *file = fopen("prop.obj", "w");
    EXPECT(file);
    return file;
}

TEST(one_hull_wraps_everything_and_is_dynamic) {
    FILE *file = open_model();
    add_cube(file, "o left", 0);
    add_cube(file, "o right", 5);
    fclose(file);
    const json_t *body = json_at(import_scene("prop.obj", "--as hull"), "bodies.0");
    EXPECT_JSON(body, "type", "'dynamic'");
    EXPECT_JSON(body, "shape.type", "'hull'");
    EXPECT(json_array_size(json_at(body, "shape.points")) == 8);
    EXPECT_SAYS("atoll-import prop.obj --as hull -o prop.json", "1 hull, 6 x 1 x 1 m");
}

static const struct {
    const char *first, *second;
    int x;
    size_t hulls;
} PAIRS[] = {
    {"", "", 1, 1},                       // they share vertices
    {"", "", 2, 2},                       // they are apart
    {"o a", "o b", 1, 2},                 // they touch, but are two objects
    {"o a", "o a", 1, 2},                 // whatever their names
    {"g a", "g b", 1, 2},                 // or two groups
    {"g a", "g a", 1, 1},                 // a group may be taken up again
    {"o a\ng a_wood", "g a_iron", 1, 1},  // an object's groups are one part
    {"usemtl wood", "usemtl iron", 1, 1}, // and so are materials
};

TEST_ROUNDS(each_connected_piece_of_each_part_gets_a_hull, sizeof PAIRS / sizeof *PAIRS) {
    FILE *file = open_model();
    add_cube(file, PAIRS[_i].first, 0);
    add_cube(file, PAIRS[_i].second, PAIRS[_i].x);
    fclose(file);
    const json_t *colliders = json_at(import_scene("prop.obj", "--as hulls"), "bodies.0.colliders");
    EXPECT(json_array_size(colliders) == PAIRS[_i].hulls);
    for (size_t i = 0; i < PAIRS[_i].hulls; i++)
        EXPECT(json_array_size(json_at(json_array_get(colliders, i), "shape.points")) == 8);
}

TEST(a_hull_takes_the_material_that_covers_most_of_it) {
    shell_write("rock.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n"
                            "usemtl moss\nf 1 3 2\nf 1 2 4\nusemtl stone\nf 1 4 3\nf 2 3 4\n");
    const json_t *scene = import_scene("rock.obj", "--as hull");
    EXPECT_JSON(scene, "bodies.0.colliders.0.surface", "'stone'");
    EXPECT_JSON(scene, "surfaces", "{'stone':{}}");
}

TEST(a_flat_piece_is_refused_by_name) {
    shell_write("prop.obj", TETRAHEDRON_OBJ "o price tag\nv 5 0 0\nv 6 0 0\nv 6 1 0\nv 5 1 0\nf 5 6 7 8\n");
    EXPECT_FAILS("atoll-import prop.obj --as hulls", 1,
                 "prop.obj: the piece of \"price tag\" at 5 0 0 has no hull: the points all lie in one plane");
    shell_write("card.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    EXPECT_FAILS("atoll-import card.obj --as hull", 1, "card.obj: it has no hull: a hull needs at least 4 points");
}

// The apex is the only point off the plane, and falls in the second round.
TEST(more_points_than_one_hull_takes_are_wrapped_in_rounds) {
    enum { LENGTH = 50010 };
    FILE *file = open_model();
    for (int i = 0; i < LENGTH; i++) {
        fprintf(file, "v %de-3 0 0\nv %de-3 0 9\n", i, i);
        if (i) fputs("f -4 -3 -2\nf -3 -1 -2\n", file);
    }
    fputs("v 1 0 1\nv 1 7 1\nf 1 -2 -1\n", file);
    fclose(file);
    const json_t *points = json_at(import_scene("prop.obj", "--as hull"), "bodies.0.shape.points");
    EXPECT(json_array_size(points) == 5);
    double sum[3] = {0};
    for (size_t i = 0; i < 15; i++)
        sum[i % 3] += json_number_value(json_array_get(json_array_get(points, i / 3), i % 3));
    EXPECT_NEAR(sum[0], 1 + 2 * (LENGTH - 1) * 1e-3, 1e-3);
    EXPECT(sum[1] == 7 && sum[2] == 19);
}
