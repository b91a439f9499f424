#include "clients/import/hulls.h"

#include "daemon/base/memory.h"

#include <stdio.h>

typedef Array(Vec3) Points;

typedef struct {
    Points points;
    uint32_t part;
    float areas[MATERIALS];
} Piece;

// A forest of triangles, in which the root of each piece is its first triangle.
typedef struct {
    const Trimesh *mesh;
    bool whole;       // all is one piece
    Map first_users;  // from a vertex within a part to the first triangle that has it
    uint32_t *parent; // of each triangle
} Links;

static uint64_t corner_key(const Links *links, uint32_t corner) {
    uint64_t part = links->whole ? 0 : links->mesh->parts.items[corner / 3];
    return part << 32 | links->mesh->corners.items[corner];
}

static uint32_t find_root(uint32_t *parent, uint32_t triangle) {
    while (parent[triangle] != triangle) triangle = parent[triangle] = parent[parent[triangle]];
    return triangle;
}

// Returns the number of pieces.
static uint32_t link_triangles(Links *links) {
    uint32_t pieces = links->whole ? 1 : trimesh_triangle_count(links->mesh);
    for (uint32_t corner = 0; corner < links->mesh->corners.count; corner++) {
        uint32_t triangle = corner / 3, other = map_get(&links->first_users, corner_key(links, corner));
        if (corner % 3 == 0) links->parent[triangle] = links->whole ? 0 : triangle;
        if (other == NONE) {
            map_set(&links->first_users, corner_key(links, corner), triangle);
            continue;
        }
        uint32_t a = find_root(links->parent, triangle), b = find_root(links->parent, other);
        links->parent[a > b ? a : b] = a > b ? b : a;
        pieces -= a != b;
    }
    return pieces;
}

static void gather_pieces(const Links *links, Piece *pieces) {
    const Trimesh *mesh = links->mesh;
    uint32_t *piece_of = memory_resize(NULL, trimesh_triangle_count(mesh), sizeof *piece_of), count = 0;
    for (uint32_t triangle = 0; triangle < trimesh_triangle_count(mesh); triangle++) {
        uint32_t parent = links->parent[triangle];
        piece_of[triangle] = parent == triangle ? count++ : piece_of[parent];
        Piece *piece = &pieces[piece_of[triangle]];
        piece->part = links->whole ? 0 : mesh->parts.items[triangle];
        piece->areas[mesh->materials.items[triangle]] += (float)trimesh_triangle_area(mesh, triangle);
        for (uint32_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
            if (map_get(&links->first_users, corner_key(links, corner)) == triangle)
                array_push(&piece->points, mesh->vertices.items[mesh->corners.items[corner]]);
        }
    }
    free(piece_of);
}

// Each is the farthest from the point, the line and then the plane through those before it.
static void add_widest_tetrahedron(const Points *points, Points *batch) {
    Vec3 origin = points->items[0], axes[3];
    array_push(batch, origin);
    for (int known = 0; known < 3; known++) {
        Vec3 farthest = origin, way = {0};
        for (uint32_t i = 0; i < points->count; i++) {
            Vec3 offset = vec_sub(points->items[i], origin);
            for (int axis = 0; axis < known; axis++)
                offset = vec_add_scaled(offset, axes[axis], -vec_dot(offset, axes[axis]));
            if (vec_length_squared(offset) <= vec_length_squared(way)) continue;
            farthest = points->items[i];
            way = offset;
        }
        axes[known] = vec_is_zero(way) ? way : vec_normalize(way);
        array_push(batch, farthest);
    }
}

// The builder takes only so many points, so more go in rounds, each with the corners of the round before. The first
// starts from a tetrahedron, so that it is flat only if the whole is.
static Shape *wrap(const Points *points, ShapeError *error) {
    if (points->count <= HULL_MAX_POINTS) return shape_hull(points->items, points->count, error);
    Points batch = {0};
    add_widest_tetrahedron(points, &batch);
    for (uint32_t next = 0;;) {
        while (batch.count < HULL_MAX_POINTS && next < points->count) array_push(&batch, points->items[next++]);
        Shape *hull = shape_hull(batch.items, batch.count, error);
        if (!hull || next == points->count) {
            array_free(&batch);
            return hull;
        }
        ShapeSurface corners = shape_surface(hull);
        batch.count = 0;
        for (uint32_t i = 0; i < corners.vertex_count; i++) array_push(&batch, corners.vertices[i]);
        shape_release(hull);
    }
}

static bool refuse_piece(const Piece *piece, const Model *model, Form form, const ShapeError *error, Problem *problem) {
    if (form == AS_HULL)
        return problem_set(problem, "it has no hull: %s; --as mesh takes what is flat", error->message);
    const char *part = model->parts.list.items[piece->part];
    char of[sizeof(Name) + 16] = "";
    if (part[0]) snprintf(of, sizeof of, " of \"%s\"", part);
    Vec3 at = piece->points.items[0];
    return problem_set(problem,
                       "the piece%s at %g %g %g has no hull: %s; give it thickness, or try --as hull or --as mesh", of,
                       at.x, at.y, at.z, error->message);
}

static const char *widest_surface(const Piece *piece, const Trimesh *mesh) {
    uint32_t widest = 0;
    for (uint32_t i = 1; i < mesh->surface_count; i++) widest = piece->areas[i] > piece->areas[widest] ? i : widest;
    return mesh->surfaces[widest];
}

bool hulls_from_mesh(Hulls *hulls, const Trimesh *mesh, const Model *model, Form form, Problem *problem) {
    *hulls = (Hulls){0};
    Links links = {mesh, form == AS_HULL,
                   .parent = memory_resize(NULL, trimesh_triangle_count(mesh), sizeof(uint32_t))};
    uint32_t count = link_triangles(&links);
    bool done =
        count <= MAX_BODY_COLLIDERS ||
        problem_set(problem, "it has %u pieces, and a body has at most %d colliders; try --as hull or --as mesh", count,
                    MAX_BODY_COLLIDERS);
    Piece *pieces = done ? memory_allocate(count, sizeof *pieces) : NULL;
    if (pieces) gather_pieces(&links, pieces);
    for (uint32_t i = 0; pieces && i < count; i++) {
        ShapeError error = {0};
        Shape *shape = done ? wrap(&pieces[i].points, &error) : NULL;
        if (shape) array_push(hulls, (Lump){shape, widest_surface(&pieces[i], mesh)});
        if (done && !shape) done = refuse_piece(&pieces[i], model, form, &error, problem);
        array_free(&pieces[i].points);
        progress_advance(model->progress, i, count);
    }
    free(pieces);
    free(links.parent);
    map_free(&links.first_users);
    return done;
}

void hulls_free(Hulls *hulls) {
    for (uint32_t i = 0; i < hulls->count; i++) shape_release(hulls->items[i].shape);
    array_free(hulls);
}
