// What the user has chosen to see, and how the panels share the screen for that.
#pragma once

#include "clients/ctl/top/canvas.h"

typedef enum { PAGE_ALL, PAGE_WORLDS, PAGE_CLIENTS, PAGES } Page;

typedef struct {
    Page page;
    bool oldest_first; // rather than busiest
    char world[MAX_NAME_SIZE + 1];
    int first_world, first_client; // that are shown
} View;

void view_draw(View *view, Canvas *canvas, Box box, Datum report);

// The height at which view_draw leaves nothing out.
int view_height(Datum report, int width);

// Goes down the page's list, or up it, by so many rows. That chooses a world, or scrolls the clients.
void view_move(View *view, msgpack_zone *zone, Datum report, int rows);
