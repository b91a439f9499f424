#include "tests/import/figures.h"
#include "tests/import/shell.h"
#include "tests/support/test.h"

#define FACET(a, b, c)                                                                                                 \
    "facet normal 0 0 0\n outer loop\n  vertex " a "\n  vertex " b "\n  vertex " c "\n endloop\nendfacet\n"
#define FIRST_HALF FACET("0 0 0", "0 1 0", "1 0 0") FACET("0 0 0", "1 0 0", "0 0 1")
#define SECOND_HALF FACET("0 0 0", "0 0 1", "0 1 0") FACET("1 0 0", "0 1 0", "0 0 1")

TEST(text_is_read_in_any_case_and_with_many_solids) {
    shell_write("rock.stl", "\xef\xbb\xbfsolid a vertex\n" FIRST_HALF "endsolid a\nsolid\n" SECOND_HALF "endsolid");
    expect_tetrahedron("rock.stl");
    EXPECT(shell_run("tr a-z A-Z <rock.stl | sed 's/$/\r/' >ROCK.STL").status == 0);
    expect_tetrahedron("ROCK.STL");
}

TEST(faulty_text_is_refused) {
    shell_write("cut.stl", "solid\n" FIRST_HALF);
    EXPECT_FAILS("atoll-import cut.stl", 1, "line 15: the file is cut short");
    shell_write("nan.stl", "solid\n" FACET("0 0 0", "0 inf 0", "1 0 0") "endsolid\n");
    EXPECT_FAILS("atoll-import nan.stl", 1, "line 5: \"inf\" is not a finite number");
    shell_write("quad.stl", "solid\n" FACET("0 0 0", "0 1 0", "1 1 0\nvertex 1 0 0") "endsolid\n");
    EXPECT_FAILS("atoll-import quad.stl", 1, "line 9: a facet needs 3 vertices, and this has 4");
    shell_write("none.stl", "solid\nendsolid\n");
    EXPECT_FAILS("atoll-import none.stl", 1, "no triangles");
}

enum { BINARY_BYTES = 84 + 4 * 50 };

static void write_binary(uint8_t count, float one, size_t size) {
    const float x[3] = {one, 0, 0}, y[3] = {0, 1, 0}, z[3] = {0, 0, 1}, o[3] = {0, 0, 0};
    const float *const facets[4][3] = {{o, y, x}, {o, x, z}, {o, z, y}, {x, y, z}};
    uint8_t bytes[BINARY_BYTES + 2] = "solid, as many exporters say";
    bytes[80] = count;
    for (size_t facet = 0; facet < 4; facet++)
        for (size_t corner = 0; corner < 3; corner++)
            memcpy(bytes + 84 + 50 * facet + 12 * (corner + 1), facets[facet][corner], 12);
    shell_write_bytes("rock.stl", bytes, size);
}

TEST(binary_is_read_though_its_title_says_solid) {
    write_binary(4, 1, BINARY_BYTES);
    expect_tetrahedron("rock.stl");
    write_binary(4, 1, BINARY_BYTES + 2);
    expect_tetrahedron("rock.stl");
    write_binary(0, 1, BINARY_BYTES);
    expect_tetrahedron("rock.stl");
}

TEST(faulty_binary_is_refused) {
    write_binary(4, 1, BINARY_BYTES - 1);
    EXPECT_FAILS("atoll-import rock.stl", 1, "cut short, or not STL: its header promises 4 triangles, and it holds 3");
    write_binary(2, 1, BINARY_BYTES);
    EXPECT_FAILS("atoll-import rock.stl", 1, "promises 2 triangles, and it holds 4");
    write_binary(4, NAN, BINARY_BYTES);
    EXPECT_FAILS("atoll-import rock.stl", 1, "not finite");
    write_binary(4, 1, 40);
    EXPECT_FAILS("atoll-import rock.stl", 1, "not STL");
}
