#include "daemon/base/slots.h"

// A slot this old is retired, since its next id would not be below 2^53.
enum { LAST_AGE = 2 << (53 - SLOT_BITS) };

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

void slots_give_back(Slots *slots, uint32_t index) {
    slots->live--;
    if (++slots->ages.items[index] < LAST_AGE) array_push(&slots->spare, index);
}

void slots_free(Slots *slots) {
    array_free(&slots->ages);
    array_free(&slots->spare);
    slots->live = 0;
}
