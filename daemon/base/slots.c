#include "daemon/base/slots.h"

// A slot this old is retired, since its next id would not be below 2^53.
enum { LAST_AGE = 2 << (53 - SLOT_BITS) };

// In a plan. Each took half a billion uses.
enum { MOST_RETIRED = 1 << 12 };

uint32_t slots_take(Slots *slots) {
    if (slots->spare.count == 0) {
        if (slots->ages.count == 0) array_push(&slots->ages, 0);
        array_push(&slots->spare, slots->ages.count);
        array_push(&slots->ages, 0);
    }
    uint32_t index = array_pop(&slots->spare);
    slots->ages.items[index]++;
    slots->live++;
    return index;
}

uint32_t slots_take_id(Slots *slots, uint64_t id) {
    uint32_t index = slot_of_id(id);
    while (slots->ages.count <= index) array_push(&slots->ages, 0);
    slots->ages.items[index] = 2 * (uint32_t)(id >> SLOT_BITS) + 1;
    slots->spare.count = 0;
    slots->live++;
    return index;
}

void slots_give_back(Slots *slots, uint32_t index) {
    slots->live--;
    if (++slots->ages.items[index] < LAST_AGE) array_push(&slots->spare, index);
}

bool slots_plan(Slots *slots, const uint64_t *ids, uint32_t count) {
    for (uint32_t i = count; i-- > 0;) {
        uint32_t index = slot_of_id(ids[i]);
        if (index == 0 || index > count + MOST_RETIRED || ids[i] >> SLOT_BITS >= LAST_AGE / 2) return false;
        if (slots->ages.count == 0) array_push(&slots->ages, 0);
        while (slots->ages.count <= index) array_push(&slots->ages, LAST_AGE);
        if (slots->ages.items[index] != LAST_AGE) return false;
        slots->ages.items[index] = 2 * (uint32_t)(ids[i] >> SLOT_BITS);
        array_push(&slots->spare, index);
    }
    return true;
}

void slots_free(Slots *slots) {
    array_free(&slots->ages);
    array_free(&slots->spare);
    slots->live = 0;
}
