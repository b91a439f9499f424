// Decodes records, and walks the lists and tables that hold them.
#include "schemas/decode.h"

#include <stdio.h>

Text object_text(const msgpack_object *object) {
    return object->type == MSGPACK_OBJECT_STR ? (Text){object->via.str.ptr, object->via.str.size}
                                              : (Text){object->via.bin.ptr, object->via.bin.size};
}

uint32_t object_count(const msgpack_object *object) {
    if (object && object->type == MSGPACK_OBJECT_ARRAY) return object->via.array.size;
    return object && object->type == MSGPACK_OBJECT_MAP ? object->via.map.size : 0;
}

const msgpack_object *object_find(const msgpack_object *map, const char *key) {
    if (!map || map->type != MSGPACK_OBJECT_MAP) return NULL;
    Text wanted = text_of(key);
    for (uint32_t i = 0; i < map->via.map.size; i++) {
        const msgpack_object_kv *entry = &map->via.map.ptr[i];
        if (object_is_text(&entry->key) && text_equal(object_text(&entry->key), wanted))
            return entry->val.type == MSGPACK_OBJECT_NIL ? NULL : &entry->val;
    }
    return NULL;
}

// Lua cannot tell an empty list from an empty map, so either serves as both.
static bool is_container(const msgpack_object *value, msgpack_object_type wanted) {
    bool either = value->type == MSGPACK_OBJECT_ARRAY || value->type == MSGPACK_OBJECT_MAP;
    return value->type == wanted || (either && object_count(value) == 0);
}

static bool check_count(const SchemaType *type, const msgpack_object *value, Refusal *refusal) {
    return type->most == 0 || object_count(value) <= type->most ||
           refuse(refusal, REFUSED_LIMIT, NULL, "may have at most %u items, not %u", type->most, object_count(value));
}

static bool check_list(const SchemaType *type, const msgpack_object *value, Refusal *refusal) {
    if (!is_container(value, MSGPACK_OBJECT_ARRAY)) return decode_mismatch("a list", value, refusal);
    if (!check_count(type, value, refusal)) return false;
    for (uint32_t i = 0; i < object_count(value); i++)
        if (!schema_check(type->item, &value->via.array.ptr[i], refusal)) return refusal_at(refusal, i);
    return true;
}

static bool check_table(const SchemaType *type, const msgpack_object *value, Refusal *refusal) {
    if (!is_container(value, MSGPACK_OBJECT_MAP)) return decode_mismatch("a map of names", value, refusal);
    if (!check_count(type, value, refusal)) return false;
    for (uint32_t i = 0; i < object_count(value); i++) {
        const msgpack_object_kv *entry = &value->via.map.ptr[i];
        Text name;
        if (!decode_name(&entry->key, &name, refusal)) return false;
        if (!schema_check(type->item, &entry->val, refusal)) return refusal_within(refusal, name_escape(name).string);
    }
    return true;
}

// The fields that a method takes beside its own, and where they go.
typedef struct {
    uint32_t count;
    Value *values[3];
} Extras;

static const SchemaField *field_at(const SchemaType *record, uint32_t index) {
    return index < record->field_count ? &record->fields[index] : schema_extra_fields[index - record->field_count];
}

static bool refuse_unknown_field(const SchemaType *record, Text key, uint32_t extras, Refusal *refusal) {
    char known[480] = "";
    Nearest nearest = nearest_begin(key);
    for (uint32_t i = 0; i < record->field_count + extras; i++) {
        Text name = field_at(record, i)->name;
        size_t length = strlen(known);
        snprintf(known + length, sizeof known - length, "%s%s", i ? ", " : "; the fields here are ", name.data);
        nearest_offer(&nearest, name);
    }
    return refuse(refusal, REFUSED_INVALID, name_escape(key).string, "unknown field%s",
                  nearest.best.data ? nearest_suggestion(&nearest).string : known);
}

// `given` has a bit for each field. `variant` is the choice in the first, if that is one.
static bool check_presence(const SchemaType *record, uint64_t given, uint64_t variant, Refusal *refusal) {
    for (uint32_t i = 0; i < record->field_count; i++) {
        const SchemaField *field = &record->fields[i];
        bool belongs = !field->variants || (field->variants >> variant & 1), present = given >> i & 1;
        if (belongs && field->required && !present)
            return refuse(refusal, REFUSED_INVALID, field->name.data, "is required");
        if (present && !belongs)
            return refuse(refusal, REFUSED_INVALID, field->name.data, "is not a field of a %s",
                          record->fields[0].type->choices[variant]);
    }
    return true;
}

static Value *value_of(const SchemaField *field, void *out) {
    return (Value *)((char *)out + field->offset);
}

static void fill_defaults(const SchemaType *record, void *out) {
    memset(out, 0, record->size);
    for (uint32_t i = 0; i < record->field_count && !record->partial; i++)
        if (record->fields[i].fallback) *value_of(&record->fields[i], out) = *record->fields[i].fallback;
}

// Names are so short that a call of memcmp costs more than the comparison.
static bool is_field(const SchemaField *field, Text key) {
    if (field->name.size != key.size) return false;
    for (uint32_t i = 0; i < key.size; i++)
        if (field->name.data[i] != key.data[i]) return false;
    return true;
}

// Returns the count of fields if there is none by that name.
static uint32_t find_field(const SchemaType *record, Text key) {
    uint32_t index = 0;
    while (index < record->field_count && !is_field(&record->fields[index], key)) index++;
    return index;
}

static bool is_nested(const SchemaType *type) {
    return type->kind == KIND_RECORD || type->kind == KIND_LIST || type->kind == KIND_TABLE;
}

// `out` may be NULL.
static bool decode_record(const SchemaType *record, const msgpack_object *map, void *out, const Extras *extras,
                          Refusal *refusal) {
    if (!is_container(map, MSGPACK_OBJECT_MAP))
        return decode_mismatch(record->or_name ? "a name or a map" : "a map", map, refusal);
    uint64_t seen = 0, given = 0, variant = 0;
    for (uint32_t i = 0; i < object_count(map); i++) {
        const msgpack_object_kv *entry = &map->via.map.ptr[i];
        if (!object_is_text(&entry->key))
            return refuse(refusal, REFUSED_INVALID, NULL, "the names of fields must be text");
        Text key = object_text(&entry->key);
        uint32_t index = find_field(record, key);
        uint32_t end = record->field_count + extras->count;
        bool is_extra = index == record->field_count;
        while (is_extra && index < end && !is_field(field_at(record, index), key)) index++;
        if (index == end) return refuse_unknown_field(record, key, extras->count, refusal);
        const SchemaField *field = field_at(record, index);
        if (seen >> index & 1) return refuse(refusal, REFUSED_INVALID, field->name.data, "is given twice");
        seen |= UINT64_C(1) << index;
        if (entry->val.type == MSGPACK_OBJECT_NIL) {
            if (out && !is_extra) value_of(field, out)->cleared = true;
            continue;
        }

        Value unwanted, *value = is_extra ? extras->values[index - record->field_count]
                                 : out    ? value_of(field, out)
                                          : &unwanted;
        *value = (Value){.object = &entry->val, .given = true};
        bool sound = is_nested(field->type) ? schema_check(field->type, &entry->val, refusal)
                                            : decode_leaf(field->type, &entry->val, value, refusal);
        if (!sound) return refusal_within(refusal, field->name.data);
        given |= UINT64_C(1) << index;
        if (index == 0 && field->type->kind == KIND_CHOICE) variant = value->integer;
    }
    return check_presence(record, given, variant, refusal);
}

bool schema_check(const SchemaType *type, const msgpack_object *value, Refusal *refusal) {
    Value unwanted;
    if (type->or_nil && value->type == MSGPACK_OBJECT_NIL) return true;
    if (type->or_name && object_is_text(value)) return decode_name(value, &unwanted.text, refusal);
    switch (type->kind) {
    case KIND_RECORD: return decode_record(type, value, NULL, &(const Extras){0}, refusal);
    case KIND_LIST: return check_list(type, value, refusal);
    case KIND_TABLE: return check_table(type, value, refusal);
    default: return decode_leaf(type, value, &unwanted, refusal);
    }
}

bool schema_decode(const SchemaMethod *method, const msgpack_object *params, void *out, Value *world, Terms *terms,
                   Refusal *refusal) {
    static const msgpack_object empty = {.type = MSGPACK_OBJECT_MAP};
    *world = *schema_world_field.fallback;
    terms->at_tick.given = terms->if_revision.given = false;
    fill_defaults(method->params, out);
    if (!params || params->type == MSGPACK_OBJECT_NIL) params = &empty;
    if (!is_container(params, MSGPACK_OBJECT_MAP))
        return refuse(refusal, REFUSED_BAD_REQUEST, NULL, "the params must be one map");
    Extras extras = {method_extra_fields(method), {world, &terms->at_tick, &terms->if_revision}};
    return decode_record(method->params, params, out, &extras, refusal);
}

void schema_read(const SchemaType *record, const msgpack_object *value, void *out) {
    Refusal never;
    fill_defaults(record, out);
    for (uint32_t i = 0; i < object_count(value); i++) {
        const msgpack_object_kv *entry = &value->via.map.ptr[i];
        const SchemaField *field = &record->fields[find_field(record, object_text(&entry->key))];
        Value *read = value_of(field, out);
        read->cleared = entry->val.type == MSGPACK_OBJECT_NIL;
        if (!read->cleared) read->given = decode_leaf(field->type, &entry->val, read, &never);
    }
}
