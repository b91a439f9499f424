#include "clients/c/mapping.h"

#include <string.h>
#include <unistd.h>

static_assert((int)PARTICLES_COLUMN_COUNT <= MAPPING_MOST_COLUMNS, "each column has an offset");

static AtollStatus adopt(Mapping *mapping, RingReader *ring, AtollError *error) {
    // A new world may have taken the name.
    if (mapping->ring && ring_reader_header(ring)->stream != ring_reader_header(mapping->ring)->stream)
        return error_world_gone(error);
    uint64_t offsets[MAPPING_MOST_COLUMNS] = {0};
    for (int index = 0; index < mapping->column_count; index++) {
        const RingColumn *wanted = &mapping->columns[index];
        const RingColumn *column = ring_reader_column(ring, wanted->name, wanted->type, wanted->width);
        if (!column) return error_set(error, ATOLL_FAILED, "protocol", "the ring has no column %s", wanted->name);
        offsets[index] = column->offset;
    }
    memcpy(mapping->offsets, offsets, sizeof offsets);
    if (mapping->ring != mapping->shown_ring) ring_reader_close(mapping->ring);
    mapping->ring = ring;
    return ATOLL_OK;
}

AtollStatus mapping_attach(Mapping *mapping, AtollClient *client, const char *world, AtollError *error) {
    int descriptor = -1;
    AtollError refusal;
    AtollStatus status = client_attach(client, mapping->method, world, &descriptor, &refusal);
    if (mapping->ring && status == ATOLL_REFUSED && strcmp(refusal.code, "not_found") == 0)
        return error_world_gone(error);
    if (status != ATOLL_OK) {
        if (error) *error = refusal;
        return status;
    }
    const char *fault;
    RingReader *ring = ring_reader_open(descriptor, &fault);
    close(descriptor);
    if (!ring) return error_set(error, ATOLL_FAILED, "protocol", "the world's ring cannot be read: %s", fault);
    status = adopt(mapping, ring, error);
    if (status != ATOLL_OK) ring_reader_close(ring);
    return status;
}

void mapping_close(Mapping *mapping) {
    if (mapping->shown_ring != mapping->ring) ring_reader_close(mapping->shown_ring);
    ring_reader_close(mapping->ring);
}

void mapping_show(Mapping *mapping, RingFrame frame) {
    if (mapping->shown_ring != mapping->ring) ring_reader_close(mapping->shown_ring);
    mapping->shown_ring = mapping->ring;
    mapping->shown = frame;
}

bool mapping_is_valid(const Mapping *mapping) {
    return mapping->shown_ring && ring_reader_valid(mapping->shown_ring, &mapping->shown);
}
