// A scene whose long lists have been packed loads as it would have, or is refused in the same words.
#include "daemon/service/scene_arrays.h"
#include "ipc/message.h"
#include "schemas/pack.h"
#include "tests/service/fixtures.h"

#define FIELD_OF(fields) "{'shape': {'type': 'heightfield', 'spacing': [1, 1], " fields "}, 'type': 'static'}"
#define MESH_OF(fields) "{'shape': {'type': 'mesh', " fields "}, 'type': 'static'}"
#define CORNERS "'vertices': [[0, 0, 0], [0, 0, 1], [1, 0, 0]]"

// In the body, %s stands for 300 of the item.
static const struct {
    const char *body, *item;
    const char *packed; // the path to what becomes bin, or NULL if nothing does
    bool loads;
} CASES[] = {
    {FIELD_OF("'rows': 100, 'columns': 3, 'heights': [%s]"), "-#.1", "shape.heights", true},
    {FIELD_OF("'rows': 300, 'heights': [%s], 'columns': 2"), "[#, -#]", "shape.heights", true},
    {FIELD_OF("'rows': 2, 'columns': 2, 'heights': [%s]"), "#", "shape.heights", false},
    {FIELD_OF("'rows': 200, 'columns': 3, 'heights': [%s]"), "[#, 1]", NULL, false},
    {FIELD_OF("'rows': 301, 'columns': 2, 'heights': [%s, [1]]"), "[#, 1]", NULL, false},
    {FIELD_OF("'rows': 301, 'columns': 2, 'heights': [%s, [1, 1000000.01]]"), "[#, 1]", NULL, false},
    {FIELD_OF("'rows': 151, 'columns': 2, 'heights': [%s, 1, null]"), "#", NULL, false},
    {MESH_OF("'vertices': [%s], 'triangles': [0, 1, 2]"), "[#, 0.#, 1#.5e-#]", "shape.vertices", true},
    {MESH_OF("'vertices': [%s, 1], 'triangles': [0, 1, 2]"), "#", NULL, false},
    {MESH_OF(CORNERS ", 'triangles': [%s]"), "[0, 1.0, 2]", "shape.triangles", true},
    {MESH_OF(CORNERS ", 'triangles': [%s]"), "[0, 1, #]", "shape.triangles", false},
    {MESH_OF(CORNERS ", 'triangles': [%s]"), "[0, 1.5, 2]", NULL, false},
    {MESH_OF(CORNERS ", 'triangles': [0, 1, 2], 'materials': [%s]"), "1", "shape.materials", false},
    {MESH_OF(CORNERS ", 'triangles': [0, 1, 2], 'materials': [%s]"), "#", NULL, false},
    {"{'colliders': [{'shape': {'type': 'hull', 'points': [[0, 0, 9], [0, 9, 0], %s]}}]}", "[#, 0, 0]",
     "colliders.0.shape.points", true},
    {"{'user_data': {'shape': {'type': 'hull', 'points': [%s]}}}", "#", NULL, true},
};

static msgpack_sbuffer scene_of(const char *body, const char *item) {
    char *items = repeat_json(item, 300), *json = NULL;
    const char *gap = strstr(body, "%s");
    EXPECT(asprintf(&json, "{'bodies': [%.*s%s%s], 'format': 1}", (int)(gap - body), body, items, gap + 2) > 0);
    msgpack_sbuffer scene = pack_json(json);
    free(items);
    free(json);
    return scene;
}

// The world's hash, or the refusal.
static ReplyText outcome(Peer *peer, const msgpack_sbuffer *scene, bool loads) {
    CALL(peer, "world.create", "{'name': 'trial', 'paused': true}");
    msgpack_sbuffer params = {0};
    msgpack_packer out = {&params, msgpack_sbuffer_write};
    msgpack_pack_map(&out, 2);
    put_string(&out, "world", "trial");
    pack_string(&out, "scene");
    msgpack_sbuffer_write(&params, scene->data, scene->size);
    ck_assert_msg((peer_try_packed(peer, "world.load", &params) != NULL) == loads, "%s", peer->error.message);
    msgpack_sbuffer_destroy(&params);
    ReplyText text;
    snprintf(text.string, sizeof text.string, "%s %.400s", peer->error.code, peer->error.message);
    if (loads) text = text_at(CALL(peer, "world.hash", "{'world': 'trial'}"), "hash");
    CALL(peer, "world.destroy", "{'world': 'trial'}");
    return text;
}

TEST(packing_a_scenes_lists_changes_neither_its_world_nor_its_refusal) {
    Daemon daemon = daemon_start("--paused");
    msgpack_zone *zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        msgpack_sbuffer plain = scene_of(CASES[i].body, CASES[i].item), packed = scene_of(CASES[i].body, CASES[i].item);
        scene_pack_arrays(&packed);
        msgpack_object scene;
        EXPECT(message_decode(packed.data, packed.size, zone, &scene) == FRAMING_COMPLETE);
        if (CASES[i].packed)
            EXPECT(value_at(value_at(&scene, "bodies.0"), CASES[i].packed)->type == MSGPACK_OBJECT_BIN);
        else
            EXPECT(packed.size == plain.size && memcmp(packed.data, plain.data, plain.size) == 0);
        ReplyText expected = outcome(daemon.peer, &plain, CASES[i].loads);
        ReplyText found = outcome(daemon.peer, &packed, CASES[i].loads);
        ck_assert_str_eq(found.string, expected.string);
        msgpack_sbuffer_destroy(&plain);
        msgpack_sbuffer_destroy(&packed);
    }
    msgpack_zone_free(zone);
    daemon_stop(&daemon);
}
