#include "tests/ctl/fixture.h"

#include <stdlib.h>

TEST(a_claim_is_shown_and_obeyed) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("atollctl authority && atollctl input stop ground", "It is not claimed.");
    CALL(daemon.peer, "hello", "{'name': 'server'}");
    CALL(daemon.peer, "authority.claim", "{}");
    EXPECT_SAYS("atollctl authority", "It is claimed by server");
    EXPECT_FAILS("atollctl step", 1, "claimed by \"server\"");
    daemon_stop(&daemon);
}

TEST(a_verb_can_wait_for_a_tick_or_depend_on_a_revision) {
    shell_folder();
    Daemon daemon = daemon_start("--paused");
    setenv("ATOLL_SOCKET", daemon.socket, 1);
    EXPECT_SAYS("atollctl spawn box crate && atollctl impulse crate 0 9 0 --at-tick 2", "Queued as 1, for tick 2.");
    EXPECT_SAYS("atollctl --at-tick 2 --if-revision 1 pause && atollctl queue", "world.pause");
    EXPECT_SAYS("atollctl rm crate && atollctl queue get 1", "It waits for tick 2.");
    EXPECT_FAILS("atollctl pause --if-revision 1", 1, "`edit_revision`");
    EXPECT_SAYS("atollctl queue cancel 2 && atollctl step 2 && atollctl queue get 1",
                "failed at tick 2: body: there is no");
    EXPECT_FAILS("atollctl ls --at-tick 5", 2, "atollctl call");
    EXPECT_FAILS("atollctl pause --at-tick 1.5", 2, "whole number");
    daemon_stop(&daemon);
}
