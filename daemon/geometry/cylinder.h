// A cylinder against points and lines, in its own frame.
#pragma once

#include "daemon/geometry/shape.h"

typedef struct {
    float radius, half_height;
} Cylinder;

// A cylinder meets a plane with its cap, rather than its side, once the cosine between axis and normal is over this.
#define CAP_FACING 0.7F

static inline Cylinder cylinder_of(const Shape *shape) {
    return (Cylinder){shape->cylinder_radius, shape->half_height};
}

static inline float off_axis(Vec3 v) {
    return sqrtf(v.x * v.x + v.z * v.z);
}

// The unit direction from the axis toward a point, or +X for one that only rounding keeps off the axis.
static inline Vec3 away_from_axis(Vec3 v) {
    float distance = off_axis(v);
    return distance > 1e-6F ? (Vec3){v.x / distance, 0, v.z / distance} : (Vec3){1, 0, 0};
}

static inline float cylinder_reach(Cylinder cylinder, Vec3 direction) {
    return cylinder.half_height * fabsf(direction.y) + cylinder.radius * off_axis(direction);
}

// A point of a rim that is farthest along a unit direction.
static inline Vec3 cylinder_support(Cylinder cylinder, Vec3 direction) {
    Vec3 point = vec_scale(away_from_axis(direction), cylinder.radius);
    point.y = copysignf(cylinder.half_height, direction.y);
    return point;
}

// Whether the cap that faces along a unit direction is pressed all round on a plane, or as good as level with it.
// `depth` is that of its deepest point.
bool cylinder_sits_flat(Cylinder cylinder, Vec3 direction, float depth);

// The points that stand for the part that faces such a plane: four on a cap's rim, or the two ends of a line on the
// side. The first is the deepest, unless the cap sits flat. Returns how many there are.
uint32_t cylinder_front(Cylinder cylinder, Vec3 direction, float depth, Vec3 points[4]);

// How something stands off from the cylinder.
typedef struct {
    Vec3 normal;      // unit, out of the cylinder
    Vec3 point;       // of the other thing
    float separation; // negative where they overlap
} Standoff;

#define STANDOFF_NONE ((Standoff){.separation = -INFINITY})

// As if the side went on for ever.
static inline Standoff cylinder_side_to_point(Cylinder cylinder, Vec3 point) {
    return (Standoff){away_from_axis(point), point, off_axis(point) - cylinder.radius};
}

// The shortest way to a point outside, or out from a point inside.
Standoff cylinder_to_point(Cylinder cylinder, Vec3 point);

// A cylinder as seen along a line. Its outline is two straight sides between two half ellipses.
typedef struct {
    Cylinder cylinder;
    Vec3 across, up; // unit and square to the line: across the axis toward the line, and along the axis as it is seen
    float x, y;      // where the line is, by those
    float sine, cosine; // between the line and the axis; neither is negative
} LineView;

// `along` is unit.
LineView line_view(Cylinder cylinder, Vec3 point, Vec3 along);

// Each gives a place where the outline is nearer the line than it is close by, or STANDOFF_NONE. `side` is 1 for the
// nearer side, and `end` is 1 for the rim at +Y; -1 is the other.
Standoff line_view_side(const LineView *view, float side);
Standoff line_view_rim(const LineView *view, float end);

// The shortest way to the line, or out from it.
Standoff line_view_nearest(const LineView *view);

// The part of a segment between two shares of its length. It is empty if `from` is the greater.
typedef struct {
    float from, to;
} Stretch;

Stretch stretch_between_caps(Cylinder cylinder, Vec3 tail, Vec3 head);
// As if the side went on for ever.
Stretch stretch_within_side(Cylinder cylinder, Vec3 tail, Vec3 head);

// A quick test, which passes all segments that come within `distance` and some that do not.
bool cylinder_may_reach(Cylinder cylinder, Vec3 tail, Vec3 head, float distance);
