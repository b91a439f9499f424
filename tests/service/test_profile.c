// Costs, islands, connections, and who may have the trace.
#include "tests/support/daemon.h"

#include <stdio.h>

static void add_box(Peer *peer, const char *name, double x, double y) {
    CALL(peer, "body.create",
         "{'name': '%s', 'position': [%g, %g, 0], 'shape': {'type': 'box', 'half_extents': [0.5, 0.5, 0.5]}}", name, x,
         y);
}

// A stack of three boxes, two that are joined side by side, and one alone.
static Daemon start_with_boxes(void) {
    Daemon daemon = daemon_start("--paused --threads 2");
    CALL(daemon.peer, "body.create",
         "{'type': 'static', 'position': [0, -1, 0], 'shape': {'type': 'box', 'half_extents': [50, 1, 50]}}");
    add_box(daemon.peer, "alone", -5, 0.5);
    add_box(daemon.peer, "left", 5, 0.5);
    add_box(daemon.peer, "right", 7, 0.5);
    for (int i = 0; i < 3; i++) add_box(daemon.peer, (const char *[]){"low", "middle", "high"}[i], 0, 0.5 + i);
    CALL(daemon.peer, "joint.create",
         "{'type': 'ball', 'a': 'left', 'b': 'right', 'anchor_a': [1, 0, 0], 'anchor_b': [-1, 0, 0]}");
    return daemon;
}

static void expect_adds_up(Reply cost, uint32_t workers) {
    double sum = 0, step = number_at(cost, "step_time");
    Reply stages = value_at(cost, "stages");
    for (uint32_t i = 0; i < count_at(cost, "stages"); i++) {
        Reply stage = &stages->via.array.ptr[i];
        EXPECT(number_at(stage, "shared_time") >= 0 && number_at(stage, "shared_time") <= number_at(stage, "time"));
        sum += number_at(stage, "time");
    }
    EXPECT_NEAR(sum, step, 1e-12);
    EXPECT(text_at_is(cost, "stages.5.name", "solve") && number_at(cost, "stages.5.time") > 0);
    EXPECT(count_at(cost, "workers") == workers && number_at(cost, "publish_time") > 0);
    EXPECT(number_at(cost, "workers.0") > 0 && number_at(cost, "workers.0") <= step);
}

TEST(the_last_steps_cost_adds_up_in_both_kinds_of_world) {
    Daemon daemon = start_with_boxes();
    EXPECT(!value_at(CALL(daemon.peer, "world.cost", "{}"), "tick"));
    CALL(daemon.peer, "world.create", "{'name': 'debris', 'kind': 'cosmetic', 'paused': true}");
    CALL(daemon.peer, "world.step", "{'ticks': 1000}");
    Reply cost = CALL(daemon.peer, "world.cost", "{}");
    EXPECT(integer_at(cost, "tick") == 1000);
    EXPECT(number_at(cost, "step_time") == number_at(CALL(daemon.peer, "world.state", "{}"), "step_time"));
    expect_adds_up(cost, 2);
    expect_adds_up(value_at(cost, "total"), 2);

    CALL(daemon.peer, "world.step", "{'world': 'debris', 'ticks': 3}");
    cost = CALL(daemon.peer, "world.cost", "{'world': 'debris'}");
    EXPECT(integer_at(cost, "total.steps") == 3 && count_at(cost, "recent") == 3);
    EXPECT_NEAR(number_at(cost, "recent.2") / number_at(cost, "step_time"), 1, 1e-6);
    expect_adds_up(cost, 1);
    REFUSED(daemon.peer, "not_found", "world", "world.cost", "{'world': 'moon'}");

    Reply all = CALL(daemon.peer, "world.costs", "{}");
    EXPECT(integer_at(all, "worlds.0.steps") == 1000 && text_at_is(all, "worlds.1.kind", "cosmetic"));
    EXPECT(count_at(CALL(daemon.peer, "world.costs", "{'offset': 9}"), "worlds") == 0);
    daemon_stop(&daemon);
}

TEST(the_largest_islands_come_first_with_their_contacts_and_joints) {
    Daemon daemon = start_with_boxes();
    CALL(daemon.peer, "world.step", "{'ticks': 2}");
    Reply list = CALL(daemon.peer, "world.largest_islands", "{}");
    EXPECT(count_at(list, "islands") == 3 && text_at_is(list, "islands.2.name", "alone"));
    for (uint32_t i = 0; i < 3; i++) {
        Reply island = &value_at(list, "islands")->via.array.ptr[i];
        EXPECT(integer_at(island, "bodies") == 3 - i && integer_at(island, "contacts") == 3 - i);
        EXPECT(integer_at(island, "joints") == (i == 1) && !flag_at(island, "asleep"));
    }
    CALL(daemon.peer, "world.step", "{'ticks': 120}");
    list = CALL(daemon.peer, "world.largest_islands", "{'count': 1}");
    EXPECT(count_at(list, "islands") == 1 && integer_at(list, "islands.0.contacts") == 3);
    EXPECT(flag_at(list, "islands.0.asleep"));
    daemon_stop(&daemon);
}

TEST(connections_are_listed_with_their_traffic_and_holds) {
    Daemon daemon = start_with_boxes();
    Peer *game = peer_connect(&daemon, NULL), *crowd[70];
    CALL(game, "hello", "{'name': 'game'}");
    CALL(game, "authority.claim", "{}");
    CALL(game, "world.create", "{'name': 'own', 'owned': true}");
    CALL(game, "events.subscribe", "{}");
    CALL(game, "events.subscribe", "{'world': 'own'}");
    REFUSED(game, "not_found", "body", "body.get", "{'body': 'none'}");
    for (int i = 0; i < 70; i++) crowd[i] = peer_connect(&daemon, "observer");
    CALL(crowd[69], "trace.start", "{}");

    Reply page = CALL(crowd[0], "connection.list", "{}"), one = value_at(page, "connections.1");
    EXPECT(text_at_is(one, "name", "game") && text_at_is(one, "method", "body.get"));
    EXPECT(integer_at(one, "calls") == 6 && integer_at(one, "refused") == 1 && integer_at(one, "backlog") == 0);
    EXPECT(count_at(one, "holds") == 3 && text_at_is(one, "holds.0.kind", "claim"));
    EXPECT(integer_at(one, "holds.1.count") == 2 && text_at_is(one, "holds.2.world", "own"));
    page = CALL(crowd[0], "connection.list", "{'offset': %llu}", integer_at(page, "next"));
    EXPECT(count_at(page, "connections") == 8 && !value_at(page, "next"));
    EXPECT(text_at_is(page, "connections.7.holds.0.kind", "trace") &&
           text_at_is(page, "connections.7.role", "observer"));
    for (int i = 0; i < 70; i++) peer_close(crowd[i]);
    peer_close(game);
    daemon_stop(&daemon);
}

TEST(the_trace_is_one_connections_and_ends_with_it) {
    Daemon daemon = start_with_boxes();
    Peer *first = peer_connect(&daemon, "observer"), *second = peer_connect(&daemon, "observer");
    REFUSED(first, "not_found", "", "trace.read", "{}");
    REFUSED(first, "not_found", "world", "trace.start", "{'world': 'moon', 'ticks': 1}");
    CALL(first, "trace.start", "{'seconds': 600}");
    REFUSED(second, "exists", "", "trace.start", "{}");
    REFUSED(second, "not_found", "", "trace.stop", "{}");
    peer_close(first);
    CALL(second, "trace.start", "{'seconds': 600}");
    EXPECT(text_at_is(CALL(second, "trace.read", "{}"), "state", "running"));

    CALL(daemon.peer, "trace.start", "{'spans': 5}");
    REFUSED(second, "not_found", "", "trace.read", "{}");
    CALL(daemon.peer, "world.step", "{'ticks': 10}");
    Reply page = CALL(daemon.peer, "trace.read", "{}");
    EXPECT(text_at_is(page, "state", "full") && flag_at(page, "done"));
    EXPECT(integer_at(page, "spans") == 5 && integer_at(page, "dropped") > 0);
    REFUSED(daemon.peer, "not_found", "", "trace.read", "{}");
    CALL(daemon.peer, "trace.start", "{}");
    peer_close(second);
    daemon_stop(&daemon);
}
