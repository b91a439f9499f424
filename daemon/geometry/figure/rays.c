// Rays against a figure.
#include "daemon/geometry/figure/faces.h"
#include "daemon/geometry/mesh/pierce.h"

typedef struct {
    const Figure *figure;
    const Ray *ray;
    int64_t *work;
    Piercing piercing;
    RayHit nearest; // for a rope, and in finding what holds a point
    bool nearest_is_back;
} Casting;

static float reach_left(const Casting *casting) {
    return *casting->work < 0 ? -1 : casting->piercing.max_distance;
}

static void turn_over(FigureFace *face) {
    Precise corner = face->corners[1];
    face->corners[1] = face->corners[2], face->corners[2] = corner;
}

// Negative for a miss. A face that is hit from behind is turned over.
static float pierce_either_side(const Piercing *piercing, FigureFace *face, bool *is_back) {
    float distance = piercing_distance(piercing, face->corners);
    *is_back = distance < 0;
    if (!*is_back) return distance;
    turn_over(face);
    return piercing_distance(piercing, face->corners);
}

static float pierce_leaf(void *context, uint32_t leaf, float reach) {
    (void)reach;
    Casting *casting = context;
    FaceRun run = leaf_faces(casting->figure, leaf);
    for (*casting->work -= run.end - run.begin; run.begin < run.end; run.begin++) {
        FigureFace face = figure_face(casting->figure, run.begin, casting->ray->origin);
        float distance = casting->figure->fabric->kind == FABRIC_SHEET
                             ? pierce_either_side(&casting->piercing, &face, &(bool){false})
                             : piercing_distance(&casting->piercing, face.corners);
        if (distance >= 0) piercing_report(&casting->piercing, distance, face.corners, face.index, 0);
    }
    return reach_left(casting);
}

// Of faces that tie, the first in number wins.
static bool keep_nearest(Casting *casting, RayHit hit) {
    if (hit.distance == casting->piercing.max_distance && hit.triangle > casting->nearest.triangle) return false;
    casting->nearest = hit;
    casting->piercing.max_distance = hit.distance;
    return true;
}

static float find_side(void *context, uint32_t leaf, float reach) {
    (void)reach;
    Casting *casting = context;
    FaceRun run = leaf_faces(casting->figure, leaf);
    for (*casting->work -= run.end - run.begin; run.begin < run.end; run.begin++) {
        FigureFace face = figure_face(casting->figure, run.begin, casting->ray->origin);
        bool is_back;
        float distance = pierce_either_side(&casting->piercing, &face, &is_back);
        if (distance >= 0 && keep_nearest(casting, (RayHit){distance, .triangle = face.index}))
            casting->nearest_is_back = is_back && distance > 0;
    }
    return reach_left(casting);
}

static float cast_segment(void *context, uint32_t segment, float reach) {
    (void)reach;
    Casting *casting = context;
    *casting->work -= 4;
    FigureFace face = figure_face(casting->figure, segment, casting->ray->origin);
    Precise run = precise_sub(face.corners[1], face.corners[0]);
    double length = sqrt(precise_dot(run, run));
    Vec3 along = length > 0 ? precise_round(precise_normalize(run)) : (Vec3){0, 1, 0},
         across = vec_perpendicular(along);
    Mat3 axes = {across, along, vec_cross(across, along)};
    Precise from = precise_scale(precise_add(face.corners[0], face.corners[1]), -0.5);
    Ray ray = {{precise_dot(from, precise_from(axes.x)), precise_dot(from, precise_from(axes.y)),
                precise_dot(from, precise_from(axes.z))},
               mat_apply_transposed(axes, casting->ray->direction),
               casting->piercing.max_distance};
    Shape capsule = {SHAPE_CAPSULE, casting->figure->radius, .half_height = (float)length / 2};
    RayHit hit;
    if (ray_cast_shape(&capsule, &ray, &hit))
        keep_nearest(casting, (RayHit){hit.distance, mat_apply(axes, hit.normal), hit.started_inside, segment});
    return reach_left(casting);
}

static void cast(Casting *casting, ForestVisitor *visit_leaf) {
    casting->piercing.max_distance = casting->ray->max_distance;
    casting->nearest.triangle = NONE;
    piercing_aim(&casting->piercing, casting->ray->direction);
    Forest forest = figure_forest(casting->figure);
    forest_cast(&forest, casting->ray, visit_leaf, casting);
}

// From inside, the first face that is met in any direction is met from behind. This one runs along no grid.
bool figure_holds(const Figure *figure, Position point, int64_t *work) {
    Vec3 place = precise_round(point);
    if (figure->fabric->kind != FABRIC_SOLID ||
        !bounds_contain(span_to_bounds(node_span(figure->nodes)), (Bounds){place, place}))
        return false;
    Casting casting = {figure, &(Ray){point, {0.2308F, 0.9231F, 0.3076F}, INFINITY}, .work = work};
    cast(&casting, find_side);
    return casting.nearest_is_back;
}

void figure_ray_visit(const Figure *figure, const Ray *ray, int64_t *work, MeshRayVisitor *visit, void *context) {
    ProbeHit out;
    if (figure_holds(figure, ray->origin, work) &&
        figure_closest(&(Probe){.position = ray->origin, .work = work}, 0, figure, &out)) {
        visit(context, &(RayHit){0, out.normal, true, out.triangle}, 0, ray->max_distance);
        return;
    }
    Casting casting = {figure, ray, work, .piercing = {.visit = visit, .context = context}};
    cast(&casting, figure->fabric->kind == FABRIC_ROPE ? cast_segment : pierce_leaf);
    if (casting.nearest.triangle != NONE) visit(context, &casting.nearest, 0, ray->max_distance);
}
