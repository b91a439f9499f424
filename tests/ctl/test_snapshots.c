#include "tests/ctl/fixture.h"

TEST(a_snapshot_is_taken_listed_restored_and_dropped) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("atollctl snapshots", "no snapshots");
    EXPECT_SAYS("atollctl step 6 && atollctl snapshot take start", "start of main, at tick 6");
    double height = fixture_read(&daemon, "crate", "position.1");
    EXPECT_SAYS("atollctl step 60 && atollctl rm crate && atollctl snapshot ls", "0.10 s");
    EXPECT_SAYS("atollctl snapshot restore start", "Restored main to start, at tick 6");
    EXPECT(fixture_read(&daemon, "crate", "position.1") == height);
    EXPECT_SAYS("atollctl snapshot rm start && atollctl snapshots", "no snapshots");
    daemon_stop(&daemon);
}
