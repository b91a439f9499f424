#include "ipc/message.h"
#include "tests/fuzz/support/invent.h"

static void change_record(Inventor *inventor, Slot slot, Node *map) {
    Random *random = inventor->random;
    const SchemaType *type = slot.type;
    uint32_t count = object_count(map);
    if (count > 0 && one_in(random, 12)) {
        node_remove(map, random_below(random, count));
        return;
    }
    msgpack_object_kv *entry = count > 0 && !one_in(random, 3) ? &map->via.map.ptr[random_below(random, count)] : NULL;
    for (uint32_t i = 0; entry && i < type->field_count; i++) {
        const SchemaField *field = &type->fields[i];
        if (!message_equals(&entry->key, field->name.data)) continue;
        inventor_change(inventor, slot_within(slot, field->type, field->name.data), &entry->val);
        return;
    }
    if (type->field_count == 0) return;
    const SchemaField *field = &type->fields[random_below(random, type->field_count)];
    if (field_suits(type, field, map)) invent_field(inventor, slot, field, map);
}

static void change_list(Inventor *inventor, Slot item, Node *list) {
    Random *random = inventor->random;
    uint32_t index = random_below(random, object_count(list));
    switch (random_below(random, 10)) {
    case 0: node_remove(list, index); break;
    case 1:
    case 2: list_add(inventor->zone, list, invent(inventor, item)); break;
    default: inventor_change(inventor, item, &list->via.array.ptr[index]);
    }
}

// One number in a vector or a long array.
static void change_number(Inventor *inventor, const SchemaType *type, Node *node) {
    while (node->type == MSGPACK_OBJECT_ARRAY && object_count(node) > 0)
        node = &node->via.array.ptr[random_below(inventor->random, object_count(node))];
    bool whole = type->kind == KIND_INDICES || type->kind == KIND_BYTES;
    SchemaType number = {whole ? KIND_INTEGER : KIND_NUMBER, .low = type->low, .high = type->high};
    *node = invent(inventor, (Slot){.type = &number, .field = ""});
}

void inventor_change(Inventor *inventor, Slot slot, Node *node) {
    Random *random = inventor->random;
    const SchemaType *type = slot.type;
    Slot item = {type->item, slot.field, slot.topic};
    bool is_map = node->type == MSGPACK_OBJECT_MAP, is_list = node->type == MSGPACK_OBJECT_ARRAY;
    bool has_parts = (is_map || is_list) && object_count(node) > 0;
    if (is_map && type->kind == KIND_RECORD && !one_in(random, 16))
        change_record(inventor, slot, node);
    else if (has_parts && is_list && type->kind == KIND_LIST)
        change_list(inventor, item, node);
    else if (has_parts && is_map && type->kind == KIND_TABLE)
        inventor_change(inventor, item, &node->via.map.ptr[random_below(random, object_count(node))].val);
    else if (has_parts && is_list && type->kind >= KIND_VECTOR && type->kind <= KIND_BYTES && one_in(random, 2))
        change_number(inventor, type, node);
    else
        *node = invent(inventor, slot);
}
