// Loading a scene, or a foreign file by way of atoll-import.
#include "clients/ctl/actions.h"
#include "clients/ctl/program.h"
#include "clients/ctl/show.h"
#include "clients/ctl/verb.h"
#include "daemon/service/scene_file.h"
#include "ipc/json.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char FLAGS_HINT[] = "`atollctl help load` explains the flags.";

// A look into a pipe would use it up.
static bool is_plain_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

// atoll-import alone knows which foreign formats there are, so all that does not look like a scene goes to it.
bool load_is_scene(const char *path) {
    const char *extension = strrchr(basename(path), '.');
    if (!is_plain_file(path) || !extension || strcasecmp(extension, ".json") == 0) return true;
    static const char *const lookalikes[] = {".gltf", ".stl", ".png"}; // they may start as a map does
    for (size_t i = 0; i < sizeof lookalikes / sizeof *lookalikes; i++)
        if (strcasecmp(extension, lookalikes[i]) == 0) return false;
    FILE *file = fopen(path, "rbe");
    if (!file) return true;
    int first;
    while ((first = fgetc(file)) > 0 && strchr("\xef\xbb\xbf \t\r\n", first)) {
    }
    fclose(file);
    return first == '{' || (first & 0xf0) == 0x80 || first == 0xde || first == 0xdf; // a map, in JSON or MessagePack
}

// As atoll-import takes it, with all of its digits.
static const char *spell_value(msgpack_zone *zone, Datum value) {
    char number[JSON_NUMBER_SIZE];
    if (value.type == MSGPACK_OBJECT_STR) return datum_as_text(zone, value);
    if (value.type != MSGPACK_OBJECT_ARRAY)
        return zone_format(zone, "%s", json_format_double(datum_as_number(value), number));
    const char *text = spell_value(zone, datum_at(value, 0));
    for (uint32_t i = 1; i < datum_count(value); i++)
        text = zone_format(zone, "%s,%s", text, spell_value(zone, datum_at(value, i)));
    return text;
}

static const char *flag_at(msgpack_zone *zone, Datum flags, uint32_t index) {
    return field_flag(zone, &(SchemaField){.name = text_of(datum_as_text(zone, flags.via.map.ptr[index].key))});
}

// Returns a path to the scene, and adds what atoll-import had to say to `notes`.
static const char *import(Session *session, const char *path, Datum flags, Datum *notes) {
    msgpack_zone *zone = session->zone;
    int scene = memfd_create("scene", MFD_CLOEXEC), errors = memfd_create("errors", MFD_CLOEXEC), fate = 0;
    if (scene < 0 || errors < 0) session_fail(session, "io", NULL, "cannot import %s: %s", path, strerror(errno));
    Datum words = DATUM_LIST;
    for (uint32_t i = 0; i < object_count(&flags); i++) {
        const char *value = spell_value(zone, flags.via.map.ptr[i].val);
        datum_append(zone, &words, datum_text(zone_format(zone, "%s=%s", flag_at(zone, flags, i), value)));
    }
    const char *const last[] = {"--msgpack", "--verbose", "--", path};
    for (size_t i = 0; i < sizeof last / sizeof *last; i++) datum_append(zone, &words, datum_text(last[i]));
    waitpid(program_start(session, "atoll-import", words, (ProgramSetup){scene, errors, .detached = false}), &fate, 0);

    static const char name[] = "atoll-import: ";
    const char *said = program_read_errors(session, errors, 0);
    for (char *rest = zone_format(zone, "%s", said), *line; (line = strsep(&rest, "\n"));)
        if (strncmp(line, name, strlen(name)) == 0) datum_append(zone, notes, datum_text(line + strlen(name)));
    if (fate == 0) return zone_format(zone, "/proc/self/fd/%d", scene);
    if (datum_count(*notes) == 0)
        session_fail(session, "io", said[0] ? said : NULL, "%s: atoll-import %s", path, program_fate(session, fate));
    const char *reason = datum_as_text(zone, datum_at(*notes, 0));
    if (WEXITSTATUS(fate) == EXIT_USAGE) session_fail(session, WRONG_USAGE, FLAGS_HINT, "%s", reason);
    session_fail(session, "invalid", NULL, "%s", reason);
}

Datum load_mesh(Session *session, const char *path, Datum flags) {
    session_client(session); // before a long import, not after
    msgpack_sbuffer bytes;
    Refusal refusal;
    if (!scene_file_read_bytes(&bytes, import(session, path, flags, &(Datum){.type = MSGPACK_OBJECT_ARRAY}), &refusal))
        session_fail(session, refusal_code_name(refusal.code), NULL, "%s: %s", path, refusal.message);
    Datum bodies = datum_get(session_decode(session, bytes.data, bytes.size), "bodies");
    msgpack_sbuffer_destroy(&bytes);
    Datum body = datum_count(bodies) == 1 ? datum_at(bodies, 0) : DATUM_NIL;
    Datum colliders = datum_get(body, "colliders"); // a model with materials has one, which names their surfaces
    Datum shape = datum_get(datum_count(colliders) == 1 ? datum_at(colliders, 0) : body, "shape");
    if (datum_is_nil(datum_get(shape, "triangles")))
        session_fail(session, "invalid", NULL, "%s: it must hold one model of triangles", path);
    return shape;
}

// An index alone is hard to find in a long scene, so the file is read again for the body's name. Gives "" if none
// helps.
static const char *name_faulty_body(Session *session, const char *path) {
    static const char lead[] = "scene.bodies[";
    if (strncmp(session->error.field, lead, strlen(lead)) != 0) return "";
    char *rest;
    uint32_t index = (uint32_t)strtoul(session->error.field + strlen(lead), &rest, 10);
    SceneFile file;
    Refusal unused;
    if (strcmp(rest, "].name") == 0 || !is_plain_file(path) || !scene_file_read(&file, path, &unused)) return "";
    Datum name = datum_get(datum_at(datum_get(file.scene, "bodies"), index), "name");
    const char *words = name.type != MSGPACK_OBJECT_STR ? ""
                                                        : zone_format(session->zone, " (in the body \"%s\")",
                                                                      name_escape(object_text(&name)).string);
    scene_file_free(&file);
    return words;
}

// The daemon's paths start at the call's params, and the user's at the document.
static _Noreturn void refuse_scene(Session *session, const char *path, const char *body, bool imported) {
    AtollError *error = &session->error;
    if (strncmp(error->field, "scene", strlen("scene")) != 0) session_give_up(session);
    const char *message = error->message, *field = error->field + strlen("scene");
    if (strncmp(message, error->field, strlen(error->field)) == 0) message += strlen(error->field);
    message += strspn(message, ": ");
    if (imported && strcmp(error->code, "exists") == 0)
        session_fail(session, error->code, "--name gives it another name.", "%s: %s", path, message);
    field = zone_format(session->zone, "%s", field + (field[0] == '.'));
    message = zone_format(session->zone, "%s: %s%s%s%s", name_escape(text_of(path)).string, field, field[0] ? ": " : "",
                          message, body);
    snprintf(error->message, sizeof error->message, "%s", message);
    snprintf(error->field, sizeof error->field, "%s", field);
    session_give_up(session);
}

// The scene goes as it is, without being decoded. It frees `scene`.
static bool send_scene(Session *session, msgpack_sbuffer *scene, Datum *counts) {
    msgpack_sbuffer params = {0};
    msgpack_packer packer = {&params, msgpack_sbuffer_write};
    bool failed = msgpack_pack_map(&packer, 2) || msgpack_pack_object(&packer, datum_text("world")) ||
                  msgpack_pack_object(&packer, datum_text(session->world)) ||
                  msgpack_pack_object(&packer, datum_text("scene")) ||
                  msgpack_sbuffer_write(&params, scene->data, scene->size);
    msgpack_sbuffer_destroy(scene);
    if (failed) session_fail(session, "io", NULL, "out of memory");
    return session_try_packed(session, "world.load", &params, counts);
}

Datum load_run(Session *session, Datum arguments) {
    msgpack_zone *zone = session->zone;
    Datum flags = arguments, notes = DATUM_LIST;
    const char *path = datum_as_text(zone, datum_take(zone, &flags, "file"));
    bool piped = strcmp(path, "-") == 0, has_flags = object_count(&flags) > 0;
    bool imported = !piped && (!load_is_scene(path) || (has_flags && access(path, R_OK) != 0));
    if (has_flags && !imported)
        session_fail(session, WRONG_USAGE, FLAGS_HINT, "%s is for a file to import, and not for a scene",
                     flag_at(zone, flags, 0));
    session_client(session); // before a long import, not after
    if (!piped) session->progress = progress_begin("Importing");
    const char *source = piped ? "/dev/stdin" : imported ? import(session, path, flags, &notes) : path;
    if (piped) path = "standard input";
    progress_stage(session->progress, "Reading the scene");
    msgpack_sbuffer scene;
    Refusal refusal;
    if (!scene_file_read_bytes(&scene, source, &refusal))
        session_fail(session, refusal_code_name(refusal.code), NULL, "%s: %s", path, refusal.message);
    if (piped) session->progress = progress_begin("");
    progress_stage(session->progress, "Waiting for the daemon to build it");
    Datum counts;
    bool loaded = send_scene(session, &scene, &counts);
    progress_end(&session->progress);
    if (!loaded) refuse_scene(session, path, imported ? "" : name_faulty_body(session, source), imported);
    if (imported) datum_put(zone, &counts, "notes", notes);
    return counts;
}

void load_show(Session *session, Datum arguments, Datum result) {
    (void)arguments;
    msgpack_zone *zone = session->zone;
    uint64_t joints = datum_as_integer(datum_get(result, "joints"));
    uint64_t dropped = datum_as_integer(datum_get(result, "dropped_triangles"));
    printf("Loaded %s", show_count(zone, datum_as_integer(datum_get(result, "bodies")), "body", "bodies"));
    if (joints) printf(" and %s", show_count(zone, joints, "joint", "joints"));
    printf(" into %s.\n", show_value(zone, datum_text(session->world)));
    uint64_t definitions = datum_as_integer(datum_get(result, "ragdoll_definitions"));
    uint64_t ragdolls = datum_as_integer(datum_get(result, "ragdolls"));
    if (definitions) printf("Named %s.\n", show_count(zone, definitions, "ragdoll definition", "ragdoll definitions"));
    if (ragdolls) printf("Made %s.\n", show_count(zone, ragdolls, "ragdoll", "ragdolls"));
    uint64_t characters = datum_as_integer(datum_get(result, "characters"));
    if (characters) printf("Made %s.\n", show_count(zone, characters, "character", "characters"));
    uint64_t vehicles = datum_as_integer(datum_get(result, "vehicles"));
    if (vehicles) printf("Made %s.\n", show_count(zone, vehicles, "vehicle", "vehicles"));
    uint64_t skateboards = datum_as_integer(datum_get(result, "skateboards"));
    if (skateboards) printf("Made %s.\n", show_count(zone, skateboards, "skateboard", "skateboards"));
    uint64_t softs = datum_as_integer(datum_get(result, "soft_bodies"));
    if (softs)
        printf("Made %s%s.\n", show_count(zone, softs, "soft body", "soft bodies"),
               datum_as_integer(datum_get(result, "pending")) ? ", not all of them built yet" : "");
    Datum notes = datum_get(result, "notes");
    for (uint32_t i = 0; i < datum_count(notes); i++) puts(show_value(zone, datum_at(notes, i)));
    if (dropped)
        printf("Dropped %s, with no area.\n", show_count(zone, dropped, "degenerate triangle", "degenerate triangles"));
}
