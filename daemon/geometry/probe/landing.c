// All is in the cylinder's frame. The distance at which it meets a point is a convex function of that point. So the
// least over the triangle is the least over its plane, or else is on an edge that this lies beyond; and the least over
// an edge is that over its line, or else is at the nearer end.
#include "daemon/geometry/probe/landing.h"

// The cosine between the way and the normal, under which a hit is a graze.
#define GRAZE 0.01

// In units of a probe's work.
enum { EDGE_COST = 4 };

typedef struct {
    double radius, half_height;
    Precise way;
} Mover;

typedef struct {
    double distance; // INFINITY for a miss
    Precise point;   // on the cylinder, where it starts
    Precise normal;  // out of that, and of any length
} Touchdown;

static const Touchdown MISS = {.distance = INFINITY};

// The point of a rim or the side that is farthest along a direction, at a height.
static Precise outermost(const Mover *mover, Precise direction, double y) {
    double across = sqrt(direction.x * direction.x + direction.z * direction.z);
    double scale = across > 0 ? mover->radius / across : 0;
    return (Precise){direction.x * scale, y, direction.z * scale};
}

// The corner goes back along the way, and is in the cylinder once it is both within the side and between the caps.
static Touchdown land_on_corner(const Mover *mover, Precise corner) {
    Precise way = mover->way;
    double enter = -INFINITY, leave = INFINITY, rate = way.x * way.x + way.z * way.z;
    double nearest = rate > 0 ? (corner.x * way.x + corner.z * way.z) / rate : 0;
    Precise passing = precise_add_scaled(corner, way, -nearest);
    double spare = mover->radius * mover->radius - passing.x * passing.x - passing.z * passing.z;
    if (spare < 0 || (way.y == 0 && fabs(corner.y) > mover->half_height)) return MISS;
    if (rate > 0) enter = nearest - sqrt(spare / rate), leave = 2 * nearest - enter;

    double cap = copysign(mover->half_height, way.y);
    double to_cap = way.y != 0 ? (corner.y - cap) / way.y : -INFINITY;
    double past_caps = way.y != 0 ? (corner.y + cap) / way.y : INFINITY;
    if (to_cap > leave || enter > past_caps) return MISS;
    if (to_cap > enter) return (Touchdown){to_cap, precise_add_scaled(corner, way, -to_cap), {0, cap, 0}};
    Precise point = precise_add_scaled(corner, way, -enter);
    return (Touchdown){enter, point, {point.x, 0, point.z}};
}

// A line, and the plane through it that runs along the way. Only the cylinder's section by that plane can meet it.
typedef struct {
    Precise tail, along;
    Precise across; // the plane's normal
    Precise ahead;  // in the plane, and square to the line
    double offset;  // of the plane, along `across`
} Cut;

static Touchdown touchdown_at(const Mover *mover, const Cut *cut, Precise point, Precise normal) {
    double distance = precise_dot(precise_sub(cut->tail, point), cut->ahead) / precise_dot(mover->way, cut->ahead);
    return (Touchdown){distance, point, normal};
}

// Of the two points at which the plane cuts the rim at a height, the one in front.
static Touchdown land_by_rim(const Mover *mover, const Cut *cut, double y) {
    Precise across = cut->across;
    double squared = across.x * across.x + across.z * across.z, offset = cut->offset - across.y * y;
    double spare = mover->radius * mover->radius * squared - offset * offset;
    if (spare < 0 || squared == 0) return MISS;
    double aside = copysign(sqrt(spare), across.x * cut->ahead.z - across.z * cut->ahead.x);
    Precise point = {(across.x * offset - across.z * aside) / squared, y,
                     (across.z * offset + across.x * aside) / squared};
    Precise normal = precise_cross(cut->along, (Precise){-point.z, 0, point.x});
    return touchdown_at(mover, cut, point, precise_scale(normal, copysign(1, precise_dot(normal, cut->ahead))));
}

// The section is an ellipse, less what is beyond the caps. The normal at its front is square to the line and the axis.
static Touchdown land_on_line(const Mover *mover, const Cut *cut) {
    double tilt = cut->across.y;
    Precise normal = precise_scale((Precise){-cut->along.z, 0, cut->along.x},
                                   copysign(1, cut->along.x * cut->ahead.z - cut->along.z * cut->ahead.x));
    Precise point = outermost(mover, normal, 0);
    double rest = cut->offset - precise_dot(cut->across, point);
    if (fabs(rest) < mover->half_height * fabs(tilt))
        return touchdown_at(mover, cut, (Precise){point.x, rest / tilt, point.z}, normal);
    Touchdown upper = land_by_rim(mover, cut, mover->half_height), lower = land_by_rim(mover, cut, -mover->half_height);
    return upper.distance < lower.distance ? upper : lower;
}

static Touchdown land_on_edge(const Mover *mover, Precise tail, Precise head) {
    Precise along = precise_sub(head, tail), across = precise_cross(along, mover->way);
    Touchdown line =
        land_on_line(mover, &(Cut){tail, along, across, precise_cross(across, along), precise_dot(across, tail)});
    if (line.distance == INFINITY) return MISS;
    double share = precise_dot(precise_sub(precise_add_scaled(line.point, mover->way, line.distance), tail), along);
    return share < 0                           ? land_on_corner(mover, tail)
           : share > precise_dot(along, along) ? land_on_corner(mover, head)
                                               : line;
}

static Touchdown land_on_triangle(const Mover *mover, const Precise corners[3], int64_t *work) {
    Precise down = precise_scale(triangle_area(corners), -1);
    Precise lowest = outermost(mover, down, copysign(mover->half_height, down.y));
    Touchdown plane = {precise_dot(precise_sub(corners[0], lowest), down) / precise_dot(mover->way, down), lowest,
                       down};
    Precise spot = precise_add_scaled(lowest, mover->way, plane.distance);
    Touchdown first = MISS;
    bool within = true;
    for (int i = 0; i < 3; i++) {
        Precise tail = corners[i], head = corners[(i + 1) % 3];
        if (precise_dot(precise_cross(precise_sub(head, tail), precise_sub(spot, tail)), down) <= 0) continue;
        within = false;
        *work -= EDGE_COST;
        Touchdown edge = land_on_edge(mover, tail, head);
        if (edge.distance < first.distance) first = edge;
    }
    return within ? plane : first;
}

static Precise into_frame(const Precise axes[3], Precise v) {
    return (Precise){precise_dot(axes[0], v), precise_dot(axes[1], v), precise_dot(axes[2], v)};
}

static Precise out_of_frame(const Precise axes[3], Precise v) {
    return precise_add_scaled(precise_add_scaled(precise_scale(axes[0], v.x), axes[1], v.y), axes[2], v.z);
}

// As in couple_sweep, it is the shrunk cylinder that hits or misses, and the distance is the whole one's.
Landing cylinder_land(const Couple *couple, Precise direction, ProbeHit *hit, double *distance) {
    const Precise *axes = couple->axes, *corners = couple->corners;
    Mover mover = {couple->shape->cylinder_radius * (1 - PROBE_SHRINK), couple->shape->half_height * (1 - PROBE_SHRINK),
                   into_frame(axes, direction)};
    Precise own[3] = {into_frame(axes, corners[0]), into_frame(axes, corners[1]), into_frame(axes, corners[2])};
    Touchdown first = land_on_triangle(&mover, own, couple->work);
    if (first.distance == INFINITY) return LANDING_MISSES;
    double closing = precise_dot(first.normal, mover.way), length = sqrt(precise_dot(first.normal, first.normal));
    if (!(closing > GRAZE * length)) return LANDING_GRAZES;
    double lost = PROBE_SHRINK / (1 - PROBE_SHRINK) * precise_dot(first.point, first.normal);
    *distance = fmax(first.distance - lost / closing, 0);
    *hit = (ProbeHit){.distance = (float)*distance,
                      .point = precise_add_scaled(out_of_frame(axes, first.point), direction, first.distance),
                      .normal = precise_round(precise_scale(out_of_frame(axes, first.normal), -1 / length))};
    return LANDING_HITS;
}
