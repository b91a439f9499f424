// Colliders, surfaces, filters, and the fields of bodies.
#include "tests/ctl/fixture.h"

TEST(a_cylinder_is_spawned_with_any_option) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("atollctl spawn cylinder can 9 5 9 --radius 0.2 --half-height 0.3 --gravity-scale 0.5 "
                "--rotation-locks x,z --ccd --lifetime 0.5 --expiry freeze",
                "Spawned can");
    EXPECT_NEAR(fixture_read(&daemon, "can", "mass"), 1000 * M_PI * 0.04 * 0.6, 1e-3);
    EXPECT_SAYS("atollctl get can rotation_locks", "x, z");
    EXPECT_SAYS(
        "atollctl set can --rotation-locks none --inertia 1 0 0 0 2 0 0 0 2.5 && atollctl get can rotation_locks",
        "none");
    EXPECT_NEAR(fixture_read(&daemon, "can", "inertia.2.2"), 2.5, 1e-5);
    EXPECT_SAYS("atollctl set can --shape sphere --radius 0.1 --inertia 3,4,5 && atollctl get can",
                "3 0 0, 0 4 0, 0 0 5");
    EXPECT_SAYS("atollctl colliders can", "sphere 0.2 x 0.2 x 0.2");
    EXPECT_SAYS("atollctl step 12 && atollctl boost can 3 0 0 && atollctl get can velocity", "3 -0.981 0");
    EXPECT_SAYS("atollctl step 20 && atollctl get can type", "static");
    EXPECT_SAYS("atollctl set crate --enabled off && atollctl ls crate", "disabled");
    EXPECT_JSON(shell_json("atollctl frame crate --json"), "bodies.0.disabled", "true");
    EXPECT_SAYS("atollctl spawn cylinder tin 20 1 20 --half-height 0.1 --count 2 --type static && atollctl rm tin.2",
                "tin.2");
    EXPECT_SAYS("atollctl settings --bounds -99 -9 -99 99 99 99", "-99 -9 -99, 99 99 99");
    daemon_stop(&daemon);
}

TEST(held_forces_are_listed_and_cleared) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("atollctl force crate 0 20 0 --seconds 2 && atollctl step 30 && atollctl forces crate", "1.500");
    EXPECT_SAYS("atollctl forces crate --clear && atollctl forces crate", "Cleared 1 force.\ncrate holds no force.");
    daemon_stop(&daemon);
}

TEST(colliders_are_added_resized_and_removed) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("atollctl collider create crate capsule 0 1 0 --radius 0.1 --half-height 0.2 --sensor",
                "Added collider 1 to crate");
    EXPECT_SAYS("atollctl collider set crate 1 --radius 0.3 --groups 0x12 --channels view && atollctl colliders crate",
                "capsule 0.6 x 1 x 0.6  0 1 0     default  default  sensor yes; groups 0x12; channels view\n");
    EXPECT_SAYS("atollctl get crate", "box 1 x 1 x 1");
    EXPECT_FAILS("atollctl collider set crate --sensor", 1, "`atollctl colliders BODY`");
    EXPECT_FAILS("atollctl collider set crate 0 --radius 1", 2, "--radius is only for");
    EXPECT_SAYS("atollctl collider rm crate 0 && atollctl collider set crate --shape box --size 1 2 3", "Changed");
    const json_t *colliders = json_at(shell_json("atollctl colliders crate --json"), "colliders");
    EXPECT(json_array_size(colliders) == 1);
    EXPECT_JSON(colliders, "0.shape_type", "'box'");
    EXPECT_JSON(colliders, "0.groups", "18");
    daemon_stop(&daemon);
}

TEST(surfaces_are_made_changed_and_removed) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("atollctl surface create ice --friction 0.02 --tags cold,hard --properties grip=0.5,melt=-2",
                "Created");
    EXPECT_SAYS("atollctl surface set ice --restitution 0.25 && atollctl surfaces",
                "0.02       -         0.25        0         0  no      cold, hard  grip=0.5, melt=-2");
    EXPECT_FAILS("atollctl surface set ise --friction 1", 1, "`atollctl surfaces` lists the surfaces");
    EXPECT_SAYS("atollctl surface rm wood --replacement ice && atollctl colliders crate", "ice");
    EXPECT(json_array_size(json_at(shell_json("atollctl surfaces --json"), "surfaces")) == 3);
    daemon_stop(&daemon);
}

TEST(the_filters_are_read_back) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("atollctl tags && atollctl pairs", "No pair is blocked");
    EXPECT_SAYS("atollctl layer toys shelves off && atollctl layers", "default  all\nshelves  all but toys\n");
    EXPECT_SAYS("atollctl tag bullet leaf sensor && atollctl tags", "bullet  leaf  sensor");
    EXPECT_SAYS("atollctl pair crate ground off && atollctl pairs crate", "crate  ground");
    EXPECT(json_array_size(json_at(shell_json("atollctl pairs --json"), "pairs")) == 1);
    daemon_stop(&daemon);
}

TEST(a_body_is_put_to_sleep_woken_disabled_and_enabled) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("atollctl sleep crate && atollctl get crate asleep", "Put crate to sleep.\nyes");
    EXPECT_SAYS("atollctl wake crate && atollctl get crate asleep", "Woke crate.\nno");
    EXPECT_SAYS("atollctl disable crate && atollctl ray 0 9 0 0 -1 0", "Hit ground");
    EXPECT_SAYS("atollctl enable crate && atollctl ray 0 9 0 0 -1 0", "Hit crate");
    daemon_stop(&daemon);
}

TEST(touches_knocks_and_the_velocity_of_a_point_are_read) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("atollctl step 20 && atollctl touching crate ground", "crate touches ground.");
    EXPECT_SAYS("atollctl touching crate ball", "crate does not touch ball.");
    EXPECT_NEAR(json_number_at(shell_json("atollctl peak crate --json"), "impulse"), 10 * 9.81 / 60, 0.01);
    EXPECT_SAYS("atollctl peak crate", "N·s from ground in tick 20");
    EXPECT_SAYS("atollctl peak crate --seconds 0.01", "Nothing struck crate after tick 20");
    EXPECT_SAYS("atollctl set crate --position 0 5 0 --velocity 1 0 0 --angular-velocity 0 2 0 && "
                "atollctl velocity crate 3 5 0",
                "crate moves at 1 0 -6 m/s");
    daemon_stop(&daemon);
}

TEST(a_refusal_says_what_to_do_next) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("atollctl spawn ragdoll bob && atollctl ls crat", "No body matches crat; did you mean \"crate\"?");
    EXPECT_FAILS("atollctl rm bbo", 1, "did you mean \"bob\"?");
    EXPECT_FAILS("atollctl impulse bob.head 0 1 0", 1, "`atollctl ragdoll NAME on`");
    EXPECT_FAILS("atollctl impulse ground 0 1 0", 1, "`atollctl set BODY --type TYPE`");
    EXPECT_FAILS("atollctl surface rm wood", 1, "--replacement default`");
    EXPECT_FAILS("atollctl ray 0 0 0 1 0 0 --layers toyz", 1, "`atollctl layers`");
    EXPECT_FAILS("atollctl ray 0 0 0 1 0 0 --exclude crat", 1, "`atollctl ls`");
    daemon_stop(&daemon);
}

TEST(a_tiny_number_is_shown_unless_its_vector_dwarfs_it) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("atollctl set crate --angular-velocity 3e-6 0.5 0 && atollctl get crate angular-velocity", "\n0 0.5 0");
    EXPECT_SAYS("atollctl set crate --velocity 3e-6 2e-5 0 && atollctl get crate velocity", "3e-06 2e-05 0");
    daemon_stop(&daemon);
}
