#include "daemon/service/journal/journal.h"

#include "daemon/service/journal/record.h"

// Groups that hold only ticks, and that nobody waits for, are at least this far apart.
#define BETWEEN_TICK_GROUPS (10 * CLOCK_MILLISECOND)
#define BETWEEN_RETRIES (250 * CLOCK_MILLISECOND)
// For which replies wait while writes fail.
#define PATIENCE (2 * CLOCK_SECOND)

enum {
    MARGIN = 32 << 10,       // bytes of room that are left for ticks, and for what the daemon does by itself
    MOST_BACKLOG = 64 << 20, // bytes that may wait for the disk before commands do
};

bool journal_start(Journal *journal, uint64_t number, Refusal *refusal) {
    Segment *segment = &journal->writing.segment;
    if (!clerk_start(&journal->writer, journal->service, "atoll-journal", PRIORITY_NORMAL, refusal) ||
        !clerk_start(&journal->syncer, journal->service, "atoll-sync", PRIORITY_NORMAL, refusal) ||
        !segment_create(segment, journal->folder, number, journal->era, journal->syncer.disk, refusal))
        return false;
    journal->room = segment_room(segment);
    journal->sealed_part = journal->last_part;
    return true;
}

void journal_stop(Journal *journal) {
    segment_close(&journal->writing.segment, journal->syncer.disk);
    segment_close(&journal->syncing.retired, journal->syncer.disk);
    segment_close(&journal->next, journal->syncer.disk);
    clerk_stop(&journal->writer);
    clerk_stop(&journal->syncer);
    spool_free(&journal->gathering);
    spool_free(&journal->writing.group);
    array_free(&journal->receipts);
}

// Gathering

void journal_gather(Journal *journal, uint64_t key, Spool *records, uint64_t highest) {
    if (highest / ERA_LENGTH > journal->era) {
        journal->era = highest / ERA_LENGTH;
        record_integer(&journal->gathering, RECORD_ERA, journal->era);
    }
    if (journal->open_key != key) {
        record_part(&journal->gathering, key, ++journal->last_part);
        journal->open_key = key;
    }
    spool_append(&journal->gathering, records);
}

uint64_t journal_cut(Journal *journal) {
    journal->open_key = 0;
    return journal->last_part;
}

Room journal_ask_room(Journal *journal, uint64_t size) {
    if (journal->failure) return ROOM_LACKING;
    uint64_t backlog = spool_size(&journal->gathering) + journal->writing.size;
    if (backlog > MOST_BACKLOG) return ROOM_AWAITED;
    if (backlog + journal->promised + size + MARGIN <= journal->room) {
        journal->promised += size;
        return ROOM_THERE;
    }
    if (journal->shortage && size >= journal->refused_size && clock_now() < journal->retry_at) return ROOM_LACKING;
    if (journal->wanted < size) journal->wanted = size;
    return ROOM_AWAITED;
}

bool journal_refuse(const Journal *journal, Refusal *refusal) {
    return refuse(refusal, REFUSED_IO, NULL, "nothing was changed, since the journal in %s cannot be written: %s",
                  journal->folder->path, strerror(journal->failure ? journal->failure : journal->shortage));
}

// Receipts

uint64_t journal_await(Journal *journal) {
    journal->awaited = true;
    return journal->groups + 1;
}

void journal_withhold(Journal *journal, Connection *connection, uint64_t group) {
    uint64_t position = connection_position(connection);
    array_push(&journal->receipts, (Receipt){connection, position, group});
    connection_lower_gate(connection, position);
}

static void keep_receipts(Journal *journal, const Connection *but) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < journal->receipts.count; i++) {
        Receipt receipt = journal->receipts.items[i];
        if (receipt.connection == but) continue;
        // A connection's receipts are in order, so those that are due have all come before any that is not.
        if (receipt.group <= journal->groups_written) {
            connection_open_gate(receipt.connection);
        } else {
            connection_lower_gate(receipt.connection, receipt.position);
            journal->receipts.items[kept++] = receipt;
        }
    }
    journal->receipts.count = kept;
}

void journal_forget(Journal *journal, const Connection *connection) {
    keep_receipts(journal, connection);
}

// Writing

// On the writer's thread. A group that fails is written again in the same place.
static void write_group(void *context) {
    Journal *journal = context;
    Segment *segment = &journal->writing.segment;
    uint64_t size = segment->size;
    int failure = 0;
    if (journal->writing.size > 0) {
        failure = frame_write(journal->writer.disk, segment->descriptor, &size, &journal->writing.group);
        if (!failure && journal->sync_interval == 0) failure = disk_sync(journal->writer.disk, segment->descriptor);
    }
    journal->writing.failure = failure;
    if (failure) return;
    segment->size = size;
    spool_clear(&journal->writing.group);
    uint64_t wanted = journal->writing.wanted;
    journal->writing.shortage = segment_make_room(segment, wanted ? wanted + 2 * (uint64_t)MARGIN : 0);
}

static void note_trouble(Journal *journal, int failure, int shortage) {
    Log *log = &journal->service->log;
    const char *path = journal->folder->path;
    if (failure && !journal->failure)
        log_write(log, LOG_ERROR, "cannot write the journal in %s: %s; changes are refused until it can be", path,
                  strerror(failure));
    else if (shortage && !journal->shortage)
        log_write(log, LOG_ERROR, "there is no room for the journal in %s: %s; changes that do not fit are refused",
                  path, strerror(shortage));
    else if (!failure && !shortage && (journal->failure || journal->shortage))
        log_write(log, LOG_WARNING, "the journal in %s can be written again", path);
    journal->failure = failure;
    journal->shortage = shortage;
}

// Their changes have been made, and may or may not be kept, so neither a result nor an error would be true.
static void dismiss_waiting(Journal *journal) {
    while (journal->receipts.count > 0) {
        Connection *connection = journal->receipts.items[0].connection;
        log_write(&journal->service->log, LOG_WARNING, "closed a connection whose changes could not be journalled");
        connection_abandon(connection);
        journal_forget(journal, connection);
    }
}

static void finish_group(void *context) {
    Journal *journal = context;
    int failure = journal->writing.failure, shortage = journal->writing.shortage;
    uint64_t wanted = journal->writing.wanted;
    journal->writer.busy = false;
    journal->service->progress |= journal->service->waiting.count > 0;
    if (failure || shortage) journal->retry_at = clock_now() + BETWEEN_RETRIES;
    if (failure && !journal->failure) journal->failing_since = clock_now();
    if (failure && clock_now() - journal->failing_since >= PATIENCE) dismiss_waiting(journal);
    bool untested = !wanted && segment_room(&journal->writing.segment) <= journal->room;
    note_trouble(journal, failure, untested ? journal->shortage : shortage);
    if (failure) return;
    if (shortage) journal->refused_size = wanted;
    journal->room = segment_room(&journal->writing.segment);
    journal->bytes += journal->writing.size;
    journal->unsynced |= journal->writing.size > 0 && journal->sync_interval > 0;
    journal->writing.size = 0;
    journal->groups_written = journal->groups;
    keep_receipts(journal, NULL);
}

static void seal_group(Journal *journal, int64_t now) {
    Spool empty = journal->writing.group;
    journal->writing.group = journal->gathering;
    journal->gathering = empty;
    journal->writing.size = spool_size(&journal->writing.group);
    journal->writing.wanted = journal->wanted;
    journal->sealed_part = journal_cut(journal);
    journal->groups++;
    journal->wanted = 0;
    journal->awaited = false;
    journal->write_at = now + BETWEEN_TICK_GROUPS;
}

static int64_t tend_writer(Journal *journal, int64_t now) {
    if (journal->writer.busy) return CLOCK_NEVER;
    int64_t due = journal->failure                      ? journal->retry_at
                  : journal->awaited || journal->wanted ? now
                  : spool_size(&journal->gathering) > 0 ? journal->write_at
                                                        : CLOCK_NEVER;
    if (due > now) return due;
    if (!journal->failure) seal_group(journal, now);
    clerk_send(&journal->writer, journal->service, write_group, finish_group, journal);
    return CLOCK_NEVER;
}

// Syncing

static void sync_segment(void *context) {
    Journal *journal = context;
    Disk *disk = journal->syncer.disk;
    journal->syncing.failure = journal->syncing.retired.number ? segment_close(&journal->syncing.retired, disk)
                                                               : disk_sync(disk, journal->syncing.descriptor);
}

static void finish_sync(void *context) {
    Journal *journal = context;
    journal->syncer.busy = false;
    if (!journal->syncing.failure) return;
    if (!journal->sync_failed)
        log_write(&journal->service->log, LOG_ERROR,
                  "cannot sync the journal in %s: %s; a power cut can lose all since the last checkpoint",
                  journal->folder->path, strerror(journal->syncing.failure));
    journal->sync_failed = true;
}

static int64_t tend_syncer(Journal *journal, int64_t now) {
    if (journal->syncer.busy || !journal->unsynced) return CLOCK_NEVER;
    if (now < journal->sync_at) return journal->sync_at;
    journal->unsynced = false;
    journal->sync_at = now + journal->sync_interval;
    journal->syncing.descriptor = journal->writing.segment.descriptor;
    clerk_send(&journal->syncer, journal->service, sync_segment, finish_sync, journal);
    return CLOCK_NEVER;
}

static void switch_segments(Journal *journal) {
    journal->syncing.retired = journal->writing.segment;
    journal->writing.segment = journal->next;
    journal->next = (Segment){0};
    journal->room = segment_room(&journal->writing.segment);
    journal->part_at_switch = journal->sealed_part;
    journal->unsynced = false;
    clerk_send(&journal->syncer, journal->service, sync_segment, finish_sync, journal);
}

int64_t journal_tend(Journal *journal) {
    int64_t now = clock_now();
    journal->promised = 0;
    if (journal->next.number && !journal_is_busy(journal) && !journal->failure) switch_segments(journal);
    // No sync begins while a switch waits, so that it is not kept waiting.
    int64_t next_sync = journal->next.number ? CLOCK_NEVER : tend_syncer(journal, now);
    return earlier(tend_writer(journal, now), next_sync);
}
