// Snapshot files that are damaged, or are wrong with a right checksum.
#include "daemon/base/array.h"
#include "daemon/base/memory.h"
#include "tests/service/saved.h"

enum { SEEDS = 2, FILES_FOR_A_SEED = 60 };

static msgpack_sbuffer copy_of(const msgpack_sbuffer *file) {
    return (msgpack_sbuffer){file->size, memcpy(memory_allocate(file->size, 1), file->data, file->size), file->size};
}

static void expect_refusal(Peer *peer, msgpack_sbuffer file, const char *words) {
    const char *message = peer_expect_refusal(peer, import_world(peer, &file), "invalid", "", __FILE__, __LINE__);
    ck_assert_msg(strstr(message, words), "\"%s\" lacks \"%s\"", message, words);
    msgpack_sbuffer_destroy(&file);
}

static msgpack_sbuffer with_bytes(const msgpack_sbuffer *file, const char *place, const void *bytes, size_t size) {
    msgpack_sbuffer copy = copy_of(file);
    memcpy(copy.data + (place - file->data), bytes, size);
    mend_checksum(&copy);
    return copy;
}

static const struct {
    const char *column; // whose first four bytes get the word
    uint32_t word;
    const char *complaint;
} FAULTS[] = {
    {"state.world.columns.substeps.1", 65, "state.world[0]: `substeps` must be from 1 to 64, not 65"},
    {"state.bodies.columns.id.1", 2, "state.bodies: its ids are repeated"},
    {"state.bodies.columns.type.1", 3, "state.bodies[0]: `type`"},
    {"state.bodies.columns.velocity.1", 0x7fc00000, "state.bodies[0]: `velocity`"},
    {"state.bodies.columns.rotation.1", 0x3f800000, "state.bodies[0]: `rotation` must have a length of 1"},
    {"state.colliders.columns.shape.1", 999, "state.colliders[0]: there is no shape 999"},
    {"state.joints.columns.b.1", 6, "state.joints[0]: there is no body with id 6"},
    {"state.followers.columns.position_leader.1", 18, "state.followers[0]: it names one body twice"},
    {"state.body_labels.columns.name.1", 1 << 30, "state.body_labels: `name` must have"},
    {"state.bones.columns.joint.1", 1, "state.ragdolls[0]: a bone has a joint that is not its own"},
    {"caches.pairs.columns.collider_a.1", 5000, "caches.pairs[0]: there is no such collider"},
    {"caches.awake_bodies.columns.index.1", 1, "caches.awake_bodies[0]: it is no body of that type"},
};

TEST(a_refusal_names_the_part_and_changes_nothing) {
    Daemon daemon = start_fair();
    Peer *peer = daemon.peer;
    msgpack_sbuffer file = save_world(peer), flipped = copy_of(&file), cut = copy_of(&file);
    ReplyText hash = text_at(CALL(peer, "world.hash", "{}"), "hash");
    flipped.data[file.size / 2] ^= 4;
    cut.size--;
    expect_refusal(peer, flipped, "its checksum is wrong");
    expect_refusal(peer, cut, "cut short");
    expect_refusal(peer, with_bytes(&file, file.data + 16, "\2", 1), "has format 2");
    Reply contents = contents_of(&file, peer->results);
    for (size_t i = 0; i < COUNT_OF(FAULTS); i++)
        expect_refusal(peer, with_bytes(&file, value_at(contents, FAULTS[i].column)->via.bin.ptr, &FAULTS[i].word, 4),
                       FAULTS[i].complaint);
    EXPECT(text_at_is(CALL(peer, "world.hash", "{}"), "hash", hash.string));
    EXPECT(count_at(CALL(peer, "snapshot.list", "{}"), "snapshots") == 0);
    msgpack_sbuffer_destroy(&file);
    daemon_stop(&daemon);
}

static Reply random_entry(Random *random, Reply map) {
    return &map->via.map.ptr[random_below(random, map->via.map.size)].val;
}

// Most changes are to a cell of a column, where a plausible value gets furthest.
static void mutate(Random *random, Reply contents, const msgpack_sbuffer *original, msgpack_sbuffer *file) {
    Reply table = random_entry(random, value_at(contents, random_below(random, 2) ? "state" : "caches"));
    Reply column = random_entry(random, value_at(table, "columns"));
    msgpack_object_bin data = value_at(column, "1")->via.bin;
    ReplyText cell = text_at(column, "0");
    uint32_t bits = (uint32_t)strtoul(cell.string + 1, NULL, 10), size = bits ? bits / 8 : 1;
    char *first = file->data + (data.ptr - original->data);
    char *place = first + (size_t)size * random_below(random, data.size / size);
    char *other = first + (size_t)size * random_below(random, data.size / size), kept[8];
    static const double extremes[] = {0, -1, 1, 1e-30, 1e-4, 1e4, 1e6, -1e11, 1e17, 3e38, INFINITY};
    double wide = extremes[random_below(random, COUNT_OF(extremes))];
    float narrow = (float)wide;
    uint64_t small = random_below(random, random_below(random, 2) ? 4 : 70);
    switch (random_below(random, 6)) {
    case 0:
        place = file->data + random_below(random, (uint32_t)file->size);
        *place = (char)random_bits(random);
        break;
    case 1:
        place += random_below(random, size);
        *place = (char)(*place ^ 1 << random_below(random, 8));
        break;
    case 2:
        memcpy(kept, place, size);
        memmove(place, other, size);
        memcpy(other, kept, size);
        break;
    case 3: memmove(place, other, size); break;
    default: memcpy(place, cell.string[0] != 'f' ? (void *)&small : size == 4 ? (void *)&narrow : (void *)&wide, size);
    }
}

// Any call in the batch may be refused, since the file may have renamed things.
static void use_and_take_apart(Peer *peer) {
    CALL(peer, "world.step", "{'ticks': 3}");
    CALL(peer, "batch",
         "{'calls': [['world.describe'], ['surface.list'], ['layer.list'], ['contact_tag.list'], ['joint.list'],"
         " ['queue.list'], ['body.contacts', {'body': 'ground'}], ['ragdoll.get', {'ragdoll': 'bob'}],"
         " ['query.ray', {'origin': [0, 9, 0], 'direction': [0, -1, 0]}],"
         " ['ragdoll.create', {'name': 'more', 'definition': 'flail', 'position': [0, 3, 0]}],"
         " ['ragdoll.set', {'ragdoll': 'flail', 'mode': 'powered'}],"
         " ['ragdoll.set', {'ragdoll': 'bob', 'mode': 'animated'}], ['ragdoll.pose', {'ragdoll': 'bob'}]]}");
    CALL(peer, "world.step", "{'ticks': 18}"); // past the queued command's
    char *removals = repeat_json("['body.destroy', {'body': #}]", 50);
    CALL(peer, "batch", "{'calls': [%s]}", removals);
    free(removals);
    CALL(peer, "world.step", "{}");
}

TEST_ROUNDS(no_file_can_harm_the_daemon, SEEDS) {
    Daemon daemon = start_fair();
    Peer *peer = daemon.peer;
    msgpack_sbuffer original = save_world(peer);
    Reply contents = contents_of(&original, peer->results);
    Random random = {(uint64_t)_i};
    uint32_t opened = 0;
    for (int round = 0; round < FILES_FOR_A_SEED; round++) {
        msgpack_sbuffer file = copy_of(&original);
        for (uint32_t left = 1 + random_below(&random, 3); left > 0; left--)
            mutate(&random, contents, &original, &file);
        if (round % 4 == 0) file.data[value_at(contents, "engine")->via.str.ptr - original.data] = 'x';
        mend_checksum(&file);
        if (import_world(peer, &file)) {
            CALL(peer, "snapshot.restore", "{'name': 'file'}");
            use_and_take_apart(peer);
            opened++;
        } else {
            ck_assert_str_eq(peer->error.code, "invalid");
        }
        msgpack_sbuffer_destroy(&file);
    }
    EXPECT(opened > FILES_FOR_A_SEED / 5 && opened < FILES_FOR_A_SEED * 4 / 5);
    msgpack_sbuffer_destroy(&original);
    daemon_stop(&daemon);
}
