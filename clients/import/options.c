#include "clients/import/options.h"

#include "ipc/text.h"
#include "schemas/names.h"

#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { EXIT_USAGE = 2 };

static const char HELP[] =
    "Usage: atoll-import FILE [-o SCENE.json] [FLAG...]\n"
    "\n"
    "Turns an OBJ, STL or glTF file (.obj, .stl, .gltf, .glb) or a PNG heightmap (.png) into a scene\n"
    "with one body. The file's materials become surfaces of the same names. A URDF file (.urdf) becomes\n"
    "a robot's bodies and joints, and DayZ ragdoll text (.ragdoll) a ragdoll definition.\n"
    "\n"
    "  -o, --output SCENE.json   write there, whole or not at all (default: standard output)\n"
    "      --msgpack             write MessagePack, which loads faster than JSON\n"
    "      --scale N             metres for each unit of the file: 0.001 for millimetres (default: 1)\n"
    "  -v, --verbose             say on standard error what was made, and its size\n"
    "  -h, --help                show this help\n"
    "      --version             show the version\n"
    "\n"
    "For OBJ, STL and glTF:\n"
    "      --as mesh|hull|hulls  its triangles, for a level (the default); or, for a prop, one convex\n"
    "                            hull, or one for each connected piece of each part\n"
    "      --up y|z              the axis that is up in the file (default: y)\n"
    "\n"
    "For a heightmap, whose transparent pixels are holes:\n"
    "      --spacing DX[,DZ]     between neighbouring pixels (default: 1)\n"
    "      --height-range LOW,HIGH\n"
    "                            the heights of black and white (default: 0,255, or 0,65535 with 16 bits)\n"
    "\n"
    "For a robot:\n"
    "      --as hull|hulls       what the meshes of its moving links become (default: hull)\n"
    "      --up y|z              default: z\n"
    "      --fixed keep|merge    whether links with mass on fixed joints stay bodies (default: keep)\n"
    "\n"
    "The body, the robot's root, or the ragdoll:\n"
    "      --name NAME           default: the file's name; a robot's links and joints become NAME.LINK\n"
    "      --type static|kinematic|dynamic\n"
    "                            default: dynamic for hulls, and for a root with mass, and otherwise static\n"
    "      --position X,Y,Z      where the file's origin goes, in metres (default: 0,0,0)\n"
    "      --rotation X,Y,Z,W    how it is turned there; with either, a ragdoll is spawned as well as defined\n"
    "\n"
    "`atollctl load FILE [FLAG...]` imports a file and loads it in one go.\n";

static const struct option FLAGS[] = {{"output", required_argument, NULL, 'o'},
                                      {"msgpack", no_argument, NULL, 'm'},
                                      {"scale", required_argument, NULL, 's'},
                                      {"as", required_argument, NULL, 'a'},
                                      {"up", required_argument, NULL, 'u'},
                                      {"spacing", required_argument, NULL, 'd'},
                                      {"height-range", required_argument, NULL, 'r'},
                                      {"name", required_argument, NULL, 'n'},
                                      {"type", required_argument, NULL, 't'},
                                      {"position", required_argument, NULL, 'p'},
                                      {"rotation", required_argument, NULL, 'q'},
                                      {"fixed", required_argument, NULL, 'f'},
                                      {"verbose", no_argument, NULL, 'v'},
                                      {"help", no_argument, NULL, 'h'},
                                      {"version", no_argument, NULL, 'V'},
                                      {0}};

static const char *const FORMS[] = {[AS_MESH] = "mesh", [AS_HULL] = "hull", [AS_HULLS] = "hulls", NULL};
static const char *const AXES[] = {"y", "z", NULL};
static const char *const FIXINGS[] = {"keep", "merge", NULL};
static const char *const TYPES[] = {"static", "kinematic", "dynamic", NULL};

typedef struct {
    int count;
    char **words;
    Options options;
    bool given[128]; // by a flag's letter
} Line;

__attribute__((format(printf, 1, 2))) static _Noreturn void exit_with_usage(const char *format, ...) {
    char complaint[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(complaint, sizeof complaint, format, arguments);
    va_end(arguments);
    fprintf(stderr, "atoll-import: %s\nUsage: atoll-import FILE [-o SCENE.json] [FLAG...]; --help says more.\n",
            TEXT_ESCAPED(complaint));
    exit(EXIT_USAGE);
}

static int read_choice(const char *const *choices, const char *need) {
    Nearest nearest = nearest_begin(text_of(optarg));
    for (int i = 0; choices[i]; i++) {
        if (strcasecmp(optarg, choices[i]) == 0) return i;
        nearest_offer(&nearest, text_of(choices[i]));
    }
    exit_with_usage("%s, not \"%s\"%s", need, optarg, nearest_suggestion(&nearest).string);
}

static _Noreturn void refuse_flag(const char *word) {
    if (optopt && strncmp(word, "--", 2) != 0) exit_with_usage("unknown flag -%c", optopt);
    const char *name = word + strspn(word, "-");
    Nearest nearest = nearest_begin((Text){name, (uint32_t)strcspn(name, "=")});
    for (const struct option *flag = FLAGS; flag->name; flag++) nearest_offer(&nearest, text_of(flag->name));
    if (nearest.best.data) exit_with_usage("unknown flag %s; did you mean \"--%s\"?", word, nearest.best.data);
    exit_with_usage("unknown flag %s", word);
}

static _Noreturn void exit_with_text(const char *text) {
    exit(fputs(text, stdout) < 0 || fflush(stdout) != 0 ? EXIT_FAILURE : EXIT_SUCCESS);
}

static bool is_number(const char *word) {
    char *rest;
    (void)strtod(word, &rest);
    return rest != word && !*rest;
}

typedef struct {
    int fewest, most;
    double low, high;
    const char *need;
} Numbers;

// As one word with commas, or as separate words. Returns how many there were.
static int read_numbers(const Line *line, Numbers wanted, double *numbers) {
    int count = 0;
    for (const char *word = optarg, *at = word;;) {
        char *rest;
        double number = strtod(at, &rest);
        bool sound = rest != at && (!*rest || *rest == ',') && number >= wanted.low && number <= wanted.high;
        if (!sound || count == wanted.most)
            exit_with_usage("%s from %g to %g, not \"%s\"", wanted.need, wanted.low, wanted.high, word);
        numbers[count++] = number;
        if (*rest) {
            at = rest + 1;
        } else if (count < wanted.most && optind < line->count && is_number(line->words[optind])) {
            at = word = line->words[optind++];
        } else {
            break;
        }
    }
    if (count < wanted.fewest) exit_with_usage("%s", wanted.need);
    return count;
}

static Quat read_rotation(const Line *line) {
    double q[4] = {0};
    read_numbers(line, (Numbers){4, 4, -1e9, 1e9, "--rotation needs four numbers"}, q);
    double length = hypot(hypot(q[0], q[1]), hypot(q[2], q[3]));
    if (length == 0) exit_with_usage("--rotation needs a quaternion that is not zero");
    return (Quat){(float)(q[0] / length), (float)(q[1] / length), (float)(q[2] / length), (float)(q[3] / length)};
}

static void read_flag(Line *line, int flag) {
    Options *options = &line->options;
    line->given[flag] = true;
    switch (flag) {
    case 'o': options->destination = strcmp(optarg, "-") == 0 ? NULL : optarg; break;
    case 'm': options->msgpack = true; break;
    case 'v': options->verbose = true; break;
    case 's': read_numbers(line, (Numbers){1, 1, 1e-9, 1e9, "--scale needs one number"}, &options->scale); break;
    case 'a': options->form = (Form)read_choice(FORMS, "--as needs mesh, hull or hulls"); break;
    case 'u': options->z_up = read_choice(AXES, "--up needs y or z") == 1; break;
    case 'd':
        if (read_numbers(line, (Numbers){1, 2, 1e-4, 1e6, "--spacing needs one or two numbers"}, options->spacing) == 1)
            options->spacing[1] = options->spacing[0];
        break;
    case 'r':
        read_numbers(line, (Numbers){2, 2, -1e6, 1e6, "--height-range needs two numbers"}, options->height_range);
        options->has_height_range = true;
        break;
    case 'n': options->name = optarg; break;
    case 't': options->type = TYPES[read_choice(TYPES, "--type needs static, kinematic or dynamic")]; break;
    case 'p':
        read_numbers(line, (Numbers){3, 3, -1e9, 1e9, "--position needs three numbers"}, options->position);
        options->has_position = true;
        break;
    case 'q':
        options->rotation = read_rotation(line);
        options->has_rotation = true;
        break;
    case 'f': options->merge_fixed = read_choice(FIXINGS, "--fixed needs keep or merge") == 1; break;
    case 'h': exit_with_text(HELP);
    case 'V': exit_with_text("atoll-import " ATOLL_VERSION "\n");
    case ':': exit_with_usage("a value must follow %s", line->words[optind - 1]);
    default: refuse_flag(line->words[optind - 1]);
    }
}

static FileKind kind_of_file(const char *path) {
    return path_has_extension(path, ".png")       ? FILE_IMAGE
           : path_has_extension(path, ".urdf")    ? FILE_ROBOT
           : path_has_extension(path, ".ragdoll") ? FILE_RAGDOLL
                                                  : FILE_MODEL;
}

static void refuse_unsuited_flags(const Line *line) {
    static const struct {
        const char *letters;
        uint32_t kinds;
        const char *fault;
    } rules[] = {{"au", 1 << FILE_IMAGE, "not for a heightmap, which becomes a heightfield with +Y up"},
                 {"aut", 1 << FILE_RAGDOLL, "not for a ragdoll"},
                 {"dr", ~(1U << FILE_IMAGE), "only for a PNG heightmap"},
                 {"f", ~(1U << FILE_ROBOT), "only for a URDF robot"}};
    for (const struct option *flag = FLAGS; flag->name; flag++)
        for (size_t i = 0; i < COUNT_OF(rules); i++)
            if (line->given[flag->val] && strchr(rules[i].letters, flag->val) &&
                rules[i].kinds >> line->options.kind & 1)
                exit_with_usage("--%s is %s", flag->name, rules[i].fault);
}

static void fit_flags_to_file(Line *line) {
    Options *options = &line->options;
    options->kind = kind_of_file(options->source);
    refuse_unsuited_flags(line);
    if (options->kind == FILE_ROBOT) {
        if (!line->given['u']) options->z_up = true;
        if (line->given['a'] && options->form == AS_MESH)
            exit_with_usage("a moving link cannot be a mesh; --as needs hull or hulls for a robot");
        return;
    }
    bool image = options->kind == FILE_IMAGE;
    if (image) options->form = AS_HEIGHTFIELD;
    bool solid = options->form == AS_HULL || options->form == AS_HULLS;
    if (!options->type) options->type = solid ? "dynamic" : "static";
    if (!solid && strcmp(options->type, "dynamic") == 0)
        exit_with_usage(image ? "a heightfield cannot be dynamic"
                              : "a mesh cannot be dynamic; add --as hull or --as hulls");
}

Options options_read(int count, char **words) {
    Line line = {count, words, .options = {.scale = 1, .spacing = {1, 1}, .rotation = QUAT_IDENTITY}};
    for (int flag; (flag = getopt_long(count, words, ":o:vh", FLAGS, NULL)) != -1;) read_flag(&line, flag);
    Options *options = &line.options;
    if (optind == count) exit_with_usage("name a file to import");
    if (optind + 1 < count) exit_with_usage("it takes one file; to write to a second, say -o %s", words[optind + 1]);
    if (options->destination && !options->destination[0]) exit_with_usage("-o needs a file name");
    if (options->name && !options->name[0]) exit_with_usage("--name needs a name");
    options->source = words[optind];
    fit_flags_to_file(&line);
    return *options;
}

bool path_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(basename(path), '.');
    return dot && strcasecmp(dot, extension) == 0;
}

Name options_name(const Options *options) {
    if (options->name) return name_clean(text_of(options->name));
    const char *name = basename(options->source), *dot = strrchr(name, '.');
    return name_clean(dot && dot != name ? (Text){name, (uint32_t)(dot - name)} : text_of(name));
}
