#include "ipc/json.h"
#include "ipc/json_bulk.h"
#include "ipc/message.h"
#include "ipc/text.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void expect_written(const char *bytes, size_t size, JsonStyle style, const char *right) {
    msgpack_zone *zone = msgpack_zone_new(1024);
    msgpack_object value;
    ck_assert_int_eq(message_decode(bytes, size, zone, &value), FRAMING_COMPLETE);
    char *text = json_from_msgpack(&value, style);
    ck_assert_str_eq(text, right);
    free(text);
    msgpack_zone_free(zone);
}

static void expect_converted(const char *text, JsonStyle style, const char *right) {
    msgpack_sbuffer packed = {0};
    JsonError error = {0};
    ck_assert_msg(json_to_msgpack(text, strlen(text), &packed, &error), "%s", error.message);
    expect_written(packed.data, packed.size, style, right);
    msgpack_sbuffer_destroy(&packed);
}

static void expect_kept(const char *text) {
    expect_converted(text, JSON_STYLE_LINE, text);
}

static void expect_refused(const char *text, size_t size, const char *reason) {
    msgpack_sbuffer packed = {0};
    JsonError error;
    EXPECT(!json_to_msgpack(text, size, &packed, &error) && packed.size == 0);
    ck_assert_msg(strstr(error.message, reason), "%s", error.message);
}

#define EXPECT_REFUSED(literal, reason) expect_refused(literal, sizeof(literal) - 1, reason)

TEST(values_survive_the_round_trip) {
    expect_kept("{\"z\": [1, -2, 0.1, 2.0, -0.0, 1e-07], \"a\": {\"é\": null, \"\": [true, false, {}, []]}}");
    expect_kept("\"\\\"\\\\\\n\\u0000\\u001b\\u009b\\u202e\"");
}

TEST(integers_keep_all_64_bits) {
    expect_kept("{\"z\": 1, \"9\\\"18446744073709551615\": 18446744073709551615, \"a\": [2.5, 9223372036854775808, "
                "-9223372036854775808, 9223372036854775807]}");
    expect_converted("[100000000000000000000, -10000000000000000000, 10000000000000000000.0]", JSON_STYLE_LINE,
                     "[1e+20, -1e+19, 1e+19]");
    EXPECT_REFUSED("[18446744073709551615, ?]", "line 1, column 24");
    EXPECT_REFUSED("[018446744073709551615]", "line 1");
}

TEST(files_read_as_people_save_them) {
    expect_converted("\xef\xbb\xbf{\r\n\"a\": 1\r\n}\r\n", JSON_STYLE_LINE, "{\"a\": 1}");
    EXPECT_REFUSED("\xff\xfe{\0}\0", "UTF-16");
    EXPECT_REFUSED("\0{\0}", "UTF-16");
    EXPECT_REFUSED("", "empty");
}

TEST(faults_are_placed) {
    EXPECT_REFUSED("{\r\n  \"a\": 1,\r\n  \"b\": ?\r\n}", "line 3, column 8");
    EXPECT_REFUSED("{\"a\": 1,\n\"a\": 2}", "line 2, column 3: duplicate");
    EXPECT_REFUSED("[1] 2", "line 1, column 5");
    EXPECT_REFUSED("[1e999]", "overflow");
    EXPECT_REFUSED("[\x1b]", "\\x1b");
    EXPECT_REFUSED("\"\\", "line 1");
    char deep[5000];
    memset(deep, '[', sizeof deep);
    expect_refused(deep, sizeof deep, "line 1, column 33: arrays and objects nest");
    memset(deep + 33, ']', 33);
    expect_refused(deep, 66, "nest deeper than 32");
    deep[65] = '\0';
    expect_kept(deep + 1);
}

enum { LONG_TEXT = 3 * JSON_BULK_MIN_LENGTH };

// Spaces make it long, and change nothing else.
static const char *lengthened(const char *start, const char *end) {
    static char text[LONG_TEXT];
    snprintf(text, sizeof text, "%s%*s%s", start, JSON_BULK_MIN_LENGTH, "", end);
    return text;
}

// Returns whether it is sound.
static bool expect_read_as_if_short(const char *items) {
    char text[256];
    snprintf(text, sizeof text, "[%s]", items);
    const char *long_text = lengthened("[", text + 1);
    msgpack_sbuffer packed = {0}, right = {0};
    JsonError error, right_error;
    bool sound = json_to_msgpack(text, strlen(text), &right, &right_error);
    EXPECT(json_to_msgpack(long_text, strlen(long_text), &packed, &error) == sound);
    if (!sound) EXPECT(error.line > 1 || error.column == right_error.column + JSON_BULK_MIN_LENGTH);
    if (sound && (packed.size != right.size || memcmp(packed.data, right.data, right.size) != 0))
        ck_abort_msg("%s reads otherwise when it is long", text);
    msgpack_sbuffer_destroy(&packed);
    msgpack_sbuffer_destroy(&right);
    return sound;
}

TEST(a_long_list_reads_exactly_as_a_short_one) {
    static const char *const pieces[] = {"0",   "7", "12", "999999999", "-", ".",  ".5",    "e",   "E-",
                                         "e+3", ",", ", ", ",1",        "[", "],", "[1,2]", "\r\n"};
    Random random = {5};
    int sound = 0;
    for (int round = 0; round < 5000; round++) {
        char items[128] = "";
        for (uint32_t count = 1 + random_below(&random, 5), length = 0; count > 0; count--)
            length +=
                (uint32_t)sprintf(items + length, "%s", pieces[random_below(&random, sizeof pieces / sizeof *pieces)]);
        sound += expect_read_as_if_short(items);
        double number = (double)(int64_t)random_bits(&random) / pow(10, 3 + random_below(&random, 20));
        snprintf(items, sizeof items, "[%.*f, -0.0], %.17g", (int)random_below(&random, 16), number, number);
        EXPECT(expect_read_as_if_short(items));
    }
    EXPECT(sound > 500 && sound < 4500);
    EXPECT(json_bulk_find(lengthened("[[1, -2.5e3],", "[0]]"), LONG_TEXT).items == 2);
}

TEST(long_arrays_keep_their_places_among_other_values) {
    expect_converted(lengthened("{\"a\": 1, \"b\": [2,", "3], \"c\": 18446744073709551615, \"d\": 4}"), JSON_STYLE_LINE,
                     "{\"a\": 1, \"b\": [2, 3], \"c\": 18446744073709551615, \"d\": 4}");
    expect_kept(lengthened("[1, \"a", "b\", 2]"));
    expect_kept(lengthened("[1, \"a", "\\\"é\\n\", 2]"));
    expect_kept(lengthened("{\"a", "b\": 2}"));
    static const char *const faults[][3] = {
        {"[[1,", "\n2],\n ?]", "line 3, column 2"},
        {"[-[1,", "2]]", "line 1"},
        {"[[1,", "2].5]", "line 1"},
        {"[\"a", "\t\"]", "control character"},
        {"\"a", "\xff\"", "0xff"},
        {"[1,", "2", "line 1"},
        {"[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[1,", "2]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]", "nest deeper"},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        const char *text = lengthened(faults[i][0], faults[i][1]);
        expect_refused(text, strlen(text), faults[i][2]);
    }
}

TEST(indented_text_keeps_vectors_on_one_line) {
    expect_converted("{\"a\":[{\"p\":[1,2]},{}],\"b\":[]}", JSON_STYLE_INDENTED,
                     "{\n  \"a\": [\n    {\n      \"p\": [1, 2]\n    },\n    {}\n  ],\n  \"b\": []\n}");
}

TEST(what_json_lacks_is_still_written_as_json) {
    const char bytes[] = "\x94\xc4\x02hi\xca\x7f\xc0\x00\x00\xa2\xffz\x81\x07\xca\x3d\xcc\xcc\xcd";
    expect_written(bytes, sizeof bytes - 1, JSON_STYLE_LINE, "[\"aGk=\", null, \"\\ufffdz\", {\"7\": 0.1}]");
}

TEST(numbers_are_short_and_read_back_exactly) {
    char text[JSON_NUMBER_SIZE];
    ck_assert_str_eq(json_format_double(0.1 + 0.2, text), "0.30000000000000004");
    ck_assert_str_eq(json_format_double(5e-324, text), "5e-324");
    ck_assert_str_eq(json_format_float(-9.81F, text), "-9.81");
    Random random = {3};
    for (int round = 0; round < 10000; round++) {
        union {
            uint64_t bits;
            double wide;
            float narrow;
        } any = {random_bits(&random)};
        if (isfinite(any.wide)) EXPECT(strtod(json_format_double(any.wide, text), NULL) == any.wide);
        if (isfinite(any.narrow)) EXPECT((float)strtod(json_format_float(any.narrow, text), NULL) == any.narrow);
    }
}

TEST(text_is_made_safe_for_terminals) {
    ck_assert_str_eq(TEXT_ESCAPED("a\n\x1b[2J\xc2\x9b é😀 \xc0\xaf\xed\xa0\x80\xe2\x80\xa8"),
                     "a\\n\\x1b[2J\\u009b é😀 \\xc0\\xaf\\xed\\xa0\\x80\\u2028");
    char small[8];
    ck_assert_str_eq(text_escape("abcdefg", 7, small, sizeof small), "abcdefg");
    ck_assert_str_eq(text_escape("abcéfgh", 8, small, sizeof small), "abc...");
    EXPECT(text_is_utf8("é", 2) && !text_is_utf8("é", 1));
}

TEST(base64_follows_the_standard) {
    const char *right[] = {"", "Zg==", "Zm8=", "Zm9v", "Zm9vYg==", "Zm9vYmE=", "Zm9vYmFy"};
    for (size_t length = 0; length <= 6; length++) {
        char text[9] = {0};
        base64_encode("foobar", length, text);
        ck_assert_str_eq(text, right[length]);
    }
}
