#include "daemon/service/journal/recovery.h"

#include "daemon/service/journal/frames.h"
#include "daemon/service/zone.h"
#include "ipc/message.h"

#include <inttypes.h>

// So that a start's own era, and all the epochs and revisions in it, stay below 2^53.
enum { LAST_ERA = 9000000 };

// Of one file.
typedef struct {
    Recovery *recovery;
    RecordPlace place;
    uint64_t key, part; // of the part in hand
    bool begun, ended;
    Refusal fault;
} Reading;

static bool is_checkpoint(const Reading *reading) {
    return reading->place.kind == FILE_CHECKPOINT;
}

static bool misplaced(Reading *reading, const Record *record) {
    return refuse(&reading->fault, REFUSED_INVALID, NULL, "a `%s` record is out of place", record_name(record->kind));
}

static Recovered *find_world(const Recovery *recovery, uint64_t key) {
    for (uint32_t i = 0; i < recovery->worlds.count; i++)
        if (recovery->worlds.items[i].key == key) return &recovery->worlds.items[i];
    return NULL;
}

static void drop_world(Recovery *recovery, Recovered *world) {
    player_destroy(world->player);
    const Recovered *end = recovery->worlds.items + --recovery->worlds.count;
    memmove(world, world + 1, (size_t)(end - world) * sizeof *world);
}

static void drop_worlds(Recovery *recovery) {
    while (recovery->worlds.count > 0) player_destroy(array_pop(&recovery->worlds).player);
}

static bool read_begin(Reading *reading, const Record *record) {
    if (reading->begun || !message_equals(record->values, is_checkpoint(reading) ? "checkpoint" : "journal"))
        return misplaced(reading, record);
    if (is_checkpoint(reading)) reading->recovery->last_part = record_number(record, 2);
    reading->begun = true;
    return true;
}

static bool read_part(Reading *reading, const Record *record) {
    Recovery *recovery = reading->recovery;
    reading->key = record_number(record, 0);
    reading->part = record_number(record, 1);
    if (reading->key == 0 || reading->key > reading->part || reading->part > INT64_MAX)
        return misplaced(reading, record);
    if (is_checkpoint(reading)) return true;
    if (reading->part != recovery->last_part + 1)
        return refuse(&reading->fault, REFUSED_INVALID, NULL, "what came before it is missing");
    recovery->last_part++;
    return true;
}

static bool read_world(Reading *reading, const Record *record) {
    Recovery *recovery = reading->recovery;
    // One that is older than any in the checkpoint was destroyed before its turn there.
    if (reading->key <= recovery->last_key) return !is_checkpoint(reading) || misplaced(reading, record);
    for (uint32_t i = 0; i < recovery->worlds.count; i++)
        if (text_equal(text_of(recovery->worlds.items[i].player->host.name), record_text(record, 0)))
            return misplaced(reading, record);
    Player *player = player_create(record, NULL, NULL, &reading->fault);
    if (!player) return false;
    Recovered world = {reading->key, is_checkpoint(reading) ? reading->part : 0, .player = player};
    array_push(&recovery->worlds, world);
    recovery->last_key = reading->key;
    return true;
}

static void report(const Reading *reading, const Recovered *world, const char *what, const char *detail) {
    Recovery *recovery = reading->recovery;
    log_write(recovery->log, LOG_ERROR, "%s/%s, byte %" PRIu64 ": the world \"%s\", at tick %" PRIu64 ", %s%s",
              recovery->path, file_name((FileKind)reading->place.kind, reading->place.number).string,
              reading->place.offset, world->player->host.name, player_tick(world->player), what, detail);
    recovery->flawed = true;
}

static void set_aside(const Reading *reading, Recovered *world, const Record *record) {
    char what[MAX_NAME_SIZE + 32] = "a tick, so the world is paused there";
    Text name = record->kind == RECORD_CALL ? record_text(record, 0) : text_of(record_name(record->kind));
    if (record->kind == RECORD_TICK)
        world->halted = true;
    else
        snprintf(what, sizeof what, "`%.*s`", (int)name.size, name.data);
    report(reading, world, "has a record that crashed recovery twice, and is set aside: ", what);
    world->differs = true;
}

static bool play(Reading *reading, Recovered *world, const Record *record) {
    if (world->halted && record->kind == RECORD_TICK) return true;
    PlayOutcome outcome = player_play(world->player, record, reading->recovery->stepper, &reading->fault);
    reading->recovery->records += !is_checkpoint(reading);
    if (outcome != PLAY_DIFFERS || world->differs) return outcome != PLAY_REFUSED;
    world->differs = true;
    report(reading, world,
           world->player->origin.exact ? "is not as it was: " : "is not as it was under another version: ",
           reading->fault.message);
    return true;
}

// A world that is not there was destroyed before its turn in the checkpoint came.
static bool read_for_world(Reading *reading, const Record *record) {
    Recovery *recovery = reading->recovery;
    Recovered *world = find_world(recovery, reading->key);
    bool fits = !is_checkpoint(reading) || record->kind == RECORD_WORLD || (record->kind == RECORD_SNAPSHOT && world);
    if (!reading->key || !fits) return misplaced(reading, record);
    if (world && !is_checkpoint(reading) && reading->part <= world->part) return true;
    if (crashed_twice(&recovery->crashes, reading->place)) {
        if (!world || is_checkpoint(reading))
            return refuse(&reading->fault, REFUSED_INVALID, NULL, "a record has crashed recovery twice");
        set_aside(reading, world, record);
        return true;
    }
    if (record->kind == RECORD_WORLD) return read_world(reading, record);
    if (!world) return true;
    if (record->kind != RECORD_DESTROY) return play(reading, world, record);
    if (text_equal(text_of(world->player->host.name), schema_world_field.fallback->text))
        return misplaced(reading, record);
    drop_world(recovery, world);
    return true;
}

static bool read_record(Reading *reading, const Record *record) {
    if (record->kind == RECORD_BEGIN) return read_begin(reading, record);
    if (!reading->begun || reading->ended) return misplaced(reading, record);
    switch (record->kind) {
    case RECORD_PART: return read_part(reading, record);
    case RECORD_ERA:
        if (record_number(record, 0) > LAST_ERA) return misplaced(reading, record);
        if (record_number(record, 0) > reading->recovery->era) reading->recovery->era = record_number(record, 0);
        return true;
    case RECORD_END: return (reading->ended = is_checkpoint(reading)) || misplaced(reading, record);
    default: return read_for_world(reading, record);
    }
}

static bool read_frame(Reading *reading, const FrameReader *frames) {
    Recovery *recovery = reading->recovery;
    if (!recovery->zone) recovery->zone = zone_create();
    Record record = {0};
    bool sound = true;
    for (size_t at = frames->start; sound && at < frames->end; at += record.size) {
        reading->place.offset = at;
        crash_guard_note(reading->place);
        sound = record_read(&record, frames->bytes + at, frames->end - at, recovery->zone, NULL, &reading->fault) ==
                    READ_WHOLE &&
                read_record(reading, &record);
        msgpack_zone_clear(recovery->zone);
    }
    crash_guard_note((RecordPlace){0});
    if (sound) return true;
    Refusal cause = reading->fault;
    return refuse(&reading->fault, cause.code, NULL, "it is unsound at byte %" PRIu64 ": %.400s", reading->place.offset,
                  cause.message);
}

static RecoveryStatus read_file(Reading *reading, FileView file, Refusal *refusal) {
    Recovery *recovery = reading->recovery;
    FileName name = file_name((FileKind)reading->place.kind, reading->place.number);
    FrameReader frames = {.bytes = file.bytes, .size = file.size};
    FrameStatus status;
    while ((status = frame_next(&frames)) == FRAME_WHOLE) {
        if (recovery->is_cancelled && recovery->is_cancelled()) {
            refuse(refusal, REFUSED_STALE, NULL, "stopped during recovery; %s is as it was", recovery->path);
            return RECOVERY_REFUSED;
        }
        if (!read_frame(reading, &frames)) break;
    }
    // A kill can leave a journal that is made, and not yet begun.
    if (is_checkpoint(reading) ? status == FRAME_NONE && reading->ended : status == FRAME_NONE || file.size == 0)
        return RECOVERY_GOES_ON;
    if (status != FRAME_WHOLE) frame_refuse(&frames, status, &reading->fault);
    if (status == FRAME_LATER) {
        refuse(refusal, REFUSED_INVALID, NULL, "%s/%s: %.200s", recovery->path, name.string, reading->fault.message);
        return RECOVERY_REFUSED;
    }
    if (status == FRAME_TORN && !is_checkpoint(reading)) {
        log_write(recovery->log, LOG_WARNING,
                  "%s/%s has a torn tail: its last %zu bytes are a write that never ended, and are passed over",
                  recovery->path, name.string, frames.size - frames.end);
        return RECOVERY_GOES_ON;
    }
    log_write(recovery->log, LOG_ERROR, "%s/%s: %s; %s", recovery->path, name.string, reading->fault.message,
              is_checkpoint(reading) ? "going by the files before it" : "all that came after that is left out");
    recovery->flawed = true;
    return RECOVERY_DAMAGED;
}

RecoveryStatus recovery_read_checkpoint(Recovery *recovery, uint64_t number, FileView file, Refusal *refusal) {
    RecoveryStatus status = read_file(&(Reading){recovery, .place = {FILE_CHECKPOINT, number, 0}}, file, refusal);
    if (status == RECOVERY_GOES_ON) return status;
    drop_worlds(recovery);
    recovery->last_key = recovery->last_part = 0;
    return status;
}

RecoveryStatus recovery_read_journal(Recovery *recovery, uint64_t number, FileView file, Refusal *refusal) {
    return read_file(&(Reading){recovery, .place = {FILE_JOURNAL, number, 0}}, file, refusal);
}

static RecoveryStatus read_named(Recovery *recovery, const Folder *folder, FileKind kind, uint64_t number,
                                 Refusal *refusal) {
    FileView file;
    if (!folder_view(folder, kind, number, &file, refusal)) return RECOVERY_REFUSED;
    RecoveryStatus status = kind == FILE_JOURNAL ? recovery_read_journal(recovery, number, file, refusal)
                                                 : recovery_read_checkpoint(recovery, number, file, refusal);
    file_view_close(file);
    return status;
}

// A copy may be ahead of a journal that was cut or is missing, and then that cannot be gone on with.
static void check_journal_reaches(Recovery *recovery, uint64_t checkpoint, bool has_its_journal) {
    bool reaches = has_its_journal || !checkpoint;
    for (uint32_t i = 0; i < recovery->worlds.count; i++)
        reaches &= recovery->worlds.items[i].part <= recovery->last_part;
    if (reaches) return;
    log_write(recovery->log, LOG_ERROR, "%s/%s is missing or cut short; what came after its checkpoint may be lost",
              recovery->path, file_name(FILE_JOURNAL, checkpoint).string);
    recovery->flawed = true;
}

bool recovery_read_folder(Recovery *recovery, const Folder *folder, uint64_t *checkpoint, Refusal *refusal) {
    FileNumbers checkpoints = {0}, journals = {0};
    bool listed = folder_list(folder, FILE_CHECKPOINT, &checkpoints, refusal) &&
                  folder_list(folder, FILE_JOURNAL, &journals, refusal);
    RecoveryStatus status = listed ? RECOVERY_DAMAGED : RECOVERY_REFUSED;
    while (status == RECOVERY_DAMAGED) {
        *checkpoint = checkpoints.count > 0 ? array_pop(&checkpoints) : 0;
        status = *checkpoint ? read_named(recovery, folder, FILE_CHECKPOINT, *checkpoint, refusal) : RECOVERY_GOES_ON;
    }
    bool has_its_journal = false;
    for (uint32_t i = 0; i < journals.count && status == RECOVERY_GOES_ON; i++) {
        has_its_journal |= journals.items[i] == *checkpoint;
        if (journals.items[i] >= *checkpoint)
            status = read_named(recovery, folder, FILE_JOURNAL, journals.items[i], refusal);
    }
    array_free(&checkpoints);
    array_free(&journals);
    if (status == RECOVERY_REFUSED) return false;
    if (status == RECOVERY_GOES_ON) check_journal_reaches(recovery, *checkpoint, has_its_journal);
    return recovery->worlds.count > 0 || !recovery->flawed ||
           refuse(refusal, REFUSED_IO, NULL,
                  "no world can be recovered from %s, which is left as it is; to start afresh, move it away",
                  folder->path);
}

void recovery_free(Recovery *recovery) {
    drop_worlds(recovery);
    array_free(&recovery->worlds);
    array_free(&recovery->crashes);
    if (recovery->zone) msgpack_zone_free(recovery->zone);
}
