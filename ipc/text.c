#include "ipc/text.h"

#include <stdio.h>
#include <string.h>

size_t text_decode(const char *text, size_t length, uint32_t *character) {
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

bool text_is_utf8(const char *text, size_t length) {
    uint32_t character;
    for (size_t at = 0, size; at < length; at += size) {
        size = text_decode(text + at, length - at, &character);
        if (size == 0) return false;
    }
    return true;
}

// C0, DEL and C1; the line and paragraph separators with the bidirectional overrides; and the bidirectional isolates.
bool text_is_control(uint32_t character) {
    return character < 0x20 || (character >= 0x7f && character <= 0x9f) ||
           (character >= 0x2028 && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069);
}

enum { SHOWN_SIZE = 12 };

// Writes how the first character is shown, and returns how many bytes of the text that covers.
static size_t character_show(const char *text, size_t length, char shown[SHOWN_SIZE]) {
    uint32_t character = 0;
    size_t size = text_decode(text, length, &character);
    if (size > 0 && !text_is_control(character)) {
        memcpy(shown, text, size);
        shown[size] = '\0';
    } else if (size > 1) {
        snprintf(shown, SHOWN_SIZE, "\\u%04x", character);
    } else if (character == '\n' || character == '\r' || character == '\t') {
        snprintf(shown, SHOWN_SIZE, "\\%c", character == '\n' ? 'n' : character == '\r' ? 'r' : 't');
    } else {
        snprintf(shown, SHOWN_SIZE, "\\x%02x", (uint8_t)text[0]);
    }
    return size > 0 ? size : 1;
}

const char *text_escape(const char *text, size_t length, char *out, size_t size) {
    static const char ellipsis[] = "...";
    size_t written = 0, cut = 0;
    for (size_t at = 0; at < length;) {
        char shown[SHOWN_SIZE];
        at += character_show(text + at, length - at, shown);
        size_t shown_length = strlen(shown);
        if (written + shown_length >= size) {
            memcpy(out + cut, ellipsis, sizeof ellipsis);
            return out;
        }
        memcpy(out + written, shown, shown_length + 1);
        written += shown_length;
        if (written + sizeof ellipsis <= size) cut = written;
    }
    out[written] = '\0';
    return out;
}

size_t base64_length(size_t size) {
    return (size + 2) / 3 * 4;
}

void base64_encode(const void *bytes, size_t size, char *out) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";
    const uint8_t *in = bytes;
    for (size_t at = 0; at < size; at += 3) {
        size_t left = size - at;
        uint32_t group = (uint32_t)in[at] << 16 | (left > 1 ? in[at + 1] << 8 : 0) | (left > 2 ? in[at + 2] : 0);
        for (size_t digit = 0; digit < 4; digit++) *out++ = digits[digit <= left ? group >> (18 - 6 * digit) & 63 : 64];
    }
}

static int base64_digit(char c) {
    if (c >= 'A' && c <= 'Z') return c - 'A';
    if (c >= 'a' && c <= 'z') return c - 'a' + 26;
    if (c >= '0' && c <= '9') return c - '0' + 52;
    return c == '+' ? 62 : c == '/' ? 63 : -1;
}

bool base64_decode(const char *text, size_t length, void *out, size_t *size) {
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
