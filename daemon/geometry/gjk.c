#include "daemon/geometry/gjk.h"

#include "daemon/geometry/hull.h"
#include "daemon/geometry/precise.h"

// A rim is closed in on by halving, which takes more steps than finding a vertex does.
enum { MAX_ITERATIONS = 48, MAX_CURVED_ITERATIONS = 96 };

// The search ends when a new point comes nearer by less than this share of the distance.
#define PROGRESS 1e-7
// Cores nearer than this share of the simplex's size are touching, as far as floats can tell.
#define TOUCHING 1e-7

// A point of b - a. It is in doubles, so that long thin simplices still give true directions.
typedef struct {
    Precise point;
    Vec3 on_b;
    uint16_t key;
} Corner;

typedef struct {
    Corner corners[4];
    double weights[3]; // of the corners, at the point nearest the origin
    uint32_t count;
} Simplex;

// The part of a simplex that is nearest the origin.
typedef struct {
    Precise nearest;
    double weights[3];
    uint8_t corners[3], count;
} Feature;

Cloud cloud_of_shape(const Shape *shape) {
    if (shape->hull) return (Cloud){.many = shape->hull->vertex_quads, .count = shape->hull->vertex_count};
    float h = shape->half_height;
    return (Cloud){
        .few.y = {-h, h, h, h}, .count = h > 0 ? 2 : 1, .radius = shape->radius, .disc = shape->cylinder_radius};
}

static double feature_distance_squared(const Feature *feature) {
    return precise_dot(feature->nearest, feature->nearest);
}

static inline Feature nearest_on_side(const Corner *corners, uint8_t i, uint8_t j) {
    Precise a = corners[i].point, side = precise_sub(corners[j].point, a);
    double along = -precise_dot(a, side), length_squared = precise_dot(side, side);
    if (along <= 0) return (Feature){a, {1}, {i}, 1};
    if (along >= length_squared) return (Feature){corners[j].point, {1}, {j}, 1};
    double share = along / length_squared;
    return (Feature){precise_add_scaled(a, side, share), {1 - share, share}, {i, j}, 2};
}

// Corner k is the newest. It was added for being nearer, so the side without it need not be tried.
static inline Feature nearest_on_triangle(const Corner *corners, uint8_t i, uint8_t j, uint8_t k) {
    Precise c = corners[k].point, u = precise_sub(corners[i].point, c), v = precise_sub(corners[j].point, c);
    Precise normal = precise_cross(u, v), across = precise_cross(normal, c);
    double area = precise_dot(normal, normal), share_i = -precise_dot(across, v), share_j = precise_dot(across, u);
    if (share_i > 0 && share_j > 0 && share_i + share_j < area) {
        double scale = 1 / area;
        return (Feature){precise_scale(normal, precise_dot(normal, c) * scale),
                         {share_i * scale, share_j * scale, 1 - (share_i + share_j) * scale},
                         {i, j, k},
                         3};
    }
    Feature first = nearest_on_side(corners, i, k), second = nearest_on_side(corners, j, k);
    return feature_distance_squared(&first) <= feature_distance_squared(&second) ? first : second;
}

// Has no corners if the origin is inside.
static Feature nearest_on_tetrahedron(const Corner *corners) {
    Feature best = {0};
    Precise top = corners[3].point;
    for (uint8_t other = 0; other < 3; other++) {
        uint8_t i = other == 0 ? 1 : 0, j = other == 2 ? 1 : 2;
        Precise normal = precise_cross(precise_sub(corners[i].point, top), precise_sub(corners[j].point, top));
        if (precise_dot(normal, top) * precise_dot(normal, precise_sub(corners[other].point, top)) < 0) continue;
        Feature feature = nearest_on_triangle(corners, i, j, 3);
        if (!best.count || feature_distance_squared(&feature) < feature_distance_squared(&best)) best = feature;
    }
    return best;
}

__attribute__((always_inline)) static inline Feature nearest_feature(const Corner *corners, uint32_t count) {
    if (count == 2) return nearest_on_side(corners, 0, 1);
    return count == 3 ? nearest_on_triangle(corners, 0, 1, 2) : nearest_on_tetrahedron(corners);
}

// A feature's corners are in rising order, so none is overwritten before it is read.
static void simplex_keep(Simplex *simplex, const Feature *feature) {
    for (uint32_t i = 0; i < feature->count; i++) {
        simplex->corners[i] = simplex->corners[feature->corners[i]];
        simplex->weights[i] = feature->weights[i];
    }
    simplex->count = feature->count;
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
    Feature feature = {simplex->corners[0].point, {1}, {0}, 1};
    if (count == 3) feature = nearest_on_triangle(simplex->corners, 0, 1, 2);
    if (count > 1 && feature.count < 3) {
        Feature side = nearest_on_side(simplex->corners, 0, 1);
        if (feature_distance_squared(&side) < feature_distance_squared(&feature)) feature = side;
    }
    simplex_keep(simplex, &feature);
    return feature.nearest;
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
    Precise on_b = {0, 0, 0};
    for (uint32_t i = 0; i < simplex->count; i++)
        on_b = precise_add_scaled(on_b, precise_from(simplex->corners[i].on_b), simplex->weights[i]);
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
