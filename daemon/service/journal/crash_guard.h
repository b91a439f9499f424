// Notes which record recovery was at when it crashed, so that a later start can tell one that always does. Being killed
// is no crash, since the record may only have been slow.
#pragma once

#include "daemon/service/journal/folder.h"

typedef struct {
    uint64_t kind, number, offset; // a FileKind, the file's number, and a byte in it
} RecordPlace;

typedef Array(RecordPlace) Crashes;

// Reads the earlier crashes, and catches the signals of faults until it is lifted. There is one guard in a process.
bool crash_guard_raise(const Folder *folder, Crashes *earlier_crashes, Refusal *refusal);
// A crash from now on is laid at this record's door; or with a zeroed place, at none's.
void crash_guard_note(RecordPlace place);
void crash_guard_lift(void);

// Forgets the crashes, once no start will meet their records again.
void crash_guard_clear(const Folder *folder);

bool crashed_twice(const Crashes *crashes, RecordPlace place);
