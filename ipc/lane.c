// A side that parks stores `waits` and then loads the other's count. A side that moves stores its count and then loads
// the other's `waits`. All four are sequentially consistent, so one of the two sees the other, and no bell is missed.
#include "ipc/lane.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool lane_map(Lane *lane, int descriptor, size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (memory == MAP_FAILED) return false;
    *lane = (Lane){.header = memory, .file_size = size};
    return true;
}

static void lane_face(Lane *lane, bool is_daemon) {
    LaneHeader *header = lane->header;
    lane->capacity = header->capacity;
    lane->own = is_daemon ? &header->daemon : &header->client;
    lane->other = is_daemon ? &header->client : &header->daemon;
    lane->out = (char *)header + (is_daemon ? header->replies_offset : header->requests_offset);
    lane->in = (char *)header + (is_daemon ? header->requests_offset : header->replies_offset);
}

int lane_create(Lane *lane) {
    int descriptor = memfd_create("atoll-lane", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (descriptor < 0) return -1;
    if (ftruncate(descriptor, LANE_FILE_SIZE) != 0 ||
        fcntl(descriptor, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW) != 0 ||
        !lane_map(lane, descriptor, LANE_FILE_SIZE)) {
        int cause = errno;
        close(descriptor);
        errno = cause;
        return -1;
    }
    *lane->header = (LaneHeader){.magic = LANE_MAGIC,
                                 .version = LANE_VERSION,
                                 .header_size = sizeof(LaneHeader),
                                 .file_size = LANE_FILE_SIZE,
                                 .capacity = LANE_CAPACITY,
                                 .requests_offset = LANE_HEADER_PAGE,
                                 .replies_offset = LANE_HEADER_PAGE + LANE_CAPACITY};
    lane_face(lane, true);
    return descriptor;
}

static bool lane_is_sound(const Lane *lane) {
    const LaneHeader *header = lane->header;
    if (lane->file_size < sizeof *header) return false;
    uint64_t capacity = header->capacity;
    return memcmp(header->magic, LANE_MAGIC, sizeof header->magic) == 0 && header->version == LANE_VERSION &&
           capacity > 0 && (capacity & (capacity - 1)) == 0 && header->requests_offset + capacity <= lane->file_size &&
           header->replies_offset + capacity <= lane->file_size;
}

bool lane_join(Lane *lane, int descriptor) {
    struct stat file;
    if (fstat(descriptor, &file) != 0 || !lane_map(lane, descriptor, (size_t)file.st_size)) return false;
    int cause = !lane_is_sound(lane) ? EPROTO : fcntl(descriptor, F_ADD_SEALS, F_SEAL_FUTURE_WRITE) != 0 ? errno : 0;
    if (cause == 0)
        lane_face(lane, false);
    else
        lane_close(lane);
    errno = cause;
    return cause == 0;
}

// Adding the seal ourselves would take the file's lock, which the client can hold.
bool lane_is_sealed(int descriptor) {
    int seals = fcntl(descriptor, F_GET_SEALS);
    return seals >= 0 && (seals & F_SEAL_FUTURE_WRITE);
}

void lane_close(Lane *lane) {
    if (lane->header) munmap(lane->header, lane->file_size);
    *lane = (Lane){0};
}

static uint32_t at_most(size_t size, uint32_t limit) {
    return size < limit ? (uint32_t)size : limit;
}

ssize_t lane_write(Lane *lane, const char *bytes, size_t size) {
    // The other side's count costs a cache miss, so it is loaded only when the known room runs out.
    if (lane->room < size) {
        uint32_t used = lane->written - atomic_load(&lane->other->read);
        if (used > lane->capacity) return -1;
        lane->room = lane->capacity - used;
    }
    uint32_t count = at_most(size, lane->room), at = lane->written & (lane->capacity - 1);
    if (count == 0) return 0;
    uint32_t first = at_most(count, lane->capacity - at);
    memcpy(lane->out + at, bytes, first);
    memcpy(lane->out, bytes + first, count - first);
    lane->room -= count;
    lane->written += count;
    lane->news |= LANE_FOR_BYTES;
    atomic_store(&lane->own->written, lane->written);
    return count;
}

ssize_t lane_read(Lane *lane, char *bytes, size_t size) {
    uint32_t unread = lane_unread(lane);
    if (unread > lane->capacity) return -1;
    uint32_t count = at_most(size, unread), at = lane->read & (lane->capacity - 1);
    if (count == 0) return 0;
    uint32_t first = at_most(count, lane->capacity - at);
    memcpy(bytes, lane->in + at, first);
    memcpy(bytes + first, lane->in, count - first);
    lane->read += count;
    lane->news |= LANE_FOR_ROOM;
    atomic_store(&lane->own->read, lane->read);
    return count;
}

bool lane_owes_bell(Lane *lane) {
    uint32_t news = lane->news;
    lane->news = 0;
    return news && (atomic_load(&lane->other->waits) & news) && atomic_exchange(&lane->other->waits, 0);
}

bool lane_is_ready(const Lane *lane, uint32_t waits) {
    // The bytes then cross between the cores beside their count, and not after it.
    __builtin_prefetch(lane->in + (lane->read & (lane->capacity - 1)));
    return ((waits & LANE_FOR_BYTES) && lane_unread(lane) != 0) ||
           ((waits & LANE_FOR_ROOM) && lane->written - atomic_load(&lane->other->read) != lane->capacity);
}

// It is only a hint, so there is nothing to order.
bool lane_runs_apart(Lane *lane) {
    uint32_t core = (uint32_t)(sched_getcpu() + 1);
    if (atomic_load_explicit(&lane->own->core, memory_order_relaxed) != core)
        atomic_store_explicit(&lane->own->core, core, memory_order_relaxed);
    return atomic_load_explicit(&lane->other->core, memory_order_relaxed) != core;
}

bool lane_park(Lane *lane, uint32_t waits) {
    lane->parked = true;
    atomic_store(&lane->own->waits, waits);
    return !lane_is_ready(lane, waits);
}

void lane_unpark(Lane *lane) {
    if (lane->parked) atomic_store(&lane->own->waits, 0);
    lane->parked = false;
}
