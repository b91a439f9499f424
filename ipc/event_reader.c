#include "ipc/event_reader.h"

#include "ipc/fence.h"

#include <stdlib.h>
#include <string.h>

struct EventReader {
    RingReader *ring;
    const EventHeader *header;
    uint64_t offsets[EVENT_COLUMN_COUNT]; // in a slot of this ring
    size_t texts_size;
    char texts[UINT16_MAX];
};

static size_t column_size(const RingColumn *column) {
    return (size_t)column->width * ring_type_size(column->type);
}

static const char *check_layout(EventReader *reader) {
    const EventHeader *header = reader->header;
    if (!ring_reader_holds(reader->ring, 0, 1, sizeof *header) || header->texts_size == 0 ||
        header->type_size < sizeof(EventTypeName) ||
        !ring_reader_holds(reader->ring, header->texts_offset, 1, header->texts_size) ||
        !ring_reader_holds(reader->ring, header->types_offset, header->type_count, header->type_size))
        return "its layout is damaged";
    for (int index = 0; index < EVENT_COLUMN_COUNT; index++) {
        const RingColumn *wanted = &EVENT_COLUMNS[index];
        const RingColumn *column = ring_reader_column(reader->ring, wanted->name, wanted->type, wanted->width);
        if (!column) return "it lacks a field that this library needs";
        if (column->offset > header->ring.slot_size || column_size(column) > header->ring.slot_size - column->offset)
            return "its layout is damaged";
        reader->offsets[index] = column->offset;
    }
    return NULL;
}

EventReader *event_reader_open(int descriptor, const char **fault) {
    EventReader *reader = calloc(1, sizeof *reader);
    *fault = "out of memory";
    if (reader) reader->ring = ring_reader_map(descriptor, EVENT_RING_MAGIC, fault);
    if (reader && reader->ring) {
        reader->header = (const EventHeader *)ring_reader_header(reader->ring);
        *fault = check_layout(reader);
    }
    if (!*fault) return reader;
    event_reader_close(reader);
    return NULL;
}

void event_reader_close(EventReader *reader) {
    if (!reader) return;
    ring_reader_close(reader->ring);
    free(reader);
}

const RingReader *event_reader_ring(const EventReader *reader) {
    return reader->ring;
}

// The slot may be torn, so nothing in it is trusted.
static void copy_slot(EventReader *reader, uint64_t number, EventRecord *record) {
    const EventHeader *header = reader->header;
    const char *file = (const char *)header;
    const char *slot = file + header->ring.slots_offset + number % header->ring.slot_count * header->ring.slot_size;
    for (int index = 0; index < EVENT_COLUMN_COUNT; index++)
        memcpy((char *)record + EVENT_COLUMNS[index].offset, slot + reader->offsets[index],
               column_size(&EVENT_COLUMNS[index]));
    uint64_t start = record->texts % header->texts_size;
    bool fits = record->texts_size <= sizeof reader->texts && record->texts_size <= header->texts_size - start;
    reader->texts_size = fits ? record->texts_size : 0;
    memcpy(reader->texts, file + header->texts_offset + start, reader->texts_size);
}

bool event_reader_copy(EventReader *reader, uint64_t since, EventRecord *record) {
    for (uint64_t number = since; number <= ring_reader_latest(reader->ring);) {
        copy_slot(reader, number, record);
        fence(memory_order_acquire); // the copy comes first
        uint64_t oldest = atomic_load_explicit(&reader->header->oldest, memory_order_acquire);
        if (oldest <= number) return true;
        number = oldest;
    }
    return false;
}

void event_reader_text(const EventReader *reader, EventText text, char *string, size_t size) {
    bool fits = (size_t)text.offset + text.size <= reader->texts_size && text.size < size;
    if (fits) memcpy(string, reader->texts + text.offset, text.size);
    string[fits ? text.size : 0] = '\0';
}

const char *event_reader_type_name(const EventReader *reader, uint32_t type) {
    const EventHeader *header = reader->header;
    if (type >= header->type_count) return "";
    const char *name = (const char *)header + header->types_offset + (size_t)type * header->type_size;
    return memchr(name, '\0', sizeof(EventTypeName)) ? name : "";
}
