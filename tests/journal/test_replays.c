// A rig's replays and the states that it is given are journalled like any other change.
#include "schemas/base64.h"
#include "tests/journal/keeper.h"

TEST_ROUNDS(a_replayed_rig_is_recovered_after_a_kill, 2) {
    const char *noun = _i ? "vehicle" : "character", *input = _i ? "{'throttle': 1}" : "{'velocity': [0, 0, 3]}";
    char create[32], replay[32], set_state[32], state[4096] = "";
    snprintf(create, sizeof create, "%s.create", noun);
    snprintf(replay, sizeof replay, "%s.replay", noun);
    snprintf(set_state, sizeof set_state, "%s.set_state", noun);
    char *inputs = repeat_json(input, 200);

    Daemon daemon = keeper_start_yard("");
    Peer *peer = daemon.peer;
    CALL(peer, create, "{'name': 'me', 'position': [0, 0, -4]}");
    ReplyText before = hash_of(peer, "main");
    Reply dry = CALL(peer, replay, "{'%s': 'me', 'inputs': [%s], 'dry_run': true}", noun, inputs);
    EXPECT_HASH(peer, "main", before);
    msgpack_object_bin bytes = value_at(dry, "state")->via.bin;
    EXPECT(base64_length(bytes.size) < sizeof state);
    base64_encode(bytes.ptr, bytes.size, state);

    // It ends up against the crate, which it pushes in the ticks between.
    EXPECT(number_at(CALL(peer, replay, "{'%s': 'me', 'inputs': [%s]}", noun, inputs), "correction") > 1);
    CALL(peer, "world.step", "{'ticks': 20}");
    CALL(peer, set_state, "{'%s': 'me', 'state': '%s'}", noun, state);
    CALL(peer, "world.step", "{'ticks': 5}");
    CALL(peer, replay, "{'%s': 'me', 'state': '%s', 'inputs': [{}, {}]}", noun, state);
    ReplyText last = hash_of(peer, "main");
    keeper_kill(&daemon);

    daemon = keeper_start("", "");
    EXPECT_HASH(daemon.peer, "main", last);
    EXPECT(keeper_stop(&daemon) == 0 && !log_has_errors());
    free(inputs);
}
