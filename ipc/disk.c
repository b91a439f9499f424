#include "ipc/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <liburing.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

struct Disk {
    bool uring;
    struct io_uring ring;
};

Disk *disk_create(bool uring) {
    Disk *disk = malloc(sizeof *disk);
    if (!disk) return NULL;
    disk->uring = uring;
    int result = uring ? io_uring_queue_init(1, &disk->ring, 0) : 0;
    if (result == 0) return disk;
    free(disk);
    errno = -result;
    return NULL;
}

void disk_destroy(Disk *disk) {
    if (disk && disk->uring) io_uring_queue_exit(&disk->ring);
    free(disk);
}

// Of the one entry that has been prepared: a count, or a negated errno. Whatever interrupts the wait, the kernel may
// still be reading the caller's bytes, so there is no way out but the completion.
static ssize_t complete(Disk *disk) {
    struct io_uring_cqe *completion = NULL;
    do io_uring_submit_and_wait(&disk->ring, 1);
    while (io_uring_peek_cqe(&disk->ring, &completion) != 0);
    int result = completion->res;
    io_uring_cqe_seen(&disk->ring, completion);
    return result;
}

static ssize_t write_some(Disk *disk, int descriptor, uint64_t offset, const struct iovec *parts, uint32_t count) {
    if (disk->uring) {
        io_uring_prep_writev(io_uring_get_sqe(&disk->ring), descriptor, parts, count, offset);
        return complete(disk);
    }
    ssize_t written = pwritev(descriptor, parts, (int)count, (off_t)offset);
    return written < 0 ? -errno : written;
}

int disk_write(Disk *disk, int descriptor, uint64_t offset, struct iovec *parts, uint32_t count) {
    for (size_t done = 0;;) {
        for (; count > 0 && done >= parts->iov_len; parts++, count--) done -= parts->iov_len;
        if (count == 0) return 0;
        *parts = (struct iovec){(char *)parts->iov_base + done, parts->iov_len - done};
        ssize_t written = write_some(disk, descriptor, offset, parts, count < IOV_MAX ? count : IOV_MAX);
        if (written <= 0 && written != -EINTR) return written < 0 ? (int)-written : ENOSPC;
        done = written < 0 ? 0 : (size_t)written;
        offset += done;
    }
}

int disk_sync(Disk *disk, int descriptor) {
    if (!disk->uring) return fdatasync(descriptor) == 0 ? 0 : errno;
    io_uring_prep_fsync(io_uring_get_sqe(&disk->ring), descriptor, IORING_FSYNC_DATASYNC);
    return (int)-complete(disk);
}

uint64_t disk_longest_file(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 ? limit.rlim_cur : UINT64_MAX;
}

int disk_reserve(int descriptor, uint64_t start, uint64_t end) {
    if (end > disk_longest_file()) return EFBIG;
    // An attempt that fails keeps what it got, which is all that was left.
    struct statvfs space;
    if (fstatvfs(descriptor, &space) == 0 && space.f_blocks > 0 && space.f_bavail * space.f_frsize < end - start)
        return ENOSPC;
    bool done = fallocate(descriptor, FALLOC_FL_KEEP_SIZE, (off_t)start, (off_t)(end - start)) == 0;
    return done || errno == EOPNOTSUPP ? 0 : errno;
}
