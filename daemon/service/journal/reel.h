// A connection's recording of a world: the records that it has yet to read. It belongs to the loop.
#pragma once

#include "daemon/service/journal/tape.h"

// In the order of schema_recording_state.
typedef enum { REEL_RUNNING, REEL_STOPPED, REEL_DESTROYED, REEL_FULL } ReelState;

typedef struct Reel {
    Spool records;
    uint64_t size; // of all that it has had
    uint64_t hash_every;
    uint64_t tick; // of the world, at the last record
    ReelState state;
    bool stopping;       // it ends with the records that its tape has now
    bool begun;          // its signature has been read
    atomic_uint holders; // its connection, and its tape while it runs
} Reel;

// It gets the records that are collected from now on. For the thread that has the tape.
Reel *reel_attach(Tape *tape, uint64_t hash_every, uint64_t tick);
// Puts these records ahead of those that it has, and takes them over.
void reel_prepend(Reel *reel, Spool *first);
// For its connection, on any thread. NULL is allowed.
void reel_release(void *held);

// Detaches one that its connection has released, for the caller to release in turn. NULL if there is none.
Reel *reels_take_abandoned(Tape *tape);
// Gives a tape's records to its reels, and detaches those that have ended.
void reels_feed(Tape *tape, uint64_t tick, Budget *budget);
// As their world is destroyed.
void reels_end(Tape *tape);

// Packs the next bytes of its file as a bin.
void reel_read(Reel *reel, msgpack_packer *out);
