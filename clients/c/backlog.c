#include "clients/c/backlog.h"

#include <string.h>

bool backlog_add(Backlog *backlog, AtollBytes message) {
    msgpack_sbuffer *bytes = &backlog->bytes;
    if (backlog->taken > bytes->size / 2) {
        bytes->size -= backlog->taken;
        memmove(bytes->data, bytes->data + backlog->taken, bytes->size);
        backlog->taken = 0;
    }
    size_t size_before = bytes->size;
    if (msgpack_sbuffer_write(bytes, (const char *)&message.size, sizeof message.size) == 0 &&
        msgpack_sbuffer_write(bytes, message.data, message.size) == 0)
        return true;
    bytes->size = size_before;
    return false;
}

AtollBytes backlog_take(Backlog *backlog) {
    const char *entry = backlog->bytes.data + backlog->taken;
    AtollBytes message = {.data = entry + sizeof message.size};
    memcpy(&message.size, entry, sizeof message.size);
    backlog->taken += sizeof message.size + message.size;
    return message;
}

void backlog_free(Backlog *backlog) {
    msgpack_sbuffer_destroy(&backlog->bytes);
    *backlog = (Backlog){0};
}
