#include "daemon/service/journal/proof.h"

#include "daemon/service/journal/frames.h"
#include "daemon/service/journal/record.h"
#include "daemon/service/snapshot/snapshot_file.h"
#include "daemon/service/zone.h"

static bool check_state(const Record *record, Budget *budget, Refusal *refusal) {
    if (record->kind != RECORD_WORLD && record->kind != RECORD_SNAPSHOT) return true;
    Text name = record_text(record, 0), file = record_text(record, record->kind == RECORD_WORLD ? 3 : 2);
    SnapshotOrigin origin = {0};
    Refusal cause;
    Realm *realm = snapshot_file_decode(file.data, file.size, budget, &origin, &cause);
    bool opened = realm != NULL;
    if (opened) realm_destroy(realm);
    return (opened ? origin.exact : cause.code == REFUSED_LIMIT) ||
           refuse(refusal, REFUSED_INVALID, NULL, "the %s \"%s\": %.200s", record_name(record->kind),
                  name_escape(name).string, opened ? "it opens with another hash" : cause.message);
}

static bool check_file(FileView file, msgpack_zone *zone, Budget *budget, Refusal *refusal) {
    FrameReader frames = {.bytes = file.bytes, .size = file.size};
    FrameStatus status;
    Record record = {0};
    while ((status = frame_next(&frames)) == FRAME_WHOLE) {
        for (size_t at = frames.start; at < frames.end; at += record.size) {
            msgpack_zone_clear(zone);
            if (record_read(&record, file.bytes + at, frames.end - at, zone, NULL, refusal) != READ_WHOLE ||
                !check_state(&record, budget, refusal))
                return false;
        }
    }
    return (status == FRAME_NONE && record.kind == RECORD_END) || frame_refuse(&frames, status, refusal);
}

bool proof_read_draft(const Folder *folder, uint64_t number, Budget *budget, Refusal *refusal) {
    FileView file;
    if (!folder_view(folder, FILE_DRAFT, number, &file, refusal)) return false;
    msgpack_zone *zone = zone_create();
    Refusal cause;
    bool sound = check_file(file, zone, budget, &cause);
    msgpack_zone_free(zone);
    file_view_close(file);
    return sound || refuse(refusal, REFUSED_IO, NULL, "%s/%s does not read back: %.300s", folder->path,
                           file_name(FILE_CHECKPOINT, number).string, cause.message);
}
