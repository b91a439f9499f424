// The long arrays of a scene, as JSON holds them: a string of printable ASCII without escapes, a list of numbers, or a
// list of such lists. These go straight to MessagePack, since a general parser takes ten times the time and the memory.
#pragma once

#include <msgpack.h>

enum { JSON_BULK_MIN_LENGTH = 1024, JSON_BULK_DEPTH = 2 };

typedef struct {
    const char *text;
    size_t length; // 0 if it is none
    size_t items;  // of a list
} JsonBulk;

// The long array that `text` begins with. Anything else, malformed or merely unusual, is none.
JsonBulk json_bulk_find(const char *text, size_t size);

void json_bulk_pack(const JsonBulk *bulk, msgpack_packer *packer);

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}
