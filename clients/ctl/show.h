// Values as people read them. All that these print or return is safe for a terminal.
#pragma once

#include "clients/ctl/session.h"

// A number to 4 decimals without trailing zeros, a vector as "0 5 0", nil as "-", and a map as JSON.
const char *show_value(msgpack_zone *zone, Datum value);
const char *show_member(msgpack_zone *zone, Datum map, const char *key);

// As show_value, but a map is "mode hard, strength 60".
const char *show_record(msgpack_zone *zone, Datum value);

// As show_value, without a solver's last digits, for which a sentence has no use.
const char *show_rounded(msgpack_zone *zone, Datum value);

// So that a column printed with "%.3f" has no "-0.000".
double show_fixed(double number);
// The same for "%.1f".
double show_tenths(double number);

// "1 body", "3 bodies".
const char *show_count(msgpack_zone *zone, uint64_t count, const char *one, const char *many);

void show_json(Session *session, Datum value);

// A line for each member of a method's result, with its unit. Lists that are empty, or of records, are left out.
void show_result(Session *session, const char *method, Datum result);
void show_fields(Session *session, const SchemaType *record, Datum result);

// Prints a line from a template (see Verb.says), with values from the first of the maps that has each.
void show_sentence(Session *session, const char *template, const Datum *maps, int map_count);

// Its name, or else its id.
const char *show_body(msgpack_zone *zone, Datum name, Datum id);

typedef struct {
    const char *heading, *key;
    char alignment;     // l or r; m for a number or a vector, to 3 decimals
    const char *or_key; // stands in where `key` is nil, as an id does for a name
} Column;

// A table with a row for each map in a list. The columns end with one that has no heading. For an empty list it prints
// nothing, and returns false.
bool show_rows(msgpack_zone *zone, Datum list, const Column *columns);

// Says how many of `count` the list did not hold, if any.
void show_remainder(uint64_t count, Datum list);

// One member of a report, or all of it if `name` is nil. A name that it lacks ends the run.
Datum show_pick(Session *session, Datum report, Datum name);
// Prints the result, and returns true, if the arguments picked a `field`.
bool show_picked(Session *session, Datum arguments, Datum result);
