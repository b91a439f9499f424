#include "clients/import/frames.h"

Quat frame_from_angles(const double angles[3]) {
    double cx = cos(angles[0] / 2), cy = cos(angles[1] / 2), cz = cos(angles[2] / 2);
    double sx = sin(angles[0] / 2), sy = sin(angles[1] / 2), sz = sin(angles[2] / 2);
    return (Quat){(float)(sx * cy * cz - cx * sy * sz), (float)(cx * sy * cz + sx * cy * sz),
                  (float)(cx * cy * sz - sx * sy * cz), (float)(cx * cy * cz + sx * sy * sz)};
}

Quat frame_from_axes(Vec3 x, Vec3 y) {
    x = vec_normalize(x);
    Vec3 z = vec_cross(x, y);
    if (vec_length(z) < 1e-3F)
        z = x.x < -0.999F ? vec_cross(x, (Vec3){0, 1, 0})
                          : quat_rotate(quat_normalize((Quat){0, -x.z, x.y, 1 + x.x}), (Vec3){0, 0, 1});
    z = vec_normalize(z);
    y = vec_cross(z, x);
    // Each row is the quaternion times one of its own parts, so the row of the largest part is the most exact.
    if (x.x + y.y + z.z > 0) return quat_normalize((Quat){y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z});
    if (x.x >= y.y && x.x >= z.z) return quat_normalize((Quat){1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y});
    if (y.y >= z.z) return quat_normalize((Quat){x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z});
    return quat_normalize((Quat){z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x});
}

bool gimbal_narrow(double *low, double *high) {
    static const double reach = 1.5;
    bool beyond = *low < -reach || *high > reach;
    *low = fmin(fmax(*low, -reach), reach);
    *high = fmin(fmax(*high, -reach), reach);
    return beyond;
}
