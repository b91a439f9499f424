#include "ipc/event_log.h"

#include "ipc/fence.h"

#include <string.h>
#include <sys/mman.h>

static_assert((EVENTS_KEPT & (EVENTS_KEPT - 1)) == 0 && (EVENT_TEXT_SHARE & (EVENT_TEXT_SHARE - 1)) == 0,
              "a mask stands for a remainder");

static size_t storage_size(uint32_t slot_count) {
    return (size_t)slot_count * (EVENT_TEXT_SHARE + sizeof(EventRecord));
}

static EventHeader *header_of(const RingFile *file) {
    return (EventHeader *)ring_file_header(file);
}

// Drops the events that stand in the way of the next, whose texts will end at `texts_end`.
static void make_room(EventLog *log, uint64_t texts_end) {
    uint64_t dropped = log->dropped + (log->latest - log->dropped == log->slot_count);
    while (dropped < log->latest && texts_end - event_log_record(log, dropped + 1)->texts > event_log_texts_size(log))
        dropped++;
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
    EventRecord *slot = event_log_record(log, ++log->latest);
    *slot = *record;
    slot->number = log->latest;
    slot->texts = start;
    memcpy(event_log_texts(log, slot), texts, record->texts_size);
}

// Into storage that is no smaller.
static void move(EventLog *log, char *storage, uint32_t slot_count) {
    EventLog old = *log;
    log->texts = storage;
    log->slot_count = slot_count;
    log->texts_end = 0;
    log->latest = old.dropped;
    for (uint64_t number = old.dropped + 1; number <= old.latest; number++) {
        const EventRecord *record = event_log_record(&old, number);
        append(log, record, event_log_texts(&old, record));
    }
    if (old.texts) munmap(old.texts, storage_size(old.slot_count));
}

static void grow(EventLog *log, uint32_t slot_count) {
    size_t size = storage_size(slot_count);
    char *storage = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (storage == MAP_FAILED) return;
    madvise(storage, size, MADV_NOHUGEPAGE); // or else the first event could cost megabytes
    move(log, storage, slot_count);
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
        .file_size = texts_offset + storage_size(EVENTS_KEPT),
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
        move(log, (char *)header + header->texts_offset, EVENTS_KEPT);
        atomic_store(&header->oldest, log->dropped + 1);
        log->file = file;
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
        munmap(log->texts, storage_size(log->slot_count));
    *log = (EventLog){0};
}
