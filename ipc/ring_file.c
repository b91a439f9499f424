#include "ipc/ring_file.h"

#include "jobs/futex.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>

// Waking a reader costs microseconds, and a second thread's help would cost the first readers tens of them.
enum { READERS_WOKEN_AT_ONCE = 3 };

// The waker may still be using it after the writer has left it.
struct RingFile {
    RingHeader *header;
    int descriptor;
    bool shared; // until then there is nobody to wake
    BackgroundJob wake, discard;
    atomic_bool wake_queued;
    atomic_uint references;
};

static void release(void *context) {
    RingFile *file = context;
    if (atomic_fetch_sub(&file->references, 1) > 1) return;
    if (file->header) munmap(file->header, file->header->file_size);
    if (file->descriptor >= 0) close(file->descriptor);
    free(file);
}

static void wake_the_rest(void *context) {
    RingFile *file = context;
    atomic_store(&file->wake_queued, false); // first, so that a later signal queues another wake
    futex_wake(&file->header->signal, FUTEX_EVERYONE);
    release(file);
}

// Our mapping is made before the seals.
static bool map(RingFile *file, const RingHeader *header, const RingColumn *columns) {
    file->descriptor = memfd_create("atoll-ring", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (file->descriptor < 0 || ftruncate(file->descriptor, (off_t)header->file_size) != 0) return false;
    char *memory = mmap(NULL, header->file_size, PROT_READ | PROT_WRITE, MAP_SHARED, file->descriptor, 0);
    if (memory == MAP_FAILED) return false;
    file->header = memcpy(memory, header, sizeof *header);
    memcpy(memory + header->columns_offset, columns, header->column_count * sizeof *columns);
    return fcntl(file->descriptor, F_ADD_SEALS, F_SEAL_FUTURE_WRITE | F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0;
}

RingFile *ring_file_create(const RingHeader *header, const RingColumn *columns) {
    RingFile *file = malloc(sizeof *file);
    if (!file) return NULL;
    *file = (RingFile){.descriptor = -1, .wake = {.run = wake_the_rest, .context = file}, .references = 1};
    if (map(file, header, columns)) return file;
    int cause = errno;
    release(file);
    errno = cause;
    return NULL;
}

RingHeader *ring_file_header(const RingFile *file) {
    return file->header;
}

int ring_file_share(RingFile *file) {
    file->shared = true;
    return file->descriptor;
}

void ring_file_signal(RingFile *file, Background *waker) {
    atomic_fetch_add(&file->header->signal, 1);
    if (!file->shared || atomic_load(&file->wake_queued)) return;
    long woken = futex_wake(&file->header->signal, waker ? READERS_WOKEN_AT_ONCE : FUTEX_EVERYONE);
    if (!waker || woken < READERS_WOKEN_AT_ONCE) return;
    atomic_store(&file->wake_queued, true);
    atomic_fetch_add(&file->references, 1);
    background_submit(waker, &file->wake);
}

void ring_file_leave(RingFile *file, Background *waker, RingState state) {
    atomic_store(&file->header->state, state);
    ring_file_signal(file, waker);
    // The world goes on without a superseded ring, and must not wait while its pages are freed.
    file->discard = (BackgroundJob){.run = release, .context = file};
    if (waker && state == RING_SUPERSEDED)
        background_submit(waker, &file->discard);
    else
        release(file);
}

uint64_t ring_new_stream(void) {
    uint64_t stream;
    return getrandom(&stream, sizeof stream, GRND_NONBLOCK) < 0 ? (uint64_t)clock_now() : stream;
}
