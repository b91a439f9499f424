// Values as people read them. All that these print or return is safe for a terminal.
#pragma once

#include "clients/ctl/session.h"

// A number to 4 decimals without trailing zeros, a vector as "0 5 0", nil as "-", and a map as JSON.
const char *show_value(msgpack_zone *zone, Datum value);
const char *show_member(msgpack_zone *zone, Datum map, const char *key);

// So that a column printed with "%.3f" has no "-0.000".
double show_fixed(double number);

// "1 body", "3 bodies".
const char *show_count(msgpack_zone *zone, uint64_t count, const char *one, const char *many);

void show_json(Session *session, Datum value);

// A line for each member of a method's result, with its unit.
void show_result(Session *session, const char *method, Datum result);

// Prints a line from a template (see Verb.says), with values from the first of the maps that has each.
void show_sentence(Session *session, const char *template, const Datum *maps, int map_count);
