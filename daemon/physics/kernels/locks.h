// Locked axes. To the solver a locked axis is a very heavy one, so that no constraint becomes singular. The little
// velocity that it gathers is taken away before each move.
#pragma once

#include "daemon/base/lanes/vectors.h"

// The share of its inverse mass that a body keeps along a locked axis.
#define LOCKED_SHARE 1e-5F

// 0 for each locked axis and 1 for each free one, from three LOCK_ bits held as a number.
LANE_FUNCTION WideVec free_axes(Wide locks) {
    Wide z = wide_pick(wide_less(locks, wide(4)), wide(0), wide(1)), rest = locks - 4.0F * z;
    Wide y = wide_pick(wide_less(rest, wide(2)), wide(0), wide(1));
    return (WideVec){1.0F - (rest - 2.0F * y), 1.0F - y, 1.0F - z};
}

// Eliminates the first axis where it is not free, as if a rigid constraint held it, and makes the second the first.
LANE_FUNCTION WideSymmetric hold_first_axis(WideSymmetric m, Wide is_free, Wide left) {
    Mask held = wide_less(is_free, wide(1));
    Wide k = wide_pick(held, wide_reciprocal(m.xx), wide(0));
    return (WideSymmetric){.xx = m.yy - k * m.xy * m.xy,
                           .xy = m.yz - k * m.xy * m.xz,
                           .yy = m.zz - k * m.xz * m.xz,
                           .xz = m.xy * is_free,
                           .yz = m.xz * is_free,
                           .zz = wide_pick(held, left, m.xx)};
}

// An inverse inertia under locks. `left` is what a locked axis keeps.
LANE_FUNCTION WideSymmetric hold_axes(WideSymmetric m, WideVec is_free, Wide left) {
    return hold_first_axis(hold_first_axis(hold_first_axis(m, is_free.x, left), is_free.y, left), is_free.z, left);
}
