// The files of a state directory. Checkpoint N holds the worlds as they were soon after journal N was begun.
#pragma once

#include "daemon/base/array.h"
#include "schemas/refusal.h"

typedef struct {
    const char *path;
    int descriptor; // it holds the lock
} Folder;

typedef enum { FILE_JOURNAL, FILE_CHECKPOINT, FILE_DRAFT, FILE_KINDS } FileKind;

typedef struct {
    char string[40];
} FileName;

// Such as "journal-00000007".
FileName file_name(FileKind kind, uint64_t number);

// Makes it if it is not there, and locks it against other daemons. The path must outlast it.
bool folder_open(Folder *folder, const char *path, Refusal *refusal);
void folder_close(const Folder *folder);

// Refuses with "cannot DEED PATH/NAME: why". `name` may be empty.
bool folder_refuse(const Folder *folder, const char *deed, const char *name, int failure, Refusal *refusal);

typedef Array(uint64_t) FileNumbers;

// The numbers of its files of one kind, rising.
bool folder_list(const Folder *folder, FileKind kind, FileNumbers *numbers, Refusal *refusal);

// A new, empty file, or -1 with errno.
int folder_create(const Folder *folder, FileKind kind, uint64_t number);
void folder_remove(const Folder *folder, FileKind kind, uint64_t number);
// Gives back any room that is reserved past the file's end, if it can.
void folder_trim(const Folder *folder, FileKind kind, uint64_t number);
// Removes its files of every kind whose numbers are lower.
void folder_prune(const Folder *folder, uint64_t oldest_kept);

// Links its journals and checkpoints into a new folder within it, which is never pruned, and names that.
bool folder_set_aside(const Folder *folder, FileName *aside, Refusal *refusal);

typedef struct {
    const char *bytes;
    size_t size;
} FileView;

bool folder_view(const Folder *folder, FileKind kind, uint64_t number, FileView *view, Refusal *refusal);
void file_view_close(FileView view);
