// Where a joint's axes stand, and the vectors that give their rates. The kernels and joint_state both measure by this.
#pragma once

#include "daemon/base/lanes/vectors.h"
#include "daemon/physics/joint/joint.h"

// Where a turn's rate has no bound, its divisor is kept above this.
#define LEAST_DIVISOR 0.05F

// One plus the cosine of the widest swing whose rates are exact: about 143°.
#define POLE_REACH 0.2F

// As in JointAxes.
typedef struct {
    Wide turns, first, last, radial;
} JointForm;

// Three turns or three slides.
typedef struct {
    WideVec axes[3];
    Wide positions[3];
} Measures;

typedef struct {
    WideVec x, y, z;
} WideBasis;

LANE_FUNCTION WideBasis basis_of(WideQuat frame) {
    WideVec x = wquat_x_axis(frame), z = wquat_z_axis(frame);
    return (WideBasis){x, wvec_cross(z, x), z};
}

// For a small whole number.
LANE_FUNCTION Mask wide_is(Wide x, int value) {
    return wide_less(wide_abs(x - (float)value), wide(0.5F));
}

LANE_FUNCTION WideVec basis_pick(const WideBasis *basis, Wide axis) {
    return wvec_pick(wide_is(axis, 0), basis->x, wvec_pick(wide_is(axis, 1), basis->y, basis->z));
}

LANE_FUNCTION void measures_pick(Mask mask, Measures *into, const Measures *from) {
    UNROLLED
    for (int i = 0; i < 3; i++) {
        into->axes[i] = wvec_pick(mask, from->axes[i], into->axes[i]);
        into->positions[i] = wide_pick(mask, from->positions[i], into->positions[i]);
    }
}

// Of all the angles a whole turn apart, the one nearest to what it was.
LANE_FUNCTION Wide nearest_angle(Wide angle, Wide before) {
    return angle + 2 * PI * wide_round((before - angle) * (0.5F / PI));
}

// The twist changes at the rate (x_a + x_b) · w / (1 + x_a · x_b). The swing is an angle s about a unit axis u: it
// grows at u · w, and u turns about x_a at (x_b × u) · w / sin s.
LANE_FUNCTION Measures measure_swing_twist(const WideBasis *a, WideQuat frame_b, WideQuat relative, Wide twist_before) {
    WideVec x_b = wquat_x_axis(frame_b), bend = wvec_cross(a->x, x_b);
    Wide cosine = wvec_dot(a->x, x_b), sine = wvec_length(bend), swing = wide_atan2(sine, cosine);
    Mask bent = wide_less(wide(1e-6F), sine);
    Wide per_sine = wide_reciprocal(sine);
    WideVec u = wvec_pick(bent, wvec_scale(bend, per_sine), a->y);
    Wide u_y = wvec_dot(u, a->y), u_z = wvec_dot(u, a->z);
    // Where the two X axes are nearly opposite, those rates have no bound, and the twist and u no meaning. So the axes
    // fade to b's own twist and two swings across it, which keeps the three apart.
    Wide trust = wide_min((1.0F + cosine) * (1 / POLE_REACH), wide(1));
    Wide stretch = wide_pick(bent, wide_max(swing * per_sine * trust, wide(1)), wide(1));
    WideVec across = wvec_scale(wvec_cross(x_b, u), stretch), aside = wvec_add_scaled(a->x, x_b, -cosine);
    return (Measures){
        {wvec_add_scaled(x_b, aside, trust / wide_max(1.0F + cosine, wide(POLE_REACH))),
         wvec_add_scaled(wvec_scale(u, u_y), across, -u_z), wvec_add_scaled(wvec_scale(u, u_z), across, u_y)},
        {nearest_angle(2.0F * wide_atan2(relative.v.x, relative.w), twist_before), swing * u_y, swing * u_z}};
}

// It turns about a's first axis p, then about the middle one m, then about b's last axis l. The spin is the sum of
// those three turns' rates along p, m and l, so the rates come from the basis that is dual to them.
SHARED_LANE_FUNCTION Measures measure_gimbal(const WideBasis *a, const WideBasis *b, const JointForm *form,
                                             const Wide before[3]) {
    WideVec p = basis_pick(a, form->first), l = basis_pick(b, form->last);
    WideVec l_on_a = basis_pick(a, form->last), p_on_b = basis_pick(b, form->first);
    WideVec m_on_a = wvec_cross(l_on_a, p), m_on_b = wvec_cross(l, p_on_b), m = wvec_cross(l, p);
    Wide cosine = wvec_length(m), per_cosine = 1.0F / wide_max(cosine, wide(LEAST_DIVISOR));
    m = wvec_pick(wide_less(wide(1e-6F), cosine), wvec_scale(m, wide_reciprocal(cosine)), m_on_a);
    // The middle axis is the frame's third one, or the opposite of that.
    Wide third = 3.0F - form->first - form->last;
    Wide sign = wide_pick(wide_positive(wvec_dot(m_on_a, basis_pick(a, third))), wide(1), wide(-1));

    Wide first = wide_atan2(-wvec_dot(l, m_on_a), wvec_dot(l, l_on_a));
    Wide middle = sign * wide_atan2(wvec_dot(l, p), cosine);
    Wide last = wide_atan2(-wvec_dot(p, m_on_b), wvec_dot(p, p_on_b));
    WideVec first_axis = wvec_scale(wvec_cross(m, l), per_cosine), last_axis = wvec_scale(wvec_cross(p, m), per_cosine);
    Measures turns;
    UNROLLED
    for (int i = 0; i < 3; i++) {
        Mask is_first = wide_is(form->first, i), is_last = wide_is(form->last, i);
        turns.axes[i] = wvec_pick(is_first, first_axis, wvec_pick(is_last, last_axis, wvec_scale(m, sign)));
        Wide outer = nearest_angle(wide_pick(is_first, first, last), before[i]);
        turns.positions[i] = wide_pick(wide_is(third, i), middle, outer);
    }
    return turns;
}

// Its rates are those about a's axes, which are the rotation vector's own where that is small.
SHARED_LANE_FUNCTION Measures measure_shortest(const WideBasis *a, WideQuat relative) {
    Wide sine = wvec_length(relative.v), angle = 2.0F * wide_atan2(sine, wide_abs(relative.w));
    Wide scale = wide_pick(wide_less(relative.w, wide(0)), -angle, angle) * wide_reciprocal(sine);
    return (Measures){{a->x, a->y, a->z}, {relative.v.x * scale, relative.v.y * scale, relative.v.z * scale}};
}

LANE_FUNCTION Measures measure_turns(WideQuat frame_a, WideQuat frame_b, const JointForm *form, const Wide before[3]) {
    WideBasis a = basis_of(frame_a);
    WideQuat relative = wquat_multiply(wquat_inverse(frame_a), frame_b);
    Measures turns = measure_swing_twist(&a, frame_b, relative, before[TURN_X]);
    Mask gimbal = wide_is(form->turns, TURNS_GIMBAL), shortest = wide_is(form->turns, TURNS_SHORTEST);
    if (mask_any(gimbal)) {
        WideBasis b = basis_of(frame_b);
        Measures other = measure_gimbal(&a, &b, form, before);
        measures_pick(gimbal, &turns, &other);
    }
    if (mask_any(shortest)) {
        Measures other = measure_shortest(&a, relative);
        measures_pick(shortest, &turns, &other);
    }
    return turns;
}

// `apart` runs from a's anchor to b's. The rates are of the two bodies' velocities at b's anchor.
LANE_FUNCTION Measures measure_slides(WideQuat frame_a, WideVec apart, const JointForm *form) {
    WideBasis a = basis_of(frame_a);
    Measures slides = {{a.x, a.y, a.z}, {wvec_dot(apart, a.x), wvec_dot(apart, a.y), wvec_dot(apart, a.z)}};
    Mask radial = wide_positive(form->radial);
    if (!mask_any(radial)) return slides;
    Wide length = wvec_length(apart);
    WideVec along = wvec_pick(wide_less(wide(1e-6F), length), wvec_scale(apart, wide_reciprocal(length)), a.x);
    slides.axes[0] = wvec_pick(radial, along, a.x);
    slides.positions[0] = wide_pick(radial, length, slides.positions[0]);
    return slides;
}

// How far a swing is from the edge of its ellipse, and which way that is.
typedef struct {
    Wide room, normal_y, normal_z;
} ConeEdge;

// With e = |(y scale_y, z scale_z)|, the edge is at e = 1, and to first order (1 - e) / |∇e| away.
LANE_FUNCTION ConeEdge cone_edge(Wide y, Wide z, Wide scale_y, Wide scale_z) {
    Wide along_y = y * scale_y, along_z = z * scale_z, share = wide_sqrt(along_y * along_y + along_z * along_z);
    Wide slope_y = along_y * scale_y, slope_z = along_z * scale_z;
    Wide per_slope = wide_reciprocal(wide_sqrt(slope_y * slope_y + slope_z * slope_z));
    Wide room = wide_pick(wide_positive(per_slope), (1.0F - share) * share * per_slope, wide(NO_LIMIT));
    return (ConeEdge){room, slope_y * per_slope, slope_z * per_slope};
}
