// Explanations, the solver's detail, and the counts of a world.
#include "tests/service/expect.h"
#include "tests/service/replicas.h"

#define FLOATING "'name': 'x', 'position': [5, 5, 0], 'mass': 2, 'shape': " BALL
#define HUNG "'name': 'hook', 'a': 'ground', 'b': 'x', 'anchor_a': [5, 7, 0], 'anchor_b': [0, 1, 0]"
#define SUNK "'name': 'x', 'position': [0.2, 1.2, 0]"

static void expect_answer(Reply reply, const char *reason, const char *words) {
    ReplyText detail = text_at(reply, "detail");
    bool right = reason ? value_at(reply, "reason") && text_at_is(reply, "reason", reason) : !value_at(reply, "reason");
    if (!right || !strstr(detail.string, words))
        ck_abort_msg("not %s, with \"%s\": %s", reason ? reason : "nil", words, detail.string);
}

static Reply why(Peer *peer, const char *body) {
    return CALL(peer, "body.why_still", "{'body': '%s'}", body);
}

// A scene that is added to the yard and has a body "x", and what is then said of that.
typedef struct {
    const char *scene;
    int ticks;
    const char *reason, *words;
} Case;

static void set_up(Peer *peer, const Case *trial) {
    CALL(peer, "snapshot.restore", "{'name': 'yard'}");
    CALL(peer, "world.load", "{'scene': {%s}}", trial->scene);
    if (trial->ticks) CALL(peer, "world.step", "{'ticks': %d}", trial->ticks);
}

TEST(each_still_body_has_the_reason_that_must_be_put_right_first) {
    static const Case cases[] = {
        {"", 0, "no_such_body", "there is no body"},
        {"'bodies': [{" FLOATING ", 'lifetime': 0.05}]", 9, "expired", "removed at tick 3"},
        {"'bodies': [{" FLOATING ", 'lifetime': 0.05, 'expiry': 'freeze'}]", 9, "expired", "frozen"},
        {"'bodies': [{" FLOATING ", 'enabled': false, 'velocity': [1, 0, 0]}]", 1, "disabled", "until it is enabled"},
        {"'settings': {'bounds': [[-9, -9, -9], [6, 9, 9]]}, 'bodies': [{" FLOATING ", 'velocity': [40, 0, 0]}]", 5,
         "disabled", "`bounds` at tick 2"},
        {"'bodies': [{" FLOATING ", 'type': 'static'}]", 1, "static", "is static"},
        {"'bodies': [{" FLOATING ", 'type': 'kinematic'}]", 1, "kinematic", "no target"},
        {"'bodies': [{" FLOATING ", 'type': 'kinematic', 'velocity': [0.001, 0, 0]}]", 1, NULL, "1 mm/s"},
        {"'ragdolls': [{'name': 'x', 'position': [5, 0, 0]}]", 1, "animated", "ragdoll x"},
        {"'bodies': [{" FLOATING ", 'translation_locks': ['y']}]", 60, "locked", "along y"},
        {"'bodies': [{" FLOATING ", 'translation_locks': ['x']}]", 6, NULL, "0.981 m/s"},
        {"'bodies': [{" FLOATING ", 'asleep': true}]", 1, "asleep", "nothing holds it"},
        {"'bodies': [{" FLOATING "}], 'joints': [{" HUNG ", 'type': 'ball'}]", 20, "held", "hook, which bears 19.6 N"},
        {"'bodies': [{" FLOATING "}], 'joints': [{" HUNG ", 'type': 'ball'}]", 90, "asleep", "wakes it"},
        {"'bodies': [{'name': 'x', 'position': [0, 1.5, 0], 'mass': 2, 'shape': " CUBE "}]", 25, "resting",
         "on crate, which bears 19.6 N"},
        {"'bodies': [{" FLOATING ", 'gravity_scale': 0}]", 1, "no_force", "`gravity_scale` is 0"},
        {"'bodies': [{" FLOATING "}]", 0, "paused", "anything that holds x"},
    };
    Daemon daemon = start_yard();
    CALL(daemon.peer, "snapshot.take", "{'name': 'yard'}");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        set_up(daemon.peer, &cases[i]);
        expect_answer(why(daemon.peer, "x"), cases[i].reason, cases[i].words);
    }
    daemon_stop(&daemon);
}

TEST(a_moving_body_has_no_reason_and_a_follower_has_its_leaders) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "body.create", "{'name': 'bird', 'position': [0, 1e5, 0], 'shape': " BALL "}");
    CALL(peer, "body.create", "{'name': 'flag', 'type': 'kinematic'}");
    CALL(peer, "body.follow", "{'body': 'flag', 'leader': 'crate'}");
    CALL(peer, "world.step", "{'ticks': 60}");
    expect_answer(why(peer, "flag"), "following", "of crate");
    expect_within(why(peer, "crate"),
                  "{'reason': 'asleep', 'other': 1, 'also': [{'reason': 'resting'}, {'reason': 'paused'}]}");
    CALL(peer, "body.follow", "{'body': 'flag', 'leader': 'bird'}");
    CALL(peer, "world.resume", "{}");
    expect_answer(why(peer, "bird"), NULL, "is moving");
    expect_answer(why(peer, "flag"), NULL, "flag is");
    CALL(peer, "body.destroy", "{'body': 'bird'}");
    expect_answer(why(peer, "bird"), "no_such_body", "was destroyed");
    daemon_stop(&daemon);
}

TEST(a_falling_body_moves_while_its_world_is_stepped_and_is_paused_when_that_is) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    const char *chip = "{'world': 'fx', 'body': 'x'}";
    CALL(peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic'}");
    CALL(peer, "body.create", "{'world': 'fx', " FLOATING "}");
    CALL(peer, "body.create", "{" FLOATING ", 'velocity': [0, -1, 0]}");
    expect_answer(why(peer, "x"), "paused", "will go on at 1 m/s");
    for (int round = 0; round < 2; round++) {
        CALL(peer, "world.step", "{'ticks': 6}");
        expect_answer(why(peer, "x"), NULL, "is stepped");
        expect_answer(CALL(peer, "body.why_still", "%s", chip), NULL, "is stepped");
        CALL(peer, "world.pause", "{}");
        expect_answer(why(peer, "x"), "paused", "will go on");
        expect_answer(CALL(peer, "body.why_still", "%s", chip), "paused", "ticks only with it");
    }
    daemon_stop(&daemon);
}

TEST(a_stalled_motor_is_told_of) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "body.create", "{" FLOATING ", 'never_sleep': true}");
    CALL(peer, "joint.create",
         "{" HUNG ", 'type': 'hinge', 'limit': [0, 1], 'motor': {'mode': 'velocity', 'velocity': -1, 'max_force': 5}}");
    CALL(peer, "world.step", "{'ticks': 30}");
    expect_answer(why(peer, "x"), "held", "at a limit. Its motor has stalled at its greatest effort, 5 N·m");
    daemon_stop(&daemon);
}

TEST(each_obstacle_has_its_name_and_its_particulars) {
    static const Case cases[] = {
        {"'bodies': [{" SUNK "}]", 0, "no_colliders", "x has no"},
        {"'bodies': [{" SUNK ", 'enabled': false, 'shape': " BALL "}]", 0, "disabled", "x is disabled"},
        {"'bodies': [{" SUNK ", 'colliders': [{'channels': ['view'], 'shape': " BALL "}]}]", 0, "channel", "x is not"},
        {"'bodies': [{" FLOATING
         ", 'layer': 'dust'}], 'layer_rules': [{'a': 'dust', 'b': 'default', 'collide': false}]",
         0, "layers", "layer dust"},
        {"'bodies': [{" SUNK ", 'colliders': [{'filter': 0, 'shape': " BALL "}]}]", 0, "groups", "filter of x"},
        {"'bodies': [{" FLOATING "}], 'joints': [{'name': 'pin', 'type': 'ball', 'a': 'crate', 'b': 'x'}]", 0, "joint",
         "the joint pin"},
        {"'bodies': [{" FLOATING "}], 'pair_rules': [{'a': 'x', 'b': 'crate', 'collide': false}]", 0, "pair_block",
         "blocked"},
        {"'bodies': [{" FLOATING "}], 'contact_tag_rules': [{'a': 'default', 'b': 'default', 'rule': 'ignore'}]", 0,
         "tag", "`ignore`"},
        {"'bodies': [{" FLOATING ", 'sensor': true}]", 0, "sensor", "x is a sensor"},
        {"'bodies': [{" FLOATING ", 'ghost': true}]", 0, "ghost", "x is a ghost"},
        {"'bodies': [{'name': 'x', 'position': [3, 0.5, 0], 'shape': " BALL "}]", 0, "apart", "2 m apart"},
        {"'bodies': [{'name': 'x', 'type': 'static', 'position': [0, 2, 0], 'shape': " TRIANGLE "}]", 0, "mesh_back",
         "back of x"},
        {"'bodies': [{" SUNK ", 'colliders': [{'one_way': [0, 1, 0], 'shape': " BALL "}]}]", 0, "one_way",
         "x is one-way"},
        {"'settings': {'max_pairs': 1}, 'bodies': [{'name': 'x', 'position': [0, 1.5, 0], 'shape': " BALL "}]", 3,
         "max_pairs", "is 1"},
        {"'bodies': [{" SUNK ", 'shape': " BALL "}]", 0, NULL, "do collide"},
    };
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "snapshot.take", "{'name': 'yard'}");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        set_up(peer, &cases[i]);
        expect_answer(CALL(peer, "pair.why_not", "{'a': 'x', 'b': 'crate'}"), cases[i].reason, cases[i].words);
    }
    REFUSED(peer, "invalid", "b", "pair.why_not", "{'a': 'x', 'b': 'x'}");
    REFUSED(peer, "not_found", "collider_b", "pair.why_not", "{'a': 'x', 'b': 'crate', 'collider_b': 1}");
    REFUSED(peer, "not_found", "world_b", "pair.why_not", "{'a': 'x', 'b': 'crate', 'world_b': 'moon'}");
    daemon_stop(&daemon);
}

TEST(a_cosmetic_body_is_explained_by_its_parents_bodies_and_a_replicas_by_its_deltas) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic'}");
    CALL(peer, "body.create", "{'world': 'fx', 'name': 'chip', 'position': [5, 0.5, 0], 'shape': " CUBE "}");
    CALL(peer, "world.step", "{'ticks': 10}");
    Reply still = CALL(peer, "body.why_still", "{'world': 'fx', 'body': 'chip'}");
    expect_answer(still, "resting", "the parent's ground");
    expect_within(still, "{'other': 1, 'in_parent': true, 'also': [{'reason': 'paused'}]}");
    expect_answer(CALL(peer, "pair.why_not", "{'world': 'fx', 'a': 'chip', 'b': 'crate', 'world_b': 'main'}"), "apart",
                  "4 m");
    expect_answer(CALL(peer, "pair.why_not", "{'a': 'crate', 'b': 'chip', 'world_b': 'fx'}"), "other_world",
                  "cosmetic");
    expect_within(CALL(peer, "world.state", "{'world': 'fx'}"),
                  "{'static_bodies': 0, 'kinematic_bodies': 0, 'dynamic_bodies': 1}");

    CALL(peer, "world.step", "{'ticks': 60}");
    Daemon player = start_player();
    catch_up(peer, player.peer, &(ReplyText){0}, "");
    expect_answer(CALL(player.peer, "body.why_still", "{'world': 'mirror', 'body': 'crate'}"), "replica", "delta");
    daemon_stop(&player);
    daemon_stop(&daemon);
}

TEST(the_detail_of_a_stack_follows_from_its_masses) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "body.create", "{'name': 'top', 'position': [0, 1.5, 0], 'mass': 5, 'shape': " CUBE "}");
    CALL(peer, "body.force", "{'body': 'crate', 'force': [12, 0, 0], 'seconds': 9}");
    CALL(peer, "world.step", "{'ticks': 25}");
    EXPECT(!value_at(CALL(peer, "body.get", "{'body': 'crate'}"), "detail"));
    Reply detail = value_at(CALL(peer, "body.get", "{'body': 'crate', 'detail': true}"), "detail");
    expect_within(detail, "{'island_bodies': 2, 'island_links': 2, 'inverse_mass': 0.1, 'force': [12, 0, 0], 'more': "
                          "false, 'joints': []}");
    EXPECT_NEAR(number_at(detail, "inverse_inertia.1.1"), 6 / 10.0, 1e-5);
    double substeps = number_at(CALL(peer, "world.settings", "{}"), "substeps") * number_at(detail, "boost");
    EXPECT(count_at(detail, "contacts") == 2 &&
           integer_at(detail, "contacts.0.color") != integer_at(detail, "contacts.1.color"));
    for (int i = 0; i < 2; i++) {
        Reply contact = value_at(detail, i ? "contacts.1" : "contacts.0");
        bool below = text_at_is(contact, "other_name", "ground");
        EXPECT_NEAR(number_at(contact, "normal.1"), below ? -1 : 1, 1e-3);
        EXPECT_NEAR(number_at(contact, "impulse") * 60, (below ? 15 : 5) * 9.81, 0.5);
        EXPECT_NEAR(number_at(contact, "friction_impulse.0") * 60 * substeps, below ? -12 : 0, 0.5);
    }
    expect_within(CALL(peer, "body.get", "{'body': 'ground', 'detail': true}"), "{'detail': {'inverse_mass': 0}}");
    daemon_stop(&daemon);
}

TEST(a_world_counts_everything) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "body.create", "{'name': 'eye', 'type': 'kinematic', 'sensor': true, 'shape': " BALL "}");
    CALL(peer, "body.create", "{" FLOATING ", 'enabled': false, 'lifetime': 99}");
    CALL(peer, "body.follow", "{'body': 'eye', 'leader': 'crate'}");
    CALL(peer, "pair.set", "{'a': 'x', 'b': 'crate', 'collide': false}");
    CALL(peer, "world.step", "{'ticks': 60}");
    CALL(peer, "snapshot.take", "{'name': 'then'}");
    CALL(peer, "body.set", "{'body': 'crate', 'type': 'static'}");
    CALL(peer, "body.destroy", "{'body': 'eye'}");
    expect_within(
        CALL(peer, "world.state", "{}"),
        "{'static_bodies': 2, 'kinematic_bodies': 0, 'dynamic_bodies': 1, 'asleep': 0, 'sensors': 0, 'followers': 0}");
    CALL(peer, "snapshot.restore", "{'name': 'then'}");
    expect_within(CALL(peer, "world.state", "{}"),
                  "{'static_bodies': 1, 'kinematic_bodies': 1, 'dynamic_bodies': 2, 'asleep': 1, 'disabled': 1, "
                  "'sensors': 1, 'followers': 1, 'lifetimes': 1, 'blocked_pairs': 1, 'surfaces': 1, 'snapshots': 1}");
    daemon_stop(&daemon);
}

static ReplyText hash_after_a_fall(Peer *peer, Peer *asker) {
    CALL(peer, "snapshot.restore", "{'name': 'yard'}");
    for (int i = 0; i < 30; i++) {
        CALL(peer, "world.step", "{'ticks': 3}");
        if (!asker) continue;
        why(asker, "x");
        CALL(asker, "pair.why_not", "{'a': 'x', 'b': 'crate'}");
        CALL(asker, "body.get", "{'body': 'x', 'detail': true}");
        CALL(asker, "debug.draw", "{'spheres': [{'position': [0, 0, 0]}]}");
        CALL(asker, "debug.lines", "{}");
        CALL(asker, "world.islands", "{}");
    }
    return text_at(CALL(peer, "world.hash", "{}"), "hash");
}

TEST(asking_changes_no_later_hash) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer, *observer = peer_connect(&daemon, "observer");
    CALL(peer, "body.create",
         "{'name': 'x', 'position': [0.6, 2, 0], 'colliders': [{'one_way': [0, -1, 0], 'shape': " CUBE "}]}");
    CALL(peer, "snapshot.take", "{'name': 'yard'}");
    ReplyText plain = hash_after_a_fall(peer, NULL), asked = hash_after_a_fall(peer, observer);
    ck_assert_str_eq(plain.string, asked.string);
    peer_close(observer);
    daemon_stop(&daemon);
}
