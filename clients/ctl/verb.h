// The verbs, as a table. A verb's arguments are fields: its own, and the params of its method. Those that it does not
// take by position are its flags, so a new param in the schema is a new flag, with its help.
#pragma once

#include "clients/ctl/session.h"

enum { VERB_MAX_PLACES = 3, VERB_MAX_ALIASES = 3, VERB_MAX_SUPPLIED = 3 };

typedef struct {
    const char *field;
    const char *label; // in brackets if it may be left out
} Place;

typedef struct {
    const char *name; // one word or two
    const char *aliases[VERB_MAX_ALIASES];
    const char *group; // a heading in the help, on the first verb under it
    const char *summary;
    const char *details; // or NULL
    const char *examples;

    Place places[VERB_MAX_PLACES];
    const char *method;                      // or NULL
    const SchemaField *fields;               // ends with one that has no name; or NULL
    const char *supplied[VERB_MAX_SUPPLIED]; // params of the method that `run` fills in, and that are no flags
    bool passes_flags;                       // flags that it does not know go into its last place
    bool needs_change;                       // naming what to change is not enough
    bool patient;                            // its work has no bound, so it has no timeout unless it is given one

    // Does the work, and gives what --json prints. Without it, the arguments go to `method`.
    Datum (*run)(Session *session, Datum arguments);
    bool prints; // `run` has printed all that there is

    // What people see: `show`, or else the sentence `says`. In that, {key} stands for a value from the result, the
    // arguments, or what the method `then` says afterwards; and {key?this|that} chooses by one.
    void (*show)(Session *session, Datum arguments, Datum result);
    const char *then;
    const char *says;
} Verb;

// It starts zeroed.
typedef struct {
    uint32_t table, row;
} VerbWalk;

// Every verb in turn, in the order of the help; then NULL.
const Verb *verb_next(VerbWalk *walk);

// The verb that the words begin with, and how many of them name it; or NULL.
const Verb *verb_find(char *const *words, int count, int *used);

// Its own fields, then its method's. NULL after the last.
const SchemaField *verb_field(const Verb *verb, uint32_t index);
// Its own field hides its method's of the same name.
const SchemaField *verb_field_named(const Verb *verb, const char *name);
const SchemaField *verb_place_field(const Verb *verb, int place);
// Whether it is not taken by position, supplied or hidden.
bool verb_field_is_flag(const Verb *verb, const SchemaField *field);
bool verb_field_is_own(const Verb *verb, const SchemaField *field);

// "impulse BODY X Y Z"
const char *verb_usage(msgpack_zone *zone, const Verb *verb);
// "--keep-velocity"
const char *field_flag(msgpack_zone *zone, const SchemaField *field);

void verb_perform(Session *session, const Verb *verb, Datum arguments);
