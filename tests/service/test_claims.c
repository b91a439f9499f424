#include "tests/service/expect.h"

#include <unistd.h>

static Daemon start_claimed_yard(void) {
    Daemon daemon = start_yard();
    CALL(daemon.peer, "hello", "{'name': 'server'}");
    CALL(daemon.peer, "authority.claim", "{}");
    return daemon;
}

static Peer *connect_ai(const Daemon *daemon) {
    Peer *ai = peer_connect(daemon, NULL);
    CALL(ai, "hello", "{'name': 'ai'}");
    return ai;
}

TEST_ROUNDS(a_claim_keeps_other_writers_out_until_it_ends, 3) {
    Daemon daemon = start_yard();
    Peer *holder = connect_ai(&daemon), *other = daemon.peer;
    CALL(holder, "authority.claim", "{}");
    char pid[32];
    snprintf(pid, sizeof pid, "pid %d", getpid());
    const char *message = REFUSED(other, "denied", "", "body.destroy", "{'body': 'crate'}");
    EXPECT(strstr(message, "\"ai\"") && strstr(message, pid));
    REFUSED(other, "denied", "", "authority.claim", "{}");
    REFUSED(other, "denied", "", "authority.release", "{}");
    REFUSED(other, "denied", "", "world.step", "{}");
    REFUSED(other, "denied", "body", "body.force", "{'body': 'crate', 'at_tick': 4}");
    expect_within(CALL(other, "batch", "{'calls': [['body.create', {}], ['world.state']]}"),
                  "[{'error': {'code': 'denied'}}, {'result': {'bodies': 2}}]");
    CALL(other, "world.create", "{'name': 'fx', 'kind': 'cosmetic'}");
    REFUSED(other, "invalid", "world", "authority.claim", "{'world': 'fx'}");

    if (_i == 0) CALL(holder, "authority.release", "{}");
    if (_i == 1) CALL(holder, "hello", "{'role': 'observer'}");
    if (_i == 2) peer_close(holder);
    CALL(other, "body.destroy", "{'body': 'crate'}");
    EXPECT(!value_at(CALL(other, "authority.get", "{}"), "holder"));
    if (_i != 2) peer_close(holder);
    daemon_stop(&daemon);
}

TEST(a_claim_holds_for_commands_that_would_leave_the_loop) {
    Daemon daemon = start_claimed_yard();
    Peer *other = connect_ai(&daemon);
    char *bodies = repeat_json("{'name': 'a body with a rather long name, number #', 'type': 'static'}", 4100);
    REFUSED(other, "denied", "", "world.load", "{'scene': {'bodies': [%s]}}", bodies);
    CALL(daemon.peer, "world.load", "{'scene': {'bodies': [%s]}}", bodies);
    free(bodies);
    REFUSED(other, "denied", "", "world.settings", "{'sleep': false}");
    CALL(other, "world.hash", "{}");
    peer_close(other);
    daemon_stop(&daemon);
}

TEST(a_holder_that_dies_in_a_long_step_loses_its_claim) {
    Daemon daemon = start_yard();
    Pipe pipe;
    pipe_open(&pipe, &daemon);
    pipe_send(&pipe, "[0, 1, 'authority.claim', []]");
    pipe_receive(&pipe);
    pipe_send(&pipe, "[0, 2, 'world.step', [{'ticks': 1000000000}]]");
    await_state(daemon.peer, "main", "tick", 1);
    pipe_close(&pipe);
    CALL(daemon.peer, "world.pause", "{}");
    daemon_stop(&daemon);
}

TEST(a_grant_covers_only_what_it_names) {
    Daemon daemon = start_claimed_yard();
    Peer *server = daemon.peer, *ai = connect_ai(&daemon), *watcher = peer_connect(&daemon, "observer");
    CALL(server, "body.create", "{'name': 'ball', 'shape': " BALL ", 'position': [0, 4, 0]}");
    CALL(server, "joint.create", "{'name': 'axle', 'type': 'hinge', 'a': 'crate', 'b': 'ball'}");
    CALL(server, "ragdoll.create", "{'name': 'bob', 'position': [5, 0, 0], 'enabled': true}");
    REFUSED(server, "not_found", "to", "authority.grant", "{'to': 'al', 'bodies': ['crate']}");
    REFUSED(server, "not_found", "rigs[0]", "authority.grant", "{'to': 'ai', 'bodies': ['ball'], 'rigs': ['ann']}");
    REFUSED(server, "denied", "to", "authority.grant", "{'to': %llu}",
            integer_at(CALL(watcher, "hello", "{}"), "connection"));
    unsigned long long revision = state_integer(server, "main", "edit_revision");
    CALL(server, "authority.grant", "{'to': 'ai', 'bodies': ['crate'], 'rigs': ['bob']}");
    EXPECT(state_integer(server, "main", "edit_revision") == revision + 1);
    expect_within(CALL(watcher, "authority.get", "{}"),
                  "{'holder': {'name': 'server'}, 'grants': [{'name': 'ai', 'body': 2}, {'rig': 1}]}");

    CALL(ai, "body.impulse", "{'body': 'crate'}");
    CALL(ai, "body.force", "{'body': 'bob.head'}");
    CALL(ai, "ragdoll.set_poses", "{'poses': [{'ragdoll': 'bob'}]}");
    REFUSED(ai, "denied", "body", "body.impulse", "{'body': 'ball'}");
    REFUSED(ai, "denied", "joints[0]", "joint.set_motors", "{'joints': ['axle'], 'velocities': [1]}");
    REFUSED(ai, "denied", "", "body.destroy", "{'body': 'crate'}");
    REFUSED(ai, "denied", "", "authority.grant", "{'to': 'ai', 'bodies': ['ball']}");
    CALL(server, "authority.grant", "{'to': 'ai', 'bodies': ['ball']}");
    CALL(ai, "joint.set_motors", "{'joints': ['axle'], 'velocities': [1]}");

    CALL(server, "authority.revoke", "{'from': 'ai', 'rigs': ['bob']}");
    REFUSED(ai, "denied", "ragdoll", "ragdoll.toggle", "{'ragdoll': 'bob', 'enabled': false}");
    CALL(ai, "body.impulse", "{'body': 'crate'}");
    Peer *twin = connect_ai(&daemon);
    REFUSED(server, "invalid", "to", "authority.grant", "{'to': 'ai'}");
    CALL(twin, "hello", "{'name': 'twin'}");
    REFUSED(server, "exists", "bodies[0]", "authority.grant", "{'to': 'twin', 'bodies': ['crate']}");
    CALL(server, "authority.grant", "{'to': 'twin', 'bodies': ['bob.head']}");
    REFUSED(server, "exists", "rigs[0]", "authority.grant", "{'to': 'ai', 'rigs': ['bob']}");
    CALL(server, "authority.grant", "{'to': 'twin', 'rigs': ['bob']}");
    REFUSED(server, "exists", "bodies[0]", "authority.grant", "{'to': 'ai', 'bodies': ['bob.pelvis']}");
    peer_close(twin);
    peer_close(watcher);
    peer_close(ai);
    daemon_stop(&daemon);
}

// The second world is so large that the batch runs off the loop.
TEST_ROUNDS(a_grant_does_not_pass_to_a_body_that_takes_its_id_after_a_restore, 2) {
    Daemon daemon = start_claimed_yard();
    Peer *server = daemon.peer, *ai = connect_ai(&daemon);
    char *bodies = repeat_json("{'type': 'static'}", _i ? 4100 : 1);
    CALL(server, "world.load", "{'scene': {'bodies': [%s]}}", bodies);
    free(bodies);
    CALL(server, "snapshot.take", "{'name': 'start'}");
    CALL(server, "body.create", "{'name': 'pet', 'shape': " BALL "}");
    CALL(server, "authority.grant", "{'to': 'ai', 'bodies': ['crate', 'pet']}");
    CALL(server, "batch",
         "{'calls': [['snapshot.restore', {'name': 'start'}], ['body.create', {'name': 'stranger', 'shape': " BALL "}],"
         " ['body.set', {'body': 'crate', 'mass': 5}]]}");
    REFUSED(ai, "denied", "body", "body.impulse", "{'body': 'stranger'}");
    CALL(ai, "body.impulse", "{'body': 'crate'}");
    peer_close(ai);
    daemon_stop(&daemon);
}

static void expect_first_queued_to_be_denied(Peer *server) {
    uint64_t rejected = state_integer(server, "main", "rejected");
    CALL(server, "world.step", "{'ticks': 3}");
    expect_within(CALL(server, "queue.get", "{'queued': 1}"), "{'status': 'failed', 'error': {'code': 'denied'}}");
    EXPECT(state_integer(server, "main", "rejected") == rejected + 1);
    EXPECT_NEAR(body_number(server, "main", "crate", "velocity.0"), 0, 1e-3);
}

TEST_ROUNDS(a_queued_command_does_not_reach_a_later_body_of_the_same_name, 3) {
    Daemon daemon = start_claimed_yard();
    Peer *server = daemon.peer, *ai = connect_ai(&daemon);
    CALL(server, "authority.grant", "{'to': 'ai', 'bodies': ['crate']}");
    CALL(ai, "body.add_velocity", "{'body': 'crate', 'velocity': [9, 0, 0], 'at_tick': 2}");
    CALL(server, "body.destroy", "{'body': 'crate'}");
    CALL(server, "body.create", "{'name': 'crate', 'shape': " BALL ", 'position': [0, 9, 0]}");
    // A restore forgets the grants of bodies that are gone, and with them who had any.
    CALL(server, "snapshot.take", "{'name': 'now'}");
    CALL(server, "snapshot.restore", "{'name': 'now'}");
    if (_i == 1) CALL(server, "authority.release", "{}");
    if (_i == 2) CALL(ai, "hello", "{'role': 'observer'}");
    expect_first_queued_to_be_denied(server);
    peer_close(ai);
    daemon_stop(&daemon);
}

TEST(a_queued_command_that_a_restore_brings_back_needs_its_grant) {
    Daemon daemon = start_claimed_yard();
    Peer *server = daemon.peer, *ai = connect_ai(&daemon);
    CALL(server, "authority.grant", "{'to': 'ai', 'bodies': ['crate']}");
    CALL(ai, "body.add_velocity", "{'body': 'crate', 'velocity': [9, 0, 0], 'at_tick': 2}");
    CALL(server, "snapshot.take", "{'name': 'start'}");
    CALL(server, "snapshot.restore", "{'name': 'start'}");
    CALL(server, "world.step", "{'ticks': 2}");
    EXPECT_NEAR(body_number(server, "main", "crate", "velocity.0"), 9, 1e-3);

    peer_close(ai);
    while (count_at(CALL(server, "authority.get", "{}"), "grants") > 0) usleep(1000);
    CALL(server, "snapshot.restore", "{'name': 'start'}");
    expect_first_queued_to_be_denied(server);
    daemon_stop(&daemon);
}

static const char workshop[] =
    "{'scene': {'settings': {'gravity': [0, 0, 0], 'sleep': false}, 'shapes': {'ball': " BALL "}, 'bodies': ["
    "{'name': 'puck', 'shape': 'ball', 'mass': 1, 'position': [0, 9, 0]},"
    "{'name': 'idle', 'shape': 'ball', 'mass': 1, 'position': [0, 9, 9]},"
    "{'name': 'lift', 'shape': 'ball', 'type': 'kinematic', 'position': [0, 19, 0]},"
    "{'name': 'wheel', 'shape': 'ball', 'mass': 1, 'position': [0, 29, 0]},"
    "{'name': 'drone', 'shape': 'ball', 'mass': 1, 'position': [0, 39, 0]}],"
    "'joints': [{'name': 'axle', 'type': 'hinge', 'a': 'ground', 'b': 'wheel', 'anchor_a': [0, 30, 0],"
    " 'motor': {'velocity': 0}}],"
    "'drives': [{'name': 'pilot', 'a': 'drone', 'linear': {'mode': 'hard', 'max_speed': 1}}],"
    "'ragdolls': [{'name': 'bob', 'position': [0, 0, 5]}]}}";

TEST_ROUNDS(the_inputs_of_a_grantee_stop_when_its_grant_ends, 3) {
    Daemon daemon = start_claimed_yard();
    Peer *server = daemon.peer, *ai = connect_ai(&daemon);
    CALL(server, "world.load", "%s", workshop);
    CALL(server, "authority.grant",
         "{'to': 'ai', 'bodies': ['puck', 'idle', 'lift', 'wheel', 'drone'], 'rigs': ['bob']}");
    CALL(server, "body.force", "{'body': 'idle', 'force': [1, 0, 0], 'seconds': 10}");
    CALL(server, "world.pause", "{'at_tick': 999}");
    CALL(ai, "body.force", "{'body': 'puck', 'force': [1, 0, 0], 'seconds': 10}");
    CALL(ai, "body.impulse", "{'body': 'puck', 'impulse': [9, 0, 0], 'at_tick': 70}");
    CALL(ai, "body.move_to", "{'body': 'lift', 'position': [10, 19, 0], 'seconds': 10}");
    CALL(ai, "joint.set_motors", "{'joints': ['axle'], 'velocities': [1]}");
    CALL(ai, "drive.set_frames", "{'drives': ['pilot'], 'anchors_b': [[10, 39, 0]]}");
    CALL(ai, "ragdoll.pose", "{'ragdoll': 'bob', 'position': [10, 0, 5], 'seconds': 10}");
    CALL(server, "world.step", "{'ticks': 60}");
    EXPECT_NEAR(body_number(server, "main", "wheel", "angular_velocity.0"), 1, 1e-3);

    if (_i == 0) CALL(server, "authority.revoke", "{'from': 'ai'}");
    if (_i == 1) CALL(server, "authority.release", "{}");
    peer_close(ai);
    while (count_at(CALL(server, "authority.get", "{}"), "grants") > 0) usleep(1000);
    CALL(server, "world.step", "{'ticks': 60}");
    EXPECT_NEAR(body_number(server, "main", "puck", "velocity.0"), 1, 1e-3);
    EXPECT_NEAR(body_number(server, "main", "idle", "velocity.0"), 2, 1e-3);
    EXPECT_NEAR(body_number(server, "main", "lift", "position.0"), 1, 1e-3);
    EXPECT_NEAR(body_number(server, "main", "wheel", "angular_velocity.0"), 0, 1e-3);
    EXPECT_NEAR(body_number(server, "main", "drone", "position.0"), 1, 0.02);
    EXPECT_NEAR(body_number(server, "main", "bob.pelvis", "position.0"), 1, 1e-3);
    EXPECT_NEAR(number_at(CALL(server, "ragdoll.get", "{'ragdoll': 'bob'}"), "position.0"), 1, 1e-3);
    EXPECT(state_integer(server, "main", "queued_commands") == 1);
    daemon_stop(&daemon);
}

TEST_ROUNDS(a_motor_stops_when_either_of_its_bodies_is_revoked, 2) {
    Daemon daemon = start_claimed_yard();
    Peer *server = daemon.peer, *ai = connect_ai(&daemon);
    CALL(server, "world.load", "%s", workshop);
    CALL(server, "joint.create",
         "{'name': 'shaft', 'type': 'hinge', 'a': 'puck', 'b': 'idle', 'anchor_a': [0, 0, 9], 'motor': {'velocity': "
         "0}}");
    CALL(server, "authority.grant", "{'to': 'ai', 'bodies': ['puck', 'idle']}");
    CALL(ai, "joint.set_motors", "{'joints': ['shaft'], 'velocities': [1]}");
    CALL(server, "world.step", "{'ticks': 5}");
    EXPECT_NEAR(body_number(server, "main", "idle", "angular_velocity.0"), 1, 0.01);
    CALL(server, "authority.revoke", "{'from': 'ai', 'bodies': ['%s']}", _i ? "puck" : "idle");
    CALL(server, "world.step", "{'ticks': 5}");
    EXPECT_NEAR(body_number(server, "main", "idle", "angular_velocity.0"), 0, 0.01);
    peer_close(ai);
    daemon_stop(&daemon);
}

TEST(a_stopped_servo_and_a_drive_between_bodies_stay_where_they_are) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "world.load", "%s", workshop);
    CALL(peer, "joint.set", "{'joint': 'axle', 'motor': {'mode': 'position', 'target': 3, 'max_speed': 1}}");
    CALL(peer, "drive.create",
         "{'name': 'tow', 'a': 'puck', 'b': 'lift', 'anchor_b': [10, -10, 0], 'linear': {'mode': 'hard', 'max_speed': "
         "1}}");
    CALL(peer, "world.step", "{'ticks': 60}");
    REFUSED(peer, "not_found", "drives[0]", "input.stop", "{'joints': ['axle'], 'drives': ['toe']}");
    CALL(peer, "world.step", "{'ticks': 60}");
    CALL(peer, "input.stop", "{'joints': ['axle'], 'drives': ['tow']}");
    CALL(peer, "world.step", "{'ticks': 60}");
    EXPECT_NEAR(body_number(peer, "main", "wheel", "rotation.0"), sin(2.0 / 2), 0.01);
    EXPECT_NEAR(body_number(peer, "main", "puck", "position.0"), 2, 0.02);
    daemon_stop(&daemon);
}
