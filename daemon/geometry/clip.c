#include "daemon/geometry/clip.h"

// The first point is chosen as if the patch leaned by this slope, which is more than a resting body wobbles.
#define TIE_SLOPE 3e-4F
// A later point must beat an earlier one by this factor.
#define CHALLENGE 1.05F

uint32_t polygon_clip(const Vec3 *points, uint32_t count, Plane plane, Vec3 *kept) {
    if (count == 0) return 0;
    // A segment has one side, where a polygon would go there and back.
    uint32_t kept_count = 0;
    Vec3 from = points[count == 2 ? 0 : count - 1];
    float from_height = plane_height(plane, from);
    // Rounding can make a polygon cross the plane more than twice, hence the test for room.
    for (uint32_t i = 0; i < count && kept_count <= count; i++) {
        Vec3 to = points[i];
        float to_height = plane_height(plane, to);
        if (from_height * to_height < 0)
            kept[kept_count++] = vec_add_scaled(from, vec_sub(to, from), from_height / (from_height - to_height));
        if (to_height <= 0 && kept_count <= count) kept[kept_count++] = to;
        from = to;
        from_height = to_height;
    }
    return kept_count;
}

static uint32_t deepest_point(const ManifoldPoint *points, uint32_t count, Vec3 normal) {
    // A lean that no side of an upright box is level with.
    Vec3 lean = vec_cross(normal, (Vec3){0.38F * TIE_SLOPE, 0.55F * TIE_SLOPE, 0.74F * TIE_SLOPE});
    uint32_t best = 0;
    float least = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        float height = points[i].separation + vec_dot(lean, points[i].position);
        best = height < least ? i : best;
        least = float_min(height, least);
    }
    return best;
}

typedef struct {
    uint32_t index;
    float to_beat;
} Choice;

static void choice_offer(Choice *choice, uint32_t index, float score) {
    if (score > choice->to_beat) *choice = (Choice){index, score * CHALLENGE};
}

static inline Choice farthest_from(const ManifoldPoint *points, uint32_t count, Vec3 normal, uint32_t start) {
    Choice far = {start, 0};
    for (uint32_t i = 0; i < count; i++)
        choice_offer(&far, i,
                     vec_length_squared(vec_cross(normal, vec_sub(points[i].position, points[start].position))));
    return far;
}

void manifold_reduce(Manifold *manifold, const ManifoldPoint *points, uint32_t count) {
    if (count <= MANIFOLD_POINTS) {
        // A loop of fixed length stays inline, where a plain one becomes a call.
        for (uint32_t i = 0; i < MANIFOLD_POINTS; i++)
            if (i < count) manifold->points[i] = points[i];
        manifold->count = count;
        return;
    }
    Vec3 normal = manifold->normal;
    uint32_t first = deepest_point(points, count, normal);
    Vec3 a = points[first].position;
    manifold->points[0] = points[first];
    manifold->count = 1;

    Choice far = farthest_from(points, count, normal, first);
    if (far.index == first) return;
    manifold->points[manifold->count++] = points[far.index];

    // Areas below this are rounding: the points are in a line.
    float least_area = 1e-5F * far.to_beat;
    Vec3 b = points[far.index].position, across = vec_cross(normal, vec_sub(b, a));
    Choice wide = {first, least_area};
    for (uint32_t i = 0; i < count; i++) choice_offer(&wide, i, fabsf(vec_dot(across, vec_sub(points[i].position, a))));
    if (wide.index == first) wide = farthest_from(points, count, normal, far.index);
    if (wide.index == first) return;
    manifold->points[manifold->count++] = points[wide.index];

    // The last point is the one that adds the most area outside a side of the triangle.
    Vec3 c = points[wide.index].position;
    Vec3 up = vec_dot(across, vec_sub(c, a)) > 0 ? normal : vec_negate(normal);
    Vec3 out_ab = vec_cross(vec_sub(b, a), up), out_bc = vec_cross(vec_sub(c, b), up);
    Vec3 out_ca = vec_cross(vec_sub(a, c), up);
    Choice last = {first, least_area};
    for (uint32_t i = 0; i < count; i++) {
        Vec3 from_a = vec_sub(points[i].position, a), from_b = vec_sub(points[i].position, b);
        float area = float_max(vec_dot(out_ab, from_a), float_max(vec_dot(out_bc, from_b), vec_dot(out_ca, from_a)));
        choice_offer(&last, i, area);
    }
    if (last.index != first) manifold->points[manifold->count++] = points[last.index];
}
