#include "clients/view/input/controls.h"

#define TURN_RATE 1.6F // rad, for half the window's height
#define FLY_RATE 0.8F  // of the camera's distance, each second
#define LOOK_RATE 2.5F // rad/s, for a stick that is fully over
#define HURRY 4.0F
#define ZOOM_STEP 0.88F

// The first has no direction, and hurries the rest.
static const struct {
    int key;
    Vec3 direction;
} FLYING[] = {{GLFW_KEY_LEFT_SHIFT, {0, 0, 0}}, {GLFW_KEY_W, {0, 0, -1}}, {GLFW_KEY_S, {0, 0, 1}},
              {GLFW_KEY_A, {-1, 0, 0}},         {GLFW_KEY_D, {1, 0, 0}},  {GLFW_KEY_Q, {0, -1, 0}},
              {GLFW_KEY_E, {0, 1, 0}}};

static Ray pointer_ray(const Controls *controls) {
    const Camera *camera = &controls->viewer->camera;
    return (Ray){camera_eye(camera), camera_ray(camera, controls->x, controls->y)};
}

static void toggle_debris(Viewer *viewer) {
    viewer->debris.on = !viewer->debris.on;
    const char *obstacle = viewer->debris.on ? debris_obstacle(&viewer->scene) : NULL;
    viewer_tell(viewer, obstacle ? "no debris: " : "debris is ",
                obstacle            ? obstacle
                : viewer->debris.on ? "on"
                                    : "off");
}

static void take_or_let_go(Controls *controls) {
    Viewer *viewer = controls->viewer;
    Scene *scene = &viewer->scene;
    if (viewer->steering.helm) {
        steering_let_go(&viewer->steering, scene);
        return;
    }
    uint64_t rig = hand_find_rig(scene, pointer_ray(controls));
    viewer_tell(viewer, "the pointer is on ", steering_take_pointed(&viewer->steering, scene, &viewer->camera, rig));
}

static void press(Controls *controls, int key) {
    Viewer *viewer = controls->viewer;
    Scene *scene = &viewer->scene;
    switch (key) {
    case GLFW_KEY_ENTER: take_or_let_go(controls); break;
    case GLFW_KEY_P:
    case GLFW_KEY_SPACE: viewer_tell(viewer, "", hand_toggle_pause(scene)); break;
    case GLFW_KEY_PERIOD: viewer_tell(viewer, "", hand_step(scene)); break;
    case GLFW_KEY_T: viewer_tell(viewer, "", hand_throw(scene, pointer_ray(controls), viewer->camera.distance)); break;
    case GLFW_KEY_R: viewer_tell(viewer, "", hand_toggle_ragdoll(scene, pointer_ray(controls))); break;
    case GLFW_KEY_B: toggle_debris(viewer); break;
    case GLFW_KEY_C: viewer->coloring = (viewer->coloring + 1) % COLORING_COUNT; break;
    case GLFW_KEY_F:
        steering_let_go(&viewer->steering, scene);
        viewer->camera.placed = false;
        viewer->framed_bodies = 0;
        break;
    case GLFW_KEY_H:
    case GLFW_KEY_F1: viewer->shows_help = !viewer->shows_help; break;
    case GLFW_KEY_TAB: viewer->shows_figures = !viewer->shows_figures; break;
    case GLFW_KEY_ESCAPE: controls->quit = true; break;
    default:
        if (key < GLFW_KEY_1 || key >= GLFW_KEY_1 + OVERLAY_COUNT) break;
        viewer->overlays.shown ^= 1U << (key - GLFW_KEY_1);
        viewer->overlays.next_lines = 0;
    }
}

void controls_key(Controls *controls, int key, int action) {
    for (uint32_t i = 0; i < COUNT_OF(FLYING); i++) {
        if (FLYING[i].key != key) continue;
        controls->down = action == GLFW_RELEASE ? controls->down & ~(1U << i) : controls->down | 1U << i;
        controls->tapped |= controls->down;
    }
    if (intent_note_key(&controls->keys, key, action) && controls->viewer->steering.helm) return;
    if (action == GLFW_PRESS || (action == GLFW_REPEAT && key == GLFW_KEY_PERIOD)) press(controls, key);
}

void controls_button(Controls *controls, int button, int action) {
    Viewer *viewer = controls->viewer;
    bool pressed = action == GLFW_PRESS;
    if (button == GLFW_MOUSE_BUTTON_RIGHT) controls->turning = pressed;
    if (button == GLFW_MOUSE_BUTTON_MIDDLE) controls->panning = pressed;
    if (button != GLFW_MOUSE_BUTTON_LEFT) return;
    if (pressed)
        viewer_tell(viewer, "", hand_grab(&viewer->hand, &viewer->scene, pointer_ray(controls)));
    else
        hand_release(&viewer->hand, &viewer->scene);
    controls->orbiting = pressed && !viewer->hand.held;
}

void controls_point(Controls *controls, float x, float y) {
    Camera *camera = &controls->viewer->camera;
    float left = controls->x - x, down = controls->y - y;
    controls->x = x;
    controls->y = y;
    if (controls->turning)
        camera_turn(camera, left * TURN_RATE / 2, down * TURN_RATE / 2);
    else if (controls->panning)
        camera_move(camera, (Vec3){left * CAMERA_SLOPE, down * CAMERA_SLOPE, 0});
    else if (controls->orbiting)
        camera_orbit(camera, left * TURN_RATE, down * TURN_RATE);
}

void controls_scroll(Controls *controls, float notches) {
    Viewer *viewer = controls->viewer;
    if (viewer->hand.held)
        viewer->hand.depth /= powf(ZOOM_STEP, notches / 2);
    else
        camera_zoom(&viewer->camera, powf(ZOOM_STEP, notches));
}

void controls_pad(Controls *controls, const GLFWgamepadstate *pad) {
    controls->pad = pad ? intent_of_pad(pad, controls->pad) : (Intent){0};
}

// GLFW lets go of the keys when the window loses focus, but a gamepad is heard everywhere.
static void steer(Controls *controls, Vec3 direction, float seconds) {
    Viewer *viewer = controls->viewer;
    if (controls->unfocused) {
        steering_rest(&viewer->steering, &viewer->scene);
        return;
    }
    Intent axes = {.ahead = -direction.z, .right = direction.x, .pedal = -direction.z};
    Intent intent = intent_merge(intent_merge(controls->keys, axes), controls->pad);
    camera_orbit(&viewer->camera, -intent.look_right * LOOK_RATE * seconds, -intent.look_up * LOOK_RATE * seconds);
    viewer_tell(viewer, "", steering_steer(&viewer->steering, &viewer->scene, &viewer->camera, intent));
}

void controls_advance(Controls *controls, float seconds) {
    Viewer *viewer = controls->viewer;
    uint32_t keys = controls->down | controls->tapped;
    controls->tapped = 0;
    Vec3 direction = {0, 0, 0};
    for (uint32_t i = 0; i < COUNT_OF(FLYING); i++)
        if (keys >> i & 1) direction = vec_add(direction, FLYING[i].direction);
    if (viewer->steering.helm)
        steer(controls, direction, seconds);
    else if (!vec_is_zero(direction))
        camera_move(&viewer->camera, vec_scale(direction, seconds * FLY_RATE * (keys & 1 ? HURRY : 1)));
    controls->keys.pressed = 0;
    hand_drag(&viewer->hand, &viewer->scene, pointer_ray(controls));
}
