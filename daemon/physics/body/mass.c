// Mass, centre of mass and inertia, from the colliders. The sums are in doubles, since sizes enter to the fifth power.
#include "daemon/physics/world/world.h"

// Without any volume, a body weighs this many kilograms and turns like a solid ball of this radius.
#define BARE_MASS 1.0
#define BARE_RADIUS 0.5

// Moments this close count as equal, so that rounding does not make a cube precess.
#define EVEN_TOLERANCE 1e-5

// A ball has no corners for a fast spin to carry through a surface.
#define BALL_SPIN_SCALE 20.0F

enum { JACOBI_SWEEPS = 8 };

typedef struct {
    double mass;
    Vec3 centre;
    double inertia[3][3];
} MassSum;

static Vec3 collider_centroid(const World *world, const Collider *collider) {
    return pose_apply(collider->pose, collider_shape(world, collider)->centroid);
}

static void add_inertia(MassSum *sum, const World *world, const Collider *collider) {
    ShapeMass own = shape_mass(collider_shape(world, collider));
    Mat3 axes = mat_from_quat(collider->pose.rotation);
    Mat3 turned = mat_multiply(mat_multiply(axes, own.inertia), mat_transpose(axes));
    Vec3 offset = vec_sub(collider_centroid(world, collider), sum->centre);
    float about_centroid[3][3];
    memcpy(about_centroid, &turned, sizeof turned);
    double d[3] = {offset.x, offset.y, offset.z}, squared = d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) {
            double parallel_axis = own.volume * ((i == j ? squared : 0) - d[i] * d[j]);
            sum->inertia[i][j] += collider_detail(world, collider)->density * (about_centroid[i][j] + parallel_axis);
        }
    }
}

static MassSum sum_mass(const World *world, uint32_t body) {
    MassSum sum = {0};
    Position moment = {0, 0, 0};
    EACH_COLLIDER(index, world, body) {
        const Collider *collider = collider_at(world, index);
        double mass =
            (double)collider_detail(world, collider)->density * shape_mass(collider_shape(world, collider)).volume;
        Vec3 at = collider_centroid(world, collider);
        moment = (Position){moment.x + mass * at.x, moment.y + mass * at.y, moment.z + mass * at.z};
        sum.mass += mass;
    }
    if (sum.mass > 0) {
        sum.centre = (Vec3){(float)(moment.x / sum.mass), (float)(moment.y / sum.mass), (float)(moment.z / sum.mass)};
        EACH_COLLIDER(index, world, body) add_inertia(&sum, world, collider_at(world, index));
    } else {
        sum.mass = BARE_MASS;
        for (int i = 0; i < 3; i++) sum.inertia[i][i] = 0.4 * BARE_MASS * BARE_RADIUS * BARE_RADIUS;
    }
    double given = detail_at(world, body)->given_mass;
    if (given == 0) return sum;
    for (int i = 0; i < 9; i++) sum.inertia[i / 3][i % 3] *= given / sum.mass;
    sum.mass = given;
    return sum;
}

MassProperties mass_of_body(const World *world, uint32_t body) {
    MassSum sum = sum_mass(world, body);
    float inertia[3][3];
    for (int i = 0; i < 9; i++) inertia[i / 3][i % 3] = (float)sum.inertia[i / 3][i % 3];
    MassProperties properties = {.mass = (float)sum.mass, .centre = sum.centre};
    memcpy(&properties.inertia, inertia, sizeof inertia);
    return properties;
}

// Turns the axes about one of their own by the angle with this cosine and sine, and the matrix into the new axes.
static void turn_axes(double m[3][3], Quat *axes, int axis, double cosine, double sine) {
    int p = (axis + 1) % 3, q = (axis + 2) % 3;
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < 3; i++) {
            double *at_p = side ? &m[p][i] : &m[i][p], *at_q = side ? &m[q][i] : &m[i][q], old_p = *at_p;
            *at_p = cosine * old_p + sine * *at_q;
            *at_q = cosine * *at_q - sine * old_p;
        }
    }
    float half[3] = {0, 0, 0};
    half[axis] = (float)(sine / (1 + cosine));
    *axes = quat_normalize(quat_multiply(*axes, (Quat){half[0], half[1], half[2], 1}));
}

// Jacobi's method. It leaves the principal moments on the diagonal, in rising order, and returns their axes.
static Quat diagonalize(double m[3][3]) {
    Quat axes = QUAT_IDENTITY;
    for (int step = 0; step < 3 * JACOBI_SWEEPS; step++) {
        int axis = step % 3, p = (axis + 1) % 3, q = (axis + 2) % 3;
        if (fabs(m[p][q]) <= 1e-12 * (m[p][p] + m[q][q])) continue;
        double cotangent_of_double = (m[p][p] - m[q][q]) / (2 * m[p][q]), size = fabs(cotangent_of_double);
        double tangent = (cotangent_of_double < 0 ? -1 : 1) / (size + sqrt(size * size + 1));
        double cosine = 1 / sqrt(tangent * tangent + 1);
        turn_axes(m, &axes, axis, cosine, tangent * cosine);
    }
    // A quarter turn swaps two moments.
    if (m[0][0] > m[1][1]) turn_axes(m, &axes, 2, 0, 1);
    if (m[1][1] > m[2][2]) turn_axes(m, &axes, 0, 0, 1);
    if (m[0][0] > m[1][1]) turn_axes(m, &axes, 2, 0, 1);
    return axes;
}

static float excess(double middle, double other) {
    // Rounding can leave nothing of a needle's least moment.
    double ratio = other > 1e-7 * middle ? middle / other : 1e7;
    return fabs(ratio - 1) < EVEN_TOLERANCE ? 0 : (float)(ratio - 1);
}

static void measure_extent(const World *world, uint32_t index) {
    Body *body = body_at(world, index);
    body->reach = body->turn_reach = 0;
    body->thickness = INFINITY;
    EACH_COLLIDER(collider, world, index) {
        const Shape *shape = collider_shape(world, collider_at(world, collider));
        float offset = vec_length(vec_sub(collider_centroid(world, collider_at(world, collider)), body->centre));
        body->reach = float_max(body->reach, offset + shape->outer_radius);
        body->turn_reach = float_max(body->turn_reach, offset + (shape->outer_radius - shape->radius));
        body->thickness = float_min(body->thickness, shape->inner_radius);
    }
    body->attitude.spin_scale = body->turn_reach == 0 ? BALL_SPIN_SCALE : 1;
    if (body->first_collider == NONE) body->reach = (float)BARE_RADIUS;
}

void mass_update(World *world, uint32_t index) {
    Body *body = body_at(world, index);
    MassSum sum = sum_mass(world, index);
    body->centre = sum.centre;
    body_place(body, body->position, body->attitude.rotation);
    measure_extent(world, index);
    body->inertia = (BodyInertia){.principal = QUAT_IDENTITY};
    if (!body_is_dynamic(world, index)) return;
    Quat principal = diagonalize(sum.inertia);
    double middle = sum.inertia[1][1];
    body->inertia = (BodyInertia){principal, (float)(1 / sum.mass), (float)(1 / middle),
                                  excess(middle, sum.inertia[0][0]), excess(middle, sum.inertia[2][2])};
}

Vec3 mass_spin_from(const Body *body, Vec3 angular_impulse) {
    const BodyInertia *inertia = &body->inertia;
    Quat axes = quat_multiply(body->attitude.rotation, inertia->principal);
    Vec3 uneven = vec_multiply(quat_unrotate(axes, angular_impulse), (Vec3){inertia->excess_x, 0, inertia->excess_z});
    return vec_scale(vec_add(angular_impulse, quat_rotate(axes, uneven)), inertia->inverse_moment);
}
