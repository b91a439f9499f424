// Batches of queries: their entries, their results, and the commands that turn the one into the other.
#pragma once

#include "daemon/service/commands/query_terms.h"
#include "schemas/entries.h"

typedef enum { BATCH_RAYS, BATCH_SWEEPS, BATCH_OVERLAPS, BATCH_SIGHTS } BatchKind;

// query_batch.c

Handler query_rays_command, query_sweeps_command, query_overlaps_command, query_sights_command;

// query_entries.c

// For a line of sight, the start is `from` and the frame is `a`.
typedef enum {
    ENTRY_START,
    ENTRY_DIRECTION,
    ENTRY_REACH,
    ENTRY_ROTATION,
    ENTRY_FRAME,
    ENTRY_END,
    ENTRY_END_FRAME,
    ENTRY_PARTS
} EntryPart;

typedef struct {
    BatchKind kind;
    uint32_t count;
    Entries parts[ENTRY_PARTS];
    Entries excludes;
    uint32_t exclude_width; // of packed `excludes`
    double max_distance;
} BatchEntries;

bool batch_entries_open(BatchEntries *entries, BatchKind kind, const QueryParams *params, Refusal *refusal);

// The entry that was last read. A zeroed one has read none.
typedef struct {
    bool has_shared; // the parts that all entries share are read only once
    Value values[ENTRY_PARTS];
    BodyList excluded; // what it alone passes over
} Entry;

// Gives an entry's query, but for its shape.
bool batch_entries_read(const BatchEntries *entries, uint32_t index, const Realm *realm, Entry *entry, Query *query,
                        Refusal *refusal);

// query_columns.c

// The result's arrays. They are laid out in the reply at the start, and filled in place.
typedef struct {
    uint32_t wanted; // a bit for each QueryColumn
    uint32_t width;  // each entry's places for hits
    uint64_t tick;   // that entries now see
    size_t offsets[COLUMN_COUNT];
    atomic_uint_fast64_t surfaces[WORLD_MAX_SURFACES / 64]; // a bit for each that was hit
} BatchColumns;

// Refuses a column that this kind of batch does not have, or a result that would be too large.
bool batch_columns_open(BatchColumns *columns, const BatchEntries *entries, const QueryParams *params, Call *call);

// An answer with no more room than the columns need. Its items are the caller's to give.
QueryAnswer batch_columns_room(const BatchColumns *columns, BatchKind kind);

// Many threads may write different entries at once.
void batch_columns_write(BatchColumns *columns, const Call *call, uint32_t index, bool found,
                         const QueryAnswer *answer);

void batch_columns_close(const BatchColumns *columns, Call *call);
