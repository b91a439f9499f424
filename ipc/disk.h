// Writing files, through io_uring or with plain system calls. Every call blocks, so a Disk is for a thread that has
// nothing else to do; one at a time may use it. Those that return an int give 0 or an errno.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/uio.h>

typedef struct Disk Disk;

// Returns NULL, with errno, on failure.
Disk *disk_create(bool uring);
// NULL is allowed.
void disk_destroy(Disk *disk);

// All of the parts, which it changes. After a failure, any number of the first bytes may have been written.
int disk_write(Disk *disk, int descriptor, uint64_t offset, struct iovec *parts, uint32_t count);

// Waits until a file's bytes, or a folder's names, would outlast a power cut.
int disk_sync(Disk *disk, int descriptor);

// By RLIMIT_FSIZE, which another process can change.
uint64_t disk_longest_file(void);

// Sets blocks aside for a file's bytes from `start` to `end`, without changing its size. On a file system that cannot,
// it only checks that there is so much room.
int disk_reserve(int descriptor, uint64_t start, uint64_t end);
