// What tables must be for it to be safe to weave them.
#include "daemon/base/memory.h"
#include "daemon/geometry/fabric/pattern.h"

// In the triangles or cells of one particle. It bounds the colours, and so the time that colouring takes.
enum { MOST_ELEMENTS_AT_PARTICLE = 2 * FABRIC_MAX_NEIGHBOURS };

// A bound point is near its cell.
#define MOST_BINDING_WEIGHT 64.0F
// Of a cell's volume to the cube of its longest edge. A regular one has 0.118.
#define LEAST_CELL_FULLNESS 1e-7

#define REFUSE(over_limit, ...) mesh_refuse(making->error, over_limit, making->field, __VA_ARGS__)

static bool check_count(const Making *making, const char *what, uint32_t count, uint32_t least, uint32_t most) {
    if (count >= least && count <= most) return true;
    return REFUSE(count > most, "there are %u %s, but there must be from %u to %u", count, what, least, most);
}

static bool check_counts(const FabricTables *tables, const Making *making) {
    if ((uint32_t)tables->kind > FABRIC_SOLID) return REFUSE(false, "it is not a rope, a sheet or a solid");
    bool rope = tables->kind == FABRIC_ROPE, solid = tables->kind == FABRIC_SOLID;
    bool has_vertices = solid ? tables->bindings != NULL : !rope && tables->vertex_particles;
    uint32_t most_elements = rope ? 0 : solid ? FABRIC_MAX_CELLS : FABRIC_MAX_TRIANGLES;
    return check_count(making, "particles", tables->particle_count, 2, FABRIC_MAX_PARTICLES) &&
           check_count(making, solid ? "cells" : "triangles", tables->element_count, !rope, most_elements) &&
           check_count(making, "vertices", tables->vertex_count, 0, has_vertices ? FABRIC_MAX_VERTICES : 0) &&
           check_count(making, "skin triangles", tables->skin_triangle_count, 0, solid ? FABRIC_MAX_TRIANGLES : 0);
}

static bool check_particles(const FabricTables *tables, const Making *making) {
    for (uint32_t i = 0; i < tables->particle_count; i++) {
        if (!point_is_in_reach(tables->positions[i]))
            return REFUSE(true, "particle %u is not within %.0f m of the origin", i, FABRIC_MAX_COORDINATE);
        FabricUv uv = tables->uvs ? tables->uvs[i] : (FabricUv){0, 0};
        if (!(uv.u >= 0 && uv.u <= 1 && uv.v >= 0 && uv.v <= 1))
            return REFUSE(false, "the texture coordinates of particle %u are not from 0 to 1", i);
    }
    return true;
}

// Raises `longest` to its length.
static bool check_edge(const FabricTables *tables, const Making *making, uint32_t a, uint32_t b, double *longest) {
    double length = precise_length(offset_between(tables->positions[a], tables->positions[b]));
    if (length > *longest) *longest = length;
    if (length >= FABRIC_MIN_EDGE) return true;
    return REFUSE(false, "particles %u and %u are %.2g m apart, but an edge must be at least %g m long", a, b, length,
                  FABRIC_MIN_EDGE);
}

static bool check_rope(const FabricTables *tables, const Making *making) {
    double longest = 0;
    for (uint32_t i = 1; i < tables->particle_count; i++)
        if (!check_edge(tables, making, i - 1, i, &longest)) return false;
    return true;
}

// Counts it among the `uses` of its particles.
static bool check_element(const FabricTables *tables, const Making *making, uint32_t element, uint32_t *uses) {
    uint32_t width = corners_per_element(tables->kind);
    const uint32_t *corners = &tables->corners[(size_t)width * element];
    double longest = 0;
    for (uint32_t k = 0; k < width; k++) {
        if (corners[k] >= tables->particle_count)
            return REFUSE(false, "element %u names particle %u, but there are %u", element, corners[k],
                          tables->particle_count);
        if (++uses[corners[k]] > MOST_ELEMENTS_AT_PARTICLE)
            return REFUSE(true, "particle %u is in more than %d elements", corners[k], MOST_ELEMENTS_AT_PARTICLE);
        for (uint32_t j = 0; j < k; j++)
            if (!check_edge(tables, making, corners[j], corners[k], &longest)) return false;
    }
    if (width == 4 && cell_volume(tables->positions, corners) < LEAST_CELL_FULLNESS * longest * longest * longest)
        return REFUSE(false, "cell %u is flat or inside out", element);
    return true;
}

static bool check_elements(const FabricTables *tables, const Making *making) {
    uint32_t *uses = memory_allocate(tables->particle_count, sizeof *uses);
    bool sound = true;
    for (uint32_t i = 0; sound && i < tables->element_count; i++) sound = check_element(tables, making, i, uses);
    for (uint32_t i = 0; sound && i < tables->particle_count; i++)
        if (uses[i] == 0) sound = REFUSE(false, "particle %u is in no element", i);
    free(uses);
    return sound;
}

static bool binding_is_sound(const FabricBinding *binding, uint32_t cell_count) {
    float sum = 0;
    for (uint32_t k = 0; k < 4; k++) {
        if (!(fabsf(binding->weights[k]) <= MOST_BINDING_WEIGHT)) return false;
        sum += binding->weights[k];
    }
    return binding->cell < cell_count && fabsf(sum - 1) < 1e-3F;
}

static bool check_vertices(const FabricTables *tables, const Making *making) {
    for (uint32_t i = 0; i < tables->vertex_count; i++) {
        if (tables->kind == FABRIC_SOLID) {
            if (!binding_is_sound(&tables->bindings[i], tables->element_count))
                return REFUSE(false, "vertex %u is not bound to a cell by weights that add up to 1", i);
        } else if (tables->vertex_particles[i] != NONE && tables->vertex_particles[i] >= tables->particle_count) {
            return REFUSE(false, "vertex %u names a particle that there is not", i);
        }
    }
    for (uint32_t i = 0; i < 3 * tables->skin_triangle_count; i++)
        if (tables->skin_corners[i] >= tables->vertex_count)
            return REFUSE(false, "skin triangle %u names a vertex that there is not", i / 3);
    return true;
}

bool fabric_tables_check(const FabricTables *tables, const Making *making) {
    return check_counts(tables, making) && check_particles(tables, making) &&
           (tables->kind == FABRIC_ROPE ? check_rope(tables, making) : check_elements(tables, making)) &&
           check_vertices(tables, making);
}
