// Loading a scene, or a foreign file by way of atoll-import.
#include "clients/ctl/actions.h"
#include "clients/ctl/program.h"
#include "clients/ctl/show.h"
#include "daemon/service/scene_file.h"

#include <errno.h>
#include <stdio.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

// atoll-import alone knows which foreign formats there are, so all that does not look like a scene goes to it.
bool load_is_scene(const char *path) {
    const char *extension = strrchr(basename(path), '.');
    struct stat status;
    bool plain = stat(path, &status) == 0 && S_ISREG(status.st_mode); // a look into a pipe would use it up
    if (!plain || !extension || strcasecmp(extension, ".json") == 0) return true;
    if (strcasecmp(extension, ".gltf") == 0 || strcasecmp(extension, ".stl") == 0) return false; // may start alike
    FILE *file = fopen(path, "rbe");
    if (!file) return true;
    int first;
    while ((first = fgetc(file)) > 0 && strchr("\xef\xbb\xbf \t\r\n", first)) {
    }
    fclose(file);
    return first == '{' || (first & 0xf0) == 0x80 || first == 0xde || first == 0xdf; // a map, in JSON or MessagePack
}

// Returns a path to the scene.
static const char *import(Session *session, const char *path) {
    int scene = memfd_create("scene", MFD_CLOEXEC), errors = memfd_create("errors", MFD_CLOEXEC), fate = 0;
    if (scene < 0 || errors < 0) session_fail(session, "io", NULL, "cannot import %s: %s", path, strerror(errno));
    Datum words = DATUM_LIST;
    datum_append(session->zone, &words, datum_text("--"));
    datum_append(session->zone, &words, datum_text(path));
    waitpid(program_start(session, "atoll-import", words, (ProgramSetup){scene, errors, .detached = false}), &fate, 0);
    if (fate == 0) return zone_format(session->zone, "/proc/self/fd/%d", scene);
    static const char name[] = "atoll-import: ";
    const char *said = program_read_errors(session, errors, 0);
    if (strncmp(said, name, strlen(name)) == 0) session_fail(session, "invalid", NULL, "%s", said + strlen(name));
    session_fail(session, "io", said[0] ? said : NULL, "%s: atoll-import %s", path, program_fate(session, fate));
}

// The daemon's paths start at the call's params, and the user's at the document.
static _Noreturn void refuse_scene(Session *session, const char *path) {
    AtollError *error = &session->error;
    if (strncmp(error->field, "scene", strlen("scene")) != 0) session_give_up(session);
    const char *message = error->message, *field = error->field + strlen("scene");
    if (strncmp(message, error->field, strlen(error->field)) == 0) message += strlen(error->field);
    message += strspn(message, ": ");
    field = zone_format(session->zone, "%s", field + (field[0] == '.'));
    message = zone_format(session->zone, "%s: %s%s%s", name_escape(text_of(path)).string, field, field[0] ? ": " : "",
                          message);
    snprintf(error->message, sizeof error->message, "%s", message);
    snprintf(error->field, sizeof error->field, "%s", field);
    session_give_up(session);
}

Datum load_run(Session *session, Datum arguments) {
    const char *path = datum_as_text(session->zone, datum_get(arguments, "file"));
    session_client(session); // before a long import, not after
    bool piped = strcmp(path, "-") == 0;
    const char *source = piped ? "/dev/stdin" : load_is_scene(path) ? path : import(session, path);
    if (piped) path = "standard input";
    SceneFile file;
    Refusal refusal;
    if (!scene_file_read(&file, source, &refusal))
        session_fail(session, refusal_code_name(refusal.code), NULL, "%s: %s", path, refusal.message);
    Datum counts;
    bool loaded = session_try(session, "world.load", datum_pair(session->zone, "scene", file.scene), &counts);
    scene_file_free(&file);
    if (!loaded) refuse_scene(session, path);
    return counts;
}

void load_show(Session *session, Datum arguments, Datum result) {
    (void)arguments;
    msgpack_zone *zone = session->zone;
    uint64_t joints = datum_as_integer(datum_get(result, "joints"));
    printf("Loaded %s", show_count(zone, datum_as_integer(datum_get(result, "bodies")), "body", "bodies"));
    if (joints) printf(" and %s", show_count(zone, joints, "joint", "joints"));
    printf(" into %s.\n", show_value(zone, datum_text(session->world)));
}
