// A nested text file as a tree. It remembers what its reader has taken, so that the rest can be reported.
#pragma once

#include "clients/import/bytes.h"
#include "clients/import/notes.h"
#include "schemas/names.h"

#include <msgpack.h>

typedef struct Entry Entry;

// A block (an element, in XML), or one of a block's properties (its attributes). Kinds match in any letter case.
struct Entry {
    const char *kind;
    const char *value; // NULL for a block
    const char *name;  // of a block in braces, or NULL
    size_t line;
    bool taken;
    Entry *parent, *first, *last, *next;
};

typedef struct {
    msgpack_zone *zone;
    Entry *top; // a block around the whole file
    uint32_t count;
    bool is_xml;
} Outline;

// The two syntaxes. Free the outline even on failure.
bool outline_from_xml(Outline *outline, Bytes *file, Problem *problem);
bool outline_from_braces(Outline *outline, Bytes *file, Problem *problem);
void outline_free(Outline *outline);

// For the syntaxes. The first also decodes the file's text, and the second gives NULL at the limit.
bool outline_begin(Outline *outline, Bytes *file, Problem *problem);
Entry *outline_add(Outline *outline, Entry *parent, Text kind, size_t line, Problem *problem);
const char *outline_keep(Outline *outline, Text text);

// Adds a note for each kind of entry that was not taken, though its block was.
void outline_note_the_rest(const Outline *outline, Notes *notes);

bool entry_is(const Entry *entry, const char *kind);

// These take what they find. They give NULL if there is none, or if `parent` is NULL.
Entry *entry_block(Entry *parent, const char *kind);
Entry *entry_property(Entry *parent, const char *kind);
Entry *entry_next_of_kind(Entry *block);

#define EACH_BLOCK(block, parent, kind)                                                                                \
    for (Entry * (block) = entry_block(parent, kind); block; (block) = entry_next_of_kind(block))

// Leaves such blocks out, and all that is in them, with no note.
void entry_ignore(Entry *parent, const char *kind);

typedef struct {
    double low, high;
} Range;

// A property of exactly `count` numbers. If it is left out, `numbers` stay as they are.
bool entry_numbers(Entry *parent, const char *kind, int count, Range range, double *numbers, Problem *problem);

// As problem_set, after the entry's line.
__attribute__((format(printf, 3, 4))) bool entry_refuse(const Entry *entry, Problem *problem, const char *format, ...);
