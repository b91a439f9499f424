// Hands out the indices of a table, and ids that outlast their reuse. Index 0 is never handed out, so a table's first
// record can stand for nothing. A zeroed Slots is empty.
#pragma once

#include "daemon/base/array.h"

#include <stdbool.h>

enum { SLOT_BITS = 24 };

typedef struct {
    IndexArray ages; // one more each time that an index is taken or given back, so odd while it is in use
    IndexArray spare;
    uint32_t live;
} Slots;

uint32_t slots_take(Slots *slots);
// For a table whose ids are all chosen by another. The index must not be in use.
uint32_t slots_take_id(Slots *slots, uint64_t id);
void slots_give_back(Slots *slots, uint32_t index);
// Has empty Slots hand out these ids first, in this order. Lower slots that they leave out are retired. Returns false
// if two share a slot, or no Slots could have come to them.
bool slots_plan(Slots *slots, const uint64_t *ids, uint32_t count);
void slots_free(Slots *slots);

// The index that is given back and will be taken after so many others, or 0.
static inline uint32_t slots_coming(const Slots *slots, uint32_t others) {
    return others < slots->spare.count ? slots->spare.items[slots->spare.count - 1 - others] : 0;
}

// One more than the highest index ever taken.
static inline uint32_t slots_end(const Slots *slots) {
    return slots->ages.count;
}

static inline bool slots_in_use(const Slots *slots, uint32_t index) {
    return index < slots->ages.count && (slots->ages.items[index] & 1) != 0;
}

// For an index in use that fits in SLOT_BITS. A slot's first id is its index, and all are below 2^53.
static inline uint64_t slots_id(const Slots *slots, uint32_t index) {
    return (uint64_t)(slots->ages.items[index] / 2) << SLOT_BITS | index;
}

static inline uint32_t slot_of_id(uint64_t id) {
    return (uint32_t)id & ((1U << SLOT_BITS) - 1);
}

static inline bool slots_hold_id(const Slots *slots, uint64_t id) {
    return slots_in_use(slots, slot_of_id(id)) && slots_id(slots, slot_of_id(id)) == id;
}

// Whether the id was handed out, and has been given back.
static inline bool slots_held_id(const Slots *slots, uint64_t id) {
    return slot_of_id(id) < slots->ages.count && id >> SLOT_BITS < slots->ages.items[slot_of_id(id)] / 2;
}
