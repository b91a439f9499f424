#include "schemas/entries.h"

#include "schemas/base64.h"
#include "schemas/decode.h"

enum { MOST_NUMBERS = 4, MOST_BYTES = 24 };

static uint32_t width_of(const SchemaType *type) {
    if (type->kind == KIND_VECTOR || type->kind == KIND_DIRECTION) return 3;
    return type->kind == KIND_ROTATION ? 4 : 1;
}

static uint32_t number_size(const SchemaType *type) {
    return type->kind == KIND_VECTOR || type->kind == KIND_REFERENCE ? 8 : 4;
}

static const char *number_name(const SchemaType *type) {
    if (type->kind == KIND_INTEGER) return "uint32";
    return type->kind == KIND_VECTOR ? "float64" : type->kind == KIND_REFERENCE ? "uint64" : "float32";
}

// Whether a list holds its items' numbers, rather than the items.
static bool is_flat(const Entries *entries) {
    const msgpack_object_array *list = &entries->object->via.array;
    return width_of(entries->type) > 1 && list->size > 0 && list->ptr[0].type != MSGPACK_OBJECT_ARRAY;
}

bool entries_open(Entries *entries, const Value *given, const SchemaType *type, const char *field, Refusal *refusal) {
    const msgpack_object *object = given->given ? given->object : NULL;
    *entries = (Entries){type, object, field, 0};
    if (!object) return true;
    uint32_t width = width_of(type);
    if (object->type == MSGPACK_OBJECT_ARRAY) {
        uint32_t length = object->via.array.size, stride = is_flat(entries) ? width : 1;
        entries->count = length / stride;
        return length % stride == 0 || refuse(refusal, REFUSED_INVALID, field,
                                              "must have %u numbers an entry, but has %u in all", width, length);
    }
    if (object->type != MSGPACK_OBJECT_BIN && object->type != MSGPACK_OBJECT_STR)
        return decode_mismatch("a list, bytes or base64", object, refusal) || refusal_within(refusal, field);
    Text text = object_text(object);
    size_t size = object->type == MSGPACK_OBJECT_BIN ? text.size : base64_size(text.data, text.size);
    uint32_t stride = width * number_size(type);
    entries->count = (uint32_t)(size / stride);
    return size % stride == 0 ||
           refuse(refusal, REFUSED_INVALID, field, "must have %u %s an entry, but %zu bytes is no multiple of %u",
                  width, number_name(type), size, stride);
}

// Decodes only the groups of four letters that hold these bytes.
static bool read_base64(Text text, size_t start, size_t size, unsigned char *out, Refusal *refusal) {
    unsigned char bytes[MOST_BYTES + 6];
    size_t first = start / 3 * 4, end = base64_length(start + size), fault = 0;
    size_t length = (end < text.size ? end : text.size) - first;
    if (!base64_decode(text.data + first, length, bytes, &fault) ||
        base64_size(text.data + first, length) < start % 3 + size)
        return refuse(refusal, REFUSED_INVALID, NULL, "is not base64, at letter %zu", first + fault);
    memcpy(out, bytes + start % 3, size);
    return true;
}

static bool unpack(const Entries *entries, uint32_t index, msgpack_object *numbers, Refusal *refusal) {
    const SchemaType *type = entries->type;
    size_t each = number_size(type), size = width_of(type) * each;
    Text text = object_text(entries->object);
    unsigned char decoded[MOST_BYTES] = {0};
    const unsigned char *bytes = decoded;
    if (entries->object->type == MSGPACK_OBJECT_BIN)
        bytes = (const unsigned char *)text.data + index * size;
    else if (!read_base64(text, index * size, size, decoded, refusal))
        return false;
    for (const unsigned char *end = bytes + size; bytes < end; bytes += each, numbers++) {
        bool is_whole = type->kind == KIND_REFERENCE || type->kind == KIND_INTEGER;
        *numbers = (msgpack_object){.type = is_whole ? MSGPACK_OBJECT_POSITIVE_INTEGER : MSGPACK_OBJECT_FLOAT64};
        if (each == sizeof(float) && !is_whole) {
            float narrow;
            memcpy(&narrow, bytes, sizeof narrow);
            numbers->via.f64 = narrow;
        } else {
            memcpy(&numbers->via, bytes, each);
        }
    }
    return true;
}

bool entries_read(const Entries *entries, uint32_t index, Value *out, Refusal *refusal) {
    const msgpack_object *object = entries->object;
    if (!object) return true;
    if (entries->count == 1) index = 0;
    uint32_t width = width_of(entries->type);
    msgpack_object numbers[MOST_NUMBERS], gathered = {MSGPACK_OBJECT_ARRAY, {.array = {width, numbers}}};
    const msgpack_object *item = &gathered;
    if (object->type != MSGPACK_OBJECT_ARRAY) {
        if (!unpack(entries, index, numbers, refusal)) return entries_blame(entries, index, refusal);
        if (width == 1) item = numbers;
    } else if (is_flat(entries)) {
        gathered.via.array.ptr = &object->via.array.ptr[(size_t)index * width];
    } else {
        item = &object->via.array.ptr[index];
        if (item->type == MSGPACK_OBJECT_NIL && entries->type->kind == KIND_REFERENCE) {
            out->reference = (Reference){0};
            return true;
        }
    }
    return decode_leaf(entries->type, item, out, refusal) || entries_blame(entries, index, refusal);
}

bool entries_blame(const Entries *entries, uint32_t index, Refusal *refusal) {
    return refusal_at(refusal, entries->count == 1 ? 0 : index) || refusal_within(refusal, entries->field);
}
