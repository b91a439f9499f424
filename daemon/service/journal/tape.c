#include "daemon/service/journal/tape.h"

#include "daemon/service/journal/reel.h"
#include "daemon/service/realm/realm.h"

// The journal has a hash every so many ticks, of a world that takes well under a millisecond to hash.
enum { JOURNAL_HASH_TICKS = 64, JOURNAL_HASH_BODIES = 2000 };

void tape_note_call(Tape *tape, Text method, const msgpack_object *params) {
    if (!tape_runs(tape)) return;
    msgpack_packer out = record_start(&tape->records, RECORD_CALL);
    pack_text(&out, method);
    msgpack_pack_object(&out, params ? *params : (msgpack_object){.type = MSGPACK_OBJECT_NIL});
}

void tape_note_edit(Tape *tape) {
    if (tape_runs(tape)) record_start(&tape->records, RECORD_EDIT);
}

void tape_note_queued(Tape *tape, const Queued *command) {
    if (!tape_runs(tape)) return;
    msgpack_packer out = record_start(&tape->records, RECORD_QUEUE);
    msgpack_pack_uint64(&out, command->tick);
    msgpack_pack_uint64(&out, command->guard);
    msgpack_pack_bin_with_body(&out, command->call->bytes, command->call->size);
}

void tape_note_due(Tape *tape, uint64_t number) {
    if (tape_runs(tape)) record_integer(&tape->records, RECORD_DUE, number);
}

void tape_note_tick(Tape *tape, uint64_t tick) {
    if (tape_runs(tape)) record_integer(&tape->records, RECORD_TICK, tick);
}

void tape_note_build(Tape *tape, uint64_t body, Text reason) {
    if (!tape_runs(tape)) return;
    msgpack_packer out = record_start(&tape->records, RECORD_BUILD);
    msgpack_pack_uint64(&out, body);
    msgpack_pack_bin_with_body(&out, reason.data, reason.size);
}

void tape_note_snapshot(Tape *tape, Text name, uint32_t max_pairs, msgpack_sbuffer *file) {
    if (tape_runs(tape)) record_snapshot(&tape->records, name, max_pairs, file);
}

void tape_check(Realm *realm) {
    Tape *tape = &realm->tape;
    if (!tape_runs(tape)) return;
    WorldCounts counts = world_counts(realm->world);
    bool wanted = tape->kept && counts.tick % JOURNAL_HASH_TICKS == 0 && counts.bodies <= JOURNAL_HASH_BODIES;
    for (uint32_t i = 0; i < tape->reels.count; i++) wanted |= counts.tick % tape->reels.items[i]->hash_every == 0;
    if (wanted) record_integer(&tape->records, RECORD_HASH, realm_hash(realm));
}

void tape_free(Tape *tape) {
    spool_free(&tape->records);
    array_free(&tape->reels);
}
