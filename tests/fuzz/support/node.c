#include "tests/fuzz/support/node.h"

#include "daemon/service/output.h"
#include "ipc/json.h"
#include "ipc/message.h"
#include "tests/fuzz/support/fuzz.h"

void *zone_allocate(msgpack_zone *zone, size_t count, size_t size) {
    // A zone keeps its alignment only for sizes that do.
    size_t bytes = (count * size / sizeof(Node) + 1) * sizeof(Node);
    void *memory = msgpack_zone_malloc(zone, bytes);
    if (!memory) abort();
    return memset(memory, 0, bytes);
}

void list_insert(msgpack_zone *zone, Node *list, uint32_t index, Node item) {
    msgpack_object_array old = list->via.array;
    Node *items = zone_allocate(zone, old.size + 1, sizeof *items);
    for (uint32_t i = 0; i < old.size; i++) items[i + (i >= index)] = old.ptr[i];
    items[index] = item;
    list->via.array = (msgpack_object_array){old.size + 1, items};
}

void list_add(msgpack_zone *zone, Node *list, Node item) {
    list_insert(zone, list, list->via.array.size, item);
}

void map_put(msgpack_zone *zone, Node *map, const char *key, Node value) {
    msgpack_object_map old = map->via.map;
    msgpack_object_kv *entries = zone_allocate(zone, old.size + 1, sizeof *entries);
    uint32_t count = 0;
    for (uint32_t i = 0; i < old.size; i++)
        if (!message_equals(&old.ptr[i].key, key)) entries[count++] = old.ptr[i];
    entries[count++] = (msgpack_object_kv){node_string(key), value};
    map->via.map = (msgpack_object_map){count, entries};
}

void node_remove(Node *node, uint32_t index) {
    if (node->type == MSGPACK_OBJECT_MAP) {
        msgpack_object_kv *entry = node->via.map.ptr + index;
        memmove(entry, entry + 1, (--node->via.map.size - index) * sizeof *entry);
    } else {
        Node *item = node->via.array.ptr + index;
        memmove(item, item + 1, (--node->via.array.size - index) * sizeof *item);
    }
}

Node node_decode(msgpack_zone *zone, const char *bytes, size_t size) {
    Node node = {0};
    if (size == 0) return node;
    char *copy = memcpy(zone_allocate(zone, size, 1), bytes, size);
    return message_decode(copy, size, zone, &node) == FRAMING_COMPLETE ? node : (Node){0};
}

Node node_parse(msgpack_zone *zone, const char *json, size_t size) {
    msgpack_sbuffer bytes = {0};
    json_to_msgpack(json, size, &bytes, &(JsonError){0});
    Node node = node_decode(zone, bytes.data, bytes.size);
    msgpack_sbuffer_destroy(&bytes);
    return node;
}

Node node_read(msgpack_zone *zone, const char *path) {
    msgpack_sbuffer json = fuzz_read_file(path);
    Node node = node_parse(zone, json.data, json.size);
    msgpack_sbuffer_destroy(&json);
    if (node.type == MSGPACK_OBJECT_NIL) fuzz_fail("%s is not JSON", path);
    return node;
}

Node node_of(msgpack_zone *zone, const char *json) {
    size_t size = strlen(json);
    char *text = zone_allocate(zone, size, 1);
    for (size_t i = 0; i < size; i++) text[i] = (char)(json[i] == '\'' ? '"' : json[i]);
    Node node = node_parse(zone, text, size);
    if (node.type == MSGPACK_OBJECT_NIL) fuzz_fail("this is not JSON: %s", json);
    return node;
}

void node_encode(msgpack_sbuffer *out, Node node) {
    msgpack_packer packer = output_packer(out);
    msgpack_pack_object(&packer, node);
}

Node node_copy(msgpack_zone *zone, Node node) {
    msgpack_sbuffer bytes = {0};
    node_encode(&bytes, node);
    Node copy = node_decode(zone, bytes.data, bytes.size);
    msgpack_sbuffer_destroy(&bytes);
    return copy;
}
