#include "daemon/service/journal/reel.h"

#include "daemon/base/memory.h"
#include "daemon/service/journal/frames.h"
#include "schemas/params_recording.h"

Reel *reel_attach(Tape *tape, uint64_t hash_every, uint64_t tick) {
    Reel *reel = memory_allocate(1, sizeof *reel);
    *reel = (Reel){.hash_every = hash_every, .tick = tick, .holders = 2};
    array_push(&tape->reels, reel);
    return reel;
}

void reel_prepend(Reel *reel, Spool *first) {
    reel->size += spool_size(first);
    spool_append(first, &reel->records);
    spool_free(&reel->records);
    reel->records = *first;
    *first = (Spool){0};
}

void reel_release(void *held) {
    Reel *reel = held;
    if (!reel || atomic_fetch_sub(&reel->holders, 1) > 1) return;
    spool_free(&reel->records);
    free(reel);
}

static void detach(Tape *tape, uint32_t index, ReelState state) {
    Reel *reel = tape->reels.items[index];
    array_remove(&tape->reels, index);
    reel->state = state;
    record_start(&reel->records, RECORD_END);
    reel_release(reel);
}

// A recording must fit in a connection's file to be replayed, with the heads of its frames.
static bool has_room(const Reel *reel, size_t more, Budget *budget) {
    Refusal refusal;
    return reel->size + more <= MAX_RECORDING_SIZE &&
           (spool_size(&reel->records) <= MAX_RECORDING_CHUNK || budget_check(budget, more, &refusal));
}

Reel *reels_take_abandoned(Tape *tape) {
    for (uint32_t i = 0; i < tape->reels.count; i++) {
        Reel *reel = tape->reels.items[i];
        if (atomic_load(&reel->holders) > 1) continue;
        array_remove(&tape->reels, i);
        return reel;
    }
    return NULL;
}

void reels_feed(Tape *tape, uint64_t tick, Budget *budget) {
    size_t size = spool_size(&tape->records);
    for (uint32_t i = tape->reels.count; i-- > 0;) {
        Reel *reel = tape->reels.items[i];
        if (!has_room(reel, size, budget)) {
            detach(tape, i, REEL_FULL);
            continue;
        }
        spool_append(&reel->records, &tape->records);
        reel->size += size;
        reel->tick = tick;
        if (reel->stopping) detach(tape, i, REEL_STOPPED);
    }
}

void reels_end(Tape *tape) {
    while (tape->reels.count > 0) detach(tape, 0, REEL_DESTROYED);
}

// A recording's frames may end within a record.
void reel_read(Reel *reel, msgpack_packer *out) {
    size_t size = spool_size(&reel->records);
    if (size > MAX_RECORDING_CHUNK) size = MAX_RECORDING_CHUNK;
    size_t signature_size = reel->begun ? 0 : SIGNATURE_SIZE;
    msgpack_pack_bin(out, size ? signature_size + FRAME_HEAD_SIZE + size : 0);
    if (size == 0) return;
    char *bytes = memory_resize(NULL, size, 1);
    spool_read(&reel->records, bytes, size);
    msgpack_pack_bin_body(out, frames_signature().bytes, signature_size);
    msgpack_pack_bin_body(out, frame_head(bytes, size).bytes, FRAME_HEAD_SIZE);
    msgpack_pack_bin_body(out, bytes, size);
    free(bytes);
    reel->begun = true;
    reel->size += FRAME_HEAD_SIZE;
}
