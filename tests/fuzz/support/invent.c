#include "tests/fuzz/support/invent.h"

#include "ipc/message.h"
#include "schemas/base64.h"
#include "schemas/packed.h"

#include <math.h>

// Lists and long arrays mostly have these lengths, so that those which must match do.
enum { USUAL_ITEMS = 2, USUAL_SIDE = 3, USUAL_SAMPLES = USUAL_SIDE * USUAL_SIDE };

static const SchemaType COORDINATE = {KIND_NUMBER, .low = -1e6, .high = 1e6};

#define PICK(random, table) (table)[random_below(random, COUNT_OF(table))]

// Numbers

static double invent_extreme(Random *random, const SchemaType *type) {
    const double extremes[] = {type->low, type->high, type->high / 2, 1e-4, 1e-7, 1e-20, 1e-40, 1e-200, 1e4};
    double number = one_in(random, 2) ? PICK(random, extremes) : pow(10, random_between(random, -6, 7));
    return type->low < 0 && one_in(random, 2) ? -number : number;
}

static double invent_number(Random *random, const SchemaType *type, bool extreme) {
    static const double plain[] = {0, 0, 0, 1, 1, -1, 0.5, 0.5, -0.5, 0.25, 0.1, 2, 8, -8, 30};
    static const double faulty[] = {NAN, INFINITY, -1e38, 1e300};
    if (type->low == 0 && type->high == 0) type = &COORDINATE;
    if (one_in(random, 2000)) return PICK(random, faulty);
    double number = extreme             ? invent_extreme(random, type)
                    : one_in(random, 2) ? PICK(random, plain)
                                        : random_between(random, -3, 3);
    if (!extreme && number < type->low) number = number == 0 ? 1 : -number;
    return fmin(fmax(number, type->low), type->high);
}

static Node invent_numbers(Inventor *inventor, const SchemaType *type, uint32_t count) {
    Node list = NODE_LIST;
    bool extreme = inventor->wild || one_in(inventor->random, 8);
    while (count-- > 0) {
        double number = invent_number(inventor->random, type, extreme && !one_in(inventor->random, 3));
        list_add(inventor->zone, &list, node_number(number));
    }
    return list;
}

static Node invent_interval(Inventor *inventor, const SchemaType *type) {
    Node list = invent_numbers(inventor, type, 2), *ends = list.via.array.ptr;
    double low = fmin(ends[0].via.f64, ends[1].via.f64), high = fmax(ends[0].via.f64, ends[1].via.f64);
    ends[0].via.f64 = low;
    ends[1].via.f64 = high;
    return list;
}

static Node invent_integer(Random *random, const SchemaType *type) {
    uint64_t low = (uint64_t)fmax(type->low, 0),
             high = type->high > 0 && type->high < 0x1p63 ? (uint64_t)type->high : INT64_MAX;
    if (one_in(random, 16))
        return node_integer(one_in(random, 2) ? high : low + random_bits(random) % (high - low + 1));
    uint64_t integer = low + random_below(random, one_in(random, 3) ? 40 : 3);
    return node_integer(integer < high ? integer : high);
}

// Arrays

static uint32_t invent_length(Random *random, uint32_t usual) {
    return one_in(random, 5) ? random_below(random, one_in(random, 8) ? 40 : 2 * usual + 1) : usual;
}

// The same numbers as `bin` or base64, unless that is not a form of theirs.
static Node as_bytes(Inventor *inventor, const SchemaType *type, Node list) {
    Refusal refusal;
    if (!packed_check(type, &list, &refusal)) return list;
    size_t size = packed_count(type, &list) * packed_item_size(type);
    char *bytes = zone_allocate(inventor->zone, size, 1);
    if (!packed_read(type, &list, bytes, &refusal)) return list;
    if (one_in(inventor->random, 2)) return node_bytes(bytes, size);
    char *text = zone_allocate(inventor->zone, base64_length(size) + 1, 1);
    base64_encode(bytes, size, text);
    return node_text((Text){text, (uint32_t)base64_length(size)});
}

static Node invent_long_array(Inventor *inventor, const SchemaType *type) {
    Random *random = inventor->random;
    uint32_t count = invent_length(random, USUAL_SAMPLES) * packed_numbers_per_item(type);
    Node list = NODE_LIST;
    if (type->kind == KIND_POINTS || type->kind == KIND_FLOATS) list = invent_numbers(inventor, type, count);
    while (list.via.array.size < count)
        list_add(inventor->zone, &list,
                 node_integer(random_below(random, type->kind == KIND_BYTES ? 2 : USUAL_SAMPLES)));
    return one_in(random, 3) ? as_bytes(inventor, type, list) : list;
}

static Node invent_list(Inventor *inventor, Slot slot) {
    Node list = NODE_LIST;
    uint32_t most = slot.type->most, usual = most == 3 ? most : USUAL_ITEMS;
    uint32_t count = invent_length(inventor->random, usual);
    // Every record is a chance of a refusal.
    if (slot.type->item->kind == KIND_RECORD) count = one_in(inventor->random, 2) ? 1 : count % 6;
    while (count-- > 0)
        list_add(inventor->zone, &list, invent(inventor, (Slot){slot.type->item, slot.field, slot.topic}));
    return list;
}

static Node invent_table(Inventor *inventor, Slot slot) {
    msgpack_object_kv *entry = zone_allocate(inventor->zone, 1, sizeof *entry);
    entry->key = invent_name(inventor, slot.topic);
    entry->val = invent(inventor, (Slot){slot.type->item, slot.field, slot.topic});
    return (Node){MSGPACK_OBJECT_MAP, .via.map = {1, entry}};
}

static Node invent_anything(Inventor *inventor) {
    static const char *const samples[] = {"[]",
                                          "{}",
                                          "true",
                                          "-1",
                                          "1.5",
                                          "''",
                                          "'x'",
                                          "18446744073709551615",
                                          "[[]]",
                                          "[null]",
                                          "{'k': [1, 2.5, null, {'k': 'v'}]}"};
    return node_of(inventor->zone, PICK(inventor->random, samples));
}

// What the schema leaves untyped is a batch's calls, or a column that its name describes.
static Node invent_untyped(Inventor *inventor, Slot slot) {
    static const SchemaType reference = {.kind = KIND_REFERENCE}, references = {KIND_LIST, .item = &reference},
                            rotation = {.kind = KIND_ROTATION}, vector = {.kind = KIND_VECTOR},
                            number = {KIND_NUMBER, .high = 1e6}, index = {KIND_INTEGER, .high = 20};
    static const struct {
        const char *word;
        const SchemaType *item;
    } columns[] = {{"rotations", &rotation}, {"frames_", &rotation}, {"excludes", &references},
                   {"frames", &reference},   {"joints", &reference}, {"drives", &reference},
                   {"bodies", &reference},   {"origins", &vector},   {"directions", &vector},
                   {"positions", &vector},   {"points", &vector},    {"anchors", &vector},
                   {"particles", &index},    {"vertices", &index},   {"", &number}};
    if (strcmp(slot.field, "calls") == 0) return invent_call(inventor, invent_method(inventor));
    if (one_in(inventor->random, 4)) {
        uint32_t sizes[] = {USUAL_ITEMS, 3 * USUAL_ITEMS, 4 * USUAL_ITEMS};
        Node numbers = invent_numbers(inventor, &COORDINATE, PICK(inventor->random, sizes));
        return one_in(inventor->random, 3)
                   ? numbers
                   : as_bytes(inventor, &(SchemaType){KIND_FLOATS, .most = 64, .low = -1e6, .high = 1e6}, numbers);
    }
    size_t i = 0;
    while (!strstr(slot.field, columns[i].word)) i++;
    return invent_list(inventor, slot_within(slot, &(SchemaType){KIND_LIST, .item = columns[i].item}, slot.field));
}

// Records

bool field_suits(const SchemaType *record, const SchemaField *field, const Node *map) {
    if (!field->variants) return true;
    const SchemaField *first = record->fields;
    for (uint32_t i = 0; first->type->choices[i]; i++)
        if (message_equals(object_find(map, first->name.data), first->type->choices[i]))
            return field->variants >> i & 1;
    return true;
}

void invent_field(Inventor *inventor, Slot record, const SchemaField *field, Node *map) {
    const char *name = field->name.data;
    Node value = invent(inventor, slot_within(record, field->type, name));
    if ((!strcmp(name, "rows") || !strcmp(name, "columns")) && field->type->kind == KIND_INTEGER &&
        !one_in(inventor->random, 8))
        value = node_integer(USUAL_SIDE);
    if (!strcmp(name, "name") && one_in(inventor->random, 2)) {
        char *fresh = zone_allocate(inventor->zone, 2, 1);
        fresh[0] = (char)('a' + random_below(inventor->random, 26));
        value = node_string(fresh);
    }
    map_put(inventor->zone, map, name, value);
}

static Node invent_record(Inventor *inventor, Slot slot) {
    const SchemaType *type = slot.type;
    Node map = NODE_MAP;
    uint32_t odds = 2 + type->field_count / (1 + random_below(inventor->random, 5));
    for (uint32_t i = 0; i < type->field_count; i++) {
        const SchemaField *field = &type->fields[i];
        bool usual = !type->partial && (!strcmp(field->name.data, "shape") || !strcmp(field->name.data, "position"));
        if (field_suits(type, field, &map) &&
            (field->required || one_in(inventor->random, odds) || (usual && !one_in(inventor->random, 4))))
            invent_field(inventor, slot, field, &map);
    }
    return map;
}

static Node invent_choice(Random *random, const SchemaType *type) {
    uint32_t count = 1;
    while (type->choices[count]) count++;
    return node_string(type->choices[random_below(random, count)]);
}

// The commands' target replaces "$KEY" with what a result last had under that key.
static Node invent_echo(Inventor *inventor, const char *field) {
    char *text = zone_allocate(inventor->zone, strlen(field) + 2, 1);
    text[0] = '$';
    memcpy(text + 1, field, strlen(field) + 1);
    return node_string(strcmp(field, "since") == 0 ? "$cursor" : text);
}

Node invent(Inventor *inventor, Slot slot) {
    Random *random = inventor->random;
    const SchemaType *type = slot.type;
    if (one_in(random, 400)) return one_in(random, 2) ? (Node){0} : invent_anything(inventor);
    if (type->or_name && one_in(random, 3)) return invent_name(inventor, slot.topic);
    if (type->or_number && one_in(random, 3)) return node_number(invent_number(random, type, one_in(random, 6)));
    if (type->or_free && one_in(random, 3)) return node_string(one_in(random, 2) ? "free" : "locked");
    switch (type->kind) {
    case KIND_BOOLEAN: return node_flag(!one_in(random, 3));
    case KIND_INTEGER: return invent_integer(random, type);
    case KIND_NUMBER: return node_number(invent_number(random, type, inventor->wild || one_in(random, 5)));
    case KIND_NAME: return invent_name(inventor, slot.topic);
    case KIND_TEXT: return invent_echo(inventor, slot.field);
    case KIND_CHOICE: return invent_choice(random, type);
    case KIND_REFERENCE: return invent_reference(inventor, slot.topic);
    case KIND_VECTOR:
    case KIND_DIRECTION: return invent_numbers(inventor, type, 3);
    case KIND_ROTATION: return invent_numbers(inventor, type, 4);
    case KIND_INTERVAL: return invent_interval(inventor, type);
    case KIND_PAIR: return invent_numbers(inventor, type, 2);
    case KIND_BYTES:
        if (!strcmp(slot.field, "delta") || !strcmp(slot.field, "data") || !strcmp(slot.field, "state") ||
            !strcmp(slot.field, "export"))
            return invent_echo(inventor, slot.field);
        return invent_long_array(inventor, type);
    case KIND_POINTS:
    case KIND_INDICES:
    case KIND_FLOATS: return invent_long_array(inventor, type);
    case KIND_USER_DATA: return invent_anything(inventor);
    case KIND_ANY: return invent_untyped(inventor, slot);
    case KIND_RECORD: return invent_record(inventor, slot);
    case KIND_LIST: return invent_list(inventor, slot);
    case KIND_TABLE: return invent_table(inventor, slot);
    }
    abort();
}

// Calls

// Those with more fields have more to find.
const SchemaMethod *invent_method(Inventor *inventor) {
    for (;;) {
        const SchemaMethod *method = schema_method(random_below(inventor->random, schema_method_count()));
        uint32_t weight = 2 + method->params->field_count + (method->access == ACCESS_READ ? 0 : 3);
        if (random_below(inventor->random, 16) < weight) return method;
    }
}

Node invent_call(Inventor *inventor, const SchemaMethod *method) {
    Slot slot = slot_of_params(method);
    Node call = NODE_LIST, params = invent_record(inventor, slot);
    for (uint32_t i = 0; i < method_extra_fields(method); i++)
        if (one_in(inventor->random, 4U << i * 2)) invent_field(inventor, slot, schema_extra_fields[i], &params);
    list_add(inventor->zone, &call, node_text(method->name));
    list_add(inventor->zone, &call, params);
    return call;
}
