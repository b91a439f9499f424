// The layout of a ring: a world's recent frames, in shared memory. docs/ring.md gives the rules for reading one.
//
//     RingHeader | RingColumn[column_count] | slot 0 | slot 1 | ...
//     a slot:  RingSlot | stamps | column 0 | column 1 | ...
//
// Readers find everything by the offsets in the header, and columns by name. A later release may therefore append
// fields to these records and add columns. RING_VERSION changes only if an older reader would go wrong.
#pragma once

#include <assert.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#define RING_MAGIC "ATOLRING"

enum {
    RING_VERSION = 1,
    RING_BLOCK_ROWS = 64, // the rows that share a stamp
};

typedef enum {
    RING_LIVE = 1,
    RING_SUPERSEDED = 2, // its frames go on in a larger ring: attach again
    RING_CLOSED = 3,     // its world has ended, or the daemon has
} RingState;

typedef enum { RING_U32 = 1, RING_U64 = 2, RING_F32 = 3, RING_F64 = 4, RING_TEXT = 5 } RingType;

typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t header_size; // of this record
    uint64_t file_size;
    uint64_t stream;   // the same in a ring and in all that supersede it, and in no other
    uint32_t capacity; // rows in a slot
    uint32_t slot_count;
    uint64_t slots_offset;
    uint64_t slot_size;
    uint32_t slot_header_size; // of a RingSlot
    uint32_t stamps_offset;    // in a slot. A uint64_t for each block of rows: the last frame that wrote to it.
    uint32_t columns_offset;
    uint32_t column_size; // of a RingColumn
    uint32_t column_count;
    uint8_t reserved[52];

    // Only these change, so they have a cache line to themselves.
    _Atomic uint64_t latest; // the newest whole frame's sequence, or 0; it is in slot `latest % slot_count`
    _Atomic uint32_t signal; // a futex, which changes after `latest` or `state` does
    _Atomic uint32_t state;  // RingState
} RingHeader;

typedef struct {
    char name[32];   // padded with zeros
    uint32_t type;   // RingType
    uint32_t width;  // numbers in a row
    uint64_t offset; // in a slot; a multiple of 64
} RingColumn;

typedef struct {
    uint64_t tick;
    double time;       // simulated seconds
    uint64_t epoch;    // ids mean the same objects within one
    uint64_t revision; // of the world's structure
} RingMoment;

// Of a cosmetic world: the moment of its parent's at which its stand-ins are.
typedef struct {
    uint64_t tick;
    double time;
} RingParent;

typedef struct {
    _Atomic uint64_t sequence; // of the frame that it holds, counted from 1; 0 while it is being written
    RingMoment moment;
    uint32_t count; // rows
    uint32_t reserved;
    RingParent parent;
} RingSlot;

static inline uint32_t ring_type_size(uint32_t type) {
    return type == RING_U64 || type == RING_F64 ? 8 : 4;
}

// A world's ring has a row for each body, in no particular order, and these columns.

typedef enum {
    RING_ID,
    RING_USER_ID,
    RING_POSITION,
    RING_ROTATION,
    RING_VELOCITY,
    RING_ANGULAR_VELOCITY,
    RING_FLAGS,
    RING_BODY_COLUMN_COUNT,
} RingBodyColumn;

static const RingColumn RING_BODY_COLUMNS[RING_BODY_COLUMN_COUNT] = {
    [RING_ID] = {.name = "id", .type = RING_U64, .width = 1},
    [RING_USER_ID] = {.name = "user_id", .type = RING_U64, .width = 1},
    [RING_POSITION] = {.name = "position", .type = RING_F64, .width = 3},
    [RING_ROTATION] = {.name = "rotation", .type = RING_F32, .width = 4},
    [RING_VELOCITY] = {.name = "velocity", .type = RING_F32, .width = 3},
    [RING_ANGULAR_VELOCITY] = {.name = "angular_velocity", .type = RING_F32, .width = 3},
    [RING_FLAGS] = {.name = "flags", .type = RING_U32, .width = 1},
};

enum {
    RING_FLAG_ASLEEP = 1,
    RING_FLAG_TELEPORTED = 2, // in every frame from a teleport to the end of the next tick
    RING_FLAG_DISABLED = 4,
};

// A world's particle ring has the same layout, and its frame n goes with the world's frame n. A soft body's particles
// run on through consecutive rows. Only the first of those has a `count` above 0, and says whose they are.

enum { RING_ROW_PARTICLES = 16 };

typedef enum {
    PARTICLES_COUNT,
    PARTICLES_ID,
    PARTICLES_ROW, // the body's, in the world's frame
    PARTICLES_ORIGIN,
    PARTICLES_OFFSETS, // from the origin, along the world's axes
    PARTICLES_COLUMN_COUNT,
} RingParticleColumn;

static const RingColumn RING_PARTICLE_COLUMNS[PARTICLES_COLUMN_COUNT] = {
    [PARTICLES_COUNT] = {.name = "count", .type = RING_U32, .width = 1},
    [PARTICLES_ID] = {.name = "id", .type = RING_U64, .width = 1},
    [PARTICLES_ROW] = {.name = "row", .type = RING_U32, .width = 1},
    [PARTICLES_ORIGIN] = {.name = "origin", .type = RING_F64, .width = 3},
    [PARTICLES_OFFSETS] = {.name = "offsets", .type = RING_F32, .width = 3 * RING_ROW_PARTICLES},
};

static inline uint32_t ring_particle_rows(uint32_t particles) {
    return particles / RING_ROW_PARTICLES + (particles % RING_ROW_PARTICLES > 0);
}

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a ring is little-endian");
static_assert(ATOMIC_LLONG_LOCK_FREE == 2, "an atomic load must not write");

#define RING_PIN(Type, field, offset) static_assert(offsetof(Type, field) == (offset), "readers rely on this offset")
RING_PIN(RingHeader, version, 8);
RING_PIN(RingHeader, header_size, 12);
RING_PIN(RingHeader, file_size, 16);
RING_PIN(RingHeader, stream, 24);
RING_PIN(RingHeader, capacity, 32);
RING_PIN(RingHeader, slot_count, 36);
RING_PIN(RingHeader, slots_offset, 40);
RING_PIN(RingHeader, slot_size, 48);
RING_PIN(RingHeader, slot_header_size, 56);
RING_PIN(RingHeader, stamps_offset, 60);
RING_PIN(RingHeader, columns_offset, 64);
RING_PIN(RingHeader, column_size, 68);
RING_PIN(RingHeader, column_count, 72);
RING_PIN(RingHeader, latest, 128);
RING_PIN(RingHeader, signal, 136);
RING_PIN(RingHeader, state, 140);
RING_PIN(RingColumn, type, 32);
RING_PIN(RingColumn, width, 36);
RING_PIN(RingColumn, offset, 40);
RING_PIN(RingSlot, moment.tick, 8);
RING_PIN(RingSlot, moment.time, 16);
RING_PIN(RingSlot, moment.epoch, 24);
RING_PIN(RingSlot, moment.revision, 32);
RING_PIN(RingSlot, count, 40);
RING_PIN(RingSlot, parent.tick, 48);
RING_PIN(RingSlot, parent.time, 56);
