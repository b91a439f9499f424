// Tethers: Kim, Chentanez and Müller's long range attachments. Each particle's is to the pin that is nearest along the
// edges, and is as long as that way, so it is slack wherever the edges are not stretched.
#include "daemon/physics/soft/soft.h"

// The bits of a float that is not negative rise with it.
static uint64_t key_of(float length, uint32_t particle) {
    uint32_t bits = 0;
    memcpy(&bits, &length, sizeof bits);
    return (uint64_t)bits << 32 | particle;
}

static void heap_push(KeyArray *heap, uint64_t key) {
    uint32_t at = heap->count;
    array_push(heap, key);
    for (; at > 0 && heap->items[(at - 1) / 2] > key; at = (at - 1) / 2) heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = key;
}

static uint64_t heap_pop(KeyArray *heap) {
    uint64_t least = heap->items[0], last = array_pop(heap);
    uint32_t at = 0;
    for (uint32_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
        child += child + 1 < heap->count && heap->items[child + 1] < heap->items[child];
        if (last <= heap->items[child]) break;
        heap->items[at] = heap->items[child];
    }
    heap->items[at] = last;
    return least;
}

// Dijkstra's search, from all the pins at once.
void tethers_find(Soft *soft, KeyArray *heap) {
    const Fabric *fabric = soft->fabric;
    soft->tethers_due = false;
    soft->tethers.count = heap->count = 0;
    if (!soft->material.tethers || soft->pins.count == 0) return;
    array_resize(&soft->tethers, soft->particles.count);
    Tether *tethers = soft->tethers.items;
    for (uint32_t i = 0; i < soft->tethers.count; i++) tethers[i] = (Tether){fabric->particle_count, INFINITY};
    for (uint32_t i = 0; i < soft->pins.count; i++) {
        uint32_t particle = soft->pins.items[i].particle;
        tethers[particle] = (Tether){particle, 0};
        heap_push(heap, key_of(0, particle));
    }
    while (heap->count > 0) {
        uint64_t key = heap_pop(heap);
        uint32_t from = (uint32_t)key;
        if (key != key_of(tethers[from].length, from)) continue;
        for (uint32_t i = fabric->neighbour_starts[from]; i < fabric->neighbour_starts[from + 1]; i++) {
            uint32_t to = fabric->neighbours[i];
            float length = tethers[from].length + vec_length(vec_sub(fabric->positions[to], fabric->positions[from]));
            if (!(length < tethers[to].length)) continue;
            tethers[to] = (Tether){tethers[from].anchor, length};
            heap_push(heap, key_of(length, to));
        }
    }
}
