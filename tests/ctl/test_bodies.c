#include "tests/ctl/fixture.h"

TEST(spawn_builds_the_shape_that_is_asked_for) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("atollctl spawn box plank -1 5 -.5 --size 2 0.1 0.5 --density=500", "dynamic, 50 kg, at -1 5 -0.5");
    EXPECT_NEAR(fixture_read(&daemon, "plank", "position.2"), -0.5, 0);
    EXPECT_SAYS("atollctl spawn --radius 0.1 capsule pill --half-height 0.2 --velocity 1,-2,3", "pill");
    EXPECT_NEAR(fixture_read(&daemon, "pill", "mass"), 1000 * M_PI * 0.01 * (0.4 + 0.4 / 3), 1e-3);
    EXPECT_NEAR(fixture_read(&daemon, "pill", "velocity.1"), -2, 0);
    EXPECT_SAYS("atollctl spawn brick 0 9 0", "Spawned body");
    EXPECT_SAYS("atollctl spawn '{\"type\": \"sphere\", \"radius\": 2}' globe 20 2 0 --type static", "static");
    EXPECT_FAILS("atollctl spawn shpere", 1, "did you mean \"sphere\"?");
    EXPECT_FAILS("atollctl spawn box plank", 1, "plank");
    daemon_stop(&daemon);
}

TEST(a_stack_spans_pages_and_does_not_overlap) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("atollctl spawn sphere pea 0 10 0 --radius 0.1 --count 1500", "Spawned 1500 bodies");
    EXPECT(fixture_read(&daemon, "pea.2", "position.0") - fixture_read(&daemon, "pea.1", "position.0") > 0.2);
    EXPECT_NEAR(fixture_read(&daemon, "pea.1", "position.1"), 10, 0);
    EXPECT(json_array_size(json_object_get(shell_json("atollctl ls pea --json"), "bodies")) == 1500);
    EXPECT(json_array_size(json_object_get(shell_json("atollctl ls 'pea.1?' gate --json"), "bodies")) == 11);
    EXPECT_SAYS("trap '' PIPE; atollctl ls | head -n 1", "NAME");
    daemon_stop(&daemon);
}

TEST(an_impulse_changes_momentum) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("atollctl impulse crate -20 50 0", "of 10 kg: it moves at -2 5 0 m/s");
    // A 10 kg cube of 1 m has an inertia of 10 / 6.
    EXPECT_SAYS("atollctl --json impulse crate --point 0.5 0.5 0 0 10 0", "null");
    EXPECT_NEAR(fixture_read(&daemon, "crate", "angular_velocity.2"), 3, 1e-5);
    EXPECT_SAYS("atollctl teleport crate --keep-velocity 1 20 -3", "to 1 20 -3");
    EXPECT_SAYS("atollctl get crate velocity", "-2 6 0\n");
    EXPECT_SAYS("atollctl teleport crate '[4, 20, 6]' && atollctl force crate 100 0 0 --seconds 0.5", "Pushing");
    EXPECT_SAYS("atollctl step 60", "tick 60");
    EXPECT_NEAR(fixture_read(&daemon, "crate", "velocity.0"), 5, 1e-3);
    daemon_stop(&daemon);
}

TEST(set_and_move_change_a_body) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("atollctl set crate --type kinematic --name lift --user-data '{\"floor\": 2}'", "Changed");
    EXPECT_SAYS("atollctl move lift 0 4 0 --seconds 0.5 && atollctl step 40 && atollctl get lift", "{\"floor\": 2}");
    EXPECT_NEAR(fixture_read(&daemon, "lift", "position.1"), 4, 1e-4);
    daemon_stop(&daemon);
}

TEST(layers_and_pairs_let_bodies_through) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("atollctl layer toys shelfs off", "did you mean \"shelves\"?");
    EXPECT_SAYS("atollctl step 30", "tick 30");
    EXPECT_NEAR(fixture_read(&daemon, "ball", "position.1"), 3.25, 0.01);
    EXPECT_SAYS("atollctl layer toys shelves off && atollctl pair crate ground off && atollctl step 30",
                "pass through");
    EXPECT_NEAR(fixture_read(&daemon, "ball", "velocity.1"), -9.81 / 2, 0.01);
    EXPECT_NEAR(fixture_read(&daemon, "crate", "velocity.1"), -9.81 / 2, 0.01);
    daemon_stop(&daemon);
}

TEST(a_ragdoll_is_made_toggled_and_removed) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("atollctl spawn ragdoll bob 9 5 9 && atollctl step 10", "off, and holds its pose");
    EXPECT_NEAR(fixture_read(&daemon, "bob.pelvis", "velocity.1"), 0, 0);
    EXPECT_SAYS("atollctl ragdoll bob on && atollctl step 30 && atollctl get bob enabled", "yes");
    EXPECT_NEAR(fixture_read(&daemon, "bob.pelvis", "velocity.1"), -9.81 / 2, 0.3);
    EXPECT_SAYS("atollctl ls bob | wc -l", "12");
    EXPECT_FAILS("atollctl ragdoll bobb off", 1, "did you mean \"bob\"?");
    EXPECT_SAYS("atollctl rm bob bob.head && atollctl ls bob", "No body matches bob");
    daemon_stop(&daemon);
}

TEST(a_typo_removes_nothing) {
    Daemon daemon = fixture_start();
    EXPECT_FAILS("atollctl rm ball craet", 1, "did you mean \"crate\"?");
    EXPECT_FAILS("atollctl get craet", 1, "`atollctl ls` lists the bodies");
    EXPECT_FAILS("atollctl get crate positon", 2, "did you mean \"position\"?");
    EXPECT_SAYS("atollctl rm ball $(atollctl get crate id)", "Removed ball");
    REFUSED(daemon.peer, "not_found", "body", "body.get", "{'body': 'crate'}");
    daemon_stop(&daemon);
}

TEST(a_ray_reports_its_hit) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("atollctl ray 0 10 0 0 -1 0", "at 9 m: point 0 1 0, normal 0 1 0, surface wood");
    EXPECT_NEAR(json_number_at(shell_json("atollctl ray -4 10 0 0 -1 0 --exclude ball,shelf --json"), "distance"), 10,
                1e-5);
    EXPECT_SAYS("atollctl ray 0 10 0 0 -1 0 --max-distance 8", "No hit");
    daemon_stop(&daemon);
}

TEST(names_stay_text_and_columns_stay_aligned) {
    Daemon daemon = fixture_start();
    CALL(daemon.peer, "world.create", "{'name': 'w', 'paused': true}");
    CALL(daemon.peer, "body.create", "{'world': 'w', 'name': '\\u7bb1\\u5b50\\u7bb1'}");
    CALL(daemon.peer, "body.create", "{'world': 'w', 'name': 'abcdef', 'user_data': '\\u001b[2J\\u009b'}");
    EXPECT_SAYS("atollctl --world w ls", "\xe7\xae\xb1  dynamic");
    EXPECT_SAYS("atollctl --world w ls", "abcdef  dynamic");
    Ran ran = shell_run("for flag in --json ''; do atollctl --world w get abcdef $flag; atollctl get '\033[2J' $flag; "
                        "atollctl --world '\033[2J' ls $flag; atollctl load '\033[2J.obj' $flag; done 2>&1");
    EXPECT(strstr(ran.out, "[2J") && !strchr(ran.out, '\033') && !strstr(ran.out, "\xc2\x9b"));
    EXPECT_SAYS("atollctl spawn box -- -odd && atollctl get -- -odd name", "\n-odd\n");
    daemon_stop(&daemon);
}
