#include "clients/import/inertia.h"

#include <string.h>

// Shares of the sum of the principal moments. The daemon takes none below a ten millionth of the greatest.
static const double LEAST_SHARE = 1e-6, NEEDLE_SHARE = 1e-4;

// kg·m²: bounds on that sum, within the daemon's.
static const double LEAST_SUM = 1e-14, GREATEST_SUM = 1e23;

static void widen(Mat3 from, double to[3][3]) {
    Vec3 columns[] = {from.x, from.y, from.z};
    for (int i = 0; i < 3; i++) to[0][i] = columns[i].x, to[1][i] = columns[i].y, to[2][i] = columns[i].z;
}

Inertia inertia_of_shape(const Shape *shape) {
    ShapeMass unit = shape_mass(shape);
    Inertia inertia = {.mass = unit.volume, .centre = precise_from(shape->centroid)};
    widen(unit.inertia, inertia.moments);
    return inertia_with_mass(inertia, USUAL_DENSITY * unit.volume);
}

Inertia inertia_of_ball(double mass) {
    double radius = cbrt(mass / USUAL_DENSITY * 3 / (4 * M_PI)), moment = 0.4 * mass * radius * radius;
    return (Inertia){.mass = mass, .moments = {{moment, 0, 0}, {0, moment, 0}, {0, 0, moment}}};
}

Inertia inertia_with_mass(Inertia inertia, double mass) {
    for (int i = 0; i < 9; i++) inertia.moments[i / 3][i % 3] *= inertia.mass > 0 ? mass / inertia.mass : 0;
    inertia.mass = mass;
    return inertia;
}

Inertia inertia_moved(Inertia inertia, Pose pose) {
    double turn[3][3];
    widen(mat_from_quat(pose.rotation), turn);
    Inertia moved = {.mass = inertia.mass,
                     .centre = position_add(position_rotate(pose.rotation, inertia.centre), pose.position)};
    for (int i = 0; i < 9; i++)
        for (int k = 0; k < 9; k++)
            moved.moments[i / 3][i % 3] += turn[i / 3][k / 3] * inertia.moments[k / 3][k % 3] * turn[i % 3][k % 3];
    return moved;
}

// By the parallel axis theorem, the two centres add the moments of their reduced mass at the distance between them.
Inertia inertia_sum(Inertia a, Inertia b) {
    if (a.mass == 0 || b.mass == 0) return a.mass == 0 ? b : a;
    Precise apart = precise_sub(b.centre, a.centre);
    double mass = a.mass + b.mass, reduced = a.mass * b.mass / mass, way[] = {apart.x, apart.y, apart.z};
    Inertia sum = {.mass = mass, .centre = precise_add_scaled(a.centre, apart, b.mass / mass)};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            sum.moments[i][j] =
                a.moments[i][j] + b.moments[i][j] + reduced * ((i == j) * precise_dot(apart, apart) - way[i] * way[j]);
    return sum;
}

// Whether every principal moment is above `least`: the pivots of Gaussian elimination are then all positive.
static bool moments_exceed(const Inertia *inertia, double least) {
    double m[3][3];
    memcpy(m, inertia->moments, sizeof m);
    for (int i = 0; i < 3; i++) m[i][i] -= least;
    for (int pivot = 0; pivot < 3; pivot++) {
        if (!(m[pivot][pivot] > 0)) return false;
        for (int i = pivot + 1; i < 3; i++)
            for (int j = pivot + 1; j < 3; j++) m[i][j] -= m[i][pivot] * m[pivot][j] / m[pivot][pivot];
    }
    return true;
}

bool inertia_make_sound(Inertia *inertia) {
    double sum = inertia->moments[0][0] + inertia->moments[1][1] + inertia->moments[2][2];
    if (!(sum >= LEAST_SUM && sum <= GREATEST_SUM) || !moments_exceed(inertia, -NEEDLE_SHARE / 2 * sum)) return false;
    if (moments_exceed(inertia, LEAST_SHARE * sum)) return true;
    for (int i = 0; i < 3; i++) inertia->moments[i][i] += NEEDLE_SHARE * sum;
    return true;
}
