// Ways to make a query and its filter.
#include "daemon/geometry/precise.h"
#include "daemon/physics/world/world.h"

// The share of a line of sight that is left off its end. It is more than a direction and a distance round by.
#define SIGHT_SHORTFALL 0x1p-20

QueryFilter query_default_filter(void) {
    return (QueryFilter){
        .layers = UINT64_MAX, .types = (1U << BODY_TYPES) - 1, .channels = CHANNEL_PHYSICS, .groups = UINT32_MAX};
}

static Position in_world(const World *world, BodyId id, Position point) {
    if (!id) return point;
    const Body *body = body_at(world, slot_of_id(id));
    return precise_add(body->position, position_rotate(body->attitude.rotation, point));
}

Query query_from_frame(const World *world, BodyId body, Query query) {
    Quat rotation = body_at(world, slot_of_id(body))->attitude.rotation;
    query.ray.origin = in_world(world, body, query.ray.origin);
    query.ray.direction = precise_round(position_rotate(rotation, precise_from(query.ray.direction)));
    query.rotation = quat_multiply(rotation, query.rotation);
    return query;
}

Query query_between(const World *world, BodyId a, Position from, BodyId b, Position to, double *length) {
    Position origin = in_world(world, a, from);
    Precise way = precise_sub(in_world(world, b, to), origin);
    *length = sqrt(precise_dot(way, way));
    Ray ray = {origin, precise_round(precise_normalize(way)), (float)(*length * (1 - SIGHT_SHORTFALL))};
    return (Query){QUERY_RAY, ray, .ends = {a, b}};
}
