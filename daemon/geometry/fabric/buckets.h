// Points sorted into cubes, to find those near a place. Zero all but `size` for an empty one.
#pragma once

#include "daemon/base/map.h"
#include "daemon/geometry/fabric/pattern.h"

typedef struct {
    double size;       // of a cube. Every point, and every search, is within 2^20 of these of the origin.
    PointArray points; // in the order added
    Map last;          // the newest point in each cube
    IndexArray before; // the one before each in its cube, or NONE
} Buckets;

// Returns its index.
uint32_t buckets_add(Buckets *buckets, Vec3 point);
void buckets_free(Buckets *buckets);

// Replaces `found` with the points that are within `reach`.
void buckets_gather(const Buckets *buckets, Vec3 place, double reach, IndexArray *found);

// The nearest point that is within `reach`, or NONE.
uint32_t buckets_nearest(const Buckets *buckets, Vec3 place, double reach);

enum { KEY_BITS = 21, KEY_MIDDLE = 1 << (KEY_BITS - 1) };

// A point of a grid as one number. They rise by z, then y, then x.
static inline uint64_t key_from(int32_t x, int32_t y, int32_t z) {
    return (uint64_t)(z + KEY_MIDDLE) << 2 * KEY_BITS | (uint64_t)(y + KEY_MIDDLE) << KEY_BITS |
           (uint64_t)(x + KEY_MIDDLE);
}

static inline int32_t key_coordinate(uint64_t key, uint32_t axis) {
    return (int32_t)((key >> axis * KEY_BITS) % (1U << KEY_BITS)) - KEY_MIDDLE;
}

// Rounds down.
static inline int32_t whole_below(double value) {
    int32_t whole = (int32_t)value;
    return whole - (whole > value);
}
