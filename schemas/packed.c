#include "schemas/packed.h"

#include "schemas/decode.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "packed arrays are copied as they are");

// A triple is a whole number of base64 groups, so there is never any padding.
enum { TRIPLE_BYTES = 12, TRIPLE_BASE64 = 16 };

static bool is_nested(const msgpack_object *list) {
    return list->via.array.size > 0 && list->via.array.ptr[0].type == MSGPACK_OBJECT_ARRAY;
}

// How many of the value's items, bytes or letters make a triple.
static uint32_t stride_of(const msgpack_object *value) {
    if (value->type == MSGPACK_OBJECT_ARRAY) return is_nested(value) ? 1 : 3;
    return value->type == MSGPACK_OBJECT_BIN ? TRIPLE_BYTES : TRIPLE_BASE64;
}

static uint32_t length_of(const msgpack_object *value) {
    return value->type == MSGPACK_OBJECT_ARRAY ? value->via.array.size : object_text(value).size;
}

uint32_t packed_count(const msgpack_object *value) {
    return length_of(value) / stride_of(value);
}

bool packed_check(const SchemaType *type, const msgpack_object *value, Refusal *refusal) {
    bool list = value->type == MSGPACK_OBJECT_ARRAY, bytes = value->type == MSGPACK_OBJECT_BIN;
    if (!list && !bytes && value->type != MSGPACK_OBJECT_STR)
        return decode_mismatch("a list, bytes or base64", value, refusal);
    if (length_of(value) % stride_of(value) != 0)
        return refuse(refusal, REFUSED_INVALID, NULL, "must hold whole triples of %s, but %u %s is no multiple of %u",
                      type->kind == KIND_POINTS ? "float32" : "uint32", length_of(value),
                      list    ? "numbers"
                      : bytes ? "bytes"
                              : "letters of base64",
                      stride_of(value));
    return type->most == 0 || packed_count(value) <= type->most ||
           refuse(refusal, REFUSED_LIMIT, NULL, "may have at most %u triples, not %u", type->most, packed_count(value));
}

static int base64_digit(char letter) {
    if (letter >= 'A' && letter <= 'Z') return letter - 'A';
    if (letter >= 'a' && letter <= 'z') return letter - 'a' + 26;
    if (letter >= '0' && letter <= '9') return letter - '0' + 52;
    return letter == '+' ? 62 : letter == '/' ? 63 : -1;
}

static bool read_base64(Text text, unsigned char *out, Refusal *refusal) {
    for (uint32_t at = 0; at < text.size; at += 4) {
        uint32_t bits = 0;
        for (uint32_t i = at; i < at + 4; i++) {
            int digit = base64_digit(text.data[i]);
            if (digit < 0) return refuse(refusal, REFUSED_INVALID, NULL, "is not base64 of whole triples, at %u", i);
            bits = bits << 6 | (uint32_t)digit;
        }
        for (int shift = 16; shift >= 0; shift -= 8) *out++ = (unsigned char)(bits >> shift);
    }
    return true;
}

static bool read_number(const SchemaType *type, const msgpack_object *value, void *out, size_t at, Refusal *refusal) {
    static const SchemaType index_range = {KIND_INTEGER, .high = UINT32_MAX};
    double number = 0;
    uint64_t index = 0;
    if (type->kind == KIND_POINTS) {
        if (!decode_number(type, value, &number, refusal)) return false;
        ((float *)out)[at] = (float)number;
    } else {
        if (!decode_integer(&index_range, value, &index, refusal)) return false;
        ((uint32_t *)out)[at] = (uint32_t)index;
    }
    return true;
}

static bool read_list(const SchemaType *type, const msgpack_object *list, void *out, Refusal *refusal) {
    uint32_t width = is_nested(list) ? 3 : 1;
    for (uint32_t i = 0; i < list->via.array.size; i++) {
        const msgpack_object *item = &list->via.array.ptr[i];
        if (width == 3 && (item->type != MSGPACK_OBJECT_ARRAY || item->via.array.size != 3))
            return decode_mismatch("a list of 3", item, refusal) || refusal_at(refusal, i);
        const msgpack_object *numbers = width == 3 ? item->via.array.ptr : item;
        for (uint32_t k = 0; k < width; k++)
            if (!read_number(type, &numbers[k], out, (size_t)i * width + k, refusal)) return refusal_at(refusal, i);
    }
    return true;
}

bool packed_read(const SchemaType *type, const msgpack_object *value, void *out, Refusal *refusal) {
    if (value->type == MSGPACK_OBJECT_ARRAY) return read_list(type, value, out, refusal);
    Text text = object_text(value);
    if (value->type == MSGPACK_OBJECT_STR && !read_base64(text, out, refusal)) return false;
    if (value->type == MSGPACK_OBJECT_BIN && text.size > 0) memcpy(out, text.data, text.size);
    for (uint32_t i = 0; type->kind == KIND_POINTS && i < 3 * packed_count(value); i++)
        if (!decode_in_range(type, ((const float *)out)[i], refusal)) return refusal_at(refusal, i / 3);
    return true;
}
