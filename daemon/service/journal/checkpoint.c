#include "daemon/service/journal/checkpoint.h"

#include "daemon/service/journal/collector.h"
#include "daemon/service/journal/proof.h"
#include "daemon/service/schedule.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

// On the clerk's thread

static bool check_disk(Checkpointer *checkpointer, const char *deed, int failure) {
    return !failure ||
           folder_refuse(checkpointer->journal->folder, deed,
                         file_name(FILE_CHECKPOINT, checkpointer->last_number).string, failure, &checkpointer->refusal);
}

static bool write_frame(Checkpointer *checkpointer, Spool *records) {
    int failure = frame_write(checkpointer->clerk.disk, checkpointer->descriptor, &checkpointer->size, records);
    spool_free(records);
    return check_disk(checkpointer, "write", failure);
}

static void drop_draft(Checkpointer *checkpointer) {
    if (checkpointer->descriptor >= 0) close(checkpointer->descriptor);
    checkpointer->descriptor = -1;
    folder_remove(checkpointer->journal->folder, FILE_DRAFT, checkpointer->last_number);
}

static void settle(Checkpointer *checkpointer, bool done) {
    checkpointer->failed = !done;
    if (!done) drop_draft(checkpointer);
}

static void open_files(void *context) {
    Checkpointer *checkpointer = context;
    const Folder *folder = checkpointer->journal->folder;
    checkpointer->size = 0;
    checkpointer->descriptor = folder_create(folder, FILE_DRAFT, checkpointer->last_number);
    settle(checkpointer, check_disk(checkpointer, "make", checkpointer->descriptor < 0 ? errno : 0) &&
                             segment_create(&checkpointer->segment, folder, checkpointer->last_number,
                                            checkpointer->era, checkpointer->clerk.disk, &checkpointer->refusal));
}

static void write_world(void *context) {
    Checkpointer *checkpointer = context;
    Spool records = {0};
    if (checkpointer->size == 0) record_file_begin(&records, "checkpoint", checkpointer->after_part);
    record_part(&records, checkpointer->key, checkpointer->part);
    bool done = true;
    while (done && !portrait_is_written(&checkpointer->portrait))
        done = portrait_write_next(&checkpointer->portrait, &records, &checkpointer->refusal) &&
               write_frame(checkpointer, &records);
    spool_free(&records);
    if (checkpointer->keeps_spare) {
        checkpointer->spare = checkpointer->portrait.state;
        checkpointer->portrait.state = NULL;
    }
    portrait_free(&checkpointer->portrait);
    settle(checkpointer, done);
}

// The journal is synced first, since a world that was copied early needs it to catch up with one that was copied late.
static void commit(void *context) {
    Checkpointer *checkpointer = context;
    const Folder *folder = checkpointer->journal->folder;
    Disk *disk = checkpointer->clerk.disk;
    uint64_t number = checkpointer->last_number;
    Spool records = {0};
    record_integer(&records, RECORD_ERA, checkpointer->era);
    record_start(&records, RECORD_END);
    bool done = write_frame(checkpointer, &records) &&
                check_disk(checkpointer, "sync", disk_sync(disk, checkpointer->descriptor)) &&
                proof_read_draft(folder, number, checkpointer->size, &checkpointer->journal->service->budget,
                                 &checkpointer->refusal) &&
                check_disk(checkpointer, "sync the journal for", disk_sync(disk, checkpointer->segment.descriptor)) &&
                check_disk(checkpointer, "name",
                           renameat(folder->descriptor, file_name(FILE_DRAFT, number).string, folder->descriptor,
                                    file_name(FILE_CHECKPOINT, number).string) == 0
                               ? 0
                               : errno) &&
                check_disk(checkpointer, "sync", disk_sync(disk, folder->descriptor));
    checkpointer->failed = !done;
    drop_draft(checkpointer);
    if (done) folder_prune(folder, checkpointer->keeps_one ? number : checkpointer->newest);
}

// On the loop

static void fail(Checkpointer *checkpointer) {
    log_write(&checkpointer->journal->service->log, LOG_ERROR, "no checkpoint was written: %s; the journal is kept",
              checkpointer->refusal.message);
    checkpointer->stage = CHECKPOINT_IDLE;
    checkpointer->failures++;
}

static void finish_errand(void *context) {
    Checkpointer *checkpointer = context;
    checkpointer->clerk.busy = false;
    if (checkpointer->failed) fail(checkpointer);
}

static void finish_opening(void *context) {
    Checkpointer *checkpointer = context;
    finish_errand(checkpointer);
    if (!checkpointer->failed) checkpointer->journal->next = checkpointer->segment;
}

static void finish_commit(void *context) {
    Checkpointer *checkpointer = context;
    finish_errand(checkpointer);
    if (checkpointer->failed) return;
    checkpointer->stage = CHECKPOINT_IDLE;
    checkpointer->newest = checkpointer->last_number;
    checkpointer->keeps_one = false;
    checkpointer->count++;
    log_write(&checkpointer->journal->service->log, LOG_DEBUG, "wrote %s",
              file_name(FILE_CHECKPOINT, checkpointer->newest).string);
}

static void send_clerk(Checkpointer *checkpointer, void (*work)(void *), void (*finish)(void *)) {
    clerk_send(&checkpointer->clerk, checkpointer->journal->service, work, finish, checkpointer);
}

void checkpoint_begin(Checkpointer *checkpointer) {
    checkpointer->stage = CHECKPOINT_SWITCHING;
    checkpointer->last_number++;
    checkpointer->era = checkpointer->journal->era;
    send_clerk(checkpointer, open_files, finish_opening);
}

static void copy_world(void *context) {
    Checkpointer *checkpointer = context;
    portrait_take(&checkpointer->portrait, checkpointer->host, checkpointer->spare);
    checkpointer->spare = NULL;
}

static void destroy_realm(void *realm) {
    realm_destroy(realm);
}

// The world may have been destroyed meanwhile.
static void finish_world(void *context) {
    Checkpointer *checkpointer = context;
    Service *service = checkpointer->journal->service;
    Host *host = host_with_id(service, checkpointer->host_id);
    if (host)
        host->spare = checkpointer->spare;
    else if (checkpointer->spare)
        service_discard(service, destroy_realm, checkpointer->spare);
    checkpointer->spare = NULL;
    finish_errand(checkpointer);
}

static void finish_copy(void *context) {
    Checkpointer *checkpointer = context;
    host_return(checkpointer->host);
    send_clerk(checkpointer, write_world, finish_world);
}

static void give_up(void *context) {
    settle(context, false);
}

// Hosts are in the order of their keys. One that was made since the switch is wholly in the new segment.
static Host *next_host(const Checkpointer *checkpointer) {
    const Service *service = checkpointer->journal->service;
    for (uint32_t i = 0; i < service->hosts.count; i++) {
        Host *host = service->hosts.items[i];
        if (host->key > checkpointer->key) return host->key <= checkpointer->last_key ? host : NULL;
    }
    return NULL;
}

static void take_world(Checkpointer *checkpointer, Host *host, bool hurries) {
    Service *service = host->service;
    if (host->away || (!hurries && !schedule_has_time(service, (int64_t)host_bodies(host) * LENGTHY_BODY_TIME))) return;
    if (!portrait_affordable(host->realm, &checkpointer->refusal)) {
        send_clerk(checkpointer, give_up, finish_errand);
        return;
    }
    collector_empty_tape(host);
    checkpointer->key = host->key;
    checkpointer->part = journal_cut(checkpointer->journal);
    checkpointer->host = host;
    checkpointer->host_id = host->id;
    checkpointer->spare = host->spare;
    host->spare = NULL;
    checkpointer->keeps_spare = host_is_large(host);
    if (host_is_large(host) && host_start_thread(host)) {
        host_leave(host);
        checkpointer->clerk.busy = true;
        errand_send_for(host->name, &service->errands, &checkpointer->clerk.errand, host->thread, copy_world,
                        finish_copy, checkpointer);
    } else {
        copy_world(checkpointer);
        send_clerk(checkpointer, write_world, finish_world);
    }
}

void checkpoint_tend(Checkpointer *checkpointer, bool hurries) {
    Journal *journal = checkpointer->journal;
    if (checkpointer->clerk.busy) return;
    if (checkpointer->stage == CHECKPOINT_SWITCHING && !journal->next.number) {
        checkpointer->stage = CHECKPOINT_COPYING;
        checkpointer->after_part = journal->part_at_switch;
        checkpointer->key = 0;
        checkpointer->last_key = journal->last_part;
    }
    if (checkpointer->stage == CHECKPOINT_COPYING) {
        Host *host = next_host(checkpointer);
        if (host) {
            take_world(checkpointer, host, hurries);
        } else {
            checkpointer->stage = CHECKPOINT_CLOSING;
            checkpointer->group = journal_await(journal);
        }
    } else if (checkpointer->stage == CHECKPOINT_CLOSING && journal->groups_written >= checkpointer->group) {
        checkpointer->era = journal->era;
        send_clerk(checkpointer, commit, finish_commit);
    }
}

void checkpoint_abandon(Checkpointer *checkpointer) {
    if (checkpointer->stage == CHECKPOINT_IDLE) return;
    refuse(&checkpointer->refusal, REFUSED_IO, NULL, "the journal cannot be written");
    settle(checkpointer, false);
    fail(checkpointer);
}
