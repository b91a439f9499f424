#include "daemon/service/journal/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const kind_names[FILE_KINDS] = {"journal", "checkpoint", "draft"};

static FileName numbered(const char *stem, uint64_t number) {
    FileName name;
    snprintf(name.string, sizeof name.string, "%s-%08" PRIu64, stem, number);
    return name;
}

FileName file_name(FileKind kind, uint64_t number) {
    return numbered(kind_names[kind], number);
}

bool folder_refuse(const Folder *folder, const char *deed, const char *name, int failure, Refusal *refusal) {
    return refuse(refusal, REFUSED_IO, NULL, "cannot %s %s%s%s: %s", deed, folder->path, name[0] ? "/" : "", name,
                  strerror(failure));
}

// With the folders above it, as `mkdir -p` does.
static void make_folders(const char *path) {
    char above[PATH_MAX];
    for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        snprintf(above, sizeof above, "%.*s", (int)(slash - path), path);
        mkdir(above, 0777);
    }
}

bool folder_open(Folder *folder, const char *path, Refusal *refusal) {
    *folder = (Folder){path, -1};
    make_folders(path);
    if (mkdir(path, 0700) != 0 && errno != EEXIST) return folder_refuse(folder, "make", "", errno, refusal);
    folder->descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->descriptor < 0) return folder_refuse(folder, "open", "", errno, refusal);
    if (flock(folder->descriptor, LOCK_EX | LOCK_NB) == 0) return true;
    return errno == EWOULDBLOCK ? refuse(refusal, REFUSED_EXISTS, NULL, "another daemon keeps its state in %s", path)
                                : folder_refuse(folder, "lock", "", errno, refusal);
}

void folder_close(const Folder *folder) {
    if (folder->descriptor >= 0) close(folder->descriptor);
}

// 0 for a name that is not one of that kind.
static uint64_t number_of(const char *name, FileKind kind) {
    const char *dash = strchr(name, '-');
    uint64_t number = dash ? strtoull(dash + 1, NULL, 10) : 0;
    return number < INT64_MAX && strcmp(name, file_name(kind, number).string) == 0 ? number : 0;
}

static int compare_numbers(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

bool folder_list(const Folder *folder, FileKind kind, FileNumbers *numbers, Refusal *refusal) {
    struct dirent **entries = NULL;
    int count = scandirat(folder->descriptor, ".", &entries, NULL, NULL);
    if (count < 0) return folder_refuse(folder, "list", "", errno, refusal);
    for (int i = 0; i < count; i++) {
        uint64_t number = number_of(entries[i]->d_name, kind);
        if (number) array_push(numbers, number);
        free(entries[i]);
    }
    free((void *)entries);
    if (numbers->count > 1) qsort(numbers->items, numbers->count, sizeof *numbers->items, compare_numbers);
    return true;
}

int folder_create(const Folder *folder, FileKind kind, uint64_t number) {
    return openat(folder->descriptor, file_name(kind, number).string, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
}

void folder_remove(const Folder *folder, FileKind kind, uint64_t number) {
    unlinkat(folder->descriptor, file_name(kind, number).string, 0);
}

void folder_trim(const Folder *folder, FileKind kind, uint64_t number) {
    int descriptor = openat(folder->descriptor, file_name(kind, number).string, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0) return;
    struct stat status;
    if (fstat(descriptor, &status) == 0) (void)!ftruncate(descriptor, status.st_size);
    close(descriptor);
}

// Checkpoints go first, so that one which is left always has its journals. What fails to go now is tried next time.
void folder_prune(const Folder *folder, uint64_t oldest_kept) {
    for (FileKind kind = FILE_KINDS; kind-- > 0;) {
        FileNumbers numbers = {0};
        folder_list(folder, kind, &numbers, &(Refusal){0});
        for (uint32_t i = 0; i < numbers.count && numbers.items[i] < oldest_kept; i++)
            folder_remove(folder, kind, numbers.items[i]);
        array_free(&numbers);
    }
}

static bool link_all(const Folder *folder, FileKind kind, int aside, Refusal *refusal) {
    FileNumbers numbers = {0};
    bool done = folder_list(folder, kind, &numbers, refusal);
    for (uint32_t i = 0; done && i < numbers.count; i++) {
        FileName name = file_name(kind, numbers.items[i]);
        done = linkat(folder->descriptor, name.string, aside, name.string, 0) == 0 ||
               folder_refuse(folder, "set aside", name.string, errno, refusal);
    }
    array_free(&numbers);
    return done;
}

bool folder_set_aside(const Folder *folder, FileName *aside, Refusal *refusal) {
    for (uint64_t number = 1;; number++) {
        *aside = numbered("set-aside", number);
        if (mkdirat(folder->descriptor, aside->string, 0700) == 0) break;
        if (errno != EEXIST) return folder_refuse(folder, "make", aside->string, errno, refusal);
    }
    int descriptor = openat(folder->descriptor, aside->string, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) return folder_refuse(folder, "open", aside->string, errno, refusal);
    bool done = link_all(folder, FILE_JOURNAL, descriptor, refusal) &&
                link_all(folder, FILE_CHECKPOINT, descriptor, refusal) &&
                (fsync(descriptor) == 0 || folder_refuse(folder, "sync", aside->string, errno, refusal));
    close(descriptor);
    return done;
}

bool folder_view(const Folder *folder, FileKind kind, uint64_t number, FileView *view, Refusal *refusal) {
    FileName name = file_name(kind, number);
    int descriptor = openat(folder->descriptor, name.string, O_RDONLY | O_CLOEXEC);
    struct stat status = {0};
    const char *bytes = MAP_FAILED;
    if (descriptor >= 0 && fstat(descriptor, &status) == 0)
        bytes = status.st_size ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0) : NULL;
    int failure = errno;
    if (descriptor >= 0) close(descriptor);
    *view = bytes == MAP_FAILED ? (FileView){0} : (FileView){bytes, (size_t)status.st_size};
    return bytes != MAP_FAILED || folder_refuse(folder, "read", name.string, failure, refusal);
}

void file_view_close(FileView view) {
    if (view.size > 0) munmap((void *)view.bytes, view.size);
}
