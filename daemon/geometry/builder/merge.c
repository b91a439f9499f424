// Grows each face outward from its largest triangle, whose plane is the most trustworthy.
#include "daemon/geometry/builder/builder.h"

#include <string.h>

typedef struct {
    const Wrap *wrap;
    Precise areas[HULL_MAX_FACES]; // along the normals, doubled
    bool taken[HULL_MAX_FACES];
} Merger;

typedef struct {
    uint16_t triangles[HULL_MAX_FACES];
    bool holds[HULL_MAX_FACES];
    uint32_t count;
    Precise normal;
} Region;

static Precise vertex_at(const Wrap *wrap, uint32_t vertex) {
    return precise_from(wrap->vertices[vertex]);
}

static uint32_t largest_left(const Merger *merger) {
    uint32_t best = 0;
    double greatest = -1;
    for (uint32_t i = 0; i < merger->wrap->triangle_count; i++) {
        double size = precise_dot(merger->areas[i], merger->areas[i]);
        if (merger->taken[i] || size <= greatest) continue;
        greatest = size;
        best = i;
    }
    return best;
}

static void region_start(Region *region, const Merger *merger, uint32_t seed) {
    memset(region->holds, 0, sizeof region->holds);
    region->triangles[0] = (uint16_t)seed;
    region->holds[seed] = true;
    region->count = 1;
    region->normal = precise_normalize(merger->areas[seed]);
}

static void region_spread(Region *region, const Merger *merger) {
    const Wrap *wrap = merger->wrap;
    Precise origin = vertex_at(wrap, wrap->triangles[region->triangles[0]].corners[0]);
    for (uint32_t i = 0; i < region->count; i++) {
        const uint8_t *corners = wrap->triangles[region->triangles[i]].corners;
        for (int side = 0; side < 3; side++) {
            uint16_t next = wrap->owners[corners[(side + 1) % 3]][corners[side]];
            bool joins =
                !merger->taken[next] && !region->holds[next] && precise_dot(merger->areas[next], region->normal) >= 0;
            for (int k = 0; k < 3 && joins; k++) {
                Precise offset = precise_sub(vertex_at(wrap, wrap->triangles[next].corners[k]), origin);
                joins = fabs(precise_dot(offset, region->normal)) <= wrap->tolerance;
            }
            if (!joins) continue;
            region->holds[next] = true;
            region->triangles[region->count++] = next;
        }
    }
}

// Returns the length of the region's rim, or 0 if that is not one simple loop.
static uint32_t region_rim(const Region *region, const Wrap *wrap, uint8_t loop[HULL_MAX_VERTICES]) {
    uint8_t heads[HULL_MAX_VERTICES] = {0}, start = 0;
    bool on_rim[HULL_MAX_VERTICES] = {0};
    uint32_t side_count = 0, count = 0;
    for (uint32_t i = 0; i < region->count; i++) {
        const uint8_t *corners = wrap->triangles[region->triangles[i]].corners;
        for (int side = 0; side < 3; side++) {
            uint8_t tail = corners[side], head = corners[(side + 1) % 3];
            if (region->holds[wrap->owners[head][tail]]) continue;
            if (on_rim[tail]) return 0;
            on_rim[tail] = true;
            heads[tail] = head;
            start = tail;
            side_count++;
        }
    }
    for (uint8_t vertex = start; on_rim[vertex]; vertex = heads[vertex]) {
        on_rim[vertex] = false;
        loop[count++] = vertex;
    }
    return count == side_count ? count : 0;
}

static bool loop_is_convex(const Wrap *wrap, const uint8_t *loop, uint32_t count, Precise normal) {
    for (uint32_t i = 0; i < count; i++) {
        Precise before = vertex_at(wrap, loop[(i + count - 1) % count]), after = vertex_at(wrap, loop[(i + 1) % count]);
        Precise outward = precise_normalize(precise_cross(precise_sub(after, before), normal));
        if (precise_dot(outward, precise_sub(vertex_at(wrap, loop[i]), before)) < -wrap->tolerance) return false;
    }
    return true;
}

void wrap_merge(const Wrap *wrap, Faces *faces) {
    Merger merger = {.wrap = wrap};
    for (uint32_t i = 0; i < wrap->triangle_count; i++) {
        const uint8_t *corners = wrap->triangles[i].corners;
        Precise first = vertex_at(wrap, corners[0]);
        merger.areas[i] = precise_cross(precise_sub(vertex_at(wrap, corners[1]), first),
                                        precise_sub(vertex_at(wrap, corners[2]), first));
    }
    faces->count = faces->starts[0] = 0;
    for (uint32_t left = wrap->triangle_count; left;) {
        Region region;
        uint8_t loop[HULL_MAX_VERTICES];
        uint32_t seed = largest_left(&merger);
        region_start(&region, &merger, seed);
        region_spread(&region, &merger);
        uint32_t count = region_rim(&region, wrap, loop);
        // On a gentle dome, what is nearly flat can have any outline. Such triangles stay apart.
        if (!count || !loop_is_convex(wrap, loop, count, region.normal)) {
            region_start(&region, &merger, seed);
            count = region_rim(&region, wrap, loop);
        }
        for (uint32_t i = 0; i < region.count; i++) merger.taken[region.triangles[i]] = true;
        left -= region.count;
        memcpy(&faces->vertices[faces->starts[faces->count]], loop, count);
        faces->starts[faces->count + 1] = (uint16_t)(faces->starts[faces->count] + count);
        faces->count++;
    }
}
