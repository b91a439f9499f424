#include "ipc/ring_writer.h"

#include "ipc/fence.h"
#include "jobs/futex.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>

enum {
    SLOT_COUNT = 4, // a reader has three frames' time to finish with a view
    FIRST_CAPACITY = 1024,
    ALIGNMENT = 64,
    PAGE = 4096,
    // Waking a reader costs microseconds, and a second thread's help would cost the first readers tens of them.
    READERS_WOKEN_AT_ONCE = 3,
};

static_assert(RING_BLOCK_ROWS == 64, "a word of a RowSet is one block");

// A bit for each row, and above those a bit for each word that is not zero, so that a walk skips what is empty.
typedef struct {
    uint64_t *blocks, *summary;
} RowSet;

// One memfd. The waker may still be using it after the writer has left it.
typedef struct {
    RingHeader *header;
    const RingColumn *columns;
    int descriptor;
    RowSet missed[SLOT_COUNT]; // rows written to other slots since each slot's last turn
    RowSet marked;             // rows written to the open frame
    uint32_t summary_words;

    BackgroundJob wake;
    atomic_bool wake_queued;
    atomic_uint references;
} Ring;

struct RingWriter {
    RingHeader layout; // the fields that do not depend on the capacity
    RingColumn columns[RING_MAX_COLUMNS];
    uint32_t row_sizes[RING_MAX_COLUMNS];
    Background *waker;
    bool shared; // until then there is nobody to wake

    Ring *ring;
    Ring *outgrown; // holds the newest frame, while the first of `ring` is open
    uint64_t sequence;
    uint32_t count, open_count;
    void *open_columns[RING_MAX_COLUMNS];
    const char *newest_columns[RING_MAX_COLUMNS];
};

static uint64_t round_up(uint64_t size, uint64_t multiple) {
    return (size + multiple - 1) / multiple * multiple;
}

static void row_set_add(RowSet *set, uint32_t block, uint64_t rows) {
    set->blocks[block] |= rows;
    set->summary[block / 64] |= UINT64_C(1) << block % 64;
}

// The rows of a block that are below `count`.
static uint64_t rows_below(uint32_t block, uint32_t count) {
    uint32_t first = block * RING_BLOCK_ROWS;
    if (count <= first) return 0;
    return count - first >= RING_BLOCK_ROWS ? UINT64_MAX : (UINT64_C(1) << (count - first)) - 1;
}

static char *ring_slot(const Ring *ring, uint64_t sequence) {
    return (char *)ring->header + ring->header->slots_offset + sequence % SLOT_COUNT * ring->header->slot_size;
}

static uint64_t *ring_stamps(const Ring *ring, uint64_t sequence) {
    return (uint64_t *)(ring_slot(ring, sequence) + ring->header->stamps_offset);
}

static void ring_release(Ring *ring) {
    if (atomic_fetch_sub(&ring->references, 1) > 1) return;
    if (ring->header) munmap(ring->header, ring->header->file_size);
    if (ring->descriptor >= 0) close(ring->descriptor);
    free(ring->marked.blocks);
    free(ring);
}

static void ring_wake_the_rest(void *context) {
    Ring *ring = context;
    atomic_store(&ring->wake_queued, false); // first, so that a later frame queues another wake
    futex_wake(&ring->header->signal, FUTEX_EVERYONE);
    ring_release(ring);
}

static void ring_signal(const RingWriter *writer, Ring *ring) {
    atomic_fetch_add(&ring->header->signal, 1);
    if (!writer->shared || atomic_load(&ring->wake_queued)) return;
    long woken = futex_wake(&ring->header->signal, writer->waker ? READERS_WOKEN_AT_ONCE : FUTEX_EVERYONE);
    if (!writer->waker || woken < READERS_WOKEN_AT_ONCE) return;
    atomic_store(&ring->wake_queued, true);
    atomic_fetch_add(&ring->references, 1);
    background_submit(writer->waker, &ring->wake);
}

static void ring_leave(const RingWriter *writer, Ring *ring, RingState state) {
    atomic_store(&ring->header->state, state);
    ring_signal(writer, ring);
    ring_release(ring);
}

static bool ring_allocate_sets(Ring *ring, uint32_t capacity) {
    size_t blocks = capacity / RING_BLOCK_ROWS;
    ring->summary_words = (uint32_t)round_up(blocks, 64) / 64;
    size_t words = blocks + ring->summary_words;
    uint64_t *memory = calloc((SLOT_COUNT + 1) * words, sizeof *memory);
    if (!memory) return false;
    ring->marked = (RowSet){memory, memory + blocks};
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        memory += words;
        ring->missed[slot] = (RowSet){memory, memory + blocks};
    }
    return true;
}

// Our mapping is made before the seals, so it is the only writable one that can ever exist.
static bool ring_map(Ring *ring, const RingHeader *header, const RingColumn *columns) {
    ring->descriptor = memfd_create("atoll-ring", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (ring->descriptor < 0 || ftruncate(ring->descriptor, (off_t)header->file_size) != 0) return false;
    char *memory = mmap(NULL, header->file_size, PROT_READ | PROT_WRITE, MAP_SHARED, ring->descriptor, 0);
    if (memory == MAP_FAILED) return false;
    ring->header = memcpy(memory, header, sizeof *header);
    ring->columns = memcpy(memory + header->columns_offset, columns, header->column_count * sizeof *columns);
    return fcntl(ring->descriptor, F_ADD_SEALS, F_SEAL_FUTURE_WRITE | F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0;
}

static Ring *ring_create(RingWriter *writer, uint32_t capacity) {
    RingHeader header = writer->layout;
    uint64_t offset = round_up(header.stamps_offset + capacity / RING_BLOCK_ROWS * sizeof(uint64_t), ALIGNMENT);
    for (uint32_t column = 0; column < header.column_count; column++) {
        writer->columns[column].offset = offset;
        // The extra line keeps one row's columns from all falling into the same cache set.
        offset += (uint64_t)capacity * writer->row_sizes[column] + ALIGNMENT;
    }
    header.capacity = capacity;
    header.slot_size = round_up(offset, PAGE);
    header.file_size = header.slots_offset + SLOT_COUNT * header.slot_size;

    Ring *ring = malloc(sizeof *ring);
    if (!ring) return NULL;
    *ring = (Ring){.descriptor = -1, .wake = {.run = ring_wake_the_rest, .context = ring}, .references = 1};
    if (ring_allocate_sets(ring, capacity) && ring_map(ring, &header, writer->columns)) return ring;
    int cause = errno;
    ring_release(ring);
    errno = cause;
    return NULL;
}

RingWriter *ring_writer_create(const RingColumn *columns, uint32_t column_count, Background *waker) {
    assert(column_count <= RING_MAX_COLUMNS);
    RingWriter *writer = calloc(1, sizeof *writer);
    if (!writer) return NULL;
    writer->waker = waker;
    for (uint32_t column = 0; column < column_count; column++) {
        writer->columns[column] = columns[column];
        writer->row_sizes[column] = columns[column].width * ring_type_size(columns[column].type);
    }
    uint32_t columns_offset = (uint32_t)round_up(sizeof(RingHeader), ALIGNMENT);
    writer->layout = (RingHeader){
        .magic = RING_MAGIC,
        .version = RING_VERSION,
        .header_size = sizeof(RingHeader),
        .slot_count = SLOT_COUNT,
        .slots_offset = round_up(columns_offset + column_count * sizeof(RingColumn), PAGE),
        .slot_header_size = sizeof(RingSlot),
        .stamps_offset = (uint32_t)round_up(sizeof(RingSlot), ALIGNMENT),
        .columns_offset = columns_offset,
        .column_size = sizeof(RingColumn),
        .column_count = column_count,
        .state = RING_LIVE,
    };
    if (getrandom(&writer->layout.stream, sizeof writer->layout.stream, GRND_NONBLOCK) < 0)
        writer->layout.stream = (uint64_t)clock_now();
    writer->ring = ring_create(writer, FIRST_CAPACITY);
    if (writer->ring) return writer;
    free(writer);
    return NULL;
}

void ring_writer_destroy(RingWriter *writer) {
    if (!writer) return;
    if (writer->outgrown) ring_leave(writer, writer->outgrown, RING_CLOSED);
    ring_leave(writer, writer->ring, RING_CLOSED);
    free(writer);
}

// Pages cost nothing until rows reach them, so there is room to spare.
static bool writer_grow(RingWriter *writer, uint32_t count) {
    if (count > RING_MAX_ROWS) {
        errno = EFBIG;
        return false;
    }
    uint64_t capacity = round_up(2 * (uint64_t)count, FIRST_CAPACITY);
    Ring *ring = ring_create(writer, capacity < RING_MAX_ROWS ? (uint32_t)capacity : RING_MAX_ROWS);
    if (!ring) return false;
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        for (uint32_t block = 0; block * RING_BLOCK_ROWS < writer->count; block++)
            row_set_add(&ring->missed[slot], block, UINT64_MAX);
    writer->outgrown = writer->ring;
    writer->ring = ring;
    return true;
}

void *const *ring_writer_begin(RingWriter *writer, uint32_t count) {
    if (count > writer->ring->header->capacity && !writer_grow(writer, count)) return NULL;
    char *slot = ring_slot(writer->ring, writer->sequence + 1);
    // A reader that sees any new row must also see that the slot's old frame has gone.
    atomic_store_explicit(&((RingSlot *)slot)->sequence, 0, memory_order_relaxed);
    fence(memory_order_release);
    for (uint32_t column = 0; column < writer->layout.column_count; column++)
        writer->open_columns[column] = slot + writer->ring->columns[column].offset;
    writer->open_count = count;
    return writer->open_columns;
}

void ring_writer_mark(RingWriter *writer, uint32_t row) {
    assert(row < writer->open_count);
    RowSet *marked = &writer->ring->marked;
    uint32_t block = row / RING_BLOCK_ROWS;
    if (!marked->blocks[block]) marked->summary[block / 64] |= UINT64_C(1) << block % 64;
    marked->blocks[block] |= UINT64_C(1) << row % RING_BLOCK_ROWS;
}

// Copies some rows of a block from the newest frame to the open one. Rows that the two already agree on may be copied
// as well, so a run goes on until a row in `fresh` stops it.
static void block_copy(const RingWriter *writer, uint32_t block, uint64_t rows, uint64_t fresh) {
    while (rows) {
        uint64_t lowest = rows & -rows, stops = fresh & -lowest;
        uint64_t run = rows & ((stops & -stops) - 1);
        size_t first = (size_t)__builtin_ctzll(run), length = 64 - (size_t)__builtin_clzll(run) - first;
        first += (size_t)block * RING_BLOCK_ROWS;
        for (uint32_t column = 0; column < writer->layout.column_count; column++) {
            size_t size = writer->row_sizes[column];
            memcpy((char *)writer->open_columns[column] + first * size, writer->newest_columns[column] + first * size,
                   length * size);
        }
        rows &= ~run;
    }
}

static void writer_catch_up(const RingWriter *writer, uint64_t sequence) {
    Ring *ring = writer->ring;
    RowSet *missed = &ring->missed[sequence % SLOT_COUNT];
    uint64_t *stamps = ring_stamps(ring, sequence);
    const uint64_t *newest_stamps = ring_stamps(writer->outgrown ? writer->outgrown : ring, writer->sequence);
    uint32_t kept = writer->count < writer->open_count ? writer->count : writer->open_count;
    for (uint32_t word = 0; word < ring->summary_words; word++) {
        for (uint64_t blocks = missed->summary[word]; blocks; blocks &= blocks - 1) {
            uint32_t block = word * 64 + (uint32_t)__builtin_ctzll(blocks);
            uint64_t fresh = ring->marked.blocks[block];
            block_copy(writer, block, missed->blocks[block] & ~fresh & rows_below(block, kept), fresh);
            stamps[block] = newest_stamps[block];
            missed->blocks[block] = 0;
        }
        missed->summary[word] = 0;
    }
}

// Stamps the marked blocks, and leaves their rows for the other slots to catch up on.
static void writer_pass_on_marks(const RingWriter *writer, uint64_t sequence) {
    Ring *ring = writer->ring;
    uint64_t *stamps = ring_stamps(ring, sequence);
    for (uint32_t word = 0; word < ring->summary_words; word++) {
        for (uint64_t blocks = ring->marked.summary[word]; blocks; blocks &= blocks - 1) {
            uint32_t block = word * 64 + (uint32_t)__builtin_ctzll(blocks);
            for (uint64_t later = sequence + 1; later < sequence + SLOT_COUNT; later++)
                row_set_add(&ring->missed[later % SLOT_COUNT], block, ring->marked.blocks[block]);
            stamps[block] = sequence;
            ring->marked.blocks[block] = 0;
        }
        ring->marked.summary[word] = 0;
    }
}

uint64_t ring_writer_commit(RingWriter *writer, RingMoment moment) {
    uint64_t sequence = writer->sequence + 1;
    writer_catch_up(writer, sequence);
    writer_pass_on_marks(writer, sequence);

    RingSlot *slot = (RingSlot *)ring_slot(writer->ring, sequence);
    slot->moment = moment;
    slot->count = writer->open_count;
    atomic_store_explicit(&slot->sequence, sequence, memory_order_release);
    atomic_store_explicit(&writer->ring->header->latest, sequence, memory_order_release);
    ring_signal(writer, writer->ring);
    if (writer->outgrown) ring_leave(writer, writer->outgrown, RING_SUPERSEDED);

    writer->outgrown = NULL;
    writer->sequence = sequence;
    writer->count = writer->open_count;
    for (uint32_t column = 0; column < writer->layout.column_count; column++)
        writer->newest_columns[column] = writer->open_columns[column];
    return sequence;
}

int ring_writer_descriptor(RingWriter *writer) {
    writer->shared = true;
    return writer->ring->descriptor;
}

const RingHeader *ring_writer_header(const RingWriter *writer) {
    return writer->ring->header;
}

const RingColumn *ring_writer_columns(const RingWriter *writer) {
    return writer->ring->columns;
}
