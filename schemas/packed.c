#include "schemas/packed.h"

#include "schemas/base64.h"
#include "schemas/decode.h"

#include <inttypes.h>
#include <stdio.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "packed arrays are copied as they are");

static bool holds_triples(const SchemaType *type) {
    return type->kind == KIND_POINTS || type->kind == KIND_INDICES;
}

static bool holds_floats(const SchemaType *type) {
    return type->kind == KIND_POINTS || type->kind == KIND_FLOATS;
}

uint32_t packed_numbers_per_item(const SchemaType *type) {
    return holds_triples(type) ? 3 : 1;
}

size_t packed_item_size(const SchemaType *type) {
    return type->kind == KIND_BYTES ? 1 : packed_numbers_per_item(type) * sizeof(uint32_t);
}

static bool is_nested(const msgpack_object *value) {
    return value->type == MSGPACK_OBJECT_ARRAY && value->via.array.size > 0 &&
           value->via.array.ptr[0].type == MSGPACK_OBJECT_ARRAY;
}

uint32_t packed_row_length(const msgpack_object *value) {
    return is_nested(value) ? value->via.array.ptr[0].via.array.size : 0;
}

static uint32_t inner_length(const SchemaType *type, const msgpack_object *list) {
    return holds_triples(type) ? 3 : packed_row_length(list);
}

// In numbers for a list, and otherwise in bytes.
typedef struct {
    uint64_t whole, item;
} Length;

static Length length_of(const SchemaType *type, const msgpack_object *value) {
    if (value->type == MSGPACK_OBJECT_ARRAY)
        return (Length){(uint64_t)value->via.array.size * (is_nested(value) ? inner_length(type, value) : 1),
                        packed_numbers_per_item(type)};
    Text text = object_text(value);
    return (Length){value->type == MSGPACK_OBJECT_BIN ? text.size : base64_size(text.data, text.size),
                    packed_item_size(type)};
}

uint32_t packed_count(const SchemaType *type, const msgpack_object *value) {
    Length length = length_of(type, value);
    return (uint32_t)(length.whole / length.item);
}

bool packed_check(const SchemaType *type, const msgpack_object *value, Refusal *refusal) {
    bool list = value->type == MSGPACK_OBJECT_ARRAY, bytes = value->type == MSGPACK_OBJECT_BIN;
    if (!list && !bytes && value->type != MSGPACK_OBJECT_STR)
        return decode_mismatch("a list, bytes or base64", value, refusal);
    Length length = length_of(type, value);
    if (length.whole % length.item != 0)
        return refuse(refusal, REFUSED_INVALID, NULL,
                      "must hold whole %s%s, but %" PRIu64 " %s is no multiple of %" PRIu64,
                      holds_triples(type) ? "triples of " : "", holds_floats(type) ? "float32" : "uint32", length.whole,
                      list    ? "numbers"
                      : bytes ? "bytes"
                              : "bytes in base64",
                      length.item);
    uint64_t count = length.whole / length.item;
    uint32_t most = type->most ? type->most : UINT32_MAX;
    return count <= most || refuse(refusal, REFUSED_LIMIT, NULL, "may have at most %u %s, not %" PRIu64, most,
                                   holds_triples(type) ? "triples" : "numbers", count);
}

static bool read_whole_number(const SchemaType *type, const msgpack_object *value, uint64_t *number, Refusal *refusal) {
    double widest = type->kind == KIND_BYTES ? UINT8_MAX : UINT32_MAX;
    SchemaType range = {KIND_INTEGER, .high = type->high != 0 ? type->high : widest};
    if (range.high != 1 || value->type != MSGPACK_OBJECT_BOOLEAN) return decode_integer(&range, value, number, refusal);
    *number = value->via.boolean;
    return true;
}

bool packed_read_number(const SchemaType *type, const msgpack_object *value, void *out, size_t at, Refusal *refusal) {
    double number = 0;
    uint64_t whole = 0;
    if (!(holds_floats(type) ? decode_number(type, value, &number, refusal)
                             : read_whole_number(type, value, &whole, refusal)))
        return false;
    if (holds_floats(type))
        memcpy((char *)out + at * sizeof(float), &(float){(float)number}, sizeof(float));
    else if (type->kind == KIND_BYTES)
        ((uint8_t *)out)[at] = (uint8_t)whole;
    else
        memcpy((char *)out + at * sizeof(uint32_t), &(uint32_t){(uint32_t)whole}, sizeof(uint32_t));
    return true;
}

static bool read_flat_list(const SchemaType *type, const msgpack_object *list, void *out, Refusal *refusal) {
    for (uint32_t i = 0; i < list->via.array.size; i++)
        if (!packed_read_number(type, &list->via.array.ptr[i], out, i, refusal)) return refusal_at(refusal, i);
    return true;
}

static bool read_nested_list(const SchemaType *type, const msgpack_object *list, void *out, Refusal *refusal) {
    uint32_t length = inner_length(type, list);
    for (uint32_t i = 0; i < list->via.array.size; i++) {
        const msgpack_object *inner = &list->via.array.ptr[i];
        if (inner->type != MSGPACK_OBJECT_ARRAY || inner->via.array.size != length) {
            char wanted[32];
            snprintf(wanted, sizeof wanted, "a list of %u", length);
            return decode_mismatch(wanted, inner, refusal) || refusal_at(refusal, i);
        }
        for (uint32_t k = 0; k < length; k++) {
            if (packed_read_number(type, &inner->via.array.ptr[k], out, (size_t)i * length + k, refusal)) continue;
            if (!holds_triples(type)) refusal_at(refusal, k);
            return refusal_at(refusal, i);
        }
    }
    return true;
}

static bool check_ranges(const SchemaType *type, const void *items, uint32_t count, Refusal *refusal) {
    if (type->kind == KIND_INDICES) return true;
    size_t width = packed_numbers_per_item(type);
    for (size_t i = 0; i < count * width; i++) {
        double number = type->kind == KIND_BYTES ? (float)((const uint8_t *)items)[i] : ((const float *)items)[i];
        if (number >= type->low && number <= type->high) continue;
        if (!decode_in_range(type, number, refusal)) return refusal_at(refusal, (uint32_t)(i / width));
    }
    return true;
}

bool packed_read(const SchemaType *type, const msgpack_object *value, void *out, Refusal *refusal) {
    if (value->type == MSGPACK_OBJECT_ARRAY)
        return (is_nested(value) ? read_nested_list : read_flat_list)(type, value, out, refusal);
    Text text = object_text(value);
    size_t fault = 0;
    if (value->type == MSGPACK_OBJECT_STR && !base64_decode(text.data, text.size, out, &fault))
        return refuse(refusal, REFUSED_INVALID, NULL, "is not base64 on one line: see its byte %zu", fault);
    if (value->type == MSGPACK_OBJECT_BIN && text.size > 0) memcpy(out, text.data, text.size);
    return check_ranges(type, out, packed_count(type, value), refusal);
}
