// Standard base64. It is all here, so that ipc/ and libatoll can use it without linking the schemas.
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

static inline int base64_digit(char c) {
    if (c >= 'A' && c <= 'Z') return c - 'A';
    if (c >= 'a' && c <= 'z') return c - 'a' + 26;
    if (c >= '0' && c <= '9') return c - '0' + 52;
    return c == '+' ? 62 : c == '/' ? 63 : -1;
}

// `out` needs room for length / 4 * 3 + 2 bytes. Padding is optional. Returns false if the text is not base64.
static inline bool base64_decode(const char *text, size_t length, void *out, size_t *size) {
    if (length % 4 == 0 && length > 0 && text[length - 1] == '=') length -= text[length - 2] == '=' ? 2 : 1;
    if (length % 4 == 1) return false;
    uint8_t *bytes = out;
    size_t count = 0;
    uint32_t bits = 0, bit_count = 0;
    for (size_t at = 0; at < length; at++) {
        int digit = base64_digit(text[at]);
        if (digit < 0) return false;
        bits = bits << 6 | (uint32_t)digit;
        bit_count += 6;
        if (bit_count < 8) continue;
        bit_count -= 8;
        bytes[count++] = (uint8_t)(bits >> bit_count);
    }
    *size = count;
    return true;
}
