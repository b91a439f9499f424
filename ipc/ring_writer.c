#include "ipc/ring_writer.h"

#include "ipc/fence.h"
#include "ipc/ring_file.h"

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    SLOT_COUNT = 4, // a reader has three frames' time to finish with a view
    FIRST_CAPACITY = 1024,
};

static_assert(RING_BLOCK_ROWS == 64, "a word of a RowSet is one block");

// A bit for each row, and above those a bit for each word that is not zero, so that a walk skips what is empty.
typedef struct {
    uint64_t *blocks, *summary;
} RowSet;

// One file, and what its slots have missed.
typedef struct {
    RingFile *file;
    RingHeader *header;
    const RingColumn *columns;
    RowSet missed[SLOT_COUNT]; // rows written to other slots since each slot's last turn
    RowSet marked;             // rows written to the open frame
    uint32_t summary_words;
} Ring;

struct RingWriter {
    RingHeader layout; // the fields that do not depend on the capacity
    RingColumn columns[RING_MAX_COLUMNS];
    uint32_t row_sizes[RING_MAX_COLUMNS];
    Background *waker;

    Ring *ring;
    Ring *outgrown; // holds the newest frame, while the first of `ring` is open
    uint64_t sequence;
    uint32_t count, open_count;
    void *open_columns[RING_MAX_COLUMNS];
    const char *newest_columns[RING_MAX_COLUMNS];
};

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

static void ring_free(Ring *ring) {
    free(ring->marked.blocks);
    free(ring);
}

static void ring_leave(const RingWriter *writer, Ring *ring, RingState state) {
    ring_file_leave(ring->file, writer->waker, state);
    ring_free(ring);
}

static bool ring_allocate_sets(Ring *ring, uint32_t capacity) {
    size_t blocks = capacity / RING_BLOCK_ROWS;
    ring->summary_words = (uint32_t)ring_round_up(blocks, 64) / 64;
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

static Ring *ring_create(RingWriter *writer, uint32_t capacity) {
    RingHeader header = writer->layout;
    uint64_t offset =
        ring_round_up(header.stamps_offset + capacity / RING_BLOCK_ROWS * sizeof(uint64_t), RING_ALIGNMENT);
    for (uint32_t column = 0; column < header.column_count; column++) {
        writer->columns[column].offset = offset;
        // The extra line keeps one row's columns from all falling into the same cache set.
        offset += (uint64_t)capacity * writer->row_sizes[column] + RING_ALIGNMENT;
    }
    header.capacity = capacity;
    header.slot_size = ring_round_up(offset, RING_PAGE);
    header.file_size = header.slots_offset + SLOT_COUNT * header.slot_size;

    Ring *ring = calloc(1, sizeof *ring);
    if (!ring) return NULL;
    if (ring_allocate_sets(ring, capacity)) ring->file = ring_file_create(&header, writer->columns);
    if (!ring->file) {
        ring_free(ring);
        return NULL;
    }
    ring->header = ring_file_header(ring->file);
    ring->columns = (const RingColumn *)((const char *)ring->header + header.columns_offset);
    return ring;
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
    uint32_t columns_offset = (uint32_t)ring_round_up(sizeof(RingHeader), RING_ALIGNMENT);
    writer->layout = (RingHeader){
        .magic = RING_MAGIC,
        .version = RING_VERSION,
        .header_size = sizeof(RingHeader),
        .stream = ring_new_stream(),
        .slot_count = SLOT_COUNT,
        .slots_offset = ring_round_up(columns_offset + column_count * sizeof(RingColumn), RING_PAGE),
        .slot_header_size = sizeof(RingSlot),
        .stamps_offset = (uint32_t)ring_round_up(sizeof(RingSlot), RING_ALIGNMENT),
        .columns_offset = columns_offset,
        .column_size = sizeof(RingColumn),
        .column_count = column_count,
        .state = RING_LIVE,
    };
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
    uint64_t capacity = ring_round_up(2 * (uint64_t)count, FIRST_CAPACITY);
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
    ring_file_signal(writer->ring->file, writer->waker);
    if (writer->outgrown) ring_leave(writer, writer->outgrown, RING_SUPERSEDED);

    writer->outgrown = NULL;
    writer->sequence = sequence;
    writer->count = writer->open_count;
    for (uint32_t column = 0; column < writer->layout.column_count; column++)
        writer->newest_columns[column] = writer->open_columns[column];
    return sequence;
}

int ring_writer_descriptor(RingWriter *writer) {
    return ring_file_share(writer->ring->file);
}

const RingHeader *ring_writer_header(const RingWriter *writer) {
    return writer->ring->header;
}

const RingColumn *ring_writer_columns(const RingWriter *writer) {
    return writer->ring->columns;
}
