#include "clients/view/scene/meshes.h"

#include "clients/view/scene/palette.h"
#include "daemon/base/memory.h"

#include <inttypes.h>

// A larger heightfield is drawn from every second sample, or every third, and so on.
enum { MOST_CELLS_ACROSS = 2048 };

typedef Array(uint8_t) Bytes;

// The long arrays of shape.get, joined.
typedef struct {
    Bytes points, triangles, heights, holes, materials;
} Arrays;

static bool gather(Link *link, const char *world, Datum chunk, Arrays *arrays) {
    while (!datum_is_nil(chunk)) {
        field_append(&arrays->points, chunk, field_is(chunk, "type", "hull") ? "points" : "vertices");
        field_append(&arrays->triangles, chunk, "triangles");
        field_append(&arrays->heights, chunk, "heights");
        field_append(&arrays->holes, chunk, "holes");
        field_append(&arrays->materials, chunk, "materials");
        if (!field_integer(chunk, "next")) return true;
        chunk = link_call(link, world, "shape.get", "'shape': %" PRIu64 ", 'offset': %" PRIu64 ", 'packed': true",
                          field_integer(chunk, "id"), field_integer(chunk, "next"));
    }
    return false;
}

static uint8_t byte_at(const Bytes *bytes, uint32_t index) {
    return index < bytes->count ? bytes->items[index] : 0;
}

// Material 0 has the body's own colour. Any other needs corners of its own, to hold its tint.
static void add_triangle(Mesh *mesh, const uint32_t corners[3], uint8_t material) {
    for (int i = 0; i < 3; i++) {
        array_push(&mesh->indices, material ? mesh->vertices.count : corners[i]);
        if (!material) continue;
        Vertex vertex = mesh->vertices.items[corners[i]];
        vertex.tint = palette_material(material);
        array_push(&mesh->vertices, vertex);
    }
}

static void build_faceted(Mesh *mesh, const Arrays *arrays) {
    const Vec3 *points = (const Vec3 *)arrays->points.items;
    const uint32_t *corners = (const uint32_t *)arrays->triangles.items;
    for (uint32_t i = 0; i < arrays->points.count / sizeof *points; i++)
        array_push(&mesh->vertices, (Vertex){.anchor = points[i]});
    for (uint32_t i = 0; i < arrays->triangles.count / (3 * sizeof *corners); i++)
        add_triangle(mesh, &corners[3 * (size_t)i], byte_at(&arrays->materials, i));
}

typedef struct {
    const float *heights;
    uint32_t rows, columns, stride;
    Vec3 spacing; // x and z are in x and y
} Grid;

// The sample for a line of what is drawn.
static uint32_t grid_sample(const Grid *grid, uint32_t line, uint32_t samples) {
    return line * grid->stride < samples ? line * grid->stride : samples - 1;
}

static Vec3 grid_point(const Grid *grid, uint32_t row, uint32_t column) {
    uint32_t r = grid_sample(grid, row, grid->rows), c = grid_sample(grid, column, grid->columns);
    return (Vec3){(float)c * grid->spacing.x, grid->heights[r * grid->columns + c], (float)r * grid->spacing.y};
}

static void build_heightfield(Mesh *mesh, const Arrays *arrays, Datum shape) {
    Grid grid = {.heights = (const float *)arrays->heights.items,
                 .rows = (uint32_t)field_integer(shape, "rows"),
                 .columns = (uint32_t)field_integer(shape, "columns"),
                 .spacing = datum_as_vector(datum_get(shape, "spacing"))};
    if (!grid.heights) return;
    grid.stride = ((grid.rows > grid.columns ? grid.rows : grid.columns) - 2) / MOST_CELLS_ACROSS + 1;
    uint32_t down = (grid.rows - 2) / grid.stride + 1, across = (grid.columns - 2) / grid.stride + 1;
    for (uint32_t r = 0; r <= down; r++)
        for (uint32_t c = 0; c <= across; c++) {
            Vec3 along_x = vec_sub(grid_point(&grid, r, c + 1), grid_point(&grid, r, c - (c > 0)));
            Vec3 along_z = vec_sub(grid_point(&grid, r + 1, c), grid_point(&grid, r - (r > 0), c));
            Vertex vertex = {.anchor = grid_point(&grid, r, c), .normal = vec_normalize(vec_cross(along_z, along_x))};
            array_push(&mesh->vertices, vertex);
        }
    for (uint32_t r = 0; r < down; r++)
        for (uint32_t c = 0; c < across; c++) {
            uint32_t sample = (r * grid.columns + c) * grid.stride, here = r * (across + 1) + c,
                     below = here + across + 1;
            if (byte_at(&arrays->holes, sample)) continue;
            add_triangle(mesh, (uint32_t[]){here, below, here + 1}, byte_at(&arrays->materials, sample));
            add_triangle(mesh, (uint32_t[]){here + 1, below, below + 1}, byte_at(&arrays->materials, sample));
        }
}

Mesh *mesh_fetch(Link *link, const char *world, Datum first) {
    Arrays arrays = {0};
    Mesh *mesh = NULL;
    if (gather(link, world, first, &arrays)) {
        mesh = memory_allocate(1, sizeof *mesh);
        mesh->serial = ++link->serials;
        if (field_is(first, "type", "heightfield"))
            build_heightfield(mesh, &arrays, first);
        else
            build_faceted(mesh, &arrays);
    }
    array_free(&arrays.points);
    array_free(&arrays.triangles);
    array_free(&arrays.heights);
    array_free(&arrays.holes);
    array_free(&arrays.materials);
    return mesh;
}
