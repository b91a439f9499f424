// Snapshots in memory: that a restore is exact, and the methods' rules.
#include "daemon/service/realm/realm_copy.h"
#include "schemas/params_snapshot.h"
#include "tests/service/edits.h"
#include "tests/service/expect.h"
#include "tests/service/replicas.h"

static bool goes_only_forward(const msgpack_object *key) {
    static const char *const keys[] = {"epoch", "revision", "number", "next"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (text_equal(object_text(key), text_of(keys[i]))) return true;
    return false;
}

// Equal, but for the numbers that a restore does not take back.
static bool alike(Reply a, Reply b) {
    if (!a || !b) return a == b;
    if (a->type != b->type || (a->type != MSGPACK_OBJECT_MAP && a->type != MSGPACK_OBJECT_ARRAY))
        return msgpack_object_equal(*a, *b);
    bool same = object_count(a) == object_count(b);
    for (uint32_t i = 0; same && i < object_count(a); i++)
        same = a->type == MSGPACK_OBJECT_ARRAY
                   ? alike(&a->via.array.ptr[i], &b->via.array.ptr[i])
                   : goes_only_forward(&a->via.map.ptr[i].key) || alike(&a->via.map.ptr[i].val, &b->via.map.ptr[i].val);
    return same;
}

static Reply observe(Peer *peer) {
    return CALL(peer, "batch",
                "{'calls': [['world.hash'], ['world.describe'], ['surface.list'], ['layer.list'], ['world.settings'],"
                " ['ragdoll.definitions'], ['contact_tag.list'], ['shape.get', {'shape': 'n1'}]]}");
}

enum { LEG_EDITS = 40 };

// All that is seen of a run of edits.
typedef struct {
    Reply start, replies[LEG_EDITS], hashes[LEG_EDITS], events, end;
} Leg;

static Leg run_leg(Peer *peer, uint64_t seed) {
    Leg leg = {.start = observe(peer)};
    unsigned long long cursor = integer_at(CALL(peer, "events.read", "{'since': 0, 'types': []}"), "next");
    Random random = {seed};
    for (int i = 0; i < LEG_EDITS; i++) {
        Edit edit = random_edit_of_anything(&random);
        leg.replies[i] = peer_try(peer, edit.method, "%s", edit.params);
        leg.hashes[i] = CALL(peer, "world.hash", "{}");
    }
    leg.events = CALL(peer, "events.read", "{'since': %llu}", cursor);
    leg.end = observe(peer);
    return leg;
}

static void expect_same_leg(const Leg *a, const Leg *b) {
    EXPECT(alike(a->start, b->start));
    for (int i = 0; i < LEG_EDITS; i++)
        EXPECT(alike(a->replies[i], b->replies[i]) && alike(a->hashes[i], b->hashes[i]));
    EXPECT(alike(a->events, b->events) && alike(a->end, b->end));
}

// It jumps back and forth between three snapshots, which it also overwrites, beside a cosmetic world.
TEST_ROUNDS(random_edits_give_the_same_replies_hashes_and_events_after_a_restore, 3) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic'}");
    Random random = {(uint64_t)_i};
    Leg legs[3];
    uint64_t seeds[3];
    for (uint32_t round = 0; round < 18; round++) {
        uint32_t which = round < 3 ? round : random_below(&random, 3);
        if (round < 3 || round % 2) {
            CALL(peer, "snapshot.take", "{'name': 's%u'}", which);
            seeds[which] = 100 * (uint64_t)_i + round;
            legs[which] = run_leg(peer, seeds[which]);
            continue;
        }
        CALL(peer, "snapshot.restore", "{'name': 's%u'}", which);
        Leg again = run_leg(peer, seeds[which]);
        expect_same_leg(&legs[which], &again);
    }
    daemon_stop(&daemon);
}

// Names and the catalog are copied only if they have changed.
TEST(any_one_edit_is_undone_by_a_restore_and_kept_by_a_take) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    Random random = {7};
    CALL(peer, "snapshot.take", "{'name': 'a'}");
    CALL(peer, "snapshot.take", "{'name': 'b'}");
    Reply before = observe(peer);
    for (int round = 0; round < 250; round++) {
        Edit edit = random_edit_of_anything(&random);
        if (!peer_try(peer, edit.method, "%s", edit.params)) continue;
        Reply after = observe(peer);
        CALL(peer, "snapshot.take", "{'name': 'b'}");
        CALL(peer, "snapshot.restore", "{'name': 'a'}");
        ck_assert_msg(alike(before, observe(peer)), "not undone: %s %s", edit.method, edit.params);
        CALL(peer, "snapshot.restore", "{'name': 'b'}");
        ck_assert_msg(alike(after, observe(peer)), "not kept: %s %s", edit.method, edit.params);
        CALL(peer, "snapshot.take", "{'name': 'a'}");
        before = after;
    }
    daemon_stop(&daemon);
}

// Its shape was built once, and has an id from the first time that it came due.
TEST(a_queued_command_comes_due_again) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "body.create", "{'at_tick': 5, 'name': 'late', 'position': [5, 3, 0], 'shape': " TETRAHEDRON "}");
    CALL(peer, "snapshot.take", "{'name': 'a'}");
    Reply ends[2];
    for (int run = 0; run < 2; run++) {
        CALL(peer, "world.step", "{'ticks': 10}");
        CALL(peer, "body.create", "{'name': 'ball', 'position': [9, 3, 0], 'shape': " BALL "}");
        ends[run] = observe(peer);
        CALL(peer, "body.destroy", "{'at_tick': 12, 'body': 'crate'}");
        CALL(peer, "snapshot.restore", "{'name': 'a'}");
    }
    EXPECT(alike(ends[0], ends[1]) && count_at(ends[1], "1.result.bodies") == 4);
    daemon_stop(&daemon);
}

TEST(a_queued_shape_takes_the_next_id_whatever_it_had_before_a_restore) {
    Daemon daemon = start_yard(), player = start_player();
    Peer *peer = daemon.peer;
    CALL(peer, "body.create", "{'name': 'rock', 'position': [0, 5, 0], 'shape': " TETRAHEDRON ", 'at_tick': 1}");
    CALL(peer, "snapshot.take", "{'name': 'start'}");
    unsigned long long ids[3];
    for (int course = 0; course < 3; course++) {
        CALL(peer, "snapshot.restore", "{'name': 'start'}");
        if (course != 1) CALL(peer, "body.create", "{'position': [5, 5, 0], 'shape': " BALL "}");
        if (course == 2) CALL(peer, "body.create", "{'type': 'static', 'position': [30, 0, 0], 'shape': " TRIANGLE "}");
        CALL(peer, "world.step", "{}");
        ids[course] = integer_at(CALL(peer, "collider.get", "{'body': 'rock'}"), "shape");
    }
    EXPECT(ids[1] == ids[0] - 1 && ids[2] == ids[0] + 1);
    // The triangle has the id that the rock's shape had at first.
    catch_up(peer, player.peer, &(ReplyText){0}, "");
    EXPECT_NEAR(number_at(ray_down(player.peer, "mirror", 30), "distance"), 50, 1e-4);
    EXPECT_NEAR(number_at(ray_down(player.peer, "mirror", 0.25), "distance"),
                number_at(ray_down(peer, "main", 0.25), "distance"), 1e-3);
    daemon_stop(&player);
    daemon_stop(&daemon);
}

TEST(snapshots_are_listed_replaced_and_dropped_in_their_own_world) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    expect_within(CALL(peer, "snapshot.take", "{'name': 'start'}"), "{'tick': 0}");
    CALL(peer, "snapshot.take", "{'name': 'later'}");
    CALL(peer, "world.step", "{'ticks': 30}");
    CALL(peer, "body.destroy", "{'body': 'crate'}");
    expect_within(CALL(peer, "snapshot.take", "{'name': 'later'}"), "{'tick': 30}");
    expect_within(CALL(peer, "snapshot.list", "{}"), "{'snapshots': [{'name': 'start', 'tick': 0, 'bodies': 2},"
                                                     " {'name': 'later', 'tick': 30, 'time': 0.5, 'bodies': 1}]}");
    EXPECT(strstr(REFUSED(peer, "not_found", "name", "snapshot.restore", "{'name': 'stort'}"), "start"));
    REFUSED(peer, "invalid", "name", "snapshot.take", "{}");
    CALL(peer, "world.create", "{'name': 'moon'}");
    REFUSED(peer, "not_found", "name", "snapshot.restore", "{'world': 'moon', 'name': 'start'}");
    CALL(peer, "snapshot.drop", "{'name': 'start'}");
    REFUSED(peer, "not_found", "name", "snapshot.drop", "{'name': 'start'}");
    expect_within(CALL(peer, "snapshot.list", "{}"), "{'snapshots': [{'name': 'later'}]}");
    daemon_stop(&daemon);
}

TEST(only_authority_has_snapshots_and_only_so_many) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer, *effects = peer_connect(&daemon, "cosmetic");
    CALL(effects, "world.create", "{'name': 'fx', 'kind': 'cosmetic'}");
    REFUSED(peer, "invalid", "world", "snapshot.take", "{'world': 'fx', 'name': 'a'}");
    for (int i = 0; i < MAX_SNAPSHOTS; i++) CALL(peer, "snapshot.take", "{'name': 's%d'}", i);
    REFUSED(peer, "limit", "", "snapshot.take", "{'name': 'more'}");
    CALL(peer, "snapshot.take", "{'name': 's7'}");
    REFUSED(effects, "denied", "", "snapshot.take", "{'name': 's7'}");
    REFUSED(effects, "denied", "", "snapshot.restore", "{'name': 's7'}");
    REFUSED(effects, "denied", "", "snapshot.drop", "{'name': 's7'}");
    EXPECT(count_at(CALL(effects, "snapshot.list", "{}"), "snapshots") == MAX_SNAPSHOTS);
    peer_close(effects);
    daemon_stop(&daemon);
}

static Realm *realm_of_bodies(uint32_t count) {
    WorldSettings settings = world_default_settings();
    Realm *realm = realm_create(&settings, false, 1, NULL);
    for (uint32_t i = 0; i < count; i++) realm_add_body(realm, body_default_def(), NULL, (Text){0});
    return realm;
}

TEST(a_snapshot_that_is_held_outlasts_its_name_and_its_world) {
    Refusal refusal;
    Realm *realm = realm_of_bodies(1);
    Snapshot *held = snapshot_hold(snapshot_take(realm, text_of("a"), &refusal));
    uint64_t hash = realm_hash(realm);
    realm_add_body(realm, body_default_def(), NULL, text_of("late"));
    EXPECT(realm_hash(snapshot_take(realm, text_of("a"), &refusal)->realm) != hash);
    realm_destroy(realm);
    EXPECT(realm_hash(held->realm) == hash);
    snapshot_release(held);
}

// One is made out to be huge, since no test should fill 4 GiB.
TEST(a_worlds_snapshots_take_only_so_much_memory) {
    Refusal refusal;
    Realm *realm = realm_of_bodies(3);
    Snapshot *huge = snapshot_take(realm, text_of("huge"), &refusal);
    huge->bytes = ((size_t)4 << 30) - realm_bytes(realm);
    Snapshot *last = snapshot_take(realm, text_of("last"), &refusal);
    EXPECT(last && snapshot_take(realm, text_of("last"), &refusal) == last);
    EXPECT(!snapshot_take(realm, text_of("more"), &refusal) && refusal.code == REFUSED_LIMIT);
    EXPECT(strstr(refusal.message, "4096 MiB"));
    EXPECT(!snapshot_adopt(realm, text_of("more"), realm_of_bodies(1), &refusal) && refusal.code == REFUSED_LIMIT);

    uint64_t hash = realm_hash(realm);
    for (int i = 0; i < 100; i++) realm_add_body(realm, body_default_def(), NULL, (Text){0});
    EXPECT(!snapshot_take(realm, text_of("last"), &refusal) && refusal.code == REFUSED_LIMIT);
    EXPECT(realm->snapshots.list.count == 2 && realm_hash(last->realm) == hash);
    // A smaller world under the same name frees the room.
    EXPECT(snapshot_take(realm, text_of("huge"), &refusal) && snapshot_take(realm, text_of("more"), &refusal));
    realm_destroy(realm);
}

TEST(an_adopted_realm_is_restored_even_if_its_revision_is_the_same) {
    Refusal refusal;
    Realm *realm = realm_of_bodies(3), *other = realm_of_bodies(2);
    BodyId id = realm_add_body(other, body_default_def(), NULL, text_of("guest"));
    EXPECT(other->history.revision == realm->history.revision);
    snapshot_restore(realm, snapshot_adopt(realm, text_of("a"), other, &refusal), 2);
    uint64_t found = 0;
    EXPECT(realm_find(realm, OBJECT_BODY, (Reference){text_of("guest"), 0}, "body", &found, &refusal) && found == id);
    realm_destroy(realm);
}
