#include "daemon/geometry/fabric/surface.h"

#include "daemon/base/memory.h"
#include "daemon/geometry/fabric/buckets.h"
#include "daemon/geometry/fabric/tuples.h"

#include <assert.h>
#include <string.h>

// Of the greatest coordinate: a few roundings, as where the two sides of a seam were worked out apart.
#define WELD_SHARE 4e-7F

// Vertices that are in no triangle take no part.
static bool weld(const FabricForm *form, const Making *making, Surface *surface) {
    array_resize(&surface->welds, form->point_count);
    assert(surface->welds.items);
    uint32_t *welds = surface->welds.items;
    for (uint32_t i = 0; i < form->point_count; i++) welds[i] = NONE;
    float furthest = 0;
    for (uint32_t i = 0; i < 3 * form->triangle_count; i++) {
        Vec3 size = vec_abs(form->points[form->corners[i]]);
        furthest = float_max(furthest, float_max(size.x, float_max(size.y, size.z)));
        welds[form->corners[i]] = 0;
    }
    double reach = float_max(FABRIC_MIN_EDGE, WELD_SHARE * furthest);
    Buckets buckets = {.size = 6 * reach};
    uint32_t vertex = 0;
    for (; vertex < form->point_count && making_goes_on(making); vertex++) {
        if (welds[vertex] == NONE) continue;
        welds[vertex] = buckets_nearest(&buckets, form->points[vertex], reach);
        if (welds[vertex] == NONE) welds[vertex] = buckets_add(&buckets, form->points[vertex]);
    }
    surface->points = buckets.points;
    buckets.points = (PointArray){0};
    buckets_free(&buckets);
    return vertex == form->point_count;
}

// Cloth that is given with both its sides has one. In a solid they are the two walls between parts that touch.
static void keep_distinct_triangles(const FabricForm *form, Surface *surface) {
    uint32_t(*sets)[4] = memory_allocate(form->triangle_count, sizeof *sets);
    for (uint32_t i = 0; i < form->triangle_count; i++) {
        for (uint32_t k = 0; k < 3; k++) sets[i][k] = surface->welds.items[form->corners[3 * i + k]];
        sets[i][3] = triangle_sort(sets[i]) && form->filled;
    }
    Tuples triangles = {(uint32_t *)sets, form->triangle_count, 4, 4, surface->points.count + 1};
    uint32_t *order = tuples_order(triangles);
    bool *kept = memory_allocate(form->triangle_count, sizeof *kept);
    for (uint32_t place = 0; place < triangles.count; place = tuples_run_end(triangles, order, place)) {
        const uint32_t *set = sets[order[place]];
        kept[order[place]] = set[0] != set[1] && set[1] != set[2];
    }
    for (uint32_t i = 0; i < 3 * form->triangle_count; i++) {
        if (!kept[i / 3]) continue;
        array_push(&surface->vertex_corners, form->corners[i]);
        array_push(&surface->corners, surface->welds.items[form->corners[i]]);
    }
    free(kept);
    free(order);
    free(sets);
}

static void keep_used_points(Surface *surface) {
    uint32_t *numbers = memory_allocate(surface->points.count, sizeof *numbers), count = 0;
    for (uint32_t i = 0; i < surface->corners.count; i++) numbers[surface->corners.items[i]] = 1;
    for (uint32_t i = 0; i < surface->points.count; i++) {
        numbers[i] = numbers[i] ? count++ : NONE;
        if (numbers[i] != NONE) surface->points.items[numbers[i]] = surface->points.items[i];
    }
    surface->points.count = count;
    for (uint32_t i = 0; i < surface->corners.count; i++)
        surface->corners.items[i] = numbers[surface->corners.items[i]];
    for (uint32_t i = 0; i < surface->welds.count; i++)
        if (surface->welds.items[i] != NONE) surface->welds.items[i] = numbers[surface->welds.items[i]];
    free(numbers);
}

static bool patch_has_volume(const Surface *surface, const uint32_t *triangles, uint32_t count, const bool *turns) {
    const Vec3 *at = surface->points.items;
    Vec3 apex = at[surface->corners.items[3 * (size_t)triangles[0]]];
    double volume = 0, area = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *corners = &surface->corners.items[3 * (size_t)triangles[i]];
        Precise across = area_between(at[corners[0]], at[corners[1]], at[corners[2]]);
        volume += precise_dot(across, offset_between(apex, at[corners[0]])) / (turns[triangles[i]] ? -3 : 3);
        area += precise_length(across);
    }
    return volume_is_real(fabs(volume), area);
}

// Returns which triangles to turn over, for free(): in each patch that `twins` join, those wound against the most.
static bool *find_turns(Surface *surface, const uint32_t *twins) {
    uint32_t count = surface->corners.count / 3, *queue = memory_allocate(count, sizeof *queue), end = 0;
    bool *turns = memory_allocate(count, sizeof *turns), *seen = memory_allocate(count, sizeof *seen);
    const uint32_t *corners = surface->corners.items;
    for (uint32_t seed = 0; seed < count; seed++) {
        if (seen[seed]) continue;
        uint32_t start = end, turned = 0;
        seen[queue[end++] = seed] = true;
        for (uint32_t next = start; next < end; next++) {
            turned += turns[queue[next]];
            for (uint32_t side = 3 * queue[next]; side < 3 * queue[next] + 3; side++) {
                uint32_t twin = twins[side];
                if (twin == NONE || seen[twin / 3]) continue;
                turns[twin / 3] = turns[side / 3] ^ (corners[side] == corners[twin]);
                seen[queue[end++] = twin / 3] = true;
            }
        }
        if (2 * turned > end - start)
            for (uint32_t i = start; i < end; i++) turns[queue[i]] = !turns[queue[i]];
        surface->has_volume |= patch_has_volume(surface, &queue[start], end - start, turns);
    }
    free(queue);
    free(seen);
    return turns;
}

static void turn_over(Surface *surface, size_t triangle) {
    uint32_t *lists[] = {&surface->corners.items[3 * triangle], &surface->vertex_corners.items[3 * triangle]};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        uint32_t second = lists[i][1];
        lists[i][1] = lists[i][2];
        lists[i][2] = second;
    }
}

static void count_open_edges(Surface *surface, Tuples sides, const uint32_t *order, const bool *turns) {
    for (uint32_t place = 0, end; place < sides.count; place = end) {
        end = tuples_run_end(sides, order, place);
        uint32_t rising = 0;
        for (uint32_t i = place; i < end; i++)
            rising += side_rises(surface->corners.items, order[i]) ^ turns[order[i] / 3];
        if (2 * rising == end - place || surface->open_edges++ > 0) continue;
        for (uint32_t k = 0; k < 2; k++) surface->opening[k] = surface->points.items[tuple_at(sides, order[place])[k]];
    }
}

static void wind(Surface *surface) {
    uint32_t count = surface->corners.count / 3, *ends = triangles_sides(surface->corners.items, count);
    Tuples sides = {ends, 3 * count, 2, 2, surface->points.count};
    uint32_t *order = tuples_order(sides), *twins = memory_allocate(sides.count, sizeof *twins);
    memset(twins, 0xff, sides.count * sizeof *twins);
    for (uint32_t place = 0, end; place < sides.count; place = end) {
        end = tuples_run_end(sides, order, place);
        if (end != place + 2) continue;
        twins[order[place]] = order[place + 1];
        twins[order[place + 1]] = order[place];
    }
    bool *turns = find_turns(surface, twins);
    count_open_edges(surface, sides, order, turns);
    for (uint32_t i = 0; i < count; i++)
        if (turns[i]) turn_over(surface, i);
    if (surface->open_edges == 0 && triangles_volume(surface->points.items, surface->corners.items, count) < 0)
        for (uint32_t i = 0; i < count; i++) turn_over(surface, i);
    free(turns);
    free(twins);
    free(order);
    free(ends);
}

bool surface_mend(const FabricForm *form, const Making *making, Surface *surface) {
    *surface = (Surface){0};
    if (!weld(form, making, surface)) return false;
    keep_distinct_triangles(form, surface);
    if (surface->corners.count == 0)
        return mesh_refuse(making->error, false, "triangles", "none has three corners that are %g m apart",
                           FABRIC_MIN_EDGE);
    if (!making_goes_on(making)) return false;
    keep_used_points(surface);
    wind(surface);
    return true;
}

void surface_free(Surface *surface) {
    array_free(&surface->points);
    array_free(&surface->corners);
    array_free(&surface->vertex_corners);
    array_free(&surface->welds);
}

bool pattern_cloth(const FabricForm *form, const Making *making, Pattern *pattern) {
    Surface surface;
    bool mended = surface_mend(form, making, &surface);
    *pattern = (Pattern){.positions = surface.points, .corners = surface.corners, .vertex_particles = surface.welds};
    array_free(&surface.vertex_corners);
    return mended;
}
