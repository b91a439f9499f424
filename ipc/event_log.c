#include "ipc/event_log.h"

#include "ipc/fence.h"

#include <string.h>
#include <sys/mman.h>

static_assert((EVENTS_KEPT & (EVENTS_KEPT - 1)) == 0 && (EVENT_TEXT_SHARE & (EVENT_TEXT_SHARE - 1)) == 0,
              "a mask stands for a remainder");

// Most of a record is zeros. Packed, it is a bit for each of its words, and then those that are not zero.
enum {
    RECORD_WORDS = sizeof(EventRecord) / sizeof(uint32_t),
    MASK_WORDS = (RECORD_WORDS + 31) / 32,
    MOST_PACKED_WORDS = MASK_WORDS + RECORD_WORDS,
};

// A packed record's `number` and `texts` follow from this.
typedef struct {
    uint32_t start; // in words
    uint32_t texts; // the low half
} IndexEntry;

// Beside the records that are kept, there is room for a new one and for what a wrap skips.
static uint32_t packed_room(uint32_t slot_count) {
    return (slot_count + 2) * MOST_PACKED_WORDS;
}

static size_t private_size(uint32_t slot_count) {
    return slot_count * (EVENT_TEXT_SHARE + sizeof(IndexEntry)) + packed_room(slot_count) * sizeof(uint32_t);
}

static EventRecord *ring_slot(const EventLog *log, uint64_t number) {
    return (EventRecord *)(log->texts + event_log_texts_size(log)) + (number & (log->slot_count - 1));
}

static IndexEntry *index_entry(const EventLog *log, uint64_t number) {
    return (IndexEntry *)(log->texts + event_log_texts_size(log)) + (number & (log->slot_count - 1));
}

static uint32_t *packed_words(const EventLog *log) {
    return (uint32_t *)(index_entry(log, 0) + log->slot_count);
}

static uint64_t texts_of(const EventLog *log, uint64_t number) {
    if (log->file) return ring_slot(log, number)->texts;
    return log->texts_end - ((uint32_t)log->texts_end - index_entry(log, number)->texts);
}

static void pack(EventLog *log, EventRecord record) {
    if (log->packed_end + MOST_PACKED_WORDS > packed_room(log->slot_count)) log->packed_end = 0;
    *index_entry(log, record.number) = (IndexEntry){log->packed_end, (uint32_t)record.texts};
    record.number = record.texts = 0;
    uint32_t words[RECORD_WORDS], *packed = packed_words(log) + log->packed_end, size = MASK_WORDS;
    memcpy(words, &record, sizeof words);
    for (uint32_t first = 0; first < RECORD_WORDS; first += 32) {
        uint32_t mask = 0;
        for (uint32_t i = first; i < first + 32 && i < RECORD_WORDS; i++) {
            packed[size] = words[i];
            size += words[i] != 0;
            mask |= (uint32_t)(words[i] != 0) << i % 32;
        }
        packed[first / 32] = mask;
    }
    log->packed_end += size;
}

const EventRecord *event_log_record(const EventLog *log, uint64_t number, EventRecord *room) {
    if (log->file) return ring_slot(log, number);
    *room = (EventRecord){.number = number, .texts = texts_of(log, number)};
    const uint32_t *masks = packed_words(log) + index_entry(log, number)->start, *word = masks + MASK_WORDS;
    for (size_t i = 0; i < MASK_WORDS; i++)
        for (uint32_t mask = masks[i]; mask; mask &= mask - 1)
            memcpy((char *)room + (32 * i + (size_t)__builtin_ctz(mask)) * sizeof *word, word++, sizeof *word);
    return room;
}

static EventHeader *header_of(const RingFile *file) {
    return (EventHeader *)ring_file_header(file);
}

// Drops the events that stand in the way of the next, whose texts will end at `texts_end`.
static void make_room(EventLog *log, uint64_t texts_end) {
    uint64_t dropped = log->dropped + (log->latest - log->dropped == log->slot_count);
    while (dropped < log->latest && texts_end - texts_of(log, dropped + 1) > event_log_texts_size(log)) dropped++;
    if (dropped == log->dropped) return;
    log->dropped = dropped;
    if (!log->file) return;
    // A reader that sees any of what is written next must also see that these have gone.
    atomic_store_explicit(&header_of(log->file)->oldest, dropped + 1, memory_order_relaxed);
    fence(memory_order_release);
}

static void append(EventLog *log, const EventRecord *record, const char *texts) {
    uint64_t room = event_log_texts_size(log), start = log->texts_end;
    if ((start & (room - 1)) + record->texts_size > room) start = ring_round_up(start, room);
    log->texts_end = start + record->texts_size;
    make_room(log, log->texts_end);
    EventRecord numbered = *record;
    numbered.number = ++log->latest;
    numbered.texts = start;
    memcpy(event_log_texts(log, &numbered), texts, record->texts_size);
    if (log->file)
        *ring_slot(log, numbered.number) = numbered;
    else
        pack(log, numbered);
}

// From private storage into some that is no smaller, and is in `file` unless that is NULL.
static void move(EventLog *log, RingFile *file, char *storage, uint32_t slot_count) {
    EventLog old = *log;
    log->file = file;
    log->texts = storage;
    log->slot_count = slot_count;
    log->texts_end = log->packed_end = 0;
    log->latest = old.dropped;
    for (uint64_t number = old.dropped + 1; number <= old.latest; number++) {
        EventRecord room;
        const EventRecord *record = event_log_record(&old, number, &room);
        append(log, record, event_log_texts(&old, record));
    }
    if (old.texts) munmap(old.texts, private_size(old.slot_count));
}

static void grow(EventLog *log, uint32_t slot_count) {
    size_t size = private_size(slot_count);
    char *storage = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (storage == MAP_FAILED) return;
    madvise(storage, size, MADV_NOHUGEPAGE); // or else the first event could cost megabytes
    move(log, NULL, storage, slot_count);
}

void event_log_add(EventLog *log, const EventRecord *record, const char *texts) {
    uint32_t wanted = log->wide ? EVENTS_KEPT : EVENTS_KEPT_AT_FIRST;
    if (log->slot_count < wanted) grow(log, wanted);
    if (log->texts)
        append(log, record, texts);
    else // with no memory at all, it still counts as lost
        log->dropped = ++log->latest;
}

void event_log_widen(EventLog *log) {
    log->wide = true;
}

void event_log_publish(EventLog *log) {
    if (!log->file) return;
    RingHeader *header = ring_file_header(log->file);
    if (atomic_load_explicit(&header->latest, memory_order_relaxed) == log->latest) return;
    atomic_store_explicit(&header->latest, log->latest, memory_order_release);
    ring_file_signal(log->file, log->waker);
}

static RingFile *create_file(void) {
    uint32_t columns_offset = (uint32_t)ring_round_up(sizeof(EventHeader), RING_ALIGNMENT);
    uint32_t types_offset = columns_offset + sizeof EVENT_COLUMNS;
    uint64_t texts_offset = ring_round_up(types_offset + LOGGED_TYPES * sizeof(EventTypeName), RING_PAGE);
    uint64_t texts_size = (uint64_t)EVENTS_KEPT * EVENT_TEXT_SHARE;
    RingHeader ring = {
        .magic = EVENT_RING_MAGIC,
        .version = RING_VERSION,
        .header_size = sizeof(EventHeader),
        .file_size = texts_offset + texts_size + EVENTS_KEPT * sizeof(EventRecord),
        .stream = ring_new_stream(),
        .capacity = 1,
        .slot_count = EVENTS_KEPT,
        .slots_offset = texts_offset + texts_size,
        .slot_size = sizeof(EventRecord),
        .columns_offset = columns_offset,
        .column_size = sizeof(RingColumn),
        .column_count = EVENT_COLUMN_COUNT,
        .state = RING_LIVE,
    };
    RingFile *file = ring_file_create(&ring, EVENT_COLUMNS);
    if (!file) return NULL;
    EventHeader *header = header_of(file);
    header->texts_offset = texts_offset;
    header->texts_size = texts_size;
    header->types_offset = types_offset;
    header->type_size = sizeof(EventTypeName);
    header->type_count = LOGGED_TYPES;
    EventTypeName *types = (EventTypeName *)((char *)header + types_offset);
    for (int type = 0; type < LOGGED_TYPES; type++)
        strncpy(types[type].name, EVENT_TYPE_NAMES[type], sizeof types->name - 1);
    return file;
}

int event_log_share(EventLog *log, Background *waker) {
    if (!log->file) {
        RingFile *file = create_file();
        if (!file) return -1;
        EventHeader *header = header_of(file);
        move(log, file, (char *)header + header->texts_offset, EVENTS_KEPT);
        atomic_store(&header->oldest, log->dropped + 1);
        log->waker = waker;
        event_log_widen(log);
    }
    event_log_publish(log);
    return ring_file_share(log->file);
}

void event_log_close(EventLog *log) {
    event_log_publish(log);
    if (log->file)
        ring_file_leave(log->file, log->waker, RING_CLOSED);
    else if (log->texts)
        munmap(log->texts, private_size(log->slot_count));
    *log = (EventLog){0};
}
