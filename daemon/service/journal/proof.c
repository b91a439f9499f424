#include "daemon/service/journal/proof.h"

#include "daemon/base/memory.h"
#include "daemon/service/journal/frames.h"
#include "daemon/service/journal/record.h"
#include "daemon/service/snapshot/snapshot_file.h"
#include "daemon/service/zone.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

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

static bool check_records(const char *bytes, size_t size, Budget *budget, Refusal *refusal) {
    msgpack_zone *zone = zone_create();
    Record record = {0};
    bool sound = true;
    for (size_t at = 0; sound && at < size; at += record.size)
        sound = record_read(&record, bytes + at, size - at, zone, NULL, refusal) == READ_WHOLE &&
                check_state(&record, budget, refusal);
    msgpack_zone_free(zone);
    return sound;
}

static bool damaged(Refusal *refusal) {
    return refuse(refusal, REFUSED_IO, NULL, "it is damaged or cut short");
}

// Takes the frame off the bytes that are `left`.
static bool check_frame(FILE *file, uint64_t *left, Budget *budget, Refusal *refusal) {
    FrameHead head;
    if (*left < sizeof head || fread(&head, sizeof head, 1, file) != 1) return damaged(refusal);
    uint64_t size = frame_head_size(head);
    if (size == 0 || size > *left - sizeof head) return damaged(refusal);
    *left -= sizeof head + size;
    if (!budget_check(budget, size, refusal)) return false;
    char *bytes = memory_resize(NULL, size, 1);
    bool whole =
        fread(bytes, size, 1, file) == 1 && memcmp(frame_head(bytes, size).bytes, head.bytes, sizeof head) == 0;
    bool sound = whole ? check_records(bytes, size, budget, refusal) : damaged(refusal);
    free(bytes);
    return sound;
}

// A frame at a time, since a mapping of the whole would count against the limits on memory.
static bool check_file(FILE *file, uint64_t size, Budget *budget, Refusal *refusal) {
    Signature signature;
    if (fread(&signature, sizeof signature, 1, file) != 1 ||
        memcmp(frames_signature().bytes, signature.bytes, sizeof signature) != 0)
        return damaged(refusal);
    for (uint64_t left = size - sizeof signature; left > 0;)
        if (!check_frame(file, &left, budget, refusal)) return false;
    return true;
}

bool proof_read_draft(const Folder *folder, uint64_t number, uint64_t size, Budget *budget, Refusal *refusal) {
    FileName name = file_name(FILE_DRAFT, number);
    int descriptor = openat(folder->descriptor, name.string, O_RDONLY | O_CLOEXEC);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "r");
    if (!file) {
        int failure = errno;
        if (descriptor >= 0) close(descriptor);
        return folder_refuse(folder, "read", name.string, failure, refusal);
    }
    Refusal cause;
    bool sound = check_file(file, size, budget, &cause);
    fclose(file);
    return sound || refuse(refusal, REFUSED_IO, NULL, "%s/%s does not read back: %.300s", folder->path,
                           file_name(FILE_CHECKPOINT, number).string, cause.message);
}
