#include "ipc/ring_reader.h"

#include "ipc/fence.h"
#include "jobs/futex.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

enum { BLOCKS_PER_RUN = 16 }; // the most that a copy loses when the writer overtakes it

struct RingReader {
    const RingHeader *header;
    size_t size;
    char *copy; // laid out as a slot. A stamp of 0 means that the block has yet to be fetched.
};

static const RingColumn *column_at(const RingHeader *header, uint32_t index) {
    return (const RingColumn *)((const char *)header + header->columns_offset + (size_t)index * header->column_size);
}

// 0 for a type from a later release.
static uint64_t row_size(const RingColumn *column) {
    if (column->type < RING_U32 || column->type > RING_F64) return 0;
    return (uint64_t)column->width * ring_type_size(column->type);
}

static uint32_t blocks_for(uint32_t rows) {
    return rows / RING_BLOCK_ROWS + (rows % RING_BLOCK_ROWS > 0);
}

// Whether `count` items from `offset` are aligned and end within `room`.
static bool fits(uint64_t offset, uint64_t count, uint64_t item_size, uint64_t room) {
    return offset % 8 == 0 && offset <= room && (count == 0 || item_size <= (room - offset) / count);
}

bool ring_reader_holds(const RingReader *reader, uint64_t offset, uint64_t count, uint64_t item_size) {
    return fits(offset, count, item_size, reader->size);
}

static bool tables_fit(const RingHeader *header, size_t size) {
    return header->slot_count > 0 && header->column_size >= sizeof(RingColumn) && header->column_size % 8 == 0 &&
           fits(header->slots_offset, header->slot_count, header->slot_size, size) &&
           fits(header->columns_offset, header->column_count, header->column_size, size);
}

static bool frame_fits(const RingHeader *header) {
    if (header->slot_size < sizeof(RingSlot) || header->slot_size % 8 != 0 ||
        !fits(header->stamps_offset, blocks_for(header->capacity), sizeof(uint64_t), header->slot_size))
        return false;
    for (uint32_t index = 0; index < header->column_count; index++) {
        const RingColumn *column = column_at(header, index);
        if (!fits(column->offset, header->capacity, row_size(column), header->slot_size)) return false;
    }
    return true;
}

static const char *map_file(RingReader *reader, int descriptor, const char *magic) {
    struct stat status;
    if (fstat(descriptor, &status) != 0 || status.st_size < (off_t)sizeof(RingHeader)) return "it is not a ring";
    reader->size = (size_t)status.st_size;
    void *memory = mmap(NULL, reader->size, PROT_READ, MAP_SHARED, descriptor, 0);
    if (memory == MAP_FAILED) return "it cannot be mapped";
    const RingHeader *header = reader->header = memory;
    if (memcmp(header->magic, magic, sizeof header->magic) != 0) return "it is not a ring";
    if (header->version != RING_VERSION) return "its version is not this library's";
    return tables_fit(header, reader->size) ? NULL : "its layout is damaged";
}

RingReader *ring_reader_map(int descriptor, const char *magic, const char **fault) {
    RingReader *reader = calloc(1, sizeof *reader);
    *fault = reader ? map_file(reader, descriptor, magic) : "out of memory";
    if (!*fault) return reader;
    ring_reader_close(reader);
    return NULL;
}

static const char *prepare_for_frames(RingReader *reader) {
    if (!frame_fits(reader->header)) return "its layout is damaged";
    // Fresh pages, which cost nothing to a reader that only takes views.
    void *memory = mmap(NULL, reader->header->slot_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) return "out of memory";
    reader->copy = memory;
    return NULL;
}

RingReader *ring_reader_open(int descriptor, const char **fault) {
    RingReader *reader = ring_reader_map(descriptor, RING_MAGIC, fault);
    if (reader) *fault = prepare_for_frames(reader);
    if (!*fault) return reader;
    ring_reader_close(reader);
    return NULL;
}

void ring_reader_close(RingReader *reader) {
    if (!reader) return;
    if (reader->copy) munmap(reader->copy, reader->header->slot_size);
    if (reader->header) munmap((void *)reader->header, reader->size);
    free(reader);
}

const RingHeader *ring_reader_header(const RingReader *reader) {
    return reader->header;
}

RingState ring_reader_state(const RingReader *reader) {
    return atomic_load_explicit(&reader->header->state, memory_order_acquire);
}

uint64_t ring_reader_latest(const RingReader *reader) {
    return atomic_load_explicit(&reader->header->latest, memory_order_acquire);
}

const RingColumn *ring_reader_column(const RingReader *reader, const char *name, RingType type, uint32_t width) {
    for (uint32_t index = 0; index < reader->header->column_count; index++) {
        const RingColumn *column = column_at(reader->header, index);
        if (strncmp(column->name, name, sizeof column->name) == 0 && column->type == type && column->width == width)
            return column;
    }
    return NULL;
}

// `latest` is stored after its frame is whole, so the slot's sequence needs checking only after the reads.
bool ring_reader_view_at(const RingReader *reader, uint64_t sequence, RingFrame *frame) {
    const RingHeader *header = reader->header;
    const char *start = (const char *)header + header->slots_offset + sequence % header->slot_count * header->slot_size;
    const RingSlot *slot = (const RingSlot *)start;
    *frame = (RingFrame){sequence, slot->moment, slot->parent, slot->count, start};
    return ring_reader_valid(reader, frame) && frame->count <= header->capacity;
}

bool ring_reader_view(const RingReader *reader, RingFrame *frame) {
    for (uint64_t tried = 0, sequence; (sequence = ring_reader_latest(reader)) != tried; tried = sequence)
        if (ring_reader_view_at(reader, sequence, frame)) return true;
    return false;
}

bool ring_reader_valid(const RingReader *reader, const RingFrame *frame) {
    if (frame->slot == reader->copy) return true;
    fence(memory_order_acquire); // the caller's reads come first
    return atomic_load_explicit(&((const RingSlot *)frame->slot)->sequence, memory_order_acquire) == frame->sequence;
}

static void copy_blocks(const RingReader *reader, const RingFrame *view, uint32_t begin, uint32_t end) {
    size_t first = (size_t)begin * RING_BLOCK_ROWS, last = (size_t)end * RING_BLOCK_ROWS;
    if (last > view->count) last = view->count;
    for (uint32_t index = 0; index < reader->header->column_count; index++) {
        const RingColumn *column = column_at(reader->header, index);
        size_t size = row_size(column), offset = column->offset + first * size;
        memcpy(reader->copy + offset, view->slot + offset, (last - first) * size);
    }
}

// Fetches the blocks whose stamps differ. If it is overtaken, what it has fetched so far still counts towards the next
// try, so a large world that changes in a few places is copied even under a writer far faster than one whole copy.
static bool copy_changes(const RingReader *reader, const RingFrame *view) {
    const uint64_t *stamps = (const uint64_t *)(view->slot + reader->header->stamps_offset);
    uint64_t *held = (uint64_t *)(reader->copy + reader->header->stamps_offset);
    uint32_t blocks = blocks_for(view->count);
    for (uint32_t begin = 0, end; begin < blocks; begin = end) {
        for (end = begin; end < blocks && end - begin < BLOCKS_PER_RUN && held[end] != stamps[end]; end++)
            held[end] = stamps[end];
        if (end == begin) {
            end++;
            continue;
        }
        copy_blocks(reader, view, begin, end);
        if (ring_reader_valid(reader, view)) continue;
        memset(held + begin, 0, (end - begin) * sizeof *held);
        return false;
    }
    return ring_reader_valid(reader, view);
}

bool ring_reader_copy(RingReader *reader, int64_t deadline, RingFrame *frame) {
    while (ring_reader_view(reader, frame)) {
        if (copy_changes(reader, frame)) {
            frame->slot = reader->copy;
            return true;
        }
        if (clock_now() >= deadline) break;
    }
    return false;
}

bool ring_reader_copy_at(RingReader *reader, uint64_t sequence, RingFrame *frame) {
    if (!ring_reader_view_at(reader, sequence, frame) || !copy_changes(reader, frame)) return false;
    frame->slot = reader->copy;
    return true;
}

bool ring_reader_wait(const RingReader *reader, uint64_t sequence, int64_t deadline) {
    for (;;) {
        // Read first: whatever is published after the checks below changes it, and the futex then does not sleep.
        uint32_t signal = atomic_load(&reader->header->signal);
        if (ring_reader_latest(reader) > sequence || ring_reader_state(reader) != RING_LIVE) return true;
        if (clock_now() >= deadline) return false;
        futex_wait(&reader->header->signal, signal, deadline);
    }
}
