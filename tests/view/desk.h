// The viewer's window on a private X server, with its camera 10 m along +Z from the origin.
#pragma once

#include "tests/view/pixels.h"

typedef struct {
    pid_t server, viewer;
} Desk;

// It returns once the window has its title. Both processes are killed if the test ends first.
Desk desk_open(void);
// The same with other flags in place of that camera's.
Desk desk_open_as(const char *title, const char *flags);
void desk_kill(Desk *desk);
// Fails the test unless the viewer then ends with status 0.
void desk_await_exit(Desk *desk);

// Runs xdotool.
void desk_do(const char *commands);
// To a place in metres from the origin.
void desk_point(double x, double y);

const Pixels *desk_pixels(void);
bool desk_title_is(const char *title);

// Sleeps briefly, and fails the test if this has gone on for too long.
void desk_wait(int *tries, const char *awaited);

#define AWAIT(condition)                                                                                               \
    for (int tries = 0; !(condition);) desk_wait(&tries, #condition)
