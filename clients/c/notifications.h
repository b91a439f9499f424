// The notifications that came while a client waited for replies, and the one that its user has.
#pragma once

#include "clients/c/backlog.h"

// It starts as zeros.
typedef struct {
    Backlog kept;
    bool dropped;

    msgpack_sbuffer shown; // the method, terminated, and then the params
    char *shown_json;
} Notifications;

// It passes over any other message.
void notifications_keep(Notifications *notifications, AtollBytes message);
void notifications_free(Notifications *notifications);
