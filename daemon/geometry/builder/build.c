#include "daemon/geometry/builder/builder.h"

#include "daemon/base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

// In metres, along any axis.
#define FARTHEST 1e6F

bool hull_refuse(ShapeError *error, bool over_limit, const char *format, ...) {
    error->over_limit = over_limit;
    error->field = "points";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

static bool within_limits(const Vec3 *points, uint32_t count, ShapeError *error) {
    if (count < 4) return hull_refuse(error, false, "a hull needs at least 4 points, not %u", count);
    if (count > HULL_MAX_POINTS)
        return hull_refuse(error, true, "a hull takes at most %d points, not %u", HULL_MAX_POINTS, count);
    for (uint32_t i = 0; i < count; i++) {
        Vec3 far = vec_abs(points[i]);
        if (!(far.x <= FARTHEST && far.y <= FARTHEST && far.z <= FARTHEST))
            return hull_refuse(error, true, "point %u is not within 1,000 km of the shape's origin", i);
    }
    return true;
}

// A true corner is where three faces or more meet.
static uint32_t true_corners(const Wrap *wrap, const Faces *faces, Vec3 corners[HULL_MAX_VERTICES]) {
    uint32_t meeting[HULL_MAX_VERTICES] = {0}, count = 0;
    for (uint32_t i = 0; i < faces->starts[faces->count]; i++) meeting[faces->vertices[i]]++;
    for (uint32_t i = 0; i < wrap->vertex_count; i++)
        if (meeting[i] >= 3) corners[count++] = wrap->vertices[i];
    return count;
}

// The corners are wrapped again until all of them stay. The hull then depends on its corners alone, so building it
// again from its own surface gives the same hull.
Hull *hull_build(const Vec3 *points, uint32_t count, ShapeError *error) {
    if (!within_limits(points, count, error)) return NULL;
    Wrap *wrap = memory_allocate(1, sizeof *wrap);
    Vec3 corners[HULL_MAX_VERTICES];
    Hull *hull = NULL;
    while (!hull && wrap_points(wrap, points, count, error)) {
        Faces faces;
        wrap_merge(wrap, &faces);
        uint32_t corner_count = true_corners(wrap, &faces, corners);
        if (corner_count < 4) {
            hull_refuse(error, false, "the points all lie nearly in one plane, and a hull needs volume");
            break;
        }
        if (corner_count == count) hull = hull_create(wrap->vertices, count, faces.starts, faces.vertices, faces.count);
        points = corners;
        count = corner_count;
    }
    free(wrap);
    return hull;
}
