// Finds which triangles share each edge, and how the surface bends there. Side 3t + i runs from corner i of triangle t.
#include "daemon/base/memory.h"
#include "daemon/geometry/mesh/layout.h"

// An edge with more triangles than this is left open, which is always safe.
enum { MOST_SHARERS = 16 };

static uint32_t side_head(const Mesh *mesh, uint32_t side) {
    return mesh->corners[side % 3 == 2 ? side - 2 : side + 1];
}

static uint32_t side_end(const Mesh *mesh, uint32_t side, bool greater) {
    uint32_t tail = mesh->corners[side], head = side_head(mesh, side);
    return (tail > head) == greater ? tail : head;
}

// A stable counting sort, so that no vertex is slow for having a great many edges.
static void sort_by_end(const Mesh *mesh, const uint32_t *sides, uint32_t count, bool greater, uint32_t *sorted) {
    uint32_t *starts = memory_allocate(mesh->vertex_count + 1, sizeof *starts);
    for (uint32_t i = 0; i < count; i++) starts[side_end(mesh, sides[i], greater) + 1]++;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) starts[i + 1] += starts[i];
    for (uint32_t i = 0; i < count; i++) sorted[starts[side_end(mesh, sides[i], greater)]++] = sides[i];
    free(starts);
}

static bool same_edge(const Mesh *mesh, uint32_t a, uint32_t b) {
    return side_end(mesh, a, false) == side_end(mesh, b, false) && side_end(mesh, a, true) == side_end(mesh, b, true);
}

// Of several neighbours, the one that bends least is the one that bounds the free space in front.
static void find_bend(const Mesh *mesh, const Vec3 *normals, uint32_t side, const uint32_t *sharers, uint32_t count,
                      Facet *facet) {
    uint32_t tail = mesh->corners[side];
    Vec3 along = vec_normalize(vec_sub(mesh->vertices[side_head(mesh, side)], mesh->vertices[tail]));
    Vec3 normal = normals[side / 3], outward = vec_cross(along, normal);
    for (uint32_t i = 0; i < count; i++) {
        if (mesh->corners[sharers[i]] == tail) continue;
        Vec3 other = normals[sharers[i] / 3];
        Bend bend = (Bend)bends_from_angles(quad_all(vec_dot(other, normal)), quad_all(vec_dot(other, outward)))[0];
        if (bend >= facet->bends[side % 3]) continue;
        facet->bends[side % 3] = bend;
        facet->beyond[side % 3] = mesh_triangle_material(mesh, sharers[i] / 3);
    }
}

// Compares the area with what rounding each coordinate of the corners could add to it. A triangle of sound
// proportions is never a sliver, however coarse the floats are where it lies.
static bool is_sliver(const Vec3 corners[3], Precise area) {
    Bounds bounds = triangle_bounds(corners);
    Vec3 size = vec_sub(bounds.high, bounds.low), error = vec_max(vec_abs(bounds.low), vec_abs(bounds.high));
    Vec3 noise = vec_add(vec_multiply(size, (Vec3){error.y, error.z, error.x}),
                         vec_multiply(error, (Vec3){size.y, size.z, size.x}));
    float least = float_min(0x1p-23F * (noise.x + noise.y + noise.z), 1e-3F * vec_length_squared(size));
    return sqrt(precise_dot(area, area)) <= least;
}

Facet *mesh_find_bends(const Mesh *mesh) {
    Facet *facets = memory_allocate(mesh->triangle_count, sizeof *facets);
    Vec3 *normals = memory_allocate(mesh->triangle_count, sizeof *normals);
    uint32_t *sides = memory_allocate(mesh->triangle_count, sizeof(uint32_t[3])), count = 0;
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        Vec3 corners[3];
        const uint32_t *index = &mesh->corners[3 * (size_t)triangle];
        mesh_corners(mesh, index, corners);
        Precise area = corners_area(corners);
        normals[triangle] = precise_round(precise_normalize(area));
        facets[triangle] = (Facet){.corners = {index[0], index[1], index[2]},
                                   .triangle = triangle,
                                   .bends = {BEND_OPEN, BEND_OPEN, BEND_OPEN},
                                   .material = mesh_triangle_material(mesh, triangle),
                                   .is_sliver = is_sliver(corners, area)};
        for (uint32_t i = 0; i < 3 && !facets[triangle].is_sliver; i++) sides[count++] = 3 * triangle + i;
    }

    uint32_t *half_sorted = memory_allocate(count, sizeof *half_sorted);
    sort_by_end(mesh, sides, count, true, half_sorted);
    sort_by_end(mesh, half_sorted, count, false, sides);
    free(half_sorted);

    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && same_edge(mesh, sides[first], sides[end])) end++;
        if (end - first > MOST_SHARERS) continue;
        for (uint32_t i = first; i < end; i++)
            find_bend(mesh, normals, sides[i], sides + first, end - first, &facets[sides[i] / 3]);
    }
    free(sides);
    free(normals);
    return facets;
}
