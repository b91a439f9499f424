// Cylinders against a surface's convex edges and peaks. Where the cylinder is straight, its wobble may take a normal
// beyond an edge's range. Where it is round, no more than rounding may, or it would trip as it rolled.
#include "daemon/geometry/cylinder.h"
#include "daemon/geometry/mesh/touch.h"

// The sine within which a side that is tipped on a ridge may soon lie along it.
#define ALONGSIDE 0.1F
#define ROUND_TOLERANCE (2 * FLAT_ANGLE)

// A ridge as the cylinder sees it.
typedef struct {
    Meeting *meeting;
    const Ridge *ridge;
    Cylinder cylinder;
    Vec3 tail, head;
    Vec3 along; // unit
} Crest;

static Vec3 crest_at(const Crest *crest, float share) {
    return vec_add_scaled(crest->tail, vec_sub(crest->head, crest->tail), share);
}

static void add_on_ridge(const Crest *crest, Standoff standoff, float tolerance) {
    Meeting *meeting = crest->meeting;
    const Ridge *ridge = crest->ridge;
    if (standoff.separation > meeting->margin) return;
    Vec3 square = vec_add_scaled(standoff.normal, crest->along, -vec_dot(standoff.normal, crest->along));
    Vec3 normal = mat_apply(meeting->turn, vec_negate(vec_normalize(square))),
         point = out_of_shape(meeting, standoff.point);
    if (ridge_admits(ridge, tolerance, &normal) && !ridge_is_buried(ridge, meeting->source, point, normal))
        meeting_add(meeting, (Touch){point, normal, standoff.separation, ridge->triangle->index,
                                     ridge->triangle->material, false});
}

static void touch_peak(const Crest *crest, Vec3 seen, Vec3 peak) {
    Meeting *meeting = crest->meeting;
    const Ridge *ridge = crest->ridge;
    Standoff standoff = cylinder_to_point(crest->cylinder, seen);
    if (standoff.separation > meeting->margin) return;
    float upright = fabsf(standoff.normal.y), tolerance = upright == 1   ? WOBBLE
                                                          : upright == 0 ? WOBBLE / 4
                                                                         : ROUND_TOLERANCE;
    Vec3 normal = mat_apply(meeting->turn, vec_negate(standoff.normal));
    if (ridge_peaks_at(ridge, meeting->source, peak, normal, tolerance))
        meeting_add(meeting, (Touch){peak, normal, standoff.separation, ridge->triangle->index,
                                     ridge->triangle->material, false});
}

// The ends of what lies under the cap at `end`, which is 1 or -1.
static void touch_under_cap(const Crest *crest, float end) {
    Stretch chord = stretch_within_side(crest->cylinder, crest->tail, crest->head);
    for (int i = 0; i < 2 && chord.from <= chord.to; i++) {
        Vec3 point = crest_at(crest, i ? chord.to : chord.from);
        add_on_ridge(crest, (Standoff){{0, end, 0}, point, end * point.y - crest->cylinder.half_height}, WOBBLE);
    }
}

// The ends of what lies along the side.
static void touch_alongside(const Crest *crest) {
    Stretch shared = stretch_between_caps(crest->cylinder, crest->tail, crest->head);
    for (int i = 0; i < 2 && shared.from <= shared.to; i++)
        add_on_ridge(crest, cylinder_side_to_point(crest->cylinder, crest_at(crest, i ? shared.to : shared.from)),
                     ROUND_TOLERANCE);
}

void cylinder_touch_ridge(Meeting *meeting, const Ridge *ridge) {
    Crest crest = {meeting,
                   ridge,
                   cylinder_of(meeting->placed->shape),
                   into_shape(meeting, ridge->tail),
                   into_shape(meeting, ridge->head),
                   {0, 0, 0}};
    if (!cylinder_may_reach(crest.cylinder, crest.tail, crest.head, meeting->margin)) return;
    Vec3 run = vec_sub(crest.head, crest.tail);
    crest.along = vec_normalize(run);
    LineView view = line_view(crest.cylinder, crest.tail, crest.along);
    Standoff line = line_view_nearest(&view);
    if (line.separation > meeting->margin) return;
    touch_peak(&crest, crest.tail, ridge->tail);
    touch_peak(&crest, crest.head, ridge->head);

    float distance = vec_dot(vec_sub(line.point, crest.tail), crest.along);
    bool on_ridge = distance >= 0 && distance <= vec_dot(run, crest.along);
    if (on_ridge) add_on_ridge(&crest, line, ROUND_TOLERANCE + (line.normal.y == 0 ? WOBBLE * view.sine : 0));
    if (fabsf(line.normal.y) > NEARLY_FLAT && (on_ridge || view.cosine <= WOBBLE))
        touch_under_cap(&crest, copysignf(1, line.normal.y));
    if (view.sine < ALONGSIDE) touch_alongside(&crest);
}
