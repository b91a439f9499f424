#include "ipc/json.h"
#include "ipc/message.h"
#include "schemas/packed.h"
#include "schemas/params.h"
#include "tests/support/test.h"

typedef struct {
    msgpack_sbuffer bytes;
    msgpack_zone zone;
    msgpack_object value;
} Document;

// In the JSON, ' stands for ".
static void parse(Document *document, const char *json) {
    char text[1024];
    size_t size = strlen(json);
    for (size_t i = 0; i < size; i++) text[i] = (char)(json[i] == '\'' ? '"' : json[i]);
    *document = (Document){0};
    JsonError error;
    ck_assert_msg(json_to_msgpack(text, size, &document->bytes, &error), "%s", json);
    msgpack_zone_init(&document->zone, MSGPACK_ZONE_CHUNK_SIZE);
    EXPECT(message_decode(document->bytes.data, document->bytes.size, &document->zone, &document->value) ==
           FRAMING_COMPLETE);
}

static void release(Document *document) {
    msgpack_zone_destroy(&document->zone);
    msgpack_sbuffer_destroy(&document->bytes);
}

static const SchemaMethod *method_named(const char *name) {
    Refusal refusal;
    return schema_find_method(text_of(name), &refusal);
}

TEST(fields_are_decoded_and_the_rest_take_their_defaults) {
    Document document;
    parse(&document, "{'name': 'a', 'position': [1, 2.5, -3], 'rotation': [0, 0, 3e-200, 4e-200], 'mass': null,"
                     " 'user_id': 18446744073709551615, 'world': 'other'}");
    BodyParams body;
    Value world;
    Refusal refusal;
    EXPECT(schema_decode(method_named("body.create"), &document.value, &body, &world, &(Terms){0}, &refusal));
    EXPECT(text_equal(world.text, text_of("other")) && text_equal(body.name.text, text_of("a")));
    EXPECT(body.position.given && body.position.numbers[1] == 2.5 && body.position.numbers[2] == -3);
    EXPECT_NEAR(body.rotation.numbers[2], 0.6, 1e-15);
    EXPECT_NEAR(body.rotation.numbers[3], 0.8, 1e-15);
    EXPECT(body.user_id.integer == UINT64_MAX);
    EXPECT(!body.mass.given && !body.type.given && body.type.integer == TYPE_DYNAMIC && body.density.number == 1000);
    release(&document);
}

static const struct {
    const char *method, *params, *field, *message;
} faults[] = {
    {"body.get", "{}", "body", "is required"},
    {"body.get", "{'body': 1.5}", "body", "whole number"},
    {"body.get", "{'body': -1}", "body", "must be from 0"},
    {"body.get", "{'body': true}", "body", "a name or an id, not true"},
    {"body.get", "{'body': ''}", "body", "1 to 255 bytes"},
    {"body.get", "{'body': 'a\\u001b'}", "body", "a\\x1b"},
    {"body.get", "{'body': 1, 'wrold': 'x'}", "wrold", "did you mean \"world\"?"},
    {"body.get", "{'body': 1, 'colour': 'x'}", "colour", "the fields here are body, detail, world"},
    {"body.get", "{'body': 1, 'world': 7}", "world", "must be a name"},
    {"body.create", "{'position': [1, 2]}", "position", "[x, y, z], not a list of 2"},
    {"body.create", "{'position': [0, 1e38, 0]}", "position", "to 10000000 m"},
    {"body.create", "{'rotation': [0, 0, 0, 0]}", "rotation", "all zeros"},
    {"body.create", "{'rotation': [0, 0, 0, 1e38]}", "rotation", "must be from"},
    {"body.create", "{'mass': 0}", "mass", "must be from"},
    {"body.create", "{'asleep': 1}", "asleep", "true or false"},
    {"body.create", "{'type': 'statik'}", "type", "did you mean \"static\"?"},
    {"body.create", "{'body': 1}", "body", "unknown field"},
    {"body.create", "{'shape': 3}", "shape", "a name or a map"},
    {"body.create", "{'shape': {'radius': 1}}", "shape.type", "is required"},
    {"body.create", "{'shape': {'type': 'capsule', 'radius': 1}}", "shape.half_height", "is required"},
    {"body.create", "{'shape': {'radius': 1, 'type': 'box'}}", "shape.radius", "not a field of a box"},
    {"body.create", "{'shape': {'type': 'hull', 'points': [1, 2]}}", "shape.points", "whole triples"},
    {"body.create", "{'colliders': [{'shape': 'a'}, {}]}", "colliders[1].shape", "is required"},
    {"joint.create", "{'type': 'fixed', 'a': 1, 'b': 2, 'limit': [0, 1]}", "limit", "not a field of a fixed"},
    {"joint.create", "{'type': 'hinge', 'a': 1, 'b': 2, 'limit': [1, 0]}", "limit", "1 is above 0"},
    {"world.step", "{'ticks': 2.5}", "ticks", "whole number"},
    {"world.load", "{'scene': {'format': 2}}", "scene.format", "must be 1, not 2"},
    {"world.load", "{'scene': {'bodies': [{'world': 'x'}]}}", "scene.bodies[0].world", "unknown field"},
    {"world.load", "{'scene': {'surfaces': {'ice': {'friction': -1}}}}", "scene.surfaces.ice.friction", "from 0"},
    {"world.load", "{'scene': {'bodies': [{}, {'shape': {'type': 'sphere', 'radius': 0}}]}}",
     "scene.bodies[1].shape.radius", "must be from"},
};

TEST(a_fault_names_its_field) {
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        Document document;
        parse(&document, faults[i].params);
        AnyParams params;
        Value world;
        Refusal refusal = {0};
        bool sound =
            schema_decode(method_named(faults[i].method), &document.value, &params, &world, &(Terms){0}, &refusal);
        ck_assert_msg(!sound && refusal.code == REFUSED_INVALID && strcmp(refusal.field, faults[i].field) == 0 &&
                          strstr(refusal.message, faults[i].message),
                      "%s gave %s: %s", faults[i].params, refusal.field, refusal.message);
        release(&document);
    }
}

TEST(what_json_cannot_express_is_checked_too) {
    Document document;
    parse(&document, "{'mass': 1.5, 'user_data': [1.5]}");
    msgpack_object_kv *entries = document.value.via.map.ptr;
    Refusal refusal;
    entries[0].val.via.f64 = (float)1e-6;
    EXPECT(schema_check(&schema_body, &document.value, &refusal));
    entries[1].val.via.array.ptr->via.f64 = INFINITY;
    EXPECT(!schema_check(&schema_body, &document.value, &refusal) && strcmp(refusal.field, "user_data") == 0);
    entries[1] = entries[0];
    EXPECT(!schema_check(&schema_body, &document.value, &refusal) && strstr(refusal.message, "twice"));
    entries[0].val.via.f64 = NAN;
    EXPECT(!schema_check(&schema_body, &document.value, &refusal) && strstr(refusal.message, "finite"));
    release(&document);
}

static const SchemaType points = {KIND_POINTS, .low = -10, .high = 10, .most = 2};

TEST(a_long_array_reads_alike_in_all_four_forms) {
    const float right[6] = {1, 2, 3, -0.5F, 0, 8};
    Document document;
    parse(&document, "[[[1, 2, 3], [-0.5, 0, 8]], [1, 2, 3, -0.5, 0, 8], 'AACAPwAAAEAAAEBAAAAAvwAAAAAAAABB', null]");
    msgpack_object *forms = document.value.via.array.ptr;
    forms[3] = (msgpack_object){MSGPACK_OBJECT_BIN, .via.bin = {sizeof right, (const char *)right}};
    for (int form = 0; form < 4; form++) {
        float read[6] = {0};
        Refusal refusal;
        EXPECT(packed_check(&points, &forms[form], &refusal) && packed_count(&points, &forms[form]) == 2);
        EXPECT(packed_read(&points, &forms[form], read, &refusal));
        for (int i = 0; i < 6; i++) EXPECT(read[i] == right[i]);
    }
    release(&document);
}

TEST(a_long_array_names_the_item_at_fault) {
    Document document;
    parse(&document, "[[[1, 2, 3], [1, 2]], [[1, 2, 3], [1, 2, 30]], 'AACAPwAAAEAAAEBAAADAfwAAAAAAAABB', [0, 'x', 0],"
                     " 'AACAPwAAAEAAAE*A', [[0, 0, 0], [0, 0, 0], [0, 0, 0]]]");
    const msgpack_object *arrays = document.value.via.array.ptr;
    float read[6];
    Refusal refusal;
    for (int i = 0; i < 4; i++)
        EXPECT(!packed_read(&points, &arrays[i], read, &refusal) && !strcmp(refusal.field, "[1]"));
    EXPECT(!packed_read(&points, &arrays[4], read, &refusal) && strstr(refusal.message, "base64"));
    EXPECT(!packed_check(&points, &arrays[5], &refusal) && refusal.code == REFUSED_LIMIT);
    release(&document);
}
