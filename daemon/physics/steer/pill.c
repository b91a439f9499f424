// The distance from an upright capsule to a piece, and sweeps by it.
#include "daemon/geometry/gjk.h"
#include "daemon/geometry/hull.h"
#include "daemon/geometry/probe/probe.h"
#include "daemon/physics/contact/contact.h"

enum { MOST_ADVANCES = 16 };

// A normal that leans less than this from the level is to the pill's side, and not to one of its caps.
#define LEVEL_SINE 1e-4F

// A normal that points behind a triangle by less than this is that of its edge, seen from the side.
#define BEHIND_SINE 1e-3F

// The segment that a pill is a rounding of.
typedef struct {
    Vec3 foot;
    float length, radius;
} Core;

static Core core_of(Pill pill, Vec3 place) {
    return (Core){{place.x, place.y + pill.radius, place.z}, float_max(pill.height - 2 * pill.radius, 0), pill.radius};
}

static Vec3 core_at(Core core, float height) {
    return (Vec3){core.foot.x, core.foot.y + height, core.foot.z};
}

static Clearance clearance_from(const Piece *piece, Core core, Vec3 on_core, Vec3 normal, float distance) {
    return (Clearance){piece, distance - core.radius, normal, vec_add_scaled(on_core, normal, -distance)};
}

// Triangles

// A triangle's edges, one to a lane and the last twice, as seen from the core's foot.
typedef struct {
    Vec3Quad from, run;
} Rim;

static Rim rim_of(const Piece *triangle, Vec3 foot) {
    Vec3 a = vec_sub(triangle->corners[0], foot), b = vec_sub(triangle->corners[1], foot);
    Vec3 c = vec_sub(triangle->corners[2], foot);
    Vec3Quad from = {{a.x, b.x, c.x, c.x}, {a.y, b.y, c.y, c.y}, {a.z, b.z, c.z, c.z}};
    Vec3Quad to = {{b.x, c.x, a.x, a.x}, {b.y, c.y, a.y, a.y}, {b.z, c.z, a.z, a.z}};
    return (Rim){from, {to.x - from.x, to.y - from.y, to.z - from.z}};
}

// Whether the core's point at this height is straight before or behind the triangle.
static bool is_over(const Rim *rim, Vec3 normal, float height) {
    Vec3Quad from = rim->from, run = rim->run;
    Quad outside = (normal.y * run.z - normal.z * run.y) * from.x +
                   (normal.z * run.x - normal.x * run.z) * (from.y - height) +
                   (normal.x * run.y - normal.y * run.x) * from.z;
    return quad_bits(outside > 0) == 0;
}

static Quad quad_within(Quad value, float most) {
    return quad_min(quad_max(value, quad_all(0)), quad_all(most));
}

// The share of each edge at which it is nearest the core: as seen from above, unless that is past one of its ends.
static Quad nearest_shares(const Rim *rim, float length) {
    Vec3Quad from = rim->from, run = rim->run;
    Quad along = -from.x * run.x - from.z * run.z, squared = run.x * run.x + run.z * run.z + 1e-30F;
    Quad share = quad_within(along / squared, 1), height = from.y + run.y * share, end = quad_within(height, length);
    Quad to_end = quad_within((along + (end - from.y) * run.y) / (squared + run.y * run.y), 1);
    return quad_select(height == end, share, to_end);
}

// These two return false if it is to the back of a triangle, and fill `out` all the same.
static bool measure_rim(const Piece *triangle, const Rim *rim, Core core, Clearance *out) {
    Quad share = nearest_shares(rim, core.length);
    Vec3Quad point = {rim->from.x + rim->run.x * share, rim->from.y + rim->run.y * share,
                      rim->from.z + rim->run.z * share};
    Quad height = quad_within(point.y, core.length), rise = height - point.y;
    Quad squared = point.x * point.x + rise * rise + point.z * point.z;
    int edge = squared[1] < squared[0];
    if (squared[2] < squared[edge]) edge = 2;
    float distance = sqrtf(squared[edge]);
    Vec3 normal = triangle->normal;
    if (distance > 1e-6F) normal = vec_scale((Vec3){-point.x[edge], rise[edge], -point.z[edge]}, 1 / distance);
    *out = clearance_from(triangle, core, core_at(core, height[edge]), normal, distance);
    return vec_dot(normal, triangle->normal) > -BEHIND_SINE;
}

static bool measure_triangle(const Piece *triangle, Core core, Clearance *out) {
    Vec3 normal = triangle->normal;
    float at_foot = vec_dot(normal, core.foot) - triangle->offset, at_head = at_foot + normal.y * core.length;
    float low = float_min(at_foot, at_head), high = float_max(at_foot, at_head);
    float lowest = normal.y < 0 ? core.length : 0, highest = core.length - lowest;
    Rim rim = rim_of(triangle, core.foot);
    if (!is_over(&rim, normal, low >= 0 ? lowest : high <= 0 ? highest : -at_foot / normal.y))
        return measure_rim(triangle, &rim, core, out);
    *out = high < 0 ? clearance_from(triangle, core, core_at(core, highest), vec_negate(normal), -high)
                    : clearance_from(triangle, core, core_at(core, lowest), normal, low);
    // A core that pierces it is on the side that its middle is on.
    return low + high >= 0;
}

// Convex shapes

static Clearance measure_deep(const Piece *piece, Core core) {
    float half = core.length / 2, reach = half + core.radius;
    Shape capsule = {.type = SHAPE_CAPSULE,
                     .radius = core.radius,
                     .half_height = half,
                     .bounds = {{-core.radius, -reach, -core.radius}, {core.radius, reach, core.radius}},
                     .inner_radius = core.radius,
                     .outer_radius = reach};
    int64_t work = INT64_MAX;
    Position middle = position_add(piece->origin, quat_rotate(piece->to_shape, core_at(core, half)));
    ProbeHit hit;
    if (!probe_overlap(&(Probe){&capsule, middle, piece->to_shape, NULL, &work}, true, piece->shape, &hit))
        return clearance_from(piece, core, core.foot, (Vec3){0, 1, 0}, 0);
    Vec3 normal = quat_unrotate(piece->to_shape, hit.normal);
    Vec3 on_core = core_at(core, fabsf(normal.y) < LEVEL_SINE ? half : normal.y < 0 ? core.length : 0);
    return clearance_from(piece, core, on_core, normal, core.radius - hit.depth);
}

// What a float cannot hold of the frame's origin goes into the core's ends, so a vast shape costs no precision.
static Clearance measure_convex(const Piece *piece, Core core) {
    Vec3 origin = precise_round(piece->origin), rest = position_sub(piece->origin, precise_from(origin));
    Vec3 up = quat_rotate(piece->to_shape, (Vec3){0, 1, 0}),
         foot = vec_add(rest, quat_rotate(piece->to_shape, core.foot));
    Cloud own = cloud_of_points((Vec3[]){foot, vec_add_scaled(foot, up, core.length)}, 2, 0);
    Cloud other = cloud_of_shape(piece->shape);
    Vec3 guess = vec_sub(piece->shape->centroid, vec_add(origin, foot));
    Nearest nearest = gjk_nearest(&own, (Pose){origin, QUAT_IDENTITY}, &other, guess);
    if (nearest.cores_overlap) return measure_deep(piece, core);
    Vec3 normal = vec_negate(quat_unrotate(piece->to_shape, nearest.normal));
    float height = normal.y < 0 ? core.length : 0;
    if (fabsf(normal.y) < LEVEL_SINE)
        height = float_clamp(vec_dot(vec_sub(vec_sub(nearest.on_a, origin), foot), up), 0, core.length);
    return clearance_from(piece, core, core_at(core, height), normal, nearest.distance);
}

// Any piece

static bool measure(const Piece *piece, Pill pill, Vec3 place, Clearance *out) {
    if (!piece->shape) return measure_triangle(piece, core_of(pill, place), out);
    *out = measure_convex(piece, core_of(pill, place));
    return true;
}

static Bounds bounds_of(Pill pill, Vec3 place) {
    return (Bounds){{place.x - pill.radius, place.y, place.z - pill.radius},
                    {place.x + pill.radius, place.y + pill.height, place.z + pill.radius}};
}

// The gap to a triangle is no less than this.
static float gap_to_plane(const Piece *triangle, Pill pill, Vec3 place) {
    Core core = core_of(pill, place);
    return vec_dot(triangle->normal, core.foot) + float_min(triangle->normal.y * core.length, 0) - triangle->offset -
           pill.radius;
}

bool piece_clearance(const Piece *piece, Pill pill, Vec3 place, float within, Clearance *clearance) {
    if (!bounds_overlap(piece->bounds, bounds_grow(bounds_of(pill, place), float_max(within, 0)))) return false;
    if (!piece->shape && gap_to_plane(piece, pill, place) > within) return false;
    return measure(piece, pill, place, clearance) && clearance->gap <= within;
}

bool piece_holds(const Piece *piece, Vec3 normal) {
    return vec_is_zero(piece->one_way) || vec_dot(piece->one_way, normal) >= ONE_WAY_COSINE;
}

Vec3 piece_face(const Piece *piece, Vec3 normal) {
    if (!piece->shape) return piece->normal;
    const Hull *hull = piece->shape->hull;
    if (!hull) return normal;
    uint32_t face = hull_face_toward(hull, quat_rotate(piece->to_shape, normal));
    return quat_unrotate(piece->to_shape, hull->planes[face].normal);
}

// Newton's method on the gap, which is convex along a straight way, and so is never overshot. It aims for a graze
// below the surface: a way that only skims the piece then comes to its closest and misses, and one that hits is taken
// back to where it touches. Returns `limit` unless the hit is sooner.
static float sweep_piece(const Piece *piece, Pill pill, Vec3 place, Vec3 way, float limit, Clearance *hit) {
    Clearance now;
    bool in_front = measure(piece, pill, place, &now);
    float surface = float_min(now.gap + PILL_GRAZE / 2, 0), share = 0, touch = 0;
    for (int advance = 0;; advance++) {
        float closing = -vec_dot(now.normal, way), gap = now.gap - surface;
        if (!(closing > 0)) return limit;
        touch = float_max(touch, share + gap / closing);
        if (touch >= limit) return limit;
        if ((advance > 0 && gap < -PILL_GRAZE / 2) || advance == MOST_ADVANCES) break;
        share += (gap + PILL_GRAZE) / closing;
        if (share > 1) return limit;
        in_front = measure(piece, pill, vec_add_scaled(place, way, share), &now);
    }
    if (!in_front || !piece_holds(piece, now.normal)) return limit;
    *hit = now;
    return touch;
}

float vicinity_sweep(const Vicinity *vicinity, uint32_t kinds, Pill pill, Vec3 place, Vec3 way, Clearance *hit) {
    Bounds path = bounds_union(bounds_of(pill, place), bounds_of(pill, vec_add(place, way)));
    float share = 1;
    for (const Piece *piece = vicinity->pieces; piece < vicinity->pieces + vicinity->count && share > 0; piece++) {
        if (!(piece->kind & kinds) || !bounds_overlap(piece->bounds, path)) continue;
        if (!piece->shape) {
            float gap = gap_to_plane(piece, pill, place), closing = float_max(-vec_dot(piece->normal, way), 0);
            if (gap - closing > -PILL_GRAZE || gap - closing * share > 0) continue;
        }
        share = sweep_piece(piece, pill, place, way, share, hit);
    }
    return share;
}
