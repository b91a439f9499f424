#include "clients/view/hud.h"

#include "ipc/text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#define PLAIN color_hex(0xf2f5f8, 255)
#define WARNING color_hex(0xffb38a, 255)

// Bytes of a world's name, so that a long one leaves room for the figures.
enum { NAME_ROOM = 24 };

const KeyHelp KEY_HELP[] = {
    {"left drag", "move a body, or elsewhere orbit"},
    {"right drag", "look around"},
    {"middle drag", "pan"},
    {"wheel", "zoom, or push and pull what is held"},
    {"W A S D Q E", "fly; faster with Shift"},
    {"F", "frame the scene"},
    {"T", "throw a ball at the pointer"},
    {"R", "toggle the ragdoll under the pointer"},
    {"Enter", "steer the character, vehicle or skateboard under the pointer, or let go"},
    {"Space, P", "pause or resume"},
    {"Period", "step one tick"},
    {"C", "colour by body, island, sleep, layer or world"},
    {"1 to 8", "contacts, joints, bounds, clients' drawings, characters, wheels, skateboards, soft bodies"},
    {"B", "debris from impacts"},
    {"Tab", "figures"},
    {"H", "this help"},
    {"Esc", "quit"},
    {NULL, NULL},
};

static Label *add_label(Picture *picture, int row, Color color) {
    array_push(&picture->labels, (Label){.row = row, .color = color});
    return &picture->labels.items[picture->labels.count - 1];
}

__attribute__((format(printf, 2, 3))) static void append(Label *label, const char *format, ...) {
    size_t length = strlen(label->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(label->text + length, sizeof label->text - length, format, arguments);
    va_end(arguments);
}

static void append_count(Label *label, uint64_t count, const char *one, const char *many) {
    append(label, "   %" PRIu64 " %s", count, count == 1 ? one : many);
}

static void write_figures(const Viewer *viewer, const Mirror *world, Label *label) {
    const Figures *figures = &viewer->scene.figures;
    char name[NAME_ROOM];
    append(label, "%s   tick %" PRIu64 "%s", text_escape(world->name, strlen(world->name), name, sizeof name),
           world->frame->tick, figures->paused ? " (paused)" : "");
    append_count(label, world->frame->count, "body", "bodies");
    append_count(label, figures->awake, "awake", "awake");
    append_count(label, figures->islands, "island", "islands");
    append_count(label, figures->contacts, "contact", "contacts");
    append(label, "   step %.2f ms", 1000 * figures->step_time);
    if (viewer->frame_rate > 0) append(label, "   %.0f fps", viewer->frame_rate);
}

static bool is_steering(const Viewer *viewer) {
    return viewer->steering.helm && viewer->interactive && steering_is_allowed(&viewer->steering, &viewer->scene);
}

static void write_rig(const Viewer *viewer, Label *label) {
    const Steering *steering = &viewer->steering;
    char name[NAME_ROOM];
    append(label, "%s %s   %s", is_steering(viewer) ? "steering" : "following",
           text_escape(steering->name, strlen(steering->name), name, sizeof name), steering->sighting.figures);
}

static void add_help(Picture *picture, int *row, const char *key, const char *text) {
    Label *label = add_label(picture, ++*row, PLAIN);
    snprintf(label->key, sizeof label->key, "%s", key);
    append(label, "%s", text);
}

static void paint_help(const Helm *helm, Picture *picture, int row) {
    if (!helm) {
        for (const KeyHelp *help = KEY_HELP; help->key; help++) add_help(picture, &row, help->key, help->text);
        return;
    }
    add_help(picture, &row, "W A S D", helm->axes_help);
    for (Button button = 0; button < BUTTON_COUNT; button++)
        if (helm->buttons[button].help) add_help(picture, &row, BINDINGS[button].label, helm->buttons[button].help);
    add_help(picture, &row, "drag, wheel", "look around, and zoom; or the right stick");
    add_help(picture, &row, "P", "pause or resume");
    add_help(picture, &row, "Enter", "let go");
}

static void write_modes(const Viewer *viewer, Label *label) {
    append(label, "%scolour by %s", viewer->interactive ? "H for help   " : "", COLORING_NAMES[viewer->coloring]);
    for (int kind = 0; kind < OVERLAY_COUNT; kind++)
        if (viewer->overlays.shown >> kind & 1) append(label, "   +%s", OVERLAY_NAMES[kind]);
    if (viewer->overlays.truncated) append(label, "   (too many lines: zoom in)");
}

void hud_paint(const Viewer *viewer, Picture *picture) {
    const Scene *scene = &viewer->scene;
    const Mirror *world = scene_world(scene);
    int row = 0;
    if (!world) {
        append(add_label(picture, row++, WARNING), "waiting (%s)", scene->absence);
    } else if (viewer->shows_figures) {
        write_figures(viewer, world, add_label(picture, row++, PLAIN));
        write_modes(viewer, add_label(picture, -1, PLAIN));
        if (viewer->steering.helm) write_rig(viewer, add_label(picture, row++, PLAIN));
        if (scene->restraint[0] && viewer->interactive && !is_steering(viewer))
            append(add_label(picture, row++, WARNING), "view only: %s", scene->restraint);
        if (world->frame->count == 0 && scene->mirrors.count == 1 && viewer->interactive)
            append(add_label(picture, row++, PLAIN), "the world is empty: `atollctl load FILE` adds a scene");
    }
    if (viewer->now < viewer->notice_end) append(add_label(picture, -2, WARNING), "%s", viewer->notice);
    if (viewer->shows_help) paint_help(viewer->steering.helm, picture, row);
}

void hud_title(const Viewer *viewer, char *title, size_t size) {
    const Scene *scene = &viewer->scene;
    const char *standing = !scene_world(scene) ? " (waiting)" : scene->restraint[0] ? " (view only)" : "";
    if (scene_world(scene) && viewer->steering.helm)
        snprintf(title, size, "Atoll: %s (%s %s)", scene->world, is_steering(viewer) ? "steering" : "following",
                 viewer->steering.name);
    else
        snprintf(title, size, "Atoll: %s%s", scene->world, standing);
}
