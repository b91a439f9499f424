// What an import tells its user about the things that it changed or left out.
#pragma once

#include "daemon/base/array.h"

typedef struct {
    size_t line;
    char text[768];
} Note;

// A zeroed list is empty.
typedef struct {
    Array(Note) list; // in the order of their lines
    uint32_t untold;  // those that came once the list was full
} Notes;

__attribute__((format(printf, 3, 4))) void notes_add(Notes *notes, size_t line, const char *format, ...);
void notes_free(Notes *notes);
