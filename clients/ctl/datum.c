#include "clients/ctl/datum.h"

#include "ipc/message.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void *zone_allocate(msgpack_zone *zone, size_t size) {
    // msgpack-c may align to less than a pointer needs.
    void *memory = zone ? msgpack_zone_malloc(zone, size + _Alignof(max_align_t)) : NULL;
    if (!memory) {
        fprintf(stderr, "%s: out of memory\n", program_invocation_short_name);
        exit(EXIT_FAILURE);
    }
    return memset((char *)memory + -(uintptr_t)memory % _Alignof(max_align_t), 0, size);
}

char *zone_format(msgpack_zone *zone, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = zone_allocate(zone, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

Datum datum_flag(bool flag) {
    return (Datum){MSGPACK_OBJECT_BOOLEAN, {.boolean = flag}};
}

Datum datum_integer(uint64_t integer) {
    return (Datum){MSGPACK_OBJECT_POSITIVE_INTEGER, {.u64 = integer}};
}

Datum datum_number(double number) {
    return (Datum){MSGPACK_OBJECT_FLOAT64, {.f64 = number}};
}

Datum datum_text(const char *text) {
    return (Datum){MSGPACK_OBJECT_STR, {.str = {(uint32_t)strlen(text), text}}};
}

Datum datum_numbers(msgpack_zone *zone, const double *numbers, uint32_t count) {
    Datum list = DATUM_LIST;
    for (uint32_t i = 0; i < count; i++) datum_append(zone, &list, datum_number(numbers[i]));
    return list;
}

void datum_put(msgpack_zone *zone, Datum *map, const char *key, Datum value) {
    msgpack_object_kv *entries = zone_allocate(zone, (map->via.map.size + 1) * sizeof *entries);
    uint32_t count = 0;
    for (uint32_t i = 0; i < map->via.map.size; i++)
        if (!message_equals(&map->via.map.ptr[i].key, key)) entries[count++] = map->via.map.ptr[i];
    if (!datum_is_nil(value)) entries[count++] = (msgpack_object_kv){datum_text(key), value};
    map->via.map = (msgpack_object_map){count, entries};
}

void datum_put_any(msgpack_zone *zone, Datum *map, const char *key, Datum value) {
    datum_put(zone, map, key, datum_flag(true));
    map->via.map.ptr[map->via.map.size - 1].val = value;
}

Datum datum_take(msgpack_zone *zone, Datum *map, const char *key) {
    Datum value = datum_get(*map, key);
    datum_put(zone, map, key, DATUM_NIL);
    return value;
}

Datum datum_pair(msgpack_zone *zone, const char *key, Datum value) {
    Datum map = DATUM_MAP;
    datum_put(zone, &map, key, value);
    return map;
}

// The room is four items, or else the count rounded up to a power of two.
void datum_append(msgpack_zone *zone, Datum *list, Datum item) {
    msgpack_object_array *array = &list->via.array;
    if (array->size == 0 || (array->size >= 4 && (array->size & (array->size - 1)) == 0)) {
        Datum *items = zone_allocate(zone, (array->size ? 2 * (size_t)array->size : 4) * sizeof *items);
        for (uint32_t i = 0; i < array->size; i++) items[i] = array->ptr[i];
        array->ptr = items;
    }
    array->ptr[array->size++] = item;
}

void datum_extend(msgpack_zone *zone, Datum *list, Datum items) {
    for (uint32_t i = 0; i < datum_count(items); i++) datum_append(zone, list, datum_at(items, i));
}

Datum datum_get(Datum map, const char *key) {
    const Datum *value = message_find(&map, key);
    return value ? *value : DATUM_NIL;
}

Datum datum_at(Datum list, uint32_t index) {
    return index < datum_count(list) ? list.via.array.ptr[index] : DATUM_NIL;
}

uint32_t datum_count(Datum list) {
    return list.type == MSGPACK_OBJECT_ARRAY ? list.via.array.size : 0;
}

bool datum_is_nil(Datum value) {
    return value.type == MSGPACK_OBJECT_NIL;
}

bool datum_is_true(Datum value) {
    return value.type == MSGPACK_OBJECT_BOOLEAN && value.via.boolean;
}

double datum_as_number(Datum value) {
    double number = 0;
    message_number(&value, &number);
    return number;
}

uint64_t datum_as_integer(Datum value) {
    uint64_t integer = 0;
    message_unsigned(&value, &integer);
    return integer;
}

const char *datum_as_text(msgpack_zone *zone, Datum value) {
    if (value.type != MSGPACK_OBJECT_STR) return "";
    return zone_format(zone, "%.*s", (int)value.via.str.size, value.via.str.ptr);
}

double datum_length(Datum list) {
    double length = 0;
    for (uint32_t i = 0; i < datum_count(list); i++) length = hypot(length, datum_as_number(datum_at(list, i)));
    return length;
}
