// The records of journals, checkpoints and recordings. Each is a MessagePack list: its kind's name, then its values.
#pragma once

#include "daemon/service/budget.h"
#include "daemon/service/journal/spool.h"
#include "schemas/pack.h"

typedef enum {
    // About a file.
    RECORD_BEGIN, // what the file is, the engine's version, the last part before it
    RECORD_PART,  // a world's key, the part's number; that world's records follow
    RECORD_ERA,   // the highest that any epoch or revision has reached
    RECORD_END,
    // About a world.
    RECORD_WORLD,    // its name, whether it is paused, its pace, its snapshot file
    RECORD_SNAPSHOT, // a name, max_pairs, a snapshot file
    RECORD_CALL,     // a method, its params
    RECORD_EDIT,     // that does nothing but outdate `if_revision`
    RECORD_QUEUE,    // a tick, a guard, the call's bytes
    RECORD_DUE,      // the number of a command that leaves the queue; if it was done, its call follows
    RECORD_TICK,     // the tick that a step reached
    RECORD_HASH,
    RECORD_DESTROY,
    RECORD_BUILD, // a pending soft body's id; why it was refused, or no bytes if it was built
    RECORD_KINDS,
} RecordKind;

typedef struct {
    RecordKind kind;
    const msgpack_object *values; // they have the types that its kind has
    size_t size;                  // in bytes
} Record;

const char *record_name(RecordKind kind);

// Begins a record. Its values are to follow, through the packer that this returns.
msgpack_packer record_start(Spool *spool, RecordKind kind);
// A whole one, whose only value is an integer.
void record_integer(Spool *spool, RecordKind kind, uint64_t value);
void record_part(Spool *spool, uint64_t key, uint64_t number);
// `what` is "journal", "checkpoint" or "recording".
void record_file_begin(Spool *spool, const char *what, uint64_t last_part);
// It takes over the file.
void record_snapshot(Spool *spool, Text name, uint32_t max_pairs, msgpack_sbuffer *file);
// A last value, of bytes that it takes over.
void record_adopt_bytes(Spool *spool, msgpack_sbuffer *bytes);

typedef enum { READ_WHOLE, READ_CUT, READ_REFUSED } RecordStatus;

// Reads the first of some untrusted records. It lasts as long as the bytes and the zone. `budget` may be NULL.
RecordStatus record_read(Record *record, const char *bytes, size_t size, msgpack_zone *zone, Budget *budget,
                         Refusal *refusal);

static inline uint64_t record_number(const Record *record, uint32_t index) {
    return record->values[index].via.u64;
}

static inline Text record_text(const Record *record, uint32_t index) {
    return object_text(&record->values[index]);
}
