// Why a command was refused. The path of the field at fault is built on the way out, so success pays nothing for it.
#pragma once

#include "schemas/names.h"

typedef enum {
    REFUSED_BAD_REQUEST,
    REFUSED_UNKNOWN_METHOD,
    REFUSED_INVALID,
    REFUSED_NOT_FOUND,
    REFUSED_EXISTS,
    REFUSED_DENIED,
    REFUSED_STALE,
    REFUSED_LIMIT,
    REFUSED_IO,
} RefusalCode;

typedef struct {
    RefusalCode code;
    char field[256]; // such as "scene.bodies[12].shape.radius", or empty
    char message[512];
} Refusal;

// As on the wire: "not_found".
const char *refusal_code_name(RefusalCode code);

// These all return false, for `return refuse(...)`. `field` may be NULL.
__attribute__((format(printf, 4, 5))) bool refuse(Refusal *refusal, RefusalCode code, const char *field,
                                                  const char *format, ...);
// Puts a field's name, or a list's index, in front of the path.
bool refusal_within(Refusal *refusal, const char *field);
bool refusal_at(Refusal *refusal, uint32_t index);
