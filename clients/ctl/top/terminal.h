// The whole terminal, through ncurses. It is put back as it was however the program ends, SIGKILL aside.
#pragma once

#include "clients/ctl/top/canvas.h"

typedef enum {
    PRESS_NOTHING,
    PRESS_REDRAW,
    PRESS_QUIT,
    PRESS_UP,
    PRESS_DOWN,
    PRESS_PAGE_UP,
    PRESS_PAGE_DOWN,
    PRESS_HOME,
    PRESS_END,
    PRESS_TAB,
    PRESS_SORT,
} Press;

// Returns false, having changed nothing, unless input and output are a terminal that can move its cursor.
bool terminal_open(void);

Box terminal_box(void);
void terminal_show(const Canvas *canvas);

// Waits a moment for a key. A terminal that has gone gives PRESS_QUIT.
Press terminal_await(void);
