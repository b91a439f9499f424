// The verbs for joints, motors, drives and followers.
#include "tests/ctl/fixture.h"

static const double GRAVITY = 9.81;

// The yard, with a 10 kg "bar" that is turned, in the air, and 2 m long along the world's X.
static Daemon start_with_bar(void) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("atollctl spawn box bar 1 5 0 --size 0.2 0.2 2 --rotation 0 1 0 1 --mass 10", "bar");
    return daemon;
}

static double joint_number(const Daemon *daemon, const char *joint, const char *path) {
    return number_at(CALL(daemon->peer, "joint.get", "{'joint': '%s'}", joint), path);
}

TEST(a_joint_is_made_where_its_bodies_stand) {
    Daemon daemon = start_with_bar();
    EXPECT_SAYS("atollctl joint create hinge post bar --name pivot --at 0 5 0 --axis 0 0 1 --limit -0.5 0.5",
                "Made the hinge joint pivot, id 2, between post and bar.");
    EXPECT_SAYS("atollctl step 90 && atollctl joints bar", "pivot  hinge  post  bar  -0.500 rad  -0.5 to 0.5, at low");
    EXPECT_NEAR(fixture_read(&daemon, "bar", "position.0"), cos(0.5), 2e-3);
    EXPECT_NEAR(fixture_read(&daemon, "bar", "position.1"), 5 - sin(0.5), 2e-3);
    EXPECT_NEAR(json_number_at(shell_json("atollctl joint get pivot --json"), "limit_force"), 10 * GRAVITY * cos(0.5),
                1);
    EXPECT_SAYS("atollctl joint get pivot", "turn_x (rad, N·m)    -0.500");
    EXPECT_SAYS("atollctl joint set pivot --limit free && atollctl joint get pivot limit", "pivot.\n-\n");

    EXPECT_SAYS("atollctl joint create hinge2 crate --axis -1 0 0 --axis-y 0 0 1 --name wheel", "crate and the world");
    EXPECT_SAYS("atollctl set crate --angular-velocity 0 0 2 && atollctl joint get wheel axis-states", "turn_y");
    EXPECT_NEAR(joint_number(&daemon, "wheel", "axis_states.turn_y.rate"), 2, 1e-4);
    daemon_stop(&daemon);
}

TEST(a_motors_flags_choose_its_mode) {
    Daemon daemon = start_with_bar();
    EXPECT_SAYS("atollctl joint create slider bar --name lift --axis 0 1 0 && atollctl motor lift", "lift: none.");
    EXPECT_SAYS("atollctl motor lift --velocity 0.5 --max-force 900", "lift: at 0.5 m/s, up to 900 N.");
    EXPECT_SAYS("atollctl step 60 && atollctl joints", "at 0.5 m/s");
    EXPECT_NEAR(fixture_read(&daemon, "bar", "position.1"), 5.5, 0.01);
    EXPECT_SAYS("atollctl motor lift --target -1 --max-speed 2 && atollctl step 120", "to -1 m at 2 m/s, up to 900 N.");
    EXPECT_NEAR(fixture_read(&daemon, "bar", "position.1"), 4, 1e-3);
    EXPECT_SAYS(
        "atollctl motor lift --stiffness 981 --damping 200 && atollctl motor lift --target 0 && atollctl step 90",
        "to 0 m, stiffness 981, damping 200");
    EXPECT_NEAR(fixture_read(&daemon, "bar", "position.1"), 4.9, 0.01);
    EXPECT_SAYS("atollctl motor lift off", "lift: off.");
    EXPECT_FAILS("atollctl motor lift --axis turn_y --target 1", 1, "a slider joint has no turn_y");
    daemon_stop(&daemon);
}

TEST(records_are_written_as_keys_and_values) {
    Daemon daemon = start_with_bar();
    EXPECT_SAYS("atollctl joint create generic bar --name strut --axes "
                "turn_x.limit=free,slide_y.limit=-0.5:0.25,slide_y.spring.stiffness=40,slide_y.motor.max-force=7",
                "strut");
    const json_t *joint = shell_json("atollctl joint get strut --json");
    EXPECT_JSON(joint, "axes.slide_y.limit", "[-0.5,0.25]");
    EXPECT(json_number_at(joint, "axes.slide_y.spring.stiffness") == 40);
    EXPECT_SAYS("atollctl motor strut --axis slide_y", "at 0 m/s, up to 7 N.");
    EXPECT_SAYS("atollctl joint set strut --axes slide_y.motor.max_force=none && atollctl motor strut --axis slide_y",
                "at 0 m/s.");
    EXPECT_FAILS("atollctl motor strut --velocity 1", 2, "needs --axis");
    EXPECT_FAILS("atollctl joint set strut --motor speed=1", 2, "--motor has no \"speed\", only mode, velocity");
    EXPECT_FAILS("atollctl joint set strut --motor target=1:2", 2, "--motor target needs fewer values");
    EXPECT_FAILS("atollctl joint set strut --motor target.x=1", 2, "--motor target needs = and a value");
    EXPECT_FAILS("atollctl joint set strut --spring 40", 2, "KEY=VALUE");
    EXPECT_FAILS("atollctl joint create hinge bar --at 0 0 0 --anchor-a 0 0 0", 2, "--at takes the place");
    EXPECT_FAILS("atollctl joint create hinge bar --axis 0 0 0", 2, "--axis must not be zero");
    EXPECT_FAILS("atollctl joint create hinge bar pots", 1, "did you mean \"post\"?");
    daemon_stop(&daemon);
}

TEST(loads_and_breaks_are_listed) {
    Daemon daemon = start_with_bar();
    EXPECT_SAYS("atollctl joint create distance bar --name cord --mode rope --anchor-b 1 7 0 --break-force 196.2",
                "cord");
    EXPECT_SAYS("atollctl step 60 && atollctl loads bar",
                "cord        98.1        0.0            0.0            0.0          50%");
    EXPECT_SAYS("atollctl loads --seconds 0.01", "TENSION (N)");
    EXPECT_NEAR(json_number_at(shell_json("atollctl loads --json"), "loads.1.peak_tension"), 10 * GRAVITY, 0.1);
    EXPECT_SAYS("atollctl set bar --mass 30 && atollctl step 10 && atollctl events --types joint_break",
                "joint_break    cord between bar and the world");
    EXPECT_FAILS("atollctl joint rm hinge cord", 1, "`atollctl events --types joint_break` those that broke");
    EXPECT_SAYS("atollctl joint rm hinge 1 && atollctl joints && atollctl loads", "makes one.\nNo joints.");
    daemon_stop(&daemon);
}

TEST(a_drive_lifts_a_body_and_lets_it_go) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("atollctl drive create crate --name grip --anchor-b 0 3 0 --linear max_speed=2,strength=500",
                "Made the drive grip, id 2, between crate and the world.");
    EXPECT_SAYS("atollctl step 120 && atollctl drives", "grip  crate  (world)  hard        0.000       98.1  disabled");
    EXPECT_NEAR(fixture_read(&daemon, "crate", "position.1"), 3, 1e-3);
    EXPECT_SAYS("atollctl drive set grip --linear strength=500:0:500 && atollctl drive get grip", "strength 500 0 500");
    EXPECT_SAYS("atollctl step 30 && atollctl drive rm grip && atollctl drives", "No drives.");
    EXPECT_NEAR(fixture_read(&daemon, "crate", "velocity.1"), -GRAVITY / 2, 0.01);
    daemon_stop(&daemon);
}

TEST(a_follower_is_told_what_to_follow) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("atollctl spawn sphere eye --type kinematic && atollctl follow eye crate --offset 0 2 0 --look-at ball",
                "eye follows crate, and looks at ball.");
    EXPECT_SAYS("atollctl teleport crate 1 5 0 && atollctl get eye position", "\n1 7 0\n");
    EXPECT_FAILS("atollctl teleport eye 0 0 0", 1, "`atollctl unfollow BODY` does that");
    EXPECT_SAYS("atollctl unfollow eye && atollctl teleport eye 0 9 0", "eye follows nothing.");
    daemon_stop(&daemon);
}
