// Convex shapes against a figure. Each face that is in range makes a couple with the probe.
#include "daemon/geometry/figure/faces.h"
#include "daemon/geometry/mesh/triangles.h"
#include "daemon/geometry/probe/couple.h"

typedef struct Search Search;

// Tries the couple in hand. Of the hits, that with the least rank is kept, and then that of the first face.
typedef bool FaceTest(Search *search, ProbeHit *hit, double *rank);

struct Search {
    const Figure *figure;
    Position start;
    Couple couple;
    FaceTest *test;
    Bounds around;  // the probe, relative to its start
    Vec3 direction; // of a sweep
    float reach;
    bool measure;
    double rank;
    ProbeHit *hit;
};

static bool is_in_range(const Search *search, const Precise corners[3]) {
    Vec3 way = vec_scale(search->direction, search->reach);
    Bounds within = search->around;
    if (!vec_is_zero(search->direction) && isfinite(search->reach))
        within = bounds_union(within, (Bounds){vec_add(within.low, way), vec_add(within.high, way)});
    float margin = vec_is_zero(search->direction) || isinf(search->reach) ? search->reach : 0;
    Bounds face =
        triangle_bounds((Vec3[]){precise_round(corners[0]), precise_round(corners[1]), precise_round(corners[2])});
    return bounds_overlap(bounds_grow(within, margin + search->reach * 0x1p-20F),
                          bounds_grow(face, (float)search->couple.target_radius));
}

static float try_leaf(void *context, uint32_t leaf, float reach) {
    (void)reach;
    Search *search = context;
    FaceRun run = leaf_faces(search->figure, leaf);
    for (*search->couple.work -= run.end - run.begin; run.begin < run.end && search->reach >= 0; run.begin++) {
        FigureFace face = figure_face(search->figure, run.begin, search->start);
        search->couple.corners = face.corners;
        ProbeHit hit;
        double rank;
        if (!is_in_range(search, face.corners) || !search->test(search, &hit, &rank)) continue;
        if (rank > search->rank || (rank == search->rank && face.index > search->hit->triangle)) continue;
        hit.triangle = face.index;
        *search->hit = hit;
        search->rank = rank;
        search->reach = float_min(search->reach, hit.distance);
    }
    return *search->couple.work < 0 ? -1 : search->reach;
}

static bool run_search(const Probe *probe, Search search) {
    const Figure *figure = search.figure;
    search.start = probe->position;
    search.couple =
        couple_of(probe, &(Shape){SHAPE_SPHERE, .radius = figure->fabric->kind == FABRIC_ROPE ? figure->radius : 0});
    search.couple.target = NULL;
    search.around = probe_bounds(probe->shape, probe->rotation);
    search.rank = INFINITY;
    Forest forest = figure_forest(figure);
    if (vec_is_zero(search.direction))
        forest_near(&forest, bounds_at(search.around, search.start), search.reach, try_leaf, &search);
    else
        forest_sweep(&forest, &(Ray){search.start, search.direction, search.reach}, search.around, try_leaf, &search);
    return search.rank < INFINITY;
}

static bool test_distance(Search *search, ProbeHit *hit, double *rank) {
    if (!couple_closest(&search->couple, search->reach, hit, rank)) return false;
    *rank -= hit->depth;
    return true;
}

static bool test_overlap(Search *search, ProbeHit *hit, double *rank) {
    if (!couple_overlap(&search->couple, search->measure, hit)) return false;
    *rank = -hit->depth;
    if (!search->measure) search->reach = -1;
    return true;
}

static bool test_sweep(Search *search, ProbeHit *hit, double *rank) {
    return couple_sweep(&search->couple, precise_from(search->direction), search->reach, hit, rank);
}

bool figure_closest(const Probe *probe, float max_distance, const Figure *figure, ProbeHit *hit) {
    static const Shape point = {.type = SHAPE_SPHERE};
    Probe at = {&point, probe->position, QUAT_IDENTITY, .work = probe->work};
    bool inside = figure_holds(figure, probe->position, probe->work);
    if (!run_search(&at,
                    (Search){figure, .test = test_distance, .reach = inside ? INFINITY : max_distance, .hit = hit}))
        return false;
    if (inside && hit->distance > 0)
        *hit = (ProbeHit){.depth = hit->distance,
                          .point = hit->point,
                          .normal = vec_negate(hit->normal),
                          .started_inside = true,
                          .triangle = hit->triangle};
    return true;
}

// A probe whose centroid is in a solid leaves by the way that the centroid would, until all of it is past that place.
static bool leave_solid(const Probe *probe, Precise centroid, const Figure *figure, ProbeHit *hit) {
    if (!figure_closest(&(Probe){.position = precise_add(probe->position, centroid), .work = probe->work}, 0, figure,
                        hit))
        return false;
    Couple couple = couple_of(probe, probe->shape);
    Precise out = precise_from(hit->normal), last = couple_probe_support(&couple, precise_scale(out, -1), 0);
    hit->depth += (float)precise_dot(precise_sub(centroid, last), out) + probe->shape->radius;
    hit->point = precise_add(hit->point, centroid);
    hit->started_inside = true;
    return true;
}

bool figure_overlap(const Probe *probe, bool measure, const Figure *figure, ProbeHit *hit) {
    Precise centroid = position_rotate(probe->rotation, precise_from(probe->shape->centroid));
    if (figure_holds(figure, precise_add(probe->position, centroid), probe->work))
        return leave_solid(probe, centroid, figure, hit);
    return run_search(probe, (Search){figure, .test = test_overlap, .measure = measure, .hit = hit});
}

bool figure_sweep(const Probe *probe, Vec3 direction, float max_distance, const Figure *figure, ProbeHit *hit) {
    return figure_overlap(probe, true, figure, hit) ||
           run_search(probe,
                      (Search){figure, .test = test_sweep, .direction = direction, .reach = max_distance, .hit = hit});
}
