#include "daemon/base/deal.h"

#include "daemon/base/prefetch.h"

#include <string.h>

// Each hand has cache lines of its own, so that counting on one thread does not slow another.
static uint32_t row_length(const Deal *deal) {
    uint32_t line = TWO_LINES / sizeof(uint32_t);
    return (deal->piles + line - 1) / line * line;
}

static uint32_t *ends_of(const Deal *deal, uint32_t hand) {
    return deal->ends.items + (size_t)hand * row_length(deal);
}

static uint32_t part_start(const Deal *deal, uint32_t hand, uint32_t pile) {
    if (pile > 0) return ends_of(deal, hand)[pile - 1];
    return hand == 0 ? 0 : deal_hand_start(deal, hand);
}

void deal_begin(Deal *deal, uint32_t count, uint32_t piles, uint32_t hands) {
    deal->piles = piles;
    deal->hands = hands;
    array_resize(&deal->pile_of, count);
    array_resize(&deal->sorted, count);
    array_resize(&deal->ends, hands * row_length(deal));
}

void deal_all(Deal *deal, uint32_t count) {
    deal_begin(deal, count, 1, 1);
    for (uint32_t item = 0; item < count; item++) deal->sorted.items[item] = item;
    deal->ends.items[0] = count;
}

void deal_free(Deal *deal) {
    array_free(&deal->pile_of);
    array_free(&deal->sorted);
    array_free(&deal->ends);
}

void deal_sort_hand(Deal *deal, uint32_t hand) {
    uint32_t first = deal_hand_start(deal, hand), end = deal_hand_start(deal, hand + 1);
    uint32_t *places = ends_of(deal, hand), *sorted = deal->sorted.items;
    const uint32_t *pile_of = deal->pile_of.items;
    // Other threads have read the last deal from these lines.
    for (uint32_t item = first; item < end; item += CACHE_LINE / sizeof *sorted) prefetch_to_write(&sorted[item], 1);
    memset(places, 0, deal->piles * sizeof *places);
    for (uint32_t item = first; item < end; item++) places[pile_of[item]]++;
    for (uint32_t pile = 0, place = first; pile < deal->piles; pile++) {
        uint32_t count = places[pile];
        places[pile] = place;
        place += count;
    }
    for (uint32_t item = first; item < end; item++) sorted[places[pile_of[item]]++] = item;
}

uint32_t deal_count(const Deal *deal, uint32_t first, uint32_t end) {
    if (deal->piles == 1 && end > first) return deal->pile_of.count;
    uint32_t count = 0;
    for (uint32_t hand = 0; hand < deal->hands; hand++)
        count += part_start(deal, hand, end) - part_start(deal, hand, first);
    return count;
}

void deal_take(const Deal *deal, uint32_t first, uint32_t end, IndexArray *items) {
    items->count = 0;
    for (uint32_t hand = 0; hand < deal->hands; hand++) {
        uint32_t start = part_start(deal, hand, first), count = part_start(deal, hand, end) - start;
        if (count == 0) continue;
        array_reserve(items, items->count + count);
        memcpy(items->items + items->count, deal->sorted.items + start, count * sizeof *items->items);
        items->count += count;
    }
}
