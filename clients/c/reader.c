#include "clients/c/client.h"
#include "jobs/clock.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// For a frame that is due at once: a new ring's first, or one that a copy can keep up with.
#define PATIENCE (5 * CLOCK_SECOND)

static_assert((int)ATOLL_ASLEEP == RING_FLAG_ASLEEP && (int)ATOLL_TELEPORTED == RING_FLAG_TELEPORTED &&
                  (int)ATOLL_DISABLED == RING_FLAG_DISABLED,
              "one meaning");

struct AtollReader {
    AtollClient *client;
    uint64_t generation; // the client's, when it attached
    char *world;
    RingReader *ring;
    RingReader *shown_ring; // holds the frame that the user has, which may outlast its ring's time
    uint64_t offsets[RING_BODY_COLUMN_COUNT];
    bool world_gone;

    RingFrame shown;
    AtollFrame frame;
};

static AtollStatus reader_adopt(AtollReader *reader, RingReader *ring, AtollError *error) {
    // A new world may have taken the name.
    if (reader->ring && ring_reader_header(ring)->stream != ring_reader_header(reader->ring)->stream) {
        reader->world_gone = true;
        return error_world_gone(error);
    }
    uint64_t offsets[RING_BODY_COLUMN_COUNT];
    for (int index = 0; index < RING_BODY_COLUMN_COUNT; index++) {
        const RingColumn *wanted = &RING_BODY_COLUMNS[index];
        const RingColumn *column = ring_reader_column(ring, wanted->name, wanted->type, wanted->width);
        if (!column) return error_set(error, ATOLL_FAILED, "protocol", "the ring has no column %s", wanted->name);
        offsets[index] = column->offset;
    }
    memcpy(reader->offsets, offsets, sizeof offsets);
    if (reader->ring != reader->shown_ring) ring_reader_close(reader->ring);
    reader->ring = ring;
    return ATOLL_OK;
}

static AtollStatus reader_attach(AtollReader *reader, AtollError *error) {
    int descriptor = -1;
    AtollStatus status = client_attach(reader->client, "state.attach", reader->world, &descriptor, error);
    if (status != ATOLL_OK) return status;
    const char *fault;
    RingReader *ring = ring_reader_open(descriptor, &fault);
    close(descriptor);
    if (!ring) return error_set(error, ATOLL_FAILED, "protocol", "the world's ring cannot be read: %s", fault);
    status = reader_adopt(reader, ring, error);
    if (status != ATOLL_OK) ring_reader_close(ring);
    return status;
}

static AtollStatus reader_explain_closing(AtollReader *reader, AtollError *error) {
    AtollStatus status = client_explain_closing(reader->client, reader->world, error);
    reader->world_gone = status == ATOLL_WORLD_GONE;
    return status;
}

// Moves on to the world's live ring.
static AtollStatus reader_follow(AtollReader *reader, AtollError *error) {
    if (reader->generation != reader->client->generation) return error_disconnected(error);
    while (!reader->world_gone) {
        RingState state = ring_reader_state(reader->ring);
        if (state == RING_LIVE) return ATOLL_OK;
        if (state != RING_SUPERSEDED) return reader_explain_closing(reader, error);
        AtollError fault;
        AtollStatus status = reader_attach(reader, &fault);
        if (status == ATOLL_REFUSED && strcmp(fault.code, "not_found") == 0) {
            reader->world_gone = true;
        } else if (status != ATOLL_OK) {
            if (error) *error = fault;
            return status;
        }
    }
    return error_world_gone(error);
}

// Waits until the live ring has a frame after `sequence`.
static AtollStatus reader_await(AtollReader *reader, uint64_t sequence, int64_t deadline, AtollError *error) {
    for (;;) {
        AtollStatus status = reader_follow(reader, error);
        if (status != ATOLL_OK || ring_reader_latest(reader->ring) > sequence) return status;
        status = client_watch_ring(reader->client, reader->ring, sequence, deadline, "frame", error);
        if (status != ATOLL_OK) return status;
    }
}

static void reader_show(AtollReader *reader, RingFrame shown) {
    if (reader->shown_ring != reader->ring) ring_reader_close(reader->shown_ring);
    reader->shown_ring = reader->ring;
    reader->shown = shown;
    const void *columns[RING_BODY_COLUMN_COUNT];
    for (int index = 0; index < RING_BODY_COLUMN_COUNT; index++) columns[index] = shown.slot + reader->offsets[index];
    reader->frame = (AtollFrame){
        .sequence = shown.sequence,
        .tick = shown.moment.tick,
        .time = shown.moment.time,
        .epoch = shown.moment.epoch,
        .revision = shown.moment.revision,
        .count = shown.count,
        .id = columns[RING_ID],
        .user_id = columns[RING_USER_ID],
        .position = (const double(*)[3])columns[RING_POSITION],
        .rotation = (const float(*)[4])columns[RING_ROTATION],
        .velocity = (const float(*)[3])columns[RING_VELOCITY],
        .angular_velocity = (const float(*)[3])columns[RING_ANGULAR_VELOCITY],
        .flags = columns[RING_FLAGS],
    };
}

static AtollStatus reader_take(AtollReader *reader, bool copy, const AtollFrame **frame, AtollError *error) {
    *frame = NULL;
    int64_t deadline = clock_now() + PATIENCE;
    AtollStatus status = reader_await(reader, 0, deadline, error);
    if (status != ATOLL_OK) return status;
    // A new frame is sign of life enough, and saves the system call.
    if (ring_reader_latest(reader->ring) == reader->shown.sequence && !client_is_connected(reader->client))
        return error_disconnected(error);

    RingFrame taken;
    if (!(copy ? ring_reader_copy(reader->ring, deadline, &taken) : ring_reader_view(reader->ring, &taken)))
        return error_set(error, ATOLL_TIMEOUT, "timeout", "frames are being overwritten faster than they can be read");
    reader_show(reader, taken);
    *frame = &reader->frame;
    return ATOLL_OK;
}

AtollReader *atoll_attach(AtollClient *client, const char *world, AtollError *error) {
    AtollReader *reader = calloc(1, sizeof *reader);
    if (reader) reader->world = strdup(world ? world : "main");
    if (reader && reader->world) {
        reader->client = client;
        reader->generation = client->generation;
        if (reader_attach(reader, error) == ATOLL_OK) return reader;
    } else {
        error_no_memory(error);
    }
    atoll_detach(reader);
    return NULL;
}

void atoll_detach(AtollReader *reader) {
    if (!reader) return;
    if (reader->shown_ring != reader->ring) ring_reader_close(reader->shown_ring);
    ring_reader_close(reader->ring);
    free(reader->world);
    free(reader);
}

AtollStatus atoll_frame(AtollReader *reader, const AtollFrame **frame, AtollError *error) {
    return reader_take(reader, true, frame, error);
}

AtollStatus atoll_view(AtollReader *reader, const AtollFrame **frame, AtollError *error) {
    return reader_take(reader, false, frame, error);
}

AtollStatus atoll_wait(AtollReader *reader, double timeout, AtollError *error) {
    return reader_await(reader, reader->shown.sequence, deadline_after(timeout), error);
}

bool atoll_view_valid(const AtollReader *reader) {
    return reader->shown_ring && ring_reader_valid(reader->shown_ring, &reader->shown);
}
