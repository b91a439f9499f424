#include "schemas/refusal.h"
#include "tests/support/test.h"

static const char *nearest_of(const char *typo) {
    static const char *const names[] = {"crate", "ground", "restitution", "position", "x", "angular_velocity"};
    Nearest nearest = nearest_begin(text_of(typo));
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) nearest_offer(&nearest, text_of(names[i]));
    return nearest.best.data ? nearest.best.data : "";
}

TEST(a_typo_finds_its_name) {
    ck_assert_str_eq(nearest_of("crat"), "crate");
    ck_assert_str_eq(nearest_of("carte"), "crate");
    ck_assert_str_eq(nearest_of("GROUND"), "ground");
    ck_assert_str_eq(nearest_of("restitusion"), "restitution");
    ck_assert_str_eq(nearest_of("angularVelocity"), "angular_velocity");
    ck_assert_str_eq(nearest_of("pos"), "position");
}

TEST(a_stranger_finds_none) {
    ck_assert_str_eq(nearest_of("banana"), "");
    ck_assert_str_eq(nearest_of("y"), "");
    ck_assert_str_eq(nearest_of(""), "");
}

TEST(a_search_gives_up_among_endless_names) {
    Nearest nearest = nearest_begin(text_of("crate_123456"));
    uint32_t offered = 0;
    while (offered < 1000000 && nearest_offer(&nearest, text_of("crate_654321"))) offered++;
    EXPECT(offered > 1000 && offered < 100000);
}

TEST(only_well_formed_text_without_controls_is_printable) {
    EXPECT(name_is_printable(text_of("caisse à 木箱 🪵")));
    const char *malformed[] = {"\xff", "\xc0\x80", "\xe0\x80\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80", "a\xe6\x9c"};
    for (size_t i = 0; i < sizeof malformed / sizeof *malformed; i++) EXPECT(!utf8_is_valid(text_of(malformed[i])));
    const char *controls[] = {"a\nb", "\x1b[2J", "\x7f", "\xc2\x9b", "\xe2\x80\xa8"};
    for (size_t i = 0; i < sizeof controls / sizeof *controls; i++)
        EXPECT(utf8_is_valid(text_of(controls[i])) && !name_is_printable(text_of(controls[i])));
}

TEST(any_bytes_escape_to_printable_text) {
    Escaped short_one = name_escape(text_of("a\x1bé"));
    ck_assert_str_eq(short_one.string, "a\\x1bé");
    Random random = {1};
    for (int round = 0; round < 2000; round++) {
        char bytes[200];
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = (char)(round % 2 ? (char)random_bits(&random) : "木"[i % 3]);
        Escaped escaped = name_escape((Text){bytes, random_below(&random, sizeof bytes)});
        EXPECT(name_is_printable(text_of(escaped.string)));
    }
}

TEST(a_path_is_built_from_the_inside_out) {
    Refusal refusal;
    refuse(&refusal, REFUSED_INVALID, "radius", "bad");
    refusal_within(&refusal, "shape");
    refusal_at(&refusal, 12);
    refusal_within(&refusal, "bodies");
    ck_assert_str_eq(refusal.field, "bodies[12].shape.radius");
}
