// Where replies and notifications are packed.
#pragma once

#include <msgpack.h>

// It appends to the buffer, and never fails. A zeroed buffer is empty.
msgpack_packer output_packer(msgpack_sbuffer *buffer);

// The start of a notification, which its params are to follow.
void output_begin_notification(msgpack_packer *out, const char *method);

// Makes room for so many more bytes, without touching it.
void output_reserve(msgpack_sbuffer *buffer, size_t size);
