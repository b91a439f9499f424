// Copies a container over another, whose memory it reuses; and tells how many bytes such a copy takes.
#pragma once

#include "daemon/base/graph.h"
#include "daemon/base/map.h"
#include "daemon/base/slots.h"

#include <string.h>

// NOLINTNEXTLINE(bugprone-sizeof-expression): items may be pointers
#define array_bytes(array) ((array)->count * sizeof(__typeof__(*(array)->items)))

#define array_copy(to, from)                                                                                           \
    (array_resize(to, (from)->count), copy_bytes((void *)(to)->items, (const void *)(from)->items, array_bytes(from)))

// As memcpy, but an empty array's NULL is allowed.
static inline void copy_bytes(void *to, const void *from, size_t size) {
    if (size > 0) memcpy(to, from, size);
}

void slots_copy(Slots *to, const Slots *from);
void graph_copy(Graph *to, const Graph *from);
void map_copy(Map *to, const Map *from);

size_t slots_bytes(const Slots *slots);
size_t graph_bytes(const Graph *graph);
size_t map_bytes(const Map *map);
