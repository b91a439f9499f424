// The first test of what may become brushes. Most fail it: they pass beside each other, or stay well apart.
#include "daemon/physics/kernels/soft_rows.h"
#include "daemon/physics/soft/cling.h"

// The ways for two things to be out of range: beyond either side of their plane, or past one of up to four ends.
enum { MISSES = 6 };

typedef struct {
    WideVec across;
    Mask misses[MISSES];
} Outlook;

// Whether a value is below minus the square root of `limit`.
LANE_FUNCTION Mask is_under(Wide value, Wide limit) {
    return wide_less(value * wide_abs(value), -limit);
}

// As approach_point_triangle. A weight's numerator is the distance from the opposite side, times that side's length,
// times the length of `across`. `range` and `slack` are squares.
LANE_FUNCTION Outlook look_at_face(const WideVec p[4], Wide range, Wide slack) {
    WideVec ab = wvec_sub(p[2], p[1]), ac = wvec_sub(p[3], p[1]), bc = wvec_sub(ac, ab), offset = wvec_sub(p[0], p[1]);
    WideVec across = wvec_cross(ab, ac), turned = wvec_cross(offset, across);
    Wide squared = wvec_dot(across, across), height = wvec_dot(offset, across), unit = slack * squared;
    Wide v = -wvec_dot(turned, ac), w = wvec_dot(turned, ab);
    return (Outlook){across,
                     {is_under(height, range * squared), is_under(-height, range * squared),
                      is_under(v, unit * wvec_dot(ac, ac)), is_under(w, unit * wvec_dot(ab, ab)),
                      is_under(squared - v - w, unit * wvec_dot(bc, bc)), mask_none()}};
}

// The same as approach_edges.
LANE_FUNCTION Outlook look_at_edges(const WideVec p[4], Wide range, Wide slack) {
    WideVec first = wvec_sub(p[1], p[0]), second = wvec_sub(p[3], p[2]), offset = wvec_sub(p[0], p[2]);
    WideVec across = wvec_cross(first, second), turned = wvec_cross(offset, across);
    Wide squared = wvec_dot(across, across), height = wvec_dot(offset, across), unit = slack * squared;
    Wide s = wvec_dot(turned, second), t = wvec_dot(turned, first);
    Wide past_s = unit * wvec_dot(second, second), past_t = unit * wvec_dot(first, first);
    return (Outlook){across,
                     {is_under(height, range * squared), is_under(-height, range * squared), is_under(s, past_s),
                      is_under(squared - s, past_s), is_under(t, past_t), is_under(squared - t, past_t)}};
}

// Edges that lie along each other have no plane to go by. This is whether all of the second is out of range of the
// first's line, on the side that `side` stands for.
LANE_FUNCTION Mask lies_aside(const WideVec p[4], Wide range, WideVec *side) {
    WideVec first = wvec_sub(p[1], p[0]);
    *side = wvec_cross(wvec_sub(p[2], p[0]), first);
    Wide squared = wvec_dot(*side, *side),
         least = wide_min(squared, wvec_dot(*side, wvec_cross(wvec_sub(p[3], p[0]), first)));
    return is_under(-least, range * squared * wvec_dot(first, first));
}

// A bit for each lane that misses in one and the same way, now and at the end of its plan.
LANE_FUNCTION uint32_t find_misses(const Sieve *sieve, uint32_t start, bool edges) {
    WideVec now[4], last[4];
    Wide rounding = wide(0);
    UNROLLED
    for (int i = 0; i < 4; i++) {
        bool is_second = i > edges;
        Wide columns[ROW_FLOATS];
        wide_gather(sieve->waypoints[is_second], sizeof(Waypoint), &sieve->particles[i][start], columns);
        now[i] = wvec_from(columns), last[i] = wvec_from(columns + 4);
        if (is_second) {
            rounding = wide_max(rounding, columns[3]);
        } else {
            now[i] = wvec_sub(now[i], wvec(sieve->offset)), last[i] = wvec_sub(last[i], wvec(sieve->offset));
        }
    }
    Wide range = wide(sieve->reach + sieve->margin), slack = wide(sieve->margin);
    if (!edges) slack += rounding * sieve->reach;
    range *= range, slack *= slack;
    Outlook before = edges ? look_at_edges(now, range, slack) : look_at_face(now, range, slack);
    Outlook after = edges ? look_at_edges(last, range, slack) : look_at_face(last, range, slack);
    Mask missed = mask_none();
    UNROLLED
    for (int i = 0; i < MISSES; i++) missed = mask_or(missed, mask_and(before.misses[i], after.misses[i]));
    missed = mask_and(missed, wide_positive(wvec_dot(before.across, after.across)));
    if (!edges) return mask_bits(missed);
    WideVec sides[2];
    Mask aside = mask_and(lies_aside(now, range, &sides[0]), lies_aside(last, range, &sides[1]));
    return mask_bits(mask_or(missed, mask_and(aside, wide_positive(wvec_dot(sides[0], sides[1])))));
}

uint32_t WITH_LANES(soft_sift)(const Sieve *sieve, uint16_t *kept) {
    uint32_t count = 0;
    for (uint32_t start = 0; start < sieve->count; start += LANES) {
        uint32_t missed =
            sieve->kind == BRUSH_EDGES ? find_misses(sieve, start, true) : find_misses(sieve, start, false);
        uint32_t lanes = sieve->count - start < LANES ? sieve->count - start : LANES;
        for (uint32_t bits = ~missed & ((1U << lanes) - 1); bits;) kept[count++] = (uint16_t)(start + bits_take(&bits));
    }
    return count;
}
