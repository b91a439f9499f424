// The three ways to events: reading, subscribing and the ring.
#include "daemon/base/map.h"
#include "ipc/event_log.h"
#include "ipc/message.h"
#include "tests/service/fixtures.h"

#define PATIENCE 10.0 // seconds

_Static_assert(ATOLL_SOFT_REFUSED + 1 == (int)LOGGED_TYPES, "libatoll names every type of event");

static Reply next_notification(Peer *peer) {
    const char *method;
    AtollBytes params;
    ck_assert_msg(atoll_notification(peer->client, PATIENCE, &method, &params, &peer->error) == ATOLL_OK, "%s",
                  peer->error.message);
    msgpack_object *reply = msgpack_zone_malloc(peer->results, sizeof *reply);
    char *bytes = msgpack_zone_malloc(peer->results, (params.size + 7) / 8 * 8);
    if (!reply || !bytes) abort();
    memcpy(bytes, params.data, params.size);
    EXPECT(strcmp(method, "events") == 0);
    EXPECT(message_decode(bytes, params.size, peer->results, reply) == FRAMING_COMPLETE);
    return reply;
}

// The call's reply comes after all that was sent before it.
static void expect_silence(Peer *peer) {
    const char *method;
    AtollBytes params;
    CALL(peer, "hello", "{}");
    CALL(peer, "hello", "{}");
    EXPECT(atoll_notification(peer->client, 0, &method, &params, NULL) == ATOLL_TIMEOUT);
}

static const AtollEvent *next_in_ring(AtollEvents *ring, double timeout) {
    const AtollEvent *event = NULL;
    EXPECT(atoll_events_next(ring, timeout, &event, NULL) == ATOLL_OK);
    return event;
}

// Raises an event for each.
static void create_bodies(Peer *peer, const char *world, uint32_t count) {
    char *bodies = repeat_json("{'type': 'static'}", count);
    CALL(peer, "world.load", "{'world': '%s', 'scene': {'bodies': [%s]}}", world, bodies);
    free(bodies);
}

static void expect_same_in_ring(Reply event, const AtollEvent *copy) {
    bool pair = value_at(event, "b");
    EXPECT(copy->number == integer_at(event, "number") && copy->lost == 0 && copy->tick == integer_at(event, "tick"));
    EXPECT(text_at_is(event, "type", copy->type_name) && copy->epoch == integer_at(event, "epoch"));
    EXPECT(copy->a.id == integer_at(event, pair ? "a" : "body") && copy->b.id == (pair ? integer_at(event, "b") : 0));
    EXPECT(text_at_is(event, pair ? "name_a" : "name", copy->a.name));
    EXPECT(copy->a.user_id == integer_at(event, pair ? "user_id_a" : "user_id"));
    if (pair) EXPECT(text_at_is(event, "name_b", copy->b.name) && text_at_is(event, "surface_b", copy->b.surface));
    if (!pair) EXPECT(copy->point[1] == number_at(event, "position.1"));
    if (copy->type != ATOLL_CONTACT_BEGIN) return;
    EXPECT(copy->point[2] == number_at(event, "point.2") && copy->normal[1] == number_at(event, "normal.1"));
    EXPECT(copy->impulse == number_at(event, "impulse") && copy->speed == number_at(event, "speed"));
    EXPECT(copy->velocity_before[0] == number_at(event, "velocity_before.0"));
    EXPECT(copy->velocity_after[0] == number_at(event, "velocity_after.0") && copy->depth == number_at(event, "depth"));
}

static void load_shower(Peer *peer) {
    CALL(peer, "world.load",
         "{'scene': {'bodies': [{'name': 'ground', 'type': 'static', 'position': [0, -1, 0],"
         " 'shape': {'type': 'box', 'half_extents': [50, 1, 50]}}, {'name': 'zone', 'type': 'static', 'sensor': true,"
         " 'shape': {'type': 'sphere', 'radius': 4}}]}}");
    Random random = {5};
    for (int i = 0; i < 100; i++) {
        double x = random_between(&random, -6, 6), z = random_between(&random, -6, 6);
        CALL(peer, "body.create",
             "{'name': 'drop %d', 'user_id': %d, 'position': [%g, %g, %g], 'contact_events': true, 'lifetime': %d,"
             " 'shape': %s}",
             i, i, x, 1 + 0.05 * i, z, i % 3 ? 9 : 1, i % 2 ? BALL : CUBE);
    }
}

// Returns a hash of the events.
static uint64_t follow_shower(const char *flags) {
    Daemon daemon = daemon_start(flags);
    Peer *peer = daemon.peer;
    AtollEvents *ring = atoll_events_attach(peer->client, NULL, ATOLL_FROM_NOW, NULL);
    EXPECT(ring && integer_at(CALL(peer, "events.subscribe", "{}"), "next") == 1);
    load_shower(peer);
    CALL(peer, "world.step", "{'ticks': 100}");
    Reply all = CALL(peer, "events.read", "{}"), events = value_at(all, "events");
    EXPECT(count_at(events, "") > 400 && !flag_at(all, "more"));

    uint32_t types = 0;
    for (uint32_t done = 0; done < count_at(events, "");) {
        Reply notification = next_notification(peer), sent = value_at(notification, "events");
        for (uint32_t i = 0; i < count_at(sent, ""); i++, done++) {
            EXPECT(msgpack_object_equal(sent->via.array.ptr[i], events->via.array.ptr[done]));
            const AtollEvent *copy = next_in_ring(ring, 0);
            expect_same_in_ring(&events->via.array.ptr[done], copy);
            types |= 1U << copy->type;
        }
        EXPECT(integer_at(notification, "next") == done + 1 && integer_at(notification, "lost") == 0);
        EXPECT(text_at_is(notification, "world", "main") && !flag_at(notification, "ended"));
    }
    EXPECT((types & 15) == 15 && types >> ATOLL_EXPIRED & 1); // contacts and sensors, both ways
    const AtollEvent *none = NULL;
    EXPECT(atoll_events_next(ring, 0, &none, NULL) == ATOLL_TIMEOUT);
    expect_silence(peer);

    msgpack_sbuffer bytes = {0};
    msgpack_pack_object(&(msgpack_packer){&bytes, msgpack_sbuffer_write}, *events);
    uint64_t hash = hash_bytes(0, bytes.data, bytes.size);
    msgpack_sbuffer_destroy(&bytes);
    atoll_events_detach(ring);
    daemon_stop(&daemon);
    return hash;
}

TEST(all_three_ways_give_the_same_events_on_any_number_of_threads) {
    EXPECT(follow_shower("--paused --threads 1 --io epoll") == follow_shower("--paused --threads 3"));
}

TEST_ROUNDS(readers_that_stop_hold_nothing_up_and_learn_exactly_what_they_lost, 2) {
    enum { LOAD = 4000, LOADS = 18, TOTAL = LOAD * LOADS, DROPPED = TOTAL - EVENTS_KEPT };
    Daemon daemon = daemon_start(_i ? "--paused --threads 1 --io epoll" : "--paused --threads 1");
    Peer *peer = daemon.peer, *stopped = peer_connect(&daemon, "observer");
    AtollEvents *ring = atoll_events_attach(peer->client, NULL, 0, NULL);
    CALL(stopped, "events.subscribe", "{}");
    for (int i = 0; i < LOADS; i++) create_bodies(peer, "main", LOAD);
    CALL(peer, "world.step", "{}");

    Reply page = CALL(peer, "events.read", "{'since': 101, 'limit': 1}");
    EXPECT(integer_at(page, "lost") == DROPPED - 100 && integer_at(page, "events.0.number") == DROPPED + 1);
    EXPECT(integer_at(CALL(peer, "events.read", "{'limit': 0}"), "lost") == DROPPED);
    const AtollEvent *event = next_in_ring(ring, 0);
    EXPECT(event->lost == DROPPED && event->number == DROPPED + 1 && next_in_ring(ring, 0)->lost == 0);

    // It was sent only what its buffers hold, so it meets the gap early.
    uint64_t heard = 0, lost = 0;
    while (heard + lost < DROPPED + 3000) {
        Reply notification = next_notification(stopped);
        lost += integer_at(notification, "lost");
        EXPECT(integer_at(notification, "events.0.number") == heard + lost + 1);
        heard += count_at(notification, "events");
    }
    EXPECT(lost > 0);
    peer_close(stopped);
    atoll_events_detach(ring);
    daemon_stop(&daemon);
}

TEST(a_small_world_keeps_few_events_until_someone_wants_them) {
    enum { ROUND = 2200 };
    Daemon daemon = daemon_start("--paused --threads 1");
    Peer *peer = daemon.peer;
    char *calls = repeat_json("['body.create', {'name': 'x'}], ['body.destroy', {'body': 'x'}]", ROUND);
    for (int round = 0; round < 2; round++) {
        CALL(peer, "batch", "{'calls': [%s]}", calls);
        EXPECT(integer_at(CALL(peer, "events.read", "{'limit': 0}"), "lost") == 2 * ROUND - EVENTS_KEPT_AT_FIRST);
    }
    free(calls);
    daemon_stop(&daemon);
}

TEST(a_subscription_can_be_filtered_replaced_and_ended) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer, *listener = peer_connect(&daemon, "observer");
    EXPECT(integer_at(CALL(listener, "events.subscribe", "{'types': ['destroyed']}"), "next") == 3);
    CALL(peer, "body.create", "{'name': 'brief'}");
    expect_silence(listener);
    CALL(peer, "body.destroy", "{'body': 'brief'}");
    EXPECT(text_at_is(next_notification(listener), "events.0.type", "destroyed"));

    CALL(listener, "events.subscribe", "{'since': 0, 'body': 'crate'}");
    Reply old = next_notification(listener);
    EXPECT(count_at(old, "events") == 1 && integer_at(old, "events.0.number") == 2 && integer_at(old, "next") == 5);
    CALL(peer, "body.destroy", "{'body': 'ground'}");
    expect_silence(listener);

    CALL(listener, "events.unsubscribe", "{}");
    CALL(peer, "body.destroy", "{'body': 'crate'}");
    expect_silence(listener);
    CALL(listener, "events.subscribe", "{}");
    peer_close(listener);
    create_bodies(peer, "main", 3);
    daemon_stop(&daemon);
}

TEST(the_end_of_a_world_comes_after_its_last_events) {
    Daemon daemon = daemon_start("--threads 1");
    Peer *peer = daemon.peer;
    CALL(peer, "world.create", "{'name': 'brief'}");
    CALL(peer, "events.subscribe", "{'world': 'brief'}");
    AtollEvents *ring = atoll_events_attach(peer->client, "brief", ATOLL_FROM_NOW, NULL);
    CALL(peer, "batch", "{'world': 'brief', 'calls': [['body.create', {'name': 'last'}], ['world.destroy', {}]]}");
    EXPECT(text_at_is(next_notification(peer), "events.0.name", "last"));
    Reply end = next_notification(peer);
    EXPECT(flag_at(end, "ended") && text_at_is(end, "world", "brief") && integer_at(end, "lost") == 0);
    ck_assert_str_eq(next_in_ring(ring, 0)->a.name, "last");

    CALL(peer, "world.create", "{'name': 'brief'}");
    create_bodies(peer, "brief", 2);
    const AtollEvent *event = NULL;
    EXPECT(atoll_events_next(ring, PATIENCE, &event, NULL) == ATOLL_WORLD_GONE);
    expect_silence(peer);
    AtollError error;
    EXPECT(!atoll_events_attach(peer->client, "brief", 4, &error) && strcmp(error.code, "invalid") == 0);
    atoll_events_detach(ring);
    daemon_stop(&daemon);
}

// In a running world and in a cosmetic one, which has a thread of its own.
TEST_ROUNDS(a_frame_is_never_ahead_of_its_events, 2) {
    enum { BODIES = 10 };
    Daemon daemon = daemon_start("--threads 1");
    Peer *peer = daemon.peer;
    const char *world = _i ? "fx" : "main";
    CALL(peer, "world.settings", "{'tick_rate': 1000}");
    CALL(peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic'}");
    CALL(peer, "events.subscribe", "{'world': '%s', 'types': ['destroyed']}", world);
    AtollEvents *ring = atoll_events_attach(peer->client, world, 0, NULL);
    char *bodies = repeat_json("{'lifetime': 0.0#5}", BODIES);
    CALL(peer, "world.load", "{'world': '%s', 'scene': {'bodies': [%s]}}", world, bodies);
    free(bodies);
    AtollReader *reader = atoll_attach(peer->client, world, NULL);
    for (int i = 0; i < BODIES; i++) EXPECT(next_in_ring(ring, 0)->type == ATOLL_CREATED);
    for (uint32_t left = BODIES; left > 0;) {
        const AtollFrame *frame = NULL;
        EXPECT(atoll_wait(reader, PATIENCE, NULL) == ATOLL_OK && atoll_frame(reader, &frame, NULL) == ATOLL_OK);
        while (left > frame->count) left -= next_in_ring(ring, 0)->type == ATOLL_DESTROYED;
    }
    for (uint32_t heard = 0; heard < BODIES;) heard += count_at(next_notification(peer), "events");
    atoll_detach(reader);
    atoll_events_detach(ring);
    daemon_stop(&daemon);
}
