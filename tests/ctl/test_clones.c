#include "tests/ctl/fixture.h"

#define STATE                                                                                                          \
    "[{'type': 'joint_position', 'joint': 'rail'}, {'type': 'joint_rate', 'joint': 'rail'}, "                          \
    "{'type': 'joint_position', 'joint': 'pivot'}, {'type': 'joint_rate', 'joint': 'pivot'}]"

TEST(clones_are_made_stepped_looked_at_and_destroyed) {
    Daemon daemon = fixture_start_with("cartpole.json");
    EXPECT_SAYS("atollctl clones", "no clones");
    EXPECT_SAYS("atollctl clones create poles 3 --observations '[{\"type\": \"time\"}]'", "3 clones of main");
    EXPECT_SAYS("atollctl clones step poles 25 && atollctl clones reset poles 1 && atollctl clones", "75");
    EXPECT_SAYS("atollctl clones observe poles 2", "0.5");
    EXPECT_SAYS("atollctl clones show poles 0 view && atollctl --world view hash", "at tick 25");
    EXPECT_SAYS("atollctl clones copy poles 1 copy && atollctl --world copy step", "to tick 1");
    EXPECT_SAYS("atollctl clones rm poles && atollctl clones", "no clones");
    daemon_stop(&daemon);
}

// The equations of a uniform rod of 1 m and 0.1 kg on a cart of 1 kg, in steps far finer than a tick.
static void integrate(double state[4], double force, double seconds) {
    for (int i = 0; i < 1000; i++) {
        double sine = sin(state[2]), cosine = cos(state[2]), shared = (force + 0.05 * state[3] * state[3] * sine) / 1.1;
        double turning = (9.8 * sine - cosine * shared) / (0.5 * (4.0 / 3 - 0.1 * cosine * cosine / 1.1));
        state[1] += (shared - 0.05 * turning * cosine / 1.1) * seconds / 1000;
        state[3] += turning * seconds / 1000;
        state[0] += state[1] * seconds / 1000;
        state[2] += state[3] * seconds / 1000;
    }
}

TEST(the_cart_pole_follows_its_equations) {
    Daemon daemon = fixture_start_with("cartpole.json");
    Peer *peer = daemon.peer;
    CALL(peer, "clones.create",
         "{'name': 'c', 'count': 1, 'actions': [{'type': 'effort', 'joint': 'rail'}], 'observations': " STATE
         ", 'starts': " STATE "}");
    double state[] = {0.03, -0.02, 0.04, 0.01};
    CALL(peer, "clones.reset", "{'name': 'c', 'starts': [0.03, -0.02, 0.04, 0.01]}");
    for (int tick = 0; tick < 25; tick++) {
        double force = state[2] + 0.3 * state[3] > 0 ? 10 : -10;
        integrate(state, force, 0.02);
        Reply row = CALL(peer, "clones.step", "{'name': 'c', 'actions': [%g], 'packed': false}", force);
        EXPECT_NEAR(number_at(row, "observations.0.0"), state[0], 0.003);
        EXPECT_NEAR(number_at(row, "observations.0.1"), state[1], 0.01);
        EXPECT_NEAR(number_at(row, "observations.0.2"), state[2], 0.01);
        EXPECT_NEAR(number_at(row, "observations.0.3"), state[3], 0.03);
    }
    daemon_stop(&daemon);
}
