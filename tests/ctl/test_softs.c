#include "tests/ctl/fixture.h"

TEST(ropes_cloth_and_volumes_are_spawned_pinned_and_read) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("atollctl softs", "no soft bodies");
    EXPECT_SAYS("atollctl spawn rope cord 20 3 0 --span 2 0 0 --segments 4 --pin ends", "rope, of 5 particles");
    EXPECT_SAYS("atollctl soft pins cord", "22");
    EXPECT_SAYS("atollctl spawn cloth flag 30 3 0 --columns 7 --rows 3 --pin edge && atollctl soft get flag pins", "7");
    EXPECT_SAYS("atollctl soft pin flag --particles '[19, 20]'", "Pinned 2");
    EXPECT_SAYS("atollctl soft set flag --bend 0.125 && atollctl step 2 && atollctl soft get flag", "0.125");
    EXPECT_SAYS("atollctl spawn soft jelly 40 1 0 --size 1 2 3 --cell-size 1 && atollctl soft get jelly rest_volume",
                "6");
    EXPECT_FAILS("atollctl soft set flag --solver fem", 1, "needs a volume");
    EXPECT_FAILS("atollctl spawn soft pill --shape capsule", 1, "must be a mesh or a hull");
    EXPECT_SAYS("atollctl rm cord flag jelly && atollctl softs", "no soft bodies");
    daemon_stop(&daemon);
}

TEST(particles_are_moved_pushed_and_attached) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("atollctl spawn rope cord 20 3 0 --segments 4 --pin ends && atollctl soft topology cord", "4 edges");
    EXPECT_SAYS("atollctl soft move-pins cord --by 0 0 7 --seconds 0", "on their way");
    EXPECT_SAYS("atollctl soft move-pins cord --particles '[0]' --to '[[20, 4, 7]]' --seconds 0", "cord");
    const json_t *pins = shell_json("atollctl --json soft pins cord");
    EXPECT_NEAR(json_number_at(pins, "pins.0.position.1"), 4, 1e-5);
    EXPECT_NEAR(json_number_at(pins, "pins.1.position.2"), 7, 1e-5);
    EXPECT_FAILS("atollctl soft move-pins cord", 2, "--by or --to");
    EXPECT_SAYS("atollctl ls cord", "rope");
    EXPECT_SAYS("atollctl soft force cord 0 1 0 --particles '[1, 2]'", "between 2");
    EXPECT_SAYS("atollctl soft set-particles cord --velocities '[[0, 0, 0]]'", "Set 5");
    EXPECT_SAYS("atollctl soft attachments cord", "no attachments");
    EXPECT_SAYS("atollctl soft attach cord crate --particles '[2]' --stiffness 125 && atollctl soft attachments cord",
                "125");
    EXPECT_SAYS("atollctl top --interval 0.05", "PARTICLES");
    daemon_stop(&daemon);
}

TEST(a_model_is_filled_with_a_cage) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("printf 'v 0 0 0\\nv 1 0 0\\nv 0 1 0\\nv 0 0 1\\nf 1 3 2\\nf 1 2 4\\nf 1 4 3\\nf 2 3 4\\n' >gem.obj && "
                "atollctl spawn soft gem 20 3 0 --file gem.obj --scale 2 --cell-size 0.7",
                "volume, pending");
    EXPECT_SAYS("atollctl step 1 && atollctl softs", "built");
    EXPECT_SAYS("sed 's/^f 1/usemtl red\\n&/; s/^f 2/usemtl blue\\n&/' gem.obj >painted.obj && "
                "atollctl spawn soft painted 30 3 0 --file painted.obj",
                "cloth, of 4 particles");
    daemon_stop(&daemon);
}
