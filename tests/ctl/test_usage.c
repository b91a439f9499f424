// What needs no daemon.
#include "tests/ctl/fixture.h"

#include <stdio.h>

TEST(help_covers_verbs_and_methods) {
    EXPECT_SAYS("atollctl --version", "atollctl " ATOLL_VERSION);
    EXPECT_SAYS("atollctl --help", "impulse BODY [X Y Z]");
    EXPECT_SAYS("atollctl help impulse", "--point X Y Z");
    EXPECT_SAYS("atollctl world create moon --help", "--kind authoritative|cosmetic");
    EXPECT_SAYS("atollctl surface --help", "atollctl surface set NAME");
    EXPECT_SAYS("atollctl help methods", "query.ray");
    EXPECT_SAYS("atollctl help body.teleport", "keep_velocity");
    EXPECT(json_object_get(shell_json("atollctl help body.get --json"), "params"));
}

// An example that parses gets as far as looking for the daemon.
TEST(every_example_in_the_help_parses) {
    json_t *verbs = json_incref(json_object_get(shell_json("atollctl help --json"), "verbs"));
    EXPECT(json_array_size(verbs) > 20);
    shell_write("calls.json", "{}");
    for (size_t i = 0; i < json_array_size(verbs); i++) {
        const char *name = json_string_value(json_object_get(json_array_get(verbs, i), "name"));
        if (strcmp(name, "start") == 0 || strcmp(name, "help") == 0) continue;
        Ran ran = shell_run("atollctl help %s | grep '^  atollctl' | sh 2>&1 | grep '^atollctl' | uniq", name);
        char expected[256];
        snprintf(expected, sizeof expected, "atollctl: no daemon is running at %s/atoll.sock\n", shell_folder());
        ck_assert_str_eq(ran.out, expected);
    }
    json_decref(verbs);
}

static const struct {
    const char *command, *complaint;
} MISTAKES[] = {
    {"atollctl", "a verb is missing"},
    {"atollctl impluse crate 0 1 0", "did you mean \"impulse\"?"},
    {"atollctl body.get", "atollctl call body.get"},
    {"atollctl world", "atollctl world create NAME"},
    {"atollctl surface crate ice", "did you mean \"create\"?"},
    {"atollctl set crate --friction 1", "it is a surface's"},
    {"atollctl sight 2 9 1 9", "either the first or the last may be the id"},
    {"atollctl help body.crate", "did you mean \"body.create\"?"},
    {"atollctl --jsno ls", "did you mean \"--json\"?"},
    {"atollctl ls -json", "did you mean \"--json\"?"},
    {"atollctl ls --world", "a value must follow --world"},
    {"atollctl ls --timeout soon", "--timeout needs seconds"},
    {"atollctl spawn box --mas 3", "did you mean \"--mass\"?"},
    {"atollctl spawn box --mass", "--mass needs a value"},
    {"atollctl spawn box --mass 1 --mass 2", "--mass is given twice"},
    {"atollctl spawn box --type statik", "did you mean \"static\"?"},
    {"atollctl spawn box --radius 2", "--radius is only for a sphere, a capsule or a cylinder"},
    {"atollctl spawn box --count 0", "--count must be"},
    {"atollctl impulse", "BODY is missing"},
    {"atollctl impulse crate", "Example: atollctl impulse crate 0 50 0"},
    {"atollctl impulse crate 0 50", "impulse needs 3 numbers"},
    {"atollctl impulse crate 0 nan 0", "not \"nan\""},
    {"atollctl impulse crate 0,5 1 0", "not \"0,5\""},
    {"atollctl impulse crate 0 50 0 7", "\"7\" is one word too many"},
    {"atollctl move lift 0 1 0", "--seconds is missing"},
    {"atollctl spawn box --one-way 0 1 0", "it is a collider's, for `collider set`"},
    {"atollctl collider set crate 0", "collider set needs something to change"},
    {"atollctl surface set ice --properties grip", "NAME=NUMBER"},
    {"atollctl sight crate", "a line of sight has two ends"},
    {"atollctl ray 0 0 0 1 0 0 --any --all", "--any goes with neither"},
    {"atollctl step -1", "a whole number"},
    {"atollctl ragdoll bob maybe", "on or off"},
    {"atollctl call body.get '{body: 1}'", "line 1, column"},
    {"atollctl call body.get '[1]'", "one JSON object"},
    {"atollctl '\033[2J'", "\"\\x1b[2J\""},
};

TEST_ROUNDS(wrong_usage_is_explained, sizeof MISTAKES / sizeof *MISTAKES) {
    EXPECT_FAILS(MISTAKES[_i].command, 2, MISTAKES[_i].complaint);
}

TEST(without_a_daemon_it_says_how_to_start_one) {
    EXPECT_FAILS("atollctl ls", 1, "Start one with `atollctl start`");
    EXPECT_FAILS("atollctl stop --socket 'my socket'", 1, "`atollctl --socket 'my socket' start`");
    EXPECT_FAILS("atollctl --json status", 1, "{\"code\": \"disconnected\"");
}

TEST(a_failed_write_is_a_failure) {
    EXPECT_FAILS("atollctl help >/dev/full", 1, "No space left");
}
