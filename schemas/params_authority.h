// What the methods of methods_authority.c are decoded into, and their limits.
#pragma once

#include "schemas/schema.h"

enum {
    MAX_QUEUED_COMMANDS = 1 << 16, // in a world
    MAX_QUEUED_BYTES = 16 << 20,
    MAX_QUEUED_COMMAND_SIZE = 1 << 20,
    MAX_LISTED_COMMANDS = 256,
    MAX_REMEMBERED_OUTCOMES = 4096,
    MAX_GRANTED_OBJECTS = 4096, // in a world
    MAX_HOOKS = 64,             // on a world
};

typedef struct {
    Value before, after, deadline;
} HookParams;

// Of authority.grant and authority.revoke.
typedef struct {
    Value connection, bodies, rigs;
} GrantParams;

typedef struct {
    Value bodies, rigs, joints, drives, queued;
} StopParams;
