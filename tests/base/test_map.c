#include "daemon/base/map.h"
#include "tests/support/test.h"

TEST_ROUNDS(a_map_agrees_with_a_plain_table, 4) {
    enum { KEYS = 300 };
    Random random = {(uint64_t)_i};
    uint32_t table[KEYS];
    for (uint32_t key = 0; key < KEYS; key++) table[key] = NONE;
    Map map = {0};
    for (uint32_t round = 0; round < 20000; round++) {
        uint64_t key = random_below(&random, KEYS);
        table[key] = random_below(&random, 2) ? round : NONE;
        if (table[key] == NONE) map_remove(&map, key << 31);
        if (table[key] != NONE) map_set(&map, key << 31, round);
        key = random_below(&random, KEYS);
        EXPECT(map_get(&map, key << 31) == table[key]);
    }
    uint32_t count = 0;
    for (uint32_t key = 0; key < KEYS; key++) count += table[key] != NONE;
    EXPECT(map.count == count);
    map_free(&map);
}

TEST(a_hash_sees_every_byte_and_the_length) {
    unsigned char bytes[21] = {0};
    uint64_t plain = hash_bytes(0, bytes, sizeof bytes);
    EXPECT(hash_bytes(0, bytes, sizeof bytes - 1) != plain);
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = 1;
        EXPECT(hash_bytes(0, bytes, sizeof bytes) != plain);
        bytes[i] = 0;
    }
}
