// The ring, `world.describe` and `shape.get`.
#include "daemon/base/map.h"
#include "daemon/service/realm/history.h"
#include "schemas/schema.h"
#include "tests/service/fixtures.h"

static const AtollFrame *newest(AtollReader *reader) {
    const AtollFrame *frame = NULL;
    EXPECT(atoll_frame(reader, &frame, NULL) == ATOLL_OK);
    return frame;
}

TEST(a_paused_world_publishes_each_edit_before_answering) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    EXPECT(text_at_is(CALL(peer, "state.attach", "{}"), "columns.2.name", "position"));
    AtollReader *reader = atoll_attach(peer->client, NULL, NULL);
    CALL(peer, "body.destroy", "{'body': 'ground'}");
    const AtollFrame *frame = newest(reader);
    EXPECT(frame->count == 1 && frame->tick == 0 && frame->position[0][1] == 0.5 && frame->flags[0] == 0);
    EXPECT(frame->revision == state_integer(peer, "main", "revision"));
    EXPECT(frame->epoch == state_integer(peer, "main", "epoch"));

    uint64_t revision = frame->revision;
    CALL(peer, "body.teleport", "{'body': 'crate', 'position': [7, 0, 0]}");
    frame = newest(reader);
    EXPECT(frame->position[0][0] == 7 && frame->flags[0] == ATOLL_TELEPORTED && frame->revision == revision);
    CALL(peer, "body.set", "{'body': 'crate', 'asleep': true, 'user_id': 5}");
    frame = newest(reader);
    EXPECT(frame->flags[0] == (ATOLL_ASLEEP | ATOLL_TELEPORTED) && frame->user_id[0] == 5 &&
           frame->revision > revision);

    uint64_t sequence = frame->sequence;
    CALL(peer, "world.step", "{'ticks': 25}");
    frame = newest(reader);
    EXPECT(frame->tick == 25 && frame->sequence == sequence + 25);
    atoll_detach(reader);
    daemon_stop(&daemon);
}

TEST(since_tells_what_was_added_changed_and_removed) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    Reply all = CALL(peer, "world.describe", "{}");
    EXPECT(count_at(all, "bodies") == 2 && flag_at(all, "bodies.0.added") && !value_at(all, "cursor"));
    CALL(peer, "body.set", "{'body': 'crate', 'name': 'box'}");
    CALL(peer, "body.destroy", "{'body': 'ground'}");
    CALL(peer, "body.create", "{'name': 'brief'}");
    CALL(peer, "body.destroy", "{'body': 'brief'}");
    CALL(peer, "ragdoll.create", "{'name': 'bob', 'position': [9, 0, 0]}");
    Reply news = CALL(peer, "world.describe", "{'since': %llu}", integer_at(all, "revision"));
    EXPECT(count_at(news, "bodies") == 12 && count_at(news, "joints") == 10 && text_at_is(news, "rigs.0.name", "bob"));
    EXPECT(text_at_is(news, "bodies.0.name", "box") && !flag_at(news, "bodies.0.added") &&
           flag_at(news, "bodies.1.added"));
    EXPECT(count_at(news, "removed.bodies") == 1 &&
           integer_at(news, "removed.bodies.0") == integer_at(all, "bodies.0.id"));

    CALL(peer, "world.step", "{'ticks': 5}");
    EXPECT(count_at(CALL(peer, "world.describe", "{'since': %llu}", integer_at(news, "revision")), "bodies") == 0);
    CALL(peer, "ragdoll.destroy", "{'ragdoll': 'bob'}");
    Reply gone = CALL(peer, "world.describe", "{'since': %llu}", integer_at(news, "revision"));
    EXPECT(count_at(gone, "removed.bodies") == 11 && count_at(gone, "removed.joints") == 10);
    EXPECT(count_at(gone, "removed.rigs") == 1 && count_at(gone, "rigs") == 0);
    REFUSED(peer, "stale", "since", "world.describe", "{'since': 1000000}");
    REFUSED(peer, "invalid", "cursor", "world.describe", "{'cursor': '1.2'}");
    daemon_stop(&daemon);
}

// The maps take each body's id to its user id.
static void edit_at_random(Peer *peer, Random *random, Map *truth, IndexArray *ids) {
    uint32_t choice = ids->count ? random_below(random, 5) : 0, stamp = random_below(random, 1000);
    if (choice < 2) {
        uint32_t id = (uint32_t)integer_at(CALL(peer, "body.create", "{'user_id': %u}", stamp), "id");
        array_push(ids, id);
        map_set(truth, id, stamp);
        return;
    }
    uint32_t index = random_below(random, ids->count), id = ids->items[index];
    if (choice == 2) {
        CALL(peer, "body.set", "{'body': %u, 'user_id': %u}", id, stamp);
        map_set(truth, id, stamp);
    } else {
        CALL(peer, "body.destroy", "{'body': %u}", id);
        map_remove(truth, id);
        array_remove(ids, index);
    }
}

static void apply_page(Reply page, Map *known) {
    Reply bodies = value_at(page, "bodies"), removed = value_at(page, "removed.bodies");
    for (uint32_t i = 0; i < object_count(bodies); i++)
        map_set(known, integer_at(&bodies->via.array.ptr[i], "id"),
                (uint32_t)integer_at(&bodies->via.array.ptr[i], "user_id"));
    for (uint32_t i = 0; i < object_count(removed); i++) map_remove(known, removed->via.array.ptr[i].via.u64);
}

TEST_ROUNDS(a_reader_that_pages_amid_edits_ends_with_the_world_as_it_is, 3) {
    Daemon daemon = daemon_start("--paused --threads 1");
    Peer *peer = daemon.peer;
    AtollReader *reader = atoll_attach(peer->client, NULL, NULL);
    Random random = {_i};
    Map truth = {0}, known = {0};
    IndexArray ids = {0};
    for (unsigned long long listing = 0, since = 0; listing < 4; listing++) {
        for (int i = 0; i < 60; i++) edit_at_random(peer, &random, &truth, &ids);
        Reply page = CALL(peer, "world.describe", "{'since': %llu, 'limit': 2}", since);
        for (apply_page(page, &known); value_at(page, "cursor"); apply_page(page, &known)) {
            edit_at_random(peer, &random, &truth, &ids);
            page = CALL(peer, "world.describe", "{'cursor': '%s', 'limit': 2}", text_at(page, "cursor").string);
            EXPECT(count_at(page, "bodies") + count_at(page, "removed.bodies") <= 2);
        }
        since = integer_at(page, "revision");
        const AtollFrame *frame = newest(reader);
        EXPECT(known.count == truth.count && frame->count == truth.count && frame->revision == since);
        for (uint32_t row = 0; row < frame->count; row++)
            EXPECT(map_get(&known, frame->id[row]) == frame->user_id[row] &&
                   map_get(&truth, frame->id[row]) == frame->user_id[row]);
    }
    map_free(&truth);
    map_free(&known);
    array_free(&ids);
    atoll_detach(reader);
    daemon_stop(&daemon);
}

TEST(history_stays_bounded_under_endless_spawns) {
    History history = {0};
    uint64_t lasting = history_add(&history, OBJECT_BODY, 1);
    for (uint64_t id = 2; id < (uint64_t)8 * MAX_REMEMBERED_REMOVALS; id++)
        history_remove(&history, history_add(&history, OBJECT_BODY, id));
    EXPECT(history.entries.count < 4 * MAX_REMEMBERED_REMOVALS && history.entries.items[0].revision == lasting);
    EXPECT(history.forgotten > 0 && history.revision - history.forgotten >= (uint64_t)2 * MAX_REMEMBERED_REMOVALS);
    array_free(&history.entries);
}

TEST(a_reader_too_far_behind_is_told_to_start_again) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    unsigned long long since = state_integer(peer, "main", "revision");
    // Each pair removes 11 bodies, 10 joints and a rig.
    char *calls =
        repeat_json("['ragdoll.create', {'name': 'r', 'position': [9, 0, 0]}], ['ragdoll.destroy', {'ragdoll': 'r'}]",
                    MAX_REMEMBERED_REMOVALS / 16);
    CALL(peer, "batch", "{'calls': [%s]}", calls);
    free(calls);
    REFUSED(peer, "stale", "since", "world.describe", "{'since': %llu}", since);
    Reply page = CALL(peer, "world.describe", "{'limit': 1}");
    page = CALL(peer, "world.describe", "{'cursor': '%s'}", text_at(page, "cursor").string);
    EXPECT(text_at_is(page, "bodies.0.name", "crate") && count_at(page, "removed.bodies") == 0 &&
           !value_at(page, "cursor"));
    daemon_stop(&daemon);
}

TEST(a_shape_gives_back_its_geometry) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "world.load",
         "{'scene': {'shapes': {'rock': " TETRAHEDRON
         ", 'pill': {'type': 'capsule', 'radius': 0.25, 'half_height': 2}}}}");
    Reply pill = CALL(peer, "shape.get", "{'shape': 'pill'}"), rock = CALL(peer, "shape.get", "{'shape': 'rock'}");
    EXPECT(number_at(pill, "radius") == 0.25 && number_at(pill, "half_height") == 2);
    EXPECT_NEAR(number_at(pill, "bounds.1.1"), 2.25, 1e-6);
    EXPECT(count_at(rock, "points") == 4 && count_at(rock, "triangles") == 4 && !value_at(rock, "next"));
    Reply slab = CALL(peer, "shape.get", "{'shape': %g}", body_number(peer, "main", "ground", "colliders.0.shape"));
    EXPECT(number_at(slab, "half_extents.0") == 50);
    EXPECT(strstr(REFUSED(peer, "not_found", "shape", "shape.get", "{'shape': 'rok'}"), "\"rock\"?"));
    daemon_stop(&daemon);
}

TEST(a_big_mesh_comes_in_chunks) {
    enum { COUNT = MAX_SHAPE_CHUNK / 3 + 100 };
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    char *vertices = repeat_json("#, 0, 0, #, 0, 1, #.5, 0, 0", COUNT), *corners = repeat_json("#", 3 * COUNT);
    CALL(peer, "world.load", "{'scene': {'shapes': {'saw': {'type': 'mesh', 'vertices': [%s], 'triangles': [%s]}}}}",
         vertices, corners);
    free(vertices);
    free(corners);
    Reply first = CALL(peer, "shape.get", "{'shape': 'saw', 'packed': true}");
    EXPECT(value_at(first, "vertices")->via.bin.size == 12 * MAX_SHAPE_CHUNK);
    EXPECT(value_at(first, "triangles")->via.bin.size == 12 * COUNT && integer_at(first, "triangle_count") == COUNT);
    Reply last = CALL(peer, "shape.get", "{'shape': 'saw', 'offset': %llu}", integer_at(first, "next"));
    EXPECT(count_at(last, "vertices") == 3 * COUNT - MAX_SHAPE_CHUNK && count_at(last, "triangles") == 0);
    EXPECT(!value_at(last, "next"));
    daemon_stop(&daemon);
}
