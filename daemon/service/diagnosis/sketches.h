// How each kind of debug line is drawn. A new kind needs a LineKind, its name in the schema, and a row of `sketches`.
#pragma once

#include "daemon/service/realm/realm.h"
#include "schemas/params_debug.h"

// Where lines go.
typedef struct {
    msgpack_packer *points; // as bare bytes
    Color *colors;          // with room for `limit`
    Position low, high;     // of the region
    uint32_t count, limit;
    uint32_t part; // how far a sketch has got with a large place, which it is given again until this is 0
    bool truncated;
    int64_t now;
} Canvas;

typedef struct {
    // How many places there are to look at, such as slots. That may change between any two of them.
    uint32_t (*places)(const Realm *realm);
    // Draws what is at one place, if anything, in a few microseconds at most.
    void (*draw)(Canvas *canvas, const Realm *realm, uint32_t place);
} Sketch;

extern const Sketch sketches[LINE_KINDS];
