// How a store begins: with the worlds that it recovers, and a new segment of the journal.
#include "daemon/base/memory.h"
#include "daemon/service/command.h"
#include "daemon/service/journal/recovery.h"
#include "daemon/service/journal/store.h"
#include "daemon/service/realm/realm_copy.h"

#include <inttypes.h>
#include <signal.h>

// They are blocked until the daemon serves.
static bool is_told_to_end(void) {
    sigset_t pending;
    return sigpending(&pending) == 0 && (sigismember(&pending, SIGTERM) == 1 || sigismember(&pending, SIGINT) == 1);
}

// A crash leaves drafts, and journals with room reserved, which a full disk needs back. It notes the last number too.
static bool tidy_folder(Store *store, Refusal *refusal) {
    bool listed = true;
    for (FileKind kind = 0; listed && kind < FILE_KINDS; kind++) {
        FileNumbers numbers = {0};
        listed = folder_list(&store->folder, kind, &numbers, refusal);
        for (uint32_t i = 0; i < numbers.count; i++) {
            if (kind == FILE_DRAFT) folder_remove(&store->folder, kind, numbers.items[i]);
            if (kind == FILE_JOURNAL) folder_trim(&store->folder, kind, numbers.items[i]);
            if (numbers.items[i] > store->checkpointer.last_number) store->checkpointer.last_number = numbers.items[i];
        }
        array_free(&numbers);
    }
    return listed;
}

static bool recover(Store *store, Recovery *recovery, Refusal *refusal) {
    if (!crash_guard_raise(&store->folder, &recovery->crashes, refusal)) return false;
    bool done = recovery_read_folder(recovery, &store->folder, &store->checkpointer.newest, refusal);
    crash_guard_lift();
    if (recovery->crashes.count == 0) crash_guard_clear(&store->folder);
    return done &&
           (recovery->worlds.count == 0 ||
            text_equal(text_of(recovery->worlds.items[0].player->host.name), schema_world_field.fallback->text) ||
            refuse(refusal, REFUSED_INVALID, NULL, "%s has no world \"main\"", store->folder.path));
}

// As a restore would, so that its readers find a whole frame and no event of the past.
static bool install(Service *service, Recovered *world, uint64_t first_count, Refusal *refusal) {
    const Host *played = &world->player->host;
    Text name = text_of(played->name);
    Host *host = host_find(service, name);
    if (!host) host = host_create(service, name, NULL, world_settings(played->realm->world), refusal);
    if (!host) {
        Refusal cause = *refusal;
        return refuse(refusal, cause.code, NULL, "cannot bring back the world \"%s\": %.200s", played->name,
                      cause.message);
    }
    Realm *realm = host->realm;
    realm->history.revision = realm->tally.counts.edit_revision = first_count;
    realm_restore(realm, played->realm, REALM_ALL_DIFFERENT, service_new_epoch(service));
    snapshots_move(&realm->snapshots, &played->realm->snapshots);
    realm->pace = played->realm->pace;
    realm->tape.kept = true;
    host->key = world->key;
    host_follow_epoch(host);
    host_set_paused(host, played->paused);
    realm_publish(realm);
    log_write(&service->log, LOG_INFO, "recovered the world \"%s\", at tick %" PRIu64, host->name, host_tick(host));
    return true;
}

static bool install_all(Store *store, Recovery *recovery, bool paused, Refusal *refusal) {
    Journal *journal = &store->journal;
    Service *service = journal->service;
    journal->last_part = store->part_at_start = recovery->last_part;
    // What was lost with a crash may have been seen, and may have reached into the next era.
    journal->era = recovery->worlds.count > 0 ? recovery->era + 2 : 0;
    if (journal->era) service->last_epoch = journal->era * ERA_LENGTH;
    for (uint32_t i = 0; i < recovery->worlds.count; i++) {
        Recovered *world = &recovery->worlds.items[i];
        if (!install(service, world, journal->era * ERA_LENGTH, refusal)) return false;
        if (world->part > journal->last_part) journal->last_part = world->part;
        player_destroy(world->player);
        world->player = NULL;
        Host *host = service->hosts.items[i];
        if (host_is_large(host)) host->spare = realm_clone(host->realm);
        if ((paused || world->halted) && !host->paused) command_give(host, "world.pause", &(msgpack_sbuffer){0});
    }
    return true;
}

// The files that could not all be used are kept apart, and a checkpoint takes their place before anything is added.
static bool start_afresh(Store *store, Refusal *refusal) {
    store->checkpointer.keeps_one = store->outdated = true;
    return store_save(store) ||
           refuse(refusal, REFUSED_IO, NULL, "cannot go on from what was recovered without a checkpoint of it");
}

static bool set_aside(Store *store, Refusal *refusal) {
    FileName aside;
    if (!folder_set_aside(&store->folder, &aside, refusal)) return false;
    log_write(&store->journal.service->log, LOG_ERROR, "the files as they were are kept in %s/%s", store->folder.path,
              aside.string);
    return true;
}

bool store_open(Service *service, const StoreOptions *options, bool paused, Refusal *refusal) {
    Store *store = memory_allocate(1, sizeof *store);
    store->journal.service = service;
    store->journal.folder = &store->folder;
    store->journal.sync_interval = llround(options->sync_interval * CLOCK_SECOND);
    store->checkpointer.journal = &store->journal;
    store->checkpoint_interval = llround(options->checkpoint_interval * CLOCK_SECOND);
    service->store = store;

    Recovery recovery = {options->path, &service->log, service->stepper, .is_cancelled = is_told_to_end};
    bool done = folder_open(&store->folder, options->path, refusal) && recover(store, &recovery, refusal) &&
                install_all(store, &recovery, paused, refusal) && tidy_folder(store, refusal) &&
                (!recovery.flawed || set_aside(store, refusal)) &&
                clerk_start(&store->checkpointer.clerk, service, "atoll-checkpoint", PRIORITY_LOW, refusal) &&
                journal_start(&store->journal, ++store->checkpointer.last_number, refusal) &&
                (!recovery.flawed || start_afresh(store, refusal));
    store->outdated = done && !recovery.flawed && recovery.records > 0;
    store->began = clock_now();
    recovery_free(&recovery);
    if (done)
        crash_guard_clear(&store->folder);
    else
        store_close(store);
    return done;
}
