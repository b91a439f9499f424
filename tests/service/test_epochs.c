// All who follow a world come through its restore.
#include "daemon/service/cosmetic/feed.h"
#include "tests/service/expect.h"

#include <poll.h>

static void take(Peer *peer) {
    CALL(peer, "snapshot.take", "{'name': 'a'}");
}

// Returns the new epoch.
static unsigned long long restore(Peer *peer) {
    return integer_at(CALL(peer, "snapshot.restore", "{'name': 'a'}"), "epoch");
}

static void step(Peer *peer, int ticks) {
    CALL(peer, "world.step", "{'ticks': %d}", ticks);
}

static void add_bodies(Peer *peer, uint32_t count) {
    char *bodies = repeat_json("{'name': 'n#', 'position': [#, 9, 9]}", count);
    CALL(peer, "world.load", "{'scene': {'bodies': [%s]}}", bodies);
    free(bodies);
}

static AtollFrame expect_true_frame(Peer *peer, AtollReader *reader, bool teleported) {
    const AtollFrame *frame = NULL;
    EXPECT(atoll_frame(reader, &frame, NULL) == ATOLL_OK);
    Reply state = CALL(peer, "world.state", "{}");
    EXPECT(frame->count == integer_at(state, "bodies") && frame->tick == integer_at(state, "tick"));
    EXPECT(frame->epoch == integer_at(state, "epoch") && frame->revision == integer_at(state, "revision"));
    for (uint32_t row = 0; row < frame->count; row += 1 + row / 8) {
        Reply body = CALL(peer, "body.get", "{'body': %llu}", (unsigned long long)frame->id[row]);
        EXPECT(frame->position[row][1] == number_at(body, "position.1"));
        EXPECT(((frame->flags[row] & ATOLL_TELEPORTED) != 0) == teleported);
    }
    return *frame;
}

// The larger world is restored on another thread.
TEST_ROUNDS(a_reader_sees_every_body_jump_and_no_counter_go_back, 2) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    AtollReader *reader = atoll_attach(peer->client, NULL, NULL);
    add_bodies(peer, _i ? 5000 : 100);
    step(peer, 3);
    take(peer);
    CALL(peer, "body.destroy", "{'body': 'n0'}");
    CALL(peer, "body.destroy", "{'body': 'crate'}");
    CALL(peer, "body.create", "{'layer': 'new', 'shape': " BALL "}");
    step(peer, 5);
    AtollFrame before = expect_true_frame(peer, reader, false);
    unsigned long long epoch = restore(peer);
    AtollFrame after = expect_true_frame(peer, reader, true);
    EXPECT(after.tick == 3 && after.count == before.count + 1 && after.epoch == epoch && epoch > before.epoch);
    EXPECT(after.sequence > before.sequence && after.revision > before.revision);
    EXPECT(count_at(CALL(peer, "world.state", "{}"), "layers") == 1);
    for (int tick = 0; tick < 8; tick++) {
        step(peer, 1);
        expect_true_frame(peer, reader, tick == 0);
    }
    atoll_detach(reader);
    daemon_stop(&daemon);
}

TEST(a_follower_of_the_description_must_start_again) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    take(peer);
    Reply page = CALL(peer, "world.describe", "{'limit': 1}");
    restore(peer);
    REFUSED(peer, "stale", "since", "world.describe", "{'since': %llu}", integer_at(page, "revision"));
    REFUSED(peer, "stale", "cursor", "world.describe", "{'cursor': '%s'}", text_at(page, "cursor").string);
    page = CALL(peer, "world.describe", "{'limit': 1}");
    page = CALL(peer, "world.describe", "{'cursor': '%s'}", text_at(page, "cursor").string);
    expect_within(page, "{'bodies': [{'name': 'crate', 'added': true}]}");
    CALL(peer, "body.set", "{'body': 'crate', 'mass': 3}");
    expect_within(CALL(peer, "world.describe", "{'since': %llu}", integer_at(page, "revision")),
                  "{'bodies': [{'name': 'crate', 'added': false}]}");
    daemon_stop(&daemon);
}

TEST(events_go_on_in_the_new_epoch_and_an_id_is_given_again) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer, *listener = peer_connect(&daemon, "observer");
    take(peer);
    unsigned long long id = integer_at(CALL(peer, "body.create", "{'name': 'first'}"), "id");
    CALL(listener, "events.subscribe", "{}");
    unsigned long long epoch = restore(peer);
    EXPECT(integer_at(CALL(peer, "body.create", "{'name': 'second'}"), "id") == id);
    Reply events = value_at(CALL(peer, "events.read", "{'since': 3}"), "events");
    expect_within(events, "[{'number': 3, 'name': 'first'}, {'number': 4, 'name': 'second'}]");
    EXPECT(integer_at(events, "0.epoch") < epoch && integer_at(events, "1.epoch") == epoch);
    const char *method = NULL, *params = NULL;
    EXPECT(atoll_notification_json(listener->client, 10, &method, &params, NULL) == ATOLL_OK);
    EXPECT(strstr(params, "second") && !strstr(params, "first"));
    peer_close(listener);
    daemon_stop(&daemon);
}

TEST(peaks_forget_the_ticks_that_were_undone_and_go_on_watching) {
    static const char *const loads = "{'joints': ['rope'], 'columns': ['peak_force']}";
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "body.create", "{'name': 'lamp', 'position': [5, 3, 0], 'mass': 1, 'shape': " BALL "}");
    CALL(peer, "joint.create", "{'name': 'rope', 'type': 'ball', 'a': 'ground', 'b': 'lamp', 'anchor_a': [5, 4, 0]}");
    step(peer, 10);
    take(peer);
    CALL(peer, "body.peak_impulse", "{'body': 'crate'}");
    CALL(peer, "joint.loads", "%s", loads);
    for (int speed = 6; speed > 0; speed -= 4) {
        restore(peer);
        CALL(peer, "body.set", "{'body': 'crate', 'velocity': [0, %d, 0]}", -speed);
        CALL(peer, "body.force", "{'body': 'lamp', 'force': [0, %d, 0], 'seconds': 0.15}", -100 * speed);
        step(peer, 20);
    }
    Reply peak = CALL(peer, "body.peak_impulse", "{'body': 'crate'}");
    EXPECT(integer_at(peak, "since") == 10);
    EXPECT_NEAR(number_at(peak, "impulse"), 10 * (2 + 9.81 / 60), 0.4);
    EXPECT_NEAR(number_at(CALL(peer, "joint.loads", "%s", loads), "peak_force.0"), 200 + 9.81, 20);
    daemon_stop(&daemon);
}

TEST(a_step_in_flight_is_stale_and_takes_no_more_ticks) {
    Daemon daemon = start_yard();
    take(daemon.peer);
    Pipe pipe;
    pipe_open(&pipe, &daemon);
    pipe_send(&pipe, "[0, 1, 'world.step', [{'ticks': 1000000000}]]");
    await_state(daemon.peer, "main", "tick", 1);
    restore(daemon.peer);
    EXPECT(text_at_is(pipe_receive(&pipe), "2.code", "stale"));
    pipe_send(&pipe, "[0, 2, 'world.step', [{'ticks': 2}]]");
    EXPECT(integer_at(pipe_receive(&pipe), "3.tick") == 2);
    pipe_close(&pipe);
    daemon_stop(&daemon);
}

// The two snapshots are of one tick, so that only the epoch tells them apart.
TEST(an_observers_batch_never_mixes_two_epochs) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    take(peer);
    CALL(peer, "body.set", "{'body': 'crate', 'position': [0, 7, 0]}");
    CALL(peer, "snapshot.take", "{'name': 'b'}");
    enum { READS = 4000 };
    char *reads = repeat_json("['body.get', {'body': 'crate'}]", READS), *batch = NULL;
    EXPECT(asprintf(&batch, "[0, 2, 'batch', [{'calls': [%s]}]]", reads) > 0);
    Pipe pipe;
    pipe_open(&pipe, &daemon);
    pipe_send(&pipe, "[0, 1, 'hello', [{'role': 'observer'}]]");
    pipe_receive(&pipe);
    pipe_send(&pipe, batch);
    for (uint32_t i = 0; poll(&(struct pollfd){pipe.socket, POLLIN, 0}, 1, 0) == 0; i++)
        CALL(peer, "snapshot.restore", "{'name': '%c'}", "ab"[i % 2]);
    Reply results = value_at(pipe_receive(&pipe), "3");
    for (uint32_t i = 0; i < READS; i++) {
        Reply entry = &results->via.array.ptr[i];
        EXPECT(value_at(entry, "error")
                   ? text_at_is(entry, "error.code", "limit")
                   : number_at(entry, "result.position.1") == number_at(results, "0.result.position.1"));
    }
    free(batch);
    free(reads);
    pipe_close(&pipe);
    daemon_stop(&daemon);
}

TEST(a_running_world_runs_on_from_the_snapshot) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    take(peer);
    step(peer, 100000);
    CALL(peer, "world.resume", "{}");
    restore(peer);
    await_state(peer, "main", "tick", 2);
    EXPECT(state_integer(peer, "main", "tick") < 100000);
    daemon_stop(&daemon);
}

TEST(stand_ins_jump_back_without_hitting_anything) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic'}");
    CALL(peer, "body.create", "{'world': 'fx', 'name': 'bit', 'position': [1.1, 0.5, 0], 'shape': " CUBE "}");
    CALL(peer, "body.create", "{'name': 'post', 'type': 'static', 'position': [-4, 2, 0], 'shape': " CUBE "}");
    take(peer);
    CALL(peer, "body.teleport", "{'body': 'crate', 'position': [8, 0.5, 0]}");
    CALL(peer, "body.destroy", "{'body': 'post'}");
    for (int x = 12; x <= 14; x += 2)
        CALL(peer, "body.create", "{'type': 'static', 'position': [%d, 5, 0], 'shape': " BALL "}", x);
    step(peer, 5);
    EXPECT_NEAR(number_at(ray_down(peer, "fx", 14), "point.1"), 5.5, 1e-4);
    restore(peer);
    step(peer, 5);
    static const double heights[][2] = {{0, 1}, {-4, 2.5}, {8, 0}, {12, 0}, {14, 0}};
    for (int i = 0; i < 5; i++)
        EXPECT_NEAR(number_at(ray_down(peer, "fx", heights[i][0]), "point.1"), heights[i][1], 0.01);
    EXPECT_NEAR(body_number(peer, "fx", "bit", "position.0"), 1.1, 1e-3);
    expect_within(CALL(peer, "world.state", "{'world': 'fx'}"), "{'stand_ins': 3, 'tick': 10}");
    daemon_stop(&daemon);
}

// The parent's indices and shape ids come to mean other things.
TEST(a_cosmetic_world_inherits_the_restored_rules_and_shapes) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic'}");
    take(peer);
    CALL(peer, "surface.set", "{'surface': 'default', 'friction': 0.1}");
    CALL(peer, "layer.set", "{'a': 'dust', 'b': 'default', 'collide': false}");
    CALL(peer, "contact_tag.set", "{'a': 'fine', 'b': 'default', 'rule': 'ignore'}");
    CALL(peer, "world.load", "{'scene': {'shapes': {'old': " BALL "}}}");
    CALL(peer, "body.create",
         "{'world': 'fx', 'name': 'bit', 'position': [5, 0.5, 0], 'layer': 'dust',"
         " 'colliders': [{'shape': 'old', 'contact_tag': 'fine'}]}");
    restore(peer);
    CALL(peer, "world.load", "{'scene': {'shapes': {'new': " TETRAHEDRON "}}}");
    step(peer, 30);
    EXPECT_NEAR(body_number(peer, "fx", "bit", "position.1"), 0.5, 0.01);
    expect_within(CALL(peer, "surface.get", "{'world': 'fx', 'surface': 'default'}"), "{'friction': 0.6}");
    Reply old = CALL(peer, "shape.get", "{'world': 'fx', 'shape': 'old'}");
    Reply new = CALL(peer, "shape.get", "{'world': 'fx', 'shape': 'new'}");
    EXPECT(text_at_is(old, "type", "sphere") && text_at_is(new, "type", "hull"));
    EXPECT(integer_at(old, "id") != integer_at(new, "id"));
    daemon_stop(&daemon);
}

TEST(news_of_a_layer_that_a_restore_has_taken_away_makes_no_stand_in) {
    WorldSettings settings = world_default_settings();
    Realm *parent = realm_create(&settings, false, 1, NULL), *child = realm_create(&settings, true, 2, NULL);
    Refusal refusal;
    const Snapshot *empty = snapshot_take(parent, text_of("a"), &refusal);
    ColliderDef collider = collider_default_def(shape_sphere(1));
    BodyDef def = body_default_def();
    def.collider_count = 1;
    def.layer = catalog_add_layer(&parent->catalog, text_of("passing"));
    Feed feed = {0};
    feed_note(&feed, body_slot(realm_add_body(parent, def, &collider, (Text){0})), NEWS_REBUILT);
    Parcel *parcel = feed_pack(&feed, parent, false);

    snapshot_restore(parent, empty, 3);
    catalog_inherit(&child->catalog, child->world, &parent->catalog, parent->world);
    parcel_apply(parcel, child);
    EXPECT(parcel->items.count == 1 && child->stand_ins == 0);
    feed_free(&feed);
    shape_release(collider.shape);
    realm_destroy(child);
    realm_destroy(parent);
}
