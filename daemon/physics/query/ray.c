#include "daemon/physics/world/world.h"

typedef struct {
    const World *world;
    const Ray *ray;
    const QueryFilter *filter;
    uint32_t collider; // of the nearest hit so far
    RayHit hit;
} RaySearch;

static bool passes(const World *world, const QueryFilter *filter, const Collider *collider) {
    if ((filter->layers >> collider->layer & 1) == 0) return false;
    BodyId body = slots_id(&world->body_slots, collider->body);
    for (uint32_t i = 0; i < filter->exclude_count; i++)
        if (filter->exclude[i] == body) return false;
    return true;
}

static float visit(void *context, uint32_t index, float max_distance) {
    RaySearch *search = context;
    const World *world = search->world;
    const Collider *collider = collider_at(world, index);
    if (!passes(world, search->filter, collider)) return max_distance;

    ColliderView view = collider_view(collider, body_at(world, collider->body), search->ray->origin);
    Ray local = {view.place, quat_rotate(view.to_local, search->ray->direction), max_distance};
    RayHit hit;
    if (!ray_cast_shape(collider_shape(world, collider), &local, &hit)) return max_distance;
    if (search->collider < index && hit.distance >= search->hit.distance) return max_distance;
    hit.normal = quat_rotate(view.to_world, hit.normal);
    search->hit = hit;
    search->collider = index;
    return hit.distance;
}

static uint32_t index_in_body(const World *world, uint32_t collider) {
    uint32_t count = 0;
    EACH_COLLIDER(index, world, collider_at(world, collider)->body) {
        if (index == collider) break;
        count++;
    }
    return count;
}

bool query_ray(const World *world, const Ray *ray, const QueryFilter *filter, QueryHit *hit) {
    RaySearch search = {world, ray, filter, .collider = NONE};
    Ray rest = *ray;
    for (int type = 0; type < BODY_TYPES; type++) {
        tree_cast(world->trees[type], &rest, visit, &search);
        if (search.collider != NONE) rest.max_distance = search.hit.distance;
    }
    if (search.collider == NONE) return false;
    const Collider *collider = collider_at(world, search.collider);
    *hit = (QueryHit){
        .body = slots_id(&world->body_slots, collider->body),
        .collider = index_in_body(world, search.collider),
        .surface = collider->surface,
        .distance = search.hit.distance,
        .point = position_add(ray->origin, vec_scale(ray->direction, search.hit.distance)),
        .normal = search.hit.normal,
        .started_inside = search.hit.started_inside,
    };
    return true;
}
