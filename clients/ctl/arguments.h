// From the words of a command line to values.
#pragma once

#include "clients/ctl/verb.h"

typedef struct {
    bool help, version, has_timeout;
} Requests;

// Reads the flags that every verb takes, wherever they are, and removes them from the words.
Requests arguments_take_global(Session *session, char **words, int *count);

// A map from field names to the values that the words after the verb give. Wrong usage ends the run.
Datum arguments_read(Session *session, const Verb *verb, char **words, int count);

// Ends the run with the nearest flag that the verb takes. `verb` may be NULL.
_Noreturn void arguments_refuse_flag(Session *session, const Verb *verb, const char *word);

// Ends the run with a complaint, and the verb's usage.
_Noreturn void arguments_refuse(Session *session, const Verb *verb, const char *complaint);

// What stands for a flag's value in the help: "X Y Z".
const char *arguments_label(msgpack_zone *zone, const SchemaType *type);

// A negative number is no flag.
bool arguments_is_flag(const char *word);
