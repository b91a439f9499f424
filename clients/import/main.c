// atoll-import: turns a foreign file into a scene.
#include "clients/import/output.h"
#include "clients/import/scene.h"
#include "clients/import/source.h"
#include "ipc/text.h"

#include <assimp/cimport.h>
#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { EXIT_USAGE = 2 };

static const char HELP[] = "Usage: atoll-import FILE [-o SCENE.json]\n"
                           "\n"
                           "Turns an OBJ, STL or glTF file (.obj, .stl, .gltf, .glb) into a scene with one static\n"
                           "mesh body, named after the file. One unit of the file is one metre, and +Y is up.\n"
                           "\n"
                           "  -o, --output SCENE.json  write there, whole or not at all (default: standard output)\n"
                           "  -h, --help               show this help\n"
                           "      --version            show the version\n"
                           "\n"
                           "`atollctl load FILE` imports a file and loads it in one go.\n";

typedef struct {
    const char *source, *destination;
} Options;

static _Noreturn void exit_with_usage(const char *complaint, const char *word) {
    fprintf(stderr, "atoll-import: %s%s\nUsage: atoll-import FILE [-o SCENE.json]; --help says more.\n", complaint,
            TEXT_ESCAPED(word));
    exit(EXIT_USAGE);
}

static Options read_options(int count, char **words) {
    static const struct option flags[] = {{"output", required_argument, NULL, 'o'},
                                          {"help", no_argument, NULL, 'h'},
                                          {"version", no_argument, NULL, 'V'},
                                          {0}};
    Options options = {0};
    for (int flag; (flag = getopt_long(count, words, ":o:h", flags, NULL)) != -1;) {
        switch (flag) {
        case 'o': options.destination = strcmp(optarg, "-") == 0 ? NULL : optarg; break;
        case 'h': exit(fputs(HELP, stdout) < 0);
        case 'V': exit(puts("atoll-import " ATOLL_VERSION) < 0);
        case ':': exit_with_usage("a value must follow ", words[optind - 1]);
        default: exit_with_usage("unknown flag ", optopt ? (char[]){'-', (char)optopt, '\0'} : words[optind - 1]);
        }
    }
    if (optind == count) exit_with_usage("name a file to import", "");
    if (optind + 1 < count) exit_with_usage("it takes one file; to write to a second, say -o ", words[optind + 1]);
    if (options.destination && !options.destination[0]) exit_with_usage("-o needs a file name", "");
    options.source = words[optind];
    return options;
}

static bool complain(const char *path, const char *text) {
    fprintf(stderr, "atoll-import: %s: %s\n", TEXT_ESCAPED(path), TEXT_ESCAPED(text));
    return false;
}

static bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

// The size shows at once whether a file was in millimetres.
static void summarize(const char *destination, const Mesh *mesh) {
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = fminf(low[axis], mesh->vertices[i][axis]);
            high[axis] = fmaxf(high[axis], mesh->vertices[i][axis]);
        }
    }
    printf("wrote %s: %u triangle%s, %.4g x %.4g x %.4g m\n", TEXT_ESCAPED(destination), mesh->triangle_count,
           mesh->triangle_count == 1 ? "" : "s", high[0] - low[0], high[1] - low[1], high[2] - low[2]);
}

static bool write_scene(Options options, const Mesh *mesh) {
    if (!options.destination)
        return scene_write(stdout, options.source, mesh) || complain("standard output", strerror(errno));
    if (is_same_file(options.source, options.destination))
        return complain(options.destination, "the scene would replace its own source; give -o another name");
    Output output;
    if (!output_open(&output, options.destination) ||
        !output_close(&output, scene_write(output.stream, options.source, mesh)))
        return complain(options.destination, strerror(errno));
    if (output.draft[0]) summarize(options.destination, mesh);
    return true;
}

int main(int count, char **words) {
    signal(SIGPIPE, SIG_DFL); // a closed pipe ends it quietly, whatever the parent had set
    Options options = read_options(count, words);
    Problem problem;
    Mesh mesh = {0};
    const struct aiScene *scene = source_read(options.source, &problem);
    bool read = scene && mesh_from_scene(&mesh, scene, &problem);
    aiReleaseImport(scene);
    bool done = read ? write_scene(options, &mesh) : complain(options.source, problem.text);
    mesh_free(&mesh);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
