// How a value of each of the schema's types is written on a command line.
#pragma once

#include "clients/ctl/verb.h"

// The words after a verb, and how far they have been read.
typedef struct {
    Session *session;
    const Verb *verb;
    char **items;
    int at, count;
    bool flags_ended; // by "--"
} Words;

// The next word, unless it is a flag.
const char *words_peek(const Words *words);

// A negative number is no flag.
bool word_is_flag(const char *word);
bool word_to_number(const char *word, double *number);
bool word_to_switch(const char *word, bool *on);

// How many a vector, a rotation or the like has; otherwise 0.
uint32_t values_number_count(const SchemaType *type);
bool values_is_word_list(const SchemaType *type);

// What stands for a flag's value in the help: "X Y Z".
const char *values_label(msgpack_zone *zone, const SchemaType *type);

// Takes as many words as the type needs. Wrong ones end the run, with a complaint about `what`.
Datum values_read(Words *words, const SchemaType *type, const char *what);

// Adds the next word to a word list, which may be nil. As a flag's value, a word holds items between commas, or is
// empty.
Datum values_extend(Words *words, const SchemaType *type, const char *what, bool as_flag, Datum list);
