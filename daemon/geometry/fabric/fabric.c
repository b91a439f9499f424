#include "daemon/geometry/fabric/cage.h"
#include "daemon/geometry/fabric/strands.h"
#include "daemon/geometry/figure/shell.h"

static void pattern_free(Pattern *pattern) {
    array_free(&pattern->positions);
    array_free(&pattern->uvs);
    array_free(&pattern->corners);
    array_free(&pattern->vertex_particles);
    array_free(&pattern->skin_corners);
    array_free(&pattern->bindings);
}

static bool cut_pattern(const FabricForm *form, const Making *making, Pattern *pattern) {
    switch (form->type) {
    case FORM_ROPE: pattern_rope(form, pattern); return true;
    case FORM_GRID: pattern_grid(form, pattern); return true;
    case FORM_BOX: pattern_box(form, pattern); return true;
    case FORM_SPHERE: pattern_sphere(form, pattern); return true;
    default: return form->filled ? pattern_cage(form, making, pattern) : pattern_cloth(form, making, pattern);
    }
}

static FabricKind kind_of(const FabricForm *form) {
    if (form->type == FORM_ROPE) return FABRIC_ROPE;
    return form->type != FORM_GRID && form->filled ? FABRIC_SOLID : FABRIC_SHEET;
}

static FabricTables tables_of(const Pattern *pattern, FabricKind kind) {
    return (FabricTables){.kind = kind,
                          .positions = pattern->positions.items,
                          .uvs = pattern->uvs.items,
                          .corners = pattern->corners.items,
                          .vertex_particles = pattern->vertex_particles.items,
                          .bindings = pattern->bindings.items,
                          .skin_corners = pattern->skin_corners.items,
                          .particle_count = pattern->positions.count,
                          .element_count = pattern->corners.count / (kind == FABRIC_SOLID ? 4 : 3),
                          .vertex_count = pattern->vertex_particles.count + pattern->bindings.count,
                          .skin_triangle_count = pattern->skin_corners.count / 3};
}

Fabric *fabric_build(const FabricForm *form, const atomic_bool *cancel, ShapeError *error) {
    static const char *const blamed[FORM_TYPES] = {"points", "size", "size", "radius", "triangles"};
    FabricSize size;
    if (!fabric_predict(form, &size, error)) return NULL;
    Making making = {cancel, error, form->type == FORM_MESH && form->filled ? "cell_size" : blamed[form->type]};
    Pattern pattern = {0};
    Fabric *fabric = NULL;
    if (cut_pattern(form, &making, &pattern)) {
        FabricTables tables = tables_of(&pattern, kind_of(form));
        fabric = tables_weave(&tables, &making);
    }
    pattern_free(&pattern);
    return fabric;
}

FabricTables fabric_tables(const Fabric *fabric) {
    bool solid = fabric->kind == FABRIC_SOLID;
    return (FabricTables){.kind = fabric->kind,
                          .positions = fabric->positions,
                          .uvs = fabric->uvs,
                          .corners = fabric->corners,
                          .vertex_particles = solid ? NULL : fabric->vertex_particles,
                          .bindings = fabric->bindings,
                          .skin_corners = fabric->skin_corners,
                          .particle_count = fabric->particle_count,
                          .element_count = solid ? fabric->cell_count : fabric->triangle_count,
                          .vertex_count = fabric->vertex_count,
                          .skin_triangle_count = fabric->skin_triangle_count};
}

Fabric *fabric_restore(const FabricTables *tables, ShapeError *error) {
    return tables_weave(tables, &(Making){.error = error, .field = "fabric"});
}

uint64_t fabric_bytes(const FabricSize *size) {
    uint64_t corners = size->cells ? 4 * size->cells : 3 * size->triangles;
    uint64_t faces = size->triangles ? size->triangles : size->edges;
    return sizeof(Fabric) + faces * SHELL_FACE_BYTES +
           size->particles * (sizeof(Vec3) + sizeof(float) + sizeof(uint32_t)) +
           size->edges * (sizeof(FabricEdge) + STRAND_EDGE_BYTES + sizeof(uint32_t[2])) +
           size->bends * sizeof(FabricBend) + size->cells * sizeof(FabricCell) +
           size->triangles * sizeof(FabricTriangle) + corners * sizeof(uint32_t) +
           elastic_bytes(size->particles, size->cells);
}

Fabric *fabric_retain(Fabric *fabric) {
    atomic_fetch_add_explicit(&fabric->references, 1, memory_order_relaxed);
    return fabric;
}

void fabric_release(Fabric *fabric) {
    // Acquire and release, so that every other holder's reads come before the freeing.
    if (!fabric || atomic_fetch_sub_explicit(&fabric->references, 1, memory_order_acq_rel) > 1) return;
    free(fabric->positions);
    free(fabric->shares);
    free(fabric->uvs);
    free(fabric->edges);
    free(fabric->bends);
    free(fabric->cells);
    free(fabric->triangles);
    free(fabric->corners);
    free(fabric->bend_colours.starts);
    free(fabric->cell_colours.starts);
    free(fabric->neighbour_starts);
    free(fabric->neighbours);
    free(fabric->vertex_particles);
    free(fabric->bindings);
    free(fabric->skin_corners);
    strands_destroy(fabric->strands);
    shell_destroy(fabric->shell);
    elastic_free(&fabric->elastic);
    free(fabric);
}
