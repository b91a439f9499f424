// A run of a log's events that pass a filter: one read's worth, or one notification's.
#pragma once

#include "ipc/event_log.h"

#include <msgpack.h>

typedef struct {
    uint64_t types; // a bit for each LoggedType
    uint64_t body;  // one of the world's own, or 0 for any
} EventFilter;

typedef struct {
    uint64_t first, next; // it covers the numbers from `first`, and below `next`
    uint64_t lost;        // between the cursor and `first`
    uint32_t count;       // that pass the filter
} EventPage;

// From a cursor that is at most the next event's number: up to `limit` events, looking at no more than `reach`.
EventPage event_page(const EventLog *log, EventFilter filter, uint64_t since, uint32_t limit, uint32_t reach);

// Three entries of a map: `events`, `next` and `lost`.
void put_event_page(msgpack_packer *out, const EventLog *log, EventFilter filter, EventPage page);
