// One picture in a file, through EGL, which needs no display.
#pragma once

#include "clients/view/viewer.h"

// Returns false after saying why.
bool screenshot_save(Viewer *viewer, const Options *options);
