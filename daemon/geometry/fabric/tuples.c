#include "daemon/geometry/fabric/tuples.h"

#include "daemon/base/memory.h"

#include <string.h>

void tuple_sort(uint32_t *tuple, uint32_t width) {
    for (uint32_t i = 1; i < width; i++) {
        uint32_t number = tuple[i], place = i;
        for (; place > 0 && tuple[place - 1] > number; place--) tuple[place] = tuple[place - 1];
        tuple[place] = number;
    }
}

uint32_t *tuples_order(Tuples tuples) {
    uint32_t *order = memory_allocate(tuples.count, sizeof *order), *next = memory_allocate(tuples.count, sizeof *next);
    uint32_t *places = memory_allocate(tuples.range + 1, sizeof *places);
    for (uint32_t i = 0; i < tuples.count; i++) order[i] = i;
    for (uint32_t column = tuples.width; column-- > 0;) {
        memset(places, 0, (tuples.range + 1) * sizeof *places);
        for (uint32_t i = 0; i < tuples.count; i++) places[tuple_at(tuples, i)[column] + 1]++;
        for (uint32_t n = 0; n < tuples.range; n++) places[n + 1] += places[n];
        for (uint32_t i = 0; i < tuples.count; i++) next[places[tuple_at(tuples, order[i])[column]]++] = order[i];
        uint32_t *sorted = next;
        next = order;
        order = sorted;
    }
    free(next);
    free(places);
    return order;
}

uint32_t tuples_run_end(Tuples tuples, const uint32_t *order, uint32_t place) {
    const uint32_t *first = tuple_at(tuples, order[place]);
    do place++;
    while (place < tuples.count && !memcmp(first, tuple_at(tuples, order[place]), tuples.width * sizeof *first));
    return place;
}

// Gives each tuple, in `order`, the first colour that none of its particles has. A word holds 64 colours, so those that
// find none free wait for the next round. Returns how many colours there are.
static uint32_t colour_greedily(Tuples tuples, const uint32_t *order, uint32_t *colours) {
    uint64_t *taken = memory_allocate(tuples.range, sizeof *taken);
    uint32_t *waiting = memory_allocate(tuples.count, sizeof *waiting), colour_count = 0;
    memcpy(waiting, order, tuples.count * sizeof *waiting);
    for (uint32_t left = tuples.count, base = 0; left > 0; base += 64) {
        uint32_t count = left;
        left = 0;
        memset(taken, 0, tuples.range * sizeof *taken);
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t *tuple = tuple_at(tuples, waiting[i]);
            uint64_t used = 0;
            for (uint32_t k = 0; k < tuples.width; k++) used |= taken[tuple[k]];
            if (used == UINT64_MAX) {
                waiting[left++] = waiting[i];
                continue;
            }
            uint32_t bit = (uint32_t)__builtin_ctzll(~used);
            for (uint32_t k = 0; k < tuples.width; k++) taken[tuple[k]] |= (uint64_t)1 << bit;
            colours[waiting[i]] = base + bit;
            if (base + bit >= colour_count) colour_count = base + bit + 1;
        }
    }
    free(taken);
    free(waiting);
    return colour_count;
}

static uint32_t *order_as_sets(Tuples tuples) {
    uint32_t *sets = memory_allocate(tuples.count, tuples.width * sizeof *sets);
    for (uint32_t i = 0; i < tuples.count; i++) {
        uint32_t *set = &sets[(size_t)i * tuples.width];
        memcpy(set, tuple_at(tuples, i), tuples.width * sizeof *set);
        tuple_sort(set, tuples.width);
    }
    uint32_t *order = tuples_order((Tuples){sets, tuples.count, tuples.width, tuples.width, tuples.range});
    free(sets);
    return order;
}

uint32_t *tuples_colour(Tuples tuples, FabricColours *colours) {
    uint32_t *order = order_as_sets(tuples);
    uint32_t *given = memory_allocate(tuples.count, sizeof *given),
             *ranked = memory_allocate(tuples.count, sizeof *ranked);
    colours->count = colour_greedily(tuples, order, given);
    for (uint32_t i = 0; i < tuples.count; i++) ranked[i] = given[order[i]];
    Holders members = tuples_holders((Tuples){ranked, tuples.count, 1, 1, colours->count});
    for (uint32_t i = 0; i < tuples.count; i++) members.items[i] = order[members.items[i]];
    colours->starts = members.starts;
    free(order);
    free(given);
    free(ranked);
    return members.items;
}

Holders tuples_holders(Tuples tuples) {
    uint32_t *starts = memory_allocate(tuples.range + 1, sizeof *starts);
    uint32_t *items = memory_allocate(tuples.count, tuples.width * sizeof *items);
    for (uint32_t i = 0; i < tuples.count; i++)
        for (uint32_t k = 0; k < tuples.width; k++) starts[tuple_at(tuples, i)[k]]++;
    for (uint32_t n = 0; n < tuples.range; n++) starts[n + 1] += starts[n];
    for (uint32_t i = tuples.count; i-- > 0;)
        for (uint32_t k = 0; k < tuples.width; k++) items[--starts[tuple_at(tuples, i)[k]]] = i;
    return (Holders){starts, items};
}

void holders_free(Holders *holders) {
    free(holders->starts);
    free(holders->items);
}

uint32_t *triangles_sides(const uint32_t *corners, uint32_t triangle_count) {
    uint32_t(*sides)[2] = memory_allocate(3 * (size_t)triangle_count, sizeof *sides);
    for (uint32_t side = 0; side < 3 * triangle_count; side++) {
        sides[side][0] = corners[side];
        sides[side][1] = corners[corner_after(side)];
        tuple_sort(sides[side], 2);
    }
    return (uint32_t *)sides;
}

bool triangle_sort(uint32_t corners[3]) {
    bool turned = (corners[0] > corners[1]) ^ (corners[0] > corners[2]) ^ (corners[1] > corners[2]);
    tuple_sort(corners, 3);
    return turned;
}

// Face 4c + k is the one of cell c that lacks corner k.
static FabricTriangle face_of(Tuples cells, uint32_t face) {
    static const uint8_t outward[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};
    const uint32_t *cell = tuple_at(cells, face / 4);
    const uint8_t *picks = outward[face % 4];
    return (FabricTriangle){{cell[picks[0]], cell[picks[1]], cell[picks[2]]}};
}

FabricTriangle *cells_boundary(Tuples cells, uint32_t *count, uint32_t *overlapping) {
    FabricTriangle *sorted = memory_allocate(4 * (size_t)cells.count, sizeof *sorted);
    bool *turned = memory_allocate(4 * (size_t)cells.count, sizeof *turned);
    Tuples faces = {(uint32_t *)sorted, 4 * cells.count, 3, 3, cells.range};
    for (uint32_t face = 0; face < faces.count; face++) {
        sorted[face] = face_of(cells, face);
        turned[face] = triangle_sort(sorted[face].particles);
    }
    uint32_t *order = tuples_order(faces);
    Array(FabricTriangle) boundary = {0};
    *overlapping = NONE;
    for (uint32_t place = 0, end; place < faces.count; place = end) {
        end = tuples_run_end(faces, order, place);
        if (end == place + 1)
            array_push(&boundary, face_of(cells, order[place]));
        else if (end > place + 2 || turned[order[place]] == turned[order[place + 1]])
            *overlapping = order[place] / 4;
    }
    free(sorted);
    free(turned);
    free(order);
    *count = boundary.count;
    return array_finish(&boundary);
}
