#include "tests/ctl/fixture.h"

TEST(a_ragdoll_is_posed_knocked_down_and_stood_up) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("atollctl spawn box slab 50 -1 0 --size 20 2 20 --type static && "
                "atollctl spawn ragdoll bob 50 0 0 --mode powered",
                "powered, and follows");
    EXPECT_SAYS("atollctl ragdoll bend bob left_upper_arm 0 0 1.5 && atollctl step 60", "Bent left_upper_arm");
    EXPECT_NEAR(fixture_read(&daemon, "bob.left_forearm", "position.1"), 1.44, 0.05);
    EXPECT_SAYS("atollctl ragdoll set bob limp --bone-strengths head=0.25 && atollctl get bob | grep ^head", "0.25");
    EXPECT_FAILS("atollctl ragdoll pose bob 50 0 1", 1, "follows no poses");
    EXPECT_FAILS("atollctl ragdoll get-up bob", 1, "must wait 2 s more");
    EXPECT_SAYS("atollctl ragdoll impulse bob 0 0 30 --bone head && atollctl step 240", "Hit the ragdoll bob");
    EXPECT(fixture_read(&daemon, "bob.head", "position.1") < 0.8);
    EXPECT_SAYS("atollctl ragdoll get-up bob && atollctl step 60 && atollctl ragdoll teleport bob 50 1 0",
                "gets up at");
    EXPECT_NEAR(fixture_read(&daemon, "bob.head", "position.1"), 2.672, 1e-4);
    EXPECT_SAYS("atollctl ragdoll spawn ghost --from-ragdoll bob && atollctl ragdolls | grep ghost",
                "human       limp");
    daemon_stop(&daemon);
}

TEST(definitions_are_loaded_listed_and_printed) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("atollctl load " SOURCE_DIR "/examples/survivor.ragdoll", "Named 1 ragdoll definition");
    EXPECT_SAYS("atollctl ragdoll definitions", "survivor");
    EXPECT_SAYS("atollctl ragdoll definitions human", "\"left_elbow\"");
    EXPECT_SAYS("atollctl spawn ragdoll sue 9 0 9 --definition survivor && atollctl get sue definition", "survivor");
    daemon_stop(&daemon);
}
