// A line on standard error that says how long work is going. It shows only on a terminal, and only once the work has
// taken long enough to be noticed. Every function takes NULL, and then does nothing.
#pragma once

#include <stddef.h>

typedef struct Progress Progress;

// Returns NULL if nobody is watching.
Progress *progress_begin(const char *stage);

// `stage` is a short constant, such as "Reading".
void progress_stage(Progress *progress, const char *stage);

// How much of the stage is done. It is cheap enough for an inner loop.
void progress_advance(Progress *progress, size_t done, size_t total);

// Wipes the line, and sets `*progress` to NULL.
void progress_end(Progress **progress);
