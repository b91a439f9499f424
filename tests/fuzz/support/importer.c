#include "tests/fuzz/support/importer.h"

#include "clients/import/scene.h"
#include "tests/fuzz/support/fuzz.h"
#include "tests/fuzz/support/sandbox.h"

#include <unistd.h>

// The linker's names for these, with --wrap.
uint32_t read_any_mesh(RobotMeshes *meshes, MeshRequest request, Problem *problem) __asm__("__real_robot_meshes_read");
uint32_t read_our_mesh(RobotMeshes *meshes, MeshRequest request, Problem *problem) __asm__("__wrap_robot_meshes_read");

// Whatever path an input names, only the seeds' folder is looked in.
uint32_t read_our_mesh(RobotMeshes *meshes, MeshRequest request, Problem *problem) {
    request.robot_path = SOURCE_DIR "/tests/fuzz/seeds/robot.urdf";
    request.filename = path_has_extension(request.filename, ".obj") ? "wedge.obj" : "absent.stl";
    return read_any_mesh(meshes, request, problem);
}

// An input stays a plain file, so its size picks the flags.
static Options options_for(FileKind kind, size_t size) {
    static const double scales[] = {1, 1, 1, 1e-3, 100};
    static const char *const types[] = {NULL, "static", "dynamic"};
    Options options = {.kind = kind, .msgpack = size % 2, .scale = scales[size % COUNT_OF(scales)]};
    options.rotation = QUAT_IDENTITY;
    options.has_position = true;
    if (kind != FILE_ROBOT) return options;
    options.z_up = true;
    options.type = types[size % COUNT_OF(types)];
    options.merge_fixed = size % 7 < 3;
    options.form = size % 11 < 3 ? AS_HULLS : AS_MESH;
    return options;
}

static Node scene_of(const Source *source, const Options *options, msgpack_zone *zone) {
    char *bytes = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&bytes, &size);
    if (!out || !scene_write(out, source, options) || fclose(out) != 0) fuzz_fail("the scene cannot be written");
    Node scene = options->msgpack ? node_decode(zone, bytes, size) : node_parse(zone, bytes, size);
    free(bytes);
    if (scene.type != MSGPACK_OBJECT_MAP) fuzz_fail("the scene that was written cannot be read");
    return scene;
}

static void try_scene(Node scene, msgpack_zone *zone) {
    Sandbox sandbox;
    sandbox_open(&sandbox, zone);
    Refusal refusal;
    if (service_fill(sandbox.service, &scene, &refusal))
        sandbox_require(&sandbox, "world.step", "{}");
    else if (refusal.code != REFUSED_LIMIT)
        fuzz_fail("the daemon refuses an imported scene: %s: %s", refusal.field, refusal.message);
    sandbox_close(&sandbox);
}

void importer_try(FileKind kind, const char *bytes, size_t size, msgpack_zone *zone) {
    MemoryFile file = memory_file(bytes, size);
    Options options = options_for(kind, size);
    options.source = file.path;
    Source source;
    Problem problem;
    if (source_read(&source, &options, NULL, &problem)) try_scene(scene_of(&source, &options, zone), zone);
    source_free(&source);
    close(file.descriptor);
}
