// The notifications that came while a client waited for replies, and the one that its user has.
#pragma once

#include "clients/c/atoll.h"

#include <msgpack.h>

// It starts as zeros.
typedef struct {
    msgpack_sbuffer kept; // each message after its size, a size_t
    size_t taken;         // bytes at the start of `kept`
    bool dropped;

    msgpack_sbuffer shown; // the method, terminated, and then the params
    char *shown_json;
} Notifications;

// It passes over any other message.
void notifications_keep(Notifications *notifications, AtollBytes message);
void notifications_free(Notifications *notifications);
