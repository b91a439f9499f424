#include "daemon/geometry/cylinder.h"

enum { MOST_NEWTON_STEPS = 32 };

// An angle of less than this many radians is rounding.
#define LEAST_ANGLE 1e-6F

#define STRETCH_NONE ((Stretch){1, 0})

// A cap is level while its rim falls from its centre by no more than this share of its radius.
#define LEVEL_SLOPE 1e-4F
// m: however deep it is, one whose rim falls by more than this does not sit flat.
#define FLAT_FALL 5e-4F
// The sine of the tilt within which a cap may be balancing on its rim, rather than rolling on it.
#define BALANCING 0.05F
// Points on a rim are at least this cosine (35 degrees) apart.
#define CLOSEST_COSINE 0.82F

bool cylinder_sits_flat(Cylinder cylinder, Vec3 direction, float depth) {
    float slope = off_axis(direction);
    return slope * cylinder.radius <= float_min(float_max(depth / 2, LEVEL_SLOPE * cylinder.radius), FLAT_FALL);
}

// A square on the rim bears a load out to only 0.7 of the radius, except toward its corners. While the cap sits flat
// that is enough, and the square is fixed, since points that wander keep a stack swaying. As the far side lifts, one
// corner follows the tilt and its neighbours close in on it, until they bear a load at the very rim.
uint32_t cylinder_front(Cylinder cylinder, Vec3 direction, float depth, Vec3 points[4]) {
    bool flat = cylinder_sits_flat(cylinder, direction, depth);
    Vec3 tip = points[0] = cylinder_support(cylinder, flat ? (Vec3){0, direction.y, 0} : direction);
    if (fabsf(direction.y) < CAP_FACING) {
        points[1] = (Vec3){tip.x, -tip.y, tip.z};
        return 2;
    }
    float slope = off_axis(direction), cosine = 0, sine = 1;
    if (!flat && depth > 0 && slope < BALANCING) {
        float pressed = depth / (2 * slope * cylinder.radius);
        cosine = float_clamp(1 - pressed * pressed, 0, CLOSEST_COSINE);
        sine = sqrtf(1 - cosine * cosine);
    }
    points[1] = (Vec3){tip.x * cosine - tip.z * sine, tip.y, tip.z * cosine + tip.x * sine};
    points[2] = (Vec3){-tip.x, tip.y, -tip.z};
    points[3] = (Vec3){tip.x * cosine + tip.z * sine, tip.y, tip.z * cosine - tip.x * sine};
    return 4;
}

Standoff cylinder_to_point(Cylinder cylinder, Vec3 point) {
    Standoff side = cylinder_side_to_point(cylinder, point);
    Standoff cap = {{0, copysignf(1, point.y), 0}, point, fabsf(point.y) - cylinder.half_height};
    if (side.separation <= 0 || cap.separation <= 0) return side.separation > cap.separation ? side : cap;
    Vec3 way = vec_add_scaled(vec_scale(side.normal, side.separation), cap.normal, cap.separation);
    float distance = vec_length(way);
    return (Standoff){vec_scale(way, 1 / distance), point, distance};
}

LineView line_view(Cylinder cylinder, Vec3 point, Vec3 along) {
    float sine = off_axis(along);
    if (sine <= LEAST_ANGLE) {
        Vec3 across = away_from_axis(point);
        return (LineView){cylinder, across, {across.z, 0, -across.x}, off_axis(point), 0, 0, 1};
    }
    Vec3 across = {along.z / sine, 0, -along.x / sine}, up = vec_cross(along, across);
    float x = vec_dot(across, point);
    return (LineView){cylinder,      x < 0 ? vec_negate(across) : across, up, fabsf(x), vec_dot(up, point), sine,
                      fabsf(along.y)};
}

Standoff line_view_side(const LineView *view, float side) {
    if (fabsf(view->y) > view->cylinder.half_height * view->sine) return STANDOFF_NONE;
    Vec3 point = vec_scale(view->across, view->x);
    point.y = view->sine > 0 ? view->y / view->sine : 0;
    return (Standoff){vec_scale(view->across, side), point, side * view->x - view->cylinder.radius};
}

// The normal (t, 1) of an ellipse with half axes a >= b passes through the point (x, y) where
//     f(t) = y t + (a^2 - b^2) t / sqrt(a^2 t^2 + b^2) - x
// is zero. For t >= 0 that is concave and starts at or below zero, so Newton's method climbs to its first root from
// any t below it, and never overshoots. Returns a negative number if there is no root.
static double ellipse_normal(double a, double b, double x, double y) {
    double focus = a * a - b * b, beyond = x - focus / a;
    if (y <= 0 && beyond >= 0) return -1;
    double t = beyond > 0 ? beyond / y : 0;
    for (int i = 0; i < MOST_NEWTON_STEPS; i++) {
        double scale = 1 / sqrt(a * a * t * t + b * b), slope = y + focus * b * b * scale * scale * scale;
        if (slope <= 0) return -1;
        double step = (x - t * (y + focus * scale)) / slope;
        t += step;
        if (step <= 1e-5 * t) break;
    }
    return t > 0 ? t : 0;
}

Standoff line_view_rim(const LineView *view, float end) {
    Cylinder cylinder = view->cylinder;
    double a = cylinder.radius, b = a * float_clamp(view->cosine, LEAST_ANGLE, 1);
    double y = end * view->y - cylinder.half_height * view->sine, t = ellipse_normal(a, b, view->x, y);
    if (t < 0) return STANDOFF_NONE;
    double reach = sqrt(a * a * t * t + b * b), scale = 1 / sqrt(1 + t * t);
    Vec3 up = vec_scale(view->up, end), across = view->across, ahead = {across.z, 0, -across.x};
    Vec3 normal = vec_add_scaled(vec_scale(across, (float)(t * scale)), up, (float)scale);
    Vec3 on_rim = vec_add_scaled(vec_scale(across, (float)(a * a * t / reach)), ahead,
                                 copysignf((float)(a * b / reach), vec_dot(ahead, up)));
    on_rim.y = end * cylinder.half_height;
    float separation = (float)((view->x * t + y - reach) * scale);
    return (Standoff){normal, vec_add_scaled(on_rim, normal, separation), separation};
}

Standoff line_view_nearest(const LineView *view) {
    Standoff side = line_view_side(view, 1);
    if (side.separation >= 0) return side;
    Standoff rim = line_view_rim(view, copysignf(1, view->y));
    return rim.separation > side.separation ? rim : side;
}

static Stretch stretch_around(float middle, float half) {
    return (Stretch){float_max(middle - half, 0), float_min(middle + half, 1)};
}

Stretch stretch_between_caps(Cylinder cylinder, Vec3 tail, Vec3 head) {
    float h = cylinder.half_height, rise = head.y - tail.y;
    if (float_min(tail.y, head.y) > h || float_max(tail.y, head.y) < -h) return STRETCH_NONE;
    if (float_max(fabsf(tail.y), fabsf(head.y)) <= h) return (Stretch){0, 1};
    float low = (-h - tail.y) / rise, high = (h - tail.y) / rise;
    return (Stretch){float_max(float_min(low, high), 0), float_min(float_max(low, high), 1)};
}

Stretch stretch_within_side(Cylinder cylinder, Vec3 tail, Vec3 head) {
    Vec3 run = vec_sub(head, tail);
    float squared = run.x * run.x + run.z * run.z;
    if (squared < 1e-20F) return off_axis(tail) <= cylinder.radius ? (Stretch){0, 1} : STRETCH_NONE;
    float middle = -(tail.x * run.x + tail.z * run.z) / squared;
    Vec3 nearest = vec_add_scaled(tail, run, middle);
    float room = cylinder.radius * cylinder.radius - (nearest.x * nearest.x + nearest.z * nearest.z);
    return room < 0 ? STRETCH_NONE : stretch_around(middle, sqrtf(room / squared));
}

bool cylinder_may_reach(Cylinder cylinder, Vec3 tail, Vec3 head, float distance) {
    Cylinder grown = {cylinder.radius + distance, cylinder.half_height + distance};
    Stretch between = stretch_between_caps(grown, tail, head);
    if (between.from > between.to) return false;
    Stretch within = stretch_within_side(grown, tail, head);
    return float_max(between.from, within.from) <= float_min(between.to, within.to);
}
