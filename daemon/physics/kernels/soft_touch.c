// Particles against rigid bodies: finding each one's plane, and keeping it in front of that.
#include "daemon/geometry/hull.h"
#include "daemon/physics/kernels/soft_rows.h"
#include "daemon/physics/soft/touch.h"

// Each brings a particle at least half way to where it meets the solid, and leaves a plane that is safe to stop at.
enum { MOST_ADVANCES = 4 };

LANE_FUNCTION void store(float *lanes, Wide x) {
    memcpy(lanes, &x, sizeof x);
}

LANE_FUNCTION WideVec load_vec(const float parts[3][MOST_LANES], uint32_t at) {
    return (WideVec){wide_load(parts[0] + at), wide_load(parts[1] + at), wide_load(parts[2] + at)};
}

LANE_FUNCTION void store_vec(float parts[3][MOST_LANES], uint32_t at, WideVec v) {
    store(parts[0] + at, v.x), store(parts[1] + at, v.y), store(parts[2] + at, v.z);
}

// A mask's bits in a block's, where its first lane is `at`.
LANE_FUNCTION uint32_t bits_from(uint32_t at, Mask mask) {
    return mask_bits(mask) * (1U << at);
}

LANE_FUNCTION WideVec wide_motion_at(Motion motion, WideVec arm) {
    return wvec_add(wvec(motion.linear), wvec_cross(wvec(motion.angular), arm));
}

// Distances

// A point's height over a solid, which is negative inside, and the way in which that grows.
typedef struct {
    WideVec normal;
    Wide height;
} Slope;

LANE_FUNCTION Slope slope_pick(Mask mask, Slope a, Slope b) {
    return (Slope){wvec_pick(mask, a.normal, b.normal), wide_pick(mask, a.height, b.height)};
}

// `within` serves where the point is no way off.
LANE_FUNCTION Slope slope_away(WideVec offset, Slope within) {
    Wide length = wvec_length(offset);
    return slope_pick(wide_less(wide(1e-12F), length), (Slope){wvec_scale(offset, wide_reciprocal(length)), length},
                      within);
}

LANE_FUNCTION Slope slope_higher(Slope a, Slope b) {
    return slope_pick(wide_less(a.height, b.height), b, a);
}

LANE_FUNCTION Wide sign_of(Wide x) {
    return wide_pick(wide_less(x, wide(0)), wide(-1), wide(1));
}

LANE_FUNCTION Wide beyond(Wide x, float half) {
    return x - wide_clamp(x, wide(-half), wide(half));
}

LANE_FUNCTION Slope slope_of_box(Vec3 half, WideVec p) {
    Wide zero = wide(0);
    Slope x = {{sign_of(p.x), zero, zero}, wide_abs(p.x) - half.x};
    Slope y = {{zero, sign_of(p.y), zero}, wide_abs(p.y) - half.y};
    Slope z = {{zero, zero, sign_of(p.z)}, wide_abs(p.z) - half.z};
    return slope_away((WideVec){beyond(p.x, half.x), beyond(p.y, half.y), beyond(p.z, half.z)},
                      slope_higher(slope_higher(y, x), z));
}

LANE_FUNCTION Slope slope_of_cylinder(float radius, float half_height, WideVec p) {
    Wide zero = wide(0);
    Slope side = slope_away((WideVec){p.x, zero, p.z}, (Slope){{wide(1), zero, zero}, zero});
    side.height -= radius;
    Slope cap = {{zero, sign_of(p.y), zero}, wide_abs(p.y) - half_height};
    WideVec offset = wvec_scale(side.normal, wide_max(side.height, zero));
    offset.y = beyond(p.y, half_height);
    return slope_away(offset, slope_higher(cap, side));
}

// Beside an edge this is less than the distance, so the radius is mitred there and not rounded.
LANE_FUNCTION Slope slope_of_hull(const Hull *hull, WideVec p) {
    Slope best = {wvec_zero(), wide(-FAR_OFF)};
    for (const Plane *plane = hull->planes; plane < hull->planes + hull->face_count; plane++)
        best = slope_higher(best, (Slope){wvec(plane->normal), wvec_dot(wvec(plane->normal), p) - plane->offset});
    return best;
}

LANE_FUNCTION Wide height_over_face(const Triangle *triangle, WideVec p) {
    return wvec_dot(wvec(triangle->plane.normal), p) - triangle->plane.offset;
}

LANE_FUNCTION Slope slope_of_triangle(const Triangle *triangle, WideVec p) {
    Slope face = {wvec(triangle->plane.normal), height_over_face(triangle, p)};
    Mask outside = mask_none();
    WideVec nearest = wvec_zero();
    Wide least = wide(INFINITY);
    for (int i = 0; i < 3; i++) {
        Vec3 run = vec_sub(triangle->corners[(i + 1) % 3], triangle->corners[i]);
        WideVec offset = wvec_sub(p, wvec(triangle->corners[i]));
        outside = mask_or(outside, wide_positive(wvec_dot(offset, wvec(vec_cross(run, triangle->plane.normal)))));
        Wide along = wvec_dot(offset, wvec(run)) * (1 / float_max(vec_dot(run, run), 1e-30F));
        offset = wvec_add_scaled(offset, wvec(run), -wide_clamp(along, wide(0), wide(1)));
        Wide squared = wvec_dot(offset, offset);
        nearest = wvec_pick(wide_less(squared, least), offset, nearest);
        least = wide_min(squared, least);
    }
    return slope_pick(outside, slope_away(nearest, face), face);
}

SHARED_LANE_FUNCTION Slope slope_of(const Solid *solid, WideVec point) {
    if (solid->triangle) return slope_of_triangle(solid->triangle, point);
    const Shape *shape = solid->shape;
    Mat3 axes = mat_from_quat(solid->pose.rotation);
    WideVec x = wvec(axes.x), y = wvec(axes.y), z = wvec(axes.z), offset = wvec_sub(point, wvec(solid->pose.position));
    WideVec p = {wvec_dot(x, offset), wvec_dot(y, offset), wvec_dot(z, offset)};
    Slope slope;
    if (shape->type == SHAPE_BOX) {
        slope = slope_of_box(shape->half_extents, p);
    } else if (shape->type == SHAPE_HULL) {
        slope = slope_of_hull(shape->hull, p);
    } else if (shape->type == SHAPE_CYLINDER) {
        slope = slope_of_cylinder(shape->cylinder_radius, shape->half_height, p);
    } else {
        slope =
            slope_away((WideVec){p.x, beyond(p.y, shape->half_height), p.z}, (Slope){wvec((Vec3){1, 0, 0}), wide(0)});
        slope.height -= shape->radius;
    }
    WideVec n = slope.normal;
    return (Slope){wvec_add_scaled(wvec_add_scaled(wvec_scale(x, n.x), y, n.y), z, n.z), slope.height};
}

// Foresight

// A plane that touches the solid, and the heights over it of the two ends of a particle's way.
typedef struct {
    WideVec normal, point;
    Wide start, end;
} Tangent;

LANE_FUNCTION Tangent tangent_under(const Solid *solid, WideVec place, WideVec from, WideVec to) {
    Slope slope = slope_of(solid, place);
    return (Tangent){slope.normal, wvec_add_scaled(place, slope.normal, -slope.height),
                     slope.height + wvec_dot(slope.normal, wvec_sub(from, place)),
                     slope.height + wvec_dot(slope.normal, wvec_sub(to, place))};
}

LANE_FUNCTION Tangent tangent_pick(Mask mask, Tangent a, Tangent b) {
    return (Tangent){wvec_pick(mask, a.normal, b.normal), wvec_pick(mask, a.point, b.point),
                     wide_pick(mask, a.start, b.start), wide_pick(mask, a.end, b.end)};
}

// The plane under the end of the way serves if the way starts in front of it. Otherwise the particle is passing by,
// passing through or inside, and is advanced from its start to each plane in turn, until one lets it pass.
LANE_FUNCTION Tangent foresee(const Solid *solid, WideVec from, WideVec to, float radius, float slack) {
    Tangent last = tangent_under(solid, to, from, to);
    Mask doubtful = wide_less(last.start, wide(radius - slack));
    if (!mask_any(doubtful)) return last;
    Tangent best = tangent_under(solid, from, from, to);
    Mask going = mask_and(doubtful, wide_less(wide(radius), best.start));
    for (int i = 0; i < MOST_ADVANCES; i++) {
        going = mask_and(going, wide_less(best.end, wide(radius)));
        if (!mask_any(going)) break;
        Wide share = wide_clamp((best.start - radius) * wide_reciprocal(best.start - best.end), wide(0), wide(1));
        Tangent next = tangent_under(solid, wvec_add_scaled(from, wvec_sub(to, from), share), from, to);
        going = mask_and(going, wide_less(wide(radius - slack), next.start));
        best = tangent_pick(going, next, best);
    }
    return tangent_pick(doubtful, best, last);
}

static uint32_t sight(const Contacts *contacts, const Solid *solid, uint32_t first, float within, Sighting *sightings) {
    float radius = contacts->soft->material.radius, slack = contacts_slack(contacts);
    uint32_t near = 0;
    for (uint32_t at = 0; at < MOST_LANES; at += LANES) {
        WideParticle p = particles_read(contacts->soft, first + at);
        // Its way as the solid sees it, at its last pose.
        WideVec from = wvec_add(p.position, wide_motion_at(solid->way, wvec_sub(p.position, wvec(solid->centre))));
        WideVec to = wvec_add(wvec_add_scaled(p.position, p.velocity, wide(contacts->seconds)), wvec(contacts->fall));
        Tangent plane = foresee(solid, from, to, radius, slack);
        Mask real = wide_positive(p.mass);
        if (solid->triangle) real = mask_and(real, wide_less(wide(-slack), height_over_face(solid->triangle, from)));
        Wide least = wide_pick(real, wide_min(plane.start, plane.end), wide(FAR_OFF));
        Wide share = (plane.start - radius) / wide_max(plane.start - plane.end, wide(radius));
        Wide order = wide_pick(wide_less(least, wide(radius)), share, least + 1.0F);
        WideVec n = plane.normal, point = plane.point;
        wide_write(sightings + at, (Wide[ROW_FLOATS]){n.x, n.y, n.z, least, point.x, point.y, point.z, order});
        near |= bits_from(at, wide_less(least, wide(within)));
    }
    return near;
}

static void lay(const Contacts *contacts, const Target *target, const Sighting *sightings, PlaneBlock *block) {
    float radius = contacts->soft->material.radius, rate = 1 / contacts->seconds;
    block->used = block->pressed = 0;
    for (uint32_t at = 0; at < MOST_LANES; at += LANES) {
        WideParticle p = particles_read(contacts->soft, block->first + at);
        Wide columns[ROW_FLOATS];
        wide_read(sightings + at, columns);
        WideVec normal = wvec_from(columns), point = wvec_from(columns + 4),
                arm = wvec_sub(point, wvec(target->centre));
        WideVec way = wide_motion_at(target->way, arm), velocity = wvec_scale(way, wide(rate));
        Wide rise = wvec_dot(normal, way), level = wvec_dot(normal, point) + radius - rise;
        Wide gap = wvec_dot(normal, p.position) - level;
        Mask used = wide_less(columns[3], wide(radius + target->margin));
        if (!vec_is_zero(target->one_way)) {
            Mask held = wide_less(wide(ONE_WAY_COSINE), wvec_dot(normal, wvec(target->one_way)));
            used = mask_and(used, mask_and(held, wide_less(wide(-radius), gap)));
        }
        // The plane starts no higher than the particle, and makes up for that no faster than it may.
        Wide sunk = wide_min(gap, wide(0));
        store(block->level + at, wide_pick(used, level + sunk, wide(-FAR_OFF)));
        store(block->rise + at, rise + wide_min(-sunk, wide(EASING_SPEED * contacts->seconds)));
        store(block->approach + at, wvec_dot(normal, wvec_sub(velocity, p.velocity)));
        store_vec(block->normal, at, normal);
        store_vec(block->arm, at, arm);
        store_vec(block->velocity, at, wvec_add(velocity, wvec(target->belt)));
        store_vec(block->impulse, at, wvec_zero());
        block->used |= bits_from(at, used);
    }
}

static uint32_t press(const SoftRun *run, const Soft *soft, PlaneBlock *block, const Proxy *proxy,
                      float impulses[3][MOST_LANES]) {
    float time = substep_end_share(run);
    Motion shift = proxy ? proxy_ahead(proxy, run->substep) : (Motion){0};
    uint32_t pressed = 0;
    for (uint32_t at = 0; at < MOST_LANES; at += LANES) {
        if ((block->used >> at & ((1U << LANES) - 1)) == 0) continue;
        WideParticle p = particles_read(soft, block->first + at);
        WideVec normal = load_vec(block->normal, at);
        Wide gap = wvec_dot(normal, p.position) - (wide_load(block->level + at) + wide_load(block->rise + at) * time);
        if (proxy) gap -= wvec_dot(normal, wide_motion_at(shift, load_vec(block->arm, at)));
        Wide push = -(gap * run->inverse_substep + wvec_dot(normal, p.velocity));
        Mask touching = mask_and(wide_positive(push), wide_positive(p.inverse_mass));
        if (!mask_any(touching)) continue;

        WideVec slip = wvec_sub(p.velocity, load_vec(block->velocity, at));
        if (proxy) slip = wvec_sub(slip, wide_motion_at(proxy->velocity, load_vec(block->arm, at)));
        slip = wvec_add_scaled(slip, normal, -wvec_dot(slip, normal));
        Wide speed = wvec_length(slip), share = wide_load(block->friction + at) * push * wide_reciprocal(speed);
        share = wide_pick(wide_less(wide_load(block->static_friction + at) * push, speed), share, wide(1));
        WideVec change = wvec_add_scaled(wvec_scale(normal, push), slip, -share);
        WideVec impulse = wvec_scale(change, p.mass), total = load_vec(block->impulse, at);
        p.velocity = wvec_pick(touching, wvec_add(p.velocity, change), p.velocity);
        particles_write(soft, block->first + at, &p);
        store_vec(block->impulse, at, wvec_pick(touching, wvec_add(total, impulse), total));
        if (proxy) store_vec(impulses, at, impulse);
        pressed |= bits_from(at, touching);
    }
    block->pressed |= pressed;
    return pressed;
}

const TouchKernels WITH_LANES(touch_kernels) = {sight, lay, press};
