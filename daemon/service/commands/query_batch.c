// A batch is cut into pieces, which workers share a round at a time. A piece can stop after any entry and go on in a
// later slice, so that even costly entries keep to the deadline.
#include "daemon/service/commands/query_batch.h"

#include "daemon/base/memory.h"
#include "jobs/clock.h"

#include <pthread.h>

enum {
    PIECE_ENTRIES = 32,
    ROUND_PIECES = 16,         // for each worker
    WORK_BETWEEN_LOOKS = 2000, // at the clock
    ENTRY_WORK = 8,            // of reading an entry, and of writing each of its places
};

// A round waits for any worker that loses its core within a piece, for about this long. So a batch that gives way to
// ticks does without the pool when one is that near.
#define WORKER_ABSENCE (3 * CLOCK_MILLISECOND)

typedef struct {
    QueryTerms terms;
    BatchEntries entries;
    BatchColumns columns;
    bool measure;
    uint32_t piece_count, first_piece; // those before the first are done
    uint8_t *progress;                 // the entries done in each piece
    atomic_uint_fast64_t work;

    // An entry may take no more work than fits before the next tick. One that needs more waits until that has passed.
    uint64_t affordable;
    atomic_bool postponed;
    int64_t resume_time;

    const Call *call;
    pthread_mutex_t refusal_lock;
    uint32_t refused_entry; // the first, or NONE
} Batch;

static void release(void *state) {
    Batch *batch = state;
    terms_free(&batch->terms);
    pthread_mutex_destroy(&batch->refusal_lock);
    free(batch->progress);
    free(batch);
}

static bool begin(Call *call, const QueryParams *params, BatchKind kind) {
    Batch *batch = memory_allocate(1, sizeof *batch);
    call->task.state = batch;
    call->task.release = release;
    pthread_mutex_init(&batch->refusal_lock, NULL);
    if (!terms_read(&batch->terms, call, params) || !batch_entries_open(&batch->entries, kind, params, call->refusal) ||
        !batch_columns_open(&batch->columns, &batch->entries, params, call))
        return false;
    batch->measure = params->details.flag;
    batch->piece_count = (batch->entries.count + PIECE_ENTRIES - 1) / PIECE_ENTRIES;
    batch->progress = memory_allocate(batch->piece_count + 1, 1);
    batch->refused_entry = NONE;
    return true;
}

// What one worker needs for a piece.
typedef struct {
    Batch *batch;
    QueryAnswer answer;
    Entry entry;
    uint64_t work;
} Desk;

static bool is_not_excluded(const void *context, BodyId body, uint64_t collider_user_id) {
    (void)collider_user_id;
    const BodyList *excluded = context;
    for (uint32_t i = 0; i < excluded->count; i++)
        if (excluded->items[i] == body) return false;
    return true;
}

static bool refuse_entry(Batch *batch, uint32_t index, const Refusal *refusal) {
    pthread_mutex_lock(&batch->refusal_lock);
    if (index < batch->refused_entry) {
        batch->refused_entry = index;
        *batch->call->refusal = *refusal;
    }
    pthread_mutex_unlock(&batch->refusal_lock);
    return false;
}

static bool give_up(Batch *batch, uint32_t index) {
    if (batch->affordable < batch->terms.work_limit) {
        atomic_store_explicit(&batch->postponed, true, memory_order_relaxed);
        return false;
    }
    const Entries *parts = batch->entries.parts;
    Refusal refusal;
    terms_refuse_work(&batch->terms, &refusal);
    refusal_at(&refusal, index);
    refusal_within(&refusal, parts[parts[ENTRY_START].object ? ENTRY_START : ENTRY_FRAME].field);
    return refuse_entry(batch, index, &refusal);
}

static bool do_entry(Desk *desk, uint32_t index) {
    Batch *batch = desk->batch;
    const Realm *realm = batch->call->realm;
    Query query;
    Refusal refusal;
    if (!batch_entries_read(&batch->entries, index, realm, &desk->entry, &query, &refusal))
        return refuse_entry(batch, index, &refusal);
    query.shape = batch->terms.shape;
    query.measure = batch->measure;
    QueryFilter filter = batch->terms.filter;
    filter.accepts = desk->entry.excluded.count ? is_not_excluded : NULL;
    filter.context = &desk->entry.excluded;
    bool found = query_run(realm->world, &query, &filter, &desk->answer);
    if (desk->answer.gave_up) return give_up(batch, index);
    batch_columns_write(&batch->columns, batch->call, index, found, &desk->answer);
    desk->work += desk->answer.work + (uint64_t)ENTRY_WORK * (1 + batch->columns.width + desk->entry.excluded.count);
    return true;
}

static uint32_t piece_length(const Batch *batch, uint32_t piece) {
    uint32_t left = batch->entries.count - piece * PIECE_ENTRIES;
    return left < PIECE_ENTRIES ? left : PIECE_ENTRIES;
}

// The round's first piece does an entry whatever the time, so that every slice gets somewhere.
static void do_piece(void *context, uint32_t in_round, uint32_t end, uint32_t worker) {
    (void)end, (void)worker;
    Batch *batch = context;
    uint32_t piece = batch->first_piece + in_round, done = batch->progress[piece];
    if (in_round > 0 && clock_now() >= batch->call->deadline) return;
    QueryHit liquid, hits[MAX_ENTRY_OVERLAPS + 1];
    Desk desk = {batch, .answer = batch_columns_room(&batch->columns, batch->entries.kind)};
    desk.answer.hits.items = hits;
    desk.answer.liquids.items = &liquid;
    desk.answer.work_limit = batch->affordable;
    for (uint64_t looked = 0; done < piece_length(batch, piece) && do_entry(&desk, piece * PIECE_ENTRIES + done);) {
        done++;
        if (desk.work - looked < WORK_BETWEEN_LOOKS) continue;
        looked = desk.work;
        if (clock_now() >= batch->call->deadline) break;
    }
    batch->progress[piece] = (uint8_t)done;
    array_free(&desk.entry.excluded);
    // This and `postponed` are read after the pool's barrier.
    atomic_fetch_add_explicit(&batch->work, desk.work, memory_order_relaxed);
}

static void do_round(Batch *batch, Pool *pool) {
    uint32_t most = pool ? ROUND_PIECES * pool_threads(pool) : 1, left = batch->piece_count - batch->first_piece;
    if (pool)
        pool_for(pool, left < most ? left : most, 1, do_piece, batch);
    else
        do_piece(batch, 0, 1, 0);
    while (batch->first_piece < batch->piece_count &&
           batch->progress[batch->first_piece] == piece_length(batch, batch->first_piece))
        batch->first_piece++;
}

static bool do_slice(Batch *batch, Call *call) {
    uint64_t limit = batch->terms.work_limit;
    if (batch->resume_time > clock_now()) return call_again(call);
    batch->affordable = batch->resume_time ? limit : call_affords(call, WORK_NANOSECONDS, limit);
    batch->resume_time = 0;
    batch->call = call;
    batch->columns.tick = world_counts(call->realm->world).tick;
    Pool *pool = call_affords(call, WORKER_ABSENCE, 1) ? call->pool : NULL;
    while (batch->first_piece < batch->piece_count) {
        do_round(batch, pool);
        if (batch->refused_entry != NONE) return false;
        if (atomic_load_explicit(&batch->work, memory_order_relaxed) > BATCH_WORK)
            return refuse(call->refusal, REFUSED_LIMIT, NULL,
                          "the batch would take more than %d units of work: split it", BATCH_WORK);
        if (atomic_exchange_explicit(&batch->postponed, false, memory_order_relaxed))
            batch->resume_time = call->deadline + (int64_t)batch->affordable * WORK_NANOSECONDS;
        bool must_stop = batch->resume_time || clock_now() >= call->deadline;
        if (must_stop && batch->first_piece < batch->piece_count) return call_again(call);
    }
    batch_columns_close(&batch->columns, call);
    return true;
}

static bool run(Call *call, const QueryParams *params, BatchKind kind) {
    return (call->task.state || begin(call, params, kind)) && do_slice(call->task.state, call);
}

bool query_rays_command(Call *call, const void *params) {
    return run(call, params, BATCH_RAYS);
}

bool query_sweeps_command(Call *call, const void *params) {
    return run(call, params, BATCH_SWEEPS);
}

bool query_overlaps_command(Call *call, const void *params) {
    return run(call, params, BATCH_OVERLAPS);
}

bool query_sights_command(Call *call, const void *params) {
    return run(call, params, BATCH_SIGHTS);
}
