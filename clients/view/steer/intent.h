// What the user asks of a rig, whichever device it came from and whatever the rig is.
#pragma once

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <stdbool.h>
#include <stdint.h>

// Each type of rig gives these its own meanings.
typedef enum { BUTTON_ACT, BUTTON_HURRY, BUTTON_DUCK, BUTTON_RECOVER, BUTTON_BOARD, BUTTON_WORK, BUTTON_COUNT } Button;

typedef struct {
    int key, pad_button;
    const char *label;
} Binding;

extern const Binding BINDINGS[BUTTON_COUNT];

// The axes run from -1 to 1.
typedef struct {
    float ahead, right;        // W A S D, or the left stick
    float pedal;               // W and S, or the triggers
    float look_right, look_up; // the right stick
    uint32_t held, pressed;    // a bit for each Button: those that are down, and those that have just gone down
} Intent;

static inline bool intent_holds(Intent intent, Button button) {
    return intent.held >> button & 1;
}

// Notes a key's GLFW_PRESS, GLFW_REPEAT or GLFW_RELEASE. Returns whether it is a button.
bool intent_note_key(Intent *intent, int key, int action);
// `before` is what the same gamepad last gave.
Intent intent_of_pad(const GLFWgamepadstate *pad, Intent before);
Intent intent_merge(Intent a, Intent b);
