// Making and editing MessagePack values. All that they point to is in a zone.
#pragma once

#include "schemas/schema.h"

typedef msgpack_object Node;

void *zone_allocate(msgpack_zone *zone, size_t count, size_t size);

static inline Node node_flag(bool flag) {
    return (Node){MSGPACK_OBJECT_BOOLEAN, .via.boolean = flag};
}

static inline Node node_integer(uint64_t integer) {
    return (Node){MSGPACK_OBJECT_POSITIVE_INTEGER, .via.u64 = integer};
}

static inline Node node_number(double number) {
    return (Node){MSGPACK_OBJECT_FLOAT64, .via.f64 = number};
}

// These three borrow the bytes.
static inline Node node_text(Text text) {
    return (Node){MSGPACK_OBJECT_STR, .via.str = {text.size, text.data}};
}

static inline Node node_string(const char *string) {
    return node_text(text_of(string));
}

static inline Node node_bytes(const void *bytes, size_t size) {
    return (Node){MSGPACK_OBJECT_BIN, .via.bin = {(uint32_t)size, bytes}};
}

#define NODE_LIST ((Node){.type = MSGPACK_OBJECT_ARRAY})
#define NODE_MAP ((Node){.type = MSGPACK_OBJECT_MAP})

void list_insert(msgpack_zone *zone, Node *list, uint32_t index, Node item);
void list_add(msgpack_zone *zone, Node *list, Node item);
// It replaces any value that the key has.
void map_put(msgpack_zone *zone, Node *map, const char *key, Node value);
// An item of a list, or an entry of a map.
void node_remove(Node *node, uint32_t index);

// Of a copy of the bytes; nil unless they are one value.
Node node_decode(msgpack_zone *zone, const char *bytes, size_t size);
// The same for JSON.
Node node_parse(msgpack_zone *zone, const char *json, size_t size);
// Of a JSON file, relative to the repository.
Node node_read(msgpack_zone *zone, const char *path);
// Of JSON in which ' stands for ".
Node node_of(msgpack_zone *zone, const char *json);

void node_encode(msgpack_sbuffer *out, Node node);
Node node_copy(msgpack_zone *zone, Node node);
