// From the steering input to each wheel's angle.
#include "daemon/rigs/vehicle/parts.h"

// rad
#define MOST_STEER 1.5F

// What the vehicle turns about, in its own axes: on the line through its unsteered wheels, or else through its middle.
static Vec3 find_pivot(const Vehicle *vehicle) {
    Vec3 all = {0, 0, 0}, fixed = all;
    float fixed_count = 0;
    for (uint32_t i = 0; i < vehicle->wheels.count; i++) {
        const WheelSpec *spec = &vehicle->wheels.items[i].spec;
        all = vec_add_scaled(all, spec->position, 1 / (float)vehicle->wheels.count);
        if (spec->max_steer != 0) continue;
        fixed = vec_add(fixed, spec->position);
        fixed_count++;
    }
    Vec3 pivot = quat_unrotate(vehicle->spec.frame, all);
    if (fixed_count > 0) pivot.z = quat_unrotate(vehicle->spec.frame, fixed).z / fixed_count;
    return pivot;
}

// How far the vehicle slides toward the side that it is steered to: it may always be steered into a skid.
static float skid_angle(const World *world, const Vehicle *vehicle, float speed) {
    float sum = 0, count = 0;
    for (uint32_t i = 0; i < vehicle->wheels.count; i++) {
        const VehicleWheel *wheel = &vehicle->wheels.items[i];
        if (wheel->spec.max_steer != 0 || !vehicle_has_wheel_on(world, wheel)) continue;
        sum += wheel_reading(world, wheel->body).slip_across;
        count++;
    }
    float toward = vehicle->motion.steering < 0 ? -sum : sum;
    return toward > 0 && speed > 0 ? angle_of(toward / count, speed) : 0;
}

// A wheel at the distance L ahead of the pivot, turned by d, bends the path by tan d / L.
static float lock_at(const Vehicle *vehicle, float max_steer, float ahead, float speed, float skid) {
    float limit = vehicle->spec.cornering_limit;
    if (limit == 0 || ahead == 0) return max_steer;
    float most = angle_of(limit * fabsf(ahead), speed * speed) + skid;
    return float_clamp(max_steer, -most, most);
}

// The angle that aims the axle of a wheel to one side at the same point as that of one on the centre line.
static float ackermann_angle(float angle, Vec3 place) {
    if (place.z == 0) return angle;
    Bearing turn = bearing_of(angle);
    float aside = place.z < 0 ? -place.x : place.x, ahead = fabsf(place.z);
    return angle_of(ahead * turn.sine, ahead * turn.cosine - aside * turn.sine);
}

void steering_advance(const World *world, Vehicle *vehicle, float speed, float *angles) {
    float step = vehicle->spec.steer_rate / world_settings(world)->tick_rate, *steering = &vehicle->motion.steering;
    *steering = float_clamp(vehicle->input.steering, *steering - step, *steering + step);
    for (uint32_t i = 0; i < vehicle->wheels.count; i++) angles[i] = 0;
    if (*steering == 0) return;
    Vec3 pivot = find_pivot(vehicle);
    float skid = vehicle->spec.cornering_limit > 0 ? skid_angle(world, vehicle, speed) : 0;
    for (uint32_t i = 0; i < vehicle->wheels.count; i++) {
        const WheelSpec *spec = &vehicle->wheels.items[i].spec;
        if (spec->max_steer == 0) continue;
        Vec3 place = vec_sub(quat_unrotate(vehicle->spec.frame, spec->position), pivot);
        float angle = *steering * lock_at(vehicle, spec->max_steer, place.z, speed, skid);
        angle += vehicle->spec.ackermann * (ackermann_angle(angle, place) - angle);
        angles[i] = isfinite(angle) ? float_clamp(angle, -MOST_STEER, MOST_STEER) : 0;
    }
}
