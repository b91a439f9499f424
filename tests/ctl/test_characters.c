#include "tests/ctl/fixture.h"

TEST(a_character_walks_lands_collapses_and_gets_up) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("atollctl spawn box slab 50 -1 0 --size 20 2 20 --type static && atollctl spawn character ann 50 7 0",
                "Spawned the character ann");
    EXPECT_SAYS("atollctl character move ann 1 0 0 && atollctl step 120 && atollctl events --types landed",
                "ann.body on slab from 7");
    EXPECT_NEAR(fixture_read(&daemon, "ann.body", "position.0"), 52, 1e-4);
    EXPECT_SAYS("atollctl get ann floor_name", "slab");
    EXPECT_SAYS("atollctl character test-move ann 0 0 2 | grep distance", "2");
    EXPECT_SAYS("atollctl character collapse ann && atollctl characters", "ann");
    EXPECT_FAILS("atollctl character get-up ann", 1, "must wait 2 s more");
    EXPECT_SAYS("atollctl character get-up ann --force && atollctl rm ann && atollctl characters", "no characters");
    daemon_stop(&daemon);
}
END_TEST
