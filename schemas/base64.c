#include "schemas/base64.h"

#include <string.h>

enum { NO_DIGIT = 0xff };

static size_t count_digits(const char *text, size_t length) {
    if (length == 0 || length % 4 != 0 || text[length - 1] != '=') return length;
    return length - 1 - (text[length - 2] == '=');
}

size_t base64_size(const char *text, size_t length) {
    return count_digits(text, length) * 3 / 4;
}

bool base64_decode(const char *text, size_t length, unsigned char *out, size_t *fault) {
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t digits[256];
    memset(digits, NO_DIGIT, sizeof digits);
    for (uint8_t digit = 0; digit < 64; digit++) digits[(unsigned char)alphabet[digit]] = digit;

    const unsigned char *letters = (const unsigned char *)text;
    size_t count = count_digits(text, length), at = 0;
    for (; count - at >= 4; at += 4, out += 3) {
        uint32_t a = digits[letters[at]], b = digits[letters[at + 1]];
        uint32_t c = digits[letters[at + 2]], d = digits[letters[at + 3]];
        if ((a | b | c | d) == NO_DIGIT) break;
        out[0] = (unsigned char)(a << 2 | b >> 4);
        out[1] = (unsigned char)(b << 4 | c >> 2);
        out[2] = (unsigned char)(c << 6 | d);
    }
    // The last group, if it is short, or the one with a wrong letter. Each digit but its first ends a byte.
    for (uint32_t bits = 0; at < count; at++) {
        *fault = at;
        if (digits[letters[at]] == NO_DIGIT) return false;
        bits = bits << 6 | digits[letters[at]];
        if (at % 4 != 0) *out++ = (unsigned char)(bits >> (6 - 2 * (at % 4)));
    }
    return count % 4 != 1;
}
