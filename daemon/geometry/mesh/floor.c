// Walls that end level with a floor that belongs to another surface. Within one surface, gather.c sees to them.
#include "daemon/geometry/mesh/touch.h"

// The sine of the angle by which a wall may lean.
#define UPRIGHT 0.3F
// m: the floor is looked for this far in front of the wall.
#define STAND_OFF 0.001F

bool triangle_is_floor_of(const Triangle *triangle, Vec3 point, Vec3 normal) {
    if (fabsf(vec_dot(normal, triangle->plane.normal)) > UPRIGHT) return false;
    if (fabsf(plane_height(triangle->plane, point)) > FLOOR_REACH) return false;
    Prism prism = prism_of(triangle);
    return quad_greatest(plane_quad_heights(&prism.sides, vec_add_scaled(point, normal, STAND_OFF))) <= prism.rounding;
}

bool wall_ends_at_floor(const TriangleSource *source, Vec3 point, Vec3 normal, Plane floor) {
    float lean = vec_dot(normal, floor.normal), depth = float_max(-plane_height(floor, point), 0);
    Vec3 foot = vec_add_scaled(point, vec_add_scaled(floor.normal, normal, -lean), depth / (1 - lean * lean));
    return !surface_rises(source, foot, floor.normal, UPRIGHT, (Vec3){0, 0, 0});
}
