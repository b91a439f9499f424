// UTF-8. It is all here, so that ipc/ and libatoll can use it without linking the schemas.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Reads one character, and returns its length in bytes, or 0 if the text does not begin with valid UTF-8.
static inline size_t text_decode(const char *text, size_t length, uint32_t *character) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000}; // anything less has a shorter form
    const uint8_t *bytes = (const uint8_t *)text;
    if (length == 0) return 0;
    if (bytes[0] < 0x80) {
        *character = bytes[0];
        return 1;
    }
    size_t size = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8 || size > length) return 0;
    uint32_t code = bytes[0] & (0x7fU >> size);
    for (size_t index = 1; index < size; index++) {
        if ((bytes[index] & 0xc0) != 0x80) return 0;
        code = code << 6 | (bytes[index] & 0x3f);
    }
    if (code < smallest[size] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) return 0;
    *character = code;
    return size;
}

static inline bool text_is_utf8(const char *text, size_t length) {
    uint32_t character;
    for (size_t at = 0, size; at < length; at += size) {
        size = text_decode(text + at, length - at, &character);
        if (size == 0) return false;
    }
    return true;
}

// Whether a terminal would act on the character rather than show it.
// C0, DEL and C1; the line and paragraph separators with the bidirectional overrides; and the bidirectional isolates.
static inline bool text_is_control(uint32_t character) {
    return character < 0x20 || (character >= 0x7f && character <= 0x9f) ||
           (character >= 0x2028 && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069);
}
