// Quickhull. Which side of a triangle a point is on is decided exactly, on a grid far finer than floats, so rounding
// can never tear or fold the surface.
#include "daemon/geometry/builder/builder.h"

#include "daemon/base/memory.h"

#include <stdlib.h>

// In metres: the least thickness of a hull.
#define THINNEST 5e-5
// Half the grid's width, in cells. Three such differences multiply to less than 2^127.
#define GRID 0x1p38

typedef __int128 Exact;

typedef struct {
    int64_t x, y, z;
} Cell;

// A point that is still outside.
typedef struct {
    Vec3 point;
    uint32_t triangle; // one that it is above
    double height;
} Outsider;

typedef struct {
    Precise normal; // unit
    double offset;
    bool alive;
} Facet;

typedef struct {
    Wrap *wrap;
    Precise centre;
    double cells_per_metre;
    Cell cells[HULL_MAX_VERTICES];
    Facet facets[HULL_MAX_FACES];
    Outsider *outsiders;
    uint32_t outsider_count;
} Wrapper;

static Precise centred(const Wrapper *wrapper, Vec3 point) {
    return precise_sub(precise_from(point), wrapper->centre);
}

static Cell cell_of(const Wrapper *wrapper, Vec3 point) {
    Precise scaled = precise_scale(centred(wrapper, point), wrapper->cells_per_metre);
    return (Cell){(int64_t)scaled.x, (int64_t)scaled.y, (int64_t)scaled.z};
}

static Cell cell_sub(Cell a, Cell b) {
    return (Cell){a.x - b.x, a.y - b.y, a.z - b.z};
}

static void exact_normal(const Wrapper *wrapper, WrapTriangle triangle, Exact normal[3]) {
    Cell first = wrapper->cells[triangle.corners[0]], u = cell_sub(wrapper->cells[triangle.corners[1]], first);
    Cell v = cell_sub(wrapper->cells[triangle.corners[2]], first);
    normal[0] = (Exact)u.y * v.z - (Exact)u.z * v.y;
    normal[1] = (Exact)u.z * v.x - (Exact)u.x * v.z;
    normal[2] = (Exact)u.x * v.y - (Exact)u.y * v.x;
}

static bool sees(const Wrapper *wrapper, WrapTriangle triangle, uint32_t vertex) {
    Exact normal[3];
    exact_normal(wrapper, triangle, normal);
    Cell offset = cell_sub(wrapper->cells[vertex], wrapper->cells[triangle.corners[0]]);
    return normal[0] * offset.x + normal[1] * offset.y + normal[2] * offset.z > 0;
}

static uint8_t add_vertex(Wrapper *wrapper, Vec3 point) {
    Wrap *wrap = wrapper->wrap;
    wrapper->cells[wrap->vertex_count] = cell_of(wrapper, point);
    wrap->vertices[wrap->vertex_count] = point;
    return (uint8_t)wrap->vertex_count++;
}

static void place_triangle(Wrap *wrap, uint32_t slot, WrapTriangle triangle) {
    wrap->triangles[slot] = triangle;
    for (int i = 0; i < 3; i++) wrap->owners[triangle.corners[i]][triangle.corners[(i + 1) % 3]] = (uint16_t)slot;
}

static uint16_t add_triangle(Wrapper *wrapper, WrapTriangle triangle) {
    uint16_t slot = 0;
    while (wrapper->facets[slot].alive) slot++;
    place_triangle(wrapper->wrap, slot, triangle);
    Exact exact[3];
    exact_normal(wrapper, triangle, exact);
    Precise normal = precise_normalize((Precise){(double)exact[0], (double)exact[1], (double)exact[2]});
    double offset = precise_dot(normal, centred(wrapper, wrapper->wrap->vertices[triangle.corners[0]]));
    wrapper->facets[slot] = (Facet){normal, offset, true};
    return slot;
}

// Hands the points whose triangles are gone to the new ones, and forgets those that are now inside.
static void rehouse(Wrapper *wrapper, const bool *gone, const uint16_t *fresh, uint32_t fresh_count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < wrapper->outsider_count; i++) {
        Outsider outsider = wrapper->outsiders[i];
        if (gone[outsider.triangle]) {
            Precise point = centred(wrapper, outsider.point);
            outsider.height = 0;
            for (uint32_t k = 0; k < fresh_count; k++) {
                double height = precise_dot(wrapper->facets[fresh[k]].normal, point) - wrapper->facets[fresh[k]].offset;
                if (height > outsider.height) outsider = (Outsider){outsider.point, fresh[k], height};
            }
        }
        if (outsider.height > wrapper->wrap->tolerance) wrapper->outsiders[kept++] = outsider;
    }
    wrapper->outsider_count = kept;
}

static Outsider highest(const Wrapper *wrapper) {
    Outsider best = wrapper->outsiders[0];
    for (uint32_t i = 1; i < wrapper->outsider_count; i++) {
        const Outsider *other = &wrapper->outsiders[i];
        if (other->height > best.height || (other->height == best.height && vec_precedes(other->point, best.point)))
            best = *other;
    }
    return best;
}

// Replaces the triangles that a point can see with a cone from their rim to the point.
static void grow(Wrapper *wrapper, Vec3 point) {
    Wrap *wrap = wrapper->wrap;
    uint8_t apex = add_vertex(wrapper, point);
    bool gone[HULL_MAX_FACES];
    for (uint32_t i = 0; i < HULL_MAX_FACES; i++)
        gone[i] = wrapper->facets[i].alive && sees(wrapper, wrap->triangles[i], apex);

    WrapTriangle cone[HULL_MAX_VERTICES];
    uint32_t count = 0;
    for (uint32_t i = 0; i < HULL_MAX_FACES; i++) {
        if (!gone[i]) continue;
        wrapper->facets[i].alive = false;
        for (int k = 0; k < 3; k++) {
            uint8_t tail = wrap->triangles[i].corners[k], head = wrap->triangles[i].corners[(k + 1) % 3];
            if (!gone[wrap->owners[head][tail]]) cone[count++] = (WrapTriangle){{tail, head, apex}};
        }
    }
    uint16_t fresh[HULL_MAX_VERTICES];
    for (uint32_t i = 0; i < count; i++) fresh[i] = add_triangle(wrapper, cone[i]);
    rehouse(wrapper, gone, fresh, count);
}

// The point farthest from the point, the line or the plane through `origin` that the unit vectors in `span` make.
static Outsider farthest_from(Wrapper *wrapper, Precise origin, const Precise *span, int dimensions, Precise *way) {
    for (uint32_t i = 0; i < wrapper->outsider_count; i++) {
        Precise offset = precise_sub(precise_from(wrapper->outsiders[i].point), origin);
        for (int k = 0; k < dimensions; k++)
            offset = precise_add_scaled(offset, span[k], -precise_dot(offset, span[k]));
        wrapper->outsiders[i].height = sqrt(precise_dot(offset, offset));
    }
    Outsider best = highest(wrapper);
    *way = precise_sub(precise_from(best.point), origin);
    for (int k = 0; k < dimensions; k++) *way = precise_add_scaled(*way, span[k], -precise_dot(*way, span[k]));
    *way = precise_normalize(*way);
    return best;
}

static bool start_tetrahedron(Wrapper *wrapper, ShapeError *error) {
    static const char *const FLAWS[3] = {"are all in one place", "all lie on one line", "all lie in one plane"};
    Precise span[3], unused;
    Vec3 first = farthest_from(wrapper, wrapper->centre, NULL, 0, &unused).point;
    add_vertex(wrapper, first);
    double least = fmax(THINNEST, 8 * wrapper->wrap->tolerance);
    for (int i = 0; i < 3; i++) {
        Outsider next = farthest_from(wrapper, precise_from(first), span, i, &span[i]);
        if (next.height < least)
            return hull_refuse(error, false, "the points %s, to within %.2g m, and a hull needs volume", FLAWS[i],
                               least);
        add_vertex(wrapper, next.point);
    }
    bool flipped = sees(wrapper, (WrapTriangle){{0, 1, 2}}, 3);
    uint8_t b = flipped ? 2 : 1, c = flipped ? 1 : 2;
    const WrapTriangle sides[4] = {{{0, b, c}}, {{b, 0, 3}}, {{c, b, 3}}, {{0, c, 3}}};
    uint16_t fresh[4];
    for (int i = 0; i < 4; i++) fresh[i] = add_triangle(wrapper, sides[i]);
    // Every point starts out with triangle 0.
    rehouse(wrapper, &(const bool){true}, fresh, 4);
    return true;
}

// The tolerance is a few steps of a float, at the size of the set or at its distance from the origin.
static void measure(Wrapper *wrapper, const Vec3 *points, uint32_t count) {
    Bounds bounds = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < count; i++) bounds = bounds_union(bounds, (Bounds){points[i], points[i]});
    Vec3 size = vec_sub(bounds.high, bounds.low), far = vec_max(vec_abs(bounds.low), vec_abs(bounds.high));
    double width = fmax(float_max(size.x, float_max(size.y, size.z)), THINNEST);
    wrapper->centre = precise_scale(position_add(precise_from(bounds.low), bounds.high), 0.5);
    wrapper->cells_per_metre = 2 * GRID / width;
    wrapper->wrap->tolerance = 2e-6 * width + 2e-7 * float_max(far.x, float_max(far.y, far.z));
}

bool wrap_points(Wrap *wrap, const Vec3 *points, uint32_t count, ShapeError *error) {
    Wrapper wrapper = {.wrap = wrap, .outsiders = memory_allocate(count, sizeof(Outsider)), .outsider_count = count};
    for (uint32_t i = 0; i < count; i++) wrapper.outsiders[i].point = points[i];
    wrap->vertex_count = wrap->triangle_count = 0;
    measure(&wrapper, points, count);
    bool solid = start_tetrahedron(&wrapper, error);
    while (solid && wrapper.outsider_count && wrap->vertex_count < HULL_MAX_VERTICES)
        grow(&wrapper, highest(&wrapper).point);
    free(wrapper.outsiders);
    for (uint32_t i = 0; i < HULL_MAX_FACES; i++)
        if (wrapper.facets[i].alive) place_triangle(wrap, wrap->triangle_count++, wrap->triangles[i]);
    return solid;
}
