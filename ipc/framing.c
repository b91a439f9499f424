#include "ipc/framing.h"

#include <stdbool.h>
#include <stdio.h>

// What a first byte from 0xc0 to 0xdf says about the rest of its value.
typedef struct {
    uint8_t head;        // bytes before the payload or the children; 0 for the one byte that is never used
    uint8_t length_size; // of a big-endian length, after the first byte
    uint8_t children;    // for each unit of that length; 0 if it counts bytes
} Format;

enum { FIRST_FORMAT = 0xc0 };

static const Format FORMATS[32] = {
    {1, 0, 0}, {0, 0, 0}, {1, 0, 0}, {1, 0, 0},              // nil, unused, false, true
    {2, 1, 0}, {3, 2, 0}, {5, 4, 0},                         // bin
    {3, 1, 0}, {4, 2, 0}, {6, 4, 0},                         // ext
    {5, 0, 0}, {9, 0, 0},                                    // float
    {2, 0, 0}, {3, 0, 0}, {5, 0, 0}, {9, 0, 0},              // uint
    {2, 0, 0}, {3, 0, 0}, {5, 0, 0}, {9, 0, 0},              // int
    {3, 0, 0}, {4, 0, 0}, {6, 0, 0}, {10, 0, 0}, {18, 0, 0}, // fixext
    {2, 1, 0}, {3, 2, 0}, {5, 4, 0},                         // str
    {3, 2, 1}, {5, 4, 1},                                    // array
    {3, 2, 2}, {5, 4, 2},                                    // map
};

typedef struct {
    uint64_t size; // without its children
    uint64_t children;
    bool container;
} Value;

static FramingStatus value_read(const uint8_t *bytes, size_t size, Value *value) {
    uint8_t first = bytes[0];
    *value = (Value){.size = 1};
    if (first < 0x80 || first >= 0xe0) return FRAMING_COMPLETE; // fixint
    if (first < 0xa0) {                                         // fixmap, then fixarray
        value->children = (uint64_t)(first & 0x0f) << (first < 0x90);
        value->container = true;
        return FRAMING_COMPLETE;
    }
    if (first < FIRST_FORMAT) { // fixstr
        value->size += first & 0x1f;
        return FRAMING_COMPLETE;
    }
    Format format = FORMATS[first - FIRST_FORMAT];
    if (format.head == 0) return FRAMING_MALFORMED;
    if (size <= format.length_size) return FRAMING_INCOMPLETE;
    uint64_t length = 0;
    for (int index = 1; index <= format.length_size; index++) length = length << 8 | bytes[index];
    value->container = format.children > 0;
    value->size = format.head + (value->container ? 0 : length);
    value->children = length * format.children;
    return FRAMING_COMPLETE;
}

FramingStatus framing_scan(Framing *framing, const FramingLimits *limits, const char *bytes, size_t size) {
    do {
        if (framing->size == size) return FRAMING_INCOMPLETE;
        Value value;
        FramingStatus status = value_read((const uint8_t *)bytes + framing->size, size - framing->size, &value);
        if (status != FRAMING_COMPLETE) return status;
        if (value.container) {
            if (framing->depth >= limits->depth || framing->depth >= FRAMING_MAX_DEPTH) return FRAMING_TOO_DEEP;
            if (value.children > limits->elements - framing->elements || value.children > UINT32_MAX)
                return FRAMING_TOO_MANY;
        }
        // Each child takes a byte at least.
        if (value.size + value.children > limits->bytes - framing->size) return FRAMING_TOO_LONG;
        if (value.size > size - framing->size) return FRAMING_INCOMPLETE;

        framing->size += value.size;
        if (value.children > 0) {
            framing->elements += value.children;
            framing->remaining[framing->depth++] = (uint32_t)value.children;
        } else {
            while (framing->depth > 0 && --framing->remaining[framing->depth - 1] == 0) framing->depth--;
        }
    } while (framing->depth > 0);
    return FRAMING_COMPLETE;
}

const char *framing_code(FramingStatus fault) {
    return fault == FRAMING_MALFORMED || fault == FRAMING_TRUNCATED ? "bad_request" : "limit";
}

const char *framing_explain(FramingStatus fault, const FramingLimits *limits, char *text, size_t size) {
    switch (fault) {
    case FRAMING_TOO_LONG: snprintf(text, size, "the message is over the limit of %zu bytes", limits->bytes); break;
    case FRAMING_TOO_DEEP: snprintf(text, size, "the message nests deeper than %u levels", limits->depth); break;
    case FRAMING_TOO_MANY:
        snprintf(text, size, "the message is over the limit of %zu values; send long arrays of numbers as bin",
                 limits->elements);
        break;
    case FRAMING_NO_MEMORY: snprintf(text, size, "there is not enough free memory for so long a message"); break;
    case FRAMING_TRUNCATED: snprintf(text, size, "the input ends in the middle of a message"); break;
    default: snprintf(text, size, "the message is not valid MessagePack"); break;
    }
    return text;
}
