// Arrays, and the dealing of their items into piles.
#include "daemon/base/deal.h"
#include "daemon/base/memory.h"
#include "tests/support/test.h"

#include <sys/mman.h>

// Its size divides no page.
typedef struct {
    uint32_t parts[3];
} Item;

// The counts lie on both sides of 64 KiB, from which an array is mapped.
static const uint32_t COUNTS[] = {0, 1, 4096, 5461, 5462, 16383, 16384, 16385, 100000};

static void expect_items(const Item *items, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) EXPECT(items[i].parts[0] == i && items[i].parts[2] == ~i);
}

TEST(an_array_keeps_its_items_from_any_size_to_any_other) {
    for (size_t from = 0; from < COUNT_OF(COUNTS); from++)
        for (size_t to = from; to < COUNT_OF(COUNTS); to++) {
            Array(Item) array = {0};
            array_reserve(&array, COUNTS[from]);
            for (uint32_t i = 0; i < COUNTS[to]; i++) {
                if (i == COUNTS[from] && to % 2) array_reserve(&array, COUNTS[to]);
                array_push(&array, (Item){{i, 0, ~i}});
            }
            EXPECT((uintptr_t)array.items % CACHE_LINE == 0);
            expect_items(array.items, COUNTS[to]);
            Item *block = array_finish(&array);
            expect_items(block, COUNTS[to]);
            free(block);
        }
}

TEST(growing_and_freeing_agree_on_which_arrays_are_mapped) {
    for (size_t i = 0; i < COUNT_OF(COUNTS); i++) {
        IndexArray array = {0};
        array_resize(&array, COUNTS[i]);
        for (uint32_t item = 0; item < array.count; item++) array.items[item] = item;
        array_free(&array);
        EXPECT(!array.items && array.count == 0 && array.capacity == 0);
    }
}

// Under a sanitizer, every array is on the heap.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
TEST(a_large_array_gives_all_its_pages_back) {
    IndexArray array = {0};
    array_resize(&array, 1 << 14);
    array_resize(&array, 1 << 18);
    uint32_t *ends[] = {array.items, array.items + array.count / 2};
    array.count = 1;
    for (int i = 0; i < 2; i++) EXPECT(msync(ends[i], 1, MS_ASYNC) == 0);
    array_free(&array);
    for (int i = 0; i < 2; i++) EXPECT(msync(ends[i], 1, MS_ASYNC) != 0);
}
#endif

static void expect_piles(const Deal *deal, uint32_t first, uint32_t end, IndexArray *taken) {
    const uint32_t *pile_of = deal->pile_of.items;
    uint32_t count = 0, *next = memory_allocate(deal->piles, sizeof *next);
    for (uint32_t item = 0; item < deal->pile_of.count; item++) count += pile_of[item] >= first && pile_of[item] < end;
    deal_take(deal, first, end, taken);
    EXPECT(deal_count(deal, first, end) == count && taken->count == count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t item = taken->items[i];
        EXPECT(item < deal->pile_of.count && pile_of[item] >= first && pile_of[item] < end);
        EXPECT(item >= next[pile_of[item]]);
        next[pile_of[item]] = item + 1;
    }
    free(next);
}

// There may be more hands or piles than items, and the hands are sorted in any order.
TEST(a_pile_holds_its_items_in_rising_order_however_many_hands_deal) {
    Random random = {4};
    Deal deal = {0};
    IndexArray taken = {0};
    for (int round = 0; round < 300; round++) {
        uint32_t count = random_below(&random, round % 2 ? 6 : 500), piles = 1 + random_below(&random, 70);
        uint32_t hands = 1 + random_below(&random, 9), start = random_below(&random, hands);
        deal_begin(&deal, count, piles, hands);
        for (uint32_t i = 0; i < hands; i++) {
            uint32_t hand = (start + i) % hands;
            for (uint32_t item = deal_hand_start(&deal, hand); item < deal_hand_start(&deal, hand + 1); item++)
                deal.pile_of.items[item] = random_below(&random, piles);
            deal_sort_hand(&deal, hand);
        }
        for (uint32_t first = 0; first < piles; first++) {
            expect_piles(&deal, first, first + 1, &taken);
            expect_piles(&deal, first, first + random_below(&random, piles - first + 1), &taken);
        }
    }
    array_free(&taken);
    deal_free(&deal);
}
