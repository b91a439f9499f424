// Fabrics, stored whole and not as their forms, so that a release with another mesher still opens them.
#include "daemon/physics/image/parts.h"

typedef struct {
    FabricKind kind;
    Bytes positions, uvs, corners, vertex_particles, bindings, skin_corners;
} FabricRow;

#define ARRAY(member) COLUMN(FabricRow, #member, member, BYTES, ANY_NUMBER)
static const ColumnForm fabric_columns[] = {
    COLUMN(FabricRow, "kind", kind, U32, RANGE(0, FABRIC_SOLID)),
    ARRAY(positions),
    ARRAY(uvs),
    ARRAY(corners),
    ARRAY(vertex_particles),
    ARRAY(bindings),
    ARRAY(skin_corners),
};
static const TableForm fabric_table = {TABLE(FabricRow, "fabrics", fabric_columns, WORLD_MAX_BODIES)};

uint32_t fabric_list_row(FabricList *list, Fabric *fabric) {
    uint32_t row = map_get(&list->row_of_address, (uintptr_t)fabric);
    if (row != NONE) return row;
    map_set(&list->row_of_address, (uintptr_t)fabric, list->fabrics.count);
    array_push(&list->fabrics, fabric_retain(fabric));
    return list->fabrics.count - 1;
}

void fabric_list_free(FabricList *list) {
    for (uint32_t i = 0; i < list->fabrics.count; i++) fabric_release(list->fabrics.items[i]);
    array_free(&list->fabrics);
    map_free(&list->row_of_address);
}

static size_t element_size(FabricKind kind) {
    return (kind == FABRIC_SOLID ? 4 : 3) * sizeof(uint32_t);
}

static FabricRow row_of(const Fabric *fabric) {
    FabricTables tables = fabric_tables(fabric);
    return (FabricRow){tables.kind,
                       bytes_of(tables.positions, tables.particle_count, sizeof(Vec3)),
                       bytes_of(tables.uvs, tables.particle_count, sizeof(FabricUv)),
                       bytes_of(tables.corners, tables.element_count, element_size(tables.kind)),
                       bytes_of(tables.vertex_particles, tables.vertex_count, sizeof(uint32_t)),
                       bytes_of(tables.bindings, tables.vertex_count, sizeof(FabricBinding)),
                       bytes_of(tables.skin_corners, tables.skin_triangle_count, sizeof(uint32_t[3]))};
}

void export_fabrics(const FabricList *list, Image *image) {
    Array(FabricRow) rows = {0};
    for (uint32_t i = 0; i < list->fabrics.count; i++) array_push(&rows, row_of(list->fabrics.items[i]));
    image_put_array(image, &fabric_table, &rows);
}

static const void *aligned_or_none(Image *image, Bytes bytes) {
    return bytes.size ? image_align(image, bytes) : NULL;
}

static Fabric *restore(Image *image, const FabricRow *row, ShapeError *error) {
    bool is_solid = row->kind == FABRIC_SOLID;
    FabricTables tables = {
        .kind = row->kind,
        .positions = image_align(image, row->positions),
        .uvs = aligned_or_none(image, row->uvs),
        .corners = aligned_or_none(image, row->corners),
        .vertex_particles = is_solid ? NULL : aligned_or_none(image, row->vertex_particles),
        .bindings = is_solid ? aligned_or_none(image, row->bindings) : NULL,
        .skin_corners = aligned_or_none(image, row->skin_corners),
        .particle_count = row->positions.size / sizeof(Vec3),
        .element_count = (uint32_t)(row->corners.size / element_size(row->kind)),
        .vertex_count =
            is_solid ? row->bindings.size / sizeof(FabricBinding) : row->vertex_particles.size / sizeof(uint32_t),
        .skin_triangle_count = row->skin_corners.size / sizeof(uint32_t[3]),
    };
    if (tables.uvs && row->uvs.size != tables.particle_count * sizeof(FabricUv)) return NULL;
    return fabric_restore(&tables, error);
}

bool import_fabrics(FabricList *list, Image *image) {
    uint32_t count = 0;
    const FabricRow *rows = image_get(image, &fabric_table, &count);
    for (uint32_t i = 0; i < count; i++) {
        ShapeError error = {.message = "`uvs` must have one for each particle"};
        Fabric *fabric = restore(image, &rows[i], &error);
        if (!fabric) return image_refuse(image, &fabric_table, i, "%s", error.message);
        array_push(&list->fabrics, fabric);
    }
    return image_is_sound(image);
}
