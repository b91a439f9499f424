#include "ipc/ring_reader.h"
#include "ipc/ring_writer.h"
#include "jobs/clock.h"
#include "tests/ipc/scratch.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static const RingColumn COLUMNS[] = {{.name = "value", .type = RING_U64, .width = 1},
                                     {.name = "echo", .type = RING_U32, .width = 3}};

static void row_write(RingWriter *writer, void *const *columns, uint32_t row, uint64_t value) {
    ((uint64_t *)columns[0])[row] = value;
    for (uint32_t part = 0; part < 3; part++) ((uint32_t *)columns[1])[3 * row + part] = (uint32_t)value + part;
    ring_writer_mark(writer, row);
}

static void publish_all(RingWriter *writer, uint32_t count, uint64_t value) {
    void *const *columns = ring_writer_begin(writer, count);
    for (uint32_t row = 0; row < count; row++) row_write(writer, columns, row, value);
    ring_writer_commit(writer, (RingMoment){.tick = value * count});
}

static RingReader *reader_of(RingWriter *writer) {
    const char *fault;
    RingReader *reader = ring_reader_open(ring_writer_descriptor(writer), &fault);
    ck_assert_msg(reader, "%s", fault);
    return reader;
}

static const uint64_t *values_of(const RingReader *reader, const RingFrame *frame) {
    return (const uint64_t *)(frame->slot + ring_reader_column(reader, "value", RING_U64, 1)->offset);
}

// Whether each row agrees with itself, and all together add up to the tick.
static bool is_whole(const RingReader *reader, const RingFrame *frame) {
    const uint64_t *values = values_of(reader, frame);
    const uint32_t *echo = (const uint32_t *)(frame->slot + ring_reader_column(reader, "echo", RING_U32, 3)->offset);
    uint64_t sum = 0;
    for (size_t row = 0; row < frame->count; row++) {
        if (echo[3 * row] != (uint32_t)values[row] || echo[3 * row + 2] != (uint32_t)values[row] + 2) return false;
        sum += values[row];
    }
    return sum == frame->moment.tick;
}

enum { MOST_ROWS = 9000 };

typedef struct {
    uint64_t values[MOST_ROWS], sum;
    uint32_t count;
} Model;

static void publish_changes(RingWriter *writer, Model *model, Random *random, uint32_t count, uint32_t changes) {
    void *const *columns = ring_writer_begin(writer, count);
    for (uint32_t row = count; row < model->count && row < MOST_ROWS; row++) model->sum -= model->values[row];
    if (model->count > count) model->count = count;
    for (; model->count < count; model->count++) {
        model->sum += model->values[model->count] = random_bits(random);
        row_write(writer, columns, model->count, model->values[model->count]);
    }
    for (; count > 0 && changes > 0; changes--) {
        uint32_t row = random_below(random, count);
        model->sum -= model->values[row];
        model->sum += model->values[row] = random_bits(random);
        row_write(writer, columns, row, model->values[row]);
    }
    ring_writer_commit(writer, (RingMoment){.tick = model->sum});
}

TEST(every_frame_is_whole_as_rows_change_come_and_go) {
    int descriptors = open_descriptors(), growths = 0;
    RingWriter *writer = ring_writer_create(COLUMNS, 2, NULL);
    RingReader *reader = reader_of(writer);
    RingFrame frame;
    EXPECT(!ring_reader_view(reader, &frame) && !ring_reader_copy(reader, CLOCK_NEVER, &frame));
    static Model model;
    Random random = {4};
    for (uint32_t round = 1; round <= 1500; round++) {
        uint32_t count = random_below(&random, 5) ? model.count : random_below(&random, round * (MOST_ROWS / 1500));
        publish_changes(writer, &model, &random, count, random_below(&random, round % 7 ? 10 : 3000));
        if (ring_reader_state(reader) == RING_SUPERSEDED) {
            uint64_t stream = ring_reader_header(reader)->stream;
            EXPECT(ring_reader_view(reader, &frame) && frame.sequence == round - 1 && is_whole(reader, &frame));
            ring_reader_close(reader);
            reader = reader_of(writer);
            EXPECT(ring_reader_header(reader)->stream == stream);
            growths++;
        }
        EXPECT(random_below(&random, 3) ? ring_reader_view(reader, &frame) : ring_reader_copy(reader, 0, &frame));
        EXPECT(frame.sequence == round && frame.count == count && is_whole(reader, &frame));
        EXPECT(memcmp(values_of(reader, &frame), model.values, count * sizeof *model.values) == 0);
    }
    ck_assert_int_ge(growths, 2);
    ring_writer_destroy(writer);
    ck_assert_int_eq(ring_reader_state(reader), RING_CLOSED);
    ring_reader_close(reader);
    ck_assert_int_eq(open_descriptors(), descriptors);
}

// Only `value` moves, and `echo` keeps its row's number.
static void publish_moves(RingWriter *writer, Model *model, Random *random, uint32_t count) {
    void *const *columns = ring_writer_begin(writer, count);
    for (uint32_t moves = model->count ? random_below(random, 40) : 0; moves > 0; moves--) {
        uint32_t row = model->count - 1 - random_below(random, moves % 2 && model->count > 50 ? 50 : model->count);
        ((uint64_t *)columns[0])[row] = model->values[row] = random_bits(random);
        ring_writer_mark_moved(writer, row / RING_BLOCK_ROWS, UINT64_C(1) << row % RING_BLOCK_ROWS);
    }
    for (; model->count < count; model->count++)
        row_write(writer, columns, model->count, model->values[model->count] = model->count);
    ring_writer_commit(writer, (RingMoment){0});
}

static void expect_moves(const RingReader *reader, const RingFrame *frame, const Model *model) {
    const uint32_t *echo = (const uint32_t *)(frame->slot + ring_reader_column(reader, "echo", RING_U32, 3)->offset);
    size_t row = 0;
    while (row < model->count && echo[3 * row] == row && echo[3 * row + 2] == row + 2) row++;
    EXPECT(row == model->count && frame->count == model->count);
    EXPECT(memcmp(values_of(reader, frame), model->values, model->count * sizeof *model->values) == 0);
}

TEST(rows_that_only_move_keep_their_other_columns_as_the_ring_slowly_grows) {
    int descriptors = open_descriptors(), growths = 0;
    RingWriter *writer = ring_writer_create(COLUMNS, 2, NULL);
    ring_writer_set_moving_columns(writer, 1);
    RingReader *reader = reader_of(writer);
    static Model model, earlier;
    Random random = {5};
    RingFrame view = {0}, copy;
    for (uint32_t count = 1; count < MOST_ROWS; count += random_below(&random, 3) * random_below(&random, 20)) {
        earlier = model;
        publish_moves(writer, &model, &random, count);
        if (view.slot) expect_moves(reader, &view, &earlier);
        if (ring_reader_state(reader) == RING_SUPERSEDED) {
            ring_reader_close(reader);
            reader = reader_of(writer);
            growths++;
        }
        EXPECT(ring_reader_view(reader, &view) && ring_reader_copy(reader, 0, &copy));
        expect_moves(reader, &view, &model);
        expect_moves(reader, &copy, &model);
    }
    ck_assert_int_eq(growths, 3);
    ring_writer_destroy(writer);
    ring_reader_close(reader);
    ck_assert_int_eq(open_descriptors(), descriptors);
}

TEST(a_view_lasts_until_its_slot_is_reopened) {
    RingWriter *writer = ring_writer_create(COLUMNS, 2, NULL);
    RingReader *reader = reader_of(writer);
    RingFrame view, copy;
    publish_all(writer, 100, 1);
    EXPECT(ring_reader_view(reader, &view) && ring_reader_copy(reader, 0, &copy));
    for (uint32_t slot = 1; slot < ring_writer_header(writer)->slot_count; slot++) publish_all(writer, 100, 2);
    EXPECT(ring_reader_valid(reader, &view) && is_whole(reader, &view));
    ring_writer_begin(writer, 100);
    EXPECT(!ring_reader_valid(reader, &view) && ring_reader_valid(reader, &copy));
    ring_reader_close(reader);
    ring_writer_destroy(writer);
}

TEST(no_frame_is_torn_under_a_fast_writer) {
    static Model model;
    Random random = {5};
    RingWriter *writer = ring_writer_create(COLUMNS, 2, NULL);
    publish_changes(writer, &model, &random, MOST_ROWS, 0);
    RingReader *reader = reader_of(writer);
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        for (;;) publish_changes(writer, &model, &random, MOST_ROWS, 2);
    }
    // It goes on until the writer has overtaken enough views to show that the two really ran side by side.
    for (int copies = 0, overtaken = 0; copies < 1000 || overtaken < 10; copies++) {
        RingFrame frame;
        EXPECT(ring_reader_copy(reader, CLOCK_NEVER, &frame) && is_whole(reader, &frame));
        EXPECT(ring_reader_view(reader, &frame));
        bool whole = is_whole(reader, &frame), valid = ring_reader_valid(reader, &frame);
        EXPECT(whole || !valid);
        overtaken += !valid;
    }
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    ring_reader_close(reader);
    ring_writer_destroy(writer);
}

TEST(a_reader_cannot_write) {
    RingWriter *writer = ring_writer_create(COLUMNS, 2, NULL);
    int descriptor = ring_writer_descriptor(writer);
    EXPECT(mmap(NULL, 4096, PROT_WRITE, MAP_SHARED, descriptor, 0) == MAP_FAILED);
    EXPECT(mprotect(mmap(NULL, 4096, PROT_READ, MAP_SHARED, descriptor, 0), 4096, PROT_WRITE) != 0);
    EXPECT(write(descriptor, "x", 1) < 0 && ftruncate(descriptor, 0) != 0 && ftruncate(descriptor, 1 << 30) != 0);
    EXPECT(fallocate(descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, 4096) != 0);
    ring_writer_destroy(writer);
}

TEST(a_frame_that_cannot_be_made_changes_nothing) {
    RingWriter *writer = ring_writer_create(COLUMNS, 2, NULL);
    RingReader *reader = reader_of(writer);
    RingFrame frame;
    EXPECT(!ring_writer_begin(writer, RING_MAX_ROWS + 1));
    publish_all(writer, 10, 7);
    EXPECT(ring_reader_state(reader) == RING_LIVE && ring_reader_view(reader, &frame) && frame.sequence == 1);
    ring_reader_close(reader);
    ring_writer_destroy(writer);
}

typedef struct {
    const RingReader *reader;
    _Atomic uint64_t seen;
    pthread_t thread;
} Follower;

static void *follow(void *context) {
    Follower *follower = context;
    while (ring_reader_state(follower->reader) == RING_LIVE) {
        ring_reader_wait(follower->reader, follower->seen, CLOCK_NEVER);
        follower->seen = ring_reader_latest(follower->reader);
    }
    return NULL;
}

TEST_ROUNDS(every_waiting_reader_is_woken, 2) {
    enum { FOLLOWERS = 12 };
    Background *waker = _i ? background_create("waker", PRIORITY_NORMAL) : NULL;
    RingWriter *writer = ring_writer_create(COLUMNS, 2, waker);
    RingReader *reader = reader_of(writer);
    EXPECT(!ring_reader_wait(reader, 0, clock_now() + CLOCK_MILLISECOND));
    static Follower followers[FOLLOWERS];
    for (int index = 0; index < FOLLOWERS; index++) {
        followers[index].reader = reader;
        pthread_create(&followers[index].thread, NULL, follow, &followers[index]);
    }
    for (uint64_t sequence = 1; sequence <= 50; sequence++) {
        publish_all(writer, 1, sequence);
        for (int index = 0; index < FOLLOWERS; index++)
            while (followers[index].seen < sequence) usleep(200);
    }
    ring_writer_destroy(writer);
    for (int index = 0; index < FOLLOWERS; index++) pthread_join(followers[index].thread, NULL);
    background_destroy(waker);
    ring_reader_close(reader);
}

// A ring as a later release might write it: longer records, and a column of an unknown type.
typedef struct {
    RingHeader header;
    uint64_t new_header_field;
    struct {
        RingColumn column;
        uint64_t new_field;
    } columns[2];
    struct LaterSlot {
        RingSlot header;
        uint64_t new_field, stamp, value;
    } slot;
} LaterRing;

static RingReader *open_later(const LaterRing *ring, const char **fault) {
    int descriptor = memfd_create("later", 0);
    EXPECT(write(descriptor, ring, sizeof *ring) == sizeof *ring);
    RingReader *reader = ring_reader_open(descriptor, fault);
    close(descriptor);
    return reader;
}

TEST(a_later_layout_is_read_and_a_damaged_one_refused) {
    LaterRing ring = {
        .header = {.magic = RING_MAGIC,
                   .version = RING_VERSION,
                   .capacity = 1,
                   .slot_count = 1,
                   .slots_offset = offsetof(LaterRing, slot),
                   .slot_size = sizeof ring.slot,
                   .stamps_offset = offsetof(struct LaterSlot, stamp),
                   .columns_offset = offsetof(LaterRing, columns),
                   .column_size = sizeof *ring.columns,
                   .column_count = 2,
                   .latest = 9},
        .columns = {{.column = {"novel", 77, 1000, 0}},
                    {.column = {"value", RING_U64, 1, offsetof(struct LaterSlot, value)}}},
        .slot = {.header = {.sequence = 9, .count = 1}, .stamp = 9, .value = 42},
    };
    const char *fault;
    RingReader *reader = open_later(&ring, &fault);
    RingFrame frame;
    EXPECT(ring_reader_copy(reader, 0, &frame) && values_of(reader, &frame)[0] == 42);
    EXPECT(!ring_reader_column(reader, "value", RING_U32, 1));
    ring_reader_close(reader);

    ring.header.capacity = 2;
    EXPECT(!open_later(&ring, &fault) && strstr(fault, "damaged"));
    ring.header.version++;
    EXPECT(!open_later(&ring, &fault) && strstr(fault, "version"));
    ring.header.magic[0] = 'x';
    EXPECT(!open_later(&ring, &fault) && strstr(fault, "not a ring"));
}
