// Two cylinders. Every pair of their features has a closed form but rim against rim, which is searched for.
#include "daemon/geometry/pairs/encounter.h"

// A cap that hangs over another's rim is cut as a polygon of this many sides, which is within 2% of its radius.
enum { CAP_SIDES = 16, MOST_SLIDES = 16 };
#define CAP_STEP_COSINE 0.92387953F
#define CAP_STEP_SINE 0.38268343F

// The share of the smaller radius by which overlapping shapes are held apart, to measure the way between them.
#define SLIDE_GAP 1e-3F

// Lays the other's side or cap on one of the cylinder's caps. True if that makes a manifold.
static bool settle_on_cap(const Encounter *encounter, Vec3 toward, float separation) {
    Vec3 normal = {0, copysignf(1, toward.y), 0}, against = encounter_against(encounter, normal), front[4];
    Outline outline;
    outline.count = cylinder_front((Cylinder){encounter->other.disc, encounter->other.few.y[1]}, against, front);
    outline.normal = (Vec3){0, 0, 0};
    bool overhangs = false;
    for (uint32_t i = 0; i < outline.count; i++) {
        outline.points[i] = encounter_point(encounter, front[i]);
        overhangs |= off_axis(outline.points[i]) > encounter->cylinder.radius + encounter->tolerance.tie;
    }
    if (outline.count == 4 && overhangs) {
        Vec3 corner = front[0];
        float way = copysignf(1, corner.y), sine = way * CAP_STEP_SINE;
        outline.normal = vec_scale(encounter->turn.y, way);
        for (outline.count = 0; outline.count < CAP_SIDES; outline.count++) {
            outline.points[outline.count] = encounter_point(encounter, corner);
            corner = (Vec3){corner.x * CAP_STEP_COSINE + corner.z * sine, corner.y,
                            corner.z * CAP_STEP_COSINE - corner.x * sine};
        }
    }
    return encounter_settle_cap(encounter, &outline, normal, separation);
}

// Moves the other just clear along a direction, and takes the way between them there as the next. Each turn leaves the
// overlap less, and a shallow one is found in two or three.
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

// `cap` is the best cap of either, which does not face the other shape, or is deep in it.
static void try_rims(Encounter *encounter, Standoff cap, float trusted) {
    Standoff apart = encounter_nearest(encounter, (Vec3){0, 0, 0}, cap.normal);
    if (apart.separation > encounter->tolerance.tie) {
        encounter->best = apart;
        return;
    }
    const Vec3 starts[3] = {cap.normal, vec_normalize(encounter->pose.position),
                            away_from_axis(encounter->pose.position)};
    for (int i = 0; i < 3 && encounter->best.separation < float_max(trusted, cap.separation); i++)
        if (!vec_is_zero(starts[i])) slide_out(encounter, starts[i]);
}

// A standoff as the other cylinder found it.
static Standoff standoff_reversed(const Encounter *encounter, Standoff standoff) {
    if (standoff.separation == -INFINITY) return standoff;
    Vec3 on_other = vec_add_scaled(standoff.point, standoff.normal, -standoff.separation);
    return (Standoff){vec_negate(mat_apply(encounter->turn, standoff.normal)), encounter_point(encounter, on_other),
                      standoff.separation};
}

// Each as the other meets it.
typedef struct {
    Encounter wide, narrow;
} Views;

// The wider cap comes first, since it most often holds all of the other.
static bool settle_on_caps(const Views *views, const Vec3 *wide_way, const Vec3 *narrow_way, float separation) {
    if (wide_way && settle_on_cap(&views->wide, *wide_way, separation)) return true;
    if (!narrow_way || !settle_on_cap(&views->narrow, *narrow_way, separation)) return false;
    views->wide.manifold->normal = vec_negate(views->wide.manifold->normal);
    return true;
}

static bool settle_on_tied_caps(const Views *views, const Standoff caps[2], float separation) {
    float least = separation - views->wide.tolerance.tie;
    return settle_on_caps(views, caps[0].separation >= least ? &caps[0].normal : NULL,
                          caps[1].separation >= least ? &caps[1].normal : NULL, separation);
}

static bool settle_on_aligned_caps(const Views *views) {
    Standoff best = views->wide.best;
    Vec3 back = encounter_against(&views->wide, best.normal);
    return settle_on_caps(views, fabsf(best.normal.y) > FACE_ALIGNED ? &best.normal : NULL,
                          fabsf(back.y) > FACE_ALIGNED ? &back : NULL, best.separation);
}

static void try_sides(Views *views) {
    Encounter *wide = &views->wide, *narrow = &views->narrow;
    encounter_try_segment(wide, encounter_axis(wide), wide->other.disc);
    if (wide->best.separation > 0) return;
    encounter_try_segment(narrow, encounter_axis(narrow), narrow->other.disc);
    if (narrow->best.separation > wide->best.separation) wide->best = standoff_reversed(wide, narrow->best);
}

// `a` is the wider.
static float collide_by_width(const Placed *a, const Placed *b, float margin, Manifold *manifold) {
    Views views = {encounter_of(a, b, margin, manifold), encounter_of(b, a, margin, manifold)};
    Encounter *wide = &views.wide;
    const Standoff caps[2] = {encounter_cap(wide), encounter_cap(&views.narrow)};
    Standoff cap = caps[0].separation >= caps[1].separation ? caps[0] : standoff_reversed(wide, caps[1]);
    float bound = float_max(cap.separation, encounter_gap_between_centres(wide, b->shape)), tie = wide->tolerance.tie;
    if (bound > margin) return bound;
    if (cap.separation > -tie && settle_on_tied_caps(&views, caps, cap.separation)) return 0;

    try_sides(&views);
    Standoff *best = &wide->best;
    if (best->separation > margin) return best->separation;
    // Features that meet give a true way out. Were there a shorter one, it could not be shorter by more than the
    // depth, so they are trusted within a skin.
    float trusted = -skin_depth(float_min(a->shape->inner_radius, b->shape->inner_radius));
    float separation = float_max(cap.separation, best->separation);
    if (separation > trusted && settle_on_tied_caps(&views, caps, separation)) return 0;
    if (best->separation < float_max(trusted, cap.separation - tie)) {
        try_rims(wide, cap, trusted);
        if (best->separation < cap.separation - tie) *best = cap;
        if (best->separation > margin) return best->separation;
    }
    if (!settle_on_aligned_caps(&views)) encounter_settle_axis(wide);
    return 0;
}

float collide_cylinders(const Placed *a, const Placed *b, float margin, Manifold *manifold) {
    if (a->shape->cylinder_radius >= b->shape->cylinder_radius) return collide_by_width(a, b, margin, manifold);
    float gap = collide_by_width(b, a, margin, manifold);
    if (manifold->count) manifold->normal = vec_negate(manifold->normal);
    return gap;
}
