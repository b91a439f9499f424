// Long arrays of single numbers, and base64.
#include "ipc/json.h"
#include "ipc/message.h"
#include "schemas/base64.h"
#include "schemas/packed.h"
#include "tests/support/test.h"

static const SchemaType floats = {KIND_FLOATS, .low = -10, .high = 10, .most = 4};
static const SchemaType bytes = {KIND_BYTES, .high = 255}, flags = {KIND_BYTES, .high = 1};

// Returns the count of items, or -1.
static int read_json(const SchemaType *type, const char *json, void *out, Refusal *refusal) {
    msgpack_sbuffer packed = {0};
    msgpack_zone *zone = msgpack_zone_new(1024);
    msgpack_object value;
    EXPECT(json_to_msgpack(json, strlen(json), &packed, &(JsonError){0}));
    EXPECT(message_decode(packed.data, packed.size, zone, &value) == FRAMING_COMPLETE);
    bool sound = packed_check(type, &value, refusal) && packed_read(type, &value, out, refusal);
    int count = sound ? (int)packed_count(type, &value) : -1;
    msgpack_zone_free(zone);
    msgpack_sbuffer_destroy(&packed);
    return count;
}

TEST(numbers_read_alike_in_rows_flat_and_in_base64) {
    static const char *const forms[] = {"[[1, 2], [3, -0.5]]", "[1, 2, 3, -0.5]", "\"AACAPwAAAEAAAEBAAAAAvw==\"",
                                        "\"AACAPwAAAEAAAEBAAAAAvw\""};
    Refusal refusal;
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        float read[4] = {0};
        EXPECT(read_json(&floats, forms[i], read, &refusal) == 4);
        EXPECT(read[0] == 1 && read[1] == 2 && read[2] == 3 && read[3] == -0.5F);
    }
    uint8_t read[3];
    EXPECT(read_json(&bytes, "[251, 255.0]", read, &refusal) == 2 && !memcmp(read, "\xfb\xff", 2));
    EXPECT(read_json(&flags, "[true, false, 1]", read, &refusal) == 3 && !memcmp(read, "\1\0\1", 3));
    EXPECT(read_json(&bytes, "\"+/8=\"", read, &refusal) == 2 && !memcmp(read, "\xfb\xff", 2));
}

TEST(the_number_at_fault_is_named) {
    static const struct {
        const SchemaType *type;
        const char *json, *field, *words;
    } faults[] = {
        {&floats, "[[1, 2], [3]]", "[1]", "a list of 2"},
        {&floats, "[[], [3]]", "[1]", "a list of 0"},
        {&floats, "[[1, 2], [11, 3]]", "[1][0]", "from -10 to 10"},
        {&floats, "[1, [2]]", "[1]", "a number"},
        {&floats, "[[1, 2, 3], []]", "", "at most 4"},
        {&floats, "\"AACAPwAAwH8=\"", "[1]", "finite"},
        {&floats, "\"AACAPwA=\"", "", "whole float32"},
        {&bytes, "[0, 256]", "[1]", "from 0 to 255"},
        {&bytes, "[1.5]", "[0]", "whole"},
        {&bytes, "[true]", "[0]", "a number"},
        {&flags, "\"AAEC\"", "[2]", "from 0 to 1"},
        {&bytes, "\"Z===\"", "", "byte 1"},
        {&bytes, "\"Zm9vY\"", "", "byte 4"},
        {&bytes, "\"Zm9v\\nYmFy\"", "", "byte 4"},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        float read[4];
        Refusal refusal = {0};
        EXPECT(read_json(faults[i].type, faults[i].json, read, &refusal) == -1);
        ck_assert_msg(strcmp(refusal.field, faults[i].field) == 0 && strstr(refusal.message, faults[i].words),
                      "%s gave %s: %s", faults[i].json, refusal.field, refusal.message);
    }
}

TEST(base64_gives_back_exactly_what_was_encoded) {
    Random random = {1};
    for (uint32_t size = 0; size < 200; size++) {
        unsigned char given[200], read[201] = {0};
        char letters[300];
        for (uint32_t i = 0; i < size; i++) given[i] = (unsigned char)random_bits(&random);
        base64_encode(given, size, letters);
        size_t length = base64_length(size);
        read[size] = 7;
        EXPECT(base64_size(letters, length) == size && base64_decode(letters, length, read, &(size_t){0}));
        EXPECT(memcmp(read, given, size) == 0 && read[size] == 7);
    }
}
