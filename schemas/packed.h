// Long arrays. Each may come as a list of lists, as one flat list, as little-endian `bin`, or as that in base64.
// An item of KIND_POINTS is three float32, of KIND_INDICES three uint32, of KIND_FLOATS one float32, and of KIND_BYTES
// one uint8. The inner lists are triples for the first two, and rows of any one length for the others.
#pragma once

#include "schemas/schema.h"

// Checks the array's form and length, in constant time.
bool packed_check(const SchemaType *type, const msgpack_object *value, Refusal *refusal);

// The items in an array that has passed that check.
uint32_t packed_count(const SchemaType *type, const msgpack_object *value);

// The length of its first inner list, or 0 if it has none.
uint32_t packed_row_length(const msgpack_object *value);

size_t packed_item_size(const SchemaType *type);
uint32_t packed_numbers_per_item(const SchemaType *type);

// Checks one number of a list, and writes it as number `at` of `out`, which need not be aligned.
bool packed_read_number(const SchemaType *type, const msgpack_object *value, void *out, size_t at, Refusal *refusal);

// Checks each number, and writes the items to `out`.
bool packed_read(const SchemaType *type, const msgpack_object *value, void *out, Refusal *refusal);
