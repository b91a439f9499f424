// Writing MessagePack. A `put` writes one entry of a map: its key, then its value.
#pragma once

#include "schemas/schema.h"

void pack_text(msgpack_packer *out, Text text);
void pack_string(msgpack_packer *out, const char *string);
void pack_floats(msgpack_packer *out, const float *numbers, uint32_t count);
// The error map: code, message and, if one is at fault, field. The message begins with the field.
void pack_refusal(msgpack_packer *out, const Refusal *refusal);

void put_nil(msgpack_packer *out, const char *key);
void put_flag(msgpack_packer *out, const char *key, bool flag);
void put_integer(msgpack_packer *out, const char *key, uint64_t integer);
void put_number(msgpack_packer *out, const char *key, double number);
void put_float(msgpack_packer *out, const char *key, float number);
void put_floats(msgpack_packer *out, const char *key, const float *numbers, uint32_t count);
void put_numbers(msgpack_packer *out, const char *key, const double *numbers, uint32_t count);
// These three write nil for NULL or 0.
void put_text(msgpack_packer *out, const char *key, Text text);
void put_string(msgpack_packer *out, const char *key, const char *string);
void put_id(msgpack_packer *out, const char *key, uint64_t id);
// The items, or the entries, are to follow.
void put_list(msgpack_packer *out, const char *key, uint32_t count);
void put_map(msgpack_packer *out, const char *key, uint32_t count);
