#include "tests/ctl/fixture.h"

TEST(a_world_is_saved_and_restored) {
    Daemon daemon = fixture_start();
    CALL(daemon.peer, "world.step", "{'ticks': 5}");
    ReplyText hash = text_at(CALL(daemon.peer, "world.hash", "{}"), "hash");
    EXPECT_SAYS("atollctl save yard.atoll", "Saved main to yard.atoll, at tick 5.");
    CALL(daemon.peer, "body.destroy", "{'body': 'crate'}");
    EXPECT_SAYS("atollctl restore yard.atoll", "bodies, at tick 5.");
    EXPECT(text_at_is(CALL(daemon.peer, "world.hash", "{}"), "hash", hash.string));
    EXPECT(count_at(CALL(daemon.peer, "snapshot.list", "{}"), "snapshots") == 0);

    EXPECT_JSON(shell_json("atollctl restore - --snapshot start --json <yard.atoll"), "exact", "true");
    CALL(daemon.peer, "world.step", "{}");
    EXPECT_SAYS("atollctl save start.atoll --snapshot start && cmp yard.atoll start.atoll", "at tick 5.");
    daemon_stop(&daemon);
}

TEST(a_save_that_fails_leaves_the_old_file) {
    Daemon daemon = fixture_start();
    shell_write("old.atoll", "good");
    EXPECT_FAILS("(trap '' XFSZ; ulimit -f 1; atollctl save old.atoll)", 1, "cannot write old.atoll: File too large");
    EXPECT_FAILS("atollctl save old.atoll --snapshot none", 1, "no snapshot \"none\"");
    EXPECT_SAYS("cat old.atoll; ls -A | grep -c atoll-; true", "good0");
    EXPECT_FAILS("atollctl save nowhere/new.atoll", 1, "No such file or directory");
    EXPECT_FAILS("atollctl restore yard.json", 1, "yard.json: this is not a snapshot file");
    EXPECT_FAILS("atollctl restore missing.atoll", 1, "cannot read missing.atoll");
    EXPECT_FAILS("atollctl restore /dev/null", 1, "is empty");
    daemon_stop(&daemon);
}
