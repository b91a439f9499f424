// Users' text, and bytes as text.
#pragma once

#include "schemas/base64.h"
#include "schemas/utf8.h"

// Makes text safe for a terminal or a log: control characters, those that reorder text, and bytes that are not UTF-8
// become \n, \x1b, \u202e and the like. What does not fit in `size` (at least 4) ends in "...". Returns `out`.
const char *text_escape(const char *text, size_t length, char *out, size_t size);

// Escapes a C string, for use within the enclosing block: printf("no body %s", TEXT_ESCAPED(name)).
#define TEXT_ESCAPED(text) text_escape(text, __builtin_strlen(text), (char[1024]){0}, 1024)
