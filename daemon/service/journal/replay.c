#include "daemon/service/journal/replay.h"

#include "daemon/base/memory.h"
#include "daemon/service/journal/frames.h"
#include "daemon/service/zone.h"
#include "ipc/buffer.h"
#include "ipc/message.h"

// A recording that is cut short is played as far as it goes.
static bool join_frames(msgpack_sbuffer *file, Refusal *refusal) {
    FrameReader reader = {.bytes = file->data, .size = file->size};
    FrameStatus status;
    file->size = 0;
    while ((status = frame_next(&reader)) == FRAME_WHOLE) {
        memmove(file->data + file->size, reader.bytes + reader.start, reader.end - reader.start);
        file->size += reader.end - reader.start;
    }
    if (status == FRAME_FOREIGN) return refuse(refusal, REFUSED_INVALID, NULL, "this is not a recording");
    return status == FRAME_NONE || status == FRAME_TORN || frame_refuse(&reader, status, refusal);
}

static RecordStatus peek(Replay *replay, Record *record, Budget *budget, Refusal *refusal) {
    msgpack_zone_clear(replay->zone);
    return record_read(record, replay->records.data + replay->next, replay->records.size - replay->next, replay->zone,
                       budget, refusal);
}

static bool take(Replay *replay, RecordKind kind, Record *record, Budget *budget, Refusal *refusal) {
    RecordStatus status = peek(replay, record, budget, refusal);
    if (status == READ_CUT) return refuse(refusal, REFUSED_INVALID, NULL, "it is cut short before its first tick");
    if (status != READ_WHOLE) return false;
    replay->next += record->size;
    return (record->kind == kind && (kind != RECORD_BEGIN || message_equals(record->values, "recording"))) ||
           refuse(refusal, REFUSED_INVALID, NULL, "this is not a recording");
}

Replay *replay_open(msgpack_sbuffer *file, Simd simd, const Limits *limits, Budget *budget, Refusal *refusal) {
    Replay *replay = memory_allocate(1, sizeof *replay);
    replay->records = *file;
    *file = (msgpack_sbuffer){0};
    replay->zone = zone_create();
    replay->pool = pool_create(1);
    replay->stepper = stepper_create(replay->pool, simd);
    Record record;
    if (join_frames(&replay->records, refusal) && take(replay, RECORD_BEGIN, &record, budget, refusal) &&
        take(replay, RECORD_WORLD, &record, budget, refusal))
        replay->player = player_create(&record, limits, budget, refusal);
    if (!replay->player) {
        replay_close(replay);
        return NULL;
    }
    replay->agreed = player_tick(replay->player);
    return replay;
}

void replay_close(void *garbage) {
    Replay *replay = garbage;
    if (!replay) return;
    player_destroy(replay->player);
    stepper_destroy(replay->stepper);
    pool_destroy(replay->pool);
    msgpack_zone_free(replay->zone);
    buffer_free(replay->records.data);
    free(replay);
}

static bool play(Replay *replay, const Record *record, Refusal *refusal) {
    if (record->kind == RECORD_HASH && !replay_compares(replay)) {
        replay->next += record->size;
        return true;
    }
    PlayOutcome outcome = player_play(replay->player, record, replay->stepper, refusal);
    if (outcome == PLAY_REFUSED) return false;
    replay->next += record->size;
    replay->ticks += record->kind == RECORD_TICK;
    replay->commands += record->kind == RECORD_CALL;
    if (outcome == PLAY_DIFFERS) {
        replay->difference = *refusal;
        replay->done = replay->differs = true;
    } else if (record->kind == RECORD_HASH) {
        replay->hashes++;
        replay->agreed = player_tick(replay->player);
    }
    return true;
}

bool replay_run(Replay *replay, uint64_t until, int64_t deadline, bool *arrived, Refusal *refusal) {
    *arrived = false;
    while (!replay->done) {
        Record record;
        RecordStatus status = peek(replay, &record, replay->player->host.realm->budget, refusal);
        if (status == READ_REFUSED) return false;
        replay->whole = status == READ_WHOLE && record.kind == RECORD_END;
        replay->done = status == READ_CUT || replay->whole;
        *arrived = player_tick(replay->player) == until && (replay->done || record.kind == RECORD_TICK);
        if (replay->done || *arrived) break;
        if (!play(replay, &record, refusal)) return false;
        if (clock_now() >= deadline) break;
    }
    return true;
}
