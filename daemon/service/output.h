// Where replies and notifications are packed.
#pragma once

#include <msgpack.h>

// It appends to the buffer, and never fails. A zeroed buffer is empty.
msgpack_packer output_packer(msgpack_sbuffer *buffer);
