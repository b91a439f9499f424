// Rays against single shapes, in doubles, so that a far origin costs no precision.
#include "daemon/geometry/cast.h"

#include "daemon/geometry/hull.h"
#include "daemon/geometry/mesh.h"
#include "daemon/geometry/precise.h"

static bool hit_from_inside(Vec3 way_out, RayHit *hit) {
    *hit = (RayHit){.normal = way_out, .started_inside = true};
    return true;
}

// Where a line enters a ball about zero, or infinity. Working from the point nearest the centre keeps the squares
// small.
static double enter_ball(Precise origin, Precise direction, double radius) {
    double rate = precise_dot(direction, direction);
    if (rate == 0) return INFINITY;
    double nearest = -precise_dot(origin, direction) / rate;
    Precise miss = precise_add_scaled(origin, direction, nearest);
    double inside = radius * radius - precise_dot(miss, miss);
    return inside < 0 || nearest <= 0 ? INFINITY : fmax(nearest - sqrt(inside / rate), 0);
}

static Precise away_from_axis(Precise point, double half_height) {
    return (Precise){point.x, point.y - fmin(fmax(point.y, -half_height), half_height), point.z};
}

static bool cast_round(const Shape *shape, const Ray *ray, RayHit *hit) {
    Precise origin = ray->origin, direction = precise_from(ray->direction);
    double radius = shape->radius, half = shape->half_height;
    Precise away = away_from_axis(origin, half);
    double squared = precise_dot(away, away);
    if (squared < radius * radius)
        return hit_from_inside(squared > 0 ? precise_round(precise_normalize(away)) : (Vec3){1, 0, 0}, hit);

    double distance = enter_ball((Precise){origin.x, origin.y - half, origin.z}, direction, radius);
    if (half > 0) {
        distance = fmin(distance, enter_ball((Precise){origin.x, origin.y + half, origin.z}, direction, radius));
        double side = enter_ball((Precise){origin.x, 0, origin.z}, (Precise){direction.x, 0, direction.z}, radius);
        if (side < distance && fabs(origin.y + side * direction.y) <= half) distance = side;
    }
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

// The ray is inside from the last plane that it enters to the first that it leaves.
static bool cast_hull(const Hull *hull, const Ray *ray, RayHit *hit) {
    Precise direction = precise_from(ray->direction);
    double enter = -1, leave = INFINITY, highest = -INFINITY;
    uint32_t entered = 0, nearest = 0;
    for (uint32_t face = 0; face < hull->face_count; face++) {
        Precise normal = precise_from(hull->planes[face].normal);
        double height = precise_dot(normal, ray->origin) - hull->planes[face].offset;
        double descent = -precise_dot(normal, direction);
        if (height > 0 && descent <= 0) return false;
        if (height > highest) {
            highest = height;
            nearest = face;
        }
        if (descent < 0 && height / descent < leave) leave = height / descent;
        if (descent > 0 && height >= 0 && height / descent > enter) {
            enter = height / descent;
            entered = face;
        }
    }
    if (highest < 0) return hit_from_inside(hull->planes[nearest].normal, hit);
    if (enter < 0 || enter > leave || (float)enter > ray->max_distance) return false;
    *hit = (RayHit){.distance = (float)enter, .normal = hull->planes[entered].normal};
    return true;
}

bool ray_cast_shape(const Shape *shape, const Ray *ray, RayHit *hit) {
    if (shape->mesh) return mesh_ray_cast(shape->mesh, ray, hit);
    if (shape->type == SHAPE_CYLINDER) return cast_cylinder(shape, ray, hit);
    return shape->hull ? cast_hull(shape->hull, ray, hit) : cast_round(shape, ray, hit);
}
