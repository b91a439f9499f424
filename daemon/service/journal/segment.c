#include "daemon/service/journal/segment.h"

#include "daemon/service/journal/record.h"

#include <errno.h>
#include <unistd.h>

// Bytes of room that are taken ahead of need, once half of them have been used.
enum { PLENTY = 4 << 20 };

bool segment_create(Segment *segment, const Folder *folder, uint64_t number, uint64_t era, Disk *disk,
                    Refusal *refusal) {
    FileName name = file_name(FILE_JOURNAL, number);
    Segment made = {number, folder_create(folder, FILE_JOURNAL, number), 0, 0};
    if (made.descriptor < 0) return folder_refuse(folder, "make", name.string, errno, refusal);
    Spool records = {0};
    record_file_begin(&records, "journal", 0);
    record_integer(&records, RECORD_ERA, era);
    int failure = frame_write(disk, made.descriptor, &made.size, &records);
    spool_free(&records);
    if (!failure) failure = disk_sync(disk, made.descriptor);
    if (!failure) failure = disk_sync(disk, folder->descriptor);
    if (failure) {
        close(made.descriptor);
        folder_remove(folder, FILE_JOURNAL, number);
        return folder_refuse(folder, "write", name.string, failure, refusal);
    }
    segment_make_room(&made, 0);
    *segment = made;
    return true;
}

static int reserve(Segment *segment, uint64_t room) {
    uint64_t had = segment_room(segment);
    int failure = had < room ? disk_reserve(segment->descriptor, segment->size + had, segment->size + room) : 0;
    if (!failure && had < room) segment->reserved = segment->size + room;
    return failure;
}

int segment_make_room(Segment *segment, uint64_t wanted) {
    uint64_t longest = disk_longest_file();
    if (segment->reserved > longest) segment->reserved = longest;
    if (segment_room(segment) < wanted + PLENTY / 2) reserve(segment, wanted + PLENTY);
    return reserve(segment, wanted);
}

int segment_close(Segment *segment, Disk *disk) {
    if (!segment->number) return 0;
    // If it fails, the room is wasted only until the file is pruned.
    (void)!ftruncate(segment->descriptor, (off_t)segment->size);
    int failure = disk_sync(disk, segment->descriptor);
    close(segment->descriptor);
    *segment = (Segment){0};
    return failure;
}
