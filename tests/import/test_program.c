#include "tests/import/figures.h"
#include "tests/import/shell.h"
#include "tests/support/test.h"

TEST(usage_is_explained) {
    EXPECT_SAYS("atoll-import --help", "Usage: atoll-import FILE");
    EXPECT_SAYS("atoll-import --version", "atoll-import " ATOLL_VERSION);
    EXPECT_FAILS("atoll-import", 2, "name a file");
    EXPECT_FAILS("atoll-import a.obj a.json", 2, "say -o a.json");
    EXPECT_FAILS("atoll-import a.obj -o", 2, "a value must follow -o");
    EXPECT_FAILS("atoll-import a.obj --fast", 2, "unknown flag --fast");
    EXPECT_FAILS("atoll-import a.obj --sclae=2", 2, "did you mean \"--scale\"?");
    EXPECT_FAILS("atoll-import a.obj --type kinematik", 2, "did you mean \"kinematic\"?");
    EXPECT(shell_run("atoll-import --help >/dev/full").status == 1);
    EXPECT_FAILS("atoll-import a.obj --as box", 2, "--as needs mesh, hull or hulls, not \"box\"");
    EXPECT_FAILS("atoll-import a.obj --up x", 2, "--up needs y or z");
    EXPECT_FAILS("atoll-import a.obj --scale 0", 2, "--scale needs one number from");
    EXPECT_FAILS("atoll-import a.obj --scale nan", 2, "--scale needs one number from");
    EXPECT_FAILS("atoll-import a.obj --scale 1,5", 2, "not \"1,5\"");
    EXPECT_FAILS("atoll-import a.obj --position 1 2", 2, "--position needs three numbers");
    EXPECT_FAILS("atoll-import a.obj --type dynamic", 2, "add --as hull");
    EXPECT_FAILS("atoll-import a.obj --spacing 2", 2, "--spacing is only for a PNG");
    EXPECT_FAILS("atoll-import a.png --as hull", 2, "--as is not for a heightmap");
}

TEST(a_file_that_cannot_be_read_is_named) {
    EXPECT_FAILS("atoll-import gone.obj", 1, "gone.obj: No such file");
    EXPECT_FAILS("mkdir maps.obj && atoll-import maps.obj", 1, "maps.obj: Is a directory");
    EXPECT_FAILS("echo x >map.fbx && atoll-import map.fbx", 1,
                 "must end in .obj, .stl, .gltf, .glb, .png, .urdf or .ragdoll");
    EXPECT_FAILS("atoll-import '\033[2J.obj'", 1, "\\x1b[2J.obj");
}

TEST(the_body_is_static_and_named_after_the_file) {
    shell_write("l'\xc3\xaele \"2\".v1\033\xff.obj", TETRAHEDRON_OBJ);
    const json_t *bodies = json_object_get(shell_json("atoll-import \"$PWD\"/*.obj"), "bodies");
    EXPECT(json_array_size(bodies) == 1);
    ck_assert_str_eq(json_string_value(json_object_get(json_array_get(bodies, 0), "name")),
                     "l'\xc3\xaele \"2\".v1_\xc3\xbf");
    ck_assert_str_eq(json_string_value(json_object_get(json_array_get(bodies, 0), "type")), "static");
}

TEST(output_replaces_a_file_through_its_link_and_keeps_its_mode) {
    shell_write("rock.obj", TETRAHEDRON_OBJ);
    EXPECT_SAYS("atoll-import rock.obj -o new.json", "wrote new.json: 4 triangles, 1 x 1 x 1 m");
    EXPECT_SAYS("echo old >real.json && chmod 640 real.json && ln -s real.json link.json && "
                "atoll-import -o link.json rock.obj && cmp new.json real.json && stat -c %a real.json",
                "640");
    EXPECT(shell_run("atoll-import rock.obj -o /dev/stdout | cmp - new.json").status == 0);
}

TEST(a_failure_leaves_every_file_as_it_was) {
    shell_write("rock.obj", TETRAHEDRON_OBJ);
    shell_write("cut.obj", TETRAHEDRON_OBJ "f 1");
    shell_write("scene.json", "old");
    EXPECT_FAILS("atoll-import cut.obj -o scene.json", 1, "line 9");
    EXPECT_FAILS("atoll-import rock.obj -o ./rock.obj", 1, "its own source");
    EXPECT_FAILS("atoll-import rock.obj -o gone/scene.json", 1, "gone/scene.json: No such file");
    EXPECT_FAILS("atoll-import rock.obj >/dev/full", 1, "No space left");
    EXPECT_SAYS("(trap '' XFSZ; ulimit -f 0; atoll-import rock.obj -o scene.json 2>&1) | cat", "File too large");
    ck_assert_str_eq(shell_run("ls -A; cat scene.json rock.obj").out,
                     "cut.obj\nrock.obj\nscene.json\nold" TETRAHEDRON_OBJ);
}

TEST(the_body_is_named_and_placed_on_request) {
    shell_write("rock.obj", TETRAHEDRON_OBJ);
    const json_t *scene = shell_json("atoll-import --position 1 -2 3 rock.obj --name 'big rock' --type kinematic");
    EXPECT_JSON(scene, "bodies.0.name", "'big rock'");
    EXPECT_JSON(scene, "bodies.0.type", "'kinematic'");
    EXPECT_JSON(scene, "bodies.0.position", "[1.0,-2.0,3.0]");
}

// The file is a pipe, so the import lasts until the terminal has shown something.
TEST(progress_shows_on_a_terminal_and_is_wiped) {
    shell_write("rock.txt", TETRAHEDRON_OBJ);
    const char *shown = shell_on_terminal("mkfifo slow.obj && atoll-import slow.obj -o a.json", "\rReading...",
                                          "cat rock.txt >slow.obj");
    EXPECT(strstr(shown, "\r\033[Kwrote a.json"));
    EXPECT_SAYS("(sleep 0.5; cat rock.txt >slow.obj) & TERM=xterm atoll-import slow.obj -o a.json", "wrote a.json");
}
