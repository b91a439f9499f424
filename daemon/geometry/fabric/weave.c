// From tables to a fabric. Cells are put in their colours before anything is summed over them, so a fabric's own tables
// give it again to the bit.
#include "daemon/base/map.h"
#include "daemon/base/memory.h"
#include "daemon/geometry/fabric/elements.h"
#include "daemon/geometry/fabric/strands.h"
#include "daemon/geometry/figure/shell.h"

#include <string.h>

// NULL if there is nothing to copy.
static void *copy_of(const void *items, uint32_t count, size_t size) {
    return items && count ? memcpy(memory_allocate(count, size), items, count * size) : NULL;
}

// Frees `items`, and returns them in that order.
static void *rearrange(void *items, const uint32_t *order, uint32_t count, size_t size) {
    char *arranged = memory_allocate(count, size);
    for (uint32_t i = 0; i < count; i++) memcpy(arranged + i * size, (char *)items + order[i] * size, size);
    free(items);
    return arranged;
}

static void colour_bends(Fabric *fabric) {
    Tuples bends = {(uint32_t *)fabric->bends, fabric->bend_count, 4, sizeof(FabricBend) / sizeof(uint32_t),
                    fabric->particle_count};
    uint32_t *order = tuples_colour(bends, &fabric->bend_colours);
    fabric->bends = rearrange(fabric->bends, order, fabric->bend_count, sizeof(FabricBend));
    free(order);
}

static uint32_t heaviest_particle(const Fabric *fabric, const FabricBinding *binding) {
    uint32_t most = 0;
    for (uint32_t k = 1; k < 4; k++)
        if (binding->weights[k] > binding->weights[most]) most = k;
    return fabric->cells[binding->cell].particles[most];
}

// Cell i was order[i] in the tables.
static void take_skin(Fabric *fabric, const FabricTables *tables, const uint32_t *order) {
    if (tables->vertex_count == 0) return;
    uint32_t *places = memory_allocate(fabric->cell_count, sizeof *places);
    for (uint32_t i = 0; i < fabric->cell_count; i++) places[order[i]] = i;
    fabric->bindings = copy_of(tables->bindings, tables->vertex_count, sizeof *fabric->bindings);
    fabric->vertex_particles = memory_allocate(tables->vertex_count, sizeof *fabric->vertex_particles);
    for (uint32_t i = 0; i < tables->vertex_count; i++) {
        fabric->bindings[i].cell = places[fabric->bindings[i].cell];
        fabric->vertex_particles[i] = NONE;
    }
    free(places);
    fabric->skin_triangle_count = tables->skin_triangle_count;
    fabric->skin_corners = copy_of(tables->skin_corners, tables->skin_triangle_count, sizeof(uint32_t[3]));
    for (uint32_t i = 0; i < 3 * tables->skin_triangle_count; i++) {
        uint32_t vertex = tables->skin_corners[i];
        fabric->vertex_particles[vertex] = heaviest_particle(fabric, &fabric->bindings[vertex]);
    }
}

static bool take_cells(Fabric *fabric, const FabricTables *tables, const Making *making) {
    uint32_t count = fabric->cell_count = tables->element_count, overlapping;
    uint32_t *order =
        tuples_colour((Tuples){fabric->corners, count, 4, 4, fabric->particle_count}, &fabric->cell_colours);
    fabric->corners = rearrange(fabric->corners, order, count, sizeof(uint32_t[4]));
    Tuples cells = {fabric->corners, count, 4, 4, fabric->particle_count};
    fabric->cells = memory_allocate(count, sizeof *fabric->cells);
    for (uint32_t i = 0; i < count; i++) {
        memcpy(fabric->cells[i].particles, tuple_at(cells, i), sizeof(uint32_t[4]));
        fabric->cells[i].volume = (float)cell_volume(fabric->positions, tuple_at(cells, i));
    }
    take_skin(fabric, tables, order);
    free(order);
    if (!making_goes_on(making)) return false;

    fabric->triangles = cells_boundary(cells, &fabric->triangle_count, &overlapping);
    fabric->closed = true;
    if (overlapping != NONE)
        return mesh_refuse(making->error, false, making->field, "two cells overlap at particle %u",
                           fabric->cells[overlapping].particles[0]);
    if (fabric->triangle_count > FABRIC_MAX_TRIANGLES)
        return mesh_refuse(making->error, true, making->field, "the cells have more than %d triangles on their outside",
                           FABRIC_MAX_TRIANGLES);
    return making_goes_on(making);
}

static void take_triangles(Fabric *fabric, const FabricTables *tables) {
    fabric->triangle_count = tables->element_count;
    fabric->triangles = copy_of(tables->corners, tables->element_count, sizeof *fabric->triangles);
    fabric->vertex_particles = copy_of(tables->vertex_particles, tables->vertex_count, sizeof(uint32_t));
}

static void share_mass(Fabric *fabric, const double *parts) {
    double total = 0;
    Precise moment = {0, 0, 0};
    fabric->bounds = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < fabric->particle_count; i++) {
        total += parts[i];
        moment = precise_add_scaled(moment, precise_from(fabric->positions[i]), parts[i]);
        fabric->bounds = bounds_union(fabric->bounds, (Bounds){fabric->positions[i], fabric->positions[i]});
    }
    fabric->measure = (float)total;
    fabric->centroid = precise_round(precise_scale(moment, 1 / total));
    fabric->shares = memory_allocate(fabric->particle_count, sizeof *fabric->shares);
    for (uint32_t i = 0; i < fabric->particle_count; i++) fabric->shares[i] = (float)(parts[i] / total);
}

static void find_elements(Fabric *fabric) {
    double *parts = memory_allocate(fabric->particle_count, sizeof *parts);
    if (fabric->kind == FABRIC_ROPE)
        elements_of_rope(fabric, parts);
    else if (fabric->kind == FABRIC_SHEET)
        elements_of_sheet(fabric, parts);
    else
        elements_of_solid(fabric, parts);
    share_mass(fabric, parts);
    free(parts);
}

// The edges rise by their particles, so the neighbours do.
static bool find_neighbours(Fabric *fabric, const Making *making) {
    Holders edges = tuples_holders((Tuples){(uint32_t *)fabric->edges, fabric->edge_count, 2,
                                            sizeof(FabricEdge) / sizeof(uint32_t), fabric->particle_count});
    fabric->neighbour_starts = edges.starts;
    fabric->neighbours = edges.items;
    for (uint32_t particle = 0; particle < fabric->particle_count; particle++) {
        if (edges.starts[particle + 1] - edges.starts[particle] > FABRIC_MAX_NEIGHBOURS)
            return mesh_refuse(making->error, true, making->field, "particle %u has more than %d neighbours", particle,
                               FABRIC_MAX_NEIGHBOURS);
        for (uint32_t i = edges.starts[particle]; i < edges.starts[particle + 1]; i++) {
            const uint32_t *ends = fabric->edges[edges.items[i]].particles;
            edges.items[i] = ends[ends[0] == particle];
        }
    }
    return true;
}

static void measure_edges(Fabric *fabric) {
    double sum = 0;
    fabric->shortest_edge = INFINITY;
    for (uint32_t i = 0; i < fabric->edge_count; i++) {
        float length = fabric->edges[i].length;
        sum += length;
        fabric->shortest_edge = float_min(fabric->shortest_edge, length);
        fabric->longest_edge = float_max(fabric->longest_edge, length);
    }
    fabric->mean_edge = (float)(sum / fabric->edge_count);
}

static void measure_surface(Fabric *fabric) {
    const Vec3 *at = fabric->positions;
    double area = 0;
    for (uint32_t i = 0; i < fabric->triangle_count; i++) {
        const uint32_t *corners = fabric->triangles[i].particles;
        area += precise_length(area_between(at[corners[0]], at[corners[1]], at[corners[2]]));
    }
    fabric->area = (float)area;
    if (fabric->kind == FABRIC_SOLID) {
        fabric->enclosed_volume = fabric->measure;
    } else if (fabric->closed) {
        double volume = triangles_volume(at, fabric->corners, fabric->triangle_count);
        fabric->closed = volume_is_real(volume, area);
        fabric->enclosed_volume = fabric->closed ? (float)volume : 0;
    }
}

// Folds a table into the digest, and returns its size.
static size_t digest_table(Fabric *fabric, const void *items, uint32_t count, size_t size) {
    size_t bytes = items ? count * size : 0;
    fabric->digest = hash_mix(fabric->digest + bytes + 1);
    if (bytes) fabric->digest = hash_bytes(fabric->digest, items, bytes);
    return bytes;
}

static void seal(Fabric *fabric) {
    FabricTables tables = fabric_tables(fabric);
    fabric->digest = fabric->kind;
    digest_table(fabric, tables.positions, tables.particle_count, sizeof(Vec3));
    digest_table(fabric, tables.corners, tables.element_count, corners_per_element(tables.kind) * sizeof(uint32_t));
    fabric->bytes = digest_table(fabric, tables.uvs, tables.particle_count, sizeof(FabricUv));
    fabric->bytes += digest_table(fabric, fabric->vertex_particles, tables.vertex_count, sizeof(uint32_t));
    fabric->bytes += digest_table(fabric, tables.bindings, tables.vertex_count, sizeof(FabricBinding));
    fabric->bytes += digest_table(fabric, tables.skin_corners, tables.skin_triangle_count, sizeof(uint32_t[3]));
    fabric->bytes += fabric_bytes(&(FabricSize){.particles = fabric->particle_count,
                                                .edges = fabric->edge_count,
                                                .bends = fabric->bend_count,
                                                .cells = fabric->cell_count,
                                                .triangles = fabric->triangle_count});
}

static bool weave(Fabric *fabric, const FabricTables *tables, const Making *making) {
    if (fabric->kind == FABRIC_SHEET) take_triangles(fabric, tables);
    if (fabric->kind == FABRIC_SOLID && !take_cells(fabric, tables, making)) return false;
    find_elements(fabric);
    if (!making_goes_on(making) || !find_neighbours(fabric, making)) return false;
    colour_bends(fabric);
    if (!fabric->cells) fabric->cell_colours.starts = memory_allocate(1, sizeof(uint32_t));
    if (fabric->cells) elastic_build(fabric);
    measure_edges(fabric);
    measure_surface(fabric);
    if (!making_goes_on(making)) return false;
    fabric->strands = strands_create(fabric);
    fabric->shell = shell_create(fabric);
    seal(fabric);
    return true;
}

Fabric *tables_weave(const FabricTables *tables, const Making *making) {
    if (!making_goes_on(making) || !fabric_tables_check(tables, making)) return NULL;
    Fabric *fabric = memory_allocate(1, sizeof *fabric);
    atomic_init(&fabric->references, 1);
    fabric->kind = tables->kind;
    fabric->particle_count = tables->particle_count;
    fabric->vertex_count = tables->vertex_count;
    fabric->positions = copy_of(tables->positions, tables->particle_count, sizeof *fabric->positions);
    fabric->uvs = copy_of(tables->uvs, tables->particle_count, sizeof *fabric->uvs);
    fabric->corners =
        copy_of(tables->corners, tables->element_count, corners_per_element(tables->kind) * sizeof(uint32_t));
    if (weave(fabric, tables, making)) return fabric;
    fabric_release(fabric);
    return NULL;
}
