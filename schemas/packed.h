// Long arrays of triples. Each may come as a list of [x, y, z] lists, as one flat list, as little-endian `bin`, or as
// that in base64. Points are float32, and indices uint32.
#pragma once

#include "schemas/schema.h"

// Checks the array's form and length, in constant time.
bool packed_check(const SchemaType *type, const msgpack_object *value, Refusal *refusal);

// The triples in an array that has passed that check.
uint32_t packed_count(const msgpack_object *value);

// Checks each number, and writes it to `out`: 12 bytes a triple.
bool packed_read(const SchemaType *type, const msgpack_object *value, void *out, Refusal *refusal);
