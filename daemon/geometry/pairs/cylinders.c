// Two cylinders. Every pair of their features has a closed form but rim against rim, which rims.c searches for.
#include "daemon/geometry/pairs/encounter.h"

// Where two caps that are nearly level overlap in a lens: its two corners and the middles of its two arcs, on the
// other's cap, which is at `end` of its axis. Returns how many that is.
static uint32_t lens_of(const Encounter *encounter, float end, Vec3 points[4]) {
    Vec3 axis = encounter->turn.y, centre = encounter_point(encounter, (Vec3){0, end, 0});
    float own = encounter->cylinder.radius, other = encounter->other.disc, apart = off_axis(centre);
    if (fabsf(axis.y) < FACE_ALIGNED || apart <= fabsf(own - other) || apart >= own + other) return 0;
    float along = (apart + (own - other) * (own + other) / apart) / 2;
    float aside = sqrtf(float_max(own * own - along * along, 0));
    const float alongs[4] = {own, along, apart - other, along}, asides[4] = {0, aside, 0, -aside};
    Vec3 toward = away_from_axis(centre);
    for (int i = 0; i < 4; i++) {
        points[i] =
            (Vec3){toward.x * alongs[i] - toward.z * asides[i], centre.y, toward.z * alongs[i] + toward.x * asides[i]};
        points[i].y -= vec_dot(axis, vec_sub(points[i], centre)) / axis.y;
    }
    return 4;
}

// Lays the other's side or cap on one of the cylinder's caps. True if that makes a manifold.
static bool settle_on_cap(const Encounter *encounter, Vec3 toward, float separation) {
    Cylinder other = encounter_other_cylinder(encounter);
    Vec3 normal = {0, copysignf(1, toward.y), 0}, against = encounter_against(encounter, normal), front[4], patch[8];
    if (cylinder_front(other, against, -separation, front) == 2) {
        Segment side = {encounter_point(encounter, front[0]), encounter_point(encounter, front[1])};
        return encounter_settle_line_on_cap(encounter, side, normal, separation);
    }
    PatchTerms terms = patch_terms(encounter->tolerance, separation);
    uint32_t count = 0;
    for (int i = 0; i < 4; i++) {
        patch[count] = encounter_point(encounter, front[i]);
        count += off_axis(patch[count]) <= encounter->cylinder.radius + terms.overhang;
    }
    // The lens alone is steadier, and will do while no point between its own can be notably deeper.
    if (count < 4 && cylinder_sits_flat(other, against, -separation)) count = 0;
    if (count < 4) count += lens_of(encounter, front[0].y, patch + count);
    Plane plane = {normal, encounter->cylinder.half_height};
    if (!manifold_from_patch(encounter->manifold, patch, count, plane, terms.height, encounter->margin)) return false;
    manifold_place(encounter->manifold, encounter->placed->pose);
    return true;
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
    if (narrow->best.separation > wide->best.separation) wide->best = encounter_reversed(wide, narrow->best);
}

// `a` is the wider.
static float collide_by_width(const Placed *a, const Placed *b, float margin, Manifold *manifold) {
    Views views = {encounter_of(a, b, margin, manifold), encounter_of(b, a, margin, manifold)};
    Encounter *wide = &views.wide;
    const Standoff caps[2] = {encounter_cap(wide), encounter_cap(&views.narrow)};
    Standoff cap = caps[0].separation >= caps[1].separation ? caps[0] : encounter_reversed(wide, caps[1]);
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
        encounter_try_rims(wide, &views.narrow, cap, trusted);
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
