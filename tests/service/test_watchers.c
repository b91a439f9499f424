// Notifications of new frames.
#include "ipc/message.h"
#include "tests/service/fixtures.h"

#define PATIENCE 10.0 // seconds

typedef struct {
    uint64_t sequence;
    bool ended;
} Notice;

static Notice next_notice(Peer *peer) {
    const char *method;
    AtollBytes bytes;
    msgpack_object params;
    EXPECT(atoll_notification(peer->client, PATIENCE, &method, &bytes, NULL) == ATOLL_OK);
    EXPECT(strcmp(method, "frame") == 0);
    msgpack_zone *zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    EXPECT(message_decode(bytes.data, bytes.size, zone, &params) == FRAMING_COMPLETE);
    Notice notice = {integer_at(&params, "sequence"), flag_at(&params, "ended")};
    msgpack_zone_free(zone);
    return notice;
}

static bool is_silent(Peer *peer) {
    const char *method;
    AtollBytes bytes;
    CALL(peer, "hello", "{}");
    CALL(peer, "hello", "{}");
    return atoll_notification(peer->client, 0, &method, &bytes, NULL) == ATOLL_TIMEOUT;
}

static uint64_t newest_sequence(Peer *peer) {
    AtollReader *reader = atoll_attach(peer->client, NULL, NULL);
    const AtollFrame *frame = NULL;
    EXPECT(atoll_frame(reader, &frame, NULL) == ATOLL_OK);
    uint64_t sequence = frame ? frame->sequence : 0;
    atoll_detach(reader);
    return sequence;
}

TEST(a_subscriber_is_told_once_of_each_new_frame_until_it_unsubscribes) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer, *watcher = peer_connect(&daemon, "observer");
    CALL(watcher, "state.subscribe", "{}");
    CALL(watcher, "state.subscribe", "{}");
    EXPECT(is_silent(watcher));
    CALL(peer, "world.step", "{}");
    Notice notice = next_notice(watcher);
    EXPECT(notice.sequence == newest_sequence(peer) && !notice.ended && is_silent(watcher));
    CALL(watcher, "state.unsubscribe", "{}");
    CALL(peer, "world.step", "{}");
    EXPECT(is_silent(watcher));
    peer_close(watcher);
    daemon_stop(&daemon);
}

TEST(a_cosmetic_world_tells_of_its_frames_and_its_end) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer, *watcher = peer_connect(&daemon, "observer"), *leaver = peer_connect(&daemon, "observer");
    CALL(peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic', 'parent': 'main'}");
    CALL(watcher, "state.subscribe", "{'world': 'fx'}");
    CALL(leaver, "state.subscribe", "{'world': 'fx'}");
    peer_close(leaver);
    CALL(peer, "world.resume", "{}");
    Notice first = next_notice(watcher), second = next_notice(watcher);
    EXPECT(second.sequence > first.sequence && !second.ended);
    CALL(peer, "world.destroy", "{'world': 'fx'}");
    while (!next_notice(watcher).ended) continue;
    peer_close(watcher);
    daemon_stop(&daemon);
}

TEST_ROUNDS(nothing_piles_up_for_one_that_does_not_read_and_it_is_then_told_of_the_newest, 2) {
    enum { FRAMES = 1500 }; // a socket holds a few hundred small messages
    Daemon daemon = daemon_start(_i ? "--paused --threads 1 --io epoll" : "--paused --threads 1");
    Peer *peer = daemon.peer, *watcher = peer_connect(&daemon, "observer");
    CALL(watcher, "state.subscribe", "{}");
    for (int i = 0; i < FRAMES; i++) CALL(peer, "world.step", "{}");
    uint64_t newest = newest_sequence(peer), notices = 1;
    while (next_notice(watcher).sequence < newest) notices++;
    EXPECT(notices < FRAMES);
    peer_close(watcher);
    daemon_stop(&daemon);
}
