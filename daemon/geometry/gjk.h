// The distance between convex shapes, by the method of Gilbert, Johnson and Keerthi.
#pragma once

#include "daemon/geometry/quad.h"
#include "daemon/geometry/shape.h"

// All that is within `radius` of a core, which is the convex hull of some points, or of equal discs around them.
typedef struct {
    Vec3Quad few;         // the points, if `many` is NULL
    const Vec3Quad *many; // padded as by quads_pack
    uint32_t count;
    float radius;
    float disc; // the radius of the discs, which lie square to Y: a cylinder is the hull of two
} Cloud;

// Of one to four points, which it copies.
static inline Cloud cloud_of_points(const Vec3 *points, uint32_t count, float radius) {
    Cloud cloud = {.count = count, .radius = radius};
    quads_pack(points, count, &cloud.few);
    return cloud;
}

// Of a convex shape, in its own frame.
Cloud cloud_of_shape(const Shape *shape);

static inline const Vec3Quad *cloud_quads(const Cloud *cloud) {
    return cloud->many ? cloud->many : &cloud->few;
}

// How much farther along a direction the discs reach than their centres.
static inline float cloud_disc_reach(const Cloud *cloud, Vec3 direction) {
    return cloud->disc > 0 ? cloud->disc * sqrtf(direction.x * direction.x + direction.z * direction.z) : 0;
}

// How far the core reaches along a direction.
static inline float cloud_reach(const Cloud *cloud, Vec3 direction) {
    return quads_reach(cloud_quads(cloud), cloud->count, direction) + cloud_disc_reach(cloud, direction);
}

// A point of the core that is farthest along a direction.
static inline Vec3 cloud_support(const Cloud *cloud, Vec3 direction) {
    const Vec3Quad *quads = cloud_quads(cloud);
    Vec3 centre = quads_get(quads, quads_support(quads, cloud->count, direction));
    if (cloud->disc == 0) return centre;
    return vec_add_scaled(centre, vec_normalize((Vec3){direction.x, 0, direction.z}), cloud->disc);
}

typedef struct {
    bool cores_overlap; // or touch, to within rounding; the rest then means nothing
    float distance;     // between the surfaces: negative where only the radii overlap
    Vec3 normal;        // unit, from a toward b
    Vec3 on_a, on_b;    // the nearest points of the cores
} Nearest;

// `pose` places `a` in the frame of `b`, which the results are in too. `guess` is a rough direction from a toward b,
// of any length or none: a good one saves work.
Nearest gjk_nearest(const Cloud *a, Pose pose, const Cloud *b, Vec3 guess);

// The pairs of points that a search ended on. Zero it for a new pair of clouds. It may live in a CollideCache.
typedef struct __attribute__((may_alias)) {
    uint16_t keys[3], count;
} GjkMemory;

// The same, but starting where the last search ended, which is most often the answer. `guess` serves the first time,
// and every time if there are discs.
Nearest gjk_nearest_again(const Cloud *a, Pose pose, const Cloud *b, Vec3 guess, GjkMemory *memory);
