#include "daemon/rigs/bulk.h"

static Mat3 mat_add(Mat3 a, Mat3 b) {
    return (Mat3){vec_add(a.x, b.x), vec_add(a.y, b.y), vec_add(a.z, b.z)};
}

static Mat3 turned_inertia(Mat3 inertia, Quat rotation) {
    Mat3 axes = mat_from_quat(rotation);
    return mat_multiply(mat_multiply(axes, inertia), mat_transpose(axes));
}

static Mat3 inertia_of_point(float mass, Vec3 r) {
    Vec3 m = vec_scale(r, mass);
    float whole = vec_dot(m, r);
    return (Mat3){vec_add_scaled((Vec3){whole, 0, 0}, r, -m.x), vec_add_scaled((Vec3){0, whole, 0}, r, -m.y),
                  vec_add_scaled((Vec3){0, 0, whole}, r, -m.z)};
}

// The inertia is scaled first, or its determinant might not fit in a float.
Vec3 bulk_spin_of(Mat3 inertia, Vec3 momentum) {
    float scale = 1 / (inertia.x.x + inertia.y.y + inertia.z.z);
    Vec3 x = vec_scale(inertia.x, scale), y = vec_scale(inertia.y, scale), z = vec_scale(inertia.z, scale);
    Mat3 adjugate = {vec_cross(y, z), vec_cross(z, x), vec_cross(x, y)};
    float determinant = vec_dot(x, adjugate.x);
    if (!(determinant > 1e-12F)) return (Vec3){0, 0, 0};
    return vec_scale(mat_apply_transposed(adjugate, vec_scale(momentum, scale)), 1 / determinant);
}

Bulk bulk_of_body(const World *world, BodyId id, Placement place, Vec3 velocity, Vec3 angular_velocity) {
    BodyProperties body = body_properties(world, id);
    return (Bulk){body.mass, position_add(place.position, quat_rotate(place.rotation, body.centre_of_mass)),
                  turned_inertia(body.inertia, place.rotation), velocity, angular_velocity};
}

Bulk bulk_join(const Bulk *parts, uint32_t count) {
    Bulk whole = {0};
    if (count == 0) return whole;
    for (uint32_t i = 0; i < count; i++) whole.mass += parts[i].mass;
    Vec3 offset = {0, 0, 0}, momentum = {0, 0, 0};
    for (uint32_t i = 0; i < count; i++) {
        float share = (float)(parts[i].mass / whole.mass);
        offset = vec_add_scaled(offset, position_sub(parts[i].centre, parts[0].centre), share);
        whole.velocity = vec_add_scaled(whole.velocity, parts[i].velocity, share);
    }
    whole.centre = position_add(parts[0].centre, offset);
    for (const Bulk *part = parts; part < parts + count; part++) {
        Vec3 arm = position_sub(part->centre, whole.centre), drift = vec_sub(part->velocity, whole.velocity);
        whole.inertia = mat_add(whole.inertia, mat_add(part->inertia, inertia_of_point((float)part->mass, arm)));
        momentum = vec_add(momentum, mat_apply(part->inertia, part->angular_velocity));
        momentum = vec_add_scaled(momentum, vec_cross(arm, drift), (float)part->mass);
    }
    whole.angular_velocity = bulk_spin_of(whole.inertia, momentum);
    return whole;
}
