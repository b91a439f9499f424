// Which way is up.
#pragma once

#include "daemon/physics/physics.h"
#include "daemon/rigs/placement.h"

// m/s²: strengths are sized for the Earth, so that a rig is as strong wherever it is.
#define EARTH_GRAVITY 9.81F

// Against gravity, or +Y without any.
static inline Vec3 world_up(const World *world) {
    Vec3 up = vec_normalize(vec_negate(world_settings(world)->gravity));
    return vec_is_zero(up) ? (Vec3){0, 1, 0} : up;
}

// The shortest turn from +Y to that.
static inline Quat world_level(const World *world) {
    Vec3 gravity = world_settings(world)->gravity;
    return gravity.x == 0 && gravity.z == 0 && gravity.y <= 0 ? QUAT_IDENTITY
                                                              : quat_between((Vec3){0, 1, 0}, world_up(world));
}
