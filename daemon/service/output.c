#include "daemon/service/output.h"

#include "daemon/base/memory.h"
#include "ipc/buffer.h"

enum { FIRST_ROOM = 1 << 10 };

static void grow(msgpack_sbuffer *buffer, size_t size) {
    buffer->alloc = buffer->alloc ? buffer->alloc : FIRST_ROOM;
    while (buffer->alloc < size) buffer->alloc *= 2;
    buffer->data = buffer_resize(buffer->data, buffer->alloc);
    if (!buffer->data) memory_run_out(buffer->alloc, 1);
}

void output_reserve(msgpack_sbuffer *buffer, size_t size) {
    if (size > buffer->alloc - buffer->size) grow(buffer, buffer->size + size);
}

static int append(void *context, const char *bytes, size_t size) {
    msgpack_sbuffer *buffer = context;
    output_reserve(buffer, size);
    if (size == 1)
        buffer->data[buffer->size] = *bytes;
    else if (size > 0)
        memcpy(buffer->data + buffer->size, bytes, size);
    buffer->size += size;
    return 0;
}

msgpack_packer output_packer(msgpack_sbuffer *buffer) {
    return (msgpack_packer){buffer, append};
}

void output_begin_notification(msgpack_packer *out, const char *method) {
    enum { RPC_NOTIFICATION = 2 };
    msgpack_pack_array(out, 3);
    msgpack_pack_uint8(out, RPC_NOTIFICATION);
    msgpack_pack_str_with_body(out, method, strlen(method));
    msgpack_pack_array(out, 1);
}
