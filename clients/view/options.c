#include "clients/view/options.h"

#include "clients/view/hud.h"
#include "ipc/text.h"

#include <getopt.h>
#include <stdio.h>

enum { EXIT_USAGE = 2, LEAST_SIZE = 16, MOST_SIZE = 8192 };

static const char USAGE[] =
    "Usage: atoll-view [OPTION...]\n"
    "Shows a world of a running Atoll daemon, with its cosmetic worlds.\n"
    "\n"
    "  --socket PATH          the daemon's; by default $ATOLL_SOCKET, or the usual place\n"
    "  --world NAME           by default main\n"
    "  --steer NAME           take over this character, vehicle or skateboard; without authority, follow it\n"
    "  --screenshot FILE.png  save one picture and end; this needs no display\n"
    "  --size WxH             in pixels, 16 to 8192 each; by default 1280x720\n"
    "  --eye X,Y,Z            where the camera is; by default it frames the scene\n"
    "  --target X,Y,Z         what it looks at from --eye; by default 0,0,0\n"
    "  --angles YAW,PITCH     or frame the scene from this side, in radians\n"
    "  --color MODE           body (the default), island, sleep, layer or world\n"
    "  --overlays LIST        of contacts,joints,bounds,drawn,characters,wheels,skateboards,soft; or none. By default "
    "drawn\n"
    "  --quality LEVEL        fine, fast, or auto: fast only for a window with no graphics card\n"
    "  --figures              put the line of figures in a screenshot too\n"
    "  --role ROLE            cosmetic or observer, so as to change nothing\n"
    "  --no-debris            start with no debris from impacts\n"
    "  --help, --version\n"
    "\n"
    "In the window:\n";

static _Noreturn void complain(const char *subject, const char *fault) {
    fprintf(stderr, "atoll-view: %s %s; see --help\n", TEXT_ESCAPED(subject), fault);
    exit(EXIT_USAGE);
}

static _Noreturn void reject(const char *flag, const char *wanted, const char *given) {
    char fault[1200];
    snprintf(fault, sizeof fault, "%s, not \"%s\"", wanted, TEXT_ESCAPED(given));
    complain(flag, fault);
}

// The index of the name that the first `length` bytes spell, or -1.
static int find_name(const char *const *names, int count, const char *text, size_t length) {
    for (int i = 0; i < count; i++)
        if (strlen(names[i]) == length && strncmp(names[i], text, length) == 0) return i;
    return -1;
}

static int choose(const char *flag, const char *wanted, const char *const *names, int count) {
    int index = find_name(names, count, optarg, strlen(optarg));
    if (index < 0) reject(flag, wanted, optarg);
    return index;
}

static bool read_numbers(const char *text, char between, double *numbers, int count, double most) {
    for (int i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtod(text, &end);
        if (end == text || !(fabs(numbers[i]) <= most) || *end != (i + 1 < count ? between : '\0')) return false;
        text = end + 1;
    }
    return true;
}

static Position read_position(const char *flag, const char *text) {
    double numbers[3];
    if (!read_numbers(text, ',', numbers, 3, 1e7)) reject(flag, "takes X,Y,Z within 1e7", text);
    return (Position){numbers[0], numbers[1], numbers[2]};
}

static void read_size(Options *options) {
    double size[2];
    if (strspn(optarg, "0123456789x") != strlen(optarg) || !read_numbers(optarg, 'x', size, 2, MOST_SIZE) ||
        fmin(size[0], size[1]) < LEAST_SIZE)
        reject("--size", "takes WxH, each from 16 to 8192", optarg);
    options->width = (int)size[0];
    options->height = (int)size[1];
}

static void read_angles(Camera *camera) {
    double angles[2];
    if (!read_numbers(optarg, ',', angles, 2, 2 * PI) || fabs(angles[1]) > 1.571)
        reject("--angles", "takes YAW,PITCH in radians, within 6.28 and 1.57", optarg);
    camera->yaw = (float)angles[0];
    camera->pitch = (float)angles[1];
    camera->angled = true;
}

static unsigned read_overlays(void) {
    unsigned shown = 0;
    if (strcmp(optarg, "none") == 0) return shown;
    for (const char *text = optarg;; text++) {
        size_t length = strcspn(text, ",");
        int index = find_name(OVERLAY_NAMES, OVERLAY_COUNT, text, length);
        if (index < 0)
            reject("--overlays",
                   "takes none, or some of contacts,joints,bounds,drawn,characters,wheels,skateboards,soft", optarg);
        shown |= 1U << index;
        text += length;
        if (!*text) return shown;
    }
}

static void place_camera(Camera *camera, const char *eye, const char *target) {
    if (!eye && target) complain("--target", "needs --eye");
    if (!eye) return;
    camera_look(camera, read_position("--eye", eye), read_position("--target", target ? target : "0,0,0"));
    if (camera->distance < 0.01F) reject("--eye", "must be 1 cm or more from the target", eye);
}

static _Noreturn void print_help(void) {
    fputs(USAGE, stdout);
    for (const KeyHelp *help = KEY_HELP; help->key; help++) printf("  %-22s %s\n", help->key, help->text);
    exit(EXIT_SUCCESS);
}

Options options_read(int argc, char **argv) {
    static const struct option flags[] = {
        {"socket", required_argument, NULL, 's'},
        {"world", required_argument, NULL, 'w'},
        {"screenshot", required_argument, NULL, 'p'},
        {"size", required_argument, NULL, 'z'},
        {"eye", required_argument, NULL, 'e'},
        {"target", required_argument, NULL, 't'},
        {"angles", required_argument, NULL, 'a'},
        {"color", required_argument, NULL, 'c'},
        {"overlays", required_argument, NULL, 'o'},
        {"quality", required_argument, NULL, 'q'},
        {"figures", no_argument, NULL, 'f'},
        {"role", required_argument, NULL, 'r'},
        {"no-debris", no_argument, NULL, 'd'},
        {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'},
        {"steer", required_argument, NULL, 'g'},
        {0},
    };
    static const char *const qualities[QUALITY_COUNT] = {"auto", "fast", "fine"};
    static const char *const roles[] = {"authority", "cosmetic", "observer"};
    Options options = {
        .world = "main", .width = 1280, .height = 720, .camera = camera_default(), .overlays = 1U << OVERLAY_DRAWN};
    const char *eye = NULL, *target = NULL;
    for (int flag, word = optind; (flag = getopt_long(argc, argv, "+:h", flags, NULL)) != -1; word = optind) {
        switch (flag) {
        case 's': options.socket = optarg; break;
        case 'w': options.world = optarg; break;
        case 'g': options.steer = optarg; break;
        case 'p': options.screenshot = optarg; break;
        case 'z': read_size(&options); break;
        case 'e': eye = optarg; break;
        case 't': target = optarg; break;
        case 'a': read_angles(&options.camera); break;
        case 'c':
            options.coloring =
                choose("--color", "takes body, island, sleep, layer or world", COLORING_NAMES, COLORING_COUNT);
            break;
        case 'o': options.overlays = read_overlays(); break;
        case 'q': options.quality = choose("--quality", "takes auto, fast or fine", qualities, QUALITY_COUNT); break;
        case 'f': options.figures = true; break;
        case 'r': options.role = roles[choose("--role", "takes authority, cosmetic or observer", roles, 3)]; break;
        case 'd': options.no_debris = true; break;
        case 'h': print_help();
        case 'v': printf("atoll-view %s\n", atoll_version()); exit(EXIT_SUCCESS);
        case ':': complain(argv[word], "needs a value");
        default: complain(argv[word], "is not an option");
        }
    }
    if (optind < argc) complain(argv[optind], "is not an option");
    if (!text_is_utf8(options.world, strlen(options.world))) reject("--world", "takes a name in UTF-8", options.world);
    if (options.steer && eye) complain("--steer", "cannot go with --eye");
    place_camera(&options.camera, eye, target);
    return options;
}
