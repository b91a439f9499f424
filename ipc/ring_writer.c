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
    // While the last part in so many of a ring fills, each new row pays for copying so many into the next ring.
    PREPARING_PACE = 8,
};

static_assert(RING_BLOCK_ROWS == 64, "a word has a bit for each row of a block");

typedef struct {
    uint64_t moved; // in the moving columns at least
    uint64_t whole; // those of them that have changed in the other columns too
} BlockRows;

// Above the blocks is a bit for each that is not empty, so that a walk skips the rest.
typedef struct {
    BlockRows *blocks;
    uint64_t *summary;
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

typedef struct {
    void *columns[RING_MAX_COLUMNS];
    uint64_t *stamps;
    uint32_t count;
} Frame;

struct RingWriter {
    RingHeader layout; // the fields that do not depend on the capacity
    RingColumn columns[RING_MAX_COLUMNS];
    uint32_t row_sizes[RING_MAX_COLUMNS];
    uint32_t moving_columns;
    Background *waker;

    Ring *ring;
    Ring *outgrown; // holds the newest frame, while the first of `ring` is open
    Ring *next;     // will supersede `ring`, and is filled a little at a time; or NULL
    uint32_t prepared_blocks;
    uint64_t sequence;
    RingParent parent;
    Frame open, newest;
};

static void row_set_add(RowSet *set, uint32_t block, BlockRows rows) {
    set->blocks[block].moved |= rows.moved;
    set->blocks[block].whole |= rows.whole;
    set->summary[block / 64] |= UINT64_C(1) << block % 64;
}

static BlockRows row_set_take(RowSet *set, uint32_t block) {
    BlockRows rows = set->blocks[block];
    set->blocks[block] = (BlockRows){0};
    set->summary[block / 64] &= ~(UINT64_C(1) << block % 64);
    return rows;
}

static uint32_t blocks_for(uint32_t rows) {
    return (rows + RING_BLOCK_ROWS - 1) / RING_BLOCK_ROWS;
}

// The rows of a block that are below `count`.
static uint64_t rows_below(uint32_t block, uint32_t count) {
    uint32_t first = block * RING_BLOCK_ROWS;
    if (count <= first) return 0;
    return count - first >= RING_BLOCK_ROWS ? UINT64_MAX : (UINT64_C(1) << (count - first)) - 1;
}

static RingSlot *ring_slot(const Ring *ring, uint64_t sequence) {
    const RingHeader *header = ring->header;
    return (RingSlot *)((char *)ring->header + header->slots_offset + sequence % SLOT_COUNT * header->slot_size);
}

static void frame_in_slot(Frame *frame, const RingWriter *writer, const Ring *ring, uint64_t sequence, uint32_t count) {
    char *slot = (char *)ring_slot(ring, sequence);
    for (uint32_t column = 0; column < writer->layout.column_count; column++)
        frame->columns[column] = slot + ring->columns[column].offset;
    frame->stamps = (uint64_t *)(slot + ring->header->stamps_offset);
    frame->count = count;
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
    size_t size = blocks * sizeof(BlockRows) + ring->summary_words * sizeof(uint64_t);
    char *memory = calloc(SLOT_COUNT + 1, size);
    if (!memory) return false;
    for (size_t set = 0; set <= SLOT_COUNT; set++) {
        BlockRows *first = (BlockRows *)(memory + set * size);
        *(set == 0 ? &ring->marked : &ring->missed[set - 1]) = (RowSet){first, (uint64_t *)(first + blocks)};
    }
    return true;
}

// Its slots have missed all of the newest frame.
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
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        for (uint32_t block = 0; block < blocks_for(writer->newest.count); block++)
            row_set_add(&ring->missed[slot], block, (BlockRows){UINT64_MAX, UINT64_MAX});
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

RingWriter *ring_writer_create_beside(const RingWriter *other, const RingColumn *columns, uint32_t column_count) {
    RingWriter *writer = ring_writer_create(columns, column_count, other->waker);
    if (writer) writer->sequence = other->sequence;
    return writer;
}

void ring_writer_destroy(RingWriter *writer) {
    if (!writer) return;
    if (writer->outgrown) ring_leave(writer, writer->outgrown, RING_CLOSED);
    if (writer->next) ring_leave(writer, writer->next, RING_CLOSED);
    ring_leave(writer, writer->ring, RING_CLOSED);
    free(writer);
}

void ring_writer_set_moving_columns(RingWriter *writer, uint32_t columns) {
    writer->moving_columns = columns;
}

void ring_writer_set_parent(RingWriter *writer, RingParent parent) {
    writer->parent = parent;
}

// Pages cost nothing until rows reach them, so there is room to spare.
static bool writer_make_next(RingWriter *writer, uint32_t count) {
    uint64_t capacity = ring_round_up(2 * (uint64_t)count, FIRST_CAPACITY);
    Ring *ring = ring_create(writer, capacity < RING_MAX_ROWS ? (uint32_t)capacity : RING_MAX_ROWS);
    if (!ring) return false;
    if (writer->next) ring_leave(writer, writer->next, RING_SUPERSEDED);
    writer->next = ring;
    writer->prepared_blocks = 0;
    return true;
}

static bool writer_grow(RingWriter *writer, uint32_t count) {
    if (count > RING_MAX_ROWS) {
        errno = EFBIG;
        return false;
    }
    if ((!writer->next || count > writer->next->header->capacity) && !writer_make_next(writer, count)) return false;
    if (writer->outgrown) // the ring was made for a frame that was given up
        ring_leave(writer, writer->ring, RING_SUPERSEDED);
    else
        writer->outgrown = writer->ring;
    writer->ring = writer->next;
    writer->next = NULL;
    return true;
}

void *const *ring_writer_begin(RingWriter *writer, uint32_t count) {
    if (count > writer->ring->header->capacity && !writer_grow(writer, count)) return NULL;
    // A reader that sees any new row must also see that the slot's old frame has gone.
    atomic_store_explicit(&ring_slot(writer->ring, writer->sequence + 1)->sequence, 0, memory_order_relaxed);
    fence(memory_order_release);
    frame_in_slot(&writer->open, writer, writer->ring, writer->sequence + 1, count);
    return writer->open.columns;
}

void ring_writer_mark(RingWriter *writer, uint32_t row) {
    assert(row < writer->open.count);
    uint64_t bit = UINT64_C(1) << row % RING_BLOCK_ROWS;
    row_set_add(&writer->ring->marked, row / RING_BLOCK_ROWS, (BlockRows){bit, bit});
}

void ring_writer_mark_moved(RingWriter *writer, uint32_t block, uint64_t rows) {
    assert((rows & ~rows_below(block, writer->open.count)) == 0);
    row_set_add(&writer->ring->marked, block, (BlockRows){.moved = rows});
}

// Copies some rows of some columns from the newest frame. Rows that the two frames already agree on may be copied as
// well, so a run goes on until a row in `fresh` stops it.
static void copy_rows(const RingWriter *writer, const Frame *to, uint32_t columns, uint32_t block, uint64_t rows,
                      uint64_t fresh) {
    for (rows &= ~fresh; rows;) {
        uint64_t lowest = rows & -rows, stops = fresh & -lowest;
        uint64_t run = rows & ((stops & -stops) - 1);
        size_t first = (size_t)__builtin_ctzll(run), length = 64 - (size_t)__builtin_clzll(run) - first;
        first += (size_t)block * RING_BLOCK_ROWS;
        for (uint32_t column = 0; column < writer->layout.column_count; column++) {
            if (!(columns >> column & 1)) continue;
            size_t size = writer->row_sizes[column];
            memcpy((char *)to->columns[column] + first * size, (char *)writer->newest.columns[column] + first * size,
                   length * size);
        }
        rows &= ~run;
    }
}

// Brings a block up to the newest frame, but for the rows that are fresher still.
static void catch_up_block(const RingWriter *writer, const Frame *to, RowSet *missed, uint32_t block, BlockRows fresh) {
    BlockRows rows = row_set_take(missed, block);
    uint64_t kept = rows_below(block, to->count) & rows_below(block, writer->newest.count);
    copy_rows(writer, to, writer->moving_columns, block, rows.moved & kept, fresh.moved);
    copy_rows(writer, to, ~writer->moving_columns, block, rows.whole & kept, fresh.whole);
    to->stamps[block] = writer->newest.stamps[block];
}

static void writer_catch_up(const RingWriter *writer, uint64_t sequence) {
    Ring *ring = writer->ring;
    RowSet *missed = &ring->missed[sequence % SLOT_COUNT];
    for (uint32_t word = 0; word < ring->summary_words; word++) {
        while (missed->summary[word]) {
            uint32_t block = word * 64 + (uint32_t)__builtin_ctzll(missed->summary[word]);
            catch_up_block(writer, &writer->open, missed, block, ring->marked.blocks[block]);
        }
    }
}

// Stamps the marked blocks, and leaves their rows for the other slots to catch up on.
static void writer_pass_on_marks(const RingWriter *writer, uint64_t sequence) {
    Ring *ring = writer->ring;
    for (uint32_t word = 0; word < ring->summary_words; word++) {
        while (ring->marked.summary[word]) {
            uint32_t block = word * 64 + (uint32_t)__builtin_ctzll(ring->marked.summary[word]);
            BlockRows rows = row_set_take(&ring->marked, block);
            for (uint64_t later = sequence + 1; later < sequence + SLOT_COUNT; later++)
                row_set_add(&ring->missed[later % SLOT_COUNT], block, rows);
            for (int slot = 0; writer->next && slot < SLOT_COUNT; slot++)
                row_set_add(&writer->next->missed[slot], block, rows);
            writer->open.stamps[block] = sequence;
        }
    }
}

// Catches every slot up on the blocks [first, end), where they lie beyond its own frame and so no reader looks.
static void fill_ahead(const RingWriter *writer, Ring *ring, uint32_t first, uint32_t end) {
    for (uint32_t slot = 0; slot < SLOT_COUNT && first < end; slot++) {
        Frame frame = {0};
        frame_in_slot(&frame, writer, ring, slot, writer->newest.count);
        uint32_t unread = blocks_for(ring_slot(ring, slot)->count);
        for (uint32_t block = first > unread ? first : unread; block < end; block++)
            catch_up_block(writer, &frame, &ring->missed[slot], block, (BlockRows){0});
    }
}

// A ring's new pages are slow to come by. So the frame that adds rows pays for them in all of the slots, and for its
// share of the next ring, rather than leave that to the ticks that follow.
static void writer_provide(RingWriter *writer, uint32_t old_count) {
    uint32_t count = writer->newest.count, capacity = writer->ring->header->capacity;
    fill_ahead(writer, writer->ring, blocks_for(old_count), blocks_for(count));
    uint32_t threshold = capacity - capacity / PREPARING_PACE;
    if (count <= threshold || capacity == FIRST_CAPACITY || capacity == RING_MAX_ROWS) return;
    if (!writer->next && !writer_make_next(writer, capacity)) return;
    uint32_t due = blocks_for((count - threshold) * PREPARING_PACE);
    fill_ahead(writer, writer->next, writer->prepared_blocks, due);
    if (due > writer->prepared_blocks) writer->prepared_blocks = due;
}

uint64_t ring_writer_commit(RingWriter *writer, RingMoment moment) {
    uint64_t sequence = writer->sequence + 1;
    writer_catch_up(writer, sequence);
    writer_pass_on_marks(writer, sequence);

    RingSlot *slot = ring_slot(writer->ring, sequence);
    slot->moment = moment;
    slot->parent = writer->parent;
    slot->count = writer->open.count;
    atomic_store_explicit(&slot->sequence, sequence, memory_order_release);
    atomic_store_explicit(&writer->ring->header->latest, sequence, memory_order_release);
    ring_file_signal(writer->ring->file, writer->waker);
    if (writer->outgrown) ring_leave(writer, writer->outgrown, RING_SUPERSEDED);

    uint32_t old_count = writer->outgrown ? 0 : writer->newest.count;
    writer->outgrown = NULL;
    writer->sequence = sequence;
    writer->newest = writer->open;
    if (writer->newest.count > old_count) writer_provide(writer, old_count);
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
