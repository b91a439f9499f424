// The simplex of a search for the distance between two convex shapes, a and b.
#pragma once

#include "daemon/geometry/precise.h"

#include <stdint.h>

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

static inline double feature_distance_squared(const Feature *feature) {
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
static inline Feature nearest_on_tetrahedron(const Corner *corners) {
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
static inline void simplex_keep(Simplex *simplex, const Feature *feature) {
    for (uint32_t i = 0; i < feature->count; i++) {
        simplex->corners[i] = simplex->corners[feature->corners[i]];
        simplex->weights[i] = feature->weights[i];
    }
    simplex->count = feature->count;
}

// For one to three corners that did not come in the search's order. Keeps the part nearest the origin, and returns its
// nearest point.
static inline Precise simplex_settle(Simplex *simplex, uint32_t count) {
    Feature feature = {simplex->corners[0].point, {1}, {0}, 1};
    if (count == 3) feature = nearest_on_triangle(simplex->corners, 0, 1, 2);
    if (count > 1 && feature.count < 3) {
        Feature side = nearest_on_side(simplex->corners, 0, 1);
        if (feature_distance_squared(&side) < feature_distance_squared(&feature)) feature = side;
    }
    simplex_keep(simplex, &feature);
    return feature.nearest;
}

// The point of b that the simplex's nearest point comes from.
static inline Precise simplex_on_b(const Simplex *simplex) {
    Precise on_b = {0, 0, 0};
    for (uint32_t i = 0; i < simplex->count; i++)
        on_b = precise_add_scaled(on_b, precise_from(simplex->corners[i].on_b), simplex->weights[i]);
    return on_b;
}
