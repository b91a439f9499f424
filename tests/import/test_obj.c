#include "tests/import/figures.h"
#include "tests/import/shell.h"
#include "tests/support/test.h"

static const char *const SPELLINGS[] = {
    TETRAHEDRON_OBJ,
    "\xef\xbb\xbf" TETRAHEDRON_OBJ,
    "v\u00a00\u00a00 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3\u00a04",
    "v 0 0 0\r\nv 1 0 0\r\nv 0 1 0\r\nv 0 0 1\r\nf 1 3 2\r\nf 1 2 4\r\nf 1 4 3\r\nf 2 3 4\r\n\x1a",
    "v 0 0 0\rv 1 0 0\rv 0 1 0\rv 0 0 1\rf 1 3 2\rf 1 2 4\rf 1 4 3\rf 2 3 4",
    "  v .0 -0 +0\n\tv 1. 0 0 1\nv 0 1,0 0 # up\nV 0 0 .1E1 0.5 0.5 0.5\nf 1 3 2 # 4\nf 1 2 4\nf 1 4 3\nf 2 3 4\n",
    "v 0 0 0\nv 1 0 0\nv 0 1 0\nf -3 -1 -2\nv 0 0 1\nf -4 -3 -1\nf 1 \\\n4\\\n 3\nf 2 3 4\n",
    "# C:\\maps\\\nv 0 0 0\nmtllib gone.mtl\nusemtl\nv 1 0 0\no a\nf 1/1 3/1 2/1\nv 0 1 0\nv 0 0 1\nv 9 9 9\nvn 0 1 0\n"
    "g b\nl 1 5\nf 1 5\nf 1//1 2//1 4//1\no a\nf 1/1/1 4/1/1 3/1/1\ns off\nf 2 3 4\n",
};

TEST_ROUNDS(every_spelling_gives_the_same_solid, sizeof SPELLINGS / sizeof *SPELLINGS) {
    shell_write("rock.obj", SPELLINGS[_i]);
    expect_tetrahedron("rock.obj");
}

TEST(utf16_is_read) {
    char wide[2 * sizeof TETRAHEDRON_OBJ] = "\xff\xfe";
    for (size_t i = 0; i + 1 < sizeof TETRAHEDRON_OBJ; i++) wide[2 + 2 * i] = TETRAHEDRON_OBJ[i];
    shell_write_bytes("ROCK.OBJ", wide, sizeof wide);
    expect_tetrahedron("ROCK.OBJ");
}

TEST(a_wall_keeps_its_doorway) {
    shell_write("wall.obj", "v 0 0 0\nv 4 0 0\nv 4 5 0\nv 6 5 0\nv 6 0 0\nv 10 0 0\nv 10 5 0\nv 10 10 0\nv 5 10 0\n"
                            "v 0 10 0\nv 0 5 0\nf 1 2 3 4 5 6 7 8 9 10 11\n");
    Figures figures = figures_of("wall.obj");
    EXPECT(figures.triangles == 9);
    EXPECT_NEAR(figures.area, 100 - 2 * 5, 1e-9);
}

static const struct {
    const char *text, *complaint;
} FAULTS[] = {
    {"", "rock.obj: the file is empty"},
    {"# nothing\nv 0 0 0\n", "no faces"},
    {"v 0 0 0\nv 1 0\n" TETRAHEDRON_OBJ, "line 2: a vertex needs 3 numbers"},
    {"v 0 \\\n0 0\nv nan 0 0\n" TETRAHEDRON_OBJ, "line 3: \"nan\" is not a finite number"},
    {"v 1e39 0 0\n" TETRAHEDRON_OBJ, "line 1: \"1e39\" is not a finite number"},
    {"v 1.#INF 0 0\n" TETRAHEDRON_OBJ, "line 1: \"1.#INF\" is not a finite number"},
    {"v 1m 0 0\n" TETRAHEDRON_OBJ, "line 1: \"1m\""},
    {"v1 0 0\n" TETRAHEDRON_OBJ, "line 1: \"v1\" is not an OBJ statement"},
    {TETRAHEDRON_OBJ "f 1 2", "line 9: the file ends in the middle of a face"},
    {TETRAHEDRON_OBJ "f 1 2 5\nf 1 2 3\n", "line 9: a face names vertex 5, and the file has only 4"},
    {TETRAHEDRON_OBJ "f 0 1 2\n", "line 9: \"0\" names no vertex"},
    {TETRAHEDRON_OBJ "f -5 1 2\n", "line 9: \"-5\" names no vertex"},
    {"version https://git-lfs.example/spec/v1\n", "git lfs pull"},
};

TEST_ROUNDS(a_fault_is_named_with_its_line, sizeof FAULTS / sizeof *FAULTS) {
    shell_write("rock.obj", FAULTS[_i].text);
    EXPECT_FAILS("atoll-import rock.obj", 1, FAULTS[_i].complaint);
}
