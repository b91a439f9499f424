#include "daemon/service/scene_arrays.h"

#include "ipc/framing.h"
#include "ipc/token.h"
#include "schemas/packed.h"
#include "schemas/params.h"

enum { FEWEST_NUMBERS = 256, BIN_32 = 0xc6, BIN_HEAD = 5 };

typedef struct {
    const char *at, *end;
    const char *copied;  // what is before this has gone into `out`
    msgpack_sbuffer out; // it does not grow: a list that would overfill it stays a list
} Packing;

// The value of `columns` in the map that begins here, or 0.
static uint64_t columns_of(const char *map) {
    for (uint32_t left = token_read(&map).via.map.size; left > 0; left--) {
        msgpack_object key = token_read(&map);
        token_skip(&map, token_members(&key));
        msgpack_object value = token_read(&map);
        if (object_is_text(&key) && text_equal(object_text(&key), text_of("columns")))
            return value.type == MSGPACK_OBJECT_POSITIVE_INTEGER ? value.via.u64 : 0;
        token_skip(&map, token_members(&value));
    }
    return 0;
}

// Reads `count` numbers, in inner lists of `row` unless that is 0. Returns where they end, or NULL at a fault.
static const char *read_numbers(const SchemaType *type, const char *at, uint64_t count, uint64_t row, char *out) {
    Refusal unwanted;
    for (uint64_t index = 0; index < count;) {
        if (row) {
            msgpack_object inner = token_read(&at);
            if (inner.type != MSGPACK_OBJECT_ARRAY || inner.via.array.size != row) return NULL;
        }
        for (uint64_t end = index + (row ? row : count); index < end; index++) {
            msgpack_object number = token_read(&at);
            if (!packed_read_number(type, &number, out, index, &unwanted)) return NULL;
        }
    }
    return at;
}

// The field's value comes next, within `map`. Returns false, having done nothing, unless it is a long, sound list.
static bool pack_list(Packing *packing, const SchemaType *type, const char *map) {
    const char *items = packing->at;
    msgpack_object list = token_read(&items);
    if (list.type != MSGPACK_OBJECT_ARRAY || list.via.array.size == 0) return false;
    msgpack_object first = token_read(&(const char *){items});
    uint64_t row = first.type == MSGPACK_OBJECT_ARRAY ? first.via.array.size : 0;
    uint64_t count = list.via.array.size * (row ? row : 1), per_item = packed_numbers_per_item(type);
    if (count < FEWEST_NUMBERS || count > (uint64_t)(packing->end - items) || count % per_item != 0) return false;
    if (row && row != (per_item > 1 ? per_item : columns_of(map))) return false;

    msgpack_sbuffer *out = &packing->out;
    size_t kept = (size_t)(packing->at - packing->copied), size = count / per_item * packed_item_size(type);
    size_t start = out->size + kept + BIN_HEAD;
    if (start + size > out->alloc) return false;
    const char *end = read_numbers(type, items, count, row, out->data + start);
    if (!end || start + size + (size_t)(packing->end - end) > out->alloc) return false;
    memcpy(out->data + out->size, packing->copied, kept);
    out->data[start - BIN_HEAD] = (char)BIN_32;
    memcpy(out->data + start - sizeof(uint32_t), &(uint32_t){htobe32((uint32_t)size)}, sizeof(uint32_t));
    out->size = start + size;
    packing->copied = packing->at = end;
    return true;
}

static const SchemaType *field_type(const SchemaType *record, const msgpack_object *key) {
    for (uint32_t i = 0; i < record->field_count && object_is_text(key); i++)
        if (text_equal(record->fields[i].name, object_text(key))) return record->fields[i].type;
    return NULL;
}

static bool is_long_array(const SchemaType *type) {
    return type->kind == KIND_POINTS || type->kind == KIND_INDICES || type->kind == KIND_FLOATS ||
           type->kind == KIND_BYTES;
}

// It follows the schema, so that nothing in `user_data` is taken for a shape. `type` is NULL for an unknown field.
static void walk(Packing *packing, const SchemaType *type) {
    const char *start = packing->at;
    msgpack_object value = token_read(&packing->at);
    SchemaKind kind = type ? type->kind : KIND_ANY;
    if (kind == KIND_LIST && value.type == MSGPACK_OBJECT_ARRAY) {
        for (uint32_t i = 0; i < value.via.array.size; i++) walk(packing, type->item);
    } else if ((kind == KIND_RECORD || kind == KIND_TABLE) && value.type == MSGPACK_OBJECT_MAP) {
        for (uint32_t i = 0; i < value.via.map.size; i++) {
            msgpack_object key = token_read(&packing->at);
            token_skip(&packing->at, token_members(&key));
            const SchemaType *member = kind == KIND_TABLE ? type->item : field_type(type, &key);
            if (!member || !is_long_array(member) || !pack_list(packing, member, start)) walk(packing, member);
        }
    } else {
        token_skip(&packing->at, token_members(&value));
    }
}

// A small integer grows from one byte to four, which must not take a scene over the limit of a message.
static size_t room_for(size_t size) {
    size_t grown = sizeof(uint32_t) * size, safe = FRAMING_DEFAULT_LIMITS.bytes / 2;
    return grown < safe ? grown : size > safe ? size : safe;
}

void scene_pack_arrays(msgpack_sbuffer *scene) {
    const char *start = scene->data;
    size_t room = room_for(scene->size);
    Packing packing = {start, start + scene->size, start, {.data = malloc(room), .alloc = room}};
    if (packing.out.data) walk(&packing, &schema_scene);
    if (packing.copied == start) {
        free(packing.out.data);
        return;
    }
    size_t rest = (size_t)(packing.end - packing.copied);
    memcpy(packing.out.data + packing.out.size, packing.copied, rest);
    packing.out.size += rest;
    free(scene->data);
    *scene = packing.out;
}
