// A private folder for a test's sockets.
#pragma once

#include "tests/support/test.h"

#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    char folder[32];
    char socket[64];
} Scratch;

static inline Scratch scratch_create(void) {
    Scratch scratch = {.folder = "/tmp/atoll-test-XXXXXX"};
    EXPECT(mkdtemp(scratch.folder));
    snprintf(scratch.socket, sizeof scratch.socket, "%s/atoll.sock", scratch.folder);
    return scratch;
}

static inline int scratch_remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

static inline void scratch_remove(const Scratch *scratch) {
    nftw(scratch->folder, scratch_remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

// Offset by a constant, so it is only good for comparing.
static inline int open_descriptors(void) {
    int count = 0;
    DIR *folder = opendir("/proc/self/fd");
    if (!folder) abort();
    while (readdir(folder)) count++;
    closedir(folder);
    return count;
}
