// Sorts the items [0, count) into piles, on many threads at once. Each sorts one hand, a run of the items, by itself;
// a pile is then its parts of all the hands, in rising order however many hands there are.
#pragma once

#include "daemon/base/array.h"

typedef struct {
    uint32_t piles, hands;
    IndexArray pile_of; // by item
    IndexArray sorted;  // hand by hand, and in each pile by pile
    IndexArray ends;    // of those parts
} Deal;

void deal_begin(Deal *deal, uint32_t count, uint32_t piles, uint32_t hands);
// Begins, and sorts, a deal that has one pile and one hand.
void deal_all(Deal *deal, uint32_t count);
void deal_free(Deal *deal);

// A hand ends where the next begins.
static inline uint32_t deal_hand_start(const Deal *deal, uint32_t hand) {
    return (uint32_t)((uint64_t)deal->pile_of.count * hand / deal->hands);
}

// Call it once `pile_of` is set for the hand's items.
void deal_sort_hand(Deal *deal, uint32_t hand);

// These two wait until every hand is sorted, and are about the piles [first, end).
uint32_t deal_count(const Deal *deal, uint32_t first, uint32_t end);
void deal_take(const Deal *deal, uint32_t first, uint32_t end, IndexArray *items);
