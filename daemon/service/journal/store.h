// All that `--state-dir` adds to the daemon: recovery as it starts, the journal, and checkpoints.
#pragma once

#include "daemon/service/journal/checkpoint.h"

typedef struct Store {
    Folder folder;
    Journal journal;
    Checkpointer checkpointer;
    int64_t checkpoint_interval;
    // As the last checkpoint was begun: the time, and how far the journal had got.
    int64_t began;
    uint64_t part_at_start, bytes_at_start;
    bool outdated; // there is more than the last checkpoint has, even if the journal has not grown since
} Store;

// Recovers the worlds of the folder into a service that has only an empty "main", and sets `service->store`. If there
// are none, "main" is to be filled, and then kept. With `paused`, none runs.
bool store_open(Service *service, const StoreOptions *options, bool paused, Refusal *refusal);

// Has the journal keep a new authoritative world, from its present state on.
bool store_keep(Store *store, Host *host, Refusal *refusal);

// Starts what is due. Call it after every round, and at the latest by the time that it returns.
int64_t store_tend(Store *store);

// Waits until the journal has all that has happened. Returns false, having logged why, if it cannot be written.
bool store_flush(Store *store);
// The same, and then for a checkpoint of it, unless the last has it all. No command or tick may come meanwhile.
bool store_save(Store *store);

// Replies that still wait for the journal are never sent.
void store_close(Store *store);

// As `daemon.status` gives it.
void store_pack_status(const Store *store, msgpack_packer *out);
