#include "daemon/service/journal/store.h"

#include "daemon/service/journal/collector.h"
#include "daemon/service/realm/realm_copy.h"

#include <unistd.h>

// A journal of this many bytes brings a checkpoint forward, unless the last one was larger.
enum { LONG_JOURNAL = 64 << 20 };

bool store_keep(Store *store, Host *host, Refusal *refusal) {
    if (!portrait_write_at_once(host, &host->realm->tape.records, refusal)) return false;
    host->key = store->journal.last_part + 1;
    host->realm->tape.kept = true;
    if (host_is_large(host)) host->spare = realm_clone(host->realm);
    collector_empty_tape(host);
    return true;
}

static bool has_news(const Store *store) {
    return store->outdated || store->journal.last_part > store->part_at_start || store->journal.sync_failed;
}

static void begin_checkpoint(Store *store) {
    store->part_at_start = journal_cut(&store->journal);
    store->bytes_at_start = store->journal.bytes;
    store->outdated = store->journal.sync_failed = false;
    store->began = clock_now();
    checkpoint_begin(&store->checkpointer);
}

static int64_t next_checkpoint(const Store *store) {
    const Checkpointer *checkpointer = &store->checkpointer;
    if (checkpointer->stage != CHECKPOINT_IDLE || store->journal.failure) return CLOCK_NEVER;
    if (!has_news(store) && !checkpointer->failed) return CLOCK_NEVER;
    uint64_t bytes = store->journal.bytes - store->bytes_at_start;
    if (store->outdated || (bytes > LONG_JOURNAL && bytes > checkpointer->size)) return 0;
    return store->began + store->checkpoint_interval;
}

static int64_t tend_writers(Store *store, bool hurries) {
    collector_empty_tapes(store->journal.service);
    int64_t next_write = journal_tend(&store->journal);
    if (store->checkpointer.stage == CHECKPOINT_IDLE) return next_write;
    // A checkpoint waits on the journal, and may then leave it a group to write.
    checkpoint_tend(&store->checkpointer, hurries);
    return journal_tend(&store->journal);
}

int64_t store_tend(Store *store) {
    if (next_checkpoint(store) <= clock_now()) begin_checkpoint(store);
    int64_t next_write = tend_writers(store, false);
    return earlier(next_write, next_checkpoint(store));
}

// In place of the loop, which is not running.
static void await_errands(Store *store) {
    tend_writers(store, true);
    usleep(100);
    errands_finish(&store->journal.service->errands);
}

static bool has_world_away(const Service *service) {
    for (uint32_t i = 0; i < service->hosts.count; i++)
        if (service->hosts.items[i]->key && service->hosts.items[i]->away) return true;
    return false;
}

// A write that had failed is tried once more.
bool store_flush(Store *store) {
    Journal *journal = &store->journal;
    while (has_world_away(journal->service) || journal->writer.busy) await_errands(store);
    uint64_t group = journal_await(journal);
    journal->retry_at = 0;
    do await_errands(store);
    while (journal->groups_written < group && (journal->writer.busy || !journal->failure));
    return journal->groups_written >= group;
}

static void await_checkpoint(Store *store) {
    Checkpointer *checkpointer = &store->checkpointer;
    while (checkpointer->clerk.busy || (checkpointer->stage != CHECKPOINT_IDLE && !store->journal.failure))
        await_errands(store);
    checkpoint_abandon(checkpointer);
}

bool store_save(Store *store) {
    bool flushed = store_flush(store);
    await_checkpoint(store);
    if (!flushed || (!has_news(store) && !store->checkpointer.failed)) return flushed;
    begin_checkpoint(store);
    await_checkpoint(store);
    return !store->checkpointer.failed;
}

void store_close(Store *store) {
    Service *service = store->journal.service;
    while (journal_is_busy(&store->journal) || store->checkpointer.clerk.busy) {
        usleep(100);
        errands_finish(&service->errands);
    }
    service->store = NULL;
    checkpoint_abandon(&store->checkpointer);
    clerk_stop(&store->checkpointer.clerk);
    journal_stop(&store->journal);
    folder_close(&store->folder);
    free(store);
}

void store_pack_status(const Store *store, msgpack_packer *out) {
    const Journal *journal = &store->journal;
    int trouble = journal->failure ? journal->failure : journal->shortage;
    msgpack_pack_map(out, 7);
    put_string(out, "path", store->folder.path);
    put_integer(out, "journal_bytes", journal->bytes);
    put_integer(out, "journal_writes", journal->groups_written);
    put_integer(out, "checkpoints", store->checkpointer.count);
    put_integer(out, "failed_checkpoints", store->checkpointer.failures);
    put_flag(out, "writable", !trouble);
    put_string(out, "trouble", trouble ? strerror(trouble) : NULL);
}
