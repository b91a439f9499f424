#include "daemon/base/checksum.h"
#include "tests/service/edits.h"
#include "tests/service/expect.h"
#include "tests/service/saved.h"

static void expect_same_reply(Peer *a, Peer *b, const char *method, const char *params) {
    if (!msgpack_object_equal(*CALL(a, method, "%s", params), *CALL(b, method, "%s", params)))
        ck_abort_msg("%s %s differs", method, params);
}

// Returns how many events that was.
static uint32_t expect_same_future(Peer *a, Peer *b, uint32_t ticks) {
    Peer *peers[] = {a, b};
    unsigned long long cursors[2];
    uint32_t total = 0;
    for (int i = 0; i < 2; i++) cursors[i] = integer_at(CALL(peers[i], "events.read", "{}"), "next");
    for (uint32_t tick = 0; tick < ticks; tick++) {
        Reply events[2];
        for (int i = 0; i < 2; i++) {
            CALL(peers[i], "world.step", "{}");
            Reply page = CALL(peers[i], "events.read", "{'since': %llu}", cursors[i]);
            cursors[i] = integer_at(page, "next");
            events[i] = value_at(page, "events");
        }
        expect_same_reply(a, b, "world.hash", "{}");
        EXPECT(count_at(events[0], "") == count_at(events[1], ""));
        for (uint32_t i = 0; i < count_at(events[0], ""); i++, total++) {
            static const char *const keys[] = {"type", "tick", "a", "b", "body", "point", "impulse"};
            for (size_t k = 0; k < sizeof keys / sizeof *keys; k++) {
                Reply x = value_at(&events[0]->via.array.ptr[i], keys[k]),
                      y = value_at(&events[1]->via.array.ptr[i], keys[k]);
                EXPECT(x && y ? msgpack_object_equal(*x, *y) : x == y);
            }
        }
    }
    return total;
}

TEST(the_checksum_is_that_of_zlib) {
    EXPECT(checksum_of("123456789", 9) == 0xcbf43926);
}

TEST(a_pile_that_is_being_shoved_goes_on_exactly_in_another_process) {
    Daemon first = start_yard();
    for (int i = 0; i < 40; i++)
        CALL(first.peer, "body.create", "{'shape': " CUBE ", 'position': [%d, %g, %g], 'contact_events': true}",
             4 + i % 4, 0.5 + (int)(i / 8), i / 4 % 2 + 4.5);
    CALL(first.peer, "body.create",
         "{'type': 'kinematic', 'position': [0.4, 1, 5], 'velocity': [2, 0, 0], "
         "'shape': {'type': 'box', 'half_extents': [0.5, 0.9, 2]}}");
    CALL(first.peer, "world.step", "{'ticks': 90}");
    msgpack_sbuffer file = save_world(first.peer);
    Daemon second = daemon_start("--paused --threads 3");
    expect_within(restore_world(second.peer, &file),
                  "{'tick': 90, 'bodies': 43, 'exact': true, 'engine': '" ATOLL_VERSION "'}");
    EXPECT(expect_same_future(first.peer, second.peer, 270) > 40);
    msgpack_sbuffer_destroy(&file);
    daemon_stop(&first);
    daemon_stop(&second);
}

TEST(everything_comes_back_and_goes_on_exactly) {
    Daemon first = start_fair(), second = start_yard();
    msgpack_sbuffer file = save_world(first.peer);
    EXPECT(flag_at(restore_world(second.peer, &file), "exact"));
    msgpack_sbuffer again = save_world(second.peer);
    EXPECT(again.size == file.size && memcmp(again.data, file.data, file.size) == 0);
    static const char *const reads[][2] = {
        {"surface.list", "{}"},
        {"layer.list", "{}"},
        {"contact_tag.list", "{}"},
        {"pair.list", "{}"},
        {"ragdoll.definitions", "{}"},
        {"shape.get", "{'shape': 'rock'}"},
        {"shape.get", "{'shape': 'spare'}"},
        {"body.forces", "{'body': 'hammer'}"},
        {"body.contacts", "{'body': 'top'}"},
        {"body.create", "{'shape': 'rock', 'position': [0, 4, 0]}"},
        {"ragdoll.create", "{'name': 'second', 'definition': 'flail', 'position': [3, 0, 15]}"},
    };
    for (size_t i = 0; i < sizeof reads / sizeof *reads; i++)
        expect_same_reply(first.peer, second.peer, reads[i][0], reads[i][1]);
    EXPECT(expect_same_future(first.peer, second.peer, 40) > 0);
    expect_same_reply(first.peer, second.peer, "ragdoll.destroy", "{'ragdoll': 'bob'}");
    expect_same_future(first.peer, second.peer, 40);
    msgpack_sbuffer_destroy(&file);
    msgpack_sbuffer_destroy(&again);
    daemon_stop(&first);
    daemon_stop(&second);
}

static void pass_through_a_file(Peer *peer) {
    CALL(peer, "snapshot.export", "{}");
    EXPECT(flag_at(CALL(peer, "snapshot.import", "{'name': 'file'}"), "exact"));
    CALL(peer, "snapshot.restore", "{'name': 'file'}");
}

TEST_ROUNDS(random_edits_come_out_the_same_with_files_between_them, 2) {
    Daemon kept = start_yard(), saved = start_yard();
    Random random = {(uint64_t)_i};
    for (int round = 0; round < 150; round++) {
        Edit edit = random_edit_of_anything(&random);
        Reply expected = peer_try(kept.peer, edit.method, "%s", edit.params);
        Reply reply = peer_try(saved.peer, edit.method, "%s", edit.params);
        ck_assert_msg(expected && reply ? msgpack_object_equal(*expected, *reply) : expected == reply, "%s %s",
                      edit.method, edit.params);
        if (reply) pass_through_a_file(saved.peer);
        expect_same_reply(kept.peer, saved.peer, "world.hash", "{}");
    }
    daemon_stop(&kept);
    daemon_stop(&saved);
}

TEST(ragdoll_definitions_are_listed_alike_after_a_file) {
    Daemon daemon = start_yard();
    static const char define[] =
        "{'name': '%s', 'definition': {'bones': [{'name': 'r', 'colliders': [{'shape': " BALL "}]}]}}";
    CALL(daemon.peer, "ragdoll.define", define, "gone");
    CALL(daemon.peer, "ragdoll.define", define, "ann");
    CALL(daemon.peer, "ragdoll.undefine", "{'name': 'gone'}");
    CALL(daemon.peer, "snapshot.take", "{'name': 'memory'}");
    pass_through_a_file(daemon.peer);
    for (int i = 0; i < 2; i++) {
        CALL(daemon.peer, "ragdoll.define", define, "bob");
        expect_within(CALL(daemon.peer, "ragdoll.definitions", "{}"),
                      "{'definitions': [{'name': 'human'}, {'name': 'ann'}, {'name': 'bob'}]}");
        CALL(daemon.peer, "snapshot.restore", "{'name': 'memory'}");
    }
    daemon_stop(&daemon);
}

TEST(a_world_at_the_ends_of_every_range_can_be_opened_again) {
    Daemon daemon = start_fair();
    Peer *peer = daemon.peer;
    CALL(peer, "world.settings",
         "{'tick_rate': 1e4, 'max_speed': 1e5, 'max_spin': 1e4, 'gravity': [0, -1e4, 0],"
         " 'bounds': [[-1e7, -1e7, -1e7], [1e7, 1e7, 1e7]]}");
    CALL(peer, "body.create", "{'mass': 1e12, 'shape': {'type': 'sphere', 'radius': 5e4}, 'position': [5e6, 0, 0]}");
    CALL(peer, "body.create",
         "{'shape': {'type': 'sphere', 'radius': 1e-4}, 'mass': 1e-6, 'position': [1e7, 0, 1e7],"
         " 'velocity': [1e5, 0, 0], 'lifetime': 1e9}");
    CALL(peer, "body.move_to", "{'body': 'lift', 'position': [-1e7, 1e7, 1e7], 'seconds': 200}");
    CALL(peer, "ragdoll.pose", "{'ragdoll': 'bob', 'position': [100, 0, 0], 'seconds': 0.01}");
    static const char *const pushed[] = {"arm", "base", "ball", "bob.head", "drone"};
    for (int i = 0; i < 5; i++) {
        CALL(peer, "body.set", "{'body': '%s', 'mass': 1e-6}", pushed[i]);
        CALL(peer, "body.force", "{'body': '%s', 'force': [1e12, -1e12, 0], 'point': [1e7, 0, 1e7], 'seconds': 1e6}",
             pushed[i]);
    }
    for (int tick = 0; tick < 30; tick++) {
        pass_through_a_file(peer);
        CALL(peer, "world.step", "{}");
    }
    daemon_stop(&daemon);
}

// Whichever engine saved it.
static void expect_the_fair(Peer *peer) {
    expect_within(CALL(peer, "world.state", "{}"), "{'tick': 30, 'rigs': 2, 'drives': 2}");
    expect_within(CALL(peer, "world.settings", "{}"), "{'substeps': 5, 'gravity': [0, -9.8, 0]}");
    Reply sleeper = CALL(peer, "body.get", "{'body': 'sleeper'}");
    expect_within(sleeper, "{'id': 7, 'asleep': true, 'user_data': {'owner': 'ann', 'loot': [1, 2.5, null]}}");
    EXPECT(integer_at(sleeper, "user_id") == INT64_MAX);
    expect_within(CALL(peer, "surface.get", "{'surface': 'ice'}"),
                  "{'friction': 0.05, 'tags': ['cold'], 'properties': {'melts_at': 273.15}}");
    expect_within(CALL(peer, "shape.get", "{'shape': 'spare'}"), "{'type': 'cylinder', 'radius': 0.3}");
    expect_within(CALL(peer, "body.forces", "{'body': 'hammer'}"), "{'forces': [{'force': [0, 0, 9000]}]}");
    expect_within(CALL(peer, "ragdoll.get", "{'ragdoll': 'flail'}"), "{'mode': 'simple'}");
    EXPECT(count_at(CALL(peer, "body.sensed", "{'body': 'pond'}"), "bodies") == 1);
    // The slot of "gone", in its second life.
    EXPECT(integer_at(CALL(peer, "body.create", "{'shape': 'crate', 'position': [0, 0.5, -15]}"), "id") ==
           (1 << 24) + 6);

    CALL(peer, "world.step", "{'ticks': 70}");
    REFUSED(peer, "not_found", "body", "body.get", "{'body': 'rock'}");
    EXPECT(body_number(peer, "main", "late", "position.1") < 0.1);
    EXPECT_NEAR(body_number(peer, "main", "lift", "position.1"), 2.5, 1e-6);
    EXPECT_NEAR(body_number(peer, "main", "wheel", "angular_velocity.0"), 12, 0.1);
    EXPECT_NEAR(body_number(peer, "main", "drone", "position.1"), 3, 0.01);
    EXPECT_NEAR(body_number(peer, "main", "parcel", "velocity.0"), 0.2, 0.01);
    EXPECT_NEAR(body_number(peer, "main", "parcel", "position.1"), 1, 0.01);
    EXPECT(body_number(peer, "main", "hammer", "position.2") > -4.9);
    EXPECT(body_number(peer, "main", "bob.pelvis", "position.1") > 0.8);
    EXPECT(flag_at(CALL(peer, "body.get", "{'body': 'sleeper'}"), "asleep"));
}

static void disown(msgpack_sbuffer *file) {
    *(char *)memmem(file->data, file->size, ATOLL_VERSION, strlen(ATOLL_VERSION)) = 'x';
    mend_checksum(file);
}

TEST(a_contact_is_told_of_once_without_the_caches_too) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "body.set", "{'body': 'crate', 'contact_events': true}");
    CALL(peer, "world.step", "{'ticks': 5}");
    msgpack_sbuffer file = save_world(peer);
    disown(&file);
    restore_world(peer, &file);
    CALL(peer, "world.step", "{'ticks': 5}");
    EXPECT_NEAR(body_number(peer, "main", "crate", "position.1"), 0.5, 0.001);
    CALL(peer, "body.impulse", "{'body': 'crate', 'impulse': [0, 50, 0]}");
    CALL(peer, "world.step", "{'ticks': 5}");
    expect_within(CALL(peer, "events.read", "{'since': 0, 'types': ['contact_begin', 'contact_end']}"),
                  "{'events': [{'type': 'contact_begin', 'tick': 1}, {'type': 'contact_end'}]}");
    msgpack_sbuffer_destroy(&file);
    daemon_stop(&daemon);
}

TEST(the_file_of_another_engine_opens_without_its_caches) {
    Daemon daemon = start_fair();
    msgpack_sbuffer file = save_world(daemon.peer);
    disown(&file);
    EXPECT(!flag_at(restore_world(daemon.peer, &file), "exact") && state_integer(daemon.peer, "main", "contacts") == 0);
    expect_the_fair(daemon.peer);
    msgpack_sbuffer_destroy(&file);
    daemon_stop(&daemon);
}

// Release 0.1.0 saved it from start_fair. It is never to be written again.
TEST(the_first_format_still_opens) {
    msgpack_sbuffer file = read_saved(SOURCE_DIR "/tests/service/saved/format_1.atoll");
    Daemon daemon = daemon_start("--paused --threads 1");
    expect_within(restore_world(daemon.peer, &file), "{'engine': '0.1.0'}");
    msgpack_sbuffer_destroy(&file);
    expect_the_fair(daemon.peer);
    daemon_stop(&daemon);
}

// It is large enough to be lent to its own thread, and to take several chunks.
TEST(a_large_world_travels_in_chunks) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    char *bodies = repeat_json("{'name': 'b#', 'position': [#, 9, 0], 'shape': 'ball', 'user_data': 'number #'}", 9000);
    CALL(peer, "world.load", "{'scene': {'shapes': {'ball': {'type': 'sphere', 'radius': 0.1}}, 'bodies': [%s]}}",
         bodies);
    ReplyText hash = text_at(CALL(peer, "world.hash", "{}"), "hash");
    msgpack_sbuffer file = save_world(peer);
    EXPECT(file.size > 1 << 20);
    CALL(peer, "world.step", "{}");
    restore_world(peer, &file);
    EXPECT(text_at_is(CALL(peer, "world.hash", "{}"), "hash", hash.string));
    free(bodies);
    msgpack_sbuffer_destroy(&file);
    daemon_stop(&daemon);
}

TEST(an_export_can_be_imported_into_another_world) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "snapshot.take", "{'name': 'start'}");
    CALL(peer, "world.step", "{'ticks': 3}");
    CALL(peer, "world.create", "{'name': 'twin', 'paused': true}");
    expect_within(CALL(peer, "snapshot.export", "{'name': 'start'}"), "{'tick': 0, 'bodies': 2}");
    CALL(peer, "snapshot.import", "{'world': 'twin', 'name': 'copy'}");
    CALL(peer, "snapshot.restore", "{'world': 'twin', 'name': 'copy'}");
    EXPECT_NEAR(body_number(peer, "twin", "crate", "mass"), 10, 0);
    CALL(peer, "snapshot.export", "{}"); // and is left for the connection's end to free
    daemon_stop(&daemon);
}

TEST(a_world_that_another_has_claimed_can_be_saved_and_not_replaced) {
    Daemon daemon = start_yard();
    Peer *other = peer_connect(&daemon, NULL);
    CALL(daemon.peer, "authority.claim", "{}");
    msgpack_sbuffer file = save_world(other);
    EXPECT(!import_world(other, &file) && strcmp(other->error.code, "denied") == 0);
    msgpack_sbuffer_destroy(&file);
    peer_close(other);
    daemon_stop(&daemon);
}

TEST(the_methods_refuse_what_they_cannot_do) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer, *observer = peer_connect(&daemon, "observer");
    REFUSED(peer, "not_found", "", "snapshot.download", "{}");
    REFUSED(peer, "not_found", "", "snapshot.import", "{'name': 'a'}");
    REFUSED(peer, "not_found", "name", "snapshot.export", "{'name': 'a'}");
    CALL(peer, "snapshot.upload", "{'data': [1, 2, 3]}");
    REFUSED(peer, "invalid", "offset", "snapshot.upload", "{'data': [1], 'offset': 2}");
    REFUSED(peer, "invalid", NULL, "snapshot.upload", "{'data': [256]}");
    REFUSED(peer, "invalid", "offset", "snapshot.download", "{'offset': 3}");
    EXPECT(strstr(REFUSED(peer, "invalid", "", "snapshot.import", "{'name': 'a'}"), "not a snapshot file"));
    REFUSED(observer, "denied", "", "snapshot.export", "{}");
    REFUSED(observer, "denied", "", "snapshot.upload", "{'data': [1]}");
    REFUSED(observer, "denied", "", "snapshot.import", "{'name': 'a'}");
    CALL(peer, "world.create", "{'name': 'dust', 'kind': 'cosmetic'}");
    REFUSED(peer, "invalid", "world", "snapshot.export", "{'world': 'dust'}");
    peer_close(observer);
    daemon_stop(&daemon);
}
