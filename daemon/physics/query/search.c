// A query's walk through the trees, and its test of each collider on the way.
#include "daemon/geometry/hull.h"
#include "daemon/geometry/mesh.h"
#include "daemon/geometry/probe/probe.h"
#include "daemon/physics/query/hits.h"
#include "daemon/physics/world/world.h"

// Units of work: for a collider that the trees offer, for placing the query in its frame, and for keeping a hit.
enum { VISIT_COST = 2, VIEW_COST = 4, HIT_COST = 8 };

typedef struct {
    const World *world;
    const Query *query;
    const QueryFilter *filter;
    QueryAnswer *answer;
    float reach; // how far it is still to look; negative once it is over
    int64_t work;
    bool found;

    // The collider in hand.
    const Collider *collider;
    BodyId body;
    ColliderView view;
    bool is_liquid; // these two are empty if the filter hits liquids
    const MaterialSet *liquids;
} Search;

static bool excludes(const QueryFilter *filter, BodyId body) {
    uint32_t low = 0, high = filter->exclude_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (filter->exclude[middle] < body)
            low = middle + 1;
        else
            high = middle;
    }
    return low < filter->exclude_count && filter->exclude[low] == body;
}

// Takes a collider in hand, unless the query passes over it.
static bool take(Search *search, const Collider *collider) {
    const World *world = search->world;
    const QueryFilter *filter = search->filter;
    if (!(filter->layers >> collider->layer & 1) || !(filter->channels & collider->channels)) return false;
    if (!(filter->groups & collider->groups) && filter->groups != UINT32_MAX) return false;
    bool is_liquid = collider_is_liquid(world, collider);
    if (is_liquid ? !filter->liquids && !search->answer->liquids.room : collider->sensor && !filter->sensors)
        return false;
    BodyId body = slots_id(&world->body_slots, collider->body);
    if (body == search->query->ends[0] || body == search->query->ends[1] || excludes(filter, body)) return false;
    if (filter->accepts && !filter->accepts(filter->context, body, collider_detail(world, collider)->user_id))
        return false;

    search->collider = collider;
    search->body = body;
    search->view = collider_view(collider, body_at(world, collider->body), search->query->ray.origin);
    search->is_liquid = is_liquid && !filter->liquids;
    search->liquids = filter->liquids ? NULL : collider_liquids(world, collider);
    return true;
}

// A hit on the collider in hand, with its normal in that collider's frame.
static void record(Search *search, QueryHit hit, uint8_t material) {
    bool crossed = search->is_liquid || material_set_has(search->liquids, material);
    QueryHits *hits = crossed ? &search->answer->liquids : &search->answer->hits;
    search->found |= !crossed;
    if (!hits->room) {
        if (!crossed) search->reach = -1;
        return;
    }
    hit.body = search->body;
    hit.collider = (uint32_t)(search->collider - search->world->colliders.items);
    hit.surface = collider_surface(search->world, search->collider, material);
    hit.normal = quat_rotate(search->view.to_world, hit.normal);
    bool may_repeat = search->query->kind == QUERY_RAY && hit.triangle != NO_TRIANGLE;
    search->work -= HIT_COST + (may_repeat ? hits->count / 16 : 0);
    if (!(may_repeat && hits_merge(hits, &hit))) hits_offer(hits, &hit);
    if (!crossed && hits_full(hits)) search->reach = hits->items[0].distance;
}

static float reach_left(const Search *search) {
    return search->work < 0 ? -1 : search->reach;
}

static QueryHit hit_of_ray(const Search *search, const RayHit *hit, uint32_t triangle) {
    const Ray *ray = &search->query->ray;
    return (QueryHit){.triangle = triangle,
                      .distance = hit->distance,
                      .normal = hit->normal,
                      .point = precise_add_scaled(ray->origin, precise_from(ray->direction), hit->distance),
                      .started_inside = hit->started_inside};
}

static float cross_triangle(void *context, const RayHit *hit, uint8_t material, float max_distance) {
    Search *search = context;
    if (hit->distance <= max_distance) record(search, hit_of_ray(search, hit, hit->triangle), material);
    return reach_left(search);
}

static void cast_ray(Search *search, const Shape *target) {
    Ray ray = {search->view.place, quat_rotate(search->view.to_local, search->query->ray.direction), search->reach};
    RayHit hit;
    search->work -= target->hull ? target->hull->face_count / 4 : 0;
    if (target->mesh)
        mesh_ray_visit(target->mesh, &ray, cross_triangle, search);
    else if (ray_cast_shape(target, &ray, &hit))
        record(search, hit_of_ray(search, &hit, NO_TRIANGLE), 0);
}

static void cast_probe(Search *search, const Shape *target, const MaterialSet *hidden) {
    const Query *query = search->query;
    const ColliderView *view = &search->view;
    Probe probe = {query->shape, view->place, quat_multiply(view->to_local, query->rotation), hidden, &search->work};
    ProbeHit hit;
    bool found;
    if (query->kind == QUERY_SWEEP)
        found = probe_sweep(&probe, quat_rotate(view->to_local, query->ray.direction), search->reach, target, &hit);
    else if (query->kind == QUERY_OVERLAP)
        found = probe_overlap(&probe, query->measure, target, &hit);
    else
        found = probe_closest(&probe, search->reach, target, &hit);
    if (!found) return;
    Position point = query->ray.origin;
    if (!hit.started_inside || query->kind == QUERY_OVERLAP)
        point = precise_add(point, position_rotate(view->to_world, hit.point));
    record(search,
           (QueryHit){.triangle = target->mesh ? hit.triangle : NO_TRIANGLE,
                      .distance = hit.distance,
                      .depth = hit.depth,
                      .normal = hit.normal,
                      .point = point,
                      .started_inside = hit.started_inside},
           hit.material);
}

// A mesh with liquid triangles is tried twice: without them, and with them alone.
static void cast_probes(Search *search, const Shape *target) {
    cast_probe(search, target, search->liquids);
    if (!search->liquids || !target->mesh || !search->answer->liquids.room || search->reach < 0) return;
    MaterialSet solids;
    uint64_t any = 0;
    for (size_t i = 0; i < COUNT_OF(solids.bits); i++) {
        solids.bits[i] = ~search->liquids->bits[i];
        any |= search->liquids->bits[i];
    }
    if (any) cast_probe(search, target, &solids);
}

static float visit(void *context, uint32_t index, float reach) {
    Search *search = context;
    const Collider *collider = collider_at(search->world, index);
    search->work -= VISIT_COST;
    if (!take(search, collider)) return search->work < 0 ? -1 : reach;
    search->work -= VIEW_COST;
    if (search->query->kind == QUERY_RAY)
        cast_ray(search, collider_shape(search->world, collider));
    else
        cast_probes(search, collider_shape(search->world, collider));
    return reach_left(search);
}

static void walk(Search *search) {
    const Query *query = search->query;
    Bounds around = query->shape ? probe_bounds(query->shape, query->rotation) : (Bounds){{0, 0, 0}, {0, 0, 0}};
    for (int type = 0; type < BODY_TYPES && reach_left(search) >= 0; type++) {
        if (!(search->filter->types >> type & 1)) continue;
        const Tree *tree = search->world->trees[type];
        Ray rest = {query->ray.origin, query->ray.direction, search->reach};
        if (query->kind == QUERY_RAY)
            tree_cast(tree, &rest, visit, search);
        else if (query->kind == QUERY_SWEEP)
            tree_sweep(tree, &rest, around, visit, search);
        else
            tree_near(tree, bounds_at(around, rest.origin), search->reach, visit, search);
    }
}

// Puts the hits in order, drops those beyond the search's reach, and names their colliders as callers do.
static void finish(Search *search, QueryHits *hits) {
    const World *world = search->world;
    if (hits->count > 1) hits_sort(hits);
    while (hits->count && hits->items[hits->count - 1].distance > search->reach) hits->count--;
    for (QueryHit *hit = hits->items; hit < hits->items + hits->count && search->work >= 0; hit++) {
        const Collider *collider = collider_at(world, hit->collider);
        hit->user_id = detail_at(world, collider->body)->user_id;
        hit->collider_user_id = collider_detail(world, collider)->user_id;
        hit->collider = collider_rank(world, hit->collider);
    }
}

bool query_run(const World *world, const Query *query, const QueryFilter *filter, QueryAnswer *answer) {
    int64_t allowed = answer->work_limit ? (int64_t)answer->work_limit : INT64_MAX;
    Search search = {world,          query, filter, answer, query->kind == QUERY_OVERLAP ? 0 : query->ray.max_distance,
                     .work = allowed};
    answer->hits.count = answer->liquids.count = 0;
    bool travels = query->kind == QUERY_RAY || query->kind == QUERY_SWEEP;
    if (!travels || !vec_is_zero(query->ray.direction)) walk(&search);
    if (answer->hits.count) finish(&search, &answer->hits);
    if (answer->liquids.count) finish(&search, &answer->liquids);
    answer->work = (uint64_t)(allowed - search.work);
    answer->gave_up = search.work < 0;
    if (answer->gave_up) answer->hits.count = answer->liquids.count = 0;
    return search.found && !answer->gave_up;
}
