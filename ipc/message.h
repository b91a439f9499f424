// Small conveniences on msgpack-c. The readers take NULL for a value that is absent, so look-ups can be chained.
#pragma once

#include "ipc/framing.h"

#include <msgpack.h>
#include <stdbool.h>

// Whether bytes are exactly one value, within the default limits: FRAMING_COMPLETE, or a fault.
FramingStatus message_check(const char *bytes, size_t size);

// Decodes them after that check. The value points into both `zone` and `bytes`.
FramingStatus message_decode(const char *bytes, size_t size, msgpack_zone *zone, msgpack_object *value);

// The value under `key`, or NULL if there is none or `map` is no map.
const msgpack_object *message_find(const msgpack_object *map, const char *key);

// Whether the value is a str or a bin of exactly this text.
bool message_equals(const msgpack_object *value, const char *text);

// These return false, and leave the result alone, if the value is of another type.
bool message_number(const msgpack_object *value, double *number); // any integer or float, finite or not
bool message_unsigned(const msgpack_object *value, uint64_t *number);
bool message_bool(const msgpack_object *value, bool *truth);

// Copies a str or a bin as a C string, cut between characters if it does not fit. Any other value gives "" and false.
bool message_copy_text(const msgpack_object *value, char *text, size_t size);

void message_pack_string(msgpack_packer *packer, const char *text);
void message_pack_text(msgpack_packer *packer, const char *text, size_t length);
void message_pack_bool(msgpack_packer *packer, bool truth);
