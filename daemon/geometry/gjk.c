#include "daemon/geometry/gjk.h"

#include "daemon/geometry/hull.h"
#include "daemon/geometry/simplex.h"

// A rim is closed in on by halving, which takes more steps than finding a vertex does.
enum { MAX_ITERATIONS = 48, MAX_CURVED_ITERATIONS = 96 };

// The search ends when a new point comes nearer by less than this share of the distance.
#define PROGRESS 1e-7
// Cores nearer than this share of the simplex's size are touching, as far as floats can tell.
#define TOUCHING 1e-7

Cloud cloud_of_shape(const Shape *shape) {
    if (shape->hull) return (Cloud){.many = shape->hull->vertex_quads, .count = shape->hull->vertex_count};
    float h = shape->half_height;
    return (Cloud){
        .few.y = {-h, h, h, h}, .count = h > 0 ? 2 : 1, .radius = shape->radius, .disc = shape->cylinder_radius};
}

static bool simplex_has(const Simplex *simplex, uint32_t key) {
    bool found = false;
    for (uint32_t i = 0; i < simplex->count; i++) found |= simplex->corners[i].key == key;
    return found;
}

typedef struct {
    const Vec3Quad *a, *b;
    uint32_t count_a, count_b;
    Mat3 turn; // of a
    Precise position;
    float disc_a, disc_b;
} Difference;

_Static_assert(HULL_MAX_VERTICES <= 256, "a key holds an index in each byte");

static inline Corner corner_at(const Difference *difference, uint32_t i, uint32_t j) {
    Precise on_a = position_add(difference->position, mat_apply(difference->turn, quads_get(difference->a, i)));
    Vec3 on_b = quads_get(difference->b, j);
    return (Corner){precise_sub(precise_from(on_b), on_a), on_b, (uint16_t)(i << 8 | j)};
}

// The point of b - a that is farthest against a direction.
__attribute__((always_inline)) static inline Corner support(const Difference *difference, Vec3 direction) {
    uint32_t i = quads_support(difference->a, difference->count_a, mat_apply_transposed(difference->turn, direction));
    return corner_at(difference, i, quads_support(difference->b, difference->count_b, vec_negate(direction)));
}

// From a disc's centre to the point of its rim that is farthest along a direction.
static inline Precise toward_rim(double x, double z, float radius) {
    double length = sqrt(x * x + z * z), scale = length > 0 ? radius / length : 0;
    return (Precise){x * scale, 0, z * scale};
}

// The same with discs. Rounding a point of a rim to floats would turn the short chords that the search ends on.
static Corner curved_support(const Difference *difference, Precise direction) {
    Corner corner = support(difference, precise_round(direction));
    if (difference->disc_a > 0) {
        Precise x = precise_from(difference->turn.x), z = precise_from(difference->turn.z);
        Precise rim = toward_rim(precise_dot(x, direction), precise_dot(z, direction), difference->disc_a);
        corner.point = precise_add_scaled(precise_add_scaled(corner.point, x, -rim.x), z, -rim.z);
    }
    if (difference->disc_b > 0) {
        Precise rim = toward_rim(-direction.x, -direction.z, difference->disc_b);
        corner.point = precise_add(corner.point, rim);
        corner.on_b = vec_add(corner.on_b, precise_round(rim));
    }
    return corner;
}

// Returns the first simplex's point nearest the origin.
static inline Precise simplex_start(Simplex *simplex, const Difference *difference, const GjkMemory *memory,
                                    Vec3 guess) {
    uint32_t count = 0;
    for (; count < memory->count && count < 3; count++) {
        uint32_t i = memory->keys[count] >> 8, j = memory->keys[count] & 255;
        if (i >= difference->count_a || j >= difference->count_b) break;
        simplex->corners[count] = corner_at(difference, i, j);
    }
    if (count == 0) simplex->corners[0] = support(difference, guess);
    return simplex_settle(simplex, count);
}

// Moves the simplex to the part of b - a that is nearest the origin. False if that is at the origin.
__attribute__((always_inline)) static inline bool simplex_descend(Simplex *simplex, const Difference *difference,
                                                                  bool curved, Precise *nearest) {
    for (int iteration = 0; iteration < (curved ? MAX_CURVED_ITERATIONS : MAX_ITERATIONS); iteration++) {
        double squared = precise_dot(*nearest, *nearest);
        Precise first = simplex->corners[0].point;
        if (squared <= TOUCHING * TOUCHING * precise_dot(first, first)) return false;
        Corner corner = curved ? curved_support(difference, *nearest) : support(difference, precise_round(*nearest));
        if (!curved && simplex_has(simplex, corner.key)) break;
        if (precise_dot(*nearest, corner.point) >= squared * (1 - PROGRESS)) break;
        simplex->corners[simplex->count] = corner;
        Feature feature = nearest_feature(simplex->corners, simplex->count + 1);
        if (!feature.count) return false;
        if (feature_distance_squared(&feature) >= squared) break;
        simplex_keep(simplex, &feature);
        *nearest = feature.nearest;
    }
    return precise_dot(*nearest, *nearest) > 0;
}

static inline Nearest simplex_nearest(const Simplex *simplex, Precise nearest, const Cloud *a, const Cloud *b) {
    Precise on_b = simplex_on_b(simplex);
    double distance = sqrt(precise_dot(nearest, nearest));
    return (Nearest){.distance = (float)distance - a->radius - b->radius,
                     .normal = precise_round(precise_scale(nearest, 1 / distance)),
                     .on_a = precise_round(precise_sub(on_b, nearest)),
                     .on_b = precise_round(on_b)};
}

static inline Difference difference_of(const Cloud *a, Pose pose, const Cloud *b) {
    return (Difference){
        cloud_quads(a), cloud_quads(b), a->count, b->count, mat_from_quat(pose.rotation), precise_from(pose.position),
        a->disc,        b->disc};
}

// The points of a rim have no keys, so nothing is remembered.
__attribute__((noinline)) static Nearest curved_nearest(const Cloud *a, Pose pose, const Cloud *b, Vec3 guess) {
    Difference difference = difference_of(a, pose, b);
    Simplex simplex = {.corners = {curved_support(&difference, precise_from(guess))}, .weights = {1}, .count = 1};
    Precise nearest = simplex.corners[0].point;
    if (!simplex_descend(&simplex, &difference, true, &nearest)) return (Nearest){.cores_overlap = true};
    return simplex_nearest(&simplex, nearest, a, b);
}

Nearest gjk_nearest_again(const Cloud *a, Pose pose, const Cloud *b, Vec3 guess, GjkMemory *memory) {
    if (a->disc + b->disc > 0) return curved_nearest(a, pose, b, guess);
    Difference difference = difference_of(a, pose, b);
    Simplex simplex;
    Precise nearest = simplex_start(&simplex, &difference, memory, guess);
    *memory = (GjkMemory){0};
    if (!simplex_descend(&simplex, &difference, false, &nearest)) return (Nearest){.cores_overlap = true};

    memory->count = (uint16_t)simplex.count;
    for (uint32_t i = 0; i < simplex.count; i++) memory->keys[i] = simplex.corners[i].key;
    return simplex_nearest(&simplex, nearest, a, b);
}

Nearest gjk_nearest(const Cloud *a, Pose pose, const Cloud *b, Vec3 guess) {
    return gjk_nearest_again(a, pose, b, guess, &(GjkMemory){0});
}
