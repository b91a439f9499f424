#include "daemon/service/zone.h"

#include "daemon/base/memory.h"

msgpack_zone *zone_create(void) {
    msgpack_zone *zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    if (!zone) memory_run_out(1, MSGPACK_ZONE_CHUNK_SIZE);
    return zone;
}
