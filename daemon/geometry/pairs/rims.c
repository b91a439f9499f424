// The rim of one cylinder against the rim of another.
#include "daemon/geometry/pairs/encounter.h"

enum { MOST_TURNS = 10, MOST_SLIDES = 16 };

// The share of the smaller radius by which overlapping shapes are held apart, to measure the way between them.
#define SLIDE_GAP 1e-3F

// A tangent stands for its rim within this share of the radius from where it touches.
#define ON_TANGENT 1e-4F

// Meets the tangent to the other's rim, at the point that faces `normal`. Returns whether the rim itself is met there.
static bool meet_tangent(const Encounter *encounter, Vec3 normal, Standoff *standoff) {
    Vec3 against = encounter_against(encounter, normal), outward = away_from_axis(against);
    Vec3 point = encounter_point(encounter, cylinder_support(encounter_other_cylinder(encounter), against));
    Vec3 along = mat_apply(encounter->turn, (Vec3){outward.z, 0, -outward.x});
    LineView view = line_view(encounter->cylinder, point, along);
    *standoff = line_view_nearest(&view);
    float tangent_separation = standoff->separation, slack = 4 * encounter->tolerance.rounding;
    if (tangent_separation == -INFINITY) *standoff = (Standoff){normal, point, 0};
    standoff->separation = encounter_separation(encounter, standoff->normal);
    return fabsf(tangent_separation - standoff->separation) <= slack &&
           fabsf(vec_dot(along, vec_sub(standoff->point, point))) <= ON_TANGENT * encounter->other.disc + slack;
}

// Each rim in turn is taken for its tangent, which has a closed form. That finds the best normal among those that keep
// one point of that rim, and so hardly disturbs what the other's turn found: near touching, a few turns are enough.
// Returns false if they do not settle.
static bool take_turns(Encounter *encounter, const Encounter *reverse, Vec3 normal) {
    for (int turn = 0; turn < MOST_TURNS; turn++) {
        Standoff way;
        bool met = turn % 2 ? meet_tangent(reverse, encounter_against(encounter, normal), &way)
                            : meet_tangent(encounter, normal, &way);
        if (turn % 2) way = encounter_reversed(encounter, way);
        if (met || way.separation > encounter->margin) {
            if (way.separation > encounter->best.separation) encounter->best = way;
            return true;
        }
        normal = way.normal;
    }
    return false;
}

// Slower but surer: moves the other just clear along a direction, and takes the way between them there as the next.
// Each move leaves the overlap less, and a shallow one is found in two or three.
static void slide_out(Encounter *encounter, Vec3 normal) {
    float rounding = encounter->tolerance.rounding, separation = encounter_separation(encounter, normal);
    float gap = SLIDE_GAP * float_min(encounter->cylinder.radius, encounter->other.disc) + 4 * rounding;
    for (int i = 0; i < MOST_SLIDES; i++) {
        Standoff way = encounter_nearest(encounter, vec_scale(normal, gap - separation), normal);
        if (way.separation <= 0) return;
        way.separation = encounter_separation(encounter, way.normal);
        bool arrived = way.separation <= separation + 4 * rounding;
        if ((arrived || i == MOST_SLIDES - 1) && way.separation > encounter->best.separation) encounter->best = way;
        if (arrived) return;
        normal = way.normal;
        separation = way.separation;
    }
}

void encounter_try_rims(Encounter *encounter, const Encounter *reverse, Standoff cap, float trusted) {
    Vec3 centre = encounter->pose.position;
    const Vec3 starts[3] = {vec_is_zero(vec_normalize(centre)) ? cap.normal : vec_normalize(centre), cap.normal,
                            away_from_axis(centre)};
    float tie = encounter->tolerance.tie, enough = float_max(trusted, cap.separation);
    for (int i = 0; i < 2; i++)
        if (take_turns(encounter, reverse, starts[i]) && encounter->best.separation >= enough) return;
    Standoff apart = encounter_nearest(encounter, (Vec3){0, 0, 0}, cap.normal);
    if (apart.separation > tie) encounter->best = apart;
    for (int i = 0; i < 3 && encounter->best.separation < enough; i++) slide_out(encounter, starts[i]);
}
