// The event log, its ring and its reader.
#include "ipc/event_log.h"
#include "ipc/event_reader.h"
#include "jobs/clock.h"
#include "tests/support/test.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_NAME = 255 };

// All of an event follows from its number, so that a torn one cannot pass for whole.
static uint16_t name_size(uint64_t number, uint32_t longest) {
    return (uint16_t)random_below(&(Random){number}, longest + 1);
}

static void add_events(EventLog *log, uint32_t count, uint32_t longest_name) {
    while (count-- > 0) {
        uint64_t number = log->latest + 1;
        uint16_t size = name_size(number, longest_name);
        char name[LONGEST_NAME];
        memset(name, 'a' + (int)(number % 26), size);
        EventRecord record = {.tick = 3 * number, .texts_size = size, .a.name.size = size, .b.body = ~number};
        record.speed = (float)(number % 1000);
        event_log_add(log, &record, name);
    }
}

static void expect_whole(const EventRecord *record, const char *name, uint32_t longest_name) {
    uint64_t number = record->number;
    EXPECT(record->tick == 3 * number && record->b.body == ~number && record->speed == (float)(number % 1000));
    EXPECT(record->a.name.size == name_size(number, longest_name));
    for (uint32_t i = 0; i < record->a.name.size; i++) EXPECT(name[i] == 'a' + (int)(number % 26));
}

static void expect_log_whole(const EventLog *log, uint32_t longest_name) {
    for (uint64_t number = log->dropped + 1; number <= log->latest; number++) {
        EventRecord room;
        const EventRecord *record = event_log_record(log, number, &room);
        EXPECT(record->number == number);
        expect_whole(record, event_log_texts(log, record), longest_name);
    }
}

static EventReader *open_reader(int descriptor) {
    const char *fault = NULL;
    EventReader *reader = event_reader_open(descriptor, &fault);
    ck_assert_msg(reader, "%s", fault);
    return reader;
}

// Returns the number of the event, or 0 if there is none.
static uint64_t read_whole(EventReader *reader, uint64_t since, uint32_t longest_name) {
    EventRecord record;
    char name[LONGEST_NAME + 1];
    if (!event_reader_copy(reader, since, &record)) return 0;
    event_reader_text(reader, record.a.name, name, sizeof name);
    expect_whole(&record, name, longest_name);
    return record.number;
}

TEST(a_log_keeps_its_stated_number_of_events_as_it_widens_and_moves) {
    EventLog log = {0};
    add_events(&log, 5000, 40);
    EXPECT(log.latest == 5000 && log.dropped == 5000 - EVENTS_KEPT_AT_FIRST);
    event_log_widen(&log);
    add_events(&log, 5000, 40);
    EXPECT(log.dropped == 5000 - EVENTS_KEPT_AT_FIRST);
    expect_log_whole(&log, 40);

    EventReader *reader = open_reader(event_log_share(&log, NULL));
    EXPECT(read_whole(reader, 0, 40) == log.dropped + 1 && read_whole(reader, 10000, 40) == 10000);
    add_events(&log, 60000, 40);
    EXPECT(log.latest == 70000 && log.dropped == 70000 - EVENTS_KEPT);
    expect_log_whole(&log, 40);
    EXPECT(read_whole(reader, 1, 40) == log.dropped + 1 && read_whole(reader, 10001, 40) == 0);
    event_log_close(&log);
    EXPECT(read_whole(reader, 70000, 40) == 70000 && ring_reader_state(event_reader_ring(reader)) == RING_CLOSED);
    event_reader_close(reader);
}

TEST(long_names_push_out_old_events_and_spoil_none) {
    EventLog log = {0};
    add_events(&log, 3 * EVENTS_KEPT_AT_FIRST, LONGEST_NAME);
    expect_log_whole(&log, LONGEST_NAME);
    size_t bytes = 0, room = (size_t)EVENTS_KEPT_AT_FIRST * EVENT_TEXT_SHARE;
    for (uint64_t number = log.dropped + 1; number <= log.latest; number++) bytes += name_size(number, LONGEST_NAME);
    // At most one name's worth is skipped at the wrap, and one is too long to stay.
    EXPECT(bytes <= room && bytes > room - 2 * (size_t)LONGEST_NAME);
    event_log_close(&log);
}

TEST(records_with_no_zero_in_them_survive_many_wraps) {
    EventLog log = {0};
    EventRecord full, room;
    for (uint64_t number = 1; number <= 3 * (uint64_t)EVENTS_KEPT_AT_FIRST; number++) {
        memset(&full, (int)(number % 255) + 1, sizeof full);
        full.texts_size = 1;
        event_log_add(&log, &full, "x");
        uint64_t oldest = log.dropped + 1;
        memset(&full, (int)(oldest % 255) + 1, sizeof full);
        const EventRecord *kept = event_log_record(&log, oldest, &room);
        EXPECT(kept->tick == full.tick && kept->b.body == full.b.body && kept->off_wall == full.off_wall);
    }
    EXPECT(log.latest - log.dropped == EVENTS_KEPT_AT_FIRST);
    event_log_close(&log);
}

TEST(an_event_ring_cannot_be_written_or_taken_for_frames) {
    EventLog log = {0};
    int descriptor = event_log_share(&log, NULL);
    EXPECT(mmap(NULL, 4096, PROT_WRITE, MAP_SHARED, descriptor, 0) == MAP_FAILED);
    EXPECT(write(descriptor, "x", 1) < 0 && ftruncate(descriptor, 0) < 0);
    const char *fault = NULL;
    EXPECT(!ring_reader_open(descriptor, &fault) && fault);
    event_log_close(&log);
}

// With longer records whose fields have moved, and a type that this release does not know.
TEST(a_ring_from_a_later_release_is_read_by_its_tables) {
    enum { SHIFT = 16, SLOTS = 8, SLOT_SIZE = sizeof(EventRecord) + 2 * (size_t)SHIFT, TYPE = LOGGED_TYPES };
    EventLog log = {0};
    event_log_share(&log, NULL);
    const EventHeader *now = (const EventHeader *)ring_file_header(log.file);
    RingHeader layout = now->ring;
    layout.slot_count = SLOTS;
    layout.slot_size = SLOT_SIZE;
    RingColumn columns[EVENT_COLUMN_COUNT];
    for (int i = 0; i < EVENT_COLUMN_COUNT; i++) {
        columns[i] = EVENT_COLUMNS[EVENT_COLUMN_COUNT - 1 - i];
        columns[i].offset += SHIFT;
    }
    RingFile *file = ring_file_create(&layout, columns);
    EventHeader *later = (EventHeader *)ring_file_header(file);
    *later = *now;
    later->ring = layout;
    later->type_count = TYPE + 1;
    later->ring.latest = later->oldest = SLOTS + 1;
    ((EventTypeName *)((char *)later + later->types_offset))[TYPE] = (EventTypeName){"eclipse"};
    EventRecord record = {.number = SLOTS + 1, .type = TYPE, .a.body = 7, .speed = 2};
    memcpy((char *)later + layout.slots_offset + SLOT_SIZE + SHIFT, &record, sizeof record);

    EventReader *reader = open_reader(ring_file_share(file));
    record = (EventRecord){0};
    EXPECT(event_reader_copy(reader, 0, &record) && record.number == SLOTS + 1);
    EXPECT(record.a.body == 7 && record.speed == 2);
    ck_assert_str_eq(event_reader_type_name(reader, record.type), "eclipse");
    ck_assert_str_eq(event_reader_type_name(reader, TYPE + 1), "");
    event_reader_close(reader);

    const char *fault = NULL;
    later->ring.slot_size = sizeof(EventRecord);
    EXPECT(!event_reader_open(ring_file_share(file), &fault) && strstr(fault, "damaged"));
    ring_file_leave(file, NULL, RING_CLOSED);
    event_log_close(&log);
}

// The reader always asks for the oldest event, which is the next to be overwritten.
TEST(a_reader_at_the_heels_of_the_writer_sees_nothing_torn) {
    EventLog log = {0};
    EventReader *reader = open_reader(event_log_share(&log, NULL));
    pid_t writer = fork();
    EXPECT(writer >= 0);
    if (writer == 0) {
        for (int round = 0; round < 3000; round++) {
            add_events(&log, 100, LONGEST_NAME);
            event_log_publish(&log);
        }
        event_log_close(&log);
        _exit(0);
    }
    const RingReader *ring = event_reader_ring(reader);
    EXPECT(ring_reader_wait(ring, 0, CLOCK_NEVER));
    for (uint64_t last = 0; ring_reader_state(ring) == RING_LIVE;) {
        uint64_t number = read_whole(reader, 0, LONGEST_NAME);
        EXPECT(number >= last);
        last = number;
    }
    EXPECT(read_whole(reader, 300000, LONGEST_NAME) == 300000 && waitpid(writer, NULL, 0) == writer);
    event_reader_close(reader);
    event_log_close(&log);
}
