#include "daemon/geometry/hull.h"

#include "daemon/base/memory.h"
#include "daemon/geometry/precise.h"

#include <string.h>

enum { PEEL_PASSES = 32 };

// A sharp tip loses no more than this many skins, or it could sink deep before a sweep noticed.
#define TIP_SKINS 3

static void *carve(char **next, size_t bytes) {
    void *start = *next;
    *next += bytes;
    return start;
}

// The arrays follow the header, in falling order of alignment.
static Hull *hull_allocate(uint32_t vertex_count, uint32_t face_count, uint32_t edge_count) {
    uint32_t triangle_count = 2 * (edge_count - face_count);
    size_t header = (sizeof(Hull) + sizeof(Quad) - 1) / sizeof(Quad) * sizeof(Quad), sides = 2 * (size_t)edge_count;
    size_t vertex_quads = quads_for(vertex_count) * sizeof(Vec3Quad), vertices = vertex_count * sizeof(Vec3);
    size_t plane_quads = quads_for(face_count) * sizeof(PlaneQuad), planes = face_count * sizeof(Plane);
    size_t corners = triangle_count * sizeof(uint32_t[3]), edges = edge_count * sizeof(HullEdge);
    size_t face_starts = (face_count + 1) * sizeof(uint16_t), fan_starts = (vertex_count + 1) * sizeof(uint16_t);
    char *next = memory_allocate(1, header + 2 * vertex_quads + plane_quads + vertices + planes + corners + edges +
                                        face_starts + fan_starts + sides * (sizeof(uint16_t) + sizeof(uint8_t)));
    Hull *hull = carve(&next, header);
    *hull = (Hull){.vertex_count = vertex_count, .face_count = face_count, .edge_count = edge_count};
    hull->triangle_count = triangle_count;
    hull->core_quads = carve(&next, vertex_quads);
    hull->vertex_quads = carve(&next, vertex_quads);
    hull->plane_quads = carve(&next, plane_quads);
    hull->corners = carve(&next, corners);
    hull->vertices = carve(&next, vertices);
    hull->planes = carve(&next, planes);
    hull->edges = carve(&next, edges);
    hull->face_starts = carve(&next, face_starts);
    hull->fan_starts = carve(&next, fan_starts);
    hull->fan_faces = carve(&next, sides * sizeof(uint16_t));
    hull->face_vertices = carve(&next, sides);
    return hull;
}

// Cuts each face into triangles, whose areas add up to its normal.
static void make_planes(Hull *hull) {
    uint32_t *corner = hull->corners;
    for (uint32_t face = 0; face < hull->face_count; face++) {
        const uint8_t *loop = &hull->face_vertices[hull->face_starts[face]];
        uint32_t count = hull->face_starts[face + 1] - hull->face_starts[face];
        Precise first = precise_from(hull->vertices[loop[0]]), area = {0, 0, 0};
        for (uint32_t i = 2; i < count; i++) {
            Precise u = precise_sub(precise_from(hull->vertices[loop[i - 1]]), first);
            area = precise_add(area, precise_cross(u, precise_sub(precise_from(hull->vertices[loop[i]]), first)));
            *corner++ = loop[0];
            *corner++ = loop[i - 1];
            *corner++ = loop[i];
        }
        Vec3 normal = precise_round(precise_normalize(area));
        hull->planes[face] = (Plane){normal, quads_reach(hull->vertex_quads, hull->vertex_count, normal)};
    }
    for (uint32_t i = 0; i < 4 * quads_for(hull->face_count); i++) {
        Plane plane = hull->planes[i < hull->face_count ? i : hull->face_count - 1];
        quads_set(&hull->plane_quads[i / 4].normal, i % 4, plane.normal);
        hull->plane_quads[i / 4].offset[i % 4] = plane.offset;
    }
}

static void make_fans_and_edges(Hull *hull) {
    uint32_t side_count = 2 * hull->edge_count, edge_count = 0;
    for (uint32_t i = 0; i < side_count; i++) hull->fan_starts[hull->face_vertices[i] + 1]++;
    for (uint32_t i = 0; i < hull->vertex_count; i++) hull->fan_starts[i + 1] += hull->fan_starts[i];

    uint16_t filled[HULL_MAX_VERTICES] = {0};
    uint8_t heads[2 * HULL_MAX_EDGES] = {0}; // where each face of a fan goes from its vertex
    for (uint32_t face = 0; face < hull->face_count; face++) {
        uint8_t tail = hull->face_vertices[hull->face_starts[face + 1] - 1];
        for (uint32_t i = hull->face_starts[face]; i < hull->face_starts[face + 1]; i++) {
            uint8_t head = hull->face_vertices[i];
            uint32_t slot = hull->fan_starts[tail] + filled[tail]++;
            hull->fan_faces[slot] = (uint16_t)face;
            heads[slot] = head;
            for (uint32_t k = hull->fan_starts[head]; k < (uint32_t)hull->fan_starts[head] + filled[head]; k++)
                if (heads[k] == tail)
                    hull->edges[edge_count++] = (HullEdge){tail, head, (uint16_t)face, hull->fan_faces[k]};
            tail = head;
        }
    }
}

// Adds w times the product of p with itself to the three rows of a matrix.
static void add_outer_product(Precise rows[3], Precise p, double w) {
    rows[0] = precise_add_scaled(rows[0], p, w * p.x);
    rows[1] = precise_add_scaled(rows[1], p, w * p.y);
    rows[2] = precise_add_scaled(rows[2], p, w * p.z);
}

// Sums tetrahedra that share an apex. One of volume V with corners 0, a, b, c and s = a + b + c has the first moment
// V s / 4 and the second moment V (aa' + bb' + cc' + ss') / 20.
static void weigh(Hull *hull) {
    Precise apex = {0, 0, 0}, moment = {0, 0, 0}, second[3] = {0};
    for (uint32_t i = 0; i < hull->vertex_count; i++) apex = position_add(apex, hull->vertices[i]);
    apex = precise_scale(apex, 1.0 / hull->vertex_count);
    double volume = 0;
    for (uint32_t i = 0; i < 3 * hull->triangle_count; i += 3) {
        Precise p[4];
        for (uint32_t k = 0; k < 3; k++) p[k] = precise_sub(precise_from(hull->vertices[hull->corners[i + k]]), apex);
        p[3] = precise_add(precise_add(p[0], p[1]), p[2]);
        double part = precise_dot(p[0], precise_cross(p[1], p[2])) / 6;
        volume += part;
        moment = precise_add_scaled(moment, p[3], part / 4);
        for (uint32_t k = 0; k < 4; k++) add_outer_product(second, p[k], part / 20);
    }
    Precise centroid = precise_scale(moment, 1 / volume);
    add_outer_product(second, centroid, -volume);
    hull->centroid = precise_round(precise_add(apex, centroid));
    double xx = second[0].x, yy = second[1].y, zz = second[2].z;
    float xy = (float)-second[0].y, xz = (float)-second[0].z, yz = (float)-second[1].z;
    hull->mass = (ShapeMass){(float)volume,
                             {{(float)(yy + zz), xy, xz}, {xy, (float)(xx + zz), yz}, {xz, yz, (float)(xx + yy)}}};
}

// Moves each vertex until it is a skin below all its faces.
static void peel(Hull *hull) {
    float skin = skin_depth(hull->inner_radius);
    Vec3 core[HULL_MAX_VERTICES];
    for (uint32_t vertex = 0; vertex < hull->vertex_count; vertex++) {
        Vec3 shift = {0, 0, 0};
        bool moved = true;
        for (int pass = 0; pass < PEEL_PASSES && moved; pass++) {
            moved = false;
            for (uint32_t i = hull->fan_starts[vertex]; i < hull->fan_starts[vertex + 1]; i++) {
                Vec3 normal = hull->planes[hull->fan_faces[i]].normal;
                float excess = vec_dot(normal, shift) + skin;
                if (excess <= 0.01F * skin) continue;
                shift = vec_add_scaled(shift, normal, -excess);
                moved = true;
            }
        }
        float scale = float_min(1, TIP_SKINS * skin / vec_length(shift));
        core[vertex] = vec_add_scaled(hull->vertices[vertex], shift, scale);
    }
    quads_pack(core, hull->vertex_count, hull->core_quads);
}

Hull *hull_create(const Vec3 *vertices, uint32_t vertex_count, const uint16_t *face_starts,
                  const uint8_t *face_vertices, uint32_t face_count) {
    Hull *hull = hull_allocate(vertex_count, face_count, face_starts[face_count] / 2);
    memcpy(hull->vertices, vertices, vertex_count * sizeof *vertices);
    memcpy(hull->face_starts, face_starts, (face_count + 1) * sizeof *face_starts);
    memcpy(hull->face_vertices, face_vertices, face_starts[face_count]);
    quads_pack(vertices, vertex_count, hull->vertex_quads);
    make_planes(hull);
    make_fans_and_edges(hull);
    weigh(hull);
    hull->inner_radius = -plane_height(hull->planes[hull_face_under(hull, hull->centroid)], hull->centroid);
    peel(hull);
    return hull;
}

uint32_t hull_clip_to_face(const Hull *hull, uint32_t face, float slack, Vec3 *points, uint32_t count) {
    Vec3 spare[HULL_CLIP_POINTS], *from = points, *to = spare;
    Vec3 normal = hull->planes[face].normal;
    uint32_t end = hull->face_starts[face + 1];
    Vec3 tail = hull->vertices[hull->face_vertices[end - 1]];
    for (uint32_t i = hull->face_starts[face]; i < end; i++) {
        Vec3 head = hull->vertices[hull->face_vertices[i]], outward = vec_cross(vec_sub(head, tail), normal);
        Plane side = {outward, vec_dot(outward, head)};
        tail = head;
        float beyond = 0;
        for (uint32_t k = 0; k < count; k++) beyond = float_max(plane_height(side, from[k]), beyond);
        if (beyond * beyond <= slack * slack * vec_length_squared(outward)) continue;
        count = polygon_clip(from, count, side, to);
        Vec3 *filled = to;
        to = from;
        from = filled;
    }
    if (from != points)
        for (uint32_t k = 0; k < count; k++) points[k] = from[k];
    return count;
}
