#include "tests/service/expect.h"

#include "ipc/message.h"
#include "schemas/schema.h"

static void expect_value(Reply actual, Reply expected, const char *key) {
    double have = 0, want = 0;
    if (expected->type == MSGPACK_OBJECT_NIL) {
        ck_assert_msg(!actual || actual->type == MSGPACK_OBJECT_NIL, "`%s` is not nil", key);
        return;
    }
    ck_assert_msg(actual, "`%s` is missing", key);
    if (message_number(expected, &want)) {
        ck_assert_msg(message_number(actual, &have) && fabs(have - want) <= 1e-6 * fmax(1, fabs(want)),
                      "`%s` is %.9g, not %.9g", key, have, want);
    } else if (expected->type == MSGPACK_OBJECT_MAP) {
        for (uint32_t i = 0; i < object_count(expected); i++) {
            Escaped inner = name_escape(object_text(&expected->via.map.ptr[i].key));
            expect_value(object_find(actual, inner.string), &expected->via.map.ptr[i].val, inner.string);
        }
    } else if (expected->type == MSGPACK_OBJECT_ARRAY) {
        ck_assert_msg(actual->type == expected->type && object_count(actual) == object_count(expected),
                      "`%s` has %u items, not %u", key, object_count(actual), object_count(expected));
        for (uint32_t i = 0; i < object_count(expected); i++)
            expect_value(&actual->via.array.ptr[i], &expected->via.array.ptr[i], key);
    } else {
        ck_assert_msg(msgpack_object_equal(*actual, *expected), "`%s` differs", key);
    }
}

void expect_within(Reply reply, const char *json) {
    msgpack_sbuffer bytes = pack_json(json);
    msgpack_zone *zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    msgpack_object expected;
    EXPECT(message_decode(bytes.data, bytes.size, zone, &expected) == FRAMING_COMPLETE);
    expect_value(reply, &expected, "the reply");
    msgpack_zone_free(zone);
    msgpack_sbuffer_destroy(&bytes);
}

static Reply all_about_main(Peer *peer) {
    return CALL(peer, "batch",
                "{'calls': [['world.hash'], ['world.describe'], ['world.settings'], ['surface.list'], ['layer.list'],"
                " ['contact_tag.list'], ['pair.list']]}");
}

void expect_refusals(Peer *peer, const char *method, const char *before, const char *after, const char *path,
                     const BadInput *inputs, size_t count) {
    Reply world = all_about_main(peer);
    for (size_t i = 0; i < count; i++) {
        char field[128];
        snprintf(field, sizeof field, "%s%s", path, inputs[i].field);
        REFUSED(peer, inputs[i].code, field, method, "%s%s%s", before, inputs[i].fields, after);
    }
    EXPECT(msgpack_object_equal(*world, *all_about_main(peer)));
}

bool crate_falls(Peer *peer) {
    CALL(peer, "body.teleport", "{'body': 'crate', 'position': [0, 0.5, 0], 'rotation': [0, 0, 0, 1]}");
    CALL(peer, "world.step", "{'ticks': 30}");
    double drop = 0.5 - body_number(peer, "main", "crate", "position.1");
    EXPECT_NEAR(drop, drop > 0.1 ? 9.81 / 8 : 0, 0.02);
    return drop > 0.1;
}
