// Invents and changes values by the schema's tables, so that a new method or field is fuzzed as soon as it exists.
// Most of what it makes is valid, and names things that the input has made.
#pragma once

#include "daemon/base/array.h"
#include "tests/fuzz/support/fuzz.h"
#include "tests/fuzz/support/node.h"

// What a name is the name of: an index into a table of words.
typedef uint32_t Topic;

typedef struct {
    Topic topic;
    Text name;
} KnownName;

typedef struct {
    Random *random;
    msgpack_zone *zone;
    bool wild; // its numbers are at the far ends of their ranges
    KnownName names[256];
    uint32_t name_count;
} Inventor;

// Where a value goes.
typedef struct {
    const SchemaType *type;
    const char *field;
    Topic topic;
} Slot;

Slot slot_of_params(const SchemaMethod *method);
Slot slot_within(Slot outer, const SchemaType *type, const char *field);

// Learns the names that a value gives to things.
void inventor_learn(Inventor *inventor, Slot slot, const Node *node);

Node invent(Inventor *inventor, Slot slot);
// `[method, params]`.
Node invent_call(Inventor *inventor, const SchemaMethod *method);
const SchemaMethod *invent_method(Inventor *inventor);
// Adds or replaces one of a map's fields.
void invent_field(Inventor *inventor, Slot record, const SchemaField *field, Node *map);

// Makes one small change, somewhere within.
void inventor_change(Inventor *inventor, Slot slot, Node *node);

// Between the inventor's own files.
Node invent_name(Inventor *inventor, Topic topic);
Node invent_reference(Inventor *inventor, Topic topic);
bool field_suits(const SchemaType *record, const SchemaField *field, const Node *map);
