// A world's distinct shapes, each with an id. A zeroed Library is empty.
#pragma once

#include "daemon/base/map.h"
#include "daemon/geometry/shape.h"

typedef struct {
    Shape *shape;
    uint64_t id;
    uint32_t uses; // by colliders and names
} LibraryEntry;

typedef struct {
    Array(LibraryEntry) entries;
    Map by_address, by_id, by_digest;
    uint64_t last_id;
    // The ids that shapes come with mean nothing here: they may have been given on a course that a restore undid.
    bool renumbers;
} Library;

// Counts one more use of this shape, or of an equal one that is already here, and returns that one.
// Unless the library renumbers, a shape that has been given an id, by a parent world or a file, keeps it if it can.
Shape *library_use(Library *library, Shape *shape);
// Takes back one use. The last removes the shape.
void library_release(Library *library, const Shape *shape);
// Of a shape that is here.
uint64_t library_id(const Library *library, const Shape *shape);
// Returns NULL for an id that is not here.
Shape *library_find(const Library *library, uint64_t id);
// It reuses the memory of `to`, and shares the shapes, which its size leaves out.
void library_copy(Library *to, const Library *from);
size_t library_bytes(const Library *library);
void library_free(Library *library);

bool shapes_equal(const Shape *a, const Shape *b);
