#include "clients/import/notes.h"

#include <stdarg.h>
#include <stdio.h>

enum { MAX_NOTES = 100 };

void notes_add(Notes *notes, size_t line, const char *format, ...) {
    if (notes->list.count == MAX_NOTES) {
        notes->untold++;
        return;
    }
    Note note = {.line = line};
    int lead = snprintf(note.text, sizeof note.text, "line %zu: ", line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note.text + lead, sizeof note.text - (size_t)lead, format, arguments);
    va_end(arguments);
    array_push(&notes->list, note);
    Note *place = &notes->list.items[notes->list.count - 1];
    for (; place > notes->list.items && place[-1].line > line; place--) place[0] = place[-1];
    *place = note;
}

void notes_free(Notes *notes) {
    array_free(&notes->list);
}
