// Columns that both a world's image and an exported rig have. `DO` takes a member, its cell and its range.
#pragma once

#include "daemon/base/image.h"
#include "daemon/physics/physics.h"

// clang-format off
// Of WorldSettings.
#define SETTING_COLUMNS(DO) \
    DO(gravity, F32, WITHIN(1e4)), \
    DO(tick_rate, F32, RANGE(1, 1e4)), \
    DO(substeps, U32, RANGE(1, 64)), \
    DO(substep_boost, U32, RANGE(1, 8)), \
    DO(max_tree_joints, U32, RANGE(0, 1024)), \
    DO(sleep, BOOL, ANY_FLAG), \
    DO(sleep_speed, F32, RANGE(0, 100)), \
    DO(sleep_delay, F32, RANGE(0, 3600)), \
    DO(contact_hertz, F32, RANGE(1, 1e4)), \
    DO(contact_damping_ratio, F32, RANGE(0.1, 1000)), \
    DO(joint_hertz, F32, RANGE(1, 1e4)), \
    DO(joint_damping_ratio, F32, RANGE(0.1, 1000)), \
    DO(max_push_speed, F32, RANGE(0, 1000)), \
    DO(bounce_threshold, F32, RANGE(0, 1000)), \
    DO(max_speed, F32, RANGE(1, 1e5)), \
    DO(max_spin, F32, RANGE(1, 1e4)), \
    DO(recycle_distance, F32, RANGE(0, 0.02)), \
    DO(bounds, F32, WITHIN(1e7)), \
    DO(max_pairs, U32, RANGE(1, WORLD_MAX_PAIRS))

// Of BodyOptions, but for `steered`.
#define OPTION_COLUMNS(DO) \
    DO(gravity_scale, F32, WITHIN(1000)), \
    DO(translation_locks, U32, RANGE(0, LOCK_ALL)), \
    DO(rotation_locks, U32, RANGE(0, LOCK_ALL)), \
    DO(sleep_speed, F32, RANGE(-1, 100)), \
    DO(sleep_delay, F32, RANGE(-1, 3600)), \
    DO(never_sleep, BOOL, ANY_FLAG), \
    DO(ccd, BOOL, ANY_FLAG), \
    DO(ghost, BOOL, ANY_FLAG), \
    DO(contact_events, BOOL, ANY_FLAG), \
    DO(impact_threshold, F32, RANGE(0, 1e5)), \
    DO(solver_order, U32, ANY_NUMBER)
// clang-format on

#define DAMPING_COLUMNS(DO) DO(linear_damping, F32, RANGE(0, 1e4)), DO(angular_damping, F32, RANGE(0, 1e4))
