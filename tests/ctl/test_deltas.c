#include "tests/ctl/fixture.h"

#define APPLY "atollctl --world mirror apply"

TEST(a_replica_is_fed_through_pipes_and_files) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("atollctl world create mirror --kind replica --paused", "mirror");
    EXPECT_SAYS("atollctl delta - | " APPLY " -", "Brought mirror to its source's tick 0.");
    CALL(daemon.peer, "body.teleport", "{'body': 'crate', 'position': [7, 8, 9]}");
    EXPECT_SAYS("atollctl delta moved --since 0", "Wrote the changes in main to moved: 1 body in");
    EXPECT_JSON(shell_json(APPLY " moved --json"), "outcome", "'applied'");
    EXPECT(number_at(CALL(daemon.peer, "body.get", "{'world': 'mirror', 'body': 'crate'}"), "position.1") == 8);
    EXPECT_SAYS(APPLY " moved", "The delta is old");

    EXPECT_SAYS("atollctl delta next --since $(atollctl delta lost | sed -n 's/Cursor: //p')", "0 bodies");
    EXPECT_FAILS(APPLY " next", 1, "make one with --since");
    EXPECT_JSON(shell_json("atollctl delta far --region 9000 0 0 9001 1 1 --json"), "bodies", "0");
    daemon_stop(&daemon);
}

TEST(what_is_no_delta_or_no_replica_is_refused) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("atollctl world create mirror --kind replica && atollctl delta all", "Wrote all of main to all");
    EXPECT_FAILS("atollctl apply all", 1, "`replica`");
    EXPECT_FAILS("head -c 99 all | " APPLY " -", 1, "is damaged");
    EXPECT_FAILS(APPLY " - </dev/null", 1, "is empty");
    EXPECT_FAILS(APPLY " missing", 1, "cannot read missing");
    EXPECT_FAILS("atollctl delta nowhere/all", 1, "cannot write nowhere/all");
    EXPECT_FAILS("atollctl delta all --since yesterday", 1, "is not a cursor");
    EXPECT_FAILS("atollctl delta - --json", 2, "not JSON");
    daemon_stop(&daemon);
}
