// The rotation of a body that looks at something.
#include "daemon/physics/body/follow.h"

// The sine of the angle within which two directions count as one.
#define PARALLEL 1e-4F

// Its +Z is `ahead`, and its +Y leans towards `up`, or towards `spare` if `up` is straight ahead or behind.
static Mat3 upright_axes(Vec3 ahead, Vec3 up, Vec3 spare) {
    Vec3 side = vec_cross(up, ahead);
    if (vec_length(side) < PARALLEL) side = vec_cross(spare, ahead);
    Vec3 top = vec_normalize(vec_cross(ahead, side));
    return (Mat3){vec_cross(top, ahead), top, ahead};
}

// Each case is the quaternion times four of its largest part, which is never near zero.
static Quat quat_from_axes(Mat3 m) {
    if (m.x.x + m.y.y + m.z.z > 0)
        return quat_normalize((Quat){m.y.z - m.z.y, m.z.x - m.x.z, m.x.y - m.y.x, 1 + m.x.x + m.y.y + m.z.z});
    if (m.x.x >= m.y.y && m.x.x >= m.z.z)
        return quat_normalize((Quat){1 + m.x.x - m.y.y - m.z.z, m.x.y + m.y.x, m.z.x + m.x.z, m.y.z - m.z.y});
    if (m.y.y >= m.z.z)
        return quat_normalize((Quat){m.x.y + m.y.x, 1 - m.x.x + m.y.y - m.z.z, m.y.z + m.z.y, m.z.x - m.x.z});
    return quat_normalize((Quat){m.z.x + m.x.z, m.y.z + m.z.y, 1 - m.x.x - m.y.y + m.z.z, m.x.y - m.y.x});
}

Quat look_rotation(Vec3 forward, Vec3 direction, Vec3 up) {
    Mat3 own = upright_axes(forward, (Vec3){0, 1, 0}, (Vec3){0, 0, 1});
    Mat3 wanted = upright_axes(direction, up, vec_perpendicular(up));
    return quat_from_axes(mat_multiply(wanted, mat_transpose(own)));
}
