#include "ipc/message.h"
#include "schemas/explain.h"
#include "schemas/params.h"
#include "tests/support/test.h"

static void check_params(const SchemaType *type, const char *name) {
    bool numeric = type->kind == KIND_NUMBER || type->kind == KIND_VECTOR || type->kind == KIND_INTERVAL ||
                   type->kind == KIND_POINTS;
    if (numeric) ck_assert_msg(type->low < type->high && type->high < 1e38, "%s has no range", name);
    if (type->item) ck_assert_msg(type->most > 0, "%s has no limit", name);
    if (type->item) check_params(type->item, name);
    EXPECT(type->size <= sizeof(AnyParams) && type->field_count < 63);
    uint64_t offsets = 0;
    for (uint32_t i = 0; i < type->field_count; i++) {
        const SchemaField *field = &type->fields[i];
        uint64_t bit = UINT64_C(1) << field->offset / sizeof(Value);
        EXPECT(field->doc && field->offset < type->size && !(offsets & bit));
        offsets |= bit;
        check_params(field->type, field->name.data);
    }
}

TEST(every_param_has_its_own_place_a_doc_and_a_range) {
    for (uint32_t i = 0; i < schema_method_count(); i++) {
        Refusal refusal;
        EXPECT(schema_find_method(schema_method(i)->name, &refusal) == schema_method(i));
        check_params(schema_method(i)->params, schema_method(i)->name.data);
    }
}

TEST(the_api_is_one_value_with_ranges_and_defaults) {
    msgpack_sbuffer bytes = {0};
    schema_pack_api(&(msgpack_packer){&bytes, msgpack_sbuffer_write});
    msgpack_zone *zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    msgpack_object api;
    EXPECT(message_decode(bytes.data, bytes.size, zone, &api) == FRAMING_COMPLETE);
    const msgpack_object *methods = object_find(&api, "methods");
    EXPECT(object_count(methods) == schema_method_count());
    const msgpack_object *ticks = object_find(object_find(object_find(methods, "world.step"), "params"), "ticks");
    double fallback = 0, most = 0;
    EXPECT(message_number(object_find(ticks, "default"), &fallback) && fallback == 1);
    EXPECT(message_number(object_find(ticks, "max"), &most) && most == 1e9);
    EXPECT(object_find(object_find(&api, "types"), "shape"));
    msgpack_zone_free(zone);
    msgpack_sbuffer_destroy(&bytes);
}

TEST(help_spells_out_a_named_record) {
    char *help = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&help, &size);
    Refusal refusal;
    schema_print_help(file, schema_find_method(text_of("body.create"), &refusal));
    fclose(file);
    EXPECT(strstr(help, "linear_damping") && strstr(help, "default \"dynamic\""));
    free(help);
}

TEST(the_reference_page_is_up_to_date) {
    char *fresh = NULL, *kept = NULL;
    size_t size = 0, room = 0;
    FILE *file = open_memstream(&fresh, &size);
    schema_print_reference(file);
    fclose(file);
    file = fopen(SOURCE_DIR "/docs/methods.md", "r");
    EXPECT(file && getdelim(&kept, &room, '\0', file) > 0);
    fclose(file);
    ck_assert_msg(strcmp(fresh, kept) == 0, "docs/methods.md is stale: run `make docs`");
    free(fresh);
    free(kept);
}
