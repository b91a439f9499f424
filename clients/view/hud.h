// The words on the picture: figures, notices, and help.
#pragma once

#include "clients/view/viewer.h"

typedef struct {
    const char *key, *text;
} KeyHelp;

// It ends with a NULL key.
extern const KeyHelp KEY_HELP[];

void hud_paint(const Viewer *viewer, Picture *picture);

// The world's name and its standing, for a window's title.
void hud_title(const Viewer *viewer, char *title, size_t size);
