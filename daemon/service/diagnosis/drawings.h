// The lines and spheres that clients have drawn in a world. They are no part of its state.
#pragma once

#include "daemon/base/array.h"
#include "daemon/base/vec.h"

typedef struct {
    uint8_t red, green, blue, alpha;
} Color;

// A line or, if it has a radius, a sphere about `from`.
typedef struct {
    Position from, to;
    float radius;
    Color color;
    int64_t end;   // by clock_now
    uint64_t name; // the hash of its drawing's, or 0
} Mark;

typedef struct {
    Array(Mark) marks; // oldest first
    int64_t first_end; // none ends sooner
} Sheet;

// Connections without authority share a sheet of their own, so that they cannot erase or crowd out the others' marks.
typedef struct {
    Sheet authority, lesser;
} Drawings;

// Erases the marks that have ended, and those of this name unless it is 0.
void sheet_erase(Sheet *sheet, uint64_t name, int64_t now);
// Adds up to `most` marks, and returns how many of the oldest it dropped to keep within that.
uint32_t sheet_add(Sheet *sheet, const Mark *marks, uint32_t count, uint32_t most);
void drawings_free(Drawings *drawings);
