#include "daemon/service/journal/spool.h"

#include "daemon/base/checksum.h"
#include "tests/support/test.h"

// Each byte is a function of its place, so any that is lost, repeated or moved shows.
static char byte_at(size_t place) {
    return (char)(place * 2654435761U >> 13);
}

static msgpack_sbuffer next_bytes(size_t *written, Random *random) {
    size_t size = random_below(random, 8) ? random_below(random, 3000) : random_below(random, 300000);
    msgpack_sbuffer bytes = {size, malloc(size + 1), size};
    EXPECT(bytes.data);
    for (size_t i = 0; i < size; i++) bytes.data[i] = byte_at((*written)++);
    return bytes;
}

static void read_some(Spool *spool, size_t *read, size_t size) {
    char *bytes = malloc(size + 1);
    EXPECT(bytes);
    spool_read(spool, bytes, size);
    for (size_t i = 0; i < size; i++) EXPECT(bytes[i] == byte_at((*read)++));
    free(bytes);
}

TEST_ROUNDS(spools_that_share_bytes_each_give_them_in_order, 4) {
    Random random = {(uint64_t)_i};
    Spool source = {0}, sinks[2] = {0};
    size_t written = 0, read[2] = {0};
    for (int round = 0; round < 60; round++) {
        for (uint32_t count = random_below(&random, 4); count > 0; count--) {
            msgpack_sbuffer bytes = next_bytes(&written, &random);
            spool_adopt(&source, &bytes);
        }
        for (int i = 0; i < 2; i++) spool_append(&sinks[i], &source);
        spool_clear(&source);
        read_some(&sinks[0], &read[0], random_below(&random, (uint32_t)spool_size(&sinks[0]) + 1));
    }
    for (int i = 0; i < 2; i++) {
        read_some(&sinks[i], &read[i], spool_size(&sinks[i]));
        EXPECT(read[i] == written);
        spool_free(&sinks[i]);
    }
    spool_free(&source);
}

TEST(a_checksum_can_be_taken_in_pieces) {
    char bytes[2000];
    for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = byte_at(i);
    EXPECT(checksum_of("123456789", 9) == 0xcbf43926);
    for (size_t cut = 0; cut <= sizeof bytes; cut += 125)
        EXPECT(checksum_extend(checksum_of(bytes, cut), bytes + cut, sizeof bytes - cut) ==
               checksum_of(bytes, sizeof bytes));
}
