#include "daemon/service/realm/particle_ring.h"

#include "daemon/base/map.h"
#include "daemon/base/memory.h"
#include "daemon/physics/api/soft.h"

#include <string.h>

typedef struct {
    uint32_t first, count;
} Rows;

typedef struct {
    BodyId id;
    Rows rows;
    uint32_t particles;
    bool changed; // since it was last written
} Lodger;

struct ParticleRing {
    RingWriter *writer;
    void *const *columns; // of the open frame
    uint32_t row_count;
    Array(Lodger) lodgers; // the first `active` are those that are awake or changed
    uint32_t active;
    Map lodger_of_slot;
    Array(Rows) gaps;    // in order; none touches another, or the end
    Array(Rows) vacated; // since the last frame
};

static Rows take_rows(ParticleRing *ring, uint32_t count) {
    for (uint32_t i = 0; i < ring->gaps.count; i++) {
        Rows *gap = &ring->gaps.items[i];
        if (gap->count < count) continue;
        Rows rows = {gap->first, count};
        *gap = (Rows){gap->first + count, gap->count - count};
        if (gap->count == 0) memmove(gap, gap + 1, (--ring->gaps.count - i) * sizeof *gap);
        return rows;
    }
    ring->row_count += count;
    return (Rows){ring->row_count - count, count};
}

static void give_back_rows(ParticleRing *ring, Rows rows) {
    array_push(&ring->vacated, rows);
    array_reserve(&ring->gaps, ring->gaps.count + 1);
    Rows *gaps = ring->gaps.items;
    uint32_t place = 0;
    while (place < ring->gaps.count && gaps[place].first + gaps[place].count < rows.first) place++;
    uint32_t after = place; // the gaps that it joins are those in between
    for (; after < ring->gaps.count && gaps[after].first <= rows.first + rows.count; after++)
        rows = (Rows){gaps[after].first < rows.first ? gaps[after].first : rows.first, rows.count + gaps[after].count};
    memmove(gaps + place + 1, gaps + after, (ring->gaps.count - after) * sizeof *gaps);
    gaps[place] = rows;
    ring->gaps.count += 1 - (after - place);
    if (rows.first + rows.count == ring->row_count) ring->row_count = array_pop(&ring->gaps).first;
}

static void swap_lodgers(ParticleRing *ring, uint32_t a, uint32_t b) {
    Lodger *lodgers = ring->lodgers.items, first = lodgers[a];
    lodgers[a] = lodgers[b];
    lodgers[b] = first;
    map_set(&ring->lodger_of_slot, body_slot(lodgers[a].id), a);
    map_set(&ring->lodger_of_slot, body_slot(lodgers[b].id), b);
}

static void note_body(ParticleRing *ring, const World *world, BodyId id) {
    const Fabric *fabric = soft_fabric(world, id);
    if (!fabric) return;
    uint32_t index = map_get(&ring->lodger_of_slot, body_slot(id));
    if (index == NONE) {
        index = ring->lodgers.count;
        Rows rows = take_rows(ring, ring_particle_rows(fabric->particle_count));
        array_push(&ring->lodgers, (Lodger){id, rows, .particles = fabric->particle_count});
    }
    ring->lodgers.items[index].changed = true;
    if (index >= ring->active) swap_lodgers(ring, index, ring->active++);
}

void particle_ring_note(ParticleRing *ring, const World *world, const uint32_t *slots, uint32_t count) {
    BodyState state;
    for (uint32_t i = 0; i < count; i++)
        if (world_body_in_slot(world, slots[i], &state) && body_is_soft(world, state.id))
            note_body(ring, world, state.id);
}

void particle_ring_forget(ParticleRing *ring, uint32_t slot) {
    uint32_t index = map_get(&ring->lodger_of_slot, slot);
    if (index == NONE) return;
    if (index < ring->active) {
        swap_lodgers(ring, index, --ring->active);
        index = ring->active;
    }
    swap_lodgers(ring, index, ring->lodgers.count - 1);
    give_back_rows(ring, array_pop(&ring->lodgers).rows);
    map_remove(&ring->lodger_of_slot, slot);
}

void particle_ring_forget_all(ParticleRing *ring) {
    ring->row_count = ring->active = ring->lodgers.count = ring->gaps.count = ring->vacated.count = 0;
    map_free(&ring->lodger_of_slot);
}

ParticleRing *particle_ring_create(const RingWriter *bodies, const World *world) {
    RingWriter *writer = ring_writer_create_beside(bodies, RING_PARTICLE_COLUMNS, PARTICLES_COLUMN_COUNT);
    if (!writer) return NULL;
    ParticleRing *ring = memory_allocate(1, sizeof *ring);
    ring->writer = writer;
    uint32_t count = world_soft_bodies(world, NULL, 0);
    BodyId *ids = memory_resize(NULL, count + 1, sizeof *ids);
    world_soft_bodies(world, ids, count);
    for (uint32_t i = 0; i < count; i++) note_body(ring, world, ids[i]);
    free(ids);
    return ring;
}

void particle_ring_destroy(ParticleRing *ring) {
    if (!ring) return;
    ring_writer_destroy(ring->writer);
    array_free(&ring->lodgers);
    array_free(&ring->gaps);
    array_free(&ring->vacated);
    map_free(&ring->lodger_of_slot);
    free(ring);
}

RingWriter *particle_ring_writer(const ParticleRing *ring) {
    return ring->writer;
}

bool particle_ring_begin(ParticleRing *ring) {
    ring->columns = ring_writer_begin(ring->writer, ring->row_count);
    return ring->columns != NULL;
}

// No body begins in them, so their other columns mean nothing.
static void blank_rows(const ParticleRing *ring, Rows rows) {
    for (uint32_t row = rows.first; row < rows.first + rows.count && row < ring->row_count; row++) {
        ((uint32_t *)ring->columns[PARTICLES_COUNT])[row] = 0;
        ring_writer_mark(ring->writer, row);
    }
}

static void write_body(const ParticleRing *ring, const World *world, const Lodger *lodger, uint32_t body_row) {
    void *const *columns = ring->columns;
    size_t row = lodger->rows.first;
    blank_rows(ring, lodger->rows);
    ((uint32_t *)columns[PARTICLES_COUNT])[row] = lodger->particles;
    ((uint64_t *)columns[PARTICLES_ID])[row] = lodger->id;
    ((uint32_t *)columns[PARTICLES_ROW])[row] = body_row;
    Vec3 *offsets = (Vec3 *)columns[PARTICLES_OFFSETS] + row * RING_ROW_PARTICLES;
    ((Position *)columns[PARTICLES_ORIGIN])[row] = soft_read_particles(world, lodger->id, offsets, NULL);
}

void particle_ring_commit(ParticleRing *ring, const World *world, const uint32_t *row_of_slot, bool ticked,
                          RingMoment moment) {
    while (ring->vacated.count > 0) blank_rows(ring, array_pop(&ring->vacated));
    for (uint32_t i = ring->active; i-- > 0;) {
        Lodger *lodger = &ring->lodgers.items[i];
        if (!lodger->changed && !ticked) continue;
        write_body(ring, world, lodger, row_of_slot[body_slot(lodger->id)]);
        lodger->changed = false;
        BodyState state = body_state(world, lodger->id);
        if (state.asleep || state.disabled) swap_lodgers(ring, i, --ring->active);
    }
    ring_writer_commit(ring->writer, moment);
}
