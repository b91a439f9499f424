// Rays against single shapes, in doubles, so that a far origin costs no precision.
#include "daemon/geometry/cast.h"

#include "daemon/geometry/duo.h"
#include "daemon/geometry/hull.h"
#include "daemon/geometry/mesh.h"
#include "daemon/geometry/precise.h"

static bool hit_from_inside(Vec3 way_out, RayHit *hit) {
    *hit = (RayHit){.normal = way_out, .started_inside = true};
    return true;
}

// Where a line enters a ball about zero, or infinity. Working from the point nearest the centre keeps the squares
// small.
static inline double enter_ball(Precise origin, Precise direction, double radius) {
    double rate = precise_dot(direction, direction);
    if (rate == 0) return INFINITY;
    double nearest = -precise_dot(origin, direction) / rate;
    Precise miss = precise_add_scaled(origin, direction, nearest);
    double inside = radius * radius - precise_dot(miss, miss);
    if (inside < 0 || nearest <= 0) return INFINITY;
    double entry = nearest - sqrt(inside / rate);
    return entry > 0 ? entry : 0;
}

static double clamp_size(double value, double limit) {
    value = value < limit ? value : limit;
    return value > -limit ? value : -limit;
}

static Precise away_from_axis(Precise point, double half_height) {
    return (Precise){point.x, point.y - clamp_size(point.y, half_height), point.z};
}

// A capsule is the balls along its axis. The ray can enter only by the ball that is nearest to where it comes into the
// endless cylinder around them.
static bool cast_round(const Shape *shape, const Ray *ray, RayHit *hit) {
    Precise origin = ray->origin, direction = precise_from(ray->direction);
    double radius = shape->radius, half = shape->half_height;
    Precise away = away_from_axis(origin, half);
    double squared = precise_dot(away, away);
    if (squared < radius * radius)
        return hit_from_inside(squared > 0 ? precise_round(precise_normalize(away)) : (Vec3){1, 0, 0}, hit);

    double distance = INFINITY;
    if (half > 0 && origin.x * origin.x + origin.z * origin.z > radius * radius) {
        distance = enter_ball((Precise){origin.x, 0, origin.z}, (Precise){direction.x, 0, direction.z}, radius);
        if (isinf(distance)) return false;
        double level = origin.y + distance * direction.y;
        if (fabs(level) > half) distance = INFINITY;
        away.y = origin.y - clamp_size(level, half);
    }
    if (isinf(distance)) distance = enter_ball(away, direction, radius);
    if (isinf(distance) || (float)distance > ray->max_distance) return false;
    away = away_from_axis(precise_add_scaled(origin, direction, distance), half);
    *hit = (RayHit){.distance = (float)distance, .normal = precise_round(precise_normalize(away))};
    return true;
}

static Vec3 out_through_side(Precise point) {
    if (point.x == 0 && point.z == 0) return (Vec3){1, 0, 0};
    return precise_round(precise_normalize((Precise){point.x, 0, point.z}));
}

// The ray enters by the cap that it starts beyond, or else by the side.
static bool cast_cylinder(const Shape *shape, const Ray *ray, RayHit *hit) {
    Precise origin = ray->origin, direction = precise_from(ray->direction);
    double radius = shape->cylinder_radius, half = shape->half_height;
    double over_side = sqrt(origin.x * origin.x + origin.z * origin.z) - radius, over_cap = fabs(origin.y) - half;
    Vec3 normal = {0, origin.y < 0 ? -1.0F : 1.0F, 0};
    if (over_side < 0 && over_cap < 0)
        return hit_from_inside(over_cap > over_side ? normal : out_through_side(origin), hit);

    double descent = -normal.y * direction.y, distance = 0;
    if (over_cap >= 0 && descent <= 0) return false;
    if (over_cap >= 0) distance = over_cap / descent;
    Precise point = precise_add_scaled(origin, direction, distance);
    if (over_cap < 0 || point.x * point.x + point.z * point.z > radius * radius) {
        distance += enter_ball((Precise){point.x, 0, point.z}, (Precise){direction.x, 0, direction.z}, radius);
        if (isinf(distance)) return false;
        point = precise_add_scaled(origin, direction, distance);
        if (point.y * direction.y > half * fabs(direction.y)) return false;
        normal = out_through_side(point);
    }
    if ((float)distance > ray->max_distance) return false;
    *hit = (RayHit){.distance = (float)distance, .normal = normal};
    return true;
}

// The ray is inside a hull from the last plane that it enters to the first that it leaves. Each lane keeps its own.
typedef struct {
    Duo enter, leave;
    Duo entered; // the face
} Passage;

// A plane that the ray runs along counts as entered: at infinity from outside, and never from inside or within it.
static inline void pass_planes(Passage *passage, Duo height, Duo descent, Duo faces) {
    descent += 0; // not -0
    Duo distance = height / descent, far = {INFINITY, INFINITY};
    DuoInt leaves = descent < 0;
    Duo enter = duo_select(leaves, -far, distance);
    passage->entered = duo_select(enter > passage->enter, faces, passage->entered);
    passage->enter = duo_max(enter, passage->enter);
    passage->leave = duo_min(duo_select(leaves, distance, far), passage->leave);
}

static bool hull_holds(const Hull *hull, Precise point, RayHit *hit) {
    double highest = -INFINITY;
    uint32_t nearest = 0;
    for (uint32_t face = 0; face < hull->face_count; face++) {
        double height = precise_dot(precise_from(hull->planes[face].normal), point) - hull->planes[face].offset;
        if (height > highest) highest = height, nearest = face;
    }
    return highest < 0 && hit_from_inside(hull->planes[nearest].normal, hit);
}

static inline void pass_hull(Passage *passage, const Hull *hull, Precise origin, Precise direction) {
    const PlaneQuad *planes = hull->plane_quads, *end = planes + quads_for(hull->face_count);
    for (Duo faces = {0, 1}; planes < end; planes++) {
#pragma GCC unroll 2
        for (int half = 0; half < 2; half++, faces += 2) {
            Duo x = duo_widen(&planes->normal.x, half), y = duo_widen(&planes->normal.y, half);
            Duo z = duo_widen(&planes->normal.z, half), offset = duo_widen(&planes->offset, half);
            pass_planes(passage, x * origin.x + y * origin.y + z * origin.z - offset,
                        -(x * direction.x + y * direction.y + z * direction.z), faces);
        }
    }
}

// A box's faces are -X, +X, -Y, +Y, -Z, +Z.
static inline void pass_box(Passage *passage, Vec3 half, Precise origin, Precise direction) {
    const Duo sides = {-1, 1};
    pass_planes(passage, sides * origin.x - half.x, -sides * direction.x, (Duo){0, 1});
    pass_planes(passage, sides * origin.y - half.y, -sides * direction.y, (Duo){2, 3});
    pass_planes(passage, sides * origin.z - half.z, -sides * direction.z, (Duo){4, 5});
}

static bool cast_hull(const Shape *shape, const Ray *ray, RayHit *hit) {
    const Duo far = {INFINITY, INFINITY};
    Passage passage = {{-1, -1}, far, {0, 0}};
    if (shape->type == SHAPE_BOX)
        pass_box(&passage, shape->half_extents, ray->origin, precise_from(ray->direction));
    else
        pass_hull(&passage, shape->hull, ray->origin, precise_from(ray->direction));
    Duo enter = duo_max(passage.enter, duo_swap(passage.enter));
    double distance = enter[0], leave = duo_min(passage.leave, duo_swap(passage.leave))[0];
    if ((distance > leave) | (leave < 0) | (distance == INFINITY) | ((float)distance > ray->max_distance)) return false;
    if (distance < 0) return hull_holds(shape->hull, ray->origin, hit);
    // Of faces that tie, the first wins.
    Duo tied = duo_select(passage.enter == enter, passage.entered, far);
    int face = (int)duo_min(tied, duo_swap(tied))[0];
    *hit = (RayHit){.distance = (float)distance, .normal = shape->hull->planes[face].normal};
    return true;
}

bool ray_cast_shape(const Shape *shape, const Ray *ray, RayHit *hit) {
    if (shape->mesh) return mesh_ray_cast(shape->mesh, ray, hit);
    if (shape->type == SHAPE_CYLINDER) return cast_cylinder(shape, ray, hit);
    return shape->hull ? cast_hull(shape, ray, hit) : cast_round(shape, ray, hit);
}
