// A query's walk through the trees, and its test of each collider on the way.
#include "daemon/geometry/hull.h"
#include "daemon/geometry/mesh.h"
#include "daemon/geometry/probe/probe.h"
#include "daemon/geometry/tree/walk.h"
#include "daemon/physics/query/hits.h"
#include "daemon/physics/soft/figure.h"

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

    // The collider in hand, or else the soft body.
    const Collider *collider;
    const Soft *soft;
    BodyId body;
    Quat to_world;
    bool is_liquid; // these two are empty if the filter hits liquids
    const MaterialSet *liquids;

    // The hit in hand.
    QueryHits *list;
    QueryHit spare;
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

static inline bool passes_over(const Search *search, BodyId body) {
    return body == search->query->ends[0] || body == search->query->ends[1] || excludes(search->filter, body);
}

// Takes a collider in hand, unless the query passes over it.
static inline bool take(Search *search, const Collider *collider) {
    const World *world = search->world;
    const QueryFilter *filter = search->filter;
    if (!(filter->layers >> collider->layer & 1) || !(filter->channels & collider->channels)) return false;
    if (!(filter->groups & collider->groups) && filter->groups != UINT32_MAX) return false;
    bool is_liquid = collider_is_liquid(world, collider);
    if (is_liquid ? !filter->liquids && !search->answer->liquids.room : collider->sensor && !filter->sensors)
        return false;
    BodyId body = slots_id(&world->body_slots, collider->body);
    if (passes_over(search, body)) return false;
    if (filter->accepts && !filter->accepts(filter->context, body, collider_detail(world, collider)->user_id))
        return false;
    if (filter->accepts_slot && !filter->accepts_slot(filter->context, (uint32_t)(collider - world->colliders.items)))
        return false;

    search->collider = collider;
    search->body = body;
    search->is_liquid = is_liquid && !filter->liquids;
    search->liquids = filter->liquids ? NULL : collider_liquids(world, collider);
    return true;
}

// Starts a hit on the collider in hand, which the caller finishes and keeps. Returns NULL if it is not wanted.
static inline QueryHit *draft(Search *search, float distance, uint32_t triangle, uint8_t material) {
    bool crossed = search->is_liquid || material_set_has(search->liquids, material);
    QueryHits *hits = search->list = crossed ? &search->answer->liquids : &search->answer->hits;
    search->found |= !crossed;
    if (!hits->room) {
        if (!crossed) search->reach = -1;
        return NULL;
    }
    search->work -= HIT_COST;
    // The only hit that is wanted is written in place, unless it has a tie to settle.
    bool is_best = hits->room == 1 && (hits->count == 0 || distance < hits->items->distance);
    QueryHit *hit = is_best ? hits->items : &search->spare;
    hit->body = search->body;
    if (search->collider) {
        hit->collider = (uint32_t)(search->collider - search->world->colliders.items);
        hit->surface = collider_surface(search->world, search->collider, material);
    } else {
        hit->collider = SOFT_HIT | search->soft->body;
        hit->surface = search->soft->material.surface;
    }
    hit->triangle = triangle;
    hit->distance = distance;
    return hit;
}

static inline void keep(Search *search, const QueryHit *hit) {
    QueryHits *hits = search->list;
    if (hit == hits->items) {
        hits->count = 1;
    } else {
        bool may_repeat = search->query->kind == QUERY_RAY && hit->triangle != NO_TRIANGLE;
        search->work -= may_repeat ? hits->count / 16 : 0;
        if (!(may_repeat && hits_merge(hits, hit))) hits_offer(hits, hit);
    }
    if (hits == &search->answer->hits && hits_full(hits)) search->reach = hits->items->distance;
}

static float reach_left(const Search *search) {
    return search->work < 0 ? -1 : search->reach;
}

static inline void record_ray(Search *search, const RayHit *found, uint32_t triangle, uint8_t material) {
    QueryHit *hit = draft(search, found->distance, triangle, material);
    if (!hit) return;
    const Ray *ray = &search->query->ray;
    hit->depth = 0;
    hit->normal = quat_rotate(search->to_world, found->normal);
    hit->point = precise_add_scaled(ray->origin, precise_from(ray->direction), found->distance);
    hit->started_inside = found->started_inside;
    keep(search, hit);
}

static float cross_triangle(void *context, const RayHit *hit, uint8_t material, float max_distance) {
    Search *search = context;
    if (hit->distance <= max_distance) record_ray(search, hit, hit->triangle, material);
    return reach_left(search);
}

static inline void cast_ray(Search *search, const ColliderView *view, const Shape *target) {
    Ray ray = {view->place, quat_rotate(view->to_local, search->query->ray.direction), search->reach};
    RayHit hit;
    search->work -= target->hull ? target->hull->face_count / 4 : 0;
    if (target->mesh)
        mesh_ray_visit(target->mesh, &ray, cross_triangle, search);
    else if (ray_cast_shape(target, &ray, &hit))
        record_ray(search, &hit, NO_TRIANGLE, 0);
}

static void record_probe(Search *search, const ProbeHit *found, uint32_t triangle) {
    QueryHit *hit = draft(search, found->distance, triangle, found->material);
    if (!hit) return;
    hit->depth = found->depth;
    hit->normal = quat_rotate(search->to_world, found->normal);
    hit->point = search->query->ray.origin;
    if (!found->started_inside || search->query->kind == QUERY_OVERLAP)
        hit->point = precise_add(hit->point, position_rotate(search->to_world, found->point));
    hit->started_inside = found->started_inside;
    keep(search, hit);
}

static void cast_probe(Search *search, const ColliderView *view, const Shape *target, const MaterialSet *hidden) {
    const Query *query = search->query;
    Probe probe = {query->shape, view->place, quat_multiply(view->to_local, query->rotation), hidden, &search->work};
    ProbeHit hit;
    bool found;
    if (query->kind == QUERY_SWEEP)
        found = probe_sweep(&probe, quat_rotate(view->to_local, query->ray.direction), search->reach, target, &hit);
    else if (query->kind == QUERY_OVERLAP)
        found = probe_overlap(&probe, query->measure, target, &hit);
    else
        found = probe_closest(&probe, search->reach, target, &hit);
    if (found) record_probe(search, &hit, target->mesh ? hit.triangle : NO_TRIANGLE);
}

// A mesh with liquid triangles is tried twice: without them, and with them alone.
static void cast_probes(Search *search, const ColliderView *view, const Shape *target) {
    cast_probe(search, view, target, search->liquids);
    if (!search->liquids || !target->mesh || !search->answer->liquids.room || search->reach < 0) return;
    MaterialSet solids;
    uint64_t any = 0;
    for (size_t i = 0; i < COUNT_OF(solids.bits); i++) {
        solids.bits[i] = ~search->liquids->bits[i];
        any |= search->liquids->bits[i];
    }
    if (any) cast_probe(search, view, target, &solids);
}

// Most of a level is not turned.
static inline ColliderView view_from(const Collider *collider, const Body *body, Position place) {
    Quat turn = body->attitude.rotation;
    if (turn.w != 1 || !collider->centred || !vec_is_zero((Vec3){turn.x, turn.y, turn.z}))
        return collider_view(collider, body, place);
    return (ColliderView){precise_sub(place, body->position), QUAT_IDENTITY, QUAT_IDENTITY};
}

typedef void Test(Search *search, const ColliderView *view, const Shape *target);

static inline float visit(Search *search, uint32_t index, Test *test) {
    const Collider *collider = collider_at(search->world, index);
    search->work -= VISIT_COST;
    if (take(search, collider)) {
        search->work -= VIEW_COST;
        ColliderView view = view_from(collider, body_at(search->world, collider->body), search->query->ray.origin);
        search->to_world = view.to_world;
        test(search, &view, collider_shape(search->world, collider));
    }
    return reach_left(search);
}

__attribute__((flatten)) static float visit_by_ray(void *context, uint32_t index, float reach) {
    (void)reach;
    return visit(context, index, cast_ray);
}

static float visit_by_probe(void *context, uint32_t index, float reach) {
    (void)reach;
    return visit(context, index, cast_probes);
}

// A soft body is in every channel and every group, and is never a liquid.
static bool take_soft(Search *search, uint32_t hub) {
    const QueryFilter *filter = search->filter;
    search->body = slots_id(&search->world->body_slots, hub);
    search->soft = soft_of(search->world, hub);
    return filter->layers >> detail_at(search->world, hub)->layer & 1 && filter->groups &&
           !passes_over(search, search->body) &&
           (!filter->accepts || filter->accepts(filter->context, search->body, 0));
}

static bool probe_figure(Search *search, Position place, const Figure *figure, ProbeHit *hit) {
    const Query *query = search->query;
    Probe probe = {query->shape, place, query->rotation, NULL, &search->work};
    if (query->kind == QUERY_SWEEP) return figure_sweep(&probe, query->ray.direction, search->reach, figure, hit);
    if (query->kind == QUERY_OVERLAP) return figure_overlap(&probe, query->measure, figure, hit);
    return figure_closest(&probe, search->reach, figure, hit);
}

static float visit_soft(void *context, uint32_t hub, float reach) {
    (void)reach;
    Search *search = context;
    search->work -= VISIT_COST;
    if (!take_soft(search, hub)) return reach_left(search);
    search->work -= VIEW_COST;
    Figure figure = soft_figure(search->soft, true);
    Ray ray = {precise_sub(search->query->ray.origin, search->soft->origin), search->query->ray.direction,
               search->reach};
    ProbeHit hit;
    if (search->query->kind == QUERY_RAY)
        figure_ray_visit(&figure, &ray, &search->work, cross_triangle, search);
    else if (probe_figure(search, ray.origin, &figure, &hit))
        record_probe(search, &hit, hit.triangle);
    return reach_left(search);
}

static inline void walk_forest(Search *search, const Forest *forest, ForestVisitor *by_ray, ForestVisitor *by_probe) {
    const Query *query = search->query;
    Bounds around = query->shape ? probe_bounds(query->shape, query->rotation) : (Bounds){{0, 0, 0}, {0, 0, 0}};
    if (query->kind == QUERY_RAY)
        forest_cast(forest, &query->ray, by_ray, search);
    else if (query->kind == QUERY_SWEEP)
        forest_sweep(forest, &query->ray, around, by_probe, search);
    else
        forest_near(forest, bounds_at(around, query->ray.origin), search->reach, by_probe, search);
}

static void walk_softs(Search *search) {
    const Node *root = tree_nodes(search->world->softs->tree);
    if (!root->count || !search->filter->softs || !(search->filter->types >> BODY_DYNAMIC & 1) ||
        reach_left(search) < 0)
        return;
    search->collider = NULL, search->to_world = QUAT_IDENTITY;
    search->is_liquid = false, search->liquids = NULL;
    walk_forest(search, &(Forest){&root, .count = 1}, visit_soft, visit_soft);
}

static void walk(Search *search) {
    const Node *roots[BODY_TYPES];
    Forest forest = {roots, .count = 0};
    for (int type = 0; type < BODY_TYPES; type++) {
        const Node *root = tree_nodes(search->world->trees[type]);
        if (root->count && search->filter->types >> type & 1) roots[forest.count++] = root;
    }
    walk_forest(search, &forest, visit_by_ray, visit_by_probe);
    if (search->world->softs) walk_softs(search);
}

// Puts the hits in order, drops those beyond the search's reach, and names their colliders as callers do.
static void finish(Search *search, QueryHits *hits) {
    const World *world = search->world;
    if (hits->count > 1) hits_sort(hits);
    while (hits->count && hits->items[hits->count - 1].distance > search->reach) hits->count--;
    for (QueryHit *hit = hits->items; hit < array_end(hits) && search->work >= 0; hit++) {
        bool is_soft = hit->collider & SOFT_HIT;
        hit->user_id = detail_at(world, slot_of_id(hit->body))->user_id;
        hit->collider_user_id = is_soft ? 0 : world->collider_details.items[hit->collider].user_id;
        hit->collider = is_soft ? 0 : collider_rank(world, hit->collider);
    }
}

bool query_run(const World *world, const Query *query, const QueryFilter *filter, QueryAnswer *answer) {
    int64_t allowed = answer->work_limit ? (int64_t)answer->work_limit : INT64_MAX;
    Search search; // what is in hand is left unset, since clearing it is slow
    search.world = world, search.query = query, search.filter = filter, search.answer = answer;
    search.reach = query->kind == QUERY_OVERLAP ? 0 : query->ray.max_distance;
    search.work = allowed, search.found = false;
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
