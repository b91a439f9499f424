// From touches to a few manifolds.
#include "daemon/geometry/mesh/touch.h"

// The cosine of the angle, about 3 degrees, within which normals share a manifold.
#define SAME_NORMAL 0.9986F
// A manifold takes a face's normal, which is exact, unless an edge is deeper by this much.
#define FACE_BIAS 2e-4F
// The sine of the angle by which a wall may lean.
#define UPRIGHT 0.3F

static Plane plane_of(const Touch *touch) {
    return (Plane){touch->normal, vec_dot(touch->normal, touch->point)};
}

// A box that is 1 mm into the side of a step is also far below the step's top. But nothing behind a plane can be deeper
// in the shape than that plane is, so the touch on the side shows that the one on the top is false. Once the
// centroid is over the top, the way out is up.
static void drop_false_depths(Meeting *meeting) {
    Touch *touches = meeting->touches;
    float deepest = 0;
    for (uint32_t i = 0; i < meeting->touch_count; i++) deepest = float_min(deepest, touches[i].separation);
    if (deepest >= -meeting->shallow) return;

    float slack = meeting->shallow / 8;
    bool false_depth[MOST_TOUCHES] = {0};
    for (uint32_t j = 0; j < meeting->touch_count; j++) {
        Plane plane = plane_of(&touches[j]);
        if (plane_height(plane, meeting->centroid) < 0) continue;
        float bound = float_min(meeting_clearance(meeting, plane), touches[j].separation);
        bound = float_min(bound - slack, -meeting->shallow);
        for (uint32_t i = 0; i < meeting->touch_count && deepest < bound; i++)
            false_depth[i] |= touches[i].separation < bound && plane_height(plane, touches[i].point) < slack;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < meeting->touch_count; i++)
        if (!false_depth[i]) touches[kept++] = touches[i];
    meeting->touch_count = kept;
}

// Whether a touch is on a wall that ends level with the floor of another. A corner that is a little sunk in a floor
// meets such walls wherever the floor is made of solids side by side.
static bool is_under_floor(const Meeting *meeting, const Touch *touch, const Touch *floor) {
    float lean = vec_dot(touch->normal, floor->normal);
    if (fabsf(lean) > UPRIGHT || !floor->on_face) return false;
    float height = plane_height(plane_of(floor), touch->point);
    if (fabsf(height) > 2 * meeting->shallow || (height > FACE_BIAS && !touch->on_face)) return false;
    Vec3 up = vec_add_scaled(floor->normal, touch->normal, -lean);
    Vec3 foot = vec_add_scaled(touch->point, up, float_max(-height, 0) / (1 - lean * lean));
    return !surface_rises(meeting->source, foot, floor->normal, UPRIGHT, (Vec3){0, 0, 0});
}

static void drop_buried_walls(Meeting *meeting) {
    for (uint32_t i = meeting->touch_count; i-- > 0;) {
        for (uint32_t j = 0; j < meeting->touch_count; j++) {
            if (!is_under_floor(meeting, &meeting->touches[i], &meeting->touches[j])) continue;
            meeting->touches[i] = meeting->touches[--meeting->touch_count];
            break;
        }
    }
}

static uint32_t find_leader(const Meeting *meeting) {
    uint32_t leader = 0;
    float least = INFINITY;
    for (uint32_t i = 0; i < meeting->touch_count; i++) {
        float rank = meeting->touches[i].separation - FACE_BIAS * (float)meeting->touches[i].on_face;
        leader = rank < least ? i : leader;
        least = float_min(rank, least);
    }
    return leader;
}

static ManifoldPoint point_of(const Touch *touch) {
    return (ManifoldPoint){vec_add_scaled(touch->point, touch->normal, touch->separation / 2), touch->separation};
}

static bool has_near(const ManifoldPoint *points, uint32_t count, Vec3 position, float distance) {
    for (uint32_t i = 0; i < count; i++)
        if (vec_length_squared(vec_sub(points[i].position, position)) < distance * distance) return true;
    return false;
}

// Whether another point is deeper, and within 45 degrees of straight below.
static bool is_shadowed(const ManifoldPoint *points, uint32_t count, const ManifoldPoint *point, Vec3 normal) {
    for (uint32_t i = 0; i < count; i++) {
        float above = point->separation - points[i].separation;
        Vec3 aside = vec_cross(normal, vec_sub(point->position, points[i].position));
        if (above > 0 && vec_length_squared(aside) < above * above) return true;
    }
    return false;
}

// The top corners of a thin shape are near the surface too, and must not take the places of the bottom ones.
static uint32_t drop_shadowed(ManifoldPoint *points, uint32_t count, Vec3 normal) {
    for (uint32_t i = count; i-- > 0;)
        if (is_shadowed(points, count, &points[i], normal)) points[i] = points[--count];
    return count;
}

// Takes out the deepest touch, and those that share its normal.
static void take_manifold(Meeting *meeting, Manifold *manifold) {
    uint32_t first = find_leader(meeting), count = 1, left = 0;
    Touch leader = meeting->touches[first];
    ManifoldPoint points[MOST_TOUCHES];
    points[0] = point_of(&leader);
    for (uint32_t i = 0; i < meeting->touch_count; i++) {
        const Touch *touch = &meeting->touches[i];
        if (i == first) continue;
        if (vec_dot(touch->normal, leader.normal) < SAME_NORMAL || touch->material != leader.material) {
            meeting->touches[left++] = *touch;
            continue;
        }
        ManifoldPoint point = point_of(touch);
        if (!has_near(points, count, point.position, meeting->shallow / 2)) points[count++] = point;
    }
    meeting->touch_count = left;
    *manifold = (Manifold){.normal = vec_negate(leader.normal),
                           .triangle = leader.triangle,
                           .material = leader.material,
                           .on_face = leader.on_face};
    if (2 * meeting->placed->shape->inner_radius < meeting->margin - leader.separation)
        count = drop_shadowed(points, count, leader.normal);
    manifold_reduce(manifold, points, count);
}

uint32_t meeting_manifolds(Meeting *meeting, Manifold manifolds[MESH_MANIFOLDS]) {
    drop_false_depths(meeting);
    if (meeting->placed->shape->radius == 0) drop_buried_walls(meeting);
    uint32_t count = 0;
    while (meeting->touch_count && count < MESH_MANIFOLDS) take_manifold(meeting, &manifolds[count++]);
    meeting->touch_count = 0;
    return count;
}

// Makes room by keeping only what the manifolds would keep so far.
static void condense(Meeting *meeting) {
    Manifold manifolds[MESH_MANIFOLDS];
    uint32_t count = meeting_manifolds(meeting, manifolds);
    for (const Manifold *manifold = manifolds; manifold < manifolds + count; manifold++) {
        for (const ManifoldPoint *point = manifold->points; point < manifold->points + manifold->count; point++) {
            Vec3 on_surface = vec_add_scaled(point->position, manifold->normal, point->separation / 2);
            meeting->touches[meeting->touch_count++] =
                (Touch){on_surface,         vec_negate(manifold->normal), point->separation,
                        manifold->triangle, manifold->material,           manifold->on_face};
        }
    }
}

void meeting_add(Meeting *meeting, Touch touch) {
    if (meeting->touch_count == MOST_TOUCHES) condense(meeting);
    meeting->touches[meeting->touch_count++] = touch;
}
