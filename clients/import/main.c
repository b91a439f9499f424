// atoll-import: turns a foreign file into a scene.
#include "clients/import/output.h"
#include "clients/import/scene.h"
#include "ipc/text.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    Options options;
    Source source;
    Progress *progress;
} Import;

static void tell(const char *path, const char *text) {
    fprintf(stderr, "atoll-import: %s: %s\n", TEXT_ESCAPED(path), TEXT_ESCAPED(text));
}

static bool complain(Import *import, const char *path, const char *text) {
    progress_end(&import->progress);
    tell(path, text);
    return false;
}

static bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static Vec3 measure(const Import *import) {
    const Heightmap *map = &import->source.heightmap;
    if (import->options.form == AS_HEIGHTFIELD)
        return (Vec3){(float)(map->spacing[0] * (map->columns - 1)), map->highest - map->lowest,
                      (float)(map->spacing[1] * (map->rows - 1))};
    const Trimesh *mesh = &import->source.mesh;
    Vec3 low = mesh->vertices.items[0], high = low;
    for (uint32_t i = 1; i < mesh->vertices.count; i++) {
        low = vec_min(low, mesh->vertices.items[i]);
        high = vec_max(high, mesh->vertices.items[i]);
    }
    return vec_sub(high, low);
}

typedef struct {
    char string[192];
} Summary;

static Summary summarize_robot(const Assembly *assembly) {
    Summary summary;
    snprintf(summary.string, sizeof summary.string, "%u bod%s, %u joint%s, %.6g kg, with a %s root",
             assembly->body_count, assembly->body_count == 1 ? "y" : "ies", assembly->joint_count,
             plural(assembly->joint_count), assembly->mass, assembly->root_type);
    return summary;
}

static Summary summarize_ragdoll(const Skeleton *skeleton) {
    Summary summary;
    snprintf(summary.string, sizeof summary.string, "%u bone%s, %.6g kg", skeleton->bones.count,
             plural(skeleton->bones.count), skeleton->mass);
    return summary;
}

// The size shows at once whether a file was in millimetres.
static Summary summarize(const Import *import) {
    const Source *source = &import->source;
    if (import->options.kind == FILE_ROBOT) return summarize_robot(&source->assembly);
    if (import->options.kind == FILE_RAGDOLL) return summarize_ragdoll(&source->skeleton);
    const Heightmap *map = &source->heightmap;
    uint32_t triangles = trimesh_triangle_count(&source->mesh), surfaces = source->mesh.surface_count;
    char made[64], detail[48] = "";
    if (import->options.form == AS_HEIGHTFIELD) {
        snprintf(made, sizeof made, "%u x %u samples", map->columns, map->rows);
        if (map->hole_count)
            snprintf(detail, sizeof detail, ", %zu open cell%s", map->hole_count, plural(map->hole_count));
    } else if (import->options.form == AS_MESH) {
        snprintf(made, sizeof made, "%u triangle%s", triangles, plural(triangles));
        if (surfaces > 1) snprintf(detail, sizeof detail, ", %u surfaces", surfaces);
    } else {
        snprintf(made, sizeof made, "%u hull%s", source->hulls.count, plural(source->hulls.count));
    }
    Vec3 size = measure(import);
    Summary summary;
    snprintf(summary.string, sizeof summary.string, "%s%s, %.5g x %.5g x %.5g m", made, detail, size.x, size.y, size.z);
    return summary;
}

static void tell_what_was_left_out(const Import *import) {
    const Trimesh *mesh = &import->source.mesh;
    const char *path = import->options.source;
    char note[128];
    snprintf(note, sizeof note, "dropped %u degenerate triangle%s, with no area", mesh->dropped_triangles,
             plural(mesh->dropped_triangles));
    if (mesh->dropped_triangles) tell(path, note);
    snprintf(note, sizeof note, "a mesh has room for %d surfaces, so the last %u materials became \"default\"",
             MATERIALS, mesh->dropped_materials);
    if (mesh->dropped_materials) tell(path, note);
    if (import->source.heightmap.coloured) tell(path, "it is not grey, so the heights are its red alone");
    const Notes *notes = &import->source.notes;
    for (uint32_t i = 0; i < notes->list.count; i++) tell(path, notes->list.items[i].text);
    snprintf(note, sizeof note, "and %u more note%s", notes->untold, plural(notes->untold));
    if (notes->untold) tell(path, note);
}

static bool write_scene(Import *import) {
    const Options *options = &import->options;
    progress_stage(import->progress, "Writing");
    if (!options->destination) {
        if (isatty(STDOUT_FILENO)) progress_end(&import->progress);
        return scene_write(stdout, &import->source, options) || complain(import, "standard output", strerror(errno));
    }
    if (is_same_file(options->source, options->destination))
        return complain(import, options->destination, "the scene would replace its own source; give -o another name");
    Output output;
    if (!output_open(&output, options->destination) ||
        !output_close(&output, scene_write(output.stream, &import->source, options)))
        return complain(import, options->destination, strerror(errno));
    progress_end(&import->progress);
    if (output.draft[0]) printf("wrote %s: %s\n", TEXT_ESCAPED(options->destination), summarize(import).string);
    return true;
}

int main(int count, char **words) {
    signal(SIGPIPE, SIG_DFL); // a closed pipe ends it quietly, whatever the parent had set
    Import import = {.options = options_read(count, words)};
    import.progress = progress_begin("Reading");
    Problem problem;
    bool done = source_read(&import.source, &import.options, import.progress, &problem)
                    ? write_scene(&import)
                    : complain(&import, import.options.source, problem.text);
    progress_end(&import.progress);
    if (done && import.options.verbose) tell(import.options.source, summarize(&import).string);
    if (done) tell_what_was_left_out(&import);
    source_free(&import.source);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
