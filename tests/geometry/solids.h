// Random convex shapes, and slow, plain answers about them to check the fast ones against.
#pragma once

#include "daemon/geometry/precise.h"
#include "daemon/geometry/shape.h"
#include "tests/support/test.h"

// The first counts those that are made of points and a radius, and the second the cylinder too.
enum { CONVEX_TYPES = SHAPE_HULL + 1, SOLID_TYPES };

static inline ShapeType solid_type(int index) {
    return index < CONVEX_TYPES ? (ShapeType)index : SHAPE_CYLINDER;
}

#define EXPECT_VEC(value, right, tolerance) EXPECT_NEAR(vec_length(vec_sub(value, right)), 0, tolerance)

Vec3 solid_direction(Random *random);
Quat solid_rotation(Random *random);
Quat solid_turn(Vec3 axis, float radians);

// About a metre across. Hulls are rocks, prisms, pyramids and plates, with their centroids off their origins.
// Cylinders are barrels, coins and rods.
Shape *solid_random(Random *random, ShapeType type);

// A box, built as a hull.
Shape *solid_box_hull(Vec3 half_extents);

// The gap between two shapes' shadows on a line.
double solid_separation_along(const Placed *a, const Placed *b, Precise direction);

// Their distance, or minus their depth: the best of every axis that their vertices, edges and faces can make.
// With a cylinder, directions are searched as well, and a depth may come out too great.
double solid_separation(const Placed *a, const Placed *b, Precise *direction);

// Negative inside.
double solid_height(const Placed *solid, Vec3 point);
