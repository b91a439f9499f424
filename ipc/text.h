// Users' text, and bytes as text.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Makes text safe for a terminal or a log: control characters, those that reorder text, and bytes that are not UTF-8
// become \n, \x1b, \u202e and the like. What does not fit in `size` (at least 4) ends in "...". Returns `out`.
const char *text_escape(const char *text, size_t length, char *out, size_t size);

// Escapes a C string, for use within the enclosing block: printf("no body %s", TEXT_ESCAPED(name)).
#define TEXT_ESCAPED(text) text_escape(text, __builtin_strlen(text), (char[1024]){0}, 1024)

// Reads one character, and returns its length in bytes, or 0 if the text does not begin with valid UTF-8.
size_t text_decode(const char *text, size_t length, uint32_t *character);
bool text_is_utf8(const char *text, size_t length);

// Whether a terminal would act on the character rather than show it.
bool text_is_control(uint32_t character);

// Standard base64. Encoding writes exactly base64_length(size) characters, and no terminator.
size_t base64_length(size_t size);
void base64_encode(const void *bytes, size_t size, char *out);

// `out` needs room for length / 4 * 3 + 2 bytes. Padding is optional. Returns false if the text is not base64.
bool base64_decode(const char *text, size_t length, void *out, size_t *size);
