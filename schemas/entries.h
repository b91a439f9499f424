// An array with an item for each entry of a batch, or one item for all. Any entry can be read by itself, on any thread,
// and is checked and normalized just as a lone value is.
//
// It is a list of items, one flat list of their numbers, little-endian `bin`, or that in base64. Packed, a vector is
// three float64, a reference is a uint64 and an integer a uint32; all other numbers are float32.
#pragma once

#include "schemas/schema.h"

typedef struct {
    const SchemaType *type;       // of an item: a number, an integer, a vector, a direction, a rotation or a reference
    const msgpack_object *object; // NULL if it was left out
    const char *field;
    uint32_t count;
} Entries;

// Checks the array's form and length, in constant time.
bool entries_open(Entries *entries, const Value *given, const SchemaType *type, const char *field, Refusal *refusal);

// It leaves `out` alone if the array was left out. A reference that is nil reads as the id 0.
bool entries_read(const Entries *entries, uint32_t index, Value *out, Refusal *refusal);

// Puts the place of an entry's item in front of a refusal's path, and returns false.
bool entries_blame(const Entries *entries, uint32_t index, Refusal *refusal);
