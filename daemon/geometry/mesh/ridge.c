// From which directions a surface's edges and vertices can be touched.
#include "daemon/geometry/mesh/touch.h"

// A triangle that comes this near a point passes through it.
#define SAME_PLACE 2e-4F

// Gentler ridges cannot snag, so it is not worth asking whether they are buried.
enum { SHARP_BEND = BEND_RIGHT_ANGLE / 3 };

Ridge ridge_of(const Triangle *triangle, const Prism *prism, uint32_t side) {
    float cosine = 1 - (float)triangle->bends[side] / BEND_RIGHT_ANGLE, sine = 1 - fabsf(cosine);
    float scale = 1 / sqrtf(cosine * cosine + sine * sine);
    return (Ridge){.triangle = triangle,
                   .tail = triangle->corners[side],
                   .head = triangle->corners[side == 2 ? 0 : side + 1],
                   .outward = quads_get(&prism->sides.normal, side),
                   .bend = triangle->bends[side],
                   .cosine = cosine * scale,
                   .sine = sine * scale};
}

static Vec3 neighbour_normal(const Ridge *ridge) {
    return vec_add_scaled(vec_scale(ridge->triangle->plane.normal, ridge->cosine), ridge->outward, ridge->sine);
}

// The two run along the edge in opposite directions, which settles the tie.
bool ridge_left_to_neighbour(const Ridge *ridge, Vec3 centroid) {
    Vec3 along = vec_sub(ridge->head, ridge->tail), offset = vec_sub(centroid, ridge->tail);
    if ((along.x != 0 ? along.x : along.y != 0 ? along.y : along.z) > 0) return false;
    float height = vec_dot(neighbour_normal(ridge), offset);
    return height > 0 && height * height > 1e-6F * vec_length_squared(offset);
}

bool ridge_admits(const Ridge *ridge, float tolerance, Vec3 *normal) {
    float up = vec_dot(*normal, ridge->triangle->plane.normal), out = vec_dot(*normal, ridge->outward);
    if (out <= 0) {
        *normal = ridge->triangle->plane.normal;
        return up > 0 && out >= -tolerance;
    }
    float beyond = out * ridge->cosine - up * ridge->sine;
    if (beyond <= 0) return true;
    *normal = neighbour_normal(ridge);
    return up * ridge->cosine + out * ridge->sine > 0 && beyond <= tolerance;
}

typedef struct {
    Bounds bounds;
    Vec3 point, normal;
    Vec3 facing;
    float slope;
    bool found;
} Rise;

static bool rises_to_a_corner(const Rise *rise, const Triangle *triangle) {
    for (int i = 0; i < 3; i++) {
        Vec3 way = vec_sub(triangle->corners[i], rise->point);
        float height = vec_dot(way, rise->normal);
        if (height > 1e-6F && height * height > rise->slope * rise->slope * vec_length_squared(way)) return true;
    }
    return false;
}

// The steepest way up may lie between two corners.
static bool rises_within(const Rise *rise, const Triangle *triangle, const Prism *prism) {
    Vec3 uphill = vec_add_scaled(rise->normal, triangle->plane.normal, -vec_dot(rise->normal, triangle->plane.normal));
    float slope = vec_length(uphill);
    if (slope <= rise->slope) return false;
    Vec3 ahead = vec_add_scaled(rise->point, uphill, 4 * SAME_PLACE / slope);
    return quad_greatest(plane_quad_heights(&prism->sides, ahead)) <= 0;
}

static void look_for_rise(void *context, const Triangle *triangle) {
    Rise *rise = context;
    if (!vec_is_zero(rise->facing) && vec_dot(rise->facing, triangle->plane.normal) < 0.1F) return;
    if (fabsf(plane_height(triangle->plane, rise->point)) > SAME_PLACE) return;
    Prism prism = prism_of(triangle);
    if (quad_greatest(plane_quad_heights(&prism.sides, rise->point)) > SAME_PLACE) return;
    if (!rises_to_a_corner(rise, triangle) && !rises_within(rise, triangle, &prism)) return;
    rise->found = true;
    rise->bounds = BOUNDS_EMPTY;
}

bool surface_rises(const TriangleSource *source, Vec3 point, Vec3 normal, float slope, Vec3 facing) {
    Rise rise = {bounds_grow((Bounds){point, point}, SAME_PLACE), point, normal, facing, slope, false};
    source->search(source, &rise.bounds, look_for_rise, &rise);
    return rise.found || (source->rises_beyond && source->rises_beyond(source->beyond, point, normal, slope, facing));
}

// A floor that a wall merely stands on looks away from the wall's lower edge, and does not bury it.
bool ridge_is_buried(const Ridge *ridge, const TriangleSource *source, Vec3 point, Vec3 normal) {
    if (ridge->bend < SHARP_BEND) return false;
    Vec3 middle = vec_add(ridge->triangle->plane.normal, ridge->outward);
    return surface_rises(source, point, normal, 2 * FLAT_ANGLE, middle);
}

bool ridge_peaks_at(const Ridge *ridge, const TriangleSource *source, Vec3 end, Vec3 normal, float tolerance) {
    Rise own = {.point = end, .normal = normal, .slope = tolerance};
    return !rises_to_a_corner(&own, ridge->triangle) && !surface_rises(source, end, normal, tolerance, (Vec3){0, 0, 0});
}
