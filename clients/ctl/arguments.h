// Sorts the words of a command line into flags and places.
#pragma once

#include "clients/ctl/verb.h"

typedef struct {
    bool help, version, has_timeout;
} Requests;

// Reads the flags that every verb takes, wherever they are, and removes them from the words.
Requests arguments_take_global(Session *session, char **words, int *count);

// A map from field names to the values that the words after the verb give. Wrong usage ends the run.
Datum arguments_read(Session *session, const Verb *verb, char **items, int count);
