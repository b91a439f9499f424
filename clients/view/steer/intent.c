#include "clients/view/steer/intent.h"

#include "daemon/base/vec.h"

// Of an axis's travel. A worn stick does not come back to its very middle.
#define DEAD_ZONE 0.15F

const Binding BINDINGS[BUTTON_COUNT] = {
    [BUTTON_ACT] = {GLFW_KEY_SPACE, GLFW_GAMEPAD_BUTTON_A, "Space, pad A"},
    [BUTTON_HURRY] = {GLFW_KEY_LEFT_SHIFT, GLFW_GAMEPAD_BUTTON_LEFT_BUMPER, "Shift, pad LB"},
    [BUTTON_DUCK] = {GLFW_KEY_Q, GLFW_GAMEPAD_BUTTON_B, "Q, pad B"},
    [BUTTON_RECOVER] = {GLFW_KEY_R, GLFW_GAMEPAD_BUTTON_X, "R, pad X"},
    [BUTTON_BOARD] = {GLFW_KEY_E, GLFW_GAMEPAD_BUTTON_Y, "E, pad Y"},
    [BUTTON_WORK] = {GLFW_KEY_X, GLFW_GAMEPAD_BUTTON_RIGHT_BUMPER, "X, pad RB"},
};

bool intent_note_key(Intent *intent, int key, int action) {
    for (Button button = 0; button < BUTTON_COUNT; button++) {
        if (BINDINGS[button].key != key) continue;
        uint32_t bit = 1U << button;
        intent->held = action == GLFW_RELEASE ? intent->held & ~bit : intent->held | bit;
        if (action == GLFW_PRESS) intent->pressed |= bit;
        return true;
    }
    return false;
}

static float past_dead_zone(float travel) {
    return float_clamp((travel - DEAD_ZONE) / (1 - DEAD_ZONE), 0, 1);
}

// The dead zone is round, so that the stick keeps its direction. GLFW's y points down, and ours up.
static Vec3 read_stick(const GLFWgamepadstate *pad, int x_axis, int y_axis) {
    Vec3 tilt = {pad->axes[x_axis], -pad->axes[y_axis], 0};
    float length = vec_length(tilt);
    return length > DEAD_ZONE ? vec_scale(tilt, past_dead_zone(length) / length) : (Vec3){0, 0, 0};
}

// It rests at -1.
static float read_trigger(const GLFWgamepadstate *pad, int axis) {
    return past_dead_zone((pad->axes[axis] + 1) / 2);
}

Intent intent_of_pad(const GLFWgamepadstate *pad, Intent before) {
    Vec3 move = read_stick(pad, GLFW_GAMEPAD_AXIS_LEFT_X, GLFW_GAMEPAD_AXIS_LEFT_Y);
    Vec3 look = read_stick(pad, GLFW_GAMEPAD_AXIS_RIGHT_X, GLFW_GAMEPAD_AXIS_RIGHT_Y);
    Intent intent = {
        .ahead = move.y,
        .right = move.x,
        .pedal = read_trigger(pad, GLFW_GAMEPAD_AXIS_RIGHT_TRIGGER) - read_trigger(pad, GLFW_GAMEPAD_AXIS_LEFT_TRIGGER),
        .look_right = look.x,
        .look_up = look.y,
    };
    for (Button button = 0; button < BUTTON_COUNT; button++)
        if (pad->buttons[BINDINGS[button].pad_button] == GLFW_PRESS) intent.held |= 1U << button;
    intent.pressed = intent.held & ~before.held;
    return intent;
}

static float add_axes(float a, float b) {
    return float_clamp(a + b, -1, 1);
}

Intent intent_merge(Intent a, Intent b) {
    return (Intent){
        .ahead = add_axes(a.ahead, b.ahead),
        .right = add_axes(a.right, b.right),
        .pedal = add_axes(a.pedal, b.pedal),
        .look_right = add_axes(a.look_right, b.look_right),
        .look_up = add_axes(a.look_up, b.look_up),
        .held = a.held | b.held,
        .pressed = a.pressed | b.pressed,
    };
}
