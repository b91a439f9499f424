// A pose in the world, whose position needs doubles.
#pragma once

#include "daemon/base/turn.h"

typedef struct {
    Position position;
    Quat rotation;
} Placement;

// A pose that is given in a frame, in the world.
static inline Placement placement_compose(Placement frame, Pose pose) {
    return (Placement){position_add(frame.position, quat_rotate(frame.rotation, pose.position)),
                       quat_normalize(quat_multiply(frame.rotation, pose.rotation))};
}

static inline Pose placement_within(Placement frame, Placement place) {
    return (Pose){quat_unrotate(frame.rotation, position_sub(place.position, frame.position)),
                  quat_normalize(quat_multiply(quat_inverse(frame.rotation), place.rotation))};
}

static inline Pose pose_inverse(Pose pose) {
    return (Pose){quat_unrotate(pose.rotation, vec_negate(pose.position)), quat_inverse(pose.rotation)};
}

static inline bool quat_equal(Quat a, Quat b) {
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

// The shortest turn from one rotation to another, in the frame that they are given in.
static inline Vec3 turn_toward(Quat from, Quat to) {
    return quat_equal(from, to) ? (Vec3){0, 0, 0} : quat_to_turn(quat_multiply(to, quat_inverse(from)));
}

// m or rad: a mix goes all of a way that is shorter than this. Rounding could keep it from ever arriving.
#define MIX_ARRIVAL 1e-5F

static inline Quat quat_mix(Quat from, Quat to, float share) {
    if (share >= 1) return to;
    Vec3 turn = turn_toward(from, to);
    if (vec_length(turn) < MIX_ARRIVAL) return to;
    return quat_normalize(quat_multiply(quat_from_turn(vec_scale(turn, share)), from));
}

static inline Position position_mix(Position from, Position to, float share) {
    Vec3 way = position_sub(to, from);
    return share >= 1 || vec_length(way) < MIX_ARRIVAL ? to : position_add(from, vec_scale(way, share));
}

static inline Placement placement_mix(Placement from, Placement to, float share) {
    return (Placement){position_mix(from.position, to.position, share), quat_mix(from.rotation, to.rotation, share)};
}

// The shortest turn from one direction to another. Neither need be of unit length.
static inline Quat quat_between(Vec3 from, Vec3 to) {
    from = vec_normalize(from);
    to = vec_normalize(to);
    float cosine = vec_dot(from, to);
    bool opposed = cosine < -0.999999F;
    Vec3 axis = opposed ? vec_perpendicular(from) : vec_cross(from, to);
    return quat_normalize((Quat){axis.x, axis.y, axis.z, opposed ? 0 : 1 + cosine});
}

// A sine and a cosine, without libm.
typedef struct {
    float sine, cosine;
} Bearing;

static inline Bearing bearing_of(float angle) {
    Quat doubled = quat_from_turn((Vec3){2 * angle, 0, 0});
    return (Bearing){doubled.x, doubled.w};
}

// atan2, without libm.
static inline float angle_of(float sine, float cosine) {
    float length = sqrtf(sine * sine + cosine * cosine);
    if (cosine >= 0) return quat_to_turn((Quat){sine, 0, 0, length + cosine}).x;
    return (sine < 0 ? -PI : PI) - quat_to_turn((Quat){sine, 0, 0, length - cosine}).x;
}
