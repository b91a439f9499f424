// Ear clipping: a convex corner whose triangle holds no other corner can be cut off, leaving a smaller polygon.
#include "clients/import/polygon.h"

#include <math.h>
#include <stdlib.h>

// A corner that turns by less than this many radians lies along an edge, but for the rounding of its coordinates.
static const double STRAIGHT = 1e-5;

// In the polygon's plane, seen from the side where it runs counter-clockwise.
typedef struct {
    double u, v;
    uint32_t previous, next;
    bool convex;
} Corner;

static void project(const double (*points)[3], uint32_t count, Corner *corners) {
    double normal[3] = {0, 0, 0}; // by Newell's method
    for (uint32_t i = 0; i < count; i++) {
        const double *a = points[i], *b = points[(i + 1) % count];
        for (int axis = 0; axis < 3; axis++) {
            int u = (axis + 1) % 3, v = (axis + 2) % 3;
            normal[axis] += (a[u] - b[u]) * (a[v] + b[v]);
        }
    }
    int up = fabs(normal[0]) > fabs(normal[1]) ? 0 : 1;
    if (fabs(normal[2]) > fabs(normal[up])) up = 2;
    for (uint32_t i = 0; i < count; i++) {
        corners[i] = (Corner){.u = points[i][(up + 1) % 3],
                              .v = points[i][(up + 2) % 3] * (normal[up] < 0 ? -1 : 1),
                              .previous = (i + count - 1) % count,
                              .next = (i + 1) % count};
    }
}

// 1 if the way from a through b to c turns left, -1 if right, and 0 if it is straight.
static int turn(const Corner *a, const Corner *b, const Corner *c) {
    double in_u = b->u - a->u, in_v = b->v - a->v, out_u = c->u - b->u, out_v = c->v - b->v;
    double cross = in_u * out_v - in_v * out_u;
    double lengths_squared = (in_u * in_u + in_v * in_v) * (out_u * out_u + out_v * out_v);
    if (cross * cross <= STRAIGHT * STRAIGHT * lengths_squared) return 0;
    return cross > 0 ? 1 : -1;
}

static bool coincide(const Corner *a, const Corner *b) {
    return a->u == b->u && a->v == b->v;
}

static void classify(Corner *corners, uint32_t index) {
    Corner *corner = &corners[index];
    corner->convex = turn(&corners[corner->previous], corner, &corners[corner->next]) > 0;
}

static bool is_ear(const Corner *corners, uint32_t index) {
    const Corner *b = &corners[index], *a = &corners[b->previous], *c = &corners[b->next];
    // A repeated point goes at no cost, and would hide whether the polygon turns there.
    if (coincide(a, b) || coincide(b, c)) return true;
    if (!b->convex) return false;
    for (const Corner *other = &corners[c->next]; other != a; other = &corners[other->next]) {
        if (other->convex || coincide(other, a) || coincide(other, b) || coincide(other, c)) continue;
        if (turn(a, other, b) <= 0 && turn(b, other, c) <= 0 && turn(c, other, a) <= 0) return false;
    }
    return true;
}

// A polygon with no area, or one that crosses itself, may have no ear. It loses a straight corner if it has one.
static uint32_t find_ear(const Corner *corners, uint32_t start) {
    uint32_t index = start, fallback = start;
    do {
        const Corner *corner = &corners[index];
        if (is_ear(corners, index)) return index;
        if (turn(&corners[corner->previous], corner, &corners[corner->next]) == 0) fallback = index;
        index = corner->next;
    } while (index != start);
    return fallback;
}

bool polygon_triangulate(const double (*points)[3], uint32_t count, uint32_t (*triangles)[3]) {
    Corner *corners = calloc(count, sizeof *corners);
    if (!corners) return false;
    project(points, count, corners);
    for (uint32_t i = 0; i < count; i++) classify(corners, i);
    // From the second corner, so that a quad splits from its first to its third, as renderers split it.
    uint32_t start = 1;
    for (uint32_t made = 0; made + 2 < count; made++) {
        uint32_t ear = find_ear(corners, start), before = corners[ear].previous, after = corners[ear].next;
        triangles[made][0] = before;
        triangles[made][1] = ear;
        triangles[made][2] = after;
        corners[before].next = after;
        corners[after].previous = before;
        classify(corners, before);
        classify(corners, after);
        start = corners[after].next; // skipping one spreads the cuts around, where a fan would make slivers
    }
    free(corners);
    return true;
}
