#include "ipc/text.h"

#include <stdio.h>
#include <string.h>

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
