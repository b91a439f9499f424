#include "clients/view/window.h"

#include "clients/view/draw/renderer.h"
#include "clients/view/hud.h"
#include "clients/view/input/controls.h"

#include <signal.h>
#include <stdio.h>
#include <sys/signalfd.h>
#include <unistd.h>

#define IDLE_SECONDS (1.0 / 120) // between looks at a world in which nothing has changed
#define LEAST_PATIENCE 0.02
#define LONGEST_STRIDE 0.25
#define RATE_SECONDS 0.5

typedef struct {
    GLFWwindow *glfw;
    Renderer *renderer;
    Controls controls;
    Picture next, shown;
    bool damaged; // what is shown must be drawn again
    double drawing_seconds;
    int drawn_count; // since the frame rate was last worked out
    char title[2 * NAME_SIZE + 32];
} Window;

static Window *window_of(GLFWwindow *glfw) {
    return glfwGetWindowUserPointer(glfw);
}

static void on_key(GLFWwindow *glfw, int key, int scancode, int action, int modifiers) {
    (void)scancode, (void)modifiers;
    controls_key(&window_of(glfw)->controls, key, action);
}

static void on_button(GLFWwindow *glfw, int button, int action, int modifiers) {
    (void)modifiers;
    controls_button(&window_of(glfw)->controls, button, action);
}

static void on_pointer(GLFWwindow *glfw, double x, double y) {
    int width, height;
    glfwGetWindowSize(glfw, &width, &height);
    if (height > 0)
        controls_point(&window_of(glfw)->controls, (float)((2 * x - width) / height), (float)(1 - 2 * y / height));
}

static void on_scroll(GLFWwindow *glfw, double sideways, double notches) {
    (void)sideways;
    controls_scroll(&window_of(glfw)->controls, (float)notches);
}

static void on_focus(GLFWwindow *glfw, int focused) {
    window_of(glfw)->controls.unfocused = !focused;
}

static void on_damage(GLFWwindow *glfw) {
    window_of(glfw)->damaged = true;
}

static void on_resize(GLFWwindow *glfw, int width, int height) {
    (void)width, (void)height;
    on_damage(glfw);
}

static bool open_window(Window *window, const Options *options) {
    if (glfwInit()) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        window->glfw = glfwCreateWindow(options->width, options->height, "Atoll", NULL, NULL);
    }
    if (!window->glfw) {
        const char *why;
        glfwGetError(&why);
        fprintf(stderr, "atoll-view: no window can be opened (%s). --screenshot FILE.png needs no display.\n",
                why ? why : "GLFW does not say why");
        return false;
    }
    glfwSetWindowUserPointer(window->glfw, window);
    glfwSetKeyCallback(window->glfw, on_key);
    glfwSetMouseButtonCallback(window->glfw, on_button);
    glfwSetCursorPosCallback(window->glfw, on_pointer);
    glfwSetScrollCallback(window->glfw, on_scroll);
    glfwSetWindowFocusCallback(window->glfw, on_focus);
    glfwSetWindowRefreshCallback(window->glfw, on_damage);
    glfwSetFramebufferSizeCallback(window->glfw, on_resize);
    glfwMakeContextCurrent(window->glfw);
    glfwSwapInterval(1);
    window->renderer =
        renderer_open(options->quality == QUALITY_AUTO ? !renderer_is_software() : options->quality == QUALITY_FINE);
    return window->renderer != NULL;
}

static void retitle(Window *window) {
    char title[sizeof window->title];
    hud_title(window->controls.viewer, title, sizeof title);
    if (strcmp(title, window->title) != 0) glfwSetWindowTitle(window->glfw, memcpy(window->title, title, sizeof title));
}

// Only pictures that were drawn count, so an idle viewer keeps its last rate.
static void count_picture(Window *window, double seconds) {
    window->drawn_count++;
    window->drawing_seconds += seconds;
    if (window->drawing_seconds < RATE_SECONDS) return;
    window->controls.viewer->frame_rate = (float)(window->drawn_count / window->drawing_seconds);
    window->drawn_count = 0;
    window->drawing_seconds = 0;
}

// The first that is plugged in, or NULL.
static const GLFWgamepadstate *read_pad(GLFWgamepadstate *state) {
    for (int joystick = GLFW_JOYSTICK_1; joystick <= GLFW_JOYSTICK_LAST; joystick++)
        if (glfwGetGamepadState(joystick, state)) return state;
    return NULL;
}

// `last` is how long the turn before took.
static void take_turn(Window *window, double now, double last) {
    Viewer *viewer = window->controls.viewer;
    int width, height;
    glfwGetFramebufferSize(window->glfw, &width, &height);
    bool visible = width > 0 && height > 0 && !glfwGetWindowAttrib(window->glfw, GLFW_ICONIFIED);
    if (viewer->steering.helm) controls_pad(&window->controls, read_pad(&(GLFWgamepadstate){0}));
    controls_advance(&window->controls, (float)fmin(last, LONGEST_STRIDE));
    // Where drawing is slow, learning of new bodies gets a like share of the time.
    viewer_update(viewer, now, fmax(LEAST_PATIENCE, last / 2), visible ? (float)width / (float)height : 1);
    viewer_paint(viewer, &window->next);
    retitle(window);
    if (!visible || (!window->damaged && picture_equals(&window->next, &window->shown))) {
        glfwWaitEventsTimeout(IDLE_SECONDS);
        return;
    }
    renderer_draw(window->renderer, &window->next, 0, width, height);
    glfwSwapBuffers(window->glfw);
    Picture spare = window->shown;
    window->shown = window->next;
    window->next = spare;
    window->damaged = false;
    count_picture(window, glfwGetTime() - now);
    glfwPollEvents();
}

// Signals come by a descriptor, so that what is held or steered is let go of before the end.
static int catch_signals(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGHUP);
    int descriptor = signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC);
    if (descriptor >= 0) sigprocmask(SIG_BLOCK, &signals, NULL);
    return descriptor;
}

bool window_run(Viewer *viewer, const Options *options) {
    int signals = catch_signals();
    struct signalfd_siginfo caught;
    Window window = {.controls.viewer = viewer, .damaged = true};
    bool opened = open_window(&window, options);
    double before = glfwGetTime();
    while (opened && !window.controls.quit && !glfwWindowShouldClose(window.glfw) &&
           read(signals, &caught, sizeof caught) < 0) {
        double now = glfwGetTime();
        take_turn(&window, now, now - before);
        before = now;
    }
    picture_free(&window.next);
    picture_free(&window.shown);
    if (opened) renderer_close(window.renderer);
    glfwTerminate();
    if (signals >= 0) close(signals);
    return opened;
}
