// What the library's files share. Users include atoll.h alone.
#pragma once

#include "clients/c/atoll.h"

#include <msgpack.h>

// Fills in `error`, unless it is NULL, and returns `status`.
__attribute__((format(printf, 4, 5))) AtollStatus error_set(AtollError *error, AtollStatus status, const char *code,
                                                            const char *format, ...);
AtollStatus error_no_memory(AtollError *error);
AtollStatus error_disconnected(AtollError *error);

// By clock_now.
int64_t deadline_after(double timeout);

// Calls a method for the descriptor in its reply, which becomes the caller's. The result of the user's last call is
// left as it is.
AtollStatus client_call_for_descriptor(AtollClient *client, const char *method, AtollBytes params, int *descriptor,
                                       AtollError *error);

bool client_is_connected(const AtollClient *client);
