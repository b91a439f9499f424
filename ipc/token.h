// Reads MessagePack a value at a time, without allocating. The bytes must have passed framing_scan: nothing is checked.
#pragma once

#include <endian.h>
#include <msgpack.h>
#include <string.h>

static inline uint64_t token_unsigned(const char **at, size_t width) {
    uint64_t big = 0;
    memcpy((char *)&big + sizeof big - width, *at, width);
    *at += width;
    return be64toh(big);
}

static inline msgpack_object token_integer(int64_t number) {
    return (msgpack_object){number < 0 ? MSGPACK_OBJECT_NEGATIVE_INTEGER : MSGPACK_OBJECT_POSITIVE_INTEGER,
                            .via.i64 = number};
}

static inline msgpack_object token_float(const char **at) {
    union {
        uint32_t bits;
        float number;
    } read = {(uint32_t)token_unsigned(at, sizeof read)};
    return (msgpack_object){MSGPACK_OBJECT_FLOAT32, .via.f64 = read.number};
}

static inline msgpack_object token_bytes(const char **at, msgpack_object_type type, uint64_t length) {
    const char *start = *at;
    uint32_t size = (uint32_t)length;
    *at += length + (type == MSGPACK_OBJECT_EXT);
    if (type == MSGPACK_OBJECT_EXT) return (msgpack_object){type, .via.ext = {(int8_t)*start, size, start + 1}};
    if (type == MSGPACK_OBJECT_BIN) return (msgpack_object){type, .via.bin = {size, start}};
    return (msgpack_object){type, .via.str = {size, start}};
}

static inline msgpack_object token_array(uint64_t count) {
    return (msgpack_object){MSGPACK_OBJECT_ARRAY, .via.array.size = (uint32_t)count};
}

static inline msgpack_object token_map(uint64_t count) {
    return (msgpack_object){MSGPACK_OBJECT_MAP, .via.map.size = (uint32_t)count};
}

// Moves past one value. Of an array or a map it reads only the size, and the members come next.
__attribute__((always_inline)) static inline msgpack_object token_read(const char **at) {
    uint8_t first = (uint8_t)token_unsigned(at, 1);
    if (first < 0x80 || first >= 0xe0) return token_integer((int8_t)first);
    if (first < 0x90) return token_map(first & 0x0f);
    if (first < 0xa0) return token_array(first & 0x0f);
    if (first < 0xc0) return token_bytes(at, MSGPACK_OBJECT_STR, first & 0x1f);
    switch (first) {
    case 0xc0: return (msgpack_object){.type = MSGPACK_OBJECT_NIL};
    case 0xc2:
    case 0xc3: return (msgpack_object){MSGPACK_OBJECT_BOOLEAN, .via.boolean = first & 1};
    case 0xc4:
    case 0xc5:
    case 0xc6: return token_bytes(at, MSGPACK_OBJECT_BIN, token_unsigned(at, 1U << (first - 0xc4)));
    case 0xc7:
    case 0xc8:
    case 0xc9: return token_bytes(at, MSGPACK_OBJECT_EXT, token_unsigned(at, 1U << (first - 0xc7)));
    case 0xca: return token_float(at);
    case 0xcb: return (msgpack_object){MSGPACK_OBJECT_FLOAT64, .via.u64 = token_unsigned(at, 8)};
    case 0xcc: return token_integer((int64_t)token_unsigned(at, 1));
    case 0xcd: return token_integer((int64_t)token_unsigned(at, 2));
    case 0xce: return token_integer((int64_t)token_unsigned(at, 4));
    case 0xcf: return (msgpack_object){MSGPACK_OBJECT_POSITIVE_INTEGER, .via.u64 = token_unsigned(at, 8)};
    case 0xd0: return token_integer((int8_t)token_unsigned(at, 1));
    case 0xd1: return token_integer((int16_t)token_unsigned(at, 2));
    case 0xd2: return token_integer((int32_t)token_unsigned(at, 4));
    case 0xd3: return token_integer((int64_t)token_unsigned(at, 8));
    case 0xd9:
    case 0xda:
    case 0xdb: return token_bytes(at, MSGPACK_OBJECT_STR, token_unsigned(at, 1U << (first - 0xd9)));
    case 0xdc: return token_array(token_unsigned(at, 2));
    case 0xdd: return token_array(token_unsigned(at, 4));
    case 0xde: return token_map(token_unsigned(at, 2));
    case 0xdf: return token_map(token_unsigned(at, 4));
    default: return token_bytes(at, MSGPACK_OBJECT_EXT, 1U << (first - 0xd4));
    }
}

// The values that follow as its members, keys included.
static inline uint64_t token_members(const msgpack_object *token) {
    if (token->type == MSGPACK_OBJECT_ARRAY) return token->via.array.size;
    return token->type == MSGPACK_OBJECT_MAP ? 2 * (uint64_t)token->via.map.size : 0;
}

// Moves past so many values, with all that is in them.
static inline void token_skip(const char **at, uint64_t count) {
    for (; count > 0; count--) {
        msgpack_object token = token_read(at);
        count += token_members(&token);
    }
}
