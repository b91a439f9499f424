// What frames show of edits.
#include "tests/service/fixtures.h"

static const AtollFrame *newest(AtollReader *reader) {
    const AtollFrame *frame = NULL;
    EXPECT(atoll_frame(reader, &frame, NULL) == ATOLL_OK);
    return frame;
}

TEST(a_teleport_is_flagged_in_every_frame_to_the_end_of_the_next_tick) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    AtollReader *reader = atoll_attach(peer->client, NULL, NULL);
    CALL(peer, "body.teleport", "{'body': 'ground', 'position': [0, -9, 0]}");
    for (int tick = 0; tick < 3; tick++) {
        uint32_t flags = tick < 2 ? ATOLL_TELEPORTED : 0;
        EXPECT(newest(reader)->flags[0] == flags);
        uint64_t sequence = newest(reader)->sequence;
        CALL(peer, "body.set", "{'body': 'crate', 'user_id': 1}");
        CALL(peer, "body.set", "{'body': 'ground', 'user_id': 2}");
        EXPECT(newest(reader)->sequence == sequence + 2 && newest(reader)->flags[0] == flags);
        EXPECT(newest(reader)->flags[1] == 0);
        CALL(peer, "world.step", "{}");
    }
    atoll_detach(reader);
    daemon_stop(&daemon);
}

TEST(a_new_body_does_not_inherit_a_teleport) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    AtollReader *reader = atoll_attach(peer->client, NULL, NULL);
    CALL(peer, "body.teleport", "{'body': 'crate', 'position': [0, 9, 0]}");
    CALL(peer, "body.destroy", "{'body': 'crate'}");
    CALL(peer, "body.create", "{'name': 'heir', 'position': [0, 9, 0]}");
    EXPECT(newest(reader)->flags[1] == 0);
    CALL(peer, "body.teleport", "{'body': 'heir', 'position': [0, 19, 0]}");
    CALL(peer, "world.step", "{}");
    EXPECT(newest(reader)->flags[1] == ATOLL_TELEPORTED);
    CALL(peer, "world.step", "{}");
    EXPECT(newest(reader)->flags[1] == 0);
    atoll_detach(reader);
    daemon_stop(&daemon);
}

TEST(attaching_to_a_running_world_shows_the_edits_since_its_last_tick) {
    Daemon daemon = daemon_start("--threads 1");
    Peer *peer = daemon.peer;
    CALL(peer, "world.create", "{'name': 'slow', 'settings': {'tick_rate': 1}}");
    CALL(peer, "body.create", "{'world': 'slow', 'name': 'post', 'type': 'static'}");
    CALL(peer, "body.teleport", "{'world': 'slow', 'body': 'post', 'position': [7, 0, 0]}");
    AtollReader *reader = atoll_attach(peer->client, "slow", NULL);
    const AtollFrame *frame = newest(reader);
    EXPECT(frame->count == 1 && frame->position[0][0] == 7);
    atoll_detach(reader);
    daemon_stop(&daemon);
}
