#include "daemon/base/sort.h"

#include <stdbool.h>

enum { FEW_KEYS = 48, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

static void sort_by_insertion(uint64_t *keys, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        uint64_t key = keys[i];
        uint32_t place = i;
        for (; place > 0 && keys[place - 1] > key; place--) keys[place] = keys[place - 1];
        keys[place] = key;
    }
}

static void sort_by_digit(const KeyArray *from, KeyArray *to, uint32_t shift) {
    uint32_t places[DIGITS + 1] = {0};
    for (uint32_t i = 0; i < from->count; i++) places[(from->items[i] >> shift) % DIGITS + 1]++;
    for (uint32_t digit = 1; digit < DIGITS; digit++) places[digit] += places[digit - 1];
    for (uint32_t i = 0; i < from->count; i++) to->items[places[(from->items[i] >> shift) % DIGITS]++] = from->items[i];
}

void sort_keys(KeyArray *keys, KeyArray *scratch) {
    if (keys->count <= FEW_KEYS) {
        sort_by_insertion(keys->items, keys->count);
        return;
    }
    uint64_t varying = 0;
    for (uint32_t i = 1; i < keys->count; i++) varying |= keys->items[i] ^ keys->items[0];
    array_resize(scratch, keys->count);
    for (uint32_t shift = 0; shift < 64; shift += DIGIT_BITS) {
        if ((varying >> shift) % DIGITS == 0) continue;
        sort_by_digit(keys, scratch, shift);
        KeyArray sorted = *scratch;
        *scratch = *keys;
        *keys = sorted;
    }
}

static bool comes_before(const Ranked *a, const Ranked *b) {
    for (size_t i = 0; i < sizeof a->ranks / sizeof *a->ranks; i++)
        if (a->ranks[i] != b->ranks[i]) return a->ranks[i] < b->ranks[i];
    return a->item < b->item;
}

// Puts `sinking` at `place` in a heap, or as far below it as it belongs.
static void sift_down(Ranked *heap, size_t count, size_t place, Ranked sinking) {
    for (size_t child = 2 * place + 1; child < count; place = child, child = 2 * place + 1) {
        child += child + 1 < count && comes_before(&heap[child], &heap[child + 1]);
        if (!comes_before(&sinking, &heap[child])) break;
        heap[place] = heap[child];
    }
    heap[place] = sinking;
}

void sort_ranked(RankedArray *list) {
    Ranked *heap = list->items;
    for (size_t i = list->count / 2; i-- > 0;) sift_down(heap, list->count, i, heap[i]);
    for (size_t count = list->count; count-- > 1;) {
        Ranked last = heap[count];
        heap[count] = heap[0];
        sift_down(heap, count, 0, last);
    }
}
