#include "ipc/message.h"
#include "tests/support/test.h"

#include <string.h>

static FramingStatus scan(const char *bytes, size_t size, FramingLimits limits) {
    return framing_scan(&(Framing){0}, &limits, bytes, size);
}

#define SCAN(literal) scan(literal, sizeof(literal) - 1, FRAMING_DEFAULT_LIMITS)

static void pack_random(msgpack_packer *packer, Random *random, int depth) {
    static const char filler[70000];
    static const uint32_t lengths[] = {0, 1, 2, 3, 4, 8, 16, 31, 32, 255, 256, 65536};
    uint32_t length = lengths[random_below(random, 12)];
    uint32_t count = random_below(random, 8) ? random_below(random, 4) : 16;
    switch (random_below(random, depth < 4 ? 12 : 8)) {
    case 0: message_pack_bool(packer, length % 2); break;
    case 1: msgpack_pack_uint64(packer, random_bits(random) >> random_below(random, 64)); break;
    case 2: msgpack_pack_int64(packer, -(int64_t)(random_bits(random) >> (1 + random_below(random, 63)))); break;
    case 3: length % 2 ? msgpack_pack_float(packer, 1) : msgpack_pack_double(packer, 1); break;
    case 4: msgpack_pack_str_with_body(packer, filler, length); break;
    case 5: msgpack_pack_bin_with_body(packer, filler, length); break;
    case 6: msgpack_pack_ext_with_body(packer, filler, length, 5); break;
    case 7: msgpack_pack_nil(packer); break;
    case 8:
        msgpack_pack_map(packer, count);
        for (uint32_t index = 0; index < 2 * count; index++) pack_random(packer, random, depth + 1);
        break;
    default:
        msgpack_pack_array(packer, count);
        for (uint32_t index = 0; index < count; index++) pack_random(packer, random, depth + 1);
    }
}

TEST(a_message_ends_in_the_same_place_however_it_arrives) {
    Random random = {1};
    for (int round = 0; round < 1000; round++) {
        msgpack_sbuffer buffer = {0};
        msgpack_packer packer = {&buffer, msgpack_sbuffer_write};
        pack_random(&packer, &random, 0);
        size_t size = buffer.size;
        msgpack_pack_array(&packer, 3);

        Framing framing = {0};
        for (size_t arrived = 0; arrived < size; arrived += 1 + random_below(&random, size > 2000 ? 500 : 2))
            EXPECT(framing_scan(&framing, &FRAMING_DEFAULT_LIMITS, buffer.data, arrived) == FRAMING_INCOMPLETE);
        EXPECT(framing_scan(&framing, &FRAMING_DEFAULT_LIMITS, buffer.data, buffer.size) == FRAMING_COMPLETE);
        EXPECT(framing.size == size);
        msgpack_sbuffer_destroy(&buffer);
    }
}

TEST(whatever_passes_is_read_alike_by_msgpack) {
    Random random = {2};
    int passed = 0;
    for (int round = 0; round < 100000; round++) {
        char bytes[40];
        for (size_t at = 0; at < sizeof bytes; at++)
            bytes[at] = (char)(random_below(&random, 2) ? random_bits(&random) : 0);
        Framing framing = {0};
        if (framing_scan(&framing, &FRAMING_DEFAULT_LIMITS, bytes, sizeof bytes) != FRAMING_COMPLETE) continue;
        msgpack_unpacked decoded = {0};
        size_t offset = 0;
        EXPECT(msgpack_unpack_next(&decoded, bytes, sizeof bytes, &offset) == MSGPACK_UNPACK_SUCCESS);
        EXPECT(offset == framing.size);
        msgpack_unpacked_destroy(&decoded);
        passed++;
    }
    ck_assert_int_gt(passed, 50000);
}

TEST(huge_claims_are_refused_at_their_header) {
    ck_assert_int_eq(SCAN("\xdd\xff\xff\xff\xff"), FRAMING_TOO_MANY);
    ck_assert_int_eq(SCAN("\xdf\xff\xff\xff\xff"), FRAMING_TOO_MANY);
    ck_assert_int_eq(SCAN("\xdf\x80\x00\x00\x00"), FRAMING_TOO_MANY);
    ck_assert_int_eq(SCAN("\xdd\x01\x00\x00\x00\xdd\x01\x00\x00\x01"), FRAMING_TOO_MANY);
    ck_assert_int_eq(SCAN("\xdb\xff\xff\xff\xff"), FRAMING_TOO_LONG);
    ck_assert_int_eq(SCAN("\x91\xc6\x10\x00\x00\x00"), FRAMING_TOO_LONG);
    ck_assert_int_eq(SCAN("\xc9\xff\xff\xff\xff"), FRAMING_TOO_LONG);
    ck_assert_int_eq(SCAN("\x92\x01\xc1"), FRAMING_MALFORMED);
    // The corners of a million triangles, sent one number at a time.
    ck_assert_int_eq(SCAN("\xdd\x00\x89\x54\x40"), FRAMING_INCOMPLETE);
}

TEST(limits_are_exact) {
    const char message[] = "\x92\x81\x01\x90\xa2hi"; // [{1: []}, "hi"]
    ck_assert_int_eq(scan(message, 7, (FramingLimits){7, 4, 3}), FRAMING_COMPLETE);
    ck_assert_int_eq(scan(message, 7, (FramingLimits){6, 4, 3}), FRAMING_TOO_LONG);
    ck_assert_int_eq(scan(message, 7, (FramingLimits){7, 3, 3}), FRAMING_TOO_MANY);
    ck_assert_int_eq(scan(message, 7, (FramingLimits){7, 4, 2}), FRAMING_TOO_DEEP);
}

TEST(decoding_takes_exactly_one_value_as_deep_as_msgpack_goes) {
    char nested[FRAMING_MAX_DEPTH + 1];
    memset(nested, 0x91, sizeof nested);
    nested[FRAMING_MAX_DEPTH] = (char)0x90;
    msgpack_zone *zone = msgpack_zone_new(1024);
    msgpack_object value;
    ck_assert_int_eq(message_decode(nested + 1, FRAMING_MAX_DEPTH, zone, &value), FRAMING_COMPLETE);
    ck_assert_int_eq(message_decode(nested, sizeof nested, zone, &value), FRAMING_TOO_DEEP);
    ck_assert_int_eq(message_decode("\x92\x01", 2, zone, &value), FRAMING_TRUNCATED);
    ck_assert_int_eq(message_decode("\x01\x01", 2, zone, &value), FRAMING_MALFORMED);
    msgpack_zone_free(zone);
}

TEST(values_are_found_and_read) {
    const char message[] = "\x83\xa1n\xfd\xc4\x01s\xa4h\xc3\xa9y\xa1t\xc3"; // {"n": -3, bin "s": "héy", "t": true}
    msgpack_zone *zone = msgpack_zone_new(1024);
    msgpack_object map;
    ck_assert_int_eq(message_decode(message, sizeof message - 1, zone, &map), FRAMING_COMPLETE);
    double number = 0;
    uint64_t whole = 0;
    bool truth = false;
    char text[3];
    EXPECT(message_number(message_find(&map, "n"), &number) && number == -3);
    EXPECT(!message_unsigned(message_find(&map, "n"), &whole));
    EXPECT(message_bool(message_find(&map, "t"), &truth) && truth);
    EXPECT(message_equals(message_find(&map, "s"), "héy") && !message_equals(message_find(&map, "s"), "h"));
    EXPECT(message_copy_text(message_find(&map, "s"), text, sizeof text) && strcmp(text, "h") == 0);
    EXPECT(!message_number(message_find(message_find(&map, "absent"), "n"), &number));
    msgpack_zone_free(zone);
}
