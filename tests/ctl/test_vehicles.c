#include "tests/ctl/fixture.h"

TEST(a_car_drives_loses_a_wheel_and_gets_it_back) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("atollctl spawn box slab 90 -1 0 --size 60 2 60 --type static && atollctl spawn vehicle car 90 0 0",
                "Spawned the vehicle car");
    EXPECT_SAYS("atollctl vehicle drive car --throttle 1 && atollctl step 120 && atollctl get car", "rear_left");
    EXPECT(fixture_read(&daemon, "car.chassis", "position.2") > 4);
    EXPECT_SAYS("atollctl vehicle detach car front_left && atollctl events --types wheel_off", "car.front_left at");
    EXPECT_FAILS("atollctl vehicle detach car front_left", 1, "is already off");
    EXPECT_SAYS(
        "atollctl vehicle attach car front_left && atollctl vehicle teleport car --upright && atollctl vehicles",
        "car");
    EXPECT_SAYS("atollctl vehicle set car --differential locked && atollctl vehicle definition car", "locked");
    EXPECT_SAYS("atollctl rm car && atollctl vehicles", "no vehicles");
    daemon_stop(&daemon);
}
END_TEST
