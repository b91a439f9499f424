#include "tests/import/figures.h"
#include "tests/import/shell.h"
#include "tests/support/test.h"

#include <stdio.h>

static const struct {
    float vertices[4][3];
    uint16_t corners[12];
} BUFFER = {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3}};

// Its texture is missing, which must not matter.
static const char *document(const char *nodes, const char *uri) {
    static char text[2048];
    snprintf(text, sizeof text,
             "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}], \"nodes\": [%s],\n"
             "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}, \"indices\": 1, \"material\": 0}]}],\n"
             "\"materials\": [{\"normalTexture\": {\"index\": 3}}],\n"
             "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 4, \"type\": \"VEC3\"},\n"
             "{\"bufferView\": 1, \"componentType\": 5123, \"count\": 12, \"type\": \"SCALAR\"}],\n"
             "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 48},\n"
             "{\"buffer\": 0, \"byteOffset\": 48, \"byteLength\": 24}], \"buffers\": [{%s\"byteLength\": 72}]}",
             nodes, uri);
    return text;
}

static void write_gltf(const char *nodes) {
    EXPECT(shell_run("mkdir -p maps").status == 0);
    shell_write("maps/rock.gltf", document(nodes, "\"uri\": \"rock%20data.bin\", "));
    shell_write_bytes("maps/rock data.bin", &BUFFER, sizeof BUFFER);
}

static void write_glb(int json_size) {
    shell_folder();
    FILE *file = fopen("rock.glb", "wb");
    EXPECT(file);
    fputs("glTF", file);
    fwrite((uint32_t[]){2, (uint32_t)(28 + json_size + sizeof BUFFER), (uint32_t)json_size}, 4, 3, file);
    fprintf(file, "JSON%-*s", json_size, document("{\"mesh\": 0}", ""));
    fwrite(&(uint32_t){sizeof BUFFER}, 4, 1, file);
    fwrite("BIN", 1, 4, file);
    fwrite(&BUFFER, sizeof BUFFER, 1, file);
    fclose(file);
}

TEST(buffers_are_found_beside_the_file) {
    write_gltf("{\"mesh\": 0}");
    expect_tetrahedron("maps/rock.gltf");
    EXPECT(shell_run("{ printf '\\357\\273\\277'; sed 's/$/\r/' maps/rock.gltf; } >maps/SAVED.GLTF").status == 0);
    expect_tetrahedron("maps/SAVED.GLTF");
    EXPECT_FAILS("truncate -s 60 'maps/rock data.bin' && atoll-import maps/rock.gltf", 1, "damaged");
    EXPECT_FAILS("rm maps/*.bin && atoll-import maps/rock.gltf", 1, "it needs maps/rock data.bin: No such file");
}

TEST_ROUNDS(binary_is_read_however_its_chunks_are_aligned, 4) {
    write_glb(1000 + _i);
    expect_tetrahedron("rock.glb");
}

TEST(transforms_apply_from_the_child_outwards) {
    // Stretched along X, turned so that X becomes -Z, then moved.
    write_gltf("{\"translation\": [10, 20, 30], \"rotation\": [0, 0.70710678, 0, 0.70710678], \"children\": [1]},"
               "{\"scale\": [3, 1, 1], \"mesh\": 0}");
    Figures figures = figures_of("maps/rock.gltf");
    const double low[3] = {10, 20, 27}, high[3] = {11, 21, 30};
    for (int axis = 0; axis < 3; axis++) {
        EXPECT_NEAR(figures.low[axis], low[axis], 1e-5);
        EXPECT_NEAR(figures.high[axis], high[axis], 1e-5);
    }
    EXPECT_NEAR(figures.volume, 3.0 / 6, 1e-4);
}

TEST(mirrored_instances_keep_their_outsides) {
    // Plain, mirrored once, and mirrored twice. The last node is in no scene.
    write_gltf("{\"mesh\": 0, \"children\": [1]}, {\"mesh\": 0, \"scale\": [-2, 1, 1], \"children\": [2]},"
               "{\"mesh\": 0, \"scale\": [1, -2, 1]}, {\"mesh\": 0}");
    Figures figures = figures_of("maps/rock.gltf");
    EXPECT(figures.triangles == 12);
    EXPECT_NEAR(figures.volume, (1 + 2 + 4) / 6.0, 1e-6);
}

TEST(materials_become_surfaces) {
    write_gltf("{\"mesh\": 0}");
    EXPECT_JSON(import_scene("maps/rock.gltf", ""), "bodies.0.colliders.0.surface", "'material.0'");
    EXPECT(shell_run("sed -i 's/{\"normalT/{\"name\": \"ice\", \"normalT/' maps/rock.gltf").status == 0);
    EXPECT_JSON(import_scene("maps/rock.gltf", ""), "surfaces", "{'ice':{}}");
    EXPECT(shell_run("sed -i 's/\"material\": 0/\"material\": 7/' maps/rock.gltf").status == 0);
    EXPECT(!json_at(import_scene("maps/rock.gltf", ""), "surfaces"));
}

TEST(each_instance_gets_a_hull_though_they_touch) {
    write_gltf("{\"mesh\": 0, \"children\": [1]}, {\"mesh\": 0, \"scale\": [-1, 1, 1]}");
    EXPECT(json_array_size(json_at(import_scene("maps/rock.gltf", "--as hulls"), "bodies.0.colliders")) == 2);
}

TEST(numbers_and_nulls_are_read_however_they_are_spelled) {
    write_gltf("{\"children\": [1.0], \"name\": null, \"scale\": null}, {\"mesh\": 0e0}");
    EXPECT(shell_run("sed -i -E '2,$s/(: [0-9]+)/\\1.0/g' maps/rock.gltf").status == 0);
    expect_tetrahedron("maps/rock.gltf");
    EXPECT_JSON(import_scene("maps/rock.gltf", ""), "bodies.0.colliders.0.surface", "'material.0'");
}

TEST(a_rotation_of_any_length_only_turns) {
    write_gltf("{\"mesh\": 0, \"rotation\": [0, 2, 0, 2]}");
    Figures figures = figures_of("maps/rock.gltf");
    EXPECT_NEAR(figures.low[2], -1, 1e-6);
    EXPECT_NEAR(figures.volume, 1.0 / 6, 1e-6);
}

static const struct {
    const char *edit, *complaint;
} MISREAD[] = {
    {"s/\"mesh\": 0/&, \"scale\": [null, 1, 1]/", "nodes[1].scale: must be 3 numbers"},
    {"s/\"mesh\": 0/&, \"matrix\": [1, 0, 0, 1]/", "nodes[1].matrix: must be 16 numbers"},
    {"s/\\[1]/[1, \"2\"]/", "nodes[0].children[1]: must be a whole number"},
    {"s/\\[1]/1/", "nodes[0].children: must be a list"},
    {"s/\"mesh\": 0/\"mesh\": 4/", "nodes[1].mesh: there is no meshes[4]"},
    {"s/\"byteOffset\": 48/\"byteOffset\": \"48\"/", "bufferViews[1].byteOffset: must be a whole number"},
    {"s/5126/5123/", "accessors[0]: positions must be a VEC3 of floats"},
    {"s/5123/5126/", "accessors[1]: indices must be a SCALAR of unsigned integers"},
    {"s/\"count\": 4/\"count\": 3/", "a face names a vertex that is not there"},
    {"s/\"scenes\"/\"extras\"/", "it has no scene"},
};

TEST_ROUNDS(a_field_that_would_be_misread_is_refused, sizeof MISREAD / sizeof *MISREAD) {
    write_gltf("{\"children\": [1]}, {\"mesh\": 0}");
    EXPECT(shell_run("sed -i '%s' maps/rock.gltf", MISREAD[_i].edit).status == 0);
    EXPECT_FAILS("atoll-import maps/rock.gltf", 1, MISREAD[_i].complaint);
}

TEST(faults_are_refused) {
    write_glb(1000);
    EXPECT_FAILS("head -c 1050 rock.glb >cut.glb && atoll-import cut.glb", 1, "promises 1100 bytes, and it has 1050");
    EXPECT_FAILS("head -c 10 rock.glb >cut.glb && atoll-import cut.glb", 1, "cut short");
    write_gltf("{\"mesh\": 0, \"scale\": [1e30, 1, 1], \"children\": [1]}, {\"mesh\": 0, \"scale\": [1e30, 1, 1]}");
    EXPECT_FAILS("atoll-import maps/rock.gltf", 1, "over 1,000 km");
    EXPECT_FAILS("head -n 3 maps/rock.gltf >cut.gltf && atoll-import cut.gltf", 1, "line 4: it is not valid glTF");
    write_gltf("{\"children\": [0], \"mesh\": 0}");
    EXPECT_FAILS("atoll-import maps/rock.gltf", 1, "damaged");
    write_gltf("{}");
    EXPECT_FAILS("atoll-import maps/rock.gltf", 1, "no triangles");
    write_gltf("{\"mesh\": 0}], \"extensionsUsed\": [\"KHR_mesh_quantization\"");
    EXPECT_FAILS("atoll-import maps/rock.gltf", 1, "it uses KHR_mesh_quantization");
}
