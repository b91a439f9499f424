// The viewer in a window, through GLFW.
#pragma once

#include "clients/view/viewer.h"

// Runs until the window is closed, or a signal asks it to end. Returns false after saying why there can be none.
bool window_run(Viewer *viewer, const Options *options);
