// examples/quarry.json, and the verbs that ask about it.
#include "tests/ctl/fixture.h"

static const double GRAVITY = 9.81;

static Daemon quarry_after(int ticks) {
    Daemon daemon = fixture_start_with("quarry.json");
    if (ticks) CALL(daemon.peer, "world.step", "{'ticks': %d}", ticks);
    return daemon;
}

TEST(a_barrel_rolls_down_the_rock_and_stops_in_the_sand) {
    Daemon daemon = quarry_after(150);
    EXPECT_SAYS("atollctl support barrel.1", "barrel.1 stands on terrain");
    // A solid cylinder that has rolled down 1 m has v² = 4gh/3, less what the foot of the slope takes.
    double speed = fixture_read(&daemon, "barrel.1", "velocity.0"), x = fixture_read(&daemon, "barrel.1", "position.0");
    double kept = (1 + 2 * cos(atan(0.25))) / 3;
    EXPECT(x > 6 && x < 8);
    EXPECT_NEAR(speed, kept * sqrt(4 * GRAVITY / 3), 0.05);
    CALL(daemon.peer, "world.step", "{'ticks': 300}");
    EXPECT_NEAR(fixture_read(&daemon, "barrel.1", "position.0"), 8 + speed * speed / (2 * 0.15 * GRAVITY), 0.1);
    EXPECT_SAYS("atollctl support barrel.1", "normal 0 1 0, surface sand.");
    daemon_stop(&daemon);
}

TEST(the_other_falls_through_the_hole_the_sensor_and_the_water) {
    Daemon daemon = quarry_after(400);
    EXPECT_NEAR(fixture_read(&daemon, "barrel.2", "position.1"), -3 + 0.3, 0.01);
    EXPECT_SAYS("atollctl events shaft", "sensor_enter   barrel.2 into shaft");
    EXPECT_SAYS("atollctl events barrel.2 --types contact_begin", "default on mud");
    const json_t *result = shell_json("atollctl events shaft --types sensor_enter,sensor_leave --json");
    EXPECT(json_array_size(json_at(result, "events")) == 2);
    EXPECT_JSON(result, "events.1.type", "'sensor_leave'");
    EXPECT_SAYS("atollctl events --count 1", "There are more: --since 2.");
    EXPECT_SAYS("atollctl contacts barrel.2", "bed      mud");
    EXPECT_NEAR(json_number_at(shell_json("atollctl contacts barrel.2 --json"), "contacts.0.impulse"),
                40 * GRAVITY / 60, 0.1);
    EXPECT_SAYS("atollctl sensed shaft", "shaft senses nothing");
    EXPECT_SAYS("atollctl teleport parcel 10 -1 5 && atollctl step && atollctl sensed shaft", "parcel");
    daemon_stop(&daemon);
}

TEST(the_belt_carries_the_parcel_and_can_be_reversed) {
    Daemon daemon = quarry_after(60);
    EXPECT_NEAR(fixture_read(&daemon, "parcel", "velocity.0"), 1, 0.01);
    EXPECT_SAYS("atollctl collider set belt --surface-velocity -0.5 0 0 && atollctl step 30", "tick 90");
    EXPECT_NEAR(fixture_read(&daemon, "parcel", "velocity.0"), -0.5, 0.01);
    daemon_stop(&daemon);
}

TEST(the_jumper_passes_up_through_the_ledge_and_drops_back_when_told) {
    Daemon daemon = quarry_after(20);
    EXPECT_SAYS("atollctl support jumper && atollctl contacts jumper", "stands on nothing.\njumper touches nothing");
    EXPECT_SAYS("atollctl step 100 && atollctl support jumper", "jumper stands on ledge");
    EXPECT_SAYS("atollctl drop jumper && atollctl step 90 && atollctl support jumper", "jumper stands on terrain");
    EXPECT_SAYS("atollctl drop jumper", "touches nothing that is one-way");
    daemon_stop(&daemon);
}

TEST(events_tell_a_daemon_that_stops_from_a_world_that_is_destroyed) {
    EXPECT_SAYS("atollctl start --paused --threads 1", "Started");
    EXPECT_SAYS("atollctl events --follow 2>&1 | { read -r heading; atollctl stop; cat; }", "the daemon has gone");
}

TEST(events_are_followed_until_there_is_reason_to_end) {
    Daemon daemon = quarry_after(0);
    EXPECT_SAYS("atollctl events --follow --types destroyed --count 1 | { read -r heading; atollctl rm parcel; cat; }",
                "destroyed      parcel at 7.5 0.75 8.5");
    EXPECT_JSON(shell_json("atollctl events --follow --since 0 --count 1 --json"), "name", "'terrain'");
    EXPECT_SAYS("atollctl events --seconds 0.01", "TYPE");
    EXPECT_SAYS("atollctl events --follow | head -n 1", "TYPE");
    CALL(daemon.peer, "world.create", "{'name': 'w'}");
    EXPECT_SAYS("atollctl --world w events --follow 2>&1 | { read -r heading; atollctl world rm w; cat; }",
                "atollctl: the world w was destroyed");
    daemon_stop(&daemon);
}

TEST(events_mark_the_epoch_that_a_restore_begins) {
    Daemon daemon = quarry_after(0);
    CALL(daemon.peer, "snapshot.take", "{'name': 'start'}");
    EXPECT_SAYS("atollctl events --follow --types destroyed --count 1 |"
                " { read -r heading; atollctl snapshot restore start; atollctl rm parcel; cat; }",
                "...  restored: epoch ");
    EXPECT_SAYS("atollctl rm jumper && atollctl events | grep -A 1 restored: | grep -c 'restored\\|parcel'", "2\n");
    EXPECT_SAYS("echo marks $(atollctl events --follow --since 0 --count 2 | grep -c restored:)", "marks 0");
    daemon_stop(&daemon);
}

TEST(rays_and_sweeps_are_cast) {
    Daemon daemon = quarry_after(0);
    EXPECT_SAYS("atollctl ray 9 5 5 0 -1 0", "Met the liquid pool, id 5, at 7 m");
    EXPECT_SAYS("atollctl ray 9 5 5 0 -1 0", "Hit bed, id 6, at 8 m: point 9 -3 5, normal 0 1 0, surface mud.");
    EXPECT_SAYS("atollctl ray 14 5 3 0 -1 0 --all | cut -c-17", "3.000  ledge  \n   4.500  jumper \n   5.000  terrain");
    EXPECT_SAYS("atollctl ray 14 5 3 0 -1 0 --max-hits 1", "There are more");
    EXPECT_SAYS("atollctl ray 14 5 3 0 -1 0 --types dynamic", "Hit jumper");
    EXPECT_SAYS("atollctl ray 14 5 3 0 1 0 --any && atollctl ray 14 5 3 0 -1 0 --any", "No hit.\nIt hits something.");
    EXPECT_NEAR(
        json_number_at(shell_json("atollctl sweep cylinder 14 5 3 0 -1 0 --half-height 0.25 --json"), "distance"), 2.75,
        1e-3);
    EXPECT_SAYS("atollctl sweep barrel 14 5 3 0 -1 0 --max-distance 1", "No hit.");
    daemon_stop(&daemon);
}

TEST(overlaps_closest_points_and_sight_are_found) {
    Daemon daemon = quarry_after(0);
    EXPECT_SAYS("atollctl overlap sphere 14 2.4 3", "0.100  ledge");
    EXPECT_JSON(shell_json("atollctl overlap box 2 1 3 --size 1 1 9 --types dynamic --json"), "bodies", "[2,3]");
    EXPECT_SAYS("atollctl closest 14 3 3", "Closest is ledge, id 9, at 1 m: point 14 2 3");
    EXPECT_SAYS("atollctl closest 14 3 3 --max-distance 0.5", "Nothing is in reach");
    EXPECT_SAYS("atollctl sight barrel.1 barrel.2", "In sight, 4 m away");
    EXPECT_SAYS("atollctl sight 14,5,3 jumper", "Hidden by ledge");
    EXPECT_SAYS("atollctl sight 14 5 3 jumper", "Hidden by ledge, id 9, at 3 m");
    EXPECT_SAYS("atollctl sight jumper 14 1.25 3", "In sight, 1 m away");
    EXPECT_SAYS("atollctl sight 14 5 3 14 1 3 --exclude ledge", "In sight, 4 m away");
    daemon_stop(&daemon);
}
