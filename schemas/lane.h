// The layout of a lane: a connection's two byte streams, in shared memory. docs/lane.md gives the rules for using one.
//
//     LaneHeader | the ring of requests | the ring of replies
//
// A later release may append fields and move the rings. LANE_VERSION changes only if an older client would go wrong.
#pragma once

#include <assert.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#define LANE_MAGIC "ATOLLANE"

// MessagePack never uses this byte. The first that a side sends on the socket moves its stream to the lane, and each
// later one wakes the other side.
#define LANE_BELL '\xc1'

enum { LANE_VERSION = 1 };

enum {
    LANE_FOR_BYTES = 1, // until the other side has written
    LANE_FOR_ROOM = 2,  // until it has read
};

// What one side tells the other. Words that change at different times are two cache lines apart. Counts wrap.
typedef struct {
    _Atomic uint32_t written;     // bytes, to its own ring; the next goes at `written % capacity`
    _Atomic uint32_t descriptors; // that it has sent on the socket, each ahead of its reply
    uint8_t after_written[120];
    _Atomic uint32_t read; // bytes, from the other ring
    uint8_t after_read[124];
    _Atomic uint32_t waits; // what it sleeps for, or 0; the other side clears this, and sends a bell
    _Atomic uint32_t core;  // 1 + the processor that it last ran on, or 0
    uint8_t after_waits[120];
} LaneSide;

typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t header_size; // of this record
    uint64_t file_size;
    uint32_t capacity; // bytes in each ring; a power of two
    uint32_t requests_offset;
    uint32_t replies_offset;
    uint8_t reserved[92];
    LaneSide client, daemon;
} LaneHeader;

static_assert(sizeof(LaneSide) == 384 && offsetof(LaneSide, descriptors) == 4 && offsetof(LaneSide, read) == 128 &&
                  offsetof(LaneSide, waits) == 256 && offsetof(LaneSide, core) == 260,
              "the layout is public");
static_assert(sizeof(LaneHeader) == 896 && offsetof(LaneHeader, version) == 8 &&
                  offsetof(LaneHeader, header_size) == 12 && offsetof(LaneHeader, file_size) == 16 &&
                  offsetof(LaneHeader, capacity) == 24 && offsetof(LaneHeader, requests_offset) == 28 &&
                  offsetof(LaneHeader, replies_offset) == 32 && offsetof(LaneHeader, client) == 128 &&
                  offsetof(LaneHeader, daemon) == 512,
              "the layout is public");
