// Copies the parts of a world into a delta, which from then on needs nothing of the world.
#pragma once

#include "daemon/service/replica/delta.h"
#include "daemon/service/replica/stint.h"

// A zeroed Extract is empty.
typedef struct {
    Delta delta; // until extract_write, its bodies may be in any order, and have no names
    Map index_of_shape;
    msgpack_zone *texts;    // names and user data
    Array(Text) body_names; // by structure
    uint32_t rule, surface; // how far the catalog has been copied
    uint64_t bytes;         // of shapes and texts
} Extract;

// Copies the layers, and starts on the rest of the catalog afresh.
void extract_begin_catalog(Extract *extract, const Realm *realm);
// Goes on with what is newer than `edition`. Returns false if the stint ends first.
bool extract_catalog(Extract *extract, const Realm *realm, uint64_t edition, Stint *stint);
// Returns its index.
uint32_t extract_structure(Extract *extract, const Realm *realm, BodyId id, bool keeps_shapes, Stint *stint);

// About how many nanoseconds, and how many bytes of memory, extract_write will take.
uint64_t extract_writing_time(const Extract *extract);
uint64_t extract_writing_room(const Extract *extract);
// Once. Any thread may call these two.
void extract_write(Extract *extract, msgpack_sbuffer *out);
void extract_free(Extract *extract);
