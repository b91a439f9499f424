// A world's numbered events, of which it keeps the newest. One thread at a time may use a log.
//
// It takes memory only as events fill it. It is private, and its records are packed, until a client asks for it; then
// it moves into a ring.
#pragma once

#include "ipc/ring_file.h"
#include "schemas/event_ring.h"

#include <stdbool.h>

// What a log keeps until it is widened. A long-lived world that nobody listens to thus stays small.
enum { EVENTS_KEPT_AT_FIRST = 1 << 12 };

// A zeroed EventLog is empty.
typedef struct {
    uint64_t latest;  // the newest event's number; they count from 1
    uint64_t dropped; // all events up to this number are gone
    uint32_t slot_count;
    bool wide;
    char *texts;         // the ring's slots follow them, or else the index of the packed records and then those
    uint32_t packed_end; // in words
    uint64_t texts_end;
    RingFile *file;
    Background *waker;
} EventLog;

// Numbers an event and adds it, with the `texts_size` bytes of its texts. The ring's readers do not see it yet.
void event_log_add(EventLog *log, const EventRecord *record, const char *texts);

// Shows the ring's readers all that has been added.
void event_log_publish(EventLog *log);

// From now on it keeps EVENTS_KEPT.
void event_log_widen(EventLog *log);

// Widens and publishes it, and returns its ring's descriptor, which is lent; or -1, with errno. `waker` is as for
// ring_file_signal.
int event_log_share(EventLog *log, Background *waker);

// Publishes it, closes its ring, and leaves it empty.
void event_log_close(EventLog *log);

static inline size_t event_log_texts_size(const EventLog *log) {
    return (size_t)log->slot_count * EVENT_TEXT_SHARE;
}

// For a number above `dropped` and up to `latest`. The result may be `*room`. It and its texts last until the log is
// next changed.
const EventRecord *event_log_record(const EventLog *log, uint64_t number, EventRecord *room);

static inline char *event_log_texts(const EventLog *log, const EventRecord *record) {
    return log->texts + (record->texts & (event_log_texts_size(log) - 1));
}
