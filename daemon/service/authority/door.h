// Connections as they come and are turned away.
#pragma once

#include "daemon/service/host.h"

// Gives a new caller the role that its credentials allow, or refuses its connection.
void door_greet(Service *service, Caller *caller);

// Logs why the daemon is closing a connection.
void door_note_closing(Service *service, const Caller *caller, const char *reason);
