// Where MessagePack is unpacked.
#pragma once

#include <msgpack.h>

// It never returns NULL. The zone is for msgpack_zone_free.
msgpack_zone *zone_create(void);
