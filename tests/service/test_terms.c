#include "daemon/service/authority/queue.h"
#include "schemas/params_authority.h"
#include "tests/service/expect.h"

static ReplyText hash_of(Peer *peer, const char *world) {
    return text_at(CALL(peer, "world.hash", "{'world': '%s'}", world), "hash");
}

static unsigned long long edits(Peer *peer) {
    return state_integer(peer, "main", "edit_revision");
}

TEST_ROUNDS(a_queued_command_does_what_it_would_if_sent_at_its_tick, 2) {
    static const char *const calls[][2] = {
        {"body.create", "'name': 'rock', 'position': [0, 3, 0], 'shape': " TETRAHEDRON},
        {"body.impulse", "'body': 'rock', 'impulse': [50, 0, 0]"},
        {"body.force", "'body': 'rock', 'force': [0, 0, 900]"},
    };
    Daemon daemon = daemon_start("--paused");
    Peer *peer = daemon.peer;
    const char *kind = _i ? "cosmetic" : "authoritative";
    CALL(peer, "world.create", "{'name': 'early', 'paused': true, 'kind': '%s'}", kind);
    CALL(peer, "world.create", "{'name': 'timely', 'paused': true, 'kind': '%s'}", kind);
    for (int i = 0; i < 3; i++)
        expect_within(CALL(peer, calls[i][0], "{'world': 'early', 'at_tick': %d, %s}", 5 + i / 2, calls[i][1]),
                      i < 2 ? "{'tick': 5}" : "{'queued': 3, 'tick': 6}");
    EXPECT(strcmp(hash_of(peer, "early").string, hash_of(peer, "timely").string) != 0);
    CALL(peer, "world.step", "{'world': 'early', 'ticks': 4}");
    expect_within(CALL(peer, "world.state", "{'world': 'early'}"), "{'bodies': 0, 'queued_commands': 3}");
    CALL(peer, "world.step", "{'world': 'early', 'ticks': 16}");

    CALL(peer, "world.step", "{'world': 'timely', 'ticks': 5}");
    for (int i = 0; i < 3; i++) {
        CALL(peer, "world.step", "{'world': 'timely', 'ticks': %d}", i / 2);
        CALL(peer, calls[i][0], "{'world': 'timely', %s}", calls[i][1]);
    }
    CALL(peer, "world.step", "{'world': 'timely', 'ticks': 14}");
    ck_assert_str_eq(hash_of(peer, "early").string, hash_of(peer, "timely").string);
    expect_within(CALL(peer, "queue.get", "{'world': 'early', 'queued': 1}"),
                  "{'status': 'done', 'result': {'id': 1}}");
    daemon_stop(&daemon);
}

TEST(a_running_world_can_be_paused_at_a_tick) {
    Daemon daemon = start_yard();
    CALL(daemon.peer, "world.settings", "{'tick_rate': 1000}");
    CALL(daemon.peer, "world.pause", "{'at_tick': 7}");
    CALL(daemon.peer, "world.resume", "{}");
    await_state(daemon.peer, "main", "tick", 7);
    expect_within(CALL(daemon.peer, "world.state", "{}"), "{'tick': 7, 'paused': true}");
    daemon_stop(&daemon);
}

TEST(faults_are_told_when_it_is_queued_or_else_when_it_is_due) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "world.step", "{'ticks': 3}");
    REFUSED(peer, "stale", "at_tick", "body.destroy", "{'body': 'crate', 'at_tick': 2}");
    REFUSED(peer, "invalid", "at_tick", "body.destroy", "{'body': 'crate', 'at_tick': -1}");
    REFUSED(peer, "invalid", "at_tick", "body.get", "{'body': 'crate', 'at_tick': 9}");
    REFUSED(peer, "invalid", "at_tick", "world.step", "{'at_tick': 9}");
    REFUSED(peer, "invalid", "mass", "body.set", "{'body': 'crate', 'mass': -1, 'at_tick': 9}");
    REFUSED(peer, "invalid", "shape.points", "body.create",
            "{'at_tick': 9, 'shape': {'type': 'hull', 'points': [[0, 0, 0], [1, 0, 0], [2, 0, 0], [3, 0, 0]]}}");
    EXPECT(value_at(CALL(peer, "body.create", "{'at_tick': 3}"), "id"));

    CALL(peer, "body.destroy", "{'body': 'ground', 'at_tick': 9}");
    CALL(peer, "body.destroy", "{'body': 'crate', 'at_tick': 8}");
    CALL(peer, "body.impulse", "{'body': 'crate', 'at_tick': 8}");
    expect_within(CALL(peer, "queue.list", "{}"),
                  "{'count': 3, 'commands': [{'queued': 2}, {'method': 'body.impulse'}, {'queued': 1, 'tick': 9}]}");
    expect_within(CALL(peer, "queue.get", "{'queued': 3}"), "{'status': 'waiting', 'tick': 8}");
    CALL(peer, "queue.cancel", "{'queued': 1}");
    REFUSED(peer, "not_found", "queued", "queue.get", "{'queued': 1}");
    CALL(peer, "world.step", "{'ticks': 9}");
    expect_within(CALL(peer, "queue.get", "{'queued': 3}"), "{'status': 'failed', 'error': {'code': 'not_found'}}");
    expect_within(CALL(peer, "world.state", "{}"),
                  "{'bodies': 2, 'queued_commands': 0, 'stale_commands': 1, 'failed_queued_commands': 1}");
    daemon_stop(&daemon);
}

TEST(edits_count_and_steering_does_not) {
    static const struct {
        const char *method, *params;
        bool counts;
    } calls[] = {
        {"body.force", "'body': 'crate', 'force': [1, 0, 0]", false},
        {"body.impulse", "'body': 'crate', 'impulse': [1, 0, 0]", false},
        {"world.step", "'ticks': 2", false},
        {"body.teleport", "'body': 'crate', 'position': [0, 4, 0]", true},
        {"body.set", "'body': 'crate', 'velocity': [0, 4, 0]", true},
        {"world.settings", "'sleep': false", true},
        {"joint.create", "'name': 'j', 'type': 'hinge', 'a': 'crate', 'b': 'ground', 'motor': {'velocity': 1}", true},
        {"joint.set", "'joint': 'j', 'motor': {'velocity': 2}", false},
        {"joint.set_motors", "'joints': ['j'], 'velocities': [3]", false},
        {"joint.set", "'joint': 'j', 'friction': 2", true},
        {"ragdoll.create", "'name': 'bob', 'position': [5, 0, 0]", true},
        {"ragdoll.pose", "'ragdoll': 'bob', 'position': [6, 0, 0]", false},
        {"ragdoll.set_poses", "'poses': [{'ragdoll': 'bob', 'position': [7, 0, 0], 'teleport': true}]", true},
        {"ragdoll.get_up", "'ragdoll': 'bob', 'dry_run': true", false},
    };
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        unsigned long long before = edits(peer);
        CALL(peer, calls[i].method, "{%s, 'if_revision': %llu}", calls[i].params, before);
        ck_assert_msg(edits(peer) == before + calls[i].counts, "%s {%s}", calls[i].method, calls[i].params);
    }
    ReplyText before = hash_of(peer, "main");
    REFUSED(peer, "stale", "if_revision", "body.destroy", "{'body': 'crate', 'if_revision': %llu}", edits(peer) - 1);
    ck_assert_str_eq(hash_of(peer, "main").string, before.string);
    EXPECT(state_integer(peer, "main", "stale_commands") == 1);
    daemon_stop(&daemon);
}

TEST_ROUNDS(a_batch_is_guarded_and_queued_whole, 2) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    const char *calls = "'calls': [['body.create', {}], ['body.create', {'shape': " TETRAHEDRON "}], ['world.state']]";
    REFUSED(peer, "stale", "if_revision", "batch", "{%s, 'if_revision': %llu}", calls, edits(peer) + 1);
    expect_within(CALL(peer, "batch", "{%s, 'if_revision': %llu, 'at_tick': 2}", calls, edits(peer)),
                  "[{'result': {'queued': 1}}, {'result': {'queued': 2}}, {'result': {'bodies': 2}}]");
    CALL(peer, _i ? "body.teleport" : "body.force", "{'body': 'crate'}");
    CALL(peer, "world.step", "{'ticks': 2}");
    expect_within(CALL(peer, "world.state", "{}"),
                  _i ? "{'bodies': 2, 'stale_commands': 3}" : "{'bodies': 4, 'stale_commands': 1}");
    daemon_stop(&daemon);
}

TEST(the_queue_is_bounded) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    char *calls = repeat_json("['world.pause']", MAX_QUEUED_COMMANDS);
    CALL(peer, "batch", "{'at_tick': 1, 'calls': [%s]}", calls);
    free(calls);
    REFUSED(peer, "limit", "at_tick", "world.pause", "{'at_tick': 1}");
    CALL(peer, "world.step", "{}");
    REFUSED(peer, "not_found", "queued", "queue.get", "{'queued': %d}", MAX_QUEUED_COMMANDS - MAX_REMEMBERED_OUTCOMES);
    CALL(peer, "queue.get", "{'queued': %d}", MAX_QUEUED_COMMANDS - MAX_REMEMBERED_OUTCOMES + 1);
    CALL(peer, "world.pause", "{'at_tick': 2}");
    daemon_stop(&daemon);
}

TEST(a_copy_of_a_queue_gives_its_commands_in_order) {
    msgpack_sbuffer bytes = pack_json("['world.pause', {}]");
    Random random = {1};
    Queue queue = {0}, copy = {0};
    for (uint64_t number = 1; number <= 200; number++)
        queue_add(&queue,
                  (Queued){random_below(&random, 20), number, 0, queued_call_read(bytes.data, (uint32_t)bytes.size)});
    for (uint64_t number = 3; number <= 200; number += 3)
        queued_call_release(queue_take(&queue, queue_find(&queue, number)).call);
    queue_copy(&copy, &queue);
    EXPECT(queue_hash(&copy, 0) == queue_hash(&queue, 0));
    queue_free(&queue);
    EXPECT(copy.commands.count == 134);
    for (Queued last = {0}; copy.commands.count > 0;) {
        Queued next = queue_take(&copy, 0);
        EXPECT(queued_before(&last, &next) && next.number % 3 != 0);
        queued_call_release(next.call);
        last = next;
    }
    queue_free(&copy);
    msgpack_sbuffer_destroy(&bytes);
}

TEST(a_restore_brings_back_the_queue_and_outdates_only_what_is_new) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    unsigned long long revision = edits(peer);
    CALL(peer, "body.create", "{'position': [0, 3, 0], 'shape': " TETRAHEDRON ", 'at_tick': 4, 'if_revision': %llu}",
         revision);
    REFUSED(peer, "invalid", "at_tick", "snapshot.take", "{'name': 'a', 'at_tick': 2}");
    CALL(peer, "snapshot.take", "{'name': 'a'}");
    CALL(peer, "world.step", "{'ticks': 9}");
    ReplyText first = hash_of(peer, "main");
    revision = edits(peer);
    CALL(peer, "snapshot.restore", "{'name': 'a'}");
    REFUSED(peer, "stale", "if_revision", "body.create", "{'if_revision': %llu}", revision);
    expect_within(CALL(peer, "queue.get", "{'queued': 1}"), "{'status': 'waiting'}");
    CALL(peer, "world.step", "{'ticks': 9}");
    EXPECT(state_integer(peer, "main", "bodies") == 3);
    ck_assert_str_eq(hash_of(peer, "main").string, first.string);
    daemon_stop(&daemon);
}
