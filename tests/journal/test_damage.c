// Files that are torn, damaged or missing, and records that crash.
#include "tests/journal/keeper.h"

#include <signal.h>

static void add_body(Peer *peer, const char *name) {
    CALL(peer, "body.create", "{'name': '%s', 'position': [0, 9, 0], 'shape': " BALL "}", name);
}

static bool has_body(Peer *peer, const char *name) {
    return peer_try(peer, "body.get", "{'body': '%s'}", name) != NULL;
}

static long size_of(const char *path) {
    return strtol(shell_run("stat -c %%s %s", path).out, NULL, 10);
}

// What was recovered is kept, with what is added to it, and the next start has no more errors.
static void expect_it_goes_on(Daemon *daemon) {
    add_body(daemon->peer, "afterwards");
    ReplyText hash = hash_of(daemon->peer, "main");
    keeper_kill(daemon);
    *daemon = keeper_start("", "");
    EXPECT_HASH(daemon->peer, "main", hash);
    EXPECT(keeper_stop(daemon) == 0 && !log_has_errors());
}

TEST_ROUNDS(a_torn_tail_loses_only_its_own_group, 3) {
    Daemon daemon = keeper_start_yard("");
    add_body(daemon.peer, "first");
    long whole = size_of("state/journal-00000001");
    add_body(daemon.peer, "second");
    keeper_kill(&daemon);
    shell_run("truncate -s %ld state/journal-00000001", whole + (long[]){5, 30, 0}[_i]);
    if (_i == 2) shell_run("truncate -s +4096 state/journal-00000001");

    daemon = keeper_start("", "");
    EXPECT_LOGGED("warning: state/journal-00000001 has a torn tail");
    EXPECT(has_body(daemon.peer, "first") && !has_body(daemon.peer, "second"));
    expect_it_goes_on(&daemon);
}

TEST(an_empty_journal_has_no_torn_tail) {
    Daemon daemon = keeper_start_yard("");
    keeper_kill(&daemon);
    shell_write("state/journal-00000002", "");
    daemon = keeper_start("", "");
    EXPECT(has_body(daemon.peer, "crate") && !log_says("atolld"));
    expect_it_goes_on(&daemon);
}

TEST_ROUNDS(damage_within_a_journal_sets_the_files_aside, 2) {
    Daemon daemon = keeper_start_yard("");
    add_body(daemon.peer, "first");
    long whole = size_of("state/journal-00000001");
    add_body(daemon.peer, "second");
    add_body(daemon.peer, "third");
    keeper_kill(&daemon);
    long at = whole + (_i ? 3 : 30); // in the frame's size, or in its records
    damage("state/journal-00000001", at);

    daemon = keeper_start("", "");
    EXPECT_LOGGED("atolld: state/journal-00000001: it is damaged: the frame at byte");
    EXPECT_LOGGED("the files as they were are kept in state/set-aside-00000001");
    EXPECT(has_body(daemon.peer, "first") && !has_body(daemon.peer, "third"));
    expect_it_goes_on(&daemon);

    shell_run("mv state old && mv old/set-aside-00000001 state");
    damage("state/journal-00000001", at);
    daemon = keeper_start("", "");
    EXPECT(has_body(daemon.peer, "third"));
    EXPECT(keeper_stop(&daemon) == 0);
}

// Leaves checkpoint 2 with "first", checkpoint 4 with "second" too, and "third" in journal 5.
static ReplyText live_three_lives(void) {
    static const char *const names[] = {"first", "second", "third"};
    ReplyText hash;
    for (int life = 0; life < 3; life++) {
        Daemon daemon = keeper_start_yard("");
        add_body(daemon.peer, names[life]);
        CALL(daemon.peer, "world.step", "{'ticks': 70}");
        hash = hash_of(daemon.peer, "main");
        if (life < 2)
            EXPECT(keeper_stop(&daemon) == 0);
        else
            keeper_kill(&daemon);
    }
    return hash;
}

TEST_ROUNDS(a_damaged_checkpoint_loses_nothing, 4) {
    ReplyText hash = live_three_lives();
    if (_i < 2) damage("state/checkpoint-00000004", _i ? 2 : 900);
    if (_i >= 2) shell_run("truncate -s %s state/checkpoint-00000004", _i == 2 ? "-27" : "0");
    Daemon daemon = keeper_start("", "");
    EXPECT_LOGGED("atolld: state/checkpoint-00000004: it ");
    EXPECT_HASH(daemon.peer, "main", hash);
    expect_it_goes_on(&daemon);
}

TEST(a_missing_journal_is_not_passed_over) {
    live_three_lives();
    shell_run("rm state/checkpoint-00000004 state/journal-00000003");
    Daemon daemon = keeper_start("", "");
    EXPECT_LOGGED("what came before it is missing");
    EXPECT(has_body(daemon.peer, "first") && !has_body(daemon.peer, "third"));
    expect_it_goes_on(&daemon);
}

static void expect_refusal(const char *message) {
    shell_run("cp -r state before");
    Daemon daemon = keeper_launch("", "--scene yard.json");
    EXPECT(keeper_await(&daemon) == 1);
    EXPECT_LOGGED(message);
    EXPECT_SAYS("diff -r state before", "");
}

TEST(with_nothing_good_it_does_not_start_and_changes_nothing) {
    live_three_lives();
    damage("state/checkpoint-00000002", 900);
    damage("state/checkpoint-00000004", 900);
    expect_refusal("no world can be recovered from state, which is left as it is");
}

TEST(a_later_format_is_no_damage) {
    live_three_lives();
    shell_run("printf '\\002' | dd of=state/checkpoint-00000004 bs=1 seek=15 conv=notrunc");
    expect_refusal("state/checkpoint-00000004: it has format 2, and this release reads up to format 1");
}

static void journal_an_impulse(void) {
    Daemon daemon = keeper_start_yard("");
    CALL(daemon.peer, "world.step", "{'ticks': 2}");
    CALL(daemon.peer, "body.impulse", "{'body': 'crate', 'impulse': [100, 0, 0]}");
    CALL(daemon.peer, "world.step", "{'ticks': 70}");
    add_body(daemon.peer, "later");
    CALL(daemon.peer, "world.resume", "{}");
    keeper_kill(&daemon);
}

static void expect_starts_to_end_by(int signal, int count) {
    for (int i = 0; i < count; i++) {
        Daemon daemon = keeper_launch("", "");
        EXPECT(keeper_await(&daemon) == 128 + signal);
    }
}

TEST(a_command_that_crashes_recovery_twice_is_set_aside) {
    journal_an_impulse();
    fault_set("impulse-crashes", true);
    expect_starts_to_end_by(SIGABRT, 2);
    Daemon daemon = keeper_start("", "--paused");
    EXPECT_LOGGED(
        "the world \"main\", at tick 2, has a record that crashed recovery twice, and is set aside: `body.impulse`");
    EXPECT(state_integer(daemon.peer, "main", "tick") >= 72 && has_body(daemon.peer, "later"));
    EXPECT_NEAR(body_number(daemon.peer, "main", "crate", "position.0"), 0, 1e-3);
    EXPECT_SAYS("grep -c body.impulse state/set-aside-00000001/journal-00000001", "1");
    expect_it_goes_on(&daemon);
}

TEST(a_tick_that_crashes_recovery_twice_pauses_its_world) {
    journal_an_impulse();
    fault_set("tick-6-crashes", true);
    expect_starts_to_end_by(SIGABRT, 2);
    Daemon daemon = keeper_start("", "");
    EXPECT_LOGGED("at tick 5, has a record that crashed recovery twice, and is set aside: a tick");
    Reply state = CALL(daemon.peer, "world.state", "{}");
    EXPECT(integer_at(state, "tick") == 5 && flag_at(state, "paused") && has_body(daemon.peer, "later"));
    expect_it_goes_on(&daemon);
}

TEST(one_crash_or_any_number_of_kills_set_nothing_aside) {
    journal_an_impulse();
    fault_set("impulse-is-killed", true);
    expect_starts_to_end_by(SIGKILL, 3);
    fault_set("impulse-is-killed", false);
    fault_set("impulse-crashes", true);
    expect_starts_to_end_by(SIGABRT, 1);
    fault_set("impulse-crashes", false);
    Daemon daemon = keeper_start("", "--paused");
    EXPECT(body_number(daemon.peer, "main", "crate", "position.0") > 1 && !log_has_errors());
    expect_it_goes_on(&daemon);
}

TEST(a_world_that_comes_back_otherwise_is_reported) {
    journal_an_impulse();
    fault_set("impulse-differs", true);
    Daemon daemon = keeper_start("", "--paused");
    EXPECT_LOGGED("the world \"main\", at tick 64, is not as it was: the hash was");
    EXPECT(has_body(daemon.peer, "later"));
    expect_it_goes_on(&daemon);
}
