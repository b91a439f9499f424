// Solids, sorted so that each pass draws each model once.
#pragma once

#include "clients/view/draw/gl.h"
#include "clients/view/draw/view.h"
#include "clients/view/picture.h"
#include "daemon/base/map.h"

// Before these comes a pass for each cascade.
enum { PASS_OPAQUE = CASCADES, PASS_TRANSLUCENT, PASS_COUNT };

typedef struct {
    uint64_t serial; // of its mesh; 0 for a built-in model
    uint64_t edition;
    bool used; // in this picture
    GLuint layout, buffers[2];
    GLsizei index_count;
    Array(Instance) instances[PASS_COUNT];
} Batch;

typedef struct {
    Array(Batch) list; // the built-in models come first
    Map by_serial;
    GLuint instance_buffer;
} Batches;

void batches_open(Batches *batches);
void batches_close(Batches *batches);
void batches_fill(Batches *batches, const Picture *picture, const View *view);
// With the program that is in use.
void batches_draw(const Batches *batches, int pass);
