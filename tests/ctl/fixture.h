// A paused daemon for atollctl to drive, and a connection of the test's own to see what it did.
#pragma once

#include "tests/import/shell.h"
#include "tests/support/daemon.h"

// With examples/yard.json loaded. Commands reach it through $ATOLL_SOCKET.
Daemon fixture_start(void);
// The same with another file of examples/.
Daemon fixture_start_with(const char *example);

// A number of body.get's result, such as "position.1".
double fixture_read(const Daemon *daemon, const char *body, const char *path);
