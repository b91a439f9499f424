// Keys, the mouse and a gamepad, by GLFW's codes.
#pragma once

#include "clients/view/viewer.h"

typedef struct {
    Viewer *viewer;
    float x, y; // the pointer, as for camera_ray
    bool orbiting, turning, panning;
    uint32_t down, tapped; // a bit for each key that flies; the second keeps a tap shorter than a picture
    Intent keys, pad;      // of the keys, only the buttons
    bool unfocused, quit;
} Controls;

// `action` is GLFW_PRESS, GLFW_REPEAT or GLFW_RELEASE.
void controls_key(Controls *controls, int key, int action);
void controls_button(Controls *controls, int button, int action);
void controls_point(Controls *controls, float x, float y);
void controls_scroll(Controls *controls, float notches);
// For each picture; NULL if there is none.
void controls_pad(Controls *controls, const GLFWgamepadstate *pad);

// Does what is held down, for each picture.
void controls_advance(Controls *controls, float seconds);
