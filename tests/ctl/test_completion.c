#include "tests/ctl/fixture.h"

static const struct {
    const char *words, *offers;
} CASES[] = {
    {"imp", "impulse\n"},
    {"--json --world moon joi", "joints\njoint\n"},
    {"joint ''", "create\nget\nset\nrm\n"},
    {"joint create sl", "slider\n"},
    {"impulse crate --a", "--angular\n--at-tick\n"},
    {"spawn box --type ki", "kinematic\n"},
    {"layer a b o", "on\noff\n"},
    {"call body.imp", "body.impulse\n"},
    {"help hel", "help\nhello\n"},
    {"help world cr", "create\n"},
    {"load ''", ""},
    {"nonsense a b ''", ""},
};

TEST_ROUNDS(words_are_completed_from_the_tables, sizeof CASES / sizeof *CASES) {
    Ran ran = shell_run("atollctl --complete %s", CASES[_i].words);
    EXPECT(ran.status == 0);
    ck_assert_str_eq(ran.out, CASES[_i].offers);
}
