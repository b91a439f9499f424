// Makes a mesh shape. Its surface keeps the order that it was given in, so a mesh made from that surface is identical.
#include "daemon/base/map.h"
#include "daemon/base/memory.h"
#include "daemon/geometry/mesh/layout.h"
#include "daemon/geometry/tree/split.h"

#include <string.h>

static bool validate(ShapeSurface given, ShapeError *error) {
    if (given.triangle_count > MESH_MAX_TRIANGLES)
        return mesh_refuse(error, true, "triangles", "a mesh has at most %d triangles, not %u: divide it among several",
                           MESH_MAX_TRIANGLES, given.triangle_count);
    if (given.vertex_count > MESH_MAX_VERTICES)
        return mesh_refuse(error, true, "vertices", "a mesh has at most %d vertices, not %u: divide it among several",
                           MESH_MAX_VERTICES, given.vertex_count);
    if (given.triangle_count == 0) return mesh_refuse(error, false, "triangles", "a mesh needs at least one triangle");
    for (uint32_t i = 0; i < given.vertex_count; i++) {
        Vec3 size = vec_abs(given.vertices[i]);
        if (!(size.x <= MESH_MAX_COORDINATE && size.y <= MESH_MAX_COORDINATE && size.z <= MESH_MAX_COORDINATE))
            return mesh_refuse(error, true, "vertices", "vertex %u is not within %.0f km of the mesh's origin", i,
                               MESH_MAX_COORDINATE / 1000);
    }
    for (uint32_t i = 0; i < 3 * given.triangle_count; i++)
        if (given.corners[i] >= given.vertex_count)
            return mesh_refuse(error, false, "triangles",
                               "triangle %u names vertex %u, but there are %u, counted from 0", i / 3, given.corners[i],
                               given.vertex_count);
    return true;
}

static Vec3 without_negative_zero(Vec3 v) {
    return vec_add(v, (Vec3){0, 0, 0});
}

// For each vertex, the first that equals it.
static uint32_t *find_equals(const Vec3 *vertices, uint32_t count) {
    uint32_t capacity = 2;
    while (capacity < 2 * count) capacity *= 2;
    uint32_t *table = memory_resize(NULL, capacity, sizeof *table), *firsts = memory_allocate(count, sizeof *firsts);
    memset(table, 0xff, capacity * sizeof *table);
    for (uint32_t i = 0; i < count; i++) {
        Vec3 vertex = without_negative_zero(vertices[i]);
        uint32_t slot = (uint32_t)hash_bytes(0, &vertex, sizeof vertex) & (capacity - 1);
        for (; table[slot] != NONE; slot = (slot + 1) & (capacity - 1)) {
            Vec3 other = vertices[table[slot]];
            if (other.x == vertex.x && other.y == vertex.y && other.z == vertex.z) break;
        }
        if (table[slot] == NONE) table[slot] = i;
        firsts[i] = table[slot];
    }
    free(table);
    return firsts;
}

static void keep_sound_triangles(Mesh *mesh, ShapeSurface given, const uint8_t *materials) {
    uint32_t *firsts = find_equals(given.vertices, given.vertex_count);
    mesh->corners = memory_resize(NULL, given.triangle_count, sizeof(uint32_t[3]));
    if (materials) mesh->materials = memory_allocate(given.triangle_count, sizeof *materials);
    for (size_t triangle = 0; triangle < given.triangle_count; triangle++) {
        const uint32_t *index = &given.corners[3 * triangle];
        Precise area =
            corners_area((Vec3[]){given.vertices[index[0]], given.vertices[index[1]], given.vertices[index[2]]});
        if (precise_dot(area, area) < 1e-36) continue;
        for (size_t i = 0; i < 3; i++) mesh->corners[3 * (size_t)mesh->triangle_count + i] = firsts[index[i]];
        if (materials) mesh->materials[mesh->triangle_count] = materials[triangle];
        mesh->triangle_count++;
    }
    mesh->dropped_count = given.triangle_count - mesh->triangle_count;
    if (bytes_are_zero(mesh->materials, given.triangle_count)) {
        free(mesh->materials);
        mesh->materials = NULL;
    }
    free(firsts);
}

static void keep_used_vertices(Mesh *mesh, ShapeSurface given) {
    uint32_t *numbers = memory_allocate(given.vertex_count, sizeof *numbers), used = 0;
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) {
        used += !numbers[mesh->corners[i]];
        numbers[mesh->corners[i]] = 1;
    }
    mesh->vertices = memory_allocate(used + 1, sizeof *mesh->vertices);
    for (uint32_t i = 0; i < given.vertex_count; i++) {
        if (!numbers[i]) continue;
        numbers[i] = mesh->vertex_count;
        mesh->vertices[mesh->vertex_count++] = without_negative_zero(given.vertices[i]);
    }
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) mesh->corners[i] = numbers[mesh->corners[i]];
    free(numbers);
}

typedef struct {
    Array(Node) nodes;
    const Facet *unordered;
    Facet *facets;
    uint32_t facet_count;
} Builder;

static uint32_t add_leaf(Builder *builder, const Bunch *bunch) {
    uint32_t first = builder->facet_count;
    for (uint32_t i = 0; i < bunch->count; i++)
        builder->facets[builder->facet_count++] = builder->unordered[piece_label(&bunch->pieces[i])];
    return NODE_LEAF | leaf_label(first, bunch->count);
}

static uint32_t add_node(Builder *builder, const Bunch *bunch) {
    uint32_t index = builder->nodes.count;
    array_resize(&builder->nodes, index + 1);
    node_clear(&builder->nodes.items[index]);
    Bunch parts[NODE_WIDTH];
    uint32_t count = bunch_split(bunch, LEAF_TRIANGLES, parts);
    for (uint32_t slot = 0; slot < count; slot++) {
        const Bunch *part = &parts[slot];
        uint32_t child = part->count <= LEAF_TRIANGLES ? add_leaf(builder, part) : add_node(builder, part);
        builder->nodes.items[index].children[slot] = child;
        node_set_span(&builder->nodes.items[index], slot, part->span);
    }
    return index;
}

static void build_tree(Mesh *mesh, const Facet *unordered) {
    Piece *pieces = memory_allocate(mesh->triangle_count, sizeof *pieces);
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        Vec3 corners[3];
        mesh_corners(mesh, unordered[triangle].corners, corners);
        pieces[triangle] = piece_make(span_from_bounds(triangle_bounds(corners)), triangle);
    }
    mesh->facets = memory_allocate(mesh->triangle_count, sizeof *mesh->facets);
    Builder builder = {.unordered = unordered, .facets = mesh->facets};
    Bunch all = bunch_make(pieces, mesh->triangle_count);
    add_node(&builder, &all);
    mesh->nodes = array_finish(&builder.nodes);
    free(pieces);
}

static Shape *wrap(Mesh *mesh) {
    Bounds bounds = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        bounds = bounds_union(bounds, (Bounds){mesh->vertices[i], mesh->vertices[i]});
    Shape *shape = mesh_wrap(mesh, SHAPE_MESH, bounds);
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        shape->outer_radius = float_max(shape->outer_radius, vec_length(vec_sub(mesh->vertices[i], shape->centroid)));
    shape->digest = hash_bytes(SHAPE_MESH, mesh->vertices, mesh->vertex_count * sizeof *mesh->vertices);
    shape->digest = hash_bytes(shape->digest, mesh->corners, mesh->triangle_count * sizeof(uint32_t[3]));
    if (mesh->materials) shape->digest = hash_bytes(shape->digest, mesh->materials, mesh->triangle_count);
    return shape;
}

Shape *shape_mesh_with_materials(ShapeSurface given, const uint8_t *materials, ShapeError *error) {
    if (!validate(given, error)) return NULL;
    Mesh *mesh = memory_allocate(1, sizeof *mesh);
    keep_sound_triangles(mesh, given, materials);
    if (mesh->triangle_count == 0) {
        mesh_destroy(mesh);
        mesh_refuse(error, false, "triangles", "no triangle has any area: the corners of each are in a line");
        return NULL;
    }
    keep_used_vertices(mesh, given);
    Facet *unordered = mesh_find_bends(mesh);
    build_tree(mesh, unordered);
    free(unordered);
    return wrap(mesh);
}

Shape *shape_mesh(const Vec3 *vertices, uint32_t vertex_count, const uint32_t *corners, uint32_t triangle_count,
                  ShapeError *error) {
    return shape_mesh_with_materials((ShapeSurface){vertices, corners, vertex_count, triangle_count}, NULL, error);
}
