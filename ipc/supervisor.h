// The two conventions by which systemd starts a daemon: it passes a socket, and is told when the daemon is ready.
#pragma once

#include "ipc/socket.h"

// Whether $LISTEN_PID names this process.
bool supervisor_passed_socket(void);

// Takes over that socket. Its file stays the supervisor's, so listener_close leaves it.
bool supervisor_take_socket(Listener *listener, SocketError *error);

// Sends a state such as "READY=1" to $NOTIFY_SOCKET, if that is set. Returns false, with errno, if it cannot.
bool supervisor_notify(const char *state);
