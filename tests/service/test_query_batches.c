#include "schemas/base64.h"
#include "schemas/pack.h"
#include "tests/service/fixtures.h"

enum { BODIES = 40, ENTRIES = 100, OVERLAP_ROOM = 3 };
enum { AS_LISTS, AS_BIN, AS_BASE64, FORMS };
enum { RAYS, SWEEPS, OVERLAPS, SIGHTS, KINDS };
typedef enum { FLOAT32, FLOAT64, UINT64 } Number;

// One of a batch's arrays, and the field that a single call has in its place.
typedef struct {
    const char *plural, *singular;
    Number type;
    uint32_t width;
    double low, high;
    double numbers[ENTRIES * 4];
} Given;

typedef struct {
    msgpack_sbuffer bytes;
    msgpack_packer out;
} Message;

static msgpack_packer *message_begin(Message *message, uint32_t fields) {
    *message = (Message){.out = {&message->bytes, msgpack_sbuffer_write}};
    msgpack_pack_map(&message->out, fields);
    return &message->out;
}

static Reply message_send(Message *message, Peer *peer, const char *method) {
    Reply reply = peer_expect_result(peer, peer_try_packed(peer, method, &message->bytes), __FILE__, __LINE__);
    msgpack_sbuffer_destroy(&message->bytes);
    return reply;
}

static void pack_item(msgpack_packer *out, const Given *given, uint32_t entry) {
    if (given->width > 1) msgpack_pack_array(out, given->width);
    for (uint32_t i = 0; i < given->width; i++) msgpack_pack_double(out, given->numbers[entry * given->width + i]);
}

static void put_array(msgpack_packer *out, const Given *given, int form) {
    pack_string(out, given->plural);
    if (form == AS_LISTS) {
        msgpack_pack_array(out, ENTRIES);
        for (uint32_t i = 0; i < ENTRIES; i++) pack_item(out, given, i);
        return;
    }
    char bytes[sizeof given->numbers] = {0}, letters[2 * sizeof bytes];
    size_t each = given->type == FLOAT32 ? 4 : 8, size = each * ENTRIES * given->width;
    for (size_t i = 0; i < size / each; i++) {
        const double *number = &given->numbers[i];
        const void *forms[] = {&(float){(float)*number}, number, &(uint64_t){(uint64_t)fabs(*number)}};
        memcpy(bytes + i * each, forms[given->type], each);
    }
    base64_encode(bytes, size, letters);
    if (form == AS_BIN)
        msgpack_pack_bin_with_body(out, bytes, size);
    else
        msgpack_pack_str_with_body(out, letters, base64_length(size));
}

static const void *column(Reply batch, const char *name, size_t index, size_t size) {
    Reply bytes = value_at(batch, name);
    EXPECT(bytes && bytes->type == MSGPACK_OBJECT_BIN && (index + 1) * size <= bytes->via.bin.size);
    return bytes->via.bin.ptr + index * size;
}

static unsigned long long integer_in(Reply batch, const char *name, size_t index, size_t size) {
    uint64_t integer = 0;
    memcpy(&integer, column(batch, name, index, size), size);
    return integer;
}

static double number_in(Reply batch, const char *name, size_t index, size_t size) {
    union {
        float narrow;
        double wide;
    } number;
    memcpy(&number, column(batch, name, index, size), size);
    return size == sizeof(float) ? number.narrow : number.wide;
}

static void expect_same_hit(Reply batch, size_t place, Reply hit) {
    EXPECT(integer_in(batch, "body", place, 8) == (hit ? integer_at(hit, "body") : 0));
    if (!hit) return;
    EXPECT(integer_in(batch, "user_id", place, 8) == integer_at(hit, "user_id"));
    Reply surface = &value_at(batch, "surface_names")->via.array.ptr[integer_in(batch, "surface", place, 4)];
    EXPECT(text_at_is(hit, "surface", text_at(surface, "").string));
    if (value_at(batch, "distance")) EXPECT(number_in(batch, "distance", place, 4) == number_at(hit, "distance"));
    if (value_at(batch, "depth")) EXPECT(number_in(batch, "depth", place, 4) == number_at(hit, "depth"));
    for (size_t axis = 0; axis < 3; axis++) {
        EXPECT(number_in(batch, "point", 3 * place + axis, 8) ==
               number_at(&value_at(hit, "point")->via.array.ptr[axis], ""));
        EXPECT(number_in(batch, "normal", 3 * place + axis, 4) ==
               number_at(&value_at(hit, "normal")->via.array.ptr[axis], ""));
    }
}

// Returns whether it hit anything.
static bool expect_same_answer(int kind, Reply batch, uint32_t entry, Reply single) {
    Reply liquid = value_at(single, "liquids.0");
    if (value_at(single, ""))
        EXPECT(integer_in(batch, "liquid_body", entry, 8) == (liquid ? integer_at(liquid, "body") : 0));
    if (kind != OVERLAPS) {
        Reply hit = value_at(single, kind == SIGHTS ? "hit" : "");
        EXPECT(integer_in(batch, kind == SIGHTS ? "visible" : "hit", entry, 1) == (kind == SIGHTS ? !hit : !!hit));
        expect_same_hit(batch, entry, hit);
        return hit;
    }
    uint32_t count = count_at(single, "hits");
    EXPECT(integer_in(batch, "hits", entry, 4) == count &&
           integer_in(batch, "more", entry, 1) == flag_at(single, "more"));
    for (uint32_t i = 0; i < OVERLAP_ROOM; i++)
        expect_same_hit(batch, entry * OVERLAP_ROOM + i,
                        i < count ? &value_at(single, "hits")->via.array.ptr[i] : NULL);
    return count > 0;
}

// Their ids count from 1.
static Daemon start_crowd(Random *random) {
    Daemon daemon = daemon_start("--paused --threads 3");
    CALL(daemon.peer, "world.load",
         "{'scene': {'surfaces': {'water': {'liquid': true}, 'wood': {}}, 'shapes': {'cube': " CUBE "}}}");
    for (int i = 0; i < BODIES; i++) {
        float p[6];
        for (int k = 0; k < 6; k++) p[k] = random_between(random, -2, 2);
        CALL(daemon.peer, "body.create",
             "{'type': 'static', 'user_id': %d, 'position': [%g, %g, %g], 'rotation': [%g, %g, %g, 1], 'surface': "
             "'%s', 'shape': %s}",
             100 + i, p[0], p[1], p[2], p[3], p[4], p[5], i % 5 ? (i % 2 ? "wood" : "default") : "water",
             i % 3 ? CUBE : BALL);
    }
    return daemon;
}

static const struct {
    const char *batch, *single;
    uint32_t arrays[6], count, shared;
} METHODS[KINDS] = {
    {"query.rays", "query.ray", {0, 1, 2, 3, 4}, 5, 0},
    {"query.sweeps", "query.sweep", {0, 1, 2, 3, 4, 5}, 6, 1},
    {"query.overlaps", "query.overlap", {0, 1, 5, 6}, 4, 3},
    {"query.sights", "query.sight", {0, 7, 8, 9, 10}, 5, 0},
};

static Given arrays[] = {
    {"excludes", "exclude", UINT64, 4, 1, BODIES, {0}},
    {"frames", "frame", UINT64, 1, 1, BODIES, {0}},
    {"origins", "origin", FLOAT64, 3, -2, 2, {0}},
    {"directions", "direction", FLOAT32, 3, -3, 3, {0}},
    {"max_distances", "max_distance", FLOAT32, 1, 0, 5, {0}},
    {"rotations", "rotation", FLOAT32, 4, -1, 1, {0}},
    {"positions", "position", FLOAT64, 3, -2, 2, {0}},
    {"a_bodies", "a", UINT64, 1, 1, BODIES, {0}},
    {"b_bodies", "b", UINT64, 1, 1, BODIES, {0}},
    {"from_points", "from", FLOAT64, 3, -1, 1, {0}},
    {"to_points", "to", FLOAT64, 3, -1, 1, {0}},
};

static msgpack_packer *begin_query(Message *message, int kind) {
    msgpack_packer *out = message_begin(message, METHODS[kind].count + METHODS[kind].shared);
    if (METHODS[kind].shared) put_string(out, "shape", "cube");
    if (kind == OVERLAPS) put_flag(out, "details", true), put_integer(out, "max_hits", OVERLAP_ROOM);
    return out;
}

TEST_ROUNDS(a_batch_answers_as_single_calls_do, KINDS) {
    Random random = {3 + (uint64_t)_i};
    Daemon daemon = start_crowd(&random);
    for (Given *given = arrays; given < arrays + sizeof arrays / sizeof *arrays; given++) {
        for (uint32_t i = 0; i < ENTRIES * given->width; i++) {
            double number = random_between(&random, (float)given->low, (float)given->high);
            given->numbers[i] = given->type == UINT64 ? floor(number) : given->type == FLOAT64 ? number / 0.9 : number;
        }
    }
    Peer *observer = peer_connect(&daemon, "observer");
    Message message;
    Reply batches[FORMS];
    for (int form = 0; form < FORMS; form++) {
        msgpack_packer *out = begin_query(&message, _i);
        for (uint32_t i = 0; i < METHODS[_i].count; i++) put_array(out, &arrays[METHODS[_i].arrays[i]], form);
        batches[form] = message_send(&message, form == AS_BIN ? observer : daemon.peer, METHODS[_i].batch);
        EXPECT(integer_at(batches[form], "count") == ENTRIES && msgpack_object_equal(*batches[form], *batches[0]));
    }
    uint32_t hits = 0;
    for (uint32_t entry = 0; entry < ENTRIES; entry++) {
        msgpack_packer *out = begin_query(&message, _i);
        for (uint32_t i = 0; i < METHODS[_i].count; i++) {
            pack_string(out, arrays[METHODS[_i].arrays[i]].singular);
            pack_item(out, &arrays[METHODS[_i].arrays[i]], entry);
        }
        hits += expect_same_answer(_i, batches[0], entry, message_send(&message, daemon.peer, METHODS[_i].single));
    }
    EXPECT(hits > 15 && hits < ENTRIES);
    peer_close(observer);
    daemon_stop(&daemon);
}

// The lift rises by 1 mm a tick, so each ray shows which tick it saw.
TEST_ROUNDS(a_long_batch_says_which_tick_each_entry_saw, 2) {
    enum { MANY = 100000 };
    Daemon daemon = daemon_start("--paused --threads 2");
    CALL(daemon.peer, "world.settings", "{'tick_rate': 1000}");
    CALL(daemon.peer, "body.create", "{'type': 'kinematic', 'velocity': [0, 1, 0], 'shape': " CUBE "}");
    CALL(daemon.peer, "world.resume", "{}");
    static double origins[MANY][3];
    for (int i = 0; i < MANY; i++) origins[i][0] = 1e-6 * i, origins[i][1] = 100.5;
    Message message;
    msgpack_packer *out = message_begin(&message, 2);
    put_numbers(out, "directions", (double[]){0, -1, 0}, 3);
    pack_string(out, "origins");
    msgpack_pack_bin_with_body(out, origins, sizeof origins);
    Peer *peer = peer_connect(&daemon, _i ? "observer" : "authority");
    Reply batch = message_send(&message, peer, "query.rays");
    const char *ticks = column(batch, "tick", 0, sizeof(uint64_t[MANY])),
               *distances = column(batch, "distance", 0, sizeof(float[MANY]));
    for (size_t i = 0; i < MANY; i++) {
        uint64_t tick;
        float distance;
        memcpy(&tick, ticks + i * sizeof tick, sizeof tick);
        memcpy(&distance, distances + i * sizeof distance, sizeof distance);
        EXPECT_NEAR(distance, 100 - 1e-3 * (double)tick, 1e-4);
    }
    EXPECT((integer_in(batch, "tick", MANY - 1, 8) > integer_in(batch, "tick", 0, 8)) == _i);
    peer_close(peer);
    daemon_stop(&daemon);
}

#define TWO_RAYS "'origins': [[0, 9, 0], [0, 9, 0]], 'directions': [0, -1, 0]"

TEST(a_batch_gives_the_columns_that_are_asked_for) {
    Daemon daemon = start_yard();
    Reply batch =
        CALL(daemon.peer, "query.rays", "{" TWO_RAYS ", 'excludes': [[123456], 'crate'], 'columns': ['distance']}");
    EXPECT(number_in(batch, "distance", 0, 4) == 8 && number_in(batch, "distance", 1, 4) == 9 &&
           !value_at(batch, "body"));
    batch = CALL(daemon.peer, "query.rays",
                 "{" TWO_RAYS ", 'frames': [null, 'crate'], 'max_distance': 8.2, 'columns': ['hit']}");
    EXPECT(integer_in(batch, "hit", 0, 1) == 1 && integer_in(batch, "hit", 1, 1) == 0);
    EXPECT(integer_at(CALL(daemon.peer, "query.rays", "{'origins': [], 'directions': ''}"), "count") == 0);
    daemon_stop(&daemon);
}

TEST(a_bad_batch_is_refused_by_its_entry) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    REFUSED(peer, "invalid", "max_distances", "query.rays", "{" TWO_RAYS ", 'max_distances': [1, 2, 3]}");
    REFUSED(peer, "invalid", "max_distances[1]", "query.rays", "{" TWO_RAYS ", 'max_distances': [1, -2]}");
    // Two float32, of which the second is not a number; then a wrong letter, and padding in the middle.
    REFUSED(peer, "invalid", "max_distances[1]", "query.rays", "{" TWO_RAYS ", 'max_distances': 'AACAPwAAwH8='}");
    REFUSED(peer, "invalid", "max_distances[1]", "query.rays", "{" TWO_RAYS ", 'max_distances': 'AACAPwAAg*8='}");
    REFUSED(peer, "invalid", NULL, "query.rays", "{" TWO_RAYS ", 'max_distances': 'AACAPw==gD8='}");
    REFUSED(peer, "invalid", "max_distances", "query.rays", "{" TWO_RAYS ", 'max_distances': 'AACAPwAA'}");
    REFUSED(peer, "invalid", "origins", "query.rays", "{'origins': [0, 1], 'directions': []}");
    REFUSED(peer, "invalid", "origins", "query.rays", "{'origins': 5, 'directions': []}");
    REFUSED(peer, "invalid", "origins[1]", "query.rays",
            "{'origins': [[0, 0, 0], [1e38, 0, 0]], 'directions': [0, 1, 0]}");
    REFUSED(peer, "not_found", "frames[1]", "query.rays", "{" TWO_RAYS ", 'frames': ['crate', 999]}");
    REFUSED(peer, "not_found", "excludes[1][0]", "query.rays", "{" TWO_RAYS ", 'excludes': [[], ['crat']]}");
    REFUSED(peer, "invalid", "excludes", "query.rays", "{" TWO_RAYS ", 'excludes': 'AQAAAAAAAAA='}");
    REFUSED(peer, "invalid", "rotations[0]", "query.sweeps",
            "{" TWO_RAYS ", 'shape': " BALL ", 'rotations': [0, 0, 0, 0]}");
    REFUSED(peer, "invalid", "columns", "query.rays", "{" TWO_RAYS ", 'columns': ['visible']}");
    REFUSED(peer, "invalid", "to_points", "query.sights", "{'a_bodies': ['crate']}");
    char *places = repeat_json("[0, 0, 0]", 1025);
    REFUSED(peer, "limit", "max_hits", "query.overlaps", "{'shape': " BALL ", 'max_hits': 1024, 'positions': [%s]}",
            places);
    free(places);
    daemon_stop(&daemon);
}
