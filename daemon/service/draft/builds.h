// The hulls, meshes and heightfields of one command, built ahead of it on any thread. A zeroed Builds is empty.
#pragma once

#include "daemon/base/map.h"
#include "daemon/geometry/shape.h"
#include "schemas/schema.h"

typedef struct {
    Shape *shape; // or NULL, and then the rest says why
    RefusalCode code;
    char *field, *message;
} Build;

typedef struct {
    Array(Build) builds;
    Map of_object, of_digest;
    Map dropped; // triangles, by object: meshes that differ only in those share a build
} Builds;

// Whether there is one of those anywhere in these params.
bool builds_needed(const msgpack_object *params);
void builds_run(Builds *builds, const msgpack_object *params);
void builds_free(Builds *builds);

// Lends the shape that was built from this map, or refuses.
Shape *builds_get(const Builds *builds, const msgpack_object *shape, Refusal *refusal);
uint32_t builds_dropped_triangles(const Builds *builds, const msgpack_object *shape);
