#include "daemon/base/copy.h"

#include "daemon/base/memory.h"

void slots_copy(Slots *to, const Slots *from) {
    array_copy(&to->ages, &from->ages);
    array_copy(&to->spare, &from->spare);
    to->live = from->live;
}

void graph_copy(Graph *to, const Graph *from) {
    array_copy(&to->ends, &from->ends);
    array_copy(&to->first, &from->first);
}

// An entry's place depends on the capacity, so that is copied too.
void map_copy(Map *to, const Map *from) {
    if (to->capacity != from->capacity) to->entries = memory_resize(to->entries, from->capacity, sizeof(MapEntry));
    to->capacity = from->capacity;
    to->count = from->count;
    copy_bytes(to->entries, from->entries, map_bytes(from));
}

size_t slots_bytes(const Slots *slots) {
    return array_bytes(&slots->ages) + array_bytes(&slots->spare);
}

size_t graph_bytes(const Graph *graph) {
    return array_bytes(&graph->ends) + array_bytes(&graph->first);
}

size_t map_bytes(const Map *map) {
    return map->capacity * sizeof(MapEntry);
}
