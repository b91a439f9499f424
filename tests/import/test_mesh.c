// What happens to any model on its way to a mesh.
#include "tests/import/figures.h"
#include "tests/support/test.h"

#include <stdio.h>

TEST(a_model_is_scaled_and_turned_upright_with_its_outside_out) {
    shell_write("part.obj", "v 0 0 0\nv 1000 0 0\nv 0 2000 0\nv 0 0 3000\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    Figures figures = figures_of_scene(import_scene("part.obj", "--scale 0.001 --up Z"));
    const double low[3] = {0, 0, -2}, high[3] = {1, 3, 0};
    for (int axis = 0; axis < 3; axis++) EXPECT(figures.low[axis] == low[axis] && figures.high[axis] == high[axis]);
    EXPECT_NEAR(figures.volume, 1, 1e-9);
    EXPECT_FAILS("atoll-import part.obj --scale 1000", 1, "face 1: a vertex is at 0 2e+06 0, over 1,000 km");
}

TEST(degenerate_triangles_are_dropped_and_counted) {
    shell_write("rock.obj", TETRAHEDRON_OBJ "v 9 0 0\nv -0 0 0\nusemtl unused\nf 1 2 5\nf 1 1 2\nf 1 6 3\n");
    Ran ran = shell_run("atoll-import rock.obj -o rock.json");
    EXPECT(ran.status == 0);
    ck_assert_str_eq(ran.out, "wrote rock.json: 4 triangles, 1 x 1 x 1 m\n");
    ck_assert_str_eq(ran.err, "atoll-import: rock.obj: dropped 3 degenerate triangles, with no area\n");
    expect_tetrahedron("rock.obj");
    EXPECT(!json_at(import_scene("rock.obj", ""), "surfaces"));
    shell_write("line.obj", "v 0 0 0\nv 1 1 1\nv 2 2 2\nf 1 2 3\n");
    EXPECT_FAILS("atoll-import line.obj", 1, "line.obj: none of its triangles has any area");
}

TEST(materials_become_surfaces_that_set_nothing) {
    shell_write("yard.obj", "v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\nf 1 3 2\nusemtl wet grass # by the pond\r\nf 1 4 3 2\n"
                            "usemtl Material #25\nf 1 3 2\nusemtl None\nf 1 3 2\nusemtl\twet grass \nf 1 3 2\n");
    const json_t *scene = import_scene("yard.obj", "");
    EXPECT_JSON(scene, "surfaces", "{'wet grass':{},'Material #25':{}}");
    EXPECT_JSON(scene, "bodies.0.colliders.0.surfaces", "['default','wet grass','Material #25']");
    EXPECT_JSON(scene, "bodies.0.colliders.0.shape.materials", "[0,1,1,2,0,1]");
}

TEST(materials_in_an_older_encoding_stay_apart) {
    shell_write("yard.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl b\xe9ton\nf 1 2 3\nusemtl \x90\xce\nf 1 2 3\n");
    EXPECT_JSON(import_scene("yard.obj", ""), "bodies.0.colliders.0.surfaces", "['béton','%90Î']");
}

static void write_materials(int count) {
    shell_folder();
    FILE *file = fopen("many.obj", "w");
    EXPECT(file);
    fputs("v 0 0 0\nv 1 0 0\nv 0 1 0\n", file);
    for (int i = 0; i < count; i++) fprintf(file, "usemtl m%d\nf 1 2 3\n", i);
    fclose(file);
}

TEST(materials_beyond_the_limit_become_the_default) {
    write_materials(256);
    EXPECT_JSON(import_scene("many.obj", ""), "bodies.0.colliders.0.surfaces.255", "'m255'");
    write_materials(300);
    EXPECT(strstr(shell_run("atoll-import many.obj").err, "the last 45 materials became \"default\""));
    const json_t *collider = json_at(import_scene("many.obj", ""), "bodies.0.colliders.0");
    EXPECT_JSON(collider, "surfaces.254", "'m254'");
    EXPECT_JSON(collider, "surfaces.255", "'default'");
    EXPECT_JSON(collider, "shape.materials.299", "255");
}
