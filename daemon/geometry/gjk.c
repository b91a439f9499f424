#include "daemon/geometry/gjk.h"

#include "daemon/geometry/hull.h"
#include "daemon/geometry/precise.h"

enum { MAX_ITERATIONS = 48 };

// The search ends when a new point comes nearer by less than this share of the distance.
#define PROGRESS 1e-7
// Cores nearer than this share of the simplex's size are touching, as far as floats can tell.
#define TOUCHING 1e-7

// A point of b - a. It is in doubles, so that long thin simplices still give true directions.
typedef struct {
    Precise point;
    Vec3 on_b;
    uint32_t key;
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
    return (Cloud){.few.y = {-h, h, h, h}, .count = h > 0 ? 2 : 1, .radius = shape->radius};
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

static Feature nearest_feature(const Corner *corners, uint32_t count) {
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

// The point of b - a that is farthest against a direction.
static inline Corner support(const Cloud *a, const Mat3 *turn, Vec3 position, const Cloud *b, Vec3 direction) {
    uint32_t i = quads_support(cloud_quads(a), a->count, mat_apply_transposed(*turn, direction));
    uint32_t j = quads_support(cloud_quads(b), b->count, vec_negate(direction));
    Precise on_a = position_add(precise_from(position), mat_apply(*turn, quads_get(cloud_quads(a), i)));
    Vec3 on_b = quads_get(cloud_quads(b), j);
    return (Corner){precise_sub(precise_from(on_b), on_a), on_b, i << 16 | j};
}

Nearest gjk_nearest(const Cloud *a, Pose pose, const Cloud *b, Vec3 guess) {
    Mat3 turn = mat_from_quat(pose.rotation);
    Simplex simplex;
    simplex.corners[0] = support(a, &turn, pose.position, b, guess);
    simplex.weights[0] = 1;
    simplex.count = 1;
    Precise nearest = simplex.corners[0].point;
    double squared = precise_dot(nearest, nearest);

    for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
        Precise corner_point = simplex.corners[0].point;
        if (squared <= TOUCHING * TOUCHING * precise_dot(corner_point, corner_point))
            return (Nearest){.cores_overlap = true};
        Corner corner = support(a, &turn, pose.position, b, precise_round(nearest));
        if (simplex_has(&simplex, corner.key) || precise_dot(nearest, corner.point) >= squared * (1 - PROGRESS)) break;
        simplex.corners[simplex.count] = corner;
        Feature feature = nearest_feature(simplex.corners, simplex.count + 1);
        if (!feature.count) return (Nearest){.cores_overlap = true};
        if (feature_distance_squared(&feature) >= squared) break;
        simplex_keep(&simplex, &feature);
        nearest = feature.nearest;
        squared = feature_distance_squared(&feature);
    }

    Precise on_b = {0, 0, 0};
    for (uint32_t i = 0; i < simplex.count; i++)
        on_b = precise_add_scaled(on_b, precise_from(simplex.corners[i].on_b), simplex.weights[i]);
    double distance = sqrt(squared);
    return (Nearest){.distance = (float)distance - a->radius - b->radius,
                     .normal = precise_round(precise_scale(nearest, 1 / distance)),
                     .on_a = precise_round(precise_sub(on_b, nearest)),
                     .on_b = precise_round(on_b)};
}
