#include "tests/ctl/fixture.h"

TEST(a_rig_is_saved_replayed_set_and_given_a_twin) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("atollctl spawn box slab 50 -1 0 --size 40 2 40 --type static && atollctl spawn character ann 50 0 0 &&"
                "atollctl rig state ann ann.state",
                "bytes of ann to ann.state");
    EXPECT_SAYS("atollctl rig replay ann '[{\"velocity\": [2, 0, 0]}]' --ticks 60 --dry-run", "ann would end at");
    EXPECT_NEAR(fixture_read(&daemon, "ann.body", "position.0"), 50, 0);
    EXPECT_SAYS("atollctl rig replay ann '[{\"velocity\": [2, 0, 0]}]' --ticks 60 --from ann.state", "ann ends at");
    EXPECT_NEAR(fixture_read(&daemon, "ann.body", "position.0"), 52, 1e-4);
    EXPECT_SAYS("atollctl rig set-state ann ann.state", "moved it 2");
    EXPECT_SAYS("atollctl spawn vehicle car 40 0 0 && atollctl world create own --kind cosmetic &&"
                "atollctl rig export car - | atollctl --world own rig predict vehicle -",
                "in place of the parent's bodies");
    EXPECT_FAILS("atollctl rig set-state car ann.state", 1, "another type of rig");
    daemon_stop(&daemon);
}
END_TEST
