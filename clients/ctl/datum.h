// Params and results as MessagePack values in a zone. A map or a list that is built here starts as DATUM_MAP or
// DATUM_LIST. Readers take what is absent as nil, zero or "".
#pragma once

#include "schemas/schema.h"

typedef msgpack_object Datum;

#define DATUM_NIL ((Datum){.type = MSGPACK_OBJECT_NIL})
#define DATUM_MAP ((Datum){.type = MSGPACK_OBJECT_MAP})
#define DATUM_LIST ((Datum){.type = MSGPACK_OBJECT_ARRAY})

// Zeroed. Exhaustion ends the process.
void *zone_allocate(msgpack_zone *zone, size_t size);
__attribute__((format(printf, 2, 3))) char *zone_format(msgpack_zone *zone, const char *format, ...);

Datum datum_flag(bool flag);
Datum datum_integer(uint64_t integer);
Datum datum_number(double number);
Datum datum_text(const char *text); // lent
Datum datum_numbers(msgpack_zone *zone, const double *numbers, uint32_t count);

// These leave other copies of the map as they were. Putting nil removes the key, and taking gives what was there.
void datum_put(msgpack_zone *zone, Datum *map, const char *key, Datum value);
Datum datum_take(msgpack_zone *zone, Datum *map, const char *key);
// This one keeps a nil, which a few changes take as a removal.
void datum_put_any(msgpack_zone *zone, Datum *map, const char *key, Datum value);
// A map of one entry.
Datum datum_pair(msgpack_zone *zone, const char *key, Datum value);

void datum_append(msgpack_zone *zone, Datum *list, Datum item);
void datum_extend(msgpack_zone *zone, Datum *list, Datum items);

Datum datum_get(Datum map, const char *key);
Datum datum_at(Datum list, uint32_t index);
uint32_t datum_count(Datum list);
bool datum_is_nil(Datum value);
bool datum_is_true(Datum value);
double datum_as_number(Datum value);
uint64_t datum_as_integer(Datum value);
const char *datum_as_text(msgpack_zone *zone, Datum value);
// Of a vector.
double datum_length(Datum list);
