#include "tests/fuzz/support/importer.h"

#include "clients/import/scene.h"
#include "daemon/service/output.h"
#include "tests/fuzz/support/sandbox.h"

#include <ctype.h>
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

// An importer leaves the daemon to judge its limits, absurd weights, and the length of a bone's full name.
static bool is_excused(const Refusal *refusal) {
    return refusal->code == REFUSED_LIMIT || strstr(refusal->message, "must weigh") ||
           strcmp(refusal->field, "scene.ragdolls[0].name") == 0;
}

static void try_scene(Node scene, msgpack_zone *zone) {
    Sandbox sandbox;
    sandbox_open(&sandbox, zone);
    Refusal refusal;
    if (service_fill(sandbox.service, &scene, &refusal))
        sandbox_require(&sandbox, "world.step", "{}");
    else if (!is_excused(&refusal))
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

static size_t line_start(const char *text, size_t at) {
    while (at > 0 && text[at - 1] != '\n') at--;
    return at;
}

static bool is_in_number(char letter) {
    return isdigit((unsigned char)letter) || letter == '.' || letter == '-';
}

bool importer_mutate(const char *text, size_t size, Random *random, msgpack_sbuffer *out) {
    static const char *const numbers[] = {"0",    "0",    "1",     "-1",   "3.1415927", "90",  "180",
                                          "-180", "360",  "1e-40", "1e-9", "1e-4",      "999", "1e4",
                                          "1e6",  "-1e6", "1e9",   "1e12", "1e30"};
    if (size == 0 || one_in(random, 2)) return false;
    size_t start = random_below(random, (uint32_t)size), end = 0;
    Text insert = text_of(numbers[random_below(random, COUNT_OF(numbers))]);
    if (one_in(random, 4)) {
        size_t last = line_start(text, random_below(random, (uint32_t)size));
        size_t first = line_start(text, last - random_below(random, 1 + (last < 400 ? (uint32_t)last : 400)));
        insert = (Text){text + first, (uint32_t)(last - first)};
        start = end = line_start(text, start);
    } else {
        while (start < size && !is_in_number(text[start])) start++;
        while (start > 0 && is_in_number(text[start - 1])) start--;
        for (end = start; end < size && is_in_number(text[end]);) end++;
    }
    output_reserve(out, size + insert.size);
    msgpack_sbuffer_write(out, text, start);
    msgpack_sbuffer_write(out, insert.data, insert.size);
    msgpack_sbuffer_write(out, text + end, size - end);
    return true;
}
