#include "daemon/base/turn.h"

// Both functions halve an angle until a short series is exact for it.
#define SMALL_ANGLE 0.03

Quat quat_from_turn(Vec3 turn) {
    double length = sqrt((double)turn.x * turn.x + (double)turn.y * turn.y + (double)turn.z * turn.z);
    if (length == 0) return QUAT_IDENTITY;
    double angle = length / 2;
    int halvings = 0;
    while (angle > SMALL_ANGLE && angle < INFINITY) angle /= 2, halvings++;
    double squared = angle * angle;
    double sine = angle * (1 - squared / 6 * (1 - squared / 20 * (1 - squared / 42)));
    double cosine = 1 - squared / 2 * (1 - squared / 12 * (1 - squared / 30));
    for (; halvings > 0; halvings--) {
        double doubled = 2 * sine * cosine;
        cosine = cosine * cosine - sine * sine;
        sine = doubled;
    }
    double k = sine / length;
    return (Quat){(float)(turn.x * k), (float)(turn.y * k), (float)(turn.z * k), (float)cosine};
}

Vec3 quat_to_turn(Quat q) {
    double sine = sqrt((double)q.x * q.x + (double)q.y * q.y + (double)q.z * q.z), cosine = fabs((double)q.w);
    if (sine == 0) return (Vec3){0, 0, 0};
    // tan(a / 2) = sin a / (1 + cos a) = tan a / (1 + sqrt(1 + tan² a))
    double tangent = sine / (sqrt(sine * sine + cosine * cosine) + cosine), multiple = 4;
    for (; tangent > SMALL_ANGLE; multiple *= 2) tangent /= 1 + sqrt(1 + tangent * tangent);
    double squared = tangent * tangent;
    double angle = multiple * tangent * (1 - squared * (1.0 / 3 - squared * (1.0 / 5 - squared / 7)));
    return vec_scale((Vec3){q.x, q.y, q.z}, (float)((q.w < 0 ? -angle : angle) / sine));
}
