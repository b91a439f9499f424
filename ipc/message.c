#include "ipc/message.h"

#include <string.h>

FramingStatus message_check(const char *bytes, size_t size) {
    Framing framing = {0};
    FramingStatus status = framing_scan(&framing, &FRAMING_DEFAULT_LIMITS, bytes, size);
    if (status == FRAMING_INCOMPLETE) return FRAMING_TRUNCATED;
    if (status != FRAMING_COMPLETE) return status;
    return framing.size < size ? FRAMING_MALFORMED : FRAMING_COMPLETE;
}

FramingStatus message_decode(const char *bytes, size_t size, msgpack_zone *zone, msgpack_object *value) {
    FramingStatus status = message_check(bytes, size);
    if (status != FRAMING_COMPLETE) return status;
    size_t offset = 0;
    return msgpack_unpack(bytes, size, &offset, zone, value) == MSGPACK_UNPACK_SUCCESS ? FRAMING_COMPLETE
                                                                                       : FRAMING_NO_MEMORY;
}

static bool text_of(const msgpack_object *value, msgpack_object_str *text) {
    if (!value) return false;
    if (value->type == MSGPACK_OBJECT_STR) *text = value->via.str;
    if (value->type == MSGPACK_OBJECT_BIN) *text = (msgpack_object_str){value->via.bin.size, value->via.bin.ptr};
    return value->type == MSGPACK_OBJECT_STR || value->type == MSGPACK_OBJECT_BIN;
}

static bool equals(const msgpack_object *value, const char *text, size_t length) {
    msgpack_object_str own;
    return text_of(value, &own) && own.size == length && (length == 0 || memcmp(own.ptr, text, length) == 0);
}

const msgpack_object *message_find(const msgpack_object *map, const char *key) {
    if (!map || map->type != MSGPACK_OBJECT_MAP) return NULL;
    size_t length = strlen(key);
    for (uint32_t index = 0; index < map->via.map.size; index++)
        if (equals(&map->via.map.ptr[index].key, key, length)) return &map->via.map.ptr[index].val;
    return NULL;
}

bool message_equals(const msgpack_object *value, const char *text) {
    return equals(value, text, strlen(text));
}

bool message_number(const msgpack_object *value, double *number) {
    switch (value ? value->type : MSGPACK_OBJECT_NIL) {
    case MSGPACK_OBJECT_POSITIVE_INTEGER: *number = (double)value->via.u64; return true;
    case MSGPACK_OBJECT_NEGATIVE_INTEGER: *number = (double)value->via.i64; return true;
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64: *number = value->via.f64; return true;
    default: return false;
    }
}

bool message_unsigned(const msgpack_object *value, uint64_t *number) {
    if (!value || value->type != MSGPACK_OBJECT_POSITIVE_INTEGER) return false;
    *number = value->via.u64;
    return true;
}

bool message_bool(const msgpack_object *value, bool *truth) {
    if (!value || value->type != MSGPACK_OBJECT_BOOLEAN) return false;
    *truth = value->via.boolean;
    return true;
}

bool message_copy_text(const msgpack_object *value, char *text, size_t size) {
    msgpack_object_str own = {0};
    bool is_text = text_of(value, &own);
    size_t length = own.size;
    if (is_text && length >= size)
        for (length = size - 1; length > 0 && (own.ptr[length] & 0xc0) == 0x80;) length--;
    if (length > 0) memcpy(text, own.ptr, length);
    text[length] = '\0';
    return is_text;
}

void message_pack_string(msgpack_packer *packer, const char *text) {
    message_pack_text(packer, text, strlen(text));
}

void message_pack_text(msgpack_packer *packer, const char *text, size_t length) {
    msgpack_pack_str(packer, length);
    if (length > 0) msgpack_pack_str_body(packer, text, length);
}

void message_pack_bool(msgpack_packer *packer, bool truth) {
    (truth ? msgpack_pack_true : msgpack_pack_false)(packer);
}
