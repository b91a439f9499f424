#include "daemon/base/sort.h"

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
