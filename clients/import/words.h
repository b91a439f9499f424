// Walks the words of a text format, line by line. A `#` starts a comment, and a final backslash joins two lines.
#pragma once

#include "clients/import/bytes.h"
#include "daemon/base/vec.h"
#include "schemas/refusal.h"

typedef struct {
    const char *at, *end;
    size_t line;
    char word[128]; // the latest one, cut to fit
} Words;

// Turns the no-break spaces of text that was pasted from a page into plain ones.
Words words_start(Bytes *text);

// Returns false at the end of the line, and stays there.
bool words_next(Words *words);

// What is left of the line, as a name: it may hold blanks, and a `#` that does not stand alone.
Text words_rest(Words *words);

// Skips what is left of the line. Returns false at the end of the text.
bool words_next_line(Words *words);

// Whether the latest word is this one, in any letter case.
bool words_match(const Words *words, const char *word);

// Reads the next three words as finite coordinates. A decimal comma counts as a point.
bool words_point(Words *words, Position *point, Problem *problem);
