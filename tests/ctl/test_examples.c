// The scenes of docs/examples.md, against mechanics.
#include "tests/ctl/fixture.h"

static const double GRAVITY = 9.81;

static double joint_number(const Daemon *daemon, const char *joint, const char *path) {
    return number_at(CALL(daemon->peer, "joint.get", "{'joint': '%s'}", joint), path);
}

static void step(const Daemon *daemon, int ticks) {
    CALL(daemon->peer, "world.step", "{'ticks': %d}", ticks);
}

static Reply breaks(const Daemon *daemon) {
    return value_at(CALL(daemon->peer, "events.read", "{'types': ['joint_break']}"), "events");
}

TEST(the_crane_lifts_its_load_swings_it_round_and_cannot_hold_a_heavier_one) {
    Daemon daemon = fixture_start_with("crane.json");
    EXPECT_SAYS("atollctl motor hoist --target 3 && atollctl step 600", "tick 600");
    double moment = (800 * 4 + 600 * 8) * GRAVITY;
    EXPECT_NEAR(joint_number(&daemon, "sling", "axial"), 500 * GRAVITY, 0.02 * 500 * GRAVITY);
    EXPECT_NEAR(joint_number(&daemon, "luff", "motor_force"), moment, 0.02 * moment);
    EXPECT_SAYS("atollctl motor luff --target 0.6 && atollctl motor slew --target 1.57 && atollctl step 900", "tick");
    EXPECT_NEAR(fixture_read(&daemon, "load", "position.1"), 8 + 8 * sin(0.6) - 3 - 2.2 - 0.5, 0.03);
    EXPECT_NEAR(fixture_read(&daemon, "load", "position.2"), -1 - 8 * cos(0.6), 0.1);
    EXPECT_SAYS("atollctl set load --mass 900 && atollctl step 30", "tick");
    EXPECT_NEAR(fixture_read(&daemon, "load", "velocity.1"), -(1000 * GRAVITY - 8000) / 1000 * 2 * (1 - exp(-0.25)),
                0.05);
    EXPECT_SAYS("atollctl step 270 && atollctl support load", "stands on ground");
    daemon_stop(&daemon);
}

TEST(the_hammock_at_the_fair_bears_its_crate) {
    Daemon daemon = fixture_start_with("fair.json");
    // The rest would only take time.
    EXPECT_SAYS("atollctl rm flag jelly ball ring && atollctl step 240", "tick 240");
    double weight = (20 + 2.4 * 1.4) * GRAVITY;
    EXPECT_NEAR(number_at(CALL(daemon.peer, "soft.get", "{'body': 'hammock'}"), "pin_force.1"), -weight, 0.03 * weight);
    EXPECT_SAYS("atollctl frame rope --json --particles", "\"particles\": [[3.5");
    daemon_stop(&daemon);
}

// At `x` along the span of 8 m, with a load right there.
static double bridge_moment(double x, double load) {
    return (100 * x * (8 - x) / 2 + load * x * (8 - x) / 8) * GRAVITY;
}

TEST(the_bridge_breaks_at_the_first_weld_that_the_roller_overloads) {
    Daemon daemon = fixture_start_with("bridge.json");
    step(&daemon, 150);
    EXPECT_NEAR(joint_number(&daemon, "weld.4", "bending"), bridge_moment(4, 0), 0.01 * bridge_moment(4, 0));
    EXPECT(count_at(breaks(&daemon), "") == 0);
    step(&daemon, 300);
    EXPECT(bridge_moment(2, 600) < 16000 && bridge_moment(3, 600) > 16000);
    EXPECT(text_at_is(breaks(&daemon), "0.joint_name", "weld.3"));
    EXPECT(fixture_read(&daemon, "roller", "position.1") < -2);
    daemon_stop(&daemon);
}

TEST(a_lighter_roller_gets_across) {
    Daemon daemon = fixture_start_with("bridge.json");
    EXPECT_SAYS("atollctl set roller --mass 300", "roller");
    // Each seam sets the beam ringing, so it is the mean that follows the influence line, a triangle.
    double sum = 0, right = 0;
    for (int tick = 0; tick < 450; tick += 3) {
        step(&daemon, 3);
        double from_middle = fabs(fixture_read(&daemon, "roller", "position.0"));
        if (from_middle > 4) continue;
        sum += joint_number(&daemon, "weld.4", "bending");
        right += bridge_moment(4, 300 * (1 - from_middle / 4));
    }
    EXPECT_NEAR(sum / right, 1, 0.01);
    EXPECT(count_at(breaks(&daemon), "") == 0 && fixture_read(&daemon, "roller", "position.0") > 4.5);
    daemon_stop(&daemon);
}

TEST(the_piston_follows_the_crank_until_friction_stalls_it) {
    Daemon daemon = fixture_start_with("crank.json");
    for (int i = 0; i < 12; i++) {
        step(&daemon, 10);
        double angle = joint_number(&daemon, "shaft", "angle");
        EXPECT_NEAR(joint_number(&daemon, "shaft", "angle_rate"), M_PI, 0.01);
        EXPECT_NEAR(joint_number(&daemon, "bore", "travel"), 0.3 * cos(angle) + sqrt(1 - pow(0.3 * sin(angle), 2)),
                    1e-3);
    }
    EXPECT_SAYS("atollctl joint set bore --friction 200 && atollctl motor shaft --max-force 30 && atollctl step 240",
                "tick");
    EXPECT_NEAR(joint_number(&daemon, "shaft", "angle_rate"), 0, 0.01);
    EXPECT_NEAR(joint_number(&daemon, "shaft", "motor_force"), 30, 0.3);
    daemon_stop(&daemon);
}
