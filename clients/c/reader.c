#include "clients/c/mapping.h"
#include "jobs/clock.h"

#include <stdlib.h>
#include <string.h>

// For a frame that is due at once: a new ring's first, or one that a copy can keep up with.
#define PATIENCE (5 * CLOCK_SECOND)

static_assert((int)ATOLL_ASLEEP == RING_FLAG_ASLEEP && (int)ATOLL_TELEPORTED == RING_FLAG_TELEPORTED &&
                  (int)ATOLL_DISABLED == RING_FLAG_DISABLED,
              "one meaning");

struct AtollReader {
    AtollClient *client;
    uint64_t generation; // the client's, when it attached
    char *world;
    Mapping bodies, particles;
    bool world_gone;

    AtollFrame frame;
    AtollParticles *soft;
    uint32_t soft_count, soft_capacity;
};

static AtollStatus reader_attach(AtollReader *reader, Mapping *mapping, AtollError *error) {
    AtollStatus status = mapping_attach(mapping, reader->client, reader->world, error);
    reader->world_gone = status == ATOLL_WORLD_GONE;
    return status;
}

static AtollStatus reader_explain_closing(AtollReader *reader, AtollError *error) {
    AtollStatus status = client_explain_closing(reader->client, reader->world, error);
    reader->world_gone = status == ATOLL_WORLD_GONE;
    return status;
}

// Moves on to the live ring.
static AtollStatus reader_follow(AtollReader *reader, Mapping *mapping, AtollError *error) {
    if (reader->generation != reader->client->generation) return error_disconnected(error);
    if (reader->world_gone) return error_world_gone(error);
    for (RingState state; (state = ring_reader_state(mapping->ring)) != RING_LIVE;) {
        if (state != RING_SUPERSEDED) return reader_explain_closing(reader, error);
        AtollStatus status = reader_attach(reader, mapping, error);
        if (status != ATOLL_OK) return status;
    }
    return ATOLL_OK;
}

// Waits until the live ring has a frame after `sequence`.
static AtollStatus reader_await(AtollReader *reader, uint64_t sequence, int64_t deadline, AtollError *error) {
    for (;;) {
        AtollStatus status = reader_follow(reader, &reader->bodies, error);
        if (status != ATOLL_OK || ring_reader_latest(reader->bodies.ring) > sequence) return status;
        status = client_watch_ring(reader->client, reader->bodies.ring, sequence, deadline, "frame", error);
        if (status != ATOLL_OK) return status;
    }
}

static bool add_soft_body(AtollReader *reader, AtollParticles body) {
    if (reader->soft_count == reader->soft_capacity) {
        uint32_t capacity = 2 * reader->soft_capacity + 16;
        AtollParticles *grown = reallocarray(reader->soft, capacity, sizeof *grown);
        if (!grown) return false;
        reader->soft = grown;
        reader->soft_capacity = capacity;
    }
    reader->soft[reader->soft_count++] = body;
    return true;
}

// A view may be overwritten meanwhile, so nothing in it is trusted. Returns false if memory has run out.
static bool list_soft_bodies(AtollReader *reader, const RingFrame *frame, uint32_t body_rows) {
    const Mapping *mapping = &reader->particles;
    const uint32_t *counts = mapping_column(mapping, frame, PARTICLES_COUNT);
    const uint32_t *rows = mapping_column(mapping, frame, PARTICLES_ROW);
    const uint64_t *ids = mapping_column(mapping, frame, PARTICLES_ID);
    const double(*origins)[3] = (const double(*)[3])mapping_column(mapping, frame, PARTICLES_ORIGIN);
    const float(*offsets)[3] = (const float(*)[3])mapping_column(mapping, frame, PARTICLES_OFFSETS);
    reader->soft_count = 0;
    for (uint32_t row = 0, taken; row < frame->count; row += taken ? taken : 1) {
        AtollParticles body = {ids[row], rows[row], counts[row], .offsets = offsets + (size_t)row * RING_ROW_PARTICLES};
        taken = ring_particle_rows(body.count);
        if (taken == 0) continue;
        if (taken > frame->count - row || body.row >= body_rows) break;
        memcpy(body.origin, origins[row], sizeof body.origin);
        if (!add_soft_body(reader, body)) return false;
    }
    return true;
}

// Those that go with a frame of bodies. `found` is false if they have been overwritten, or are in another ring.
static AtollStatus take_particles(AtollReader *reader, const RingFrame *bodies, bool copy, bool *found,
                                  AtollError *error) {
    RingReader *ring = reader->particles.ring;
    RingFrame taken;
    *found = copy ? ring_reader_copy_at(ring, bodies->sequence, &taken)
                  : ring_reader_view_at(ring, bodies->sequence, &taken);
    if (!*found) return reader_follow(reader, &reader->particles, error);
    if (!list_soft_bodies(reader, &taken, bodies->count)) return error_no_memory(error);
    *found = ring_reader_valid(ring, &taken);
    if (*found) mapping_show(&reader->particles, taken);
    return ATOLL_OK;
}

static void reader_show(AtollReader *reader, RingFrame shown) {
    mapping_show(&reader->bodies, shown);
    const void *columns[RING_BODY_COLUMN_COUNT];
    for (int index = 0; index < RING_BODY_COLUMN_COUNT; index++)
        columns[index] = mapping_column(&reader->bodies, &shown, index);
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
        .parent_tick = shown.parent.tick,
        .parent_time = shown.parent.time,
        .soft_count = reader->soft_count,
        .soft = reader->soft,
    };
}

static AtollStatus reader_take(AtollReader *reader, bool copy, const AtollFrame **frame, AtollError *error) {
    *frame = NULL;
    int64_t deadline = clock_now() + PATIENCE;
    do {
        AtollStatus status = reader_await(reader, 0, deadline, error);
        if (status != ATOLL_OK) return status;
        RingReader *ring = reader->bodies.ring;
        // A new frame is sign of life enough, and saves the system call.
        if (ring_reader_latest(ring) == reader->bodies.shown.sequence && !client_is_connected(reader->client))
            return error_disconnected(error);

        RingFrame taken;
        if (!(copy ? ring_reader_copy(ring, deadline, &taken) : ring_reader_view(ring, &taken))) break;
        bool whole = true;
        if (reader->particles.ring) status = take_particles(reader, &taken, copy, &whole, error);
        if (status != ATOLL_OK) return status;
        if (!whole) continue;
        reader_show(reader, taken);
        *frame = &reader->frame;
        return ATOLL_OK;
    } while (clock_now() < deadline);
    return error_set(error, ATOLL_TIMEOUT, "timeout", "frames are being overwritten faster than they can be read");
}

AtollReader *atoll_attach(AtollClient *client, const char *world, AtollError *error) {
    AtollReader *reader = calloc(1, sizeof *reader);
    if (reader) reader->world = strdup(world ? world : "main");
    if (reader && reader->world) {
        reader->client = client;
        reader->generation = client->generation;
        reader->bodies = (Mapping){"state.attach", RING_BODY_COLUMNS, .column_count = RING_BODY_COLUMN_COUNT};
        reader->particles =
            (Mapping){"particles.attach", RING_PARTICLE_COLUMNS, .column_count = PARTICLES_COLUMN_COUNT};
        if (reader_attach(reader, &reader->bodies, error) == ATOLL_OK) return reader;
    } else {
        error_no_memory(error);
    }
    atoll_detach(reader);
    return NULL;
}

void atoll_detach(AtollReader *reader) {
    if (!reader) return;
    mapping_close(&reader->bodies);
    mapping_close(&reader->particles);
    free(reader->soft);
    free(reader->world);
    free(reader);
}

AtollStatus atoll_want_particles(AtollReader *reader, AtollError *error) {
    AtollStatus status = reader_follow(reader, &reader->bodies, error);
    return status != ATOLL_OK || reader->particles.ring ? status : reader_attach(reader, &reader->particles, error);
}

AtollStatus atoll_frame(AtollReader *reader, const AtollFrame **frame, AtollError *error) {
    return reader_take(reader, true, frame, error);
}

AtollStatus atoll_view(AtollReader *reader, const AtollFrame **frame, AtollError *error) {
    return reader_take(reader, false, frame, error);
}

AtollStatus atoll_wait(AtollReader *reader, double timeout, AtollError *error) {
    return reader_await(reader, reader->bodies.shown.sequence, deadline_after(timeout), error);
}

bool atoll_view_valid(const AtollReader *reader) {
    return mapping_is_valid(&reader->bodies) && (!reader->particles.shown_ring || mapping_is_valid(&reader->particles));
}
