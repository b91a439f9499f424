#include "daemon/geometry/fabric/strands.h"

#include "daemon/base/memory.h"
#include "daemon/base/sort.h"
#include "daemon/geometry/fabric/elements.h"
#include "daemon/geometry/fabric/tuples.h"

// The cosine of the sharpest turn that a strand takes, unless it is a rope.
#define LEAST_STRAIGHTNESS 0.75F

// Of the edges that a strand grows by at each end, unless it is a rope. It bounds a solver's scratch.
enum { MOST_GROWTH = 1024 };

typedef struct {
    uint32_t start;        // the particle
    uint32_t first, count; // in the tracer's `path`
    bool diagonal;
} Strand;

typedef struct {
    const Fabric *fabric;
    Holders holders;
    bool *taken;      // by edge
    uint32_t *stamps; // by particle: the last strand, or later the last colour, that had it
    uint32_t stamp;
    IndexArray path; // edges
    Array(Strand) strands;
    Array(Skein) skeins;
    uint32_t numbers; // that those have
    IndexArray order; // the strands, skein by skein
    IndexArray colour_starts;
} Tracer;

static uint32_t other_end(const FabricEdge *edge, uint32_t particle) {
    return edge->particles[edge->particles[0] == particle];
}

// In a grid of a by b squares with diagonals of d, a triangle has lent each of its sides 3 a b / 4 d². A thread of
// length l wants a b / 2 l² from each, and a diagonal, which a shear of 1 lengthens by a b / d, wants d² / a b in all.
static float weight_of(const Fabric *fabric, const FabricEdge *edge) {
    if (!is_grid_sheet(fabric)) return edge->weight;
    float ratio = fabric->longest_edge / edge->length;
    return is_grid_diagonal(fabric, edge->particles) ? 1.5F / edge->weight : edge->weight * ratio * ratio * (2.0F / 3);
}

static Vec3 heading(const Fabric *fabric, const FabricEdge *edge, uint32_t from) {
    return vec_scale(vec_sub(fabric->positions[other_end(edge, from)], fabric->positions[from]), 1 / edge->length);
}

// The free edge that best goes on from one that ends at this particle, or NONE.
static uint32_t next_edge(const Tracer *tracer, const FabricEdge *last, uint32_t particle) {
    const Fabric *fabric = tracer->fabric;
    Vec3 back = heading(fabric, last, particle);
    uint32_t best = NONE;
    float most = fabric->kind == FABRIC_ROPE ? -INFINITY : LEAST_STRAIGHTNESS;
    for (uint32_t i = tracer->holders.starts[particle]; i < tracer->holders.starts[particle + 1]; i++) {
        uint32_t index = tracer->holders.items[i];
        const FabricEdge *edge = &fabric->edges[index];
        if (tracer->taken[index] || tracer->stamps[other_end(edge, particle)] == tracer->stamp) continue;
        float straightness = -vec_dot(back, heading(fabric, edge, particle));
        if (straightness > most &&
            is_grid_diagonal(fabric, edge->particles) == is_grid_diagonal(fabric, last->particles))
            most = straightness, best = index;
    }
    return best;
}

// Adds to the path from one end of its seed, and returns the particle at which it stops.
static uint32_t grow(Tracer *tracer, const FabricEdge *last, uint32_t particle) {
    for (uint32_t grown = 0; grown < MOST_GROWTH || tracer->fabric->kind == FABRIC_ROPE; grown++) {
        uint32_t next = next_edge(tracer, last, particle);
        if (next == NONE) break;
        last = &tracer->fabric->edges[next];
        particle = other_end(last, particle);
        tracer->taken[next] = true;
        tracer->stamps[particle] = tracer->stamp;
        array_push(&tracer->path, next);
    }
    return particle;
}

static void trace(Tracer *tracer, uint32_t seed) {
    const FabricEdge *edge = &tracer->fabric->edges[seed];
    Strand strand = {.first = tracer->path.count, .diagonal = is_grid_diagonal(tracer->fabric, edge->particles)};
    tracer->taken[seed] = true;
    tracer->stamps[edge->particles[0]] = tracer->stamps[edge->particles[1]] = ++tracer->stamp;
    strand.start = grow(tracer, edge, edge->particles[0]);
    for (uint32_t low = strand.first, high = tracer->path.count; low + 1 < high; low++, high--) {
        uint32_t kept = tracer->path.items[low];
        tracer->path.items[low] = tracer->path.items[high - 1];
        tracer->path.items[high - 1] = kept;
    }
    array_push(&tracer->path, seed);
    grow(tracer, edge, edge->particles[1]);
    strand.count = tracer->path.count - strand.first;
    array_push(&tracer->strands, strand);
}

// Gives the strand the current colour, if none of its particles has that.
static bool claim(Tracer *tracer, const Strand *strand) {
    const uint32_t *path = &tracer->path.items[strand->first];
    for (uint32_t i = 0; i < strand->count; i++) {
        const uint32_t *ends = tracer->fabric->edges[path[i]].particles;
        if (tracer->stamps[ends[0]] == tracer->stamp || tracer->stamps[ends[1]] == tracer->stamp) return false;
    }
    for (uint32_t i = 0; i < strand->count; i++) {
        const uint32_t *ends = tracer->fabric->edges[path[i]].particles;
        tracer->stamps[ends[0]] = tracer->stamps[ends[1]] = tracer->stamp;
    }
    return true;
}

// `waiting` has the longest strands first, and keeps those that do not take this colour.
static void fill_colour(Tracer *tracer, KeyArray *waiting, uint32_t width) {
    uint32_t kept = 0, taken = 0;
    tracer->stamp++;
    for (uint32_t i = 0; i < waiting->count; i++) {
        const Strand *strand = &tracer->strands.items[(uint32_t)waiting->items[i]];
        if (!claim(tracer, strand)) {
            waiting->items[kept++] = waiting->items[i];
            continue;
        }
        uint32_t lane = taken++ % width;
        if (lane == 0) {
            array_push(&tracer->skeins, (Skein){.first = tracer->numbers, .diagonal = strand->diagonal});
            tracer->numbers += width * (strand->count + 1);
        }
        Skein *skein = &tracer->skeins.items[tracer->skeins.count - 1];
        skein->edges[lane] = strand->count;
        array_push(&tracer->order, (uint32_t)waiting->items[i]);
    }
    waiting->count = kept;
    array_push(&tracer->colour_starts, tracer->skeins.count);
}

static void colour_strands(Tracer *tracer, bool diagonal, uint32_t width) {
    KeyArray waiting = {0}, scratch = {0};
    for (uint32_t i = 0; i < tracer->strands.count; i++)
        if (tracer->strands.items[i].diagonal == diagonal)
            array_push(&waiting, (uint64_t)~tracer->strands.items[i].count << 32 | i);
    if (waiting.count > 1) sort_keys(&waiting, &scratch);
    while (waiting.count > 0) fill_colour(tracer, &waiting, width);
    array_free(&waiting);
    array_free(&scratch);
}

static void write_strand(const Tracer *tracer, const Strand *strand, Strands *strands, uint32_t at) {
    uint32_t particle = strands->particles[at] = strand->start;
    for (uint32_t i = 0; i < strand->count; i++) {
        const FabricEdge *edge = &tracer->fabric->edges[tracer->path.items[strand->first + i]];
        at += strands->width;
        particle = strands->particles[at] = other_end(edge, particle);
        strands->lengths[at] = edge->length;
        strands->weights[at] = weight_of(tracer->fabric, edge);
    }
    if (strand->count > strands->longest) strands->longest = strand->count;
}

static void write_numbers(const Tracer *tracer, Strands *strands) {
    strands->count = tracer->numbers;
    strands->particles = memory_allocate(tracer->numbers, sizeof(uint32_t));
    strands->lengths = memory_allocate(tracer->numbers, sizeof(float));
    strands->weights = memory_allocate(tracer->numbers, sizeof(float));
    for (uint32_t i = 0; i < tracer->numbers; i++) strands->particles[i] = tracer->fabric->particle_count;
    for (uint32_t i = 0, written = 0; i < tracer->skeins.count; i++) {
        const Skein *skein = &tracer->skeins.items[i];
        for (uint32_t lane = 0; lane < strands->width && skein->edges[lane] > 0; lane++)
            write_strand(tracer, &tracer->strands.items[tracer->order.items[written++]], strands, skein->first + lane);
    }
}

Strands *strands_create(const Fabric *fabric) {
    Tuples edges = {(uint32_t *)fabric->edges, fabric->edge_count, 2, sizeof(FabricEdge) / sizeof(uint32_t),
                    fabric->particle_count};
    Tracer tracer = {.fabric = fabric,
                     .holders = tuples_holders(edges),
                     .taken = memory_allocate(fabric->edge_count, sizeof(bool)),
                     .stamps = memory_allocate(fabric->particle_count, sizeof(uint32_t))};
    for (uint32_t i = 0; i < fabric->edge_count; i++)
        if (!tracer.taken[i]) trace(&tracer, i);

    Strands *strands = memory_allocate(1, sizeof *strands);
    strands->width = fabric->kind == FABRIC_ROPE ? 1 : SKEIN_STRANDS;
    array_push(&tracer.colour_starts, 0);
    colour_strands(&tracer, true, strands->width);
    colour_strands(&tracer, false, strands->width);
    write_numbers(&tracer, strands);
    strands->skeins = array_finish(&tracer.skeins);
    strands->colours.count = tracer.colour_starts.count - 1;
    strands->colours.starts = array_finish(&tracer.colour_starts);

    holders_free(&tracer.holders);
    free(tracer.taken);
    free(tracer.stamps);
    array_free(&tracer.path);
    array_free(&tracer.strands);
    array_free(&tracer.order);
    return strands;
}

void strands_destroy(Strands *strands) {
    if (!strands) return;
    free(strands->skeins);
    free(strands->colours.starts);
    free(strands->particles);
    free(strands->lengths);
    free(strands->weights);
    free(strands);
}
