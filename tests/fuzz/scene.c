// A scene file, JSON or MessagePack, as `atolld --scene` reads it. One that loads is stepped, read and saved.
#include "daemon/service/scene_file.h"
#include "ipc/json.h"
#include "schemas/params.h"
#include "tests/fuzz/support/invent.h"
#include "tests/fuzz/support/sandbox.h"

#include <unistd.h>

void fuzz_seed(Seeds *seeds, msgpack_zone *zone) {
    for (const char *const *path = sample_scenes; *path; path++) {
        seeds_add_files(seeds, *path);
        seeds_add_value(seeds, node_read(zone, *path));
    }
}

bool fuzz_mutate(const char *bytes, size_t size, Random *random, msgpack_zone *zone, msgpack_sbuffer *out) {
    if (one_in(random, 4)) return false;
    Node scene = node_decode(zone, bytes, size);
    if (scene.type != MSGPACK_OBJECT_MAP) scene = node_parse(zone, bytes, size);
    Inventor inventor = {.random = random, .zone = zone, .wild = one_in(random, 3)};
    Slot slot = {.type = &schema_scene, .field = "scene"};
    inventor_learn(&inventor, slot, &scene);
    do inventor_change(&inventor, slot, &scene);
    while (one_in(random, 2));
    char *json = one_in(random, 4) ? json_from_msgpack(&scene, JSON_STYLE_LINE) : NULL;
    if (json)
        msgpack_sbuffer_write(out, json, strlen(json));
    else
        node_encode(out, scene);
    free(json);
    return true;
}

void fuzz_try(const char *bytes, size_t size, msgpack_zone *zone) {
    MemoryFile input = memory_file(bytes, size);
    SceneFile file;
    Refusal refusal;
    bool read = scene_file_read(&file, input.path, &refusal);
    close(input.descriptor);
    if (!read) return;
    Sandbox sandbox;
    sandbox_open(&sandbox, zone);
    sandbox_trace(&sandbox, "scene", &file.scene);
    bool loaded = service_fill(sandbox.service, &file.scene, &refusal);
    scene_file_free(&file);
    if (loaded) {
        sandbox_exercise(&sandbox);
        sandbox_check_saving(&sandbox);
    }
    sandbox_close(&sandbox);
}
