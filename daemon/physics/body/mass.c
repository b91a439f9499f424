// Mass, centre of mass and inertia, from the colliders. The sums are in doubles, since sizes enter to the fifth power.
#include "daemon/physics/kernels/locks.h"
#include "daemon/physics/soft/hub.h"
#include "daemon/physics/world/world.h"

#include <float.h>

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

static bool has_substance(const Collider *collider) {
    return collider->enabled && !collider->sensor && (collider->channels & CHANNEL_PHYSICS);
}

// Its mass is 0 if none of the colliders that it sums has any volume.
static MassSum sum_colliders(const World *world, uint32_t body, bool all) {
    MassSum sum = {0};
    Position moment = {0, 0, 0};
    EACH_COLLIDER(index, world, body) {
        const Collider *collider = collider_at(world, index);
        if (!all && !has_substance(collider)) continue;
        double mass =
            (double)collider_detail(world, collider)->density * shape_mass(collider_shape(world, collider)).volume;
        Vec3 at = collider_centroid(world, collider);
        moment = (Position){moment.x + mass * at.x, moment.y + mass * at.y, moment.z + mass * at.z};
        sum.mass += mass;
    }
    if (sum.mass == 0) return sum;
    sum.centre = (Vec3){(float)(moment.x / sum.mass), (float)(moment.y / sum.mass), (float)(moment.z / sum.mass)};
    EACH_COLLIDER(index, world, body) {
        if (all || has_substance(collider_at(world, index))) add_inertia(&sum, world, collider_at(world, index));
    }
    return sum;
}

static void widen(Mat3 matrix, double wide[3][3]) {
    float narrow[3][3];
    memcpy(narrow, &matrix, sizeof narrow);
    for (int i = 0; i < 9; i++) wide[i / 3][i % 3] = narrow[i / 3][i % 3];
}

static MassSum sum_mass(const World *world, uint32_t body) {
    MassSum sum = sum_colliders(world, body, false);
    if (sum.mass == 0) sum = sum_colliders(world, body, true);
    if (sum.mass == 0) {
        sum.mass = BARE_MASS;
        for (int i = 0; i < 3; i++) sum.inertia[i][i] = 0.4 * BARE_MASS * BARE_RADIUS * BARE_RADIUS;
    }
    const BodyDetail *detail = detail_at(world, body);
    float given = body_is_hub(world, body) ? hub_mass(world, body) : detail->given_mass;
    if (given > 0) {
        for (int i = 0; i < 9; i++) sum.inertia[i / 3][i % 3] *= given / sum.mass;
        sum.mass = given;
    }
    if (detail->overrides == NONE) return sum;
    const MassOverrides *overrides = &world->overrides.items[detail->overrides];
    if (overrides->has_centre) sum.centre = overrides->centre;
    if (overrides->has_inertia) widen(overrides->inertia, sum.inertia);
    return sum;
}

void mass_override(World *world, uint32_t body, const MassOverrides *overrides) {
    uint32_t *index = &detail_at(world, body)->overrides;
    if (*index != NONE) slots_give_back(&world->override_slots, *index);
    *index = NONE;
    if (!overrides || (!overrides->has_centre && !overrides->has_inertia)) return;
    *index = slots_take(&world->override_slots);
    table_cover(&world->overrides, *index);
    world->overrides.items[*index] = *overrides;
}

MassOverrides body_mass_overrides(const World *world, BodyId id) {
    uint32_t index = detail_at(world, slot_of_id(id))->overrides;
    return index == NONE ? (MassOverrides){0} : world->overrides.items[index];
}

double body_kinetic_energy(const World *world, BodyId id) {
    if (body_is_hub(world, slot_of_id(id))) return hub_kinetic_energy(world, slot_of_id(id));
    const Body *body = body_at(world, slot_of_id(id));
    MassSum sum = sum_mass(world, slot_of_id(id));
    Vec3 local = quat_unrotate(body->attitude.rotation, body->velocity.angular);
    double spin[3] = {local.x, local.y, local.z}, twice = sum.mass * vec_length_squared(body->velocity.linear);
    for (int i = 0; i < 9; i++) twice += spin[i / 3] * sum.inertia[i / 3][i % 3] * spin[i % 3];
    return twice / 2;
}

MassProperties mass_of_body(const World *world, uint32_t body) {
    MassSum sum = sum_mass(world, body);
    // A mountain's inertia is more than a float can hold.
    float inertia[3][3];
    for (int i = 0; i < 9; i++) inertia[i / 3][i % 3] = (float)fmax(fmin(sum.inertia[i / 3][i % 3], FLT_MAX), -FLT_MAX);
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

const char *inertia_fault(Mat3 inertia) {
    double m[3][3];
    widen(inertia, m);
    double size = fabs(m[0][0]) + fabs(m[1][1]) + fabs(m[2][2]);
    for (int i = 0; i < 3; i++)
        if (fabs(m[i][(i + 1) % 3] - m[(i + 1) % 3][i]) > EVEN_TOLERANCE * size) return "it is not symmetric";
    diagonalize(m);
    if (!(m[0][0] > 0)) return "its principal moments are not all above zero";
    if (m[0][0] < 1e-20 || m[2][2] > 1e30) return "its principal moments are not all between 1e-20 and 1e30";
    return m[2][2] > 1e7 * m[0][0] ? "its principal moments differ by more than ten million times" : NULL;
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
    if (body_is_jointed(world, index)) assembly_review(world, index);
    Body *body = body_at(world, index);
    MassSum sum = sum_mass(world, index);
    body->centre = sum.centre;
    body_place(body, body->position, body->attitude.rotation);
    measure_extent(world, index);
    body->inertia = (BodyInertia){.principal = QUAT_IDENTITY};
    if (detail_at(world, index)->type != BODY_DYNAMIC) return;
    Quat principal = diagonalize(sum.inertia);
    double middle = sum.inertia[1][1];
    body->inertia = (BodyInertia){principal, (float)(1 / sum.mass), (float)(1 / middle),
                                  excess(middle, sum.inertia[0][0]), excess(middle, sum.inertia[2][2])};
}

Vec3 mass_spin_from(const Body *body, Vec3 angular_impulse) {
    const BodyInertia *inertia = &body->inertia;
    Mat3 axes = mat_from_quat(quat_multiply(body->attitude.rotation, inertia->principal));
    // The kernels' own arithmetic, in one lane.
    WideSymmetric uneven =
        wsym_add(wsym_outer(wvec(axes.x), inertia->excess_x), wsym_outer(wvec(axes.z), inertia->excess_z));
    uint32_t locks = (uint32_t)body->load.locks / 8;
    WideSymmetric inverse = hold_axes(wsym_add(wsym_diagonal(1), uneven), free_axes((float)locks), 0);
    WideVec spin = wvec_scale(wsym_apply(&inverse, wvec(angular_impulse)), inertia->inverse_moment);
    return (Vec3){spin.x, spin.y, spin.z};
}
