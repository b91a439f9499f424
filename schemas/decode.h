// Checks of single values, shared by decode.c and packed.c.
#pragma once

#include "schemas/schema.h"

// Refuses a value of the wrong sort: "must be WANTED, not a map".
bool decode_mismatch(const char *wanted, const msgpack_object *value, Refusal *refusal);

bool decode_in_range(const SchemaType *type, double number, Refusal *refusal);
bool decode_number(const SchemaType *type, const msgpack_object *value, double *number, Refusal *refusal);
bool decode_integer(const SchemaType *type, const msgpack_object *value, uint64_t *integer, Refusal *refusal);
bool decode_name(const msgpack_object *value, Text *name, Refusal *refusal);

// A value of any kind but a record, a list or a table.
bool decode_leaf(const SchemaType *type, const msgpack_object *value, Value *out, Refusal *refusal);
