// Standard base64, on one line. Encoding is inline, so that ipc/ and libatoll need not link the schemas.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline size_t base64_length(size_t size) {
    return (size + 2) / 3 * 4;
}

// Writes exactly base64_length(size) characters, and no terminator.
static inline void base64_encode(const void *bytes, size_t size, char *out) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";
    const uint8_t *in = bytes;
    for (size_t at = 0; at < size; at += 3) {
        size_t left = size - at;
        uint32_t group = (uint32_t)in[at] << 16 | (left > 1 ? in[at + 1] << 8 : 0) | (left > 2 ? in[at + 2] : 0);
        for (size_t digit = 0; digit < 4; digit++) *out++ = digits[digit <= left ? group >> (18 - 6 * digit) & 63 : 64];
    }
}

// How many bytes the text stands for, if it is sound. Padding is optional.
size_t base64_size(const char *text, size_t length);

// Writes that many, or else sets `fault` to the place of the first letter that is wrong.
bool base64_decode(const char *text, size_t length, unsigned char *out, size_t *fault);
