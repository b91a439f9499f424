#include "tests/ctl/fixture.h"

TEST(a_skateboard_is_pushed_jumps_and_changes_hands) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("atollctl spawn box slab 90 -1 0 --size 60 2 60 --type static && atollctl spawn skateboard b 90 0 0",
                "Spawned the skateboard b");
    EXPECT_SAYS("atollctl skate b --push 1 && atollctl step 60 && atollctl get b", "move push");
    EXPECT(fixture_read(&daemon, "b.deck", "position.2") > 0.3);
    EXPECT_SAYS("atollctl skateboard jump b 0.5 && atollctl step 10 && atollctl events --types ride_state",
                "ground to air (jump)");
    EXPECT_FAILS("atollctl skateboard attach b", 1, "already has a controller");
    EXPECT_SAYS("atollctl skateboard detach b && atollctl skateboard attach b --owner ann && atollctl skateboards",
                "ann");
    EXPECT_FAILS("atollctl skateboard jump b", 1, "belongs to \"ann\"");
    EXPECT_SAYS("atollctl skateboard reset b && atollctl skateboard mount b && atollctl ragdolls", "b.rider");
    EXPECT_SAYS("atollctl skateboard set b --controller '{\"push_speed\": 9.25}' && atollctl get b settings", "9.25");
    EXPECT_FAILS("atollctl rig state b /dev/null", 1, "cannot be predicted");
    EXPECT_SAYS("atollctl rm b && atollctl ragdolls", "no ragdolls");
    daemon_stop(&daemon);
}
END_TEST
