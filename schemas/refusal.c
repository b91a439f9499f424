#include "schemas/refusal.h"

#include <stdarg.h>
#include <stdio.h>

const char *refusal_code_name(RefusalCode code) {
    static const char *const names[] = {"bad_request", "unknown_method", "invalid", "not_found", "exists",
                                        "denied",      "stale",          "limit",   "io"};
    return names[code];
}

bool refuse(Refusal *refusal, RefusalCode code, const char *field, const char *format, ...) {
    refusal->code = code;
    refusal->field[0] = '\0';
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(refusal->message, sizeof refusal->message, format, arguments);
    va_end(arguments);
    return field && refusal_within(refusal, field);
}

bool refusal_within(Refusal *refusal, const char *field) {
    size_t inner = strlen(refusal->field), outer = strlen(field);
    size_t dot = inner > 0 && refusal->field[0] != '[';
    if (outer + dot + inner >= sizeof refusal->field) return false;
    memmove(refusal->field + outer + dot, refusal->field, inner + 1);
    for (size_t i = 0; i < outer; i++) refusal->field[i] = field[i];
    if (dot) refusal->field[outer] = '.';
    return false;
}

bool refusal_at(Refusal *refusal, uint32_t index) {
    char subscript[16];
    snprintf(subscript, sizeof subscript, "[%u]", index);
    return refusal_within(refusal, subscript);
}
